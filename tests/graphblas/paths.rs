//! An input for each way to multiply, and proof that it takes that way.

use warpblas::algebra::{AnyPair, Plus, PlusTimes};
use warpblas::{Backend, Engine, Format, Mask, Matrix, Result, Vector};

use crate::backends::engine;
use crate::scene::{Read, tuned};

/// `rows` rows of about `length` entries among `columns`.
fn random(rows: usize, columns: usize, length: usize) -> Matrix<f32> {
    let mut rng = fastrand::Rng::with_seed((rows + length) as u64);
    let places: std::collections::BTreeSet<_> =
        (0..rows * length).map(|at| (at / length, rng.usize(..columns))).collect();
    Matrix::from_triplets(
        rows,
        columns,
        places.into_iter().map(|(i, j)| (i, j, ((i + j) % 7) as f32)),
    )
    .unwrap()
}

/// Whole numbers, so that the CPU's result is the only right one.
fn takes<R: Read>(device: &Engine, kernel: &str, call: impl Fn(&Engine) -> Result<R>) {
    let (found, measured) = device.profile(|| call(device)).unwrap();
    let kernels: Vec<_> = measured.kernels.iter().map(|(name, _)| *name).collect();
    assert!(
        kernels.iter().any(|name| name.starts_with(kernel)),
        "{kernel} is not among {kernels:?}"
    );
    let expected = call(engine(Backend::Cpu)).unwrap().read().unwrap().entries;
    assert!(!expected.is_empty() && found.read().unwrap().entries == expected, "{kernel}");
}

