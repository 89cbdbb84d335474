//! Reading, setting and removing single entries.

use warpblas::algebra::{Minus, Plus};
use warpblas::{Backend, Engine, Format, Mask, Matrix, Resident, Result, Stored, Vector};

use crate::explore::Verdict;
use crate::native::Native;
use crate::oracle;
use crate::scene::{Read, Scene, Side, judge_exactly};
use crate::series::Series;
use crate::trace::Trace;

on_every_backend!(single_writes_agree, a_write_outside_the_shape_is_refused);

/// The calls on one entry, which the three kinds spell differently.
trait Edited<T: Native>: Stored<Value = T> + Read + Clone {
    fn count(&self) -> Result<usize>;
    fn entry(&self, place: (usize, usize)) -> Result<Option<T>>;
    fn write(&mut self, place: (usize, usize), value: Option<T>) -> Result<()>;
}

impl<T: Native> Edited<T> for Matrix<T> {
    fn count(&self) -> Result<usize> {
        Ok(self.entries())
    }

    fn entry(&self, (i, j): (usize, usize)) -> Result<Option<T>> {
        Ok(self.get(i, j))
    }

    fn write(&mut self, (i, j): (usize, usize), value: Option<T>) -> Result<()> {
        match value {
            Some(value) => self.set(i, j, value),
            None => self.remove(i, j),
        }
    }
}

impl<T: Native> Edited<T> for Resident<T> {
    fn count(&self) -> Result<usize> {
        Ok(self.entries())
    }

    fn entry(&self, (i, j): (usize, usize)) -> Result<Option<T>> {
        self.get(i, j)
    }

    fn write(&mut self, (i, j): (usize, usize), value: Option<T>) -> Result<()> {
        match value {
            Some(value) => self.set(i, j, value),
            None => self.remove(i, j),
        }
    }
}

impl<T: Native> Edited<T> for Vector<T> {
    fn count(&self) -> Result<usize> {
        self.entries()
    }

    fn entry(&self, (_, j): (usize, usize)) -> Result<Option<T>> {
        self.get(j)
    }

    fn write(&mut self, (_, j): (usize, usize), value: Option<T>) -> Result<()> {
        match value {
            Some(value) => self.set(j, value),
            None => self.remove(j),
        }
    }
}

/// Mixes writes, reads of one entry, whole reads and clones.
fn edits<T: Native>(
    scene: &mut Scene,
    mut edited: impl Edited<T>,
    mut model: oracle::Matrix,
    [rows, columns]: [&Side; 2],
) -> Verdict {
    let shape = (rows.size, columns.size);
    let mut clones = vec![(edited.clone(), model.entries.clone())];
    let text = |error: warpblas::Error| error.to_string();
    for _ in 0..scene.rng.usize(..40) {
        let (Some(&i), Some(&j)) = (scene.rng.choice(&rows.used), scene.rng.choice(&columns.used))
        else {
            break;
        };
        let value = scene.value(T::OF);
        match scene.rng.u8(..12) {
            0..4 => {
                edited.write((i, j), Some(T::from_value(value))).map_err(text)?;
                model.entries.insert((i, j), value);
            }
            4..7 => {
                edited.write((i, j), None).map_err(text)?;
                model.entries.remove(&(i, j));
            }
            7 => {
                let there = Mask::NONE.at(i..i + 1, j..j + 1);
                scene.engine.assign(&mut edited, there, T::from_value(value)).map_err(text)?;
                model.entries.insert((i, j), value);
            }
            8 => clones.push((edited.clone(), model.entries.clone())),
            9 => {
                let used = scene.engine.extract(Mask::NONE, &edited, .., ..);
                judge_exactly(used.and_then(|it| it.read()), shape, model.entries.clone())?;
            }
            10 => assert_eq!(edited.count().map_err(text)?, model.entries.len()),
            _ => {
                let found = edited.entry((i, j)).map_err(text)?.map(T::to_value);
                match (found, model.entries.get(&(i, j))) {
                    (None, None) => {}
                    (Some(found), Some(&expected)) if found.same_as(expected) => {}
                    both => return Err(format!("at ({i}, {j}), found and expected {both:?}")),
                }
            }
        }
    }
    clones.push((edited, model.entries));
    clones.into_iter().try_for_each(|(clone, entries)| judge_exactly(clone.read(), shape, entries))
}

