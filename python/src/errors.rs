//! The library's errors as Python's exceptions.

use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::{PyErr, create_exception};
use warpblas::Error;

create_exception!(warpblas, DeviceError, PyRuntimeError, "A GPU is missing, or has failed.");
create_exception!(warpblas, NegativeCycleError, PyValueError, "A path can be shortened for ever.");

pub fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Invalid { .. } | Error::Parse { .. } | Error::Diverges { .. } => {
            PyValueError::new_err(message)
        }
        Error::TooLarge { .. }
        | Error::OutOfDeviceMemory { .. }
        | Error::MemoryLimitTooSmall { .. } => PyMemoryError::new_err(message),
        // Python picks the subclass from the number, and PyO3 from the kind.
        Error::Io { cause, .. } => match cause.raw_os_error() {
            Some(number) => PyOSError::new_err((number, message)),
            None => std::io::Error::new(cause.kind(), message).into(),
        },
        Error::NegativeCycle => NegativeCycleError::new_err(message),
        Error::BuiltWithoutCuda => DeviceError::new_err(
            "this build has no GPU support; install a wheel that was built with the `cuda` feature",
        ),
        _ => DeviceError::new_err(message),
    }
}
