//! Takes arrays from another library and gives them to one, without moving them between host and device.

use std::sync::Arc;

use warpblas_kernels::algebra::{BuiltinMonoid, MonoidOp};

use super::{Calls, List, Matrix};
use crate::algebra::{RawMonoid, Type};
use crate::device::{Buffer, Device, Owner};
use crate::ops::build::Build;
use crate::ops::exchange::{Compress, Parts, Revalue, Unshare, strided};
use crate::primitives::Context;
use crate::runtime::Input;
use crate::storage::{
    Array, DeviceMatrix, DevicePattern, Element, Values, check_shape, checked_places,
};
use crate::{Backend, Engine, Error, Format, Result, best_device, list_devices};

/// The device on which an engine keeps its matrices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Card {
    /// The GPU with this index.
    Gpu(usize),
    /// An emulated one.
    Emulator,
}

/// A full matrix in a device's memory.
pub struct Strided {
    /// That of the first value.
    pub address: u64,
    /// The type of the values.
    pub value_type: Type,
    /// The rows and the columns.
    pub shape: [usize; 2],
    /// The values from one row to the next, and from one column to the next.
    pub strides: [i64; 2],
    /// Whose the memory is.
    pub owner: Owner,
}

impl Strided {
    /// Whether the values follow each other, row by row if `inner` is 1 and else column by column.
    fn is_packed(&self, inner: usize) -> bool {
        let steps = [(inner, 1), (1 - inner, self.shape[inner] as i64)];
        steps.iter().all(|&(side, step)| self.shape[side] == 1 || self.strides[side] == step)
    }
}

/// Values that another library is using, perhaps on a stream that we do not know.
struct Loan {
    values: Arc<Buffer<u8>>,
    device: Device,
    /// When the last handle to it goes, its devices free what has come back to them.
    _engine: Engine,
}

impl Drop for Loan {
    fn drop(&mut self) {
        // Memory that we have only passed on goes back to its owner, as if it had been lent directly.
        if !self.values.is_borrowed() {
            self.device.take_back(Arc::clone(&self.values));
        }
    }
}

fn built_in(element: Element) -> Result<Type> {
    element.scalar.ok_or_else(|| Error::invalid("only built-in types can be exchanged"))
}

/// The monoid that adds up repeats.
pub(super) fn plus(values: Element) -> Result<RawMonoid> {
    Ok(RawMonoid::Builtin(BuiltinMonoid { op: MonoidOp::Plus, of: built_in(values)? }))
}

impl Engine {
    /// The same engine, on which the auto back end leaves even small work on the GPU.
    #[doc(hidden)]
    #[must_use]
    pub fn keeping_to_device(&self) -> Self {
        Self { keeps_to_device: true, ..self.clone() }
    }

    /// The engine to sort a list whose result stays on the host. It is this one only if the list is long and a
    /// device has started.
    pub(crate) fn sorter_of(&self, len: usize) -> Self {
        let is_long = len >= self.algorithm_tuning().build_on_device_from as usize;
        let has_device = !crate::device::driver_is_inherited() && !self.started().is_empty();
        if is_long && has_device { self.with_cpu_fallback() } else { Self::on_cpu() }
    }
}

