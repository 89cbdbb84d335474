//! Which two columns hold the ids, judged by the values that they share.

use fastrand::Rng;
use warpblas::io::GraphReader;

use crate::{assert_quietly_read, assert_refused, graph};

/// Checks that the input is refused with this advice.
#[track_caller]
fn assert_advised(input: &str, advice: &str) {
    assert_refused(graph(input).map(drop), "g:", advice);
}

/// Sorted or shuffled edges among 1 to `vertices`, with no loops.
fn edges(random: &mut Rng, vertices: u64, count: usize, sorted: bool) -> Vec<[u64; 2]> {
    let draw = || [random.u64(1..=vertices), random.u64(1..=vertices)];
    let mut edges: Vec<_> =
        std::iter::repeat_with(draw).filter(|[u, v]| u != v).take(count).collect();
    if sorted {
        edges.sort();
    }
    edges
}

fn rows(edges: &[[u64; 2]], mut row: impl FnMut(usize, u64, u64) -> String) -> String {
    edges.iter().enumerate().map(|(at, &[u, v])| row(at, u, v) + "\n").collect()
}

#[test]
fn a_relation_between_the_ends_is_passed_over() {
    let inputs = [
        "a pp b\nb pp c\na pp c\n",
        "head relation tail\na pp b\nb pp c\na pp c\n",
        ":START_ID,role,:END_ID\na,x,b\nb,x,c\na,x,c\n",
        "a\tis part of\tb\t0.5\nb\tis part of\tc\t0.1\na\tis part of\tc\t0.2\n",
    ];
    assert_quietly_read(&GraphReader::new(), "a>b b>c a>c", &inputs);
    assert_quietly_read(&GraphReader::new(), "1>2 2>3 1>3", &["1 pp 2\n2 pp 3\n1 pp 3\n"]);
    for sorted in [false, true] {
        let edges = edges(&mut Rng::with_seed(1), 3000, 20_000, sorted);
        let read = graph(rows(&edges, |at, u, v| format!("g{u} r{} g{v}", at % 7))).unwrap();
        let plain = graph(rows(&edges, |_, u, v| format!("g{u} g{v}"))).unwrap();
        assert!((read.edges, read.labels) == (plain.edges, plain.labels));
        assert_eq!(read.report.warnings, []);
    }
}

#[test]
fn other_columns_that_share_values_are_named_but_not_taken() {
    for (input, taken, [a, b], edges) in [
        ("e 1 2\ne 2 3\ne 1 3\n", "e>1 e>2 e>1", ["2", "3"], "1>2 2>3 1>3"),
        ("900 7 8\n920 8 9\n940 7 9\n", "900>7 920>8 940>7", ["2", "3"], "7>8 8>9 7>9"),
        ("1 10 20\n2 20 30\n3 10 30\n", "1>10 2>20 3>10", ["2", "3"], "10>20 20>30 10>30"),
        ("1 50 2\n2 50 3\n1 50 3\n", "1>50 2>50 1>50", ["1", "3"], "1>2 2>3 1>3"),
        ("a x b\nb y c\na z c\n", "a>x b>y a>z", ["1", "3"], "a>b b>c a>c"),
        ("d t p\nd t q\nd t r\n", "d>t d>t d>t", ["1", "3"], "d>p d>q d>r"),
        (
            "XA,4,OSL,11,RIX,12\nXB,5,RIX,12,TLL,13\nXA,4,TLL,13,OSL,11\n",
            "XA>4 XB>5 XA>4",
            ["3", "5"],
            "OSL>RIX RIX>TLL TLL>OSL",
        ),
    ] {
        assert_advised(input, &format!("give --columns {a},{b}"));
        assert_quietly_read(&GraphReader::new().columns(a, b), edges, &[input]);
        assert_quietly_read(&GraphReader::new().columns("1", "2"), taken, &[input]);
    }
    let edges = edges(&mut Rng::with_seed(2), 500, 9000, false);
    assert_advised(&rows(&edges, |at, u, v| format!("{at} {u} {v}")), "--columns 2,3");
    assert_advised(&rows(&edges, |at, u, v| format!("{} {u} {v}", 9000 + at / 9)), "--columns 2,3");
    assert_advised(&rows(&edges, |at, u, v| format!("{at},k{},{u},{v}", at % 3)), "--columns 3,4");
    assert_advised(
        &rows(&edges, |at, u, v| format!("2024-01-{},n{u},n{v}", at % 28)),
        "--columns 2,3",
    );
}

