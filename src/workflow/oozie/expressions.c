/* Between Oozie's ${...} and this project's, which share their operators. */
#include "base/text.h"
#include "workflow/expression.h"
#include "workflow/oozie/conversion.h"

#include <ctype.h>
#include <string.h>

#define KEPT_FUNCTION "oozie:kept"

static const char *const RUNNING_FUNCTIONS[] = {"wf:id",
                                                "wf:name",
                                                "wf:appPath",
                                                "wf:user",
                                                "wf:conf",
                                                "wf:actionData",
                                                "wf:errorCode",
                                                "wf:errorMessage",
                                                "wf:lastErrorNode",
                                                "wf:transition",
                                                NULL};

static const named_text CONSTANTS[] = {{"KB", "1024"},
                                       {"MB", "1048576"},
                                       {"GB", "1073741824"},
                                       {"TB", "1099511627776"},
                                       {"PB", "1125899906842624"},
                                       {"RECORDS", "org.apache.hadoop.mapred.Task$Counter"},
                                       {"MAP_IN", "MAP_INPUT_RECORDS"},
                                       {"MAP_OUT", "MAP_OUTPUT_RECORDS"},
                                       {"REDUCE_IN", "REDUCE_INPUT_RECORDS"},
                                       {"REDUCE_OUT", "REDUCE_OUTPUT_RECORDS"},
                                       {"GROUPS", "REDUCE_INPUT_GROUPS"}};

/* Each function, and the option of `hadoop fs -test` that answers it. */
static const named_text FILE_TESTS[] = {{"fs:exists(", "-e"}, {"fs:isDir(", "-d"}};

const char *oozie_constant(const char *name) {
    for (int at = 0; at < COUNT_OF(CONSTANTS); at++)
        if (strcmp(CONSTANTS[at].name, name) == 0)
            return CONSTANTS[at].value;
    return NULL;
}

/* Past one quoted text, word or other character. */
static const char *token_end(const char *at) {
    const char *end = at;
    if (*at == '\'' || *at == '"') {
        for (end++; *end && *end != *at; end++)
            end += *end == '\\' && end[1];
        return end + (*end != '\0');
    }
    while (isalnum((unsigned char)*end) || *end == '_' || *end & 0x80)
        end++;
    return end + (end == at);
}

/* Past the `closer` that matches the opening bracket just before `at`, or NULL. */
static const char *bracket_end(const char *at, char closer) {
    char opener = at[-1];
    for (int depth = 1; *at; at = token_end(at))
        if ((depth += (*at == opener) - (*at == closer)) == 0)
            return at + 1;
    return NULL;
}

/* Just past the "}" that closes the "${" at `opening`, or NULL. */
static const char *expression_end(const char *opening) {
    return bracket_end(opening + 2, '}');
}

const char *past_character(const char *at) {
    const char *end = has_prefix(at, "${") ? expression_end(at) : NULL;
    return end ? end : at + 1;
}

const char *split_off(conversion *job, const char **rest, const char *separators) {
    const char *start = *rest, *at = start;
    while (*at && !strchr(separators, *at))
        at = past_character(at);
    *rest = *at ? at + 1 : NULL;
    return conversion_spell(job, "%.*s", (int)(at - start), start);
}

static void add_text(conversion *job, byte_buffer *built, const char *text) {
    conversion_append(job, built, text, strlen(text));
}

static const char *quote(conversion *job, const char *text) {
    byte_buffer built = {0};
    add_text(job, &built, "'");
    for (; *text; text++) {
        conversion_append(job, &built, "\\", *text == '\\' || *text == '\'');
        conversion_append(job, &built, text, 1);
    }
    add_text(job, &built, "'");
    return conversion_finish(job, &built);
}

static const char *unquote(conversion *job, const char *token) {
    byte_buffer built = {0};
    for (const char *at = token + 1, *end = token_end(token) - 1; at < end; at++) {
        at += *at == '\\' && strchr("\\'\"", at[1]);
        conversion_append(job, &built, at, 1);
    }
    return conversion_finish(job, &built);
}

static bool is_oozie_reference(void *context, const value_reference *wanted, const char **value,
                               lpcp_error *error) {
    (void)context;
    (void)value;
    return wanted->kind == REFERENCE_PARAMETER || wanted->kind == REFERENCE_FUNCTION ||
           fail_input(error, "it would mean something else here");
}

