//! The simple, undirected graph as U: the upper triangle of its matrix, with the rows by ascending degree.

use crate::algebra::Value;
use crate::api::sealed::{FromArray, ToArray};
use crate::cpu::memory;
use crate::graph::edge_list::EdgeList;
use crate::graph::numbering::Numbering;
use crate::graph::results::{EdgeSet, PerEdge, PerVertex};
use crate::ops::degrees::WeightedDegrees;
use crate::ops::edges::Edges;
use crate::ops::mxm::Tally;
use crate::ops::orient::Orient;
use crate::ops::peel::Peel;
use crate::ops::relabel::Relabel;
use crate::runtime::Input;
use crate::storage::{Array, HostMatrix};
use crate::{Engine, Resident, Result, Select};

#[derive(Clone)]
pub(crate) struct Simple {
    pub(crate) numbering: Numbering,
    upper: Resident<bool>,
    /// The index of each row of U, which is a permutation.
    order: Resident<u32>,
    /// By index.
    pub(crate) degrees: Resident<u64>,
}

/// Values on some entries of a U. Only this file makes one, and only by steps that add no entry, so it is
/// strictly upper triangular.
#[derive(Clone)]
pub(crate) struct OnEdges<T: Value>(Resident<T>);

impl Simple {
    pub(crate) fn new(engine: &Engine, edges: &EdgeList) -> Result<Self> {
        let (numbering, edges) = engine.install(|| Numbering::of(edges))?;
        // SAFETY: these edges are between the indices.
        unsafe { Self::between_indices(engine, numbering, Edges::Host(&edges)) }
    }

    /// # Safety
    /// As for [`Orient::new`], with the indices as the vertices.
    pub(crate) unsafe fn between_indices(
        engine: &Engine,
        numbering: Numbering,
        edges: Edges,
    ) -> Result<Self> {
        // SAFETY: the caller's promise.
        let orient = unsafe { Orient::new(edges, numbering.indices()) };
        let [upper, order, degrees] = engine.run(&orient, [] as [Input; 0])?;
        Ok(Self {
            numbering,
            upper: FromArray::from_array(engine, upper)?,
            order: FromArray::from_array(engine, order)?,
            degrees: FromArray::from_array(engine, degrees)?,
        })
    }

    pub(crate) fn upper(&self) -> &Resident<bool> {
        &self.upper
    }

    pub(crate) fn all_edges(&self) -> OnEdges<bool> {
        OnEdges(self.upper.clone())
    }

    /// The triangles on each edge.
    pub(crate) fn support(&self, engine: &Engine) -> Result<OnEdges<u32>> {
        self.all_edges().support(engine)
    }

    /// The index of each row of U, as `u32`.
    pub(crate) fn order(&self) -> Result<HostMatrix> {
        self.order.download().map(|order| order.into_raw())
    }

    pub(crate) fn degrees_by_vertex(&self) -> Result<PerVertex<u64>> {
        Ok(PerVertex::new(self.numbering.clone(), self.degrees.download()?.into_dense()?))
    }

    pub(crate) fn upper_by_index(&self, engine: &Engine) -> Result<Resident<bool>> {
        FromArray::from_array(engine, self.by_index(engine, self.all_edges())?)
    }

    /// Moves the values to the upper triangle of a matrix by index.
    pub(crate) fn by_index<T: Value>(&self, engine: &Engine, values: OnEdges<T>) -> Result<Array> {
        let inputs = self.beside_order(engine, values)?;
        // SAFETY: the order is a permutation of the matrix's rows, and an `OnEdges` is triangular.
        engine.run(&unsafe { Relabel::to_upper() }, inputs)
    }

    /// A column with the `u64` sum, for each index, of the counts on its edges.
    pub(crate) fn sums_by_index(&self, engine: &Engine, counts: OnEdges<u32>) -> Result<Array> {
        let inputs = self.beside_order(engine, counts)?;
        // SAFETY: the order is a permutation of the matrix's rows.
        engine.run(&unsafe { WeightedDegrees::new() }, inputs)
    }

    /// A matrix, and a permutation of its rows.
    fn beside_order<T: Value>(&self, engine: &Engine, values: OnEdges<T>) -> Result<[Array; 2]> {
        assert_eq!(values.0.rows(), self.order.rows(), "the values are on another graph's edges");
        Ok([values.0.array(engine)?, self.order.array(engine)?])
    }

    /// Brings the edges to the host, without their values.
    pub(crate) fn edge_set<T: Value>(&self, engine: &Engine, edges: OnEdges<T>) -> Result<EdgeSet> {
        let edges = self.by_index(engine, edges)?;
        Ok(EdgeSet::new(&self.numbering, engine.install(|| edges.to_host())?.pattern))
    }

    /// Brings counts to the host. It widens them, which halves the download.
    pub(crate) fn per_edge(&self, engine: &Engine, counts: OnEdges<u32>) -> Result<PerEdge<u64>> {
        let counts = self.by_index(engine, counts)?;
        engine.install(|| {
            let counts = counts.to_host()?;
            let narrow = counts.typed::<u32>();
            let values = memory::tabulated(narrow.len(), |at| narrow[at].into())?;
            Ok(PerEdge { edges: EdgeSet::new(&self.numbering, counts.pattern), values })
        })
    }
}

impl<T: Value> OnEdges<T> {
    pub(crate) fn matrix(&self) -> &Resident<T> {
        &self.0
    }

    /// The triangles on each of these edges, in the subgraph that they make.
    pub(crate) fn support(&self, engine: &Engine) -> Result<OnEdges<u32>> {
        let u = self.0.array(engine)?;
        let counts = engine.run(&Tally::<1>, [u.clone(), u.clone(), u])?.remove(0);
        FromArray::from_array(engine, counts).map(OnEdges)
    }
}

impl OnEdges<u32> {
    pub(crate) fn at_least(&self, engine: &Engine, least: u32) -> Result<Self> {
        engine.select(&self.0, Select::AtLeast(least)).map(Self)
    }

    /// What is left of these supports after peeling.
    pub(crate) fn peeled(self, engine: &Engine, peel: Peel) -> Result<Self> {
        let supports = self.0.array(engine)?;
        drop(self);
        FromArray::from_array(engine, engine.run(&peel, [supports])?).map(Self)
    }
}
