//! Makes the library's calls for `crosscheck_calls.py`. Each line of input is a case in JSON, and each
//! line of output its result. All values are `f64`, and a vector is a matrix of one row.

use serde_json::{Value as Json, json};
use warpblas::algebra::*;
use warpblas::untyped::{Calls, Destination, Function, Output};
use warpblas::{BindFirst, BindSecond, Engine, Mask, Matrix, PerColumn, PerRow, Resident, Result};
use warpblas::{Select, Subscript, Update, Vector};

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
        let b = || self.matrix("b");
        let x = || self.vector("b");
        let select = |test| engine.select_masked(mask, a, test);
        match self.json["call"].as_str().expect("a case names its call") {
            "mxm" => engine.mxm(mask, a, &b()?, PlusTimes),
            "mxv" => row(engine.mxv(mask, a, &x()?, Pairing::new(Min, Minus))?),
            "vxm" => row(engine.vxm(mask, &x()?, a, Pairing::new(Min, Minus))?),
            "ewise_add" => engine.ewise_add(mask, a, &b()?, Minus),
            "ewise_mult" => engine.ewise_mult(mask, a, &b()?, Minus),
            "pow" => engine.ewise_mult(mask, a, &b()?, Pow),
            "less" => real(engine.ewise_mult(mask, a, &b()?, Less)?),
            "less_union" => real(engine.ewise_add(mask, a, &b()?, Less)?),
            "kronecker" => engine.kronecker(mask, a, &b()?, Minus),
            "tril" => select(Select::OnOrBelow(offset)),
            "triu" => select(Select::OnOrAbove(offset)),
            "on_diagonal" => select(Select::On(offset)),
            "offdiag" => select(Select::Off(offset)),
            "rowle" => select(Select::RowAtMost(offset)),
            "rowgt" => select(Select::RowGreater(offset)),
            "colle" => select(Select::ColumnAtMost(offset)),
            "colgt" => select(Select::ColumnGreater(offset)),
            "valuegt" => select(Select::Greater(offset as f64)),
            "resize" => {
                let (rows, columns) = parsed(&self.json["shape"]);
                let mut resized = a.clone();
                engine.resize(&mut resized, rows, columns).map(|()| resized)
            }
            "edit" => self.edited(a.clone()),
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
            other => panic!("there is no call {other}"),
        }
    }

    fn edited(&self, mut matrix: Resident<f64>) -> Result<Resident<f64>> {
        for (i, j, value) in parsed::<Vec<(usize, usize, Option<f64>)>>(&self.json["edits"]) {
            match value {
                Some(value) => matrix.set(i, j, value)?,
                None => matrix.remove(i, j)?,
            }
        }
        Ok(matrix)
    }

    /// A union and an accumulator that both work in `i32`, through the untyped calls' output stage.
    fn in_integers(&self, mask: Mask, out: Resident<f64>) -> Result<Matrix<f64>> {
        let accumulator = self.json["accumulator"].as_str();
        let destination = Destination {
            matrix: &out.into(),
            accumulator: accumulator.map(|name| Function::binary(name, Type::I32)).transpose()?,
            replaces: self.is("replace"),
        };
        let output = Output { mask, destination: Some(destination) };
        let operands = [&self.matrix("a")?.into(), &self.matrix("b")?.into()];
        Calls(self.engine)
            .ewise_add(output, operands, Function::binary("minus", Type::I32)?)?
            .typed()
    }

    fn run(&self) -> Result<Triplets> {
        let mut out = self.matrix("out")?;
        let given = self.matrix("mask")?;
        let mask = if self.is("structural") { given.structure() } else { given.nonzeros() };
        let mask = if self.is("complement") { !mask } else { mask };
        let mask = if self.is("masked") { mask } else { Mask::NONE };
        let mut update = match self.json["accumulator"].as_str() {
            Some("minus") => mask.accumulate(Minus),
            Some("lt") => mask.accumulate(Less),
            _ => Update::from(mask),
        };
        if self.is("replace") {
            update = update.replace();
        }
        let in_part = update.clone().at(self.subscript(0), self.subscript(1));
        let line = || parsed(&self.json["line"]);
        let engine = self.engine;
        match self.json["call"].as_str() {
            Some("in_integers") => return Ok(self.in_integers(mask, out)?.iter().collect()),
            Some("assign_scalar") => engine.assign(&mut out, in_part, 3.0)?,
            Some("assign") => engine.assign(&mut out, in_part, &self.matrix("a")?)?,
            Some("assign_row") => {
                let in_row = update.at_row(line(), self.subscript(1));
                engine.assign(&mut out, in_row, &self.vector("a")?)?;
            }
            Some("assign_column") => {
                let in_column = update.at_column(self.subscript(0), line());
                engine.assign(&mut out, in_column, &self.vector("a")?)?;
            }
            _ => engine.assign(&mut out, update, &self.compute(mask)?)?,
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
