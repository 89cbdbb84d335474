//! Carries a rule out on the CPU. For each block of the frame's positions, both operands are laid out
//! like it, and each action is then one loop for each run of places that it applies to.
//! A built-in function of any values does no harm, so it runs over short gaps too, which are then cleared.

use std::ops::Range;
use std::sync::Arc;

use super::{Action, Plan, Rule};
use crate::Result;
use crate::algebra::RawFunction;
use crate::algebra::loops::{store, unmark_zeros};
use crate::cpu::bits::{clear_gaps, set_first};
use crate::cpu::{GRAIN, memory, parallel};
use crate::primitives::axis::{Axis, Shift};
use crate::storage::{Element, Format, HostMatrix, Layout, Pattern, Values, bit};

/// The positions in a block.
const BLOCK: usize = 1024;

/// A function runs over a whole block if it applies to one place in this many.
const WHOLE_FROM: usize = 8;

type Bits = [u32; BLOCK / 32];

/// An operand, laid out like one block of the frame at a time.
struct Side<'a> {
    matrix: &'a HostMatrix,
    axes: Option<&'a [Axis; 2]>,
    is_aligned: bool,
    by_value: bool,
    /// A value for each position of the block, unless the matrix's own lie so.
    buffer: Vec<u8>,
}

impl<'a> Side<'a> {
    fn new(
        matrix: &'a HostMatrix,
        axes: Option<&'a [Axis; 2]>,
        by_value: bool,
        frame: &Pattern,
    ) -> Self {
        let pattern = &*matrix.pattern;
        let is_uniform = matrix.iso && pattern.format() == Format::Full;
        let are_dense = pattern.compressed().is_none() && frame.compressed().is_none();
        let is_aligned =
            axes.is_none() && (std::ptr::eq(pattern, frame) || are_dense || is_uniform);
        let len = BLOCK.min(frame.positions());
        let buffer = if matrix.iso {
            matrix.value(0).repeat(len)
        } else {
            vec![0; if is_aligned { 0 } else { len * matrix.element().size }]
        };
        Self { matrix, axes, is_aligned, by_value, buffer }
    }

    /// Which positions of the block it has an entry for, and a value for each position.
    fn block(&mut self, frame: &Pattern, block: Range<usize>) -> (Bits, &[u8]) {
        let matrix = self.matrix;
        let size = self.matrix.element().size;
        let mut bits = Bits::default();
        if self.is_aligned {
            let used = &mut bits[..block.len().div_ceil(32)];
            match matrix.pattern.bitmap() {
                Some(words) => used.copy_from_slice(&words[block.start / 32..][..used.len()]),
                None => set_first(used, block.len()),
            }
        } else {
            let mut sources = [0; BLOCK];
            find(&matrix.pattern, self.axes, frame, block.clone(), |at, source| {
                bits[at % BLOCK / 32] |= 1 << (at % 32);
                sources[at % BLOCK] = source;
            });
            if !matrix.iso && bits != Bits::default() {
                matrix.element().gather(
                    matrix.values.bytes(),
                    sources.into_iter(),
                    &mut self.buffer,
                );
            }
        }
        let values = match self.is_aligned && !matrix.iso {
            true => &matrix.values.bytes()[block.start * size..block.end * size],
            false => &self.buffer,
        };
        if let Some(of) = matrix.element().scalar.filter(|_| self.by_value) {
            unmark_zeros(of, values, &mut bits);
        }
        (bits, values)
    }
}

