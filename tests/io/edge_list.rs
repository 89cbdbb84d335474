//! The rules for edge lists, a table for each.

use warpblas::io::{GraphReader, IdKind};

use crate::{assert_quietly_read, assert_refused, graph, spelled};

#[test]
fn separators_line_ends_and_further_columns_do_not_matter() {
    let inputs = [
        "1 2\n2 30\n",
        "1\t2\r\n2\t30",
        "1;2\r2;30\r",
        "\u{feff}1,2\n2,30\n\u{1a}",
        "  1   2 \n\n2 \t 30\n",
        "1\t2\n2 30\n",
        "1, 2,\n,,\n2 , 30,\n",
        "\"1\",\"2\"\n\"\",\"\"\n\"2\",\"30\"\n",
        "# a\n% b\n1 2\n  # c\n2 30 # d\n",
        "1 2 {'w': 1, 'x': \"a;b\"}\n2 30 {}\n",
        "1 2 0,5\n2 30 1,5\n",
        "1;2;0,5\n2;30;1,5\n",
        "1,2,a;b\n2,30,c;d\n",
        "1,2,7\n2,30,\n",
        "1 2 0.5\n2 30\n",
        "1 -> 2\n2 -> 30\n",
        "sep=;\n1;2\n2;30\n",
        "```csv\n1,2\n2,30\n```\n",
    ];
    assert_quietly_read(&GraphReader::new(), "1>2 2>30", &inputs);
}

#[test]
fn names_keep_their_spaces_commas_and_quotes() {
    for (input, edges) in [
        ("Ann Lee,Bob\nBob,Cy Young\n", "Ann Lee>Bob Bob>Cy Young"),
        ("Lee, Ann\tBob\nBob\tYoung, Cy\n", "Lee, Ann>Bob Bob>Young, Cy"),
        ("\"Lee, Ann\" \"a \"\"b\"\"\"\n", "Lee, Ann>a \"b\""),
        ("\"Al\" Y,O'Neil\n", "\"Al\" Y>O'Neil"),
        ("a b {'x': 1, 'y': 2}\nb c {'x': 1, 'y': 2}\n", "a>b b>c"),
        ("a b {1: 2, 3: 4}\nb c {1: 2, 3: 4}\n", "a>b b>c"),
        ("\"Lee, Al\" \"Fu, Bo\"\n\"Fu, Bo\" Cy\n", "Lee, Al>Fu, Bo Fu, Bo>Cy"),
        ("a b 0,5\nb c 1,5\n", "a>b b>c"),
        ("Ann Lee,5\nBo van Dam,7\n", "Ann Lee>5 Bo van Dam>7"),
        ("a b 2 # note\nb c\n", "a>b b>c"),
        ("\"#a\",#b\n", "#a>#b"),
        ("{A-1},{B-2}\n", "{A-1}>{B-2}"),
        ("node1 node2\nnode2 node3\n", "node1>node2 node2>node3"),
        ("the of\nof in\nfrom to\n", "the>of of>in from>to"),
        ("a b NA\nb c 1\n", "a>b b>c"),
    ] {
        assert_quietly_read(&GraphReader::new(), edges, &[input]);
    }
}

