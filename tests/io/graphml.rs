//! GraphML, as programs and people write it.

use warpblas::Result;
use warpblas::io::{GraphReader, IdKind, LoadedGraph, Weighing};

use crate::{assert_quietly_read, assert_refused, graph, gzip, spelled};

const EDGE: &str = "<edge source='a' target='b'/>";

/// The keys are on line 2, and the body starts on line 4.
fn document(keys: &str, default: &str, body: &str) -> String {
    format!("<graphml>\n{keys}\n<graph edgedefault='{default}'>\n{body}\n</graph></graphml>\n")
}

fn undirected(body: &str) -> String {
    document("", "undirected", body)
}

/// An edge on each line, with these data.
fn with_data(reader: GraphReader, keys: &str, data: &[&[(&str, &str)]]) -> Result<LoadedGraph> {
    let edge = |data: &&[(&str, &str)]| {
        let data: String =
            data.iter().map(|(key, it)| format!("<data key='{key}'>{it}</data>")).collect();
        format!("<edge source='a' target='b'>{data}</edge>\n")
    };
    let text = document(keys, "undirected", &data.iter().map(edge).collect::<String>());
    reader.read("g", text.as_bytes())
}

#[test]
fn graphml_keeps_isolated_nodes_and_the_order_of_edges() {
    let body =
        "<edge source='30' target='4'/><node id='4'/><node id='7'/><edge source='4' target='4'/>";
    let read = graph(undirected(body)).unwrap();
    assert!(read.edges.iter().eq([(2, 0), (0, 0)]));
    assert_eq!((read.labels.find("7"), read.report.rows, read.report.loops), (Some(1), 2, 1));
    assert_eq!(graph(undirected("<node id='a'/>")).unwrap().edges.vertices(), 1);

    let many: String = (0..20_000).map(|id| format!("<node id='n{id}'/>{EDGE}")).collect();
    let read = graph(undirected(&many)).unwrap();
    assert_eq!((read.edges.vertices(), read.edges.len()), (20_002, 20_000));
}

#[test]
fn graphml_is_found_behind_any_prolog_and_in_any_dress() {
    let plain = undirected(EDGE);
    assert_quietly_read(
        &GraphReader::new(),
        "a>b",
        &[
            &format!("\u{feff}\r\n<?xml version=\"1.1\"?>\r\n{plain}"),
            &format!("<!-- <html> {} -->{plain}", "long ".repeat(400_000)),
            &format!("<!DOCTYPE graphml SYSTEM \"graphml.dtd\">{plain}"),
            "<g:graphml xmlns:g='x'><g:graph><g:edge source='a' target='b'/></g:graph></g:graphml>",
            &undirected(
                "<desc>R&D &own;</desc><edge source='&#97;' target='&#x62;' sourceport='p'/>",
            ),
            &undirected(&format!(
                "<node id='a'><port name='p'/><data><y:node/></data></node>{EDGE}"
            )),
            &undirected(&format!("<node id='a'><graph><node id='b'/>{EDGE}</graph></node>")),
        ],
    );
    assert_eq!(spelled(&graph(gzip(plain.as_bytes())).unwrap()), "a>b");
    assert_eq!(spelled(&graph("<a> <b>\n<b> <c>\n").unwrap()), "<a>><b> <b>><c>");
}

#[test]
fn graphml_is_decoded_as_its_mark_the_caller_or_its_declaration_says() {
    let body = undirected("<edge source='Zoë' target='&lt;&amp;'/>");
    let declared = |name| format!("<?xml version='1.0' encoding='{name}'?>{body}");
    let latin = |text: &str| text.chars().map(|it| it as u8).collect::<Vec<u8>>();
    let marked = format!("\u{feff}{}", declared("UTF-16"));
    for input in [
        latin(&declared("ISO-8859-1")),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        declared("UTF-16").into(),
        format!("\u{feff}{}", declared("ISO-8859-1")).into(),
        [&b"<!-- \xff -->"[..], body.as_bytes()].concat(),
    ] {
        assert_eq!(spelled(&graph(input).unwrap()), "Zoë><&");
    }
    let wrong = latin(&declared("UTF-8"));
    assert_refused(graph(&wrong), "g:4: ", "--encoding");
    let reader = GraphReader::new().encoding("windows-1252".parse().unwrap());
    assert_eq!(spelled(&reader.read("g", &wrong[..]).unwrap()), "Zoë><&");
    assert_refused(graph(declared("EBCDIC")), "g: ", "EBCDIC");
}

#[test]
fn graphml_may_hold_the_replacement_character_itself() {
    // Long enough that some read ends inside a character.
    let comment = format!("<!-- {} -->", "€".repeat(100_000));
    let whole = undirected(&format!("{comment}<edge source='caf\u{fffd}' target='b'/>"));
    assert_eq!(spelled(&graph(&whole).unwrap()), "caf\u{fffd}>b");
    let (before, after) = whole.split_once('\u{fffd}').unwrap();
    let broken = [before.as_bytes(), b"\xe9", after.as_bytes()].concat();
    assert_refused(graph(broken), "g:", "--encoding");
}

