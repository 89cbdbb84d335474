//! Finds the code for a monoid or a semiring.

use warpblas_kernels::constants::Constants;
use warpblas_kernels::list::{BUILTIN_MONOID, BUILTIN_SEMIRING, MonoidKernels, SemiringKernels};

use crate::algebra::{RawMonoid, RawSemiring};
use crate::device::{Device, Ptx};
use crate::{Error, Result};

/// An operator's kernels, where their PTX is, and the constants that select the operator.
#[derive(Clone, Copy)]
pub(crate) struct Compiled<K> {
    pub(crate) kernels: K,
    pub(crate) ptx: Ptx,
    pub(crate) constants: Constants,
}

fn of_user<K>(device: &Device, kernels: K, ptx: Option<&'static str>) -> Result<Compiled<K>> {
    if ptx.is_none() && !device.is_emulator() {
        return Err(Error::invalid(
            "this operator has no PTX, so it cannot run on a GPU; add it with `with_ptx`, or use \
             the auto back end",
        ));
    }
    Ok(Compiled {
        kernels,
        ptx: Ptx::User(ptx.unwrap_or_default()),
        constants: Constants::default(),
    })
}

pub(crate) fn of_semiring(
    device: &Device,
    semiring: &RawSemiring,
) -> Result<Compiled<SemiringKernels>> {
    match *semiring {
        RawSemiring::User(user) => of_user(device, (user.kernels)(), user.ptx),
        RawSemiring::Builtin(builtin) => {
            let constants = Constants::default().with_semiring(builtin);
            Ok(Compiled { kernels: BUILTIN_SEMIRING, ptx: Ptx::Builtin, constants })
        }
    }
}

pub(crate) fn of_monoid(device: &Device, monoid: &RawMonoid) -> Result<Compiled<MonoidKernels>> {
    match *monoid {
        RawMonoid::User(user) => of_user(device, (user.kernels)(), user.ptx),
        RawMonoid::Builtin(builtin) => {
            let constants = Constants::default().with_monoid(builtin);
            Ok(Compiled { kernels: BUILTIN_MONOID, ptx: Ptx::Builtin, constants })
        }
    }
}
