//! What stands above the first element of an XML file.

use quick_xml::Reader;
use quick_xml::events::Event;

use crate::io::text::trim;

#[derive(Default)]
pub(super) struct Prolog {
    /// As the file declares it.
    pub(super) encoding: Option<String>,
}

impl Prolog {
    /// `None` if the head of a file shows that it is not GraphML.
    pub(super) fn of_graphml(head: &[u8]) -> Option<Self> {
        let first = head.iter().find(|byte| byte.is_ascii_graphic());
        first.filter(|&&byte| byte == b'<')?;
        let head = String::from_utf8_lossy(head);
        let head = trim(&head);
        let mut reader = Reader::from_str(head);
        let mut prolog = Self::default();
        loop {
            match reader.read_event() {
                Ok(Event::Decl(declaration)) => {
                    prolog.encoding = declaration.encoding().and_then(Result::ok).map(Into::into);
                }
                Ok(Event::Start(root) | Event::Empty(root)) => {
                    return (root.local_name().into_inner() == "graphml").then_some(prolog);
                }
                Ok(Event::Text(text)) if !trim(&text).is_empty() => return None,
                // Comments may be longer than the head.
                Ok(Event::Eof) | Err(_) => {
                    let starts = ["<?xml", "<!--", "<graphml"];
                    return starts.iter().any(|start| head.starts_with(start)).then_some(prolog);
                }
                Ok(_) => {}
            }
        }
    }
}
