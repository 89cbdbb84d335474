//! The benchmarks of the operations beyond the masked product. Each is checked against a plain loop.

use std::collections::BTreeSet;

use rayon::prelude::*;
use warpblas::algebra::{AnyPair, Cast, Div, Exp, Max, Minus, Plus, PlusTimes, Times};
use warpblas::{BindSecond, Engine, Mask, Matrix, PerRow, Resident, Result, Vector};

use super::inputs::{Csr, values};
use super::name::{Name, Operation};
use super::plain::{self, SOURCES};
use super::reference;
use super::row::Checksum::{Real, Whole};
use super::row::{Row, Timer};
use crate::failure;

const ALL: Mask = Mask::NONE;

fn attend(engine: &Engine, graph: &Resident<f32>, x: &Resident<f32>) -> Result<Resident<f32>> {
    let scores = engine.mxm(graph.structure(), x, x.transposed(), PlusTimes)?;
    let highest = engine.reduce_to_vector(ALL, &scores, Max)?;
    let powers = engine.apply(
        ALL,
        &engine.apply(ALL, &scores, BindSecond(Minus, PerRow(&highest)))?,
        Exp,
    )?;
    let sums = engine.reduce_to_vector(ALL, &powers, Plus)?;
    engine.mxm(ALL, &engine.apply(ALL, &powers, BindSecond(Div, PerRow(&sums)))?, x, PlusTimes)
}

fn power(
    engine: &Engine,
    s: &Resident<f32>,
    mut x: Vector<f64>,
    rounds: usize,
) -> Result<Vector<f64>> {
    for _ in 0..rounds {
        let y = engine.mxv(ALL, s, &x, PlusTimes.of::<f64>())?;
        let norm = engine.reduce(&engine.ewise_mult(ALL, &y, &y, Times)?, Plus)?.sqrt();
        x = engine.apply(ALL, &y, BindSecond(Div, norm))?;
    }
    Ok(x)
}

fn levels(engine: &Engine, a: &Resident<bool>, source: usize) -> Result<Vector<u32>> {
    let mut level = Vector::<u32>::new(a.rows())?;
    let mut frontier = Vector::from_entries(a.rows(), [(source, true)])?;
    for depth in 0.. {
        if frontier.is_empty()? {
            break;
        }
        engine.assign(&mut level, frontier.structure(), depth)?;
        frontier = engine.vxm(!level.structure(), &frontier, a, AnyPair)?;
    }
    Ok(level)
}

fn search(timer: &Timer, name: &Name, csr: &Csr) -> failure::Result<Row> {
    let sources = plain::sources(csr, SOURCES);
    let expected = sources.par_iter().map(|&source| plain::search(csr, source)).sum();
    let engine = &timer.engine;
    let a = timer.engine.upload(&csr.pattern()?)?;
    let call = |engine: &Engine| {
        sources.iter().map(|&source| levels(engine, &a, source)).collect::<Result<Vec<_>>>()
    };
    let sum =
        |level: &Vector<u32>| engine.reduce(&engine.apply(ALL, level, Cast::<u64>::new())?, Plus);
    let row = timer.time(name, call, |all| all.iter().map(sum).sum::<Result<_>>().map(Whole))?;
    row.per(SOURCES).checked(Whole(expected), "a plain search")
}

/// Each run starts from a result that the host has not seen, as a user's would.
fn writes(timer: &Timer, name: &Name, count: usize, csr: &Csr) -> failure::Result<Row> {
    const WRITTEN: f64 = 3.0;
    let rows = csr.rows();
    let place = |at: usize| Some([(at * 7919).checked_rem(rows)?, at * at % rows]);
    let places: Vec<_> = (0..count).filter_map(place).collect();
    let ones = csr.pattern()?;
    let gain = |&[row, column]: &[usize; 2]| WRITTEN - f64::from(ones.get(row, column).is_some());
    let gains: f64 = BTreeSet::from_iter(&places).into_iter().map(gain).sum();
    let s = timer.engine.upload(&csr.with_values(vec![1.0_f32; ones.entries()])?)?;
    let call = |engine: &Engine| {
        let mut edited = engine.apply(ALL, &s, Cast::<f64>::new())?;
        places.iter().try_for_each(|&[row, column]| edited.set(row, column, WRITTEN))?;
        engine.reduce(&edited, Plus)
    };
    let row = timer.time(name, call, |sum| Ok(Real(sum)))?;
    row.checked(Real(ones.entries() as f64 + gains), "a plain loop")
}

