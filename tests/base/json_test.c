#include "base/json.h"
#include "base/random.h"
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

static const char *syntax_error(const char *text) {
    static lpcp_error error;
    REQUIRE(!json_parse(text, strlen(text), "job.json", &error));
    return error.message;
}

TEST(printed_numbers_read_back_exactly) {
    random_stream stream = random_open((random_address){.seed = 2});
    for (int trial = 0; trial < 1000; trial++) {
        double value = trial ? random_unit(&stream) * 1e6 : 9007199254740991.0;
        cJSON *number = cJSON_CreateNumber(value);
        char *text = json_print(number, false);
        CU_ASSERT(strtod(text, NULL) == value);
        free(text);
        cJSON_Delete(number);
    }
}

TEST(a_syntax_error_has_its_line_and_a_hint) {
    ASSERT_CONTAINS(syntax_error("{\n\"a\": [1,\n2,]}"), "job.json:3:3: not valid JSON: a comma");
    ASSERT_CONTAINS(syntax_error("{\"a\": 1,\n}"), "a comma with nothing after it");
    ASSERT_CONTAINS(syntax_error("{\n// note\n\"a\": 1}"), "JSON has no comments");
    ASSERT_CONTAINS(syntax_error("{\"a\": [1"), "ends too soon");
    ASSERT_CONTAINS(syntax_error("{} {}"), "job.json:1:4");
}

TEST(habits_from_other_languages_are_named) {
    ASSERT_CONTAINS(syntax_error("{\"a\": NaN}"), "JSON has no NaN");
    ASSERT_CONTAINS(syntax_error("[1, Infinity]"), "JSON has no Infinity");
    ASSERT_CONTAINS(syntax_error("{\"a\": True}"), "true in lower case");
    ASSERT_CONTAINS(syntax_error("[None]"), "write null");
    ASSERT_CONTAINS(syntax_error("{'a': 1}"), "straight double quotes");
    ASSERT_CONTAINS(syntax_error("{“a”: 1}"), "straight double quotes");
    ASSERT_CONTAINS(syntax_error("[\"C:\\data\"]"),
                    "1:5: not valid JSON: write \\\\ for a backslash");
    ASSERT_CONTAINS(syntax_error("```json\n{}\n```"), "remove the lines of backquotes");
}

TEST(an_empty_text_is_called_empty) {
    ASSERT_CONTAINS(syntax_error(""), "job.json: it is empty");
    ASSERT_CONTAINS(syntax_error("\xEF\xBB\xBF \r\n"), "job.json: it is empty");
}

TEST(nesting_has_a_limit_of_a_thousand_levels) {
    char text[2003] = "";
    memset(text, '[', 1001);
    memset(text + 1001, ']', 1001);
    ASSERT_CONTAINS(syntax_error(text), "job.json:1:1001: nested past the limit of 1000 levels");
    text[2001] = '\0';
    cJSON *deepest = json_parse(text + 1, 2000, "job.json", &(lpcp_error){0});
    CU_ASSERT_PTR_NOT_NULL(deepest);
    cJSON_Delete(deepest);
    text[1] = '"';
    text[1002] = '"';
    ASSERT_CONTAINS(syntax_error(text), "not valid JSON");
}

TEST(unknown_and_repeated_keys_are_refused) {
    static const char *const keys[] = {"machines", "jobs", NULL};
    lpcp_error error;
    cJSON *typo = cJSON_Parse("{\"Job\": 1}"), *twice = cJSON_Parse("{\"jobs\": 1, \"jobs\": 2}");
    CU_ASSERT_FALSE(json_check_keys(typo, keys, &error));
    ASSERT_CONTAINS(error.message, "unknown key \"Job\"; the nearest is \"jobs\"");
    CU_ASSERT_FALSE(json_check_keys(twice, keys, &error));
    ASSERT_CONTAINS(error.message, "given twice");
    cJSON_Delete(typo);
    cJSON_Delete(twice);
}
