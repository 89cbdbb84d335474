#include "suitesparse.h"

GrB_Info translate_code(GrB_Info info, GrB_Info suitesparse, GrB_Info standard) {
    return IS_SUITESPARSE && info == suitesparse ? standard : info;
}

#ifdef GxB_SUITESPARSE_GRAPHBLAS

void configure_suitesparse(void) {
    // Compiling a kernel for each mix of types would take hours.
    MUST(GrB_Global_set_INT32(GrB_GLOBAL, GxB_JIT_OFF, (GrB_Field)GxB_JIT_C_CONTROL));
}

// Version 9.4.5 may lose a product that it accumulates into a full output, and may crash when an
// entry is removed from a full object.
static void keep_sparse(Object *object) {
    GrB_Field field = (GrB_Field)GxB_SPARSITY_CONTROL;
    if (object->shape.kind == VECTOR) {
        MUST(GrB_Vector_set_INT32(object->vector, GxB_SPARSE, field));
    } else {
        MUST(GrB_Matrix_set_INT32(object->matrix, GxB_SPARSE, field));
    }
}

// Where one value stands for all entries, version 9.4.5 selects wrongly after a cast. If there are
// no entries, it reduces to that value, and cannot read what it has serialized.
static void store_every_value(Object *object) {
    Tuples tuples = new_tuples(object->type, entry_count(object));
    if (tuples.count == 0) {
        MUST(clear(object));
    } else {
        MUST(extract_tuples(object, &tuples));
        GrB_Index row = tuples.rows[0];
        GrB_Index column = tuples.columns[0];
        MUST(set_element(object, value_of(object->type, 0), row, column));
        MUST(set_element(object, value_of(object->type, 1), row, column));
        MUST(set_element(object, value_at(object->type, tuples.values, 0), row, column));
    }
    free_tuples(tuples);
}

void store_plainly(Object *object) {
    if (object->shape.kind != SCALAR) {
        keep_sparse(object);
        store_every_value(object);
    }
}

#else

void configure_suitesparse(void) {}

void store_plainly(Object *object) { (void)object; }

#endif
