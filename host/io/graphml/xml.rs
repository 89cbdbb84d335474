//! The elements and the text of an XML file, with their lines, in bounded memory.
//!
//! No entity is expanded but the standard five and numeric ones, and nothing outside the file is read.

use std::borrow::Cow;
use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read};
use std::rc::Rc;
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::utf8::Utf8Watch;
use crate::io::choices::Encoding;
use crate::io::fault::{excerpt, fault, system_fault};
use crate::io::text::Text;
use crate::{Error, Result};

const BUFFER_BYTES: usize = 1 << 18;

/// The most in one tag, comment or run of text. yEd keeps whole pictures in one.
const MOST_EVENT_BYTES: usize = 32 << 20;

const MOST_LEVELS: usize = 1000;
const MOST_NAME_BYTES: usize = 1000;

/// Takes what a document holds, in order.
pub(super) trait Visitor {
    fn start(&mut self, element: &Element<'_>) -> Result<()>;
    fn text(&mut self, text: &str);
    fn end(&mut self) -> Result<()>;
}

pub(super) struct Element<'a> {
    tag: BytesStart<'a>,
    pub(super) line: u64,
    /// Whether all bytes so far are known to have decoded, so that a U+FFFD is the file's own.
    pub(super) is_sound: bool,
}

impl Element<'_> {
    /// Without the prefix of any namespace.
    pub(super) fn name(&self) -> &str {
        self.tag.local_name().into_inner()
    }

    /// The values of these attributes.
    pub(super) fn attributes<const N: usize>(
        &self,
        names: [&str; N],
    ) -> Result<[Option<Cow<'_, str>>; N]> {
        let mut values = [const { None }; N];
        for attribute in self.tag.attributes() {
            let attribute = attribute.map_err(|why| malformed(self.line, why))?;
            let Some(place) = names.iter().position(|name| *name == attribute.key.0) else {
                continue;
            };
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|_| {
                self.fault(format!(
                    "{} has an entity that is not expanded; only the standard five and numeric ones are",
                    excerpt(&attribute.value)
                ))
            })?;
            values[place] = Some(value);
        }
        Ok(values)
    }

    pub(super) fn fault(&self, reason: impl Into<String>) -> Error {
        fault(self.line, reason)
    }
}

pub(super) struct Xml<'a> {
    reader: Reader<Metered<'a>>,
    is_sound: Rc<Cell<bool>>,
}

impl<'a> Xml<'a> {
    /// Bytes that do not decode become U+FFFD.
    pub(super) fn new(text: &'a mut Text<'_>, Encoding(encoding): Encoding) -> Self {
        let is_sound = Rc::new(Cell::new(encoding == encoding_rs::UTF_8 && !text.is_decoded()));
        let bytes = Utf8Watch::new(BufReader::with_capacity(BUFFER_BYTES, text), is_sound.clone());
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding))
            .bom_override(true)
            .build(bytes);
        let text = BufReader::new(Box::new(decoded) as Box<dyn Read>);
        let mut reader = Reader::from_reader(Metered { text, line: 1, event_bytes: 0 });
        reader.config_mut().allow_dangling_amp = true;
        Self { reader, is_sound }
    }

    pub(super) fn read(mut self, visitor: &mut dyn Visitor) -> Result<()> {
        let mut buffer = Vec::new();
        let mut level = 0;
        loop {
            buffer.clear();
            self.reader.get_mut().event_bytes = 0;
            let line = self.reader.get_ref().line;
            let element = |tag| Element { tag, line, is_sound: self.is_sound.get() };
            match self.reader.read_event_into(&mut buffer).map_err(|why| explain(line, why))? {
                Event::Start(tag) => {
                    level += 1;
                    check_limits(&tag, level, line)?;
                    visitor.start(&element(tag))?;
                }
                Event::Empty(tag) => {
                    visitor.start(&element(tag))?;
                    visitor.end()?;
                }
                Event::End(_) => {
                    level -= 1;
                    visitor.end()?;
                }
                Event::Text(text) => visitor.text(&text),
                Event::CData(text) => visitor.text(&text),
                Event::GeneralRef(name) => match name.resolve_char_ref() {
                    Ok(Some(character)) => visitor.text(character.encode_utf8(&mut [0; 4])),
                    _ => {
                        visitor.text(resolve_xml_entity(&name).unwrap_or(&format!("&{};", &*name)))
                    }
                },
                Event::Eof if level > 0 => {
                    return Err(malformed(line, "it ends inside an element, so it was cut short"));
                }
                Event::Eof => return Ok(()),
                Event::Comment(_) | Event::Decl(_) | Event::PI(_) | Event::DocType(_) => {}
            }
        }
    }
}

/// The parser keeps the name of each open element.
fn check_limits(tag: &BytesStart<'_>, level: usize, line: u64) -> Result<()> {
    if level > MOST_LEVELS {
        return Err(fault(line, format!("elements nest past the limit of {MOST_LEVELS} levels")));
    }
    if tag.name().0.len() > MOST_NAME_BYTES {
        return Err(fault(line, format!("a name is past the limit of {MOST_NAME_BYTES} bytes")));
    }
    Ok(())
}

fn malformed(line: u64, why: impl ToString) -> Error {
    /// The parser quotes the input in full.
    const MOST_CHARACTERS: usize = 200;

    let why = why.to_string().replace(char::is_control, " ");
    let why: String = why.chars().take(MOST_CHARACTERS).collect();
    fault(line, format!("the XML is malformed: {why}"))
}

fn explain(line: u64, error: quick_xml::Error) -> Error {
    let quick_xml::Error::Io(cause) = error else { return malformed(line, error) };
    let cause = Arc::try_unwrap(cause).unwrap_or_else(io::Error::other);
    cause.downcast().unwrap_or_else(system_fault)
}

/// Counts the lines that the parser takes, and stops it in an event that is too long.
struct Metered<'a> {
    text: BufReader<Box<dyn Read + 'a>>,
    line: u64,
    event_bytes: usize,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.fill_buf()?.read(buffer)?;
        self.consume(length);
        Ok(length)
    }
}

impl BufRead for Metered<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.event_bytes > MOST_EVENT_BYTES {
            let reason = format!(
                "a tag, comment or text is longer than the limit of {MOST_EVENT_BYTES} bytes"
            );
            return Err(io::Error::other(fault(self.line, reason)));
        }
        self.text.fill_buf()
    }

    fn consume(&mut self, bytes: usize) {
        let taken = &self.text.buffer()[..bytes];
        self.line += taken.iter().filter(|&&byte| byte == b'\n').count() as u64;
        self.event_bytes += bytes;
        self.text.consume(bytes);
    }
}
