//! What each benchmark times, and what its checksum is compared with.

use std::io::{BufWriter, Write};
use std::process::Command;
use std::time::Instant;

use rayon::prelude::*;
use serde_json::Value;
use warpblas::algebra::{Plus, PlusPair, PlusTimes};
use warpblas::graph::{EdgeList, Generator, Graph, count_triangles, support};
use warpblas::{Backend, Engine, Mask, Matrix, Resident, Stored, Transposed, Variant};

use super::inputs::{Csr, Inputs, Part, values};
use super::name::{Job, Name, Source, Work};
use super::row::Checksum::{self, Real, Whole};
use super::row::{Row, Timer, median};
use super::{algorithms, forest, measures, operations, reference, strong};
use crate::failure::{Failure, Result};
use crate::options::Options;

pub fn run(timer: &Timer, inputs: &mut Inputs, name: &Name) -> Result<Row> {
    let (work, source) = match &name.job {
        Job::Reduce(scale) => return reduce(timer, name, *scale),
        Job::OnGraph(work, source) => (*work, source),
    };
    let mut matrix = |part| inputs.matrix(name, source, part);
    match work {
        Work::Count => count_resident(timer, name, &*matrix(Part::Ordered)?),
        Work::FromHost => {
            let csr = matrix(Part::Ordered)?;
            let u = csr.pattern()?;
            count(timer, name, &csr, &u, u.structure(), u.transposed())
        }
        Work::Unordered => count_resident(timer, name, &*matrix(Part::Unordered)?),
        Work::PlusPair => plus_pair(timer, name, None, &*matrix(Part::Ordered)?),
        Work::General => plus_pair(timer, name, None, &*matrix(Part::Symmetric)?),
        Work::Rectangular => {
            let s = matrix(Part::Symmetric)?;
            plus_pair(timer, name, Some(&s.first_rows(s.rows() / 4)), &s)
        }
        Work::PlusTimes => plus_times(timer, name, &*matrix(Part::Ordered)?),
        Work::Sddmm(width) => {
            let is_kron = matches!(source, Source::Generated(Generator::Kron(_)));
            sddmm(
                timer,
                name,
                &*matrix(if is_kron { Part::Symmetric } else { Part::Ordered })?,
                width,
            )
        }
        Work::Support => {
            let u = matrix(Part::Ordered)?;
            edge_support(timer, name, &*inputs.edges(source)?, &u)
        }
        Work::Prepare => prepare(timer, name, &*inputs.edges(source)?),
        Work::Measure(measure) => measures::run(timer, name, measure, &*inputs.edges(source)?),
        Work::Operation(operation) => {
            operations::run(timer, name, operation, &*matrix(Part::Symmetric)?)
        }
        Work::Algorithm(algorithm) => {
            let s = matrix(Part::Symmetric)?;
            algorithms::run(timer, name, algorithm, &*inputs.edges(source)?, &s)
        }
        Work::Strong => strong::run(timer, name, &*matrix(Part::Symmetric)?),
        Work::Forest => {
            let s = matrix(Part::Symmetric)?;
            forest::run(timer, name, &*inputs.edges(source)?, &s)
        }
        Work::File => file(timer, name, &*inputs.edges(source)?, &inputs.session.options),
    }
}

/// Times a sparse product. On a device it is checked against a variant that the planner did not
/// rely on. The CPU has no variants, so there it is checked against a plain loop.
fn sparse_product<R>(
    timer: &Timer,
    name: &Name,
    call: impl Fn(&Engine) -> warpblas::Result<R>,
    checksum: impl Fn(R) -> warpblas::Result<Checksum>,
    plain_loop: impl FnOnce() -> Checksum,
) -> Result<Row> {
    let mut row = timer.time(name, &call, &checksum)?;
    timer.add_variants(&mut row, &call)?;
    if row.peak_device_bytes.is_none() {
        return row.checked(plain_loop(), "a plain loop");
    }
    let used = |kernel: &str| row.kernels.iter().any(|(name, _)| *name == kernel);
    let other =
        if used("dot_search") && !used("dot_resident") { Variant::Thread } else { Variant::Search };
    let expected = checksum(call(&timer.engine.with_variant(other))?)?;
    row.checked(expected, &format!("the {other} variant"))
}

fn plain_count(a: &Csr, b: &Csr) -> u64 {
    reference::sparse(a, b, |_| 1.0) as u64
}

fn count_resident(timer: &Timer, name: &Name, csr: &Csr) -> Result<Row> {
    let u = timer.engine.upload(&csr.pattern()?)?;
    count(timer, name, csr, &u, u.structure(), u.transposed())
}

/// The mask and both operands are `csr`, on the host or on the device.
fn count<M: Stored<Value = bool>>(
    timer: &Timer,
    name: &Name,
    csr: &Csr,
    u: &M,
    mask: Mask,
    transposed: Transposed<M>,
) -> Result<Row> {
    let call = |engine: &Engine| engine.mxm_reduce(mask, u, transposed, PlusPair.of::<u64>());
    sparse_product(timer, name, call, |sum| Ok(Whole(sum)), || Whole(plain_count(csr, csr)))
}

