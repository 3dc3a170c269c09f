/* A matrix's times as bytes, to be sent between ranks. */
#ifndef LPCP_RUN_PACKED_MATRIX_H
#define LPCP_RUN_PACKED_MATRIX_H

#include "base/array.h"
#include "instance/matrix.h"

/* Appends to `bytes`. */
bool matrix_pack(const lpcp_matrix *matrix, byte_buffer *bytes, lpcp_error *error);

bool matrix_unpack(const char *bytes, lpcp_matrix *matrix, lpcp_error *error);

#endif
