/* Defaults that name other parameters, as in "${nameNode}/user/${user.name}". */
#include "workflow/oozie/oozie.h"

#include <string.h>

/* The depth is Hadoop's own limit. */
enum { MAX_DEPTH = 20, MAX_VALUE_SIZE = 1 << 16 };

typedef struct {
    const workflow *flow;
    const char *user;
    memory_pool *pool;
    named_text *bound;
    lpcp_error *error;
} expansion;

static bool expand(const expansion *work, int index, int depth);

/* `piece` is "${NAME}". It stays as it is if nothing has that name. */
static bool look_up(const expansion *work, const char *piece, size_t length, int depth,
                    const char **value) {
    const char *name = pool_text(work->pool, piece + 2, length - 3, work->error);
    if (!name)
        return false;
    int index = workflow_find_parameter(work->flow, name);
    if (index >= 0 && !expand(work, index, depth + 1))
        return false;
    if (index >= 0 && work->bound[index].name) {
        *value = work->bound[index].value;
        return true;
    }
    *value = work->user && strcmp(name, "user.name") == 0
                 ? work->user
                 : pool_text(work->pool, piece, length, work->error);
    return *value != NULL;
}

static bool expand(const expansion *work, int index, int depth) {
    const workflow_parameter *declared = &work->flow->parameters[index];
    if (work->bound[index].name || !declared->preset)
        return true;
    if (depth > MAX_DEPTH)
        return fail_input(
            work->error,
            "the default of \"%s\" leads back to itself, or through more than %d others",
            declared->name, MAX_DEPTH);
    byte_buffer built = {0};
    const char *rest = declared->preset, *opening, *closing, *value = "";
    bool ok = true;
    while (ok && value && (opening = strstr(rest, "${")) && (closing = strchr(opening, '}'))) {
        ok = buffer_append(&built, rest, (size_t)(opening - rest), work->error) &&
             look_up(work, opening, (size_t)(closing + 1 - opening), depth, &value) &&
             (!value || buffer_append(&built, value, strlen(value), work->error)) &&
             (built.size <= MAX_VALUE_SIZE ||
              fail_input(work->error, "the default of \"%s\" grows past the limit of %d bytes",
                         declared->name, MAX_VALUE_SIZE));
        rest = closing + 1;
    }
    ok = ok && buffer_append(&built, rest, strlen(rest) + 1, work->error) &&
         (!value || (value = pool_copy(work->pool, built.data, built.size, work->error)));
    work->bound[index] = (named_text){declared->name, value};
    buffer_free(&built);
    return ok;
}

bool oozie_expand_defaults(const workflow *flow, const char *user, memory_pool *pool,
                           text_map *bound, lpcp_error *error) {
    expansion work = {flow, user, pool, bound->items, error};
    for (int index = 0; index < flow->parameter_count; index++)
        if (!expand(&work, index, 0))
            return false;
    return true;
}