fn edits_any_kind<T: Native>(scene: &mut Scene, kind: u8) -> Verdict {
    let rows = if kind == 0 { Side::packed(1) } else { scene.side() };
    let columns = scene.side();
    let given = scene.matrix(T::OF, &rows, &columns);
    let model = given.model.clone();
    let engine = &scene.engine.clone();
    match kind {
        0 => edits(scene, given.vector::<T>(engine).unwrap(), model, [&rows, &columns]),
        1 => edits(scene, given.host::<T>().unwrap(), model, [&rows, &columns]),
        _ => edits(scene, given.resident::<T>(engine).unwrap(), model, [&rows, &columns]),
    }
}

fn single_writes_agree(backend: Backend) {
    Scene::explore(backend, &[0, 1, 2], (40, 12), |scene, kind| match scene.rng.u8(..3) {
        0 => edits_any_kind::<f64>(scene, kind),
        1 => edits_any_kind::<bool>(scene, kind),
        _ => edits_any_kind::<Series<u8, 3>>(scene, kind),
    });
}

fn a_write_outside_the_shape_is_refused(engine: &Engine) {
    let mut a = engine.upload(&Matrix::from_dense(2, 3, vec![1; 6]).unwrap()).unwrap();
    assert_eq!(a.set(2, 0, 5).unwrap_err().to_string(), "(2, 0) is outside this 2 × 3 matrix");
    assert!(a.remove(0, usize::MAX).is_err());
    assert_eq!((a.get(2, 0).unwrap(), a.entries()), (None, 6));
    let refusal = Vector::new(3).unwrap().set(3, 1).unwrap_err();
    assert_eq!(refusal.to_string(), "index 3 is outside this vector of size 3");
}

#[test]
fn a_matrix_keeps_its_format_unless_it_is_full_and_loses_an_entry() {
    for &format in Format::ALL {
        let mut a = Matrix::iso_full(2, 2, 1).unwrap().to_format(format).unwrap();
        a.remove(0, 0).unwrap();
        let with_gap = if format == Format::Full { Format::Bitmap } else { format };
        assert_eq!((a.format(), a.iter().count(), a.format()), (with_gap, 3, with_gap));
    }
}

#[test]
fn a_write_that_could_never_be_merged_is_refused() {
    let mut ones = Matrix::iso_full(1 << 31, 1 << 31, 1_u8).unwrap();
    assert!(ones.set(0, 0, 2).unwrap_err().to_string().contains("memory"));
    assert_eq!(ones.get(0, 0), Some(1));
}

#[test]
fn more_writes_than_may_wait_are_all_kept() {
    const WRITES: usize = 70_000;
    let mut vector = Vector::new(2 * WRITES).unwrap();
    let entries = (0..WRITES).map(|at| (2 * at, at as u32));
    entries.clone().rev().for_each(|(index, value)| vector.set(index, value).unwrap());
    assert!(vector.to_entries().unwrap().into_iter().eq(entries));
}

#[test]
fn writes_in_order_are_seen_by_later_writes_and_not_by_earlier_clones() {
    let mut vector = Vector::from_entries(9, [(1, 10), (8, 80)]).unwrap();
    (0..3).for_each(|index| vector.set(index, index as u32).unwrap());
    let before = vector.clone();
    vector.set(5, 5).unwrap();
    vector.set(2, 20).unwrap();
    vector.remove(0).unwrap();
    assert_eq!((vector.get(1).unwrap(), vector.entries().unwrap()), (Some(1), 4));
    assert_eq!(vector.to_entries().unwrap(), [(1, 1), (2, 20), (5, 5), (8, 80)]);
    assert_eq!(before.to_entries().unwrap(), [(0, 0), (1, 1), (2, 2), (8, 80)]);
}

