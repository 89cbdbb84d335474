//! Trusses that lose a few edges in each of many rounds.

use warpblas::graph::{self, EdgeList, Generator, Graph};
use warpblas::{Backend, Engine};

use crate::measures::{assert_trusses, oracle_of};
use crate::setup::complete;

on_every_backend!(
    a_tube_unravels_up_to_a_clique,
    peeling_agrees_with_the_oracle_however_it_is_tuned,
    levels_at_which_no_edge_goes_are_passed,
);

/// Points joined to those 1, 4 and 5 further on, each made into `twins` that are not joined.
fn tube(points: u32, twins: u32) -> Vec<[u32; 2]> {
    let links = (0..points).flat_map(|u| [1, 4, 5].map(|step| [u, u + step]));
    let twinned = |[u, v]: [u32; 2]| {
        (0..twins * twins).map(move |pair| [u * twins + pair / twins, v * twins + pair % twins])
    };
    links.filter(|&[_, v]| v < points).flat_map(twinned).collect()
}

fn list(edges: Vec<[u32; 2]>) -> EdgeList {
    let last = edges.iter().flatten().max().unwrap();
    EdgeList::new(*last as usize + 1, edges).unwrap()
}

fn a_tube_unravels_up_to_a_clique(engine: &Engine) {
    for (twins, k) in [(1, 4), (8, 18)] {
        let clique = complete(k).into_iter().map(|ends| ends.map(|end| end + 60 * twins - 1));
        let graph =
            Graph::new(engine, &list([tube(60, twins), clique.collect()].concat())).unwrap();
        let in_clique = (k * (k - 1) / 2) as usize;
        let k = u64::from(k);
        assert_eq!(graph::ktruss(engine, &graph, k).unwrap().edges.len(), in_clique);
        let numbers = graph::truss_numbers(engine, &graph).unwrap();
        assert_eq!(numbers.iter().filter(|edge| edge.2 >= k).count(), in_clique);
    }
}

fn peeling_agrees_with_the_oracle_however_it_is_tuned(engine: &Engine) {
    let cramped = [("block", 32), ("peel_threads", 96), ("peel_rounds", 1), ("peel_waste", 1)];
    let cramped =
        cramped.iter().fold(engine.clone(), |engine, &(name, to)| engine.with_tuning(name, to));
    let far_apart = [complete(7), tube(12, 2), vec![[5, 900]]].concat();
    for edges in [Generator::Kron(7).edges(3).unwrap(), list(far_apart), list(tube(20, 3))] {
        for engine in [engine, &cramped] {
            assert_trusses(engine, &Graph::new(engine, &edges).unwrap(), &oracle_of(&edges));
        }
    }
}

fn levels_at_which_no_edge_goes_are_passed(engine: &Engine) {
    let graph = Graph::new(engine, &list([complete(90), vec![[0, 90], [1, 90]]].concat())).unwrap();
    let numbers = graph::truss_numbers(engine, &graph).unwrap();
    assert!(numbers.iter().all(|(_, v, k)| k == if v == 90 { 3 } else { 90 }));
}

#[test]
fn a_longer_tube_takes_more_rounds_but_few_counts_of_support() {
    let engine = Engine::new(Backend::Emulator).unwrap();
    let [short, long] = [80, 800].map(|points| {
        let graph = Graph::new(&engine, &list(tube(points, 1))).unwrap();
        let (truss, profile) = engine.profile(|| graph::ktruss(&engine, &graph, 4)).unwrap();
        assert!(truss.edges.is_empty());
        let launches = |name| profile.kernels.iter().filter(|it| it.0.starts_with(name)).count();
        [launches("dot_"), launches("peel_round")]
    });
    assert!(10 * long[0] < long[1] && long[1] > 4 * short[1], "{short:?} {long:?}");
}
