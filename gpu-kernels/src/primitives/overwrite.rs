//! Writes a few entries into a dense vector where it lies, or removes them.

use bytemuck::{Pod, Zeroable};
use cust_core::DeviceCopy;
use warpblas_simt::thread::index_1d;

use super::combine::element;
use super::compact::move_value;
use super::is_given;
use crate::constants::constant;
use crate::view::View;

/// What becomes of the listed places: the kernel's `Mode`.
#[derive(Clone, Copy)]
pub enum Change {
    /// They get the listed values.
    Set,
    /// They become gaps, which hold zeros.
    Remove,
}

/// The arguments of [`Overwrite`].
#[derive(Clone, Copy, DeviceCopy, Pod, Zeroable)]
#[repr(C)]
pub struct OverwriteArgs {
    /// A dense row, with values of `ValueSize` bytes. At 0, only its bits are written.
    pub to: View,
    /// A compressed row of `FormA`.
    pub listed: View,
    /// Its entries.
    pub count: u64,
}

crate::kernel! {
    /// A thread for each listed entry.
    Overwrite = "overwrite", |args: &OverwriteArgs| {
        let entry = index_1d();
        if entry >= args.count as usize {
            return;
        }
        let at = args.listed.indices.read(entry) as usize;
        let bit = 1 << (at % 32);
        if constant!(Mode) == Change::Set as u32 {
            let (values, position) = element(&args.listed, constant!(FormA), entry);
            move_value(args.to.values, at, values, position);
            if is_given(args.to.present) {
                args.to.present.atomic_or(at / 32, bit);
            }
        } else {
            let size = constant!(ValueSize) as usize;
            for byte in 0..size {
                args.to.values.store(at * size + byte, 0);
            }
            args.to.present.atomic_and(at / 32, !bit);
        }
    }
}
