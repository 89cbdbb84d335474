//! Draws the arguments of a call: shapes, formats, masks, and how the engine is tuned.

use std::sync::OnceLock;

use fastrand::Rng;
use proptest::prelude::*;
use warpblas::{Backend, Engine, Format, Mask, Matrix, Resident, Result, Vector};

use crate::explore::{Verdict, explore};
use crate::judge::{self, Entries};
use crate::native::{Native, store};
use crate::oracle::{self, Terms, Type, Value};
use crate::values::{FORMATS, Palette, Storage};

/// Small blocks and shares, so that small inputs reach what is meant for large ones.
pub const CRAMPED: &[(&str, u32)] = &[
    ("block", 64),
    ("warps", 3),
    ("tickets_from", 1),
    ("spread_from", 0),
    ("pull_block", 32),
    ("pull_share", 300),
    ("pull_sampled", 400),
    ("pull_sampled_from", 0),
    ("pull_repeats", 0),
    ("pull_wide_share", 33),
    ("pull_alone", 2),
    ("pull_fold_from", 1),
    ("list_rows_from", 0),
    ("push_block", 32),
    ("push_few", 24),
    ("strip_bytes", 512),
    ("strip_span", 2),
    ("sorted_terms", 900),
];

pub fn tuned(engine: &Engine, numbers: &[(&str, u32)]) -> Engine {
    numbers.iter().fold(engine.clone(), |engine, &(name, to)| engine.with_tuning(name, to))
}

/// The back end's card, named twice.
fn two_devices(backend: Backend) -> &'static Engine {
    static ENGINES: [OnceLock<Engine>; 4] = [const { OnceLock::new() }; 4];
    ENGINES[backend as usize]
        .get_or_init(|| Engine::builder().backend(backend).devices([0, 0]).build().unwrap())
}

/// One side of a matrix: its size, and the indices that may be used.
#[derive(Clone, Debug)]
pub struct Side {
    pub size: usize,
    pub used: Vec<usize>,
}

impl Side {
    pub fn packed(size: usize) -> Self {
        Self { size, used: (0..size).collect() }
    }
}

/// A matrix of the oracle's, and how the library is to store it.
#[derive(Clone, Debug)]
pub struct Given {
    pub model: oracle::Matrix,
    pub storage: Storage,
}

impl Given {
    pub fn host<T: Native>(&self) -> Result<Matrix<T>> {
        store(&self.model, self.storage)
    }

    pub fn transpose(&self) -> Self {
        let is_tall = self.storage.format == Format::Sparse && self.model.columns > 1 << 16;
        let format = if is_tall { Format::Hypersparse } else { self.storage.format };
        Self { model: self.model.transpose(), storage: Storage { format, ..self.storage } }
    }

    pub fn resident<T: Native>(&self, engine: &Engine) -> Result<Resident<T>> {
        engine.upload(&self.host()?)
    }

    /// Its one row, in its format. A bitmap is made by a call, so its entries have not been counted.
    pub fn vector<T: Native>(&self, engine: &Engine) -> Result<Vector<T>> {
        let row = self.host::<T>()?;
        let size = self.model.columns;
        let entries = row.iter().map(|(_, index, value)| (index, value));
        let mut vector = Vector::from_entries(size, entries)?;
        if let Some((_, _, value)) = row.iter().next().filter(|_| self.storage.iso) {
            vector = engine.extract(vector.structure(), &Vector::iso_full(size, value)?, .., ..)?;
        }
        match self.storage.format {
            Format::Sparse => Ok(vector),
            Format::Hypersparse => engine.upload_vector(&vector),
            format => engine.to_format(&vector, format),
        }
    }
}

/// A mask of the oracle's.
#[derive(Clone, Debug)]
pub struct GivenMask {
    matrix: Option<Given>,
    by_value: bool,
    is_complement: bool,
}

impl GivenMask {
    pub fn allows(&self, place: (usize, usize)) -> bool {
        let holds = |it: &Given| {
            it.model.entries.get(&place).is_some_and(|value| !self.by_value || value.is_true())
        };
        self.matrix.as_ref().is_none_or(holds) != self.is_complement
    }

    pub fn is_absent(&self) -> bool {
        self.matrix.is_none() && !self.is_complement
    }

