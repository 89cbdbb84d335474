//! A list of a graph's vertices, one id to a line.

use std::io::Read;
use std::path::Path;

use super::edge_list::is_column_name;
use super::fault::{excerpt, fault, in_file};
use super::graph_reader::GraphReader;
use super::labels::Labels;
use super::text::{Lines, Text, is_comment, trim};
use crate::Result;
use crate::cpu::memory;

impl GraphReader {
    /// As [`Labels::open_list`], in this reader's encoding.
    ///
    /// # Errors
    /// As for that.
    pub fn open_list(&self, path: impl AsRef<Path>, labels: &Labels) -> Result<Vec<usize>> {
        let path = path.as_ref();
        in_file(&path.display().to_string(), || labels.listed(self.text_of_file(path)?))
    }

    /// As [`Labels::read_list`], in this reader's encoding.
    ///
    /// # Errors
    /// As for that.
    pub fn read_list(&self, name: &str, reader: impl Read, labels: &Labels) -> Result<Vec<usize>> {
        in_file(name, || labels.listed(self.text_of_stream(reader)?))
    }
}

impl Labels {
    /// Reads a file with one id on each line, gzipped or not, and gives those vertices in its order. Blank
    /// lines, comments and a header such as `vertex` are skipped. With the feature `parquet`, it may be a
    /// table that has one column, or one with such a name.
    ///
    /// # Errors
    /// If the file cannot be read, or an id is not among these.
    pub fn open_list(&self, path: impl AsRef<Path>) -> Result<Vec<usize>> {
        GraphReader::new().open_list(path, self)
    }

    /// As [`Self::open_list`], from a stream. Messages call it `name`.
    ///
    /// ```
    /// let labels = warpblas::io::GraphReader::new().read("-", "Ann,Bob\n".as_bytes())?.labels;
    /// assert_eq!(labels.read_list("list", "Bob\n\n\"Ann\"\n".as_bytes())?, [1, 0]);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::open_list`].
    pub fn read_list(&self, name: &str, reader: impl Read) -> Result<Vec<usize>> {
        GraphReader::new().read_list(name, reader, self)
    }

    fn listed(&self, mut text: Text<'_>) -> Result<Vec<usize>> {
        #[cfg(feature = "parquet")]
        if let Some(input) = text.take_table()? {
            return super::parquet::Table::open(input)?.read_list(self);
        }
        #[cfg(not(feature = "parquet"))]
        text.refuse_table()?;

        // Each line that is not skipped, with its vertex or else its text.
        let parse = |mut lines: Lines<'_>, _| {
            let mut found = Vec::new();
            while let Some(line) = lines.next_line()? {
                let whole = trim(&line);
                let cell = trim(trim(&line).trim_end_matches([',', ';']));
                let unquoted = cell
                    .strip_prefix('"')
                    .and_then(|it| it.strip_suffix('"'))
                    .map(|it| it.replace("\"\"", "\""));
                let vertex = [Some(whole), Some(cell), unquoted.as_deref()]
                    .into_iter()
                    .flatten()
                    .find_map(|id| self.find_guarded(id));
                match vertex {
                    None if cell.is_empty() || is_comment(whole) => {}
                    vertex => memory::push(
                        &mut found,
                        vertex.ok_or_else(|| {
                            (lines.number, unquoted.unwrap_or_else(|| cell.to_owned()))
                        }),
                    )?,
                }
            }
            Ok(found)
        };
        let mut vertices = Vec::new();
        let mut is_first = true;
        text.parse(parse, |found, lines_before| {
            found.into_iter().try_for_each(|line| match (line, std::mem::take(&mut is_first)) {
                (Ok(vertex), _) => memory::push(&mut vertices, vertex),
                (Err((_, id)), true) if is_column_name(&id) => Ok(()),
                (Err((line, id)), _) => {
                    let advice = match id.contains(char::REPLACEMENT_CHARACTER) {
                        true => "it does not decode, so name the encoding with --encoding",
                        false => "list one id on each line",
                    };
                    let reason =
                        format!("the id {} is not a vertex of the graph; {advice}", excerpt(&id));
                    Err(fault(lines_before + line, reason))
                }
            })
        })?;
        Ok(vertices)
    }
}
