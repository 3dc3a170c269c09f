/* Where a submission's files may come from: anywhere on this machine, or only some folders. */
#ifndef LPCP_FLOW_STORE_ORIGIN_H
#define LPCP_FLOW_STORE_ORIGIN_H

#include "flow/store/store.h"

/* Refuses a path that the submission may not read. */
bool origin_allows(const job_submission *submission, const char *path, lpcp_error *error);

/* Sets the file's checksum, size and `executable`, and, except in a trial, adds it to the blobs. */
bool origin_take(const job_submission *submission, const char *blobs, const char *path,
                 attempt_file *file, lpcp_error *error);

#endif