    /// Calls `run` with the library's mask.
    pub fn with<R>(&self, engine: &Engine, run: impl FnOnce(Mask) -> Result<R>) -> Result<R> {
        let is_row = |it: &&Given| it.model.rows == 1;
        let vector =
            self.matrix.as_ref().filter(is_row).map(|it| it.vector::<i8>(engine)).transpose()?;
        let matrix = self.matrix.as_ref().map(|it| it.resident::<i8>(engine)).transpose()?;
        let mask = match (&vector, &matrix, self.by_value) {
            (Some(vector), _, true) => vector.nonzeros(),
            (Some(vector), _, false) => vector.structure(),
            (_, Some(matrix), true) => matrix.nonzeros(),
            (_, Some(matrix), false) => matrix.structure(),
            _ => Mask::NONE,
        };
        run(if self.is_complement { !mask } else { mask })
    }
}

/// A result, read back.
#[derive(Debug)]
pub struct Found {
    pub shape: (usize, usize),
    pub entries: Entries,
    pub format: Option<Format>,
}

pub trait Read {
    fn read(&self) -> Result<Found>;
}

impl<T: Native> Read for Matrix<T> {
    fn read(&self) -> Result<Found> {
        let entries: Entries =
            self.iter().map(|(i, j, value)| ((i, j), value.to_value())).collect();
        assert_eq!(entries.len(), self.entries());
        Ok(Found { shape: (self.rows(), self.columns()), entries, format: Some(self.format()) })
    }
}

impl<T: Native> Read for Resident<T> {
    fn read(&self) -> Result<Found> {
        let counted = self.entries();
        let found = self.download()?.read()?;
        assert_eq!(counted, found.entries.len());
        Ok(found)
    }
}

impl<T: Native> Read for Vector<T> {
    fn read(&self) -> Result<Found> {
        let counted = self.entries()?;
        let entries: Entries = self
            .to_entries()?
            .into_iter()
            .map(|(index, value)| ((0, index), value.to_value()))
            .collect();
        assert_eq!(counted, entries.len());
        Ok(Found { shape: (1, self.size()), entries, format: None })
    }
}

/// Reads the result of `$call`, with `$a` and `$b` passed in the way numbered `$way`: from the host, from
/// the device or as transposed views.
macro_rules! passed {
    ($engine:expr, $way:expr, $a:ident: $A:ty, $b:ident: $B:ty => $call:expr) => {
        match $way % 4 {
            0 => {
                let ($a, $b) = (&$a.host::<$A>()?, &$b.host::<$B>()?);
                $call?.read()
            }
            1 => {
                let ($a, $b) = (&$a.resident::<$A>($engine)?, &$b.resident::<$B>($engine)?);
                $call?.read()
            }
            2 => {
                let (first, $b) =
                    ($a.transpose().resident::<$A>($engine)?, &$b.resident::<$B>($engine)?);
                let $a = first.transposed();
                $call?.read()
            }
            _ => {
                let (first, second) =
                    ($a.transpose().host::<$A>()?, $b.transpose().resident::<$B>($engine)?);
                let ($a, $b) = (first.transposed(), second.transposed());
                $call?.read()
            }
        }
    };
}

/// One case: an engine, and the means to draw arguments for it.
pub struct Scene {
    pub engine: Engine,
    pub rng: Rng,
    /// The most indices in use along a side.
    pub most: usize,
    /// The monoid that values are drawn to suit.
    pub monoid: &'static str,
    palette: Palette,
}

impl Scene {
    /// Checks `cases` scenes for each topic. A failure shrinks to the smallest sides that show it.
    pub fn explore<T: Sync + Copy + std::fmt::Debug>(
        backend: Backend,
        topics: &[T],
        (cases, most): (usize, usize),
        check: impl Fn(&mut Scene, T) -> Verdict + Sync,
    ) {
        let strategy =
            |&topic: &T| (Just(topic), 1..=most, 0..6_u8, Palette::any(), any::<u64>().no_shrink());
        explore(topics, cases, strategy, |&(topic, most, setting, palette, seed)| {
            let is_shared = setting == 5 && backend != Backend::Cpu;
            let engine =
                if is_shared { two_devices(backend) } else { crate::backends::engine(backend) };
            let engine = match setting {
                0 => engine.clone(),
                3 => tuned(engine, CRAMPED).with_tuning("strip_terms", u32::MAX),
                4 => tuned(engine, CRAMPED)
                    .with_tuning("tile_positions", (most * most / 8).max(8) as u32),
                _ => tuned(engine, CRAMPED),
            };
            check(
                &mut Scene { engine, rng: Rng::with_seed(seed), most, monoid: "plus", palette },
                topic,
            )
        });
    }

