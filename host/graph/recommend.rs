//! Suggests new links: the best vertices at distance two, found a block of rows at a time.

use std::{fmt, str::FromStr};

use super::Network;
use super::network::{beside, row_lengths};
use crate::algebra::{Second, SemiringName};
use crate::api::sealed::ToArray;
use crate::cpu::memory;
use crate::error::parse_choice;
use crate::ops::best::Best;
use crate::{BindSecond, Engine, Error, Mask, Matrix, PerColumn, Resident, Result, Vector};

/// This many terms take about as long as one entry of a block.
const TERMS_PER_ENTRY: u64 = 16;

/// How two vertices are scored by the neighbours that they share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Jaccard => "jaccard",
            Self::AdamicAdar => "adamic-adar",
            Self::Common => "common",
        })
    }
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
/// If the network lacks one of the vertices or belongs to another engine, memory is too small, or the
/// device fails.
#[doc(alias("link_prediction", "adamic_adar"))]
pub fn recommend(
    engine: &Engine,
    network: &Network,
    score: Score,
    count: usize,
    vertices: Option<&[usize]>,
) -> Result<Vec<(usize, usize, f64)>> {
    let engine = &engine.with_cpu_fallback();
    let all = Mask::NONE;
    let arcs = network.symmetric(engine)?;
    let numbering = &network.numbering;
    let mut slots: Vec<usize> = match vertices {
        Some(vertices) => vertices
            .iter()
            .filter_map(|&vertex| network.slot_of(vertex).transpose())
            .collect::<Result<_>>()?,
        None => memory::tabulated(arcs.rows(), |slot| slot)?,
    };
    let (degrees, sum) =
        (row_lengths(engine, &arcs)?, |name: &str| name.parse::<SemiringName>()?.on::<u64, u64>());
    let terms = engine
        .mxv(all, &arcs, &Vector::from_dense(memory::copied(&degrees)?)?, sum("plus_second")?)?
        .to_dense(0)?;
    slots.retain(|&slot| count > 0 && terms[slot] > degrees[slot]);
    let watcher = engine
        .watcher("paths", Some(slots.iter().fold(0, |sum, &slot| terms[slot].saturating_add(sum))));
    watcher(0);

    // The weights are under 2, so their sum over any vertex's neighbours fits.
    let unit =
        f64::from(degrees.iter().max().map_or(0, |most| most.leading_zeros().min(62) - 1)).exp2();
    let weight = |slot: usize| {
        if degrees[slot] > 1 { (unit / (degrees[slot] as f64).ln()).round() as u64 } else { 0 }
    };
    let side = degrees.len();
    let weights = || {
        beside::<Vector<u64>>(
            engine,
            &arcs,
            Matrix::from_dense(1, side, engine.install(|| memory::tabulated(side, weight))?)?,
        )
    };
    let weights = (score == Score::AdamicAdar).then(weights).transpose()?;
    let column = beside::<Resident<u64>>(
        engine,
        &arcs,
        Matrix::from_dense(side, 1, memory::copied(&degrees)?)?,
    )?
    .array(engine)?;

    let most = u64::from(engine.algorithm_tuning().recommend_entries);
    let mut rest = &slots[..];
    let mut pairs = Vec::new();
    let mut done = 0;
    while !rest.is_empty() {
        let sizes = rest.iter().scan(0, |size, &slot| {
            *size += terms[slot].min(side as u64).max(terms[slot] / TERMS_PER_ENTRY);
            Some(*size)
        });
        let block;
        (block, rest) = rest.split_at(sizes.take_while(|&size| size <= most).count().max(1));
        let rows = engine.extract(all, &arcs, block, ..)?;
        let sums = match &weights {
            Some(weights) => engine.mxm(
                !rows.structure(),
                &engine.apply(all, &rows, BindSecond(Second, PerColumn(weights)))?,
                &arcs,
                sum("plus_first")?,
            )?,
            None => engine.mxm(!rows.structure(), &rows, &arcs, sum("plus_pair")?)?,
        };
        let own: Vec<u32> = block.iter().map(|&slot| slot as u32).collect();
        let best = Best {
            vertices: &own,
            degrees: &degrees,
            count: count.min(side),
            is_jaccard: score == Score::Jaccard,
        };
        let best = engine.run(&best, [sums.array(engine)?, column.clone()])?;
        memory::reserve(&mut pairs, best.len())?;
        let vertex = |slot: u32| numbering.vertex_in(slot as usize);
        let unit = if weights.is_some() { unit } else { 1.0 };
        pairs.extend(
            best.into_iter().map(|(from, to, score)| (vertex(from), vertex(to), score / unit)),
        );
        done += block.iter().map(|&slot| terms[slot]).sum::<u64>();
        watcher(done);
    }
    Ok(pairs)
}
