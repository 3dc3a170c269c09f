/* An attempt's log, as its supervisor writes it. Past a cap, only the last of it is added. */
#ifndef LPCP_FLOW_AGENT_TASK_LOG_H
#define LPCP_FLOW_AGENT_TASK_LOG_H

#include "flow/agent/record.h"

#include <stdio.h>

enum { LOG_CAP = 16 << 20, LOG_TAIL_SIZE = 1 << 16 };

/* Zeroed but for its record, it is empty. */
typedef struct {
    const agent_record *record;
    FILE *file;
    long long size; /* of all that it was given */
    byte_buffer tail;
} task_log;

/* A log that cannot be written does not stop the task. */
void task_log_add(task_log *log, const char *bytes, size_t size);
void task_log_close(task_log *log);

#endif
