//! `import` and `export`.

use strum::FromRepr;
use warpblas::untyped::{Calls, Rows, Tuples};

use super::check_bounds;
use super::tuples::check_room;
use crate::border::{Code, Items, Result, Slot, Values};
use crate::context;
use crate::objects::{Collection, Domain, Handle, Kind, check_shape};

/// `GrB_Format`.
#[derive(Clone, Copy, PartialEq, FromRepr)]
#[repr(i32)]
pub enum Format {
    ByRow,
    ByColumn,
    /// The pointers are each entry's column, and the indices its row.
    Listed,
}

pub struct Arrays {
    pub pointers: Items<u64>,
    pub indices: Items<u64>,
    pub values: Values,
}

/// # Safety
/// The arrays must have these lengths.
pub unsafe fn import(
    domain: Handle<Domain>,
    shape @ [rows, columns]: [usize; 2],
    arrays: &Arrays,
    lengths: [usize; 3],
    format: Format,
) -> Result<Collection> {
    check_shape(shape)?;
    check_same_type(&arrays.values, &domain)?;
    let stored_shape = if format == Format::ByColumn { [columns, rows] } else { shape };
    let pointer_count = if format == Format::Listed { lengths[2] } else { stored_shape[0] + 1 };
    check_length("indptr", lengths[0], pointer_count)?;
    // SAFETY: the caller's promise, and that check.
    let pointers = unsafe { arrays.pointers.first(pointer_count)? };
    if format != Format::Listed {
        check_bounds(pointers, lengths[2].saturating_add(1))?;
    }
    let entries =
        if format == Format::Listed { pointer_count } else { pointers[pointer_count - 1] as usize };
    check_length("indices", lengths[1], entries)?;
    // SAFETY: the same, and there are no more entries than values.
    let (indices, values) =
        unsafe { (arrays.indices.first(entries)?, arrays.values.list(entries, &domain)?) };

    let engine = context::engine()?;
    let made = match format {
        Format::Listed => {
            Calls(&engine).build((domain.any_type, shape), (Some(indices), pointers), values, None)
        }
        _ => Calls(&engine).import(stored_shape, [pointers, indices], values),
    };
    if made.is_err() && format == Format::Listed {
        check_bounds(indices, rows)?;
        check_bounds(pointers, columns)?;
    } else if made.is_err() {
        check_bounds(indices, stored_shape[1])?;
    }
    let matrix = if format == Format::ByColumn { made?.transposed() } else { made? };
    Collection::new(Kind::Matrix, domain, matrix)
}

/// Unlike other methods, these two cast nothing.
fn check_same_type(values: &Values, domain: &Handle<Domain>) -> Result {
    if values.type_for(domain)? != domain.any_type {
        return Code::DomainMismatch.because("the values are not of the matrix's type");
    }
    Ok(())
}

fn check_length(name: &str, given: usize, needed: usize) -> Result {
    if given < needed {
        return Code::InvalidValue.because(format!("{name} has {given} items, and needs {needed}"));
    }
    Ok(())
}

/// The lengths of the arrays.
pub fn export_sizes(a: &Collection, format: Format) -> Result<[usize; 3]> {
    let [rows, columns] = a.shape();
    let entries = a.count()?;
    let pointers = match format {
        Format::ByRow => rows + 1,
        Format::ByColumn => columns + 1,
        Format::Listed => entries,
    };
    Ok([pointers, entries, entries])
}

/// # Safety
/// The arrays must have room for as many items as the lengths say.
pub unsafe fn export(
    arrays: &Arrays,
    lengths: [Slot<usize>; 3],
    format: Format,
    a: &Collection,
) -> Result {
    check_same_type(&arrays.values, &a.domain)?;
    let of = a.domain.any_type;
    let sizes @ [pointer_count, entries, _] = export_sizes(a, format)?;
    // SAFETY: the caller's promise, once there is known to be room.
    let (pointers, indices, values) = unsafe {
        lengths.iter().zip(sizes).try_for_each(|(room, size)| check_room(room.get(), size))?;
        let pointers = arrays.pointers.room(pointer_count)?;
        (pointers, arrays.indices.room(entries)?, arrays.values.room(entries, of)?)
    };
    let (rows, columns) = match format {
        Format::Listed => (Rows::Listed(indices), pointers),
        _ => (Rows::Offsets(pointers), indices),
    };
    let tuples = Tuples { rows, columns: Some(columns), of, values: Some(values) };
    let matrix = a.read().clone();
    let matrix = if format == Format::ByColumn { matrix.transposed() } else { matrix };
    Calls(&context::engine()?).tuples(&matrix, tuples)?;
    lengths.iter().zip(sizes).try_for_each(|(length, size)| length.set(size))
}
