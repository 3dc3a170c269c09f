/* Gives libFuzzer's inputs to the target that FUZZ_TARGET names. */
#include "fuzz/drivers/libfuzzer.h"

#include "fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const fuzz_target *choose_target(void) {
    const char *name = getenv("FUZZ_TARGET");
    for (int at = 0; name && FUZZ_TARGETS[at]; at++)
        if (strcmp(FUZZ_TARGETS[at]->name, name) == 0)
            return FUZZ_TARGETS[at];
    fputs("FUZZ_TARGET must name a file in tests/fuzz/targets, without its \".c\"\n", stderr);
    _Exit(EXIT_FAILURE);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const fuzz_target *target;
    if (!target)
        target = choose_target();
    /* No larger than it must be, so that a read past the NUL is caught. */
    char *bytes = calloc(size + 1, 1);
    EXPECT(bytes);
    memcpy(bytes, data, size);
    target->run(bytes, size);
    free(bytes);
    return 0;
}
