//! The passes on the CPU: threads take ranges of rows, and a head at a time.

mod passes;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use warpblas_kernels::ops::layers::real::Real;
use warpblas_kernels::ops::layers::{ROLES, Role};

use super::{Layout, Pass};
use crate::algebra::Type;
use crate::ops::prelude::*;

/// Runs a pass that has been checked, on aligned arrays in the order of its `reads` and `writes`.
pub(crate) fn run(
    pass: &Pass,
    layout: Layout,
    words: &[u32],
    read: &[&[u8]],
    written: Vec<&mut [u8]>,
) -> Result<()> {
    match pass.features.computed_in() {
        Type::F64 => Arrays::<f64>::new(pass, layout, words, read)?.run(written),
        _ => Arrays::<f32>::new(pass, layout, words, read)?.run(written),
    }
}

/// An edge, as its row sees it.
#[derive(Clone, Copy)]
struct Link {
    end: usize,
    edge: usize,
}

/// Takes a row, a head, and that head's values in each array that is written.
type Fill<'a, R> = dyn Fn(usize, usize, [&mut [R]; 2]) + Sync + 'a;

/// What a pass reads. Halves have been widened.
struct Arrays<'a, R: Real> {
    pass: &'a Pass,
    offsets: &'a [u32],
    ends: &'a [u32],
    edges: &'a [u32],
    by_role: [Cow<'a, [R]>; ROLES],
    widths: [usize; ROLES],
    seed: u64,
}

fn widened<R: Real>(bytes: &[u8], stored: Type) -> Result<Cow<'_, [R]>> {
    if bytes.is_empty() {
        return Ok(Cow::default());
    }
    if !R::is_half(stored) {
        return Ok(Cow::Borrowed(bytemuck::cast_slice(bytes)));
    }
    let halves: &[u16] = bytemuck::cast_slice(bytes);
    memory::tabulated(halves.len(), |at| R::widen(stored, halves[at])).map(Cow::Owned)
}

fn store<R: Real>(values: &[R], stored: Type, bytes: &mut [u8]) {
    if R::is_half(stored) {
        for (half, value) in bytes.as_chunks_mut().0.iter_mut().zip(values) {
            *half = value.narrow(stored).to_ne_bytes();
        }
    } else {
        bytes.copy_from_slice(bytemuck::cast_slice(values));
    }
}

