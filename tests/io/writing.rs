//! Graphs and tables as files, through [`OutputFile`].

use std::fs;

use tempfile::TempDir;
use warpblas::graph::{Algorithm, Degrees, Direction, EdgeList, Generator, Weighing};
use warpblas::io::{
    Attribute, AttributeValues, Content, GraphReader, LabelledGraph, LabelledTable, Labels,
    LoadedGraph, Notice, OutputFile, VertexIds,
};
use warpblas::{Engine, Error, Result};

use crate::{graph, spelled};

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn file(&self, name: &str, content: Content) -> OutputFile {
        OutputFile::new(self.0.path().join(name), content).unwrap()
    }

    fn write(&self, name: &str, graph: &LabelledGraph) -> Result<Vec<Notice>> {
        self.file(name, Content::Edges).write_graph(graph)
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn graph(&self, name: &str) -> LoadedGraph {
        GraphReader::new().open(self.0.path().join(name)).unwrap()
    }

    #[track_caller]
    fn assert_refused(&self, written: Result<Vec<Notice>>, cause: &str) {
        let error = written.unwrap_err();
        assert!(matches!(error, Error::Invalid { .. }), "{error:?}");
        assert!(error.to_string().contains(cause), "{error}");
        assert_eq!(fs::read_dir(self.0.path()).unwrap().count(), 0);
    }
}

const NAMES: &[&str] = &["g.csv", "g.tsv", "g", "g.csv.gz", "g.mtx"];

#[test]
fn a_graph_reads_back_with_its_direction_weights_and_loops() {
    let folder = Folder::new();
    let rows = "3,1,0.1\n1,3,2\n2,2,1e-300\n3,1,-7\n";
    for (head, edges, weights) in [
        ("# Directed graph\nfrom,to,weight", "1>3 2>2 3>1 3>1", Some(vec![2.0, 1e-300, 0.1, -7.0])),
        ("# Directed graph\nfrom,to,time", "1>3 2>2 3>1", None),
        ("from,to,weight", "1>3 1>3 1>3 2>2", Some(vec![0.1, 2.0, -7.0, 1e-300])),
        ("from,to,time", "1>3 2>2", None),
    ] {
        let given = graph(format!("{head}\n{rows}")).unwrap();
        for name in NAMES {
            assert_eq!(folder.write(name, &(&given).into()).unwrap(), []);
            let found = folder.graph(name);
            assert_eq!(found.report.directed, given.report.directed, "{name}");
            let is_lower_triangle = *name == "g.mtx" && !found.report.directed;
            let edges = if is_lower_triangle { &edges.replace("1>3", "3>1") } else { edges };
            assert_eq!((spelled(&found).as_str(), &found.weights), (edges, &weights), "{name}");
        }
    }
}

#[test]
fn repeated_weights_are_merged_only_when_asked() {
    let folder = Folder::new();
    let given = graph("from,to,weight\na,b,5\nb,a,3\n").unwrap();
    for (weighing, weight) in [(Weighing::Lengths, "3.0"), (Weighing::Strengths, "8.0")] {
        folder.write("g.csv", &LabelledGraph::from(&given).merged_as(weighing)).unwrap();
        assert_eq!(folder.text("g.csv"), format!("source,target,weight\na,b,{weight}\n"));
    }
}

#[test]
fn many_edges_come_out_in_order_and_once_each() {
    let folder = Folder::new();
    let drawn = LoadedGraph::drawn(Generator::Kron(12), 1).unwrap();
    let mut expected: Vec<_> = drawn.edges.iter().map(|(u, v)| (u.min(v), u.max(v))).collect();
    expected.sort_unstable();
    expected.dedup();
    folder.write("g.tsv", &(&drawn).into()).unwrap();
    let lines = expected.iter().map(|(u, v)| format!("{u}\t{v}"));
    assert!(folder.text("g.tsv").lines().skip(1).eq(lines));
}

#[test]
fn vertices_that_a_format_loses_or_adds_are_told_of() {
    let folder = Folder::new();
    let edges = EdgeList::new(3, vec![[0, 1]]).unwrap();
    let ids = VertexIds::listed(AttributeValues::Integers(&[1, 2, 9]));
    let graph = LabelledGraph::new(&edges, Direction::Undirected, ids);
    assert_eq!(folder.write("g.csv", &graph).unwrap(), [Notice::VerticesLeftOut(1)]);
    assert_eq!(folder.write("g.mtx", &graph).unwrap(), [Notice::VerticesAdded(6)]);
}

