//! The column of weights that the caller names, and one that is there but is not asked for.

use super::columns::position;
use super::header::comment_fits;
use crate::Result;
use crate::io::edge_list::dialect::Dialect;
use crate::io::edge_list::sample::Row;
use crate::io::fault::{excerpt, fault};
use crate::io::weight::{WeightPlace, attribute};

impl Dialect {
    fn place_of(&self, name: &str) -> Option<WeightPlace> {
        let cells = || self.header.iter().flat_map(|header| &header.fields);
        let loose = cells().position(|cell| cell.eq_ignore_ascii_case(name));
        let has = |key| self.body().iter().any(|row| attribute(&row.text, key).is_some());
        match cells().position(|cell| cell == name).or(loose).or(position(name)) {
            Some(column) if has("weight") && self.body()[0].cell(column).starts_with('{') => {
                Some(WeightPlace::Attribute("weight".to_owned()))
            }
            Some(column) => Some(WeightPlace::Column(column)),
            None => has(name).then(|| WeightPlace::Attribute(name.to_owned())),
        }
    }

    /// Applies `--weights`, once the header is known. Ids that were only guessed make way for it.
    /// `comment` is the last one above the rows.
    pub(super) fn find_weights(&mut self, name: &str, comment: Option<&Row>) -> Result<()> {
        if self.header.is_none() && self.place_of(name).is_none() {
            self.header = comment.filter(|comment| comment_fits(&self.rows, comment)).cloned();
        }
        let Some(first) = self.rows.first() else { return Ok(()) };
        let (line, width) = (first.line, self.body().first().map_or(0, |row| row.width()));
        let place = self.place_of(name).ok_or_else(|| {
            let (name, row) = (excerpt(name), excerpt(&first.text));
            fault(line, format!("no header has the column {name}; --weights takes a name, or a position from 1, and the first row is {row}"))
        })?;
        if let WeightPlace::Column(column) = place {
            if self.columns.contains(&column) && (self.chosen || width < 3) {
                return Err(fault(
                    line,
                    format!("--weights names column {}, which holds ids", column + 1),
                ));
            }
            if self.columns.contains(&column) {
                self.columns = [usize::from(column == 0), 1 + usize::from(column < 2)];
            }
            // With three columns, no other reading is left.
            self.chosen |= width == 3 && column < 3;
        }
        self.weights = Some(place);
        Ok(())
    }

    /// Whether a column that holds no ids is called weight.
    pub(super) fn names_weights(&self) -> bool {
        let is_spare =
            |place| !matches!(place, WeightPlace::Column(column) if self.columns.contains(&column));
        ["weight", "weights"].iter().filter_map(|name| self.place_of(name)).any(is_spare)
    }
}