#[test]
fn a_first_column_that_only_counts_up_is_not_taken_for_ids() {
    assert_advised("0 0 1 2.5\n1 1 2 1.5\n2 0 2 4.0\n3 2 3 1.0\n4 3 4 2.0\n", "--columns 2,3");
    let sparse = edges(&mut Rng::with_seed(6), 50_000_000, 5000, false);
    assert_advised(&rows(&sparse, |at, u, v| format!("{at} {u} {v} 0.5")), "--columns 2,3");
    assert_advised(
        &rows(&sparse, |at, u, v| format!("{} {u} {v}", 3 * at + at % 2)),
        "--columns 2,3",
    );
    assert_advised("0 0 1 2.5\n1 0 2 1.5\n2 0 3 4.0\n3 0 4 1.0\n", "--columns 2,3");
    assert_advised("0 1 20 2.5\n1 2 30 1.5\n2 1 30 4.0\n3 3 40 1.0\n", "--columns 2,3");
    let trees =
        ["2 1 9\n3 1 2\n4 2 7\n5 2 6\n", "child,parent,length\n2,1,5\n3,1,2\n4,2,3\n5,2,1\n"];
    assert_quietly_read(&GraphReader::new(), "2>1 3>1 4>2 5>2", &trees);
    let rings = ["1 2 3\n2 3 1\n3 1 2\n# a ring", "1 2 0.5\n2 3 1\n3 1 2\n"];
    assert_quietly_read(&GraphReader::new(), "1>2 2>3 3>1", &rings);
}

#[test]
fn a_sparse_graph_needs_little_overlap() {
    let facts = |entities| {
        let edges = edges(&mut Rng::with_seed(4), entities, 5000, false);
        rows(&edges, |at, u, v| format!("Q{u}\tP{}\tQ{v}", at % 37))
    };
    assert_eq!(graph(facts(200_000)).unwrap().report.id_columns.unwrap().positions, [1, 3]);
    assert_advised(&facts(5_000_000), "give --columns 1,3");

    let mut random = Rng::with_seed(5);
    let edges = edges(&mut random, 30_000, 5000, false);
    let tagged =
        rows(&edges, |_, u, v| format!("{u} {v} tag{} tag{}", random.u8(..), random.u8(..)));
    assert_eq!(graph(tagged).unwrap().report.warnings, []);
}

#[test]
fn well_known_names_decide_first_and_shared_values_confirm_others() {
    let reader = GraphReader::new();
    assert_quietly_read(
        &reader,
        "10>20 20>30 10>30",
        &["# id src dst\n1 10 20\n2 20 30\n3 10 30\n"],
    );
    assert_quietly_read(&reader, "1>2 3>1 2>3", &["stop1,stop2,line\n1,2,7\n3,1,7\n2,3,8\n"]);
    assert_quietly_read(&reader, "a>x b>x a>x", &["from to via\na x b\nb x c\na x c\n"]);
}

#[test]
fn an_unnamed_index_is_not_offered_as_an_end() {
    let row = |at: usize| format!("{at},u{},i{},{}\n", at % 9, at % 11, (at * 7 + 1) % 10);
    let input = ",buyer,product,count\n".to_owned() + &(0..40).map(row).collect::<String>();
    assert_eq!(graph(input).unwrap().report.warnings, []);
}

#[test]
fn lists_of_names_are_refused() {
    for input in [
        "oak,elm,fir,\nelm,oak,fir,\nfir,oak,elm,ash,\nash,fir,\n",
        "oak;elm;fir;\nelm;oak;fir;\nfir;oak;elm;ash\nash;fir;;\n",
        "oak\tpp\telm\tfir\nelm\tpp\tfir\nfir\tpp\tash\toak\n",
    ] {
        assert_advised(input, "adjacency lists");
    }
}

#[test]
fn a_matrix_of_two_kinds_of_thing_is_refused() {
    let named = "oak,1,1,0,0,0,0\nelm,0,3,1,0,0,0\nfir,0,0,0,1,1,0\nash,1,0,0,0,0,1\n";
    let bare = "1 1 0 0 0 0\n0 1 1 0 0 0\n0 0 0 1 1 0\n";
    for input in [&format!(",a,b,c,d,e,f\n{named}"), named, bare] {
        assert_advised(input, "adjacency matrix");
    }
    let flagged = graph("5 6 0 0 1 0\n6 7 0 1 0 0\n7 5 1 0 0 0\n7 8 0 0 0 1\n").unwrap();
    assert_eq!(flagged.report.warnings.len(), 0);
}