/// `C<A> = A·Bᵀ`, where A is the first rows of B, or B itself.
fn plus_pair(timer: &Timer, name: &Name, first_rows: Option<&Csr>, csr: &Csr) -> Result<Row> {
    let b = timer.engine.upload(&csr.pattern()?)?;
    let a = match first_rows {
        Some(rows) => timer.engine.upload(&rows.pattern()?)?,
        None => b.clone(),
    };
    let call =
        |engine: &Engine| engine.mxm(a.structure(), &a, b.transposed(), PlusPair.of::<u64>());
    let checksum = |c: Resident<u64>| timer.engine.reduce(&c, Plus).map(Whole);
    sparse_product(timer, name, call, checksum, || {
        Whole(plain_count(first_rows.unwrap_or(csr), csr))
    })
}

fn real_sum(engine: &Engine, c: &Resident<f32>) -> warpblas::Result<Checksum> {
    engine.reduce(c, Plus).map(|sum| Real(sum.into()))
}

fn plus_times(timer: &Timer, name: &Name, csr: &Csr) -> Result<Row> {
    let weights = values(csr.indices.len(), 0)?;
    let u = timer.engine.upload(&csr.with_values(weights.clone())?)?;
    let call = |engine: &Engine| engine.mxm(u.structure(), &u, u.transposed(), PlusTimes);
    let plain_loop = || Real(reference::sparse(csr, csr, |position| weights[position].into()));
    sparse_product(timer, name, call, |c| real_sum(&timer.engine, &c), plain_loop)
}

fn sddmm(timer: &Timer, name: &Name, mask: &Csr, width: usize) -> Result<Row> {
    let engine = &timer.engine;
    let rows = mask.rows();
    let x = values(rows * width, 1)?;
    let y = values(rows * width, 2)?;
    let expected = Real(reference::dense(mask, &x, &y, width));
    let upload = |values| engine.upload(&Matrix::from_dense(rows, width, values)?);
    let mask = engine.upload(&mask.pattern()?)?;
    let x = upload(x)?;
    let y = upload(y)?;
    let call = |engine: &Engine| engine.mxm(mask.structure(), &x, y.transposed(), PlusTimes);
    timer.time(name, call, |c| real_sum(engine, &c))?.checked(expected, "a plain loop")
}

fn reduce(timer: &Timer, name: &Name, scale: u32) -> Result<Row> {
    let values = values(1 << scale, 0)?;
    let expected = Real(values.par_iter().map(|&value| f64::from(value)).sum());
    let matrix = Matrix::from_dense(1 << (scale / 2), 1 << scale.div_ceil(2), values)?;
    let matrix = timer.engine.upload(&matrix)?;
    let row =
        timer.time(name, |engine| engine.reduce(&matrix, Plus), |sum| Ok(Real(sum.into())))?;
    row.checked(expected, "a plain loop")
}

/// Each triangle lies on three edges.
fn edge_support(timer: &Timer, name: &Name, edges: &EdgeList, u: &Csr) -> Result<Row> {
    let graph = Graph::new(&timer.engine, edges)?;
    let checksum = |counts: Resident<u32>| {
        Ok(Whole(counts.download()?.iter().map(|entry| u64::from(entry.2)).sum()))
    };
    let row = timer.time(name, |engine| support(engine, &graph), checksum)?;
    let triangles = match row.peak_device_bytes {
        Some(_) => count_triangles(&timer.engine.with_variant(Variant::Search), &graph)?,
        None => plain_count(u, u),
    };
    row.checked(Whole(3 * triangles), "counting the triangles")
}

/// The sum of U is its number of edges.
fn prepare(timer: &Timer, name: &Name, list: &EdgeList) -> Result<Row> {
    let edges = timer.engine.upload_edges(list)?;
    let call = |engine: &Engine| Graph::from_resident(engine, &edges);
    let row = timer.time(name, call, |graph| Ok(Whole(graph.edges() as u64)))?;
    let mut distinct: Vec<_> =
        list.edges().iter().filter(|[u, v]| u != v).map(|&[u, v]| (u.min(v), u.max(v))).collect();
    distinct.par_sort_unstable();
    distinct.dedup();
    row.checked(Whole(distinct.len() as u64), "a plain sort")
}

/// By the wall clock, from starting the process to its end.
fn file(timer: &Timer, name: &Name, edges: &EdgeList, options: &Options) -> Result<Row> {
    let failed = |cause: std::io::Error| Failure::Run(format!("{name}: {cause}"));
    let text = tempfile::NamedTempFile::new().map_err(failed)?;
    let mut out = BufWriter::new(text.as_file());
    warpblas::io::write_edge_list(&mut out, edges).and_then(|()| out.flush()).map_err(failed)?;

    let mut command = Command::new(crate::PROGRAM.get().expect("`main` sets it"));
    command
        .args(["triangles", "--json", "--no-header"])
        .arg(text.path())
        .args(options.to_arguments());
    let mut answer = Value::Null;
    let mut once = || {
        let start = Instant::now();
        let output = command.output().map_err(failed)?;
        let time = start.elapsed();
        answer = serde_json::from_slice(&output.stdout).map_err(|_| {
            Failure::Run(format!("{name}: {}", String::from_utf8_lossy(&output.stderr).trim()))
        })?;
        Ok(time)
    };
    once()?;
    let time = median(timer.runs, once)?;
    tracing::info!("{name}: seconds {}", answer["seconds"]);

    let checksum = Whole(answer["triangles"].as_u64().unwrap_or(u64::MAX));
    let row = Row::new(name, time, checksum, answer["peak_device_bytes"].as_u64());
    let cpu = Engine::new(Backend::Cpu)?;
    row.checked(
        Whole(count_triangles(&cpu, &Graph::new(&cpu, edges)?)?),
        "the CPU, without the file",
    )
}
