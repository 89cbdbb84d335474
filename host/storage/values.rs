//! Arrays of values with their type erased.

use std::any::{Any, TypeId, type_name};
use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicU64, Ordering};
use std::{fmt, slice, sync::Arc};

use warpblas_kernels::algebra::{Bits, Scalar, Type, Value};

use crate::cpu::{GRAIN, memory, parallel};
use crate::{Error, Result};

/// Evaluates `$body` with `$T` naming the Rust type of a run-time [`Type`].
macro_rules! with_scalar {
    ($of:expr, $T:ident => $body:expr) => {
        warpblas_kernels::type_table!([$crate::storage::with_scalar] @arms $of, $T, $body,)
    };
    (@arms $of:expr, $T:ident, $body:expr, $($variant:ident $rust:ident $kind:ident,)*) => {{
        use $crate::algebra::{bf16, f16};
        match $of {
            $(warpblas_kernels::algebra::Type::$variant => {
                type $T = $rust;
                $body
            })*
            _ => panic!("every type has a row"),
        }
    }};
}
pub(crate) use with_scalar;

/// What the erased layers know about a value type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Element {
    /// In bytes; never 0.
    pub(crate) size: usize,
    /// `None` for a user's type.
    pub(crate) scalar: Option<Type>,
    id: Id,
    /// Makes a store for this many bytes.
    new_store: fn(usize, Start) -> Result<Box<dyn Store>>,
}

/// What tells one type from another.
#[derive(Clone, Copy, Debug)]
enum Id {
    Rust { id: TypeId, name: fn() -> &'static str },
    Described { number: u64 },
}

impl Element {
    pub(crate) const fn of<T: Value>() -> Self {
        let id = Id::Rust { id: TypeId::of::<T>(), name: type_name::<T> };
        Self { size: size_of::<T>(), scalar: T::TYPE, id, new_store: new_store::<T> }
    }

    /// A new type that is known only by its size, and is stored as plain bytes.
    pub(crate) fn described(size: usize) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        let id = Id::Described { number: NEXT.fetch_add(1, Ordering::Relaxed) };
        Self { size, scalar: None, id, new_store: new_store::<u8> }
    }

    /// The element of a built-in type.
    pub(crate) const fn of_type(scalar: Type) -> Self {
        with_scalar!(scalar, T => Self::of::<T>())
    }

    /// Its type, if that is `f16` or `bf16`.
    pub(crate) fn half(self) -> Option<Type> {
        self.scalar.filter(|of| of.is_half())
    }

    /// Fails unless this is the type that `user`, such as "the monoid", takes.
    pub(crate) fn check(self, user: &str, takes: Self) -> Result<()> {
        let refusal = || format!("{user} takes {takes}, but the matrix holds {self}");
        (self == takes).then_some(()).ok_or_else(|| Error::invalid(refusal()))
    }

    /// Fills `to` with the elements of `from` at `positions`.
    #[inline]
    pub(crate) fn gather(self, from: &[u8], positions: impl Iterator<Item = usize>, to: &mut [u8]) {
        fn sized<const N: usize>(from: &[u8], at: impl Iterator<Item = usize>, to: &mut [u8]) {
            let from = from.as_chunks::<N>().0;
            to.as_chunks_mut::<N>().0.iter_mut().zip(at).for_each(|(to, at)| *to = from[at]);
        }
        match self.size {
            1 => sized::<1>(from, positions, to),
            2 => sized::<2>(from, positions, to),
            4 => sized::<4>(from, positions, to),
            8 => sized::<8>(from, positions, to),
            size => to.chunks_exact_mut(size).zip(positions).for_each(|(to, at)| {
                to.copy_from_slice(&from[at * size..][..size]);
            }),
        }
    }
}

