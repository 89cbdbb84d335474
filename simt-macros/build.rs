//! Exports this folder as `DEP_WARPBLAS_SIMT_MACROS_DIR`, so that a PTX build uses this very copy. Sets
//! `for_ptx` in that build, which allows unstable features.

fn main() {
    println!("cargo::metadata=dir={}", std::env::var("CARGO_MANIFEST_DIR").expect("set by cargo"));
    println!("cargo::rustc-check-cfg=cfg(for_ptx)");
    println!("cargo::rerun-if-env-changed=RUSTC_BOOTSTRAP");
    if std::env::var_os("RUSTC_BOOTSTRAP").is_some_and(|it| it == "1") {
        println!("cargo::rustc-cfg=for_ptx");
    }
}
