//! The parts of the page, and their words.

use maud::{Markup, html};

use super::bars::{Counted, bars};
use super::drawing::drawing;
use super::scene::{LINKS_OF_EACH, Scene};
use super::text::{COLOURS, Names, colour, counted, grouped, percent, rounded};
use crate::graph::{Figure, Group, Overview, Picture, Profile};

/// The facts at the top of the page.
const HEADLINES: [(&str, &str); 4] = [
    ("vertices", "Vertices"),
    ("edges", "Edges"),
    ("components", "Components"),
    ("communities", "Communities"),
];

/// The other facts, with their headings and meanings.
const MEASURES: [[&str; 3]; 8] = [
    ["density", "Density", "The share of all pairs of vertices that are linked"],
    ["max_degree", "Highest degree", "The most neighbours that a vertex has"],
    ["largest_component", "Largest component", "The most vertices that paths connect"],
    ["triangles", "Triangles", "Sets of three vertices that are all linked"],
    [
        "average_clustering",
        "Average clustering",
        "How often two neighbours of a typical vertex are linked",
    ],
    ["transitivity", "Transitivity", "The same over all pairs of neighbours, so hubs count more"],
    ["max_core", "Highest core", "The least degree within the most tightly knit set"],
    ["modularity", "Modularity", "How distinct the communities are, from 0 for chance to 1"],
];

#[derive(Clone, Copy)]
pub(super) struct Sections<'a> {
    pub(super) overview: &'a Overview,
    pub(super) names: Names<'a>,
}

