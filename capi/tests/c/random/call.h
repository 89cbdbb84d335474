// The choices that hold for one whole call, and the generator that they come from.

#ifndef CALL_H
#define CALL_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "values.h"

// The types that may meet in a call. No family can cast a float to an integer that cannot hold it.
typedef enum {
    // No floats, so results may wrap. The user's type is here.
    FAMILY_INTEGRAL,
    // Floats, and the signed integers that hold any result.
    FAMILY_SIGNED,
    // Every built-in type, with results kept from 0 to 127.
    FAMILY_NONNEGATIVE,
} Family;

// What the call's operator asks of its values.
typedef enum {
    RANGE_ORDINARY,
    // Never zero, and every quotient is exact.
    RANGE_DIVISORS,
    // The product of them all is small.
    RANGE_FACTORS,
} Range;

typedef enum { FAULT_NONE, FAULT_SHAPE, FAULT_DOMAIN, FAULT_INDEX, FAULT_NULL } Fault;

typedef struct {
    Family family;
    Range range;
    int twos_left;
    Fault fault;
    // How many chances to make the fault pass before one is taken.
    int fault_delay;
    // Most sides have this size, so that operands can alias.
    GrB_Index usual_size;
    bool has_long_side_left;
    bool has_wrong_indices;
    // Whether the next operand has just the type that is asked for.
    bool avoids_a_cast;
    // Whether no operand has the shape of the region.
    bool assigns_value;
    bool is_generic;
    // Whether to print the operands too.
    bool is_shown;
    GrB_Descriptor descriptor;
    bool complements;
    bool transposes_first;
    bool transposes_second;
} Call;

extern Call call;

// Calls a function by its polymorphic name or by its own.
#define EITHER(generic, specific, ...) \
    (call.is_generic ? generic(__VA_ARGS__) : specific(__VA_ARGS__))

// For the calls that set a case up, which no library may refuse.
#define MUST(expression) must(expression, __FILE__, __LINE__)
void must(GrB_Info info, const char *file, int line);

// Zeroed, and never null.
void *allocate(size_t count, size_t size);

uint64_t below(uint64_t bound);
bool one_in(uint64_t chances);

void begin_call(uint64_t seed, uint64_t number);
void end_call(void);
GrB_Index pick_size(void);
// True at most once in a call, at the place where it is to go wrong in this way.
bool makes_fault(Fault fault);
// The pointer, or null if that is the call's fault.
void *or_null(void *pointer);
// An index that is below the size, unless that is the call's fault or the size is 0.
GrB_Index pick_index(GrB_Index size);

#endif
