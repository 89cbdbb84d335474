//! Unions, intersections and maps, and changes of format.

use crate::algebra::RawFunction;
use crate::ops::combine::Combine;
use crate::ops::kronecker::Kronecker;
use crate::ops::reformat::{Count, Reformat};
use crate::ops::transpose::AsItIs;
use crate::primitives::combine::Rule;
use crate::runtime::Input;
use crate::storage::{Array, Format, Values, prefers_hypersparse};
use crate::{Engine, Result};

impl Engine {
    /// The number of entries, which may take a wait.
    pub(crate) fn count(&self, array: &Array) -> Result<usize> {
        array.known_entries().map_or_else(|| self.run(&Count, [array.clone()]), Ok)
    }

    /// An input as an array of its own.
    pub(crate) fn oriented(&self, input: Input) -> Result<Array> {
        if input.transposed { self.run(&AsItIs, [input]) } else { Ok(input.array) }
    }

    pub(super) fn flip(&self, array: Array) -> Result<Array> {
        self.oriented(Input::from(array).flipped())
    }

    pub(crate) fn reformat(&self, array: Array, format: Format) -> Result<Array> {
        if array.outline().format == format {
            Ok(array)
        } else {
            self.run(&Reformat(format), [array])
        }
    }

    /// The array if it is compressed, and else a sparse copy.
    pub(crate) fn compressed(&self, array: Array) -> Result<Array> {
        if array.outline().is_dense() { self.reformat(array, Format::Sparse) } else { Ok(array) }
    }

    /// A full array, with this value in the gaps.
    pub(crate) fn fill_gaps(&self, array: Array, value: Values) -> Result<Array> {
        let outline = array.outline();
        match outline.format {
            Format::Full => Ok(array),
            _ => self.union(
                [Array::uniform(outline.shape(), value).into(), array.into()],
                RawFunction::Second,
            ),
        }
    }

    /// The result has the shape of the first operand that the rule takes as it is.
    pub(crate) fn combine(&self, rule: Rule, operands: [Input; 2]) -> Result<Array> {
        let shape = operands[usize::from(rule.axes[0].is_some())].outline().shape();
        self.run(&Combine { rule, shape }, operands)
    }

    pub(crate) fn union(&self, operands: [Input; 2], function: RawFunction) -> Result<Array> {
        let rule = Rule::union(function);
        let outlines @ [a, b] = operands.each_ref().map(Input::outline);
        rule.check(&outlines, a.shape())?;
        let [first, second] = operands;
        match function {
            _ if b.entries == 0 => self.oriented(first),
            _ if a.entries == 0 => self.oriented(second),
            RawFunction::Second if b.format == Format::Full => self.oriented(second),
            _ => self.combine(rule, [first, second]),
        }
    }

    /// A function of each entry of A with each of B. The result is compressed.
    pub(crate) fn kronecker_product(
        &self,
        [a, b]: [Array; 2],
        function: RawFunction,
    ) -> Result<Array> {
        let shape = Kronecker::shape([a.outline().shape(), b.outline().shape()])?;
        let entries = self.count(&a)? * self.count(&b)?;
        if entries == 0 {
            return Array::empty(
                shape,
                function.output([a.outline().element, b.outline().element]),
            );
        }
        let operands =
            [self.reformat(a, Format::Hypersparse)?, self.reformat(b, Format::Hypersparse)?];
        let factors = self.run(&Kronecker, operands)?;
        let product = self.combine(Rule::intersection(function), factors.map(Input::from))?;
        match prefers_hypersparse(shape[0], entries) {
            true => Ok(product),
            false => self.reformat(product, Format::Sparse),
        }
    }

    /// A function of one value, or of an entry's place, at each entry.
    pub(crate) fn map_entries(&self, array: Array, function: RawFunction) -> Result<Array> {
        self.combine(Rule::intersection(function), [array.clone().into(), array.into()])
    }
}
