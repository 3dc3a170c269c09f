/* The process that sees one attempt through, whatever becomes of the agent that started it. */
#ifndef LPCP_FLOW_AGENT_SUPERVISOR_H
#define LPCP_FLOW_AGENT_SUPERVISOR_H

#include "flow/agent/record.h"

#include <sys/types.h>

#define BATCH_COMMAND "batch"

/* Forks one, which shares the attempt's `lock`. With no `start`, it succeeds one that died: it
 * follows the Slurm job, or else clears up and records the failure. Unless a signal ends it, its
 * exit status is 0 only if it wrote the outcome. */
bool supervisor_start(const agent_record *record, const flow_message *start, int lock,
                      pid_t *process, lpcp_error *error);

/* Runs the attempt within its Slurm job. True if the task succeeded. */
bool supervisor_run_batch(const agent_record *record, lpcp_error *error);

bool order_uses_slurm(const flow_message *start);

#endif
