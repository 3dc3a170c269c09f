/* A lock that needs only exclusive creation, which file systems without flock have too. */
#ifndef LPCP_RESULTS_LOCK_H
#define LPCP_RESULTS_LOCK_H

#include "results/fingerprint.h"

/* Different at every call, in every process and on every host. */
hex_text unique_token(void);

/* Zeroed is not held. */
typedef struct {
    const char *path;
    int descriptor;
    char content[512];
} file_lock;

/* Refuses, as bad input, a lock that a live run holds. The path must outlast the lock. */
bool lock_take(file_lock *lock, const char *path, lpcp_error *error);

/* The heartbeat. Any thread may call it. */
void lock_touch(const file_lock *lock);

/* Fails if the lock has been taken over or removed. */
bool lock_verify(const file_lock *lock, lpcp_error *error);

void lock_release(file_lock *lock);

#endif