fn each_way_is_taken(backend: Backend) {
    let device = &Engine::new(backend).unwrap();
    let square =
        |a: &Matrix<f32>, b: &Matrix<f32>, engine: &Engine| engine.mxm(Mask::NONE, a, b, PlusTimes);
    let light = random(300, 300, 5);
    let heavy = random(3, 300, 200);
    takes(device, "push_tiles", |engine| square(&light, &random(300, 1 << 31, 9), engine));
    // Each size of group, and rows of several windows.
    for length in [2, 7, 14, 60] {
        let (a, b) = (random(70, 300, length / 2 + 1), random(300, 9000, length));
        takes(device, "push_ranked", |engine| square(&a, &b, engine));
    }
    // Long rows of A, with every term in one column.
    takes(device, "push_tiles", |engine| square(&heavy, &random(300, 1, 1), engine));
    takes(device, "push_strips", |engine| square(&heavy, &random(300, 5000, 40), engine));
    takes(device, "push_cut_rows", |engine| square(&heavy, &random(300, 3000, 90), engine));
    takes(device, "push_expand", |engine| square(&heavy, &random(300, 1 << 31, 40), engine));

    let dense = Matrix::from_dense(300, 8, vec![2.0; 2400]).unwrap();
    let x = Vector::from_dense(vec![3.0; 300]).unwrap();
    takes(device, "pull_wide", |engine| square(&heavy, &dense, engine));
    takes(&tuned(device, &[("pull_share", 7)]), "pull_add_carries", |engine| {
        engine.mxv(Mask::NONE, &heavy, &x, PlusTimes)
    });

    // Some of the vector is kept in shared memory, and a warp takes many shares.
    let varied = Vector::from_dense((0..300_u16).map(f32::from).collect()).unwrap();
    takes(&tuned(device, &[("pull_hot", 400), ("pull_share", 3)]), "pull_entries", |engine| {
        engine.mxv(Mask::NONE, &light, &varied, PlusTimes)
    });
    // The same for the values that a sample finds: with no trial, with one that is passed, and one that is not.
    let sampled = [("pull_sampled", 600), ("pull_sampled_from", 0)];
    for (columns, repeats) in [(300, 0), (40_000, 0), (40_000, 25), (40_000, 1000)] {
        let device = &tuned(device, &sampled).with_tuning("pull_repeats", repeats);
        let a = random(90, columns, 11);
        let of = |at: usize| (at % 1009) as f32;
        let full = Vector::from_dense((0..columns).map(of).collect()).unwrap();
        let most = (0..columns).filter(|at| at % 5 != 0).map(|at| (at, of(at)));
        for x in [&full, &Vector::from_entries(columns, most).unwrap()] {
            takes(device, "pull_entries", |engine| engine.mxv(Mask::NONE, &a, x, PlusTimes));
        }
    }
    // Enough carries for a warp to share.
    takes(&tuned(device, &[("pull_share", 2)]), "pull_add_carries", |engine| {
        engine.mxv(Mask::NONE, &heavy, &x, PlusTimes)
    });

    // A giant row's carries are folded in groups. A second product knows that it will have no gaps.
    let folding = &tuned(device, &[("pull_wide_share", 3), ("pull_fold_from", 1)]);
    for width in [1, 5, 8] {
        let values = (0..300 * width).map(|at| (at % 13) as f32);
        let full = Matrix::from_dense(300, width, values.collect()).unwrap();
        let most = Matrix::from_triplets(300, width, full.iter().filter(|it| it.2 > 2.0)).unwrap();
        let kernel = if width == 1 { "pull_add_carries" } else { "pull_fold_carries" };
        for b in [&full, &most.to_format(Format::Bitmap).unwrap()] {
            takes(folding, kernel, |engine| {
                let a = engine.upload(&heavy)?;
                let first = engine.mxm(Mask::NONE, &a, b, PlusTimes)?;
                let second = engine.mxm(Mask::NONE, &a, b, PlusTimes)?;
                // The kept cuts serve, unless the shares are of another size.
                let third = engine.mxm(Mask::NONE, &a, b, PlusTimes)?;
                let recut = tuned(engine, &[("pull_share", 5), ("pull_wide_share", 5)]);
                let fourth = recut.mxm(Mask::NONE, &a, b, PlusTimes)?;
                let add = |sum, term| engine.ewise_add(Mask::NONE, &sum, &term, Plus);
                [second, third, fourth].into_iter().try_fold(first, add)
            });
        }
    }

    let graph = random(3000, 3000, 4);
    let one = Vector::from_entries(3000, [(5, 1.0)]).unwrap();
    let all = Vector::from_dense(vec![1.0; 3000]).unwrap();
    let step = |mask: Mask, x: &Vector<f32>, engine: &Engine| {
        engine.vxm(mask, x, &engine.upload(&graph)?, AnyPair)
    };
    let unsorting = &tuned(device, &[("push_few", 0)]);
    takes(unsorting, "push_scatter", |engine| step(Mask::NONE, &one, engine));
    takes(device, "pull_rows", |engine| step(!one.structure(), &all, engine));
    takes(device, "pull_entries", |engine| step(Mask::NONE, &all, engine));
    takes(unsorting, "push_tiles", |engine| {
        engine.mxv(Mask::NONE, &engine.upload(&graph)?, &one, PlusTimes)
    });
    // One block sorts few terms, in several rounds of its threads, with many for one column. It gives up on a
    // hub, unless the mask allows few of those.
    let some = Vector::from_entries(3000, (0..180).map(|at| (16 * at, at as f32))).unwrap();
    let narrow = random(3000, 3, 1);
    takes(device, "push_sum_few", |engine| engine.vxm(Mask::NONE, &some, &narrow, PlusTimes));
    let hub = (0..900).map(|at| (5, 3 * at, 2.0)).chain((6..3000).map(|at| (at, at, 1.0)));
    let hub = Matrix::from_triplets(3000, 3000, hub).unwrap();
    takes(device, "push_scatter", |engine| engine.vxm(Mask::NONE, &one, &hub, AnyPair));
    takes(device, "push_scatter", |engine| engine.vxm(!some.structure(), &one, &hub, AnyPair));
    takes(device, "push_sum_few", |engine| engine.vxm(some.structure(), &one, &hub, PlusTimes));
    // The most that a block of this device sorts.
    let wide = random(3000, 1 << 23, 11);
    takes(device, "push_sum_few", |engine| engine.vxm(Mask::NONE, &some, &wide, PlusTimes));
    let light_mask = Vector::from_entries(3000, [(9, true)]).unwrap();
    takes(device, "pull_rows", |engine| {
        engine.mxv(light_mask.structure(), &engine.upload(&graph)?, &all, PlusTimes)
    });

    takes(&tuned(device, &[("spread_from", 0)]), "overwrite", |engine| {
        engine.ewise_add(Mask::NONE, &some, &all, Plus)
    });
    let listing = &tuned(device, &[("list_rows_from", 0)]);
    let zeros = Vector::from_entries(3000, [(9, 0), (70, 1), (2999, 1)]).unwrap();
    takes(listing, "pull_rows", |engine| {
        engine.vxm(zeros.nonzeros(), &some, &engine.upload(&random(3000, 3000, 90))?, PlusTimes)
    });

    takes(&tuned(device, &[("tickets_from", 1)]), "transpose_order", |engine| {
        engine.transpose(&light)
    });

    // Under a mask, the cheaper of the dot products and the rows.
    let thin = random(300, 300, 1);
    let thick = random(300, 300, 250);
    takes(device, "push_tiles", |engine| engine.mxm(thick.structure(), &thin, &light, PlusTimes));
    takes(device, "dot_", |engine| engine.mxm(thin.structure(), &thick, &light, PlusTimes));

    few_rows_take_the_way_with_the_fewest_steps(device);
}

fn few_rows_take_the_way_with_the_fewest_steps(device: &Engine) {
    let graph = random(300, 300, 40);
    let [light, some, heavy] = [1, 30, 200].map(|length| random(3, 300, length));
    let bitmap = some.to_format(Format::Bitmap).unwrap();
    for (kernel, mask, a) in [
        ("dot_sparse_dense", Mask::NONE, &heavy),
        ("dot_sparse_dense", some.nonzeros(), &heavy),
        ("dot_sparse_dense", !some.nonzeros(), &heavy),
        ("dot_sparse_dense", !bitmap.structure(), &heavy),
        ("dot_", light.structure(), &heavy),
        ("push_tiles", heavy.structure(), &light),
        ("push_tiles", !some.structure(), &light),
    ] {
        let kept = |engine: &Engine| engine.mxm(mask, a, &engine.upload(&graph)?, PlusTimes);
        takes(device, kernel, kept);
        // A matrix that is passed for one call keeps no transpose, and takes none of these ways.
        let passed = engine(Backend::Cpu).mxm(mask, a, &graph, PlusTimes).unwrap();
        assert!(kept(device).unwrap().read().unwrap().entries == passed.read().unwrap().entries);
    }
}

#[test]
fn each_way_is_taken_on_the_emulator() {
    each_way_is_taken(Backend::Emulator);
}

#[cfg(feature = "cuda")]
#[test]
#[ignore = "needs a GPU"]
fn each_way_is_taken_on_the_gpu() {
    each_way_is_taken(Backend::Gpu);
}
