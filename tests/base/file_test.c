#include "base/file.h"
#include "support/test.h"

#include <sys/stat.h>
#include <unistd.h>

static void assert_holds(const char *path, const char *expected) {
    byte_buffer content = {0};
    lpcp_error error;
    REQUIRE_OK(file_read(path, 100, &content, &error), &error);
    CU_ASSERT_STRING_EQUAL(content.data, expected);
    buffer_free(&content);
}

TEST(a_file_is_replaced_only_on_request_and_only_when_whole) {
    const char *path = test_file("kept.txt", "old");
    output_file output;
    lpcp_error error;
    CU_ASSERT_FALSE(output_open(&output, path, false, &error));
    ASSERT_CONTAINS(error.message, "--overwrite");
    for (int keep = 0; keep <= 1; keep++) {
        REQUIRE_OK(output_open(&output, path, true, &error), &error);
        fputs("new", output.stream);
        CU_ASSERT(output_close(&output, keep, &error) == keep);
        assert_holds(path, keep ? "new" : "old");
    }
}

TEST(trying_a_link_neither_empties_nor_makes_its_file) {
    const char *link = test_path("link.txt");
    lpcp_error error;
    REQUIRE(symlink("linked.txt", link) == 0);
    REQUIRE_OK(output_try(link, false, &error), &error);
    CU_ASSERT(access(link, F_OK) != 0);
    const char *linked = test_file("linked.txt", "old");
    CU_ASSERT_FALSE(output_try(link, false, &error));
    ASSERT_CONTAINS(error.message, "--overwrite");
    REQUIRE_OK(output_try(link, true, &error), &error);
    assert_holds(linked, "old");
}

TEST(trying_a_pipe_needs_no_reader) {
    const char *path = test_path("pipe");
    lpcp_error error;
    REQUIRE(mkfifo(path, 0600) == 0);
    REQUIRE_OK(output_try(path, false, &error), &error);
}

TEST(trying_a_folder_fails) {
    lpcp_error error;
    CU_ASSERT_FALSE(output_try(".", true, &error));
    ASSERT_CONTAINS(error.message, ".: cannot write: Is a directory");
}

TEST(a_file_past_the_limit_is_refused) {
    byte_buffer content = {0};
    lpcp_error error;
    CU_ASSERT_FALSE(file_read(test_file("long.txt", "12345"), 4, &content, &error));
    ASSERT_CONTAINS(error.message, "long.txt: larger than the limit of 4 bytes");
    CU_ASSERT_FALSE(file_read("/dev/zero", 1000000, &content, &error));
    ASSERT_CONTAINS(error.message, "limit of 1,000,000 bytes");
    buffer_free(&content);
}
