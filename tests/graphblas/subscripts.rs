//! `assign` with every kind of update, `extract`, and diagonals.

use std::collections::BTreeMap;
use std::ops::Range;

use warpblas::algebra::{Binary, CustomMonoid, Minus, Second};
use warpblas::{Backend, Mask, Subscript, Update, Vector};

use crate::explore::Verdict;
use crate::native::Native;
use crate::oracle::binary;
use crate::scene::{Read, Scene, Side, judge_exactly, tuned};
use crate::series::{PlusMinus, Series};

on_every_backend!(assignments_agree, a_short_list_agrees, extractions_agree, diagonals_agree);

#[derive(Debug)]
enum Chosen {
    Range(Range<usize>),
    List(Vec<usize>),
}

impl Chosen {
    /// All of a side, a range of it or a list. Unless it `may_be_long`, it has few indices.
    fn any(scene: &mut Scene, side: &Side, may_repeat: bool, may_be_long: bool) -> Self {
        let rng = &mut scene.rng;
        let start = rng.choice(&side.used).copied().unwrap_or(0);
        let most =
            if may_be_long { side.size - start } else { (side.size - start).min(2 * scene.most) };
        match rng.u8(..4) {
            0 if may_be_long || side.size <= 2 * scene.most => Self::Range(0..side.size),
            0 | 1 => Self::Range(start..start + rng.usize(..=most)),
            _ => {
                let mut list: Vec<_> = (0..rng.usize(..=side.used.len()))
                    .map(|_| *rng.choice(&side.used).unwrap())
                    .collect();
                if !may_repeat || rng.bool() {
                    list.sort_unstable();
                    list.dedup();
                    if rng.u8(..3) > 0 {
                        rng.shuffle(&mut list);
                    }
                }
                Self::List(list)
            }
        }
    }

    /// Any of the forms that these indices of a side can take.
    fn spelled(&self, scene: &mut Scene, side: usize) -> Spelled {
        let list = match self {
            Self::Range(range) => return Spelled::Range(range.clone()),
            Self::List(list) => list,
        };
        let ascends = list.is_sorted_by(|earlier, later| earlier < later);
        let engine = &scene.engine;
        let flags = |flag: bool| Vector::from_entries(side, list.iter().map(|&at| (at, flag)));
        match scene.rng.u8(..6) {
            0 => {
                let narrow = Vector::from_dense(list.iter().map(|&at| at as u32).collect());
                Spelled::Narrow(engine.upload_vector(&narrow.unwrap()).unwrap())
            }
            1 => {
                let entries = list.iter().map(|&at| at as i64).enumerate();
                Spelled::Wide(Vector::from_entries(list.len(), entries).unwrap())
            }
            2 if ascends => Spelled::Flags(engine.upload_vector(&flags(true).unwrap()).unwrap()),
            3 if ascends => Spelled::Structure(flags(false).unwrap()),
            _ => Spelled::List(list.clone()),
        }
    }

    /// The numbers among these of an index.
    fn numbers_of(&self, index: usize) -> Vec<usize> {
        match self {
            Self::Range(range) => {
                range.contains(&index).then(|| index - range.start).into_iter().collect()
            }
            Self::List(list) => (0..list.len()).filter(|&at| list[at] == index).collect(),
        }
    }

    fn index(&self, number: usize) -> usize {
        match self {
            Self::Range(range) => range.start + number,
            Self::List(list) => list[number],
        }
    }

    /// The side of the part, with the numbers of the indices that are in use.
    fn side(&self, whole: &Side) -> Side {
        let size = match self {
            Self::Range(range) => range.len(),
            Self::List(list) => list.len(),
        };
        let mut used: Vec<_> =
            whole.used.iter().flat_map(|&index| self.numbers_of(index)).collect();
        used.sort_unstable();
        Side { size, used }
    }
}

/// What a subscript borrows.
enum Spelled {
    Range(Range<usize>),
    List(Vec<usize>),
    Narrow(Vector<u32>),
    Wide(Vector<i64>),
    Flags(Vector<bool>),
    Structure(Vector<bool>),
}

impl Spelled {
    fn subscript(&self) -> Subscript<'_> {
        match self {
            Self::Range(range) => range.clone().into(),
            Self::List(list) => list.into(),
            Self::Narrow(vector) => vector.into(),
            Self::Wide(vector) => vector.into(),
            Self::Flags(vector) => vector.into(),
            Self::Structure(vector) => vector.structure().into(),
        }
    }
}

