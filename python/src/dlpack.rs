//! DLPack's capsules, in the form from before version 1.0 and in that since.

use std::ffi::{CStr, c_void};
use std::{ptr, slice};

use pyo3::exceptions::{PyBufferError, PyTypeError, PyValueError};
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use warpblas::algebra::Type;
use warpblas::untyped::{Card, Strided};

/// The kind of device, and its index. The emulator takes the kind that is set aside for experiments.
pub fn device_of(card: Option<Card>) -> (i32, i32) {
    match card {
        None => (1, 0),
        Some(Card::Gpu(index)) => (2, index as i32),
        Some(Card::Emulator) => (12, 0),
    }
}

/// The kind of number, and its bits.
fn code_of(of: Type) -> [u8; 2] {
    let kinds = [(of.is_float(), 2), (of == Type::Bool, 6), (of.is_signed(), 0)];
    [kinds.iter().find(|it| it.0).map_or(1, |it| it.1), 8 * of.size() as u8]
}

#[repr(C)]
struct Tensor {
    data: *mut c_void,
    device: [i32; 2],
    dimensions: i32,
    code: [u8; 2],
    lanes: u16,
    shape: *const i64,
    /// Null if the values are packed.
    strides: *const i64,
    byte_offset: u64,
}

type Deleter<M> = Option<unsafe extern "C" fn(*mut M)>;

#[repr(C)]
struct Legacy {
    tensor: Tensor,
    context: *mut c_void,
    deleter: Deleter<Self>,
}

#[repr(C)]
struct Versioned {
    version: [u32; 2],
    context: *mut c_void,
    deleter: Deleter<Self>,
    flags: u64,
    tensor: Tensor,
}

trait Managed: Sized + 'static {
    /// Those of a capsule that holds one, and of one that has been consumed.
    const NAMES: [&CStr; 2];

    fn new(tensor: Tensor, deleter: Deleter<Self>) -> Self;

    /// `None` if its version has another layout.
    fn tensor(&self) -> Option<&Tensor>;

    fn deleter(&self) -> Deleter<Self>;
}

impl Managed for Legacy {
    const NAMES: [&CStr; 2] = [c"dltensor", c"used_dltensor"];

    fn new(tensor: Tensor, deleter: Deleter<Self>) -> Self {
        Self { tensor, context: ptr::null_mut(), deleter }
    }

    fn tensor(&self) -> Option<&Tensor> {
        Some(&self.tensor)
    }

    fn deleter(&self) -> Deleter<Self> {
        self.deleter
    }
}

impl Managed for Versioned {
    const NAMES: [&CStr; 2] = [c"dltensor_versioned", c"used_dltensor_versioned"];

    fn new(tensor: Tensor, deleter: Deleter<Self>) -> Self {
        Self { version: [1, 0], context: ptr::null_mut(), deleter, flags: 0, tensor }
    }

    fn tensor(&self) -> Option<&Tensor> {
        (self.version[0] == 1).then_some(&self.tensor)
    }

    fn deleter(&self) -> Deleter<Self> {
        self.deleter
    }
}

/// A tensor that we have consumed, and must delete.
struct Taken<M: Managed>(*mut M);

// SAFETY: the protocol lets any thread call the deleter, with or without the GIL.
unsafe impl<M: Managed> Send for Taken<M> {}
// SAFETY: a reference to it gives no access.
unsafe impl<M: Managed> Sync for Taken<M> {}

impl<M: Managed> Drop for Taken<M> {
    fn drop(&mut self) {
        // SAFETY: the tensor lives until this, its only deletion.
        unsafe { (*self.0).deleter().inspect(|delete| delete(self.0)) };
    }
}

/// The array in a capsule, with a vector as one row; and its dimensions.
pub fn consume(capsule: &Bound<PyCapsule>, device: (i32, i32)) -> PyResult<(Strided, usize)> {
    let found = take::<Versioned>(capsule, device).or_else(|| take::<Legacy>(capsule, device));
    found.unwrap_or_else(|| Err(PyValueError::new_err("__dlpack__ gave no unused DLPack capsule")))
}

fn take<M: Managed>(
    capsule: &Bound<PyCapsule>,
    device: (i32, i32),
) -> Option<PyResult<(Strided, usize)>> {
    let taken = Taken(capsule.pointer_checked(Some(M::NAMES[0])).ok()?.cast::<M>().as_ptr());
    // SAFETY: the capsule is valid, so this cannot fail, and the name is static.
    unsafe { ffi::PyCapsule_SetName(capsule.as_ptr(), M::NAMES[1].as_ptr()) };
    Some(taken.into_array(device))
}

