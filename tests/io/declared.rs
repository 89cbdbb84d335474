//! A file means what it says: its weights and its direction need no option.

use warpblas::io::{GraphReader, LoadedGraph, Weighing};

use crate::{assert_refused, graph, spelled};

const MARKET: &str = "%%MatrixMarket matrix";

#[track_caller]
fn read(text: &str) -> LoadedGraph {
    graph(text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[test]
fn declared_weights_are_taken_unless_they_are_declined() {
    for text in [
        "source,target,weight\n1,2,0.5\n2,3,4\n",
        "WEIGHTS;a;b\n0,5;1;2\n4;2;3\n",
        "a\tb\tyear\tWeight\n1\t2\t1999\t0.5\n2\t3\t2001\t4\n",
        "source,target,weight,note\n1,2,0.5\n2,3,4,,,\n",
        "from to weight\n1 2 0.5 # checked\n2 3 4\n",
        "# i j weight\n1 2 0.5\n2 3 4\n",
        "# Columns: source target weights\n# Made in May\n1,2,0.5\n2,3,4\n",
        "'from','to','weight'\n1,2,0.5\n2,3,4\n",
        ",,weight\n1,2,0.5\n2,3,4\n",
        "0,1,weight\n1,2,0.5\n2,3,4\n",
        ",0,1,weight\n0,1,2,0.5\n1,2,3,4\n",
        "1,2,{'weight': 0.5}\n2,3,{'weight': 4}\n",
        "1 2 {'day': 1, 'Weight': 0.5}\n2 3 {\"Weight\": np.int64(4)}\n",
        "% sym posweighted\n% 2 3 3\n1 2 0.5 1999\n2 3 4 2001\n",
        &format!("{MARKET} coordinate real general\n3 3 2\n1 2 0.5\n2 3 4\n"),
        &format!("{MARKET} array real general\n3 3\n0\n0\n-0.0\n0.5\n0\n0\n0\n4\n0\n"),
        "p sp 3 2\na 1 2 0.5\na 2 3 4\n",
        "p edge 3 2\ne 1 2 0.5\ne 2 3 4\n",
    ] {
        let found = read(text);
        assert_eq!(spelled(&found), "1>2 2>3", "{text}");
        assert_eq!(found.weights, Some(vec![0.5, 4.0]), "{text}");
        assert_eq!(found.report.warnings, [], "{text}");
        found.report.check_weights(Weighing::Lengths).unwrap();

        let plain = GraphReader::new().unweighted().read("g", text.as_bytes()).unwrap();
        assert_eq!((plain.edges, plain.weights), (found.edges, None), "{text}");
        assert!(plain.report.ignored_weights, "{text}");
    }
}

#[test]
fn a_bad_declared_weight_fails_only_a_use_of_the_weights() {
    for (text, place, cause) in [
        ("from,to,weight\na,b,1\nb,c,\n", "g:3:", "missing"),
        ("from,to,weight\n1,2,1\n2,3,NA\n", "g:3:", "not a finite number"),
        ("from;to;weight\na;b;0,5\nb;c;1.5\n", "g:3:", "decimal comma"),
        ("from,to,weight\na,b,1,250\nb,c,20\n", "g:2:", "the header names 3"),
        ("% asym positive\n1 2\n2 3\n", "g:2:", "missing"),
        ("1 2 {'weight': 1}\n2 3 {}\n", "g:2:", "missing"),
        (&format!("{MARKET} coordinate real general\n3 3 2\n1 2 1\n2 3 inf\n"), "g:4:", "finite"),
        ("p sp 3 2\na 1 2 1\na 2 3\n", "g:3:", "missing"),
    ] {
        let found = read(text);
        assert_eq!((found.edges.len(), &found.weights), (2, &None), "{text}");
        for weighing in [Weighing::Lengths, Weighing::Strengths] {
            assert_refused(found.report.check_weights(weighing), place, cause);
            assert_refused(found.report.check_weights(weighing), place, "--unweighted");
        }
    }
    let late = read(&("1 2 {}\n".repeat(5000) + "2 3 {'weight': 3}\n")).report;
    assert_refused(late.check_weights(Weighing::Strengths), "g:5001:", "missing");
    for (text, place) in [
        ("from,to,weight\na,b,1\nb,c,-2\n", "g:3:"),
        (&format!("{MARKET} coordinate real skew-symmetric\n2 2 1\n2 1 3\n"), "g:3:"),
        (&format!("{MARKET} array real general\n2 2\n0\n0\n-1\n0\n"), "g:5:"),
    ] {
        let report = read(text).report;
        report.check_weights(Weighing::Lengths).unwrap();
        assert_refused(report.check_weights(Weighing::Strengths), place, "--unweighted");
    }
}

#[test]
fn other_numbers_leave_lengths_in_doubt() {
    let ones: String = (0..5000).map(|at| format!("{} {at} 1\n", at / 2)).collect();
    for (text, place, columns) in [
        ("from,to,km\na,b,10\n", "g:2:", "column 3 (\"km\");"),
        ("a,b,1\nb,c,10\n", "g:2:", "column 3;"),
        ("from,to,km,toll\na,b,1,\"$1,200\"\nb,c,2,1\n", "g:2:", "(\"toll\"), column 3 (\"km\")"),
        ("from;to;km\na;b;1’250\n", "g:2:", "column 3"),
        ("from;to;way\na;b;12,5 km\n", "g:2:", "column 3"),
        ("a -> b [weight=10];\n", "g:1:", "column 4"),
        ("a b {'length': 2.5}\n", "g:1:", "the attribute \"length\""),
        ("% sym unweighted\n1 2 1 1999\n", "g:2:", "column 4"),
        (&format!("{ones}7 8 2\n"), "g:5001:", "column 3"),
        (&format!("{MARKET} coordinate pattern general\n2 2 1\n1 2 7\n"), "g:3:", "column 3"),
        ("p edge 3 2\ne 1 2\ne 2 3 7\n", "g:3:", "column 3"),
    ] {
        let found = read(text);
        assert_eq!(found.weights, None);
        found.report.check_weights(Weighing::Strengths).unwrap();
        for words in [columns, "--weights", "--unweighted"] {
            assert_refused(found.report.check_weights(Weighing::Lengths), place, words);
        }
    }
    for text in [
        &ones,
        "a b 1.0\nb c 1\n",
        ",source,target\n0,a,b\n1,b,c\n",
        "from,to,day,kind\na,b,2024-01-31,rail\n",
        "1 2 # 30 km\n2 3 # 40 km\n",
    ] {
        read(text).report.check_weights(Weighing::Lengths).unwrap();
    }
}

#[test]
fn direction_is_that_which_the_file_declares() {
    for (text, is_directed) in [
        ("# Directed graph: web.txt\n# Nodes: 2\n1 2\n", true),
        ("# Undirected graph: web.txt\n1 2\n", false),
        ("% asym unweighted\n1 2\n", true),
        ("% sym unweighted\n1 2\n", false),
        ("p sp 2 1\na 1 2 5\n", true),
        ("p edge 2 1\ne 1 2\n", false),
        (&format!("{MARKET} coordinate pattern general\n2 2 1\n1 2\n"), true),
        (&format!("{MARKET} coordinate pattern symmetric\n2 2 1\n1 2\n"), false),
        ("1 -> 2\n", true),
        ("1 -- 2\n", false),
        ("source,target,way\n2,1,<-\n", true),
        ("source,target,type\n1,2,mutual\n", false),
        ("Source,Target,Type\n1,2,Directed\n", true),
        ("Source,Target,Type\n1,2,Undirected\n", false),
        ("source,target\n1,2\n", false),
    ] {
        let found = read(text);
        assert_eq!(
            (spelled(&found).as_str(), found.report.directed),
            ("1>2", is_directed),
            "{text}"
        );
        let overruled = GraphReader::new().directed(!is_directed).read("g", text.as_bytes());
        assert_eq!(overruled.unwrap().report.directed, !is_directed, "{text}");
    }
    let sides = format!("{MARKET} coordinate pattern general\n2 2 1\n1 2\n");
    assert!(
        !GraphReader::new().bipartite(true).read("g", sides.as_bytes()).unwrap().report.directed
    );
}

#[test]
fn arrows_are_followed_row_by_row() {
    let text = "a <- b 1\nb -> c 2\nc <-> d 3\nd -- e 4\ne <-> e 5\n";
    for reader in [GraphReader::new(), GraphReader::new().directed(true).columns("1", "3")] {
        let found = reader.weights("4").read("g", text.as_bytes()).unwrap();
        assert_eq!(spelled(&found), "b>a b>c c>d d>e e>e d>c e>d");
        assert_eq!(found.weights, Some(vec![1.0, 2.0, 3.0, 4.0, 5.0, 3.0, 4.0]));
    }
    let undirected = GraphReader::new().directed(false).read("g", text.as_bytes()).unwrap();
    assert_eq!(spelled(&undirected), "a>b b>c c>d d>e e>e");
    assert_eq!(spelled(&read("% bip\n1 <- 2\n")), "2>1");

    assert_refused(graph("a -> b\nb -> c\nc ?? d\n"), "g:3:", "--undirected");
    assert_refused(graph("a -- b\n".repeat(5000) + "b -> c\n"), "g:5001:", "--undirected");
    assert_refused(graph("a -> b,5\nb -> c,7\n"), "g:1:", "arrow");
}

#[test]
fn a_zero_is_an_edge_only_in_a_sparse_matrix() {
    let dense = read(&format!("{MARKET} array integer symmetric\n3 3\n0\n1\n0\n2\n0\n0\n"));
    assert_eq!((spelled(&dense).as_str(), dense.report.zeros), ("2>1 2>2", 4));
    assert_eq!(dense.report.warnings, []);
    assert_eq!(spelled(&read(&format!("{MARKET} coordinate real general\n2 2 1\n1 2 0\n"))), "1>2");
}
