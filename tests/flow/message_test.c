#include "flow/link/message.h"
#include "support/test.h"

TEST(a_count_that_the_message_cannot_hold_allocates_nothing) {
    static const char START[] = "\x13\0\0\0\x01\x03" /* 19 bytes, version 1, a start */
                                "\x02\0\0\0k\0"      /* its key */
                                "\0\0\0\0\0\0\0\0\0" /* its offset, and a flag */
                                "\x50\xC3\0\0";      /* 50,000 inputs */
    memory_pool pool = {0};
    flow_message message;
    size_t used;
    lpcp_error error;
    CU_ASSERT_FALSE(message_decode(START, sizeof START - 1, &pool, &message, &used, &error));
    ASSERT_CONTAINS(error.message, "cut short");
    CU_ASSERT_PTR_NULL(pool.newest);
    pool_free(&pool);
}
