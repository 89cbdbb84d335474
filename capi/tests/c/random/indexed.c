// The operations that move entries: transpose, extract and assign.

#include "cases.h"
#include "suitesparse.h"

enum { MOST_INDICES = 512 };

typedef struct {
    const GrB_Index *indices;
    GrB_Index count;
    bool is_all;
    GrB_Index storage[MOST_INDICES];
} Side;

// The standard leaves open which of two entries wins when both are assigned to one place.
typedef enum { DISTINCT, MAY_REPEAT } Repeats;

// SuiteSparse ignores the count that comes with GrB_ALL, so it is given the list. border/ tests
// the counts beside one value.
static void pick_all(Side *side, GrB_Index size) {
    side->count = call.assigns_value || !one_in(4) ? size : below(size + 1);
    for (GrB_Index place = 0; place < side->count; place++) {
        side->storage[place] = place;
    }
    // A call that has the wrong shape must stay wrong.
    side->indices = IS_SUITESPARSE || call.fault == FAULT_SHAPE ? side->storage : GrB_ALL;
    printf(" all=%d", (int)side->count);
}

static void pick_side(Side *side, GrB_Index size, Repeats repeats) {
    side->is_all = size == 0 || one_in(3);
    if (side->is_all) {
        pick_all(side, size);
        return;
    }
    side->indices = side->storage;
    side->count = one_in(3) ? size : one_in(12) ? 0 : 1 + below(size);
    bool is_run = one_in(3);
    GrB_Index start = is_run ? below(size - side->count + 1) : 0;
    for (GrB_Index place = 0; place < size; place++) {
        side->storage[place] = start + place;
    }
    printf(" (");
    for (GrB_Index place = 0; place < side->count; place++) {
        if (!is_run && repeats == MAY_REPEAT) {
            side->storage[place] = below(size);
        } else if (!is_run) {
            GrB_Index other = place + below(size - place);
            GrB_Index index = side->storage[other];
            side->storage[other] = side->storage[place];
            side->storage[place] = index;
        }
        printf(" %d", (int)side->storage[place]);
    }
    printf(" )");
}

// SuiteSparse does not look at the indices of a call that has nothing to write.
static void spoil(Side *side, GrB_Index size, GrB_Index other_count) {
    if (side->is_all || side->count == 0 || other_count == 0 || call.complements) {
        return;
    }
    if (makes_fault(FAULT_INDEX)) {
        side->storage[below(side->count)] = size;
        call.has_wrong_indices = true;
    } else if (makes_fault(FAULT_NULL)) {
        side->indices = NULL;
    }
}

typedef struct {
    Side rows;
    Side columns;
} Region;

// Gives the region's own shape.
static Shape pick_region(Region *region, Shape whole, Repeats repeats) {
    pick_side(&region->rows, whole.rows, repeats);
    if (whole.kind == MATRIX) {
        pick_side(&region->columns, whole.columns, repeats);
    } else {
        region->columns = (Side){.count = 1, .is_all = true};
    }
    spoil(&region->rows, whole.rows, region->columns.count);
    spoil(&region->columns, whole.columns, region->rows.count);
    return (Shape){whole.kind, region->rows.count, region->columns.count};
}

#define SIDE(side) (side).indices, (side).count

// The row or column of a call on one, which always exists.
static Shape pick_shape_with_line(GrB_Index *line) {
    Shape shape = pick_shape(MATRIX);
    shape.columns += shape.columns == 0;
    // SuiteSparse does not look at the line of a call that has nothing to write.
    if (call.complements && call.fault == FAULT_INDEX) {
        call.fault = FAULT_NONE;
    }
    *line = pick_index(shape.columns);
    call.has_wrong_indices = *line >= shape.columns;
    printf(" line=%d", (int)*line);
    return shape;
}

void case_transpose(void) {
    Type type = pick_type();
    Shape shape = pick_shape(MATRIX);
    Object *a = pick_operand(stored_shape(shape, !call.transposes_first), type);
    Output out = pick_output(shape, type);
    report(GrB_transpose(MATRIX_OUTPUT(out), a->matrix, call.descriptor), out.object);
}

void case_extract(void) {
    Type type = pick_type();
    Shape whole = pick_shape(vector_or_matrix());
    Region region;
    Shape part = pick_region(&region, whole, MAY_REPEAT);
    Object *a = pick_operand(stored_shape(whole, call.transposes_first), type);
    Output out = pick_output(part, type);
    GrB_Info info;
    if (whole.kind == VECTOR) {
        info = EITHER(GrB_extract, GrB_Vector_extract, VECTOR_OUTPUT(out), a->vector,
                      SIDE(region.rows), call.descriptor);
    } else {
        info = EITHER(GrB_extract, GrB_Matrix_extract, MATRIX_OUTPUT(out), a->matrix,
                      SIDE(region.rows), SIDE(region.columns), call.descriptor);
    }
    report(info, out.object);
}

