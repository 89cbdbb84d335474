//! Safe calls that might lead a kernel astray, on the emulator, which would catch it.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::emulator;
use super::operations::{Operands, TILEABLE, expected};
use crate::algebra::{CustomMonoid, MinPlus, Plus, PlusTimes, RawSemiring, Type, UserMonoid};
use crate::graph::{self, Generator, Graph};
use crate::ops::mxm::{Mxm, Stored};
use crate::storage::Array;
use crate::untyped::{self, Calls};
use crate::{Backend, Engine, Error, Matrix, Select, Variant};

const SIDE: usize = u32::MAX as usize;

#[test]
fn another_engine_takes_a_graph_by_way_of_the_host() {
    let [owner, other] = [(); 2].map(|()| emulator().build().unwrap());
    let edges = owner.upload_edges(&Generator::Mesh(4).edges(1).unwrap()).unwrap();
    let graph = &Graph::from_resident(&owner, &edges).unwrap();
    let [at_home, abroad] = [&owner, &other].map(|engine| {
        let results: [&dyn std::fmt::Debug; _] = [
            &Graph::from_resident(engine, &edges).unwrap().upper().download(),
            &graph::count_triangles(engine, graph).unwrap(),
            &graph::triangles_by_edge(engine, graph).unwrap().iter().collect::<Vec<_>>(),
            &graph::clustering(engine, graph).unwrap().average,
            &graph::largest_truss(engine, graph).unwrap().k,
            &graph::jaccard(engine, graph).unwrap().iter().collect::<Vec<_>>(),
            &graph::jaccard_of_pairs(engine, graph, &[(0, 1)]).unwrap(),
            &engine.transpose(graph.upper()).unwrap().download(),
            &engine.select(graph.upper(), Select::Upper).unwrap().download(),
            &engine.relabel_by_degree(graph.upper()).unwrap().0.download(),
        ];
        format!("{results:?}")
    });
    assert_eq!(at_home, abroad);
}

struct Panics;

impl UserMonoid for Panics {
    type Value = u32;
    const IDENTITY: u32 = 0;

    fn add(_: u32, _: u32) -> u32 {
        panic!("a user's mistake")
    }
}

#[test]
fn a_monoid_that_panics_leaves_the_engine_working() {
    let row = Matrix::from_dense(1, 3, vec![1, 2, 3]).unwrap();
    for backend in [Backend::Cpu, Backend::Emulator] {
        let engine = Engine::builder().backend(backend).threads(1).build().unwrap();
        let reduce = || engine.reduce(&row, CustomMonoid::<Panics>::new());
        let outcome = catch_unwind(AssertUnwindSafe(reduce));
        assert!(matches!(outcome, Err(_) | Ok(Err(Error::EmulatorFault { .. }))), "{outcome:?}");
        assert_eq!((engine.usage().device_bytes, engine.reduce(&row, Plus).unwrap()), (0, 6));
    }
}

#[test]
fn extreme_tunings_are_refused_or_change_no_result() {
    let names = "block warps most_per_warp short merge_from search_group long_steps resident_work \
                 resident_entries resident_group small_table_bytes small_task_work large_from \
                 large_table_bytes large_task_work search_registers tile_positions";
    let mut operands = Operands::on(&emulator().build().unwrap());
    let eager = ["survey_from", "buckets_from_length", "buckets_from_work", "short"]
        .into_iter()
        .fold(operands.engine.clone(), |engine, name| engine.with_tuning(name, 0));
    for &operation @ (_, run) in &TILEABLE[..2] {
        let expected = expected(operation);
        for name in names.split_whitespace() {
            for value in [0, 1, 64, u32::MAX] {
                operands.engine = eager.with_tuning(name, value);
                match run(&operands) {
                    Ok(result) => assert_eq!(result, expected, "{name} = {value}"),
                    Err(error) => assert!(error.to_string().contains("must be"), "{name}: {error}"),
                }
            }
        }
    }
}

