//! A second opinion on graphs too large for the oracle: each fused algorithm, written on the public operations.

use warpblas::algebra::{AnyPair, Lor, Min, MinFirst, MinPlus, NotEqual, PlusPair};
use warpblas::graph::{self, Direction, Generator, Network};
use warpblas::{Backend, Engine, Mask, Repeats, Resident, Result, Select, Vector};

const ALL: Mask = Mask::NONE;

on_every_backend!(fused_algorithms_give_what_the_public_operations_do);

fn levels(engine: &Engine, a: &Resident<f64>, source: usize) -> Result<Vector<u64>> {
    let mut levels = Vector::new(a.rows())?;
    let mut frontier = Vector::from_entries(a.rows(), [(source, true)])?;
    for depth in 0_u64.. {
        if frontier.is_empty()? {
            break;
        }
        engine.assign(&mut levels, frontier.structure(), depth)?;
        frontier = engine.vxm(!levels.structure(), &frontier, a, AnyPair)?;
    }
    Ok(levels)
}

/// Lowers the values by `step` until none changes.
fn settled(
    engine: &Engine,
    mut values: Vector<f64>,
    step: impl Fn(&Vector<f64>) -> Result<Vector<f64>>,
) -> Result<Vec<(usize, f64)>> {
    loop {
        let next = engine.ewise_add(ALL, &values, &step(&values)?, Min)?;
        if next.entries()? == values.entries()?
            && !engine.reduce(&engine.ewise_mult(ALL, &next, &values, NotEqual)?, Lor)?
        {
            return values.to_entries();
        }
        values = next;
    }
}

fn cores(engine: &Engine, a: &Resident<f64>) -> Result<Vec<u64>> {
    let mut cores = Vector::iso_full(a.rows(), 0_u64)?;
    let mut left = Vector::iso_full(a.rows(), 1.0)?;
    let mut k = 1;
    while !left.is_empty()? {
        let degrees = engine.mxv(left.structure(), a, &left, PlusPair.of::<f64>())?;
        let staying = engine.select(&degrees, Select::AtLeast(k as f64))?;
        if staying.entries()? == left.entries()? {
            k = engine.reduce(&staying, Min)? as u64;
            engine.assign(&mut cores, staying.structure(), k)?;
            k += 1;
        }
        left = staying;
    }
    cores.to_dense(0)
}

fn compare(engine: &Engine, generator: Generator, direction: Direction) -> Result<()> {
    let edges = generator.edges(1)?;
    let weights: Vec<f64> = edges.drawn_weights()?.iter().map(|weight| weight / 7.0).collect();
    let network = &Network::weighted(engine, &edges, direction, &weights, Repeats::merge(Min))?;
    let a = &network.adjacency(engine)?;
    let source = edges.iter().next().unwrap().0;
    assert!(
        graph::bfs(engine, network, source)?.distances()?.to_entries()?
            == levels(engine, a, source)?.to_entries()?
    );

    let distances = settled(engine, Vector::from_entries(a.rows(), [(source, 0.0)])?, |it| {
        engine.vxm(ALL, it, a, MinPlus)
    })?;
    assert!(graph::shortest_paths(engine, network, source)?.to_entries()? == distances);
    if direction == Direction::Undirected {
        let own = Vector::from_dense((0..a.rows()).map(|vertex| vertex as f64).collect())?;
        let smallest = graph::components(engine, network)?.smallest_vertices()?.to_entries()?;
        assert!(smallest.into_iter().map(|it| (it.0, it.1 as f64)).eq(settled(
            engine,
            own,
            |it| engine.vxm(ALL, it, a, MinFirst)
        )?));
        assert!(
            graph::core_numbers(engine, network)?
                .iter()
                .map(|it| it.1)
                .eq(cores(engine, &engine.select(a, Select::OffDiagonal)?)?)
        );
    }
    Ok(())
}

fn fused_algorithms_give_what_the_public_operations_do(engine: &Engine) {
    let scale = if engine.usage().backend == Backend::Emulator { 8 } else { 14 };
    for generator in [Generator::Kron(scale), Generator::Urand(scale), Generator::Mesh(scale - 2)] {
        for direction in [Direction::Directed, Direction::Undirected] {
            compare(engine, generator, direction).unwrap();
        }
    }
}
