//! Pairs each entry of A with each entry of B, at its place in their Kronecker product.

use std::ops::Range;
use std::sync::Arc;

use warpblas_kernels::ops::kronecker::{PairEntries, PairEntriesArgs};
use warpblas_kernels::view::MAX_POSITIONS;

use crate::ops::prelude::*;
use crate::primitives::keys::gather;
use crate::storage::{Compressed, DeviceLayout, DevicePattern, Indices, check_shape};

/// Takes two hypersparse matrices that have entries. It gives two on the product's pattern, which is
/// hypersparse too: one with A's values, and one with B's.
pub(crate) struct Kronecker;

impl Kronecker {
    /// The product's shape, if a matrix can have it.
    pub(crate) fn shape([a, b]: [[usize; 2]; 2]) -> Result<[usize; 2]> {
        let shape = [a[0] * b[0], a[1] * b[1]];
        check_shape(shape).map(|()| shape)
    }
}

impl Op<2> for Kronecker {
    type Out = [Array; 2];
    const NAME: &str = "kronecker";

    fn check(&self, operands @ [a, b]: &[Outline; 2]) -> Result<Cost> {
        assert!(operands.iter().all(|it| it.format == Format::Hypersparse && it.entries > 0));
        Self::shape([a.shape(), b.shape()])?;
        Ok(Cost::of(STEPS_TO_VISIT, a.entries * b.entries))
    }

    fn scratch(&self, _: &Context, [a, b]: &[Outline; 2]) -> Option<u64> {
        let entries = a.entries * b.entries;
        // For each entry a column, two sources and two values, and for each slot a row and an offset.
        let bytes = || entries * (12 + a.element.size + b.element.size) + 8 * a.slots * b.slots;
        (entries.max(a.slots * b.slots) <= MAX_POSITIONS).then(|| bytes() as u64)
    }

    fn on_device(&self, cx: &Context, [a, b]: [DeviceMatrix; 2]) -> Result<[Array; 2]> {
        let [rows, columns] = Self::shape([a.pattern.shape(), b.pattern.shape()])?;
        let entries = a.pattern.entries * b.pattern.entries;
        let slots = a.pattern.slots() * b.pattern.slots();
        let row_ids = cx.device.allocate(slots)?;
        let offsets = cx.device.allocate(slots + 1)?;
        let indices = Indices::allocate(&cx.device, entries)?;
        let in_a = cx.device.allocate::<u32>(entries)?;
        let in_b = cx.device.allocate::<u32>(entries)?;
        let args = PairEntriesArgs {
            a: a.view(),
            b: b.view(),
            row_ids: row_ids.pointer(),
            offsets: offsets.pointer(),
            indices: indices.buffer().pointer(),
            in_a: in_a.pointer(),
            in_b: in_b.pointer(),
            entries: entries as u32,
            slots: slots as u32,
            entries_of_b: b.pattern.entries as u32,
            rows_of_b: b.pattern.rows as u32,
        };
        let shape = cx.thread_each(entries.max(slots + 1));
        // SAFETY: `check` has seen that both are hypersparse, and `scratch` that the counts fit 32 bits.
        // Each array has an element for each entry or slot.
        unsafe { cx.launch::<PairEntries>(Constants::default(), shape, &args)? };

        let row_ids = Some(Arc::new(row_ids));
        let layout = DeviceLayout::Compressed { row_ids, offsets, indices };
        let pattern = Arc::new(DevicePattern { rows, columns, entries, layout });
        let spread = |matrix: DeviceMatrix, sources: Buffer<u32>| -> Result<Array> {
            let pattern = Arc::clone(&pattern);
            if matrix.iso.is_some() {
                return Ok(DeviceMatrix { pattern, ..matrix }.into());
            }
            let size = matrix.element.size;
            // SAFETY: the kernel gave each entry a position of this matrix.
            let values = unsafe { gather(cx, &matrix.values, size, &sources, entries)? };
            Ok(DeviceMatrix::new(pattern, matrix.element, values).into())
        };
        Ok([spread(a, in_a)?, spread(b, in_b)?])
    }