static const char *keep_unless_readable(conversion *job, const char *piece) {
    expression_scope scope = {is_oozie_reference, NULL, true, &job->pool};
    lpcp_error ignored;
    return text_substitute(piece, &scope, &(const char *){0}, &ignored)
               ? piece
               : conversion_spell(job, "${" KEPT_FUNCTION "(%s)}", quote(job, piece));
}

const char *text_from_oozie(conversion *job, const char *text) {
    if (!text)
        return NULL;
    byte_buffer built = {0};
    for (const char *opening; (opening = strstr(text, "${"));) {
        const char *end = expression_end(opening);
        bool follows_dollar = opening > text && opening[-1] == '$';
        end = end ? end : opening + strlen(opening);
        conversion_append(job, &built, text, (size_t)(opening - text - follows_dollar));
        add_text(job, &built, follows_dollar ? "${'$'}" : "");
        const char *piece = conversion_spell(job, "%.*s", (int)(end - opening), opening);
        add_text(job, &built, keep_unless_readable(job, piece));
        text = end;
    }
    add_text(job, &built, text);
    return conversion_finish(job, &built);
}

/* Returns where the call ends, or NULL if there is no test of a file at `at`. */
static const char *move_file_test(conversion *job, const char *at, cJSON *probe,
                                  byte_buffer *built) {
    for (const named_text *test = FILE_TESTS; test < FILE_TESTS + COUNT_OF(FILE_TESTS); test++) {
        if (!has_prefix(at, test->name))
            continue;
        const char *path = at + strlen(test->name), *end = bracket_end(path, ')');
        if (!end)
            return NULL;
        cJSON *kept = conversion_object(job, conversion_object(job, probe, "foreign"), "oozie");
        cJSON *calls = conversion_object(job, kept, "calls");
        const char *key = conversion_spell(job, "test%d", cJSON_GetArraySize(calls));
        const char *id = cJSON_GetStringValue(json_get(probe, "id"));
        conversion_set(job, calls, key, conversion_spell(job, "%.*s", (int)(end - at), at));
        conversion_add(job, probe, "arguments", test->value);
        conversion_add(job, probe, "arguments",
                       conversion_spell(job, "${%.*s}", (int)(end - 1 - path), path));
        add_text(job, built, conversion_spell(job, "tasks['%s'].%s", id ? id : "", key));
        return end;
    }
    return NULL;
}

const char *condition_from_oozie(conversion *job, const char *text, cJSON *probe) {
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0)
        return text;
    const char *end = has_prefix(text, "${") ? expression_end(text) : NULL;
    if (!end || *end || keep_unless_readable(job, text) != text)
        return conversion_spell(job, "${" KEPT_FUNCTION "(%s)}", quote(job, text));
    byte_buffer built = {0};
    for (const char *at = text; *at; at = end)
        if (!(end = move_file_test(job, at, probe, &built)))
            conversion_append(job, &built, at, (size_t)((end = token_end(at)) - at));
    return conversion_finish(job, &built);
}

typedef struct {
    conversion *job;
    const workflow *flow;
    const char *const *names;
    const char *at;
} rewriter;

static const char *rewrite_until(rewriter *from, const char *end);

/* The ".KEY" or "[KEY]" that comes next, as an expression; or NULL. */
static const char *take_key(rewriter *from) {
    const char *start = from->at + strspn(from->at, " \t\r\n"), *end;
    if (*start == '.' && start[1]) {
        from->at = token_end(start + 1);
        return conversion_spell(from->job, "'%.*s'", (int)(from->at - start - 1), start + 1);
    }
    if (*start != '[' || !(end = bracket_end(start + 1, ']')))
        return NULL;
    from->at = start + 1 + strspn(start + 1, " ");
    const char *key = rewrite_until(from, end - 1);
    from->at = end;
    return key;
}

/* -1 unless the expression is a quoted id. */
static int task_named(const rewriter *from, const char *expression) {
    return *expression && strchr("'\"", *expression)
               ? workflow_find_task(from->flow, unquote(from->job, expression))
               : -1;
}

