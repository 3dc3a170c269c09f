/* Usage: replay-seeds [CORPUS]. Runs every target on its seeds, and saves them in CORPUS/TARGET. */
#include "fuzz/fuzz.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static const fuzz_target *target;
static const char *corpus;
static int seed_count;

static void save(const char *bytes, size_t size) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", corpus, target->name);
    EXPECT(mkdir(path, 0777) == 0 || errno == EEXIST);
    snprintf(path, sizeof path, "%s/%s/seed-%d", corpus, target->name, seed_count);
    fuzz_write(path, bytes, size);
}

static void replay(const char *bytes, size_t size) {
    if (!target->run(bytes, size)) {
        fprintf(stderr, "%s refuses its seed %d:\n%s\n", target->name, seed_count, bytes);
        exit(EXIT_FAILURE);
    }
    if (corpus)
        save(bytes, size);
    seed_count++;
}

int main(int argc, char **argv) {
    corpus = argc > 1 ? argv[1] : NULL;
    for (int at = 0; (target = FUZZ_TARGETS[at]); at++) {
        seed_count = 0;
        target->list_seeds(replay);
        EXPECT(seed_count > 0);
        printf("%s: %d seeds passed\n", target->name, seed_count);
    }
    return EXIT_SUCCESS;
}
