// The options, the start of the library, and the timing rule.

#define _POSIX_C_SOURCE 200809L

#include "bench.h"

#include <inttypes.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static const char usage[] =
    "usage: lagraph_bench [-r REPEATS] [-s SECONDS] [-d DELTA] [-v] FOLDER/kron_22 [ROW...]\n"
    "  -r   the calls after the first, each from other sources (7)\n"
    "  -s   stop repeating a row when its later calls have taken this long (10)\n"
    "  -d   the width of a bucket of shortest paths (2)\n"
    "  -v   let SuiteSparse explain its choices\n"
    "  ROW  parents, levels, pagerank, shortest_paths, betweenness, triangles or components (all)\n"
    "'warpblas bench --runs 1 --save FOLDER mxv/kron:22' writes the graph.";

typedef struct {
    int repeats;
    int seconds;
    int delta;
    bool is_verbose;
    const char *stem;
    bool is_chosen[ROW_COUNT];
} Options;

char message[LAGRAPH_MSG_LEN];

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}

void check(int code, const char *call) {
    if (code < 0) fail("%s gave %d. %s", call, code, message);
}

void *allocate(size_t count, size_t size) {
    void *items = calloc(count ? count : 1, size);
    if (!items) fail("host memory cannot hold %zu items of %zu bytes", count, size);
    return items;
}

double milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int positive(const char *text) {
    char *end;
    long number = strtol(text, &end, 10);
    if (*end || number < 1 || number > 1000000) fail("'%s' is not from 1 to 1000000", text);
    return (int)number;
}

static int row_named(const char *name) {
    for (int row = 0; row < ROW_COUNT; row++) {
        if (strcmp(rows[row].name, name) == 0) return row;
    }
    fail("there is no row called %s\n%s", name, usage);
}

static Options parse(int count, char **words) {
    Options options = {.repeats = 7, .seconds = 10, .delta = 2};
    for (int letter; (letter = getopt(count, words, "r:s:d:v")) != -1;) {
        switch (letter) {
        case 'r': options.repeats = positive(optarg); break;
        case 's': options.seconds = positive(optarg); break;
        case 'd': options.delta = positive(optarg); break;
        case 'v': options.is_verbose = true; break;
        default: fail("wrong options\n%s", usage);
        }
    }
    if (optind == count) fail("name a graph\n%s", usage);
    options.stem = words[optind++];
    for (int row = 0; row < ROW_COUNT; row++) options.is_chosen[row] = optind == count;
    for (; optind < count; optind++) options.is_chosen[row_named(words[optind])] = true;
    return options;
}

static void start_library(const Options *options) {
#ifdef __GLIBC__
    // LAGraph's own benchmarks keep freed memory too, which spares later calls their page faults.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    mallopt(M_TOP_PAD, 16 << 20);
#endif
    TRY(LAGraph_Init(message));
#if LAGRAPH_SUITESPARSE
    // A packaged build names its packager's compiler. With none, it falls back to slow kernels.
    TRY(GrB_set(GrB_GLOBAL, "cc", (int)GxB_JIT_C_COMPILER_NAME));
    TRY(GrB_set(GrB_GLOBAL, "-O3 -DNDEBUG -fopenmp -fPIC", (int)GxB_JIT_C_COMPILER_FLAGS));
    TRY(GrB_set(GrB_GLOBAL, "-shared", (int)GxB_JIT_C_LINKER_FLAGS));
    TRY(GrB_set(GrB_GLOBAL, "-lm", (int)GxB_JIT_C_LIBRARIES));
    TRY(GrB_set(GrB_GLOBAL, (int32_t)GxB_JIT_ON, (int)GxB_JIT_C_CONTROL));
    TRY(GrB_set(GrB_GLOBAL, (int32_t)options->is_verbose, (int)GxB_BURBLE));
    int32_t jit;
    int32_t threads;
    TRY(GrB_get(GrB_GLOBAL, &jit, (int)GxB_JIT_C_CONTROL));
    TRY(GrB_get(GrB_GLOBAL, &threads, (int)GxB_NTHREADS));
    printf("SuiteSparse with its extensions, %s its JIT, on %d threads\n",
           jit == GxB_JIT_ON ? "with" : "without", threads);
#else
    (void)options;
#endif
}

static double timed(const Row *row, const Call *call, Answer *answer) {
    double start = milliseconds();
    *answer = row->run(call);
    if (answer->vector) TRY(GrB_Vector_wait(answer->vector, GrB_MATERIALIZE));
    return milliseconds() - start;
}

static int ascending(const void *left, const void *right) {
    double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

static double median(double *times, int count) {
    qsort(times, (size_t)count, sizeof *times, ascending);
    return (times[(count - 1) / 2] + times[count / 2]) / 2;
}

// The checksum is the second call's, which every run makes and which finds the caches warm.
static void time_row(const Row *row, Call call, const Options *options) {
    Answer answer;
    double first = timed(row, &call, &answer);
    TRY(GrB_Vector_free(&answer.vector));

    Answer second = {0};
    double *times = allocate((size_t)options->repeats, sizeof(double));
    double total = 0;
    int count = 0;
    while (count < options->repeats && total < options->seconds * 1e3) {
        call.number = count + 1;
        times[count] = timed(row, &call, &answer);
        total += times[count++];
        if (count == 1) {
            second = answer;
        } else {
            TRY(GrB_Vector_free(&answer.vector));
        }
    }

    printf("%-16s %10.2f %10.2f %5d  ", row->name, first, median(times, count), count);
    call.number = 1;
    row->print_checksum(&call, second);
    putchar('\n');
    TRY(GrB_Vector_free(&second.vector));
    free(times);
}

int main(int count, char **words) {
    Options options = parse(count, words);
    setvbuf(stdout, NULL, _IOLBF, 0);
    start_library(&options);
    Pattern pattern = read_pattern(options.stem);
    printf("%s: %" PRIu64 " vertices, %" PRIu64 " entries\n", options.stem, pattern.vertices,
           pattern.entries);
    printf("%-16s %10s %10s %5s  %s\n", "row", "first ms", "later ms", "calls", "checksum");

    Call call = {.pattern = &pattern};
    TRY(GrB_Scalar_new(&call.delta, GrB_INT32));
    TRY(GrB_Scalar_setElement_INT32(call.delta, options.delta));
    LAGraph_Graph unweighted = NULL;
    LAGraph_Graph weighted = NULL;
    for (int place = 0; place < ROW_COUNT; place++) {
        const Row *row = &rows[place];
        if (!options.is_chosen[place]) continue;
        if (row->is_weighted && !weighted) weighted = weighted_graph(&pattern);
        if (!row->is_weighted && !unweighted) unweighted = unweighted_graph(&pattern);
        call.graph = row->is_weighted ? weighted : unweighted;
        time_row(row, call, &options);
    }

    TRY(LAGraph_Delete(&unweighted, message));
    TRY(LAGraph_Delete(&weighted, message));
    TRY(GrB_Scalar_free(&call.delta));
    TRY(LAGraph_Finalize(message));
    free(pattern.offsets);
    free(pattern.indices);
    return 0;
}
