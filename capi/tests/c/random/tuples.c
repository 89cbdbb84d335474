// Moves entries into and out of an object of any kind and type.

#include "suitesparse.h"

Tuples new_tuples(Type type, GrB_Index count) {
    return (Tuples){
        .count = count,
        .rows = allocate(count, sizeof(GrB_Index)),
        .columns = allocate(count, sizeof(GrB_Index)),
        .type = type,
        .values = allocate(count, type_size(type)),
    };
}

void free_tuples(Tuples tuples) {
    free(tuples.rows);
    free(tuples.columns);
    free(tuples.values);
}

GrB_Info build(Object *object, Tuples tuples, GrB_BinaryOp duplicates) {
    switch (tuples.type) {
#define X(T, ctype)                                                                            \
    case TYPE_##T:                                                                             \
        if (object->shape.kind == VECTOR) {                                                    \
            return EITHER(GrB_Vector_build, GrB_Vector_build_##T, object->vector, tuples.rows, \
                          (ctype *)tuples.values, tuples.count, duplicates);                   \
        }                                                                                      \
        return EITHER(GrB_Matrix_build, GrB_Matrix_build_##T, object->matrix, tuples.rows,     \
                      tuples.columns, (ctype *)tuples.values, tuples.count, duplicates);
        ALL_TYPES(X)
#undef X
    default:
        abort();
    }
}

GrB_Info set_element(Object *object, Value value, GrB_Index row, GrB_Index column) {
    switch (value.type) {
#define X(T, ctype)                                                                         \
    case TYPE_##T:                                                                          \
        if (object->shape.kind == SCALAR) {                                                 \
            return EITHER(GrB_Scalar_setElement, GrB_Scalar_setElement_##T, object->scalar, \
                          argument_##T(&value));                                            \
        }                                                                                   \
        if (object->shape.kind == VECTOR) {                                                 \
            return EITHER(GrB_Vector_setElement, GrB_Vector_setElement_##T, object->vector, \
                          argument_##T(&value), row);                                       \
        }                                                                                   \
        return EITHER(GrB_Matrix_setElement, GrB_Matrix_setElement_##T, object->matrix,     \
                      argument_##T(&value), row, column);
        ALL_TYPES(X)
#undef X
    default:
        abort();
    }
}

GrB_Info extract_tuples(Object *object, Tuples *tuples) {
    switch (tuples->type) {
#define X(T, ctype)                                                                             \
    case TYPE_##T:                                                                              \
        if (object->shape.kind == SCALAR) {                                                     \
            return EITHER(GrB_Scalar_extractElement, GrB_Scalar_extractElement_##T,             \
                          (ctype *)tuples->values, object->scalar);                             \
        }                                                                                       \
        if (object->shape.kind == VECTOR) {                                                     \
            return EITHER(GrB_Vector_extractTuples, GrB_Vector_extractTuples_##T, tuples->rows, \
                          (ctype *)tuples->values, &tuples->count, object->vector);             \
        }                                                                                       \
        return EITHER(GrB_Matrix_extractTuples, GrB_Matrix_extractTuples_##T, tuples->rows,     \
                      tuples->columns, (ctype *)tuples->values, &tuples->count, object->matrix);
        ALL_TYPES(X)
#undef X
    default:
        abort();
    }
}

GrB_Index entry_count(Object *object) {
    GrB_Index count;
    if (object->shape.kind == SCALAR) {
        MUST(GrB_Scalar_nvals(&count, object->scalar));
    } else if (object->shape.kind == VECTOR) {
        MUST(GrB_Vector_nvals(&count, object->vector));
    } else {
        MUST(GrB_Matrix_nvals(&count, object->matrix));
    }
    return count;
}

GrB_Info clear(Object *object) {
    switch (object->shape.kind) {
    case SCALAR:
        return GrB_Scalar_clear(object->scalar);
    case VECTOR:
        return GrB_Vector_clear(object->vector);
    default:
        return GrB_Matrix_clear(object->matrix);
    }
}

// Distinct positions, in no order.
static Tuples pick_tuples(Shape shape, Type type) {
    static const uint64_t percents[] = {0, 5, 30, 50, 50, 70, 90, 100, 100};
    uint64_t percent = percents[below(sizeof percents / sizeof *percents)];
    GrB_Index positions = shape.rows * shape.columns;
    Tuples tuples = new_tuples(type, positions);
    tuples.count = 0;
    for (GrB_Index position = 0; position < positions; position++) {
        if (below(100) < percent) {
            GrB_Index place = below(tuples.count + 1);
            tuples.rows[tuples.count] = tuples.rows[place];
            tuples.columns[tuples.count] = tuples.columns[place];
            tuples.rows[place] = position / shape.columns;
            tuples.columns[place] = position % shape.columns;
            tuples.count++;
        }
    }
    free(tuples.values);
    tuples.values = pick_values(type, tuples.count);
    return tuples;
}

static void fill_with_one_value(Object *object) {
    Object no_mask = {0};
    Output out = {object, &no_mask, GrB_NULL};
    Shape shape = object->shape;
    Value value = pick_value(object->type);
    MUST(assign_value(out, value, GrB_ALL, shape.rows, GrB_ALL, shape.columns, GrB_NULL));
}

static void remove_some(Object *object, Tuples tuples) {
    for (GrB_Index place = 0; place < tuples.count; place += 3) {
        if (object->shape.kind == VECTOR) {
            MUST(GrB_Vector_removeElement(object->vector, tuples.rows[place]));
        } else {
            MUST(GrB_Matrix_removeElement(object->matrix, tuples.rows[place],
                                          tuples.columns[place]));
        }
    }
}

// The ways to fill an object leave it in different formats, with or without pending writes.
void fill(Object *object) {
    if (object->shape.kind == SCALAR) {
        if (!one_in(8)) {
            MUST(set_element(object, pick_value(object->type), 0, 0));
        }
        return;
    }
    Tuples tuples = pick_tuples(object->shape, object->type);
    if (call.range != RANGE_FACTORS && one_in(5)) {
        fill_with_one_value(object);
    } else if (one_in(3)) {
        for (GrB_Index place = 0; place < tuples.count; place++) {
            Value value = value_at(tuples.type, tuples.values, place);
            MUST(set_element(object, value, tuples.rows[place], tuples.columns[place]));
        }
    } else {
        MUST(build(object, tuples, GrB_NULL));
    }
    if (one_in(5)) {
        store_plainly(object);
        remove_some(object, tuples);
    }
    free_tuples(tuples);
}
