//! Small inputs that other libraries have got wrong, and what the types must allow.

use warpblas::algebra::*;
use warpblas::graph::{Generator, Graph};
use warpblas::{Backend, Engine, Format, Mask, Matrix, Vector};

on_every_backend!(
    unordered_triplets_times_a_vector,
    an_intersection_has_only_the_shared_index,
    rows_assigned_to_themselves_are_read_first,
    extracted_rows_keep_the_order_given,
    an_operand_that_is_not_read_may_be_bool,
    a_transposed_view_is_reduced,
    a_vector_fills_a_row_or_a_column,
    a_dense_product_feeds_the_next_sddmm,
);

fn unordered_triplets_times_a_vector(engine: &Engine) {
    let a = Matrix::from_triplets(2, 2, [(1, 0, 1), (0, 1, 2), (1, 1, 3)]).unwrap();
    let y = engine.mxv(Mask::NONE, &a, &Vector::from_dense(vec![10, 100]).unwrap(), PlusTimes);
    assert_eq!(y.unwrap().to_dense(0).unwrap(), [200, 310]);
}

fn an_intersection_has_only_the_shared_index(engine: &Engine) {
    let [a, b] =
        [[(0, 5), (1, 2)], [(1, 2), (2, 7)]].map(|it| Vector::from_entries(3, it).unwrap());
    assert_eq!(
        engine.ewise_mult(Mask::NONE, &a, &b, Times).unwrap().to_entries().unwrap(),
        [(1, 4)]
    );
}

fn rows_assigned_to_themselves_are_read_first(engine: &Engine) {
    for &format in Format::ALL {
        let a = Matrix::from_dense(2, 2, vec![1, 2, 3, 4]).unwrap().to_format(format).unwrap();
        let mut a = engine.upload(&a).unwrap();
        let itself = a.clone();
        engine.assign(&mut a, Mask::NONE.at(&[1, 0], ..), &itself).unwrap();
        assert_eq!(a.download().unwrap().into_dense().unwrap(), [3, 4, 1, 2]);
    }
}

fn extracted_rows_keep_the_order_given(engine: &Engine) {
    for &format in Format::ALL {
        let a = Matrix::from_dense(3, 3, (1..=9).collect()).unwrap().to_format(format).unwrap();
        assert_eq!(
            engine.extract(Mask::NONE, &a, &[2, 0], &[0, 2]).unwrap().into_dense().unwrap(),
            [7, 9, 1, 3]
        );
    }
}

fn an_operand_that_is_not_read_may_be_bool(engine: &Engine) {
    let a = Matrix::iso_from_positions(2, 2, [(0, 0), (0, 1)], true).unwrap();
    let x = Vector::from_dense(vec![0.5_f64, 0.25]).unwrap();
    assert_eq!(
        engine.mxv(Mask::NONE, &a, &x, PlusSecond).unwrap().to_entries().unwrap(),
        [(0, 0.75_f64)]
    );
    assert_eq!(
        engine.mxv(Mask::NONE, &a, &x, MinSecond).unwrap().to_entries().unwrap(),
        [(0, 0.25)]
    );
    assert_eq!(
        engine.vxm(Mask::NONE, &x, &a, MaxFirst).unwrap().to_dense(0.0).unwrap(),
        [0.5, 0.5]
    );
    assert_eq!(
        engine.vxm(Mask::NONE, &x, &a, AnyPair).unwrap().to_dense(false).unwrap(),
        [true, true]
    );
    assert_eq!(
        engine.vxm(Mask::NONE, &x, &a, MinSecondI).unwrap().to_dense(9_i64).unwrap(),
        [0, 0]
    );
}

fn a_transposed_view_is_reduced(engine: &Engine) {
    let mut a = Matrix::from_triplets(2, 3, [(0, 0, 1), (0, 2, 2), (1, 2, 5)]).unwrap();
    assert_eq!(engine.reduce(&a.transposed(), Plus).unwrap(), 8);
    let by_column = engine.reduce_to_vector(Mask::NONE, a.transposed(), Plus).unwrap();
    assert_eq!(by_column.to_entries().unwrap(), [(0, 1), (2, 7)]);
    // Generic code may name the matrix's type, and get that type from a union.
    fn doubled_total<M: warpblas::Stored<Value = i32>>(engine: &Engine, matrix: &mut M) -> i32 {
        *matrix = engine.ewise_add(Mask::NONE, &*matrix, &*matrix, Plus).unwrap();
        engine.reduce::<M>(matrix, Plus).unwrap()
    }
    assert_eq!(doubled_total(engine, &mut a), 16);
}

