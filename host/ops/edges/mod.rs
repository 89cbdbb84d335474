//! Lists of edges, which may be on a device: that of a matrix, and that of two columns of ids.

use warpblas_kernels::primitives::ROW_SHIFT;
use warpblas_kernels::primitives::keys::EntryKeysArgs;

use crate::ops::prelude::*;
use crate::primitives::axis::Axis;
use crate::primitives::compact::without_gaps;
use crate::primitives::keys::rank_keys;
use crate::primitives::move_entries::keys_of;

/// The two ends of each edge.
#[derive(Clone, Copy)]
pub(crate) enum Edges<'a> {
    Host(&'a [[u32; 2]]),
    /// A column of *pairs*: `u64`, each with the bytes of one edge's `[u32; 2]`.
    Device(&'a DeviceMatrix),
}

/// What [`Edges`] borrows.
pub(crate) enum OwnedEdges {
    Host(Vec<[u32; 2]>),
    Device(DeviceMatrix),
}

impl Edges<'_> {
    pub(crate) fn len(self) -> usize {
        match self {
            Self::Host(edges) => edges.len(),
            Self::Device(pairs) => pairs.pattern.entries,
        }
    }
}

impl OwnedEdges {
    pub(crate) fn borrowed(&self) -> Edges<'_> {
        match self {
            Self::Host(edges) => Edges::Host(edges),
            Self::Device(pairs) => Edges::Device(pairs),
        }
    }

    pub(crate) fn into_host(self) -> Result<Vec<[u32; 2]>> {
        match self {
            Self::Host(edges) => Ok(edges),
            Self::Device(pairs) => {
                let mut edges = memory::zeroed(pairs.pattern.entries)?;
                pairs.values.read(0, bytemuck::cast_slice_mut(&mut edges)).map(|()| edges)
            }
        }
    }
}

/// Takes the ids of each edge's two ends in turn, which are at most `greatest`. Gives the pairs of their ranks,
/// and the distinct ids in order.
pub(crate) fn number_ends(
    cx: &Context,
    ids: Buffer<u64>,
    greatest: u64,
) -> Result<(DeviceMatrix, Vec<u64>)> {
    // As keys, they lie within this shape.
    let shape = [greatest >> ROW_SHIFT, greatest.min(u32::MAX.into())].map(|it| it as usize + 1);
    let (ranks, distinct) = rank_keys(cx, ids, shape)?;
    Ok((DeviceMatrix::column(ranks.into_cast::<u64>()), distinct.download()?))
}

/// An edge for each entry of a matrix, from its row to its column.
pub(crate) struct ListEdges;

impl Op<1> for ListEdges {
    type Out = OwnedEdges;
    const NAME: &str = "listing the edges";

    fn check(&self, [matrix]: &[Outline; 1]) -> Result<Cost> {
        Ok(Cost::in_loop(STEPS_TO_VISIT, matrix.positions))
    }

    fn reads_values(&self) -> [bool; 1] {
        [false]
    }

    fn on_device(&self, cx: &Context, [matrix]: [DeviceMatrix; 1]) -> Result<OwnedEdges> {
        let matrix = without_gaps(cx, matrix)?;
        let [rows, columns] = matrix.pattern.shape();
        // A pair has its first end in the low word, where a key has its column.
        let axes = [Axis::columns(columns).unlisted(), Axis::rows(rows).unlisted()];
        // SAFETY: the matrix has no gaps, and there are no names to read.
        let pairs = unsafe { keys_of(cx, &matrix, EntryKeysArgs { axes, ..Zeroable::zeroed() })? };
        Ok(OwnedEdges::Device(DeviceMatrix::column(pairs)))
    }

    fn on_cpu(&self, [matrix]: [HostMatrix; 1]) -> Result<OwnedEdges> {
        let matrix = match matrix.pattern.bitmap() {
            Some(_) => matrix.to_format(Format::Sparse)?,
            None => matrix,
        };
        let pattern = &*matrix.pattern;
        let mut edges = memory::zeroed_on_huge_pages(pattern.entries)?;
        parallel::map(edges.chunks_mut(GRAIN).zip(pattern.tasks()), |(edges, positions)| {
            for (row, column, at) in pattern.walk(positions) {
                edges[at % GRAIN] = [row as u32, column as u32];
            }
        });
        Ok(OwnedEdges::Host(edges))
    }
}