#[test]
fn pipes_separate_unless_they_are_part_of_the_ids() {
    for (input, edges) in [
        (
            "New York|San Juan\nSan Juan|La Paz\nLa Paz|New York\n",
            "New York>San Juan San Juan>La Paz La Paz>New York",
        ),
        ("New York|San Juan\nNew York|La Paz\n", "New York>San Juan New York>La Paz"),
        ("a | b\nb | c\nc | a\n", "a>b b>c c>a"),
        ("Al Ek | Bo Fu\nAl Ek | Cy Li\n", "Al Ek>Bo Fu Al Ek>Cy Li"),
        ("Lee, Al|Fu, Bo\nFu, Bo|Li, Cy\n", "Lee, Al>Fu, Bo Fu, Bo>Li, Cy"),
        ("# as|as|kind\n1|2|-1\n||\n2|3|0\n", "1>2 2>3"),
        ("to|note|from\nb|\"x|\ny\"|a\n", "a>b"),
        ("sp|P1|A sp|P2|B\n", "sp|P1|A>sp|P2|B"),
        ("sp|P1|A sp|P2|B\nsp|P2|B sp|P3|C\n", "sp|P1|A>sp|P2|B sp|P2|B>sp|P3|C"),
        ("sp|P1|A\tGO1\nsp|P1|A\tGO2\n", "sp|P1|A>GO1 sp|P1|A>GO2"),
        ("a,b,x|y\na,c,x|z\n", "a>b a>c"),
        ("1 2 x|y\n3 4 y|x\n", "1>2 3>4"),
    ] {
        assert_quietly_read(&GraphReader::new(), edges, &[input]);
    }
    assert_refused(graph("a|b\nb|c\nc\n"), "g:3:", "one field");
}

