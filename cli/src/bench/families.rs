//! The graphs that only `bench` generates. Each has n = 2ᴺ vertices, and may list loops and repeats.

use fastrand::Rng;
use rayon::prelude::*;
use warpblas::graph::EdgeList;

/// Each run of this many draws has a generator of its own, so no graph depends on the threads.
const RUN: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    /// Communities of 16 to 2048 around their popular members, and some links to the famous.
    Social,
    /// Sites of 512 pages, which link to their own first pages and to popular home pages.
    Web,
    /// Overlapping cliques of 24, like the casts of films.
    Cast,
    /// Links to points at most three steps away on a grid.
    Geo,
    /// A square grid with three edges in ten missing.
    Road,
    Star,
    Path,
    Clique,
}

impl Family {
    /// Each with its name and its greatest N.
    pub const ALL: [(Self, &str, u32); 8] = [
        (Self::Social, "social", 26),
        (Self::Web, "web", 26),
        (Self::Cast, "cast", 24),
        (Self::Geo, "geo", 26),
        (Self::Road, "road", 28),
        (Self::Star, "star", 28),
        (Self::Path, "path", 28),
        (Self::Clique, "clique", 14),
    ];

    pub fn edges(self, scale: u32, seed: u64) -> warpblas::Result<EdgeList> {
        let n = 1_u32 << scale;
        let side = 1_u32 << (scale / 2);
        let random = &mut Rng::with_seed(seed);
        let edges = match self {
            Self::Social => {
                let famous = shuffled(n, random);
                let labels = shuffled(n, random);
                draw(16 * n, random, |_, random| {
                    let i = random.u32(..n);
                    let size = n.min(16 << (i >> 11 & 7));
                    let j = match random.u8(..5) {
                        0 => famous[skewed(n, 3, random) as usize],
                        _ => i / size * size + skewed(size, 2, random),
                    };
                    [[i, j].map(|end| labels[end as usize])]
                })
            }
            Self::Web => draw(16 * n, random, |_, random| {
                let i = random.u32(..n);
                let pages = n.min(512);
                match random.u8(..10) {
                    0 => [[i, pages * skewed(n / pages, 4, random)]],
                    _ => [[i, i / pages * pages + skewed(pages, 5, random)]],
                }
            }),
            Self::Cast => {
                let labels = shuffled(n, random);
                draw(n / 6, random, |_, random| {
                    let cast = [(); 24].map(|()| labels[skewed(n, 2, random) as usize]);
                    (1..24).flat_map(move |v| (0..v).map(move |u| [cast[u], cast[v]]))
                })
            }
            Self::Geo => draw(8 * n, random, |_, random| {
                let i = random.u32(..n);
                let step = random.i32(-3..=3) * side as i32 + random.i32(-3..=3);
                [[i, i.wrapping_add_signed(step) % n]]
            }),
            Self::Road => draw(n, random, |v, random| {
                let ends = [(v + 1, (v + 1) % side != 0), (v + side, v + side < n)];
                let kept =
                    ends.map(|(end, exists)| (exists && random.u8(..10) < 7).then_some([v, end]));
                kept.into_iter().flatten()
            }),
            Self::Star => (1..n).map(|v| [0, v]).collect(),
            Self::Path => (1..n).map(|v| [v - 1, v]).collect(),
            Self::Clique => (1..n).flat_map(|v| (0..v).map(move |u| [u, v])).collect(),
        };
        EdgeList::new(n as usize, edges)
    }
}

/// Separate copies of a graph, with all labels shuffled. `None` if they have too many vertices.
pub fn copies(graph: &EdgeList, count: u32, seed: u64) -> Option<EdgeList> {
    let each = u32::try_from(graph.vertices()).ok()?;
    let random = &mut Rng::with_seed(seed);
    let labels = &shuffled(each.checked_mul(count).filter(|&all| all <= 1 << 28)?, random);
    let copy = |copy: u32| {
        graph.edges().iter().map(move |edge| edge.map(|end| labels[(copy * each + end) as usize]))
    };
    let total = graph.edges().len().checked_mul(count as usize).filter(|&total| total <= 1 << 30);
    total.and_then(|_| {
        EdgeList::new(labels.len(), (0..count).into_par_iter().flat_map_iter(copy).collect()).ok()
    })
}

/// ⌊bound · rᵖᵒʷᵉʳ⌋ for a uniform r, so that low numbers are the popular ones.
fn skewed(bound: u32, power: i32, random: &mut Rng) -> u32 {
    (f64::from(bound) * random.f64().powi(power)) as u32
}

fn shuffled(count: u32, random: &mut Rng) -> Vec<u32> {
    let mut numbers: Vec<u32> = (0..count).collect();
    random.shuffle(&mut numbers);
    numbers
}

/// The edges of `count` draws, each of which is told its number.
fn draw<E: IntoIterator<Item = [u32; 2]>>(
    count: u32,
    random: &mut Rng,
    edges: impl Fn(u32, &mut Rng) -> E + Sync,
) -> Vec<[u32; 2]> {
    let runs: Vec<_> = (0..count).step_by(RUN).map(|first| (first, random.fork())).collect();
    let edges = &edges;
    let run = |(first, mut random): (u32, Rng)| {
        (first..count).take(RUN).flat_map(move |at| edges(at, &mut random))
    };
    runs.into_par_iter().flat_map_iter(run).collect()
}
