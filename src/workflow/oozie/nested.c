/* Exporting any graph, as forks and joins that nest. A set of tasks falls into unconnected parts,
 * which run side by side, or is cut into a before and an after. A cut adds no ordering if each last
 * task before it has an edge to each first task after it. */
#include "workflow/oozie/guards.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    int *before, *after, before_count, after_count; /* its neighbours, each once */
    int level;
    int set; /* the one being split, or else an earlier one */
    int part;
    int waiting;   /* for tasks of the set that are after the cut */
    bool is_last;  /* before the cut, and followed by none that is */
    bool is_first; /* after the cut, and follows none that is */
} task_place;

typedef struct {
    exporter *work;
    const task_guard *guards;
    task_place *places;
    int *spare;
    int set;
} nesting;

/* The last and first tasks at a cut, and the edges between them. */
typedef struct {
    long long lasts, firsts, edges;
} cut_count;

static const char *write_set(nesting *nest, int *tasks, int count, const char *next);

static void enter_set(nesting *nest, const int *tasks, int count) {
    nest->set++;
    for (int at = 0; at < count; at++) {
        task_place *place = &nest->places[tasks[at]];
        place->set = nest->set;
        place->part = -1;
        place->is_first = place->is_last = false;
    }
}

static task_place *in_set(const nesting *nest, int task) {
    return nest->places[task].set == nest->set ? &nest->places[task] : NULL;
}

static void join_part(nesting *nest, const int *tasks, int count, int part, int *queued) {
    for (int at = 0; at < count; at++) {
        task_place *place = in_set(nest, tasks[at]);
        if (place && place->part < 0) {
            place->part = part;
            nest->spare[(*queued)++] = tasks[at];
        }
    }
}

static int find_parts(nesting *nest, const int *tasks, int count) {
    int parts = 0;
    for (int at = 0; at < count; at++) {
        int queued = 0;
        join_part(nest, &tasks[at], 1, parts, &queued);
        for (int next = 0; next < queued; next++) {
            const task_place *place = &nest->places[nest->spare[next]];
            join_part(nest, place->before, place->before_count, parts, &queued);
            join_part(nest, place->after, place->after_count, parts, &queued);
        }
        parts += queued > 0;
    }
    return parts;
}

static int compare_places(const void *left, const void *right, void *places) {
    int first = *(const int *)left, second = *(const int *)right;
    const task_place *one = (task_place *)places + first, *other = (task_place *)places + second;
    return one->part != other->part     ? one->part - other->part
           : one->level != other->level ? one->level - other->level
                                        : first - second;
}

static bool writes_a_node(const nesting *nest, const int *tasks, int count) {
    for (int at = 0; at < count; at++) {
        const task_guard *guard = &nest->guards[tasks[at]];
        if (!guard->is_certain || !task_is_passage(&nest->work->flow->tasks[tasks[at]]))
            return true;
    }
    return false;
}

static const char *write_side_by_side(nesting *nest, int *tasks, int count, int parts,
                                      const char *next) {
    exporter *work = nest->work;
    const char **entries;
    int *starts, *ends, paths = 0;
    if (!CONVERSION_ARRAY(&work->job, entries, parts) ||
        !CONVERSION_ARRAY(&work->job, starts, parts) || !CONVERSION_ARRAY(&work->job, ends, parts))
        return next;
    qsort_r(tasks, (size_t)count, sizeof *tasks, compare_places, nest->places);
    for (int start = 0, end = 0; start < count; start = end) {
        while (end < count && nest->places[tasks[end]].part == nest->places[tasks[start]].part)
            end++;
        starts[paths] = start;
        ends[paths] = end;
        paths += writes_a_node(nest, tasks + start, end - start);
    }
    if (paths < 2)
        return paths ? write_set(nest, tasks + starts[0], ends[0] - starts[0], next) : next;
    const char *join = writing_name(work, "join"), *name = writing_name(work, "fork");
    writing_attribute(work, writing_node(work, "join", join), "to", next);
    for (int path = paths - 1; path >= 0; path--)
        entries[path] = write_set(nest, tasks + starts[path], ends[path] - starts[path], join);
    xmlNode *fork = writing_node(work, "fork", name);
    for (int path = 0; path < paths; path++)
        writing_transition(work, fork, "path", entries[path]);
    return name;
}

static void set_first(nesting *nest, task_place *place, bool is_first, cut_count *cut) {
    int change = is_first - place->is_first;
    place->is_first = is_first;
    cut->firsts += change;
    for (int at = 0; change && at < place->before_count; at++)
        if (in_set(nest, place->before[at]) && nest->places[place->before[at]].is_last)
            cut->edges += change;
}

static void set_last(nesting *nest, task_place *place, bool is_last, cut_count *cut) {
    int change = is_last - place->is_last;
    place->is_last = is_last;
    cut->lasts += change;
    for (int at = 0; change && at < place->after_count; at++)
        if (in_set(nest, place->after[at]) && nest->places[place->after[at]].is_first)
            cut->edges += change;
}

static cut_count cut_at_start(nesting *nest, const int *tasks, int count) {
    cut_count cut = {0};
    enter_set(nest, tasks, count);
    for (int at = 0; at < count; at++) {
        task_place *place = &nest->places[tasks[at]];
        place->waiting = 0;
        for (int edge = 0; edge < place->before_count; edge++)
            place->waiting += in_set(nest, place->before[edge]) != NULL;
        set_first(nest, place, place->waiting == 0, &cut);
    }
    return cut;
}

