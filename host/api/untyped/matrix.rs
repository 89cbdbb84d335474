//! A matrix or a vector of any built-in type, which any engine can use.

use std::sync::Arc;

use crate::algebra::{Scalar, Type};
use crate::api::sealed::{ToArray, ToInput};
use crate::device::Spare;
use crate::runtime::Input;
use crate::storage::{Array, Element, HostMatrix, Pattern, Uploads, Values, check_shape};
use crate::{Backend, Engine, Error, Format, Mask, Result};

/// The entries from which the auto back end keeps a matrix on its GPU: before that has started, and after.
const KEPT_FROM: [usize; 2] = [1 << 22, 1 << 16];

/// A matrix of a built-in type. A vector is one of one row.
///
/// A result stays with the engine that computed it, and reaches another through the host.
#[derive(Clone)]
pub struct Matrix {
    pub(super) input: Input,
    /// The engine whose device has it, if it was made on one.
    owner: Option<Engine>,
    /// If it will be used again, its copy on the device of the engine that last used it.
    copy: Option<Arc<Spare<(Engine, Array)>>>,
}

impl<T: Scalar> From<crate::Matrix<T>> for Matrix {
    fn from(matrix: crate::Matrix<T>) -> Self {
        Self::on_host(matrix.into_raw())
    }
}

impl<T: Scalar> TryFrom<(&Engine, crate::Resident<T>)> for Matrix {
    type Error = Error;

    fn try_from((engine, matrix): (&Engine, crate::Resident<T>)) -> Result<Self> {
        Self::made_by(engine, matrix.array(engine)?)
    }
}

impl ToInput for Matrix {
    fn input(&self, engine: &Engine) -> Result<Input> {
        if self.owner.as_ref().is_some_and(|owner| owner.check_is(engine).is_ok()) {
            return Ok(self.input.clone());
        }
        let kept = self.copy.as_ref().and_then(|copy| copy.get());
        let array = match kept.filter(|(user, _)| user.check_is(engine).is_ok()) {
            Some((_, array)) => array,
            None => engine.install(|| self.bring_to(engine))?,
        };
        Ok(Input { array, ..self.input })
    }
}

impl ToArray for Matrix {
    fn array(&self, engine: &Engine) -> Result<Array> {
        engine.oriented(self.input(engine)?)
    }
}

impl Matrix {
    fn on_host(matrix: HostMatrix) -> Self {
        Self { input: Array::from(matrix).into(), owner: None, copy: None }
    }

    /// The result of a call. Only a vector may go uncounted.
    pub(super) fn made_by(engine: &Engine, array: Array) -> Result<Self> {
        if array.outline().rows != 1 {
            engine.count(&array)?;
        }
        let owner = Engine { keeps_to_device: false, ..engine.clone() };
        let owner = array.copies().device.is_some().then_some(owner);
        Ok(Self { input: array.into(), owner, copy: Some(Arc::default()) })
    }

    /// An array that `engine` may use, although it is not the owner.
    fn bring_to(&self, engine: &Engine) -> Result<Array> {
        let host = self.input.array.kept_on_host()?;
        let is_worth_keeping = engine.shared.settings.backend != Backend::Auto
            || host.pattern.entries >= KEPT_FROM[usize::from(!engine.started().is_empty())];
        if let Some(copy) = self.copy.as_ref().filter(|_| is_worth_keeping)
            && let Some(device) = engine.contexts()?.first().map(|cx| &cx.device)
            // A larger one may need the room for its tiles.
            && device.has_room_for(2 * host.outline().device_bytes())
            && let Ok(uploaded) = Uploads::default().upload(device, host)
        {
            let array = Array::both(host.clone(), uploaded);
            copy.set(device, (engine.clone(), array.clone()));
            return Ok(array);
        }
        Ok(if self.owner.is_some() { host.clone().into() } else { self.input.array.clone() })
    }

    /// A full matrix with a copy of these values, row after row.
    pub fn from_bytes(of: Type, shape @ [rows, columns]: [usize; 2], bytes: &[u8]) -> Result<Self> {
        check_shape(shape)?;
        if (rows * columns).checked_mul(of.size()) != Some(bytes.len()) {
            let given = bytes.len();
            return Err(Error::invalid(format!("{given} bytes are not {rows} × {columns} {of}")));
        }
        let values = Values::from_bytes(Element::of_type(of), bytes)?;
        Ok(Self::on_host(HostMatrix::new(Pattern::full(shape), values, false)))
    }

    /// The same matrix, which keeps its upload and its transpose from one call to the next.
    #[must_use]
    pub fn kept(self) -> Self {
        Self { copy: Some(self.copy.unwrap_or_default()), ..self }
    }

    pub(super) fn is_kept(&self) -> bool {
        self.copy.is_some()
    }

    /// The same matrix, for a single call.
    #[must_use]
    pub fn passing(self) -> Self {
        Self { copy: self.copy.filter(|_| self.owner.is_some()), ..self }
    }

    /// A view of the transpose.
    #[must_use]
    pub fn transposed(self) -> Self {
        Self { input: self.input.flipped(), ..self }
    }

    /// The engine whose device it was made on.
    pub fn owner(&self) -> Option<&Engine> {
        self.owner.as_ref()
    }

    /// The rows and the columns.
    pub fn shape(&self) -> [usize; 2] {
        self.input.outline().shape()
    }

    /// The number of entries, which may take a wait.
    pub fn entries(&self) -> Result<usize> {
        let array = &self.input.array;
        self.owner.as_ref().map_or(Ok(array.outline().entries), |owner| owner.count(array))
    }

    /// How the entries are stored.
    pub fn format(&self) -> Format {
        self.input.outline().format
    }

    /// Whether it stores one value for all its entries.
    pub fn is_iso(&self) -> bool {
        self.input.outline().is_iso
    }

    /// Whether its values are in memory that another library has lent only for reading.
    pub fn is_read_only(&self) -> bool {
        self.input.array.copies().device.as_ref().is_some_and(|it| it.values.is_read_only())
    }

    /// The type of its values.
    pub fn value_type(&self) -> Type {
        self.input.outline().element.scalar.expect("it is made only from built-in types")
    }

    /// A mask of all its entries if `structural`, and else of those that are not zero.
    pub fn as_mask(&self, structural: bool) -> Mask<'_> {
        Mask::of(self, structural)
    }

    /// A download is not kept, so its arrays can be taken without a copy.
    fn fetched(&self) -> Result<HostMatrix> {
        match &self.owner {
            Some(owner) => self.array(owner)?.to_host(),
            None => self.input.on_host(),
        }
    }

    /// The same entries on the host, in `format` if one is given.
    pub fn to_host(&self, format: Option<Format>) -> Result<Self> {
        let matrix = self.fetched()?;
        matrix.to_format(format.unwrap_or(matrix.pattern.format())).map(Self::on_host)
    }

    /// The typed matrix, if its values are `T`.
    pub fn typed<T: Scalar>(&self) -> Result<crate::Matrix<T>> {
        self.input.outline().element.check("the caller", Element::of::<T>())?;
        self.fetched().map(crate::Matrix::from_raw)
    }
}
