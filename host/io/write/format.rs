//! What the name of an output file asks for.

use std::path::Path;

use crate::{Error, Result};

/// Extensions that promise a format which is never written.
const OTHER_FORMATS: &str = "\
    graphmlz gexf gephi gml gv dot net paj sif gr dimacs metis xgmml cx cyjs tgf g6 \
    json jsonl ndjson geojson xml yaml yml toml md tex rdf ttl sql \
    pq arrow feather ipc orc avro db sqlite sqlite3 duckdb \
    xlsx xlsm xlsb xls ods numbers doc docx odt rtf ppt pptx \
    npy npz pkl pickle gpickle pt pth safetensors mat h5 hdf5 h5ad nc rds rda rdata dta sav \
    png jpg jpeg gif bmp tif tiff webp svg svgz pdf eps ps \
    zip 7z rar bz2 xz lzma lz4 br zst zstd tar tgz";

/// The format that a file's last extension names, passing over `.gz`.
/// [`OutputFile`](super::OutputFile) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutputFormat {
    /// `.csv`: a table with commas.
    Csv,
    /// `.tsv`: a table with tabs.
    Tsv,
    /// `.mtx`: Matrix Market.
    Market,
    /// `.parquet`: a table with typed columns. It needs the feature `parquet`.
    Parquet,
    /// `.graphml`: a graph with attributes. It needs the feature `graphml`.
    GraphMl,
    /// `.html` or `.htm`: a report.
    Html,
    /// The name promises nothing. A matrix is then Matrix Market, a report HTML, and anything else a table with tabs.
    Unnamed,
}

/// What a file is to hold, which decides the formats that will do.
/// [`OutputFile`](super::OutputFile) has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// Values for a graph's vertices.
    Vertices,
    /// A graph, or some of its edges with any values.
    Edges,
    /// Values for pairs of vertices, which need not be edges.
    Pairs,
    /// A matrix, which is to be read as one again.
    Matrix,
    /// A matrix, for which a Parquet table of its entries will do too.
    Entries,
    /// A report.
    Page,
}

impl Content {
    /// What it is called, and the formats that hold it.
    fn rule(self) -> (&'static str, &'static [OutputFormat]) {
        use OutputFormat::{Csv, GraphMl, Html, Market, Parquet, Tsv};
        match self {
            Self::Vertices => ("values for vertices", &[Csv, Tsv, Parquet, GraphMl]),
            Self::Edges => ("a set of edges", &[Csv, Tsv, Parquet, GraphMl, Market]),
            Self::Pairs => ("pairs that need not be edges", &[Csv, Tsv, Parquet]),
            Self::Matrix => ("a matrix", &[Market]),
            Self::Entries => ("a matrix", &[Market, Parquet]),
            Self::Page => ("a report", &[Html]),
        }
    }

    pub(super) fn check(self, path: &Path, format: OutputFormat) -> Result<()> {
        match format == OutputFormat::Unnamed || self.rule().1.contains(&format) {
            true => Ok(()),
            false => Err(self.refusal(path)),
        }
    }

    fn refusal(self, path: &Path) -> Error {
        let (what, formats) = self.rule();
        let built = formats.iter().filter(|format| format.is_built());
        let mut names: Vec<_> = built.map(|format| format!(".{}", format.extension())).collect();
        let last = names.pop().expect("a text format holds every content");
        let names = if names.is_empty() { last } else { format!("{} or {last}", names.join(", ")) };
        let extension = extension_of(path);
        refusal(path, &format!("{what} cannot be written as .{extension}; name a {names} file"))
    }
}

impl OutputFormat {
    const NAMED: [Self; 6] =
        [Self::Csv, Self::Tsv, Self::Market, Self::Parquet, Self::GraphMl, Self::Html];

    /// The format that the name asks for, if it suits the content.
    pub(super) fn of(path: &Path, content: Content) -> Result<Self> {
        let extension = extension_of(path);
        if OTHER_FORMATS.split(' ').any(|other| other == extension) {
            return Err(content.refusal(path));
        }
        let usual = if extension == "htm" { "html" } else { &extension };
        let named = Self::NAMED.into_iter().find(|format| format.extension() == usual);
        let format = named.unwrap_or(Self::Unnamed);
        content.check(path, format)?;
        if !format.is_built() {
            let reason = format!("writing this format needs warpblas's feature `{extension}`");
            return Err(refusal(path, &reason));
        }
        if format == Self::Parquet && is_gzipped(path) {
            let reason = "Parquet is compressed inside, and its readers take no gzip; drop the .gz";
            return Err(refusal(path, reason));
        }
        Ok(format)
    }

    fn extension(self) -> &'static str {
        match self {
            Self::Csv => "csv",
            Self::Tsv => "tsv",
            Self::Market => "mtx",
            Self::Parquet => "parquet",
            Self::GraphMl => "graphml",
            Self::Html => "html",
            Self::Unnamed => "",
        }
    }

    fn is_built(self) -> bool {
        (self != Self::Parquet || cfg!(feature = "parquet"))
            && (self != Self::GraphMl || cfg!(feature = "graphml"))
    }
}

/// Says why something cannot be written to this file.
pub(super) fn refusal(path: &Path, reason: &str) -> Error {
    Error::invalid(format!("{}: {reason}", path.display()))
}

fn extension_of(path: &Path) -> String {
    let inner = if is_gzipped(path) { &path.with_extension("") } else { path };
    inner.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(super) fn is_gzipped(path: &Path) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case("gz"))
}
