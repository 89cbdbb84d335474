// Lists every predefined operator, monoid and semiring.

#include "operators.h"

#define LIST(kind, field, object, Z, X, Y, with) \
    list_operator((Operator){.name = #object,    \
                             .class = kind,      \
                             .field = object,    \
                             .z = TYPE_##Z,      \
                             .x = TYPE_##X,      \
                             .y = TYPE_##Y,      \
                             .traits = with})
#define LIST_UNARY(name, T, with) LIST(UNARY, unary, GrB_##name, T, T, T, with)
#define LIST_BINARY(name, T, with) LIST(BINARY, binary, GrB_##name, T, T, T, with)
#define LIST_COMPARISON(name, T) LIST(BINARY, binary, GrB_##name, BOOL, T, T, ORDERED)
#define LIST_FILTER(name, T) LIST(INDEX_UNARY, index_unary, GrB_##name, BOOL, T, T, PLAIN)
#define LIST_POSITIONAL(name, Z, Y, with) \
    LIST(INDEX_UNARY, index_unary, GrB_##name, Z, Y, Y, IGNORES_OPERAND | (with))
#define LIST_SEMIRING(name, T, with) \
    LIST(SEMIRING, semiring, GrB_##name##_SEMIRING_##T, T, T, T, with)
#define LIST_MONOID(name_, op, T, with)                          \
    list_operator((Operator){.name = #name_ "_MONOID_" #T,       \
                             .class = MONOID,                    \
                             .monoid = GrB_##name_##_MONOID_##T, \
                             .binary = GrB_##op,                 \
                             .z = TYPE_##T,                      \
                             .x = TYPE_##T,                      \
                             .y = TYPE_##T,                      \
                             .traits = with})

#define FOR_EVERY_TYPE(T, ctype)                         \
    LIST_UNARY(IDENTITY_##T, T, PLAIN);                  \
    LIST_UNARY(ABS_##T, T, PLAIN);                       \
    LIST_UNARY(AINV_##T, T, NEGATES);                    \
    LIST_BINARY(ONEB_##T, T, IGNORES_OPERAND | ORDERED); \
    LIST_BINARY(FIRST_##T, T, IGNORES_OPERAND);          \
    LIST_BINARY(SECOND_##T, T, IGNORES_OPERAND);         \
    LIST_BINARY(MIN_##T, T, PLAIN);                      \
    LIST_BINARY(MAX_##T, T, PLAIN);                      \
    LIST_BINARY(PLUS_##T, T, PLAIN);                     \
    LIST_BINARY(MINUS_##T, T, NEGATES | ORDERED);        \
    LIST_BINARY(TIMES_##T, T, MULTIPLIES);               \
    LIST_BINARY(DIV_##T, T, DIVIDES | ORDERED);          \
    LIST_COMPARISON(EQ_##T, T);                          \
    LIST_COMPARISON(NE_##T, T);                          \
    LIST_COMPARISON(GT_##T, T);                          \
    LIST_COMPARISON(LT_##T, T);                          \
    LIST_COMPARISON(GE_##T, T);                          \
    LIST_COMPARISON(LE_##T, T);                          \
    LIST_FILTER(VALUEEQ_##T, T);                         \
    LIST_FILTER(VALUENE_##T, T);                         \
    LIST_FILTER(VALUEGT_##T, T);                         \
    LIST_FILTER(VALUELT_##T, T);                         \
    LIST_FILTER(VALUEGE_##T, T);                         \
    LIST_FILTER(VALUELE_##T, T);

#define FOR_INTEGERS(T, ctype)        \
    LIST_UNARY(BNOT_##T, T, NEGATES); \
    LIST_BINARY(BOR_##T, T, PLAIN);   \
    LIST_BINARY(BAND_##T, T, PLAIN);  \
    LIST_BINARY(BXOR_##T, T, PLAIN);  \
    LIST_BINARY(BXNOR_##T, T, NEGATES);

#define FOR_FLOATS(T, ctype) LIST_UNARY(MINV_##T, T, DIVIDES);

#define FOR_NUMBERS(T, ctype)                      \
    LIST_MONOID(PLUS, PLUS_##T, T, PLAIN);         \
    LIST_MONOID(TIMES, TIMES_##T, T, MULTIPLIES);  \
    LIST_MONOID(MIN, MIN_##T, T, PLAIN);           \
    LIST_MONOID(MAX, MAX_##T, T, PLAIN);           \
    LIST_SEMIRING(PLUS_TIMES, T, PLAIN);           \
    LIST_SEMIRING(PLUS_MIN, T, PLAIN);             \
    LIST_SEMIRING(MIN_PLUS, T, PLAIN);             \
    LIST_SEMIRING(MIN_TIMES, T, PLAIN);            \
    LIST_SEMIRING(MIN_MAX, T, PLAIN);              \
    LIST_SEMIRING(MIN_FIRST, T, IGNORES_OPERAND);  \
    LIST_SEMIRING(MIN_SECOND, T, IGNORES_OPERAND); \
    LIST_SEMIRING(MAX_PLUS, T, PLAIN);             \
    LIST_SEMIRING(MAX_TIMES, T, PLAIN);            \
    LIST_SEMIRING(MAX_MIN, T, PLAIN);              \
    LIST_SEMIRING(MAX_FIRST, T, IGNORES_OPERAND);  \
    LIST_SEMIRING(MAX_SECOND, T, IGNORES_OPERAND);

static void list_logical(void) {
    LIST_UNARY(LNOT, BOOL, PLAIN);
    LIST_BINARY(LOR, BOOL, PLAIN);
    LIST_BINARY(LAND, BOOL, PLAIN);
    LIST_BINARY(LXOR, BOOL, PLAIN);
    LIST_BINARY(LXNOR, BOOL, PLAIN);
    LIST_MONOID(LOR, LOR, BOOL, PLAIN);
    LIST_MONOID(LAND, LAND, BOOL, PLAIN);
    LIST_MONOID(LXOR, LXOR, BOOL, PLAIN);
    LIST_MONOID(LXNOR, LXNOR, BOOL, PLAIN);
    LIST_SEMIRING(LOR_LAND, BOOL, PLAIN);
    LIST_SEMIRING(LAND_LOR, BOOL, PLAIN);
    LIST_SEMIRING(LXOR_LAND, BOOL, PLAIN);
    LIST_SEMIRING(LXNOR_LOR, BOOL, PLAIN);
}

static void list_positional(void) {
    LIST_POSITIONAL(ROWINDEX_INT32, INT32, INT32, PLAIN);
    LIST_POSITIONAL(ROWINDEX_INT64, INT64, INT64, PLAIN);
    LIST_POSITIONAL(COLINDEX_INT32, INT32, INT32, READS_COLUMN);
    LIST_POSITIONAL(COLINDEX_INT64, INT64, INT64, READS_COLUMN);
    // SuiteSparse's DIAGINDEX subtracts the bound that the standard adds, so border/ tests it.
    LIST_POSITIONAL(TRIL, BOOL, INT64, READS_COLUMN);
    LIST_POSITIONAL(TRIU, BOOL, INT64, READS_COLUMN);
    LIST_POSITIONAL(DIAG, BOOL, INT64, READS_COLUMN);
    LIST_POSITIONAL(OFFDIAG, BOOL, INT64, READS_COLUMN);
    LIST_POSITIONAL(COLLE, BOOL, INT64, READS_COLUMN);
    LIST_POSITIONAL(COLGT, BOOL, INT64, READS_COLUMN);
    LIST_POSITIONAL(ROWLE, BOOL, INT64, PLAIN);
    LIST_POSITIONAL(ROWGT, BOOL, INT64, PLAIN);
}

void list_predefined_operators(void) {
    BUILT_IN_TYPES(FOR_EVERY_TYPE)
    INTEGER_TYPES(FOR_INTEGERS)
    FLOAT_TYPES(FOR_FLOATS)
    NUMBER_TYPES(FOR_NUMBERS)
    list_logical();
    list_positional();
}
