//! Tests of the JIT, with a compiler whose machine code is the PTX itself.

mod caching;
mod cutting;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use warpblas_simt::spec;

use super::{Compiler, DiskCache, Jit};
use crate::device::Shape;
use crate::{Error, Result};

/// Each kind of item that the code generator writes.
const MODULE: &str = r#"//
// A comment; with { punctuation
//
.version 7.0
.target sm_75, debug
.address_size 64
.extern .shared .align 16 .b8 dynamic_shared[];
.func  (.param .b32 func_retval0) outer
(
	.param .b64 outer_param_0
)
;
.global .align 1 .b8 table_$_0[3] = {1, 2, 3};
.global .align 8 .u64 pointer[1] = {generic(table_$_0)};
	// .globl	first               // -- Begin function first
.visible .entry first(
	.param .align 8 .b8 first_param_0[16]
)                                       // @first {
{
	mov.u32 %r1, SPEC_1;
	mov.u32 %r2, SPEC_12;
	{ // callseq 0
	call.uni (retval0), outer, (param0);
	}
	ld.v2.u32 {%r3, %r4}, [%rd1];
}
/* .entry hidden() { */
.visible .entry first_too()
{
	mov.u32 %r1, dynamic_shared;
}
.visible .entry bounded()
.maxntid 64, 1, 1
{
}
.func inner()
{
	mov.u64 %rd1, pointer;
	mov.u32 %r1, SPEC_2;
}
.func  (.param .b32 func_retval0) outer(
	.param .b64 outer_param_0
)
{
	call.uni inner, ();
	call.uni (retval0), outer, (param0);
}
	.file	1 "/a;b/{c}.rs"
	.section	.debug_info	{ .b64 first_too }
"#;

const SHAPE: Shape = Shape { grid: 1, block: 128, shared_bytes: 0, blocks_per_sm: 0 };

#[derive(Default)]
struct Echo {
    compilations: AtomicUsize,
    /// Runs at the start of each compilation, with the number of those before it.
    hook: Option<Box<dyn Fn(usize) -> Result<()> + Sync>>,
}

impl Compiler for Echo {
    type Kernel = String;

    fn compile(&self, _: &str, ptx: &str) -> Result<Vec<u8>> {
        let before = self.compilations.fetch_add(1, Relaxed);
        self.hook.as_ref().map_or(Ok(()), |hook| hook(before)).map(|()| ptx.into())
    }

    unsafe fn load(&self, _: &str, cubin: &[u8]) -> Result<String> {
        String::from_utf8(cubin.into()).map_err(|_| Error::invalid("not machine code"))
    }
}

impl Jit<Echo> {
    fn without_disk(compiler: Echo) -> Self {
        Self::new(compiler, DiskCache::new(Some("off".into()), String::new()))
    }

    /// The entry point's PTX, with these constants and zero for the rest.
    fn text(&self, name: &'static str, constants: &[(usize, u32)], shape: Shape) -> String {
        let mut table = [0; spec::COUNT];
        constants.iter().for_each(|&(number, value)| table[number] = value);
        self.kernel(MODULE, (name, None), &table, shape).unwrap().to_string()
    }

    fn compilations(&self) -> usize {
        self.compiler.compilations.load(Relaxed)
    }
}