impl Calls<'_> {
    /// The engine's first device, which this does not start.
    pub fn card(self) -> Option<Card> {
        let settings = &self.0.shared.settings;
        let started = || self.0.started().first().map(|device| device.info().index);
        let best = || started().or_else(|| best_device(&list_devices().ok()?));
        match settings.backend {
            Backend::Cpu => None,
            Backend::Emulator => Some(Card::Emulator),
            _ => settings.devices.first().copied().or_else(best).map(Card::Gpu),
        }
    }

    pub(super) fn context(self) -> Result<Context> {
        match self.0.contexts()?.into_iter().next() {
            Some(cx) => Ok(cx),
            None if crate::device::driver_is_inherited() => Err(Error::Forked),
            None => Err(Error::NoDevice),
        }
    }

    /// The driver's handle of the stream on which all work is queued.
    pub fn stream(self) -> Result<usize> {
        self.context().map(|cx| cx.device.stream_handle())
    }

    /// Has all later work wait for what is queued on another library's stream.
    ///
    /// # Safety
    /// It must be the driver's handle of a live stream on the engine's first device.
    pub unsafe fn follow(self, stream: usize) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe { self.context()?.device.follow(stream) }
    }

    /// A matrix over the array's own memory if that is packed and aligned, and else a copy.
    ///
    /// # Safety
    /// The array must lie on the engine's first device, and be ready for work on [`Self::stream`].
    pub unsafe fn borrow(self, array: Strided) -> Result<Matrix> {
        let cx = self.context()?;
        let element = Element::of_type(array.value_type);
        let is_flipped = !array.is_packed(1) && array.is_packed(0);
        let is_packed = is_flipped || array.is_packed(1);
        let Strided { address, mut shape, mut strides, owner, .. } = array;
        check_shape(shape)?;
        if !address.is_multiple_of(element.size as u64) {
            return Err(Error::invalid("the array's values are not aligned for their type"));
        }
        shape.rotate_left(is_flipped.into());
        strides.rotate_left(is_flipped.into());
        let bytes = (shape[0] * shape[1]).saturating_mul(element.size);
        // SAFETY: the caller's promise. The buffer is used only if it is packed, and else keeps the
        // array alive until the copy is done.
        let values = unsafe {
            let own = cx.device.borrow(address, if is_packed { bytes } else { 0 }, owner);
            match is_packed && bytes > 0 && address.is_multiple_of(16) {
                true => own,
                false => strided(&cx, own.pointer(), element.size, shape, strides)?,
            }
        };
        let matrix = DeviceMatrix::new(DevicePattern::dense(shape, None), element, values);
        self.result(matrix.into()).map(|it| if is_flipped { it.transposed() } else { it })
    }

    /// The values of a full matrix that is on the engine's device, ready for any stream.
    pub fn lend(self, matrix: &Matrix) -> Result<Strided> {
        let cx = self.context()?;
        let Input { mut array, transposed } = matrix.input(self.0)?;
        if array.outline().is_iso {
            array = self.0.run(&Unshare, [array])?;
        }
        let full = array.copies().device.clone().filter(|_| matrix.format() == Format::Full);
        let full =
            full.ok_or_else(|| Error::invalid("only a full matrix on a device can be lent"))?;
        let is_read_only = full.values.is_read_only();
        let mut strides = [full.pattern.columns as i64, 1];
        strides.rotate_left(transposed.into());
        cx.device.wait()?;
        cx.device.collect_returns()?;
        let loan =
            Loan { values: Arc::clone(&full.values), device: cx.device, _engine: self.0.clone() };
        Ok(Strided {
            address: full.values.pointer().address(),
            value_type: built_in(matrix.element())?,
            shape: matrix.shape(),
            strides,
            owner: Owner { is_read_only, keeper: Box::new(loan) },
        })
    }

    /// Ends a call whose operands another library may write to. The result shares no device memory with
    /// them, and the work has finished if it reads borrowed memory.
    pub fn settle(self, result: Matrix, operands: &[&Matrix]) -> Result<Matrix> {
        let values = |it: &Matrix| Some(it.up_to_date()?.copies().device.as_ref()?.values.clone());
        let theirs: Vec<_> = operands.iter().filter_map(|it| values(it)).collect();
        let is_shared =
            values(&result).is_some_and(|own| theirs.iter().any(|it| Arc::ptr_eq(it, &own)));
        let result = match is_shared && !result.is_iso() {
            true => self.result(self.0.run(&Unshare, [result.input(self.0)?])?)?.like(&result),
            false => result,
        };
        theirs.iter().try_for_each(|values| values.wait_if_borrowed()).map(|()| result)
    }

    /// A matrix from vectors of offsets, columns and values, which may break any rule. Columns may be in any
    /// order, and repeats add up. It also says whether the entries kept their positions.
    pub fn compressed(self, shape: [usize; 2], arrays: [&Matrix; 3]) -> Result<(Matrix, bool)> {
        let plus = plus(arrays[2].element())?;
        let [offsets, columns, values] = arrays.map(|it| it.array(self.0));
        let (array, is_in_order) =
            self.0.run(&Compress { shape, plus }, [offsets?, columns?, values?])?;
        Ok((self.result(array)?, is_in_order))
    }

    /// A matrix on the host, from the row, column and value of each entry. Repeats add up. It starts no
    /// device, so that the process can still fork, but one that has started sorts a long list.
    pub fn coordinates(
        self,
        shape: [usize; 2],
        [rows, columns]: [&[i64]; 2],
        List(values): List,
    ) -> Result<Matrix> {
        check_shape(shape)?;
        let plus = plus(values.element())?;
        if [rows.len(), columns.len()] != [values.len(); 2] {
            return Err(Error::invalid("the indices and the values differ in number"));
        }
        let places = checked_places(shape, rows.len(), |entry| {
            let [row, column] = [rows[entry], columns[entry]];
            match row.min(column) {
                0.. => Ok([row as usize, column as usize]),
                _ => Err(Error::invalid(format!("entry {entry} has a negative index"))),
            }
        })?;
        let sorter = self.0.sorter_of(places.len());
        // SAFETY: each place has just been checked, and has a value.
        let build = unsafe { Build::of_places(shape, places, values, Some(plus)) };
        self.result(sorter.run(&build, [] as [Input; 0])?.into_host()?.into())
    }

    /// The offsets and the columns of the matrix's compressed rows, as new vectors of `i32` or `i64`.
    pub fn indices(self, matrix: &Matrix, of: Type) -> Result<[Matrix; 2]> {
        let sparse = self.0.reformat(matrix.array(self.0)?, Format::Sparse)?;
        check_shape([sparse.outline().rows + 1, sparse.outline().entries])?;
        let [offsets, columns] = self.0.run(&Parts(of), [sparse])?.map(|it| self.result(it));
        Ok([offsets?, columns?])
    }

    /// The same entries, sharing no device memory that could be written to.
    pub fn copy(self, matrix: &Matrix) -> Result<Matrix> {
        self.settle(self.result(matrix.array(self.0)?)?.like(matrix), &[matrix])
    }

    /// The matrix in a format whose positions are its entries.
    fn without_gaps(self, matrix: &Matrix) -> Result<Array> {
        let array = matrix.array(self.0)?;
        match array.outline().format {
            Format::Bitmap => self.0.reformat(array, Format::Sparse),
            _ => Ok(array),
        }
    }

    /// The matrix in a format whose values are those of its entries, in order.
    pub(super) fn with_a_value_each(self, matrix: &Matrix) -> Result<Array> {
        let array = self.without_gaps(matrix)?;
        if array.outline().is_iso { self.0.run(&Unshare, [array]) } else { Ok(array) }
    }

    /// The values of the entries in order, as a vector.
    pub fn values(self, matrix: &Matrix) -> Result<Matrix> {
        let array = self.with_a_value_each(matrix)?;
        let shape = [1, array.outline().entries];
        check_shape(shape)?;
        let row = Array::uniform(shape, Values::from_vec(vec![true]));
        self.result(self.0.run(&Revalue, [row, array])?)
    }

    /// The entries of a matrix, with the values of a vector in their order.
    pub fn with_values(self, matrix: &Matrix, values: &Matrix) -> Result<Matrix> {
        self.result(self.0.run(&Revalue, [self.without_gaps(matrix)?, values.array(self.0)?])?)
    }
}
