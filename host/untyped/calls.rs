//! The engine as the calls see it.

use super::Matrix;
use crate::storage::Array;
use crate::{Engine, Result};

/// The calls of an engine, each as the typed one of the same name.
#[derive(Clone, Copy, Debug)]
pub struct Calls<'a>(pub &'a Engine);

impl Calls<'_> {
    /// Runs `work` where it may use the engine's threads, even after a fork.
    pub fn install<R: Send>(self, work: impl FnOnce() -> R + Send) -> R {
        self.0.install(work)
    }

    pub(super) fn result(self, array: Array) -> Result<Matrix> {
        Matrix::made_by(self.0, array)
    }

    /// The one row of a vector.
    pub(super) fn vector(self, vector: &Matrix) -> Result<Array> {
        vector.clone().into_vector()?.array(self.0)
    }
}
