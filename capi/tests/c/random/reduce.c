// Reductions to a vector, to a C value and to a GrB_Scalar.

#include "cases.h"

// SuiteSparse reduces with a binary operator only if it is that of a predefined monoid.
static bool uses_binary(Operator op) {
    bool is_chosen = op.binary != GrB_NULL && one_in(3);
    if (is_chosen) {
        printf(" binary");
    }
    return is_chosen;
}

void case_reduce_rows(void) {
    Operator op = pick_operator(MONOID, PLAIN);
    Shape shape = pick_shape(MATRIX);
    Object *a = pick_operand(stored_shape(shape, call.transposes_first), op.z);
    Output out = pick_output(vector_shape(shape.rows), op.z);
    GrB_Info info;
    if (uses_binary(op)) {
        info = EITHER(GrB_reduce, GrB_Matrix_reduce_BinaryOp, VECTOR_OUTPUT(out), op.binary,
                      a->matrix, call.descriptor);
    } else {
        info = EITHER(GrB_reduce, GrB_Matrix_reduce_Monoid, VECTOR_OUTPUT(out), op.monoid,
                      a->matrix, call.descriptor);
    }
    report(info, out.object);
}

static GrB_Info reduce_to(Value *value, GrB_BinaryOp accumulator, GrB_Monoid monoid, Object *a) {
    void *result = or_null(argument_UDT(value));
    switch (value->type) {
#define X(T, ctype)                                                                            \
    case TYPE_##T:                                                                             \
        if (a->shape.kind == VECTOR) {                                                         \
            return EITHER(GrB_reduce, GrB_Vector_reduce_##T, (ctype *)result, accumulator,     \
                          monoid, a->vector, GrB_NULL);                                        \
        }                                                                                      \
        return EITHER(GrB_reduce, GrB_Matrix_reduce_##T, (ctype *)result, accumulator, monoid, \
                      a->matrix, GrB_NULL);
        ALL_TYPES(X)
#undef X
    default:
        abort();
    }
}

void case_reduce_to_value(void) {
    Operator op = pick_operator(MONOID, PLAIN);
    Object *a = pick_operand(pick_shape(vector_or_matrix()), op.z);
    // An identity may be infinite or huge, so it is not cast where there are floats.
    bool may_cast = call.family == FAMILY_INTEGRAL || entry_count(a) > 0;
    Value value = pick_value(may_cast ? pick_compatible(op.z) : op.z);
    GrB_BinaryOp accumulator = may_cast ? pick_accumulator(op.z) : GrB_NULL;
    printf(" into %s:", type_name(value.type));
    print_value(value);
    report(reduce_to(&value, accumulator, op.monoid, a), NULL);
    printf(" ");
    print_value(value);
}

void case_reduce_to_scalar(void) {
    Operator op = pick_operator(MONOID, PLAIN);
    Object *a = pick_operand(pick_shape(vector_or_matrix()), op.z);
    // SuiteSparse does not check the domains if there is nothing to reduce.
    if (entry_count(a) == 0) {
        call.fault = FAULT_NONE;
    }
    Output out = pick_output(scalar_shape(), op.z);
    GrB_Scalar s = out.object->scalar;
    bool is_binary = uses_binary(op);
    GrB_Info info;
    if (a->shape.kind == VECTOR && is_binary) {
        info = EITHER(GrB_reduce, GrB_Vector_reduce_BinaryOp_Scalar, s, out.accumulator, op.binary,
                      a->vector, GrB_NULL);
    } else if (a->shape.kind == VECTOR) {
        info = EITHER(GrB_reduce, GrB_Vector_reduce_Monoid_Scalar, s, out.accumulator, op.monoid,
                      a->vector, GrB_NULL);
    } else if (is_binary) {
        info = EITHER(GrB_reduce, GrB_Matrix_reduce_BinaryOp_Scalar, s, out.accumulator, op.binary,
                      a->matrix, GrB_NULL);
    } else {
        info = EITHER(GrB_reduce, GrB_Matrix_reduce_Monoid_Scalar, s, out.accumulator, op.monoid,
                      a->matrix, GrB_NULL);
    }
    // SuiteSparse leaves the scalar invalid after a domain mismatch.
    report(info, info == GrB_SUCCESS ? out.object : NULL);
}
