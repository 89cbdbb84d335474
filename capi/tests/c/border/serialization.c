// Serialized bytes that are damaged in any way are refused.

#include "border.h"

// Reads from a block of exactly that size, so that a memory checker sees any read past its end.
static GrB_Info deserialize(const unsigned char *bytes, GrB_Index size) {
    void *copy = malloc(size > 0 ? size : 1);
    memcpy(copy, bytes, size);
    GrB_Matrix matrix = NULL;
    GrB_Info info = GrB_Matrix_deserialize(&matrix, GrB_INT64, copy, size);
    CHECK((matrix != NULL) == (info == GrB_SUCCESS));
    OK(GrB_free(&matrix));
    free(copy);
    return info;
}

static void test_damage_is_refused(GrB_Matrix matrix) {
    GrB_Index size = 0;
    OK(GrB_Matrix_serializeSize(&size, matrix));
    unsigned char *bytes = malloc(size);
    OK(GrB_Matrix_serialize(bytes, &size, matrix));
    OK(deserialize(bytes, size));

    static const unsigned char flips[] = {0x01, 0x80, 0xff};
    for (GrB_Index place = 0; place < size; place++) {
        for (size_t flip = 0; flip < sizeof flips; flip++) {
            bytes[place] ^= flips[flip];
            GIVES(GrB_INVALID_OBJECT, deserialize(bytes, size));
            bytes[place] ^= flips[flip];
        }
        GIVES(GrB_INVALID_OBJECT, deserialize(bytes, place));
    }

    GrB_Matrix other = NULL;
    GIVES(GrB_DOMAIN_MISMATCH, GrB_Matrix_deserialize(&other, GrB_FP64, bytes, size));
    GrB_Index too_small = size - 1;
    GIVES(GrB_INSUFFICIENT_SPACE, GrB_Matrix_serialize(bytes, &too_small, matrix));
    free(bytes);
}

static void test_bytes_need_no_alignment(GrB_Matrix ring, GrB_Index ring_size) {
    GrB_Index size = 0;
    OK(GrB_Matrix_serializeSize(&size, ring));
    unsigned char *block = malloc(size + 1);
    OK(GrB_Matrix_serialize(block + 1, &size, ring));
    GrB_Matrix copy = NULL;
    OK(GrB_Matrix_deserialize(&copy, NULL, block + 1, size));
    CHECK(is_ring(copy, ring_size));
    OK(GrB_free(&copy));
    free(block);
}

void test_serialization(void) {
    GrB_Matrix matrix = new_ring(5);
    test_bytes_need_no_alignment(matrix, 5);
    test_damage_is_refused(matrix);
    OK(GrB_Matrix_assign_INT64(matrix, NULL, NULL, 7, GrB_ALL, 5, GrB_ALL, 5, NULL));
    test_damage_is_refused(matrix);
    OK(GrB_Matrix_clear(matrix));
    test_damage_is_refused(matrix);
    OK(GrB_free(&matrix));
}