#[test]
fn a_header_of_two_kinds_of_thing_names_bipartite() {
    let body = "\n1,2,4.0\n2,3,3.0\n3,1,5.0\n";
    for header in ["userId,movieId,rating", "user,item,w", "student_id,course_id,score"] {
        let input = header.to_owned() + body;
        assert_advised(&input, "--bipartite");
        assert_advised(&format!("#{input}"), "--bipartite");
        for reader in [GraphReader::new().bipartite(true), GraphReader::new().columns("1", "2")] {
            assert_quietly_read(&reader, "1>2 2>3 3>1", &[&input]);
        }
    }
    let roles = graph(format!("employee_id,manager_id,w{body}")).unwrap().report;
    assert!(roles.warnings[0].reason.contains("--bipartite"));
    for header in [
        "id1,id2",
        "id,manager_id",
        "user_id,friend_id",
        "userId,otherUserId",
        "parent_id,child_id",
        "user_id,follower_id",
    ] {
        assert_quietly_read(&GraphReader::new(), "1>2 2>3 3>1", &[&format!("{header},w{body}")]);
    }
    assert_quietly_read(&GraphReader::new(), "u1>i1", &["user,item,rating\nu1,i1,5\n"]);
}

#[test]
fn ordinary_files_keep_their_columns_without_a_warning() {
    assert_quietly_read(
        &GraphReader::new(),
        "0>1 0>2 0>3",
        &["0 1 1\n0 2 1\n0 3 2\n", "0 1 2\n0 2 3\n0 3 1\n"],
    );
    type Row = fn(&mut Rng, usize, u64, u64) -> String;
    let kinds: [Row; 12] = [
        |random, _, u, v| format!("{u} {v} {}", random.u8(1..=5)),
        |random, _, u, v| format!("{u} {v} {}", random.u8(1..)),
        |random, _, u, v| format!("{u} {v} {} {}", random.u8(1..50), random.u8(1..50)),
        |_, at, u, v| format!("{u} {v} {at}"),
        |_, at, u, v| format!("{u} {v} {at} {}", at + 3),
        |random, at, u, v| format!("{u},{v},{:.1},{}", random.f32(), 1_400_000_000 + at / 3),
        |random, at, _, _| format!("0 {} {}", at + 1, random.u8(1..)),
        |random, at, _, _| format!("hub leaf{at} {}", random.u8(1..)),
        |random, _, u, v| format!("{u} {} {}", v + 1_000_000, random.u8(1..=5)),
        |random, _, u, v| format!("user{u},film{v},{},{}", random.u8(1..=5), random.u8(1..=5)),
        |_, _, u, v| format!("{u},{v},name{u},name{v}"),
        |_, _, u, v| format!("n{u},n{v},class{},class{}", u % 4, v % 4),
    ];
    let mut random = Rng::with_seed(3);
    for (vertices, count) in [(12, 40), (60, 300), (250, 5000), (5000, 9000), (900_000, 5000)] {
        for (kind, sorted) in kinds.iter().flat_map(|kind| [(kind, false), (kind, true)]) {
            let edges = edges(&mut random, vertices, count, sorted);
            let input = rows(&edges, |at, u, v| kind(&mut random, at, u, v));
            let report = graph(&input).unwrap().report;
            let reading = (report.id_columns.unwrap().positions, report.rows, report.warnings);
            assert_eq!(reading, ([1, 2], count as u64, vec![]), "{input:.200}");
        }
    }
}

#[test]
fn the_report_shows_the_columns_and_the_first_edge() {
    let columns = graph("w,to,from\n5,\"b, c\",007\n").unwrap().report.id_columns.unwrap();
    assert_eq!((columns.positions, columns.first_edge), ([3, 2], ["007".into(), "b, c".into()]));
    assert_eq!(columns.names, Some(["from".into(), "to".into()]));
    assert_eq!(graph("1 2\n").unwrap().report.id_columns.unwrap().names, None);
    let typed = graph("  1   2 \n2\t30\n").unwrap().report.id_columns.unwrap();
    assert_eq!(typed.first_edge, ["1", "2"]);
    let joined = graph("from,to\nfrom,to\nc,d\n").unwrap().report.id_columns.unwrap();
    assert_eq!(joined.first_edge, ["c", "d"]);
    assert_eq!(graph("from to\n").unwrap().report.id_columns, None);
}
