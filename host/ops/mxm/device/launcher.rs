//! A product turned into what every one of its launches needs: kernels, constants and arguments.

use warpblas_kernels::algebra::BuiltinSemiring;
use warpblas_kernels::list::SemiringKernels;
use warpblas_kernels::ops::mxm::{DotArgs, Operands, Outputs, Sink};
use warpblas_kernels::view::Form;

use super::Product;
use crate::ops::mxm::Tuning;
use crate::ops::prelude::*;
use crate::primitives::operators::{self, Compiled};

/// A product with its outputs, ready to launch.
#[derive(Clone, Copy)]
pub(super) struct Launcher<'a> {
    pub(super) cx: &'a Context,
    pub(super) product: &'a Product<'a>,
    pub(super) tuning: Tuning,
    pub(super) sink: Sink,
    /// The constants that describe the three patterns, and how to read the mask.
    pub(super) patterns: Constants,
    pub(super) compiled: Compiled<SemiringKernels>,
    pub(super) args: DotArgs,
}

impl<'a> Launcher<'a> {
    /// # Safety
    /// `outputs` must hold what `sink` needs, for as long as the launcher lives.
    pub(super) unsafe fn new(
        cx: &'a Context,
        product: &'a Product<'a>,
        sink: Sink,
        outputs: Outputs,
    ) -> Result<Self> {
        let Product { mask, structural, a, b, semiring, origin, window } = *product;
        let [reads_a, reads_b] = semiring.reads();
        let form =
            |matrix: &DeviceMatrix, read| if read { matrix.form() } else { matrix.pattern_form() };
        let describe = |constants: Constants| {
            let mask_type = mask.element.scalar.filter(|_| !structural);
            constants
                .with(Constant::FormA, form(a, reads_a))
                .with(Constant::FormB, form(b, reads_b))
                .with(Constant::FormMask, form(mask, !structural))
                .with(Constant::Windowed, window.is_some().into())
                .with(Constant::MaskByValue, mask_type.is_some().into())
                .with(Constant::TypeMask, mask_type.map_or(0, |scalar| scalar as u32))
        };
        let mut compiled = operators::of_semiring(&cx.device, semiring)?;
        compiled.constants = describe(compiled.constants)
            .with(Constant::Sink, sink as u32)
            .with(Constant::Widest, (a.pattern.columns == u32::MAX as usize).into());
        let args = DotArgs {
            operands: Operands {
                mask: mask.view(),
                a: a.view(),
                b: b.view(),
                window: [window.unwrap_or(0), b.pattern.rows as u32],
            },
            outputs,
            origin: origin.map(|first| first as u32),
            count: u32::try_from(mask.pattern.positions()).expect("a larger mask is tiled"),
            ..Zeroable::zeroed()
        };
        let patterns = describe(Constants::default());
        Ok(Self { cx, product, tuning: Tuning::of(cx), sink, patterns, compiled, args })
    }

    /// The same product, with the rows of A and of B ending sooner.
    ///
    /// # Safety
    /// Each array must hold a position within each row, for as long as the launcher lives.
    pub(super) unsafe fn with_row_ends(mut self, [of_a, of_b]: [Global<u32>; 2]) -> Self {
        (self.args.operands.a.ends, self.args.operands.b.ends) = (of_a, of_b);
        self
    }

    /// The same product, but only at the positions whose bits are set.
    ///
    /// # Safety
    /// There must be a bit for each position of the mask for as long as the launcher lives, and none may be
    /// set at a gap of a bitmap.
    pub(super) unsafe fn keeping_to(mut self, bits: Global<u32>) -> Self {
        let form = self.patterns.0[Constant::FormMask as usize] | Form::BITMAP;
        self.args.operands.mask.present = bits;
        self.patterns = self.patterns.with(Constant::FormMask, form);
        self.compiled = self.compiled.with(Constant::FormMask, form);
        self
    }

    /// The most columns that both rows of a pair could have.
    pub(super) fn longest_possible(&self) -> usize {
        let Product { a, b, .. } = *self.product;
        a.pattern.columns.min(a.pattern.entries).min(b.pattern.entries)
    }

    /// Whether the rows of A that a warp needs lie close enough together for the sieve to hold them,
    /// when the mask allows this share of its positions.
    pub(super) fn rows_are_near(&self, allowed: f64) -> bool {
        self.product.a.pattern.entries as f64 <= 4.0 * allowed * f64::from(self.args.count)
    }

    /// Whether the columns have been copied in 16 bits.
    pub(super) fn has_codes(&self) -> bool {
        self.args.codes[0].address() != 0
    }

    /// Whether the resident kernel must know which entry of the mask an item is.
    pub(super) fn needs_mask_positions(&self) -> bool {
        let positional = |semiring: BuiltinSemiring| semiring.multiply.is_positional();
        self.sink != Sink::Total
            || matches!(*self.product.semiring, RawSemiring::Builtin(builtin) if positional(builtin))
    }

    /// Whether the resident table must tell where in the row a match lies.
    pub(super) fn needs_row_positions(&self) -> bool {
        self.sink == Sink::Tally || self.product.semiring.reads() != [false; 2]
    }

    /// The launch bound that holds a thread to about this many registers, if it works on values of
    /// four bytes. Wider ones need more, and are left to the compiler.
    pub(super) fn blocks_per_sm(&self, registers: u32, block: u32) -> u32 {
        let Product { a, b, semiring, .. } = *self.product;
        let [reads_a, reads_b] = semiring.reads();
        let sizes = [
            (reads_a, a.element),
            (reads_b, b.element),
            (reads_a || reads_b, semiring.monoid().element()),
        ];
        if registers == 0 || sizes.iter().any(|(used, element)| *used && element.size > 4) {
            return 0;
        }
        // Every card from sm_75 on has 64 K registers and at least 16 blocks on a multiprocessor.
        let threads = self.cx.device.properties().threads_per_sm.min((64 << 10) / registers);
        (threads / block).min(16)
    }
}
