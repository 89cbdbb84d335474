//! Checks compressed rows that came from elsewhere, and puts their entries in order.

use warpblas_kernels::ops::exchange::{CheckRows, IndexArgs, NarrowIndices, Tally};
use warpblas_kernels::primitives::keys::EntryKeysArgs;

use crate::ops::build::Build;
use crate::ops::prelude::*;
use crate::primitives::axis::Axis;
use crate::primitives::keys::pattern_of;
use crate::primitives::move_entries::keys_of;
use crate::primitives::segmented_reduce::merge_repeats;
use crate::primitives::sort::sort_with_sources;
use crate::storage::{DeviceLayout, DevicePattern, Indices, check_shape};

/// The work on each is so light that a smaller task would not repay waking a thread.
const ROWS_AND_ENTRIES_PER_TASK: usize = 4 * GRAIN;

/// Takes full rows of offsets, columns and values. Gives the matrix, which shares no device memory with
/// them, and whether its entries were in order already.
pub(crate) struct Compress {
    pub(crate) shape: [usize; 2],
    /// Merges repeats.
    pub(crate) plus: RawMonoid,
}

fn refusal(width: usize, entries: usize) -> Error {
    Error::invalid(format!(
        "these are not compressed rows: the offsets must run from 0 to {entries} without falling, \
         and each index must be at least 0 and below {width}"
    ))
}

fn check_sizes(shape: [usize; 2], [offsets, columns, values]: [usize; 3]) -> Result<()> {
    check_shape(shape)?;
    let rows = shape[0];
    if offsets != rows + 1 {
        return Err(Error::invalid(format!("{rows} rows cannot have {offsets} offsets")));
    }
    if columns != values {
        return Err(Error::invalid(format!("there are {columns} indices for {values} values")));
    }
    Ok(())
}

/// What [`Compress`] gives on the CPU, for lists of any length. With no monoid to `merge` them, a repeat is an error.
pub(crate) fn compress_lists(
    shape: [usize; 2],
    [offsets, columns]: [Signed; 2],
    values: Values,
    merge: Option<RawMonoid>,
) -> Result<(Array, bool)> {
    merge.map_or(Ok(()), |monoid| values.element().check("the monoid", monoid.element()))?;
    let [rows, width] = shape;
    let entries = values.len();
    check_sizes(shape, [offsets.len(), columns.len(), entries])?;
    let offsets = memory::tabulated(rows + 1, |at| offsets.at(at))?;
    if [offsets[0], offsets[rows]] != [0, entries] || !offsets.is_sorted() {
        return Err(refusal(width, entries));
    }
    let mut indices = memory::zeroed_on_huge_pages(entries)?;
    let count = (rows + entries) / ROWS_AND_ENTRIES_PER_TASK + 1;
    let tasks: Vec<_> = parallel::cut(0..rows, rows / count + 1).collect();
    let lengths = tasks.iter().map(|rows| offsets[rows.end] - offsets[rows.start]);
    let pieces = memory::pieces(&mut indices, lengths).into_iter().zip(tasks);
    let orders = parallel::map(pieces, |(piece, rows)| {
        narrow_rows(columns, &offsets[rows.start..=rows.end], width, piece)
    });
    if orders.contains(&Order::Outside) {
        return Err(refusal(width, entries));
    }
    if !orders.contains(&Order::Unsorted) {
        let pattern = Pattern::from_compressed(shape, None, offsets, indices);
        return Ok((HostMatrix::with_values(pattern, values).into(), true));
    }
    let row = |row: usize| &indices[offsets[row]..offsets[row + 1]];
    let mut places = memory::with_capacity(entries)?;
    (0..rows).for_each(|i| places.extend(row(i).iter().map(|&j| [i as u32, j])));
    // SAFETY: the places have been checked, and each has a value.
    let build = unsafe { Build::of_places(shape, places, values, merge) };
    Ok((build.on_cpu([])?, false))
}

impl Compress {
    /// The narrowed arrays, which keep every invariant but the order of a row's columns; and whether they
    /// keep that too.
    fn narrow(&self, cx: &Context, given: [&DeviceMatrix; 2]) -> Result<(DevicePattern, bool)> {
        let [rows, columns] = self.shape;
        let entries = given[1].pattern.entries;
        let offsets = cx.device.allocate(rows + 1)?;
        let indices = Indices::allocate(&cx.device, entries)?;
        let tally = cx.device.zeroed::<u32>(size_of::<Tally>() / 4)?;
        let args = |from: Global<u8>, to: &Buffer<u32>, count: usize, bound: usize| IndexArgs {
            from,
            to: to.pointer(),
            tally: tally.pointer(),
            count: count as u32,
            bound: bound as u32,
        };
        let arrays = [(&offsets, rows + 1, entries + 1), (indices.buffer(), entries, columns)];
        for (from, (to, count, bound)) in given.into_iter().zip(arrays) {
            let constants =
                Constants::default().with(Constant::ValueSize, from.element.size as u32);
            let args = args(from.values.pointer(), to, count, bound);
            let shape = cx.thread_each(count);
            // SAFETY: both arrays have `count` elements.
            unsafe { cx.launch::<NarrowIndices>(constants, shape, &args)? };
        }
        // Only our own copies are checked, since the others may change meanwhile.
        let args = args(offsets.pointer().cast(), indices.buffer(), rows, entries);
        let shape = cx.thread_each((rows + 1).max(entries));
        // SAFETY: narrowing has left each offset at most `entries`.
        unsafe { cx.launch::<CheckRows>(Constants::default(), shape, &args)? };
        let Tally { faults, falls } = bytemuck::cast_slice(&tally.download()?)[0];
        let layout = DeviceLayout::Compressed { row_ids: None, offsets, indices };
        let pattern = DevicePattern { rows, columns, entries, layout };
        if faults == 0 { Ok((pattern, falls == 0)) } else { Err(refusal(columns, entries)) }
    }
}

