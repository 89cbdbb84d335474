//! Kernels of the user's own, with the building blocks, on an engine's data.

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use warpblas::launch::{Launcher, Shape};
use warpblas::{Backend, Engine, Error, Format, Matrix, Result, Vector};
use warpblas_kernels::kit::{
    Dense, Sparse, block_reduce, block_scan, group_reduce, warp_index, warp_scan,
};
use warpblas_simt::emulator::FaultKind;
use warpblas_simt::{Global, Kernel, spec, thread};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Args {
    sparse: Sparse<u32>,
    dense: Dense<u32>,
    to: Global<u32>,
}

/// Runs a closure that captures nothing as a kernel.
fn run<F: Fn(&Args) + Copy>(launcher: &Launcher, shape: Shape, args: Args, _: F) -> Result<()> {
    struct Closure<F>(PhantomData<F>);
    impl<F: Fn(&Args)> Kernel for Closure<F> {
        const NAME: &str = "closure";
        type Args = Args;

        fn run(args: &Args) {
            const { assert!(size_of::<F>() == 0) };
            // SAFETY: it has no bytes, and the caller has shown that there is such a value.
            unsafe { std::mem::zeroed::<F>()(args) }
        }
    }
    // SAFETY: the emulator checks the kernel.
    unsafe { launcher.run::<Closure<F>>("", shape, &args) }
}

fn emulator() -> Engine {
    Engine::new(Backend::Emulator).unwrap()
}

/// Composes `x ↦ a·x + b`, which shows the order of its terms.
fn then(f: [u32; 2], g: [u32; 2]) -> [u32; 2] {
    [f[0].wrapping_mul(g[0]), f[1].wrapping_mul(g[0]).wrapping_add(g[1])]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn views_show_every_format_as_rows(
        entries in btree_map((0..70_usize, 0..9_usize), 1..99_u32, 0..200),
        format in prop::sample::select(&Format::ALL[..3]),
        (is_iso, is_flipped) in any::<(bool, bool)>(),
    ) {
        let place = |(i, j)| if is_flipped { (j, i) } else { (i, j) };
        let (rows, columns) = place((70, 9));
        let places = entries.keys().map(|&at| place(at));
        let matrix = match is_iso {
            true => Matrix::iso_from_positions(rows, columns, places, 7),
            false => Matrix::from_triplets(rows, columns, places.zip(entries.values()).map(|((i, j), &it)| (i, j, it))),
        };
        let engine = emulator();
        let matrix = matrix?.to_format(format)?;
        let mut launcher = engine.launcher()?;
        let (sparse, sums) = match is_flipped {
            true => (launcher.sparse(matrix.transposed())?, launcher.new_values(matrix.transposed())?),
            false => (launcher.sparse(&engine.upload(&matrix)?)?, launcher.new_values(&matrix)?),
        };
        let args = Args { sparse, dense: launcher.dense(&Matrix::iso_full(70, 9, 1000)?)?, to: sums.values() };
        run(&launcher, Shape::new(3, 64), args, |&Args { sparse, dense, to }| {
            assert!(sparse.row(sparse.rows()).is_empty() && sparse.row(u32::MAX).is_empty());
            let mut slice = sparse.ek_slice(40);
            while let Some(at) = slice.step() {
                assert_eq!(sparse.row(at.row).find(sparse.column(at.position)), Some(at.position));
                if at.live {
                    let other = dense.row(at.row).read(at.column as usize);
                    to.store(at.position as usize, sparse.value(at.position) + other + at.row);
                }
            }
        })?;
        drop(launcher);
        let right = entries.iter().map(|(&(i, j), &it)| (i, j, if is_iso { 7 } else { it } + 1000 + i as u32));
        prop_assert!(sums.finish()?.download()?.iter().eq(right));
    }

    #[test]
    fn collectives_fold_in_order(values in (1..5_usize).prop_flat_map(|warps| vec(1..999_u32, 32 * warps))) {
        let mut launcher = emulator().launcher()?;
        let found = launcher.new_matrix(values.len(), 5)?;
        let dense = launcher.dense(&Vector::from_dense(values.clone())?)?;
        let mut shape = Shape::new(1, values.len() as u32);
        (shape.shared_bytes, shape.constants[3]) = (8 * 4, 8);
        run(&launcher, shape, Args { dense, to: found.values(), ..Args::zeroed() }, |args| {
            let at = thread::index_1d();
            let own = args.dense.values().read(thread::index_1d());
            let folds = [
                warp_index() as u32,
                group_reduce(own, spec::constant::<3>(), u32::max),
                block_reduce(own, 0, |a, b| a + b),
                warp_scan([3, own], then)[1],
                block_scan([3, own], [1, 0], then)[1],
            ];
            args.to.cast().store(at, folds);
        })?;
        let scan = |part: &[u32]| part.iter().fold([1, 0], |f, &it| then(f, [3, it]))[1];
        let right = (0..values.len()).flat_map(|at| {
            let highest = *values[at / 8 * 8..][..8].iter().max().unwrap();
            [at as u32 / 32, highest, values.iter().sum(), scan(&values[at / 32 * 32..=at]), scan(&values[..=at])]
        });
        prop_assert!(found.finish()?.download()?.into_dense()?.into_iter().eq(right));
    }
}

#[test]
fn a_race_is_reported_with_its_line() {
    let mut launcher = emulator().launcher().unwrap();
    let args = Args { to: launcher.scratch(1).unwrap(), ..Args::zeroed() };
    let outcome = run(&launcher, Shape::new(1, 2), args, |it| it.to.store(0, 1));
    let line = line!() - 1;
    let Err(Error::EmulatorFault { fault, .. }) = outcome else { panic!("{outcome:?}") };
    let place = fault.place().unwrap();
    assert_eq!((fault.kind(), &*place.file, place.line), (FaultKind::Race, file!(), line));
}

#[test]
fn all_around_the_launch_is_checked_and_nothing_leaks() -> Result<()> {
    let engine = emulator();
    let gap = Matrix::from_triplets(1, 2, [(0, 0, 1_u32)])?;
    let mut launcher = engine.launcher()?;
    for (error, words) in [
        (Engine::new(Backend::Cpu)?.launcher().err(), "Backend::Emulator"),
        (launcher.dense(&gap).err(), "no gaps"),
        (launcher.scratch::<u64>(usize::MAX).err(), "out of device memory"),
        (launcher.new_matrix::<f64>(1 << 31, 1 << 31).err(), "out of device memory"),
        (launcher.new_vector::<u8>(1 << 32).err(), "past the limit"),
        (run(&launcher, Shape::new(1, 2000), Args::zeroed(), |_| {}).err(), "1 to 1024 threads"),
    ] {
        let error = error.expect(words).to_string();
        assert!(error.contains(words), "{error}");
    }
    assert_eq!(launcher.new_vector::<f32>(2)?.finish()?.to_dense(1.0)?, [0.0; 2]);
    drop(launcher);
    assert_eq!(engine.usage().device_bytes, 0);
    Ok(())
}
