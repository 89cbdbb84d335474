//! The report's page, read back as text.

use std::collections::BTreeMap;

use warpblas::graph::{
    Algorithm, Communities, Direction, EdgeList, Listing, Network, Stats, report,
};
use warpblas::io::{AttributeValues, Labels, Page, VertexIds};
use warpblas::{Backend, Engine};

use crate::backends::engine;
use crate::scene::{Merge, POSITIVE, on_scenes, scenes};

on_every_backend!(a_large_graph_gets_a_map_of_its_communities);

fn listed(vertices: usize, edges: Vec<[u32; 2]>, direction: Direction) -> Listing {
    Listing::new(EdgeList::new(vertices, edges).unwrap(), direction)
}

fn page(engine: &Engine, network: &Network) -> String {
    let overview = report(engine, network, &Communities::default()).unwrap();
    let ids = Labels::consecutive(network.vertices());
    Page::new(&overview, &ids, "A graph").unwrap().html().to_owned()
}

/// All that stands after each `start`, up to the next `end`.
fn between<'a>(text: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    text.split(start).skip(1).map(|rest| rest.split_once(end).unwrap().0).collect()
}

/// The cells of the first table in the section with this heading.
fn table(page: &str, heading: &str) -> Vec<Vec<String>> {
    let text = |cell: &str| cell.split('<').map(|it| it.split_once('>').unwrap().1).collect();
    let cells = |row| between(row, "<td", "</td>").into_iter().map(text).collect();
    let section = between(page, &format!("<h2>{heading}</h2>"), "</section>")[0];
    let body = between(section, "<tbody>", "</tbody>").concat();
    between(&body, "<tr>", "</tr>").into_iter().map(cells).collect()
}

fn number(cell: &str) -> f64 {
    cell.replace([',', '%'], "").replace("&lt;", "").replace("&gt;", "").parse().unwrap()
}

/// Each row of a chart must count the values in its range, and the rows must count all.
fn assert_charts(page: &str, heading: &str, values: &[usize]) {
    let mut total = 0;
    for row in table(page, heading) {
        let (least, most) = row[0].split_once('–').unwrap_or((&row[0], &row[0]));
        let range = number(least) as usize..=number(most) as usize;
        let count = values.iter().filter(|value| range.contains(value)).count();
        assert_eq!(number(&row[1]) as usize, count, "{heading}: {row:?}");
        total += count;
    }
    assert_eq!(total, values.len(), "{heading}");
}

#[test]
fn the_page_agrees_with_the_oracle() {
    let scenes = scenes(40, POSITIVE);
    on_scenes(engine(Backend::Cpu), scenes, Merge::Sum, |scene, engine, network, expected| {
        let page = page(engine, network);
        assert!(!page.contains("NaN") && !page.contains("inf"));

        let simple = expected.simple();
        let mut degrees = vec![0; network.vertices()];
        for (u, v) in simple.edges() {
            degrees[u] += 1;
            degrees[v] += 1;
        }
        assert_charts(&page, "Degree distribution", &degrees);
        let sizes: Vec<_> = simple.components().iter().map(|it| it.len()).collect();
        assert_charts(&page, "Sizes of the components", &sizes);

        let mut by_degree: Vec<_> = (0..degrees.len()).collect();
        by_degree.sort_by_key(|&vertex| std::cmp::Reverse(degrees[vertex]));
        let top = table(&page, "Top vertices by degree");
        assert!(
            top.iter().map(|row| number(&row[0]) as usize).eq(by_degree.iter().copied().take(10))
        );

        let found = Communities::default().run(engine, network).unwrap().table.unwrap();
        let label = |row| found.figures(row).next().unwrap().to_f64() as usize;
        let labels: Vec<_> = found.rows().map(label).collect();
        let mut edges = BTreeMap::new();
        for (at, (u, v)) in scene.edges.iter().enumerate().filter(|(_, (u, v))| u != v) {
            let ends = if scene.is_directed { [u, v] } else { [u.min(v), u.max(v)] };
            let weight = edges.entry(ends).or_insert(0.0);
            *weight = scene.weights.as_ref().map_or(1.0, |weights| *weight + weights[at]);
        }
        for (community, row) in table(&page, "Communities").iter().enumerate() {
            let is_member = |vertex: &usize| labels[*vertex] == community;
            let members: Vec<_> = by_degree.iter().filter(|it| is_member(it)).collect();
            assert_eq!(number(&row[1]) as usize, members.len());
            assert!(row[4].split(" · ").eq(members.iter().take(3).map(|it| it.to_string())));
            let with_ends = |count| {
                let has =
                    |ends: &[usize; 2]| ends.iter().filter(|it| is_member(it)).count() == count;
                edges.iter().filter(|(ends, _)| has(ends)).map(|it| it.1).sum::<f64>()
            };
            let inside = with_ends(2) / (with_ends(2) + with_ends(1)).max(f64::MIN_POSITIVE);
            assert!((number(&row[3]) - 100.0 * inside).abs() <= 0.1, "{row:?}");
        }

        if network.vertices() <= 500 {
            assert_eq!(page.matches("<circle").count(), network.vertices());
            assert_eq!(page.matches("<path").count(), edges.len());
        }
    });
}

