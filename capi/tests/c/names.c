// Names every type, constant, function, macro and predefined object of the C API 2.1, so that one
// which is missing fails to compile or to link. The lists follow the specification, not our header.

#include <GraphBLAS.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define IS(name, value) _Static_assert((name) == (value), #name " is " #value);

IS(GRB_VERSION, 2) IS(GRB_SUBVERSION, 1)
IS(GrB_NONBLOCKING, 0) IS(GrB_BLOCKING, 1)
IS(GrB_COMPLETE, 0) IS(GrB_MATERIALIZE, 1)
IS(GrB_CSR_FORMAT, 0) IS(GrB_CSC_FORMAT, 1) IS(GrB_COO_FORMAT, 2)
IS(GrB_ROWMAJOR, 0) IS(GrB_COLMAJOR, 1) IS(GrB_BOTH, 2) IS(GrB_UNKNOWN, 3)

IS(GrB_UDT_CODE, 0) IS(GrB_BOOL_CODE, 1)
IS(GrB_INT8_CODE, 2) IS(GrB_UINT8_CODE, 3) IS(GrB_INT16_CODE, 4) IS(GrB_UINT16_CODE, 5)
IS(GrB_INT32_CODE, 6) IS(GrB_UINT32_CODE, 7) IS(GrB_INT64_CODE, 8) IS(GrB_UINT64_CODE, 9)
IS(GrB_FP32_CODE, 10) IS(GrB_FP64_CODE, 11)

IS(GrB_OUTP, 0) IS(GrB_MASK, 1) IS(GrB_INP0, 2) IS(GrB_INP1, 3)
IS(GrB_DEFAULT, 0) IS(GrB_REPLACE, 1) IS(GrB_COMP, 2) IS(GrB_TRAN, 3)
IS(GrB_STRUCTURE, 4) IS(GrB_COMP_STRUCTURE, 6)

IS(GrB_OUTP_FIELD, 0) IS(GrB_MASK_FIELD, 1) IS(GrB_INP0_FIELD, 2) IS(GrB_INP1_FIELD, 3)
IS(GrB_NAME, 10)
IS(GrB_LIBRARY_VER_MAJOR, 11) IS(GrB_LIBRARY_VER_MINOR, 12) IS(GrB_LIBRARY_VER_PATCH, 13)
IS(GrB_API_VER_MAJOR, 14) IS(GrB_API_VER_MINOR, 15) IS(GrB_API_VER_PATCH, 16)
IS(GrB_BLOCKING_MODE, 17) IS(GrB_STORAGE_ORIENTATION_HINT, 100)
IS(GrB_EL_TYPE_CODE, 102) IS(GrB_EL_TYPE_STRING, 106)
IS(GrB_INP0_TYPE_CODE, 103) IS(GrB_INP0_TYPE_STRING, 107)
IS(GrB_INP1_TYPE_CODE, 104) IS(GrB_INP1_TYPE_STRING, 108)
IS(GrB_OUTP_TYPE_CODE, 105) IS(GrB_OUTP_TYPE_STRING, 109)
IS(GrB_SIZE, 110)

IS(GrB_SUCCESS, 0) IS(GrB_NO_VALUE, 1)
IS(GrB_UNINITIALIZED_OBJECT, -1) IS(GrB_NULL_POINTER, -2) IS(GrB_INVALID_VALUE, -3)
IS(GrB_INVALID_INDEX, -4) IS(GrB_DOMAIN_MISMATCH, -5) IS(GrB_DIMENSION_MISMATCH, -6)
IS(GrB_OUTPUT_NOT_EMPTY, -7) IS(GrB_NOT_IMPLEMENTED, -8) IS(GrB_ALREADY_SET, -9)
IS(GrB_PANIC, -101) IS(GrB_OUT_OF_MEMORY, -102) IS(GrB_INSUFFICIENT_SPACE, -103)
IS(GrB_INVALID_OBJECT, -104) IS(GrB_INDEX_OUT_OF_BOUNDS, -105) IS(GrB_EMPTY_OBJECT, -106)

_Static_assert(_Generic((GrB_Index)0, uint64_t: 1, default: 0), "GrB_Index is uint64_t");
_Static_assert(GrB_INDEX_MAX > 0, "GrB_INDEX_MAX is a constant");

#define TYPE(name) _Static_assert(sizeof(GrB_##name) > 0, "GrB_" #name " is a type");
TYPE(Info) TYPE(Mode) TYPE(WaitMode) TYPE(Format) TYPE(Orientation) TYPE(Type_Code)
TYPE(Field) TYPE(Desc_Field) TYPE(Desc_Value) TYPE(Global)

