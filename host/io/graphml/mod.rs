//! GraphML: nodes, edges, their direction, and one attribute of the edges as their weight.

mod body;
mod edge_data;
mod gather;
mod keys;
mod prolog;
mod utf8;
mod xml;

use self::body::Body;
use self::prolog::Prolog;
use self::xml::Xml;
use super::choices::{Choices, Encoding};
use super::fault::file_fault;
use super::report::Report;
use super::rows::{Collect, Rows};
use super::text::Text;
use crate::Result;

pub(super) struct Document {
    choices: Choices,
    /// That of the bytes which the text gives.
    encoding: Encoding,
    /// `[part, parts]`: of each `parts` nodes or edges, only one is kept.
    pub(super) own: [usize; 2],
}

impl Document {
    /// `None` unless the text is GraphML. Nothing is passed.
    pub(super) fn sniff(
        text: &mut Text<'_>,
        choices: &Choices,
        report: &mut Report,
    ) -> Result<Option<Self>> {
        let is_settled = text.is_decoded() || choices.encoding.is_some();
        let Some(prolog) = Prolog::of_graphml(text.head()?) else { return Ok(None) };
        let encoding = prolog.encoding.filter(|_| !is_settled);
        let encoding = encoding.as_deref().unwrap_or("utf-8").parse::<Encoding>();
        let encoding = encoding.map_err(|why| file_fault(format!("{why}, with --encoding")))?;
        if choices.bipartite && !choices.looks_up_ids {
            return Err(file_fault(
                "--bipartite does not apply to GraphML, in which each id is one node",
            ));
        }
        if choices.columns.is_some() {
            report.warn(None, "--columns is ignored, as this is GraphML");
        }
        // A declaration that could be read is not in UTF-16, whatever it says.
        let encoding = Encoding(encoding.0.output_encoding());
        Ok(Some(Self { choices: choices.clone(), encoding, own: [0, 1] }))
    }

    /// Reads the whole document, and tells `report` of its direction and weights.
    pub(super) fn read_rows<C: Collect>(
        &self,
        text: &mut Text<'_>,
        report: &mut Report,
        collect: &C,
    ) -> Result<Rows<Vec<C::Chunk>>> {
        let mut body = Body::new(&self.choices, self.own, collect);
        Xml::new(text, self.encoding).read(&mut body)?;
        body.finish(report)
    }
}