/// Spells a region of a shape. Half of the time, short lists and rows then take the ways of long ones.
fn spell(scene: &mut Scene, region: &[Chosen; 2], shape: [usize; 2]) -> [Spelled; 2] {
    if scene.rng.bool() {
        scene.engine =
            tuned(&scene.engine, &[("list_upload_from", 0), ("list_piece", 7), ("merge_ways", 2)]);
    }
    [0, 1].map(|side| region[side].spelled(scene, shape[side]))
}

/// What is assigned.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Source {
    Scalar,
    Other,
    /// The output itself.
    Output,
}

fn assigns<T: Native>(
    scene: &mut Scene,
    source: Source,
    name: &str,
    op: impl Binary<T, T, Output = T> + Copy,
) -> Verdict {
    let is_vector = scene.rng.u8(..3) == 0;
    let (rows, columns) = (if is_vector { Side::packed(1) } else { scene.side() }, scene.side());
    let old = scene.matrix(T::OF, &rows, &columns);
    let mask = scene.mask(&rows, &columns);
    let scalar = scene.value(T::OF);
    let is_whole =
        scene.rng.bool() && (source != Source::Scalar || rows.size * columns.size < 5000);
    let region = [&rows, &columns].map(|side| match source {
        _ if is_whole || (is_vector && side.size == 1) => Chosen::Range(0..side.size),
        Source::Output if side.size > 2 * scene.most => Chosen::Range(0..side.size),
        Source::Output => Chosen::List((0..side.size).rev().collect()),
        _ => Chosen::any(scene, side, source == Source::Scalar, source != Source::Scalar),
    });
    let sides = [region[0].side(&rows), region[1].side(&columns)];
    let new = if source == Source::Output {
        old.clone()
    } else {
        scene.matrix(T::OF, &sides[0], &sides[1])
    };
    let accumulates = scene.rng.bool();
    let replaces = scene.rng.bool();
    let way = scene.rng.u8(..);
    let spelled = spell(scene, &region, [rows.size, columns.size]);

    let mut placed: BTreeMap<_, _> = new
        .model
        .entries
        .iter()
        .map(|(&(i, j), &value)| ((region[0].index(i), region[1].index(j)), value))
        .collect();
    if source == Source::Scalar {
        let all = (0..sides[0].size).flat_map(|i| (0..sides[1].size).map(move |j| (i, j)));
        placed = all.map(|(i, j)| ((region[0].index(i), region[1].index(j)), scalar)).collect();
    }
    let mut expected = BTreeMap::new();
    for &place @ (i, j) in old.model.entries.keys().chain(placed.keys()) {
        let is_inside = !region[0].numbers_of(i).is_empty() && !region[1].numbers_of(j).is_empty();
        let value = match (old.model.entries.get(&place).copied(), placed.get(&place).copied()) {
            (old, _) if !mask.allows(place) => old.filter(|_| !replaces),
            (Some(old), Some(new)) if accumulates => Some(binary(name, old, new)),
            (old, new) => new.or(old.filter(|_| accumulates || !is_inside)),
        };
        expected.extend(value.map(|value| (place, value)));
    }

    let engine = &scene.engine;
    let found = mask.with(engine, |mask| {
        let mut update = Update::from(mask).at(spelled[0].subscript(), spelled[1].subscript());
        update = if accumulates { update.accumulate(op) } else { update };
        update = if replaces { update.replace() } else { update };
        macro_rules! assign {
            ($out:expr, $new:expr) => {{
                let mut out = $out;
                let before = out.clone();
                match source {
                    Source::Scalar => engine.assign(&mut out, update, T::from_value(scalar))?,
                    Source::Other => engine.assign(&mut out, update, $new)?,
                    Source::Output => engine.assign(&mut out, update, &before)?,
                }
                judge_exactly(before.read(), (rows.size, columns.size), old.model.entries.clone())
                    .expect("a clone stays as it was");
                out.read()
            }};
        }
        match way % 2 {
            _ if is_vector => assign!(old.vector::<T>(engine)?, &new.vector::<T>(engine)?),
            0 => assign!(old.host::<T>()?, new.transpose().resident::<T>(engine)?.transposed()),
            _ => assign!(old.resident::<T>(engine)?, &new.host::<T>()?),
        }
    });
    judge_exactly(found, (rows.size, columns.size), expected)
}

fn assignments_agree(backend: Backend) {
    let topics: Vec<_> = (0..3)
        .flat_map(|kind| [Source::Scalar, Source::Other, Source::Output].map(|it| (kind, it)))
        .collect();
    Scene::explore(backend, &topics, (50, 30), |scene, (kind, source)| match kind {
        0 => assigns::<f64>(scene, source, "minus", Minus),
        1 => assigns::<bool>(scene, source, "minus", Minus),
        _ if backend == Backend::Gpu => assigns::<Series<u8, 3>>(scene, source, "second", Second),
        _ => {
            assigns::<Series<u8, 3>>(scene, source, "plus", CustomMonoid::<PlusMinus<u8, 3>>::new())
        }
    });
}

