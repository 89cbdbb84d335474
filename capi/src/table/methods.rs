//! The functions that make, read and change one object.

use super::types::*;
use crate::border;
use crate::border::parameters::*;
use crate::context::{self, Mode, WaitMode};
use crate::methods::{self, Arrays, Format};
use crate::objects::{self, BinaryFunction, IndexFunction, UnaryFunction};
use crate::objects::{Collection, Field, Fields, Handle, IndexOperator, Kind, Operator, Setting};

functions! {
    ["GrB_init"](mode: Mode) { context::init(mode) }
    ["GrB_finalize"]() { context::finalize() }
    ["GrB_getVersion"](version: Out<Unsigned>, subversion: Out<Unsigned>) {
        version.set(2)?;
        subversion.set(1)
    }

    ["GrB_Type_new"](d: New<Type>, size: Size) { d.make(objects::Domain::of_user(size)?) }
    ["GrB_UnaryOp_new"](op: New<UnaryOp>, function: UnaryFunction, z: Type, x: Type) {
        op.make(Operator::users_unary(function, [z, x]))
    }
    ["GrB_BinaryOp_new"](op: New<BinaryOp>, function: BinaryFunction, z: Type, x: Type, y: Type) {
        op.make(Operator::users_binary(function, [z, x, y]))
    }
    ["GrB_IndexUnaryOp_new"](
        op: New<IndexUnaryOp>, function: IndexFunction, z: Type, x: Type, y: Type,
    ) {
        op.make(IndexOperator::users(function, [z, x, y]))
    }
    ["GrB_Semiring_new"](semiring: New<Semiring>, add: Monoid, multiply: BinaryOp) {
        semiring.make(objects::Semiring::new(add, multiply)?)
    }
    ["GrB_Descriptor_new"](desc: New<Descriptor>) { desc.make(objects::Descriptor::default()) }
    ["GrB_Descriptor_set"](desc: Descriptor, field: DescriptorField, value: Setting) {
        desc.set_number(field, value as i32)
    }

    ["GrB_Scalar_new"](s: New<Scalar>, d: Type) {
        s.make(Collection::empty(Kind::Scalar, d, [1, 1])?)
    }

    ["GrB_Vector_new"](v: New<Vector>, d: Type, size: Index) {
        v.make(Collection::empty(Kind::Vector, d, [1, size])?)
    }
    ["GrB_Vector_size"](size: Out<Index>, v: Vector) { size.set(v.shape()[1]) }
    ["GrB_Vector_resize"](w: Vector, size: Index) { methods::resize(&w, [1, size]) }
    ["GrB_Vector_removeElement"](w: Vector, i: Index) { w.set([0, i], None) }

    ["GrB_Matrix_new"](A: New<Matrix>, d: Type, nrows: Index, ncols: Index) {
        A.make(Collection::empty(Kind::Matrix, d, [nrows, ncols])?)
    }
    ["GrB_Matrix_nrows"](nrows: Out<Index>, A: Matrix) { nrows.set(A.shape()[0]) }
    ["GrB_Matrix_ncols"](ncols: Out<Index>, A: Matrix) { ncols.set(A.shape()[1]) }
    ["GrB_Matrix_resize"](C: Matrix, nrows: Index, ncols: Index) {
        methods::resize(&C, [nrows, ncols])
    }
    ["GrB_Matrix_removeElement"](C: Matrix, i: Index, j: Index) { C.set([i, j], None) }
    ["GrB_Matrix_diag"](C: New<Matrix>, v: Vector, k: i64) { C.make(methods::diag(&v, k)?) }
    ["GrB_Matrix_exportHint"](hint: Out<Format>, A: Matrix) { hint.set(Format::ByRow as i32) }
    ["GrB_Matrix_exportSize"](
        n_indptr: Out<Index>, n_indices: Out<Index>, n_values: Out<Index>, format: Format, A: Matrix,
    ) {
        let sizes = methods::export_sizes(&A, format)?;
        [n_indptr, n_indices, n_values].iter().zip(sizes).try_for_each(|(n, size)| n.set(size))
    }
    ["GrB_Matrix_serializeSize"](size: Out<Index>, A: Matrix) {
        size.set(methods::serialized_size(&A)?)
    }
    ["GrB_Matrix_serialize"](data: Room<Byte>, size: Out<Index>, A: Matrix) {
        size.set(methods::serialize(data.room(size.get())?, &A)?)
    }
    ["GrB_Matrix_deserialize"](A: New<Matrix>, d: Maybe<Type>, data: Array<Byte>, size: Index) {
        A.make(methods::deserialize(d, data.first(size)?)?)
    }
    ["GxB_Matrix_type"](d: Out<Type>, A: Matrix) { d.set(A.domain.in_c()) }
}

