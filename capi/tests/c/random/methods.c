// The methods of scalars, vectors and matrices.

#include "cases.h"

typedef struct {
    GrB_Index row;
    GrB_Index column;
} Position;

static Position pick_position(Shape shape) {
    Position at = {0, 0};
    if (shape.kind != SCALAR) {
        at.row = pick_index(shape.rows);
    }
    if (shape.kind == MATRIX) {
        at.column = pick_index(shape.columns);
    }
    printf(" at %d,%d", (int)at.row, (int)at.column);
    return at;
}

static Kind any_kind(void) { return one_in(5) ? SCALAR : vector_or_matrix(); }

void case_build(void) {
    bool has_operator = !one_in(4);
    Operator op = has_operator ? pick_closed_operator(ORDERED) : (Operator){.z = pick_type()};
    Shape shape = pick_shape_with_room(vector_or_matrix());
    Tuples tuples = new_tuples(pick_compatible(op.z), below(shape.rows > 5 ? 200 : 9));
    free(tuples.values);
    tuples.values = pick_values(tuples.type, tuples.count);
    // With no operator a repeat is a fault already.
    if (!has_operator) {
        call.fault = FAULT_NONE;
    }
    for (GrB_Index place = 0; place < tuples.count; place++) {
        Position at = pick_position(shape);
        tuples.rows[place] = at.row;
        tuples.columns[place] = at.column;
        printf("=");
        print_value(value_at(tuples.type, tuples.values, place));
    }

    Type type = pick_compatible(op.z);
    if (makes_fault(FAULT_DOMAIN)) {
        type = type == TYPE_UDT ? TYPE_INT32 : TYPE_UDT;
    }
    printf(" of %s into %s", type_name(tuples.type), type_name(type));
    Object *c = empty_object(shape, type);
    if (makes_fault(FAULT_SHAPE)) {
        MUST(set_element(c, pick_value(type), 0, 0));
    }
    Tuples given = tuples;
    given.rows = or_null(tuples.rows);
    given.values = or_null(tuples.values);
    GrB_Info info = build(c, given, op.binary);
    // SuiteSparse leaves the output invalid once it has refused a repeat.
    report(info, info == GrB_INVALID_VALUE ? NULL : c);
    free_tuples(tuples);
}

void case_set_element(void) {
    Type type = pick_type();
    Object *c = pick_operand(pick_shape_with_room(any_kind()), type);
    Position at = pick_position(c->shape);
    if (c->shape.kind == SCALAR || !one_in(3)) {
        report(set_element(c, pick_value(type), at.row, at.column), c);
        return;
    }
    // SuiteSparse does not check the domain of an empty scalar.
    Object *s = pick_operand(scalar_shape(), type);
    if (call.fault == FAULT_DOMAIN) {
        MUST(set_element(s, pick_value(s->type), 0, 0));
    }
    GrB_Info info;
    if (c->shape.kind == VECTOR) {
        info = EITHER(GrB_Vector_setElement, GrB_Vector_setElement_Scalar, c->vector, s->scalar,
                      at.row);
    } else {
        info = EITHER(GrB_Matrix_setElement, GrB_Matrix_setElement_Scalar, c->matrix, s->scalar,
                      at.row, at.column);
    }
    report(info, c);
}

void case_remove_element(void) {
    Type type = pick_type();
    Object *c = pick_operand(pick_shape_with_room(vector_or_matrix()), type);
    Position at = pick_position(c->shape);
    if (c->shape.kind == VECTOR) {
        report(GrB_Vector_removeElement(c->vector, at.row), c);
    } else {
        report(GrB_Matrix_removeElement(c->matrix, at.row, at.column), c);
    }
}

static GrB_Info extract_element(Value *value, Object *a, Position at) {
    void *result = or_null(argument_UDT(value));
    switch (value->type) {
#define X(T, ctype)                                                                              \
    case TYPE_##T:                                                                               \
        if (a->shape.kind == SCALAR) {                                                           \
            return GrB_Scalar_extractElement_##T(result, a->scalar);                             \
        }                                                                                        \
        if (a->shape.kind == VECTOR) {                                                           \
            return EITHER(GrB_Vector_extractElement, GrB_Vector_extractElement_##T,              \
                          (ctype *)result, a->vector, at.row);                                   \
        }                                                                                        \
        return EITHER(GrB_Matrix_extractElement, GrB_Matrix_extractElement_##T, (ctype *)result, \
                      a->matrix, at.row, at.column);
        ALL_TYPES(X)
#undef X
    default:
        abort();
    }
}

