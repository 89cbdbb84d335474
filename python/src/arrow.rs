//! Takes a column of ids through Arrow's C interface, and copies none of it.

use std::ffi::CStr;
use std::fmt::Display;

use arrow_array::cast::AsArray;
use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi_and_data_type};
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{Array, ArrayAccessor, ArrayRef, downcast_integer_array, make_array};
use arrow_schema::DataType;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use warpblas::io::columns::{Integers, NamePiece, Piece, Texts};

/// The chunks of a column of integers, of text, or of codes into a dictionary of text.
#[pyclass(frozen, module = "warpblas._native")]
pub struct ArrowColumn(Vec<ArrayRef>);

#[pymethods]
impl ArrowColumn {
    /// Consumes what `__arrow_c_array__` gives. It is `None` for a column of another type.
    #[staticmethod]
    fn of_array(schema: &Bound<PyCapsule>, array: &Bound<PyCapsule>) -> PyResult<Option<Self>> {
        let schema = schema.pointer_checked(Some(c"arrow_schema"))?.cast();
        let array = array.pointer_checked(Some(c"arrow_array"))?.cast();
        // SAFETY: capsules of these names hold these structs, and the protocol lets us move them out.
        let (schema, array) = unsafe {
            (FFI_ArrowSchema::from_raw(schema.as_ptr()), FFI_ArrowArray::from_raw(array.as_ptr()))
        };
        let Some(of) = id_type(&schema) else { return Ok(None) };
        // SAFETY: the protocol has the maker vouch that the array is of its schema's type.
        Ok(Some(Self(vec![unsafe { imported(array, &of)? }])))
    }

    /// As `of_array`, for `__arrow_c_stream__`.
    #[staticmethod]
    fn of_stream(stream: &Bound<PyCapsule>) -> PyResult<Option<Self>> {
        let stream = stream.pointer_checked(Some(c"arrow_array_stream"))?.cast();
        // SAFETY: a capsule of this name holds this struct, and the protocol lets us move it out.
        let mut stream = unsafe { FFI_ArrowArrayStream::from_raw(stream.as_ptr()) };
        let (Some(_), Some(get_schema), Some(get_next)) =
            (stream.release(), stream.get_schema(), stream.get_next())
        else {
            return Err(unreadable("its stream has been read already"));
        };
        let mut schema = FFI_ArrowSchema::empty();
        // SAFETY: it is this live stream's own function.
        let status = unsafe { get_schema(&raw mut stream, &raw mut schema) };
        check(status, &mut stream)?;
        let Some(of) = id_type(&schema) else { return Ok(None) };
        let mut chunks = Vec::new();
        loop {
            let mut array = FFI_ArrowArray::empty();
            // SAFETY: as above.
            let status = unsafe { get_next(&raw mut stream, &raw mut array) };
            check(status, &mut stream)?;
            if array.is_released() {
                return Ok(Some(Self(chunks)));
            }
            // SAFETY: the protocol has the maker vouch that each array is of the stream's type.
            chunks.push(unsafe { imported(array, &of)? });
        }
    }

    /// The first row that is null, or whose code is that of a null.
    fn first_missing(&self) -> Option<usize> {
        let mut before = 0;
        for chunk in &self.0 {
            if let Some(nulls) = chunk.logical_nulls().filter(|it| it.null_count() > 0) {
                return nulls.iter().position(|is_there| !is_there).map(|row| before + row);
            }
            before += chunk.len();
        }
        None
    }
}

impl ArrowColumn {
    pub fn integers(&self) -> Option<Vec<Box<dyn Integers + '_>>> {
        self.0.iter().map(|chunk| integers(chunk)).collect()
    }

    pub fn names(&self) -> Option<Vec<NamePiece<'_>>> {
        self.0.iter().map(|chunk| names(chunk)).collect()
    }
}

fn id_type(schema: &FFI_ArrowSchema) -> Option<DataType> {
    let is_ids = |of: &DataType| match of {
        DataType::Dictionary(_, values) => values.is_string(),
        _ => of.is_integer() || of.is_string(),
    };
    schema.release()?;
    DataType::try_from(schema).ok().filter(is_ids)
}

/// # Safety
/// The array must be released, or of this type.
unsafe fn imported(array: FFI_ArrowArray, of: &DataType) -> PyResult<ArrayRef> {
    if array.is_released() {
        return Err(unreadable("it has been read already"));
    }
    // SAFETY: the caller's promise.
    unsafe { from_ffi_and_data_type(array, of.clone()) }.map(make_array).map_err(unreadable)
}

/// Takes what one of a live stream's functions has returned.
fn check(status: i32, stream: &mut FFI_ArrowArrayStream) -> PyResult<()> {
    if status == 0 {
        return Ok(());
    }
    // SAFETY: it is the stream's own function, which gives null or a string that lasts until the next call.
    let cause = stream.get_last_error().and_then(|last_error| unsafe {
        let text = last_error(stream);
        (!text.is_null()).then(|| CStr::from_ptr(text).to_string_lossy().into_owned())
    });
    Err(unreadable(cause.unwrap_or_else(|| format!("its stream gave the error {status}"))))
}

fn unreadable(cause: impl Display) -> PyErr {
    PyValueError::new_err(format!("an Arrow column cannot be read: {cause}"))
}

fn integers(array: &dyn Array) -> Option<Box<dyn Integers + '_>> {
    downcast_integer_array!(array => Some(Box::new(&array.values()[..])), _ => None)
}

fn names(array: &dyn Array) -> Option<NamePiece<'_>> {
    Some(match array.as_any_dictionary_opt() {
        Some(coded) => {
            NamePiece { names: texts(coded.values())?, codes: Some(integers(coded.keys())?) }
        }
        None => NamePiece { names: texts(array)?, codes: None },
    })
}

fn texts(array: &dyn Array) -> Option<Box<dyn Texts + '_>> {
    match array.data_type() {
        DataType::Utf8 => Some(Box::new(Strings(array.as_string::<i32>()))),
        DataType::LargeUtf8 => Some(Box::new(Strings(array.as_string::<i64>()))),
        DataType::Utf8View => Some(Box::new(Strings(array.as_string_view()))),
        _ => None,
    }
}

/// Text in any of Arrow's layouts.
struct Strings<A>(A);

impl<A: Array> Piece for Strings<A> {
    fn rows(&self) -> usize {
        self.0.len()
    }
}

impl<'a, A> Texts for Strings<&'a A>
where
    &'a A: ArrayAccessor<Item = &'a str>,
{
    fn text(&self, row: usize) -> &[u8] {
        self.0.value(row).as_bytes()
    }
}
