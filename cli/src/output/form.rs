//! What the name of an output file asks for.

use std::path::Path;

use crate::failure::{Failure, Result};

/// Extensions that promise a format which is never written.
const OTHER_FORMATS: &str = "\
    graphml graphmlz gexf gephi gml gv dot net paj sif gr dimacs metis xgmml cx cyjs tgf g6 \
    json jsonl ndjson geojson xml html htm yaml yml toml md tex rdf ttl sql \
    parquet pq arrow feather ipc orc avro db sqlite sqlite3 duckdb \
    xlsx xlsm xlsb xls ods numbers doc docx odt rtf ppt pptx \
    npy npz pkl pickle gpickle pt pth safetensors mat h5 hdf5 h5ad nc rds rda rdata dta sav \
    png jpg jpeg gif bmp tif tiff webp svg svgz pdf eps ps \
    zip 7z rar bz2 xz lzma lz4 br zst zstd tar tgz";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Csv,
    Tsv,
    Market,
    /// The name leaves it to the command.
    Any,
}

/// What a command writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Table,
    /// A table of distinct edges, which Matrix Market can hold too.
    Edges,
    Matrix,
}

impl Form {
    /// The form that the last extension names, passing over `.gz`. It must suit the content.
    pub fn of(path: &Path, content: Content) -> Result<Self> {
        let inner = if is_gzipped(path) { &path.with_extension("") } else { path };
        let extension = inner.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let form = match extension.as_str() {
            "csv" => Self::Csv,
            "tsv" => Self::Tsv,
            "mtx" => Self::Market,
            _ => Self::Any,
        };
        let (is_suited, advice) = match content {
            Content::Table => (form != Self::Market, "a table; name a .csv or .tsv file"),
            Content::Edges => (true, "a set of edges; name a .csv, .tsv or .mtx file"),
            Content::Matrix => {
                (matches!(form, Self::Market | Self::Any), "a matrix; name a .mtx file")
            }
        };
        if is_suited && !OTHER_FORMATS.split(' ').any(|other| other == extension) {
            return Ok(form);
        }
        Err(Failure::wrong_call(format!(
            "{}: this command writes no .{extension} file, as its result is {advice}",
            path.display()
        )))
    }
}

pub fn is_gzipped(path: &Path) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case("gz"))
}