#if !defined(GrB_Monoid_new) || !defined(GrB_free) || !defined(GrB_wait) ||         \
    !defined(GrB_error) || !defined(GrB_get) || !defined(GrB_set) ||                \
    !defined(GrB_Scalar_setElement) || !defined(GrB_Scalar_extractElement) ||       \
    !defined(GrB_Vector_setElement) || !defined(GrB_Vector_extractElement) ||       \
    !defined(GrB_Matrix_setElement) || !defined(GrB_Matrix_extractElement) ||       \
    !defined(GrB_Vector_build) || !defined(GrB_Vector_extractTuples) ||             \
    !defined(GrB_Matrix_build) || !defined(GrB_Matrix_extractTuples) ||             \
    !defined(GrB_Matrix_import) || !defined(GrB_Matrix_export) ||                   \
    !defined(GrB_eWiseAdd) || !defined(GrB_eWiseMult) || !defined(GrB_kronecker) || \
    !defined(GrB_extract) || !defined(GrB_assign) || !defined(GrB_apply) ||         \
    !defined(GrB_select) || !defined(GrB_reduce)
#error "a polymorphic name is missing"
#endif

// Each applies X to a name with every suffix of a family.
#define INTEGERS(X, name)                                          \
    X(name##_INT8) X(name##_INT16) X(name##_INT32) X(name##_INT64) \
    X(name##_UINT8) X(name##_UINT16) X(name##_UINT32) X(name##_UINT64)
#define FLOATS(X, name) X(name##_FP32) X(name##_FP64)
#define NUMBERS(X, name) INTEGERS(X, name) FLOATS(X, name)
#define BUILT_INS(X, name) X(name##_BOOL) NUMBERS(X, name)
#define VALUES(X, name) BUILT_INS(X, name) X(name##_UDT)
#define VALUES_AND_SCALAR(X, name) VALUES(X, name) X(name##_Scalar)
#define OPERATORS(X, name) X(name##_BinaryOp) X(name##_Monoid) X(name##_Semiring)
#define TRANSPOSES(X, name) X(name) X(name##T0) X(name##T1) X(name##T0T1)

#define FIELD_METHODS(X, class)                                                          \
    X(class##_get_Scalar) X(class##_get_String) X(class##_get_INT32) X(class##_get_VOID) \
    X(class##_set_Scalar) X(class##_set_String) X(class##_set_INT32) X(class##_set_VOID) \
    X(class##_get_SIZE)
#define OBJECT_METHODS(X, class) \
    FIELD_METHODS(X, class) X(class##_free) X(class##_wait) X(class##_error)
#define COLLECTION_METHODS(X, class) \
    OBJECT_METHODS(X, class) X(class##_new) X(class##_dup) X(class##_clear) X(class##_nvals)
#define VECTOR_AND_MATRIX_METHODS(X, class)                                               \
    COLLECTION_METHODS(X, class) X(class##_resize) X(class##_removeElement)               \
    VALUES(X, class##_build) VALUES(X, class##_extractTuples)                             \
    VALUES_AND_SCALAR(X, class##_setElement) VALUES_AND_SCALAR(X, class##_extractElement) \
    OPERATORS(X, class##_eWiseAdd) OPERATORS(X, class##_eWiseMult)                        \
    X(class##_extract) X(class##_assign) VALUES_AND_SCALAR(X, class##_assign)             \
    X(class##_apply) VALUES_AND_SCALAR(X, class##_apply_IndexOp)                          \
    VALUES_AND_SCALAR(X, class##_apply_BinaryOp1st)                                       \
    VALUES_AND_SCALAR(X, class##_apply_BinaryOp2nd)                                       \
    VALUES_AND_SCALAR(X, class##_select) VALUES(X, class##_reduce)                        \
    X(class##_reduce_Monoid_Scalar) X(class##_reduce_BinaryOp_Scalar)

#define FUNCTIONS(X)                                                                     \
    X(GrB_init) X(GrB_finalize) X(GrB_getVersion) FIELD_METHODS(X, GrB_Global)           \
    OBJECT_METHODS(X, GrB_Type) X(GrB_Type_new)                                          \
    OBJECT_METHODS(X, GrB_UnaryOp) X(GrB_UnaryOp_new)                                    \
    OBJECT_METHODS(X, GrB_BinaryOp) X(GrB_BinaryOp_new)                                  \
    OBJECT_METHODS(X, GrB_IndexUnaryOp) X(GrB_IndexUnaryOp_new)                          \
    OBJECT_METHODS(X, GrB_Monoid) VALUES(X, GrB_Monoid_new)                              \
    OBJECT_METHODS(X, GrB_Semiring) X(GrB_Semiring_new)                                  \
    OBJECT_METHODS(X, GrB_Descriptor) X(GrB_Descriptor_new) X(GrB_Descriptor_set)        \
    COLLECTION_METHODS(X, GrB_Scalar)                                                    \
    VALUES(X, GrB_Scalar_setElement) VALUES(X, GrB_Scalar_extractElement)                \
    VECTOR_AND_MATRIX_METHODS(X, GrB_Vector) X(GrB_Vector_size)                          \
    VECTOR_AND_MATRIX_METHODS(X, GrB_Matrix) X(GrB_Matrix_nrows) X(GrB_Matrix_ncols)     \
    X(GrB_Matrix_diag) X(GrB_Matrix_exportHint) X(GrB_Matrix_exportSize)                 \
    VALUES(X, GrB_Matrix_export) VALUES(X, GrB_Matrix_import)                            \
    X(GrB_Matrix_serializeSize) X(GrB_Matrix_serialize) X(GrB_Matrix_deserialize)        \
    X(GrB_mxm) X(GrB_mxv) X(GrB_vxm) X(GrB_transpose) OPERATORS(X, GrB_Matrix_kronecker) \
    X(GrB_Col_extract) X(GrB_Col_assign) X(GrB_Row_assign)                               \
    X(GrB_Matrix_reduce_Monoid) X(GrB_Matrix_reduce_BinaryOp)

#define UNARY_OPERATORS(X)                                                  \
    BUILT_INS(X, GrB_IDENTITY) BUILT_INS(X, GrB_ABS) BUILT_INS(X, GrB_AINV) \
    FLOATS(X, GrB_MINV) INTEGERS(X, GrB_BNOT) X(GrB_LNOT)

#define BINARY_OPERATORS(X)                                                                 \
    X(GrB_LOR) X(GrB_LAND) X(GrB_LXOR) X(GrB_LXNOR)                                         \
    INTEGERS(X, GrB_BOR) INTEGERS(X, GrB_BAND) INTEGERS(X, GrB_BXOR) INTEGERS(X, GrB_BXNOR) \
    BUILT_INS(X, GrB_EQ) BUILT_INS(X, GrB_GT) BUILT_INS(X, GrB_GE)                          \
    BUILT_INS(X, GrB_NE) BUILT_INS(X, GrB_LT) BUILT_INS(X, GrB_LE)                          \
    BUILT_INS(X, GrB_ONEB) BUILT_INS(X, GrB_FIRST) BUILT_INS(X, GrB_SECOND)                 \
    BUILT_INS(X, GrB_MIN) BUILT_INS(X, GrB_PLUS) BUILT_INS(X, GrB_TIMES)                    \
    BUILT_INS(X, GrB_MAX) BUILT_INS(X, GrB_MINUS) BUILT_INS(X, GrB_DIV)

#define INDEX_UNARY_OPERATORS(X)                                                  \
    X(GrB_ROWINDEX_INT32) X(GrB_COLINDEX_INT32) X(GrB_DIAGINDEX_INT32)            \
    X(GrB_ROWINDEX_INT64) X(GrB_COLINDEX_INT64) X(GrB_DIAGINDEX_INT64)            \
    X(GrB_TRIL) X(GrB_TRIU) X(GrB_DIAG) X(GrB_OFFDIAG)                            \
    X(GrB_COLLE) X(GrB_COLGT) X(GrB_ROWLE) X(GrB_ROWGT)                           \
    BUILT_INS(X, GrB_VALUEEQ) BUILT_INS(X, GrB_VALUEGT) BUILT_INS(X, GrB_VALUEGE) \
    BUILT_INS(X, GrB_VALUENE) BUILT_INS(X, GrB_VALUELT) BUILT_INS(X, GrB_VALUELE)

// Version 2.1 has no GrB_ANY: its source holds those rows only as comments.
#define MONOIDS(X)                                           \
    NUMBERS(X, GrB_PLUS_MONOID) NUMBERS(X, GrB_TIMES_MONOID) \
    NUMBERS(X, GrB_MIN_MONOID) NUMBERS(X, GrB_MAX_MONOID)    \
    X(GrB_LOR_MONOID_BOOL) X(GrB_LAND_MONOID_BOOL)           \
    X(GrB_LXOR_MONOID_BOOL) X(GrB_LXNOR_MONOID_BOOL)

#define SEMIRINGS(X)                                                        \
    NUMBERS(X, GrB_PLUS_TIMES_SEMIRING) NUMBERS(X, GrB_PLUS_MIN_SEMIRING)   \
    NUMBERS(X, GrB_MIN_PLUS_SEMIRING) NUMBERS(X, GrB_MAX_PLUS_SEMIRING)     \
    NUMBERS(X, GrB_MIN_TIMES_SEMIRING) NUMBERS(X, GrB_MAX_TIMES_SEMIRING)   \
    NUMBERS(X, GrB_MIN_MAX_SEMIRING) NUMBERS(X, GrB_MAX_MIN_SEMIRING)       \
    NUMBERS(X, GrB_MIN_FIRST_SEMIRING) NUMBERS(X, GrB_MAX_FIRST_SEMIRING)   \
    NUMBERS(X, GrB_MIN_SECOND_SEMIRING) NUMBERS(X, GrB_MAX_SECOND_SEMIRING) \
    X(GrB_LOR_LAND_SEMIRING_BOOL) X(GrB_LAND_LOR_SEMIRING_BOOL)             \
    X(GrB_LXOR_LAND_SEMIRING_BOOL) X(GrB_LXNOR_LOR_SEMIRING_BOOL)

#define DESCRIPTORS(X)                                                             \
    X(GrB_DESC_T0) X(GrB_DESC_T1) X(GrB_DESC_T0T1) TRANSPOSES(X, GrB_DESC_R)       \
    TRANSPOSES(X, GrB_DESC_C) TRANSPOSES(X, GrB_DESC_S) TRANSPOSES(X, GrB_DESC_SC) \
    TRANSPOSES(X, GrB_DESC_RC) TRANSPOSES(X, GrB_DESC_RS) TRANSPOSES(X, GrB_DESC_RSC)

static int checked;
static int failures;

static void check(bool holds, const char *name) {
    checked++;
    if (!holds) {
        fprintf(stderr, "%s is null, or gives another name\n", name);
        failures++;
    }
}

typedef void Function(void);

static void check_functions(void) {
    // Volatile, so that the compiler keeps every reference for the linker to resolve.
    Function *volatile address;
#define FUNCTION(name)          \
    address = (Function *)name; \
    check(address != NULL, #name);
    FUNCTIONS(FUNCTION)
}

// The parameter's type also checks the class of each object.
#define DEFINE_CHECK(Class)                                                               \
    static void check_##Class(GrB_##Class object, const char *identifier) {               \
        char name[256] = "";                                                              \
        bool is_named = object != NULL && GrB_get(object, name, GrB_NAME) == GrB_SUCCESS; \
        check(is_named && strcmp(name, identifier) == 0, identifier);                     \
    }
DEFINE_CHECK(Type)
DEFINE_CHECK(UnaryOp)
DEFINE_CHECK(BinaryOp)
DEFINE_CHECK(IndexUnaryOp)
DEFINE_CHECK(Monoid)
DEFINE_CHECK(Semiring)
DEFINE_CHECK(Descriptor)

#define A_TYPE(name) check_Type(name, #name);
#define A_UNARY(name) check_UnaryOp(name, #name);
#define A_BINARY(name) check_BinaryOp(name, #name);
#define AN_INDEX_UNARY(name) check_IndexUnaryOp(name, #name);
#define A_MONOID(name) check_Monoid(name, #name);
#define A_SEMIRING(name) check_Semiring(name, #name);
#define A_DESCRIPTOR(name) check_Descriptor(name, #name);

static void check_objects(void) {
    BUILT_INS(A_TYPE, GrB)
    UNARY_OPERATORS(A_UNARY)
    BINARY_OPERATORS(A_BINARY)
    INDEX_UNARY_OPERATORS(AN_INDEX_UNARY)
    MONOIDS(A_MONOID)
    SEMIRINGS(A_SEMIRING)
    DESCRIPTORS(A_DESCRIPTOR)

    const GrB_Index *volatile all = GrB_ALL;
    check(all != NULL, "GrB_ALL");
    GrB_Global volatile global = GrB_GLOBAL;
    check(global != NULL, "GrB_GLOBAL");
    GrB_Descriptor absent = GrB_NULL;
    check(absent == NULL, "GrB_NULL");
    GrB_Matrix invalid = GrB_INVALID_HANDLE;
    check(GrB_free(&invalid) == GrB_SUCCESS, "GrB_INVALID_HANDLE");
}

int main(void) {
    check(GrB_init(GrB_NONBLOCKING) == GrB_SUCCESS, "GrB_init");
    check_functions();
    check_objects();
    check(GrB_finalize() == GrB_SUCCESS, "GrB_finalize");
    printf("%d checks, %d failures\n", checked, failures);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
