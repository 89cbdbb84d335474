//! The one handle: a matrix or a vector of any type, which any engine can use.

use std::sync::Arc;

use super::contents::Contents;
use super::draft::{Place, entry_of};
use super::patched::Patched;
use super::updates::suits_a_bitmap;
use super::upload::Upload;
use super::{AnyType, AnyValue};
use crate::algebra::Type;
use crate::compose::Patch;
use crate::runtime::Input;
use crate::storage::{Array, Element, HostMatrix, Outline, Pattern, Values, check_shape};
use crate::{Engine, Error, Format, Result};

/// A sparse vector with fewer entries is quick to copy for each write.
const SPREAD_OUT_FROM: usize = 256;

/// A matrix, or a vector, which is stored as one row. The public `Matrix`, `Resident` and `Vector` are
/// typed views of it. Clones share their arrays, and a write to one leaves the others as they were.
///
/// It has one rule of ownership. What was made on a device stays with that engine and its clones, and
/// any other engine takes it by way of the host.
#[derive(Clone)]
pub struct Matrix {
    contents: Contents,
    is_transposed: bool,
    is_vector: bool,
    /// The engine on whose device it was made.
    owner: Option<Engine>,
    keeps: Keeps,
}

/// What lasts from one call to the next, where the caller is not the owner.
#[derive(Clone)]
enum Keeps {
    Nothing,
    Transpose,
    /// Its transpose, and its copy on the device of the engine that last used it.
    Upload(Arc<Upload>),
}

impl From<HostMatrix> for Matrix {
    fn from(matrix: HostMatrix) -> Self {
        Self::new(matrix.into(), None, Keeps::Nothing)
    }
}

/// Making one.
impl Matrix {
    fn new(array: Array, owner: Option<Engine>, keeps: Keeps) -> Self {
        let contents = Contents::Settled(array);
        Self { contents, is_transposed: false, is_vector: false, owner, keeps }
    }

    /// The result of a call. Only one of a single row may go uncounted.
    pub(crate) fn made_by(engine: &Engine, array: Array) -> Result<Self> {
        if array.outline().rows != 1 {
            engine.count(&array)?;
        }
        Ok(Self::of_engine(engine, array))
    }

    fn of_engine(engine: &Engine, array: Array) -> Self {
        let is_on_device = array.copies().device.is_some();
        let owner = is_on_device.then(|| Engine { keeps_to_device: false, ..engine.clone() });
        Self::new(array, owner, Keeps::Upload(Arc::default()))
    }

    /// A vector that gets a patch, which `engine` has readied, when it is first used.
    pub(super) fn patched(engine: &Engine, vector: Array, patch: Patch) -> Self {
        let contents = Contents::Patched(Arc::new(Patched::new(vector.clone(), patch)));
        Self { contents, is_vector: true, ..Self::of_engine(engine, vector) }
    }

    /// A matrix with no entries.
    pub fn empty(of: impl Into<AnyType>, shape: [usize; 2]) -> Result<Self> {
        check_shape(shape)?;
        Ok(Self::new(Array::empty(shape, of.into().0)?, None, Keeps::Nothing))
    }

    /// A full matrix with a copy of these values, row after row.
    pub fn from_bytes(
        of: impl Into<AnyType>,
        shape @ [rows, columns]: [usize; 2],
        bytes: &[u8],
    ) -> Result<Self> {
        let of = of.into();
        check_shape(shape)?;
        if (rows * columns).checked_mul(of.size()) != Some(bytes.len()) {
            let given = bytes.len();
            return Err(Error::invalid(format!("{given} bytes are not {rows} × {columns} {of}")));
        }
        let values = Values::from_bytes(of.0, bytes)?;
        Ok(HostMatrix::with_values(Pattern::full(shape), values).into())
    }

    /// The same matrix, which keeps its upload and its transpose from one call to the next.
    #[must_use]
    pub fn kept(self) -> Self {
        match self.keeps {
            Keeps::Upload(_) => self,
            _ => Self { keeps: Keeps::Upload(Arc::default()), ..self },
        }
    }

    /// The same matrix, which keeps its transpose but is never uploaded for longer than a call.
    #[must_use]
    pub(crate) fn staying(self) -> Self {
        Self { keeps: Keeps::Transpose, ..self }
    }

    /// The same matrix, for a single call.
    #[must_use]
    pub fn passing(self) -> Self {
        Self { keeps: Keeps::Nothing, ..self }
    }

    /// A view of the transpose. That of a vector is a matrix of one column.
    #[must_use]
    pub fn transposed(self) -> Self {
        Self { is_transposed: !self.is_transposed, is_vector: false, ..self }
    }

    /// The same entries as a vector. Fails unless it has one row.
    pub fn into_vector(self) -> Result<Self> {
        match self.shape() {
            [1, _] => Ok(Self { is_vector: true, ..self }),
            [rows, _] => Err(Error::invalid(format!(
                "a vector is one row, but this has {rows}; pass a matrix"
            ))),
        }
    }

