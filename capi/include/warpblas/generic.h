/* The polymorphic names, for GraphBLAS.h. Each picks a function by the types of its arguments.
 *
 * Every branch of a _Generic must compile, whether or not it is taken. So the inner ones have a
 * default, and a wrong argument is caught by the function's own declaration. */

#define WARPBLAS_FIRST(first, ...) first

/* The member of a family that takes this value. Any pointer is to a user's type. */
#define WARPBLAS_VALUE_CASES(family) \
    bool: family##_BOOL, \
    char: family##_INT8, \
    signed char: family##_INT8, \
    short: family##_INT16, \
    int: family##_INT32, \
    long: family##_INT64, \
    long long: family##_INT64, \
    unsigned char: family##_UINT8, \
    unsigned short: family##_UINT16, \
    unsigned int: family##_UINT32, \
    unsigned long: family##_UINT64, \
    unsigned long long: family##_UINT64, \
    float: family##_FP32, \
    double: family##_FP64, \
    default: family##_UDT
#define WARPBLAS_BY_VALUE(x, family) _Generic((x), WARPBLAS_VALUE_CASES(family))
#define WARPBLAS_BY_VALUE_OR_SCALAR(x, family) \
    _Generic((x), GrB_Scalar: family##_Scalar, WARPBLAS_VALUE_CASES(family))

/* The member of a family that takes this pointer. */
#define WARPBLAS_POINTER_CASE(type, function) type *: function, const type *: function
#define WARPBLAS_POINTER_CASES(family) \
    WARPBLAS_POINTER_CASE(bool, family##_BOOL), \
    WARPBLAS_POINTER_CASE(int8_t, family##_INT8), \
    WARPBLAS_POINTER_CASE(int16_t, family##_INT16), \
    WARPBLAS_POINTER_CASE(int32_t, family##_INT32), \
    WARPBLAS_POINTER_CASE(int64_t, family##_INT64), \
    WARPBLAS_POINTER_CASE(uint8_t, family##_UINT8), \
    WARPBLAS_POINTER_CASE(uint16_t, family##_UINT16), \
    WARPBLAS_POINTER_CASE(uint32_t, family##_UINT32), \
    WARPBLAS_POINTER_CASE(uint64_t, family##_UINT64), \
    WARPBLAS_POINTER_CASE(float, family##_FP32), \
    WARPBLAS_POINTER_CASE(double, family##_FP64), \
    default: family##_UDT
#define WARPBLAS_BY_POINTER(x, family) _Generic((x), WARPBLAS_POINTER_CASES(family))
#define WARPBLAS_BY_POINTER_OR_SCALAR(x, family) \
    _Generic((x), GrB_Scalar: family##_Scalar, WARPBLAS_POINTER_CASES(family))

#define WARPBLAS_BY_OPERATOR(op, family) \
    _Generic((op), \
        GrB_Semiring: family##_Semiring, \
        GrB_Monoid: family##_Monoid, \
        default: family##_BinaryOp)

/* Has `pick` choose among the functions of vectors, or of matrices. */
#define WARPBLAS_BY_KIND(object, pick, x, method) \
    _Generic((object), GrB_Vector: pick(x, GrB_Vector_##method), default: pick(x, GrB_Matrix_##method))

/* Has `pick` choose among the methods of each class, whose handle is followed by `star`. */
#define WARPBLAS_CLASS_CASES(star, pick, x) \
    GrB_Type star: pick(x, GrB_Type), \
    GrB_UnaryOp star: pick(x, GrB_UnaryOp), \
    GrB_BinaryOp star: pick(x, GrB_BinaryOp), \
    GrB_IndexUnaryOp star: pick(x, GrB_IndexUnaryOp), \
    GrB_Monoid star: pick(x, GrB_Monoid), \
    GrB_Semiring star: pick(x, GrB_Semiring), \
    GrB_Descriptor star: pick(x, GrB_Descriptor), \
    GrB_Scalar star: pick(x, GrB_Scalar), \
    GrB_Vector star: pick(x, GrB_Vector), \
    GrB_Matrix star: pick(x, GrB_Matrix)

/* Methods of every object. */

#define WARPBLAS_METHOD(method, class) class##method
#define GrB_free(object) _Generic((object), WARPBLAS_CLASS_CASES(*, WARPBLAS_METHOD, _free))(object)
#define GrB_wait(object, mode) \
    _Generic((object), WARPBLAS_CLASS_CASES(, WARPBLAS_METHOD, _wait))(object, mode)
#define GrB_error(error, object) \
    _Generic((object), WARPBLAS_CLASS_CASES(, WARPBLAS_METHOD, _error))(error, object)

#define WARPBLAS_GETTER(value, class) \
    _Generic((value), \
        GrB_Scalar: class##_get_Scalar, \
        char *: class##_get_String, \
        size_t *: class##_get_SIZE, \
        void *: class##_get_VOID, \
        default: class##_get_INT32)
#define GrB_get(object, value, field) \
    _Generic((object), \
        GrB_Global: WARPBLAS_GETTER(value, GrB_Global), \
        WARPBLAS_CLASS_CASES(, WARPBLAS_GETTER, value))(object, value, field)

#define WARPBLAS_SETTER(value, class) \
    _Generic((value), \
        GrB_Scalar: class##_set_Scalar, \
        WARPBLAS_POINTER_CASE(char, class##_set_String), \
        WARPBLAS_POINTER_CASE(void, class##_set_VOID), \
        default: class##_set_INT32)
#define GrB_set(object, value, ...) \
    _Generic((object), \
        GrB_Global: WARPBLAS_SETTER(value, GrB_Global), \
        WARPBLAS_CLASS_CASES(, WARPBLAS_SETTER, value))(object, value, __VA_ARGS__)

/* Methods that take or give values. */

#define GrB_Monoid_new(monoid, op, identity) \
    WARPBLAS_BY_VALUE(identity, GrB_Monoid_new)(monoid, op, identity)

#define GrB_Scalar_setElement(s, x) WARPBLAS_BY_VALUE(x, GrB_Scalar_setElement)(s, x)
#define GrB_Scalar_extractElement(x, s) WARPBLAS_BY_POINTER(x, GrB_Scalar_extractElement)(x, s)

#define GrB_Vector_setElement(w, x, i) \
    WARPBLAS_BY_VALUE_OR_SCALAR(x, GrB_Vector_setElement)(w, x, i)
#define GrB_Vector_extractElement(x, v, i) \
    WARPBLAS_BY_POINTER_OR_SCALAR(x, GrB_Vector_extractElement)(x, v, i)
#define GrB_Vector_build(w, indices, values, ...) \
    WARPBLAS_BY_POINTER(values, GrB_Vector_build)(w, indices, values, __VA_ARGS__)
#define GrB_Vector_extractTuples(indices, values, ...) \
    WARPBLAS_BY_POINTER(values, GrB_Vector_extractTuples)(indices, values, __VA_ARGS__)

#define GrB_Matrix_setElement(C, x, i, j) \
    WARPBLAS_BY_VALUE_OR_SCALAR(x, GrB_Matrix_setElement)(C, x, i, j)
#define GrB_Matrix_extractElement(x, A, i, j) \
    WARPBLAS_BY_POINTER_OR_SCALAR(x, GrB_Matrix_extractElement)(x, A, i, j)
#define GrB_Matrix_build(C, rows, columns, values, ...) \
    WARPBLAS_BY_POINTER(values, GrB_Matrix_build)(C, rows, columns, values, __VA_ARGS__)
#define GrB_Matrix_extractTuples(rows, columns, values, ...) \
    WARPBLAS_BY_POINTER(values, GrB_Matrix_extractTuples)(rows, columns, values, __VA_ARGS__)
#define GrB_Matrix_import(A, d, nrows, ncols, indptr, indices, values, ...) \
    WARPBLAS_BY_POINTER(values, GrB_Matrix_import) \
        (A, d, nrows, ncols, indptr, indices, values, __VA_ARGS__)
#define GrB_Matrix_export(indptr, indices, values, ...) \
    WARPBLAS_BY_POINTER(values, GrB_Matrix_export)(indptr, indices, values, __VA_ARGS__)

#define GxB_print(object, level) \
    _Generic((object), \
        GrB_Scalar: warpblas_Scalar_print, \
        GrB_Vector: warpblas_Vector_print, \
        GrB_Matrix: warpblas_Matrix_print)(object, #object, level)

/* Operations. */

#define GrB_eWiseAdd(C, mask, accum, op, ...) \
    WARPBLAS_BY_KIND(C, WARPBLAS_BY_OPERATOR, op, eWiseAdd)(C, mask, accum, op, __VA_ARGS__)
#define GrB_eWiseMult(C, mask, accum, op, ...) \
    WARPBLAS_BY_KIND(C, WARPBLAS_BY_OPERATOR, op, eWiseMult)(C, mask, accum, op, __VA_ARGS__)
#define GrB_kronecker(C, mask, accum, op, ...) \
    WARPBLAS_BY_OPERATOR(op, GrB_Matrix_kronecker)(C, mask, accum, op, __VA_ARGS__)
#define GrB_select(C, mask, accum, op, A, y, desc) \
    WARPBLAS_BY_KIND(C, WARPBLAS_BY_VALUE_OR_SCALAR, y, select)(C, mask, accum, op, A, y, desc)

#define GrB_extract(C, mask, accum, A, ...) \
    _Generic((C), \
        GrB_Vector: _Generic((A), GrB_Vector: GrB_Vector_extract, default: GrB_Col_extract), \
        GrB_Matrix: GrB_Matrix_extract)(C, mask, accum, A, __VA_ARGS__)

#define WARPBLAS_LINE_ASSIGN(next) \
    _Generic((next), \
        WARPBLAS_POINTER_CASE(GrB_Index, GrB_Col_assign), \
        WARPBLAS_POINTER_CASE(void, GrB_Col_assign), \
        default: GrB_Row_assign)
#define GrB_assign(C, mask, accum, x, next, ...) \
    _Generic((x), \
        GrB_Matrix: GrB_Matrix_assign, \
        GrB_Vector: _Generic((C), GrB_Vector: GrB_Vector_assign, default: WARPBLAS_LINE_ASSIGN(next)), \
        default: WARPBLAS_BY_KIND(C, WARPBLAS_BY_VALUE_OR_SCALAR, x, assign)) \
        (C, mask, accum, x, next, __VA_ARGS__)

#define WARPBLAS_APPLY(class, op, x, y) \
    _Generic((op), \
        GrB_BinaryOp: _Generic((x), \
            class: WARPBLAS_BY_VALUE_OR_SCALAR(y, class##_apply_BinaryOp2nd), \
            default: WARPBLAS_BY_VALUE_OR_SCALAR(x, class##_apply_BinaryOp1st)), \
        GrB_IndexUnaryOp: WARPBLAS_BY_VALUE_OR_SCALAR(y, class##_apply_IndexOp), \
        default: class##_apply)
#define GrB_apply(C, mask, accum, op, x, ...) \
    _Generic((C), \
        GrB_Vector: WARPBLAS_APPLY(GrB_Vector, op, x, WARPBLAS_FIRST(__VA_ARGS__, 0)), \
        GrB_Matrix: WARPBLAS_APPLY(GrB_Matrix, op, x, WARPBLAS_FIRST(__VA_ARGS__, 0))) \
        (C, mask, accum, op, x, __VA_ARGS__)

/* Only a reduction to a vector has a mask, so its operator comes one place later. */
#define WARPBLAS_TO_SCALAR(op, family) \
    _Generic((op), GrB_BinaryOp: family##_BinaryOp_Scalar, default: family##_Monoid_Scalar)
#define GrB_reduce(result, second, third, fourth, ...) \
    _Generic((result), \
        GrB_Vector: _Generic((fourth), \
            GrB_BinaryOp: GrB_Matrix_reduce_BinaryOp, \
            default: GrB_Matrix_reduce_Monoid), \
        GrB_Scalar: WARPBLAS_BY_KIND(fourth, WARPBLAS_TO_SCALAR, third, reduce), \
        default: WARPBLAS_BY_KIND(fourth, WARPBLAS_BY_POINTER, result, reduce)) \
        (result, second, third, fourth, __VA_ARGS__)
