//! Makes the library's calls for `crosscheck_calls.py`. Each line of input is a case in JSON, and each
//! line of output its result. All values are `f64`, and a vector is a matrix of one row.

use serde_json::{Value as Json, json};
use warpblas::algebra::*;
use warpblas::{BindFirst, BindSecond, Engine, Mask, Matrix, PerColumn, PerRow, Resident, Result};
use warpblas::{Subscript, Update, Vector};

type Triplets = Vec<(usize, usize, f64)>;

fn parsed<T: serde::de::DeserializeOwned>(json: &Json) -> T {
    serde_json::from_value(json.clone()).expect("the case is well formed")
}

struct Case<'a> {
    engine: &'a Engine,
    json: Json,
    lists: [Option<Vec<usize>>; 2],
}

impl Case<'_> {
    fn matrix(&self, name: &str) -> Result<Resident<f64>> {
        let (rows, columns, format, triplets): (_, _, String, Triplets) = parsed(&self.json[name]);
        self.engine
            .upload(&Matrix::from_triplets(rows, columns, triplets)?.to_format(format.parse()?)?)
    }

    fn vector(&self, name: &str) -> Result<Vector<f64>> {
        self.engine.extract_row(Mask::NONE, &self.matrix(name)?, 0, ..)
    }

    fn subscript(&self, side: usize) -> Subscript<'_> {
        self.lists[side].as_ref().map_or((..).into(), Subscript::from)
    }

    fn is(&self, flag: &str) -> bool {
        self.json[flag] == true
    }

    /// The result of the operation, before the output stage.
    fn compute(&self, mask: Mask) -> Result<Resident<f64>> {
        let engine = self.engine;
        let a = &self.matrix("a")?;
        let offset = self.json["offset"].as_i64().unwrap_or(0);
        let row = |vector: Vector<f64>| {
            let mut row = engine.upload(&Matrix::from_triplets(1, vector.size(), [])?)?;
            engine.assign(&mut row, Mask::NONE, &vector).map(|()| row)
        };
        let real = |it: Resident<bool>| engine.apply(Mask::NONE, &it, Cast::new());
        let (b, x) = (|| self.matrix("b"), || self.vector("b"));
        match self.json["call"].as_str().expect("a case names its call") {
            "mxm" => engine.mxm(mask, a, &b()?, PlusTimes),
            "mxv" => row(engine.mxv(mask, a, &x()?, Pairing::new(Min, Minus))?),
            "vxm" => row(engine.vxm(mask, &x()?, a, Pairing::new(Min, Minus))?),
            "ewise_add" => engine.ewise_add(mask, a, &b()?, Minus),
            "ewise_mult" => engine.ewise_mult(mask, a, &b()?, Minus),
            "less" => real(engine.ewise_mult(mask, a, &b()?, Less)?),
            "ainv" => engine.apply(mask, a, Negate),
            "abs" => engine.apply(mask, a, Abs),
            "minv" => engine.apply(mask, a, Reciprocal),
            "lnot" => engine.apply(mask, a, Lnot),
            "one" => engine.apply(mask, a, One),
            "sqrt" => engine.apply(mask, a, Sqrt),
            "exp" => engine.apply(mask, a, Exp),
            "log" => engine.apply(mask, a, Log),
            "rowindex" => engine.apply(mask, &engine.apply(mask, a, RowIndex)?, Cast::new()),
            "colindex" => engine.apply(mask, &engine.apply(mask, a, ColumnIndex)?, Cast::new()),
            "bind_first" => engine.apply(mask, a, BindFirst(Minus, 3.0)),
            "bind_second" => engine.apply(mask, a, BindSecond(Minus, 3.0)),
            "per_row" => engine.apply(mask, a, BindFirst(Minus, PerRow(&x()?))),
            "per_column" => engine.apply(mask, a, BindSecond(Minus, PerColumn(&x()?))),
            "reduce_rows" => row(engine.reduce_to_vector(mask, a, Plus)?),
            "reduce_columns" => row(engine.reduce_to_vector(mask, a.transposed(), Plus)?),
            "extract" => engine.extract(mask, a, self.subscript(0), self.subscript(1)),
            "diag" => engine.diag(&self.vector("a")?, offset),
            "diagonal" => row(engine.diagonal(a, offset)?),
            "transpose" => engine.transpose(a),
            "assign" | "assign_scalar" => Ok(a.clone()),
            other => panic!("there is no call {other}"),
        }
    }

    fn run(&self) -> Result<Triplets> {
        let mut out = self.matrix("out")?;
        let given = self.matrix("mask")?;
        let mask = if self.is("structural") { given.structure() } else { given.nonzeros() };
        let mask = if self.is("complement") { !mask } else { mask };
        let mask = if self.is("masked") { mask } else { Mask::NONE };
        let mut update = Update::from(mask);
        if self.is("accumulate") {
            update = update.accumulate(Minus);
        }
        if self.is("replace") {
            update = update.replace();
        }
        let in_part = update.clone().at(self.subscript(0), self.subscript(1));
        match self.json["call"].as_str() {
            Some("assign_scalar") => self.engine.assign(&mut out, in_part, 3.0)?,
            Some("assign") => self.engine.assign(&mut out, in_part, &self.compute(mask)?)?,
            _ => self.engine.assign(&mut out, update, &self.compute(mask)?)?,
        }
        Ok(out.download()?.iter().collect())
    }
}

fn main() -> std::result::Result<(), Box<dyn std::error::Error>> {
    let engine = &Engine::new(std::env::args().nth(1).unwrap_or("auto".into()).parse()?)?;
    for line in std::io::stdin().lines() {
        let json: Json = serde_json::from_str(&line?)?;
        let case = Case { engine, lists: [parsed(&json["rows"]), parsed(&json["columns"])], json };
        // As text, since JSON has no NaN and no infinity.
        let entries: Vec<_> =
            case.run()?.into_iter().map(|(i, j, value)| (i, j, value.to_string())).collect();
        println!("{}", json!(entries));
    }
    Ok(())
}
