//! The one graph type: it keeps direction, weights and loops, and makes the forms that measures need.

use std::fmt;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use super::edge_list::{EdgeList, is_edge};
use super::forms::{Arcs, Kept, Simple, Sorted, Weighted, once, row_lengths};
use super::listing::Listing;
use super::meaning::{Direction, Weighing};
use super::results::PerVertex;
use crate::algebra::{Cast, Min, Scalar};
use crate::api::sealed::{FromArray, ToArray};
use crate::cpu::memory;
use crate::ops::build::BuildPairs;
use crate::storage::Array;
use crate::{Engine, Mask, Matrix, Repeats, Resident, Result};

/// A graph with any direction, weights and loops.
///
/// It has at most one arc from one vertex to another, and one loop at each. Without weights, each weighs 1.
/// The measures of a simple graph, such as triangles and cores, take no notice of loops.
///
/// A measure may need another form of it, such as the transpose or the [simple graph](Self::simple). Each is
/// made once, and kept where the engine computes, until the network and its clones are dropped or another
/// engine uses them. What the network was made with stays with the engine that made it, and another engine
/// takes that through the host.
///
/// ```
/// use warpblas::graph::{Direction, EdgeList, Network};
/// use warpblas::{Engine, Repeats, algebra::Min};
///
/// let engine = Engine::auto()?;
/// let edges = EdgeList::new(3, vec![[0, 1], [0, 1], [1, 2]])?;
/// let least = Repeats::merge(Min);
/// let roads = Network::weighted(&engine, &edges, Direction::Directed, &[5.0, 3.0, 1.0], least)?;
/// assert_eq!((roads.vertices(), roads.edges()), (3, 2));
/// assert_eq!(roads.adjacency(&engine)?.download()?.get(0, 1), Some(3.0));
/// assert_eq!(roads.degrees(&engine)?.get(2), Some(0));
/// # Ok::<(), warpblas::Error>(())
/// ```
#[derive(Clone)]
pub struct Network(Arc<Shared>);

struct Shared {
    origin: Origin,
    forms: Kept<Forms>,
    /// It is on the host, so all engines share it.
    sorted: OnceLock<Arc<Sorted>>,
}

/// What all other forms are made from.
#[allow(clippy::large_enum_variant, reason = "the only one lies in the shared allocation")]
enum Origin {
    Listing { listing: Arc<Listing>, distinct_edges: OnceLock<usize> },
    Arcs(Arcs),
    Simple(Simple),
}

/// What one engine has made of a network.
#[derive(Default)]
struct Forms {
    simple: OnceLock<Simple>,
    /// Those of the origin. If that is a listing, they have no weights, and the next three do.
    arcs: OnceLock<Arc<Arcs>>,
    lengths: OnceLock<Arc<Arcs>>,
    strengths: OnceLock<Arc<Arcs>>,
    capacities: OnceLock<Arc<Arcs>>,
}

impl Network {
    /// Counts a repeated edge once.
    ///
    /// # Errors
    /// If host memory is too small, or the device fails.
    pub fn new(engine: &Engine, edges: &EdgeList, direction: Direction) -> Result<Self> {
        Arcs::new(engine, edges, direction, None).map(Self::of_arcs)
    }

    /// Takes a weight for each edge. A negative loop is a negative cycle.
    ///
    /// # Errors
    /// Also if a weight is missing or not finite, if their sum is not, or if `repeats` allows none and
    /// there is one.
    pub fn weighted(
        engine: &Engine,
        edges: &EdgeList,
        direction: Direction,
        weights: &[f64],
        repeats: Repeats<f64>,
    ) -> Result<Self> {
        let weighted = Weighted { values: weights, repeats };
        Arcs::new(engine, edges, direction, Some(weighted)).map(Self::of_arcs)
    }

