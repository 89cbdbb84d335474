//! Deals sources to threads as they come free, reports their progress, and stops them all at once.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use parking_lot::{Mutex, RwLock};

use crate::ops::frontier::Watcher;
use crate::ops::prelude::*;

/// The steps between two looks for an interrupt.
const LOOK_EVERY: usize = 16 * GRAIN;

/// The time between two looks while the calling thread waits for the others.
const PATIENCE: Duration = Duration::from_millis(50);

/// A worker for each thread, unless the tasks are fewer or memory is short. Each takes about `bytes`.
pub(super) fn hire<W: Send>(
    tasks: usize,
    bytes: usize,
    make: impl Fn() -> Result<W> + Sync,
) -> Result<Vec<W>> {
    let mut count = tasks.clamp(1, parallel::threads());
    while count > 1 && memory::check_room::<u8>(bytes.saturating_mul(2 * count)).is_err() {
        count /= 2;
    }
    memory::check_room::<u8>(bytes)?;
    parallel::map(0..count, |_| make()).into_iter().collect()
}

#[derive(Default)]
struct Board {
    /// The sources.
    done: AtomicU64,
    /// For the log.
    steps: AtomicU64,
    should_stop: AtomicBool,
    /// The first.
    error: Mutex<Option<Error>>,
    /// Each worker reads it while it works.
    busy: RwLock<()>,
}

/// What a worker tells of its steps, so that it can be stopped.
pub(super) struct Pulse<'a> {
    board: &'a Board,
    /// Only the thread that was called hears of an interrupt, so it also reports.
    watcher: Option<Watcher<'a>>,
    steps: usize,
}

impl Pulse<'_> {
    #[inline]
    pub(super) fn add(&mut self, steps: usize) -> Result<()> {
        self.steps += steps;
        if self.steps < LOOK_EVERY { Ok(()) } else { self.look() }
    }

    fn look(&mut self) -> Result<()> {
        self.board.steps.fetch_add(std::mem::take(&mut self.steps) as u64, Relaxed);
        if let Some(watcher) = self.watcher {
            watcher(self.board.done.load(Relaxed));
            interrupt::check()?;
        }
        if self.board.should_stop.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    fn note(&self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.board.error.lock().get_or_insert(error);
            self.board.should_stop.store(true, Relaxed);
        }
    }
}

/// Has the workers do the tasks. Each comes with its number of sources.
pub(super) fn share<W: Send, T>(
    workers: &mut [W],
    tasks: impl Iterator<Item = (usize, T)> + Send,
    watcher: Watcher,
    work: impl Fn(&mut W, T, &mut Pulse) -> Result<()> + Sync,
) -> Result<()> {
    let board = &Board::default();
    let tasks = Mutex::new(tasks);
    let next = || tasks.lock().next();
    let work_through = |worker: &mut W, pulse: &mut Pulse| {
        while let Some((sources, task)) = next() {
            work(worker, task, pulse)?;
            board.done.fetch_add(sources as u64, Relaxed);
        }
        pulse.look()
    };
    let (own, others) = workers.split_first_mut().expect("one is always hired");
    watcher(0);
    rayon::in_place_scope(|scope| {
        for worker in others {
            scope.spawn(|_| {
                let _busy = board.busy.read_recursive();
                let mut pulse = Pulse { board, watcher: None, steps: 0 };
                let outcome = work_through(worker, &mut pulse);
                pulse.note(outcome);
            });
        }
        let mut pulse = Pulse { board, watcher: Some(watcher), steps: 0 };
        let outcome = work_through(own, &mut pulse);
        pulse.note(outcome);
        while board.busy.try_write_for(PATIENCE).is_none() {
            let outcome = pulse.look();
            pulse.note(outcome);
        }
    });
    board.error.lock().take().map_or(Ok(()), Err)?;
    tracing::debug!(steps = board.steps.load(Relaxed), "the work of the searches");
    watcher(board.done.load(Relaxed));
    Ok(())
}
