//! Calls on a few entries of long vectors: what they give, and that none costs a pass over the size.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::collections::BTreeMap;

use warpblas::algebra::{Abs, AnyPair, Min, MinPlus, Minus, Plus};
use warpblas::untyped::{self, Calls, Destination, Function, Output};
use warpblas::{Backend, Engine, Format, Mask, Matrix, Result, Select, Update, Vector};

use crate::backends::engine;
use crate::explore::Verdict;
use crate::native::Native;
use crate::oracle::{Type, Value, binary};
use crate::scene::{Read, Scene, Side, judge_exactly};
use crate::trace::Trace;

on_every_backend!(a_series_of_updates_agrees, calls_on_few_entries_cost_no_pass);

type Model = BTreeMap<(usize, usize), Value>;

/// A vector with up to four entries, on the host or the device.
fn few<T: Native>(scene: &mut Scene, size: usize, of: Type) -> Result<(Vector<T>, Model)> {
    // Near one another, so that masks, old entries and new ones meet.
    let places: Vec<_> =
        (0..scene.rng.usize(..5)).map(|_| size - 1 - 7 * scene.rng.usize(..6)).collect();
    let model: Model = places.into_iter().map(|at| ((0, at), scene.value(of))).collect();
    let entries = model.iter().map(|(&(_, at), &value)| (at, T::from_value(value)));
    let vector = Vector::from_entries(size, entries)?;
    Ok((if scene.rng.bool() { scene.engine.upload_vector(&vector)? } else { vector }, model))
}

/// One update with a few entries, or with one value under a light mask.
fn update<T: Native + warpblas::algebra::Scalar>(
    scene: &mut Scene,
    out: &mut Vector<T>,
    model: &mut Model,
) -> Result<()> {
    let (places, listed) = few::<T>(scene, out.size(), T::OF)?;
    let (source, mut new) = few::<T>(scene, out.size(), T::OF)?;
    let scalar = scene.value(T::OF);
    let itself = model.clone();
    let way = scene.rng.u8(..5);
    let (mask, allows): (_, &dyn Fn(_) -> bool) = match way {
        0 | 1 => (places.structure(), &|at| listed.contains_key(&at)),
        2 => (places.nonzeros(), &|at| listed.get(&at).is_some_and(|it| it.is_true())),
        3 => (!places.structure(), &|at| !listed.contains_key(&at)),
        _ => (Mask::NONE, &|_| true),
    };
    let accumulates = way > 2 || scene.rng.bool();
    let how = if accumulates { mask.accumulate(Minus) } else { Update::from(mask) };
    if way < 3 && scene.rng.bool() {
        scene.engine.assign(out, how, T::from_value(scalar))?;
        new = listed.keys().map(|&at| (at, scalar)).collect();
    } else {
        scene.engine.assign(out, how, &source)?;
    }
    model.retain(|&at, _| accumulates || !allows(at));
    for (at, value) in new.into_iter().filter(|it| allows(it.0)) {
        let old = itself.get(&at).filter(|_| accumulates);
        model.insert(at, old.map_or(value, |&old| binary("minus", old, value)));
    }
    Ok(())
}

/// Between the updates, the vector is cloned, read, written to singly, and used through its transpose.
fn updates<T: Native + warpblas::algebra::Scalar>(scene: &mut Scene) -> Result<Verdict> {
    let size = 64 + scene.most;
    let given = scene.row(T::OF, &Side::packed(size));
    let mut out = given.vector::<T>(&scene.engine)?;
    let mut model = given.model.entries.clone();
    let mut held = Vec::new();
    for _ in 0..12 {
        update(scene, &mut out, &mut model)?;
        let engine = &scene.engine;
        match scene.rng.u8(..10) {
            0 => held.push((out.clone(), model.clone())),
            1 => assert_eq!(out.entries()?, model.len()),
            2 => assert_eq!(out.get(size - 1)?.is_some(), model.contains_key(&(0, size - 1))),
            3 => {
                out.remove(size - 8)?;
                model.remove(&(0, size - 8));
            }
            // These share its bits, or its values too.
            4 => held.push((engine.ewise_mult(Mask::NONE, &out, &out, Min)?, model.clone())),
            5 => held.push((engine.to_format(&out, Format::Bitmap)?, model.clone())),
            6 => {
                let diagonal =
                    Matrix::iso_from_positions(size, size, (0..size).map(|at| (at, at)), true)?;
                assert_eq!(
                    engine.mxv(Mask::NONE, &diagonal, &out, AnyPair.of::<u8>())?.entries()?,
                    model.len()
                );
            }
            _ => {}
        }
    }
    held.push((out, model));
    Ok(held.into_iter().try_for_each(|(it, model)| judge_exactly(it.read(), (1, size), model)))
}

