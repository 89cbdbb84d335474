//! `exp` and `log`, within two units in the last place.
//!
//! They use only arithmetic that every back end rounds alike, so all give the same bits. A library's
//! forms have tables and volatile reads, which would put a kernel's values in local memory.

macro_rules! functions {
    ($exp:ident $log:ident: $float:ident $bits:ident $signed:ident, $ln2_high:literal + $ln2_low:literal,
        exp [$($factorial:literal)*] log [$($odd:literal)*]) => {
        /// With `x = k·ln 2 + r`, this is `2ᵏ` times the Taylor series in `r`.
        #[inline(always)]
        pub(super) fn $exp(x: $float) -> $float {
            const FRACTION: u32 = $float::MANTISSA_DIGITS - 1;
            const LIMIT: $float = 0.75 * ($float::MAX_EXP + FRACTION as i32) as $float;
            let x = x.clamp(-LIMIT, LIMIT);
            let k = (x * core::$float::consts::LOG2_E + if x < 0.0 { -0.5 } else { 0.5 }) as i32;
            let r = (x - k as $float * $ln2_high) - k as $float * $ln2_low;
            let mut tail = 0.0;
            $(tail = tail * r + 1.0 / $factorial;)*
            // In two steps, as neither factor may overflow or be subnormal.
            let power = |k: i32| $float::from_bits(((k + $float::MAX_EXP - 1) as $bits) << FRACTION);
            (1.0 + (r + r * r * tail)) * power(k / 2) * power(k - k / 2)
        }

        /// With `x = 2ᵏ·(1 + f)` and `s = f / (2 + f)`, this is `k·ln 2 + 2·artanh s`.
        #[inline(always)]
        pub(super) fn $log(x: $float) -> $float {
            const FRACTION: u32 = $float::MANTISSA_DIGITS - 1;
            const LEAST: $signed = core::$float::consts::FRAC_1_SQRT_2.to_bits() as $signed;
            if !(x > 0.0 && x.is_finite()) {
                return if x == 0.0 { $float::NEG_INFINITY } else if x < 0.0 { $float::NAN } else { x };
            }
            let raised = if x < $float::MIN_POSITIVE { FRACTION } else { 0 };
            let bits = (x * ((1 as $bits) << raised) as $float).to_bits() as $signed;
            let k = (bits - LEAST) >> FRACTION;
            let f = $float::from_bits((bits - (k << FRACTION)) as $bits) - 1.0;
            let k = (k as i32 - raised as i32) as $float;
            let s = f / (2.0 + f);
            let mut tail = 0.0;
            $(tail = (tail + 2.0 / $odd) * (s * s);)*
            k * $ln2_high + (f - (s * (f - tail) - k * $ln2_low))
        }
    };
}

// ln 2 is split so that k times its high part is exact.
functions!(exp_f32 log_f32: f32 u32 i32, 0.693_359_4 + -2.121_944_4e-4,
    exp [5040.0 720.0 120.0 24.0 6.0 2.0] log [9.0 7.0 5.0 3.0]);
functions!(exp_f64 log_f64: f64 u64 i64, 0.693_147_180_369_123_8 + 1.908_214_929_270_587_7e-10,
    exp [6227020800.0 479001600.0 39916800.0 3628800.0 362880.0 40320.0 5040.0 720.0 120.0 24.0 6.0 2.0]
    log [21.0 19.0 17.0 15.0 13.0 11.0 9.0 7.0 5.0 3.0]);
