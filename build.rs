//! With the `cuda` feature, builds the kernels to `$OUT_DIR/kernels.ptx`.

use std::env;
use std::error::Error;
use std::process::ExitCode;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let kernels = env::var("DEP_WARPBLAS_KERNELS_DIR")?;
    // A crate that depends on warpblas gets these three under the same names, for its own PTX build.
    println!("cargo::metadata=kernels_dir={kernels}");
    println!("cargo::metadata=simt_dir={}", env::var("DEP_WARPBLAS_SIMT_DIR")?);
    println!("cargo::metadata=simt_macros_dir={}", env::var("DEP_WARPBLAS_SIMT_MACROS_DIR")?);

    #[cfg(feature = "cuda")]
    {
        let ptx = std::path::Path::new(&env::var("OUT_DIR")?).join("kernels.ptx");
        warpblas_ptx_builder::CudaBuilder::new(kernels)
            .features(&["entry-points"])
            .copy_to(ptx)
            .build()?;
    }
    Ok(())
}
