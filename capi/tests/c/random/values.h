// The types that calls draw from, and values of them.

#ifndef VALUES_H
#define VALUES_H

#include <GraphBLAS.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Each list calls X with a suffix of the standard's names, and the C type.
#define INTEGER_TYPES(X) \
    X(INT8, int8_t)      \
    X(UINT8, uint8_t)    \
    X(INT16, int16_t)    \
    X(UINT16, uint16_t)  \
    X(INT32, int32_t)    \
    X(UINT32, uint32_t)  \
    X(INT64, int64_t)    \
    X(UINT64, uint64_t)
#define FLOAT_TYPES(X) X(FP32, float) X(FP64, double)
#define NUMBER_TYPES(X) INTEGER_TYPES(X) FLOAT_TYPES(X)
#define BUILT_IN_TYPES(X) X(BOOL, bool) NUMBER_TYPES(X)
#define ALL_TYPES(X) BUILT_IN_TYPES(X) X(UDT, void)

#define X(T, ctype) TYPE_##T,
typedef enum { ALL_TYPES(X) TYPE_COUNT } Type;
#undef X

// The user-defined type. Its size is that of no built-in type.
typedef struct {
    uint16_t left;
    uint16_t right;
    uint16_t steps;
} Pair;

extern GrB_Type pair_type;

typedef struct {
#define X(T, ctype) ctype as_##T;
    union {
        BUILT_IN_TYPES(X)
        Pair as_UDT;
    };
#undef X
    Type type;
} Value;

// argument_T gives a value as the functions with that suffix take it.
#define X(T, ctype) \
    static inline ctype argument_##T(Value *value) { return value->as_##T; }
BUILT_IN_TYPES(X)
#undef X
static inline void *argument_UDT(Value *value) { return &value->as_UDT; }

GrB_Type type_handle(Type type);
const char *type_name(Type type);
size_t type_size(Type type);

bool is_in_family(Type type);
Type pick_type(void);
// A type that casts to and from the given one.
Type pick_compatible(Type type);
bool are_compatible(Type first, Type second);

Value value_of(Type type, double number);
Value value_at(Type type, const void *array, size_t position);
Value pick_value(Type type);
// An array for the caller to free.
void *pick_values(Type type, size_t count);
// Whether a result is as small and exact as the values that are drawn, so fit to use again.
bool is_tame(Value value);
void print_value(Value value);

#endif
