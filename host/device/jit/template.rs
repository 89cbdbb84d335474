//! The PTX of one entry point, with holes for its constants and its launch bounds.

use std::ops::Range;

use warpblas_simt::spec;

use crate::device::Shape;
use crate::{Error, Result};

/// The names in PTX text, with their offsets: no directives, registers or numbers.
pub(super) fn identifiers(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"_$%.".contains(byte);
    let words = text.as_bytes().split(move |byte| !is_part(byte));
    words.filter(|word| matches!(word, [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$', ..])).map(|word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        (start, &text[start..][..word.len()])
    })
}

/// What fills a template's holes. Constants that it does not use are zero.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    constants: spec::Table,
    block: u32,
    blocks_per_sm: u32,
}

enum Hole {
    Constant(usize),
    Bounds,
}

pub(super) struct Template {
    text: String,
    /// In the order of the text.
    holes: Vec<(Range<usize>, Hole)>,
    /// All ones for each constant that the text uses.
    used: spec::Table,
}

impl Template {
    /// `signature` runs from the entry point's first word to its opening brace.
    pub(super) fn new(text: String, signature: Range<usize>) -> Result<Self> {
        let mut holes = Vec::new();
        let mut used = [0; spec::COUNT];
        for (start, word) in identifiers(&text) {
            let Some(Ok(number)) = word.strip_prefix("SPEC_").map(str::parse::<usize>) else {
                continue;
            };
            *used.get_mut(number).ok_or_else(|| {
                Error::invalid(format!("the PTX uses {word}, past the {} constants", spec::COUNT))
            })? = u32::MAX;
            holes.push((start..start + word.len(), Hole::Constant(number)));
        }
        let body = signature.end;
        if ![".maxntid", ".reqntid"].iter().any(|bound| text[signature.clone()].contains(bound)) {
            holes.push((body..body, Hole::Bounds));
            holes.sort_by_key(|(range, _)| range.start);
        }
        Ok(Self { text, holes, used })
    }

    pub(super) fn variant(&self, spec: &spec::Table, shape: Shape) -> Variant {
        let constants = std::array::from_fn(|number| spec[number] & self.used[number]);
        Variant { constants, block: shape.block, blocks_per_sm: shape.blocks_per_sm }
    }

    pub(super) fn specialise(&self, variant: &Variant) -> String {
        let mut ptx = String::with_capacity(self.text.len() + 64);
        let mut copied = 0;
        for (range, hole) in &self.holes {
            ptx += &self.text[copied..range.start];
            copied = range.end;
            match *hole {
                Hole::Constant(number) => ptx += &variant.constants[number].to_string(),
                Hole::Bounds => {
                    ptx += &format!("\n.maxntid {}, 1, 1\n", variant.block);
                    if variant.blocks_per_sm > 0 {
                        ptx += &format!(".minnctapersm {}\n", variant.blocks_per_sm);
                    }
                }
            }
        }
        ptx + &self.text[copied..]
    }
}
