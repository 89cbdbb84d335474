use std::{env, path::PathBuf};

use cuda_builder::{CudaBuilder, NvvmArch};

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let ptx = PathBuf::from(env::var("OUT_DIR").unwrap()).join("kernels.ptx");
    CudaBuilder::new("kernels").arch(NvvmArch::Compute75).copy_to(ptx).build().unwrap();
}
