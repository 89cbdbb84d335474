//! Recognises the graph formats that are not read, to refuse them by name.

use crate::Result;
use crate::io::edge_list::sample::Row;
use crate::io::fault::fault;
use crate::io::number::plain;
use crate::io::text::trim;

pub(super) fn refuse_other_formats(rows: &[Row]) -> Result<()> {
    let top: Vec<String> = rows.iter().take(64).map(|row| trim(&row.text).to_lowercase()).collect();
    let Some(first) = top.first() else { return Ok(()) };
    let has = |tag: &str| first.starts_with('<') && rows.iter().any(|row| row.text.contains(tag));
    let starts = |line: &str, words: &[&str]| words.iter().any(|word| line.starts_with(word));
    let is_pajek = |line: &String| starts(line, &["*vertices", "*network", "*arcs", "*edges"]);
    let is_dot = starts(first, &["digraph", "graph ", "graph{", "strict "]) && first.contains('{');
    let after = |prefix: char| first.strip_prefix(prefix).map(str::trim_start);
    let networkx = |load: &str| {
        // GraphML takes no nested attributes, and DOT's numbers may come with their quotes.
        format!(
            "convert it to GraphML with NetworkX: G = nx.{load}; H = type(G)(); \
             H.add_nodes_from(G); H.add_edges_from((u, v, {{k: str(x).strip(chr(34)) for k, x in \
             d.items() if k != 'id'}}) for u, v, d in G.edges(data=True)); \
             nx.write_graphml(H, 'graph.graphml')"
        )
    };
    let (format, advice) = if has("<graphml") && cfg!(not(feature = "graphml")) {
        ("GraphML", "to read it, build warpblas with the feature `graphml`".into())
    } else if has("<gexf") {
        ("GEXF", networkx("read_gexf(FILE)"))
    } else if first.starts_with("<?xml") && !has("<html") {
        ("XML", "convert it to GraphML, or to a table with one edge to a row".into())
    } else if starts(first, &["<!doctype", "<html", "<?xml"]) {
        ("HTML", "if it was downloaded, fetch the raw file and not its page".into())
    } else if top.iter().take(3).any(is_pajek) {
        ("Pajek", networkx("read_pajek(FILE)"))
    } else if is_gml(&top) {
        ("GML", networkx("read_gml(FILE, label='id')"))
    } else if is_dot && !first.contains("{}") && !first.contains("{'") {
        ("Graphviz DOT", networkx("nx_pydot.read_dot(FILE)"))
    } else if after('{').is_some_and(|rest| rest.is_empty() || rest.starts_with(['"', '}'])) {
        ("JSON", networkx("node_link_graph(json.load(open(FILE)), edges=KEY_OF_THE_EDGES)"))
    } else if after('[').is_some_and(is_json_array) {
        ("JSON", "convert it to a table with one edge to a row".into())
    } else if first.starts_with("version https://git-lfs") {
        ("a Git LFS pointer", "fetch the file with git lfs pull".into())
    } else {
        return Ok(());
    };
    let reason = format!("this is {format}, not an edge list or Matrix Market; {advice}");
    Err(fault(rows[0].line, reason))
}

/// Whether this can follow the `[` of JSON, and not just of a name in brackets.
fn is_json_array(rest: &str) -> bool {
    rest.is_empty()
        || rest.starts_with(['[', ']', '{', '"'])
        || rest.split_once(',').is_some_and(|(item, _)| plain(item.trim()).is_some())
}

fn is_gml(top: &[String]) -> bool {
    let lines = top.iter().skip_while(|it| it.starts_with("creator") || it.starts_with("version"));
    lines.take(2).flat_map(|it| it.split_whitespace()).collect::<String>().starts_with("graph[")
}
