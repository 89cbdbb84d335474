//! The scheduler: runs each block in turn, and each of its warps from one barrier to the next.

use std::any::Any;
use std::panic::{AssertUnwindSafe, Location, catch_unwind};

use corosensei::CoroutineResult;
use fastrand::Rng;

use super::collective::{Call, Calls, Collective, complete, lanes, same_site, select};
use super::fiber::{self, Body, Fiber, Pause, Running};
use super::region::Region;
use super::stacks::Stacks;
use super::{
    Fault, Launch, MAX_BLOCK, Memory,
    fault::{Site, fault},
};
use crate::warp::{FULL_MASK, WARP_SIZE};

const LANES: usize = WARP_SIZE as usize;

pub(super) fn run_grid(
    memory: &Memory,
    kernel: &'static str,
    launch: &Launch,
    body: Body,
) -> Result<(), Fault> {
    let [blocks, threads] =
        launch.sides().map(|it| it.into_iter().map(u128::from).product::<u128>());
    let Ok(blocks) = u32::try_from(blocks) else {
        return Err(fault!(InvalidLaunch, "kernel {kernel}: {blocks} blocks are too many"));
    };
    if !(1..=MAX_BLOCK.into()).contains(&threads) {
        return Err(fault!(
            InvalidLaunch,
            "kernel {kernel}: a block has 1 to {MAX_BLOCK} threads, not {threads}"
        ));
    }
    if fiber::is_in_launch() {
        return Err(fault!(InvalidLaunch, "kernel {kernel}: a kernel cannot launch another"));
    }
    let shared = Region::new("shared memory", launch.shared_bytes as usize)?;
    let state = &mut *memory.lock();
    state.order.begin_launch();
    fiber::enter(Running { kernel, launch, state, shared, block: 0 }, || {
        let mut scheduler = Scheduler::new(threads as u32, launch.seed, body);
        let blocks = scattered(blocks, &mut scheduler.random);
        let run = || blocks.into_iter().try_for_each(|block| scheduler.run_block(block));
        catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|payload| Err(panicked(&*payload)))
    })
}

/// Each number below `count` once, in a seeded order that takes no memory.
fn scattered(count: u32, random: &mut Rng) -> impl Iterator<Item = u32> + use<> {
    // An odd stride visits every residue of a power of two.
    let span = u64::from(count).next_power_of_two();
    let start = random.u64(..span);
    let stride = random.u64(..span) | 1;
    let all = (0..span).map(move |step| ((start + step * stride) % span) as u32);
    all.filter(move |&number| number < count)
}

fn panicked(payload: &(dyn Any + Send)) -> Fault {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let message = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
    let mut place = fiber::with(|now| now.place(now.state.order.thread, Location::caller()));
    (place.file, place.line) = fiber::after_panic().unwrap_or(("unknown".to_owned(), 0));
    fault!(Panic, "panicked: {message}").at(place)
}

fn placed(fault: Fault, thread: usize, site: Site) -> Fault {
    fault.at(fiber::with(|context| context.place(thread as u32, site)))
}

struct Scheduler {
    body: Body,
    threads: u32,
    random: Rng,
    stacks: Stacks,
    /// Each thread's fiber, from when it starts until it exits.
    fibers: Vec<Option<Fiber>>,
    /// For each warp, the lanes that have not exited.
    alive: Vec<u32>,
    /// The first thread to reach the coming barrier, and where that is.
    barrier: Option<(usize, Site)>,
    lane_order: [usize; LANES],
}

impl Scheduler {
    fn new(threads: u32, seed: u64, body: Body) -> Self {
        Self {
            body,
            threads,
            random: Rng::with_seed(seed),
            stacks: Stacks::borrow(),
            fibers: (0..threads).map(|_| None).collect(),
            alive: vec![0; threads.div_ceil(WARP_SIZE) as usize],
            barrier: None,
            lane_order: std::array::from_fn(|lane| lane),
        }
    }

    fn run_block(&mut self, block: u32) -> Result<(), Fault> {
        fiber::with(|context| {
            context.block = block;
            context.shared.forget();
            context.state.order.begin_block();
        });
        for (first, alive) in (0..).step_by(LANES).zip(&mut self.alive) {
            *alive = FULL_MASK >> WARP_SIZE.saturating_sub(self.threads - first);
        }
        self.random.shuffle(&mut self.lane_order);
        loop {
            for warp in scattered(self.alive.len() as u32, &mut self.random) {
                self.run_warp(warp as usize)?;
            }
            if self.barrier.take().is_none() {
                return Ok(());
            }
            fiber::with(|context| context.state.order.pass_barrier());
        }
    }

