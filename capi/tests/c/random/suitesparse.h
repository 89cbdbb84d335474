// Keeps SuiteSparse away from its defects, and translates where it departs from the standard. On
// any other library these change nothing, so that library meets every case.

#ifndef SUITESPARSE_H
#define SUITESPARSE_H

#include "objects.h"

#ifdef GxB_SUITESPARSE_GRAPHBLAS
#define IS_SUITESPARSE true
#else
#define IS_SUITESPARSE false
#endif

void configure_suitesparse(void);
// Changes how an object is stored, and not what it holds.
void store_plainly(Object *object);
// The code, unless it is the one that SuiteSparse gives in place of the standard's.
GrB_Info translate_code(GrB_Info info, GrB_Info suitesparse, GrB_Info standard);

#endif