impl Sections<'_> {
    /// One of the summary's whole numbers.
    pub(super) fn count(self, fact: &str) -> u64 {
        match self.overview.findings.get(fact) {
            Some(Figure::Count(count)) => count,
            _ => 0,
        }
    }

    fn figure(self, fact: &str) -> String {
        match self.overview.findings.get(fact) {
            Some(Figure::Real(real)) => rounded(real),
            _ => grouped(self.count(fact)),
        }
    }

    fn share_of_vertices(self, count: u64) -> String {
        percent(count as f64, self.count("vertices") as f64)
    }

    pub(super) fn opening(self) -> String {
        let weights = if self.overview.is_weighted { "with" } else { "without" };
        match self.overview.arcs {
            Some(arcs) => {
                format!(
                    "A directed graph of {}, {weights} weights",
                    counted(arcs as u64, "arc", "arcs")
                )
            }
            None => format!("An undirected graph {weights} weights"),
        }
    }

    pub(super) fn headlines(self) -> Markup {
        html! {
            dl.headlines {
                @for (fact, heading) in HEADLINES {
                    div { dt { (heading) } dd { (self.figure(fact)) } }
                }
            }
        }
    }

    pub(super) fn communities(self) -> Markup {
        let scene = Scene::new(self.overview, self.names);
        let groups = &self.overview.groups;
        html! {
            section {
                h2 { "Communities" }
                @if !scene.marks.is_empty() {
                    figure {
                        (drawing(&scene, self.overview.settings.seed, self.description()))
                        figcaption { (self.caption(&scene)) }
                    }
                }
                @if groups.is_empty() {
                    p.note { "No community has more than one vertex." }
                } @else {
                    (self.table_of_groups(&groups[..groups.len().min(COLOURS as usize)]))
                }
            }
        }
    }

    fn description(self) -> &'static str {
        match self.overview.picture {
            Picture::Whole { .. } => "The whole graph, coloured by community",
            Picture::Map(_) => "A map of the largest communities and their links",
        }
    }

    fn caption(self, scene: &Scene) -> Markup {
        let groups = &self.overview.groups;
        let amount = if self.overview.is_weighted { "weight" } else { "edges" };
        html! {
            @match &self.overview.picture {
                Picture::Whole { .. } => {
                    "The whole graph. A vertex's size shows its degree, and its colour its community."
                    @if self.count("communities") > COLOURS {
                        " All but the " (COLOURS) " largest communities are grey."
                    }
                    @if self.overview.is_weighted { " Heavier edges are wider." }
                }
                Picture::Map(links) => {
                    @if (groups.len() as u64) < self.count("communities") {
                        "The largest " (groups.len()) " of " (self.figure("communities"))
                        " communities, with "
                        (self.share_of_vertices(groups.iter().map(|group| group.size).sum()))
                        " of the vertices, and the links among them. "
                    }
                    "A disc is a community: its area shows its size, and the name beside it is its "
                    "best-connected vertex. "
                    @if links.is_empty() {
                        "No edge joins two of them."
                    } @else {
                        "The wider a line, the more " (amount) " between two communities."
                    }
                    @if scene.lines.len() < links.len() {
                        " Of " (links.len()) " links, " (scene.lines.len()) " are drawn, with the "
                        (LINKS_OF_EACH) " strongest of each community."
                    }
                }
            }
        }
    }

    fn table_of_groups(self, groups: &[Group]) -> Markup {
        let inside = if self.overview.is_weighted { "Weight inside" } else { "Edges inside" };
        html! {
            table.groups {
                thead {
                    tr {
                        th { "No." }
                        th.figure { "Vertices" }
                        th.figure.wide { "Share" }
                        th.figure { (inside) }
                        th.hubs { "Best connected" }
                    }
                }
                tbody {
                    @for (group, number) in groups.iter().zip(0..) {
                        tr {
                            td { (badge(number)) }
                            td.figure { (grouped(group.size)) }
                            td.figure.quiet.wide { (self.share_of_vertices(group.size)) }
                            td.figure { (percent(group.inside, group.inside + group.leaving)) }
                            td.hubs {
                                @for (place, &hub) in group.hubs.iter().enumerate() {
                                    @if place > 0 { span.quiet { " · " } }
                                    bdi { (self.names.name(hub)) }
                                }
                            }
                        }
                    }
                }
            }
        }
    }

    pub(super) fn top_vertices(self) -> Markup {
        let Overview { by_degree, by_rank, .. } = self.overview;
        html! {
            div.pair {
                section {
                    h2 { "Top vertices by degree" }
                    p.note { "Those with the most neighbours." }
                    (self.table_of_vertices(by_degree))
                }
                section {
                    h2 { "Top vertices by PageRank" }
                    p.note { "Those where a random walk spends the most time." }
                    (self.table_of_vertices(by_rank))
                }
            }
        }
    }

    fn table_of_vertices(self, profiles: &[Profile]) -> Markup {
        html! {
            table {
                thead {
                    tr {
                        th { "Vertex" }
                        th.figure { "Degree" }
                        th.figure { "PageRank" }
                        th.figure { "Community" }
                    }
                }
                tbody {
                    @for it in profiles {
                        tr {
                            td.name { bdi { (self.names.name(it.vertex)) } }
                            td.figure { (grouped(it.degree)) }
                            td.figure { (rounded(it.rank)) }
                            td.figure { (badge(it.community)) }
                        }
                    }
                }
            }
        }
    }

    pub(super) fn distributions(self) -> Markup {
        let mean = 2.0 * self.count("edges") as f64 / self.count("vertices").max(1) as f64;
        html! {
            div.pair {
                section {
                    h2 { "Degree distribution" }
                    p.note { "The mean degree is " (rounded(mean)) "." }
                    (bars(&self.overview.degrees, Counted::VerticesByDegree))
                }
                section {
                    h2 { "Sizes of the components" }
                    p.note { "Bars show the share of the vertices at each size." }
                    (bars(&self.overview.component_sizes, Counted::ComponentsBySize))
                }
            }
        }
    }

    pub(super) fn summary(self) -> Markup {
        html! {
            section {
                h2 { "Summary" }
                dl.measures {
                    @for [fact, heading, meaning] in MEASURES {
                        div {
                            dt { (heading) }
                            dd.figure { (self.figure(fact)) }
                            dd.note { (meaning) }
                        }
                    }
                }
            }
        }
    }

    pub(super) fn methods(self) -> Markup {
        let settings = &self.overview.settings;
        html! {
            "Edges, degrees, components, triangles and cores are those of the simple graph, without "
            "direction, weights or loops. PageRank follows any direction and weights. Communities "
            "take any weights, and were found by the method “" (settings.method) "” with resolution "
            (rounded(settings.resolution)) " and seed " (settings.seed) ". “Inside” is the share of a "
            "community's edges that have both ends in it. Made by warpblas "
            (env!("CARGO_PKG_VERSION")) "."
        }
    }
}

/// The number of a community, in its colour.
fn badge(community: u64) -> Markup {
    html! { span class={ "badge " (colour(community)) } { (community) } }
}