    fn on_cpu(&self, [a, b]: [HostMatrix; 2]) -> Result<[Array; 2]> {
        let shape = Self::shape([a.pattern.shape(), b.pattern.shape()])?;
        let [rows_of_b, columns_of_b] = b.pattern.shape();
        let [of_a, of_b] = [&a, &b].map(|it| it.pattern.compressed().expect("it is hypersparse"));
        let pairs = Pairs { a: of_a, b: of_b };
        let entries = a.pattern.entries * b.pattern.entries;
        let slots = of_a.slots() * of_b.slots();

        let mut indices = memory::zeroed::<u32>(entries)?;
        let offsets = memory::tabulated(slots + 1, |slot| pairs.offset(slot))?;
        let row_ids = memory::tabulated(slots, |slot| {
            let [in_a, in_b] = pairs.slots_of(slot);
            (of_a.row_of(in_a) * rows_of_b + of_b.row_of(in_b)) as u32
        })?;
        let sources = |task: usize| pairs.from(&offsets, task * GRAIN);
        parallel::map(indices.chunks_mut(GRAIN).enumerate(), |(task, columns)| {
            for (column, [in_a, in_b]) in columns.iter_mut().zip(sources(task)) {
                *column = of_a.indices[in_a] * columns_of_b as u32 + of_b.indices[in_b];
            }
        });
        let spread = |matrix: &HostMatrix, side: usize| {
            let element = matrix.element();
            if matrix.iso {
                return Ok(matrix.values.clone());
            }
            Values::filled_by(element, entries, |to| {
                parallel::map(to.chunks_mut(GRAIN * element.size).enumerate(), |(task, to)| {
                    element.gather(matrix.values.bytes(), sources(task).map(|it| it[side]), to);
                });
                Ok(())
            })
        };
        let values = [spread(&a, 0)?, spread(&b, 1)?];

        let pattern = Arc::new(Pattern::from_compressed(shape, Some(row_ids), offsets, indices));
        let on_pattern = |values, iso| HostMatrix::new(Arc::clone(&pattern), values, iso).into();
        let [of_a, of_b] = values;
        Ok([on_pattern(of_a, a.iso), on_pattern(of_b, b.iso)])
    }
}

/// The product has a slot for each slot of A with each of B, in that order.
#[derive(Clone, Copy)]
struct Pairs<'a> {
    a: Compressed<'a>,
    b: Compressed<'a>,
}

impl Pairs<'_> {
    fn slots_of(self, slot: usize) -> [usize; 2] {
        [slot / self.b.slots(), slot % self.b.slots()]
    }

    /// Where a slot starts, or the last one ends.
    fn offset(self, slot: usize) -> usize {
        let [in_a, in_b] = self.slots_of(slot);
        let earlier = self.a.offsets[in_a] * self.b.indices.len();
        if in_b == 0 { earlier } else { earlier + self.a.range(in_a).len() * self.b.offsets[in_b] }
    }

    /// For each entry from this position on, the positions of its factors in A and B.
    fn from(self, offsets: &[usize], position: usize) -> impl Iterator<Item = [usize; 2]> {
        let first = offsets.partition_point(|&start| start <= position) - 1;
        (first..offsets.len() - 1).flat_map(move |slot| {
            let [in_a, in_b] = self.slots_of(slot);
            let skipped = position.saturating_sub(offsets[slot]);
            each_with_each(self.a.range(in_a), self.b.range(in_b), skipped)
        })
    }
}

/// All pairs in order, but for the first few.
fn each_with_each(
    a: Range<usize>,
    b: Range<usize>,
    skipped: usize,
) -> impl Iterator<Item = [usize; 2]> {
    let width = b.len().max(1);
    let first = a.start + skipped / width;
    (first..a.end).flat_map(move |in_a| {
        let start = if in_a == first { b.start + skipped % width } else { b.start };
        (start..b.end).map(move |in_b| [in_a, in_b])
    })
}
