// What crosses to and from the program's own memory: import, export, serialization and fields.

#include "cases.h"
#include "suitesparse.h"

typedef struct {
    GrB_Format format;
    GrB_Index *pointers;
    GrB_Index *indices;
    void *values;
    GrB_Index pointer_count;
    GrB_Index index_count;
    GrB_Index value_count;
} Arrays;

static GrB_Format pick_format(void) {
    static const GrB_Format formats[] = {GrB_CSR_FORMAT, GrB_CSC_FORMAT, GrB_COO_FORMAT};
    GrB_Format format = formats[below(3)];
    printf(" format=%d", (int)format);
    return format;
}

static void allocate_arrays(Arrays *arrays, Type type) {
    arrays->pointers = allocate(arrays->pointer_count, sizeof(GrB_Index));
    arrays->indices = allocate(arrays->index_count, sizeof(GrB_Index));
    arrays->values = allocate(arrays->value_count, type_size(type));
}

static void free_arrays(Arrays arrays) {
    free(arrays.pointers);
    free(arrays.indices);
    free(arrays.values);
}

// In the standard's COO the pointers are the columns. In SuiteSparse's they are the rows.
static Arrays translate_arrays(Arrays arrays) {
    if (IS_SUITESPARSE && arrays.format == GrB_COO_FORMAT) {
        GrB_Index *pointers = arrays.pointers;
        arrays.pointers = arrays.indices;
        arrays.indices = pointers;
    }
    return arrays;
}

// Each row or column is ascending, or each is descending.
static Arrays pick_arrays(Shape shape, Type type) {
    Arrays arrays = {.format = pick_format()};
    bool is_listed = arrays.format == GrB_COO_FORMAT;
    Shape lines = stored_shape(shape, arrays.format != GrB_CSR_FORMAT);
    GrB_Index positions = lines.rows * lines.columns;
    arrays.pointers = allocate(positions + lines.rows + 1, sizeof(GrB_Index));
    arrays.indices = allocate(positions, sizeof(GrB_Index));
    bool is_descending = one_in(3);
    GrB_Index count = 0;
    for (GrB_Index line = 0; line < lines.rows; line++) {
        for (GrB_Index step = 0; step < lines.columns; step++) {
            if (one_in(2)) {
                continue;
            }
            if (is_listed) {
                arrays.pointers[count] = line;
            }
            arrays.indices[count++] = is_descending ? lines.columns - 1 - step : step;
        }
        if (!is_listed) {
            arrays.pointers[line + 1] = count;
        }
    }
    arrays.values = pick_values(type, count);
    arrays.pointer_count = is_listed ? count : lines.rows + 1;
    arrays.index_count = count;
    arrays.value_count = count;
    return arrays;
}

static GrB_Info import(Object *c, Arrays arrays) {
    GrB_Index *indices = or_null(arrays.indices);
    switch (c->type) {
#define X(T, ctype)                                                                              \
    case TYPE_##T:                                                                               \
        return EITHER(GrB_Matrix_import, GrB_Matrix_import_##T, &c->matrix,                      \
                      type_handle(c->type), c->shape.rows, c->shape.columns, arrays.pointers,    \
                      indices, (ctype *)arrays.values, arrays.pointer_count, arrays.index_count, \
                      arrays.value_count, arrays.format);
        ALL_TYPES(X)
#undef X
    default:
        abort();
    }
}

// No index is out of bounds, since SuiteSparse trusts those of the compressed formats.
void case_import(void) {
    Type type = pick_type();
    Object *c = reserve_object(pick_shape(MATRIX), type);
    Arrays arrays = pick_arrays(c->shape, type);
    GrB_Info info = import(c, translate_arrays(arrays));
    report(info, info == GrB_SUCCESS ? c : NULL);
    free_arrays(arrays);
}

static GrB_Info export(Arrays *arrays, Object *a) {
    GrB_Index *indices = or_null(arrays->indices);
    switch (a->type) {
#define X(T, ctype)                                                                          \
    case TYPE_##T:                                                                           \
        return EITHER(GrB_Matrix_export, GrB_Matrix_export_##T, arrays->pointers, indices,   \
                      (ctype *)arrays->values, &arrays->pointer_count, &arrays->index_count, \
                      &arrays->value_count, arrays->format, a->matrix);
        ALL_TYPES(X)
#undef X
    default:
        abort();
    }
}

static void print_arrays(Arrays arrays, Type type) {
    Tuples tuples = new_tuples(type, arrays.value_count);
    memcpy(tuples.values, arrays.values, tuples.count * type_size(type));
    GrB_Index line = 0;
    for (GrB_Index place = 0; place < tuples.count; place++) {
        if (arrays.format == GrB_COO_FORMAT) {
            line = arrays.pointers[place];
        } else {
            while (arrays.pointers[line + 1] <= place) {
                line++;
            }
        }
        tuples.rows[place] = line;
        tuples.columns[place] = arrays.indices[place];
    }
    printf(" %d,%d ", (int)arrays.pointer_count, (int)arrays.index_count);
    print_tuples(tuples);
    free_tuples(tuples);
}

