//! The methods of scalars, vectors and matrices.

mod exchange;
mod print;
mod serial;
mod tuples;

pub use exchange::{Arrays, Format, export, export_sizes, import};
pub use print::print;
pub use serial::{deserialize, serialize, serialized_size};
pub use tuples::{build, check_bounds, extract_tuples, listed};

use warpblas::untyped::{Calls, Mask, Matrix};

use crate::border::{Given, Items, Result};
use crate::context;
use crate::objects::{Collection, Kind, check_shape};

/// `GxB_MAX_NAME_LEN`, with the zero at the end.
const LONGEST_TYPE_NAME: usize = 128;

/// The two share their arrays until one is written.
pub fn dup(a: &Collection) -> Result<Collection> {
    Collection::new(a.kind, a.domain.clone(), a.read().clone())
}

pub fn clear(c: &Collection) -> Result {
    c.replace(Matrix::empty(c.domain.any_type, c.shape())?)
}

pub fn resize(c: &Collection, shape: [usize; 2]) -> Result {
    check_shape(shape)?;
    let resized = Calls(&context::engine()?).resize(&c.read(), shape)?;
    c.replace(resized)
}

pub fn diag(v: &Collection, offset: i64) -> Result<Collection> {
    check_shape([v.shape()[1] + offset.unsigned_abs() as usize; 2])?;
    let square = Calls(&context::engine()?).diag(Mask::NONE.into(), &v.read(), offset)?;
    Collection::new(Kind::Matrix, v.domain.clone(), square)
}

pub fn set_element(c: &Collection, value: &Given, place: [usize; 2]) -> Result {
    c.set(place, value.get(&c.domain)?)
}

pub fn extract_element(result: &Given, a: &Collection, place: [usize; 2]) -> Result {
    result.set(a.get(place)?, &a.domain)
}

/// The name in C of a built-in type, or else the one that its user gave it.
///
/// # Safety
/// There must be room for `GxB_MAX_NAME_LEN` bytes.
pub unsafe fn type_name(room: Items<u8>, a: &Collection) -> Result {
    let given = a.domain.header().name();
    let name = a.domain.c_name.map_or(given.as_bytes(), str::as_bytes);
    // SAFETY: the caller's promise.
    unsafe { write_text(room, &name[..name.len().min(LONGEST_TYPE_NAME - 1)]) }
}

/// # Safety
/// There must be room for the text and a zero.
pub unsafe fn write_text(room: Items<u8>, text: &[u8]) -> Result {
    // SAFETY: the caller's promise.
    let room = unsafe { room.room(text.len() + 1)? };
    room[..text.len()].copy_from_slice(text);
    room[text.len()] = 0;
    Ok(())
}