impl<M: Managed> Taken<M> {
    fn into_array(self, device: (i32, i32)) -> PyResult<(Strided, usize)> {
        // SAFETY: a capsule of that name points to an `M`, which lives as long as `self`.
        let tensor =
            unsafe { &*self.0 }.tensor().filter(|it| it.device == <[i32; 2]>::from(device));
        let tensor = tensor.ok_or_else(|| {
            PyBufferError::new_err(
                "the DLPack capsule has another version or device than was asked for",
            )
        })?;
        let value_type =
            Type::ALL.iter().find(|&&it| (code_of(it), 1) == (tensor.code, tensor.lanes));
        let value_type = *value_type.ok_or_else(|| {
            PyTypeError::new_err("the values must be booleans, integers, float32 or float64")
        })?;
        let dimensions @ (1 | 2) = tensor.dimensions as usize else {
            let found = tensor.dimensions;
            return Err(PyValueError::new_err(format!(
                "an array needs 1 or 2 dimensions, not {found}"
            )));
        };
        let both = |numbers: *const i64, first: i64| {
            // SAFETY: each of the tensor's arrays has a number for each dimension.
            let numbers = unsafe { slice::from_raw_parts(numbers, dimensions) };
            [if dimensions == 2 { numbers[0] } else { first }, numbers[dimensions - 1]]
        };
        let shape = both(tensor.shape, 1);
        let array = Strided {
            address: (tensor.data as u64).wrapping_add(tensor.byte_offset),
            value_type,
            shape: shape.map(|side| side as usize),
            strides: if tensor.strides.is_null() { [shape[1], 1] } else { both(tensor.strides, 0) },
            owner: Box::new(self),
        };
        Ok((array, dimensions))
    }
}

/// A tensor of ours, with what it points to.
#[repr(C)]
struct Lent<M> {
    managed: M,
    sides: Box<[[i64; 2]; 2]>,
    array: Strided,
}

/// A capsule with the array, of whose one row a vector is made.
pub fn produce(
    py: Python,
    array: Strided,
    device: (i32, i32),
    is_vector: bool,
    versioned: bool,
) -> PyResult<Bound<PyAny>> {
    let sides = Box::new([array.shape.map(|side| side as i64), array.strides]);
    let [shape, strides] = sides.each_ref().map(|it| it[usize::from(is_vector)..].as_ptr());
    let tensor = Tensor {
        data: array.address as *mut c_void,
        device: device.into(),
        dimensions: if is_vector { 1 } else { 2 },
        code: code_of(array.value_type),
        lanes: 1,
        shape,
        strides,
        byte_offset: 0,
    };
    match versioned {
        true => wrap(py, Lent { managed: Versioned::new(tensor, Some(delete)), sides, array }),
        false => wrap(py, Lent { managed: Legacy::new(tensor, Some(delete)), sides, array }),
    }
}

unsafe extern "C" fn delete<M>(managed: *mut M) {
    // SAFETY: it is the first field of a boxed `Lent`, and the protocol deletes it once.
    drop(unsafe { Box::from_raw(managed.cast::<Lent<M>>()) });
}

fn wrap<M: Managed>(py: Python, lent: Lent<M>) -> PyResult<Bound<PyAny>> {
    unsafe extern "C" fn delete_if_unused<M: Managed>(capsule: *mut ffi::PyObject) {
        // SAFETY: Python passes the capsule, which owns the tensor for as long as it has its first name.
        unsafe {
            if ffi::PyCapsule_IsValid(capsule, M::NAMES[0].as_ptr()) == 1 {
                delete::<M>(ffi::PyCapsule_GetPointer(capsule, M::NAMES[0].as_ptr()).cast());
            }
        }
    }
    let (lent, name) = (Box::into_raw(Box::new(lent)), M::NAMES[0].as_ptr());
    // SAFETY: the name is static, and the result is a new reference or null.
    unsafe {
        let capsule = ffi::PyCapsule_New(lent.cast(), name, Some(delete_if_unused::<M>));
        Bound::from_owned_ptr_or_err(py, capsule).inspect_err(|_| delete::<M>(lent.cast()))
    }
}
