// A user's type, and operators on it and on built-in types. Their domains differ, and most are not
// symmetric, so that a missed cast or swapped operands show.

#include "operators.h"

GrB_Type pair_type;

static void pair_swap(void *z, const void *x) {
    Pair pair = *(const Pair *)x;
    *(Pair *)z = (Pair){pair.right, pair.left, (uint16_t)(pair.steps + 1)};
}

static void pair_of(void *z, const void *x) {
    *(Pair *)z = (Pair){(uint16_t)(*(const int32_t *)x), 7, 0};
}

static void pair_gap(void *z, const void *x) {
    const Pair *pair = x;
    *(int64_t *)z = pair->left - pair->right;
}

static void add_half(void *z, const void *x) { *(double *)z = *(const float *)x + 0.5; }

static void pair_add(void *z, const void *x, const void *y) {
    const Pair *a = x;
    const Pair *b = y;
    *(Pair *)z = (Pair){(uint16_t)(a->left + b->left), (uint16_t)(a->right ^ b->right),
                        (uint16_t)(a->steps + b->steps)};
}

static void pair_cross(void *z, const void *x, const void *y) {
    const Pair *a = x;
    const Pair *b = y;
    *(Pair *)z = (Pair){a->right, b->left, (uint16_t)(a->steps + 2 * b->steps + 1)};
}

static void pair_shift(void *z, const void *x, const void *y) {
    Pair pair = *(const Pair *)x;
    pair.left = (uint16_t)(pair.left + *(const int16_t *)y);
    *(Pair *)z = pair;
}

static void pair_join(void *z, const void *x, const void *y) {
    *(Pair *)z = (Pair){(uint16_t)(*(const int8_t *)x), *(const uint16_t *)y, 1};
}

static void pair_less(void *z, const void *x, const void *y) {
    *(bool *)z = ((const Pair *)x)->left < ((const Pair *)y)->right;
}

static void twice_less(void *z, const void *x, const void *y) {
    *(int64_t *)z = 2 * (int64_t)(*(const int32_t *)x) - *(const int16_t *)y;
}

static void real_add(void *z, const void *x, const void *y) {
    *(double *)z = *(const double *)x + *(const double *)y;
}

static void real_less(void *z, const void *x, const void *y) {
    *(double *)z = *(const float *)x - *(const double *)y;
}

static void pair_place(void *z, const void *x, GrB_Index i, GrB_Index j, const void *y) {
    const Pair *a = x;
    const Pair *b = y;
    *(Pair *)z = (Pair){(uint16_t)(a->left + i), (uint16_t)(b->right + j), a->steps};
}

static void pair_keep(void *z, const void *x, GrB_Index i, GrB_Index j, const void *y) {
    *(bool *)z = (((const Pair *)x)->left + i + 2 * j + *(const uint8_t *)y) % 3 != 0;
}

static void checker(void *z, const void *x, GrB_Index i, GrB_Index j, const void *y) {
    *(int32_t *)z = (i + 2 * j) % 3 == 0 ? *(const int16_t *)x : *(const int32_t *)y;
}

static Operator describe(Class class, const char *name, Type z, Type x, Type y, unsigned traits) {
    return (Operator){
        .name = name, .class = class, .z = z, .x = x, .y = y, .traits = USERS | traits};
}

static void list_unary(const char *name, void (*function)(void *, const void *), Type z, Type x) {
    Operator op = describe(UNARY, name, z, x, x, PLAIN);
    MUST(GrB_UnaryOp_new(&op.unary, function, type_handle(z), type_handle(x)));
    list_operator(op);
}

typedef void BinaryFunction(void *, const void *, const void *);

static Operator list_binary(const char *name, BinaryFunction *function, Type z, Type x, Type y,
                            unsigned traits) {
    Operator op = describe(BINARY, name, z, x, y, traits);
    MUST(GrB_BinaryOp_new(&op.binary, function, type_handle(z), type_handle(x), type_handle(y)));
    list_operator(op);
    return op;
}

typedef void IndexFunction(void *, const void *, GrB_Index, GrB_Index, const void *);

