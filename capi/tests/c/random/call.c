#include "call.h"

Call call;

static uint64_t state;
static GrB_Descriptor own_descriptor;

void must(GrB_Info info, const char *file, int line) {
    if (info != GrB_SUCCESS) {
        fprintf(stderr, "%s:%d: a valid call gave %d\n", file, line, (int)info);
        exit(EXIT_FAILURE);
    }
}

void *allocate(size_t count, size_t size) {
    void *array = calloc(count + 1, size);
    MUST(array ? GrB_SUCCESS : GrB_OUT_OF_MEMORY);
    return array;
}

// SplitMix64, since rand() differs between C libraries.
static uint64_t next(void) {
    state += 0x9e3779b97f4a7c15;
    uint64_t bits = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

uint64_t below(uint64_t bound) { return next() % bound; }

bool one_in(uint64_t chances) { return below(chances) == 0; }

static GrB_Descriptor new_descriptor(bool replaces, bool is_structural) {
    MUST(GrB_Descriptor_new(&own_descriptor));
    if (replaces) {
        MUST(GrB_Descriptor_set(own_descriptor, GrB_OUTP, GrB_REPLACE));
    }
    if (is_structural) {
        MUST(GrB_Descriptor_set(own_descriptor, GrB_MASK, GrB_STRUCTURE));
    }
    if (call.complements) {
        MUST(GrB_Descriptor_set(own_descriptor, GrB_MASK, GrB_COMP));
    }
    if (call.transposes_first) {
        MUST(GrB_set(own_descriptor, (int32_t)GrB_TRAN, GrB_INP0_FIELD));
    }
    if (call.transposes_second) {
        MUST(GrB_Descriptor_set(own_descriptor, GrB_INP1, GrB_TRAN));
    }
    return own_descriptor;
}

static void pick_descriptor(void) {
    bool replaces = one_in(3);
    bool is_structural = one_in(3);
    call.complements = one_in(4);
    call.transposes_first = one_in(3);
    call.transposes_second = one_in(3);
    printf(" [%s%s%s%s%s]", replaces ? "R" : "", is_structural ? "S" : "",
           call.complements ? "C" : "", call.transposes_first ? "T0" : "",
           call.transposes_second ? "T1" : "");

    const GrB_Descriptor predefined[8][4] = {
        {GrB_NULL, GrB_DESC_T1, GrB_DESC_T0, GrB_DESC_T0T1},
        {GrB_DESC_C, GrB_DESC_CT1, GrB_DESC_CT0, GrB_DESC_CT0T1},
        {GrB_DESC_S, GrB_DESC_ST1, GrB_DESC_ST0, GrB_DESC_ST0T1},
        {GrB_DESC_SC, GrB_DESC_SCT1, GrB_DESC_SCT0, GrB_DESC_SCT0T1},
        {GrB_DESC_R, GrB_DESC_RT1, GrB_DESC_RT0, GrB_DESC_RT0T1},
        {GrB_DESC_RC, GrB_DESC_RCT1, GrB_DESC_RCT0, GrB_DESC_RCT0T1},
        {GrB_DESC_RS, GrB_DESC_RST1, GrB_DESC_RST0, GrB_DESC_RST0T1},
        {GrB_DESC_RSC, GrB_DESC_RSCT1, GrB_DESC_RSCT0, GrB_DESC_RSCT0T1},
    };
    int output = 4 * replaces + 2 * is_structural + call.complements;
    int inputs = 2 * call.transposes_first + call.transposes_second;
    call.descriptor =
        one_in(4) ? new_descriptor(replaces, is_structural) : predefined[output][inputs];
}

// The standard refuses a size of 0. SuiteSparse allows it, and programs rely on that.
static GrB_Index pick_small_size(void) { return one_in(20) ? 0 : 1 + below(5); }

void begin_call(uint64_t seed, uint64_t number) {
    // Each call has a stream of its own, so that one difference does not shift all that follow.
    state = seed;
    state = next() + number;
    state = next();

    call = (Call){.twos_left = 4};
    call.family = one_in(2) ? FAMILY_INTEGRAL : one_in(3) ? FAMILY_NONNEGATIVE : FAMILY_SIGNED;
    call.fault = one_in(5) ? (Fault)(1 + below(4)) : FAULT_NONE;
    call.fault_delay = one_in(2) ? 0 : (int)below(4);
    call.usual_size = pick_small_size();
    call.has_long_side_left = call.family != FAMILY_NONNEGATIVE && one_in(6);
    call.is_generic = one_in(2);
    pick_descriptor();
}

void end_call(void) { MUST(GrB_free(&own_descriptor)); }

GrB_Index pick_size(void) {
    if (call.has_long_side_left && one_in(2)) {
        call.has_long_side_left = false;
        return 60 + below(340);
    }
    return one_in(3) ? pick_small_size() : call.usual_size;
}

bool makes_fault(Fault fault) {
    if (call.fault != fault || call.fault_delay-- != 0) {
        return false;
    }
    static const char *const names[] = {"", "shape", "domain", "index", "null"};
    printf(" !%s", names[fault]);
    return true;
}

void *or_null(void *pointer) { return makes_fault(FAULT_NULL) ? NULL : pointer; }

GrB_Index pick_index(GrB_Index size) {
    if (size == 0 || makes_fault(FAULT_INDEX)) {
        return size + below(2);
    }
    return below(size);
}
