//! The top of a Matrix Market file, from its banner to its size line.

use warpblas_kernels::algebra::Type;

use super::value::c_name;
use crate::io::fault::{excerpt, fault, file_fault, shifted};
use crate::io::number::whole;
use crate::io::report::Report;
use crate::io::text::{Lines, Text, is_comment, trim};
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Real,
    Integer,
    Unsigned,
    Pattern,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symmetry {
    General,
    Symmetric,
    Skew,
}

#[derive(Debug)]
pub(in crate::io) struct Header {
    pub(in crate::io) array: bool,
    /// Whether the entries are edges, which may have further columns.
    pub(in crate::io) is_graph: bool,
    pub(super) field: Field,
    pub(super) symmetry: Symmetry,
    /// The type in a `%%GraphBLAS type` line, or that of `unsigned-integer`.
    pub(super) declared: Option<Type>,
    pub(in crate::io) shape: [usize; 2],
    /// The entries that the file must list.
    pub(super) entries: u64,
    pub(super) size_line: u64,
    /// The last comment that has the form of a size line, with its numbers.
    commented_size: Option<(u64, Vec<u64>)>,
}

/// Whether the opening comments include the banner.
pub(in crate::io) fn has_banner(text: &mut Text<'_>) -> Result<bool> {
    let mut lines = Lines::new(text.head()?);
    while let Some(line) = lines.next_line()? {
        match trim(&line) {
            line if banner_words(line).is_some() => return Ok(true),
            line if line.is_empty() || is_comment(line) => {}
            _ => break,
        }
    }
    Ok(false)
}

/// The words after `%%MatrixMarket`, in lower case.
fn banner_words(line: &str) -> Option<String> {
    let marked = line.strip_prefix('%')?.trim_start_matches('%').to_ascii_lowercase();
    let words = marked.trim_start().strip_prefix("matrixmarket")?;
    // A comment may start with the format's name too.
    (marked.starts_with('m') || words.trim_start().starts_with("matrix ")).then(|| words.to_owned())
}

impl Header {
    /// Passes everything above the entries. The text must have a banner.
    pub(in crate::io) fn read(text: &mut Text<'_>, report: &mut Report) -> Result<Self> {
        let mut header: Option<Self> = None;
        loop {
            let before = text.line;
            let mut lines = Lines::new(text.head()?);
            let mut sized = false;
            while !sized
                && let Some(line) = lines.next_line().map_err(|error| shifted(error, before))?
            {
                let line = trim(&line);
                let number = before + lines.number;
                match (&mut header, banner_words(line)) {
                    (None, Some(words)) => {
                        header = Some(Self::from_banner(&words).map_err(|why| fault(number, why))?)
                    }
                    _ if line.is_empty() => report.blank_lines += 1,
                    (Some(header), _) if !is_comment(line) => {
                        header.size_line = number;
                        header.read_size(line).map_err(|why| header.explain(fault(number, why)))?;
                        sized = true;
                    }
                    (Some(header), _) => {
                        report.comment_lines += 1;
                        header.read_comment(line, number)?;
                    }
                    (None, None) => report.comment_lines += 1,
                }
            }
            let bytes = lines.at;
            let passed = lines.number;
            text.consume(bytes, passed);
            let no_size = || file_fault("the file ends before its size line");
            match header {
                Some(header) if sized => return Ok(header),
                _ if bytes == 0 => {
                    return Err(header.map_or_else(no_size, |header| header.explain(no_size())));
                }
                _ => {}
            }
        }
    }

