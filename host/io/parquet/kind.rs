//! What the values of a column mean, and how each is spelled as text.

use std::fmt::Write;

use parquet::basic::{ConvertedType, LogicalType, Type};
use parquet::schema::types::ColumnDescriptor;

/// The most bytes in a value that is spelled. A few bytes of a file can repeat one in many rows.
pub(super) const MOST_VALUE_BYTES: usize = 1 << 16;

/// No writer has more places after the point.
const MOST_SCALE: usize = 76;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Signed,
    Unsigned,
    Float,
    /// A whole number of units, each of 10 to the power of `-scale`.
    Decimal {
        scale: usize,
    },
    Text,
    Uuid,
    /// Bytes of one length, such as a hash.
    Binary,
}

/// Why a cell cannot be an id.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Flaw {
    Null,
    NotText,
    TooLong,
    Rounded,
}

impl Flaw {
    /// What follows "the id".
    pub(super) fn describe(self) -> String {
        match self {
            Self::Null => "is null".to_owned(),
            Self::NotText => "is not UTF-8; save the column as text".to_owned(),
            Self::TooLong => format!("is longer than the limit of {MOST_VALUE_BYTES} bytes"),
            Self::Rounded => {
                "is a float so large that it may have been rounded, which merges different ids; \
                 save the column as integers"
                    .to_owned()
            }
        }
    }
}

impl Kind {
    /// Fails with a word for values that are neither ids nor weights.
    pub(super) fn of(column: &ColumnDescriptor) -> Result<Self, &'static str> {
        use ConvertedType as Converted;

        let physical = column.physical_type();
        let is_integer = matches!(physical, Type::INT32 | Type::INT64);
        // A logical type that has an older form has set that too.
        Ok(match (column.converted_type(), column.logical_type_ref()) {
            (Converted::DECIMAL, _) => {
                let scale = column.type_scale().try_into().ok().filter(|&it| it <= MOST_SCALE);
                Self::Decimal { scale: scale.ok_or("decimals of too many places")? }
            }
            (
                Converted::UINT_8 | Converted::UINT_16 | Converted::UINT_32 | Converted::UINT_64,
                _,
            ) => Self::Unsigned,
            (Converted::INT_8 | Converted::INT_16 | Converted::INT_32 | Converted::INT_64, _) => {
                Self::Signed
            }
            (Converted::UTF8 | Converted::ENUM | Converted::JSON, _) => Self::Text,
            (_, Some(LogicalType::Uuid)) => Self::Uuid,
            (_, Some(LogicalType::Float16)) => return Err("floats of 16 bits"),
            (Converted::NONE, None | Some(LogicalType::Unknown)) => match physical {
                Type::INT32 | Type::INT64 => Self::Signed,
                Type::FLOAT | Type::DOUBLE => Self::Float,
                Type::BYTE_ARRAY => Self::Text,
                Type::FIXED_LEN_BYTE_ARRAY => Self::Binary,
                Type::BOOLEAN => return Err("booleans"),
                Type::INT96 => return Err("dates or times"),
            },
            _ if is_integer => return Err("dates or times"),
            _ => return Err("values that are neither numbers nor text"),
        })
    }

    pub(super) fn is_number(self) -> bool {
        matches!(self, Self::Signed | Self::Unsigned | Self::Float | Self::Decimal { .. })
    }

    /// Spells a value that is stored as an integer, with no zeros at the end of its fraction.
    pub(super) fn spell_integer(self, units: i128, text: &mut String) {
        let mut digits = itoa::Buffer::new();
        let Self::Decimal { scale: scale @ 1.. } = self else {
            return text.push_str(digits.format(units));
        };
        let digits = digits.format(units.unsigned_abs());
        let (whole, fraction) = digits.split_at(digits.len().saturating_sub(scale));
        text.push_str(if units < 0 { "-" } else { "" });
        text.push_str(if whole.is_empty() { "0" } else { whole });
        if fraction.bytes().any(|digit| digit != b'0') {
            text.push('.');
            text.extend(std::iter::repeat_n('0', scale - fraction.len()));
            text.push_str(fraction.trim_end_matches('0'));
        }
    }

    /// Spells a value that is stored as bytes.
    pub(super) fn spell_bytes(self, bytes: &[u8], text: &mut String) -> Result<(), Flaw> {
        if bytes.len() > MOST_VALUE_BYTES {
            return Err(Flaw::TooLong);
        }
        match self {
            Self::Decimal { .. } => self.spell_integer(big_endian(bytes)?, text),
            Self::Uuid | Self::Binary => {
                // Without the mark, a hash could pass for a number such as `12e3`.
                text.push_str(if self == Self::Binary { "0x" } else { "" });
                for (at, byte) in bytes.iter().enumerate() {
                    let starts_group = self == Self::Uuid && matches!(at, 4 | 6 | 8 | 10);
                    let dash = if starts_group { "-" } else { "" };
                    write!(text, "{dash}{byte:02x}").expect("a string takes any text");
                }
            }
            _ => text.push_str(str::from_utf8(bytes).map_err(|_| Flaw::NotText)?),
        }
        Ok(())
    }
}

/// A number in two's complement.
fn big_endian(bytes: &[u8]) -> Result<i128, Flaw> {
    let sign = bytes.first().map_or(0, |&first| -i128::from(first >> 7));
    let append = |number: i128, &byte| Some(number.checked_mul(256)? | i128::from(byte));
    bytes.iter().try_fold(sign, append).ok_or(Flaw::TooLong)
}
