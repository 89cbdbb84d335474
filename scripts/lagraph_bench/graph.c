// Reads the arrays that `warpblas bench --save` writes, and makes LAGraph's graphs of them.

#include "bench.h"

#include <stdio.h>
#include <stdlib.h>

// SplitMix64's mixer.
uint64_t hash(uint64_t key) {
    key += 0x9e3779b97f4a7c15;
    key = (key ^ key >> 30) * 0xbf58476d1ce4e5b9;
    key = (key ^ key >> 27) * 0x94d049bb133111eb;
    return key ^ key >> 31;
}

static void *read_array(const char *stem, const char *array, size_t size, GrB_Index *count) {
    char path[4096];
    snprintf(path, sizeof path, "%s.S.%s", stem, array);
    FILE *file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0) {
        fail("cannot read %s. 'warpblas bench --save' writes it", path);
    }
    *count = (size_t)ftell(file) / size;
    rewind(file);
    void *items = allocate(*count, size);
    if (fread(items, size, *count, file) != *count) fail("cannot read all of %s", path);
    fclose(file);
    return items;
}

Pattern read_pattern(const char *stem) {
    Pattern pattern;
    GrB_Index offset_count;
    pattern.offsets = read_array(stem, "offsets", sizeof(uint64_t), &offset_count);
    uint32_t *narrow = read_array(stem, "indices", sizeof(uint32_t), &pattern.entries);
    if (offset_count == 0 || pattern.offsets[offset_count - 1] != pattern.entries) {
        fail("the offsets and the indices of %s do not belong together", stem);
    }
    if (pattern.entries == 0) fail("%s has no edges", stem);
    pattern.vertices = offset_count - 1;
    pattern.indices = allocate(pattern.entries, sizeof(GrB_Index));
    for (GrB_Index at = 0; at < pattern.entries; at++) pattern.indices[at] = narrow[at];
    free(narrow);
    return pattern;
}

static LAGraph_Graph graph_of(GrB_Matrix matrix) {
#if LAGRAPH_SUITESPARSE && GxB_IMPLEMENTATION_MAJOR >= 10
    // An import keeps 64-bit indices, where a matrix that SuiteSparse built would have 32.
    TRY(GrB_Matrix_set_INT32(matrix, 32, GxB_ROWINDEX_INTEGER_HINT));
    TRY(GrB_Matrix_set_INT32(matrix, 32, GxB_COLINDEX_INTEGER_HINT));
    TRY(GrB_Matrix_set_INT32(matrix, 32, GxB_OFFSET_INTEGER_HINT));
#endif
    TRY(GrB_Matrix_wait(matrix, GrB_MATERIALIZE));
    LAGraph_Graph graph;
    TRY(LAGraph_New(&graph, &matrix, LAGraph_ADJACENCY_UNDIRECTED, message));
    return graph;
}

LAGraph_Graph unweighted_graph(const Pattern *pattern) {
    GrB_Index n = pattern->vertices;
    GrB_Index entries = pattern->entries;
    bool *ones = allocate(entries, sizeof(bool));
    for (GrB_Index at = 0; at < entries; at++) ones[at] = true;

    double start = milliseconds();
    GrB_Matrix imported;
    TRY(GrB_Matrix_import_BOOL(&imported, GrB_BOOL, n, n, pattern->offsets, pattern->indices, ones,
                               n + 1, entries, entries, GrB_CSR_FORMAT));
    // This lets a library store the one value once.
    GrB_Matrix structure;
    TRY(LAGraph_Matrix_Structure(&structure, imported, message));
    TRY(GrB_Matrix_free(&imported));
    LAGraph_Graph graph = graph_of(structure);
    TRY(LAGraph_Cached_OutDegree(graph, message));
    TRY(LAGraph_Cached_NSelfEdges(graph, message));
    TRY(GrB_Vector_wait(graph->out_degree, GrB_MATERIALIZE));
    printf("%-16s %10.2f\n", "import", milliseconds() - start);
    free(ones);
    return graph;
}

// From 1 to 255, and the same in both directions.
static int32_t weight(GrB_Index u, GrB_Index v) {
    return 1 + (int32_t)(hash(u < v ? u << 32 | v : v << 32 | u) % 255);
}

LAGraph_Graph weighted_graph(const Pattern *pattern) {
    GrB_Index n = pattern->vertices;
    GrB_Index entries = pattern->entries;
    int32_t *weights = allocate(entries, sizeof(int32_t));
    for (GrB_Index row = 0; row < n; row++) {
        for (GrB_Index at = pattern->offsets[row]; at < pattern->offsets[row + 1]; at++) {
            weights[at] = weight(row, pattern->indices[at]);
        }
    }

    double start = milliseconds();
    GrB_Matrix matrix;
    TRY(GrB_Matrix_import_INT32(&matrix, GrB_INT32, n, n, pattern->offsets, pattern->indices,
                                weights, n + 1, entries, entries, GrB_CSR_FORMAT));
    LAGraph_Graph graph = graph_of(matrix);
    TRY(LAGraph_Cached_EMin(graph, message));
    TRY(GrB_Scalar_wait(graph->emin, GrB_MATERIALIZE));
    printf("%-16s %10.2f\n", "import_weighted", milliseconds() - start);
    free(weights);
    return graph;
}