#[test]
fn a_backslash_escapes_a_quote_unless_it_ends_the_field() {
    let pier = r#""Pier \"A\", Oslo""#;
    for separator in [",", ";", "\t", " ", "|"] {
        let input =
            [[pier, "Riga"], ["Riga", "Kiel"], ["Kiel", pier]].map(|row| row.join(separator));
        let edges = r#"Pier "A", Oslo>Riga Riga>Kiel Kiel>Pier "A", Oslo"#;
        assert_quietly_read(&GraphReader::new(), edges, &[&input.join("\n")]);
    }
    for (input, edges) in [
        (r#""5\"","7\" disk""#, r#"5">7" disk"#),
        (r#""C:\","D:\new\""#, r"C:\>D:\new\"),
        (r#""a\""b",c"#, r#"a\"b>c"#),
    ] {
        assert_quietly_read(&GraphReader::new(), edges, &[input]);
    }
}

#[test]
fn a_row_whose_words_recur_as_ids_is_no_header() {
    for (input, edges) in [
        ("p;q\np;1\nq;1\np;2\n", "p>q p>1 q>1 p>2"),
        ("u;v\nu;1\nv;1\n", "u>v u>1 v>1"),
        ("from,to\nfrom,me\nto,me\nto,from\nfrom,to\n", "from>me to>me to>from from>to"),
        ("word,count\nword,1\nother,2\n", "word>1 other>2"),
        ("a,b,weight\na,b,1\nb,c,2\n", "a>b b>c"),
        ("who,whom,n\nwho,is,1\n", "who>is"),
        ("a,b,high\nb,c,1\na,c,2\n", "a>b b>c a>c"),
    ] {
        assert_eq!(spelled(&graph(input).unwrap()), edges);
    }
    assert_eq!(
        spelled(&graph("p q\n1 2\n2 3\n3 4\np 1\nq 1\n").unwrap()),
        "p>q 1>2 2>3 3>4 p>1 q>1"
    );
}

#[test]
fn the_only_row_that_joins_no_other_may_be_a_header() {
    let ring: String = (0..40).map(|at| format!("n{at},x,n{}\n", (at + 1) % 40)).collect();
    let reader = GraphReader::new().columns("1", "3");
    let edges = |reader: &GraphReader, input: String| {
        reader.read("g", input.as_bytes()).map(|graph| graph.edges.len())
    };
    let headed = format!("land,x,neighbour\n{ring}");
    assert_refused(edges(&reader, headed.clone()), "g:1:", "--header or --no-header");
    assert_eq!(edges(&reader.clone().header(true), headed.clone()).unwrap(), 40);
    assert_eq!(edges(&reader.clone().header(false), headed).unwrap(), 41);
    assert_eq!(edges(&reader, format!("n0,x,a\n{ring}")).unwrap(), 41);
    assert_eq!(edges(&reader, format!("a,x,b\n{ring}c,x,d\n")).unwrap(), 42);
}

#[test]
fn rows_may_start_far_below_their_header() {
    let input = format!("from,to,w\n{}1,2,3\n2,30,4\n", "# a remark\n".repeat(30_000));
    assert_quietly_read(&GraphReader::new(), "1>2 2>30", &[&input]);
}

#[test]
fn the_last_comment_may_be_the_header() {
    let reader = GraphReader::new;
    for input in [
        "#node1\tnode2\tscore\na\tb\t0.5\nb\tc\t0.7\n",
        "# made by hand\n#score\tnode1\tnode2\n\n5\ta\tb\n7\tb\tc\n",
        "% node1,node2\na,b\n% node1,node2\nb,c\n",
    ] {
        for reader in [reader(), reader().header(true), reader().columns("node1", "node2")] {
            assert_quietly_read(&reader, "a>b b>c", &[input]);
        }
    }
    let unfamiliar = "#who\twhom\thow\na\tb\tx\nb\tc\ty\n";
    assert_quietly_read(
        &reader().header(true),
        "a>b b>c",
        &[unfamiliar, "#who whom\na b\nb c\n", "# my graph\nx y\na b\nb c\n"],
    );
    assert_quietly_read(&reader().columns("y", "x"), "b>a", &["# x y\na b\n", "# y x\nx y\na b\n"]);
    let remarks =
        ["# time series data\n1 2 5\n", "# Edges: from to\n1 2 5\n", "# to from\nfrom to\n1 2\n"];
    assert_quietly_read(&reader(), "1>2", &remarks);
    assert_refused(graph("# from to\n1 2\n2 3 4\n"), "g:3:", "adjacency lists");
}

#[test]
fn edges_that_are_columns_must_be_transposed() {
    let rows = |width: usize, id: fn(usize) -> String| {
        [1, 7]
            .map(|step| (0..width).map(|at| id(at * step % 34)).collect::<Vec<_>>().join(","))
            .join("\n")
    };
    let numbers = rows(780, |id| id.to_string());
    let by_pandas =
        (0..780).map(|at| at.to_string()).collect::<Vec<_>>().join(",") + "\n" + &numbers;
    for input in
        [rows(780, |id| format!("{:e}", id as f64)), rows(780, |id| format!("n{id}")), by_pandas]
    {
        assert_refused(graph(input), "g:1:", "transpose it");
    }
    assert_refused(graph(numbers.replace(',', " ")), "g:1:", "transpose it");
    assert_refused(graph("0 0 1 1 2 2\n1 2 0 2 0 1\n"), "g:1:", "transpose it");
    assert_quietly_read(&GraphReader::new().columns("2", "3"), "1>2 7>14", &[&numbers]);
}

#[test]
fn a_quote_after_another_separator_joins_no_lines() {
    for input in ["a,\"b\tc\nc\td\"\n", "sep=;\na,\"b;c\nc;d\"\n"] {
        let read = graph(input).unwrap();
        assert_eq!(spelled(&read), "a,\"b>c c>d\"");
        assert_eq!(read.report.id_columns.unwrap().first_edge, ["a,\"b", "c"]);
    }
    let headed = graph("from\tto\tsize,\"\na\tb\t5\"\nb\tc\t7\n").unwrap();
    assert_eq!(spelled(&headed), "a>b b>c");
}

#[test]
fn a_quoted_field_may_span_lines() {
    let inputs = [
        "a,b,\"x\ny\"\nb,c,z\n",
        "note;from;to\r\n\"x\r\n\r\n# \"\"y\"\"\r\n1;2\r\n\";a;b\r\nz;b;c",
        "from\tto\t\"long\nname\"\na\tb\t\"p\nq\"\t\"r\ns\"\nb\tc\t5\" disk\n",
    ];
    assert_quietly_read(&GraphReader::new(), "a>b b>c", &inputs);
    let report = graph(inputs[2]).unwrap().report;
    assert_eq!((report.header_lines, report.blank_lines, report.rows), (2, 0, 2));
    assert_refused(graph("a,b,\"x\ny\"\nb\n"), "g:3:", "one field");

    // Rows that straddle chunks and blocks.
    let row = |id: usize| format!("{id},{},\"{}\"\n", id + 1, "7,8,9\n".repeat(500));
    let long = graph((0..2000).map(row).collect::<String>()).unwrap();
    assert!(long.edges.edges().iter().copied().eq((0..2000).map(|id| [id, id + 1])));
    let endless = format!("1,2,3\n2,3,\"{}", "7,8,9\n".repeat(1 << 20));
    assert_refused(graph(endless), "g:2:", "none closes it");
}

#[test]
fn headers_are_skipped_and_pick_the_columns() {
    let numbers = [
        "u v\n1 2\n2 30\n",
        "id1,id2\n1,2\n2,30\n",
        "weight,Target,Source\n5,2,1\n6,30,2\n",
        "ToNodeId\tFromNodeId\n2\t1\n30\t2\n",
        "My graph, 2024\n\nfrom;to;w\n1;2;0\n2;30;0\n",
        "My graph\nu,v\n1,2\n2,30\n",
        ",a,b\n0,1,2\n1,2,30\n",
        ",0,1\n0,1,2\n1,2,30\n",
        "\"u\" \"v\"\n\"1\" 1 2\n\"2\" 2 30\n",
        "time,u,v\n9,1,2\n9,2,30\n",
        "u,v\n1,2\nu,v\n2,30\n",
        "# weight source target\n5 1 2\n5 2 30\n",
    ];
    assert_quietly_read(&GraphReader::new(), "1>2 2>30", &numbers);
    let names = [
        "from to\na b\nb c\n",
        "gene_A,gene_B\na,b\nb,c\n",
        "who;whom;w\na;b;1,5\nb;c;2,5\n",
        "who,whom,date\na,b,2024-01-31\nb,c,2024-02-01\n",
        "who,whom,weight\na,b,1\nb,c,2\n",
        "Title,\n,\nsrc,dst\na,b\nb,c\n",
    ];
    assert_quietly_read(&GraphReader::new(), "a>b b>c", &names);
}

#[test]
fn options_overrule_the_guesses() {
    let reader = GraphReader::new;
    assert_quietly_read(
        &reader().header(true),
        "a>b",
        &["x y\na b\n", "Title\nto,from\nb,a\n", "Title,\n,\nx,y\na,b\n"],
    );
    assert_quietly_read(
        &reader().header(true),
        "1>2 2>3",
        &["3 2\n1 2\n2 3\n", "3 3 2\n1 2\n2 3\n"],
    );
    assert_quietly_read(&reader().header(false), "from>to a>b", &["from to\na b\n"]);
    assert_quietly_read(
        &reader().columns("3", "1"),
        "3>1 6>4",
        &["1 2 3\n4 5 6 7\n", "a b c\n1 2 3\n4 5 6\n"],
    );
    assert_quietly_read(&reader().columns("Y", "x"), "c>a", &["x,w,y\na,b,c\n"]);
    assert_refused(reader().columns("p", "q").read("g", &b"x,y\n1,2"[..]), "g:1:", "no header has");
    assert_refused(reader().columns("1", "1").read("g", &b"1,2"[..]), "g:", "twice");
    assert_refused(reader().columns("1", "3").read("g", &b"1,2"[..]), "g:1:", "column 3");
}

#[test]
fn vertices_are_numbered_in_ascending_order_of_id() {
    for (input, labels) in [
        ("10 9\n5 5\n", "5 9 10"),
        ("4000000000 9\n", "9 4000000000"),
        (
            "18446744073709551615 9007199254740993\n1 9007199254740992\n",
            "1 9007199254740992 9007199254740993 18446744073709551615",
        ),
        ("7 7e0\n7.0 -2\n1e+05 010\n", "-2 7 010 1e+05"),
        ("7 007\nx y\ny 10\n", "007 10 7 x y"),
        ("e\u{301} z\né a\n", "a z é"),
    ] {
        let found = graph(input).unwrap().labels;
        let listed: Vec<String> =
            (0..found.vertices()).map(|vertex| found.get(vertex).unwrap().to_string()).collect();
        assert_eq!(listed.join(" "), labels);
        assert!(
            listed.iter().enumerate().all(|(vertex, id)| found.find(id) == Some(vertex)),
            "{input:?}"
        );
        assert_eq!((found.find("8"), found.get(listed.len())), (None, None));
    }
}

#[test]
fn ids_that_differ_in_leading_zeros_need_a_choice() {
    for input in ["7 8\n007 9\n", "07 8\n007.0 9\n", "0 8\n00 9\n", "-7 8\n-07 9\n"] {
        assert_refused(graph(input), "g: ", "--ids text");
        for (kind, vertices) in [(IdKind::Text, 4), (IdKind::Numbers, 3)] {
            let found = GraphReader::new().ids(kind).read("g", input.as_bytes()).unwrap();
            assert_eq!((found.labels.vertices(), found.report.warnings), (vertices, vec![]));
        }
    }
    assert_eq!(spelled(&graph("007 030\n030.0 5\n").unwrap()), "007>030 030>5");
    assert_eq!(graph("30 5\n").unwrap().labels.find("030"), Some(1));
    let numbers = GraphReader::new().ids(IdKind::Numbers);
    assert_refused(numbers.read("g", &b"1 2\n2 x\n"[..]), "g:2:", "no whole number");
}

#[test]
fn bipartite_columns_have_separate_ids() {
    let flagged = |input: &str| GraphReader::new().bipartite(true).read("g", input.as_bytes());
    for graph in [graph("% bip unweighted\n% 3 2 2\n1 1\n1 2\n2 1\n"), flagged("1,a\n1,b\n2,a\n")] {
        let graph = graph.unwrap();
        assert_eq!(graph.edges.edges(), [[0, 2], [0, 3], [1, 2]]);
        assert_eq!((graph.labels.second_side(), graph.report.loops), (Some(2), 0));
        assert_eq!(graph.report.warnings, []);
    }
}

#[test]
fn the_report_accounts_for_every_line() {
    let report = graph("# a\nTitle\n\nfrom,to,w\n1,2,3\n,,\n% b\n2,2,1\n1,2,3\n").unwrap().report;
    assert_eq!((report.rows, report.loops, report.ignored_columns), (3, 1, 1));
    assert_eq!((report.comment_lines, report.blank_lines, report.header_lines), (2, 2, 2));
}

#[test]
fn doubtful_input_gets_a_warning_with_its_line() {
    for (input, line, doubt) in [
        (&b"1 2\n2 152oo\n3 1\n"[..], 2, "152oo"),
        (b"152oo 2\n2 3\n3 1\n", 1, "152oo"),
        (b"1 2x\n2 3\n3 1\n", 1, "2x"),
        (b"4 3\n1 2\n2 3\n3 4\n", 1, "--header"),
        (b"1,2\n#2,3\n", 2, "comment"),
        (b"Friends\n1,2\n2,3\n", 1, "title"),
    ] {
        let warnings = graph(input).unwrap().report.warnings;
        let found = matches!(&warnings[..], [only] if only.line == Some(line) && only.reason.contains(doubt));
        assert!(found, "{}: {warnings:?}", input.escape_ascii());
    }
}

#[test]
fn input_that_would_likely_be_misread_is_refused_with_the_way_out() {
    let reader = GraphReader::new;
    let edge = Some(reader().header(false));
    let columns = Some(reader().columns("1", "2"));
    let numbers = Some(reader().ids(IdKind::Numbers));
    for (input, place, advice, settled) in [
        (&*format!("3 40\n{}", "1 2\n".repeat(40)), "g:1:", "--no-header", &edge),
        ("4 3\n1 2 0.5\n2 3 0.5\n3 4 0.5\n", "g:1:", "--no-header", &edge),
        ("person,friend\nAnn,Bob\n", "g:1:", "--no-header", &edge),
        ("u,v\nAnn,Bob\n", "g:1:", "--no-header", &edge),
        ("My friends\n\nAnn Bob\nBob Cy\n", "g:1:", "--no-header", &edge),
        ("1,000\t2,000\n5\t6\n", "g:1:", "--no-header", &edge),
        ("0.5 1 2\n0.25 2 3\n", "g:1:", "--columns", &columns),
        ("edge,u,v\n1,5,6\n2,6,7\n3,7,5\n", "g:1:", "--columns 2,3", &columns),
        ("Boston Austin\nBoston New York\n", "g:2:", "double quotes", &columns),
        ("a b c\nb c\nc d e f\n", "g:1:", "--columns", &columns),
        ("'a b' 'c d'\n'c d' 'e f'\n", "g:1:", "--columns", &columns),
        ("0 1 1\n1 0 1\n1 1 0\n", "g:1:", "adjacency matrix", &columns),
        ("1.23457E+17,5\n", "g:1:", "--ids numbers", &numbers),
        ("5;6\n1.000;7\n", "g:2:", "--ids numbers", &numbers),
        ("Ann,Bob\nBob,Cy\nTotal,2\n", "g:3:", "--ids text", &Some(reader().ids(IdKind::Text))),
        ("#rust #gpu\ncuda #gpu\n", "g:1:", "quote an id", &None),
        ("1,2\n#N/A,3\n", "g:2:", "spreadsheet's error", &None),
    ] {
        assert_refused(graph(input), place, advice);
        if let Some(reader) = settled {
            reader.read("g", input.as_bytes()).unwrap();
        }
    }
}

#[test]
fn names_that_look_alike_stay_apart_with_a_warning() {
    for other in ["ann lee", "Ann\u{a0}Lee", "Ann Lee.", "Ａｎｎ Lee", "Ann  Lee"] {
        let graph = graph(format!("Ann Lee,Bob\nBob,{other}\n")).unwrap();
        assert_eq!(graph.edges.vertices(), 3);
        assert!(graph.report.warnings[0].reason.contains("\"Ann Lee\""), "{other}");
    }
}

#[test]
fn a_file_without_rows_is_an_empty_graph_with_a_warning() {
    assert!(graph("# a b\n").unwrap().report.warnings[0].reason.contains("quote an id"));
    for input in ["", "\n", "# nothing\n", "source,target\n"] {
        let graph = graph(input).unwrap();
        assert_eq!((graph.edges.vertices(), graph.report.warnings.len()), (0, 1), "{input:?}");
    }
}

#[test]
fn malformed_and_ambiguous_rows_are_refused() {
    let square = "0 1 0 0 1\n".repeat(5);
    let labelled = format!(",a,b,c,d,e\n{}", "x,0,1,0,0,1\n".repeat(5));
    for (input, place, cause) in [
        ("1 2\n3\n", "g:2:", "one field"),
        (",2,5\n2,3,6\n1,3,7\n", "g:1:", "empty"),
        ("5\n1 2\n2 3\n", "g:1:", "one field"),
        ("a,b\r\n\r\nc d\r\n", "g:3:", "one field"),
        ("1,2\n3,,4\n", "g:2:", "column"),
        ("1\t2\t9\n3\t\t4\n", "g:2:", "empty"),
        ("a,b\n\"c\nd\",e\n", "g:2:", "line break"),
        ("a,b,\"x\nb,c,y\n", "g:1:", "none closes it"),
        ("a,b,\"x\nb,c,\"y\nc,d,z\n", "g:1:", "none closes it"),
        ("a b \"x\nb c y\"\n", "g:1:", "none closes it"),
        ("from,to,w\na,b,2\nTotal,,2\n", "g:3:", "row of totals"),
        ("My own graph\na,b\nb,c\n", "g:1:", "title"),
        ("a b c\nb c\nc\n", "g:3:", "adjacency lists"),
        ("1: 2 3\n2: 3\n", "g:1:", "adjacency lists"),
        (",a,b,c\na,0,1,1\nb,1,0,1\nc,1,1,0\n", "g:2:", "adjacency matrix"),
        ("a,b\nc,\u{1b}[1md\n", "g:2:", "control"),
        ("1 2 3\n2 3\n", "g:2:", "--columns"),
        ("3 2\n2 3 1\n1\n", "g:2:", "METIS"),
        ("1,2,3,4\n2,3,,\n", "g:2:", "adjacency lists"),
        (&square, "g:1:", "adjacency matrix"),
        (&labelled, "g:2:", "adjacency matrix"),
        ("(1, 2)\n(2, 3)\n", "g:1:", "tuples"),
    ] {
        assert_refused(graph(input), place, cause);
    }
}

#[test]
fn other_formats_are_refused_by_name() {
    for (input, name) in [
        ("% x\n*Vertices 2\n1 \"a\"\n*Edges\n1 2\n", "Pajek"),
        ("Creator \"x\"\ngraph\n[\n node [ id 1 ]\n]\n", "GML"),
        ("graph [\n node [ id 1 ]\n]\n", "GML"),
        (&format!("<?xml version=\"1.0\"?>\n{}<xgmml>", "<!-- a -->\n".repeat(99)), "XML"),
        ("<?xml version=\"1.0\"?><gexf>\n", "GEXF"),
        ("{\"nodes\": [], \"links\": []}", "JSON"),
        ("[[1, 2], [2, 3]]", "JSON"),
        ("[1, 2]\n[2, 3]\n", "JSON"),
        ("digraph G {\n a -> b\n}\n", "Graphviz DOT"),
    ] {
        assert_refused(
            graph(input),
            "g:",
            &format!("this is {name}, not an edge list or Matrix Market; convert"),
        );
    }
}

#[test]
fn a_format_that_the_build_lacks_names_its_feature() {
    let formats = [
        ("parquet", cfg!(feature = "parquet"), &b"PAR1\x15\0\0"[..]),
        ("graphml", cfg!(feature = "graphml"), b"<graphml>\n<graph>\n"),
    ];
    for (feature, is_built, cut_short) in formats {
        let cause = if is_built { "cut short".into() } else { format!("the feature `{feature}`") };
        assert_refused(graph(cut_short), "g:", &cause);
    }
}

#[test]
fn pairs_are_looked_up_by_the_rules_of_the_graph() {
    let pairs = |graph_text: &str, text: &str| {
        let labels = graph(graph_text).unwrap().labels;
        GraphReader::new().read_pairs("p", text.as_bytes(), &labels).map(|loaded| loaded.pairs)
    };
    let market = "%%MatrixMarket matrix coordinate pattern general\n9 9 1\n1 2\n";
    assert_eq!(pairs("5 7\n7 90\n", "to;from\n007;90.0\n").unwrap(), [(2, 1)]);
    assert_eq!(pairs("a 7\nb 07\n", "7,b\n07,a\n").unwrap(), [(1, 3), (0, 2)]);
    assert_eq!(pairs("% bip\n1 1\n2 1\n", "2 1\n").unwrap(), [(1, 2)]);
    assert_eq!(pairs("% bip\na x\nb x\n", "a b\n").unwrap(), [(0, 1)]);
    assert_eq!(pairs(market, "9 1\n").unwrap(), [(8, 0)]);
    assert_eq!(pairs("1 2\n0 1\n", market).unwrap(), [(1, 2)]);
    assert_eq!(pairs("1 2\n0 1\n", "p edge 2 1\ne 2 1\n").unwrap(), [(2, 1)]);
    assert_eq!(pairs("@a =b\n'=b c\n", "'@a,'=b\n").unwrap(), [(2, 0)]);
    assert_eq!(pairs("% bip\n1 1\n", "userId,movieId\n1,1\n").unwrap(), [(0, 1)]);
    assert_refused(pairs("a b\n", "'a b\n"), "p:1:", "\"'a\" is not a vertex");
    assert_refused(pairs(market, "1 2\n\n0 1\n"), "p:3:", "\"0\" is not a vertex");
    assert_refused(pairs("a b\n", "a b\na c\n"), "p:2:", "\"c\" is not a vertex");
}
