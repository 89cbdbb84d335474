// Owns the objects, and chooses among them so that operands alias and results are used again.

#include "suitesparse.h"

enum { MOST_KEPT = 48, MOST_OBJECTS = MOST_KEPT + 16 };

static Object objects[MOST_OBJECTS];
static Object no_mask;

Shape scalar_shape(void) { return (Shape){SCALAR, 1, 1}; }

Shape vector_shape(GrB_Index size) { return (Shape){VECTOR, size, 1}; }

Shape matrix_shape(GrB_Index rows, GrB_Index columns) { return (Shape){MATRIX, rows, columns}; }

Shape pick_shape(Kind kind) {
    GrB_Index rows = kind == SCALAR ? 1 : pick_size();
    GrB_Index columns = kind == MATRIX ? pick_size() : 1;
    return (Shape){kind, rows, columns};
}

Shape pick_shape_with_room(Kind kind) {
    Shape shape = pick_shape(kind);
    shape.rows += shape.rows == 0;
    shape.columns += shape.columns == 0;
    return shape;
}

Shape stored_shape(Shape shape, bool is_transposed) {
    return is_transposed && shape.kind == MATRIX ? matrix_shape(shape.columns, shape.rows) : shape;
}

Object *reserve_object(Shape shape, Type type) {
    Object *object = objects;
    while (object->is_in_call || object->is_kept) {
        object++;
    }
    *object = (Object){.shape = shape, .type = type, .is_in_call = true};
    return object;
}

Object *empty_object(Shape shape, Type type) {
    Object *object = reserve_object(shape, type);
    if (shape.kind == SCALAR) {
        MUST(GrB_Scalar_new(&object->scalar, type_handle(type)));
    } else if (shape.kind == VECTOR) {
        MUST(GrB_Vector_new(&object->vector, type_handle(type), shape.rows));
    } else {
        MUST(GrB_Matrix_new(&object->matrix, type_handle(type), shape.rows, shape.columns));
    }
    return object;
}

static bool fits(const Object *object, Shape shape, Type type) {
    return object->shape.kind == shape.kind && object->shape.rows == shape.rows &&
           object->shape.columns == shape.columns && are_compatible(object->type, type) &&
           is_in_family(object->type);
}

static Object *find_existing(Shape shape, Type type) {
    bool wants_alias = one_in(4);
    bool wants_result =
        one_in(4) && call.range == RANGE_ORDINARY && call.family != FAMILY_NONNEGATIVE;
    size_t start = below(MOST_OBJECTS);
    for (size_t step = 0; step < MOST_OBJECTS; step++) {
        Object *object = &objects[(start + step) % MOST_OBJECTS];
        bool is_wanted = object->is_in_call ? wants_alias : object->is_kept && wants_result;
        if (is_wanted && fits(object, shape, type)) {
            return object;
        }
    }
    return NULL;
}

Object *pick_operand(Shape shape, Type type) {
    if (shape.kind != SCALAR && makes_fault(FAULT_SHAPE)) {
        bool is_wider = shape.kind == MATRIX && one_in(2);
        shape.columns += is_wider;
        shape.rows += !is_wider;
    }
    // SuiteSparse may not check the domain of an object with no entries.
    bool has_wrong_domain = shape.rows * shape.columns > 0 && makes_fault(FAULT_DOMAIN);
    if (has_wrong_domain) {
        type = type == TYPE_UDT ? TYPE_INT32 : TYPE_UDT;
    }
    Object *object = call.avoids_a_cast ? NULL : find_existing(shape, type);
    if (object == NULL) {
        object = empty_object(shape, call.avoids_a_cast ? type : pick_compatible(type));
        fill(object);
    }
    call.avoids_a_cast = false;
    if (has_wrong_domain) {
        MUST(set_element(object, pick_value(object->type), 0, 0));
    }
    store_plainly(object);
    object->is_in_call = true;
    printf(" #%d:%s", (int)(object - objects), type_name(object->type));
    if (call.is_shown) {
        print_object(object);
    }
    // Only `report` keeps an object, since only it knows what the object then holds.
    object->is_kept = false;
    return object;
}

// SuiteSparse takes -0.0 in a mask for true.
static void drop_signs_of_zeros(Object *mask) {
    if (mask->type != TYPE_FP32 && mask->type != TYPE_FP64) {
        return;
    }
    if (mask->shape.kind == VECTOR) {
        MUST(GrB_apply(mask->vector, NULL, NULL, GrB_PLUS_FP64, mask->vector, 0.0, NULL));
    } else {
        MUST(GrB_apply(mask->matrix, NULL, NULL, GrB_PLUS_FP64, mask->matrix, 0.0, NULL));
    }
    store_plainly(mask);
}

Object *pick_mask(Shape shape) {
    // The complement of no mask allows nothing, which is worth only a few calls.
    // SuiteSparse reads no index if the mask allows nothing.
    if (one_in(call.complements ? 10 : 2) || call.has_wrong_indices) {
        return &no_mask;
    }
    printf(" mask");
    Object *mask = pick_operand(shape, pick_compatible(TYPE_BOOL));
    drop_signs_of_zeros(mask);
    return mask;
}

Output pick_output(Shape shape, Type type) {
    Output out;
    printf(" into");
    out.object = pick_operand(shape, type);
    out.mask = shape.kind == SCALAR ? &no_mask : pick_mask(shape);
    out.accumulator = pick_accumulator(type);
    return out;
}

static void free_object(Object *object) {
    MUST(EITHER(GrB_free, GrB_Scalar_free, &object->scalar));
    MUST(EITHER(GrB_free, GrB_Vector_free, &object->vector));
    MUST(EITHER(GrB_free, GrB_Matrix_free, &object->matrix));
    object->is_kept = false;
}

void release_objects(void) {
    size_t kept = 0;
    size_t start = below(MOST_OBJECTS);
    for (size_t step = 0; step < MOST_OBJECTS; step++) {
        Object *object = &objects[(start + step) % MOST_OBJECTS];
        bool is_live = object->is_in_call || object->is_kept;
        kept += object->is_kept;
        if (is_live && (!object->is_kept || kept > MOST_KEPT)) {
            free_object(object);
        }
        object->is_in_call = false;
    }
}

void free_objects(void) {
    for (size_t place = 0; place < MOST_OBJECTS; place++) {
        free_object(&objects[place]);
    }
}