void case_extract_element(void) {
    Type type = pick_type();
    Object *a = pick_operand(pick_shape_with_room(any_kind()), type);
    Position at = pick_position(a->shape);
    // SuiteSparse checks domains only once it has found an entry.
    if (call.fault == FAULT_DOMAIN) {
        MUST(set_element(a, pick_value(a->type), at.row, at.column));
    }
    if (a->shape.kind == SCALAR || !one_in(3)) {
        Value value = pick_value(type);
        report(extract_element(&value, a, at), NULL);
        printf(" ");
        print_value(value);
        return;
    }
    Object *s = pick_operand(scalar_shape(), type);
    GrB_Info info;
    if (a->shape.kind == VECTOR) {
        info = EITHER(GrB_Vector_extractElement, GrB_Vector_extractElement_Scalar, s->scalar,
                      a->vector, at.row);
    } else {
        info = EITHER(GrB_Matrix_extractElement, GrB_Matrix_extractElement_Scalar, s->scalar,
                      a->matrix, at.row, at.column);
    }
    // SuiteSparse empties the scalar on an error, which the standard leaves unchanged.
    report(info, info == GrB_SUCCESS ? s : NULL);
}

void case_extract_tuples(void) {
    // SuiteSparse lists the values of a user's type as zeros of any other.
    if (call.fault == FAULT_DOMAIN) {
        call.fault = FAULT_NONE;
    }
    Type type = pick_type();
    Object *a = pick_operand(pick_shape(vector_or_matrix()), type);
    GrB_Index count = entry_count(a);
    bool is_short = count > 0 && makes_fault(FAULT_INDEX);
    Tuples tuples = new_tuples(type, is_short ? count - 1 : count + below(3));
    // No array is null: SuiteSparse takes that to mean that it is not wanted.
    GrB_Info info = extract_tuples(a, &tuples);
    report(info, NULL);
    if (info == GrB_SUCCESS) {
        print_tuples(tuples);
    }
    free_tuples(tuples);
}

void case_resize(void) {
    Type type = pick_type();
    Object *c = pick_operand(pick_shape(vector_or_matrix()), type);
    Shape shape = pick_shape(c->shape.kind);
    if (shape.kind == VECTOR) {
        report(GrB_Vector_resize(c->vector, shape.rows), c);
    } else {
        report(GrB_Matrix_resize(c->matrix, shape.rows, shape.columns), c);
    }
}

void case_clear(void) {
    Type type = pick_type();
    Object *c = pick_operand(pick_shape(any_kind()), type);
    report(clear(c), c);
}

void case_dup(void) {
    Type type = pick_type();
    Object *a = pick_operand(pick_shape_with_room(any_kind()), type);
    Object *c = reserve_object(a->shape, a->type);
    GrB_WaitMode mode = one_in(2) ? GrB_COMPLETE : GrB_MATERIALIZE;
    if (a->shape.kind == SCALAR) {
        MUST(GrB_Scalar_dup(&c->scalar, a->scalar));
        MUST(EITHER(GrB_wait, GrB_Scalar_wait, c->scalar, mode));
    } else if (a->shape.kind == VECTOR) {
        MUST(GrB_Vector_dup(&c->vector, a->vector));
        MUST(EITHER(GrB_wait, GrB_Vector_wait, c->vector, mode));
    } else {
        MUST(GrB_Matrix_dup(&c->matrix, a->matrix));
        MUST(EITHER(GrB_wait, GrB_Matrix_wait, c->matrix, mode));
    }
    // A write to one must not show in the other.
    Object *written = one_in(2) ? a : c;
    MUST(set_element(written, pick_value(a->type), 0, 0));
    report(GrB_SUCCESS, a);
    print_object(c);
}

void case_diag(void) {
    Type type = pick_type();
    Object *u = pick_operand(pick_shape(VECTOR), type);
    int64_t diagonal = (int64_t)below(5) - 2;
    Object *c = reserve_object(matrix_shape(0, 0), u->type);
    GrB_Info info = GrB_Matrix_diag(&c->matrix, u->vector, diagonal);
    report(info, info == GrB_SUCCESS ? c : NULL);
    // Nothing else is meant to meet a matrix with two long sides.
    c->is_kept = c->is_kept && c->shape.rows < 10;
}
