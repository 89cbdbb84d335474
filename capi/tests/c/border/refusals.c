// A wrong call gives the standard's code and a message, and changes nothing.

#include "border.h"

enum { SIZE = 4 };

#define SEMIRING GrB_PLUS_TIMES_SEMIRING_INT64
#define MONOID GrB_PLUS_MONOID_INT64

// The call writes to `c` or to `w`. Those are new, so that no earlier message can pass for its own.
#define REFUSED(code, call)                                                                 \
    do {                                                                                    \
        GrB_Matrix c = new_ring(SIZE);                                                      \
        GrB_Vector w = new_unit(SIZE);                                                      \
        GIVES(code, call);                                                                  \
        check(has_message(c, w), "a message from " #call, __FILE__, __LINE__);              \
        check(is_ring(c, SIZE) && is_unit(w), "no change from " #call, __FILE__, __LINE__); \
        OK(GrB_free(&c));                                                                   \
        OK(GrB_free(&w));                                                                   \
    } while (0)

static GrB_Matrix a;
static GrB_Matrix larger;
static GrB_Matrix foreign;
static GrB_Vector u;
static GrB_Vector longer;
static GrB_Type foreign_type;

static const GrB_Index inside[SIZE] = {3, 2, 1, 0};
static const GrB_Index outside[SIZE] = {0, 1, SIZE, 2};
static const int64_t values[SIZE] = {1, 2, 3, 4};

static GrB_Vector new_unit(GrB_Index size) {
    GrB_Vector unit = NULL;
    OK(GrB_Vector_new(&unit, GrB_INT64, size));
    OK(GrB_Vector_setElement_INT64(unit, 1, 0));
    return unit;
}

static bool is_unit(GrB_Vector vector) {
    GrB_Index count = 0;
    int64_t value = 0;
    OK(GrB_Vector_nvals(&count, vector));
    OK(GrB_Vector_extractElement_INT64(&value, vector, 0));
    return count == 1 && value == 1;
}

static bool has_message(GrB_Matrix matrix, GrB_Vector vector) {
    const char *message = NULL;
    OK(GrB_error(&message, matrix));
    if (message != NULL && message[0] != '\0') {
        return true;
    }
    OK(GrB_error(&message, vector));
    return message != NULL && message[0] != '\0';
}

static void test_wrong_shapes(void) {
    const GrB_Info code = GrB_DIMENSION_MISMATCH;
    REFUSED(code, GrB_mxm(c, NULL, NULL, SEMIRING, a, larger, NULL));
    REFUSED(code, GrB_mxm(c, NULL, NULL, SEMIRING, larger, larger, GrB_DESC_R));
    REFUSED(code, GrB_mxm(c, larger, NULL, SEMIRING, a, a, GrB_DESC_RC));
    REFUSED(code, GrB_mxv(w, NULL, NULL, SEMIRING, a, longer, NULL));
    REFUSED(code, GrB_vxm(w, longer, NULL, SEMIRING, u, a, NULL));
    REFUSED(code, GrB_Matrix_eWiseAdd_Monoid(c, NULL, NULL, MONOID, a, larger, NULL));
    REFUSED(code, GrB_Vector_eWiseMult_Semiring(w, NULL, NULL, SEMIRING, longer, u, NULL));
    REFUSED(code, GrB_Matrix_extract(c, NULL, NULL, a, inside, 2, inside, SIZE, NULL));
    REFUSED(code, GrB_Matrix_assign(c, NULL, NULL, a, inside, SIZE, inside, 2, NULL));
    REFUSED(code, GrB_Row_assign(c, NULL, NULL, longer, 0, inside, SIZE, NULL));
    REFUSED(code, GrB_Col_assign(c, longer, NULL, u, inside, SIZE, 0, NULL));
    REFUSED(code, GrB_Matrix_apply(c, NULL, NULL, GrB_ABS_INT64, larger, NULL));
    REFUSED(code, GrB_Matrix_select_INT64(c, NULL, NULL, GrB_TRIL, larger, 0, NULL));
    REFUSED(code, GrB_Matrix_reduce_Monoid(w, NULL, NULL, MONOID, larger, NULL));
    REFUSED(code, GrB_transpose(c, NULL, NULL, larger, NULL));
    REFUSED(code, GrB_Matrix_kronecker_Semiring(c, NULL, NULL, SEMIRING, a, a, NULL));
}

static void test_wrong_domains(void) {
    const GrB_Info code = GrB_DOMAIN_MISMATCH;
    char bytes[3] = {0};
    REFUSED(code, GrB_mxm(c, NULL, NULL, SEMIRING, foreign, a, NULL));
    REFUSED(code, GrB_mxm(c, foreign, NULL, SEMIRING, a, a, NULL));
    REFUSED(code, GrB_mxv(w, NULL, NULL, SEMIRING, foreign, u, NULL));
    REFUSED(code, GrB_Matrix_eWiseAdd_Monoid(c, NULL, NULL, MONOID, a, foreign, NULL));
    REFUSED(code, GrB_Matrix_apply(c, NULL, NULL, GrB_ABS_INT64, foreign, NULL));
    REFUSED(code, GrB_Matrix_reduce_Monoid(w, NULL, NULL, MONOID, foreign, NULL));
    REFUSED(code, GrB_transpose(c, NULL, NULL, foreign, NULL));
    REFUSED(code, GrB_Matrix_setElement_UDT(c, bytes, 0, 0));
    REFUSED(code, GrB_Vector_assign_UDT(w, NULL, NULL, bytes, GrB_ALL, SIZE, NULL));

    GrB_Monoid monoid = NULL;
    GIVES(code, GrB_Monoid_new_INT32(&monoid, GrB_PLUS_INT64, 0));
    GIVES(code, GrB_Monoid_new_INT64(&monoid, GrB_LT_INT64, 0));
    GrB_Semiring semiring = NULL;
    GIVES(code, GrB_Semiring_new(&semiring, MONOID, GrB_TIMES_FP64));
}

static void test_wrong_indices(void) {
    REFUSED(GrB_INVALID_INDEX, GrB_Matrix_setElement_INT64(c, 1, SIZE, 0));
    REFUSED(GrB_INVALID_INDEX, GrB_Matrix_removeElement(c, 0, SIZE));
    REFUSED(GrB_INVALID_INDEX, GrB_Col_extract(w, NULL, NULL, a, GrB_ALL, SIZE, SIZE, NULL));
    REFUSED(GrB_INDEX_OUT_OF_BOUNDS, GrB_Vector_extract(w, NULL, NULL, u, outside, SIZE, NULL));
    REFUSED(GrB_INDEX_OUT_OF_BOUNDS,
            GrB_Matrix_assign(c, NULL, NULL, a, inside, SIZE, outside, SIZE, NULL));
    REFUSED(GrB_OUTPUT_NOT_EMPTY, GrB_Matrix_build_INT64(c, inside, inside, values, SIZE, NULL));

    // These would be in bounds if they were cut to 32 bits.
    const GrB_Index wide[1] = {(GrB_Index)1 << 32};
    REFUSED(GrB_INVALID_INDEX, GrB_Vector_setElement_INT64(w, 5, wide[0]));
    REFUSED(GrB_INDEX_OUT_OF_BOUNDS, GrB_Vector_assign_INT64(w, NULL, NULL, 5, wide, 1, NULL));
    GrB_Vector empty = NULL;
    OK(GrB_Vector_new(&empty, GrB_INT64, SIZE));
    GIVES(GrB_INDEX_OUT_OF_BOUNDS, GrB_Vector_build_INT64(empty, wide, values, 1, NULL));
    OK(GrB_free(&empty));
}

static GrB_Info import_rows(const GrB_Index *offsets, const GrB_Index *columns) {
    GrB_Matrix matrix = NULL;
    GrB_Info info = GrB_Matrix_import_INT64(&matrix, GrB_INT64, 2, SIZE, offsets, columns, values,
                                            3, SIZE, SIZE, GrB_CSR_FORMAT);
    OK(GrB_free(&matrix));
    return info;
}

static void test_wrong_imports(void) {
    OK(import_rows((GrB_Index[]){0, 2, 4}, inside));
    GIVES(GrB_INDEX_OUT_OF_BOUNDS, import_rows((GrB_Index[]){0, 2, 4}, outside));
    GIVES(GrB_INDEX_OUT_OF_BOUNDS, import_rows((GrB_Index[]){0, 2, 400}, inside));
    GIVES(GrB_INVALID_VALUE, import_rows((GrB_Index[]){0, 4, 2}, inside));

    GrB_Matrix matrix = NULL;
    GIVES(GrB_DOMAIN_MISMATCH, GrB_Matrix_import_INT64(&matrix, GrB_FP64, SIZE, SIZE, inside, inside,
                                                       values, SIZE, SIZE, SIZE, GrB_COO_FORMAT));
    GrB_Index rows[SIZE], columns[SIZE], count = SIZE;
    double cast[SIZE];
    GIVES(GrB_DOMAIN_MISMATCH,
          GrB_Matrix_export_FP64(columns, rows, cast, &count, &count, &count, GrB_COO_FORMAT, a));
}

static void test_a_message_stays_with_the_output_until_its_next_call(void) {
    GrB_Scalar sum = NULL;
    const char *message = NULL;
    OK(GrB_Scalar_new(&sum, GrB_INT64));
    GIVES(GrB_DOMAIN_MISMATCH, GrB_reduce(sum, NULL, MONOID, foreign, NULL));
    int32_t code;
    OK(GrB_get(sum, &code, GrB_EL_TYPE_CODE));
    OK(GrB_error(&message, sum));
    CHECK(strstr(message, "GrB_Matrix_reduce") != NULL);
    OK(GrB_reduce(sum, NULL, MONOID, a, NULL));
    OK(GrB_error(&message, sum));
    CHECK(message[0] == '\0');

    int64_t value;
    GIVES(GrB_INVALID_INDEX, GrB_Vector_extractElement_INT64(&value, u, 99));
    CHECK(!has_message(a, u));
    OK(GrB_Vector_error(&message, NULL));
    CHECK(strstr(message, "index 99") != NULL);
    OK(GrB_free(&sum));
    OK(GrB_Scalar_free(NULL));
}

static void test_null_pointers(void) {
    const GrB_Info code = GrB_NULL_POINTER;
    REFUSED(code, GrB_Vector_extract(w, NULL, NULL, u, NULL, SIZE, NULL));
    REFUSED(code, GrB_Matrix_assign(c, NULL, NULL, a, inside, SIZE, NULL, SIZE, NULL));
    REFUSED(code, GrB_mxm(c, NULL, NULL, NULL, a, a, NULL));
    REFUSED(code, GrB_mxm(c, NULL, NULL, SEMIRING, a, NULL, NULL));
    REFUSED(code, GrB_Vector_apply(w, NULL, NULL, NULL, u, NULL));

    GrB_Index count = SIZE;
    GrB_Index indices[SIZE];
    int64_t read[SIZE];
    GrB_Matrix matrix = NULL;
    GrB_UnaryOp unary = NULL;
    GIVES(code, GrB_mxm(NULL, NULL, NULL, SEMIRING, a, a, NULL));
    GIVES(code, GrB_getVersion(NULL, NULL));
    GIVES(code, GrB_Type_new(NULL, 4));
    GIVES(code, GrB_UnaryOp_new(&unary, NULL, GrB_BOOL, GrB_BOOL));
    GIVES(code, GrB_Monoid_new_INT64(NULL, GrB_PLUS_INT64, 0));
    GIVES(code, GrB_Semiring_new(NULL, MONOID, GrB_TIMES_INT64));
    GIVES(code, GrB_Descriptor_new(NULL));
    GIVES(code, GrB_Scalar_new(NULL, GrB_BOOL));
    GIVES(code, GrB_Vector_new(NULL, GrB_BOOL, 1));
    GIVES(code, GrB_Matrix_new(NULL, GrB_BOOL, 1, 1));
    GIVES(code, GrB_Matrix_new(&matrix, NULL, 1, 1));
    GIVES(code, GrB_Matrix_dup(NULL, a));
    GIVES(code, GrB_Matrix_diag(NULL, u, 0));
    GIVES(code, GrB_Matrix_nrows(NULL, a));
    GIVES(code, GrB_Matrix_nvals(&count, NULL));
    GIVES(code, GrB_Vector_size(NULL, u));
    GIVES(code, GrB_Matrix_setElement_UDT(foreign, NULL, 0, 0));
    GIVES(code, GrB_Matrix_extractElement_INT64(NULL, a, 0, 1));
    GIVES(code, GrB_Vector_extractTuples_INT64(indices, read, NULL, u));
    GIVES(code, GrB_Matrix_reduce_INT64(NULL, NULL, MONOID, a, NULL));
    GIVES(code, GrB_Matrix_exportHint(NULL, a));
    GIVES(code, GrB_Matrix_exportSize(&count, NULL, &count, GrB_CSR_FORMAT, a));
    GIVES(code, GrB_Matrix_serializeSize(NULL, a));
    GIVES(code, GrB_Matrix_serialize(NULL, &count, a));
    GIVES(code, GrB_Matrix_deserialize(&matrix, NULL, NULL, 100));
    GIVES(code, GrB_Matrix_get_INT32(a, NULL, GrB_EL_TYPE_CODE));
    GIVES(code, GrB_Matrix_set_String(a, NULL, GrB_NAME));
    GIVES(code, GrB_Matrix_error(NULL, a));
    OK(GrB_Matrix_free(&matrix));
}

static void test_wrong_enumerations(void) {
    GrB_Index count;
    GIVES(GrB_INVALID_VALUE, GrB_Matrix_wait(a, (GrB_WaitMode)77));
    GIVES(GrB_INVALID_VALUE, GrB_Matrix_exportSize(&count, &count, &count, (GrB_Format)77, a));
    GrB_Descriptor descriptor = NULL;
    OK(GrB_Descriptor_new(&descriptor));
    GIVES(GrB_INVALID_VALUE, GrB_Descriptor_set(descriptor, GrB_OUTP, GrB_TRAN));
    GIVES(GrB_INVALID_VALUE, GrB_Descriptor_set(descriptor, (GrB_Desc_Field)77, GrB_TRAN));
    OK(GrB_free(&descriptor));
}

void test_refusals(void) {
    a = new_ring(SIZE);
    larger = new_ring(SIZE + 1);
    u = new_unit(SIZE);
    longer = new_unit(SIZE + 1);
    OK(GrB_Type_new(&foreign_type, 3));
    OK(GrB_Matrix_new(&foreign, foreign_type, SIZE, SIZE));
    CHECK(!has_message(a, u));

    test_wrong_shapes();
    test_wrong_domains();
    test_wrong_indices();
    test_wrong_imports();
    test_a_message_stays_with_the_output_until_its_next_call();
    test_null_pointers();
    test_wrong_enumerations();

    OK(GrB_free(&a));
    OK(GrB_free(&larger));
    OK(GrB_free(&foreign));
    OK(GrB_free(&u));
    OK(GrB_free(&longer));
    OK(GrB_free(&foreign_type));
}