    /// Takes each entry `(i, j)` of a square matrix as an edge, with its value as the weight. A zero in a
    /// full matrix is no edge. If the network is undirected and `(j, i)` has an entry too, the lesser weight
    /// stays.
    ///
    /// ```
    /// use warpblas::graph::{Direction, Network};
    ///
    /// let engine = warpblas::Engine::auto()?;
    /// let a = warpblas::Matrix::from_triplets(2, 2, [(0, 1, 7), (1, 0, 7)])?;
    /// assert_eq!(Network::from_matrix(&engine, &a, Direction::Undirected)?.edges(), 1);
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Self::weighted`], and if the matrix is not square.
    pub fn from_matrix<T: Scalar>(
        engine: &Engine,
        matrix: &Matrix<T>,
        direction: Direction,
    ) -> Result<Self> {
        let engine = &engine.with_cpu_fallback();
        let edges = EdgeList::from_matrix(matrix)?;
        let reals = engine.apply(Mask::NONE, matrix, Cast::<f64>::new())?;
        if reals.is_iso() && reals.iter().take(1).all(|entry| entry.2 == 1.0) {
            return Self::new(engine, &edges, direction);
        }
        let mut weights = memory::with_capacity(edges.len())?;
        let kept = matrix.iter().zip(reals.iter()).filter(|(entry, _)| is_edge(matrix, entry.2));
        weights.extend(kept.map(|(_, real)| real.2));
        Self::weighted(engine, &edges, direction, &weights, Repeats::merge(Min))
    }

    /// Keeps the edges on the host, and prepares nothing yet. So each measure can merge the weights of
    /// repeated edges [in its own way](Weighing), and any engine, even in a forked process, can make its own
    /// forms.
    ///
    /// ```
    /// use warpblas::graph::{Direction, EdgeList, Listing, Network, shortest_paths};
    ///
    /// let mut listing = Listing::new(EdgeList::new(2, vec![[0, 1], [0, 1]])?, Direction::Directed);
    /// listing.weights = Some(vec![5.0, 3.0]);
    /// let network = Network::from_listing(listing);
    ///
    /// let engine = warpblas::Engine::auto()?;
    /// assert_eq!(shortest_paths(&engine, &network, 0)?.get(1)?, Some(3.0));
    /// assert_eq!(network.adjacency(&engine)?.download()?.get(0, 1), Some(8.0));
    /// # Ok::<(), warpblas::Error>(())
    /// ```
    pub fn from_listing(listing: impl Into<Arc<Listing>>) -> Self {
        Self::of(Origin::Listing { listing: listing.into(), distinct_edges: OnceLock::new() })
    }

    /// Builds the arcs where a column of [pairs](crate::ops::edges::Edges::Device) is.
    ///
    /// # Safety
    /// Their ends must be below `vertices`, and if they are on a device it must be the engine's.
    pub(crate) unsafe fn of_pairs(
        engine: &Engine,
        vertices: usize,
        pairs: Array,
        direction: Direction,
    ) -> Result<Self> {
        // SAFETY: the caller's promise.
        let build = unsafe { BuildPairs::new(vertices, direction == Direction::Undirected) };
        let ones = Resident::from_array(engine, engine.run(&build, [pairs])?)?;
        Arcs::of_pattern(engine, ones, direction).map(Self::of_arcs)
    }

    pub(crate) fn of_arcs(arcs: Arcs) -> Self {
        Self::of(Origin::Arcs(arcs))
    }

    pub(super) fn of_simple(simple: Simple) -> Self {
        Self::of(Origin::Simple(simple))
    }

    fn of(origin: Origin) -> Self {
        Self(Arc::new(Shared { origin, forms: Kept::default(), sorted: OnceLock::new() }))
    }

    /// The number of vertices, isolated ones too.
    pub fn vertices(&self) -> usize {
        match &self.0.origin {
            Origin::Listing { listing, .. } => listing.edges.vertices(),
            Origin::Arcs(arcs) => arcs.numbering.vertices,
            Origin::Simple(simple) => simple.numbering.vertices,
        }
    }

    /// The number of arcs, or if it is undirected of edges, each counted once. Loops do not count. After
    /// [`Self::from_listing`], the first call sorts a copy of the edges.
    pub fn edges(&self) -> usize {
        match &self.0.origin {
            Origin::Listing { listing, distinct_edges } => {
                *distinct_edges.get_or_init(|| match self.0.sorted.get() {
                    Some(sorted) => sorted.count_distinct(),
                    None => listing.count_distinct(),
                })
            }
            Origin::Arcs(arcs) => arcs.edges(),
            Origin::Simple(simple) => simple.upper().entries(),
        }
    }

    /// Whether an edge leads only from its first end to its second.
    pub fn is_directed(&self) -> bool {
        self.direction() == Direction::Directed
    }

    /// The engine on whose device its edges are, unless the host has them. Not a stable interface.
    #[doc(hidden)]
    pub fn owner(&self) -> Option<&Engine> {
        match &self.0.origin {
            Origin::Listing { .. } => None,
            Origin::Arcs(arcs) => arcs.matrix.handle().owner(),
            Origin::Simple(simple) => simple.upper().handle().owner(),
        }
    }

