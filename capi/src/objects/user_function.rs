//! Calls users' functions, on copies that are aligned for any type.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr;

pub type UnaryFunction = unsafe extern "C" fn(*mut c_void, *const c_void);
pub type BinaryFunction = unsafe extern "C" fn(*mut c_void, *const c_void, *const c_void);
pub type IndexFunction =
    unsafe extern "C" fn(*mut c_void, *const c_void, usize, usize, *const c_void);

/// Room for the largest value.
#[repr(align(64))]
struct Aligned(MaybeUninit<[u8; 256]>);

/// Has `call` compute a result from pointers to copies of it and of the arguments.
pub(super) fn on_copies<const N: usize>(
    result: &mut [u8],
    arguments: [&[u8]; N],
    call: impl FnOnce(*mut c_void, [*const c_void; N]),
) {
    let mut result_room = Aligned(MaybeUninit::uninit());
    let mut rooms = [const { Aligned(MaybeUninit::uninit()) }; N];
    let mut unused_rooms = rooms.iter_mut();
    let pointers = arguments.map(|bytes| {
        unused_rooms.next().expect("each has a room").holding(bytes).cast_const().cast()
    });
    let computed = result_room.holding(result);
    call(computed.cast(), pointers);
    // SAFETY: so many bytes were copied there, from where they now go back.
    unsafe { ptr::copy_nonoverlapping(computed, result.as_mut_ptr(), result.len()) };
}

impl Aligned {
    fn holding(&mut self, bytes: &[u8]) -> *mut u8 {
        assert!(bytes.len() <= size_of::<Self>(), "no type is so large");
        let start = self.0.as_mut_ptr().cast();
        // SAFETY: they fit, and this is borrowed for writing.
        unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), start, bytes.len()) };
        start
    }
}
