//! Matrices as maps from positions to values, and the operations on them.

use std::collections::BTreeMap;

use super::{COMPARISONS, Type, Value, accepts, is_positional, multiplies, multiply, sum};

/// For each entry of a result, the terms that add up to it, in order. Tests judge `any` and bound
/// the rounding of floats by them.
pub type Terms = BTreeMap<(usize, usize), Vec<Value>>;

#[derive(Clone, Debug, PartialEq)]
pub struct Matrix {
    pub rows: usize,
    pub columns: usize,
    pub of: Type,
    pub entries: BTreeMap<(usize, usize), Value>,
}

#[derive(Clone, Copy, Debug)]
pub struct Semiring<'a> {
    pub monoid: &'a str,
    pub multiply: &'a str,
    /// The type to which both operands are cast.
    pub domain: Type,
}

impl Semiring<'_> {
    pub fn output(&self) -> Type {
        let keeps_bools = matches!(self.monoid, "any" | "lor" | "land" | "lxor" | "lxnor");
        match self.multiply {
            name if is_positional(name) => Type::I64,
            name if COMPARISONS.contains(&name) && keeps_bools => Type::Bool,
            _ => self.domain,
        }
    }

    /// Whether it is defined, and each of its terms has one right value.
    pub fn can_be_judged(&self) -> bool {
        multiplies(self.multiply, self.domain)
            && accepts(self.monoid, self.output())
            && (self.multiply, self.domain) != ("pow", Type::F64)
    }

    fn term(&self, left: Value, right: Value, place: [usize; 3]) -> Value {
        let (left, right) = (left.cast(self.domain), right.cast(self.domain));
        multiply(self.multiply, left, right, place).cast(self.output())
    }
}

impl Matrix {
    /// Adds the values at a repeated position with `monoid`, in order. Without one, or with an
    /// index out of range, there is no matrix.
    pub fn build(
        (rows, columns): (usize, usize),
        of: Type,
        triplets: impl IntoIterator<Item = (usize, usize, Value)>,
        monoid: Option<&str>,
    ) -> Option<Self> {
        let mut terms = Terms::new();
        for (i, j, value) in triplets {
            let repeats = terms.entry((i, j)).or_default();
            repeats.push(value.cast(of));
            if i >= rows || j >= columns || (repeats.len() > 1 && monoid.is_none()) {
                return None;
            }
        }
        Some(Self::of_sums((rows, columns), of, &terms, monoid.unwrap_or("any")))
    }

    fn of_sums((rows, columns): (usize, usize), of: Type, terms: &Terms, monoid: &str) -> Self {
        let sums = terms.iter().map(|(&at, terms)| (at, sum(monoid, of, terms.iter().copied())));
        Self { rows, columns, of, entries: sums.collect() }
    }

    /// The columns and values of row `i`.
    pub fn row(&self, i: usize) -> impl Iterator<Item = (usize, Value)> {
        self.entries.range((i, 0)..=(i, usize::MAX)).map(|(&(_, j), &value)| (j, value))
    }

    pub fn transpose(&self) -> Self {
        let entries = self.entries.iter().map(|(&(i, j), &value)| ((j, i), value)).collect();
        Self { rows: self.columns, columns: self.rows, of: self.of, entries }
    }

    pub fn select(&self, keep: impl Fn(usize, usize, Value) -> bool) -> Self {
        let mut selected = self.clone();
        selected.entries.retain(|&(i, j), &mut value| keep(i, j, value));
        selected
    }

    pub fn reduce(&self, monoid: &str) -> Value {
        sum(monoid, self.of, self.entries.values().copied())
    }

    /// One column, with an entry for each row that has any.
    pub fn reduce_rows(&self, monoid: &str) -> (Self, Terms) {
        let mut terms = Terms::new();
        for (&(i, _), &value) in &self.entries {
            terms.entry((i, 0)).or_default().push(value);
        }
        (Self::of_sums((self.rows, 1), self.of, &terms, monoid), terms)
    }
}

/// `C<mask> = a·b`, with nothing transposed.
pub fn masked_product(
    mask: &Matrix,
    structural: bool,
    a: &Matrix,
    b: &Matrix,
    semiring: Semiring,
) -> (Matrix, Terms) {
    assert_eq!((mask.rows, a.columns, mask.columns), (a.rows, b.rows, b.columns));
    let mut terms = Terms::new();
    for (&(i, j), _) in mask.entries.iter().filter(|(_, value)| structural || value.is_true()) {
        for (k, left) in a.row(i) {
            if let Some(right) = b.entries.get(&(k, j)) {
                terms.entry((i, j)).or_default().push(semiring.term(left, *right, [i, k, j]));
            }
        }
    }
    (Matrix::of_sums((a.rows, b.columns), semiring.output(), &terms, semiring.monoid), terms)
}

/// The terms of `a·b`, with no mask.
pub fn product_terms(a: &Matrix, b: &Matrix, semiring: Semiring) -> Terms {
    let mut terms = Terms::new();
    for (&(i, k), left) in &a.entries {
        for (j, right) in b.row(k) {
            terms.entry((i, j)).or_default().push(semiring.term(*left, right, [i, k, j]));
        }
    }
    terms
}
