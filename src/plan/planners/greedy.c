/* Planners that take the modules stage by stage, in the workflow's order. */
#include "plan/planners/timetable.h"

static const parameter OPTIONS[] = {POLICY_PARAMETER};

static bool fill_greedily(timetable *table, const planner_call *call, lpcp_error *error) {
    return timetable_book_in_order(table, 0, call->graph->module_count, ANY_NODE, error);
}

/* Of the nodes that can run the most modules, the one that takes the least time for each core. */
static bool fill_fastest_node(timetable *table, const planner_call *call, lpcp_error *error) {
    const module_graph *graph = call->graph;
    int fastest = 0, most = -1;
    double least = INFINITY;
    for (int node = 0; node < graph->cluster->node_count; node++) {
        int count = 0;
        double total = 0;
        for (int module = 0; module < graph->module_count; module++) {
            double seconds = timetable_seconds(table, module, node);
            count += isfinite(seconds) != 0;
            total += isfinite(seconds) ? seconds / graph->cluster->nodes[node].cores : 0;
        }
        if (count > most || (count == most && total < least)) {
            fastest = node;
            most = count;
            least = total;
        }
    }
    return timetable_book_in_order(table, 0, graph->module_count, fastest, error);
}

static bool run_greedy(planner_call *call, lpcp_error *error) {
    return timetable_plan(call, fill_greedily, error);
}

static bool run_fastest_node(planner_call *call, lpcp_error *error) {
    return timetable_plan(call, fill_fastest_node, error);
}

const planner GREEDY_PLANNER = {
    "greedy",
    "stage by stage, each module in turn goes to the core where it would end first",
    1,
    OPTIONS,
    COUNT_OF(OPTIONS),
    run_greedy};

const planner FASTEST_NODE_PLANNER = {
    "fastest-node",
    "everything on the one node that would get through the work soonest",
    1,
    OPTIONS,
    COUNT_OF(OPTIONS),
    run_fastest_node};
