#include "results/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* A holder that cannot be asked is taken for dead after this long without a heartbeat. */
enum { LOCK_STALE_SECONDS = 30 };

/* A lock is blank between its creation and its one write, or for ever if a kill came between. */
enum { BLANK_STALE_SECONDS = 2, ATTEMPTS = 400, PAUSE_NANOSECONDS = 10000000 };

static const char HEADING[] = "lpcp lock\n";

/* These follow the heading, a line each. Where the first three agree, a pid means the same process.
 */
enum { HOST, BOOT, PID_SPACE, PID, START_TIME, TOKEN, FIELD_COUNT };

typedef struct {
    char fields[FIELD_COUNT][80];
    bool whole, foreign;
    time_t heartbeat;
} holder;

/* Returns whether the file could be opened; the text is empty if not. Opening, unlike stat, makes
 * NFS fetch fresh times. */
static bool read_small_file(const char *path, char *text, size_t size, time_t *changed) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    text[0] = '\0';
    if (descriptor < 0)
        return false;
    ssize_t got = read(descriptor, text, size - 1);
    text[got > 0 ? got : 0] = '\0';
    struct stat status;
    if (changed && fstat(descriptor, &status) == 0)
        *changed = status.st_mtime;
    close(descriptor);
    return true;
}

/* The state and start time are the 3rd and 22nd fields. The 2nd, a name, may hold anything. */
static bool read_process(long pid, char *state, char start_time[static 80]) {
    char path[64], text[1024];
    snprintf(path, sizeof path, "/proc/%ld/stat", pid);
    read_small_file(path, text, sizeof text, NULL);
    const char *rest = strrchr(text, ')');
    return rest && sscanf(rest + 1,
                          " %c %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s "
                          "%*s %79s",
                          state, start_time) == 2;
}

/* What cannot be found out is left empty. */
static holder this_process(void) {
    holder self = {0};
    size_t room = sizeof self.fields[0] - 1;
    char state;
    gethostname(self.fields[HOST], room);
    read_small_file("/proc/sys/kernel/random/boot_id", self.fields[BOOT], room, NULL);
    self.fields[BOOT][strcspn(self.fields[BOOT], "\n")] = '\0';
    if (readlink("/proc/self/ns/pid", self.fields[PID_SPACE], room) < 0 ||
        !read_process(getpid(), &state, self.fields[START_TIME]))
        self.fields[BOOT][0] = '\0';
    snprintf(self.fields[PID], room, "%ld", (long)getpid());
    return self;
}

hex_text unique_token(void) {
    static atomic_uint calls;
    holder self = this_process();
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t hash = fingerprint_word(fingerprint_word(calls++, now.tv_sec), now.tv_nsec);
    for (int field = 0; field < TOKEN; field++)
        hash = fingerprint_text(hash, self.fields[field]);
    return hex_of(hash);
}

static bool read_holder(const char *path, holder *other) {
    char text[sizeof other->fields];
    *other = (holder){0};
    if (!read_small_file(path, text, sizeof text, &other->heartbeat))
        return false;
    other->foreign = strncmp(text, HEADING, strnlen(text, strlen(HEADING))) != 0;
    char *rest = text;
    strsep(&rest, "\n");
    for (int field = 0; field < FIELD_COUNT && rest; field++)
        snprintf(other->fields[field], sizeof other->fields[0], "%s", strsep(&rest, "\n"));
    other->whole = rest != NULL;
    return true;
}

static bool runs_here(const holder *other) {
    holder self = this_process();
    for (int field = HOST; field <= PID_SPACE; field++)
        if (strcmp(self.fields[field], other->fields[field]) != 0)
            return false;
    return other->whole && self.fields[BOOT][0] != '\0';
}

static bool is_alive(const holder *other) {
    long pid = strtol(other->fields[PID], NULL, 10);
    char state, start_time[80];
    if (read_process(pid, &state, start_time))
        return state != 'Z' && state != 'X' && strcmp(start_time, other->fields[START_TIME]) == 0;
    /* Another user's processes may be hidden. */
    return pid > 0 && pid <= INT_MAX && (kill((pid_t)pid, 0) == 0 || errno == EPERM);
}

static bool refuse(const char *path, const holder *other, lpcp_error *error) {
    return fail_input(error, "%s: another run is writing these results (pid %s on %s)", path,
                      other->fields[PID], other->fields[HOST]);
}

