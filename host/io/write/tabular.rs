//! A table in whichever of the tabular formats a file asks for.

use std::io::{self, Write};

use super::cells::Kind;
use super::delimited::Delimited;
use super::file::OutputFile;
use super::format::OutputFormat;
use super::notice::Notice;
#[cfg(feature = "parquet")]
use super::parquet::Parquet;
use super::sheet::{Rows, Sheet};
use crate::Result;

/// Keys and values, for a format that has a place for them.
pub(super) type Metadata<'a> = &'a [(&'a str, String)];

/// A table whose head has been written.
pub(super) enum Tabular<'a> {
    Text(Delimited, &'a mut (dyn Write + Send)),
    #[cfg(feature = "parquet")]
    Parquet(Box<Parquet<'a>>),
}

impl<'a> Tabular<'a> {
    /// `ids` gives the type of the ids, if the format asks.
    pub(super) fn start(
        file: &OutputFile,
        out: &'a mut (dyn Write + Send),
        sheet: &Sheet,
        ids: impl FnOnce() -> Kind,
        metadata: Metadata,
    ) -> io::Result<Self> {
        let text = match file.format() {
            #[cfg(feature = "parquet")]
            OutputFormat::Parquet => {
                return Ok(Self::Parquet(Box::new(Parquet::start(out, sheet, ids(), metadata)?)));
            }
            OutputFormat::Csv => Delimited::with_commas(!file.has_raw_names),
            _ => Delimited::with_tabs(),
        };
        text.write_header(out, sheet)?;
        Ok(Self::Text(text, out))
    }

    /// Takes more rows, of a sheet with the same columns.
    pub(super) fn append(&mut self, sheet: &Sheet, rows: Rows) -> io::Result<()> {
        match self {
            Self::Text(text, out) => text.write_rows(out, sheet, rows),
            #[cfg(feature = "parquet")]
            Self::Parquet(parquet) => parquet.append(sheet, rows),
        }
    }

    pub(super) fn finish(self) -> io::Result<Vec<Notice>> {
        match self {
            Self::Text(text, _) => Ok(text.notices()),
            #[cfg(feature = "parquet")]
            Self::Parquet(parquet) => parquet.finish().map(|()| Vec::new()),
        }
    }
}

impl OutputFile {
    pub(super) fn write_sheet(
        &self,
        sheet: &Sheet,
        rows: Rows,
        metadata: Metadata,
    ) -> Result<Vec<Notice>> {
        let mut notices = Vec::new();
        self.write_with(|out| {
            let mut table = Tabular::start(self, out, sheet, || sheet.ids.kind(), metadata)?;
            table.append(sheet, rows)?;
            table.finish().map(|found| notices = found)
        })?;
        Ok(notices)
    }
}