impl PartialEq for Element {
    fn eq(&self, other: &Self) -> bool {
        match (self.id, other.id) {
            (Id::Rust { id, .. }, Id::Rust { id: other, .. }) => id == other,
            (Id::Described { number }, Id::Described { number: other }) => number == other,
            _ => false,
        }
    }
}

impl fmt::Display for Element {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.id {
            Id::Rust { name, .. } => formatter.write_str(self.scalar.map_or(name(), Type::name)),
            Id::Described { number } => write!(formatter, "described type {number}"),
        }
    }
}

/// A `Vec<T>` for some `T: Value`.
trait Store: Any + Send + Sync {
    fn bytes(&self) -> &[u8];

    /// # Safety
    /// If `T` is `bool`, every byte must be 0 or 1 again before the store is read as `T`.
    unsafe fn bytes_mut(&mut self) -> &mut [u8];

    /// The room after the values.
    fn room(&mut self) -> &mut [MaybeUninit<u8>];

    /// # Safety
    /// This many bytes of the room have been written, and are valid values.
    unsafe fn grow(&mut self, bytes: usize);
}

impl<T: Value> Store for Vec<T> {
    fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self)
    }

    unsafe fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: a `Value` has no padding, and any bytes are valid for all but `bool`.
        unsafe { slice::from_raw_parts_mut(self.as_mut_ptr().cast(), self.len() * size_of::<T>()) }
    }

    fn room(&mut self) -> &mut [MaybeUninit<u8>] {
        let room = self.spare_capacity_mut();
        // SAFETY: it is the same memory, and may hold any bytes as either type.
        unsafe { slice::from_raw_parts_mut(room.as_mut_ptr().cast(), size_of_val(room)) }
    }

    unsafe fn grow(&mut self, bytes: usize) {
        // SAFETY: the caller's promise.
        unsafe { self.set_len(self.len() + bytes / size_of::<T>()) }
    }
}

/// What a new store holds.
enum Start {
    Zeros,
    Nothing,
}

fn new_store<T: Value>(bytes: usize, start: Start) -> Result<Box<dyn Store>> {
    let len = bytes / size_of::<T>();
    Ok(Box::new(match start {
        Start::Zeros => memory::zeroed::<T>(len)?,
        Start::Nothing => memory::with_capacity::<T>(len)?,
    }))
}

/// A `Vec<T>` that is immutable while it is shared.
#[derive(Clone)]
pub(crate) struct Values {
    element: Element,
    store: Arc<dyn Store>,
}

impl Values {
    pub(crate) fn from_vec<T: Value>(values: Vec<T>) -> Self {
        Self { element: Element::of::<T>(), store: Arc::new(values) }
    }

    /// `len` values, zero until `fill` writes their bytes. Any nonzero byte makes a `bool` true.
    pub(crate) fn filled_by(
        element: Element,
        len: usize,
        fill: impl FnOnce(&mut [u8]) -> Result<()>,
    ) -> Result<Self> {
        let mut store = (element.new_store)(len.saturating_mul(element.size), Start::Zeros)?;
        // SAFETY: bools are repaired below, and on a failure the store is dropped unread.
        let bytes = unsafe { store.bytes_mut() };
        fill(bytes)?;
        if element.scalar == Some(Type::Bool) {
            repair_bools(bytes);
        }
        Ok(Self { element, store: store.into() })
    }

