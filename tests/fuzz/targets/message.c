/* A frame between a link and an agent. One that is accepted must encode to the same bytes. */
#include "flow/link/message.h"

#include "fuzz/fuzz.h"
#include "results/bytes.h"

static bool decodes(const char *bytes, size_t size) {
    memory_pool pool = {0};
    flow_message message;
    size_t used;
    lpcp_error error = {0};
    bool ok = fuzz_verdict(message_decode(bytes, size, &pool, &message, &used, &error), &error) &&
              used > 0;
    if (ok) {
        byte_buffer again = {0};
        EXPECT_OK(message_encode(&message, &again, &error), &error);
        EXPECT(used <= size && again.size == used && memcmp(again.data, bytes, used) == 0);
        buffer_free(&again);
    }
    pool_free(&pool);
    return ok;
}

/* A second try mends the frame's size, which most changes to its body spoil. */
static bool run(const char *bytes, size_t size) {
    if (decodes(bytes, size))
        return true;
    if (size < FRAME_HEADER_SIZE)
        return false;
    byte_buffer mended = {0};
    EXPECT(buffer_append(&mended, bytes, size, &(lpcp_error){0}));
    put_u32(mended.data, (uint32_t)(size - FRAME_HEADER_SIZE));
    decodes(mended.data, size);
    buffer_free(&mended);
    return false;
}

static void list_seeds(seed_taker *take) {
    attempt_file file = {.path = "in/a.txt", .size = 3};
    memset(file.checksum.text, 'a', sizeof file.checksum.text - 1);
    const char *words[] = {"/bin/echo", "word"};
    named_text pair = {"name", "value"};
    task_file output = {.path = "out.txt"};
    flow_message message = {
        .key = "job-1.task",
        .bytes = "log",
        .size = 3,
        .order = {.inputs = {&file, 1},
                  .command = {words, 2},
                  .environment = {&pair, 1},
                  .outputs = {&output, 1},
                  .timeout_s = 1.5},
        .site = {.name = "east", .tools = {&pair, 1}},
        .report = {.reason = "why", .outputs = {&file, 1}, .returned = {&pair, 1}},
        .reason = "no",
    };
    for (int type = 0; type < MESSAGE_TYPE_COUNT; type++) {
        byte_buffer seed = {0};
        lpcp_error error;
        message.type = (message_type)type;
        EXPECT_OK(message_encode(&message, &seed, &error), &error);
        take(fuzz_terminate(&seed), seed.size);
        buffer_free(&seed);
    }
}

const fuzz_target MESSAGE_TARGET = {"message", run, list_seeds};
