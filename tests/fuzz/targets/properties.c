/* Java's properties. What is read must come back the same once it is written. */
#include "fuzz/fuzz.h"
#include "workflow/formats/java_properties.h"

#include <string.h>

static void expect_survives_writing(named_text entry, memory_pool *pool) {
    byte_buffer text = {0};
    text_map again;
    lpcp_error error;
    /* As in an export, a comment comes first, so that no name is taken for a byte-order mark. */
    EXPECT(buffer_append(&text, "#\n", 2, &error) && java_properties_write(entry, &text, &error));
    EXPECT_OK(java_properties_read(fuzz_terminate(&text), pool, &again, &error), &error);
    EXPECT(again.count == 1 && strcmp(again.items[0].name, entry.name) == 0 &&
           strcmp(again.items[0].value, entry.value) == 0);
    buffer_free(&text);
}

static bool run(const char *bytes, size_t size) {
    (void)size;
    memory_pool pool = {0};
    text_map entries;
    lpcp_error error = {0};
    bool ok = java_properties_read(bytes, &pool, &entries, &error);
    for (int at = 0; ok && at < entries.count; at++)
        expect_survives_writing(entries.items[at], &pool);
    pool_free(&pool);
    return fuzz_verdict(ok, &error);
}

static void list_seeds(seed_taker *take) {
    static const char SEED[] = "# a\r\n! b\nroot = hdfs://h/${user.name}\nlist:a,\\\n   b\n"
                               "a\\ b\\=c \\t\\u00e9\\uD83D\\uDE00\nbare\n";
    take(SEED, sizeof SEED - 1);
}

const fuzz_target PROPERTIES_TARGET = {"properties", run, list_seeds};
