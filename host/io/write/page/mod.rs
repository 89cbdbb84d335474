//! A report as one HTML page, with its styles and drawings inside.
//!
//! `maud` escapes every value that goes into a template, so a name is never markup. Only the style sheet passes
//! unescaped. The size is bounded because an [`Overview`] is, and long names are cut.

mod bars;
mod drawing;
mod labels;
mod layout;
mod scene;
mod sections;
mod text;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use self::sections::Sections;
use self::text::Names;
use super::{Content, OutputFile, VertexIds};
use crate::graph::Overview;
use crate::{Error, Result};

/// Has the browser refuse any script or request.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

const TITLE_CHARACTERS: usize = 120;

/// A report as one HTML page of under 2 MB, which needs no network and has no script.
/// [`report`](crate::graph::report) has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Page {
    html: String,
}

impl Page {
    /// Lays out the page. The same overview always gives the same one.
    ///
    /// # Errors
    /// If there is not one id for each vertex.
    pub fn new<'a>(
        overview: &Overview,
        ids: impl Into<VertexIds<'a>>,
        title: &str,
    ) -> Result<Self> {
        let ids = ids.into();
        let sections = Sections { overview, names: Names::new(ids) };
        let vertices = sections.count("vertices");
        if ids.len() as u64 != vertices {
            let reason = format!("there are {} ids for {vertices} vertices", ids.len());
            return Err(Error::invalid(reason));
        }
        let title = text::shortened(title, TITLE_CHARACTERS);
        Ok(Self { html: document(&title, sections).into_string() })
    }

    /// The whole document.
    pub fn html(&self) -> &str {
        &self.html
    }
}

impl OutputFile {
    /// Writes a report. [`report`](crate::graph::report) has an example.
    ///
    /// # Errors
    /// If the file's name asks for another format, or it cannot be written.
    pub fn write_page(&self, page: &Page) -> Result<()> {
        self.check(Content::Page)?;
        self.write_with(|out| out.write_all(page.html.as_bytes()))
    }
}

fn document(title: &str, sections: Sections) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                header {
                    h1 { (title) }
                    p { (sections.opening()) }
                }
                main {
                    (sections.headlines())
                    (sections.communities())
                    (sections.top_vertices())
                    (sections.distributions())
                    (sections.summary())
                }
                footer { (sections.methods()) }
            }
        }
        "\n"
    }
}
