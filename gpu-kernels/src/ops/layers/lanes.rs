//! Which values of a head a lane holds, and how it reads and writes them.
//!
//! A group of `Group` lanes holds a *slice* of a head. Each lane has `Span` values of it, which move in
//! pieces of `Piece`: 1, 4, or for halves 8. Neighbouring lanes take neighbouring pieces.

use warpblas_simt::{Global, Quad};

use super::real::Real;
use super::rules::Total;
use super::{Flag, LayerArgs, Role};
use crate::algebra::Type;
use crate::constants::constant;
use crate::kit::group_reduce;
use crate::unroll;

/// The most values that a lane holds.
pub const MOST_SPAN: usize = 8;

/// A lane's values. Those past its span, or past the end of the head, are 0.
pub(super) type Span<R> = [R; MOST_SPAN];

/// Repeats a statement for each value that a lane holds.
macro_rules! each {
    ($k:ident => $body:expr) => {
        $crate::unroll!($k in 8 => if $k < $crate::ops::layers::lanes::span() { $body; })
    };
}
pub(super) use each;

#[inline(always)]
pub(super) fn span() -> usize {
    constant!(Span) as usize
}

#[inline(always)]
fn piece() -> usize {
    constant!(Piece) as usize
}

#[inline(always)]
pub(super) fn group() -> u32 {
    constant!(Group).max(1)
}

#[inline(always)]
pub(super) fn features() -> Type {
    Type::from_code(constant!(TypeA))
}

#[inline(always)]
fn numbers() -> Type {
    Type::from_code(constant!(TypeB))
}

/// One lane's part of a dot product.
#[inline(always)]
fn dot<R: Real>(a: Span<R>, b: Span<R>) -> R {
    let mut sum = R::ZERO;
    each!(k => sum = a[k].mul_add(b[k], sum));
    sum
}

#[inline(always)]
fn read_one<R: Real>(array: Global<u8>, stored: Type, at: usize) -> R {
    if R::is_half(stored) { R::widen(stored, array.cast().read(at)) } else { array.cast().read(at) }
}

#[inline(always)]
fn store_one<R: Real>(array: Global<u8>, stored: Type, at: usize, value: R) {
    if R::is_half(stored) {
        array.cast().store(at, value.narrow(stored));
    } else {
        array.cast().store(at, value);
    }
}

/// Where a thread is.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) args: &'a LayerArgs,
    pub(super) row: u32,
    pub(super) head: u32,
    pub(super) slice: u32,
    /// In its group.
    pub(super) lane: u32,
}

/// A lane's values of one vertex's head.
#[derive(Clone, Copy)]
pub(super) struct Held<R> {
    role: Role,
    vertex: u32,
    pub(super) values: Span<R>,
}

