//! Turns one entry point of a PTX module, with its constants, into a loaded kernel: from memory,
//! else from disk, else by compiling it.

mod disk;
mod module;
mod template;
#[cfg(test)]
mod tests;

use std::hash::Hash;
use std::sync::Arc;
use std::time::Instant;

pub(super) use disk::DiskCache;
use module::Module;
use quick_cache::{UnitWeighter, sync::Cache};
use rustc_hash::FxBuildHasher;
use template::{Template, Variant};
use tracing::debug;
use warpblas_simt::spec;

use super::Shape;
use crate::Result;

/// What the JIT needs from a driver.
pub(super) trait Compiler {
    type Kernel;

    fn compile(&self, name: &str, ptx: &str) -> Result<Vec<u8>>;

    /// # Safety
    /// `cubin` is a whole result of `compile`, since the driver is not told its length.
    unsafe fn load(&self, name: &str, cubin: &[u8]) -> Result<Self::Kernel>;
}

/// Makes each key's value once, and different keys' values in parallel. A failure is not kept.
type Memo<K, V> = Cache<K, Arc<V>, UnitWeighter, FxBuildHasher>;

/// It never evicts, since a kernel that is queued must stay loaded.
fn memo<K: Hash + Eq, V>() -> Memo<K, V> {
    Cache::with(32, u64::MAX, UnitWeighter, FxBuildHasher, Default::default())
}

/// Stands for a static string, without reading it.
type Address = (usize, usize);

fn address(text: &'static str) -> Address {
    (text.as_ptr().addr(), text.len())
}

/// That of an entry point, and of the type of its operator if that is a user's.
type Name = (&'static str, Option<&'static str>);

struct EntryPoint<K> {
    template: Template,
    kernels: Memo<Variant, K>,
}

pub(super) struct Jit<C: Compiler> {
    compiler: C,
    disk: DiskCache,
    modules: Memo<Address, Module<'static>>,
    by_name: Memo<(Address, Name), EntryPoint<C::Kernel>>,
    /// The same, so that a warm launch hashes no text. One name may have several addresses.
    by_address: Memo<(Address, Address, Option<Address>), EntryPoint<C::Kernel>>,
}

impl<C: Compiler> Jit<C> {
    pub(super) fn new(compiler: C, disk: DiskCache) -> Self {
        Self { compiler, disk, modules: memo(), by_name: memo(), by_address: memo() }
    }

    pub(super) fn kernel(
        &self,
        ptx: &'static str,
        (name, operator): Name,
        spec: &spec::Table,
        shape: Shape,
    ) -> Result<Arc<C::Kernel>> {
        let addresses = (address(ptx), address(name), operator.map(address));
        let entry = self.by_address.get_or_insert_with(&addresses, || {
            self.by_name.get_or_insert_with(&(address(ptx), (name, operator)), || {
                let module = self
                    .modules
                    .get_or_insert_with(&address(ptx), || Module::parse(ptx).map(Arc::new))?;
                module
                    .cut(name, operator)
                    .map(|template| Arc::new(EntryPoint { template, kernels: memo() }))
            })
        })?;
        let variant = entry.template.variant(spec, shape);
        entry.kernels.get_or_insert_with(&variant, || {
            debug!(kernel = name, "not in the memory cache");
            self.build(name, &entry.template.specialise(&variant)).map(Arc::new)
        })
    }

    fn build(&self, name: &str, ptx: &str) -> Result<C::Kernel> {
        let started = Instant::now();
        let key = self.disk.key(ptx);
        if let Some(cubin) = self.disk.load(key) {
            // SAFETY: only this user can have stored it, and its checksum shows that it is whole.
            match unsafe { self.compiler.load(name, &cubin) } {
                Ok(kernel) => {
                    debug!(kernel = name, time = ?started.elapsed(), "loaded from the disk cache");
                    return Ok(kernel);
                }
                Err(error) => debug!(kernel = name, %error, "the driver refused the cached code"),
            }
        }
        let cubin = self.compiler.compile(name, ptx)?;
        // SAFETY: it has just been compiled.
        let kernel = unsafe { self.compiler.load(name, &cubin) }?;
        self.disk.store(key, &cubin);
        debug!(kernel = name, time = ?started.elapsed(), "compiled");
        Ok(kernel)
    }
}