fn a_series_of_updates_agrees(backend: Backend) {
    Scene::explore(backend, &[0, 1, 2], (60, 30), |scene, kind| {
        let verdict = match kind {
            0 => updates::<i64>(scene),
            1 => updates::<bool>(scene),
            _ => updates::<u16>(scene),
        };
        verdict.map_err(|error| error.to_string())?
    });
}

#[test]
fn a_sparse_output_stays_on_a_device_with_no_room_for_its_bitmap() -> Result<()> {
    let size = 1 << 17;
    let engine = Engine::builder().backend(Backend::Emulator).memory_limit(1 << 18).build()?;
    let ones = Vector::from_entries(size, (0..size).step_by(128).map(|at| (at, 1_u64)))?;
    let mut out = engine.upload_vector(&ones)?;
    engine.assign(
        &mut out,
        Mask::NONE.accumulate(Plus),
        &Vector::from_entries(size, [(0, 5_u64)])?,
    )?;
    assert_eq!(engine.reduce(&out, Plus)?, size as u64 / 128 + 5);
    assert_eq!(engine.usage().cpu_steps, [""; 0]);
    Ok(())
}

/// Counts the bytes that each thread asks for.
struct Counting;

thread_local!(static ALLOCATED: Cell<usize> = const { Cell::new(0) });

// SAFETY: the system's allocator does the work, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.set(ALLOCATED.get().wrapping_add(layout.size()));
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.set(ALLOCATED.get().wrapping_add(layout.size()));
        // SAFETY: the caller's promise.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(address, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The bits of a bitmap of this size take 256 KiB, which is more than any call may.
const SIZE: usize = 1 << 21;
const MOST_BYTES: usize = SIZE / 12;
const MOST_THREADS: usize = SIZE / 256;
const MOST_STEPS: usize = 1000;

/// Fails if the call takes memory, threads or steps that follow the size.
fn cheap<R>(engine: &Engine, name: &str, call: impl FnOnce() -> Result<R>) -> R {
    engine.reset_usage();
    let on_device = engine.usage().device_bytes;
    let on_host = ALLOCATED.get();
    let mut result = None;
    let trace = Trace::of(engine, || result = Some(call().unwrap()));
    let bytes = match engine.usage().backend {
        Backend::Cpu => ALLOCATED.get() - on_host,
        _ => (engine.usage().peak_device_bytes - on_device) as usize + trace.total("bytes"),
    };
    let threads = trace.total("threads");
    let steps = trace.total("work");
    assert!(
        bytes <= MOST_BYTES && threads <= MOST_THREADS && steps <= MOST_STEPS,
        "{name} takes {bytes} bytes, {threads} threads and {steps} steps: {:?}",
        trace.kernels
    );
    result.unwrap()
}

/// A bitmap on the engine's device, with its index at each place of the upper half.
fn half_full(device: &Engine) -> Vector<u32> {
    let all = Vector::from_dense((0..SIZE as u32).collect()).unwrap();
    let cpu = engine(Backend::Cpu);
    let upper = cpu.select(&all, Select::AtLeast(SIZE as u32 / 2)).unwrap();
    device.upload_vector(&cpu.to_format(&upper, Format::Bitmap).unwrap()).unwrap()
}

