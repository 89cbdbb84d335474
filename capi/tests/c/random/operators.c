#include "operators.h"

static Operator operators[1024];
static size_t operator_count;
static GrB_Semiring own_semiring;

void list_operator(Operator op) { operators[operator_count++] = op; }

void free_operators(void) {
    // Last first, since a monoid or a semiring refers to its operators.
    while (operator_count > 0) {
        Operator *op = &operators[--operator_count];
        if (!(op->traits & USERS)) {
            continue;
        }
        MUST(GrB_free(&op->semiring));
        MUST(GrB_free(&op->monoid));
        MUST(GrB_free(&op->unary));
        MUST(GrB_free(&op->index_unary));
        if (op->class == BINARY) {
            MUST(GrB_free(&op->binary));
        }
    }
    MUST(GrB_free(&pair_type));
}

void free_own_semiring(void) { MUST(GrB_free(&own_semiring)); }

static bool suits_call(const Operator *op, unsigned barred) {
    if (call.family == FAMILY_NONNEGATIVE) {
        barred |= NEGATES;
    }
    if (call.fault == FAULT_DOMAIN) {
        barred |= IGNORES_OPERAND;
    }
    return !(op->traits & barred) && is_in_family(op->z) && is_in_family(op->x) &&
           is_in_family(op->y);
}

static Operator draw(Class class, unsigned barred) {
    // Users' operators are few, and positional ones have no variant for each type.
    unsigned wanted = one_in(5) ? USERS : PLAIN;
    if (class == INDEX_UNARY && one_in(3)) {
        wanted = IGNORES_OPERAND;
    }
    for (int tries = 0;; tries++) {
        const Operator *op = &operators[below(operator_count)];
        bool is_wanted = (op->traits & wanted) == wanted || tries > 2000;
        if (op->class == class && is_wanted && suits_call(op, barred)) {
            return *op;
        }
    }
}

static Operator adopt(Operator op) {
    printf(" %s", op.name);
    if (op.traits & DIVIDES) {
        call.range = RANGE_DIVISORS;
    } else if (op.traits & MULTIPLIES) {
        call.range = RANGE_FACTORS;
    }
    return op;
}

// Joins any monoid with any operator that gives its type.
static Operator new_semiring(unsigned barred) {
    // A product of many terms would round, or leave an integer's range.
    unsigned barred_sums = call.family == FAMILY_INTEGRAL ? PLAIN : MULTIPLIES;
    Operator add = draw(MONOID, barred_sums);
    Operator multiply;
    do {
        multiply = draw(BINARY, barred);
    } while (multiply.z != add.z);
    MUST(GrB_Semiring_new(&own_semiring, add.monoid, multiply.binary));
    printf(" %s of", add.name);
    multiply.class = SEMIRING;
    multiply.semiring = own_semiring;
    return multiply;
}

Operator pick_operator(Class class, unsigned barred) {
    Operator op = class == SEMIRING && one_in(2) ? new_semiring(barred) : draw(class, barred);
    if (class != MONOID) {
        op.traits &= ~(unsigned)MULTIPLIES;
    }
    return adopt(op);
}

Operator pick_closed_operator(unsigned barred) {
    Operator op;
    do {
        op = draw(BINARY, barred);
    } while (op.x != op.z || op.y != op.z);
    return adopt(op);
}

GrB_BinaryOp pick_accumulator(Type type) {
    if (one_in(2) || (type == TYPE_UDT && !is_in_family(type))) {
        return GrB_NULL;
    }
    Operator op;
    do {
        // A result may be zero, so nothing is divided by it.
        op = draw(BINARY, DIVIDES);
    } while (!are_compatible(op.z, type) || !are_compatible(op.x, type) ||
             !are_compatible(op.y, type));
    printf(" accum=%s", op.name);
    return op.binary;
}
