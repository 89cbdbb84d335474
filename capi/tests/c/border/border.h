// What the tests of the border share.

#ifndef BORDER_H
#define BORDER_H

#define _POSIX_C_SOURCE 200809L

#include <GraphBLAS.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A failure is printed and counted, and the test goes on.
#define CHECK(condition) check(condition, #condition, __FILE__, __LINE__)
#define GIVES(code, call) check_code(code, call, #call, __FILE__, __LINE__)
#define OK(call) check_code(GrB_SUCCESS, call, #call, __FILE__, __LINE__)

void check(bool holds, const char *text, const char *file, int line);
void check_code(GrB_Info expected, GrB_Info given, const char *text, const char *file, int line);

// Runs a test in a child process, and gives whether it passed there. A hang is a failure.
bool passes_in_child(void (*test)(void));

// An INT64 matrix in which row i has the value i + 1 in column (i + 1) mod size.
GrB_Matrix new_ring(GrB_Index size);
bool is_ring(GrB_Matrix matrix, GrB_Index size);

void test_refusals(void);
void test_limits(void);
void test_serialization(void);
void test_fields(void);
void test_predefined_objects_survive_free(void);
void test_threads(void);
void test_fork(void);
void test_alignment(void);
void test_extensions(void);
void test_choices(void);

#endif