impl<'a, R: Real> Arrays<'a, R> {
    fn new(pass: &'a Pass, layout: Layout, words: &'a [u32], read: &[&'a [u8]]) -> Result<Self> {
        let mut arrays = Self {
            pass,
            offsets: &words[layout.offsets()],
            ends: &words[layout.ends()],
            edges: &words[layout.numbers()],
            by_role: Default::default(),
            widths: [0; ROLES],
            seed: 0,
        };
        for (role, &bytes) in pass.reads().zip(read) {
            if role == Role::Seed {
                arrays.seed = bytemuck::pod_read_unaligned(bytes);
            } else {
                arrays.by_role[role as usize] = widened(bytes, pass.type_of(role))?;
                arrays.widths[role as usize] = pass.width_of(role);
            }
        }
        Ok(arrays)
    }

    /// Where an array has the values of one head of a vertex, or of an edge.
    fn places(&self, role: Role, index: usize, head: usize) -> Range<usize> {
        let width = self.widths[role as usize];
        let start = (index * self.pass.heads + head) * width;
        start..start + width
    }

    fn head(&self, role: Role, index: usize, head: usize) -> &[R] {
        &self.by_role[role as usize][self.places(role, index, head)]
    }

    fn number(&self, role: Role, index: usize, head: usize) -> R {
        self.head(role, index, head)[0]
    }

    fn positions(&self, row: usize) -> Range<usize> {
        self.offsets[row] as usize..self.offsets[row + 1] as usize
    }

    /// A row's edges. It asks the caches for the head that these arrays have a few edges on.
    fn links<const N: usize>(
        &self,
        row: usize,
        head: usize,
        ahead: [Role; N],
    ) -> impl Iterator<Item = Link> {
        const DISTANCE: usize = 6;
        self.positions(row).map(move |position| {
            if let Some(&end) = self.ends.get(position + DISTANCE) {
                for role in ahead {
                    let lines = self.places(role, end as usize, head).step_by(64 / size_of::<R>());
                    lines.take(8).for_each(|at| memory::prefetch(&self.by_role[role as usize], at));
                }
            }
            Link { end: self.ends[position] as usize, edge: self.edges[position] as usize }
        })
    }

    fn tasks(&self) -> Vec<Range<usize>> {
        let per_edge = self.pass.heads * self.pass.width.max(self.pass.key_width).max(8);
        let step = (16 * GRAIN).div_ceil(per_edge);
        parallel::balanced(self.offsets.len() - 1, step, |row| self.offsets[row] as usize + row)
    }

    /// Has `fill` write each head of each row, in the one or two arrays of the pass. They start as zeros.
    fn by_rows(&self, written: Vec<&mut [u8]>, fill: &Fill<R>) -> Result<()> {
        let pass = self.pass;
        let tasks = self.tasks();
        let head_bytes = |role| pass.width_of(role) * pass.type_of(role).size();
        let mut pieces: Vec<Vec<&mut [u8]>> = tasks.iter().map(|_| Vec::new()).collect();
        for (&role, bytes) in pass.writes().iter().zip(written) {
            let lengths = tasks.iter().map(|rows| rows.len() * pass.heads * head_bytes(role));
            for (of_task, piece) in pieces.iter_mut().zip(memory::pieces(bytes, lengths)) {
                of_task.push(piece);
            }
        }
        parallel::map(tasks.into_iter().zip(pieces), |(rows, mut pieces)| {
            let mut sums = [Vec::new(), Vec::new()];
            for (sums, &role) in sums.iter_mut().zip(pass.writes()) {
                sums.resize(pass.width_of(role), R::ZERO);
            }
            let heads = rows.flat_map(|row| (0..pass.heads).map(move |head| (row, head)));
            for (number, (row, head)) in heads.enumerate() {
                fill(row, head, sums.each_mut().map(Vec::as_mut_slice));
                for ((sums, piece), &role) in sums.iter_mut().zip(&mut pieces).zip(pass.writes()) {
                    let size = head_bytes(role);
                    store(sums, pass.type_of(role), &mut piece[number * size..][..size]);
                    sums.fill(R::ZERO);
                }
            }
        });
        Ok(())
    }

    /// Writes the number that `of` gives for each head of each edge of each row.
    fn by_edges<const N: usize>(
        &self,
        mut written: Vec<&mut [u8]>,
        ahead: [Role; N],
        of: &(dyn Fn(usize, usize, Link) -> R + Sync),
    ) -> Result<()> {
        let heads = self.pass.heads;
        // The edges of a range of rows lie anywhere.
        let numbers = memory::zeroed::<AtomicU64>(self.edges.len() * heads)?;
        parallel::map(self.tasks(), |rows| {
            for (row, head) in rows.flat_map(|row| (0..heads).map(move |head| (row, head))) {
                for link in self.links(row, head, ahead) {
                    let number: f64 = of(row, head, link).into();
                    numbers[link.edge * heads + head].store(number.to_bits(), Relaxed);
                }
            }
        });
        let stored = self.pass.numbers;
        let pieces = written[0].chunks_mut(GRAIN * stored.size()).zip(numbers.chunks(GRAIN));
        parallel::map(pieces, |(bytes, numbers)| {
            let real = |number: &AtomicU64| R::of(f64::from_bits(number.load(Relaxed)));
            store(&numbers.iter().map(real).collect::<Vec<_>>(), stored, bytes);
        });
        Ok(())
    }
}
