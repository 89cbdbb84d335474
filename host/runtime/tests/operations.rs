//! Every operation that uses a device, on tiny operands.

use std::fmt::Debug;

use crate::algebra::{Abs, AnyPair, Minus, Plus, PlusPair, PlusTimes, Value};
use crate::graph::{self, Direction, EdgeList, Graph, Network};
use crate::io::columns;
use crate::primitives::tuning::Algorithms;
use crate::{
    Backend, BindSecond, Engine, Format, Mask, Matrix, PerRow, Repeats, Resident, Result, Select,
    Variant, Vector,
};

/// An engine, and operands on the host and on its device.
pub(super) struct Operands {
    pub engine: Engine,
    /// Whole numbers, whose sums are exact in any order.
    host: Matrix<f32>,
    resident: Resident<f32>,
    edges: EdgeList,
    graph: Graph,
    network: Network,
}

impl Operands {
    pub fn on(engine: &Engine) -> Self {
        let edges = vec![[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3], [2, 4], [3, 4], [4, 5]];
        let entries = edges.iter().map(|&[i, j]| (i as usize, j as usize, (i + j) as f32));
        let host = Matrix::from_triplets(6, 6, entries).unwrap();
        // One warp to a block is the quickest to emulate.
        let engine = ["block", "small_block", "pull_block", "push_block"]
            .into_iter()
            .fold(engine.clone(), |engine, name| engine.with_tuning(name, 32));
        let edges = EdgeList::new(6, edges).unwrap();
        let resident = engine.upload(&host);
        let graph = Graph::new(&engine, &edges);
        let network = Network::new(&engine, &edges, Direction::Undirected).unwrap();
        Self { host, resident: resident.unwrap(), edges, network, graph: graph.unwrap(), engine }
    }

    fn square(&self, engine: &Engine) -> Result<String> {
        let u = &self.host;
        entries(engine.mxm(u.structure(), u, u.transposed(), PlusTimes)?)
    }

    /// The square of the resident matrix, surveyed, with these tuning numbers.
    fn squared_with(&self, numbers: &[(&str, u32)]) -> Result<String> {
        let surveyed = self.engine.with_tuning("survey_from", 0);
        let engine = numbers.iter().fold(surveyed, |it, &(name, to)| it.with_tuning(name, to));
        let u = &self.resident;
        entries(engine.mxm(u.structure(), u, u.transposed(), PlusTimes)?.download()?)
    }

    fn vector(&self) -> Result<Vector<f32>> {
        self.engine.upload_vector(&Vector::from_entries(6, [(0, 2.0), (2, 3.0), (4, 5.0)])?)
    }

    /// An assignment that fails must leave its output as it was.
    fn assigned(&self, assign: impl FnOnce(&mut Matrix<f32>) -> Result<()>) -> Result<String> {
        let mut out = self.host.clone();
        assign(&mut out).inspect_err(|_| assert_eq!(out, self.host))?;
        entries(out)
    }

    fn times(&self, a: Format, b: Format) -> Result<String> {
        let [a, b] = [self.host.to_format(a)?, self.host.to_format(b)?];
        entries(self.engine.mxm(b.nonzeros(), &a, &b, PlusTimes)?)
    }
}