    /// Runs a warp until each of its lanes has reached the barrier or exited.
    fn run_warp(&mut self, warp: usize) -> Result<(), Fault> {
        let site = Location::caller();
        let collective = Collective::Sync;
        let mut calls = [Call { site, value: 0, mask: 0, argument: 0, collective }; LANES];
        let mut results = [0; LANES];
        let mut ready = self.alive[warp];
        let mut waiting = 0;
        while ready != 0 {
            for turn in 0..LANES {
                let lane = self.lane_order[turn];
                if ready >> lane & 1 == 0 {
                    continue;
                }
                let thread = warp * LANES + lane;
                match self.resume(thread, results[lane])? {
                    None => self.alive[warp] &= !(1 << lane),
                    Some(Pause::Barrier(site)) => self.arrive(thread, site)?,
                    Some(Pause::Fault(fault, site)) => return Err(placed(fault, thread, site)),
                    Some(Pause::Collective(call)) => {
                        calls[lane] = call;
                        waiting |= 1 << lane;
                    }
                }
            }
            ready = complete_gathered(warp, waiting, &calls, &mut results);
            waiting &= !ready;
        }
        match lanes(waiting).next() {
            None => Ok(()),
            Some(lane) => {
                let fault = explain_wait(lane, waiting, self.alive[warp], &calls);
                Err(placed(fault, warp * LANES + lane, calls[lane].site))
            }
        }
    }

    /// Runs a thread until it pauses, or gives `None` when it exits.
    #[inline(always)]
    fn resume(&mut self, thread: usize, result: u64) -> Result<Option<Pause>, Fault> {
        fiber::with(|context| context.state.order.thread = thread as u32);
        let slot = &mut self.fibers[thread];
        let fiber = match slot {
            Some(fiber) => fiber,
            None => slot.insert(fiber::spawn(self.stacks.take()?, self.body.clone())),
        };
        if let CoroutineResult::Yield(pause) = fiber.resume(result) {
            return Ok(Some(pause));
        }
        if let Some(finished) = slot.take() {
            self.stacks.put(finished.into_stack());
        }
        Ok(None)
    }

    fn arrive(&mut self, thread: usize, site: Site) -> Result<(), Fault> {
        let (first, expected) = *self.barrier.get_or_insert((thread, site));
        if same_site(site, expected) {
            return Ok(());
        }
        let fault =
            fault!(Divergence, "divergent barrier: thread {first} is at the one at {expected}");
        Err(placed(fault, thread, site))
    }
}

/// Completes each collective that all its lanes have reached, and gives those lanes.
fn complete_gathered(warp: usize, waiting: u32, calls: &Calls, results: &mut [u64]) -> u32 {
    let mut unseen = waiting;
    let mut released = 0;
    while let Some(lane) = lanes(unseen).next() {
        let call = &calls[lane];
        let group = 1 << lane | select(unseen & call.mask, |other| call.meets(&calls[other]));
        unseen &= !group;
        if group == call.mask || call.collective == Collective::ActiveMask {
            if call.collective == Collective::Sync {
                fiber::with(|context| context.state.order.sync_warp(warp, group));
            }
            complete(call.collective, group, calls, results);
            released |= group;
        }
    }
    released
}

/// Why `lane` would wait for ever.
fn explain_wait(lane: usize, waiting: u32, alive: u32, calls: &Calls) -> Fault {
    let call = &calls[lane];
    let mask = call.mask;
    let is_waiting = |other: usize| waiting >> other & 1 == 1;
    let absent = lanes(mask).find(|&other| !(is_waiting(other) && call.meets(&calls[other])));
    let Some(other) = absent.filter(|_| mask >> lane & 1 == 1) else {
        return fault!(Divergence, "divergent collective: the mask {mask:#x} leaves this lane out");
    };
    let Call { site, mask: other_mask, .. } = calls[other];
    let named = format!("the mask {mask:#x} names lane {other}, which");
    if alive >> other & 1 == 0 {
        fault!(Divergence, "divergent collective: {named} has exited or was never launched")
    } else if !is_waiting(other) {
        fault!(Deadlock, "deadlock: {named} waits at a barrier")
    } else if other_mask == mask {
        fault!(Divergence, "divergent collective: {named} is in the one at {site}")
    } else {
        fault!(Deadlock, "deadlock: {named} waits with the mask {other_mask:#x} at {site}")
    }
}
