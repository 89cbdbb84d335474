//! Named columns, with a row for each vertex or pair.

use super::column::{Cell, Cells, Column, Values};
use super::figure::Figure;
use super::histogram::Histogram;
use super::top::top_by;
use crate::cpu::{GRAIN, parallel};
use crate::graph::results::{EdgeSet, PerEdge, PerVertex};
use crate::{Result, Vector};

/// Named columns, with a row for each vertex, each vertex that was reached, or each of some pairs.
///
/// ```
/// use warpblas::graph::{Algorithm, Degrees, EdgeList, Figure, Graph};
///
/// let engine = warpblas::Engine::auto()?;
/// let path = Graph::new(&engine, &EdgeList::new(3, vec![[0, 1], [1, 2]])?)?;
/// let table = Degrees.run(&engine, &path.into())?.table.unwrap();
/// let middle = table.top(1)[0];
/// assert!(middle.vertices().eq([1]) && table.figures(middle).eq([Figure::Count(2)]));
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Table {
    rows: Rows,
    len: usize,
    columns: Vec<Column>,
}

#[derive(Clone, Debug)]
enum Rows {
    Vertices,
    /// Those that have a distance in the first column.
    Reached,
    /// Some of those, in this order.
    Path(Vec<usize>),
    Edges(EdgeSet),
    Pairs(Vec<[u32; 2]>),
}

/// One row of a [`Table`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    first: u32,
    second: Option<u32>,
    /// Where the columns have its values.
    pub(crate) at: usize,
}

impl Row {
    /// Its vertex, or the two of its pair.
    #[inline]
    pub fn vertices(self) -> impl DoubleEndedIterator<Item = usize> {
        [self.first].into_iter().chain(self.second).map(|vertex| vertex as usize)
    }

    pub(crate) fn of_vertex(vertex: usize) -> Self {
        Self { first: vertex as u32, second: None, at: vertex }
    }

    /// Its pair, or its vertex twice.
    #[inline]
    pub(crate) fn ends(self) -> [u32; 2] {
        [self.first, self.second.unwrap_or(self.first)]
    }

    pub(crate) fn of_pair([first, second]: [u32; 2], at: usize) -> Self {
        Self { first, second: Some(second), at }
    }
}

impl Table {
    pub(crate) fn of_vertices<T: Cell>(name: &'static str, values: PerVertex<T>) -> Self {
        Self { rows: Rows::Vertices, len: values.len(), columns: Vec::new() }.with(name, values)
    }

    /// Adds a column to a table of vertices.
    pub(crate) fn with<T: Cell>(mut self, name: &'static str, values: PerVertex<T>) -> Self {
        self.columns.push(Column::by_vertex(name, values));
        self
    }

    /// Adds the columns of a table that has the same rows.
    pub(crate) fn beside(mut self, other: Self) -> Self {
        self.columns.extend(other.columns);
        self
    }

    /// A row for each vertex that has an entry.
    pub(crate) fn of_reached<T: Cell>(name: &'static str, distances: &Vector<T>) -> Result<Self> {
        let table = Self { rows: Rows::Reached, len: distances.entries()?, columns: Vec::new() };
        Ok(table.with(name, PerVertex::of_vector(distances, T::UNREACHED)?))
    }

    /// What a table [of the reached](Self::of_reached) has for a vertex.
    pub(crate) fn distance(&self, vertex: usize) -> Option<f64> {
        let unreached = [u64::UNREACHED.into(), f64::UNREACHED.into()];
        self.columns[0].get(vertex).filter(|it| !unreached.contains(it)).map(Figure::to_f64)
    }

    /// Keeps these rows of a table of vertices, in this order.
    pub(crate) fn along(self, path: Vec<usize>) -> Self {
        Self { len: path.len(), rows: Rows::Path(path), ..self }
    }

    /// Edges without a column.
    pub(crate) fn of_edge_set(edges: EdgeSet) -> Self {
        Self { len: edges.len(), rows: Rows::Edges(edges), columns: Vec::new() }
    }

    pub(crate) fn of_edges<T: Cell>(name: &'static str, values: PerEdge<T>) -> Self {
        let columns = vec![Column::by_pair(name, values.values)];
        Self { columns, ..Self::of_edge_set(values.edges) }
    }

