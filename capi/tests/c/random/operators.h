// The operators that calls draw from. Picking one prints its name, and sets the range of values
// that it needs, so it comes before the operands.

#ifndef OPERATORS_H
#define OPERATORS_H

#include "call.h"

typedef enum { UNARY, BINARY, INDEX_UNARY, MONOID, SEMIRING } Class;

typedef enum {
    PLAIN = 0,
    // May give a negative result from values that are not.
    NEGATES = 1,
    DIVIDES = 2,
    MULTIPLIES = 4,
    // SuiteSparse does not check the domain of an operand that is not read.
    IGNORES_OPERAND = 8,
    // The standard defines it for matrices alone.
    READS_COLUMN = 16,
    // Depends on the order of its operands, or on their grouping.
    ORDERED = 32,
    USERS = 64,
} Trait;

typedef struct {
    const char *name;
    Class class;
    Type z;
    Type x;
    Type y;
    unsigned traits;
    GrB_UnaryOp unary;
    // For a monoid, its operator.
    GrB_BinaryOp binary;
    GrB_IndexUnaryOp index_unary;
    GrB_Monoid monoid;
    GrB_Semiring semiring;
} Operator;

void list_operator(Operator op);
void list_predefined_operators(void);
void list_user_operators(void);
// Frees the users' operators, and their type.
void free_operators(void);
// Frees the semiring that was made for this call, if any was.
void free_own_semiring(void);

// One that has none of the barred traits.
Operator pick_operator(Class class, unsigned barred);
// One whose three domains are the same.
Operator pick_closed_operator(unsigned barred);
// Often null.
GrB_BinaryOp pick_accumulator(Type type);

#endif
