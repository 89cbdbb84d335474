//! What a report says of a graph: a few hundred figures, however large the graph is.

mod groups;

use std::collections::BTreeMap;

pub(crate) use self::groups::Group;
use self::groups::Groups;
use super::findings::{Figure, Findings, Row, Table};
use super::forms::Arcs;
use super::{Algorithm, AsNetwork, Communities, PageRank, PerVertex, Stats, Weighing, components};
use crate::algebra::{Max, Min};
use crate::{Engine, Result};

/// The length of each list of top vertices.
const TOP: usize = 10;

/// A graph is drawn whole up to these sizes. With the limit on names, they keep a page under 2 MB.
const WHOLE_VERTICES: usize = 500;
const WHOLE_EDGES: usize = 8000;

/// All that a [`Page`](crate::io::Page) shows of a graph. [`report`] has an example.
#[derive(Clone, Debug)]
pub struct Overview {
    /// The summary of [`Stats`], and then the number of `communities` and their `modularity`. It has no table.
    pub findings: Findings,
    pub(crate) settings: Communities,
    /// Their number, if the graph is directed.
    pub(crate) arcs: Option<usize>,
    pub(crate) is_weighted: bool,
    /// How many vertices have each degree.
    pub(crate) degrees: Tally,
    /// How many components have each size.
    pub(crate) component_sizes: Tally,
    pub(crate) by_degree: Vec<Profile>,
    pub(crate) by_rank: Vec<Profile>,
    /// The largest communities, by their numbers. None is a single vertex.
    pub(crate) groups: Vec<Group>,
    pub(crate) picture: Picture,
}

/// How often each value occurs.
pub(crate) type Tally = BTreeMap<u64, u64>;

/// The measures of one vertex.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Profile {
    pub(crate) vertex: usize,
    pub(crate) degree: u64,
    pub(crate) rank: f64,
    pub(crate) community: u64,
}

/// What there is to draw.
#[derive(Clone, Debug)]
pub(crate) enum Picture {
    /// Every vertex, and every edge or arc but the loops.
    Whole { vertices: Vec<Profile>, edges: Vec<Link> },
    /// All that joins each two of the groups.
    Map(Vec<Link>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Link {
    pub(crate) ends: [usize; 2],
    pub(crate) weight: f64,
}

/// Measures a graph for a [`Page`](crate::io::Page): its [`Stats`], its [`PageRank`], and its communities under
/// these settings. Ranks and communities take direction and weights as they do alone.
///
/// ```
/// use warpblas::graph::{Communities, Figure, Weighing, report};
/// use warpblas::io::{Content, GraphReader, OutputFile, Page};
///
/// let engine = warpblas::Engine::auto()?;
/// let graph = GraphReader::new().read("-", "Ann,Bob\nCy,Di\n".as_bytes())?;
/// let network = graph.network(&engine, Weighing::Strengths)?;
/// let overview = report(&engine, &network, &Communities::default())?;
/// assert_eq!(overview.findings.get("communities"), Some(Figure::Count(2)));
///
/// let folder = tempfile::tempdir()?;
/// let file = OutputFile::new(folder.path().join("friends.html"), Content::Page)?;
/// file.write_page(&Page::new(&overview, &graph.labels, "Friends")?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If a weight is negative, a setting is out of its range, memory is too small, or the device fails.
pub fn report(engine: &Engine, graph: &impl AsNetwork, settings: &Communities) -> Result<Overview> {
    let engine = &engine.with_cpu_fallback();
    let network = graph.as_network();
    let communities = settings.run(engine, network)?;
    let ranks = PageRank::default().run(engine, network)?;
    let stats = Stats.run(engine, network)?;
    let columns = Columns { stats: &stats, ranks: &ranks, communities: &communities };

    let arcs = network.weighted_arcs(engine, Weighing::Strengths)?;
    let degrees = network.simple_form(engine)?.degrees_by_vertex()?;
    let groups = Groups::new(engine, &arcs, &degrees, |vertex| columns.community(vertex))?;
    let picture = match network.vertices() <= WHOLE_VERTICES && arcs.edges() <= WHOLE_EDGES {
        true => whole(&arcs, columns)?,
        false => Picture::Map(groups.links),
    };

    let mut findings = Findings::default();
    findings.unconverged = communities.unconverged.or(ranks.unconverged);
    findings.summary.clone_from(&stats.summary);
    let wanted = |name| ["communities", "modularity"].contains(&name);
    findings.summary.extend(communities.summary.iter().filter(|it| wanted(it.name)).cloned());
    Ok(Overview {
        findings,
        settings: *settings,
        arcs: arcs.is_directed().then(|| arcs.edges()),
        is_weighted: engine.reduce(&arcs.matrix, Min)? < 1.0
            || engine.reduce(&arcs.matrix, Max)? > 1.0,
        degrees: tally_of_degrees(&degrees),
        component_sizes: tally_of_components(engine, network)?,
        by_degree: columns.top_of(&stats),
        by_rank: columns.top_of(&ranks),
        groups: groups.largest,
        picture,
    })
}

/// The findings whose first columns make a [`Profile`].
#[derive(Clone, Copy)]
struct Columns<'a> {
    stats: &'a Findings,
    ranks: &'a Findings,
    communities: &'a Findings,
}

impl Columns<'_> {
    fn community(self, vertex: usize) -> u64 {
        first_figure(self.communities, vertex) as u64
    }

