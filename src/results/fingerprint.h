/* Hashes that name stored rows. They are part of the format, so they never change. */
#ifndef LPCP_RESULTS_FINGERPRINT_H
#define LPCP_RESULTS_FINGERPRINT_H

#include "base/text.h"
#include "results/layout.h"

/* Each continues from the hash of what came before, or from 0. */
uint64_t fingerprint_word(uint64_t hash, uint64_t word);
uint64_t fingerprint_text(uint64_t hash, const char *text);

/* The order of an object's members does not count. NULL is the same as null. */
uint64_t fingerprint_json(uint64_t hash, const cJSON *item);

/* Names and types only, so that a description can be reworded. */
uint64_t fingerprint_columns(uint64_t hash, const layout_columns *columns);

#endif
