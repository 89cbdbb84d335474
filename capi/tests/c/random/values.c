// Draws values so small and exact that neither the order of a sum nor a cast can be in doubt.

#include <inttypes.h>

#include "call.h"

GrB_Type type_handle(Type type) {
#define X(T, ctype) GrB_##T,
    const GrB_Type handles[] = {BUILT_IN_TYPES(X) pair_type};
#undef X
    return handles[type];
}

const char *type_name(Type type) {
#define X(T, ctype) #T,
    static const char *const names[] = {ALL_TYPES(X)};
#undef X
    return names[type];
}

size_t type_size(Type type) {
#define X(T, ctype) sizeof(ctype),
    static const size_t sizes[] = {BUILT_IN_TYPES(X) sizeof(Pair)};
#undef X
    return sizes[type];
}

static bool is_float(Type type) { return type == TYPE_FP32 || type == TYPE_FP64; }

bool is_in_family(Type type) {
    switch (call.family) {
    case FAMILY_INTEGRAL:
        return !is_float(type);
    case FAMILY_SIGNED:
        return is_float(type) || type == TYPE_BOOL || type == TYPE_INT16 || type == TYPE_INT32 ||
               type == TYPE_INT64;
    default:
        return type != TYPE_UDT;
    }
}

bool are_compatible(Type first, Type second) {
    return (first == TYPE_UDT) == (second == TYPE_UDT);
}

Type pick_type(void) {
    Type type;
    do {
        type = (Type)below(TYPE_COUNT);
    } while (!is_in_family(type));
    return type;
}

Type pick_compatible(Type type) {
    if (is_in_family(type) && one_in(2)) {
        return type;
    }
    Type other;
    do {
        other = pick_type();
    } while (type != TYPE_UDT && other == TYPE_UDT);
    return type == TYPE_UDT ? TYPE_UDT : other;
}

Value value_of(Type type, double number) {
    Value value;
    memset(&value, 0, sizeof value);
    value.type = type;
    int64_t whole = (int64_t)number;
    switch (type) {
#define X(T, ctype)                                                   \
    case TYPE_##T:                                                    \
        value.as_##T = is_float(type) ? (ctype)number : (ctype)whole; \
        break;
        BUILT_IN_TYPES(X)
#undef X
    default:
        value.as_UDT = (Pair){.left = (uint16_t)(whole + 3), .right = (uint16_t)(whole * whole)};
    }
    return value;
}

Value value_at(Type type, const void *array, size_t position) {
    Value value = value_of(type, 0);
    memcpy(argument_UDT(&value), (const char *)array + position * type_size(type), type_size(type));
    return value;
}

static double pick_magnitude(void) {
    if (call.range == RANGE_DIVISORS) {
        return 1 + (double)below(2);
    }
    if (call.range == RANGE_FACTORS) {
        bool is_two = call.twos_left > 0 && one_in(3);
        call.twos_left -= is_two;
        return is_two ? 2 : 1;
    }
    switch (call.family) {
    case FAMILY_INTEGRAL: {
        // The large ones wrap in the narrow types.
        static const double large[] = {100, 255, 256, 1000};
        return one_in(12) ? large[below(4)] : (double)below(4);
    }
    case FAMILY_SIGNED:
        return (double)below(7) / 2;
    default:
        return (double)below(5) / 2;
    }
}

Value pick_value(Type type) {
    double magnitude = pick_magnitude();
    bool is_negative = call.family != FAMILY_NONNEGATIVE && magnitude > 0 && one_in(3);
    return value_of(type, is_negative ? -magnitude : magnitude);
}

void *pick_values(Type type, size_t count) {
    char *array = allocate(count, type_size(type));
    for (size_t position = 0; position < count; position++) {
        Value value = pick_value(type);
        memcpy(array + position * type_size(type), argument_UDT(&value), type_size(type));
    }
    return array;
}

static double number_of(Value value) {
    switch (value.type) {
#define X(T, ctype) \
    case TYPE_##T:  \
        return (double)value.as_##T;
        BUILT_IN_TYPES(X)
#undef X
    default:
        return 0;
    }
}

bool is_tame(Value value) {
    double halves = 2 * number_of(value);
    return halves >= -6 && halves <= 6 && halves == (int)halves;
}

void print_value(Value value) {
    if (value.type == TYPE_UDT) {
        printf("<%d,%d,%d>", value.as_UDT.left, value.as_UDT.right, value.as_UDT.steps);
    } else if (value.type == TYPE_INT64) {
        printf("%" PRId64, value.as_INT64);
    } else if (value.type == TYPE_UINT64) {
        printf("%" PRIu64, value.as_UINT64);
    } else {
        // Adding zero drops the sign of -0, which depends on the order of the terms.
        printf("%.17g", number_of(value) + 0.0);
    }
}
