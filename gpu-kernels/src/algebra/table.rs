//! What the tables of types, operators and monoids have in common.
//!
//! Each table is a macro that hands its rows to another macro. So this crate makes an enum and its
//! code from the rows, and `warpblas` makes its typed items and CPU loops from the same rows.

/// Declares a table's enum. A variant's code, for specialisation constants, is the number of its row.
macro_rules! named_codes {
    ($(#[$meta:meta])* $enum:ident { $($(#[$doc:meta])* $variant:ident $name:expr,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u32)]
        #[non_exhaustive]
        pub enum $enum {
            $($(#[$doc])* $variant,)*
        }

        impl $enum {
            /// Every variant.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// The name that the command line uses.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The inverse of `as u32`. An unknown code gives the first variant.
            #[doc(hidden)]
            #[inline(always)]
            pub const fn from_code(code: u32) -> Self {
                // With a range check in place of these tests, LLVM peels the loops of `pull_entries`.
                $(if code == Self::$variant as u32 {
                    return Self::$variant;
                })*
                Self::ALL[0]
            }
        }

        impl core::fmt::Display for $enum {
            fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                formatter.pad(self.name())
            }
        }
    };
}
pub(super) use named_codes;

/// A number of `$bits` bits, worked out from the row of `$variant` in `$rows`.
///
/// The numbers of all rows are packed into constants. ptxas folds a shift by a specialisation
/// constant, but not a load from an array, and a `match` would put branches at every use.
macro_rules! from_row {
    ($rows:ident[$variant:expr], $bits:literal bits, |$row:ident| $number:expr) => {{
        let words = const {
            let mut words = [0_u32; 3];
            let mut code = 0;
            while code < $rows.len() {
                let $row = &$rows[code];
                words[code * $bits / 32] |= ($number as u32) << (code * $bits % 32);
                code += 1;
            }
            words
        };
        $crate::algebra::table::field(words, $variant as u32, $bits)
    }};
}
pub(super) use from_row;

/// Field number `code`, among fields of `bits` bits.
#[inline(always)]
pub(super) const fn field(words: [u32; 3], code: u32, bits: u32) -> u32 {
    let at = code * bits;
    let word = if at < 32 {
        words[0]
    } else if at < 64 {
        words[1]
    } else {
        words[2]
    };
    word >> (at % 32) & ((1 << bits) - 1)
}

/// Whether the row of `$variant` in `$rows` passes a test.
macro_rules! row_has {
    ($rows:ident[$variant:expr], |$row:ident| $test:expr) => {
        $crate::algebra::table::from_row!($rows[$variant], 1 bits, |$row| $test) != 0
    };
}
pub(super) use row_has;
