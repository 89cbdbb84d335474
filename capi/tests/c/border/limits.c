// The largest dimension works, and what lies beyond it or beyond memory is an error.

#include "border.h"

_Static_assert(GrB_INDEX_MAX == 0xfffffffe, "a side has at most 2^32 - 1 positions");

static const GrB_Index largest = GrB_INDEX_MAX + 1;

static void test_larger_dimensions_are_refused(void) {
    GrB_Matrix matrix = NULL;
    GrB_Vector vector = NULL;
    GIVES(GrB_INVALID_VALUE, GrB_Matrix_new(&matrix, GrB_BOOL, largest + 1, 1));
    GIVES(GrB_INVALID_VALUE, GrB_Matrix_new(&matrix, GrB_BOOL, 1, UINT64_MAX));
    GIVES(GrB_INVALID_VALUE, GrB_Vector_new(&vector, GrB_BOOL, largest + 1));

    OK(GrB_Vector_new(&vector, GrB_BOOL, largest));
    GIVES(GrB_INVALID_VALUE, GrB_Vector_resize(vector, largest + 1));
    GIVES(GrB_INVALID_VALUE, GrB_Matrix_diag(&matrix, vector, 1));
    GIVES(GrB_INVALID_VALUE, GrB_Matrix_diag(&matrix, vector, INT64_MIN));
    OK(GrB_free(&vector));

    matrix = new_ring(3);
    GIVES(GrB_INVALID_VALUE, GrB_Matrix_resize(matrix, 3, largest + 1));
    CHECK(is_ring(matrix, 3));
    OK(GrB_free(&matrix));
}

static void test_the_last_position_can_be_used(void) {
    GrB_Matrix matrix = NULL;
    OK(GrB_Matrix_new(&matrix, GrB_INT64, largest, largest));
    OK(GrB_Matrix_setElement_INT64(matrix, 3, GrB_INDEX_MAX, 0));
    OK(GrB_mxm(matrix, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_INT64, matrix, matrix, GrB_DESC_T1));
    int64_t value = 0;
    OK(GrB_Matrix_extractElement_INT64(&value, matrix, GrB_INDEX_MAX, GrB_INDEX_MAX));
    CHECK(value == 9);
    OK(GrB_free(&matrix));
}

static void test_a_result_beyond_memory_is_an_error(void) {
    const GrB_Index side = (GrB_Index)1 << 31;
    GrB_Matrix matrix = NULL;
    OK(GrB_Matrix_new(&matrix, GrB_INT64, side, side));
    // One value for every position may be stored once, so this step may succeed.
    GrB_Info info =
        GrB_Matrix_assign_INT64(matrix, NULL, NULL, 1, GrB_ALL, side, GrB_ALL, side, NULL);
    if (info == GrB_SUCCESS) {
        info = GrB_Matrix_apply_IndexOp_INT64(matrix, NULL, NULL, GrB_ROWINDEX_INT64, matrix, 0,
                                              NULL);
    }
    if (info == GrB_SUCCESS) {
        info = GrB_Matrix_wait(matrix, GrB_MATERIALIZE);
    }
    GIVES(GrB_OUT_OF_MEMORY, info);
    const char *message = NULL;
    OK(GrB_error(&message, matrix));
    CHECK(message != NULL && message[0] != '\0');
    OK(GrB_free(&matrix));
}

void test_limits(void) {
    test_larger_dimensions_are_refused();
    test_a_result_beyond_memory_is_an_error();
    test_the_last_position_can_be_used();
}
