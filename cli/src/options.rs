//! The flags that every command takes, before or after its name.

use std::{fmt::Display, str::FromStr};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};
use warpblas::Backend;

const BACKENDS: &[Backend] = &[Backend::Auto, Backend::Gpu, Backend::Cpu, Backend::Emulator];

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Options {
    /// Where to run. Only auto falls back to the CPU
    #[arg(long, global = true, default_value = "auto", value_parser = one_of(BACKENDS))]
    pub backend: Backend,

    /// The GPUs to use, by their index in `warpblas devices` [default: the best one]
    #[arg(long, global = true, value_name = "N[,N…]", value_delimiter = ',')]
    pub device: Vec<usize>,

    /// CPU threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    pub threads: Option<u16>,

    /// The most device memory to use, such as 512M or 8G. Larger work is tiled
    #[arg(long, global = true, value_name = "SIZE", value_parser = size)]
    pub memory_limit: Option<u64>,

    /// The seed of generated graphs, communities and samples
    #[arg(long, global = true, value_name = "N", default_value_t = 1)]
    pub seed: u64,

    /// Print one JSON object in place of the summary
    #[arg(long, global = true)]
    pub json: bool,

    /// In a .csv, put no ' before names that a spreadsheet would run as formulas
    #[arg(long, global = true)]
    pub raw_ids: bool,

    /// Explain each choice and step on standard error
    #[arg(short, long, global = true)]
    pub verbose: bool,

    /// The processes in the MPI job, if this is one.
    #[arg(skip)]
    pub ranks: Option<usize>,
}

impl Options {
    /// The flags that make another process of this command use the same hardware.
    pub fn to_arguments(&self) -> Vec<String> {
        let devices = self.device.iter().map(|index| format!("--device={index}"));
        let threads = self.threads.map(|threads| format!("--threads={threads}"));
        let limit = self.memory_limit.map(|bytes| format!("--memory-limit={bytes}"));
        devices.chain(threads).chain(limit).chain([format!("--backend={}", self.backend)]).collect()
    }
}

/// Parses a choice by the name that it displays, so that help and completions can list them all.
pub fn one_of<T>(choices: &'static [T]) -> impl TypedValueParser<Value = T>
where
    T: Copy + Display + Send + Sync,
{
    let names = choices.iter().map(|choice| &*choice.to_string().leak());
    PossibleValuesParser::new(names).try_map(|name| {
        choices.iter().copied().find(|choice| choice.to_string() == name).ok_or("no such choice")
    })
}

/// Reads a number of bytes, such as `512M`.
pub fn size(text: &str) -> Result<u64, &'static str> {
    let upper = text.to_ascii_uppercase();
    let bare = upper.strip_suffix("IB").or(upper.strip_suffix('B')).unwrap_or(&upper);
    let (number, unit) = [('K', 10), ('M', 20), ('G', 30), ('T', 40)]
        .into_iter()
        .find_map(|(letter, shift)| Some((bare.strip_suffix(letter)?, 1_u64 << shift)))
        .unwrap_or((bare, 1));
    match f64::from_str(number).map(|number| number * unit as f64) {
        Ok(bytes) if (0.0..=u64::MAX as f64).contains(&bytes) => Ok(bytes as u64),
        _ => Err("write a number of bytes, or of K, M or G, such as 512M"),
    }
}