impl Place<'_> {
    /// Whether it is the one thread that writes what the whole head has in common.
    #[inline(always)]
    pub(super) fn leads(self) -> bool {
        self.slice == 0 && self.lane == 0
    }

    /// That of this head among those of all vertices, or of all edges.
    #[inline(always)]
    pub(super) fn position(self, index: u32) -> usize {
        index as usize * self.args.heads as usize + self.head as usize
    }

    #[inline(always)]
    fn width(self, role: Role) -> u32 {
        match role {
            Role::Queries | Role::QuerySlopes | Role::Keys | Role::KeySlopes => self.args.key_width,
            _ => self.args.width,
        }
    }

    /// Where the piece that starts with a lane's value `k` lies, and whether the head reaches that far. If it
    /// does not, this is the head's first piece, so that a load needs no branch.
    #[inline(always)]
    fn locate(self, role: Role, vertex: u32, k: usize) -> (usize, bool) {
        let width = self.width(role);
        let earlier = (self.slice * span() as u32 + k as u32) * group();
        let column = earlier + self.lane * piece() as u32;
        let is_inside = column < width;
        let in_row = self.head * width + if is_inside { column } else { 0 };
        (vertex as usize * (self.args.heads * width) as usize + in_row as usize, is_inside)
    }

    /// Reads features.
    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    pub(super) fn read<R: Real>(self, role: Role, vertex: u32) -> Held<R> {
        let array = self.args.array(role);
        let stored = features();
        let mut values = [R::ZERO; MOST_SPAN];
        if R::is_half(stored) && piece() == 8 {
            let (at, is_inside) = self.locate(role, vertex, 0);
            let Quad(words) = array.cast::<u16>().offset(at).cast().read(0);
            unroll!(k in 4 => {
                let word = if is_inside { words[k] } else { 0 };
                values[2 * k] = R::widen(stored, word as u16);
                values[2 * k + 1] = R::widen(stored, (word >> 16) as u16);
            });
        } else if piece() == 4 {
            unroll!(quad in 2 => if 4 * quad < span() {
                let (at, is_inside) = self.locate(role, vertex, 4 * quad);
                let mut four = [R::ZERO; 4];
                if R::is_half(stored) {
                    let halves = array.cast::<u16>().offset(at).read_quad(0);
                    unroll!(k in 4 => four[k] = R::widen(stored, halves[k]));
                } else {
                    four = array.cast::<R>().offset(at).read_quad(0);
                }
                unroll!(k in 4 => values[4 * quad + k] = if is_inside { four[k] } else { R::ZERO });
            });
        } else {
            each!(k => {
                let (at, is_inside) = self.locate(role, vertex, k);
                let value = read_one(array, stored, at);
                values[k] = if is_inside { value } else { R::ZERO };
            });
        }
        Held { role, vertex, values }
    }

    /// Writes features of the thread's own row.
    #[cfg_attr(target_arch = "nvptx64", inline(always))]
    pub(super) fn write<R: Real>(self, role: Role, values: Span<R>) {
        let array = self.args.array(role);
        let stored = features();
        if R::is_half(stored) && piece() == 8 {
            let mut words = [0; 4];
            unroll!(k in 4 => {
                let low = u32::from(values[2 * k].narrow(stored));
                words[k] = low | u32::from(values[2 * k + 1].narrow(stored)) << 16;
            });
            if let (at, true) = self.locate(role, self.row, 0) {
                array.cast::<u16>().offset(at).cast().store(0, Quad(words));
            }
        } else if piece() == 4 {
            unroll!(quad in 2 => if 4 * quad < span() && let (at, true) = self.locate(role, self.row, 4 * quad) {
                let mut four = [R::ZERO; 4];
                unroll!(k in 4 => four[k] = values[4 * quad + k]);
                if R::is_half(stored) {
                    let mut halves = [0; 4];
                    unroll!(k in 4 => halves[k] = four[k].narrow(stored));
                    array.cast::<u16>().offset(at).store_quad(0, halves);
                } else {
                    array.cast::<R>().offset(at).store_quad(0, four);
                }
            });
        } else {
            each!(k => if let (at, true) = self.locate(role, self.row, k) {
                store_one(array, stored, at, values[k]);
            });
        }
    }

    /// Reads this head's one number on an edge, or an additive score at a vertex.
    #[inline(always)]
    pub(super) fn number<R: Real>(self, role: Role, index: u32) -> R {
        read_one(self.args.array(role), numbers(), self.position(index))
    }

    /// Every lane of the head calls this with the same value.
    #[inline(always)]
    pub(super) fn set_number<R: Real>(self, role: Role, index: u32, value: R) {
        if self.leads() {
            store_one(self.args.array(role), numbers(), self.position(index), value);
        }
    }

    /// An additive score, as the first of a lane's values.
    #[inline(always)]
    pub(super) fn hold_number<R: Real>(self, role: Role, vertex: u32) -> Held<R> {
        let mut values = [R::ZERO; MOST_SPAN];
        values[0] = self.number(role, vertex);
        Held { role, vertex, values }
    }

    /// This and [`Self::mean`] use `load`, which LLVM leaves beside an edge's other loads. It would move a `read`
    /// down to the first use, where nothing hides the wait.
    #[inline(always)]
    pub(super) fn total<R: Real>(self, target: u32) -> Total<R> {
        let totals = self.args.array(Role::Totals).cast::<[R; 2]>();
        let [highest, inverse] = totals.load(self.position(target));
        Total { highest, inverse }
    }

    #[inline(always)]
    pub(super) fn set_total<R: Real>(self, Total { highest, inverse }: Total<R>) {
        if self.leads() {
            self.args.array(Role::Totals).cast().store(self.position(self.row), [highest, inverse]);
        }
    }

    #[inline(always)]
    pub(super) fn mean<R: Real>(self, target: u32) -> R {
        self.args.array(Role::Means).cast().load(self.position(target))
    }

    #[inline(always)]
    pub(super) fn set_mean<R: Real>(self, mean: R) {
        if self.leads() {
            self.args.array(Role::Means).cast().store(self.position(self.row), mean);
        }
    }

    /// The number of edges in its row.
    #[inline(always)]
    pub(super) fn degree(self) -> u32 {
        let offsets = self.args.offsets.offset(self.row as usize);
        offsets.read(1) - offsets.read(0)
    }

    /// The same head's values in this place's slice.
    #[inline(always)]
    pub(super) fn reread<R: Real>(self, held: Held<R>) -> Span<R> {
        self.read(held.role, held.vertex).values
    }

    /// A sum over a whole head. `own` is this lane's part of it. If the head is wider than a slice, `part_at`
    /// gives the lane's part in each. The whole warp calls this.
    #[inline(always)]
    pub(super) fn sum_over_head<R: Real>(self, own: R, part_at: impl Fn(Self) -> R) -> R {
        let mut sum = own;
        if Flag::Wide.is_set() {
            sum = R::ZERO;
            for slice in 0..self.args.slices {
                sum = sum + part_at(Self { slice, ..self });
            }
        }
        group_reduce(sum, group(), |a, b| a + b)
    }

    /// The dot product of two heads, which has the same bits in either order. The whole warp calls this.
    #[inline(always)]
    pub(super) fn dot<R: Real>(self, a: Held<R>, b: Held<R>) -> R {
        self.sum_over_head(
            dot(a.values, b.values),
            #[inline(always)]
            |place| dot(place.reread(a), place.reread(b)),
        )
    }
}
