//! Sets `for_ptx` in the nested build of `warpblas-ptx-builder`, which allows unstable features.

fn main() {
    println!("cargo::rustc-check-cfg=cfg(for_ptx)");
    println!("cargo::rerun-if-env-changed=RUSTC_BOOTSTRAP");
    if std::env::var_os("RUSTC_BOOTSTRAP").is_some_and(|it| it == "1") {
        println!("cargo::rustc-cfg=for_ptx");
    }
}
