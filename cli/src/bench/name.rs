//! The names of benchmarks: what is done, and to what.

use std::path::{Path, PathBuf};
use std::{fmt, str::FromStr};

use warpblas::graph::{Generator, Method};

use super::families::Family;

pub const STANDARD: &[&str] = &[
    "count/kron:20",
    "count/kron:22",
    "count/urand:22",
    "count/mesh:24",
    "count/social:22",
    "count/web:22",
    "count/cast:20",
    "count/geo:22",
    "plus_pair/kron:22",
    "plus_times/kron:22",
    "general/kron:20",
    "support/kron:20",
    "sddmm32/kron:20",
    "sddmm50/kron:20",
    "sddmm64/kron:20",
    "sddmm128/kron:20",
    "sddmm32/urand:22",
    "sddmm128/urand:22",
    "reduce/full:28",
    "prepare/kron:22",
    "clustering/social:22",
    "jaccard/social:22",
    "ktruss5/kron:20",
    "ktruss4/mesh:24",
    "truss_numbers/kron:20",
    "truss_numbers/social:22",
    "mxv/kron:22",
    "mxv/urand:22",
    "mxv/web:22",
    "mxv/mesh:24",
    "spmm32/kron:22",
    "spmm32/urand:22",
    "spmm32/web:22",
    "spmm128/kron:20",
    "spgemm/kron:16",
    "spgemm/urand:18",
    "spgemm/mesh:22",
    "spgemm/geo:20",
    "add/urand:22",
    "transpose/mesh:24",
    "attention32/kron:20",
    "bfs_by_calls/kron:22",
    "bfs/kron:22",
    "bfs/urand:22",
    "bfs/social:22",
    "bfs/road:22",
    "betweenness4/social:22",
    "betweenness64/social:22",
    "betweenness4/kron:22",
    "betweenness4/road:22",
    "pagerank/kron:22",
    "pagerank/social:22",
    "components/kron:22",
    "components/road:24",
    "strong/kron:22",
    "strong/web:22",
    "strong/road:22",
    "forest/kron:22",
    "forest/web:22",
    "forest/road:22",
    "shortest_paths/kron:22",
    "shortest_paths/road:22",
    "cores/kron:22",
    "communities/social:22",
    "communities/web:22",
    "communities/road:22",
    "communities/kron:22",
    "label_propagation/social:22",
    "file/kron:22",
];

/// S is a graph's symmetric matrix. U is its upper triangle, with the vertices in order of degree.
#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    /// The sum of `C<U> = U·Uᵀ` over plus_pair.
    Count,
    /// The same from a host matrix, so with its upload, and in tiles under a memory limit.
    FromHost,
    /// That C, stored.
    PlusPair,
    /// That C over plus_times, with varied f32 values.
    PlusTimes,
    /// As `Count`, with the vertices left in the input's order.
    Unordered,
    /// `C<S> = S·Sᵀ` over plus_pair, stored.
    General,
    /// As `General`, for the first quarter of the rows.
    Rectangular,
    /// The triangles on each edge, from U.
    Support,
    /// `X·Yᵀ` for full f32 matrices of this width, under S for kron and otherwise under U.
    Sddmm(usize),
    /// From edges on the device to U.
    Prepare,
    /// The whole `triangles` command, on a text edge list.
    File,
    /// The strong components of three in four of S's arcs.
    Strong,
    /// The lightest spanning forest, under the drawn weights.
    Forest,
    Measure(Measure),
    Operation(Operation),
    Algorithm(Algorithm),
}

/// A public function, from a prepared, undirected network to its result.
#[derive(Clone, Copy, PartialEq)]
pub enum Algorithm {
    Bfs,
    /// From this many sources together.
    Betweenness(usize),
    /// Under the drawn weights.
    ShortestPaths,
    Communities(Method),
    /// 20 rounds in f32.
    PageRank,
    Components,
    Cores,
}

/// Public calls on S, which has varied f32 values, over plus_times and with no mask.
#[derive(Clone, Copy, PartialEq)]
pub enum Operation {
    /// `S·x`, for a full vector.
    Mxv,
    /// This many times in f64: `S·x`, and then division by the norm.
    Power(usize),
    /// `S·X`, for a full matrix of this width.
    Spmm(usize),
    /// `S·S` in f64.
    Spgemm,
    /// S plus S with its columns moved on by one.
    Add,
    Transpose,
    /// This many single writes to a new result, and then its sum.
    Writes(usize),
    /// `X·Xᵀ` under S, a softmax by rows, and that times X, for a full matrix of this width.
    Attention(usize),
    /// Breadth-first search by `assign` and `vxm`, with the transpose kept.
    Search,
}

