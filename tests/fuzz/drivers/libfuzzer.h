/* What libFuzzer calls and offers. It has no header for C. */
#ifndef LPCP_TESTS_FUZZ_DRIVERS_LIBFUZZER_H
#define LPCP_TESTS_FUZZ_DRIVERS_LIBFUZZER_H

#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(default)

/* NOLINTBEGIN(readability-identifier-naming): libFuzzer's names */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
/* NOLINTEND(readability-identifier-naming) */

#pragma GCC visibility pop

#endif
