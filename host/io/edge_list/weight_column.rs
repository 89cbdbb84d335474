//! Takes a row's weight, or looks for other numbers where the file declares none.

use super::dialect::{Dialect, WeightPlace};
use super::fields::{BLANKS, Fields, filled_width};
use crate::io::fault::excerpt;
use crate::io::number::is_digits;
use crate::io::weights::{Weights, attributes, is_number_but_one, is_weight_name};

impl Dialect {
    /// Gives `weights` what a row has for them.
    pub(super) fn weigh(&self, line: u64, row: &str, fields: &Fields<'_>, weights: &mut Weights) {
        if let Some(place) = &self.weights {
            let text = place.text_in(row, fields);
            match text.and_then(|_| self.misfit(place, fields)) {
                Some(reason) => weights.refuse(line, &reason),
                None => weights.read(line, text),
            }
        } else if self.looks_for_numbers && attributes(row).any(|(key, _)| is_weight_name(key)) {
            weights.object(line, "this row has a weight, but that of the first rows is missing");
        } else if self.seeks_other_numbers(weights) {
            let places = self.other_numbers(row, fields);
            if !places.is_empty() {
                weights.note_other_numbers(line, &places);
            }
        }
    }

    /// Whether other numbers matter, and none has been found in the sample or for `weights`.
    pub(super) fn seeks_other_numbers(&self, weights: &Weights) -> bool {
        self.looks_for_numbers && !self.has_other_numbers && !weights.has_other_numbers()
    }

    /// The fields before any remark, such as `# checked`, at the end of a row.
    fn without_remark<'a, 'f>(&self, fields: &'a Fields<'f>) -> &'a [std::borrow::Cow<'f, str>] {
        let remark = fields.iter().skip(2).position(|field| field.starts_with(['#', '%']));
        let end = remark.filter(|_| self.separator == BLANKS).map_or(fields.len(), |at| at + 2);
        &fields[..end]
    }

    /// Whether any row of this many filled fields has its weight in the right column.
    pub(super) fn always_fits(&self, width: usize) -> bool {
        match &self.header {
            Some(header) if self.needs_full_rows => width == header.width(),
            Some(header) => width <= header.width(),
            None => self.separator != b',' || width <= self.narrowest_row,
        }
    }

    /// Why the field in the weights' column may be something else, or only a part of the weight.
    fn misfit(&self, place: &WeightPlace, fields: &Fields<'_>) -> Option<String> {
        let &WeightPlace::Column(column) = place else { return None };
        let fields = self.without_remark(fields);
        let filled = filled_width(fields);
        if self.always_fits(filled) {
            return None;
        }
        let Some(header) = &self.header else {
            let is_cut = fields.get(column + 1).is_some_and(|next| is_digits(next));
            return is_cut.then(|| {
                format!(
                    "this row has {filled} fields and others have {}, as if its weight had a \
                     comma; put it in quotes",
                    self.narrowest_row
                )
            });
        };
        let names = header.width();
        if filled > names {
            return Some(format!(
                "this row has {filled} fields and the header names {names}, so its weight is in \
                 doubt; name every column, and quote any field that holds the separator"
            ));
        }
        (fields.len() < names).then(|| {
            format!(
                "this row has {filled} fields and the header names {names}, so they do not line \
                 up; give --weights a position"
            )
        })
    }

    /// The columns and keys under which a row has a number other than 1, as a message names them.
    pub(super) fn other_numbers(&self, row: &str, fields: &Fields<'_>) -> Vec<String> {
        let columns = self.without_remark(fields).iter().enumerate();
        let columns = columns
            .filter(|&(column, field)| self.is_spare(column) && is_number_but_one(field))
            .map(|(column, _)| match self.name_of(column) {
                Some(name) => format!("column {} ({})", column + 1, excerpt(name)),
                None => format!("column {}", column + 1),
            });
        let keys = attributes(row).filter(|(_, value)| is_number_but_one(value));
        columns.chain(keys.map(|(key, _)| format!("the attribute {}", excerpt(key)))).collect()
    }
}
