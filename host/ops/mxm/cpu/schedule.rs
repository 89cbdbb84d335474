//! Deals the mask's entries out to tasks, and gathers their results in order.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::row_table::RowTable;
use super::worker::{Consumer, DEFERRAL_COST, Deferred, Job, Operand, Worker};
use crate::cpu::{parallel, parallel::cut, sort::sort_by_key};
use crate::ops::prelude::*;

/// The least work, in columns streamed, that repays a task.
const TASK_WORK: usize = 1 << 15;
const MOST_TASK_ENTRIES: usize = 1 << 13;

/// Visits the entries of a compressed mask. Returns the tasks' results in an order that the data
/// fixes, up to the first that stopped.
pub(super) fn run<C: Consumer>(
    mask: &Pattern,
    [a, b]: [&HostMatrix; 2],
    consumer: &C,
) -> Result<Vec<C::Partial>> {
    let compressed = mask.compressed().expect("the mask is compressed");
    let job = Job { mask: compressed, a: Operand::new(a), b: Operand::new(b), consumer };
    let schedule = Schedule { job, idle: Mutex::default() };
    // Blocks bound the memory for entries put off. Each may load all of B's rows again.
    let block = (b.pattern.entries / 4).clamp(1 << 20, 1 << 26);
    let per_task = entries_per_task(mask.entries, &a.pattern, &b.pattern);
    let mut partials = Vec::new();
    let mut deferred = Vec::new();
    for block in cut(0..mask.entries, block) {
        let tasks: Vec<_> = cut(block.clone(), per_task).collect();
        let (lists, stopped) = schedule.pass(&tasks, &mut partials, |worker, task| {
            let mut list = Vec::new();
            (worker.along_rows(task.clone(), block.start, &mut list), list)
        });
        if stopped {
            break;
        }
        concatenate(lists, &mut deferred)?;
        sort_by_key(&mut deferred, mask.columns, |entry| entry.column)?;
        let by_column = |worker: &mut Worker<'_, '_, C>, task: &&[Deferred]| {
            (worker.along_columns(task, block.start), ())
        };
        if schedule.pass(&balanced(&deferred), &mut partials, by_column).1 {
            break;
        }
    }
    Ok(partials)
}

fn entries_per_task(entries: usize, a: &Pattern, b: &Pattern) -> usize {
    let mean = |operand: &Pattern| operand.entries / operand.rows.max(1);
    // The operands' sizes stand in for the hubs that a mean hides.
    let work = entries.saturating_mul(8 + mean(a).min(mean(b)));
    let work = work.saturating_add(a.entries.min(b.entries) / 8);
    entries.div_ceil((work / TASK_WORK).clamp(1, 1024)).clamp(1, MOST_TASK_ENTRIES)
}

fn concatenate(lists: Vec<Vec<Deferred>>, all: &mut Vec<Deferred>) -> Result<()> {
    let len: usize = lists.iter().map(Vec::len).sum();
    memory::reserve(all, len.saturating_sub(all.len()))?;
    all.resize(len, Deferred::zeroed());
    let pieces = memory::pieces(all, lists.iter().map(Vec::len));
    let tasks = pieces.into_iter().zip(lists).filter(|(piece, _)| !piece.is_empty());
    parallel::map(tasks, |(piece, list)| piece.copy_from_slice(&list));
    Ok(())
}

/// Cuts the entries put off into tasks of about equal work.
fn balanced(deferred: &[Deferred]) -> Vec<&[Deferred]> {
    let mut work = 0;
    let is_last = |entry: &Deferred| {
        work = if work < 32 * TASK_WORK { work } else { 0 } + entry.len as usize + DEFERRAL_COST;
        work >= 32 * TASK_WORK
    };
    deferred.split_inclusive(is_last).collect()
}

struct Schedule<'a, C> {
    job: Job<'a, C>,
    /// Empty tables, kept for their memory.
    idle: Mutex<Vec<RowTable<'a>>>,
}

impl<'a, C: Consumer> Schedule<'a, C> {
    /// Runs tasks up to the first that stops. Returns what else they gave, and whether one stopped.
    fn pass<T: Sync, R: Send>(
        &self,
        tasks: &[T],
        partials: &mut Vec<C::Partial>,
        work: impl Fn(&mut Worker<'_, 'a, C>, &T) -> (bool, R) + Sync,
    ) -> (Vec<R>, bool) {
        let first_stop = AtomicUsize::new(usize::MAX);
        let idle = || self.idle.lock().expect("no task panics while it holds the lock");
        let run = |(number, task)| {
            (number < first_stop.load(Relaxed)).then(|| {
                let table = idle().pop().unwrap_or_default();
                let mut worker = Worker { job: &self.job, state: self.job.consumer.start(), table };
                let (stopped, result) = work(&mut worker, task);
                if stopped {
                    first_stop.fetch_min(number, Relaxed);
                }
                worker.table.load(&[]);
                idle().push(worker.table);
                (self.job.consumer.finish(worker.state), result)
            })
        };
        let done = parallel::map(tasks.iter().enumerate(), run);
        let first_stop = first_stop.into_inner();
        let done = done.into_iter().take(first_stop.saturating_add(1)).flatten();
        let (more, results): (Vec<_>, _) = done.unzip();
        partials.extend(more);
        (results, first_stop != usize::MAX)
    }
}
