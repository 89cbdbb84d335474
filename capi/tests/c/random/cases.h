// Each case draws the arguments of one call, makes it, and reports it. The second column is how
// often the case is drawn.

#ifndef CASES_H
#define CASES_H

#include "objects.h"

#define CASES(X)           \
    X(mxm, 8)              \
    X(mxv, 4)              \
    X(vxm, 4)              \
    X(kronecker, 3)        \
    X(ewise_add, 6)        \
    X(ewise_mult, 6)       \
    X(transpose, 2)        \
    X(extract, 4)          \
    X(extract_column, 2)   \
    X(assign, 6)           \
    X(assign_row, 2)       \
    X(assign_column, 2)    \
    X(assign_constant, 4)  \
    X(assign_scalar, 3)    \
    X(apply_unary, 4)      \
    X(apply_first, 3)      \
    X(apply_second, 3)     \
    X(apply_index, 4)      \
    X(select, 5)           \
    X(reduce_rows, 3)      \
    X(reduce_to_value, 3)  \
    X(reduce_to_scalar, 3) \
    X(build, 4)            \
    X(set_element, 2)      \
    X(remove_element, 1)   \
    X(extract_element, 2)  \
    X(extract_tuples, 1)   \
    X(resize, 2)           \
    X(clear, 1)            \
    X(dup, 1)              \
    X(diag, 1)             \
    X(import, 2)           \
    X(export, 2)           \
    X(serialize, 1)        \
    X(fields, 1)

#define X(name, weight) void case_##name(void);
CASES(X)
#undef X

static inline Kind vector_or_matrix(void) { return one_in(2) ? VECTOR : MATRIX; }

#endif