fn calls_on_few_entries_cost_no_pass(backend: Backend) {
    let engine = &Engine::new(backend).unwrap();
    let steps = (0..SIZE / 8).flat_map(|at| [(at, at.saturating_sub(1)), (at, at + 1)]);
    let path =
        engine.upload(&Matrix::iso_from_positions(SIZE, SIZE, steps, 1_u32).unwrap()).unwrap();
    let mut level = half_full(engine);
    let mut frontier = Vector::from_entries(SIZE, [(9, 0_u32)]).unwrap();
    for depth in 0..4 {
        cheap(engine, "assign", || engine.assign(&mut level, frontier.structure(), depth));
        frontier = cheap(engine, "a product", || match depth % 2 {
            0 => engine.vxm(!level.structure(), &frontier, &path, MinPlus),
            _ => engine.mxv(!level.structure(), path.transposed(), &frontier, MinPlus),
        });
        assert_eq!(cheap(engine, "entries", || frontier.entries()), 2);
    }
    assert_eq!(frontier.to_entries().unwrap(), [(5, 4), (13, 4)]);

    let some = Vector::from_entries(SIZE, [(5, 1_u32), (8, 0), (SIZE - 1, 2)]).unwrap();
    let some = engine.upload_vector(&some).unwrap();
    let total = |vector: Vector<u32>| engine.reduce(&vector, Plus);
    let all = Mask::NONE;
    assert_eq!(
        cheap(engine, "a union", || total(engine.ewise_add(all, &some, &frontier, Plus)?)),
        11
    );
    assert_eq!(
        cheap(engine, "an intersection", || total(engine.ewise_mult(all, &some, &level, Min)?)),
        2
    );
    let wide = cheap(engine, "a cast", || engine.ewise_mult(all, &some, &level, Plus.of::<u64>()));
    assert_eq!(wide.to_entries().unwrap(), [(8, 1), (SIZE - 1, SIZE as u64 + 1)]);
    let masked = || total(engine.ewise_add(some.structure(), &level, &level, Plus)?);
    assert_eq!(cheap(engine, "a union under a mask", masked), 2 * SIZE as u32);
    assert_eq!(cheap(engine, "apply", || total(engine.apply(!level.structure(), &some, Abs)?)), 1);
    assert_eq!(cheap(engine, "select", || total(engine.select(&some, Select::Less(2))?)), 1);

    let upper = || {
        total(engine.select_masked(some.structure(), &level, Select::AtLeast(SIZE as u32 / 2))?)
    };
    assert_eq!(cheap(engine, "select under a mask", upper), SIZE as u32 - 1);
    let twos = engine.upload_vector(&Vector::from_dense(vec![2; SIZE]).unwrap()).unwrap();
    let pulled = cheap(engine, "a product under a mask", || {
        engine.mxv(some.structure(), &path, &twos, MinPlus)
    });
    assert_eq!(pulled.to_entries().unwrap(), [(5, 3), (8, 3)]);
    let zero = Vector::from_entries(SIZE, [(5, 0_u8)]).unwrap();
    let none = || engine.mxv(zero.nonzeros(), &path, &twos, MinPlus)?.entries();
    assert_eq!(cheap(engine, "a product under a zero", none), 0);

    // Each write is made at the vector's next use.
    let read = |level: &Vector<u32>| total(engine.apply(some.structure(), level, Abs)?);
    let accumulated = cheap(engine, "an accumulator", || {
        engine.assign(&mut level, all.accumulate(Min), &some).and_then(|()| read(&level))
    });
    let removed = cheap(engine, "a removal", || {
        engine.assign(&mut level, some.structure(), &frontier).and_then(|()| read(&level))
    });
    let listed = cheap(engine, "a list of indices", || {
        engine.assign(&mut level, all.at_indices(&[8, 5]), 7).and_then(|()| read(&level))
    });
    let gapped = Vector::from_entries(2, [(0, 6)]).unwrap();
    let cleared = cheap(engine, "a list with a gap", || {
        engine.assign(&mut level, all.at_indices(&[8, 5]), &gapped).and_then(|()| read(&level))
    });
    assert_eq!([accumulated, removed, listed, cleared], [3, 4, 14, 6]);
    let taken = cheap(engine, "extract", || engine.extract(all, &level, .., some.structure()));
    assert_eq!(taken.to_entries().unwrap(), [(1, 6)]);
    let mut sparse = some.clone();
    cheap(engine, "assign to a sparse vector", || {
        engine.assign(&mut sparse, all.at_indices(&[9, 8]), &gapped)
    });
    assert_eq!(sparse.to_entries().unwrap(), [(5, 1), (9, 6), (SIZE - 1, 2)]);

    // As Python's `ewise_add(out, some, "plus", out=out)` does it.
    let row = |entries: &[(usize, u32)]| {
        Matrix::from_triplets(1, SIZE, entries.iter().map(|&(j, value)| (0, j, value)))
    };
    let erased = |row: Matrix<u32>| {
        untyped::Matrix::from(engine.upload(&row).unwrap()).into_vector().unwrap()
    };
    let mut out = erased(Matrix::from_dense(1, SIZE, vec![1; SIZE]).unwrap());
    let gains = erased(row(&[(3, 5)]).unwrap());
    let plus = Function::binary("plus", warpblas::algebra::Type::U32).unwrap();
    for _ in 0..3 {
        out = cheap(engine, "a union into its operand", || {
            let destination =
                Some(Destination { matrix: &out, accumulator: None, replaces: false });
            Calls(engine).ewise_add(Output { mask: all, destination }, [&out, &gains], plus)
        });
    }
    assert_eq!(out.get([0, 3]).unwrap().unwrap().cast::<u32>().unwrap(), 16);
}
