// Makes seeded random calls over the whole C API, and prints a line for each: its descriptor, case,
// operators, operands and deliberate fault, and then its code and its output. Two libraries that
// follow the standard print the same. With a third argument, that call's operands are printed too.

#include <inttypes.h>

#include "cases.h"
#include "suitesparse.h"

typedef struct {
    const char *name;
    void (*run)(void);
    uint64_t weight;
} Case;

static const Case *pick_case(void) {
#define X(name, weight) {#name, case_##name, weight},
    static const Case cases[] = {CASES(X)};
#undef X
#define X(name, weight) +weight
    uint64_t ticket = below(0 CASES(X));
#undef X
    const Case *chosen = cases;
    while (ticket >= chosen->weight) {
        ticket -= chosen->weight;
        chosen++;
    }
    return chosen;
}

int main(int argc, char **argv) {
    if (argc != 3 && argc != 4) {
        fprintf(stderr, "usage: random SEED CALLS [CALL_TO_SHOW]\n");
        return EXIT_FAILURE;
    }
    uint64_t seed = strtoull(argv[1], NULL, 10);
    uint64_t calls = strtoull(argv[2], NULL, 10);
    uint64_t shown = argc == 4 ? strtoull(argv[3], NULL, 10) : 0;

    MUST(GrB_init(seed % 2 == 0 ? GrB_BLOCKING : GrB_NONBLOCKING));
    configure_suitesparse();
    list_predefined_operators();
    list_user_operators();

    for (uint64_t number = 1; number <= calls; number++) {
        printf("%" PRIu64, number);
        begin_call(seed, number);
        call.is_shown = number == shown;
        const Case *chosen = pick_case();
        printf(" %s", chosen->name);
        chosen->run();
        printf("\n");
        fflush(stdout);
        release_objects();
        free_own_semiring();
        end_call();
    }

    free_objects();
    free_operators();
    MUST(GrB_finalize());
    return EXIT_SUCCESS;
}