pub fn run(timer: &Timer, name: &Name, operation: Operation, csr: &Csr) -> failure::Result<Row> {
    let engine = &timer.engine;
    let rows = csr.rows();
    let weights = values(csr.indices.len(), 0)?;
    let s = || Ok::<_, failure::Failure>(engine.upload(&csr.with_values(weights.clone())?)?);
    let features = |width| {
        let x = values(rows * width, 1)?;
        Ok::<_, failure::Failure>((
            engine.upload(&Matrix::from_dense(rows, width, x.clone())?)?,
            reference::row_sums(&x, rows),
            x,
        ))
    };
    let sum = |c: Resident<f32>| engine.reduce(&c, Plus).map(|sum| Real(sum.into()));
    let weighted = |by_column: &[f64]| reference::weighted(csr, &weights, by_column);
    let (row, expected) = match operation {
        Operation::Search => return search(timer, name, csr),
        Operation::Writes(count) => return writes(timer, name, count, csr),
        Operation::Mxv => {
            let s = s()?;
            let x = values(rows, 1)?;
            let expected = weighted(&reference::row_sums(&x, rows));
            let x = engine.upload_vector(&Vector::from_dense(x)?)?;
            let sum = |y: Vector<f32>| engine.reduce(&y, Plus).map(|sum| Real(sum.into()));
            (
                timer.time(
                    name,
                    |engine| engine.mxv(ALL, &s.afresh(engine)?, &x, PlusTimes),
                    sum,
                )?,
                expected,
            )
        }
        Operation::Power(rounds) => {
            let s = s()?;
            let x = engine.upload_vector(&Vector::from_dense(vec![1.0; rows])?)?;
            let call = |engine: &Engine| power(engine, &s.afresh(engine)?, x.clone(), rounds);
            let sum = |x: Vector<f64>| engine.reduce(&x, Plus).map(Real);
            (timer.time(name, call, sum)?, reference::power(csr, &weights, rounds))
        }
        Operation::Spmm(width) => {
            let s = s()?;
            let (x, sums, _) = features(width)?;
            let call = |engine: &Engine| engine.mxm(ALL, &s.afresh(engine)?, &x, PlusTimes);
            (timer.time(name, call, sum)?, weighted(&sums))
        }
        Operation::Attention(width) => {
            let s = s()?;
            let (x, sums, on_host) = features(width)?;
            (
                timer.time(name, |engine| attend(engine, &s, &x), sum)?,
                reference::attention(csr, &on_host, &sums),
            )
        }
        Operation::Spgemm => {
            let s = engine.apply(ALL, &s()?, Cast::<f64>::new())?;
            let of_row = |row| {
                weights[csr.offsets[row]..csr.offsets[row + 1]]
                    .iter()
                    .map(|&it| f64::from(it))
                    .sum()
            };
            let expected = weighted(&(0..rows).into_par_iter().map(of_row).collect::<Vec<_>>());
            (
                timer.time(
                    name,
                    |engine| engine.mxm(ALL, &s, &s, PlusTimes),
                    |c| engine.reduce(&c, Plus).map(Real),
                )?,
                expected,
            )
        }
        Operation::Add => {
            let s = s()?;
            let moved = engine.upload(&csr.moved_on().with_values(weights.clone())?)?;
            (
                timer.time(name, |engine| engine.ewise_add(ALL, &s, &moved, Plus), sum)?,
                2.0 * weighted(&vec![1.0; rows]),
            )
        }
        Operation::Transpose => {
            // Each value counts as often as its new row's number says, so that its place matters.
            let s = s()?;
            let by_row = values(rows, 1)?;
            let expected = weighted(&reference::row_sums(&by_row, rows));
            let by_row = Vector::from_dense(by_row)?;
            let sum = |t: Resident<f32>| {
                sum(engine.apply(ALL, &t, BindSecond(Times, PerRow(&by_row)))?)
            };
            (timer.time(name, |engine| engine.transpose(&s), sum)?, expected)
        }
    };
    row.checked(Real(expected), "a plain loop")
}
