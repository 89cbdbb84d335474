// Tests what our library promises at its border, beyond what two libraries can be compared on.

#include "border.h"

#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

static atomic_int failures;

void check(bool holds, const char *text, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: %s does not hold\n", file, line, text);
        failures++;
    }
}

void check_code(GrB_Info expected, GrB_Info given, const char *text, const char *file, int line) {
    if (given != expected) {
        fprintf(stderr, "%s:%d: %s gave %d, not %d\n", file, line, text, given, expected);
        failures++;
    }
}

bool passes_in_child(void (*test)(void)) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        alarm(120);
        failures = 0;
        test();
        _exit(failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status;
    return child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status) &&
           WEXITSTATUS(status) == EXIT_SUCCESS;
}

GrB_Matrix new_ring(GrB_Index size) {
    GrB_Matrix ring = NULL;
    OK(GrB_Matrix_new(&ring, GrB_INT64, size, size));
    for (GrB_Index row = 0; row < size; row++) {
        OK(GrB_Matrix_setElement_INT64(ring, (int64_t)row + 1, row, (row + 1) % size));
    }
    return ring;
}

bool is_ring(GrB_Matrix matrix, GrB_Index size) {
    GrB_Index rows = 0;
    GrB_Index count = 0;
    OK(GrB_Matrix_nrows(&rows, matrix));
    OK(GrB_Matrix_nvals(&count, matrix));
    bool is_same = rows == size && count == size;
    for (GrB_Index row = 0; is_same && row < size; row++) {
        int64_t value = 0;
        GrB_Matrix_extractElement_INT64(&value, matrix, row, (row + 1) % size);
        is_same = value == (int64_t)row + 1;
    }
    return is_same;
}

static void test_calls_outside_a_context_are_refused(void) {
    GrB_Matrix matrix = NULL;
    GIVES(GrB_PANIC, GrB_Matrix_new(&matrix, GrB_BOOL, 2, 2));
    CHECK(matrix == NULL);
    GrB_Descriptor descriptor = NULL;
    GIVES(GrB_PANIC, GrB_Descriptor_new(&descriptor));

    unsigned version = 0;
    unsigned subversion = 0;
    OK(GrB_getVersion(&version, &subversion));
    CHECK(version == 2 && subversion == 1);
}

int main(void) {
    test_calls_outside_a_context_are_refused();
    GIVES(GrB_INVALID_VALUE, GrB_init((GrB_Mode)77));
    OK(GrB_init(GrB_NONBLOCKING));
    GIVES(GrB_INVALID_VALUE, GrB_init(GrB_BLOCKING));

    test_refusals();
    test_limits();
    test_serialization();
    test_fields();
    test_predefined_objects_survive_free();
    test_threads();
    test_fork();
    test_alignment();
    test_extensions();
    test_choices();

    OK(GrB_finalize());
    test_calls_outside_a_context_are_refused();
    printf("%d failures\n", failures);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
