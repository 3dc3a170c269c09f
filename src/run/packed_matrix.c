#include "run/packed_matrix.h"

#include <string.h>

/* The padded times follow. */
typedef struct {
    int machines, jobs;
} matrix_size;

static size_t bytes_of_times(const lpcp_matrix *matrix) {
    return sizeof(double) * matrix->stride * matrix->jobs;
}

bool matrix_pack(const lpcp_matrix *matrix, byte_buffer *bytes, lpcp_error *error) {
    matrix_size size = {matrix->machines, matrix->jobs};
    return buffer_append(bytes, &size, sizeof size, error) &&
           buffer_append(bytes, matrix->times, bytes_of_times(matrix), error);
}

bool matrix_unpack(const char *bytes, lpcp_matrix *matrix, lpcp_error *error) {
    matrix_size size;
    memcpy(&size, bytes, sizeof size);
    if (!matrix_resize(matrix, size.machines, size.jobs, error))
        return false;
    memcpy(matrix->times, bytes + sizeof size, bytes_of_times(matrix));
    return true;
}