#[test]
fn the_last_row_and_column_are_reached_by_every_kernel() {
    let ends = [0, SIDE - 2, SIDE - 1];
    let corners = ends.into_iter().flat_map(|i| ends.map(|j| (i, j, 2_u64)));
    let corners = Matrix::from_triplets(SIDE, SIDE, corners).unwrap();
    let engine = emulator().build().unwrap();
    let full = Matrix::iso_full(SIDE, SIDE, 3).unwrap();
    let m = &engine.upload(&corners).unwrap();
    for engine in Variant::ALL.iter().map(|&variant| engine.with_variant(variant)) {
        let totals = [
            engine.mxm_reduce(m.structure(), m, m, PlusTimes),
            engine.mxm_reduce(m.structure(), m, &full, PlusTimes),
            engine.mxm_reduce(m.structure(), full.transposed(), m, PlusTimes),
        ];
        assert_eq!(totals.map(Result::unwrap), [108, 162, 162]);
    }
    assert_eq!(engine.transpose(m).unwrap().download().unwrap(), corners);
    assert_eq!(engine.select(m, Select::Lower).unwrap().entries(), 3);
    let sums = engine.reduce_to_vector(crate::Mask::NONE, &corners, Plus).unwrap();
    assert_eq!(sums.get(SIDE - 1).unwrap(), Some(6));
    assert_eq!(engine.relabel_by_degree(&corners).unwrap().0.get(SIDE - 3, SIDE - 1), Some(2));
}

#[test]
fn the_largest_iso_full_matrix_is_kept_transposed_and_reduced() {
    let engine = emulator().build().unwrap();
    let ones = engine.upload(&Matrix::iso_full(SIDE, SIDE, 1_u64).unwrap()).unwrap();
    assert_eq!(
        engine.reduce(&engine.transpose(&ones).unwrap(), Plus).unwrap() as usize,
        SIDE * SIDE
    );
}

#[test]
fn a_product_under_the_largest_full_mask_is_refused() {
    let column = Matrix::iso_full(SIDE, 1, 1_u64).unwrap();
    let mask = Matrix::iso_full(SIDE, SIDE, true).unwrap();
    for engine in [Backend::Cpu, Backend::Emulator].map(|backend| Engine::new(backend).unwrap()) {
        let c = engine.mxm(mask.structure(), &column, column.transposed(), PlusTimes);
        assert!(matches!(c, Err(Error::TooLarge { .. })), "{c:?}");
    }
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Own(u8);

impl crate::algebra::UserValue for Own {}

#[test]
fn untyped_calls_refuse_what_the_compiler_would() {
    let [engine, other] = [(); 2].map(|()| emulator().build().unwrap());
    let calls = Calls(&engine);
    let all = || crate::Mask::NONE.into();
    let bytes = untyped::Matrix::from_bytes(Type::U8, [1, 2], &[1, 2]).unwrap();
    let plus = |of| untyped::Monoid::new("plus".parse().unwrap(), of).unwrap();
    let times = untyped::Semiring::new("plus_times".parse().unwrap(), Type::F64).unwrap();
    let column = bytes.clone().transposed();
    let mask = bytes.structure();
    for (error, words) in [
        (
            calls.reduce(&Matrix::iso_full(1, 1, Own(1)).unwrap().into(), plus(Type::U8)).err(),
            "takes u8",
        ),
        (calls.mxm(mask.into(), [&bytes; 2], times).err(), "inner dimensions"),
        (calls.mxm(mask.into(), [&bytes, &column], times).err(), "the mask is 1 × 2"),
        (calls.mxv(all(), [&column; 2], times).err(), "a vector is one row"),
        (calls.compressed([1, 2], [&bytes; 3]).err(), "signed integers"),
        (column.typed::<i8>().err(), "takes i8"),
        (untyped::Matrix::from_bytes(Type::U16, [1, 2], &[1, 2]).err(), "2 bytes are not"),
        (untyped::Monoid::new("bor".parse().unwrap(), Type::F32).err(), "not defined on f32"),
        (
            untyped::Function::unary("exp", Type::U8).err(),
            "exp is not defined on u8, only on f32, f64",
        ),
    ] {
        let error = error.expect(words).to_string();
        assert!(error.contains(words), "{error}");
    }

    let sums = calls.reduce_to_vector(all(), &bytes, plus(Type::U8)).unwrap();
    let square = Calls(&other).mxm(sums.nonzeros().into(), [&bytes, &column], times).unwrap();
    assert_eq!(sums.typed::<u8>().unwrap().get(0, 0), Some(3));
    assert_eq!(calls.reduce(&square, plus(Type::F64)).unwrap().cast::<f64>().unwrap(), 5.0);
}

#[test]
fn a_product_refuses_operands_of_another_type_than_its_semiring_reads() {
    let engine = emulator().build().unwrap();
    let bytes = Matrix::iso_full(2, 2, 1_u8).unwrap();
    let array = Array::from(bytes.into_raw());
    let semiring = RawSemiring::of::<u64, u64>(&MinPlus);
    let stored = Stored::new(Mxm { structural: true, semiring }, &array, &array);
    let error = engine.run(&stored, [(); 3].map(|()| array.clone())).err().unwrap();
    assert_eq!(error.to_string(), "the semiring takes u64, but the matrix holds u8");
}