#[test]
fn graphml_direction_is_that_of_each_edge() {
    let arcs = |reader: GraphReader, default, own| {
        let body = format!("{EDGE}<edge source='b' target='c' {own}/>");
        let read = reader.read("g", document("", default, &body).as_bytes()).unwrap();
        (read.report.directed, spelled(&read))
    };
    let new = GraphReader::new;
    assert_eq!(arcs(new(), "undirected", ""), (false, "a>b b>c".into()));
    assert_eq!(arcs(new(), "directed", ""), (true, "a>b b>c".into()));
    assert_eq!(arcs(new(), "directed", "directed='false'"), (true, "a>b b>c c>b".into()));
    assert_eq!(arcs(new(), "undirected", "directed='true'"), (true, "a>b b>c b>a".into()));
    assert_eq!(arcs(new().directed(false), "directed", "directed='0'"), (false, "a>b b>c".into()));
    assert_eq!(arcs(new().directed(true), "undirected", ""), (true, "a>b b>c".into()));
}

#[test]
fn graphml_weights_come_from_all_keys_of_one_name_or_their_default() {
    let keys = "<key id='d0' for='edge' attr.name='Weight' attr.type='long'/>\
                <key id='d1' for='edge' attr.name='Weight'><default>9</default></key>\
                <key id='d2' for='edge' attr.name='km'/><key id='d3' for='node' attr.name='weight'/>";
    let data: [&[_]; 3] =
        [&[("d0", "\n 2 "), ("d2", "5")], &[("d1", "<![CDATA[1]]>&#46;250"), ("d2", "6")], &[]];
    let new = GraphReader::new;
    let read = with_data(new(), keys, &data).unwrap();
    assert_eq!(read.weights, Some(vec![2.0, 1.25, 9.0]));
    assert_eq!(read.report.weights.unwrap().name.as_deref(), Some("Weight"));
    assert_eq!(
        with_data(new().weights("km"), keys, &data[..2]).unwrap().weights,
        Some(vec![5.0, 6.0])
    );
    assert!(with_data(new().unweighted(), keys, &data).unwrap().report.ignored_weights);
    assert_refused(with_data(new().weights("km"), keys, &data), "g:7: ", "missing");
    assert_refused(with_data(new().weights("miles"), keys, &data), "g:3: ", "\"km\"");
}

#[test]
fn graphml_weights_that_are_bad_or_undeclared_wait_for_a_measure() {
    let lengths = |keys, data: &[&[_]]| {
        with_data(GraphReader::new(), keys, data).unwrap().report.check_weights(Weighing::Lengths)
    };
    let weight = "<key id='w' for='edge' attr.name='weight'/>";
    let km = "<key id='k' for='edge' attr.name='km'/>";
    assert_refused(lengths(weight, &[&[("w", "1")], &[]]), "g:5: ", "--unweighted");
    assert_refused(lengths(weight, &[&[("w", "INF")]]), "g:4: ", "finite");
    assert_refused(lengths(km, &[&[("k", "1")], &[("k", "5")]]), "g:5: ", "the attribute \"km\"");
    assert_refused(lengths("", &[&[("weight", "5")]]), "g:4: ", "no <key>");
    assert!(lengths(km, &[&[("k", "1")], &[("k", "far")]]).is_ok());
    assert!(lengths("<key id='w' for='all' attr.name='weight'/>", &[&[]]).is_ok());
}

#[test]
fn graphml_entities_of_its_own_are_not_expanded() {
    let declared = "<!DOCTYPE graphml [<!ENTITY five '5'><!ENTITY more '&five;&five;'>]>";
    let id = undirected("<node id='&more;'/>");
    assert_refused(graph(format!("{declared}{id}")), "g:4: ", "not expanded");
    let edge = "<edge source='a' target='b'><data key='weight'>1&more;</data></edge>";
    let weighted = document("<key id='weight'/>", "directed", edge);
    let report = graph(format!("{declared}{weighted}")).unwrap().report;
    assert_refused(report.check_weights(Weighing::Strengths), "g:4: ", "\"1&more;\"");
}

#[test]
fn graphml_that_cannot_be_read_is_refused_at_its_line() {
    for (body, cause) in [
        ("<hyperedge><endpoint node='a'/></hyperedge>", "hyperedges"),
        ("<locator href='other.graphml'/>", "another file"),
        ("<key id='d0' for='edge' attr.name='weight'/>", "above the <graph>"),
        ("</graph><graph>", "second graph"),
        ("<edges><edge source='a' target='b'/></edges>", "<edge> is not read in this place"),
        ("<edge source='a'/>", "no target"),
        ("<node id=''/>", "no id"),
        ("<node id='a&#10;b'/>", "line break"),
        ("<edge source='a' target='b' directed='maybe'/>", "neither true nor false"),
        ("<node id='a'></edge>", "malformed"),
        ("<node id=a/>", "malformed"),
    ] {
        assert_refused(graph(undirected(body)), "g:4: ", cause);
    }
    let whole = undirected(EDGE);
    assert_refused(graph(whole.repeat(2)), "g:6: ", "second graph");
    assert_refused(graph("<graphml/>"), "g: ", "no <graph>");
    for end in "<graphml".len()..whole.len() - 1 {
        assert_refused(graph(&whole[..end]), "g:", "malformed");
    }
    let zeros = undirected("<node id='7'/><node id='007'/>");
    assert_refused(graph(&zeros), "g: ", "leading zeros");
    let read = |reader: GraphReader| reader.read("g", zeros.as_bytes());
    assert_eq!(read(GraphReader::new().ids(IdKind::Text)).unwrap().edges.vertices(), 2);
    assert_refused(read(GraphReader::new().bipartite(true)), "g: ", "--bipartite");
}

#[test]
fn graphml_gives_its_edges_as_pairs() {
    let labels = graph("b a\nb c\n").unwrap().labels;
    let text = undirected(&format!("<node id='other'/>{EDGE}"));
    assert_eq!(
        GraphReader::new().read_pairs("p", text.as_bytes(), &labels).unwrap().pairs,
        [(0, 1)]
    );
}