    fn profile(self, vertex: usize) -> Profile {
        Profile {
            vertex,
            degree: first_figure(self.stats, vertex) as u64,
            rank: first_figure(self.ranks, vertex),
            community: self.community(vertex),
        }
    }

    fn top_of(self, findings: &Findings) -> Vec<Profile> {
        let rows = table_of(findings).top(TOP);
        rows.into_iter().flat_map(Row::vertices).map(|vertex| self.profile(vertex)).collect()
    }
}

fn table_of(findings: &Findings) -> &Table {
    findings.table.as_ref().expect("these algorithms give a row for each vertex")
}

/// It is exact for counts of vertices, which have 32 bits.
fn first_figure(findings: &Findings, vertex: usize) -> f64 {
    table_of(findings).columns()[0].get(vertex).map_or(0.0, Figure::to_f64)
}

fn whole(arcs: &Arcs, columns: Columns) -> Result<Picture> {
    let numbering = &arcs.numbering;
    let matrix = arcs.matrix.download()?;
    let edges = matrix.iter().filter(|&(i, j, _)| arcs.is_directed() || i < j);
    let link = |(i, j, weight)| Link { ends: [i, j].map(|it| numbering.vertex_at(it)), weight };
    Ok(Picture::Whole {
        vertices: (0..numbering.vertices).map(|vertex| columns.profile(vertex)).collect(),
        edges: edges.map(link).collect(),
    })
}

fn tally_of_degrees(degrees: &PerVertex<u64>) -> Tally {
    let unstored = degrees.len() - degrees.values.len();
    tally(degrees.values.iter().copied(), 0, unstored)
}

fn tally_of_components(engine: &Engine, network: &impl AsNetwork) -> Result<Tally> {
    let found = components(engine, network)?.numbered()?;
    let isolated = found.count - found.sizes.len();
    Ok(tally(found.sizes.iter().map(|&size| size as u64), 1, isolated))
}

/// Counts the values, and `isolated` more that are `value_of_isolated`.
fn tally(values: impl Iterator<Item = u64>, value_of_isolated: u64, isolated: usize) -> Tally {
    let mut tally = Tally::new();
    if isolated > 0 {
        tally.insert(value_of_isolated, isolated as u64);
    }
    values.for_each(|value| *tally.entry(value).or_default() += 1);
    tally
}