    fn direction(&self) -> Direction {
        match &self.0.origin {
            Origin::Listing { listing, .. } => listing.direction,
            Origin::Arcs(arcs) => arcs.direction,
            Origin::Simple(_) => Direction::Undirected,
        }
    }

    /// The weight of each arc, in the row of the vertex that it leaves, with loops on the diagonal. Without
    /// weights it is iso. A [`Listing`]'s weights are merged as strengths.
    ///
    /// # Errors
    /// If memory is too small, the device fails, or a listing's weights will not do.
    pub fn adjacency(&self, engine: &Engine) -> Result<Resident<f64>> {
        let arcs = self.weighted_arcs(engine, Weighing::Strengths)?;
        arcs.numbering.matrix_by_vertex(engine, &arcs.with_loops(engine)?)
    }

    /// The number of arcs out of each vertex, of which a loop is one.
    ///
    /// # Errors
    /// If memory is too small, or the device fails.
    pub fn degrees(&self, engine: &Engine) -> Result<PerVertex<u64>> {
        let arcs = self.arcs(engine)?;
        Ok(PerVertex::new(arcs.numbering.clone(), row_lengths(engine, &arcs.with_loops(engine)?)?))
    }

    /// Edges on the host from which [`Self::from_listing`] makes the same network.
    ///
    /// # Errors
    /// If host memory is too small, or the device fails.
    pub fn listing(&self) -> Result<Arc<Listing>> {
        match &self.0.origin {
            Origin::Listing { listing, .. } => Ok(Arc::clone(listing)),
            Origin::Arcs(arcs) => arcs.to_listing().map(Arc::new),
            Origin::Simple(simple) => {
                Arcs::of_simple(&Engine::on_cpu(), simple)?.to_listing().map(Arc::new)
            }
        }
    }

    /// The arcs, for a measure that ignores their weights.
    pub(crate) fn arcs(&self, engine: &Engine) -> Result<Arc<Arcs>> {
        let make = || match &self.0.origin {
            Origin::Listing { listing, .. } => {
                Arcs::new(engine, &listing.edges, listing.direction, None)
            }
            Origin::Arcs(arcs) => Ok(arcs.without_variants()),
            Origin::Simple(simple) => Arcs::of_simple(engine, simple),
        };
        once(&self.0.forms.of(engine).arcs, || make().map(Arc::new))
    }

    /// The arcs, for a measure that takes their weights in this way.
    pub(crate) fn weighted_arcs(&self, engine: &Engine, weighing: Weighing) -> Result<Arc<Arcs>> {
        // Any other origin has its weights merged already.
        let Origin::Listing { listing, .. } = &self.0.origin else { return self.arcs(engine) };
        let Some(values) = &listing.weights else { return self.arcs(engine) };
        let weighing = listing.merged_as.unwrap_or(weighing);
        let forms = self.0.forms.of(engine);
        let kept = match weighing {
            Weighing::Lengths => &forms.lengths,
            Weighing::Strengths => &forms.strengths,
            Weighing::Capacities => &forms.capacities,
        };
        once(kept, || {
            let weighted = Weighted { values, repeats: weighing.repeats() };
            Arcs::new(engine, &listing.edges, listing.direction, Some(weighted)).map(Arc::new)
        })
    }

    pub(super) fn sorted(&self) -> Result<Arc<Sorted>> {
        once(&self.0.sorted, || Sorted::new(&*self.listing()?).map(Arc::new))
    }

    pub(crate) fn simple_form(&self, engine: &Engine) -> Result<Simple> {
        let kept = |make: &dyn Fn() -> Result<Simple>| once(&self.0.forms.of(engine).simple, make);
        match &self.0.origin {
            Origin::Listing { listing, .. } => kept(&|| Simple::new(engine, &listing.edges)),
            Origin::Arcs(arcs) => kept(&|| arcs.to_simple(engine)),
            Origin::Simple(simple) => Ok(simple.clone()),
        }
    }
}

/// What every measure takes: a [`Network`], a [`Graph`](super::Graph), or a pointer to either.
/// [The module](super) has an example.
pub trait AsNetwork {
    /// The same graph, at no cost.
    fn as_network(&self) -> &Network;
}

impl AsNetwork for Network {
    fn as_network(&self) -> &Network {
        self
    }
}

impl<P: Deref<Target: AsNetwork>> AsNetwork for P {
    fn as_network(&self) -> &Network {
        (**self).as_network()
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "Network({:?}, {} vertices, {} edges)",
            self.direction(),
            self.vertices(),
            self.edges()
        )
    }
}
