// A user's operator is given pointers as aligned as its type may need. GrB_Type_new is told only
// the size.

#include "border.h"

enum { SIZE = 7, ALIGNMENT = 16 };

typedef struct {
    _Alignas(ALIGNMENT) double parts[6];
} Wide;

static double read_wide(const void *pointer) {
    CHECK((uintptr_t)pointer % ALIGNMENT == 0);
    double first;
    memcpy(&first, pointer, sizeof first);
    return first;
}

static void write_wide(void *pointer, double first) {
    CHECK((uintptr_t)pointer % ALIGNMENT == 0);
    Wide wide = {{first}};
    memcpy(pointer, &wide, sizeof wide);
}

static void negate(void *z, const void *x) { write_wide(z, -read_wide(x)); }

static void add(void *z, const void *x, const void *y) {
    write_wide(z, read_wide(x) + read_wide(y));
}

static void is_below(void *z, const void *x, GrB_Index i, GrB_Index j, const void *y) {
    (void)i;
    (void)j;
    *(bool *)z = read_wide(x) < read_wide(y);
}

void test_alignment(void) {
    GrB_Type type = NULL;
    GrB_UnaryOp minus = NULL;
    GrB_BinaryOp plus = NULL;
    GrB_IndexUnaryOp below = NULL;
    GrB_Monoid sum = NULL;
    GrB_Semiring semiring = NULL;
    Wide zero = {{0}};
    Wide one = {{1}};
    OK(GrB_Type_new(&type, sizeof(Wide)));
    OK(GrB_UnaryOp_new(&minus, negate, type, type));
    OK(GrB_BinaryOp_new(&plus, add, type, type, type));
    OK(GrB_IndexUnaryOp_new(&below, is_below, GrB_BOOL, type, type));
    OK(GrB_Monoid_new_UDT(&sum, plus, &zero));
    OK(GrB_Semiring_new(&semiring, sum, plus));

    // The comments give the value of every entry.
    GrB_Matrix a = NULL;
    OK(GrB_Matrix_new(&a, type, SIZE, SIZE));
    GrB_Index twice[2] = {0, 0};
    Wide ones[2] = {one, one};
    OK(GrB_Matrix_build_UDT(a, twice, twice, ones, 2, plus));
    OK(GrB_Matrix_assign_UDT(a, NULL, NULL, &one, GrB_ALL, SIZE, GrB_ALL, SIZE, NULL)); // 1
    OK(GrB_Matrix_setElement_UDT(a, &one, 1, 2));
    OK(GrB_mxm(a, NULL, plus, semiring, a, a, NULL));                         // 15
    OK(GrB_Matrix_eWiseAdd_BinaryOp(a, NULL, NULL, plus, a, a, GrB_DESC_T0)); // 30
    OK(GrB_Matrix_apply_BinaryOp1st_UDT(a, NULL, NULL, plus, &one, a, NULL)); // 31
    OK(GrB_Matrix_apply(a, NULL, NULL, minus, a, NULL));                      // -31
    OK(GrB_Matrix_select_UDT(a, NULL, NULL, below, a, &zero, NULL));
    Wide total = one;
    OK(GrB_Matrix_reduce_UDT(&total, plus, sum, a, NULL));
    CHECK(total.parts[0] == 1 - 31 * SIZE * SIZE);

    OK(GrB_free(&a));
    OK(GrB_free(&semiring));
    OK(GrB_free(&sum));
    OK(GrB_free(&below));
    OK(GrB_free(&plus));
    OK(GrB_free(&minus));
    OK(GrB_free(&type));
}
