//! Walks over a struct in Thrift's compact form, to learn the sizes that it claims before anything
//! is allocated for them.

/// Parquet's own structs and lists nest less than half as deep.
const MOST_LEVELS: usize = 24;

#[derive(Clone, Copy)]
pub(super) enum Found {
    Number(i64),
    /// A string of this length.
    Bytes(usize),
    EndOfStruct,
}

/// Shows `visit` each value, with the ids of the fields that lead to it. Gives the struct's length,
/// or `None` if it is malformed or cut short.
pub(super) fn walk(bytes: &[u8], visit: impl FnMut(&[i16], Found)) -> Option<usize> {
    let mut walker = Walker { rest: bytes, path: Vec::new(), visit };
    walker.fields(0)?;
    Some(bytes.len() - walker.rest.len())
}

/// Takes a number of seven bits to a byte from the start of `rest`.
pub(super) fn varint(rest: &mut &[u8]) -> Option<u64> {
    let mut value = 0;
    for shift in (0..64).step_by(7) {
        let byte = *rest.split_off_first()?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(value);
        }
    }
    None
}

struct Walker<'a, V> {
    rest: &'a [u8],
    path: Vec<i16>,
    visit: V,
}

impl<V: FnMut(&[i16], Found)> Walker<'_, V> {
    fn fields(&mut self, level: usize) -> Option<()> {
        let mut id = 0_i16;
        loop {
            let byte = *self.rest.split_off_first()?;
            if byte == 0 {
                (self.visit)(&self.path, Found::EndOfStruct);
                return Some(());
            }
            id = match byte >> 4 {
                0 => self.signed()?.try_into().ok()?,
                step => id.checked_add(step.into())?,
            };
            // A field's type also gives its value, if that is a boolean.
            if !matches!(byte & 0xf, 1 | 2) {
                self.path.push(id);
                self.value(byte & 0xf, level + 1)?;
                self.path.pop();
            }
        }
    }

    fn value(&mut self, type_code: u8, level: usize) -> Option<()> {
        match type_code {
            _ if level > MOST_LEVELS => return None,
            1..=3 => self.skip(1)?,
            4..=6 => {
                let number = self.signed()?;
                (self.visit)(&self.path, Found::Number(number));
            }
            7 => self.skip(8)?,
            8 => {
                let length = varint(&mut self.rest)?.try_into().ok()?;
                self.skip(length)?;
                (self.visit)(&self.path, Found::Bytes(length));
            }
            9 | 10 => self.items(level)?,
            12 => self.fields(level)?,
            _ => return None,
        }
        Some(())
    }

    fn items(&mut self, level: usize) -> Option<()> {
        let byte = *self.rest.split_off_first()?;
        let count = match byte >> 4 {
            0xf => varint(&mut self.rest)?,
            few => few.into(),
        };
        (0..count).try_for_each(|_| self.value(byte & 0xf, level + 1))
    }

    fn signed(&mut self) -> Option<i64> {
        varint(&mut self.rest).map(|zigzag| (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }

    fn skip(&mut self, bytes: usize) -> Option<()> {
        self.rest.split_off(..bytes).map(drop)
    }
}
