//! The choices of instruction that the public functions pass to the GPU or the emulator.

/// A special register.
#[derive(Clone, Copy)]
pub(crate) enum Register {
    Thread,
    Block,
    BlockSize,
    GridSize,
}

/// An address, with the memory that it points into.
#[derive(Clone, Copy)]
pub(crate) enum Address {
    Global(u64),
    Shared(u32),
}

/// How a load goes through the caches.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Load {
    Coherent,
    /// Through the first-level cache, which other blocks' writes may not have reached.
    #[cfg_attr(
        not(target_arch = "nvptx64"),
        allow(dead_code, reason = "the emulator has no cache")
    )]
    Recent,
    ReadOnly,
    Streaming,
}

/// An atomic read-modify-write.
#[derive(Clone, Copy)]
pub(crate) enum Atomic {
    Add,
    Or,
    And,
    Xor,
    Min,
    Max,
    /// The words are floats.
    AddFloat,
    MinSigned,
    MaxSigned,
    SetIfZero,
}

/// How a shuffle finds its source lane.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Shuffle {
    Down,
    Up,
    Index,
    Xor,
}

/// The widest single access, in bytes, to addresses that are multiples of `stride`.
#[inline(always)]
pub(crate) const fn widest_piece(stride: usize) -> usize {
    1 << (stride | 16).trailing_zeros()
}
