//! The column of weights that the caller names, or that the file declares.

use std::collections::VecDeque;

use super::columns::position;
use super::header::comment_fits;
use crate::Result;
use crate::io::choices::WantedWeights;
use crate::io::edge_list::dialect::{Dialect, WeightPlace};
use crate::io::edge_list::fields::BLANKS;
use crate::io::edge_list::sample::Row;
use crate::io::fault::{excerpt, fault};
use crate::io::report::{Report, WeightColumn};
use crate::io::weights::{Weights, attributes, is_weight_name};

/// The first key in any row's closing braces that passes the test.
fn find_key(body: &[Row], test: impl Fn(&str) -> bool) -> Option<WeightPlace> {
    let mut keys = body.iter().flat_map(|row| attributes(&row.text)).map(|(key, _)| key);
    keys.find(|key| test(key)).map(|key| WeightPlace::Attribute(key.to_owned()))
}

impl Dialect {
    fn place_of(&self, name: &str) -> Option<WeightPlace> {
        let cells = || self.header.iter().flat_map(|header| &header.fields);
        let loose = cells().position(|cell| cell.eq_ignore_ascii_case(name));
        let Some(column) = cells().position(|cell| cell == name).or(loose).or(position(name))
        else {
            return find_key(self.body(), |key| key == name);
        };
        let has_braces = self.body().first().is_some_and(|row| row.cell(column).starts_with('{'));
        let key = find_key(self.body(), is_weight_name).filter(|_| has_braces);
        key.or(Some(WeightPlace::Column(column)))
    }

    /// Applies `--weights`, once the header is known. Ids that were only guessed make way for it.
    /// `comment` is the last one above the rows.
    pub(super) fn find_named_weights(&mut self, name: &str, comment: Option<&Row>) -> Result<()> {
        if self.header.is_none() && self.place_of(name).is_none() {
            self.header = comment.filter(|comment| comment_fits(&self.rows, comment)).cloned();
        }
        let Some(first) = self.rows.first() else { return Ok(()) };
        let line = first.line;
        let width = self.body().first().map_or(0, Row::width);
        let place = self.place_of(name).ok_or_else(|| {
            let reason = format!(
                "no header has the column {}; --weights takes a name, or a position from 1, and \
                 the first row is {}",
                excerpt(name),
                excerpt(&first.text)
            );
            fault(line, reason)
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

    /// Where the file says that its weights are. `comments` are those above the rows.
    fn declared_weights(&self, body: &[Row], comments: &VecDeque<Row>) -> Option<WeightPlace> {
        let among = |names: &[&str]| {
            (0..names.len()).find(|&column| is_weight_name(names[column]) && self.is_spare(column))
        };
        // A comment may list the columns, as `# Columns: i, j, weight` does, with any separator.
        let in_comment = |comment: &Row| {
            let list = comment.text.rsplit(':').next()?;
            let names: Vec<&str> =
                list.split([',', ';', '|', ' ', '\t']).filter(|name| !name.is_empty()).collect();
            among(&names).filter(|_| body.first().is_some_and(|row| row.width() == names.len()))
        };
        let header = self.header.iter().flat_map(|header| &header.fields);
        let column = among(&header.map(|name| &**name).collect::<Vec<_>>()).or_else(|| {
            comments.iter().rev().find_map(in_comment).filter(|_| self.header_row().is_none())
        });
        let third = Some(2).filter(|&column| self.banner.is_weighted && self.is_spare(column));
        find_key(body, is_weight_name).or(column.or(third).map(WeightPlace::Column))
    }

    /// Settles where the weights are, once the id columns are known, and tells `report`.
    pub(super) fn settle_weights(
        &mut self,
        body: &[Row],
        comments: &VecDeque<Row>,
        report: &mut Report,
    ) {
        let mut is_by_name = true;
        match &self.choices.weights {
            WantedWeights::Column(name) => is_by_name = position(name).is_none(),
            WantedWeights::None => {
                report.ignored_weights = self.declared_weights(body, comments).is_some();
            }
            WantedWeights::Declared => {
                self.weights = self.declared_weights(body, comments);
                self.looks_for_numbers = self.weights.is_none();
            }
        }
        let mut rows = body.iter().filter(|row| row.fields != self.repeated_header);
        if self.looks_for_numbers {
            let found = self.other_numbers_among(rows);
            self.has_other_numbers = found.has_other_numbers();
            report.objections = found.objections;
            return;
        }
        let Some(place) = &self.weights else { return };

        // Between blanks a missing field leaves no gap, so the later ones move up.
        let may_shift = self.separator == BLANKS || !(self.chosen || self.header_fits());
        self.needs_full_rows = is_by_name && may_shift;
        let (position, name) = match place {
            &WeightPlace::Column(column) => (Some(column + 1), self.name_of(column)),
            WeightPlace::Attribute(key) => (None, Some(key.as_str())),
        };
        let first = rows.next().and_then(|row| place.text_in(&row.text, &row.fields));
        report.weights = Some(WeightColumn {
            position,
            name: name.map(str::to_owned),
            first: first.map(str::to_owned),
        });
        let widths = body.iter().map(Row::width);
        self.narrowest_row = widths.filter(|&width| Some(width) >= position).min().unwrap_or(0);
    }

    /// Names all the places in which these rows have numbers, as no single row can.
    fn other_numbers_among<'a>(&self, rows: impl Iterator<Item = &'a Row>) -> Weights {
        /// More would not help the user.
        const MOST_NAMED: usize = 16;

        let mut first_line = None;
        let mut places = Vec::new();
        for row in rows {
            for place in self.other_numbers(&row.text, &row.fields) {
                first_line.get_or_insert(row.line);
                if places.len() < MOST_NAMED && !places.contains(&place) {
                    places.push(place);
                }
            }
        }
        let mut weights = Weights::default();
        if let Some(line) = first_line {
            weights.note_other_numbers(line, &places);
        }
        weights
    }
}