static const char *rewrite_returned(rewriter *from, const char *id) {
    const char *key = take_key(from);
    int task = task_named(from, id);
    if (!key)
        return id;
    const cJSON *calls = task < 0 ? NULL : oozie_kept(from->flow->tasks[task].foreign, "calls");
    const char *call = cJSON_GetStringValue(json_get(calls, unquote(from->job, key)));
    if (call)
        return call;
    return conversion_spell(from->job, "wf:actionData(%s)[%s]",
                            task < 0 ? id : quote(from->job, from->names[task]), key);
}

static const char *rewrite_word(rewriter *from, const char *word, bool is_key) {
    static const char *const ROOTS[] = {"parameters", "data", "tasks", NULL};
    int root = is_key ? -1 : name_index(ROOTS, word);
    const char *key = root < 0 ? NULL : take_key(from);
    if (!key)
        return word;
    if (root == 2)
        return rewrite_returned(from, key);
    if (root == 1)
        key = quote(from->job, conversion_spell(from->job, "data.%s", unquote(from->job, key)));
    return conversion_spell(from->job, "wf:conf(%s)", key);
}

static const char *rewrite_until(rewriter *from, const char *end) {
    byte_buffer built = {0};
    for (bool is_key = false; from->at < end;) {
        const char *start = from->at;
        from->at = token_end(start);
        const char *word = conversion_spell(from->job, "%.*s", (int)(from->at - start), start);
        add_text(from->job, &built, rewrite_word(from, word, is_key));
        is_key = *start == '.';
    }
    return conversion_finish(from->job, &built);
}

const char *text_to_oozie(conversion *job, const workflow *flow, const char *const *names,
                          const char *text) {
    byte_buffer built = {0};
    for (const char *opening; (opening = strstr(text, "${"));) {
        const char *end = expression_end(opening);
        if (opening > text && opening[-1] == '$') {
            conversion_append(job, &built, text, (size_t)(opening - text));
            add_text(job, &built, "{'$'}{");
            text = opening + 2;
            continue;
        }
        conversion_append(job, &built, text, (size_t)(opening - text));
        text = end ? end : opening + strlen(opening);
        add_text(job, &built,
                 has_prefix(opening, "${" KEPT_FUNCTION "('")
                     ? unquote(job, opening + strlen("${" KEPT_FUNCTION "("))
                     : rewrite_until(&(rewriter){job, flow, names, opening}, text));
    }
    add_text(job, &built, text);
    return conversion_finish(job, &built);
}

typedef struct {
    conversion *job;
    cJSON *variables;
    bool judging;
} variable_search;

static void declare(const variable_search *search, const char *name, const char *preset) {
    cJSON *known = json_get(search->variables, name);
    if (known || search->job->failed)
        return;
    if (cJSON_GetArraySize(search->variables) == WORKFLOW_MAX_PARAMETERS)
        conversion_refuse(search->job, NULL, "past the limit of %d parameters",
                          WORKFLOW_MAX_PARAMETERS);
    else if (preset)
        conversion_set(search->job, search->variables, name, preset);
    else
        conversion_need(search->job, cJSON_AddNullToObject(search->variables, name));
}

static bool find_variable(void *context, const value_reference *wanted, const char **value,
                          lpcp_error *error) {
    const variable_search *search = context;
    const char *first = wanted->part_count > 0 ? wanted->parts[0] : NULL;
    (void)value;
    (void)error;
    if (wanted->kind == REFERENCE_PARAMETER && wanted->name)
        declare(search, wanted->name, oozie_constant(wanted->name));
    if (wanted->kind != REFERENCE_FUNCTION)
        return true;
    if (strcmp(wanted->name, "wf:conf") == 0 && first)
        declare(search, first, "");
    if (search->judging && name_index(RUNNING_FUNCTIONS, wanted->name) < 0)
        conversion_note(search->job, true, "%.200s cannot be worked out here",
                        strcmp(wanted->name, KEPT_FUNCTION) == 0 && first ? first : wanted->name);
    return true;
}

void text_list_variables(conversion *job, const char *text, cJSON *variables, bool judging) {
    variable_search search = {job, variables, judging};
    expression_scope scope = {find_variable, &search, true, &job->pool};
    text_substitute(text, &scope, &text, &(lpcp_error){0});
}
