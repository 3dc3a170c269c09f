/* Many small arrays that are freed together. */
#ifndef LPCP_WORKFLOW_POOL_H
#define LPCP_WORKFLOW_POOL_H

#include "base/error.h"

#include <stddef.h>

/* Zeroed is empty. */
typedef struct {
    struct pool_block *newest;
    size_t filled_bytes; /* of long texts that expressions made; see operators.h */
} memory_pool;

/* Zeroed memory, or NULL and an error. */
void *pool_take(memory_pool *pool, size_t count, size_t item_size, lpcp_error *error);
void *pool_copy(memory_pool *pool, const void *data, size_t size, lpcp_error *error);
char *pool_text(memory_pool *pool, const char *text, size_t length, lpcp_error *error);
char *pool_format(memory_pool *pool, lpcp_error *error, const char *format, ...) PRINTF_LIKE(3, 4);
void pool_free(memory_pool *pool);

#define POOL_ARRAY(pool, pointer, count, error)                                                  \
    (((pointer) = pool_take(pool, (size_t)(count), sizeof(__typeof__(*(pointer))[1]), error)) != \
     NULL)

#endif
