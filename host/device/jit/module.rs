//! Splits a PTX module into its top-level items, and cuts out those that one entry point needs.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::template::{Template, identifiers};
use crate::{Error, Result};

/// The directives that end with their line, not with a semicolon.
const LINE_DIRECTIVES: [&str; 4] = [".version", ".target", ".address_size", ".file"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// Part of every cut.
    Header,
    Entry,
    /// A function, prototype or variable: part of the cuts that name it.
    Symbol,
}

struct Item<'a> {
    role: Role,
    text: &'a str,
    /// Where the body starts in `text`, or its length if there is none.
    body: usize,
}

pub(super) struct Module<'a> {
    items: Vec<Item<'a>>,
    /// A function's prototype and definition are two items of one name.
    named: FxHashMap<&'a str, Vec<usize>>,
}

impl<'a> Module<'a> {
    /// Looks only at the braces within a body, so it takes about a millisecond for each megabyte.
    pub(super) fn parse(ptx: &'a str) -> Result<Self> {
        let mut module = Self { items: Vec::new(), named: FxHashMap::default() };
        let mut rest = skip_comments(ptx);
        while !rest.is_empty() {
            let is_line = LINE_DIRECTIVES.iter().any(|directive| rest.starts_with(directive));
            let body = if is_line { Some(line_end(rest)..line_end(rest)) } else { find_body(rest) };
            let Some(body) = body.filter(|_| rest.starts_with('.')) else {
                let line = ptx[..ptx.len() - rest.len()].matches('\n').count() + 1;
                return Err(Error::invalid(format!("line {line} of the PTX starts no whole item")));
            };
            module.add(&rest[..body.end], body.start, is_line);
            rest = skip_comments(&rest[body.end..]);
        }
        Ok(module)
    }

    fn add(&mut self, text: &'a str, body: usize, is_line: bool) {
        let head = &text[..body];
        if text.starts_with(".section") && !head.contains(".debug_str") {
            // Such debugging tables point into every function. Line numbers need only the strings.
            return;
        }
        let name = declared_name(head).filter(|_| !is_line);
        if let Some(name) = name {
            self.named.entry(name).or_default().push(self.items.len());
        }
        let role = match name {
            None => Role::Header,
            Some(_) if head.split_whitespace().any(|word| word == ".entry") => Role::Entry,
            Some(_) => Role::Symbol,
        };
        let text =
            if text.starts_with(".target") { text.trim_end_matches(", debug") } else { text };
        self.items.push(Item { role, text, body });
    }

    fn items_named(&self, name: &str, role: Role) -> impl Iterator<Item = usize> {
        let places = self.named.get(name).into_iter().flatten().copied();
        places.filter(move |&place| self.items[place].role == role)
    }

    /// The first of the entry points `NAME__…` that has the tag of this type.
    fn tagged(&self, name: &str, operator: &str) -> Result<&'a str> {
        let tag = format!("// for type {};", warpblas_simt::tag::of_name(operator));
        let entries = self.items.iter().filter(|item| item.role == Role::Entry);
        let is_it = |(symbol, item): &(&str, &Item)| {
            symbol.rsplit_once("__").is_some_and(|it| it.0 == name) && item.text.contains(&tag)
        };
        let found =
            entries.filter_map(|it| Some((declared_name(&it.text[..it.body])?, it))).find(is_it);
        found.map(|it| it.0).ok_or_else(|| {
            Error::invalid(format!(
                "the PTX has no kernel {name} for `{operator}`; export the operator in its crate"
            ))
        })
    }

    /// A module of this entry point alone, with all that it reaches, in the original order.
    pub(super) fn cut(&self, name: &str, operator: Option<&str>) -> Result<Template> {
        let symbol = operator.map_or(Ok(name), |operator| self.tagged(name, operator))?;
        let entry = self
            .items_named(symbol, Role::Entry)
            .last()
            .ok_or_else(|| Error::invalid(format!("the PTX has no entry point named {name}")))?;
        let mut kept: Vec<bool> = self.items.iter().map(|item| item.role == Role::Header).collect();
        let mut pending = vec![entry];
        while let Some(place) = pending.pop() {
            if !std::mem::replace(&mut kept[place], true) {
                let words = identifiers(self.items[place].text);
                pending.extend(words.flat_map(|(_, word)| self.items_named(word, Role::Symbol)));
            }
        }
        let mut text = String::new();
        let mut signature = 0..0;
        for (place, item) in self.items.iter().enumerate().filter(|&(place, _)| kept[place]) {
            if place == entry {
                let [head, body] = [&item.text[..item.body], &item.text[item.body..]]
                    .map(|it| it.replace(symbol, name));
                signature = text.len()..text.len() + head.len();
                text.extend([&head, &body, "\n"]);
            } else {
                text.extend([item.text, "\n"]);
            }
        }
        Template::new(text, signature)
    }
}

fn line_end(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

fn skip_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        if text.starts_with("//") {
            text = &text[line_end(text)..];
        } else if text.starts_with("/*") {
            text = text.split_once("*/").map_or("", |(_, rest)| rest);
        } else {
            return text;
        }
    }
}

/// The range from the first item's opening brace to its end; an empty one if it has no braces.
fn find_body(text: &str) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let mut start = 0;
    loop {
        start += memchr::memchr3(b';', b'{', b'/', &bytes[start..])?;
        match bytes[start] {
            b';' => return Some(start + 1..start + 1),
            b'{' => break,
            _ => start = (text.len() - skip_comments(&text[start..]).len()).max(start + 1),
        }
    }
    let mut depth = 0;
    let close = memchr::memchr2_iter(b'{', b'}', &bytes[start..]).find(|&place| {
        depth += if bytes[start + place] == b'{' { 1 } else { -1 };
        depth == 0
    })?;
    let end = start + close + 1;
    // A variable's initialiser is followed by a semicolon.
    let after = text[end..].trim_start().strip_prefix(';');
    Some(start..after.map_or(end, |rest| text.len() - rest.len()))
}

/// The first identifier outside parentheses, which hold a function's results and parameters.
fn declared_name(head: &str) -> Option<&str> {
    let is_outside = |at| head[..at].matches('(').count() == head[..at].matches(')').count();
    identifiers(head).find(|&(at, _)| is_outside(at)).map(|(_, name)| name)
}