    /// Takes a value for each pair.
    pub(crate) fn of_pairs<T: Cell>(
        name: &'static str,
        pairs: Vec<[u32; 2]>,
        values: Vec<T>,
    ) -> Self {
        let columns = vec![Column::by_pair(name, values)];
        Self { len: pairs.len(), rows: Rows::Pairs(pairs), columns }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether the rows are the vertices on a path, from its source to its target. It has no rows if there is
    /// no path. Its columns still have a value for every vertex.
    pub fn is_path(&self) -> bool {
        matches!(self.rows, Rows::Path(_))
    }

    /// The headings of a row's vertices: `vertex`, or `source` and `target`.
    pub fn keys(&self) -> &'static [&'static str] {
        match self.rows {
            Rows::Vertices | Rows::Reached | Rows::Path(_) => &["vertex"],
            Rows::Edges(_) | Rows::Pairs(_) => &["source", "target"],
        }
    }

    /// Whether the rows are undirected edges with their weights, and so a graph of their own.
    #[cfg(feature = "graphml")]
    pub(crate) fn is_weighted_graph(&self) -> bool {
        matches!((&self.rows, &self.columns[..]), (Rows::Edges(_), [Column { name: "weight", .. }]))
    }

    /// The columns that follow the [keys](Self::keys). A set of edges may have none.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// As [`Self::columns`], by value.
    pub fn into_columns(self) -> Vec<Column> {
        self.columns
    }

    /// Vertices ascend. So do edges, each with its smaller vertex first. Paths and other pairs are in
    /// the order that the algorithm gives.
    pub fn rows(&self) -> Box<dyn Iterator<Item = Row> + '_> {
        match &self.rows {
            Rows::Vertices => Box::new((0..self.len).map(Row::of_vertex)),
            Rows::Reached => {
                let is_reached = |&vertex: &usize| self.distance(vertex).is_some();
                Box::new(self.columns[0].stored_vertices().filter(is_reached).map(Row::of_vertex))
            }
            Rows::Path(vertices) => Box::new(vertices.iter().copied().map(Row::of_vertex)),
            Rows::Edges(edges) => {
                Box::new(edges.iter().map(|(u, v, at)| Row::of_pair([u as u32, v as u32], at)))
            }
            Rows::Pairs(pairs) => {
                Box::new(pairs.iter().enumerate().map(|(at, &pair)| Row::of_pair(pair, at)))
            }
        }
    }

    /// What each column has in one of this table's rows.
    #[inline]
    pub fn figures(&self, row: Row) -> impl Iterator<Item = Figure> + '_ {
        self.columns.iter().filter_map(move |column| column.get(row.at))
    }

    /// The rows that are highest in the first column: the best first, and in their order in a tie.
    pub fn top(&self, count: usize) -> Vec<Row> {
        let merit = |row: &Row| self.figures(*row).next().map_or(0.0, Figure::to_f64);
        let Rows::Vertices = self.rows else { return top_by(self.rows(), count, merit) };
        // There may be billions of isolated vertices. They tie, so only the first can be among the top.
        let stored = self.columns[0].stored_vertices();
        let first = count.saturating_add(stored.len()).min(self.len);
        let candidates = (0..first).chain(stored.filter(|&vertex| vertex >= first));
        top_by(candidates.map(Row::of_vertex), count, merit)
    }

    /// The greatest value in the first column, or 0 if that is more.
    pub(crate) fn greatest(&self) -> Figure {
        match self.columns.first().map(|column| &column.values) {
            Some(Values::Counts(cells)) => self.greatest_of(cells).into(),
            Some(Values::Reals(cells)) => self.greatest_of(cells).into(),
            None => Figure::Count(0),
        }
    }

    fn greatest_of<T: Cell>(&self, cells: &Cells<T>) -> T {
        let greater = |most: T, value: T| if value > most { value } else { most };
        let of_part = |part| self.present(part).fold(T::default(), greater);
        let parts = parallel::map(cells.stored().chunks(4 * GRAIN), of_part);
        parts.into_iter().fold(T::default(), greater)
    }

    /// That of the first column.
    pub(super) fn histogram(&self, items: &'static str) -> Option<Histogram> {
        let Column { name, values } = self.columns.first()?;
        Some(match values {
            Values::Counts(cells) => {
                let counts = self.present(cells.stored()).map(|it| (it, 1));
                Histogram::of_counts(name, items, self.len, counts)
            }
            Values::Reals(cells) => {
                let shares = self.present(cells.stored()).map(|it| (it, 1));
                Histogram::of_shares(name, items, self.len, shares)
            }
        })
    }

    /// Those of a column's stored values that are in the rows.
    fn present<'a, T: Cell>(&self, stored: &'a [T]) -> impl Iterator<Item = T> + 'a {
        let has_all = !matches!(self.rows, Rows::Reached);
        stored.iter().copied().filter(move |&value| has_all || value != T::UNREACHED)
    }
}
