//! Writes the table's rows as C, and checks that the header has them.

use std::{env, fs};

use crate::objects::Class;

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/include/warpblas/declarations.h");
const OPENING: &str = "\
/* The predefined objects and the functions, for GraphBLAS.h. It is written from capi/src/table by
 * `WARPBLAS_WRITE_HEADER=1 cargo test -p warpblas-capi`. */

";

pub enum Declaration {
    Object { name: &'static str, class: Class },
    Function { name: &'static str, parameters: fn() -> Vec<(String, &'static str)> },
}

inventory::collect!(Declaration);

impl Declaration {
    fn line(&self) -> String {
        match self {
            Self::Object { name, class } => format!("extern const {class} {name};\n"),
            Self::Function { name, parameters } => {
                let spelled = |(kind, name)| format!("{kind} {name}").replace("* ", "*");
                let parameters: Vec<String> = parameters().into_iter().map(spelled).collect();
                let list =
                    if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
                format!("GrB_Info {name}({list});\n")
            }
        }
    }
}

#[test]
fn the_header_declares_what_the_table_has() {
    let mut lines: Vec<String> = inventory::iter::<Declaration>().map(Declaration::line).collect();
    lines.sort();
    let text = OPENING.to_owned() + &lines.concat();
    if env::var_os("WARPBLAS_WRITE_HEADER").is_some() {
        fs::write(PATH, &text).unwrap();
    }
    assert!(
        fs::read_to_string(PATH).unwrap() == text,
        "it is out of date; its first lines say what to run"
    );
}
