//! `warpblas mxm`.

use std::path::{Path, PathBuf};

use warpblas::algebra::{MonoidName, SemiringName, Type};
use warpblas::io::Content;
use warpblas::untyped::{Calls, Matrix, Semiring};
use warpblas::{Format, Mask};

use crate::failure::{Failure, Result};
use crate::input::is_stdin;
use crate::input::matrix::{OpenMatrix, in_format};
use crate::options::one_of;
use crate::session::{Phase, Session};
use crate::summary::Summary;

/// Compute the product C = A·B, or C<M> = A·B, of Matrix Market files
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  warpblas mxm --mask m.mtx a.mtx b.mtx --semiring min_plus -o c.mtx"
)]
pub struct Arguments {
    /// The left operand. Any one file may be -, for standard input
    a: PathBuf,

    /// The right operand
    b: PathBuf,

    /// Compute only the positions at which this matrix is nonzero
    #[arg(long, value_name = "M")]
    mask: Option<PathBuf>,
    /// Compute the positions outside the mask instead
    #[arg(long, requires = "mask")]
    complement: bool,

    /// Count the mask's stored zeros in too
    #[arg(long, requires = "mask")]
    structural: bool,

    /// Use the transpose of A
    #[arg(long)]
    transpose_a: bool,

    /// Use the transpose of B
    #[arg(long)]
    transpose_b: bool,

    #[arg(long, value_name = "MONOID_MULTIPLY", default_value = "plus_times", help = semiring_help())]
    semiring: SemiringName,

    /// The type to read A and B as [default: the files']
    #[arg(long = "type", value_name = "TYPE", value_parser = one_of(Type::ALL))]
    value_type: Option<Type>,

    /// How to store A
    #[arg(long, value_name = "FORMAT", value_parser = one_of(Format::ALL))]
    format_a: Option<Format>,

    /// How to store B
    #[arg(long, value_name = "FORMAT", value_parser = one_of(Format::ALL))]
    format_b: Option<Format>,

    /// How to store the mask
    #[arg(long, value_name = "FORMAT", value_parser = one_of(Format::ALL), requires = "mask")]
    format_mask: Option<Format>,

    /// Write C as Matrix Market, or as a table if FILE ends in .parquet; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn semiring_help() -> String {
    let monoids = MonoidName::names().join(", ");
    let multiplies = SemiringName::multiply_names().join(", ");
    format!("A monoid ({monoids}) and a multiply ({multiplies})")
}

/// The open files. One that is named twice, for one type, is read once.
struct Files {
    a: OpenMatrix,
    /// `None` if it is A's.
    b: Option<OpenMatrix>,
    /// `None` if it is A's or B's, or there is none.
    mask: Option<OpenMatrix>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        let output = session.output(self.output.as_deref(), Content::Entries)?;
        let (files, of) = self.open(session)?;
        let semiring = Semiring::new(self.semiring, of).map_err(Failure::wrong_type)?;
        let (mask, [a, b]) = &self.read(session, files, of)?;
        let as_mask = if self.structural { Matrix::structure } else { Matrix::nonzeros };
        let mask = mask.as_ref().map_or(Mask::NONE, as_mask);
        let mask = if self.complement { !mask } else { mask };
        let [a, b] = &[(a, self.transpose_a), (b, self.transpose_b)]
            .map(|(it, is_flipped)| if is_flipped { it.clone().transposed() } else { it.clone() });
        let c = session.on_engine(Phase::Compute, |engine| {
            Calls(engine).mxm(mask.into(), [a, b], semiring)?.to_host()
        })?;
        session.write(output, |file| c.write(file).map(|()| Vec::new()))?;
        let mut summary = Summary::default();
        let [rows, columns] = c.shape();
        summary.field("rows", rows).field("columns", columns);
        let gives = c.value_type().expect("the semiring is built in");
        summary.field("entries", c.entries()?).field("type", gives.name());
        session.finish(summary)
    }

    /// Reads the headers, and settles the operands' type.
    fn open(&self, session: &'static Session) -> Result<(Files, Type)> {
        let open = |path: &Path| OpenMatrix::new(session, path).map(OpenMatrix::for_heavy_work);
        let a = open(&self.a)?;
        let b = (self.b != self.a).then(|| open(&self.b)).transpose()?;
        let [type_a, type_b] = [&a, b.as_ref().unwrap_or(&a)].map(OpenMatrix::value_type);
        let of = self.value_type.or((type_a == type_b).then_some(type_a)).ok_or_else(|| {
            let (a, b) = (self.a.display(), self.b.display());
            Failure::Run(format!(
                "{a} holds {type_a} and {b} holds {type_b}; choose one with --type"
            ))
        })?;
        let Some(path) = &self.mask else { return Ok((Files { a, b, mask: None }, of)) };
        let same_file = [(&self.a, type_a), (&self.b, type_b)].into_iter().find(|it| it.0 == path);
        let mask = match same_file {
            Some((_, own)) if own == of || self.structural => None,
            Some(_) if is_stdin(path) => {
                return Err(Failure::wrong_call(
                    "standard input cannot be read both as the mask, which keeps its type, and as \
                     an operand of another --type; save it to a file",
                ));
            }
            _ => Some(open(path)?),
        };
        Ok((Files { a, b, mask }, of))
    }

    /// The mask, A and B, in the formats that were asked for.
    fn read(
        &self,
        session: &Session,
        files: Files,
        of: Type,
    ) -> Result<(Option<Matrix>, [Matrix; 2])> {
        let a = files.a.read(Some(of))?;
        let b = files.b.map_or_else(|| Ok(a.clone()), |file| file.read(Some(of)))?;
        let mask = self.mask.as_ref().map(|path| {
            let operand = if *path == self.a { &a } else { &b };
            let mask = files.mask.map_or_else(|| Ok(operand.clone()), |file| file.read(None))?;
            in_format(session, mask, path, self.format_mask)
        });
        let a = in_format(session, a, &self.a, self.format_a);
        Ok((mask.transpose()?, [a?, in_format(session, b, &self.b, self.format_b)?]))
    }
}