/// Reports each position in a block of the frame that `pattern` has an entry for, with that entry's.
fn find(
    pattern: &Pattern,
    axes: Option<&[Axis; 2]>,
    frame: &Pattern,
    block: Range<usize>,
    mut found: impl FnMut(usize, usize),
) {
    match (axes, pattern.compressed(), frame.compressed()) {
        (None, Some(own), None) => {
            let from = |at: usize| match at < frame.positions() {
                true => own.position_from(at / frame.columns, at % frame.columns),
                false => pattern.entries,
            };
            pattern
                .walk(from(block.start)..from(block.end))
                .for_each(|(i, j, at)| found(i * frame.columns + j, at));
        }
        (None, Some(own), Some(theirs)) => {
            for (row, run) in theirs.runs(block) {
                let mut rest = own.row_range(row);
                for at in run {
                    let column = theirs.indices[at];
                    let columns = &own.indices[rest.clone()];
                    let near = columns.iter().take(4).take_while(|&&it| it < column).count();
                    rest.start +=
                        if near < 4 { near } else { columns.partition_point(|&it| it < column) };
                    if !rest.is_empty() && own.indices[rest.start] == column {
                        found(at, rest.start);
                    }
                }
            }
        }
        (_, None, Some(theirs)) if let Some([rows, columns]) = unlisted(axes, pattern) => {
            let width = pattern.columns;
            let present = pattern.bitmap();
            for (row, run) in theirs.runs(block) {
                for (at, &column) in run.clone().zip(&theirs.indices[run]) {
                    let place = [row as u32, column];
                    if let (Some(i), Some(j)) = (rows.of(place), columns.of(place))
                        && let source = i as usize * width + j as usize
                        && present.is_none_or(|words| bit(words, source))
                    {
                        found(at, source);
                    }
                }
            }
        }
        _ => frame.walk(block).for_each(|(i, j, at)| {
            let place = [i as u32, j as u32];
            let place = axes.map_or(Some((place[0], place[1])), |[rows, columns]| {
                rows.of(place).zip(columns.of(place))
            });
            if let Some(source) = place.and_then(|(i, j)| pattern.position(i as usize, j as usize))
            {
                found(at, source);
            }
        }),
    }
}

/// The axes through which an operand's entries are found, unless one has a list.
fn unlisted(axes: Option<&[Axis; 2]>, pattern: &Pattern) -> Option<[Shift; 2]> {
    let own = [Axis::rows(pattern.rows), Axis::columns(pattern.columns)];
    let [rows, columns] = axes.unwrap_or(&own);
    Some([rows.as_shift()?, columns.as_shift()?])
}

fn count(words: &[u32]) -> usize {
    words.iter().map(|word| word.count_ones() as usize).sum()
}

/// Calls `visit` with each run of set bits.
fn for_each_run(bits: &Bits, mut visit: impl FnMut(Range<usize>)) {
    let mut open = 0..0;
    for (word, mut left) in bits.iter().copied().enumerate() {
        while left != 0 {
            let first = left.trailing_zeros();
            let end = first + (left >> first).trailing_ones();
            let run = 32 * word + first as usize..32 * word + end as usize;
            if run.start == open.end {
                open.end = run.end;
            } else if let done = std::mem::replace(&mut open, run)
                && !done.is_empty()
            {
                visit(done);
            }
            left &= u32::MAX.unbounded_shl(end);
        }
    }
    if !open.is_empty() {
        visit(open);
    }
}