static void list_index_unary(const char *name, IndexFunction *function, Type z, Type x, Type y) {
    Operator op = describe(INDEX_UNARY, name, z, x, y, PLAIN);
    MUST(GrB_IndexUnaryOp_new(&op.index_unary, function, type_handle(z), type_handle(x),
                              type_handle(y)));
    list_operator(op);
}

static GrB_Monoid list_monoid(const char *name, GrB_BinaryOp add, Value identity) {
    Operator op = describe(MONOID, name, identity.type, identity.type, identity.type, PLAIN);
    switch (identity.type) {
#define X(T, ctype)                                                     \
    case TYPE_##T:                                                      \
        MUST(GrB_Monoid_new(&op.monoid, add, argument_##T(&identity))); \
        break;
        ALL_TYPES(X)
#undef X
    default:
        abort();
    }
    list_operator(op);
    return op.monoid;
}

static void list_semiring(const char *name, GrB_Monoid add, Operator multiply) {
    Operator op = describe(SEMIRING, name, multiply.z, multiply.x, multiply.y, multiply.traits);
    MUST(GrB_Semiring_new(&op.semiring, add, multiply.binary));
    list_operator(op);
}

#define NAMED(function) #function, function

void list_user_operators(void) {
    MUST(GrB_Type_new(&pair_type, sizeof(Pair)));

    list_unary(NAMED(pair_swap), TYPE_UDT, TYPE_UDT);
    list_unary(NAMED(pair_of), TYPE_UDT, TYPE_INT32);
    list_unary(NAMED(pair_gap), TYPE_INT64, TYPE_UDT);
    list_unary(NAMED(add_half), TYPE_FP64, TYPE_FP32);

    Operator add = list_binary(NAMED(pair_add), TYPE_UDT, TYPE_UDT, TYPE_UDT, PLAIN);
    Operator cross = list_binary(NAMED(pair_cross), TYPE_UDT, TYPE_UDT, TYPE_UDT, ORDERED);
    Operator shift = list_binary(NAMED(pair_shift), TYPE_UDT, TYPE_UDT, TYPE_INT16, ORDERED);
    Operator join = list_binary(NAMED(pair_join), TYPE_UDT, TYPE_INT8, TYPE_UINT16, ORDERED);
    Operator sum = list_binary(NAMED(real_add), TYPE_FP64, TYPE_FP64, TYPE_FP64, PLAIN);
    Operator less = list_binary(NAMED(real_less), TYPE_FP64, TYPE_FP32, TYPE_FP64, NEGATES);
    list_binary(NAMED(pair_less), TYPE_BOOL, TYPE_UDT, TYPE_UDT, ORDERED);
    list_binary(NAMED(twice_less), TYPE_INT64, TYPE_INT32, TYPE_INT16, NEGATES);

    list_index_unary(NAMED(pair_place), TYPE_UDT, TYPE_UDT, TYPE_UDT);
    list_index_unary(NAMED(pair_keep), TYPE_BOOL, TYPE_UDT, TYPE_UINT8);
    list_index_unary(NAMED(checker), TYPE_INT32, TYPE_INT16, TYPE_INT32);

    Value no_pair = {.type = TYPE_UDT, .as_UDT = {0, 0, 0}};
    GrB_Monoid pair_sum = list_monoid("pair_sum", add.binary, no_pair);
    GrB_Monoid real_sum = list_monoid("real_sum", sum.binary, value_of(TYPE_FP64, 0));
    list_monoid("any_bits", GrB_BOR_UINT8, value_of(TYPE_UINT8, 0));
    list_monoid("all_bits", GrB_BAND_INT16, value_of(TYPE_INT16, -1));
    list_monoid("odd_bits", GrB_BXOR_UINT64, value_of(TYPE_UINT64, 0));
    list_monoid("own_plus", GrB_PLUS_INT32, value_of(TYPE_INT32, 0));

    list_semiring("pair_sum_cross", pair_sum, cross);
    list_semiring("pair_sum_shift", pair_sum, shift);
    list_semiring("pair_sum_join", pair_sum, join);
    list_semiring("real_sum_less", real_sum, less);
}
