/* One attempt at a task, as a site's agent is asked for it and reports it. */
#ifndef LPCP_FLOW_ATTEMPT_H
#define LPCP_FLOW_ATTEMPT_H

#include "flow/blobs.h"
#include "workflow/task.h"

/* States only move forward. */
typedef enum {
    ATTEMPT_RECEIVED,
    ATTEMPT_RUNNING,
    ATTEMPT_SUCCEEDED,
    ATTEMPT_FAILED,
    ATTEMPT_KILLED,
    ATTEMPT_FINISHED
} attempt_state;

static inline bool attempt_state_is_ended(attempt_state state) {
    return state >= ATTEMPT_SUCCEEDED;
}

/* A file in an attempt's folder. An output that is a folder is listed as its files. */
typedef struct {
    const char *path;
    blob_checksum checksum;
    long long size;
    bool executable;
    bool unpack; /* an input that is an archive */
    bool stays;  /* it is only among its site's blobs, and the agent refuses to send it */
} attempt_file;

typedef struct {
    attempt_file *items;
    int count;
} attempt_files;

typedef struct {
    const char *key; /* never used twice by any engine; letters, digits, '.', '_' and '-' */
    attempt_files inputs;
    text_list command; /* run in the attempt's folder, never by a shell; empty only collects */
    text_map environment;
    text_list delete_first, create_first;
    const char *returns_from; /* in place of $LPCP_RETURN, if it is set */
    file_list outputs;        /* a missing one fails the attempt */
    const char *fetch_path;   /* if set, a movable data set, which becomes the output "data" */
    bool follows_yarn;        /* its log may name a YARN application, to follow and to cancel */
    int cores;
    double memory_mb, timeout_s;
    const char *partition;
} attempt_order;

typedef struct {
    const char *key;
    attempt_state state;
    const char *reason;      /* why it failed or was killed, naming any missing tool */
    const char *external_id; /* of a Slurm job or YARN application, or NULL */
    int exit_status;         /* -1 if it has none */
    double seconds;          /* that it ran, without any wait in a queue */
    bool may_still_run;      /* its YARN application could not be cancelled: do not retry it */

    /* Once it has succeeded. Outputs that do not stay are by then among the engine's blobs. */
    attempt_files outputs;
    text_map returned; /* the NAME=VALUE lines that it wrote to the file $LPCP_RETURN */
} attempt_report;

#endif
