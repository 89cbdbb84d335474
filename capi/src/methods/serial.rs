//! `serialize` and `deserialize`.

use warpblas::untyped::{Calls, Serialized};

use super::tuples::check_room;
use crate::border::{Code, Failure, Result};
use crate::objects::{Collection, Domain, Handle, Kind};
use crate::{context, table};

pub fn serialized_size(a: &Collection) -> Result<usize> {
    Ok(Calls(&context::engine()?).serialized_bytes(&a.read())?)
}

/// Gives the bytes that it has written.
pub fn serialize(room: &mut [u8], a: &Collection) -> Result<usize> {
    let size = Calls(&context::engine()?).serialize(&a.read(), room)?;
    check_room(room.len(), size).map(|()| size)
}

/// A built-in type need not be named.
pub fn deserialize(domain: Option<Handle<Domain>>, bytes: &[u8]) -> Result<Collection> {
    let damaged = |error| Failure::with_invalid_as(error, Code::InvalidObject);
    let serialized = Serialized::new(bytes).map_err(damaged)?;
    let Some(domain) = domain.or_else(|| serialized.value_type().and_then(table::domain_of)) else {
        return Code::DomainMismatch.because("the matrix is of a user's type, which must be given");
    };
    if !serialized.holds(domain.any_type) {
        return Code::DomainMismatch.because(format!("the matrix is not of {domain}"));
    }
    let matrix = serialized.read(domain.any_type).map_err(damaged)?;
    Collection::new(Kind::Matrix, domain, matrix)
}