    /// As [`Self::filled_by`], by parallel tasks that each have the given number of values in turn. Each
    /// zeroes its own just before it writes them, where the allocator would zero all on one thread.
    pub(crate) fn filled_by_tasks<T: Send>(
        element: Element,
        tasks: impl IntoIterator<Item = (usize, T)>,
        fill: impl Fn(T, &mut [u8]) -> Result<()> + Sync,
    ) -> Result<Self> {
        let (lengths, tasks): (Vec<usize>, Vec<T>) = tasks.into_iter().unzip();
        let sizes = lengths.iter().map(|len| len.saturating_mul(element.size));
        let bytes = sizes.clone().fold(0, usize::saturating_add);
        let mut store = (element.new_store)(bytes, Start::Nothing)?;
        let room = &mut store.room()[..bytes];
        memory::prefer_huge_pages(room);
        let run = |(task, room): (T, &mut [MaybeUninit<u8>])| {
            room.fill(MaybeUninit::new(0));
            // SAFETY: every byte has just been written.
            let piece = unsafe { room.assume_init_mut() };
            fill(task, piece)?;
            if element.scalar == Some(Type::Bool) {
                repair_bools(piece);
            }
            Ok(())
        };
        let done = parallel::map(tasks.into_iter().zip(memory::pieces(room, sizes)), run);
        done.into_iter().collect::<Result<()>>()?;
        // SAFETY: the pieces cover these bytes, and any bytes are valid for a `Value` but for the bools.
        unsafe { store.grow(bytes) };
        Ok(Self { element, store: store.into() })
    }

    /// The values that `bytes` holds.
    pub(crate) fn from_bytes(element: Element, bytes: &[u8]) -> Result<Self> {
        let pieces = bytes.chunks(2 * GRAIN * element.size);
        Self::filled_by_tasks(
            element,
            pieces.map(|it| (it.len() / element.size, it)),
            |from, to| {
                to.copy_from_slice(from);
                Ok(())
            },
        )
    }

    /// One value of a built-in type.
    pub(crate) fn from_bits(of: Type, bits: Bits) -> Self {
        with_scalar!(of, T => Self::from_vec(vec![<T as Scalar>::from_bits(bits)]))
    }

    /// The values at `position(0)`, …, `position(len - 1)`.
    pub(crate) fn gathered(
        &self,
        len: usize,
        position: impl Fn(usize) -> usize + Sync,
    ) -> Result<Self> {
        // An iso matrix may stand for more values than there could be tasks.
        memory::check_room::<u8>(len.saturating_mul(self.element.size))?;
        let tasks = parallel::cut(0..len, GRAIN).map(|task| (task.len(), task));
        Self::filled_by_tasks(self.element, tasks, |task, to| {
            self.element.gather(self.bytes(), task.map(&position), to);
            Ok(())
        })
    }

    pub(crate) fn element(&self) -> Element {
        self.element
    }

    pub(crate) fn len(&self) -> usize {
        self.bytes().len() / self.element.size
    }

    /// Aligned for the element's type, if that is a Rust type.
    pub(crate) fn bytes(&self) -> &[u8] {
        self.store.bytes()
    }

    /// The bytes, unless a clone shares them.
    ///
    /// # Safety
    /// If the type is `bool`, every byte must stay 0 or 1.
    pub(crate) unsafe fn bytes_mut(&mut self) -> Option<&mut [u8]> {
        // SAFETY: the caller's promise.
        Arc::get_mut(&mut self.store).map(|store| unsafe { store.bytes_mut() })
    }

    /// `None` if the values are of another type.
    pub(crate) fn as_slice<T: Value>(&self) -> Option<&[T]> {
        let store: &dyn Any = &*self.store;
        store.downcast_ref::<Vec<T>>().map(Vec::as_slice)
    }

    /// Copies only if the values are shared. Panics if they are of another type.
    pub(crate) fn into_vec<T: Value>(self) -> Result<Vec<T>> {
        let store: Arc<dyn Any + Send + Sync> = self.store;
        let store = store.downcast::<Vec<T>>().expect("the values are of the matrix's type");
        Arc::try_unwrap(store).or_else(|shared| memory::copied(&shared))
    }
}

fn repair_bools(bytes: &mut [u8]) {
    parallel::map(bytes.chunks_mut(GRAIN), |bytes| {
        bytes.iter_mut().for_each(|byte| *byte = u8::from(*byte != 0));
    });
}

impl fmt::Debug for Values {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} values of {} bytes", self.len(), self.element.size)
    }
}
