#include "memory/allocator.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The loader allocates before AddressSanitizer has started. */
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))
#define REPLACEMENT UNCHECKED __attribute__((visibility("default")))

/* The real allocator is AddressSanitizer's where that is linked, and otherwise glibc's. */
#define DECLARE_REAL(result, name, ...) \
    result __libc_##name(__VA_ARGS__);  \
    result __interceptor_##name(__VA_ARGS__) __attribute__((weak))
#define REAL(name) (__interceptor_##name ? __interceptor_##name : __libc_##name)

/* NOLINTBEGIN: their names */
DECLARE_REAL(void *, malloc, size_t);
DECLARE_REAL(void *, calloc, size_t, size_t);
DECLARE_REAL(void *, realloc, void *, size_t);
DECLARE_REAL(void *, memalign, size_t, size_t);
DECLARE_REAL(void, free, void *);
/* NOLINTEND */

static struct {
    bool armed, lasting, failed;
    long spared, live;
} state;

void allocator_fail_after(long spared, bool lasting) {
    state.armed = true;
    state.failed = false;
    state.spared = spared;
    state.lasting = lasting;
}

bool allocator_recover(void) {
    state.armed = false;
    return state.failed;
}

long allocator_live_blocks(void) {
    return state.live;
}

UNCHECKED static bool must_fail(void) {
    if (!state.armed || state.spared-- > 0)
        return false;
    state.armed = state.lasting;
    state.failed = true;
    errno = ENOMEM;
    return true;
}

UNCHECKED static void *counted(void *block) {
    state.live += block != NULL;
    return block;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
REPLACEMENT void *malloc(size_t size) {
    return must_fail() ? NULL : counted(REAL(malloc)(size));
}

REPLACEMENT void *calloc(size_t count, size_t size) {
    return must_fail() ? NULL : counted(REAL(calloc)(count, size));
}

REPLACEMENT void *aligned_alloc(size_t alignment, size_t size) {
    return must_fail() ? NULL : counted(REAL(memalign)(alignment, size));
}

REPLACEMENT void *realloc(void *block, size_t size) {
    if (!block)
        return malloc(size);
    return must_fail() ? NULL : REAL(realloc)(block, size);
}

REPLACEMENT void free(void *block) {
    state.live -= block != NULL;
    REAL(free)(block);
}

/* AddressSanitizer's own versions of these two would go round the functions above. */
REPLACEMENT void *reallocarray(void *block, size_t count, size_t size) {
    size_t total;
    return __builtin_mul_overflow(count, size, &total) ? NULL : realloc(block, total);
}

REPLACEMENT char *strdup(const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = malloc(size);
    return copy ? memcpy(copy, text, size) : NULL;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
