//! Keeps some of a vector's values in a block's shared memory, which spares requests to the L2 cache.

use bytemuck::Zeroable;
use warpblas_simt::shared::Shared;
use warpblas_simt::thread::{block_dim_x, sync_threads, thread_idx_x};

use super::PullArgs;
use super::sample::{Table, Unit};
use crate::constants::constant;
use crate::operators::Codec;
use crate::unroll;
use crate::view::Matrix;

/// Which values are kept: the kernel's `Mode`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keeps {
    /// None.
    Nothing,
    /// The first ones, for a caller that has put the most used there.
    First,
    /// Those that a sample of A's entries names most often. Their number is a power of two, from 32 up, and
    /// each takes four more bytes for its column.
    Sampled,
}

impl Keeps {
    #[inline(always)]
    pub(super) fn is_current(self) -> bool {
        constant!(Mode) == self as u32
    }
}

#[derive(Clone, Copy)]
pub(super) struct Hot {
    values: Shared<u8>,
    /// Whose they are, if they were sampled.
    columns: Table,
}

impl Hot {
    /// The whole block calls this.
    #[inline(always)]
    pub(super) fn fill<C: Codec>(args: &PullArgs, values: Shared<u8>, codec: Option<C>) -> Self {
        let factors = &args.factors;
        let count = args.hot;
        let places = values.offset(count * codec.map_or(0, C::size) as u32).cast();
        let columns = Table { places, count };
        let mut at = thread_idx_x();
        let Some(codec) = codec.filter(|_| !Keeps::Nothing.is_current()) else {
            return Self { values, columns };
        };
        if Keeps::Sampled.is_current() {
            columns.draw(factors, count, Unit::Column);
        }
        while at < count {
            let column = if Keeps::Sampled.is_current() { columns.award(at) } else { at };
            let value = factors.b().value(codec, column.min(factors.a.columns - 1) as usize);
            codec.store_shared(values, at, value);
            at += block_dim_x();
        }
        sync_threads();
        Self { values, columns }
    }

    /// B's values at some columns.
    #[inline(always)]
    pub(super) fn read<C: Codec>(
        self,
        b: Matrix,
        codec: C,
        columns: [[u32; 4]; 2],
    ) -> [[C::Value; 4]; 2] {
        let mut values = [[Zeroable::zeroed(); 4]; 2];
        let mut is_kept = [false; 8];
        // The kept ones come first: a register that some lanes await from afar would hold the others up.
        unroll!(k in 8 => if let Some(place) = self.place_of(columns[k / 4][k % 4]) {
            (values[k / 4][k % 4], is_kept[k]) = (codec.load_shared(self.values, place), true);
        });
        unroll!(k in 8 => if !is_kept[k] {
            values[k / 4][k % 4] = b.value(codec, columns[k / 4][k % 4] as usize);
        });
        values
    }

    #[inline(always)]
    fn place_of(self, column: u32) -> Option<u32> {
        if Keeps::Sampled.is_current() {
            self.columns.find(column)
        } else {
            (Keeps::First.is_current() & (column < self.columns.count)).then_some(column)
        }
    }
}
