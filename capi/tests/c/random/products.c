// The operations on two operands: products, and the element-wise ones.

#include "cases.h"

static Object *pick_first(Shape shape, Type type) {
    return pick_operand(stored_shape(shape, call.transposes_first), type);
}

static Object *pick_second(Shape shape, Type type) {
    return pick_operand(stored_shape(shape, call.transposes_second), type);
}

void case_mxm(void) {
    Operator op = pick_operator(SEMIRING, PLAIN);
    GrB_Index inner = pick_size();
    Shape shape = pick_shape(MATRIX);
    Object *a = pick_first(matrix_shape(shape.rows, inner), op.x);
    Object *b = pick_second(matrix_shape(inner, shape.columns), op.y);
    Output out = pick_output(shape, op.z);
    report(GrB_mxm(MATRIX_OUTPUT(out), op.semiring, a->matrix, b->matrix, call.descriptor),
           out.object);
}

void case_mxv(void) {
    Operator op = pick_operator(SEMIRING, PLAIN);
    Shape shape = pick_shape(MATRIX);
    Object *a = pick_first(shape, op.x);
    Object *u = pick_second(vector_shape(shape.columns), op.y);
    Output out = pick_output(vector_shape(shape.rows), op.z);
    report(GrB_mxv(VECTOR_OUTPUT(out), op.semiring, a->matrix, u->vector, call.descriptor),
           out.object);
}

void case_vxm(void) {
    Operator op = pick_operator(SEMIRING, PLAIN);
    Shape shape = pick_shape(MATRIX);
    Object *u = pick_first(vector_shape(shape.rows), op.x);
    Object *a = pick_second(shape, op.y);
    Output out = pick_output(vector_shape(shape.columns), op.z);
    report(GrB_vxm(VECTOR_OUTPUT(out), op.semiring, u->vector, a->matrix, call.descriptor),
           out.object);
}

static Class pick_class(void) { return one_in(2) ? BINARY : one_in(2) ? MONOID : SEMIRING; }

// Calls the variant of an operation that takes the operator's class.
#define BY_CLASS(generic, prefix, output, op, ...)                                             \
    (op.class == BINARY   ? EITHER(generic, prefix##_BinaryOp, output, op.binary, __VA_ARGS__) \
     : op.class == MONOID ? EITHER(generic, prefix##_Monoid, output, op.monoid, __VA_ARGS__)   \
                          : EITHER(generic, prefix##_Semiring, output, op.semiring, __VA_ARGS__))

void case_kronecker(void) {
    Operator op = pick_operator(pick_class(), PLAIN);
    Shape outer = pick_shape(MATRIX);
    Shape inner = pick_shape(MATRIX);
    Object *a = pick_first(outer, op.x);
    Object *b = pick_second(inner, op.y);
    Shape shape = matrix_shape(outer.rows * inner.rows, outer.columns * inner.columns);
    Output out = pick_output(shape, op.z);
    report(BY_CLASS(GrB_kronecker, GrB_Matrix_kronecker, MATRIX_OUTPUT(out), op, a->matrix,
                    b->matrix, call.descriptor),
           out.object);
}

void case_ewise_add(void) {
    Operator op = pick_operator(pick_class(), PLAIN);
    if (op.class == SEMIRING) {
        // Only its monoid is used.
        op.x = op.z;
        op.y = op.z;
    }
    // An entry with no partner must cast to the result. If it cannot, that is the call's one fault.
    if (!are_compatible(op.x, op.z) || !are_compatible(op.y, op.z)) {
        call.fault = FAULT_NONE;
    }
    Shape shape = pick_shape(vector_or_matrix());
    // SuiteSparse may cast such an entry to the operator's domain on its way.
    call.avoids_a_cast = op.x != op.z;
    Object *a = pick_first(shape, op.x);
    call.avoids_a_cast = op.y != op.z;
    Object *b = pick_second(shape, op.y);
    Output out = pick_output(shape, op.z);
    GrB_Info info;
    if (shape.kind == VECTOR) {
        info = BY_CLASS(GrB_eWiseAdd, GrB_Vector_eWiseAdd, VECTOR_OUTPUT(out), op, a->vector,
                        b->vector, call.descriptor);
    } else {
        info = BY_CLASS(GrB_eWiseAdd, GrB_Matrix_eWiseAdd, MATRIX_OUTPUT(out), op, a->matrix,
                        b->matrix, call.descriptor);
    }
    report(info, out.object);
}

void case_ewise_mult(void) {
    Operator op = pick_operator(pick_class(), PLAIN);
    Shape shape = pick_shape(vector_or_matrix());
    Object *a = pick_first(shape, op.x);
    Object *b = pick_second(shape, op.y);
    Output out = pick_output(shape, op.z);
    GrB_Info info;
    if (shape.kind == VECTOR) {
        info = BY_CLASS(GrB_eWiseMult, GrB_Vector_eWiseMult, VECTOR_OUTPUT(out), op, a->vector,
                        b->vector, call.descriptor);
    } else {
        info = BY_CLASS(GrB_eWiseMult, GrB_Matrix_eWiseMult, MATRIX_OUTPUT(out), op, a->matrix,
                        b->matrix, call.descriptor);
    }
    report(info, out.object);
}
