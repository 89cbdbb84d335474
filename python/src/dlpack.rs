//! DLPack's capsules, in the form from before version 1.0 and in that since.

use std::ffi::{CStr, c_void};
use std::{ptr, slice};

use pyo3::exceptions::{PyBufferError, PyTypeError, PyValueError};
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use warpblas::algebra::Type;
use warpblas::untyped::{Card, Owner, Strided};

use crate::types::{Kind, kind_of};

// The kinds of device.
const CPU: i32 = 1;
const CUDA: i32 = 2;
const EXPERIMENTAL: i32 = 12;
const CUDA_MANAGED: i32 = 13;

// The flags of a versioned tensor.
const READ_ONLY: u64 = 1;
const IS_COPIED: u64 = 2;

/// The kind of device, and its index. The emulator takes the kind that is set aside for experiments.
pub fn device_of(card: Option<Card>) -> (i32, i32) {
    match card {
        None => (CPU, 0),
        Some(Card::Gpu(index)) => (CUDA, index as i32),
        Some(Card::Emulator) => (EXPERIMENTAL, 0),
    }
}

/// The kind of number, and its bits.
fn code_of(of: Type) -> [u8; 2] {
    let code = match kind_of(of) {
        Kind::Signed => 0,
        Kind::Unsigned => 1,
        Kind::Float => 2,
        Kind::Bool => 6,
    };
    [code, 8 * of.size() as u8]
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

impl Tensor {
    /// Every GPU can read managed memory, whichever allocated it.
    fn can_be_read_on(&self, (kind, index): (i32, i32)) -> bool {
        self.device == [kind, index] || (self.device[0] == CUDA_MANAGED && kind == CUDA)
    }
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

    /// `None` if its version has another layout.
    fn tensor(&self) -> Option<&Tensor>;

    fn flags(&self) -> u64;

    fn deleter(&self) -> Deleter<Self>;
}

impl Managed for Legacy {
    const NAMES: [&CStr; 2] = [c"dltensor", c"used_dltensor"];

    fn tensor(&self) -> Option<&Tensor> {
        Some(&self.tensor)
    }

    fn flags(&self) -> u64 {
        0
    }

    fn deleter(&self) -> Deleter<Self> {
        self.deleter
    }
}

impl Managed for Versioned {
    const NAMES: [&CStr; 2] = [c"dltensor_versioned", c"used_dltensor_versioned"];

    fn tensor(&self) -> Option<&Tensor> {
        (self.version[0] == 1).then_some(&self.tensor)
    }

    fn flags(&self) -> u64 {
        self.flags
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
        let managed = unsafe { &*self.0 };
        let tensor = managed.tensor().filter(|it| it.can_be_read_on(device));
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
            owner: Owner { is_read_only: managed.flags() & READ_ONLY != 0, keeper: Box::new(self) },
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
    let Export { device, is_vector, is_versioned, is_copy } = export;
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
    let context = ptr::null_mut();
    if !is_versioned {
        let managed = Legacy { tensor, context, deleter: Some(delete) };
        return wrap(py, Lent { managed, sides, array });
    }
    let read_only = if array.owner.is_read_only { READ_ONLY } else { 0 };
    let flags = read_only | if is_copy { IS_COPIED } else { 0 };
    let managed = Versioned { version: [1, 0], context, deleter: Some(delete), flags, tensor };
    wrap(py, Lent { managed, sides, array })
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
    let lent = Box::into_raw(Box::new(lent));
    let name = M::NAMES[0].as_ptr();
    // SAFETY: the name is static, and the result is a new reference or null.
    unsafe {
        let capsule = ffi::PyCapsule_New(lent.cast(), name, Some(delete_if_unused::<M>));
        Bound::from_owned_ptr_or_err(py, capsule).inspect_err(|_| delete::<M>(lent.cast()))
    }
}
