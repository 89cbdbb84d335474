//! Threads share one engine through many calls of every kind.

use warpblas::algebra::{Plus, PlusTimes};
use warpblas::graph::{self, EdgeList, Generator, Graph};
use warpblas::{Backend, Engine, Matrix, Resident, Result, Select};

use crate::inputs::skewed;

const KINDS: usize = 10;

/// An engine, and operands on the host and on its device.
struct Workload {
    engine: Engine,
    edges: EdgeList,
    graph: Graph,
    host: Matrix<u64>,
    resident: Resident<u64>,
}

impl Workload {
    fn new(backend: Backend, scale: u32) -> Result<Self> {
        let engine = Engine::new(backend)?;
        let edges = Generator::Kron(scale).edges(2)?;
        let host = skewed(scale, |random| random.u64(1..100));
        let graph = Graph::new(&engine, &edges)?;
        let resident = engine.upload(&host)?;
        Ok(Self { engine, edges, graph, host, resident })
    }

    fn call(&self, kind: usize) -> Result<Matrix<u64>> {
        let Self { engine, edges, graph, host, resident } = self;
        let scalar = |value| Matrix::from_dense(1, 1, vec![value]);
        let square =
            |on: &Engine| on.mxm(resident.structure(), resident, host.transposed(), PlusTimes);
        match kind {
            0 => engine.upload(host)?.download(),
            1 => square(engine)?.download(),
            2 => square(&engine.with_variant(warpblas::Variant::Resident))?.download(),
            3 => {
                let half = host.entries() as u32 / 2;
                square(&engine.with_tuning("tile_positions", half))?.download()
            }
            4 => scalar(engine.mxm_reduce(host.structure(), host, host, PlusTimes)?),
            5 => scalar(engine.reduce(resident, Plus)?),
            6 => engine.select(host, Select::Less(50)),
            7 => {
                let sums = engine.reduce_to_vector(warpblas::Mask::NONE, resident, Plus)?;
                Matrix::from_dense(1, sums.size(), sums.to_dense(0)?)
            }
            8 => scalar(graph::count_triangles(engine, &Graph::new(engine, edges)?)?),
            _ => {
                let counts = graph::triangles_by_vertex(engine, graph)?;
                Matrix::from_dense(1, counts.len(), counts.iter().map(|(_, it)| it).collect())
            }
        }
    }

    /// Checks each result, and that the calls leave nothing on the device.
    fn share(&self, threads: usize, calls_each: usize, expected: &[Matrix<u64>]) {
        let held = self.engine.usage().device_bytes;
        std::thread::scope(|scope| {
            for thread in 0..threads {
                scope.spawn(move || {
                    for kind in (thread..thread + calls_each).map(|call| call % KINDS) {
                        assert!(self.call(kind).unwrap() == expected[kind], "call {kind} is wrong");
                    }
                });
            }
        });
        assert_eq!(self.engine.usage().device_bytes, held);
    }
}

fn expected(scale: u32) -> Vec<Matrix<u64>> {
    let cpu = Workload::new(Backend::Cpu, scale).unwrap();
    (0..KINDS).map(|kind| cpu.call(kind).unwrap()).collect()
}

#[test]
fn threads_share_one_emulator() {
    Workload::new(Backend::Emulator, 4).unwrap().share(4, KINDS, &expected(4));
}

/// Runs alone in a process, whose size then shows what the driver keeps too.
#[cfg(all(feature = "cuda", target_os = "linux"))]
#[test]
#[ignore = "needs a GPU"]
fn threads_share_one_gpu_in_flat_memory() {
    use crate::process;

    let kilobytes = || -> u64 {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
        line.trim_end_matches("kB").trim().parse().unwrap()
    };
    let growth = || {
        let workload = Workload::new(Backend::Gpu, 9).unwrap();
        let expected = expected(9);
        // The first calls compile the kernels, and grow the pools.
        workload.share(16, 125, &expected);
        let before = kilobytes();
        workload.share(16, 500, &expected);
        kilobytes().saturating_sub(before)
    };
    if !process::serves_as_child(growth) {
        let _card = crate::CARD.read();
        let child = process::start("threads::threads_share_one_gpu_in_flat_memory", &[]);
        let growth = process::answer(child);
        assert!(growth < 32 << 10, "8000 calls grew the process by {growth} kB");
    }
}