    /// The same entries as a matrix.
    #[must_use]
    pub fn into_matrix(self) -> Self {
        Self { is_vector: false, ..self }
    }

    /// The same entries, which become a vector if `other` is one and they are one row.
    pub(super) fn like(self, other: &Self) -> Self {
        Self { is_vector: self.is_vector || (other.is_vector && self.shape()[0] == 1), ..self }
    }
}

/// What is known without any work.
impl Matrix {
    /// The engine on whose device it was made.
    pub fn owner(&self) -> Option<&Engine> {
        self.owner.as_ref()
    }

    /// An engine that works on it where it is.
    pub(crate) fn home(&self) -> Engine {
        match &self.owner {
            Some(owner) => owner.keeping_to_device().with_cpu_fallback(),
            None => Engine::on_cpu(),
        }
    }

    /// The rows and the columns.
    pub fn shape(&self) -> [usize; 2] {
        self.oriented(self.contents.outline().shape())
    }

    /// Whether it is a vector, whose entries have an index in place of a row and a column.
    pub fn is_vector(&self) -> bool {
        self.is_vector
    }

    /// How the entries are stored.
    pub fn format(&self) -> Format {
        let outline = self.contents.outline();
        if self.is_transposed { outline.transposed().format } else { outline.format }
    }

    /// Whether it is known to store one value for all its entries.
    pub fn is_iso(&self) -> bool {
        self.up_to_date().is_some_and(|array| array.outline().is_iso)
    }

    /// Whether its values are in memory that another library has lent only for reading.
    pub fn is_read_only(&self) -> bool {
        let on_device = self.up_to_date().and_then(|array| array.copies().device.as_ref());
        on_device.is_some_and(|matrix| matrix.values.is_read_only())
    }

    /// The type of its values.
    pub fn any_type(&self) -> AnyType {
        AnyType(self.element())
    }

    /// The type of its values, if that is built in.
    pub fn value_type(&self) -> Option<Type> {
        self.element().scalar
    }

    pub(crate) fn element(&self) -> Element {
        self.contents.outline().element
    }

    /// That of the stored array, before any pending writes.
    pub(super) fn stored_outline(&self) -> Outline {
        self.contents.outline()
    }

    /// The stored array, unless writes are waiting to be merged into it.
    pub(crate) fn up_to_date(&self) -> Option<&Array> {
        self.contents.up_to_date()
    }

    /// Whether this is its stored array, which nothing else holds but so many clones of the caller's.
    pub(super) fn alone_holds(&self, array: &Array, clones: usize) -> bool {
        let is_stored = self.up_to_date().is_some_and(|own| own.is(array));
        is_stored && !self.contents.is_shared() && array.holders() == 1 + clones
    }

    /// Swaps a pair between the stored array's order and this view's.
    fn oriented<T>(&self, [first, second]: [T; 2]) -> [T; 2] {
        if self.is_transposed { [second, first] } else { [first, second] }
    }

    fn is_owned_by(&self, engine: &Engine) -> bool {
        self.owner.as_ref().is_some_and(|owner| owner.is(engine))
    }

    /// Whether a transpose that this engine makes of it would serve the next call too.
    pub(super) fn keeps_transpose(&self, engine: &Engine) -> bool {
        match self.keeps {
            _ if self.is_owned_by(engine) => true,
            Keeps::Nothing => false,
            Keeps::Transpose => self.owner.is_none(),
            Keeps::Upload(_) => true,
        }
    }
}

/// Using it as a whole, which first merges the pending writes.
impl Matrix {
    /// The stored array, on the host or the owner's device.
    fn stored(&self) -> Result<&Array> {
        self.contents.merged(|| self.home())
    }

    /// The matrix as `engine` may use it.
    pub(crate) fn input(&self, engine: &Engine) -> Result<Input> {
        let stored = self.up_to_date().map_or_else(|| engine.install(|| self.stored()), Ok)?;
        let array = match &self.keeps {
            _ if self.is_owned_by(engine) => stored.clone(),
            Keeps::Upload(upload) => match upload.held_for(engine) {
                Some(uploaded) => uploaded,
                None => engine
                    .install(|| upload.make_if_it_pays(engine, self.on_host()?))?
                    .map_or_else(|| self.by_way_of_host(), Ok)?,
            },
            _ => self.by_way_of_host()?,
        };
        Ok(Input { array, transposed: self.is_transposed })
    }

    /// As [`Self::input`], with any transpose made.
    pub(crate) fn array(&self, engine: &Engine) -> Result<Array> {
        engine.oriented(self.input(engine)?)
    }

    /// The stored array with no copy on a device.
    fn by_way_of_host(&self) -> Result<Array> {
        if self.owner.is_none() && !matches!(self.keeps, Keeps::Nothing) {
            return self.stored().cloned();
        }
        self.on_host().map(|matrix| matrix.clone().into())
    }

