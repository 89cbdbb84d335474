//! Suggests new links: the best vertices at distance two.
//!
//! With A the symmetric matrix and R a block of its rows, `S<¬R> = R·A` sums over the shared neighbours of each
//! pair that is no edge. `ops::best` then keeps each row's highest scores, so only one block is held at a time.
//! Adamic-Adar sums are in fixed point, so that ties are alike on every back end.

use std::collections::HashSet;
use std::str::FromStr;

use crate::algebra::{PlusFirst, PlusPair, PlusSecond, Second};
use crate::api::sealed::ToArray;
use crate::cpu::memory;
use crate::error::parse_choice;
use crate::graph::findings::{Findings, Table};
use crate::graph::forms::{beside, row_lengths};
use crate::graph::{Algorithm, AsNetwork, Needs, Network};
use crate::ops::best::Best;
use crate::{BindSecond, Engine, Error, Mask, Matrix, PerColumn, Resident, Result, Vector};

const ALL: Mask = Mask::NONE;

/// This many terms take about as long as one entry of a block.
const TERMS_PER_ENTRY: u64 = 16;

/// [`recommend`], as an [`Algorithm`]. It gives each pair's `score`, and the number of `pairs`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recommend {
    /// It is Jaccard's by default.
    pub score: Score,
    /// The most suggestions for one vertex. It is 10 by default.
    pub per_vertex: usize,
    /// The vertices to suggest for, in this order and each once. By default it is all.
    pub vertices: Option<Vec<usize>>,
}

impl Default for Recommend {
    fn default() -> Self {
        Self { score: Score::default(), per_vertex: 10, vertices: None }
    }
}

impl Algorithm for Recommend {
    fn needs(&self) -> Needs {
        Needs::Arcs
    }

    fn run(&self, engine: &Engine, network: &Network) -> Result<Findings> {
        let mut settings = self.clone();
        if let Some(vertices) = &mut settings.vertices {
            let mut seen = HashSet::new();
            vertices.retain(|&vertex| seen.insert(vertex));
        }
        let mut pairs = Vec::new();
        let mut scores = Vec::new();
        settings.for_each(engine, network, &mut |from, to, score| {
            memory::push(&mut pairs, [from as u32, to as u32])?;
            memory::push(&mut scores, score)
        })?;
        let count = pairs.len();
        Ok(Findings::of(Table::of_pairs("score", pairs, scores)).with("pairs", count))
    }
}

/// How two vertices are scored by the neighbours that they share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Score {
    /// Their number, over that of all neighbours of the two.
    #[default]
    Jaccard,
    /// The sum of 1 / ln(degree) over them. It is added in fixed point, so that no order matters.
    AdamicAdar,
    /// Their number.
    Common,
}

impl Score {
    /// Every score.
    pub const ALL: &[Self] = &[Self::Jaccard, Self::AdamicAdar, Self::Common];
}

impl FromStr for Score {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        parse_choice("score", name, Self::ALL)
    }
}

/// For each of `vertices` in turn, or for all, up to `count` vertices at distance two with their scores:
/// the best first, and the smaller in a tie. Direction and weights are ignored.
///
/// Memory follows the network and the answer. Time follows the paths of two edges, whose number the
/// first [`Progress`](crate::Progress) gives before any is taken.
///
/// ```
/// use warpblas::graph::{Direction, EdgeList, Network, Score, recommend};
///
/// let engine = warpblas::Engine::auto()?;
/// let edges = EdgeList::new(5, vec![[0, 1], [0, 2], [1, 3], [2, 3], [2, 4]])?;
/// let friends = Network::new(&engine, &edges, Direction::Undirected)?;
/// let best = recommend(&engine, &friends, Score::Common, 10, Some(&[0]))?;
/// assert_eq!(best, [(0, 3, 2.0), (0, 4, 1.0)]);
/// # Ok::<(), warpblas::Error>(())
/// ```
///
/// # Errors
/// If the network lacks one of the vertices, memory is too small, or the device fails.
#[doc(alias("link_prediction", "adamic_adar"))]
pub fn recommend(
    engine: &Engine,
    graph: &impl AsNetwork,
    score: Score,
    count: usize,
    vertices: Option<&[usize]>,
) -> Result<Vec<(usize, usize, f64)>> {
    let network = graph.as_network();
    let settings = Recommend { score, per_vertex: count, vertices: vertices.map(<[_]>::to_vec) };
    let mut pairs = Vec::new();
    settings.for_each(engine, network, &mut |from, to, score| {
        memory::push(&mut pairs, (from, to, score))
    })?;
    Ok(pairs)
}

