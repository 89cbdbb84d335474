//! Copies 64-bit integers to a list, and checks them in the same pass.
//!
//! Another language's thread or stream may be writing to them, so each is read once, and the copy is of
//! the value that was checked.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use warpblas_kernels::algebra::Type;
use warpblas_kernels::primitives::indices::{NarrowArgs, NarrowList};

use super::{kept_on_device, least_noted};
use crate::ops::extract::Tuning;
use crate::ops::prelude::*;
use crate::primitives::indices::List;
use crate::storage::check_shape;

/// Indices on the host, as a caller has them.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Integers<'a> {
    Unsigned(&'a [u64]),
    Signed(&'a [i64]),
}

impl<'a> Integers<'a> {
    /// A negative one then has its top bit set.
    pub(crate) fn words(self) -> &'a [u64] {
        match self {
            Self::Unsigned(words) => words,
            Self::Signed(integers) => bytemuck::cast_slice(integers),
        }
    }

    /// The error for the first that is outside a side. One was when they were checked, but a writer may
    /// have replaced it since.
    fn refusal(self, side: usize) -> Error {
        Error::invalid(match self.words().iter().copied().find(|&word| word >= side as u64) {
            Some(word) if matches!(self, Self::Signed(_)) && word.cast_signed() < 0 => {
                format!("index {} is negative", word.cast_signed())
            }
            Some(word) => format!("index {word} is outside a side of size {side}"),
            None => format!("an index is outside a side of size {side}, and is being written to"),
        })
    }
}

/// The list of a slice's integers. On a device they are narrowed straight into the upload.
pub(crate) struct NarrowSlice<'a> {
    pub(crate) integers: Integers<'a>,
    pub(crate) side: usize,
}

impl NarrowSlice<'_> {
    pub(crate) fn on_host(&self) -> Result<List> {
        let indices = self.checked(|len, fill| {
            let mut indices = memory::zeroed(len)?;
            parallel::map(indices.chunks_mut(4 * GRAIN).enumerate(), |(task, to)| {
                fill(task * 4 * GRAIN, to);
            });
            Ok(indices)
        })?;
        // SAFETY: they have just been checked.
        Ok(unsafe { List::of_host(indices, self.side) })
    }

    /// What `make` gives, if all that it copies is within the side. It gets the number of indices, and a
    /// function that fills a piece with those from some place on.
    fn checked<R>(
        &self,
        make: impl FnOnce(usize, &(dyn Fn(usize, &mut [u32]) + Sync)) -> Result<R>,
    ) -> Result<R> {
        let words = self.integers.words();
        check_shape([1, words.len()])?;
        let is_refused = AtomicBool::new(false);
        let made = make(words.len(), &|first, to| {
            if !narrow(&words[first..], to, self.side) {
                is_refused.store(true, Relaxed);
            }
        })?;
        if is_refused.into_inner() { Err(self.integers.refusal(self.side)) } else { Ok(made) }
    }
}

/// Fills `to`, and says whether each word was below `side`.
fn narrow(from: &[u64], to: &mut [u32], side: usize) -> bool {
    // Signs take the place of comparisons, which the baseline's vectors lack for 64 bits.
    let last = (side as u64).wrapping_sub(1);
    let mut signs = 0;
    for (to, &word) in to.iter_mut().zip(from) {
        *to = word as u32;
        signs |= word | last.wrapping_sub(word);
    }
    signs.cast_signed() >= 0
}

impl Op<0> for NarrowSlice<'_> {
    type Out = List;
    const NAME: &'static str = "check indices";

    fn check(&self, _: &[Outline; 0]) -> Result<Cost> {
        Ok(kept_on_device(STEPS_TO_VISIT, self.integers.words().len()))
    }

    fn on_device(&self, cx: &Context, _: [DeviceMatrix; 0]) -> Result<List> {
        let most = Tuning::new(&cx.overrides).list_piece as usize;
        // One thread reads the integers at a fraction of the bus's speed, so several share a long list.
        let indices = self.checked(|len, fill| {
            let indices = cx.device.allocate(len)?;
            let step = len.div_ceil(len.div_ceil(most).max(1)).max(1);
            let outcomes = parallel::map(parallel::cut(0..len, step), |piece| {
                let fill = |first: usize, to: &mut [u32]| fill(piece.start + first, to);
                cx.device.write_with(&indices, piece.start, piece.len(), fill)
            });
            outcomes.into_iter().collect::<Result<()>>().map(|()| indices)
        })?;
        // SAFETY: they have just been checked.
        Ok(unsafe { List::of_device(indices, self.side) })
    }

    fn on_cpu(&self, _: [HostMatrix; 0]) -> Result<List> {
        self.on_host()
    }
}

/// The list of the values of a full vector of `i64` or `u64`, which is not iso.
pub(crate) struct NarrowVector {
    pub(crate) side: usize,
}

/// Values of either type.
fn integers(element: Element, words: &[u64]) -> Integers<'_> {
    match element.scalar {
        Some(Type::I64) => Integers::Signed(bytemuck::cast_slice(words)),
        _ => Integers::Unsigned(words),
    }
}

impl Op<1> for NarrowVector {
    type Out = List;
    const NAME: &str = "check indices";

    fn check(&self, [vector]: &[Outline; 1]) -> Result<Cost> {
        assert!(vector.rows == 1 && vector.format == Format::Full && !vector.is_iso);
        assert!(matches!(vector.element.scalar, Some(Type::I64 | Type::U64)));
        Ok(Cost::in_loop(STEPS_TO_VISIT, vector.columns))
    }

    fn on_device(&self, cx: &Context, [vector]: [DeviceMatrix; 1]) -> Result<List> {
        let indices = cx.device.allocate(vector.pattern.columns)?;
        let outside = least_noted(cx, |outside| {
            let args = NarrowArgs {
                from: vector.values.pointer().cast(),
                to: indices.pointer(),
                outside,
                count: indices.len() as u32,
                side: self.side as u32,
            };
            let shape = cx.thread_each(indices.len());
            // SAFETY: `check` has seen that there is a 64-bit value for each index.
            unsafe { cx.launch::<NarrowList>(Constants::default(), shape, &args) }
        })?;
        if let Some(at) = outside {
            let mut word = [0_u64];
            vector
                .values
                .read(at as usize * size_of::<u64>(), bytemuck::cast_slice_mut(&mut word))?;
            return Err(integers(vector.element, &word).refusal(self.side));
        }
        // SAFETY: the kernel has found none outside.
        Ok(unsafe { List::of_device(indices, self.side) })
    }

    fn on_cpu(&self, [vector]: [HostMatrix; 1]) -> Result<List> {
        let integers = integers(vector.element(), bytemuck::cast_slice(vector.values.bytes()));
        NarrowSlice { integers, side: self.side }.on_host()
    }
}