    /// The stored array's copy on the host, which is made once.
    pub(crate) fn on_host(&self) -> Result<&HostMatrix> {
        let stored = self.stored()?;
        self.at_home(stored, || stored.kept_on_host())
    }

    /// As [`Self::on_host`], with any transpose made and kept.
    pub(super) fn by_row_on_host(&self) -> Result<HostMatrix> {
        Input { array: self.stored()?.clone(), transposed: self.is_transposed }.on_host()
    }

    /// Runs work that may download `array`, on the owner's threads if it has to.
    fn at_home<R: Send>(&self, array: &Array, work: impl FnOnce() -> R + Send) -> R {
        match &self.owner {
            Some(owner) if array.copies().host.get().is_none() => owner.install(work),
            _ => work(),
        }
    }

    /// The matrix on the host. A download is not kept, so its arrays can be taken without a copy.
    pub(crate) fn fetched(&self) -> Result<HostMatrix> {
        match &self.owner {
            Some(owner) => owner.install(|| self.array(owner)?.to_host()),
            None => self.by_row_on_host(),
        }
    }

    /// The same entries on the host, stored by row.
    pub fn to_host(&self) -> Result<Self> {
        match self.owner.is_none() && !self.is_transposed {
            true => Ok(self.clone().passing()),
            false => self.fetched().map(|matrix| Self::from(matrix).like(self)),
        }
    }

    /// The same entries on the host, in another format.
    pub fn to_format_on_host(&self, format: Format) -> Result<Self> {
        Ok(Self::from(self.fetched()?.to_format(format)?).like(self))
    }

    /// Merges the pending writes, and waits for the device to finish its work.
    pub fn finish(&self) -> Result<()> {
        self.stored()?;
        self.owner.iter().flat_map(Engine::started).try_for_each(|device| device.wait())
    }

    /// The number of entries, which may take a wait. If that spares a download, it merges the writes.
    pub fn entries(&self) -> Result<usize> {
        if let Some(draft) = self.contents.draft()
            && draft.array().copies().host.get().is_some()
        {
            return self.contents.count(draft);
        }
        let stored = self.stored()?;
        self.owner.as_ref().map_or(Ok(stored.outline().entries), |owner| owner.count(stored))
    }
}

/// Single entries. No call here costs a pass over the matrix, but for one download.
impl Matrix {
    /// The entry at a row and a column, which is `None` if that is empty.
    pub fn get(&self, place: [usize; 2]) -> Result<Option<AnyValue>> {
        let place = self.stored_place(place)?;
        let entry = match self.contents.draft() {
            Some(draft) => self.at_home(draft.array(), || draft.entry(place))?,
            None => {
                let stored = self.stored()?;
                self.at_home(stored, || entry_of(stored, place))?
            }
        };
        Ok(entry.map(AnyValue))
    }

    /// Writes an entry, cast to the matrix's type.
    pub fn set(&mut self, place: [usize; 2], value: AnyValue) -> Result<()> {
        self.queue(place, Some(value.converted(self.element())?))
    }

    /// Removes an entry, if there is one.
    pub fn remove(&mut self, place: [usize; 2]) -> Result<()> {
        self.queue(place, None)
    }

    /// As [`Self::entries`], but pending writes go on waiting. It costs a download, once.
    pub(crate) fn entries_without_merging(&self) -> Result<usize> {
        match self.contents.draft() {
            Some(draft) => self.at_home(&draft.array().clone(), || self.contents.count(draft)),
            None => self.entries(),
        }
    }

    fn queue(&mut self, place: [usize; 2], value: Option<Values>) -> Result<()> {
        let place = self.stored_place(place)?;
        if self.contents.is_due() {
            self.stored()?;
        }
        self.spread_out()?;
        self.contents.write(place, value)?;
        if let Keeps::Upload(copy) = &mut self.keeps {
            *copy = Arc::default();
        }
        Ok(())
    }

    /// Makes a long vector on the host a bitmap once it has enough entries, so that its writes are made in place.
    fn spread_out(&mut self) -> Result<()> {
        if let Some(array) = self.up_to_date().filter(|_| self.is_vector && self.owner.is_none())
            && let outline @ Outline { rows: 1, entries: SPREAD_OUT_FROM.., .. } = array.outline()
            && !outline.is_dense()
            && suits_a_bitmap(outline, None)
        {
            self.contents = Contents::Settled(self.home().reformat(array.clone(), Format::Bitmap)?);
        }
        Ok(())
    }

    fn stored_place(&self, [row, column]: [usize; 2]) -> Result<Place> {
        let [rows, columns] = self.shape();
        if row < rows && column < columns {
            return Ok(self.oriented([row as u32, column as u32]));
        }
        Err(Error::invalid(match self.is_vector {
            true => format!("index {column} is outside this vector of size {columns}"),
            false => format!("({row}, {column}) is outside this {rows} × {columns} matrix"),
        }))
    }
}
