//! Arrays in and out of DLPack's capsules, in the form from before version 1.0 and in that since.

use std::ffi::c_void;
use std::fmt::Display;

use dlpark::allocation::dynamic::Initialized;
use dlpark::ffi::{
    DLDataType, DLDataTypeCode, DLDevice, DLDeviceType, DLManagedTensor, DLManagedTensorVersioned,
    DLPackVersion,
};
use dlpark::metadata::Dynamic;
use dlpark::python::ImportedDlpack;
use dlpark::python::consumer::exchange::ExchangeApi;
use dlpark::{DlpackFlags, ManagedTensorBase};
use pyo3::exceptions::{PyBufferError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use warpblas::algebra::Type;
use warpblas::untyped::{self, Card, Matrix, Owner, Strided};

use crate::types::{Kind, kind_of};

/// The kind of device, and its index. The emulator takes the kind that is set aside for experiments.
pub fn device_of(card: Option<Card>) -> (i32, i32) {
    match card {
        None => (DLDeviceType::CPU.0 as i32, 0),
        Some(Card::Gpu(index)) => (DLDeviceType::CUDA.0 as i32, index as i32),
        Some(Card::Emulator) => (DLDeviceType::EXTDEV.0 as i32, 0),
    }
}

fn as_device((kind, device_id): (i32, i32)) -> DLDevice {
    DLDevice { device_type: DLDeviceType(kind as u32), device_id }
}

/// Every GPU can read managed memory, whichever allocated it, and the host can read pinned memory.
fn can_read(reader: DLDevice, memory: DLDevice) -> bool {
    let is_managed = memory.device_type == DLDeviceType::CUDAMANAGED;
    let is_pinned = memory.device_type == DLDeviceType::CUDAHOST;
    reader == memory
        || (is_managed && reader.device_type == DLDeviceType::CUDA)
        || (is_pinned && reader.device_type == DLDeviceType::CPU)
}

fn data_type_of(of: Type) -> DLDataType {
    let code = match kind_of(of) {
        Kind::Signed => DLDataTypeCode::INT,
        Kind::Unsigned => DLDataTypeCode::UINT,
        Kind::Float if of == Type::BF16 => DLDataTypeCode::BFLOAT,
        Kind::Float => DLDataTypeCode::FLOAT,
        Kind::Bool => DLDataTypeCode::BOOL,
    };
    DLDataType { code, bits: 8 * of.size() as u8, lanes: 1 }
}

fn buffer_error(cause: impl Display) -> PyErr {
    PyBufferError::new_err(cause.to_string())
}

/// An array that has come in.
pub struct Import {
    /// A vector is one row.
    pub array: Strided,
    pub dimensions: usize,
    /// The owner's stream, if the array is ready only for that.
    pub stream: Option<usize>,
}

/// The array in a capsule.
pub fn consume(capsule: &Bound<PyCapsule>, device: (i32, i32)) -> PyResult<Import> {
    let taken = dlpark::python::from_dlpack(capsule.as_any().as_borrowed(), None, None).map_err(
        |cause| PyValueError::new_err(format!("__dlpack__ gave no usable capsule: {cause}")),
    )?;
    checked(taken, device)
}

/// The array of an object, if its type has a usable table of DLPack's C functions.
pub fn exchange(source: &Bound<PyAny>, device: (i32, i32)) -> PyResult<Option<Import>> {
    let Ok(Some(functions)) = ExchangeApi::from_object(source.as_borrowed()) else {
        return Ok(None);
    };
    let (tensor, stream) = functions.import_managed_no_sync(source.as_borrowed())?.into_parts();
    let import = checked(ImportedDlpack::Versioned(tensor), device)?;
    Ok(Some(Import { stream: Some(stream as usize), ..import }))
}

fn checked(taken: ImportedDlpack, device: (i32, i32)) -> PyResult<Import> {
    let tensor = taken.validate().map_err(buffer_error)?;
    if !can_read(as_device(device), tensor.device()) {
        return Err(buffer_error("the DLPack capsule has another device than was asked for"));
    }
    let value_type = Type::ALL.iter().find(|&&it| data_type_of(it) == tensor.dtype());
    let value_type = *value_type.ok_or_else(|| {
        PyTypeError::new_err(
            "the values must be booleans, integers, or real floats of 16 to 64 bits",
        )
    })?;
    let dimensions = tensor.ndim();
    let shape = match *tensor.shape() {
        [length] => [1, length],
        [rows, columns] => [rows, columns],
        _ => {
            let reason = format!("an array needs 1 or 2 dimensions, not {dimensions}");
            return Err(PyValueError::new_err(reason));
        }
    };
    let strides = match tensor.strides() {
        Some(&[step]) => [0, step],
        Some(&[down, across]) => [down, across],
        _ => [shape[1], 1],
    };
    let address = (tensor.data_ptr() as u64).wrapping_add(tensor.byte_offset());
    let is_read_only = taken.flags().contains(DlpackFlags::READ_ONLY);
    let owner = Owner { is_read_only, keeper: Box::new(taken) };
    let shape = shape.map(|side| side as usize);
    let array = Strided { address, value_type, shape, strides, owner };
    Ok(Import { array, dimensions, stream: None })
}

/// A matrix with a copy of the array's values.
///
/// # Safety
/// The array must lie in the host's memory.
pub unsafe fn copied(array: Strided) -> warpblas::Result<Matrix> {
    let Strided { address, value_type, shape: shape @ [rows, columns], strides, .. } = array;
    let size = value_type.size();
    let mut bytes = untyped::with_capacity(rows.saturating_mul(columns).saturating_mul(size))?;
    let run = if strides[1] == 1 { columns.max(1) } else { 1 };
    for at in (0..rows * columns).step_by(run) {
        let offset = (at / columns) as i64 * strides[0] + (at % columns) as i64 * strides[1];
        let start = address.wrapping_add_signed(offset * size as i64) as *const u8;
        // SAFETY: the run lies within a row of the array, which `array.owner` keeps alive.
        bytes.extend_from_slice(unsafe { std::slice::from_raw_parts(start, run * size) });
    }
    Matrix::from_bytes(value_type, shape, &bytes)
}

/// How an array goes out.
pub struct Export {
    pub device: (i32, i32),
    /// Whether a vector is made of its one row.
    pub is_vector: bool,
    /// Whether the consumer knows version 1.0. If not, the array must be writable.
    pub is_versioned: bool,
    /// Whether the consumer has the memory to itself.
    pub is_copy: bool,
}

/// A capsule with the array.
pub fn produce(py: Python, array: Strided, export: Export) -> PyResult<Bound<PyAny>> {
    if !export.is_versioned {
        let tensor = described::<DLManagedTensor>(array, &export)?;
        // SAFETY: the tensor describes the array that it keeps alive.
        return unsafe { tensor.finish() }.into_pyobject(py);
    }
    let mut flags = DlpackFlags::empty();
    flags.set(DlpackFlags::READ_ONLY, array.owner.is_read_only);
    flags.set(DlpackFlags::IS_COPIED, export.is_copy);
    let mut tensor = described::<DLManagedTensorVersioned>(array, &export)?;
    tensor.set_version(DLPackVersion { major: 1, minor: 0 }).map_err(buffer_error)?;
    // SAFETY: the tensor describes the array that it keeps alive, and the flags are that array's.
    unsafe {
        tensor.set_flags_unchecked(flags);
        tensor.finish().into_pyobject(py)
    }
}

/// A tensor that owns the array, and has no flags yet.
fn described<M: ManagedTensorBase>(array: Strided, export: &Export) -> PyResult<Initialized<M>> {
    let Strided { address, value_type, shape, strides, owner } = array;
    let first = usize::from(export.is_vector);
    let sides = Dynamic::new(&shape[first..], &strides[first..]);
    let mut tensor = sides.initialize_as(Box::new(owner)).map_err(buffer_error)?;
    tensor
        .set_data(address as *mut c_void)
        .set_device(as_device(export.device))
        .set_dtype(data_type_of(value_type));
    Ok(tensor)
}
