//! Why a PTX build failed.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Why a PTX build failed. `Debug` prints the message too, since build scripts tend to unwrap.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The builder was not called from a build script.
    #[error(
        "OUT_DIR is not set: call the PTX builder from a build script, or name a work folder there"
    )]
    NoOutDir,

    /// The source of `core` is not installed.
    #[error(
        "building PTX needs the source of Rust's core library. Install it with\n\n    \
         rustup component add rust-src\n\n\
         or set WARPBLAS_RUST_SRC to the `library` folder of the source of Rust {version}"
    )]
    #[non_exhaustive]
    NoRustSource {
        /// The version of rustc.
        version: String,
    },

    /// `WARPBLAS_RUST_SRC` names the wrong folder.
    #[error("WARPBLAS_RUST_SRC is {}, which has no core/src/lib.rs", folder.display())]
    #[non_exhaustive]
    BadRustSource {
        /// The variable's value.
        folder: PathBuf,
    },

    /// The crate's manifest names no package.
    #[error("{} is not the manifest of a package", path.display())]
    #[non_exhaustive]
    Manifest {
        /// The manifest.
        path: PathBuf,
    },

    /// The nested cargo failed, and has printed why.
    #[error("the crate in {} did not compile to PTX; cargo's messages are above", folder.display())]
    #[non_exhaustive]
    Compile {
        /// The crate's folder.
        folder: PathBuf,
    },

    /// The compiler cannot build the primitives, which use features of rustc that may change.
    #[error(
        "this Rust compiler cannot build warpblas's kernels, which use unstable features of its NVPTX \
         back end. They are tested with Rust {0}: run `rustup toolchain install {0} --component \
         rust-src`, and build with `cargo +{0}`",
        env!("CARGO_PKG_RUST_VERSION")
    )]
    Compiler,

    /// The PTX calls a function that nothing defines, so no driver would load it.
    #[error(
        "a kernel calls a function that a GPU lacks (`==` on slices calls memcmp): {declaration}"
    )]
    #[non_exhaustive]
    Unresolved {
        /// The function's declaration in the PTX.
        declaration: String,
    },

    /// A file could not be read or written, or a program could not be started.
    #[error("{}: {source}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file or program.
        path: PathBuf,
        /// The system's error.
        source: io::Error,
    },
}

impl Error {
    /// Blames the compiler if cargo's messages show that a crate failed which is not the user's.
    pub(crate) fn of_failed_build(folder: &Path, messages: &str) -> Self {
        let failed = |name| messages.contains(&format!("could not compile `{name}`"));
        match ["core", "compiler_builtins", "warpblas-simt"].into_iter().any(failed) {
            true => Self::Compiler,
            false => Self::Compile { folder: folder.to_owned() },
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Adds `path` to an I/O error.
pub(crate) fn at(path: impl AsRef<Path>) -> impl FnOnce(io::Error) -> Error {
    move |source| Error::Io { path: path.as_ref().to_owned(), source }
}
