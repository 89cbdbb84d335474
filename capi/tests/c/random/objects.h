// The scalars, vectors and matrices that calls work on.

#ifndef OBJECTS_H
#define OBJECTS_H

#include "operators.h"

typedef enum { SCALAR, VECTOR, MATRIX } Kind;

// A vector is one column.
typedef struct {
    Kind kind;
    GrB_Index rows;
    GrB_Index columns;
} Shape;

// Only the handle of its kind is set. An absent mask has none.
typedef struct {
    Shape shape;
    Type type;
    GrB_Scalar scalar;
    GrB_Vector vector;
    GrB_Matrix matrix;
    bool is_in_call;
    // Whether later calls may use it.
    bool is_kept;
} Object;

// The three arguments that every operation begins with.
typedef struct {
    Object *object;
    Object *mask;
    GrB_BinaryOp accumulator;
} Output;

#define MATRIX_OUTPUT(out) (out).object->matrix, (out).mask->matrix, (out).accumulator
#define VECTOR_OUTPUT(out) (out).object->vector, (out).mask->vector, (out).accumulator

typedef struct {
    GrB_Index count;
    GrB_Index *rows;
    GrB_Index *columns;
    Type type;
    void *values;
} Tuples;

// objects.c
Shape scalar_shape(void);
Shape vector_shape(GrB_Index size);
Shape matrix_shape(GrB_Index rows, GrB_Index columns);
Shape pick_shape(Kind kind);
// With no side of 0.
Shape pick_shape_with_room(Kind kind);
// The shape to store, so that an operand has the given one once the descriptor is applied.
Shape stored_shape(Shape shape, bool is_transposed);
// An object with no handle yet, for a constructor to fill.
Object *reserve_object(Shape shape, Type type);
Object *empty_object(Shape shape, Type type);
// An object that casts to the type: a new one, one of this call, or an earlier call's result.
Object *pick_operand(Shape shape, Type type);
Object *pick_mask(Shape shape);
Output pick_output(Shape shape, Type type);
// Frees the objects of this call, except for some results.
void release_objects(void);
void free_objects(void);

// tuples.c
Tuples new_tuples(Type type, GrB_Index count);
void free_tuples(Tuples tuples);
GrB_Info build(Object *object, Tuples tuples, GrB_BinaryOp duplicates);
GrB_Info set_element(Object *object, Value value, GrB_Index row, GrB_Index column);
GrB_Info extract_tuples(Object *object, Tuples *tuples);
GrB_Index entry_count(Object *object);
GrB_Info clear(Object *object);
// Gives an empty object random entries.
void fill(Object *object);

// report.c
// Prints them in order, and gives whether all are tame.
bool print_tuples(Tuples tuples);
void print_object(Object *object);
// Prints the code, and the output unless the error leaves that undefined.
void report(GrB_Info info, Object *output);

// indexed.c
GrB_Info assign_value(Output out, Value value, const GrB_Index *rows, GrB_Index row_count,
                      const GrB_Index *columns, GrB_Index column_count, GrB_Descriptor descriptor);

#endif
