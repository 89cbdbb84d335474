//! Finds the code for a monoid, a semiring or a function.

use bytemuck::Pod;
use cust_core::DeviceCopy;
use warpblas_kernels::constants::{Constant, Constants};
use warpblas_kernels::list::{
    BUILTIN_FUNCTION, BUILTIN_MONOID, BUILTIN_SEMIRING, FunctionKernels, MonoidKernels,
    SemiringKernels,
};
use warpblas_simt::Entry;

use crate::algebra::{RawFunction, RawMonoid, RawSemiring, UserKernels};
use crate::device::{Device, Ptx, Shape};
use crate::storage::Element;
use crate::{Error, Result};

/// An operator's kernels, where their PTX is, and the constants that select the operator.
#[derive(Clone, Copy)]
pub(crate) struct Compiled<K> {
    pub(crate) kernels: K,
    pub(crate) ptx: Ptx,
    pub(crate) constants: Constants,
}

impl<K> Compiled<K> {
    /// Launches one of the kernels.
    ///
    /// # Safety
    /// As for [`Device::launch`].
    pub(crate) unsafe fn launch<A: DeviceCopy + Pod>(
        &self,
        device: &Device,
        kernel: impl FnOnce(&K) -> Entry<A>,
        shape: Shape,
        args: &A,
    ) -> Result<()> {
        // SAFETY: the caller's promise, and the PTX was built from these kernels.
        unsafe { device.launch(kernel(&self.kernels), self.ptx, &self.constants.0, shape, args) }
    }

    /// The same, for a reduction of values of this type.
    pub(crate) fn of_terms(self, terms: Element) -> Self {
        self.with(Constant::TypeA, terms.half().map_or(0, |half| half as u32))
    }

    /// The same, with one more constant set.
    pub(crate) fn with(self, constant: Constant, value: u32) -> Self {
        Self { constants: self.constants.with(constant, value), ..self }
    }
}

fn of_user<K>(device: &Device, kernels: Option<UserKernels<K>>) -> Result<Compiled<K>> {
    let UserKernels { table, ptx } = kernels.ok_or_else(|| {
        Error::invalid("an operator that is described at run time has no kernels")
    })?;
    if ptx.is_none() && !device.is_emulator() {
        return Err(Error::invalid(
            "this operator has no PTX, so it cannot run on a GPU; add it with `with_ptx`, or use \
             the auto back end",
        ));
    }
    Ok(Compiled {
        kernels: table(),
        ptx: ptx.unwrap_or(Ptx::User("", None)),
        constants: Constants::default(),
    })
}

pub(crate) fn of_semiring(
    device: &Device,
    semiring: &RawSemiring,
) -> Result<Compiled<SemiringKernels>> {
    match *semiring {
        RawSemiring::User(user) => of_user(device, user.kernels),
        RawSemiring::Builtin(builtin) => {
            assert!(!builtin.domain.is_half(), "halves are multiplied in f32");
            let constants = Constants::default().with_semiring(builtin);
            Ok(Compiled { kernels: BUILTIN_SEMIRING, ptx: Ptx::Builtin, constants })
        }
    }
}

pub(crate) fn of_monoid(device: &Device, monoid: &RawMonoid) -> Result<Compiled<MonoidKernels>> {
    match *monoid {
        RawMonoid::User(user) => of_user(device, user.kernels),
        RawMonoid::Builtin(builtin) => {
            assert!(!builtin.of.is_half(), "halves are summed in f32");
            let constants = Constants::default().with_monoid(builtin);
            Ok(Compiled { kernels: BUILTIN_MONOID, ptx: Ptx::Builtin, constants })
        }
    }
}

/// Without a function, the kernels only move values.
pub(crate) fn of_function(
    device: &Device,
    function: Option<&RawFunction>,
) -> Result<Compiled<FunctionKernels>> {
    let constants = match function {
        Some(RawFunction::User(user)) => return of_user(device, user.kernels),
        Some(&RawFunction::Builtin(builtin)) => Constants::default().with_function(builtin),
        _ => Constants::default(),
    };
    Ok(Compiled { kernels: BUILTIN_FUNCTION, ptx: Ptx::Builtin, constants })
}