static void move_cut_past(nesting *nest, int task, cut_count *cut) {
    task_place *place = &nest->places[task], *other;
    set_first(nest, place, false, cut);
    for (int at = 0; at < place->before_count; at++)
        if ((other = in_set(nest, place->before[at])))
            set_last(nest, other, false, cut);
    set_last(nest, place, true, cut);
    for (int at = 0; at < place->after_count; at++)
        if ((other = in_set(nest, place->after[at])) && --other->waiting == 0)
            set_first(nest, other, true, cut);
}

static bool follows(const task_place *place, int earlier) {
    for (int at = 0; at < place->before_count; at++)
        if (place->before[at] == earlier)
            return true;
    return false;
}

static void note_added_order(nesting *nest, const int *tasks, int count, int size) {
    cut_count cut = cut_at_start(nest, tasks, count);
    for (int at = 0; at < size; at++)
        move_cut_past(nest, tasks[at], &cut);
    for (int later = size; later < count; later++) {
        const task_place *place = &nest->places[tasks[later]];
        int added = 0, example = 0;
        for (int at = 0; place->is_first && at < size; at++)
            if (nest->places[tasks[at]].is_last && !follows(place, tasks[at]) && added++ == 0)
                example = tasks[at];
        nest->work->job.task = nest->work->flow->tasks[tasks[later]].id;
        if (added)
            conversion_note(
                &nest->work->job, false, "Oozie's forks must nest, so it also waits for \"%s\"%s",
                nest->work->flow->tasks[example].id,
                added > 1 ? conversion_spell(&nest->work->job, " and %d more", added - 1) : "");
    }
}

/* Makes every cut that adds no ordering; or else the one between levels that adds least. */
static const char *write_in_turn(nesting *nest, int *tasks, int count, const char *next) {
    int *cuts, cut_total = 1, best = 0;
    long long fewest = 0;
    if (!CONVERSION_ARRAY(&nest->work->job, cuts, count + 1))
        return next;
    cut_count cut = cut_at_start(nest, tasks, count);
    for (int size = 1; size < count; size++) {
        move_cut_past(nest, tasks[size - 1], &cut);
        long long added = cut.lasts * cut.firsts - cut.edges;
        if (added == 0)
            cuts[cut_total++] = size;
        if (nest->places[tasks[size]].level > nest->places[tasks[size - 1]].level &&
            (!best || added < fewest || (added == fewest && size <= count / 2))) {
            best = size;
            fewest = added;
        }
    }
    if (cut_total == 1) {
        cuts[cut_total++] = best;
        note_added_order(nest, tasks, count, best);
    }
    cuts[cut_total] = count;
    for (int piece = cut_total - 1; piece >= 0; piece--)
        next = write_set(nest, tasks + cuts[piece], cuts[piece + 1] - cuts[piece], next);
    return next;
}

/* The tasks are in order of level. */
static const char *write_set(nesting *nest, int *tasks, int count, const char *next) {
    if (nest->work->job.failed || count <= 1)
        return count == 1 ? guards_write_task(nest->work, nest->guards, *tasks, next) : next;
    enter_set(nest, tasks, count);
    int parts = find_parts(nest, tasks, count);
    return parts > 1 ? write_side_by_side(nest, tasks, count, parts, next)
                     : write_in_turn(nest, tasks, count, next);
}

static bool find_neighbours(nesting *nest) {
    const workflow *flow = nest->work->flow;
    for (int at = 0; at < flow->task_count; at++) {
        int index = flow->order[at];
        const workflow_task *task = &flow->tasks[index];
        task_place *place = &nest->places[index];
        if (!CONVERSION_ARRAY(&nest->work->job, place->before, task->after_count) ||
            !CONVERSION_ARRAY(&nest->work->job, place->after, task->successor_count))
            return false;
        for (int edge = 0; edge < task->after_count; edge++) {
            task_place *first = &nest->places[task->after[edge].task];
            if (first->after_count && first->after[first->after_count - 1] == index)
                continue;
            first->after[first->after_count++] = index;
            place->before[place->before_count++] = task->after[edge].task;
            place->level = first->level < place->level ? place->level : first->level + 1;
        }
    }
    return true;
}

const char *export_nested(exporter *work) {
    int total = work->flow->task_count, *tasks, count = 0;
    nesting nest = {work, guards_find(work), .set = 0};
    if (!nest.guards || !CONVERSION_ARRAY(&work->job, nest.places, total) ||
        !CONVERSION_ARRAY(&work->job, nest.spare, total) ||
        !CONVERSION_ARRAY(&work->job, tasks, total) || !find_neighbours(&nest))
        return work->end;
    bool has_guards = false;
    for (int task = 0; task < total; task++) {
        if (nest.guards[task].is_bypassed)
            guards_write_task(work, nest.guards, task, work->end);
        else
            tasks[count++] = task;
        has_guards |= nest.guards[task].guard && !nest.guards[task].is_bypassed;
    }
    work->job.task = NULL;
    if (has_guards)
        conversion_note(&work->job, false,
                        "decisions named if-TASK, and actions that do nothing, were added to keep "
                        "its arms and error routes");
    qsort_r(tasks, (size_t)count, sizeof *tasks, compare_places, nest.places);
    return write_set(&nest, tasks, count, work->end);
}
