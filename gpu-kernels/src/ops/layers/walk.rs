//! Takes a pass through the tasks: a group of lanes for each slice of each head of each.
//!
//! A whole row is finished where it is summed. The parts of a long one are saved, and a second launch of the
//! same kernel adds them up in order.

use warpblas_simt::thread::index_1d;
use warpblas_simt::warp::{FULL_MASK, WARP_SIZE, warp_vote_any};

use super::LayerArgs;
use super::lanes::{MOST_SPAN, Place, Span, each, group};
use super::real::Real;
use super::rules::Running;
use super::tasks::Task;
use crate::kit::group_reduce;
use crate::unroll;

/// The room that one thread's sums take between the two launches.
pub const SAVED_REALS: usize = 2 * MOST_SPAN + 4;

/// An edge, as its row sees it.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) end: u32,
    pub(super) edge: u32,
}

/// What a lane adds up along a row. The parts that a pass does not use fold away.
#[derive(Clone, Copy)]
pub(super) struct Sums<R> {
    /// For the columns of the values.
    pub(super) values: Span<R>,
    /// For those of the keys.
    pub(super) keys: Span<R>,
    pub(super) softmax: Running<R>,
}

impl<R: Real> Sums<R> {
    pub(super) const EMPTY: Self =
        Self { values: [R::ZERO; MOST_SPAN], keys: [R::ZERO; MOST_SPAN], softmax: Running::EMPTY };

    #[inline(always)]
    pub(super) fn add(&mut self, other: Self) {
        each!(k => self.values[k] = self.values[k] + other.values[k]);
        each!(k => self.keys[k] = self.keys[k] + other.keys[k]);
    }

    #[inline(always)]
    fn save(self, args: &LayerArgs, thread: usize) {
        let room = args.scratch.cast::<R>().offset(thread * SAVED_REALS);
        let Self { values, keys, softmax } = self;
        unroll!(k in 4 => room.store_quad(k, [values[2 * k], values[2 * k + 1], keys[2 * k], keys[2 * k + 1]]));
        room.store_quad(4, [softmax.highest, softmax.sum, R::ZERO, R::ZERO]);
    }

    #[inline(always)]
    fn saved(args: &LayerArgs, thread: usize) -> Self {
        let room = args.scratch.cast::<R>().offset(thread * SAVED_REALS);
        let Self { mut values, mut keys, .. } = Self::EMPTY;
        unroll!(k in 4 => [values[2 * k], values[2 * k + 1], keys[2 * k], keys[2 * k + 1]] = room.read_quad(k));
        let [highest, sum, ..] = room.read_quad(4);
        Self { values, keys, softmax: Running { highest, sum } }
    }
}

/// What a thread does along a row. A value of this type holds what it has read of the row's own vertex.
pub(super) trait Pass<R: Real>: Copy {
    /// What it reads for an edge.
    type Fetched: Copy;
    /// What the lanes of a head work out together for an edge.
    type Met;
    /// Whether four edges are fetched at once, and not two. More hide more latency, and take registers.
    const FETCHES_FOUR: bool = true;

    /// The whole warp calls this.
    fn start(place: Place) -> Self;

    #[inline(always)]
    fn empty() -> Sums<R> {
        Sums::EMPTY
    }

    /// Whether it looks at the edges at all.
    #[inline(always)]
    fn walks() -> bool {
        true
    }

    fn fetch(place: Place, link: Link) -> Self::Fetched;

    /// The whole warp calls this. Lanes whose rows have ended meet some other edge, and add nothing.
    fn meet(self, place: Place, fetched: Self::Fetched) -> Self::Met;

    fn add(
        self,
        place: Place,
        sums: &mut Sums<R>,
        link: Link,
        fetched: Self::Fetched,
        met: Self::Met,
    );

    /// Adds the sums of the next part of the row.
    #[inline(always)]
    fn join(sums: &mut Sums<R>, later: Sums<R>) {
        sums.add(later);
    }

