// The operations on one operand and perhaps one value: apply and select.

#include "cases.h"

typedef enum { BIND_FIRST, BIND_SECOND, APPLY_INDEX, SELECT } Variant;

// Returns from the variant's function with this suffix, called on `bound`.
#define CALL_VARIANT(Kind, handle, output, T, bound)                                           \
    switch (variant) {                                                                         \
    case BIND_FIRST:                                                                           \
        return EITHER(GrB_apply, GrB_##Kind##_apply_BinaryOp1st_##T, output, op.binary, bound, \
                      a->handle, call.descriptor);                                             \
    case BIND_SECOND:                                                                          \
        return EITHER(GrB_apply, GrB_##Kind##_apply_BinaryOp2nd_##T, output, op.binary,        \
                      a->handle, bound, call.descriptor);                                      \
    case APPLY_INDEX:                                                                          \
        return EITHER(GrB_apply, GrB_##Kind##_apply_IndexOp_##T, output, op.index_unary,       \
                      a->handle, bound, call.descriptor);                                      \
    default:                                                                                   \
        return EITHER(GrB_select, GrB_##Kind##_select_##T, output, op.index_unary, a->handle,  \
                      bound, call.descriptor);                                                 \
    }

static GrB_Info with_scalar(Variant variant, Output out, Operator op, Object *a, Object *s) {
    if (a->shape.kind == VECTOR) {
        CALL_VARIANT(Vector, vector, VECTOR_OUTPUT(out), Scalar, s->scalar)
    }
    CALL_VARIANT(Matrix, matrix, MATRIX_OUTPUT(out), Scalar, s->scalar)
}

static GrB_Info with_value(Variant variant, Output out, Operator op, Object *a, Value value) {
    switch (value.type) {
#define X(T, ctype)                                                                   \
    case TYPE_##T:                                                                    \
        if (a->shape.kind == VECTOR) {                                                \
            CALL_VARIANT(Vector, vector, VECTOR_OUTPUT(out), T, argument_##T(&value)) \
        }                                                                             \
        CALL_VARIANT(Matrix, matrix, MATRIX_OUTPUT(out), T, argument_##T(&value))
        ALL_TYPES(X)
#undef X
    default:
        abort();
    }
}

static void run(Variant variant) {
    Shape shape = pick_shape(vector_or_matrix());
    Class class = variant == BIND_FIRST || variant == BIND_SECOND ? BINARY : INDEX_UNARY;
    Operator op = pick_operator(class, shape.kind == VECTOR ? READS_COLUMN : PLAIN);
    // A result that is not a truth value is a fault, and a call has only one.
    bool is_refused = variant == SELECT && op.z == TYPE_UDT;
    if (is_refused) {
        call.fault = FAULT_NONE;
    }
    Type operand_type = variant == BIND_FIRST ? op.y : op.x;
    Type bound_type = variant == BIND_FIRST ? op.x : op.y;
    bool is_transposed = variant == BIND_FIRST ? call.transposes_second : call.transposes_first;
    // SuiteSparse may compare in the operand's type, where the standard says the operator's.
    call.avoids_a_cast = variant == SELECT && !(op.traits & (USERS | IGNORES_OPERAND));
    Object *a = pick_operand(stored_shape(shape, is_transposed), operand_type);
    Output out = pick_output(shape, variant == SELECT ? operand_type : op.z);

    // SuiteSparse casts the bound of a positional operator to INT64, whatever its domain.
    bool is_exact = class == INDEX_UNARY && (op.traits & IGNORES_OPERAND) && op.y != TYPE_INT64;
    if (one_in(3)) {
        call.avoids_a_cast = is_exact;
        Object *s = pick_operand(scalar_shape(), bound_type);
        // An empty scalar would be a second fault. SuiteSparse misses it if the mask allows nothing.
        if ((call.fault != FAULT_NONE || is_refused || call.complements) && entry_count(s) == 0) {
            MUST(set_element(s, pick_value(s->type), 0, 0));
        }
        report(with_scalar(variant, out, op, a, s), out.object);
    } else {
        Value value = pick_value(is_exact ? bound_type : pick_compatible(bound_type));
        printf(" %s:", type_name(value.type));
        print_value(value);
        report(with_value(variant, out, op, a, value), out.object);
    }
}

void case_apply_first(void) { run(BIND_FIRST); }

void case_apply_second(void) { run(BIND_SECOND); }

void case_apply_index(void) { run(APPLY_INDEX); }

void case_select(void) { run(SELECT); }

void case_apply_unary(void) {
    Operator op = pick_operator(UNARY, PLAIN);
    Shape shape = pick_shape(vector_or_matrix());
    Object *a = pick_operand(stored_shape(shape, call.transposes_first), op.x);
    Output out = pick_output(shape, op.z);
    GrB_Info info;
    if (shape.kind == VECTOR) {
        info = EITHER(GrB_apply, GrB_Vector_apply, VECTOR_OUTPUT(out), op.unary, a->vector,
                      call.descriptor);
    } else {
        info = EITHER(GrB_apply, GrB_Matrix_apply, MATRIX_OUTPUT(out), op.unary, a->matrix,
                      call.descriptor);
    }
    report(info, out.object);
}
