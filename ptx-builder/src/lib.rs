//! Builds a `no_std` Rust crate to PTX, from a build script, with rustc's own NVPTX back end.
//!
//! The crate defines its kernels with `warpblas_simt`'s `entry!` or `#[kernel]`, and needs no `#![feature]`. A
//! stable toolchain will do, but the build uses unstable features: it sets `RUSTC_BOOTSTRAP=1` for the cargo that
//! it runs. It needs no CUDA toolkit, only the source of `core`, from the first of:
//!
//! 1. the `library` folder that `WARPBLAS_RUST_SRC` names;
//! 2. the toolchain, after `rustup component add rust-src`;
//! 3. conda-forge's `rust-src` in `$XDG_CACHE_HOME/warpblas/toolchain`.

mod error;
mod rust_source;
mod wrapper;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use error::at;
pub use error::{Error, Error as CudaBuilderError};
use wrapper::Wrapper;

const TARGET: &str = "nvptx64-nvidia-cuda";

/// Settings of the outer build that would leak into the nested one.
const OUTER_VARIABLES: [&str; 7] = [
    "CARGO_BUILD_",
    "CARGO_CFG_",
    "CARGO_FEATURE_",
    "CARGO_INCREMENTAL",
    "CARGO_PROFILE_",
    "DEP_",
    "OUT_DIR",
];

/// rust-cuda's names for the compute capabilities that [`CudaBuilder::arch`] takes.
///
/// ```
/// use warpblas_ptx_builder::{CudaBuilder, NvvmArch};
/// let builder = CudaBuilder::new("kernels").arch(NvvmArch::Compute90);
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NvvmArch;

#[allow(missing_docs, non_upper_case_globals)]
impl NvvmArch {
    pub const Compute70: u32 = 70;
    pub const Compute75: u32 = 75;
    pub const Compute80: u32 = 80;
    pub const Compute86: u32 = 86;
    pub const Compute87: u32 = 87;
    pub const Compute89: u32 = 89;
    pub const Compute90: u32 = 90;
    pub const Compute100: u32 = 100;
    pub const Compute120: u32 = 120;
}

/// Builds one crate to PTX. The methods follow rust-cuda's builder of the same name.
///
/// In `build.rs`, for kernels in the folder `kernels`:
///
/// ```no_run
/// let out = std::path::PathBuf::from(std::env::var("OUT_DIR")?);
/// warpblas_ptx_builder::CudaBuilder::new("kernels").copy_to(out.join("kernels.ptx")).build()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct CudaBuilder {
    folder: PathBuf,
    arch: u32,
    release: bool,
    line_info: bool,
    features: Vec<String>,
    build_args: Vec<String>,
    copy_to: Option<PathBuf>,
}

impl CudaBuilder {
    /// A builder for the crate whose `Cargo.toml` is in `folder`.
    pub fn new(folder: impl AsRef<Path>) -> Self {
        Self {
            folder: folder.as_ref().to_owned(),
            arch: 75,
            release: true,
            line_info: false,
            features: Vec::new(),
            build_args: Vec::new(),
            copy_to: None,
        }
    }

    /// The oldest compute capability to run on, such as 90 for 9.0. The default is 75.
    pub fn arch(self, arch: u32) -> Self {
        Self { arch, ..self }
    }

    /// With `false`, debug assertions and overflow checks stay in, and trap. The code is optimised
    /// either way, since the primitives depend on inlining.
    pub fn release(self, release: bool) -> Self {
        Self { release, ..self }
    }

    /// Whether the PTX names source lines, for profilers and sanitizers. By default it does not.
    pub fn generate_line_info(self, line_info: bool) -> Self {
        Self { line_info, ..self }
    }

    /// Turns on features of the crate.
    pub fn features(mut self, features: &[impl AsRef<str>]) -> Self {
        self.features.extend(features.iter().map(|feature| feature.as_ref().to_owned()));
        self
    }

    /// Adds arguments to the nested `cargo rustc`, such as `--offline`.
    pub fn build_args(mut self, args: &[impl AsRef<str>]) -> Self {
        self.build_args.extend(args.iter().map(|arg| arg.as_ref().to_owned()));
        self
    }

