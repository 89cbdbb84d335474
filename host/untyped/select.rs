//! Keeps the entries that pass a test.

use warpblas_kernels::ops::select::Rule;

use super::{AnyValue, Calls, Matrix, Output};
use crate::algebra::loops::load;
use crate::compose::{Indices, Masked};
use crate::ops::select::Filter;
use crate::runtime::Input;
use crate::storage::{Array, Element};
use crate::{Error, Result};

/// The entries that [`Engine::select`](crate::Engine::select) keeps.
///
/// Values compare as in Rust, so a NaN passes only `NotEqual`. A user's own value type has no order,
/// and can be selected only by position. A diagonal's offset counts upwards from the main one, so the
/// entry `(i, j)` lies on diagonal `j − i`. In a vector, the tests of rows and of columns are of the index.
///
/// ```
/// use warpblas::{Engine, Matrix, Select};
///
/// let engine = Engine::auto()?;
/// let matrix = Matrix::from_dense(1, 3, vec![0.5, f32::NAN, 2.0])?;
/// assert_eq!(engine.select(&matrix, Select::AtLeast(1.0))?.entries(), 1);
/// assert_eq!(engine.select(&matrix, Select::OnOrAbove(1))?.entries(), 2);
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Select<T> {
    /// Those strictly below the diagonal.
    Lower,
    /// Those strictly above the diagonal.
    Upper,
    /// Those that are not on the diagonal.
    OffDiagonal,
    /// On the diagonal.
    Diagonal,
    /// Those `==` this.
    Equal(T),
    /// Those `!=` this.
    NotEqual(T),
    /// Those `<` this.
    Less(T),
    /// Those `<=` this.
    AtMost(T),
    /// Those `>` this.
    Greater(T),
    /// Those `>=` this.
    AtLeast(T),
    /// Those on or below the diagonal with this offset.
    #[doc(alias = "tril")]
    OnOrBelow(i64),
    /// Those on or above the diagonal with this offset.
    #[doc(alias = "triu")]
    OnOrAbove(i64),
    /// Those on the diagonal with this offset.
    #[doc(alias = "diag")]
    On(i64),
    /// Those that are not on the diagonal with this offset.
    #[doc(alias = "offdiag")]
    Off(i64),
    /// Those in this row or an earlier one.
    #[doc(alias = "rowle")]
    RowAtMost(i64),
    /// Those in a later row.
    #[doc(alias = "rowgt")]
    RowGreater(i64),
    /// Those in this column or an earlier one.
    #[doc(alias = "colle")]
    ColumnAtMost(i64),
    /// Those in a later column.
    #[doc(alias = "colgt")]
    ColumnGreater(i64),
}

/// What a [`Select`] compares, and the outcomes that pass, as the flags of a [`Rule`].
enum Test {
    Value { bound: AnyValue, outcomes: u64 },
    Diagonal { offset: i64, outcomes: u64 },
    Row { last: i64, keeps_later: bool },
    Column { last: i64, keeps_later: bool },
}

impl<T: Into<AnyValue>> From<Select<T>> for Test {
    fn from(select: Select<T>) -> Self {
        const LESS: u64 = Rule::LESS;
        const EQUAL: u64 = Rule::EQUAL;
        const GREATER: u64 = Rule::GREATER;
        let value = |bound: T, outcomes| Self::Value { bound: bound.into(), outcomes };
        let diagonal = |offset, outcomes| Self::Diagonal { offset, outcomes };
        match select {
            Select::Lower => diagonal(0, LESS),
            Select::Upper => diagonal(0, GREATER),
            Select::OffDiagonal => diagonal(0, !EQUAL),
            Select::Diagonal => diagonal(0, EQUAL),
            Select::OnOrBelow(offset) => diagonal(offset, LESS | EQUAL),
            Select::OnOrAbove(offset) => diagonal(offset, GREATER | EQUAL),
            Select::On(offset) => diagonal(offset, EQUAL),
            Select::Off(offset) => diagonal(offset, !EQUAL),
            Select::Equal(bound) => value(bound, EQUAL),
            Select::NotEqual(bound) => value(bound, !EQUAL),
            Select::Less(bound) => value(bound, LESS),
            Select::AtMost(bound) => value(bound, LESS | EQUAL),
            Select::Greater(bound) => value(bound, GREATER),
            Select::AtLeast(bound) => value(bound, GREATER | EQUAL),
            Select::RowAtMost(last) => Self::Row { last, keeps_later: false },
            Select::RowGreater(last) => Self::Row { last, keeps_later: true },
            Select::ColumnAtMost(last) => Self::Column { last, keeps_later: false },
            Select::ColumnGreater(last) => Self::Column { last, keeps_later: true },
        }
    }
}

/// The indices of a side that come after `last`, or else the others.
fn split(side: usize, last: i64, keeps_later: bool) -> Indices {
    let end = last.saturating_add(1).clamp(0, side as i64) as usize;
    Indices::Range(if keeps_later { end..side } else { 0..end })
}

impl Calls<'_> {
    /// Values are compared in the type of the bound, and keep their own.
    pub fn select(
        self,
        output: Output,
        a: &Matrix,
        test: Select<impl Into<AnyValue>>,
    ) -> Result<Matrix> {
        self.passing(output, a, test.into())
    }

    fn passing(self, output: Output, a: &Matrix, test: Test) -> Result<Matrix> {
        let written = self.write(output, a.shape(), |mask| {
            self.0.restrict(self.passed(self.narrowed(a.input(self.0)?, mask)?, a, test)?, mask)
        });
        Ok(written?.like(a))
    }

    /// Those of some entries of `a` that pass.
    fn passed(self, entries: Input, a: &Matrix, test: Test) -> Result<Array> {
        let array = self.0.oriented(entries)?;
        let [rows, columns] = a.shape();
        match test {
            Test::Value { bound, outcomes } => self.by_value(array, &bound, outcomes),
            Test::Diagonal { offset, outcomes } => {
                self.0.run(&Filter::of_diagonals(offset, outcomes), [array])
            }
            Test::Row { last, keeps_later } if !a.is_vector() => {
                self.in_block(array, [split(rows, last, keeps_later), Indices::Range(0..columns)])
            }
            Test::Row { last, keeps_later } | Test::Column { last, keeps_later } => {
                self.in_block(array, [Indices::Range(0..rows), split(columns, last, keeps_later)])
            }
        }
    }

    fn in_block(self, array: Array, block: [Indices; 2]) -> Result<Array> {
        self.0.compressed(self.0.within(array, &block)?)
    }

    fn by_value(self, array: Array, bound: &AnyValue, outcomes: u64) -> Result<Array> {
        let own = array.outline().element;
        let Some(of) = bound.value_type().filter(|_| own.scalar.is_some()) else {
            return Err(Error::invalid(
                "cannot select by value: a type that is not a built-in type has no order",
            ));
        };
        let filter = Filter { rule: Rule { bound: load(bound.0.bytes()), outcomes }, of: Some(of) };
        if own.scalar == Some(of) {
            return self.0.run(&filter, [array]);
        }
        let passed =
            self.0.run(&filter, [self.cast(array.clone().into(), Element::of_type(of))?])?;
        self.0.compressed(self.0.restrict(array, &Masked::structure(passed))?)
    }
}