#[test]
fn a_vector_that_is_used_between_writes_spares_its_clones() {
    let engine = Engine::new(Backend::Cpu).unwrap();
    let mut vector = Vector::new(2000).unwrap();
    let mut clones = Vec::new();
    for step in 1..=400 {
        vector.set(4 * step, 2_i64).unwrap();
        vector.set(4 * step - 1, 1).unwrap();
        vector.remove(4 * step - 4).unwrap();
        assert_eq!(engine.reduce(&vector, Plus).unwrap(), step as i64 + 2);
        if step % 100 == 0 {
            clones.push((step, vector.clone()));
        }
    }
    for (step, clone) in clones {
        assert_eq!(clone.to_entries().unwrap().len(), step + 1);
        assert_eq!((clone.entries().unwrap(), clone.get(4 * step).unwrap()), (step + 1, Some(2)));
    }
}

#[test]
fn small_blocks_that_wait_give_what_a_device_writes_at_once() {
    let entries = (0..6400).map(|at| (at / 80, at % 80, at as i64)).filter(|it| it.2 % 3 != 0);
    let whole = Matrix::from_triplets(80, 80, entries).unwrap();
    let block = Matrix::from_triplets(2, 3, [(0, 0, 7), (1, 1, 8), (1, 2, 9)]).unwrap();
    let [waited, at_once] = [Backend::Cpu, Backend::Emulator].map(|backend| {
        let engine = Engine::new(backend).unwrap();
        let mut a = whole.clone();
        for at in 0..20 {
            let rows = [at + 1, at];
            let there = || Mask::NONE.at(&rows, 2 * at..2 * at + 3);
            match at % 4 {
                0 => engine.assign(&mut a, there(), &block),
                1 => engine.assign(&mut a, there().accumulate(Minus), &block),
                2 => engine.assign(&mut a, there(), 5),
                _ => engine.assign(&mut a, there().accumulate(Minus), 5),
            }
            .unwrap();
        }
        a.iter().collect::<Vec<_>>()
    });
    assert_eq!(waited, at_once);
    assert!(waited.contains(&(1, 0, 7)) && !waited.iter().any(|it| (it.0, it.1) == (1, 2)));
}

#[test]
fn a_merge_frees_the_old_array() {
    let engine = Engine::new(Backend::Emulator).unwrap();
    let mut a = engine.upload(&Matrix::from_dense(50, 50, vec![1_i64; 2500]).unwrap()).unwrap();
    let held = engine.usage().device_bytes;
    a.set(0, 0, 2).unwrap();
    assert_eq!(engine.reduce(&a, Plus).unwrap(), 2501);
    engine.release_memory().unwrap();
    assert_eq!(engine.usage().device_bytes, held);
}

#[test]
fn any_number_of_single_writes_cost_one_merge() {
    let [few, many] = [10, 300].map(|writes| {
        let engine = Engine::new(Backend::Emulator).unwrap();
        let diagonal = (0..300).map(|at| (at, at, 1_i64));
        let mut a = engine.upload(&Matrix::from_triplets(300, 300, diagonal).unwrap()).unwrap();
        Trace::of(&engine, || {
            for at in 0..writes {
                a.set(at, (at + 1) % 300, 5).unwrap();
                let there = Mask::NONE.at(at..at + 1, at..at + 1);
                engine.assign(&mut a, there.accumulate(Minus), 3).unwrap();
                assert_eq!((a.get(at, at).unwrap(), a.entries()), (Some(-2), 301 + at));
            }
            assert_eq!(engine.reduce(&a, Plus).unwrap(), 300 + 2 * writes as i64);
        })
    });
    assert!(!few.kernels.is_empty());
    assert_eq!(few.kernels, many.kernels);
    assert_eq!(few.events("upload"), many.events("upload"));
}
