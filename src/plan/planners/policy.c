#include "plan/planners/policy.h"

#include "lp/kernels.h"

const char *const POLICY_CHOICES[] = {"planned", "fcfs", "round-robin", "shares", NULL};

/* A container's share is the time on the longest path from its module to the end. */
void impose_policy(const planner_call *call) {
    const module_graph *graph = call->graph;
    workflow_plan *plan = call->plan;
    int choice = (int)call->options[POLICY_OPTION];
    if (choice == 0)
        return;
    for (int node = 0; node < graph->cluster->node_count; node++)
        plan->node_policies[node] = (cpu_policy)(POLICY_FCFS + choice - 1);
    for (int module = 0; module < graph->module_count; module++)
        plan->container_of[module] = plan_node_of(plan, module);
    plan->container_count = 0;
    for (int module = 0; module < graph->module_count; module++)
        plan->container_of[module] =
            plan_add_container(plan, plan->container_of[module], graph->modules[module].memory_mb);
    for (int index = graph->module_count - 1; index >= 0; index--) {
        const workflow_module *module = &graph->modules[index];
        double rest = 0;
        for (const module_link *link = module->outputs;
             link < module->outputs + module->output_count; link++)
            rest = greater(rest, plan->containers[link->module].share);
        plan->containers[index].share =
            rest + module_seconds(graph, index, plan->containers[index].node);
    }
}
