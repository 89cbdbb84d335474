//! `GxB_print`.

use std::ffi::{CStr, CString};

use warpblas::algebra::Type;
use warpblas::untyped::{AnyValue, Calls};

use super::listed;
use crate::border::Result;
use crate::context;
use crate::objects::{Collection, Kind};

/// The entries that a short listing has.
const SHORT: usize = 30;

/// Level 0 prints nothing, 1 a summary, 2 and 4 a short listing, and 3 and 5 all.
pub fn print(a: &Collection, name: &CStr, level: i32) -> Result {
    let most = match level {
        ..=0 => return Ok(()),
        1 => 0,
        2 | 4 => SHORT,
        _ => usize::MAX,
    };
    let entries = a.count()?;
    let name = name.to_string_lossy();
    let what = match (a.kind, a.shape()) {
        (Kind::Scalar, _) => "a scalar".to_owned(),
        (Kind::Vector, [_, size]) => format!("a vector of size {size}"),
        (Kind::Matrix, [rows, columns]) => format!("a {rows} x {columns} matrix"),
    };
    put_line(format!("{name}: {what} of {}, entries: {entries}", a.domain));
    if most == 0 {
        return Ok(());
    }
    let lists = listed(Calls(&context::engine()?), &a.read())?;
    let of = a.domain.any_type;
    let places = lists.rows.iter().zip(&lists.columns);
    for ((row, column), bytes) in places.zip(lists.bytes.chunks(of.size())).take(most) {
        let value = text_of(AnyValue::from_bytes(of, bytes)?)?;
        put_line(match a.kind {
            Kind::Scalar => format!("    {value}"),
            Kind::Vector => format!("    ({column}) {value}"),
            Kind::Matrix => format!("    ({row}, {column}) {value}"),
        });
    }
    if entries > most {
        put_line("    ...".to_owned());
    }
    Ok(())
}

fn text_of(value: AnyValue) -> Result<String> {
    Ok(match value.value_type() {
        None => format!("{:02x?}", value.bytes()),
        Some(Type::F32) => format!("{:?}", value.cast::<f32>()?),
        Some(Type::F64) => format!("{:?}", value.cast::<f64>()?),
        Some(Type::U64) => value.cast::<u64>()?.to_string(),
        Some(_) => value.cast::<i64>()?.to_string(),
    })
}

/// Through C's own buffer, so that it stays in order with what the program prints.
fn put_line(line: String) {
    let line = CString::new(line).expect("its parts come from C's strings");
    // SAFETY: it ends in a zero.
    unsafe { libc::puts(line.as_ptr()) };
}
