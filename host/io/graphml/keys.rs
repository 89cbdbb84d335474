//! The attributes that a file declares for its edges.

use hashbrown::HashMap;

use super::xml::Element;
use crate::Result;
use crate::io::fault::{excerpt, fault};

/// The most that the keys may take in all.
const MOST_BYTES: usize = 16 << 20;

/// More would not help the user.
pub(super) const MOST_NAMED: usize = 16;

pub(super) struct Key {
    id: String,
    pub(super) name: String,
    pub(super) default: Option<String>,
    /// Whether nodes may have it too.
    pub(super) is_shared: bool,
}

#[derive(Default)]
pub(super) struct Keys {
    pub(super) all: Vec<Key>,
    /// The place in `all` of each id.
    places: HashMap<String, usize>,
    bytes: usize,
}

impl Keys {
    /// Takes a `<key>`, and says whether it is for edges.
    pub(super) fn declare(&mut self, element: &Element<'_>) -> Result<bool> {
        let [id, domain, name] = element.attributes(["id", "for", "attr.name"])?;
        let domain = domain.as_deref().unwrap_or("all");
        let Some(id) = id.filter(|_| matches!(domain, "edge" | "all")) else { return Ok(false) };
        let name = name.as_ref().unwrap_or(&id).to_string();
        self.count(element.line, size_of::<Key>() + 2 * id.len() + name.len())?;
        self.places.insert(id.to_string(), self.all.len());
        self.all.push(Key { id: id.into(), name, default: None, is_shared: domain == "all" });
        Ok(true)
    }

    /// Gives the latest key a default.
    pub(super) fn set_default(&mut self, line: u64, value: &str) -> Result<()> {
        self.count(line, value.len())?;
        if let Some(key) = self.all.last_mut() {
            key.default = Some(value.to_owned());
        }
        Ok(())
    }

    fn count(&mut self, line: u64, bytes: usize) -> Result<()> {
        self.bytes += bytes;
        if self.bytes > MOST_BYTES {
            return Err(fault(line, format!("the keys are past the limit of {MOST_BYTES} bytes")));
        }
        Ok(())
    }

    pub(super) fn get(&self, id: &str) -> Option<&Key> {
        self.places.get(id).map(|&place| &self.all[place])
    }

    /// The name of the first key that passes the test.
    pub(super) fn name_of(&self, test: impl Fn(&Key) -> bool) -> Option<&str> {
        self.all.iter().find(|key| test(key)).map(|key| key.name.as_str())
    }

    /// The name of the attribute that the caller asks for. The graph starts on this `line`.
    pub(super) fn named(&self, wanted: &str, line: u64) -> Result<&str> {
        let found = (self.name_of(|key| key.name == wanted))
            .or_else(|| self.name_of(|key| key.name.eq_ignore_ascii_case(wanted)))
            .or_else(|| self.name_of(|key| key.id == wanted));
        found.ok_or_else(|| {
            let names: Vec<_> =
                self.all.iter().take(MOST_NAMED).map(|it| excerpt(&it.name)).collect();
            let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            let wanted = excerpt(wanted);
            fault(line, format!("--weights names {wanted}, but the edges' attributes are: {names}"))
        })
    }
}