void case_export(void) {
    Type type = pick_type();
    Object *a = pick_operand(pick_shape(MATRIX), type);
    Arrays arrays = {.format = pick_format()};
    MUST(GrB_Matrix_exportSize(&arrays.pointer_count, &arrays.index_count, &arrays.value_count,
                               arrays.format, a->matrix));
    if (arrays.value_count > 0 && makes_fault(FAULT_INDEX)) {
        arrays.value_count--;
    }
    allocate_arrays(&arrays, a->type);
    GrB_Info info = export(&arrays, a);
    report(info, NULL);
    if (info == GrB_SUCCESS) {
        print_arrays(translate_arrays(arrays), a->type);
    }
    free_arrays(arrays);
}

void case_serialize(void) {
    Type type = pick_type();
    // SuiteSparse cannot read back every matrix with no entries, so border/ tests those.
    Object *a = pick_operand(pick_shape_with_room(MATRIX), type);
    MUST(set_element(a, pick_value(a->type), 0, 0));
    GrB_Index size;
    MUST(GrB_Matrix_serializeSize(&size, a->matrix));
    void *bytes = allocate(size, 1);
    MUST(GrB_Matrix_serialize(bytes, &size, a->matrix));

    GrB_Type claimed = a->type != TYPE_UDT && one_in(2) ? GrB_NULL : type_handle(a->type);
    if (a->type != TYPE_UDT && makes_fault(FAULT_DOMAIN)) {
        claimed = pair_type;
    }
    Object *c = reserve_object(a->shape, a->type);
    GrB_Info info = GrB_Matrix_deserialize(&c->matrix, claimed, or_null(bytes), size);
    report(info, info == GrB_SUCCESS ? c : NULL);
    free(bytes);
}

// Names an object, and prints the fields of a collection.
#define PRINT_FIELDS(handle)                                                    \
    do {                                                                        \
        char text[256];                                                         \
        int32_t code;                                                           \
        MUST(GrB_set(handle, name, GrB_NAME));                                  \
        MUST(GrB_get(handle, text, GrB_NAME));                                  \
        MUST(GrB_get(handle, &code, GrB_EL_TYPE_CODE));                         \
        printf(" %s %d", text, (int)code);                                      \
        MUST(GrB_get(handle, text, GrB_EL_TYPE_STRING));                        \
        printf(" '%s' %d", text, (int)GrB_set(handle, code, GrB_EL_TYPE_CODE)); \
    } while (0)

#define PRINT_DOMAIN(handle, field)                    \
    do {                                               \
        int32_t code = -1;                             \
        GrB_Info info = GrB_get(handle, &code, field); \
        printf(" %d:%d", (int)info, (int)code);        \
    } while (0)

void case_fields(void) {
    // SuiteSparse gives the domains of semirings and of positional operators, which the standard
    // withholds.
    Operator unary = pick_operator(UNARY, PLAIN);
    PRINT_DOMAIN(unary.unary, GrB_INP0_TYPE_CODE);
    PRINT_DOMAIN(unary.unary, GrB_OUTP_TYPE_CODE);
    Operator binary = pick_operator(BINARY, PLAIN);
    PRINT_DOMAIN(binary.binary, GrB_INP0_TYPE_CODE);
    PRINT_DOMAIN(binary.binary, GrB_INP1_TYPE_CODE);
    PRINT_DOMAIN(binary.binary, GrB_OUTP_TYPE_CODE);
    Operator index_unary = pick_operator(INDEX_UNARY, IGNORES_OPERAND);
    PRINT_DOMAIN(index_unary.index_unary, GrB_INP0_TYPE_CODE);
    PRINT_DOMAIN(index_unary.index_unary, GrB_INP1_TYPE_CODE);
    PRINT_DOMAIN(index_unary.index_unary, GrB_OUTP_TYPE_CODE);
    Operator monoid = pick_operator(MONOID, PLAIN);
    PRINT_DOMAIN(monoid.monoid, GrB_OUTP_TYPE_CODE);

    Type type = pick_type();
    Object *a = pick_operand(pick_shape((Kind)below(3)), type);
    char name[16];
    snprintf(name, sizeof name, "name_%d", (int)below(1000));
    if (a->shape.kind == SCALAR) {
        PRINT_FIELDS(a->scalar);
    } else if (a->shape.kind == VECTOR) {
        PRINT_FIELDS(a->vector);
    } else {
        PRINT_FIELDS(a->matrix);
    }
    report(GrB_SUCCESS, a);
}