void case_extract_column(void) {
    Type type = pick_type();
    GrB_Index column;
    Shape whole = pick_shape_with_line(&column);
    Region region;
    Shape part = pick_region(&region, vector_shape(whole.rows), MAY_REPEAT);
    Object *a = pick_operand(stored_shape(whole, call.transposes_first), type);
    Output out = pick_output(part, type);
    report(EITHER(GrB_extract, GrB_Col_extract, VECTOR_OUTPUT(out), a->matrix, SIDE(region.rows),
                  column, call.descriptor),
           out.object);
}

void case_assign(void) {
    Type type = pick_type();
    Shape whole = pick_shape(vector_or_matrix());
    Region region;
    Shape part = pick_region(&region, whole, DISTINCT);
    Object *a = pick_operand(stored_shape(part, call.transposes_first), type);
    Output out = pick_output(whole, type);
    GrB_Info info;
    if (whole.kind == VECTOR) {
        info = EITHER(GrB_assign, GrB_Vector_assign, VECTOR_OUTPUT(out), a->vector,
                      SIDE(region.rows), call.descriptor);
    } else {
        info = EITHER(GrB_assign, GrB_Matrix_assign, MATRIX_OUTPUT(out), a->matrix,
                      SIDE(region.rows), SIDE(region.columns), call.descriptor);
    }
    report(info, out.object);
}

typedef enum { ROW, COLUMN } Line;

static void assign_line(Line line) {
    Type type = pick_type();
    GrB_Index index;
    Shape whole = pick_shape_with_line(&index);
    Region region;
    Shape part = pick_region(&region, vector_shape(whole.rows), DISTINCT);
    Object *u = pick_operand(part, type);
    Object *mask = pick_mask(vector_shape(whole.rows));
    printf(" into");
    Object *c = pick_operand(stored_shape(whole, line == ROW), type);
    GrB_BinaryOp accumulator = pick_accumulator(type);
    GrB_Info info;
    if (line == ROW) {
        info = EITHER(GrB_assign, GrB_Row_assign, c->matrix, mask->vector, accumulator, u->vector,
                      index, SIDE(region.rows), call.descriptor);
    } else {
        info = EITHER(GrB_assign, GrB_Col_assign, c->matrix, mask->vector, accumulator, u->vector,
                      SIDE(region.rows), index, call.descriptor);
    }
    if (index >= whole.columns) {
        info = translate_code(info, GrB_INDEX_OUT_OF_BOUNDS, GrB_INVALID_INDEX);
    }
    report(info, c);
}

void case_assign_row(void) { assign_line(ROW); }

void case_assign_column(void) { assign_line(COLUMN); }

GrB_Info assign_value(Output out, Value value, const GrB_Index *rows, GrB_Index row_count,
                      const GrB_Index *columns, GrB_Index column_count, GrB_Descriptor descriptor) {
    switch (value.type) {
#define X(T, ctype)                                                              \
    case TYPE_##T:                                                               \
        if (out.object->shape.kind == VECTOR) {                                  \
            return EITHER(GrB_assign, GrB_Vector_assign_##T, VECTOR_OUTPUT(out), \
                          argument_##T(&value), rows, row_count, descriptor);    \
        }                                                                        \
        return EITHER(GrB_assign, GrB_Matrix_assign_##T, MATRIX_OUTPUT(out),     \
                      argument_##T(&value), rows, row_count, columns, column_count, descriptor);
        ALL_TYPES(X)
#undef X
    default:
        abort();
    }
}

// SuiteSparse fills a region of one position by setting an element, and gives that method's code.
static void report_fill(GrB_Info info, Object *output) {
    report(translate_code(info, GrB_INVALID_INDEX, GrB_INDEX_OUT_OF_BOUNDS), output);
}

void case_assign_constant(void) {
    Value value = pick_value(pick_type());
    printf(" %s:", type_name(value.type));
    print_value(value);
    Shape whole = pick_shape(vector_or_matrix());
    Region region;
    call.assigns_value = true;
    pick_region(&region, whole, MAY_REPEAT);
    Output out = pick_output(whole, value.type);
    GrB_Info info =
        assign_value(out, value, SIDE(region.rows), SIDE(region.columns), call.descriptor);
    report_fill(info, out.object);
}

void case_assign_scalar(void) {
    Type type = pick_type();
    Shape whole = pick_shape(vector_or_matrix());
    Region region;
    call.assigns_value = true;
    pick_region(&region, whole, MAY_REPEAT);
    Object *s = pick_operand(scalar_shape(), type);
    // With an empty scalar, SuiteSparse misses faults and misreads the complement of a mask.
    if ((call.complements || call.fault != FAULT_NONE) && entry_count(s) == 0) {
        MUST(set_element(s, pick_value(s->type), 0, 0));
    }
    Output out = pick_output(whole, type);
    GrB_Info info;
    if (whole.kind == VECTOR) {
        info = EITHER(GrB_assign, GrB_Vector_assign_Scalar, VECTOR_OUTPUT(out), s->scalar,
                      SIDE(region.rows), call.descriptor);
    } else {
        info = EITHER(GrB_assign, GrB_Matrix_assign_Scalar, MATRIX_OUTPUT(out), s->scalar,
                      SIDE(region.rows), SIDE(region.columns), call.descriptor);
    }
    report_fill(info, out.object);
}