/// A public function, from a prepared graph to the answer on the host.
#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Clustering,
    /// Of every edge.
    Jaccard,
    /// For this k.
    Truss(u64),
    TrussNumbers,
}

#[derive(Clone, PartialEq)]
pub enum Source {
    Generated(Generator),
    Family(Family, u32),
    File(PathBuf),
    /// This many copies of a file's graph.
    Copies(PathBuf, u32),
}

#[derive(Clone)]
pub enum Job {
    OnGraph(Work, Source),
    /// The sum of 2^N f32 values.
    Reduce(u32),
}

#[derive(Clone)]
pub struct Name {
    text: String,
    pub job: Job,
}

impl Name {
    /// The part after the slash.
    pub fn input(&self) -> &str {
        self.text.split_once('/').map_or("", |(_, input)| input)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.text)
    }
}

fn scale(text: &str, most: u32) -> Result<u32, String> {
    let scale = text.parse().ok().filter(|&scale| scale <= most);
    scale.ok_or_else(|| format!("the scale must be from 0 to {most}, not `{text}`"))
}

impl FromStr for Source {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some((file, Ok(count))) =
            text.rsplit_once('@').map(|(file, count)| (file, count.parse()))
            && !Path::new(text).exists()
        {
            return Ok(Self::Copies(file.into(), count));
        }
        Ok(match text.split_once(':') {
            Some((name, size))
                if let Some(&(family, _, most)) = Family::ALL.iter().find(|it| it.1 == name) =>
            {
                Self::Family(family, scale(size, most)?)
            }
            Some(("kron" | "urand" | "mesh", _)) => {
                Self::Generated(text.parse().map_err(|error: warpblas::Error| error.to_string())?)
            }
            _ => Self::File(text.into()),
        })
    }
}

impl FromStr for Name {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (work, input) =
            text.split_once('/').ok_or("write WORK/INPUT, such as count/kron:20")?;
        let (stem, number) = work.split_at(work.trim_end_matches(char::is_numeric).len());
        let work = match (stem, number.parse::<u16>().ok()) {
            ("reduce", None) => {
                let size = input.strip_prefix("full:").ok_or("reduce takes full:N")?;
                return Ok(Self { text: text.to_owned(), job: Job::Reduce(scale(size, 36)?) });
            }
            ("count", None) => Work::Count,
            ("from_host", None) => Work::FromHost,
            ("plus_pair", None) => Work::PlusPair,
            ("plus_times", None) => Work::PlusTimes,
            ("unordered", None) => Work::Unordered,
            ("general", None) => Work::General,
            ("rectangular", None) => Work::Rectangular,
            ("support", None) => Work::Support,
            ("prepare", None) => Work::Prepare,
            ("file", None) => Work::File,
            ("sddmm", Some(width)) => Work::Sddmm(width.into()),
            ("mxv", None) => Work::Operation(Operation::Mxv),
            ("power", Some(rounds)) => Work::Operation(Operation::Power(rounds.into())),
            ("spmm", Some(width)) => Work::Operation(Operation::Spmm(width.into())),
            ("spgemm", None) => Work::Operation(Operation::Spgemm),
            ("add", None) => Work::Operation(Operation::Add),
            ("transpose", None) => Work::Operation(Operation::Transpose),
            ("writes", Some(count)) => Work::Operation(Operation::Writes(count.into())),
            ("attention", Some(width)) => Work::Operation(Operation::Attention(width.into())),
            ("bfs_by_calls", None) => Work::Operation(Operation::Search),
            ("bfs", None) => Work::Algorithm(Algorithm::Bfs),
            ("betweenness", Some(count)) => Work::Algorithm(Algorithm::Betweenness(count.into())),
            ("shortest_paths", None) => Work::Algorithm(Algorithm::ShortestPaths),
            ("communities", None) => Work::Algorithm(Algorithm::Communities(Method::Leiden)),
            ("label_propagation", None) => {
                Work::Algorithm(Algorithm::Communities(Method::LabelPropagation))
            }
            ("pagerank", None) => Work::Algorithm(Algorithm::PageRank),
            ("components", None) => Work::Algorithm(Algorithm::Components),
            ("strong", None) => Work::Strong,
            ("forest", None) => Work::Forest,
            ("cores", None) => Work::Algorithm(Algorithm::Cores),
            ("clustering", None) => Work::Measure(Measure::Clustering),
            ("jaccard", None) => Work::Measure(Measure::Jaccard),
            ("truss_numbers", None) => Work::Measure(Measure::TrussNumbers),
            ("ktruss", Some(k)) => Work::Measure(Measure::Truss(k.into())),
            _ => return Err(format!("there is no work called `{work}`; --help lists them")),
        };
        Ok(Self { text: text.to_owned(), job: Job::OnGraph(work, input.parse()?) })
    }
}
