// Prints results in a form that does not depend on the library.

#include <inttypes.h>

#include "objects.h"

typedef struct {
    GrB_Index row;
    GrB_Index column;
    Value value;
} Entry;

static int compare_positions(const void *first, const void *second) {
    const Entry *a = first;
    const Entry *b = second;
    if (a->row != b->row) {
        return a->row < b->row ? -1 : 1;
    }
    return (a->column > b->column) - (a->column < b->column);
}

bool print_tuples(Tuples tuples) {
    Entry *entries = allocate(tuples.count, sizeof(Entry));
    for (GrB_Index place = 0; place < tuples.count; place++) {
        Value value = value_at(tuples.type, tuples.values, place);
        entries[place] = (Entry){tuples.rows[place], tuples.columns[place], value};
    }
    qsort(entries, tuples.count, sizeof(Entry), compare_positions);

    bool are_tame = true;
    printf("{");
    for (GrB_Index place = 0; place < tuples.count; place++) {
        printf(" %" PRIu64 ",%" PRIu64 "=", entries[place].row, entries[place].column);
        print_value(entries[place].value);
        are_tame = are_tame && is_tame(entries[place].value);
    }
    printf(" }");
    free(entries);
    return are_tame;
}

void print_object(Object *object) {
    Shape *shape = &object->shape;
    if (shape->kind == VECTOR) {
        MUST(GrB_Vector_size(&shape->rows, object->vector));
    } else if (shape->kind == MATRIX) {
        MUST(GrB_Matrix_nrows(&shape->rows, object->matrix));
        MUST(GrB_Matrix_ncols(&shape->columns, object->matrix));
    }
    printf(" %" PRIu64 "x%" PRIu64, shape->rows, shape->columns);

    Tuples tuples = new_tuples(object->type, entry_count(object));
    if (tuples.count > 0) {
        MUST(extract_tuples(object, &tuples));
    }
    object->is_kept = print_tuples(tuples);
    free_tuples(tuples);
}

void report(GrB_Info info, Object *output) {
    printf(" -> %d", (int)info);
    bool is_execution_error = info <= GrB_PANIC;
    if (output != NULL && !is_execution_error) {
        print_object(output);
        // SuiteSparse 9 may free an error's message twice if its object becomes a factor.
        output->is_kept = output->is_kept && info == GrB_SUCCESS;
    }
}