/// A list that is short beside a dense vector, so that the vector is patched.
fn a_short_list_agrees(backend: Backend) {
    Scene::explore(backend, &[()], (100, 9), |scene, ()| {
        let row = Side::packed(1);
        let side = Side::packed(200);
        let old = scene.row(i64::OF, &side);
        let mask = scene.mask(&row, &side);
        let mut list = side.used.clone();
        scene.rng.shuffle(&mut list);
        list.truncate(scene.most);
        let new = scene.row(i64::OF, &Side::packed(list.len()));
        let mut expected = old.model.entries.clone();
        for (number, &index) in list.iter().enumerate().filter(|it| mask.allows((0, *it.1))) {
            match new.model.entries.get(&(0, number)) {
                Some(&value) => expected.insert((0, index), value),
                None => expected.remove(&(0, index)),
            };
        }
        let engine = &scene.engine;
        let found = mask.with(engine, |mask| {
            let mut out = old.vector::<i64>(engine)?;
            engine.assign(&mut out, mask.at_indices(&list), &new.vector::<i64>(engine)?)?;
            out.read()
        });
        judge_exactly(found, (1, side.size), expected)
    });
}

fn extracts<T: Native>(scene: &mut Scene) -> Verdict {
    let (rows, columns) = (scene.side(), scene.side());
    let a = scene.matrix(T::OF, &rows, &columns);
    let row = scene.rng.choice(&rows.used).copied().filter(|_| scene.rng.u8(..3) == 0);
    let chosen =
        row.map_or_else(|| Chosen::any(scene, &rows, true, true), |row| Chosen::List(vec![row]));
    let region = [chosen, Chosen::any(scene, &columns, true, true)];
    let sides = [region[0].side(&rows), region[1].side(&columns)];
    let mask = scene.mask(&sides[0], &sides[1]);
    let way = scene.rng.u8(..);
    let mut expected = BTreeMap::new();
    for (&(i, j), &value) in &a.model.entries {
        for i in region[0].numbers_of(i) {
            expected.extend(
                region[1]
                    .numbers_of(j)
                    .into_iter()
                    .map(|j| ((i, j), value))
                    .filter(|it| mask.allows(it.0)),
            );
        }
    }
    let spelled = spell(scene, &region, [rows.size, columns.size]);
    let engine = &scene.engine;
    let unused = &a;
    let [rows, columns] = spelled.each_ref().map(Spelled::subscript);
    let found = mask.with(engine, |mask| match row {
        Some(row) => passed!(engine, way, a: T, unused: T => { let _ = unused; engine.extract_row(mask, a, row, columns) }),
        None => passed!(engine, way, a: T, unused: T => { let _ = unused; engine.extract(mask, a, rows, columns) }),
    });
    judge_exactly(found, (sides[0].size, sides[1].size), expected)
}

fn extractions_agree(backend: Backend) {
    Scene::explore(backend, &[0, 1, 2, 3], (60, 36), |scene, kind| match kind {
        0 => extracts::<f32>(scene),
        1 => extracts::<i64>(scene),
        2 => extracts::<bool>(scene),
        _ => extracts::<Series<u32, 3>>(scene),
    });
}

fn diagonals_agree(backend: Backend) {
    Scene::explore(backend, &[-40_i64, -2, 0, 1], (20, 30), |scene, offset| {
        let side = scene.side();
        let a = scene.matrix(u32::OF, &side, &side);
        let engine = &scene.engine;
        let (distance, resident) =
            (offset.unsigned_abs() as usize, a.resident::<Series<u32, 3>>(engine).unwrap());
        let on_it = a.model.entries.iter().filter(|&(&(i, j), _)| j as i64 - i as i64 == offset);
        let size = side.size.saturating_sub(distance);
        for vector in
            [engine.diagonal(&resident, offset), engine.diagonal(resident.transposed(), -offset)]
        {
            let vector = vector.unwrap();
            judge_exactly(
                vector.read(),
                (1, size),
                on_it.clone().map(|(&(i, j), &value)| ((0, i.min(j)), value)),
            )?;
            let back = engine
                .diag(&vector, offset)
                .and_then(|it| engine.extract(Mask::NONE, &it, .., ..)?.read());
            judge_exactly(
                back,
                (size + distance, size + distance),
                on_it.clone().map(|(&at, &value)| (at, value)),
            )?;
        }
        Ok(())
    });
}