/// Three cliques among isolated vertices. Arcs lead each way between the first two, and one to the third.
fn a_large_graph_gets_a_map_of_its_communities(engine: &Engine) {
    let clique =
        |first: u32, end: u32| (first..end).flat_map(move |u| (first..u).map(move |v| [u, v]));
    let mut edges: Vec<_> = clique(0, 9).chain(clique(10, 18)).chain(clique(20, 27)).collect();
    let mut weights = vec![1.0; edges.len()];
    edges.extend([[3, 12], [12, 3], [12, 25]]);
    weights.extend([0.5, 0.25, 2.0]);
    let mut listing = listed(4_000_000_000, edges, Direction::Directed);
    listing.weights = Some(weights);

    let page = page(engine, &Network::from_listing(listing));
    assert_eq!(
        between(&page, "<title>", "</title>"),
        [
            "A graph",
            "Between 1 and 2: a weight of 2",
            "Between 0 and 1: a weight of 0.750",
            "Community 0: 9 vertices, around 3",
            "Community 1: 8 vertices, around 12",
            "Community 2: 7 vertices, around 25",
        ]
    );
    assert_eq!(table(&page, "Communities")[0], ["0", "9", "&lt;0.1%", "98.0%", "3 · 0 · 1"]);
    assert_eq!(table(&page, "Sizes of the components")[0][..2], ["1", "3,999,999,976"]);
}

#[test]
fn the_fullest_drawing_with_the_longest_names_stays_under_two_megabytes() {
    let arcs = (0..500).flat_map(|u| (1..=16).map(move |step| [u, (u + step) % 500]));
    let network = Network::from_listing(listed(500, arcs.collect(), Direction::Directed));
    let overview = report(engine(Backend::Cpu), &network, &Communities::default()).unwrap();
    // No character grows more by its escape.
    let long = "\"".repeat(5000);
    let names: Vec<_> = (0..500).map(|vertex| format!("{long}{vertex}{long}")).collect();
    let ids = VertexIds::listed(AttributeValues::Texts(&names));
    let page = Page::new(&overview, ids, &long.repeat(100)).unwrap();
    assert_eq!(page.html().matches("<path").count(), 8000);
    assert!(page.html().len() < 2_000_000, "{} bytes", page.html().len());
}

#[test]
fn graphs_without_edges_get_a_page() {
    for (vertices, discs) in [(0, 0), (1, 1), (501, 0)] {
        let network = Network::from_listing(listed(vertices, vec![], Direction::Undirected));
        let page = page(engine(Backend::Cpu), &network);
        assert!(page.contains("No community has more than one vertex.") && !page.contains("NaN"));
        assert_eq!(page.matches("<circle").count(), discs);
    }
}

#[test]
fn the_summary_is_that_of_stats_and_communities() {
    let engine = engine(Backend::Cpu);
    let network = Network::from_listing(listed(5, vec![[0, 1], [2, 3]], Direction::Undirected));
    let overview = report(engine, &network, &Communities::default()).unwrap();
    let (first, rest) = overview.findings.summary.split_last_chunk::<2>().unwrap();
    assert_eq!(first, Stats.run(engine, &network).unwrap().summary);
    let rest = rest.each_ref().map(|fact| (fact.name, fact.figure.to_f64()));
    assert_eq!(rest, [("communities", 3.0), ("modularity", 0.5)]);

    let error = Page::new(&overview, &Labels::consecutive(4), "").unwrap_err();
    assert!(error.to_string().contains("4 ids for 5 vertices"), "{error}");
}