#[test]
fn text_in_values_and_headings_is_quoted_and_guarded() {
    let folder = Folder::new();
    let edges = EdgeList::new(3, Vec::new()).unwrap();
    let labels = Labels::consecutive(3);
    let texts = ["=1+2", "", " a\"b"].map(String::from);
    let graph = LabelledGraph::new(&edges, Direction::Undirected, &labels)
        .attribute(Attribute::new("@a,b", AttributeValues::Texts(&texts)))
        .attribute(Attribute::new("x", AttributeValues::Reals(&[-1.5, f64::INFINITY, 0.0])));
    assert_eq!(folder.write("v.csv", &graph).unwrap(), [Notice::GuardedFormulas]);
    assert_eq!(
        folder.text("v.csv"),
        "vertex,\"'@a,b\",x\n0,'=1+2,-1.5\n1,\"\",inf\n2,\" a\"\"b\",0.0\n"
    );
}

#[test]
fn parts_that_do_not_belong_together_are_refused_and_leave_no_file() {
    let folder = Folder::new();
    let given = graph("1 2\n2 3\n").unwrap();
    let whole = || LabelledGraph::from(&given);
    let counts = |name| Attribute::new(name, AttributeValues::Counts(&[1, 2, 3]));
    let few = Labels::consecutive(2);
    for (name, graph, cause) in [
        ("g.csv", whole().weights(&[1.0]), "1 weights for 2 edges"),
        ("g.csv", LabelledGraph::new(&given.edges, Direction::Directed, &few), "2 ids for 3"),
        ("g.csv", whole().attribute(Attribute::new("a", AttributeValues::Reals(&[]))), "0 values"),
        ("g.csv", whole().attribute(counts("a").missing(&[true])), "1 marks"),
        ("g.csv", whole().attribute(counts("vertex")), "two columns"),
        ("g.mtx", whole().attribute(counts("a")), "cannot be written as .mtx"),
    ] {
        folder.assert_refused(folder.write(name, &graph), cause);
    }

    let engine = Engine::new(warpblas::Backend::Cpu).unwrap();
    let network = given.prepare(&engine, Degrees.needs()).unwrap();
    let table = Degrees.run(&engine, &network).unwrap().table.unwrap();
    let file = folder.file("t.csv", Content::Vertices);
    folder.assert_refused(file.write_table(&LabelledTable::new(&table, &few)), "beyond the 2");
    let file = folder.file("t.mtx", Content::Edges);
    folder.assert_refused(file.write_table(&LabelledTable::new(&table, &given.labels)), "as .mtx");
}

#[test]
fn a_table_cannot_say_that_an_arc_leads_back_to_the_first_side() {
    let folder = Folder::new();
    let reader = GraphReader::new().bipartite(true);
    let given = reader.read("g", "1 -> 1\n1 <- 2\n".as_bytes()).unwrap();
    for name in ["g.csv", "g.mtx"] {
        folder.assert_refused(folder.write(name, &(&given).into()), "name a .graphml");
    }
}

#[cfg(feature = "graphml")]
#[test]
fn graphml_escapes_what_it_can_hold_and_refuses_the_rest() {
    let folder = Folder::new();
    let edges = EdgeList::new(1, Vec::new()).unwrap();
    let write = |id: &str, name: &str, value: &str| {
        let [id, value] = [id, value].map(|text| [text.to_owned()]);
        let ids = VertexIds::listed(AttributeValues::Texts(&id));
        let attribute = Attribute::new(name, AttributeValues::Texts(&value));
        let graph = LabelledGraph::new(&edges, Direction::Directed, ids).attribute(attribute);
        folder.write("g.graphml", &graph)
    };
    folder.assert_refused(write("a\0", "b", "c"), "U+0000");
    folder.assert_refused(write("a", "b\u{1b}", "c"), "U+001B");
    folder.assert_refused(write("a", "b", "c\u{ffff}"), "U+FFFF");

    write("<a\t\"\n>", "R&D", "]]>\r").unwrap();
    let text = folder.text("g.graphml");
    for part in [r#"id="&lt;a&#9;&quot;&#10;&gt;""#, r#"attr.name="R&amp;D""#, ">]]&gt;&#13;<"] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
}