fn a_vector_fills_a_row_or_a_column(engine: &Engine) {
    let mut a = Matrix::iso_full(2, 2, 0).unwrap();
    let v = Vector::from_dense(vec![1, 2]).unwrap();
    engine.assign(&mut a, Mask::NONE.at(&[0], ..), &v).unwrap();
    engine.assign(&mut a, Mask::NONE.accumulate(Plus).at(.., &[1]), &v).unwrap();
    assert_eq!(a.into_dense().unwrap(), [1, 3, 0, 2]);
    assert_eq!(engine.apply(Mask::NONE, &v, RowIndex).unwrap().to_dense(9).unwrap(), [0, 1]);
}

fn a_dense_product_feeds_the_next_sddmm(engine: &Engine) {
    let s = engine
        .upload(&Matrix::iso_from_positions(2, 2, [(0, 1), (1, 0), (1, 1)], 1).unwrap())
        .unwrap();
    let h = engine
        .mxm(Mask::NONE, &s, &Matrix::from_dense(2, 2, vec![1, 2, 3, 4]).unwrap(), PlusTimes)
        .unwrap();
    assert_eq!(h.format(), Format::Full);
    let scores =
        engine.mxm(s.structure(), &h, h.transposed(), PlusTimes).unwrap().download().unwrap();
    assert_eq!(scores.iter().collect::<Vec<_>>(), [(0, 1, 36), (1, 0, 36), (1, 1, 52)]);
}

fn over_two_billion_terms_are_all_added(backend: Backend) {
    let ones = |rows, columns| {
        Matrix::from_dense(rows, columns, vec![1_u32; rows * columns])
            .unwrap()
            .to_format(Format::Sparse)
            .unwrap()
    };
    let c = crate::backends::engine(backend).mxm(
        Mask::NONE,
        &ones(1100, 2000),
        &ones(2000, 1100),
        PlusTimes,
    );
    assert_eq!(c.unwrap(), Matrix::iso_full(1100, 1100, 2000).unwrap());
}

/// It has 2³⁶ positions, of which a few million are entries.
fn a_mesh_times_itself_under_a_full_mask(backend: Backend, scale: u32) {
    let engine = crate::backends::engine(backend);
    let cpu = crate::backends::engine(Backend::Cpu);
    let u = Graph::new(cpu, &Generator::Mesh(scale).edges(1).unwrap())
        .unwrap()
        .upper()
        .download()
        .unwrap();
    let s = engine.ewise_add(Mask::NONE, &u, u.transposed(), Any).unwrap();
    let all = Matrix::iso_full(s.rows(), s.rows(), true).unwrap();
    let c = engine.mxm(all.structure(), &s, &s, PlusPair.of::<u64>()).unwrap();
    let wedges: usize = (0..s.rows()).map(|row| s.row(row).unwrap().entries().pow(2)).sum();
    assert_eq!(c.iter().map(|entry| entry.2).sum::<u64>(), wedges as u64);
    assert!(c.entries() <= 19 * s.rows() && c.format() == Format::Sparse);
}

#[test]
fn large_products_work_on_the_cpu() {
    a_mesh_times_itself_under_a_full_mask(Backend::Cpu, 18);
    over_two_billion_terms_are_all_added(Backend::Cpu);
}

#[test]
fn a_smaller_mesh_works_on_the_emulator() {
    a_mesh_times_itself_under_a_full_mask(Backend::Emulator, 10);
}

#[cfg(feature = "cuda")]
#[test]
#[ignore = "needs a GPU"]
fn large_products_work_on_the_gpu() {
    a_mesh_times_itself_under_a_full_mask(Backend::Gpu, 18);
    over_two_billion_terms_are_all_added(Backend::Gpu);
}
