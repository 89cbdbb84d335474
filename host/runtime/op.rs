//! What an operation tells the runtime.

use warpblas_kernels::view::MAX_POSITIONS;

use super::tiles::Tiler;
use super::{Cost, Input};
use crate::Result;
use crate::primitives::Context;
use crate::storage::{DeviceMatrix, HostMatrix, Outline};

/// An operation on `N` matrices. Each method sees them as they are after any transposing, and all but
/// [`Self::check`] may assume that it has passed.
pub(crate) trait Op<const N: usize>: Sync {
    type Out: Send;

    /// For messages.
    const NAME: &'static str;
    /// Whether a full iso input may come without its value on the device, as `scalar::unread` gives it.
    const TAKES_UNREAD: bool = false;

    /// Fails unless the shapes, formats and types suit it, since nothing else protects the kernels.
    /// Gives the cost, to which the runtime adds the transfers of the inputs.
    fn check(&self, inputs: &[Outline; N]) -> Result<Cost>;

    /// The result, if the outlines alone give it.
    fn without_work(&self, _inputs: &[Outline; N]) -> Option<Result<Self::Out>> {
        None
    }

    /// Whether each input's values are read. The others need not be uploaded.
    fn reads_values(&self) -> [bool; N] {
        [true; N]
    }

    /// The device memory to check for beside the inputs, or `None` if a device cannot take them whole.
    fn scratch(&self, _cx: &Context, inputs: &[Outline; N]) -> Option<u64> {
        inputs.iter().all(|input| input.positions <= MAX_POSITIONS).then_some(0)
    }

    fn on_device(&self, cx: &Context, inputs: [DeviceMatrix; N]) -> Result<Self::Out>;

    fn on_cpu(&self, inputs: [HostMatrix; N]) -> Result<Self::Out>;

    /// The result on the CPU, if it can be had without transposing the inputs that ask for that.
    fn on_cpu_as_stored(&self, _inputs: &[Input; N]) -> Option<Result<Self::Out>> {
        None
    }

    /// Whether it has [`Self::in_tiles`]. If not, it runs on the first device or on the CPU.
    fn splits(&self, _inputs: &[Outline; N]) -> bool {
        false
    }

    /// `None` leaves it to the CPU.
    fn in_tiles(&self, _tiler: &Tiler, _inputs: [HostMatrix; N]) -> Result<Option<Self::Out>> {
        Ok(None)
    }
}
