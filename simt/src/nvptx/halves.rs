//! Conversions of 16-bit floats. Compute capability 7.5 has a `cvt` for `f16`, but none for bfloat16.

#[inline(always)]
pub(crate) fn widen_f16(bits: u16) -> f32 {
    f16::from_bits(bits) as f32
}

#[inline(always)]
pub(crate) fn narrow_f16(x: f32) -> u16 {
    (x as f16).to_bits()
}

#[inline(always)]
pub(crate) fn widen_bf16(bits: u16) -> f32 {
    f32::from_bits(u32::from(bits) << 16)
}

#[inline(always)]
pub(crate) fn narrow_bf16(x: f32) -> u16 {
    const QUIET: u32 = 1 << 22;
    let bits = x.to_bits();
    // This carries if the lower half is over a tie, or is a tie and the upper half is odd.
    let rounded = bits.wrapping_add(0x7fff + (bits >> 16 & 1));
    (core::hint::select_unpredictable(x.is_nan(), bits | QUIET, rounded) >> 16) as u16
}