each!(T in built_ins UDT {
    functions! {
        ["GrB_Monoid_new_" T](monoid: New<Monoid>, op: BinaryOp, identity: Value<T>) {
            monoid.make(objects::Monoid::new(op, &identity)?)
        }

        ["GrB_Scalar_setElement_" T](s: Scalar, x: Value<T>) { methods::set_element(&s, &x, [0, 0]) }
        ["GrB_Scalar_extractElement_" T](x: Place<T>, s: Scalar) {
            methods::extract_element(&x, &s, [0, 0])
        }

        ["GrB_Vector_build_" T](
            w: Vector, indices: Array<Index>, values: Array<T>, n: Index, dup: Maybe<BinaryOp>,
        ) {
            methods::build(&w, (None, indices), &values, n, dup.as_deref())
        }
        ["GrB_Vector_extractTuples_" T](
            indices: Wanted<Index>, values: Wanted<T>, n: Out<Index>, v: Vector,
        ) {
            methods::extract_tuples([None, indices], values, &n, &v)
        }

        ["GrB_Matrix_build_" T](
            C: Matrix, rows: Array<Index>, columns: Array<Index>, values: Array<T>, n: Index,
            dup: Maybe<BinaryOp>,
        ) {
            methods::build(&C, (Some(rows), columns), &values, n, dup.as_deref())
        }
        ["GrB_Matrix_extractTuples_" T](
            rows: Wanted<Index>, columns: Wanted<Index>, values: Wanted<T>, n: Out<Index>, A: Matrix,
        ) {
            methods::extract_tuples([rows, columns], values, &n, &A)
        }
        ["GrB_Matrix_import_" T](
            A: New<Matrix>, d: Type, nrows: Index, ncols: Index,
            indptr: Array<Index>, indices: Array<Index>, values: Array<T>,
            n_indptr: Index, n_indices: Index, n_values: Index, format: Format,
        ) {
            let arrays = Arrays { pointers: indptr, indices, values };
            let lengths = [n_indptr, n_indices, n_values];
            A.make(methods::import(d, [nrows, ncols], &arrays, lengths, format)?)
        }
        ["GrB_Matrix_export_" T](
            indptr: Room<Index>, indices: Room<Index>, values: Room<T>,
            n_indptr: Out<Index>, n_indices: Out<Index>, n_values: Out<Index>,
            format: Format, A: Matrix,
        ) {
            let arrays = Arrays { pointers: indptr, indices, values };
            methods::export(&arrays, [n_indptr, n_indices, n_values], format, &A)
        }
    }
});

each!(T in built_ins UDT Scalar {
    functions! {
        ["GrB_Vector_setElement_" T](w: Vector, x: Value<T>, i: Index) {
            methods::set_element(&w, &x, [0, i])
        }
        ["GrB_Vector_extractElement_" T](x: Place<T>, v: Vector, i: Index) {
            methods::extract_element(&x, &v, [0, i])
        }
        ["GrB_Matrix_setElement_" T](C: Matrix, x: Value<T>, i: Index, j: Index) {
            methods::set_element(&C, &x, [i, j])
        }
        ["GrB_Matrix_extractElement_" T](x: Place<T>, A: Matrix, i: Index, j: Index) {
            methods::extract_element(&x, &A, [i, j])
        }
    }
});

each!(K in [Scalar Vector Matrix] {
    functions! {
        ["GrB_" K "_dup"](copy: New<K>, object: K) { copy.make(methods::dup(&object)?) }
        ["GrB_" K "_clear"](object: K) { methods::clear(&object) }
        ["GrB_" K "_nvals"](nvals: Out<Index>, object: K) { nvals.set(object.count()?) }
        ["GrB_" K "_wait"](object: K, mode: WaitMode) { Ok(object.read().finish()?) }
        ["GxB_" K "_type_name"](name: Room<Text>, object: K) { methods::type_name(name, &object) }
        ["warpblas_" K "_print"](object: Read<K>, name: Text, level: Int) {
            methods::print(&object, name, level)
        }
    }
});

each!(K in [Type UnaryOp BinaryOp IndexUnaryOp Monoid Semiring Descriptor] {
    functions! {
        ["GrB_" K "_wait"](object: K, mode: WaitMode) { Ok(()) }
    }
});

each!(K in [Type UnaryOp BinaryOp IndexUnaryOp Monoid Semiring Descriptor Scalar Vector Matrix] {
    functions! {
        ["GrB_" K "_free"](object: Freed<K>) {
            object.map_or(Ok(()), |it| Handle::free(&it, K::CLASS))
        }
        ["GrB_" K "_error"](error: Out<Message>, object: Maybe<K>) {
            error.set(object.map_or_else(border::last_message, |it| it.header().message()))
        }
    }
});

each!(K in [
    Global Type UnaryOp BinaryOp IndexUnaryOp Monoid Semiring Descriptor Scalar Vector Matrix
] {
    functions! {
        ["GrB_" K "_get_Scalar"](object: Read<K>, value: Place<Scalar>, field: Field) {
            object.field_into(&value, field)
        }
        ["GrB_" K "_get_String"](object: Read<K>, value: Room<Text>, field: Field) {
            methods::write_text(value, object.text(field)?.as_bytes())
        }
        ["GrB_" K "_get_INT32"](object: Read<K>, value: Out<i32>, field: Field) {
            value.set(object.number(field)?)
        }
        ["GrB_" K "_get_SIZE"](object: Read<K>, value: Out<Size>, field: Field) {
            value.set(object.size(field)?)
        }
        ["GrB_" K "_get_VOID"](object: Read<K>, value: Room<Byte>, field: Field) { field.refuse() }

        ["GrB_" K "_set_Scalar"](object: K, value: Value<Scalar>, field: Field) {
            object.set_from(&value, field)
        }
        ["GrB_" K "_set_String"](object: K, value: Text, field: Field) {
            object.set_text(field, value)
        }
        ["GrB_" K "_set_INT32"](object: K, value: i32, field: Field) {
            object.set_number(field, value)
        }
        ["GrB_" K "_set_VOID"](object: K, value: Array<Byte>, field: Field, size: Size) {
            field.refuse()
        }
    }
});
