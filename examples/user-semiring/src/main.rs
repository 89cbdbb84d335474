//! Runs the operators in `kernels` on one back end, and checks them against a plain loop.
//!
//! ```sh
//! cargo run --release --features cuda -- gpu --time
//! ```

mod inputs;
mod timing;

use std::error::Error;
use std::process::ExitCode;

use routes::{Bottleneck, Cheapest, Cost, Routes, Toll};
use warpblas::algebra::{CustomBinary, CustomSemiring, CustomUnary, UserMonoid, UserSemiring};
use warpblas::{BindSecond, Engine, Mask, Matrix, Variant};

const USAGE: &str = "usage: user-semiring auto|gpu|cpu|emulator [--time]";

#[cfg(feature = "cuda")]
const PTX: &str = include_str!(concat!(env!("OUT_DIR"), "/routes.ptx"));

/// Defines operators, with their PTX if there is any.
macro_rules! operators {
    ($($name:ident: $of:ty),*) => {$(
        #[cfg(not(feature = "cuda"))]
        const $name: $of = <$of>::new();
        #[cfg(feature = "cuda")]
        // SAFETY: build.rs builds this PTX from the crate that exports each of them.
        const $name: $of = unsafe { <$of>::new().with_ptx(PTX) };
    )*};
}

operators! {
    CHEAPEST: CustomSemiring<Cheapest>,
    BOTTLENECK: CustomSemiring<Bottleneck>,
    COST: CustomUnary<Cost>,
    TOLL: CustomBinary<Toll>
}

/// `C<mask> = A·Bᵀ`.
fn by_plain_loop<S: UserSemiring<A = Routes, B = Routes, Monoid = Cheapest>>(
    mask: &Matrix<bool>,
    a: &Matrix<Routes>,
    b: &Matrix<Routes>,
) -> Vec<(usize, usize, Routes)> {
    let dot = |i, j| {
        let terms = (0..a.columns()).filter_map(|k| a.get(i, k).zip(b.get(j, k)));
        terms.map(|(a, b)| S::multiply(a, b)).reduce(Cheapest::add)
    };
    mask.iter().filter_map(|(i, j, _)| Some((i, j, dot(i, j)?))).collect()
}

/// Between them, these operands and variants run each of the semiring's kernels.
fn check(engine: &Engine) -> Result<(), Box<dyn Error>> {
    let mask = inputs::graph("kron:8")?;
    let sparse = inputs::on_edges(&mask, inputs::routes)?;
    let [square, even, odd] =
        [mask.columns(), 64, 31].map(|columns| inputs::dense(mask.rows(), columns, inputs::routes));
    let square = square?;
    let even = even?;
    let odd = odd?;
    let forced = Variant::ALL.iter().map(|&variant| engine.with_variant(variant));
    let engines: Vec<Engine> = forced.chain([engine.clone()]).collect();
    for (a, b) in [(&sparse, &sparse), (&sparse, &square), (&even, &even), (&odd, &odd)] {
        let name = format!("{} × {}, {} columns", a.format(), b.format(), a.columns());
        let expected = by_plain_loop::<Cheapest>(&mask, a, b);
        for engine in &engines {
            let c = engine.mxm(mask.structure(), a, b.transposed(), CHEAPEST)?;
            if !c.iter().eq(expected.iter().copied()) {
                return Err(format!("{name}: the product differs from a plain loop").into());
            }
        }
        let total = engine.mxm_reduce(mask.structure(), a, b.transposed(), CHEAPEST)?;
        if total != expected.iter().map(|entry| entry.2).fold(Cheapest::IDENTITY, Cheapest::add) {
            return Err(format!("{name}: the total differs from a plain loop").into());
        }
        println!("{name}: {} entries agree with a plain loop; cheapest {total:?}", expected.len());
    }
    Ok(())
}

fn check_the_others(engine: &Engine) -> Result<(), Box<dyn Error>> {
    let mask = inputs::graph("kron:8")?;
    let a = inputs::on_edges(&mask, inputs::routes)?;
    let routes = engine.mxm(mask.structure(), &a, a.transposed(), BOTTLENECK)?;
    let costs =
        engine.apply(Mask::NONE, &engine.apply(Mask::NONE, &routes, BindSecond(TOLL, 5))?, COST)?;
    let expected = by_plain_loop::<Bottleneck>(&mask, &a, &a);
    if !costs.iter().eq(expected.iter().map(|&(i, j, routes)| (i, j, routes.cost + 5))) {
        return Err("the bottlenecks with a toll differ from a plain loop".into());
    }
    println!("bottlenecks with a toll: {} entries agree with a plain loop", expected.len());
    Ok(())
}

fn run(backend: &str, timed: bool) -> Result<(), Box<dyn Error>> {
    let engine = Engine::new(backend.parse()?)?;
    check(&engine)?;
    check_the_others(&engine)?;
    if timed {
        timing::compare(&engine)?;
    }
    Ok(())
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match arguments.as_slice() {
        [backend] => run(backend, false),
        [backend, flag] if flag == "--time" => run(backend, true),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    if let Err(error) = outcome {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
