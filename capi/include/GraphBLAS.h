/* The GraphBLAS C API, version 2.1, as warpblas implements it. Link with -lwarpblas_grb. */

#ifndef GRAPHBLAS_H
#define GRAPHBLAS_H

/* Programs such as LAGraph count on having these. */
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GRB_VERSION 2
#define GRB_SUBVERSION 1

typedef uint64_t GrB_Index;

/* A side has at most one more position than this. The number of entries has no such limit. */
#define GrB_INDEX_MAX ((GrB_Index)0xfffffffe)

#define GrB_NULL NULL
#define GrB_INVALID_HANDLE NULL

/* The room that GxB_Matrix_type_name and its kin need. */
#define GxB_MAX_NAME_LEN 128

typedef struct warpblas_Global *GrB_Global;
typedef struct warpblas_Type *GrB_Type;
typedef struct warpblas_UnaryOp *GrB_UnaryOp;
typedef struct warpblas_BinaryOp *GrB_BinaryOp;
typedef struct warpblas_IndexUnaryOp *GrB_IndexUnaryOp;
typedef struct warpblas_Monoid *GrB_Monoid;
typedef struct warpblas_Semiring *GrB_Semiring;
typedef struct warpblas_Descriptor *GrB_Descriptor;
typedef struct warpblas_Scalar *GrB_Scalar;
typedef struct warpblas_Vector *GrB_Vector;
typedef struct warpblas_Matrix *GrB_Matrix;

/* Users' functions. Many threads may call one at once, and it must not call this library. */
typedef void (*warpblas_unary_function)(void *z, const void *x);
typedef void (*warpblas_binary_function)(void *z, const void *x, const void *y);
typedef void (*warpblas_index_unary_function)(void *z, const void *x, GrB_Index i, GrB_Index j,
                                              const void *y);

typedef enum {
    GrB_SUCCESS = 0,
    GrB_NO_VALUE = 1,
    GrB_UNINITIALIZED_OBJECT = -1,
    GrB_NULL_POINTER = -2,
    GrB_INVALID_VALUE = -3,
    GrB_INVALID_INDEX = -4,
    GrB_DOMAIN_MISMATCH = -5,
    GrB_DIMENSION_MISMATCH = -6,
    GrB_OUTPUT_NOT_EMPTY = -7,
    GrB_NOT_IMPLEMENTED = -8,
    GrB_ALREADY_SET = -9,
    GrB_PANIC = -101,
    GrB_OUT_OF_MEMORY = -102,
    GrB_INSUFFICIENT_SPACE = -103,
    GrB_INVALID_OBJECT = -104,
    GrB_INDEX_OUT_OF_BOUNDS = -105,
    GrB_EMPTY_OBJECT = -106
} GrB_Info;

typedef enum { GrB_NONBLOCKING = 0, GrB_BLOCKING = 1 } GrB_Mode;

typedef enum { GrB_COMPLETE = 0, GrB_MATERIALIZE = 1 } GrB_WaitMode;

typedef enum { GrB_CSR_FORMAT = 0, GrB_CSC_FORMAT = 1, GrB_COO_FORMAT = 2 } GrB_Format;

typedef enum { GrB_ROWMAJOR = 0, GrB_COLMAJOR = 1, GrB_BOTH = 2, GrB_UNKNOWN = 3 } GrB_Orientation;

typedef enum { GrB_OUTP = 0, GrB_MASK = 1, GrB_INP0 = 2, GrB_INP1 = 3 } GrB_Desc_Field;

typedef enum {
    GrB_DEFAULT = 0,
    GrB_REPLACE = 1,
    GrB_COMP = 2,
    GrB_TRAN = 3,
    GrB_STRUCTURE = 4,
    GrB_COMP_STRUCTURE = 6
} GrB_Desc_Value;

typedef enum {
    GrB_UDT_CODE = 0,
    GrB_BOOL_CODE = 1,
    GrB_INT8_CODE = 2,
    GrB_UINT8_CODE = 3,
    GrB_INT16_CODE = 4,
    GrB_UINT16_CODE = 5,
    GrB_INT32_CODE = 6,
    GrB_UINT32_CODE = 7,
    GrB_INT64_CODE = 8,
    GrB_UINT64_CODE = 9,
    GrB_FP32_CODE = 10,
    GrB_FP64_CODE = 11
} GrB_Type_Code;

typedef enum {
    GrB_OUTP_FIELD = 0,
    GrB_MASK_FIELD = 1,
    GrB_INP0_FIELD = 2,
    GrB_INP1_FIELD = 3,
    GrB_NAME = 10,
    GrB_LIBRARY_VER_MAJOR = 11,
    GrB_LIBRARY_VER_MINOR = 12,
    GrB_LIBRARY_VER_PATCH = 13,
    GrB_API_VER_MAJOR = 14,
    GrB_API_VER_MINOR = 15,
    GrB_API_VER_PATCH = 16,
    GrB_BLOCKING_MODE = 17,
    GrB_STORAGE_ORIENTATION_HINT = 100,
    GrB_EL_TYPE_CODE = 102,
    GrB_INP0_TYPE_CODE = 103,
    GrB_INP1_TYPE_CODE = 104,
    GrB_OUTP_TYPE_CODE = 105,
    GrB_EL_TYPE_STRING = 106,
    GrB_INP0_TYPE_STRING = 107,
    GrB_INP1_TYPE_STRING = 108,
    GrB_OUTP_TYPE_STRING = 109,
    GrB_SIZE = 110
} GrB_Field;

extern const GrB_Index *const GrB_ALL;

#include "warpblas/declarations.h"

#ifdef __cplusplus
}
#elif __STDC_VERSION__ >= 201112L
#include "warpblas/generic.h"
#endif

#endif