    /// Writes the row's results. A pass that writes only to edges has none.
    #[inline(always)]
    fn finish(self, _place: Place, _sums: Sums<R>) {}
}

/// The link so many steps into a task, or past its end one that is safe to fetch.
#[inline(always)]
fn link_at(args: &LayerArgs, task: Task, step: u32) -> Link {
    let position = (task.start + step).min(task.end.saturating_sub(1)) as usize;
    Link { end: args.ends.read(position), edge: args.edges.read(position) }
}

#[inline(always)]
fn sum_edges<R: Real, P: Pass<R>>(pass: P, place: Place, task: Task) -> Sums<R> {
    let mut sums = P::empty();
    let length = task.end - task.start;
    // Groups that shuffle keep in step. Tasks are sorted, so a warp's are about as long as each other.
    let steps = if group() > 1 { group_reduce(length, WARP_SIZE, u32::max) } else { length };
    if steps == 0 || !P::walks() {
        return sums;
    }
    let batch = if P::FETCHES_FOUR { 4 } else { 2 };
    let mut next = [link_at(place.args, task, 0); 4];
    unroll!(k in 4 => if 0 < k && k < batch { next[k] = link_at(place.args, task, k as u32) });
    let mut step = 0;
    while step < steps {
        let links = next;
        let mut fetched = [P::fetch(place, links[0]); 4];
        unroll!(k in 4 => if 0 < k && k < batch { fetched[k] = P::fetch(place, links[k]) });
        unroll!(k in 4 => if k < batch { next[k] = link_at(place.args, task, step + (batch + k) as u32) });
        unroll!(k in 4 => if k < batch {
            let met = pass.meet(place, fetched[k]);
            if step + (k as u32) < length {
                pass.add(place, &mut sums, links[k], fetched[k], met);
            }
        });
        step += batch as u32;
    }
    sums
}

#[inline(always)]
pub(super) fn walk<R: Real, P: Pass<R>>(args: &LayerArgs) {
    let thread = index_1d();
    let per_head = args.groups * group();
    let per_task = (args.heads * per_head) as usize;
    let number = thread / per_task;
    let in_task = (thread - number * per_task) as u32;
    let is_live = number < args.count as usize;
    let task = if is_live { Task::of(args.tasks.read_quad(number)) } else { Task::NONE };
    let is_part = number < args.parts as usize;
    let joins = args.joins != 0;

    let has_work = is_live && if joins { task.parts > 0 } else { is_part || task.parts == 0 };
    if !(if group() > 1 { warp_vote_any(FULL_MASK, has_work) } else { has_work }) {
        return;
    }
    let place = Place {
        args,
        row: task.row,
        head: in_task / per_head,
        slice: in_task % per_head / group(),
        lane: in_task % group(),
    };
    let pass = P::start(place);
    let mut sums = P::empty();
    if joins {
        for part in 0..task.parts as usize {
            P::join(&mut sums, Sums::saved(args, thread + part * per_task));
        }
    } else {
        sums = sum_edges(pass, place, task);
    }
    if is_part && !joins {
        if crate::primitives::is_given(args.scratch) {
            sums.save(args, thread);
        }
    } else if has_work {
        pass.finish(place, sums);
    }
}

/// Declares the kernel of a [`Pass`], for both types that are computed in.
macro_rules! pass_kernel {
    ($(#[$doc:meta])* $kernel:ident = $name:literal, $pass:ident) => {
        $crate::kernel! {
            $(#[$doc])*
            $kernel = $name, |args: &$crate::ops::layers::LayerArgs| {
                use $crate::ops::layers::{lanes::features, walk::walk};
                if features() == $crate::algebra::Type::F64 {
                    walk::<f64, $pass<f64>>(args);
                } else {
                    walk::<f32, $pass<f32>>(args);
                }
            }
        }
    };
}
pub(super) use pass_kernel;
