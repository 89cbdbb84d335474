//! Pools of threads that outlast a fork, which leaves the child a pool but none of its threads.

use std::cell::Cell;
use std::mem;
use std::sync::OnceLock;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{interrupt, process};
use crate::{Error, Result};

/// Idle threads search each other for work, at a cost that grows with the square of their number.
const MOST_PER_CORE: usize = 16;

thread_local!(static STARTED_BY: Cell<Option<u32>> = const { Cell::new(None) });

/// How many of `count` threads can do any good on this machine.
pub fn threads_worth_starting(count: usize) -> usize {
    std::thread::available_parallelism()
        .map_or(count, |cores| count.min(MOST_PER_CORE * cores.get()))
}

/// One pool for each process that uses it.
pub(crate) struct Threads {
    process: u32,
    /// `None` stands for rayon's current pool.
    pool: Option<ThreadPool>,
    in_child: OnceLock<Box<Self>>,
}

impl Threads {
    /// Starts `count` threads, or at 0 one for each core.
    pub(crate) fn start(count: usize) -> Result<Self> {
        let process = process::id();
        let count = threads_worth_starting(count);
        let builder =
            ThreadPoolBuilder::new().start_handler(move |_| STARTED_BY.set(Some(process)));
        let pool = builder.num_threads(count).build();
        let pool =
            pool.map_err(|why| Error::too_large(format!("cannot start {count} threads: {why}")));
        Ok(Self { process, pool: Some(pool?), in_child: OnceLock::new() })
    }

    pub(crate) fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        let mut threads = self;
        while threads.process != process::id() {
            let count = threads.pool.as_ref().map_or(0, ThreadPool::current_num_threads);
            let start =
                || Box::new(Self::start(count).expect("a forked process can start threads"));
            threads = threads.in_child.get_or_init(start);
        }
        let Some(pool) = &threads.pool else { return work() };
        let mut work = Some(work);
        let mut result = None;
        interrupt::run_on(pool, &mut || result = work.take().map(|work| work()));
        result.expect("the pool has run the work")
    }

    /// Runs `work` where it may use rayon: on this thread, unless a fork has emptied its pool.
    pub(crate) fn current<R: Send>(work: impl FnOnce() -> R + Send) -> R {
        static OF_RAYON: OnceLock<Threads> = OnceLock::new();
        let process = process::id();
        if STARTED_BY.get() == Some(process) {
            return work();
        }
        OF_RAYON
            .get_or_init(|| Self { process, pool: None, in_child: OnceLock::new() })
            .install(work)
    }
}

impl Drop for Threads {
    fn drop(&mut self) {
        // Waking the parent's threads takes locks that they may have held at the fork.
        if self.process != process::id() {
            mem::forget(self.pool.take());
        }
    }
}
