//! Chooses what a drawing shows: the size, colour and text of each disc, and the lines between them.

use super::layout::{CANVAS, Spring};
use super::text::{Names, counted, rounded};
use crate::graph::{Figure, Link, Overview, Picture, Profile};

/// The map keeps so many of each community's links, the heaviest.
pub(super) const LINKS_OF_EACH: usize = 3;

/// It also keeps so many of the heaviest of all.
const LINKS_OF_ALL: usize = 40;

/// The length of an edge between two leaves of one community, in pixels.
const EDGE_LENGTH: f64 = 24.0;

/// How much longer an edge between communities is, for each unit of modularity. That sets communities apart, but
/// only as far as they are distinct.
const STRETCH_BETWEEN: f64 = 2.2;

/// A drawing before it is laid out.
pub(super) struct Scene {
    pub(super) marks: Vec<Mark>,
    pub(super) radii: Vec<f64>,
    pub(super) lines: Vec<Line>,
    /// Whether each disc shows the number of its community.
    pub(super) is_numbered: bool,
    pub(super) has_arrows: bool,
}

/// What a disc stands for.
pub(super) struct Mark {
    pub(super) community: u64,
    pub(super) label: String,
    /// Shown under the pointer.
    pub(super) hint: String,
}

pub(super) struct Line {
    pub(super) spring: Spring,
    pub(super) width: f64,
    pub(super) hint: Option<String>,
}

/// How large discs are.
struct Sizing {
    /// The share of the canvas that they cover together.
    cover: f64,
    least: f64,
    most: f64,
}

impl Scene {
    pub(super) fn new(overview: &Overview, names: Names) -> Self {
        match &overview.picture {
            Picture::Whole { vertices, edges } => Self::whole(overview, vertices, edges, names),
            Picture::Map(links) => Self::map(overview, links, names),
        }
    }

    fn whole(overview: &Overview, vertices: &[Profile], edges: &[Link], names: Names) -> Self {
        let sizing = Sizing { cover: 0.035, least: 3.0, most: 15.0 };
        let mark = |it: &Profile| Mark {
            community: it.community,
            label: names.label(it.vertex),
            hint: format!(
                "{}: degree {}, community {}",
                names.name(it.vertex),
                it.degree,
                it.community
            ),
        };
        let heaviest = heaviest(edges);
        let is_weighted = overview.is_weighted;
        let modularity = overview.findings.get("modularity").map_or(0.0, Figure::to_f64);
        let between = 1.0 + STRETCH_BETWEEN * modularity.clamp(0.0, 0.6);
        let line = |edge: &Link| {
            let [a, b] = edge.ends.map(|end| vertices[end]);
            // The neighbours of a hub need room.
            let crowding = ((a.degree + b.degree) as f64 / 2.0).powf(0.3);
            let apart = if a.community == b.community { 1.0 } else { between };
            Line {
                spring: Spring { ends: edge.ends, length: EDGE_LENGTH * crowding * apart },
                width: if is_weighted { 0.6 + 3.0 * (edge.weight / heaviest).sqrt() } else { 1.1 },
                hint: None,
            }
        };
        Self {
            marks: vertices.iter().map(mark).collect(),
            radii: sizing.radii(vertices.iter().map(|it| it.degree + 1)),
            lines: edges.iter().map(line).collect(),
            is_numbered: false,
            has_arrows: overview.arcs.is_some(),
        }
    }

    fn map(overview: &Overview, links: &[Link], names: Names) -> Self {
        let sizing = Sizing { cover: 0.12, least: 8.0, most: 60.0 };
        let groups = &overview.groups;
        let radii = sizing.radii(groups.iter().map(|group| group.size));
        let marks = groups.iter().zip(0..).map(|(group, community)| Mark {
            community,
            label: names.label(group.hubs[0]),
            hint: format!(
                "Community {community}: {}, around {}",
                counted(group.size, "vertex", "vertices"),
                names.name(group.hubs[0])
            ),
        });
        let heaviest = heaviest(links);
        let line = |link: &Link| {
            let [a, b] = link.ends;
            let strength = (link.weight / heaviest).sqrt();
            let length = 1.5 * (radii[a] + radii[b]) + 40.0 - 20.0 * strength;
            let amount = match (overview.is_weighted, overview.arcs) {
                (true, _) => format!("a weight of {}", rounded(link.weight)),
                (false, Some(_)) => counted(link.weight as u64, "arc", "arcs"),
                (false, None) => counted(link.weight as u64, "edge", "edges"),
            };
            Line {
                spring: Spring { ends: link.ends, length },
                width: 0.8 + 9.0 * strength,
                hint: Some(format!("Between {a} and {b}: {amount}")),
            }
        };
        let lines = backbone(groups.len(), links).iter().map(line).collect();
        Self { marks: marks.collect(), radii, lines, is_numbered: true, has_arrows: false }
    }
}

impl Sizing {
    /// Those of discs whose areas follow these sizes, which are not zero.
    fn radii(&self, sizes: impl Iterator<Item = u64> + Clone) -> Vec<f64> {
        let total = sizes.clone().sum::<u64>() as f64;
        let largest = sizes.clone().max().unwrap_or(1) as f64;
        let area = self.cover * CANVAS[0] * CANVAS[1];
        let unit = (area / total / std::f64::consts::PI).sqrt().min(self.most / largest.sqrt());
        sizes.map(|size| (unit * (size as f64).sqrt()).max(self.least)).collect()
    }
}

/// More than zero, so that it can divide.
fn heaviest(links: &[Link]) -> f64 {
    links.iter().map(|link| link.weight).fold(f64::MIN_POSITIVE, f64::max)
}

/// The heaviest links, those of each group, and any more that keep linked groups connected. In a social network
/// nearly all pairs have a link, and to draw them all would hide the strong ones.
fn backbone(groups: usize, links: &[Link]) -> Vec<Link> {
    let mut links = links.to_vec();
    links.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    let mut seen = vec![0; groups];
    let mut pieces: Vec<usize> = (0..groups).collect();
    let mut place = 0;
    links.retain(|link| {
        place += 1;
        let is_among_heaviest =
            place <= LINKS_OF_ALL || link.ends.iter().any(|&end| seen[end] < LINKS_OF_EACH);
        link.ends.iter().for_each(|&end| seen[end] += 1);
        let [a, b] = link.ends.map(|end| pieces[end]);
        pieces.iter_mut().filter(|piece| **piece == b).for_each(|piece| *piece = a);
        is_among_heaviest || a != b
    });
    links
}
