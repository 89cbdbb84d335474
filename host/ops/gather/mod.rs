//! Replaces each position that one matrix holds by another matrix's value there. With it, a product on
//! positions moves values of a type that has no operator.

use std::sync::Arc;

use crate::ops::prelude::*;
use crate::primitives::keys::gather;

/// Takes the matrix of `u32` positions, and the one of values. Neither is iso, and the first is compressed.
pub(crate) struct Gather(());

impl Gather {
    /// # Safety
    /// The first matrix that it runs on must hold only positions of the second.
    pub(crate) unsafe fn new() -> Self {
        Self(())
    }
}

impl Op<2> for Gather {
    type Out = Array;
    const NAME: &str = "gather";

    fn check(&self, [positions, values]: &[Outline; 2]) -> Result<Cost> {
        assert!(!positions.is_iso && !positions.is_dense() && !values.is_iso);
        positions.element.check("gather", Element::of::<u32>())?;
        Ok(Cost::in_loop(STEPS_TO_VISIT, positions.entries))
    }

    fn on_device(&self, cx: &Context, [positions, from]: [DeviceMatrix; 2]) -> Result<Array> {
        let size = from.element.size;
        let count = positions.pattern.entries;
        // SAFETY: the promise of `new`'s caller.
        let values = unsafe { gather(cx, &from.values, size, &*positions.values, count)? };
        Ok(DeviceMatrix::new(positions.pattern, from.element, values).into())
    }

    fn on_cpu(&self, [positions, from]: [HostMatrix; 2]) -> Result<Array> {
        let sources = positions.typed::<u32>();
        let values = from.values.gathered(sources.len(), |at| sources[at] as usize)?;
        Ok(HostMatrix::with_values(Arc::clone(&positions.pattern), values).into())
    }
}
