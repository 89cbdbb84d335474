//! The untyped calls on operands of mixed types: an operator's domains, and the one output stage.

use std::collections::BTreeMap;

use warpblas::algebra::{self, AtLeast, Less};
use warpblas::untyped::{self, AnyValue, Calls, Destination, Function, Output};
use warpblas::{Backend, Engine, Mask, Result, Select, Vector};

use crate::explore::Verdict;
use crate::native::{Native, with_type};
use crate::oracle::{self, COMPARISONS, Type, Value, binary, compare};
use crate::scene::{Found, Given, Read, Scene, judge_exactly};

on_every_backend!(
    the_output_stage_casts_by_domains,
    typed_comparisons_unite_and_accumulate,
    values_are_selected_in_the_type_of_the_bound
);

const TYPES: [Type; 5] = [Type::Bool, Type::I8, Type::U16, Type::I64, Type::F32];
const OPERATORS: [&str; 6] = ["minus", "first", "second", "lt", "ge", "ne"];

type Entries = BTreeMap<(usize, usize), Value>;

/// A function by name, on one type.
#[derive(Clone, Copy)]
struct Named {
    name: &'static str,
    domain: Type,
}

impl Named {
    fn any(scene: &mut Scene) -> Self {
        let name = scene.rng.choice(OPERATORS).unwrap();
        Self { name, domain: scene.rng.choice(TYPES).unwrap() }
    }

    fn gives(self) -> Type {
        if COMPARISONS.contains(&self.name) { Type::Bool } else { self.domain }
    }

    fn of(self, a: Value, b: Value) -> Value {
        let function = if COMPARISONS.contains(&self.name) { compare } else { binary };
        function(self.name, a.cast(self.domain), b.cast(self.domain))
    }

    /// The function where both have an entry, and a lone entry as it is; all cast to one type.
    fn union(self, a: &Entries, b: &Entries, to: Type) -> Entries {
        let value = |place| match (a.get(place), b.get(place)) {
            (Some(&x), Some(&y)) => self.of(x, y),
            (x, y) => *x.or(y).unwrap(),
        };
        a.keys().chain(b.keys()).map(|place| (*place, value(place).cast(to))).collect()
    }

    fn function(self) -> Function {
        let domain = algebra::Type::ALL.iter().find(|it| it.name() == self.domain.name());
        Function::binary(self.name, *domain.unwrap()).unwrap()
    }
}

fn erased(engine: &Engine, given: &Given) -> Result<untyped::Matrix> {
    with_type!(given.model.of, T => given.resident::<T>(engine).map(Into::into))
}

fn read(matrix: &untyped::Matrix, of: Type) -> Result<Found> {
    with_type!(of, T => matrix.typed::<T>()?.read())
}

fn writes(scene: &mut Scene, is_union: bool) -> Verdict {
    let (rows, columns) = (scene.side(), scene.side());
    let [a, b, old] = [(); 3].map(|()| {
        let of = scene.rng.choice(TYPES).unwrap();
        scene.matrix(of, &rows, &columns)
    });
    let mask = scene.mask(&rows, &columns);
    let op = Named::any(scene);
    let accumulator = scene.rng.bool().then(|| Named::any(scene));
    let replaces = scene.rng.bool();
    let has_destination = scene.rng.u8(..4) > 0;

    let [in_a, in_b, before] = [&a, &b, &old].map(|it| &it.model.entries);
    let mut expected = op.union(in_a, in_b, op.gives());
    expected.retain(|place, _| is_union || (in_a.contains_key(place) && in_b.contains_key(place)));
    let to = if has_destination { old.model.of } else { op.gives() };
    if let Some(accumulator) = accumulator.filter(|_| has_destination) {
        expected = accumulator.union(before, &expected, to);
    }
    expected.retain(|&place, _| mask.allows(place));
    if has_destination && !replaces {
        expected.extend(before.iter().filter(|(place, _)| !mask.allows(**place)));
    }

    let engine = &scene.engine;
    let found = mask.with(engine, |mask| {
        let matrix = &erased(engine, &old)?;
        let accumulator = accumulator.map(Named::function);
        let destination = has_destination.then_some(Destination { matrix, accumulator, replaces });
        let call = if is_union { Calls::ewise_add } else { Calls::ewise_mult };
        let operands = [&erased(engine, &a)?, &erased(engine, &b)?];
        read(&call(Calls(engine), Output { mask, destination }, operands, op.function())?, to)
    });
    let expected = expected.into_iter().map(|(place, value)| (place, value.cast(to)));
    judge_exactly(found, (rows.size, columns.size), expected)
}

fn the_output_stage_casts_by_domains(backend: Backend) {
    Scene::explore(backend, &[true, false], (120, 20), writes);
}

fn typed_comparisons_unite_and_accumulate(engine: &Engine) {
    let a = Vector::from_entries(5, [(0, 0.0), (1, 0.5), (2, 1.0), (3, 7.0)]).unwrap();
    let b = Vector::from_entries(5, [(2, 2.0), (3, 3.0), (4, -1.0)]).unwrap();
    let less = engine.ewise_add(Mask::NONE, &a, &b, Less).unwrap();
    assert_eq!(less.to_dense(true).unwrap(), [false, true, true, false, true]);

    let mut out = a.clone();
    engine.assign(&mut out, Mask::NONE.accumulate(AtLeast), &b).unwrap();
    assert_eq!(out.to_dense(9.0).unwrap(), [0.0, 0.5, 0.0, 1.0, -1.0]);
    engine.assign(&mut out, Mask::NONE.at_indices(1..2).accumulate(Less), 0.75).unwrap();
    assert_eq!(out.get(1).unwrap(), Some(1.0));
}

fn values_are_selected_in_the_type_of_the_bound(backend: Backend) {
    Scene::explore(backend, &TYPES, (10, 20), |scene, of| {
        let (rows, columns) = (scene.side(), scene.side());
        let a = scene.matrix(of, &rows, &columns);
        let domain = scene.rng.choice(TYPES).unwrap();
        let bound = scene.value(domain);
        let passes =
            |_, _, value: Value| oracle::compare("le", value.cast(domain), bound).is_true();
        let test = Select::AtMost(with_type!(domain, T => AnyValue::from(T::from_value(bound))));
        let engine = &scene.engine;
        let found = erased(engine, &a)
            .and_then(|a| read(&Calls(engine).select(Mask::NONE.into(), &a, test)?, of));
        judge_exactly(found, (rows.size, columns.size), a.model.select(passes).entries)
    });
}
