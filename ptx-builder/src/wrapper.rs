//! The generated crate that the nested cargo builds.
//!
//! It is a workspace of its own that depends on the kernels. So it can set the profile, and nothing
//! is written beside their source, which may lie in cargo's registry.

use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::de::DeTable;

use crate::error::{Error, at};
use crate::{CudaBuilder, write_if_changed};

/// Our crates, and the variables in which cargo says where the outer build has them.
const OWN_CRATES: [(&str, &str); 3] = [
    ("warpblas-simt", "DEP_WARPBLAS_SIMT_DIR"),
    ("warpblas-simt-macros", "DEP_WARPBLAS_SIMT_MACROS_DIR"),
    ("warpblas-kernels", "DEP_WARPBLAS_KERNELS_DIR"),
];

pub(crate) struct Wrapper {
    pub folder: PathBuf,
    library: String,
}

impl Wrapper {
    /// Writes the crate into a folder under `root`.
    pub(crate) fn create(builder: &CudaBuilder, root: &Path) -> Result<Self, Error> {
        let kernels = std::path::absolute(&builder.folder).map_err(at(&builder.folder))?;
        let package = package_name(&kernels.join("Cargo.toml"))?;
        let library = format!("{}_ptx", package.replace('-', "_"));
        let folder = root.join(&library);
        fs::create_dir_all(&folder).map_err(at(&folder))?;
        // Written each time, so that it is compiled each time. Cargo does not know of the PTX, and
        // would call a build fresh whose PTX has since been replaced under other settings.
        let source = folder.join("lib.rs");
        fs::write(&source, "#![no_std]\nextern crate kernels;\n").map_err(at(&source))?;
        let manifest = manifest(builder, &library, &package, &kernels);
        write_if_changed(&folder.join("Cargo.toml"), &manifest)?;

        // The outer build's lock file gives the same versions, which are already downloaded.
        let above = root.ancestors().chain(kernels.ancestors());
        if let Some(lock) =
            above.map(|folder| folder.join("Cargo.lock")).find(|lock| lock.is_file())
        {
            let text = fs::read_to_string(&lock).map_err(at(&lock))?;
            write_if_changed(&folder.join("Cargo.lock"), &text)?;
        }
        Ok(Self { folder, library })
    }

    /// Passes on to the outer cargo the source files that the nested one listed in `artifacts`.
    pub(crate) fn watch_sources(&self, artifacts: &Path) -> Result<(), Error> {
        let path = artifacts.join(format!("lib{}.d", self.library));
        let rule = fs::read_to_string(&path).map_err(at(&path))?.replace("\\ ", "\0");
        for source in rule.split_whitespace().skip(1).map(|word| word.replace('\0', " ")) {
            // A file that this script writes would always look newer than its last run.
            if !Path::new(&source).starts_with(&self.folder) {
                println!("cargo::rerun-if-changed={source}");
            }
        }
        Ok(())
    }
}

fn package_name(path: &Path) -> Result<String, Error> {
    println!("cargo::rerun-if-changed={}", path.display());
    let text = fs::read_to_string(path).map_err(at(path))?;
    let name = DeTable::parse(&text).ok().and_then(|manifest| {
        let package = manifest.get_ref().get("package")?;
        Some(package.get_ref().get("name")?.get_ref().as_str()?.to_owned())
    });
    name.ok_or_else(|| Error::Manifest { path: path.to_owned() })
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn manifest(builder: &CudaBuilder, library: &str, package: &str, kernels: &Path) -> String {
    let path = quoted(&kernels.to_string_lossy());
    let features: Vec<_> = builder.features.iter().map(|feature| quoted(feature)).collect();
    let features = features.join(", ");
    let debug = if builder.line_info { "line-directives-only" } else { "none" };
    let checks = !builder.release;
    let patches: Vec<_> = OWN_CRATES
        .iter()
        .filter(|&&(name, _)| name != package)
        .filter_map(|(name, variable)| Some((name, quoted(&env::var(variable).ok()?))))
        .map(|(name, folder)| format!("{name} = {{ path = {folder} }}"))
        .collect();
    let patches = patches.join("\n");
    format!(
        r#"cargo-features = ["profile-rustflags"]

[workspace]

[package]
name = "{library}"
version = "0.0.0"
edition = "2024"

[lib]
path = "lib.rs"
crate-type = ["staticlib"]

[dependencies]
kernels = {{ package = "{package}", path = {path}, features = [{features}] }}

[profile.release]
lto = "fat"
codegen-units = 1
debug = "{debug}"
debug-assertions = {checks}
overflow-checks = {checks}
rustflags = [
    # This pass clones a barrier that stands between two tests of one condition.
    "-Zmir-enable-passes=-JumpThreading",
    # LLVM would clone the call of a function that holds one, since rustc does not mark it.
    "-Cllvm-args=-force-attribute=convergent",
]

[patch.crates-io]
{patches}
"#
    )
}
