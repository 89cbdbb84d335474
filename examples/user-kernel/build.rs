//! With the `cuda` feature, builds the crate in `kernels` to `$OUT_DIR/fused.ptx`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "cuda")]
    {
        let ptx = std::path::Path::new(&std::env::var("OUT_DIR")?).join("fused.ptx");
        let built = warpblas_ptx_builder::CudaBuilder::new("kernels").copy_to(ptx).build();
        built.map_err(|error| error.to_string())?;
    }
    Ok(())
}
