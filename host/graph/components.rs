//! Connected components and core numbers, both of which ignore direction.

use std::cmp::Reverse;
use std::sync::Arc;

use super::numbering::Numbering;
use super::results::LeftOut;
use super::{Network, PerVertex};
use crate::algebra::Cast;
use crate::api::sealed::{FromArray, ToArray};
use crate::cpu::memory;
use crate::ops::components::Roots;
use crate::ops::frontier::Cores;
use crate::{Engine, Mask, Result, Vector};

/// A network's components, kept where they were computed. [`components`] has an example.
#[derive(Clone, Debug)]
pub struct Components {
    pub(crate) engine: Engine,
    pub(crate) numbering: Numbering,
    /// The least slot in the component of each.
    pub(crate) roots: Vector<u32>,
}

/// Components in order of descending size, and of their smallest vertices in a tie.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NumberedComponents {
    /// Each vertex's component, from 0.
    pub numbers: PerVertex<u64>,
    /// The number of components.
    pub count: usize,
    /// The size of each that has more than one vertex.
    pub sizes: Vec<usize>,
}

/// The sets of vertices that edges join, whichever way those lead.
///
/// ```
/// use warpblas::graph::{Direction, EdgeList, Network, components};
///
/// let engine = warpblas::Engine::auto()?;
/// let edges = EdgeList::new(4, vec![[3, 1], [3, 2]])?;
/// let found = components(&engine, &Network::new(&engine, &edges, Direction::Directed)?)?;
/// assert_eq!(found.smallest_vertices()?.get(2)?, Some(1));
/// let found = found.numbered()?;
/// assert_eq!((found.count, found.largest(), found.numbers.get(0)), (2, 3, Some(1)));
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// If the network belongs to another engine, memory is too small, or the device fails. So may each
/// method of the result.
#[doc(alias("wcc", "connected_components"))]
pub fn components(engine: &Engine, network: &Network) -> Result<Components> {
    let engine = &engine.with_cpu_fallback();
    let roots = Vector::from_array(
        engine,
        engine.run(&Roots, [network.symmetric(engine)?.array(engine)?])?,
    )?;
    Ok(Components { engine: engine.clone(), numbering: network.numbering.clone(), roots })
}

#[allow(clippy::missing_errors_doc, reason = "`components` gives them")]
impl Components {
    /// The smallest vertex in the component of each. An isolated vertex may have no entry.
    pub fn smallest_vertices(&self) -> Result<Vector<u64>> {
        let roots = self.engine.apply(Mask::NONE, &self.roots, Cast::<u64>::new())?;
        self.numbering
            .vector_by_vertex(roots, |slot| self.numbering.vertex_in(slot as usize) as u64)
    }

    /// Brings the components to the host, and numbers them.
    pub fn numbered(&self) -> Result<NumberedComponents> {
        let roots = self.roots.to_dense(0)?;
        let numbering = &self.numbering;
        self.engine.install(|| {
            let slots = roots.len();
            let mut members = memory::zeroed::<u32>(roots.len())?;
            roots.iter().for_each(|&root| members[root as usize] += 1);
            let mut joint =
                memory::filtered(slots, |slot| (members[slot] > 1).then_some(slot as u32))?;
            joint.sort_by_key(|&root| Reverse(members[root as usize]));
            let sizes: Vec<usize> =
                joint.iter().map(|&root| members[root as usize] as usize).collect();

            // The isolated vertices come last, whether or not they have slots.
            let mut values = memory::zeroed::<u64>(slots)?;
            let mut joined = memory::with_capacity(slots)?;
            joint.iter().zip(0..).for_each(|(&root, number)| values[root as usize] = number);
            for (slot, &root) in roots.iter().enumerate() {
                if members[root as usize] > 1 {
                    values[slot] = values[root as usize];
                    joined.push(numbering.vertex_in(slot) as u32);
                } else {
                    values[slot] = (sizes.len() + numbering.vertex_in(slot) - joined.len()) as u64;
                }
            }
            let count = sizes.len() + numbering.vertices - joined.len();
            let left_out = LeftOut::Counted {
                first: sizes.len(),
                skipped: Arc::new(joined),
                value: |it| it as u64,
            };
            Ok(NumberedComponents {
                numbers: PerVertex { numbering: numbering.clone(), values, left_out },
                count,
                sizes,
            })
        })
    }
}

impl NumberedComponents {
    /// The size of component 0, or 0 if there are no vertices.
    pub fn largest(&self) -> usize {
        self.sizes.first().copied().unwrap_or(self.count.min(1))
    }
}

/// For each vertex, the highest `k` for which it lies in a subgraph whose degrees are all at least `k`.
///
/// ```
/// use warpblas::graph::{Direction, EdgeList, Network, core_numbers};
///
/// let engine = warpblas::Engine::auto()?;
/// let edges = EdgeList::new(4, vec![[0, 1], [0, 2], [1, 2], [2, 3]])?;
/// let cores = core_numbers(&engine, &Network::new(&engine, &edges, Direction::Undirected)?)?;
/// assert!(cores.iter().eq([(0, 2), (1, 2), (2, 2), (3, 1)]));
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// As for [`components`].
#[doc(alias("kcore", "coreness"))]
pub fn core_numbers(engine: &Engine, network: &Network) -> Result<PerVertex<u64>> {
    let cores = engine.run(
        &Cores(&engine.watcher("rounds", None)),
        [network.symmetric(engine)?.array(engine)?],
    )?;
    engine.install(|| {
        let cores = cores.into_host()?;
        let narrow = cores.typed::<u32>();
        Ok(PerVertex::new(
            network.numbering.clone(),
            memory::tabulated(narrow.len(), |at| narrow[at].into())?,
        ))
    })
}
