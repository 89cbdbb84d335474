// Where SuiteSparse and the standard part ways, so that the random calls cannot compare us with it.

#include "border.h"

static int64_t element(GrB_Matrix matrix, GrB_Index row, GrB_Index column) {
    int64_t value = 0;
    OK(GrB_Matrix_extractElement_INT64(&value, matrix, row, column));
    return value;
}

static GrB_Index count_of(GrB_Matrix matrix) {
    GrB_Index count = 0;
    OK(GrB_Matrix_nvals(&count, matrix));
    return count;
}

static void test_diagonal_index_adds_its_bound(void) {
    GrB_Matrix ring = new_ring(4);
    OK(GrB_apply(ring, NULL, NULL, GrB_DIAGINDEX_INT32, ring, 10, NULL));
    CHECK(element(ring, 0, 1) == 11 && element(ring, 3, 0) == 7);
    OK(GrB_select(ring, NULL, NULL, GrB_DIAGINDEX_INT64, ring, -1, NULL));
    CHECK(count_of(ring) == 1 && element(ring, 3, 0) == 7);
    OK(GrB_free(&ring));
}

static void test_select_compares_in_the_operators_domain(void) {
    GrB_Matrix ring = new_ring(4);
    OK(GrB_select(ring, NULL, NULL, GrB_VALUELT_FP64, ring, 2.5, NULL));
    CHECK(count_of(ring) == 2 && element(ring, 1, 2) == 2);
    OK(GrB_free(&ring));
}

static void test_a_lone_entry_is_cast_straight_to_the_result(void) {
    GrB_Matrix half = NULL;
    GrB_Matrix sum = NULL;
    OK(GrB_Matrix_new(&half, GrB_FP64, 1, 1));
    OK(GrB_Matrix_new(&sum, GrB_INT64, 1, 1));
    OK(GrB_Matrix_setElement_FP64(half, 0.5, 0, 0));
    OK(GrB_eWiseAdd(sum, NULL, NULL, GrB_GT_INT16, half, sum, NULL));
    CHECK(element(sum, 0, 0) == 1);
    OK(GrB_free(&half));
    OK(GrB_free(&sum));
}

static void test_all_has_its_count_if_that_could_be_meant(void) {
    GrB_Matrix ring = new_ring(4);
    GrB_Matrix corner = NULL;
    OK(GrB_Matrix_new(&corner, GrB_INT64, 2, 4));
    OK(GrB_extract(corner, NULL, NULL, ring, GrB_ALL, 2, GrB_ALL, 0, NULL));
    CHECK(count_of(corner) == 2 && element(corner, 1, 2) == 2);
    OK(GrB_assign(ring, NULL, NULL, 5, GrB_ALL, 1, GrB_ALL, 0, NULL));
    CHECK(count_of(ring) == 7 && element(ring, 0, 3) == 5);
    OK(GrB_assign(corner, NULL, NULL, 6, GrB_ALL, 2, GrB_ALL, 2, NULL));
    CHECK(count_of(corner) == 5 && element(corner, 1, 2) == 2);
    OK(GrB_assign(corner, corner, NULL, 7, GrB_ALL, 2, GrB_ALL, 2, GrB_DESC_S));
    CHECK(count_of(corner) == 5 && element(corner, 1, 2) == 7);
    OK(GrB_free(&corner));
    OK(GrB_free(&ring));
}

static void test_a_null_list_of_tuples_is_not_wanted(void) {
    GrB_Matrix ring = new_ring(2);
    GrB_Index count = 2;
    GrB_Index columns[2] = {0};
    int64_t values[2] = {0};
    OK(GrB_Matrix_extractTuples_INT64(NULL, columns, NULL, &count, ring));
    OK(GrB_Matrix_extractTuples_INT64(NULL, NULL, values, &count, ring));
    CHECK(columns[0] == 1 && columns[1] == 0 && values[0] == 1 && values[1] == 2);
    OK(GrB_free(&ring));
}

static void test_a_matrix_with_no_entries_is_read_back(void) {
    GrB_Matrix matrix = NULL;
    OK(GrB_Matrix_new(&matrix, GrB_BOOL, 300, 5));
    char bytes[256];
    GrB_Index size = sizeof bytes;
    OK(GrB_Matrix_serialize(bytes, &size, matrix));
    OK(GrB_free(&matrix));
    OK(GrB_Matrix_deserialize(&matrix, GrB_BOOL, bytes, size));
    GrB_Index rows = 0;
    OK(GrB_Matrix_nrows(&rows, matrix));
    CHECK(rows == 300 && count_of(matrix) == 0);
    OK(GrB_free(&matrix));
}

void test_choices(void) {
    test_diagonal_index_adds_its_bound();
    test_select_compares_in_the_operators_domain();
    test_a_lone_entry_is_cast_straight_to_the_result();
    test_all_has_its_count_if_that_could_be_meant();
    test_a_null_list_of_tuples_is_not_wanted();
    test_a_matrix_with_no_entries_is_read_back();
}
