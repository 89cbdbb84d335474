// The five names beyond the standard, which LAGraph uses.

#include "border.h"

#include <unistd.h>

static void test_type_name(GrB_Type type, const char *expected) {
    GrB_Scalar scalar = NULL;
    GrB_Vector vector = NULL;
    GrB_Matrix matrix = NULL;
    OK(GrB_Scalar_new(&scalar, type));
    OK(GrB_Vector_new(&vector, type, 2));
    OK(GrB_Matrix_new(&matrix, type, 2, 2));

    GrB_Type found = NULL;
    OK(GxB_Matrix_type(&found, matrix));
    CHECK(found == type);
    char names[3][128] = {""};
    OK(GxB_Scalar_type_name(names[0], scalar));
    OK(GxB_Vector_type_name(names[1], vector));
    OK(GxB_Matrix_type_name(names[2], matrix));
    for (int kind = 0; kind < 3; kind++) {
        CHECK(strcmp(names[kind], expected) == 0);
    }
    GIVES(GrB_NULL_POINTER, GxB_Matrix_type(NULL, matrix));
    GIVES(GrB_NULL_POINTER, GxB_Matrix_type_name(NULL, matrix));

    OK(GrB_free(&scalar));
    OK(GrB_free(&vector));
    OK(GrB_free(&matrix));
}

static void print_each_kind(void) {
    GrB_Scalar scalar = NULL;
    GrB_Vector vector = NULL;
    GrB_Matrix matrix = NULL;
    OK(GrB_Scalar_new(&scalar, GrB_INT32));
    OK(GrB_Vector_new(&vector, GrB_FP64, 3));
    OK(GrB_Matrix_new(&matrix, GrB_UINT16, 3, 3));
    OK(GrB_Scalar_setElement_INT32(scalar, -4711));
    OK(GrB_Vector_setElement_FP64(vector, 31.25, 2));
    OK(GrB_Matrix_setElement_UINT16(matrix, 9876, 1, 2));
    OK(GxB_print(scalar, 3));
    OK(GxB_print(vector, 3));
    OK(GxB_print(matrix, 3));
    OK(GrB_free(&scalar));
    OK(GrB_free(&vector));
    OK(GrB_free(&matrix));
}

static void test_print_shows_the_values(void) {
    FILE *file = tmpfile();
    int own_output = dup(STDOUT_FILENO);
    if (file == NULL || own_output < 0) {
        abort();
    }
    fflush(stdout);
    dup2(fileno(file), STDOUT_FILENO);
    print_each_kind();
    fflush(stdout);
    dup2(own_output, STDOUT_FILENO);
    close(own_output);

    char text[4096] = "";
    rewind(file);
    CHECK(fread(text, 1, sizeof text - 1, file) > 0);
    CHECK(strstr(text, "-4711") != NULL);
    CHECK(strstr(text, "31.25") != NULL);
    CHECK(strstr(text, "9876") != NULL);
    fclose(file);
}

void test_extensions(void) {
    test_type_name(GrB_BOOL, "bool");
    test_type_name(GrB_INT8, "int8_t");
    test_type_name(GrB_INT32, "int32_t");
    test_type_name(GrB_UINT64, "uint64_t");
    test_type_name(GrB_FP32, "float");
    test_type_name(GrB_FP64, "double");
    test_print_shows_the_values();
}
