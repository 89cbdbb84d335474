//! Adjacency matrices and edge lists to and from `petgraph`. Node `n` is row, column or vertex `n`.

use petgraph::graph::{IndexType, NodeIndex};
use petgraph::visit::EdgeRef;
use petgraph::{EdgeType, Graph};

use crate::algebra::Value;
use crate::cpu::memory;
use crate::graph::EdgeList;
use crate::{Error, Matrix, Result};

/// The edges without their weights, for the graph measures.
impl<N, E, D: EdgeType, I: IndexType> TryFrom<&Graph<N, E, D, I>> for EdgeList {
    type Error = Error;

    fn try_from(graph: &Graph<N, E, D, I>) -> Result<Self> {
        let ends = graph.edge_references().map(|it| (it.source().index(), it.target().index()));
        Self::from_pairs(graph.node_count(), ends)
    }
}

/// The adjacency matrix of the weights, symmetric if the graph is undirected. Parallel edges are
/// an error.
///
/// ```
/// use petgraph::graph::{DiGraph, UnGraph};
/// let graph = UnGraph::<(), f32>::from_edges([(0, 1, 0.5), (1, 2, 2.0)]);
/// let matrix = warpblas::Matrix::try_from(&graph)?;
/// assert_eq!(matrix.get(2, 1), Some(2.0));
/// assert_eq!(DiGraph::<(), f32>::try_from(&matrix)?.edge_count(), 4);
/// # Ok::<(), warpblas::Error>(())
/// ```
impl<N, T: Value, D: EdgeType, I: IndexType> TryFrom<&Graph<N, T, D, I>> for Matrix<T> {
    type Error = Error;

    fn try_from(graph: &Graph<N, T, D, I>) -> Result<Self> {
        let edges = graph.edge_references();
        let edges =
            edges.map(|edge| (edge.source().index(), edge.target().index(), *edge.weight()));
        let mirrored = edges.clone().filter(|&(i, j, _)| !D::is_directed() && i != j);
        let triplets = edges.chain(mirrored.map(|(i, j, weight)| (j, i, weight)));
        Self::from_triplets(graph.node_count(), graph.node_count(), triplets)
    }
}

/// An edge for each entry of a square matrix. In an undirected graph, an entry and its mirror
/// image make one edge, and it is an error if their values differ.
impl<T: Value, D: EdgeType, I: IndexType> TryFrom<&Matrix<T>> for Graph<(), T, D, I> {
    type Error = Error;

    fn try_from(matrix: &Matrix<T>) -> Result<Self> {
        let nodes = matrix.rows();
        let columns = matrix.columns();
        if nodes != columns {
            let reason = format!("a graph's matrix is square, but this one is {nodes} × {columns}");
            return Err(Error::invalid(reason));
        }
        memory::check_room::<petgraph::graph::Node<(), I>>(nodes)?;
        memory::check_room::<petgraph::graph::Edge<T, I>>(matrix.entries())?;
        let too_many = |cause| Error::too_large(format!("petgraph refuses the matrix: {cause}"));
        let mut graph = Self::with_capacity(nodes, matrix.entries());
        for _ in 0..nodes {
            graph.try_add_node(()).map_err(too_many)?;
        }
        for (i, j, weight) in matrix.iter() {
            let mirror = if D::is_directed() || i <= j { None } else { matrix.get(j, i) };
            match mirror {
                None => {
                    let source = NodeIndex::new(i);
                    let target = NodeIndex::new(j);
                    graph.try_add_edge(source, target, weight).map_err(too_many)?;
                }
                Some(other) if bytemuck::bytes_of(&other) == bytemuck::bytes_of(&weight) => {}
                Some(_) => {
                    return Err(Error::invalid(format!(
                        "the values at ({j}, {i}) and ({i}, {j}) differ; use a directed graph"
                    )));
                }
            }
        }
        Ok(graph)
    }
}
