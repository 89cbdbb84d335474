// Times LAGraph's algorithms on any GraphBLAS, set up as the GAP benchmark asks.

#ifndef BENCH_H
#define BENCH_H

#include <LAGraph.h>

// A symmetric pattern with sorted rows and no loops.
typedef struct {
    GrB_Index vertices;
    GrB_Index entries;
    GrB_Index *offsets;
    GrB_Index *indices;
} Pattern;

// What one call is given. Calls are numbered from 0, and each has sources of its own.
typedef struct {
    const Pattern *pattern;
    LAGraph_Graph graph;
    GrB_Scalar delta;
    int number;
} Call;

typedef struct {
    GrB_Vector vector;
    // Triangles or iterations.
    uint64_t count;
} Answer;

typedef struct {
    const char *name;
    bool is_weighted;
    Answer (*run)(const Call *);
    // Prints figures that every correct library agrees on, up to rounding.
    void (*print_checksum)(const Call *, Answer);
} Row;

enum { ROW_COUNT = 7 };
extern const Row rows[ROW_COUNT];

// Where LAGraph explains a failure.
extern char message[LAGRAPH_MSG_LEN];

#define TRY(call) check((call), #call)

void check(int code, const char *call);
_Noreturn void fail(const char *format, ...);
// Zeroed memory. It ends the program if there is none.
void *allocate(size_t count, size_t size);
double milliseconds(void);

uint64_t hash(uint64_t key);
Pattern read_pattern(const char *stem);
// These print the time that the import and the cached properties took.
LAGraph_Graph unweighted_graph(const Pattern *pattern);
LAGraph_Graph weighted_graph(const Pattern *pattern);

#endif