/* The lock is left unheld, with no error, if the file exists. */
static bool try_create(file_lock *lock, const char *path, lpcp_error *error) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0 && errno == EEXIST)
        return true;
    if (descriptor < 0 && errno == ENOENT)
        return fail_input(error, "%s: cannot write: its folder does not exist", path);
    if (descriptor < 0)
        return fail_errno(error,
                          errno == ENOSPC || errno == EDQUOT ? LPCP_SYSTEM_FAILED : LPCP_BAD_INPUT,
                          "%s: cannot write", path);
    holder self = this_process();
    snprintf(lock->content, sizeof lock->content, "%s%s\n%s\n%s\n%s\n%s\n%s\n", HEADING,
             self.fields[HOST], self.fields[BOOT], self.fields[PID_SPACE], self.fields[PID],
             self.fields[START_TIME], unique_token().text);
    if (dprintf(descriptor, "%s", lock->content) < 0 || fdatasync(descriptor) != 0) {
        error_set_errno(error, LPCP_SYSTEM_FAILED, "%s: cannot write", path);
        close(descriptor);
        unlink(path);
        return false;
    }
    lock->path = path;
    lock->descriptor = descriptor;
    return true;
}

/* The guard has just been made, so its time is the file system's idea of now. */
static bool remove_if_stale(const char *path, const file_lock *guard, lpcp_error *error) {
    struct stat now;
    holder other;
    if (fstat(guard->descriptor, &now) != 0)
        return fail_errno(error, LPCP_SYSTEM_FAILED, "%s: cannot read", guard->path);
    if (!read_holder(path, &other))
        return errno == ENOENT || fail_errno(error, LPCP_BAD_INPUT, "%s: cannot read", path);
    if (other.foreign)
        return fail_input(error, "%s: not an lpcp lock; move it away, or name another output",
                          path);
    long long silence = now.st_mtime - other.heartbeat;
    if (!other.whole && silence < BLANK_STALE_SECONDS) {
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
        return true;
    }
    if (runs_here(&other)) {
        if (is_alive(&other))
            return refuse(path, &other, error);
    } else if (other.whole && silence < LOCK_STALE_SECONDS) {
        refuse(path, &other, error);
        error_append(error, "; if it has died, try again in %lld s", LOCK_STALE_SECONDS - silence);
        return false;
    }
    return unlink(path) == 0 || errno == ENOENT ||
           fail_errno(error, LPCP_BAD_INPUT, "%s: cannot remove the stale lock", path);
}

/* Of two runs that both find a lock stale, the slower would remove the faster's new one. So a lock
 * is judged only under a guard, which is a lock of the same kind and may go stale in its turn. */
static bool contend(const char *path, const char *guard_path, lpcp_error *error) {
    holder other;
    if (read_holder(path, &other) && runs_here(&other) && is_alive(&other))
        return refuse(path, &other, error);
    file_lock guard;
    bool ok = lock_take(&guard, guard_path, error) && remove_if_stale(path, &guard, error);
    lock_release(&guard);
    return ok;
}

bool lock_take(file_lock *lock, const char *path, lpcp_error *error) {
    *lock = (file_lock){0};
    char *guard_path;
    if (asprintf(&guard_path, "%s.guard", path) < 0)
        return fail_memory(error);
    bool ok = true;
    for (int attempt = 0; ok && !lock->path && attempt < ATTEMPTS; attempt++)
        ok = try_create(lock, path, error) && (lock->path || contend(path, guard_path, error));
    if (lock->path)
        unlink(guard_path); /* a kill may have left one */
    free(guard_path);
    return ok &&
           (lock->path ||
            fail_input(error, "%s: cannot take the lock; if no run is going, remove it", path));
}

void lock_touch(const file_lock *lock) {
    futimens(lock->descriptor, NULL);
}

bool lock_verify(const file_lock *lock, lpcp_error *error) {
    char content[sizeof lock->content];
    if (!read_small_file(lock->path, content, sizeof content, NULL) && errno != ENOENT)
        return fail_errno(error, LPCP_SYSTEM_FAILED, "%s: cannot read", lock->path);
    return strcmp(content, lock->content) == 0 ||
           fail(error, LPCP_SYSTEM_FAILED,
                "%s: the lock was removed or taken over by another run, so this one stops",
                lock->path);
}

void lock_release(file_lock *lock) {
    if (!lock->path)
        return;
    lpcp_error lost;
    close(lock->descriptor);
    if (lock_verify(lock, &lost))
        unlink(lock->path);
    lock->path = NULL;
}