/// Fills the bits of one task's positions, and their values unless there is no room for those.
fn fill(
    rule: &Rule,
    operands: &[HostMatrix; 2],
    frame: &Pattern,
    task: Range<usize>,
    words: &mut [u32],
    values: &mut [u8],
) {
    let mut a = Side::new(&operands[0], rule.axes[0].as_ref(), false, frame);
    let mut b = Side::new(&operands[1], rule.axes[1].as_ref(), rule.by_value, frame);
    let size = values.len() / task.len();
    let [size_a, size_b] = operands.each_ref().map(|it| it.element().size);
    let is_harmless =
        matches!(rule.function, Some(it @ RawFunction::Builtin(_)) if it.coordinate().is_none());
    for (block, words) in parallel::cut(task.clone(), BLOCK).zip(words.chunks_mut(BLOCK / 32)) {
        let (in_a, of_a) = a.block(frame, block.clone());
        let (in_b, of_b) = b.block(frame, block.clone());
        let to = &mut values[(block.start - task.start) * size..];
        // Clearing comes first, so that it undoes no other action.
        for action in [Action::Apply, Action::TakeA, Action::TakeB]
            .into_iter()
            .filter(|it| rule.actions.contains(it))
        {
            let [only_a, only_b, both] =
                rule.actions.map(|its| if its == action { u32::MAX } else { 0 });
            let bits: Bits = std::array::from_fn(|at| {
                (in_a[at] & !in_b[at] & only_a)
                    | (!in_a[at] & in_b[at] & only_b)
                    | (in_a[at] & in_b[at] & both)
            });
            words.iter_mut().zip(bits).for_each(|(word, bits)| *word |= bits);
            if size == 0 || bits == Bits::default() {
                continue;
            }
            let mut carry_out = |run: Range<usize>| {
                let a = &of_a[run.start * size_a..run.end * size_a];
                let b = &of_b[run.start * size_b..run.end * size_b];
                let to = &mut to[run.start * size..run.end * size];
                match (action, rule.function) {
                    (Action::Apply, Some(function))
                        if let Some(coordinate) = function.coordinate() =>
                    {
                        let places = frame.walk(block.start + run.start..block.start + run.end);
                        for ((i, j, at), to) in places.zip(to.chunks_exact_mut(size)) {
                            store(coordinate.of_entry(i, j, at) as u64, to);
                        }
                    }
                    (Action::Apply, Some(function)) => function.apply_each(a, b, to),
                    (Action::TakeA, _) => to.copy_from_slice(a),
                    _ => to.copy_from_slice(b),
                }
            };
            if bits == [u32::MAX; _] {
                carry_out(0..BLOCK);
            } else if action == Action::Apply && is_harmless && count(&bits) >= BLOCK / WHOLE_FROM {
                carry_out(0..block.len());
                clear_gaps(&bits, &mut to[..block.len() * size], size);
            } else {
                for_each_run(&bits, carry_out);
            }
        }
    }
}

/// A bit for each position of the frame that gets an entry, and if an `element` is given its value.
pub(crate) fn on_frame(
    rule: &Rule,
    operands: &[HostMatrix; 2],
    frame: &Pattern,
    element: Option<Element>,
) -> Result<(Vec<u32>, Option<Values>)> {
    let mut words = memory::zeroed::<u32>(frame.positions().div_ceil(32))?;
    let tasks = frame.tasks().into_iter().zip(words.chunks_mut(GRAIN / 32));
    let Some(element) = element else {
        parallel::map(tasks, |(task, words)| fill(rule, operands, frame, task, words, &mut []));
        return Ok((words, None));
    };
    let tasks = tasks.map(|(task, words)| (task.len(), (task, words)));
    let values = Values::filled_by_tasks(element, tasks, |(task, words), values| {
        fill(rule, operands, frame, task, words, values);
        Ok(())
    })?;
    Ok((words, Some(values)))
}

pub(crate) fn on_cpu(
    rule: &Rule,
    operands: [HostMatrix; 2],
    shape: [usize; 2],
) -> Result<HostMatrix> {
    let outlines = operands.each_ref().map(HostMatrix::outline);
    let isos = operands.each_ref().map(|it| it.iso.then_some(&it.values));
    let are_alike = Arc::ptr_eq(&operands[0].pattern, &operands[1].pattern)
        && rule.axes.iter().all(Option::is_none);
    let Plan { frame, keeps_all, shares, element, iso } =
        rule.plan(&outlines, isos, are_alike, shape);
    let frame = frame
        .map_or_else(|| Arc::new(Pattern::full(shape)), |side| Arc::clone(&operands[side].pattern));
    let needs_values = shares.is_none() && iso.is_none();
    let (keep, values) = match needs_values || !keeps_all {
        true => on_frame(rule, &operands, &frame, needs_values.then_some(element))?,
        false => (Vec::new(), None),
    };
    let made = match shares {
        Some(side) => operands[side].clone(),
        None => HostMatrix::new(
            frame,
            values.or(iso).expect("the values are made or known"),
            !needs_values,
        ),
    };
    match made.pattern.format() {
        _ if keeps_all => Ok(made),
        Format::Bitmap | Format::Full => {
            let [rows, columns] = shape;
            let entries = count(&keep);
            let pattern =
                Pattern { rows, columns, entries, layout: Layout::Dense { present: Some(keep) } };
            Ok(HostMatrix::new(pattern, made.values, made.iso))
        }
        format => made.marked(format.compressed(), &keep),
    }
}
