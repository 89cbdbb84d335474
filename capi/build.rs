//! Names the shared library, so that a program goes on finding it after an upgrade.

fn main() {
    let major = env!("CARGO_PKG_VERSION_MAJOR");
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libwarpblas_grb.so.{major}");
}