    /// A side that is sometimes empty, has gaps, or is the longest that there can be.
    pub fn side(&mut self) -> Side {
        let count = self.rng.usize(self.most / 3..=self.most);
        let kind = self.rng.u8(..8);
        let size = match kind {
            0 => u32::MAX as usize,
            1 => 300 * count,
            2 => 2 * count,
            _ => return Side::packed(count),
        };
        let mut used: Vec<usize> =
            (0..count).map(|at| if at == 0 { size - 1 } else { self.rng.usize(..size) }).collect();
        used.sort_unstable();
        used.dedup();
        Side { size, used }
    }

    pub fn value(&mut self, of: Type) -> Value {
        self.palette.draw(of, self.monoid, &mut self.rng)
    }

    /// A matrix in any format that its shape allows, with rows of like or of very unlike lengths.
    pub fn matrix(&mut self, of: Type, rows: &Side, columns: &Side) -> Given {
        let formats =
            match rows.size.max(1) * columns.size.max(1) <= (3 * self.most * self.most).max(700) {
                true => &FORMATS[..],
                false if rows.size > 1 << 16 => &FORMATS[1..2],
                false => &FORMATS[..2],
            };
        let format = if self.rng.bool() { formats[0] } else { *self.rng.choice(formats).unwrap() };
        let storage = Storage { format, iso: self.rng.u8(..5) == 0 };
        let percent = self.rng.choice([0, 3, 15, 15, 50, 50, 90, 100]).unwrap();
        let has_hubs = self.rng.bool();
        let mut positions = Vec::new();
        for &i in &rows.used {
            let percent = if has_hubs {
                self.rng.choice([0, 0, percent / 4, percent, 95]).unwrap()
            } else {
                percent
            };
            positions.extend(
                columns.used.iter().filter(|_| self.rng.u8(..100) < percent).map(|&j| (i, j)),
            );
        }
        Given {
            model: storage.fill((rows.size, columns.size), positions, || self.value(of)),
            storage,
        }
    }

    pub fn row(&mut self, of: Type, columns: &Side) -> Given {
        self.matrix(of, &Side::packed(1), columns)
    }

    /// Absent, structural or by value, and complemented or not.
    pub fn mask(&mut self, rows: &Side, columns: &Side) -> GivenMask {
        let mut matrix = (self.rng.u8(..3) > 0).then(|| self.matrix(Type::I8, rows, columns));
        for value in matrix.iter_mut().flat_map(|it| it.model.entries.values_mut()) {
            *value = Value::I8((value.whole() % 3) as i8);
        }
        let is_complement = self.rng.u8(..if matrix.is_some() { 2 } else { 12 }) == 0;
        GivenMask { matrix, by_value: self.rng.bool(), is_complement }
    }
}

/// Judges a call by the terms that add up to each entry. A second call must give the same bits.
pub fn judge_sums(
    monoid: &str,
    of: Type,
    shape: (usize, usize),
    terms: &Terms,
    call: impl Fn() -> Result<Found>,
) -> std::result::Result<Found, String> {
    let found = judge::repeated(monoid, of, call, |found| {
        found.entries.iter().map(|entry| entry.1).collect()
    })?;
    if found.shape != shape {
        return Err(format!("the shape is {:?}, and should be {shape:?}", found.shape));
    }
    judge::entries(monoid, &found.entries, terms).map(|()| found)
}

/// Judges a result whose entries are each known exactly.
pub fn judge_exactly(
    found: Result<Found>,
    shape: (usize, usize),
    expected: impl IntoIterator<Item = ((usize, usize), Value)>,
) -> Verdict {
    let (found, expected): (_, Entries) =
        (found.map_err(|error| error.to_string())?, expected.into_iter().collect());
    let differs = |(ours, theirs): &(&(_, Value), &(_, Value))| {
        ours.0 != theirs.0 || !ours.1.same_as(theirs.1)
    };
    match found.entries.iter().zip(&expected).find(differs) {
        Some((ours, theirs)) => Err(format!("found {ours:?}, expected {theirs:?}")),
        None if (found.shape, found.entries.len()) == (shape, expected.len()) => Ok(()),
        None => Err(format!(
            "found {:?} with {} entries, expected {shape:?} with {}",
            found.shape,
            found.entries.len(),
            expected.len()
        )),
    }
}
