//! Connected components, which ignore direction.
//!
//! `ops::components` keeps a forest of pointers to smaller vertices. Two arcs of each vertex find the giant
//! component, which is then passed over.

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::algebra::Cast;
use crate::api::sealed::{FromArray, ToArray};
use crate::cpu::{GRAIN, memory, parallel};
use crate::graph::findings::{Findings, Histogram, Table};
use crate::graph::numbering::Numbering;
use crate::graph::results::LeftOut;
use crate::graph::{Algorithm, AsNetwork, Needs, Network, PerVertex};
use crate::ops::components::Roots;
use crate::{Engine, Mask, Result, Vector};

/// [`components`], as an [`Algorithm`]. It gives each vertex's `component` as [`NumberedComponents`] has it, the
/// number of `components`, and the size of the `largest`.
#[derive(Clone, Copy, Debug, Default)]
pub struct ConnectedComponents;

impl Algorithm for ConnectedComponents {
    fn needs(&self) -> Needs {
        Needs::Arcs
    }

    fn run(&self, engine: &Engine, network: &Network) -> Result<Findings> {
        Self::findings(&components(engine, network)?)
    }
}

impl ConnectedComponents {
    pub(crate) fn findings(components: &Components) -> Result<Findings> {
        Ok(components.numbered()?.into_findings("component", "components"))
    }
}

/// A network's components, kept where they were computed. [`components`] has an example.
#[derive(Clone, Debug)]
pub struct Components {
    pub(crate) engine: Engine,
    pub(crate) numbering: Numbering,
    /// The least index in the component of each.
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
/// If memory is too small, or the device fails. So may each method of the result.
#[doc(alias("wcc", "connected_components"))]
pub fn components(engine: &Engine, graph: &impl AsNetwork) -> Result<Components> {
    let network = graph.as_network();
    let engine = &engine.with_cpu_fallback();
    let arcs = network.arcs(engine)?;
    let roots =
        Vector::from_array(engine, engine.run(&Roots, [arcs.symmetric(engine)?.array(engine)?])?)?;
    Ok(Components { engine: engine.clone(), numbering: arcs.numbering.clone(), roots })
}

#[allow(clippy::missing_errors_doc, reason = "`components` gives them")]
impl Components {
    /// The smallest vertex in the component of each. An isolated vertex may have no entry.
    pub fn smallest_vertices(&self) -> Result<Vector<u64>> {
        let roots = self.engine.apply(Mask::NONE, &self.roots, Cast::<u64>::new())?;
        self.numbering
            .vector_by_vertex(roots, |index| self.numbering.vertex_at(index as usize) as u64)
    }

    /// Brings the components to the host, and numbers them.
    pub fn numbered(&self) -> Result<NumberedComponents> {
        let roots = self.roots.to_dense(0)?;
        let numbering = &self.numbering;
        self.engine.install(|| {
            let indices = roots.len();
            let members = count_members(&roots)?;
            let mut joint =
                memory::filtered(indices, |index| (members[index] > 1).then_some(index as u32))?;
            joint.sort_by_key(|&root| Reverse(members[root as usize]));
            let sizes: Vec<usize> =
                joint.iter().map(|&root| members[root as usize] as usize).collect();
            let alone = memory::filtered(indices, |index| (members[index] == 1).then_some(index))?;
            // Only the vertices that have no index are numbered by way of this list.
            let joined = match indices < numbering.vertices {
                true => memory::filtered(indices, |index| {
                    (members[index] != 1).then(|| numbering.vertex_at(index) as u32)
                })?,
                false => Vec::new(),
            };

            let mut numbers = members;
            joint.iter().zip(0..).for_each(|(&root, number)| numbers[root as usize] = number);
            let mut values =
                memory::tabulated(indices, |index| u64::from(numbers[roots[index] as usize]))?;
            // The isolated vertices come last, whether or not they have indices.
            for (alone_before, &index) in alone.iter().enumerate() {
                let joined_before = index - alone_before;
                values[index] = (sizes.len() + numbering.vertex_at(index) - joined_before) as u64;
            }
            let count = sizes.len() + numbering.vertices - (indices - alone.len());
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

/// How many indices have each one as their root.
fn count_members(roots: &[u32]) -> Result<Vec<u32>> {
    let mut members = memory::zeroed_on_huge_pages(roots.len())?;
    let totals = memory::atomic(&mut members);
    let add = |(root, count): (u32, u32)| totals[root as usize].fetch_add(count, Relaxed);
    parallel::map(roots.chunks(2 * GRAIN), |roots| {
        // Each task keeps its own counts of recent roots, or all would queue at that of the giant.
        let mut recent = [(roots[0], 0); 256];
        for &root in roots {
            let slot = &mut recent[root as usize % 256];
            if slot.0 != root {
                add(std::mem::replace(slot, (root, 0)));
            }
            slot.1 += 1;
        }
        for counted in recent.into_iter().filter(|&(_, count)| count > 0) {
            add(counted);
        }
    });
    Ok(members)
}

impl NumberedComponents {
    /// The size of component 0, or 0 if there are no vertices.
    pub fn largest(&self) -> usize {
        self.sizes.first().copied().unwrap_or(self.count.min(1))
    }

    /// The column is called `one`, and the count `many`.
    pub(super) fn into_findings(self, one: &'static str, many: &'static str) -> Findings {
        let isolated = self.count - self.sizes.len();
        let sizes = self.sizes.iter().map(|&size| (size as u64, 1)).chain([(1, isolated)]);
        let sizes = Histogram::of_counts("vertices", many, self.count, sizes);
        let largest = self.largest();
        Findings::of(Table::of_vertices(one, self.numbers))
            .with(many, self.count)
            .with("largest", largest)
            .with_histogram(sizes)
    }
}