impl Recommend {
    /// Calls `suggest` with the two vertices and the score of each suggestion.
    fn for_each(
        &self,
        engine: &Engine,
        network: &Network,
        suggest: &mut impl FnMut(usize, usize, f64) -> Result<()>,
    ) -> Result<()> {
        let engine = &engine.with_cpu_fallback();
        let arcs = network.arcs(engine)?;
        let numbering = &arcs.numbering;
        let mut indices: Vec<usize> = match &self.vertices {
            Some(vertices) => vertices
                .iter()
                .filter_map(|&vertex| numbering.find(vertex).transpose())
                .collect::<Result<_>>()?,
            None => memory::tabulated(numbering.indices(), |index| index)?,
        };
        let a = arcs.symmetric(engine)?;
        let degrees = row_lengths(engine, &a)?;
        let side = degrees.len();

        // The paths of two edges from each vertex are the terms of its row.
        let as_vector = Vector::from_dense(memory::copied(&degrees)?)?;
        let terms = engine.mxv(ALL, &a, &as_vector, PlusSecond.of::<u64>())?.to_dense(0)?;
        drop(as_vector);
        indices.retain(|&index| self.per_vertex > 0 && terms[index] > degrees[index]);
        let paths = indices.iter().fold(0, |sum, &index| terms[index].saturating_add(sum));
        let watcher = engine.watcher("paths", Some(paths));
        watcher(0);

        let is_weighted = self.score == Score::AdamicAdar;
        let weights = is_weighted.then(|| FixedPoint::new(engine, &a, &degrees)).transpose()?;
        let unit = weights.as_ref().map_or(1.0, |weights| weights.unit);
        let column = Matrix::from_dense(side, 1, memory::copied(&degrees)?)?;
        let column = beside::<Resident<u64>>(engine, &a, column)?.array(engine)?;

        let most = u64::from(engine.algorithm_tuning().recommend_entries);
        let mut rest = &indices[..];
        let mut done = 0;
        while !rest.is_empty() {
            let sizes = rest.iter().scan(0, |size, &index| {
                *size += terms[index].min(side as u64).max(terms[index] / TERMS_PER_ENTRY);
                Some(*size)
            });
            let block;
            (block, rest) = rest.split_at(sizes.take_while(|&size| size <= most).count().max(1));

            let sums = shared_neighbours(engine, &a, block, weights.as_ref())?;
            let own: Vec<u32> = block.iter().map(|&index| index as u32).collect();
            let best = Best {
                vertices: &own,
                degrees: &degrees,
                count: self.per_vertex.min(side),
                is_jaccard: self.score == Score::Jaccard,
            };
            let vertex = |index: u32| numbering.vertex_at(index as usize);
            for (from, to, score) in engine.run(&best, [sums.array(engine)?, column.clone()])? {
                suggest(vertex(from), vertex(to), score / unit)?;
            }
            done += block.iter().map(|&index| terms[index]).sum::<u64>();
            watcher(done);
        }
        Ok(())
    }
}

/// `S<¬R> = R·A`, for these rows of A. A shared neighbour counts 1, unless it has a weight.
fn shared_neighbours(
    engine: &Engine,
    a: &Resident<f64>,
    block: &[usize],
    weights: Option<&FixedPoint>,
) -> Result<Resident<u64>> {
    let rows = engine.extract(ALL, a, block, ..)?;
    let Some(weights) = weights else {
        return engine.mxm(!rows.structure(), &rows, a, PlusPair.of::<u64>());
    };
    let weighted = engine.apply(ALL, &rows, BindSecond(Second, PerColumn(&weights.by_index)))?;
    engine.mxm(!rows.structure(), &weighted, a, PlusFirst.of::<u64>())
}

/// Each vertex's 1 / ln(degree), times `unit`.
struct FixedPoint {
    by_index: Vector<u64>,
    unit: f64,
}

impl FixedPoint {
    fn new(engine: &Engine, a: &Resident<f64>, degrees: &[u64]) -> Result<Self> {
        // The weights are under 2, so their sum over any vertex's neighbours fits.
        let spare_bits = degrees.iter().max().map_or(0, |most| most.leading_zeros().min(62) - 1);
        let unit = f64::from(spare_bits).exp2();
        let weight = |index: usize| match degrees[index] {
            ..2 => 0,
            degree => (unit / (degree as f64).ln()).round() as u64,
        };
        let weights = engine.install(|| memory::tabulated(degrees.len(), weight))?;
        let by_index = beside(engine, a, Matrix::from_dense(1, degrees.len(), weights)?)?;
        Ok(Self { by_index, unit })
    }
}