/// A name, and a call that gives its result as text.
pub(super) type Operation = (&'static str, fn(&Operands) -> Result<String>);

/// What the CPU gives.
pub(super) fn expected((_, run): Operation) -> String {
    run(&Operands::on(&Engine::new(Backend::Cpu).unwrap())).unwrap()
}

fn text(value: impl Debug) -> Result<String> {
    Ok(format!("{value:?}"))
}

fn list(items: impl Iterator<Item = impl Debug>) -> Result<String> {
    text(items.collect::<Vec<_>>())
}

fn entries<T: Value + Debug>(matrix: Matrix<T>) -> Result<String> {
    list(matrix.iter())
}

pub(super) const PRODUCT: Operation = ("mxm", |it| it.square(&it.engine));

/// These can be split into tiles.
pub(super) const TILEABLE: &[Operation] = &[
    PRODUCT,
    ("mxm by resident rows", |it| it.square(&it.engine.with_variant(Variant::Resident))),
    ("mxm to an iso result", |Operands { engine, resident: u, .. }| {
        entries(engine.mxm(u.structure(), u, u.transposed(), AnyPair)?.download()?)
    }),
    ("mxm_reduce in order", |Operands { engine, host: u, .. }| {
        text(engine.mxm_reduce(u.structure(), u, u.transposed(), PlusTimes)?)
    }),
    ("mxm_reduce by an atomic", |it| text(graph::count_triangles(&it.engine, &it.graph)?)),
    ("reduce", |it| text(it.engine.reduce(&it.host, Plus)?)),
    ("support", |it| entries(graph::support(&it.engine, &it.graph)?.download()?)),
];

/// These are split by rows.
pub(super) const BY_ROWS: &[Operation] = &[
    ("mxm outside a mask", |Operands { engine, host: u, .. }| {
        entries(engine.mxm(!u.structure(), u, u.transposed(), PlusTimes)?)
    }),
    ("sparse × dense", |it| {
        entries(it.engine.mxm(
            Mask::NONE,
            &it.host,
            &Matrix::from_dense(6, 2, vec![2.0; 12])?,
            PlusTimes,
        )?)
    }),
    ("mxv", |it| {
        text(it.engine.mxv(Mask::NONE, &it.host, &it.vector()?, PlusTimes)?.to_entries()?)
    }),
    ("ewise_add", |Operands { engine, host: u, .. }| {
        entries(engine.ewise_add(Mask::NONE, u, u.transposed(), Plus)?)
    }),
    ("apply", |it| {
        entries(it.engine.apply(Mask::NONE, &it.host, BindSecond(Minus, PerRow(&it.vector()?)))?)
    }),
    ("reduce_to_vector", |it| {
        text(it.engine.reduce_to_vector(Mask::NONE, &it.host, Plus)?.to_entries()?)
    }),
];

pub(super) const COMPOSED: &[Operation] = &[
    ("heavy rows", |it| {
        let wide = |step: usize| {
            Matrix::from_triplets(
                6,
                200 * step,
                (0..600).map(|at| (at / 100, (at % 100 + at / 100) * step, 1.0)),
            )
        };
        let engine = &it.engine;
        let row = it.engine.extract(Mask::NONE, &it.host, 1..3, ..)?;
        let row = engine.ewise_add(
            Mask::NONE,
            &row,
            &Matrix::from_triplets(2, 6, [(0, 0, 1.0)])?,
            Plus,
        )?;
        let [strips, sorted] =
            [1, 1 << 20].map(|step| engine.mxm(Mask::NONE, &row, &wide(step)?, PlusTimes));
        Ok(entries(strips?)? + &entries(sorted?)?)
    }),
    ("vxm by atomics", |it| {
        let engine = it.engine.with_tuning("push_few", 0);
        let counts = engine.vxm(Mask::NONE, &it.vector()?, &it.host, PlusPair.of::<u32>())?;
        text((counts.entries()?, counts.to_entries()?))
    }),
    ("vxm by one block", |it| {
        text(it.engine.vxm(Mask::NONE, &it.vector()?, &it.host, PlusTimes)?.to_entries()?)
    }),
    ("writes in place", |it| {
        let engine = &it.engine;
        let entries: Vec<_> = (0..40).map(|at| (at, at as f32)).collect();
        let old = Vector::from_entries(64, entries.iter().copied())?;
        let mut out = engine.to_format(&engine.upload_vector(&old)?, Format::Bitmap)?;
        let places = Vector::from_entries(64, [(1, true), (50, true)])?;
        let new = Vector::from_entries(64, [(50, 2.0)])?;
        // A fault is met once, so after a failure the entries can be read: the old ones, or else the new.
        if let Err(error) = engine.assign(&mut out, places.structure(), &new) {
            assert_eq!(out.to_entries()?, entries);
            return Err(error);
        }
        text(out.to_entries().or_else(|_| out.to_entries())?)
    }),
    ("vxm under a mask", |it| {
        let x = it.vector()?;
        text(it.engine.vxm(!x.structure(), &x, &it.resident, AnyPair)?.to_entries()?)
    }),
    ("ewise_mult", |it| {
        entries(
            it.engine.ewise_mult(it.host.nonzeros(), &it.resident, &it.host, Minus)?.download()?,
        )
    }),
    ("hypersparse union", |it| {
        let a = it.host.to_format(Format::Hypersparse)?;
        entries(it.engine.ewise_add(
            Mask::NONE,
            &a,
            &it.engine.apply(Mask::NONE, &a, Abs)?,
            Plus,
        )?)
    }),
    ("assign", |it| {
        it.assigned(|out| {
            it.engine.assign(
                out,
                (!it.host.structure()).at(&[3, 0], 0..6),
                &it.engine.extract(Mask::NONE, &it.resident, 0..2, ..)?,
            )
        })
    }),
    ("assign a scalar", |it| {
        it.assigned(|out| {
            it.engine.assign(out, it.resident.nonzeros().accumulate(Plus).replace(), 2.0)
        })
    }),
    ("extract", |it| entries(it.engine.extract(Mask::NONE, &it.host, &[2, 0, 2], &[4, 3])?)),
    ("extract by vectors", |Operands { engine, resident, .. }| {
        let rows = engine.upload_vector(&Vector::from_entries(6, [(0, true), (2, true)])?)?;
        let columns = engine.upload_vector(&Vector::from_dense(vec![4, 3, 1])?)?;
        entries(engine.extract(Mask::NONE, resident, &rows, &columns)?.download()?)
    }),
    ("extract from a full matrix", |Operands { engine, .. }| {
        let a = Matrix::from_dense(2, 3, (0..6).collect())?;
        entries(engine.extract(Mask::NONE, &a, &[1, 1, 0], 1..3)?)
    }),
    ("extract repeats", |Operands { engine, resident, .. }| {
        let engine = engine.with_tuning("list_upload_from", 0);
        entries(engine.extract(Mask::NONE, resident, 1..4, &[4, 3, 4])?.download()?)
    }),
    ("diag", |it| text(it.engine.diagonal(&it.engine.diag(&it.vector()?, 1)?, 1)?.to_entries()?)),
    ("to_format", |it| {
        entries(
            it.engine
                .to_format(&it.engine.to_full(&it.resident, 0.0)?, Format::Hypersparse)?
                .download()?,
        )
    }),
    ("transpose by tickets", |it| {
        entries(it.engine.with_tuning("tickets_from", 1).transpose(&it.host)?)
    }),
];

pub(super) const VARIANTS: &[Operation] = &[
    ("surveyed", |it| it.square(&it.engine.with_tuning("survey_from", 0))),
    ("wedges", |it| it.squared_with(&[("wedges_from", 0), ("scattered_from", 0)])),
    ("signed wedges", |it| {
        let signed = [("signatures_from", 0), ("hot_entries", 0)];
        it.squared_with(&[[("wedges_from", 0), ("scattered_from", 0)], signed].concat())
    }),
    ("giant pairs", |it| it.squared_with(&[("giant_from", 3), ("warps", 16), ("part_columns", 1)])),
    ("buckets with every help", |it| {
        let all_zero = [
            "thread_up_to",
            "sieve_up_to",
            "buckets_from_length",
            "buckets_from_work",
            "stored_helps_from",
            "mirrors_from",
            "short",
            "resident_work",
            "resident_entries",
            "order_tasks_from",
        ];
        it.squared_with(&all_zero.map(|name| (name, 0)))
    }),
    ("thread", |it| it.square(&it.engine.with_variant(Variant::Thread))),
    ("sieve", |it| it.square(&it.engine.with_variant(Variant::Sieve))),
    ("merge path", |it| it.square(&it.engine.with_variant(Variant::MergePath))),
    ("hypersparse × bitmap", |it| it.times(Format::Hypersparse, Format::Bitmap)),
    ("bitmap × bitmap", |it| it.times(Format::Bitmap, Format::Bitmap)),
    ("full × full", |it| {
        let a = Matrix::from_dense(6, 8, vec![2_u32; 48])?;
        let c = it.engine.mxm(it.resident.structure(), &a, a.transposed(), PlusTimes)?;
        text(it.engine.reduce(&c, Plus)?)
    }),
];

pub(super) const PREPARATION: &[Operation] = &[
    ("upload", |it| entries(it.engine.upload(&it.host)?.download()?)),
    ("upload_managed", |it| entries(it.engine.upload_managed(&it.host)?.download()?)),
    ("build", |it| {
        let twice = it.host.iter().chain(it.host.iter());
        entries(it.engine.build(1000, 6, twice, Repeats::merge(Plus))?.download()?)
    }),
    ("transpose", |it| entries(it.engine.transpose(&it.host)?)),
    ("select", |it| entries(it.engine.select(&it.host, Select::AtLeast(4.0))?)),
    ("kronecker", |it| entries(it.engine.kronecker(Mask::NONE, &it.host, &it.resident, Plus)?)),
    ("resize", |it| {
        let mut resized = it.resident.clone();
        it.engine.resize(&mut resized, 3, 9)?;
        entries(resized.download()?)
    }),
    ("single writes", |it| {
        let mut edited = it.engine.upload(&it.host)?;
        edited.set(0, 0, 7.0)?;
        edited.remove(0, 1)?;
        entries(edited.download()?)
    }),
    ("relabel", |it| entries(it.engine.relabel_by_degree(&it.resident)?.0.download()?)),
    ("Graph::new", |it| entries(Graph::new(&it.engine, &it.edges)?.upper().download()?)),
    ("Graph::from_resident", |it| {
        text(Graph::from_resident(&it.engine, &it.engine.upload_edges(&it.edges)?)?)
    }),
];

pub(super) const ALGORITHMS: &[Operation] = &[
    ("Network::from_matrix", |it| {
        text(Network::from_matrix(&it.engine, &it.host, Direction::Undirected)?)
    }),
    ("Network::from_untyped", |it| {
        let weights = it.resident.clone().into();
        let network = Network::from_untyped(&weights, graph::Zeros::Gaps, Direction::Undirected)?;
        let listing = network.listing()?;
        text((&listing.edges, &listing.weights, network.simple(&it.engine)?))
    }),
    ("number_vectors", |it| {
        let ids = it.engine.upload(&Matrix::from_dense(1, 3, vec![7, -1, i64::MAX])?)?.into();
        let numbered = columns::number_vectors(&it.engine, [&ids, &ids])?.expect("one type");
        let (network, _) = numbered.into_network(Direction::Directed, None)?;
        entries(network.adjacency(&it.engine)?.download()?)
    }),
    ("number_integers", |it| {
        let ids = || [Box::new(&[7, -1, i64::MAX][..]) as _].into_iter().collect();
        let engine = it.engine.with_setting(Algorithms::build_on_device_from, 0);
        let numbered = columns::number_integers(&engine, &[ids(), ids()])?.expect("one type");
        let (network, _) = numbered.into_network(Direction::Directed, None)?;
        entries(network.adjacency(&it.engine)?.download()?)
    }),
    ("bfs", |it| text(graph::bfs(&it.engine, &it.network, 5)?.distances()?.to_entries()?)),
    ("shortest_paths", |it| text(graph::shortest_paths(&it.engine, &it.network, 5)?.to_entries()?)),
    ("betweenness", |it| {
        let settings = graph::Betweenness { sources: Some(vec![5]), ..Default::default() };
        let scores = graph::betweenness(&it.engine, &it.network, &settings)?.to_dense(0.0)?;
        list(scores.into_iter().map(|score| (1e6 * score).round()))
    }),
    ("closeness", |it| {
        text(graph::closeness(&it.engine, &it.network, &Default::default())?.to_entries()?)
    }),
    ("components", |it| text(graph::components(&it.engine, &it.network)?.numbered()?.sizes)),
    ("strong_components", |it| {
        let rings = EdgeList::new(6, vec![[0, 1], [1, 2], [2, 0], [2, 3], [3, 4], [4, 5], [5, 3]])?;
        let network = Network::new(&it.engine, &rings, Direction::Directed)?;
        text(graph::strong_components(&it.engine, &network)?.numbered()?.sizes)
    }),
    ("spanning_forest", |it| {
        let engine = it.engine.with_tuning("spanning_band", 0);
        let forest = graph::spanning_forest(&engine, &it.network, &Default::default())?;
        list(forest.edges()?.iter())
    }),
    ("communities", |it| {
        let engine = it.engine.with_tuning("community_block", 32);
        let engine = engine.with_tuning("community_most_passes", 1);
        let found = graph::communities(&engine, &it.network, &Default::default())?;
        text((found.numbered()?.sizes, found.modularity))
    }),
    ("attention", |Operands { engine, .. }| {
        let engine = engine.with_tuning("layer_block", 32).with_tuning("layer_longest", 1);
        let adjacency = engine.adjacency(&[0, 1, 1], &[0, 0, 1], [2, 2])?;
        let x = Matrix::from_dense(2, 1, vec![2.0_f32, 4.0])?;
        let settings = crate::Attention::new(1, crate::Scoring::ScaledDot(0.0));
        let attended = engine.attention(&adjacency, [&x, &x, &x], settings)?;
        let [.., of_values] = engine.attention_gradients(&attended, &x)?;
        text((attended.result.into_dense()?, of_values.into_dense()?))
    }),
    ("core_numbers", |it| list(graph::core_numbers(&it.engine, &it.network)?.iter())),
    ("recommend", |it| {
        text(graph::recommend(&it.engine, &it.network, graph::Score::Common, 1, None)?)
    }),
];

pub(super) const MEASURES: &[Operation] = &[
    ("triangles_by_edge", |it| list(graph::triangles_by_edge(&it.engine, &it.graph)?.iter())),
    ("clustering", |it| text(graph::clustering(&it.engine, &it.graph)?)),
    ("ktruss", |it| list(graph::ktruss(&it.engine, &it.graph, 3)?.edges.iter())),
    ("largest_truss", |it| list(graph::largest_truss(&it.engine, &it.graph)?.edges.iter())),
    ("jaccard", |it| list(graph::jaccard(&it.engine, &it.graph)?.iter())),
    ("jaccard_of_pairs", |it| text(graph::jaccard_of_pairs(&it.engine, &it.graph, &[(0, 4)])?)),
];
