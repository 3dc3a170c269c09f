#include "flow/store/constants.h"

#include "base/text.h"
#include "workflow/oozie/oozie.h"

#include <pwd.h>
#include <string.h>
#include <unistd.h>

static bool refuse_parameter(const workflow *flow, const char *name, memory_pool *pool,
                             lpcp_error *error) {
    const char **names;
    int ignored;
    if (flow->parameter_count == 0)
        return fail_input(error, "unknown parameter \"%.200s\"; the workflow has none", name);
    if (!POOL_ARRAY(pool, names, flow->parameter_count + 1, error))
        return false;
    for (int at = 0; at < flow->parameter_count; at++)
        names[at] = flow->parameters[at].name;
    name_choose(names, name, "parameter", &ignored, error);
    return false;
}

static const char *user_name(const char *owner, memory_pool *pool) {
    if (owner && *owner)
        return owner;
    struct passwd entry, *found = NULL;
    char space[4096];
    lpcp_error ignored;
    getpwuid_r(geteuid(), &entry, space, sizeof space, &found);
    return found ? pool_text(pool, found->pw_name, strlen(found->pw_name), &ignored) : NULL;
}

bool parameters_bind(const workflow *flow, const text_map *given, const char *owner,
                     memory_pool *pool, text_map *bound, lpcp_error *error) {
    bound->count = flow->parameter_count;
    if (!POOL_ARRAY(pool, bound->items, bound->count, error))
        return false;
    for (const named_text *set = given->items; set && set < given->items + given->count; set++) {
        int at = workflow_find_parameter(flow, set->name);
        const char *end;
        if (at < 0)
            return refuse_parameter(flow, set->name, pool, error);
        if (set->value && (!find_utf8_end(set->value, &end, error) ||
                           (*end && !fail_input(error, "it is not UTF-8")) ||
                           !workflow_check_value(&flow->parameters[at], set->value, error)))
            return fail_within(error, "parameter \"%s\"", set->name);
        bound->items[at] = *set;
    }
    if (oozie_kept(flow->foreign, "namespace") &&
        !oozie_expand_defaults(flow, user_name(owner, pool), pool, bound, error))
        return false;
    for (int at = 0; at < bound->count; at++) {
        const workflow_parameter *declared = &flow->parameters[at];
        if (!bound->items[at].name && !declared->preset)
            return fail_input(error, "parameter \"%s\" needs a value", declared->name);
        if (!bound->items[at].name)
            bound->items[at] = (named_text){declared->name, declared->preset};
    }
    return true;
}

bool is_call(const value_reference *wanted, const char *function, int part_count) {
    return wanted->kind == REFERENCE_FUNCTION && strcmp(wanted->name, function) == 0 &&
           wanted->part_count == part_count;
}

bool constants_look_up(const job_constants *constants, const value_reference *wanted,
                       memory_pool *pool, const char **value) {
    if (wanted->kind == REFERENCE_PARAMETER || is_call(wanted, "wf:conf", 1)) {
        bool direct = wanted->kind == REFERENCE_PARAMETER;
        int at = workflow_find_parameter(constants->flow, direct ? wanted->name : wanted->parts[0]);
        *value = at >= 0 ? constants->parameters.items[at].value : direct ? NULL : "";
        return at < 0 || *value;
    }
    if (is_call(wanted, "wf:name", 0))
        *value = constants->flow->name ? constants->flow->name : "";
    else if (is_call(wanted, "wf:appPath", 0))
        *value = constants->folder;
    else if (is_call(wanted, "wf:user", 0))
        *value = user_name(constants->owner, pool);
    else
        return false;
    return true;
}
