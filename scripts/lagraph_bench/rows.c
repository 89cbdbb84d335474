// Each row's call, and the checksum of its answer.

#include "bench.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCH = 4 };

// The call's source of that number: a seeded choice among the vertices that have an edge.
static GrB_Index source(const Call *call, int number) {
    const Pattern *pattern = call->pattern;
    for (uint64_t key = (uint64_t)(call->number * BATCH + number) << 32;; key++) {
        GrB_Index vertex = hash(key) % pattern->vertices;
        if (pattern->offsets[vertex] < pattern->offsets[vertex + 1]) return vertex;
    }
}

static Answer parents(const Call *call) {
    Answer answer = {0};
    TRY(LAGr_BreadthFirstSearch(NULL, &answer.vector, call->graph, source(call, 0), message));
    return answer;
}

static Answer levels(const Call *call) {
    Answer answer = {0};
    TRY(LAGr_BreadthFirstSearch(&answer.vector, NULL, call->graph, source(call, 0), message));
    return answer;
}

static Answer pagerank(const Call *call) {
    Answer answer = {0};
    int iterations;
    TRY(LAGr_PageRankGAP(&answer.vector, &iterations, call->graph, 0.85f, 1e-4f, 100, message));
    answer.count = (uint64_t)iterations;
    return answer;
}

static Answer shortest_paths(const Call *call) {
    Answer answer = {0};
    TRY(LAGr_SingleSourceShortestPath(&answer.vector, call->graph, source(call, 0), call->delta,
                                      message));
    return answer;
}

static Answer betweenness(const Call *call) {
    Answer answer = {0};
    GrB_Index sources[BATCH];
    for (int number = 0; number < BATCH; number++) sources[number] = source(call, number);
    TRY(LAGr_Betweenness(&answer.vector, call->graph, sources, BATCH, message));
    return answer;
}

static Answer triangles(const Call *call) {
    Answer answer = {0};
    TRY(LAGr_TriangleCount(&answer.count, call->graph, NULL, NULL, message));
    return answer;
}

static Answer components(const Call *call) {
    Answer answer = {0};
    TRY(LAGr_ConnectedComponents(&answer.vector, call->graph, message));
    return answer;
}

// A value for each vertex, which is NaN where the vector has none.
static double *values_of(const Call *call, GrB_Vector vector) {
    GrB_Index n = call->pattern->vertices;
    GrB_Index count = n;
    GrB_Index *indices = allocate(n, sizeof(GrB_Index));
    double *stored = allocate(n, sizeof(double));
    TRY(GrB_Vector_extractTuples_FP64(indices, stored, &count, vector));
    double *values = allocate(n, sizeof(double));
    for (GrB_Index vertex = 0; vertex < n; vertex++) values[vertex] = NAN;
    for (GrB_Index at = 0; at < count; at++) values[indices[at]] = stored[at];
    free(indices);
    free(stored);
    return values;
}

// LAGraph gives an unreached vertex no level, and the largest distance.
static void print_distances(const Call *call, Answer answer) {
    double *distances = values_of(call, answer.vector);
    GrB_Index reached = 0;
    double sum = 0;
    for (GrB_Index vertex = 0; vertex < call->pattern->vertices; vertex++) {
        if (distances[vertex] < INT32_MAX) {
            reached++;
            sum += distances[vertex];
        }
    }
    printf("reached=%" PRIu64 " sum=%.0f", reached, sum);
    free(distances);
}

// Levels from 1, by a search that uses no GraphBLAS. An unreached vertex has 0.
static uint32_t *plain_levels(const Pattern *pattern, GrB_Index root) {
    uint32_t *level = allocate(pattern->vertices, sizeof(uint32_t));
    GrB_Index *queue = allocate(pattern->vertices, sizeof(GrB_Index));
    GrB_Index end = 0;
    queue[end++] = root;
    level[root] = 1;
    for (GrB_Index next = 0; next < end; next++) {
        GrB_Index vertex = queue[next];
        for (GrB_Index at = pattern->offsets[vertex]; at < pattern->offsets[vertex + 1]; at++) {
            GrB_Index neighbour = pattern->indices[at];
            if (level[neighbour] == 0) {
                level[neighbour] = level[vertex] + 1;
                queue[end++] = neighbour;
            }
        }
    }
    free(queue);
    return level;
}

static bool is_parent(const Pattern *pattern, const uint32_t *level, GrB_Index child,
                      double parent) {
    if (level[child] == 0) return isnan(parent);
    if (level[child] == 1) return parent == (double)child;
    for (GrB_Index at = pattern->offsets[child]; at < pattern->offsets[child + 1]; at++) {
        GrB_Index neighbour = pattern->indices[at];
        if (parent == (double)neighbour) return level[neighbour] + 1 == level[child];
    }
    return false;
}

// Any neighbour one level up may be the parent, so libraries differ in their choice.
static void print_parents(const Call *call, Answer answer) {
    double *parent = values_of(call, answer.vector);
    uint32_t *level = plain_levels(call->pattern, source(call, 0));
    GrB_Index reached = 0;
    GrB_Index wrong = 0;
    for (GrB_Index vertex = 0; vertex < call->pattern->vertices; vertex++) {
        reached += !isnan(parent[vertex]);
        wrong += !is_parent(call->pattern, level, vertex, parent[vertex]);
    }
    printf("reached=%" PRIu64 " wrong=%" PRIu64, reached, wrong);
    free(parent);
    free(level);
}

static void print_scores(const Call *call, Answer answer) {
    double *scores = values_of(call, answer.vector);
    double sum = 0;
    double largest = 0;
    for (GrB_Index vertex = 0; vertex < call->pattern->vertices; vertex++) {
        sum += scores[vertex];
        largest = fmax(largest, scores[vertex]);
    }
    printf("sum=%.5g largest=%.5g", sum, largest);
    free(scores);
}

static void print_ranks(const Call *call, Answer answer) {
    printf("iterations=%" PRIu64 " ", answer.count);
    print_scores(call, answer);
}

static void print_triangles(const Call *call, Answer answer) {
    (void)call;
    printf("triangles=%" PRIu64, answer.count);
}

static void print_components(const Call *call, Answer answer) {
    GrB_Index n = call->pattern->vertices;
    double *labels = values_of(call, answer.vector);
    GrB_Index *sizes = allocate(n, sizeof(GrB_Index));
    GrB_Index count = 0;
    GrB_Index largest = 0;
    for (GrB_Index vertex = 0; vertex < n; vertex++) {
        double label = labels[vertex];
        if (!(label >= 0 && label < (double)n)) fail("vertex %" PRIu64 " has no component", vertex);
        GrB_Index size = ++sizes[(GrB_Index)label];
        count += size == 1;
        if (size > largest) largest = size;
    }
    printf("components=%" PRIu64 " largest=%" PRIu64, count, largest);
    free(labels);
    free(sizes);
}

const Row rows[ROW_COUNT] = {
    {.name = "parents", .run = parents, .print_checksum = print_parents},
    {.name = "levels", .run = levels, .print_checksum = print_distances},
    {.name = "pagerank", .run = pagerank, .print_checksum = print_ranks},
    {.name = "shortest_paths", .run = shortest_paths, .print_checksum = print_distances,
     .is_weighted = true},
    {.name = "betweenness", .run = betweenness, .print_checksum = print_scores},
    {.name = "triangles", .run = triangles, .print_checksum = print_triangles},
    {.name = "components", .run = components, .print_checksum = print_components},
};
