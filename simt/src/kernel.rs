//! What a kernel is, and how it gets an entry point in the PTX.

use bytemuck::Pod;

/// A function that every thread of a launch runs. The [crate's example](crate) defines one.
pub trait Kernel {
    /// The name of its entry point, as given to [`entry!`](crate::entry).
    const NAME: &'static str;

    /// Its one parameter, passed by value.
    type Args: Pod;

    /// One thread's work. Mark it `#[inline(always)]`, or `args` is copied to local memory.
    fn run(args: &Self::Args);
}

/// [`Kernel::run`] out of line. rustc compiles such a method with its type's module, so an edit rebuilds one
/// kernel. It would compile an inlined one where its address is taken, together with all the others there.
trait Apart: Kernel {
    #[inline(never)]
    fn run_apart(args: &Self::Args) {
        Self::run(args);
    }
}

impl<K: Kernel> Apart for K {}

/// A kernel with its type forgotten: the name that a GPU needs, and the code that the emulator needs.
#[derive(Debug)]
pub struct Entry<A> {
    /// The name of the entry point in the PTX.
    pub name: &'static str,
    /// One thread's work.
    pub run: fn(&A),
}

impl<A> Entry<A> {
    /// The entry of kernel `K`.
    pub const fn of<K: Kernel<Args = A>>() -> Self {
        Self { name: K::NAME, run: K::run_apart }
    }
}

impl<A> Clone for Entry<A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A> Copy for Entry<A> {}

/// `entry!(name = KernelType)` defines the PTX entry point `name`, which must equal the kernel's
/// [`NAME`](Kernel::NAME). On other targets it only checks the name.
#[macro_export]
#[cfg_attr(target_arch = "nvptx64", allow_internal_unstable(abi_ptx))]
macro_rules! entry {
    ($name:ident = $kernel:ty) => {
        $crate::entry!($name = $kernel, stringify!($name));
    };
    // One of several that differ in an operator, and that the host tells apart by its tag.
    ($name:ident for $operator:ty = $kernel:ty) => {
        $crate::entry!($name = $kernel, concat!(stringify!($name), "__", $crate::unique!($operator)), $operator);
    };
    ($name:ident = $kernel:ty, $symbol:expr $(, $operator:ty)?) => {
        const _: () = {
            let ours = stringify!($name).as_bytes();
            let theirs = <$kernel as $crate::Kernel>::NAME.as_bytes();
            let mut same = 0;
            while same < ours.len() && same < theirs.len() && ours[same] == theirs[same] {
                same += 1;
            }
            assert!(
                same == ours.len() && same == theirs.len(),
                concat!("the kernel's NAME is not \"", stringify!($name), "\"")
            );

            #[cfg(target_arch = "nvptx64")]
            #[unsafe(export_name = $symbol)]
            extern "ptx-kernel" fn entry_point(args: <$kernel as $crate::Kernel>::Args) {
                $($crate::tag::mark::<$operator>();)?
                <$kernel as $crate::Kernel>::run(&args);
            }
        };
    };
}