/// Offsets or indices, as other libraries have them.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Signed<'a> {
    Narrow(&'a [i32]),
    Wide(&'a [i64]),
}

impl<'a> Signed<'a> {
    /// The values, which are known to be of either type.
    fn of(row: &'a HostMatrix) -> Self {
        row.values.as_slice().map_or_else(|| Self::Wide(row.typed()), Self::Narrow)
    }

    fn len(self) -> usize {
        match self {
            Self::Narrow(list) => list.len(),
            Self::Wide(list) => list.len(),
        }
    }

    /// A negative one becomes too large for any use.
    #[inline]
    fn at(self, at: usize) -> usize {
        match self {
            Self::Narrow(list) => list[at] as usize,
            Self::Wide(list) => list[at] as usize,
        }
    }
}

/// How the columns of some rows stand.
#[derive(PartialEq)]
enum Order {
    Rising,
    Unsorted,
    /// Some column is outside the matrix.
    Outside,
}

/// Copies the columns of the rows between these offsets, which do not fall, and checks the copy.
fn narrow_rows(columns: Signed, offsets: &[usize], width: usize, to: &mut [u32]) -> Order {
    let first = offsets[0];
    to.iter_mut().zip(first..).for_each(|(to, at)| *to = columns.at(at).min(width) as u32);
    let rises =
        |&[start, end]: &[usize; 2]| to[start - first..end - first].is_sorted_by(|a, b| a < b);
    if to.iter().max().is_some_and(|&greatest| greatest as usize >= width) {
        Order::Outside
    } else if offsets.array_windows().all(rises) {
        Order::Rising
    } else {
        Order::Unsorted
    }
}

impl Op<3> for Compress {
    type Out = (Array, bool);
    const NAME: &str = "import";

    fn check(&self, all @ [offsets, columns, values]: &[Outline; 3]) -> Result<Cost> {
        values.element.check("the monoid", self.plus.element())?;
        let is_index = |it: &Outline| {
            [Element::of::<i32>(), Element::of::<i64>()]
                .iter()
                .any(|of| of.scalar == it.element.scalar)
        };
        let reason = if all.iter().any(|it| it.rows != 1 || it.format != Format::Full || it.is_iso)
        {
            "compressed rows are three full vectors"
        } else if !is_index(offsets) || !is_index(columns) {
            "offsets and indices must be signed integers of 32 or 64 bits"
        } else {
            check_sizes(self.shape, all.map(|it| it.columns))?;
            return Ok(Cost::in_loop(STEPS_TO_VISIT, values.columns));
        };
        Err(Error::invalid(reason))
    }

    fn on_device(&self, cx: &Context, inputs: [DeviceMatrix; 3]) -> Result<Self::Out> {
        let [offsets, columns, DeviceMatrix { element, values, .. }] = inputs;
        let (pattern, is_in_order) = self.narrow(cx, [&offsets, &columns])?;
        let values = cx.device.copy_of(&values, pattern.entries * element.size)?;
        if is_in_order {
            return Ok((DeviceMatrix::new(pattern, element, values).into(), true));
        }
        let unsorted = DeviceMatrix::new(pattern, element, cx.device.allocate(0)?);
        let axes = [Axis::rows(self.shape[0]).unlisted(), Axis::columns(self.shape[1]).unlisted()];
        // SAFETY: there are no names to read, and making keys does not depend on the columns' order.
        let keys = unsafe { keys_of(cx, &unsorted, EntryKeysArgs { axes, ..Zeroable::zeroed() })? };
        let sorted = sort_with_sources(cx, keys, self.shape)?;
        // SAFETY: the sources are a permutation of the entries.
        let (keys, values) = unsafe { merge_repeats(cx, sorted, values, &self.plus)? };
        let pattern = pattern_of(cx, keys, self.shape, Format::Sparse)?;
        Ok((DeviceMatrix::new(pattern, element, values).into(), false))
    }

    fn on_cpu(&self, [offsets, columns, values]: [HostMatrix; 3]) -> Result<Self::Out> {
        let lists = [&offsets, &columns].map(Signed::of);
        compress_lists(self.shape, lists, values.values, Some(self.plus))
    }
}
