//! Exports this folder as `DEP_WARPBLAS_SIMT_DIR`, and passes on that of the macros, so that a PTX build
//! uses these very copies.

fn main() {
    let folder = |variable| std::env::var(variable).expect("set by cargo");
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::metadata=dir={}", folder("CARGO_MANIFEST_DIR"));
    println!("cargo::metadata=macros_dir={}", folder("DEP_WARPBLAS_SIMT_MACROS_DIR"));
}
