//! The list of commands. Each has a module, with its arguments, its help and what it does.

pub mod bfs;
pub mod centrality;
pub mod clustering;
pub mod communities;
pub mod completions;
pub mod components;
pub mod cores;
pub mod devices;
pub mod generate;
pub mod jaccard;
pub mod ktruss;
pub mod mxm;
pub mod pagerank;
pub mod recommend;
pub mod reduce;
pub mod report;
pub mod shortest_paths;
pub mod spanning_forest;
pub mod stats;
pub mod subgraph;
pub mod triangles;

use crate::bench;
use crate::failure::Result;
use crate::session::Session;

pub const EXAMPLES: &str = "\
Examples:
  warpblas stats friends.txt.gz --top 5
  warpblas report friends.txt.gz -o friends.html
  warpblas bfs friends.csv --source Ann
  warpblas shortest-paths roads.csv --weights km --source Oslo -o km.csv
  warpblas subgraph friends.csv --around Ann --hops 2 -o near.graphml
  warpblas pagerank links.txt.gz --directed --top 10
  warpblas communities friends.csv -o communities.csv
  warpblas centrality friends.csv --measure betweenness --top 10
  warpblas components friends.csv -o components.csv
  warpblas spanning-forest roads.csv --weights km -o backbone.csv
  warpblas cores friends.csv --top 10
  warpblas recommend friends.csv -o suggestions.csv
  warpblas triangles friends.txt.gz
  warpblas clustering friends.csv -o clustering.csv
  warpblas ktruss kron:16 -k 5
  warpblas jaccard friends.csv --top 10
  warpblas mxm --mask m.mtx a.mtx b.mtx -o c.mtx
  warpblas reduce c.mtx --monoid max
  warpblas generate kron:20 -o kron20.txt
  warpblas devices
  warpblas bench count/kron:18
  warpblas completions bash";

#[derive(clap::Subcommand)]
pub enum Command {
    Stats(stats::Arguments),
    Report(report::Arguments),
    Bfs(bfs::Arguments),
    ShortestPaths(shortest_paths::Arguments),
    Subgraph(subgraph::Arguments),
    Pagerank(pagerank::Arguments),
    Communities(communities::Arguments),
    Centrality(centrality::Arguments),
    Components(components::Arguments),
    SpanningForest(spanning_forest::Arguments),
    Cores(cores::Arguments),
    Recommend(recommend::Arguments),
    Triangles(triangles::Arguments),
    Clustering(clustering::Arguments),
    Ktruss(ktruss::Arguments),
    Jaccard(jaccard::Arguments),
    Mxm(mxm::Arguments),
    Reduce(reduce::Arguments),
    Generate(generate::Arguments),
    Devices(devices::Arguments),
    Bench(bench::Arguments),
    Completions(completions::Arguments),
}

impl Command {
    /// `syntax` describes the whole command line.
    pub fn run(self, session: &'static Session, syntax: fn() -> clap::Command) -> Result<()> {
        match self {
            Self::Stats(arguments) => arguments.run(session),
            Self::Report(arguments) => arguments.run(session),
            Self::Bfs(arguments) => arguments.run(session),
            Self::ShortestPaths(arguments) => arguments.run(session),
            Self::Subgraph(arguments) => arguments.run(session),
            Self::Pagerank(arguments) => arguments.run(session),
            Self::Communities(arguments) => arguments.run(session),
            Self::Centrality(arguments) => arguments.run(session),
            Self::Components(arguments) => arguments.run(session),
            Self::SpanningForest(arguments) => arguments.run(session),
            Self::Cores(arguments) => arguments.run(session),
            Self::Recommend(arguments) => arguments.run(session),
            Self::Triangles(arguments) => arguments.run(session),
            Self::Clustering(arguments) => arguments.run(session),
            Self::Ktruss(arguments) => arguments.run(session),
            Self::Jaccard(arguments) => arguments.run(session),
            Self::Mxm(arguments) => arguments.run(session),
            Self::Reduce(arguments) => arguments.run(session),
            Self::Generate(arguments) => arguments.run(session),
            Self::Devices(arguments) => arguments.run(session),
            Self::Bench(arguments) => arguments.run(session),
            Self::Completions(arguments) => arguments.run(syntax()),
        }
    }
}