    /// Where to write the PTX. By default it stays in a folder under `OUT_DIR`.
    pub fn copy_to(self, path: impl AsRef<Path>) -> Self {
        Self { copy_to: Some(path.as_ref().to_owned()), ..self }
    }

    /// Builds under `OUT_DIR`, tells cargo to rerun the script when a source file changes, and
    /// returns the path of the PTX. When `DOCS_RS` is set it builds nothing, and the file is empty.
    pub fn build(self) -> Result<PathBuf, Error> {
        let out_dir = env::var_os("OUT_DIR").ok_or(Error::NoOutDir)?;
        let root = std::path::absolute(&out_dir).map_err(at(&out_dir))?.join("nvptx");
        let wrapper = Wrapper::create(&self, &root)?;
        println!("cargo::rerun-if-env-changed=DOCS_RS");
        let text = if env::var_os("DOCS_RS").is_some() {
            String::new()
        } else {
            self.compile(&wrapper, &root.join("target"))?
        };
        let destination = self.copy_to.unwrap_or_else(|| wrapper.folder.join("kernels.ptx"));
        write_if_changed(&destination, &text)?;
        Ok(destination)
    }

    fn compile(&self, wrapper: &Wrapper, target_dir: &Path) -> Result<String, Error> {
        let mut cargo = Command::new(tool("CARGO", "cargo"));
        for (name, _) in env::vars_os() {
            if OUTER_VARIABLES.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
                cargo.env_remove(name);
            }
        }
        if let Some(library) = rust_source::outside_sysroot()? {
            cargo.env("__CARGO_TESTS_ONLY_SRC_ROOT", library);
        }
        cargo
            .env("RUSTC_BOOTSTRAP", "1")
            .env("CARGO_TERM_COLOR", "never")
            .env("RUSTC_WRAPPER", "")
            .env("RUSTC_WORKSPACE_WRAPPER", "")
            .env("CARGO_ENCODED_RUSTFLAGS", self.rustflags().join("\x1f"))
            // Sharing either folder with the outer cargo would deadlock on its lock.
            .env("CARGO_TARGET_DIR", target_dir)
            .env("CARGO_BUILD_BUILD_DIR", target_dir)
            .args(["rustc", "--release", "--lib", "-Zbuild-std=core", "--target", TARGET])
            .arg("--manifest-path")
            .arg(wrapper.folder.join("Cargo.toml"))
            .args(&self.build_args)
            // rustc runs in the wrapper's folder, and would split a full path at any comma.
            .args(["--", "--emit=asm=out.ptx"])
            .stdout(Stdio::null());
        let output = cargo.output().map_err(at(cargo.get_program()))?;
        let messages = String::from_utf8_lossy(&output.stderr);
        eprint!("{messages}");
        if !output.status.success() {
            return Err(Error::of_failed_build(&self.folder, &messages));
        }
        wrapper.watch_sources(&target_dir.join(TARGET).join("release"))?;
        let ptx = wrapper.folder.join("out.ptx");
        let text = fs::read_to_string(&ptx).map_err(at(&ptx))?;
        match text.lines().find(|line| line.starts_with(".extern .func")) {
            Some(line) => Err(Error::Unresolved { declaration: line.to_owned() }),
            None => Ok(text),
        }
    }

    fn rustflags(&self) -> Vec<String> {
        vec![
            format!("-Ctarget-cpu=sm_{}", self.arch),
            "-Zunstable-options".to_owned(),
            "-Cpanic=immediate-abort".to_owned(),
            // ptxas folds a chain of branches on a specialisation constant, but not a table.
            "-Cjump-tables=no".to_owned(),
            // A crate for rust-cuda leaves `no_std` to its builder, and asks for a `cdylib` that we do not need.
            "-Zcrate-attr=no_std".to_owned(),
            "-Aunused_attributes".to_owned(),
            "-Clinker=true".to_owned(),
        ]
    }
}

/// The program that cargo names in `variable`.
fn tool(variable: &str, default: &str) -> OsString {
    env::var_os(variable).unwrap_or_else(|| default.into())
}

/// Leaves an equal file alone, so that nothing that depends on it is rebuilt.
fn write_if_changed(path: &Path, text: &str) -> Result<(), Error> {
    if fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    fs::write(path, text).map_err(at(path))
}
