//! Matrices from another library's lists of rows, columns and values, and their indices for it.

use std::collections::BTreeMap;

use warpblas::algebra::Type;
use warpblas::untyped::{Calls, List, Signed};
use warpblas::{Backend, Engine};

use crate::trace::Trace;

const SHAPE: [usize; 2] = [40, 30];

fn list_of(values: &[f32]) -> List {
    List::from_bytes(Type::F32, bytemuck::cast_slice(values)).unwrap()
}

fn a_started_device_sorts_a_long_list_for_the_host(backend: Backend) {
    let mut random = fastrand::Rng::with_seed(1);
    let count = 700;
    let rows: Vec<_> = (0..count).map(|_| random.i64(0..SHAPE[0] as i64)).collect();
    let columns: Vec<_> = (0..count).map(|_| random.i64(0..SHAPE[1] as i64)).collect();
    // One in five is a negative zero, which must keep its sign where it is alone.
    let values: Vec<_> = (0..count).map(|_| -f32::from(random.u8(0..5))).collect();
    let mut sums = BTreeMap::new();
    for at in 0..count {
        *sums.entry([rows[at] as usize, columns[at] as usize]).or_insert(-0.0) += values[at];
    }
    let check = |engine: &Engine| {
        let built = Calls(engine).coordinates(SHAPE, [&rows, &columns], list_of(&values)).unwrap();
        assert!(built.owner().is_none());
        assert_eq!(built.entries().unwrap(), sums.len());
        for (&place, sum) in &sums {
            let found = built.get(place).unwrap().unwrap().cast::<f32>().unwrap();
            assert_eq!(found.to_bits(), sum.to_bits(), "{place:?}");
        }
    };

    let engine = Engine::new(backend).unwrap();
    for (from, is_long) in [(count, true), (count + 1, false)] {
        let engine = engine.with_tuning("build_on_device_from", from as u32);
        let has_launched = !Trace::of(&engine, || check(&engine)).kernels.is_empty();
        assert_eq!(has_launched, is_long && backend != Backend::Cpu);
    }
}

on_every_backend!(a_started_device_sorts_a_long_list_for_the_host);

#[test]
fn the_first_bad_place_of_a_long_list_is_named() {
    let count = 300_000;
    let mut rows = vec![0; count];
    rows[150_000] = SHAPE[0] as i64;
    rows[count - 1] = -1;
    let engine = Engine::new(Backend::Cpu).unwrap();
    let places = [&rows[..], &vec![0; count]];
    let refused = Calls(&engine).coordinates(SHAPE, places, list_of(&vec![1.0; count]));
    assert!(refused.err().unwrap().to_string().contains("entry 150000, at (40, 0)"));
}

fn indices_go_out_in_either_width(engine: &Engine) {
    let calls = Calls(engine);
    let last = i64::from(u32::MAX - 1);
    let wide = calls.coordinates([3, 1 << 31], [&[0], &[0]], list_of(&[1.0])).unwrap();
    assert!(calls.indices(&wide, Type::I32).is_err());

    let places = [&[0, 0, 2][..], &[1, last, 7]];
    let matrix = calls.coordinates([3, u32::MAX as usize], places, list_of(&[1.0; 3])).unwrap();
    let found = calls.indices(&matrix, Type::I64).unwrap();
    let found = found.map(|it| it.typed::<i64>().unwrap().into_dense().unwrap());
    assert_eq!(found, [vec![0, 2, 2, 3], vec![1, last, 7]]);

    let matrix = calls.coordinates(SHAPE, [&[39], &[29]], list_of(&[1.0])).unwrap();
    let [_, columns] = calls.indices(&matrix, Type::I32).unwrap();
    assert_eq!(columns.typed::<i32>().unwrap().into_dense().unwrap(), [29]);
}

fn lists_come_back_in_order(engine: &Engine) {
    let calls = Calls(engine);
    let values = List::from_bytes(Type::U8, &[1, 2, 3]).unwrap();
    let indices = [Signed::Wide(&[0, 2, 3]), Signed::Narrow(&[4, 1, 0])];
    assert!(calls.compressed_lists([3, 5], indices, values.clone()).is_err());
    assert!(List::from_bytes(Type::F32, &[1, 2, 3]).is_err());

    let (matrix, was_in_order) = calls.compressed_lists([2, 5], indices, values).unwrap();
    assert!(!was_in_order);
    let found = calls.index_lists(&matrix, Type::I64).unwrap();
    assert_eq!(found.map(|it| it.into_vec::<i64>().unwrap()), [[0, 2, 3], [1, 4, 0]]);
    let values = calls.value_list(&matrix).unwrap();
    assert!(values.clone().into_vec::<i8>().is_err());
    assert_eq!(values.into_vec::<u8>().unwrap(), [2, 1, 3]);
}

on_every_backend!(indices_go_out_in_either_width, lists_come_back_in_order);
