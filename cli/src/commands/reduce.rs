//! `warpblas reduce`.

use std::path::PathBuf;

use serde_json::Value;
use warpblas::algebra::{MonoidName, Type};
use warpblas::untyped::{AnyValue, Calls, Monoid};

use crate::failure::{Failure, Result};
use crate::input::matrix::OpenMatrix;
use crate::options::one_of;
use crate::session::{Phase, Session};
use crate::summary::Summary;

/// Combine all entries of a matrix into one value
#[derive(clap::Args)]
#[command(after_help = "Example:\n  warpblas reduce weights.mtx --monoid max --type f32")]
pub struct Arguments {
    /// A Matrix Market file, or - for standard input
    matrix: PathBuf,

    /// plus, times, min, max or any; lor, land, lxor or lxnor on bool; bor, band or bxor on an
    /// integer type
    #[arg(long, default_value = "plus")]
    monoid: MonoidName,

    /// The type to read the values as [default: the file's]
    #[arg(long = "type", value_name = "TYPE", value_parser = one_of(Type::ALL))]
    value_type: Option<Type>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        let file = OpenMatrix::new(session, &self.matrix)?;
        let of = self.value_type.unwrap_or(file.value_type());
        let monoid = Monoid::new(self.monoid, of).map_err(Failure::wrong_type)?;
        let matrix = file.read(Some(of))?;
        let total =
            session.on_engine(Phase::Compute, |engine| Calls(engine).reduce(&matrix, monoid))?;
        let mut summary = Summary::default();
        let (value, text) = show(total, of)?;
        summary.key("value", value).line("value", text);
        summary.field("entries", matrix.entries()?).field("type", of.name());
        session.finish(summary)
    }
}

/// A number for JSON, and for people.
fn show(number: AnyValue, of: Type) -> Result<(Value, String)> {
    fn both(value: impl Into<Value> + Copy + std::fmt::Debug) -> (Value, String) {
        let text = format!("{value:?}").to_lowercase();
        // JSON has no number for inf, -inf or nan.
        (Some(value.into()).filter(|it| !it.is_null()).unwrap_or(text.as_str().into()), text)
    }
    Ok(match of.computed_in() {
        Type::Bool => both(number.cast::<bool>()?),
        Type::F32 => both(number.cast::<f32>()?),
        Type::F64 => both(number.cast::<f64>()?),
        Type::U64 => both(number.cast::<u64>()?),
        _ => both(number.cast::<i64>()?),
    })
}
