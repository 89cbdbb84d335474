// GrB_get and GrB_set, and what cannot be done to a predefined object.

#include "border.h"

#define HAS_NUMBER(object, field, expected)  \
    do {                                     \
        int32_t number = -1;                 \
        OK(GrB_get(object, &number, field)); \
        CHECK(number == (expected));         \
    } while (0)

// The buffer has just the size that the library asks for.
#define HAS_TEXT(object, field, expected)            \
    do {                                             \
        size_t size = 0;                             \
        OK(GrB_get(object, &size, field));           \
        CHECK(size > strlen(expected));              \
        char *text = calloc(size > 0 ? size : 1, 1); \
        OK(GrB_get(object, text, field));            \
        CHECK(strcmp(text, expected) == 0);          \
        free(text);                                  \
    } while (0)

#define CAN_BE_RENAMED(object)                               \
    do {                                                     \
        HAS_TEXT(object, GrB_NAME, "");                      \
        OK(GrB_set(object, (char *)"first", GrB_NAME));      \
        OK(GrB_set(object, (char *)"the second", GrB_NAME)); \
        HAS_TEXT(object, GrB_NAME, "the second");            \
    } while (0)

#define IS_NAMED_ONCE(object)                                               \
    do {                                                                    \
        HAS_TEXT(object, GrB_NAME, "");                                     \
        OK(GrB_set(object, (char *)"my_" #object, GrB_NAME));               \
        GIVES(GrB_ALREADY_SET, GrB_set(object, (char *)"again", GrB_NAME)); \
        HAS_TEXT(object, GrB_NAME, "my_" #object);                          \
    } while (0)

#define IS_COLLECTION_OF_FP32(object)                                                        \
    do {                                                                                     \
        CAN_BE_RENAMED(object);                                                              \
        HAS_NUMBER(object, GrB_EL_TYPE_CODE, GrB_FP32_CODE);                                 \
        HAS_TEXT(object, GrB_EL_TYPE_STRING, "GrB_FP32");                                    \
        GIVES(GrB_INVALID_VALUE, GrB_set(object, (int32_t)GrB_BOOL_CODE, GrB_EL_TYPE_CODE)); \
        GIVES(GrB_INVALID_VALUE, GrB_set(object, (char *)"GrB_BOOL", GrB_EL_TYPE_STRING));   \
        OK(GrB_set(object, (int32_t)GrB_COLMAJOR, GrB_STORAGE_ORIENTATION_HINT));            \
        int32_t read = -1;                                                                   \
        OK(GrB_get(object, &read, GrB_STORAGE_ORIENTATION_HINT));                            \
        CHECK(read >= GrB_ROWMAJOR && read <= GrB_UNKNOWN);                                  \
        GIVES(GrB_INVALID_VALUE, GrB_get(object, &read, GrB_NAME));                          \
        GIVES(GrB_INVALID_VALUE, GrB_get(object, &read, GrB_API_VER_MAJOR));                 \
    } while (0)

static void test_global_fields(void) {
    HAS_NUMBER(GrB_GLOBAL, GrB_API_VER_MAJOR, 2);
    HAS_NUMBER(GrB_GLOBAL, GrB_API_VER_MINOR, 1);
    HAS_NUMBER(GrB_GLOBAL, GrB_API_VER_PATCH, 0);
    HAS_NUMBER(GrB_GLOBAL, GrB_BLOCKING_MODE, GrB_NONBLOCKING);
    int32_t read;
    OK(GrB_get(GrB_GLOBAL, &read, GrB_LIBRARY_VER_MAJOR));
    OK(GrB_get(GrB_GLOBAL, &read, GrB_LIBRARY_VER_MINOR));
    OK(GrB_get(GrB_GLOBAL, &read, GrB_LIBRARY_VER_PATCH));
    OK(GrB_get(GrB_GLOBAL, &read, GrB_STORAGE_ORIENTATION_HINT));
    GIVES(GrB_INVALID_VALUE, GrB_get(GrB_GLOBAL, &read, (GrB_Field)77));
    char name[256] = "";
    OK(GrB_get(GrB_GLOBAL, name, GrB_NAME));
    CHECK(strstr(name, "warpblas") != NULL);

    OK(GrB_set(GrB_GLOBAL, (int32_t)GrB_ROWMAJOR, GrB_STORAGE_ORIENTATION_HINT));
    GIVES(GrB_INVALID_VALUE, GrB_set(GrB_GLOBAL, (char *)"other", GrB_NAME));
    GIVES(GrB_INVALID_VALUE, GrB_set(GrB_GLOBAL, (int32_t)3, GrB_API_VER_MAJOR));
    GIVES(GrB_INVALID_VALUE, GrB_set(GrB_GLOBAL, (int32_t)GrB_BLOCKING, GrB_BLOCKING_MODE));
}

static void test_fields_of_collections(void) {
    GrB_Scalar scalar = NULL;
    GrB_Vector vector = NULL;
    GrB_Matrix matrix = NULL;
    OK(GrB_Scalar_new(&scalar, GrB_FP32));
    OK(GrB_Vector_new(&vector, GrB_FP32, 2));
    OK(GrB_Matrix_new(&matrix, GrB_FP32, 2, 2));
    IS_COLLECTION_OF_FP32(scalar);
    IS_COLLECTION_OF_FP32(vector);
    IS_COLLECTION_OF_FP32(matrix);
    GIVES(GrB_EMPTY_OBJECT, GrB_set(matrix, scalar, GrB_STORAGE_ORIENTATION_HINT));
    OK(GrB_free(&scalar));
    OK(GrB_free(&vector));
    OK(GrB_free(&matrix));
}

static void test_fields_of_descriptors(void) {
    GrB_Descriptor descriptor = NULL;
    OK(GrB_Descriptor_new(&descriptor));
    CAN_BE_RENAMED(descriptor);
    HAS_NUMBER(descriptor, GrB_MASK_FIELD, GrB_DEFAULT);
    OK(GrB_set(descriptor, (int32_t)GrB_COMP_STRUCTURE, GrB_MASK_FIELD));
    HAS_NUMBER(descriptor, GrB_MASK_FIELD, GrB_COMP_STRUCTURE);
    OK(GrB_set(descriptor, (int32_t)GrB_DEFAULT, GrB_MASK_FIELD));
    HAS_NUMBER(descriptor, GrB_MASK_FIELD, GrB_DEFAULT);
    GIVES(GrB_INVALID_VALUE, GrB_set(descriptor, (int32_t)GrB_REPLACE, GrB_INP0_FIELD));
    OK(GrB_free(&descriptor));

    GIVES(GrB_INVALID_VALUE, GrB_Descriptor_set(GrB_DESC_RCT1, GrB_INP0, GrB_TRAN));
    HAS_NUMBER(GrB_DESC_RCT1, GrB_OUTP_FIELD, GrB_REPLACE);
    HAS_NUMBER(GrB_DESC_RCT1, GrB_MASK_FIELD, GrB_COMP);
    HAS_NUMBER(GrB_DESC_RCT1, GrB_INP0_FIELD, GrB_DEFAULT);
    HAS_NUMBER(GrB_DESC_RCT1, GrB_INP1_FIELD, GrB_TRAN);
}

static void test_fields_of_predefined_objects(void) {
    size_t bytes = 0;
    OK(GrB_get(GrB_UINT16, &bytes, GrB_SIZE));
    CHECK(bytes == 2);
    HAS_NUMBER(GrB_UINT16, GrB_EL_TYPE_CODE, GrB_UINT16_CODE);
    HAS_TEXT(GrB_UINT16, GrB_EL_TYPE_STRING, "GrB_UINT16");
    HAS_NUMBER(GrB_LT_INT8, GrB_INP1_TYPE_CODE, GrB_INT8_CODE);
    HAS_TEXT(GrB_LT_INT8, GrB_INP0_TYPE_STRING, "GrB_INT8");
    HAS_TEXT(GrB_LT_INT8, GrB_OUTP_TYPE_STRING, "GrB_BOOL");
    HAS_NUMBER(GrB_MIN_MONOID_FP64, GrB_INP0_TYPE_CODE, GrB_FP64_CODE);
    HAS_NUMBER(GrB_MIN_PLUS_SEMIRING_FP32, GrB_OUTP_TYPE_CODE, GrB_FP32_CODE);
    HAS_NUMBER(GrB_TRIL, GrB_OUTP_TYPE_CODE, GrB_BOOL_CODE);

    int32_t read;
    GIVES(GrB_NO_VALUE, GrB_get(GrB_ABS_INT8, &read, GrB_INP1_TYPE_CODE));
    GIVES(GrB_NO_VALUE, GrB_get(GrB_TRIL, &read, GrB_INP0_TYPE_CODE));
    GIVES(GrB_NO_VALUE, GrB_get(GrB_MIN_PLUS_SEMIRING_FP32, &read, GrB_INP0_TYPE_CODE));
    GIVES(GrB_INVALID_VALUE, GrB_set(GrB_BOOL, (char *)"mine", GrB_NAME));
    GIVES(GrB_INVALID_VALUE, GrB_set(GrB_LOR, (char *)"mine", GrB_NAME));
    GIVES(GrB_INVALID_VALUE, GrB_set(GrB_LOR_MONOID_BOOL, (char *)"mine", GrB_NAME));
}

static void copy(void *z, const void *x) { memcpy(z, x, 3); }

static void copy_first(void *z, const void *x, const void *y) {
    (void)y;
    copy(z, x);
}

static void is_diagonal(void *z, const void *x, GrB_Index i, GrB_Index j, const void *y) {
    (void)x;
    (void)y;
    *(bool *)z = i == j;
}

static void test_fields_of_users_objects(void) {
    GrB_Type type = NULL;
    GrB_UnaryOp unary = NULL;
    GrB_BinaryOp binary = NULL;
    GrB_IndexUnaryOp index_unary = NULL;
    GrB_Monoid monoid = NULL;
    GrB_Semiring semiring = NULL;
    char identity[3] = {0};
    OK(GrB_Type_new(&type, sizeof identity));
    OK(GrB_UnaryOp_new(&unary, copy, type, type));
    OK(GrB_BinaryOp_new(&binary, copy_first, type, type, type));
    OK(GrB_IndexUnaryOp_new(&index_unary, is_diagonal, GrB_BOOL, type, GrB_INT8));
    OK(GrB_Monoid_new_UDT(&monoid, binary, identity));
    OK(GrB_Semiring_new(&semiring, monoid, binary));

    IS_NAMED_ONCE(type);
    IS_NAMED_ONCE(unary);
    IS_NAMED_ONCE(binary);
    IS_NAMED_ONCE(index_unary);
    IS_NAMED_ONCE(monoid);
    IS_NAMED_ONCE(semiring);
    size_t bytes = 0;
    OK(GrB_get(type, &bytes, GrB_SIZE));
    CHECK(bytes == sizeof identity);
    HAS_NUMBER(type, GrB_EL_TYPE_CODE, GrB_UDT_CODE);
    HAS_NUMBER(index_unary, GrB_INP1_TYPE_CODE, GrB_INT8_CODE);
    HAS_TEXT(unary, GrB_INP0_TYPE_STRING, "my_type");

    OK(GrB_free(&semiring));
    OK(GrB_free(&monoid));
    OK(GrB_free(&index_unary));
    OK(GrB_free(&binary));
    OK(GrB_free(&unary));
    OK(GrB_free(&type));
    CHECK(type == GrB_INVALID_HANDLE);
}

void test_fields(void) {
    test_global_fields();
    test_fields_of_collections();
    test_fields_of_descriptors();
    test_fields_of_predefined_objects();
    test_fields_of_users_objects();
}

#define SURVIVES_FREE(Class, object)         \
    do {                                     \
        Class handle = object;               \
        OK(GrB_free(&handle));               \
        HAS_TEXT(object, GrB_NAME, #object); \
    } while (0)

void test_predefined_objects_survive_free(void) {
    SURVIVES_FREE(GrB_Type, GrB_INT64);
    SURVIVES_FREE(GrB_UnaryOp, GrB_ABS_INT64);
    SURVIVES_FREE(GrB_BinaryOp, GrB_PLUS_INT64);
    SURVIVES_FREE(GrB_IndexUnaryOp, GrB_TRIL);
    SURVIVES_FREE(GrB_Monoid, GrB_PLUS_MONOID_INT64);
    SURVIVES_FREE(GrB_Semiring, GrB_PLUS_TIMES_SEMIRING_INT64);
    SURVIVES_FREE(GrB_Descriptor, GrB_DESC_T0);
}
