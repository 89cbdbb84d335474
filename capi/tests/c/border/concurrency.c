// Calls from many threads, and from the child of a fork.

#include "border.h"

#include <pthread.h>

// Large enough for the library's own threads to take part.
enum { SIZE = 20000, THREADS = 8, ROUNDS = 4 };

static GrB_Matrix ring;

// Sums the square of the ring, and the ring times a vector that holds `scale` everywhere.
static void check_products(int64_t scale) {
    GrB_Matrix square = NULL;
    OK(GrB_Matrix_new(&square, GrB_INT64, SIZE, SIZE));
    OK(GrB_mxm(square, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_INT64, ring, ring, GrB_DESC_T0));
    int64_t sum = 0;
    OK(GrB_Matrix_reduce_INT64(&sum, NULL, GrB_PLUS_MONOID_INT64, square, NULL));
    CHECK(sum == (int64_t)SIZE * (SIZE + 1) * (2 * SIZE + 1) / 6);
    OK(GrB_free(&square));

    GrB_Vector vector = NULL;
    OK(GrB_Vector_new(&vector, GrB_INT64, SIZE));
    OK(GrB_Vector_assign_INT64(vector, NULL, NULL, scale, GrB_ALL, SIZE, NULL));
    OK(GrB_vxm(vector, NULL, NULL, GrB_PLUS_TIMES_SEMIRING_INT64, vector, ring, NULL));
    OK(GrB_Vector_reduce_INT64(&sum, NULL, GrB_PLUS_MONOID_INT64, vector, NULL));
    CHECK(sum == scale * SIZE * (SIZE + 1) / 2);
    OK(GrB_free(&vector));

    int64_t value = 0;
    OK(GrB_Matrix_extractElement_INT64(&value, ring, (GrB_Index)scale, (GrB_Index)scale + 1));
    CHECK(value == scale + 1);
}

static void *work(void *scale) {
    for (int round = 0; round < ROUNDS; round++) {
        check_products(*(const int64_t *)scale);
    }
    return NULL;
}

void test_threads(void) {
    ring = new_ring(SIZE);
    OK(GrB_wait(ring, GrB_COMPLETE));
    pthread_t threads[THREADS];
    int64_t scales[THREADS];
    for (int thread = 0; thread < THREADS; thread++) {
        scales[thread] = thread + 1;
        if (pthread_create(&threads[thread], NULL, work, &scales[thread]) != 0) {
            abort();
        }
    }
    for (int thread = 0; thread < THREADS; thread++) {
        CHECK(pthread_join(threads[thread], NULL) == 0);
    }
    CHECK(is_ring(ring, SIZE));
    OK(GrB_free(&ring));
}

static void work_in_child(void) {
    check_products(2);
    OK(GrB_free(&ring));
    OK(GrB_finalize());
}

void test_fork(void) {
    ring = new_ring(SIZE);
    check_products(1);
    CHECK(passes_in_child(work_in_child));
    check_products(3);
    OK(GrB_free(&ring));
}
