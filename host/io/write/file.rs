//! A file that gets the format of its name, and appears whole or not at all.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::{Compression, write::GzEncoder};

use super::format::{Content, OutputFormat, is_gzipped, refusal};
use super::replace::{self, Guard};
use super::target::{Target, open_existing};
use crate::{Error, Result};

/// A place that has been found writable, and the format that its name asks for. A further `.gz` compresses.
///
/// A file is written beside its place and then renamed, so a failure leaves the old file and no other. Its
/// permissions are kept, and symbolic links are followed. A device or a FIFO is written directly.
///
/// ```
/// use warpblas::graph::{Algorithm, Degrees};
/// use warpblas::io::{Content, GraphReader, LabelledTable, OutputFile, OutputFormat};
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("degrees.csv");
/// let file = OutputFile::new(&path, Content::Vertices)?;
/// assert_eq!(file.format(), OutputFormat::Csv);
///
/// let engine = warpblas::Engine::auto()?;
/// let graph = GraphReader::new().read("-", "Ann,Bob\nBob,Cy\n".as_bytes())?;
/// let found = Degrees.run(&engine, &graph.prepare(&engine, Degrees.needs())?)?;
/// file.write_table(&LabelledTable::new(&found.table.unwrap(), &graph.labels))?;
/// assert_eq!(std::fs::read_to_string(path)?, "vertex,degree\nAnn,1\nBob,2\nCy,1\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct OutputFile {
    /// As the user wrote it.
    path: PathBuf,
    pub(super) content: Content,
    format: OutputFormat,
    target: Target,
    pub(super) has_raw_names: bool,
    guard: Guard,
}

impl OutputFile {
    /// Checks the name and the place, and changes nothing there. Call it before any long work.
    ///
    /// # Errors
    /// [`Error::Invalid`] if the name promises a format that is not written, or that cannot hold the
    /// content. [`Error::Io`] if the place cannot be written.
    pub fn new(path: impl AsRef<Path>, content: Content) -> Result<Self> {
        let path = path.as_ref();
        let format = OutputFormat::of(path, content)?;
        let target = Target::of(path).map_err(|cause| failure(path, cause))?;
        Ok(Self { path: path.to_owned(), format, target, ..Self::stdout(content) })
    }

    /// Standard output, whose format is [`OutputFormat::Unnamed`].
    pub fn stdout(content: Content) -> Self {
        Self {
            path: "<stdout>".into(),
            content,
            format: OutputFormat::Unnamed,
            target: Target::Stdout,
            has_raw_names: false,
            guard: |make| make(),
        }
    }

    /// Says whether a `.csv` leaves names as they are. By default, one that a spreadsheet would run as a
    /// formula gets a leading `'`.
    #[must_use]
    pub fn raw_names(self, has_raw_names: bool) -> Self {
        Self { has_raw_names, ..self }
    }

    /// Lets a program remove the unfinished file when a signal ends it. Not a stable interface.
    #[doc(hidden)]
    #[must_use]
    pub fn guarded_by(self, guard: Guard) -> Self {
        Self { guard, ..self }
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The format that the name asks for.
    pub fn format(&self) -> OutputFormat {
        self.format
    }

    /// Whether it is standard output, under any name.
    pub fn is_stdout(&self) -> bool {
        matches!(self.target, Target::Stdout)
    }

    /// Makes the file of what `fill` writes, for content that the other methods do not know. The stream has
    /// no buffer.
    ///
    /// # Errors
    /// Those of `fill`, and if the file cannot be written.
    pub fn write_with(
        &self,
        fill: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()>,
    ) -> Result<()> {
        let fill = |out: &mut (dyn Write + Send)| {
            if !is_gzipped(&self.path) {
                return fill(out);
            }
            let mut encoder = GzEncoder::new(out, Compression::fast());
            fill(&mut encoder).and_then(|()| encoder.try_finish())
        };
        let written = match &self.target {
            Target::Stdout => fill(&mut io::stdout()).and_then(|()| io::stdout().flush()),
            Target::Stream => open_existing(&self.path).and_then(|mut stream| fill(&mut stream)),
            Target::File(file) => replace::write(file, self.guard, |out| fill(out)),
        };
        written.map_err(|cause| failure(&self.path, cause))
    }

    /// Fails unless the format holds this content, which may differ from the one that was announced.
    pub(super) fn check(&self, content: Content) -> Result<()> {
        content.check(&self.path, self.format)
    }

    pub(super) fn refusal(&self, reason: &str) -> Error {
        refusal(&self.path, reason)
    }
}

/// The library's own errors pass through a stream's inside an [`io::Error`].
fn failure(path: &Path, cause: io::Error) -> Error {
    cause.downcast().unwrap_or_else(|cause| Error::Io { file: path.display().to_string(), cause })
}
