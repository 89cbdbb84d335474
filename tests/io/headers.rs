//! A header names only the columns that it lines up with.

use warpblas::io::{GraphReader, LoadedGraph};

use crate::{assert_quietly_read, assert_refused, graph, spelled};

fn read(column: &str, text: &str) -> warpblas::Result<LoadedGraph> {
    GraphReader::new().weights(column).read("g", text.as_bytes())
}

#[test]
fn marks_and_spaces_in_a_header_move_no_names() {
    for (column, header) in [
        ("len", "~\tinit\tterm\tcap\tlen\ttime\t;"),
        (
            "len",
            "<WAS>~\tInit node\tTerm node\tLength\n<END OF METADATA>\n~\tinit\tterm\tcap\tlen\ttime\t;",
        ),
        ("len", "~\ta\tb\tcap\tlen\ttime\t;"),
        ("Length", "~ \tInit node \tTerm node \tCapacity \tLength \tFree Flow Time \t;"),
        ("road length", "first stop  next stop  cap  road length  time  end"),
    ] {
        let text = format!("{header}\n\t1\t2\t900\t50\t4\t;\n\t2\t3\t800\t70\t5\t;\n");
        let found = read(column, &text).unwrap_or_else(|error| panic!("{header}: {error}"));
        assert_eq!(spelled(&found), "1>2 2>3", "{header}");
        assert_eq!(found.weights, Some(vec![50.0, 70.0]), "{header}");
    }
}

#[test]
fn a_first_column_of_row_names_needs_no_name() {
    for (text, edges) in [
        ("\"from\" \"to\" \"weight\"\n\"7\" \"a\" \"b\" 5\n\"3\" \"b\" \"c\" 6\n", "a>b b>c"),
        ("\"from\" \"to\" \"weight\"\n\"x\" \"a\" \"b\" 5\n\"y\" \"b\" \"c\" 6\n", "a>b b>c"),
        ("\"from\",\"to\",\"weight\"\n\"x\",\"a\",\"b\",5\n\"y\",\"b\",\"c\",6\n", "a>b b>c"),
        ("from,to,weight\n2,10,20,5\n9,20,30,6\n", "10>20 20>30"),
        ("from,to,weight\n1,a,b,5\n2,b,c,6\n", "a>b b>c"),
        ("from\tto\tweight\n1\t1\t2\t5\n2\t2\t3\t6\n", "1>2 2>3"),
        ("  from  to  weight\n4    1   2       5\n9    2   3       6\n", "1>2 2>3"),
    ] {
        let found = graph(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert_eq!((spelled(&found).as_str(), found.weights), (edges, Some(vec![5.0, 6.0])));
    }
    let unnamed_last =
        ["\"from\"\t\"to\"\n\"a\"\t\"x\"\t3\n\"b\"\t\"x\"\t4\n", "0,1,2\na,x,3\nb,x,4\n"];
    assert_quietly_read(&GraphReader::new(), "a>x b>x", &unnamed_last);
    assert_refused(graph("from to weight\n1 2 5 1700\n2 3 7 1701\n3 4 2 1702\n"), "g:2:", "index");
    let open = "from,to,km\n1,2,1,250\n2,3,2,500\n";
    assert_refused(read("km", open), "g:2:", "--columns 2,3");
    let shifted = GraphReader::new().columns("2", "3").weights("km").read("g", open.as_bytes());
    assert_eq!(shifted.unwrap().weights, Some(vec![250.0, 500.0]));
}

#[test]
fn no_weight_is_read_from_a_row_that_does_not_line_up() {
    for (column, text, place) in [
        ("km", "from,to,km\na,b,1,250\nb,c,20\n", "g:2:"),
        ("km", "from,to,km\na,b,1,250\nb,c,2,500\n", "g:2:"),
        ("3", "from,to,km\n1,2,20\n2,3,1,250\n", "g:3:"),
        ("km", "from to km\n1 2 1 250\n2 3 20\n", "g:2:"),
        ("3", "a,b,1,250\nb,c,20\n", "g:1:"),
        ("km", "from to km year\n1 2 5 1999\n2 3 2001\n", "g:3:"),
        ("len", "row,a,b,len,time\n1,2,50,4\n2,1,70,5\n", "g:2:"),
    ] {
        assert_refused(read(column, text), place, "fields");
        assert_eq!(graph(text).map_or(2, |found| found.edges.len()), 2);
    }
    assert_refused(graph("From Node To Node Weight\n1 2 5\n"), "g:2:", "--columns");
}

#[test]
fn names_that_differ_in_a_well_known_pair_of_words_are_the_ids() {
    let inputs = [
        "hash,nonce,index,from_address,to_address,value\nh1,0,0,a,b,5\nh2,0,1,b,c,7\nh3,1,0,c,a,1\n",
        "toAccount,fromAccount\nb,a\nc,b\na,c\n",
        "from_date,to_date,nameOrig,nameDest\n1,7,a,b\n2,8,b,c\n3,9,c,a\n",
        "src_ip,dst_ip,src_port,dst_port\na,b,1,2\nb,c,2,1\nc,a,1,2\n",
        "caller,callee,start_ts,end_ts\na,b,100,105\nb,c,200,209\nc,a,300,309\n",
        "u,v,valid_from,valid_to\na,b,1,2\nb,c,2,3\nc,a,3,4\n",
    ];
    assert_quietly_read(&GraphReader::new(), "a>b b>c c>a", &inputs);
    for text in [
        "day,from_bank,to_bank,from_account,to_account\nMon,x,y,a,b\n",
        "player,team,from_season,to_season\nann,red,1,5\ncy,red,2,9\n",
        "stop,next,source_degree,target_degree\na,b,2,2\nb,a,2,2\n",
    ] {
        assert_refused(graph(text), "g:1:", "--columns");
    }
}
