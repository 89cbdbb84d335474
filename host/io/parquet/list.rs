//! A list of a graph's vertices, as a column of a table.

use super::pandas::INDEX_PREFIX;
use super::table::Table;
use crate::Result;
use crate::cpu::{interrupt, memory};
use crate::io::edge_list::is_column_name;
use crate::io::fault::{excerpt, fault, file_fault};
use crate::io::labels::Labels;
use crate::io::text::trim;

impl Table {
    /// The vertex in each row.
    pub(in crate::io) fn read_list(&self, labels: &Labels) -> Result<Vec<usize>> {
        let column = self.list_column()?;
        let mut vertices = Vec::new();
        let scanned = self.scan(column, self.rows, |cells, rows_before| {
            interrupt::check()?;
            let ids = cells.spelled()?;
            for (at, id) in ids.iter().enumerate() {
                let vertex = match ids.flaw {
                    Some((flawed, flaw)) if flawed == at => Err(flaw.describe()),
                    _ => (labels.find(id).or_else(|| labels.find(trim(id))))
                        .ok_or_else(|| format!("{} is not a vertex of the graph", excerpt(id))),
                };
                let row = (rows_before + at + 1) as u64;
                memory::push(
                    &mut vertices,
                    vertex.map_err(|it| fault(row, format!("the id {it}")))?,
                )?;
            }
            Ok(())
        });
        scanned.map(|()| vertices).map_err(|error| self.located(error))
    }

    /// The only column, or else the only one that is named for ids.
    fn list_column(&self) -> Result<usize> {
        let is_index = |column: &usize| self.names[*column].starts_with(INDEX_PREFIX);
        let mut found: Vec<usize> =
            (0..self.names.len()).filter(|column| !is_index(column)).collect();
        if found.len() > 1 {
            found.retain(|&column| is_column_name(&self.names[column]));
        }
        let [column] = found[..] else {
            return Err(file_fault(
                "a list needs one column, or one with a name such as vertex or id",
            ));
        };
        let unreadable = self.why_unreadable(column);
        unreadable.map_or(Ok(column), |why| Err(file_fault(format!("{why}, so it gives no ids"))))
    }
}
