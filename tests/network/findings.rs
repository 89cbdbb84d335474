//! The named columns and summaries, which the command and Python show.

use warpblas::Engine;
use warpblas::graph::Figure::{self, Count, Real};
use warpblas::graph::{
    Algorithm, Bfs, Direction, EdgeList, Findings, Listing, Network, PageRank, Recommend, Stats,
    TrussNumbers,
};

use crate::scene::{Merge, POSITIVE, on_scenes, scenes};

on_every_backend!(
    stats_agree_with_the_oracle,
    a_table_of_distances_has_only_the_vertices_reached,
    settings_choose_the_rows,
    giving_up_is_reported_unless_the_rounds_were_set,
);

fn paw(vertices: usize) -> Network {
    let edges = EdgeList::new(vertices, vec![[1, 2], [1, 3], [2, 3], [3, 4]]).unwrap();
    Network::from_listing(Listing::new(edges, Direction::Undirected))
}

fn rows(found: &Findings) -> Vec<(Vec<usize>, Vec<Figure>)> {
    let table = found.table.as_ref().unwrap();
    table.rows().map(|row| (row.vertices().collect(), table.figures(row).collect())).collect()
}

fn stats_agree_with_the_oracle(engine: &Engine) {
    on_scenes(engine, scenes(40, POSITIVE), Merge::Sum, |_, engine, network, expected| {
        let simple = expected.simple();
        let found = Stats.run(engine, network).unwrap();
        assert_eq!(found.get("edges"), Some(simple.edges().len().into()));
        assert_eq!(found.get("triangles"), Some(Count(simple.triangles())));
        assert_eq!(found.get("components"), Some(simple.components().len().into()));

        let cores = simple.core_numbers();
        let triangles = simple.triangles_by_vertex();
        let clustering = simple.clustering();
        let rows = rows(&found);
        assert_eq!(rows.len(), expected.vertices);
        for (vertex, (key, figures)) in rows.into_iter().enumerate() {
            assert_eq!((key, figures[0]), (vec![vertex], simple.neighbours[vertex].len().into()));
            let rest = [Count(cores[vertex]), Count(triangles[vertex]), Real(clustering[vertex])];
            assert_eq!(figures[2..], rest);
        }
    });
}

fn a_table_of_distances_has_only_the_vertices_reached(engine: &Engine) {
    for vertices in [6, 4_000_000_000] {
        let mut settings = Bfs::default();
        settings.source = 4;
        let found = settings.run(engine, &paw(vertices)).unwrap();
        let expected = [(1, 2), (2, 2), (3, 1), (4, 0)];
        assert_eq!(
            rows(&found),
            expected.map(|(vertex, steps)| (vec![vertex], vec![Count(steps)]))
        );
        assert_eq!([found.get("reached"), found.get("depth")], [4, 2].map(|it| Some(Count(it))));
        assert!(found.histogram().unwrap().bins().eq([("0", 1), ("1", 1), ("2-3", 2)]));
    }
}

fn settings_choose_the_rows(engine: &Engine) {
    let mut trusses = TrussNumbers::default();
    trusses.k = Some(3);
    let triangle = [[1, 2], [1, 3], [2, 3]].map(|edge| (edge.to_vec(), vec![Count(3)]));
    assert_eq!(rows(&trusses.run(engine, &paw(5)).unwrap()), triangle);

    let mut links = Recommend::default();
    links.per_vertex = 1;
    links.vertices = Some(vec![4, 2, 4]);
    let best = [[4, 1], [2, 4]].map(|pair| (pair.to_vec(), vec![Real(0.5)]));
    assert_eq!(rows(&links.run(engine, &paw(5)).unwrap()), best);
}

fn giving_up_is_reported_unless_the_rounds_were_set(engine: &Engine) {
    let mut settings = PageRank::default();
    settings.most_rounds = 2;
    assert_eq!(settings.run(engine, &paw(5)).unwrap().unconverged.map(|it| it.rounds), Some(2));
    settings.rounds = Some(2);
    assert_eq!(settings.run(engine, &paw(5)).unwrap().unconverged, None);
}
