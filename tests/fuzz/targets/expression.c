/* A text with ${...}, and the same as a condition. What passes the check that a workflow gets when
 * it is read must have no fault of syntax when it is run. */
#include "workflow/expression.h"

#include "fuzz/fuzz.h"

#include <string.h>

/* A name's first letter chooses its value. */
static bool look_up(void *context, const value_reference *wanted, const char **value,
                    lpcp_error *error) {
    static const char *const VALUES[] = {"9", "-0.5", "1e308", "true", "", " pear ", "${a}", NULL};
    (void)context, (void)error;
    EXPECT(wanted->argument_count <= wanted->part_count &&
           wanted->part_count <= EXPRESSION_MAX_PARTS);
    if (wanted->name)
        *value = VALUES[(unsigned char)(wanted->name[0] - 'a') % COUNT_OF(VALUES)];
    return true;
}

/* Leaves `error` alone if it passes. */
static bool passes(const char *text, bool as_condition, bool checking, lpcp_error *error) {
    memory_pool pool = {0};
    expression_scope scope = {look_up, NULL, checking, &pool};
    const char *result;
    bool ok = as_condition ? condition_holds(text, &scope, &(bool){0}, error)
                           : text_substitute(text, &scope, &result, error);
    EXPECT(!ok || as_condition || strstr(text, "${") || strcmp(result, text) == 0);
    pool_free(&pool);
    return fuzz_verdict(ok, error);
}

static bool runs_as_checked(const char *text, bool as_condition) {
    static const char *const SYNTAX_FAULTS[] = {" at \"", "the text ends", "never closed",
                                                "nested more", "unknown function"};
    lpcp_error error = {0};
    bool checked = passes(text, as_condition, true, &(lpcp_error){0});
    bool ran = passes(text, as_condition, false, &error);
    /* A message quotes the text, which may itself hold the words. */
    for (int at = 0; checked && at < COUNT_OF(SYNTAX_FAULTS); at++)
        EXPECT_OK(!strstr(error.message, SYNTAX_FAULTS[at]) || strstr(text, SYNTAX_FAULTS[at]),
                  &error);
    return checked && ran;
}

static bool run(const char *bytes, size_t size) {
    (void)size;
    bool as_text = runs_as_checked(bytes, false);
    return runs_as_checked(bytes, true) || as_text;
}

static void list_seeds(seed_taker *take) {
    static const char *const SEEDS[] = {
        "$${a} ${parameters['a.b']} ${data.a} ${tasks['a-b'].rows}",
        "${ab:actionData('a')['rows'] gt 1e3}",
        "${(1 + 2) * a mod 4 - 8 div -b}",
        "not d || a <= 9 and f ne \"pear\"",
        "${empty e ? concat(trim(f), a) : firstNotNull(h, 'it\\'s')}",
    };
    for (int at = 0; at < COUNT_OF(SEEDS); at++)
        take(SEEDS[at], strlen(SEEDS[at]));
}

const fuzz_target EXPRESSION_TARGET = {"expression", run, list_seeds};