    fn from_banner(words: &str) -> Result<Self, String> {
        let mut words = words.split_whitespace();
        let mut choose = |what: &str, options: &[&str]| match words.next() {
            Some(word @ ("complex" | "hermitian")) => {
                Err(format!("this matrix is {word}, and complex values are not supported"))
            }
            None if what == "symmetry" => Ok(0),
            word => options.iter().position(|&option| Some(option) == word).ok_or_else(|| {
                let found = word.map_or("missing".into(), excerpt);
                format!(
                    "the banner's {what} is {found}, and must be one of: {}",
                    options.join(", ")
                )
            }),
        };
        choose("object", &["matrix"])?;
        let array = choose("format", &["coordinate", "array"])? == 1;
        let field = [Field::Real, Field::Real, Field::Integer, Field::Unsigned, Field::Pattern]
            [choose("field", &["real", "double", "integer", "unsigned-integer", "pattern"])?];
        let symmetry = [Symmetry::General, Symmetry::Symmetric, Symmetry::Skew]
            [choose("symmetry", &["general", "symmetric", "skew-symmetric"])?];
        if field == Field::Pattern && array {
            return Err("an array lists values, so it cannot be a pattern; use coordinate".into());
        }
        if field == Field::Pattern && symmetry == Symmetry::Skew {
            return Err("a pattern has no signs, so it cannot be skew-symmetric".into());
        }
        if field == Field::Unsigned && symmetry == Symmetry::Skew {
            return Err(
                "unsigned values have no negatives, so they cannot be skew-symmetric".into()
            );
        }
        let declared = (field == Field::Unsigned).then_some(Type::U64);
        let shape = [0, 0];
        let commented_size = None;
        Ok(Self {
            is_graph: false,
            array,
            field,
            symmetry,
            declared,
            shape,
            entries: 0,
            size_line: 0,
            commented_size,
        })
    }

    fn read_comment(&mut self, line: &str, number: u64) -> Result<()> {
        let comment = line.trim_start_matches(['%', '#']).to_ascii_lowercase();
        let words: Vec<&str> = comment.split_whitespace().collect();
        if let ["graphblas", "type", .., "complex"] = words[..] {
            return Err(fault(
                number,
                "this type is complex, and complex values are not supported",
            ));
        } else if let ["graphblas", "type", name] = words[..] {
            let Some(&of) = Type::ALL.iter().find(|&&of| c_name(of) == name) else {
                let names: Vec<String> = Type::ALL.iter().map(|&of| c_name(of)).collect();
                return Err(fault(
                    number,
                    format!("the type {} is not one of: {}", excerpt(name), names.join(", ")),
                ));
            };
            self.check_signed(of).map_err(|why| fault(number, why))?;
            self.declared = Some(of);
        } else if let Some(size) = self.size_numbers(&comment) {
            self.commented_size = Some((number, size));
        }
        Ok(())
    }

    pub(super) fn check_signed(&self, of: Type) -> Result<(), String> {
        if self.symmetry == Symmetry::Skew && !(of.is_signed() || of.is_float()) {
            return Err(format!(
                "a skew-symmetric matrix has negative values, so it cannot be of type {of}"
            ));
        }
        Ok(())
    }

    fn size_numbers(&self, line: &str) -> Option<Vec<u64>> {
        let numbers: Option<Vec<u64>> =
            line.split_whitespace().map(|word| whole(word)?.try_into().ok()).collect();
        numbers.filter(|numbers| numbers.len() == if self.array { 2 } else { 3 })
    }

    fn read_size(&mut self, line: &str) -> Result<(), String> {
        let Some(size) = self.size_numbers(line) else {
            let wanted = if self.array { "rows and columns" } else { "rows, columns and entries" };
            return Err(format!(
                "the size line must give the numbers of {wanted}, but is {}",
                excerpt(line)
            ));
        };
        self.commented_size.take_if(|(_, commented)| *commented == size);
        let (rows, columns) = (size[0], size[1]);
        if rows.max(columns) > u32::MAX.into() {
            return Err(format!(
                "a {rows} × {columns} matrix is past the limit of {} rows and columns",
                u32::MAX
            ));
        }
        self.shape = [rows as usize, columns as usize];
        self.entries = match (size.get(2), self.symmetry) {
            (_, Symmetry::Symmetric | Symmetry::Skew) if rows != columns => {
                return Err(format!(
                    "a symmetric matrix must be square, and this is {rows} × {columns}"
                ));
            }
            (Some(&entries), _) => entries,
            (None, Symmetry::General) => rows * columns,
            (None, Symmetry::Symmetric) => rows * (rows + 1) / 2,
            (None, Symmetry::Skew) => rows * rows.saturating_sub(1) / 2,
        };
        Ok(())
    }

    /// The type that the file gives its values.
    pub(super) fn value_type(&self) -> Type {
        self.declared.unwrap_or(if self.field == Field::Real { Type::F64 } else { Type::I64 })
    }

    /// Adds the likely cause of an error, if the first entry may have been taken for the size.
    pub(super) fn explain(&self, mut error: Error) -> Error {
        if let (Error::Parse { reason, .. }, Some((line, _))) = (&mut error, &self.commented_size) {
            *reason += &format!("; the size line seems to be commented out, on line {line}");
        }
        error
    }
}
