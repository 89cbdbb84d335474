//! `warpblas centrality`.

use std::path::PathBuf;

use warpblas::graph::{Algorithm, Centrality, Measure};

use crate::analysis::Analysis;
use crate::failure::{Failure, Result};
use crate::input::edge_options::{DirectionArguments, WeightsArguments};
use crate::input::graph::GraphArguments;
use crate::options::one_of;
use crate::output::top::Top;
use crate::session::Session;

/// The library's settings, as its messages name them, and their flags.
const FLAGS: [(&str, &str); 5] = [
    ("`samples`", "--samples"),
    ("`vertices`", "--for"),
    ("`alpha`", "--alpha"),
    ("`tolerance`", "--tolerance"),
    ("`most_rounds`", "--most-rounds"),
];

const WEIGHTS: &str = "The column of weights, by name or by position from 1; an attribute of GraphML; `value` \
                       for a matrix or a generator. They are lengths in betweenness, closeness and harmonic \
                       [default: none, but hits takes those that the file declares]";

/// Score how central each vertex is: betweenness, closeness, eigenvector, Katz, HITS and more
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
                        warpblas centrality friends.csv --measure betweenness --samples 256 --top 10\n  \
                        warpblas centrality roads.csv --measure closeness --weights km --for depots.txt -o -\n  \
                        warpblas centrality links.txt.gz --directed --measure hits -o hits.csv")]
#[command(mut_arg("weights", |it| it.help(WEIGHTS)))]
pub struct Arguments {
    #[command(flatten)]
    input: GraphArguments,

    #[command(flatten)]
    direction: DirectionArguments,

    #[command(flatten)]
    weights: WeightsArguments,

    /// What makes a vertex central
    #[arg(long, value_parser = one_of(Measure::ALL))]
    measure: Measure,

    /// Estimate betweenness from K sources, which --seed draws [default: exact, from all]
    #[arg(long, value_name = "K")]
    samples: Option<usize>,

    /// The ids, one on each line, of the sources for betweenness, or of the vertices to score by
    /// closeness or harmonic
    #[arg(long = "for", value_name = "FILE")]
    chosen: Option<PathBuf>,

    /// For katz: what each further edge of a walk multiplies its worth by
    #[arg(long, allow_negative_numbers = true, default_value_t = Centrality::default().alpha)]
    alpha: f64,

    /// For eigenvector, katz and hits: stop once a round changes the scores by less than this share
    #[arg(long, allow_negative_numbers = true)]
    #[arg(default_value = &*format!("{:e}", Centrality::default().tolerance).leak())]
    tolerance: f64,

    /// For those three: give up, with a warning, after N rounds
    #[arg(long, value_name = "N", default_value_t = Centrality::default().most_rounds)]
    most_rounds: u64,

    #[command(flatten)]
    top: Top,

    /// Write the scores. FILE may end in .csv, .csv.gz, .parquet or .graphml; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self, session: &'static Session) -> Result<()> {
        self.input.check_beside("--for", self.chosen.as_deref())?;
        let mut settings = self.settings(session)?;
        let measure = self.measure.to_string();
        let mut analysis = Analysis {
            top: self.top,
            advice: Some(self.advice()),
            shortcuts: Some(self.shortcuts()),
            choice: Some(("measure", &measure)),
            ..Analysis::new(&self.input, self.output.as_deref())
        };
        analysis = analysis.with_direction(&self.direction);
        analysis.whole = analysis.whole.with_weights(&self.weights);
        if settings.needs().weighing().is_some() {
            analysis = analysis.with_weights(&self.weights);
        }
        analysis.run(session, |labels| {
            settings.vertices = self.input.read_list(session, self.chosen.as_deref(), labels)?;
            Ok(settings)
        })
    }

    /// The list of vertices is empty until the graph has been read.
    fn settings(&self, session: &Session) -> Result<Centrality> {
        let mut settings = Centrality::default();
        settings.measure = self.measure;
        settings.weighted = self.weights.wanted();
        settings.samples = self.samples;
        settings.vertices = self.chosen.as_ref().map(|_| Vec::new());
        settings.seed = session.options.seed;
        settings.alpha = self.alpha;
        settings.tolerance = self.tolerance;
        settings.most_rounds = self.most_rounds;
        settings.check().map_err(|error| Failure::WrongCall(with_flags(error.to_string())))?;
        Ok(settings)
    }

    fn shortcuts(&self) -> &'static str {
        match self.measure {
            Measure::Betweenness => {
                "--samples K estimates it from fewer sources, such as 256, and --for FILE from those that you list"
            }
            _ => "--for FILE limits it to the vertices that you list",
        }
    }

    fn advice(&self) -> &'static str {
        match self.measure {
            Measure::Eigenvector => {
                "raise --most-rounds or --tolerance. On a directed graph with no cycle they never \
                 will, and --measure katz suits it"
            }
            Measure::Katz => "lower --alpha, or raise --most-rounds or --tolerance",
            _ => "raise --most-rounds or --tolerance",
        }
    }
}

fn with_flags(message: String) -> String {
    FLAGS.iter().fold(message, |message, (setting, flag)| message.replace(setting, flag))
}
