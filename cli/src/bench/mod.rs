//! `warpblas bench`: times the library's public calls, and checks each result another way.

mod algorithms;
mod brokers;
mod communities;
mod families;
mod forest;
mod inputs;
mod measures;
mod name;
mod operations;
mod plain;
mod reference;
mod row;
mod strong;
mod workloads;

use std::path::PathBuf;

use serde_json::Value;

use self::inputs::Inputs;
use self::name::{Name, STANDARD};
use self::row::{Row, Timer};
use crate::failure::Result;
use crate::session::Session;
use crate::summary::Summary;

/// Time the operations on generated graphs, or on your own
#[derive(clap::Args)]
#[command(after_help = "\
A name is WORK/INPUT.
  WORK   count, from_host, plus_pair, plus_times, unordered, general, rectangular, support,
         sddmm32 (or any other width), prepare, clustering, jaccard, ktruss5 (or any other k),
         truss_numbers, mxv, power20, spmm32, spgemm, add, transpose, writes10000, attention32,
         bfs_by_calls, bfs, shortest_paths, pagerank, components, strong, forest, cores,
         communities, label_propagation, betweenness4 (from that many sources) or file; or reduce,
         whose input is full:N
  INPUT  kron:N, urand:N, mesh:N, social:N, web:N, cast:N, geo:N, road:N, star:N, path:N or
         clique:N, with 2^N vertices; a graph file; or FILE@C, for C shuffled copies of one

Example:
  warpblas bench count/kron:20 sddmm64/friends.txt")]
pub struct Arguments {
    /// What to time [default: the standard rows, which need a large GPU]
    names: Vec<Name>,

    /// How many timed runs to take the median of
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..))]
    runs: u16,

    /// Time each forced variant of a product too
    #[arg(long)]
    variants: bool,

    /// Change a tuning number of the planner. The names may differ between versions
    #[arg(long, value_name = "NAME=VALUE", value_parser = tuning)]
    tune: Vec<(String, u32)>,

    /// Write the input matrices to this folder as raw arrays, for other programs to time
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,
}

fn tuning(text: &str) -> Result<(String, u32), &'static str> {
    let parsed =
        text.split_once('=').and_then(|(name, to)| Some((name.to_owned(), to.parse().ok()?)));
    parsed.ok_or("write a name and a whole number, such as resident_group=16")
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        let names = match self.names.is_empty() {
            true => STANDARD
                .iter()
                .map(|name| name.parse().expect("the standard names parse"))
                .collect(),
            false => self.names,
        };
        let tuned =
            |engine: warpblas::Engine, (name, to): &(String, u32)| engine.with_tuning(name, *to);
        let engine = self.tune.iter().fold(session.engine().clone(), tuned);
        engine.start()?;
        let timer = Timer { engine, runs: self.runs.into(), variants: self.variants };
        let mut inputs = Inputs::new(session, self.save);
        let mut rows = Vec::new();
        for (place, name) in names.iter().enumerate() {
            let activity = format!("timing {name}").leak();
            let row =
                crate::progress::during(activity, || workloads::run(&timer, &mut inputs, name))?;
            row.explain();
            rows.push(row);
            inputs.keep_for(&names[place + 1..]);
        }

        let usage = timer.engine.usage();
        let on_device = rows.iter().any(|row| row.peak_device_bytes.is_some());
        let device = match usage.devices.first().filter(|_| on_device) {
            Some(device) => device.name.clone(),
            None => format!("cpu, {} threads", rayon::current_num_threads()),
        };
        let mut summary = Summary::default();
        summary.field("device", device.as_str());
        summary.key("rows", rows.iter().map(Row::to_json).collect::<Vec<Value>>());
        summary.block(Row::table(&rows));
        session.finish_with_peak(summary, rows.iter().filter_map(|row| row.peak_device_bytes).max())
    }
}
