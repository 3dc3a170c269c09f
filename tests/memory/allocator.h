/* A malloc that fails on request, for the whole program: GLPK, cJSON, libcsv and the C library. */
#ifndef LPCP_TESTS_MEMORY_ALLOCATOR_H
#define LPCP_TESTS_MEMORY_ALLOCATOR_H

#include <stdbool.h>

/* Lets `spared` allocations succeed and fails the next; if `lasting`, all later ones too. */
void allocator_fail_after(long spared, bool lasting);

/* Lets all succeed again, and says whether any had failed. */
bool allocator_recover(void);

/* Blocks that have been allocated and not freed. */
long allocator_live_blocks(void);

#endif
