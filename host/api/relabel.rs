//! Renumbering the rows and columns of a square matrix.

use std::fmt;

use super::Stored;
use crate::algebra::{Plus, RawMonoid};
use crate::cpu::memory;
use crate::ops::relabel::names::{Names, invert, order_by};
use crate::ops::{reduce_rows::ReduceRows, relabel::Relabel};
use crate::storage::{Array, HostMatrix, Values, prefers_hypersparse};
use crate::{Engine, Error, Result};

/// The permutation that [`Engine::relabel_by_degree`] applied. Empty rows cost it no memory if they
/// are the great majority.
///
/// ```
/// let side = 4_000_000_000;
/// let matrix = warpblas::Matrix::from_triplets(side, side, [(5, 9, true)])?;
/// let (_, labels) = warpblas::Engine::auto()?.relabel_by_degree(&matrix)?;
/// assert_eq!((labels.new_index(5), labels.old_index(5)), (Some(side - 1), Some(6)));
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone)]
pub struct Relabelling {
    side: usize,
    /// A column with [`Names::new`].
    names: HostMatrix,
    /// A column with [`Names::listed`].
    listed: Option<HostMatrix>,
    /// The old indices of the highest new ones.
    order: Vec<u32>,
}

impl Relabelling {
    /// `degrees` has one column, with a `u32` for each row that is not empty.
    fn by_degree(degrees: &HostMatrix) -> Result<Self> {
        let side = degrees.pattern.rows;
        let counts = degrees.typed::<u32>();
        if !prefers_hypersparse(side, counts.len()) {
            let degree = |row| degrees.pattern.position(row, 0).map_or(0, |at| counts[at]);
            let order = order_by(side, degree)?;
            let names = HostMatrix::column(invert(&order)?);
            return Ok(Self { side, names, listed: None, order });
        }
        let listed = degrees.pattern.rows_in_use()?;
        let places = order_by(counts.len(), |at| counts[at])?;
        let ranks = invert(&places)?;
        let empty = (side - counts.len()) as u32;
        let names = HostMatrix::column(memory::tabulated(ranks.len(), |at| empty + ranks[at])?);
        let order = memory::tabulated(places.len(), |at| listed[places[at] as usize])?;
        Ok(Self { side, names, listed: Some(HostMatrix::column(listed)), order })
    }

    fn listed(&self) -> Option<&[u32]> {
        self.listed.as_ref().map(HostMatrix::typed)
    }

    /// Where row and column `old` went, if the matrix has them.
    pub fn new_index(&self, old: usize) -> Option<usize> {
        let names = Names { new: self.names.typed(), listed: self.listed() };
        (old < self.side).then(|| names.of(old as u32) as usize)
    }

    /// Where row and column `new` came from, if the matrix has them.
    pub fn old_index(&self, new: usize) -> Option<usize> {
        if let Some(place) = new.checked_sub(self.side - self.order.len()) {
            return self.order.get(place).map(|&old| old as usize);
        }
        // Find how many listed rows lie below the `new`th one that is not listed.
        let listed = self.listed()?;
        let mut below = 0;
        let mut end = listed.len();
        while below < end {
            let middle = below.midpoint(end);
            if listed[middle] as usize - middle <= new { below = middle + 1 } else { end = middle }
        }
        Some(new + below)
    }
}

impl fmt::Debug for Relabelling {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Relabelling({} indices)", self.side)
    }
}

impl Engine {
    /// Permutes the rows and columns of a square matrix alike, so that the rows' lengths ascend.
    /// Rows of one length keep their order. The result is sparse or hypersparse.
    ///
    /// ```
    /// let path = [(0, 1), (1, 0), (1, 2), (2, 1)];
    /// let path = warpblas::Matrix::iso_from_positions(3, 3, path, true)?;
    /// let (star, labels) = warpblas::Engine::auto()?.relabel_by_degree(&path)?;
    /// assert_eq!((labels.new_index(1), star.get(2, 0)), (Some(2), Some(true)));
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the matrix is not square, or the device fails.
    pub fn relabel_by_degree<M: Stored>(&self, matrix: &M) -> Result<(M, Relabelling)> {
        let matrix = matrix.array(self)?;
        let [rows, columns] = matrix.outline().shape();
        if rows != columns {
            return Err(Error::invalid(format!(
                "only a square matrix can be relabelled, and this one is {rows} × {columns}"
            )));
        }
        let monoid = RawMonoid::of::<u32>(&Plus);
        let each = Some(Values::from_vec(vec![1_u32]));
        let degrees =
            self.run(&ReduceRows { monoid, each, may_be_dense: false }, [matrix.clone()])?;
        let labels = self.install(|| Relabelling::by_degree(&degrees.to_host()?))?;
        // SAFETY: the labels are a permutation of this matrix's rows.
        let relabel = unsafe { Relabel::new() };
        let names = Array::from(labels.names.clone());
        let relabelled = match labels.listed.clone() {
            Some(listed) => self.run(&relabel, [matrix, names, listed.into()]),
            None => self.run(&relabel, [matrix, names]),
        };
        Ok((M::from_array(self, relabelled?)?, labels))
    }
}
