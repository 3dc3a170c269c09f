#include "flow/agent/supervision.h"

#include "base/clock.h"
#include "flow/agent/processes.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

/* A kill is asked for by a file, since the agent may be on another of a cluster's machines. */
static const double LOOK_FOR_KILL_S = 0.1;

/* Between SIGTERM and SIGKILL. */
static const double GRACE_S = 2;

enum { MAX_LAST_READS = 64 };

static void read_signals(supervision *run) {
    struct signalfd_siginfo signal;
    while (read(run->signals, &signal, sizeof signal) > 0)
        if (signal.ssi_signo != SIGCHLD)
            run->stop_signal = (int)signal.ssi_signo;
}

bool watch_check(supervision *run) {
    read_signals(run);
    if (record_has(run->record, "kill"))
        return fail(&run->failure, LPCP_STOPPED, "it was killed");
    if (run->stop_signal)
        return fail(&run->failure, LPCP_SYSTEM_FAILED, "its supervisor was stopped by signal %d",
                    run->stop_signal);
    if (clock_seconds() >= run->deadline)
        return fail(&run->failure, LPCP_TIMED_OUT, "it timed out after %g s",
                    run->order->timeout_s);
    return true;
}

/* Whether there was anything. At the pipe's end, it is closed and becomes -1. */
static bool copy_to_log(supervision *run, int *output) {
    char bytes[MAX_CHUNK_SIZE];
    ssize_t got = *output < 0 ? -1 : read(*output, bytes, sizeof bytes);
    if (got == 0) {
        close(*output);
        *output = -1;
    }
    if (got > 0) {
        if (run->order->follows_yarn)
            yarn_scan(run, bytes, (size_t)got);
        task_log_add(&run->log, bytes, (size_t)got);
    }
    return got > 0;
}

static void wait_a_little(supervision *run, int *output, double until) {
    struct pollfd watched[] = {{.fd = run->signals, .events = POLLIN},
                               {.fd = *output, .events = POLLIN}};
    double wait_s = fmax(0, fmin(until - clock_seconds(), LOOK_FOR_KILL_S));
    if (poll(watched, COUNT_OF(watched), (int)ceil(1000 * wait_s)) <= 0)
        return;
    if (watched[0].revents)
        read_signals(run);
    if (watched[1].revents)
        copy_to_log(run, output);
}

bool watch_pause(supervision *run, double seconds) {
    double until = clock_seconds() + seconds;
    for (int none = -1; watch_check(run); wait_a_little(run, &none, until))
        if (clock_seconds() >= until)
            return true;
    return false;
}

void watch_await_stop(supervision *run, double seconds) {
    double until = clock_seconds() + seconds;
    for (int none = -1; !run->stop_signal && clock_seconds() < until;)
        wait_a_little(run, &none, until);
}

static void end_tree(supervision *run, int *output) {
    double until = clock_seconds() + GRACE_S;
    processes_signal(SIGTERM);
    while (processes_reap(NULL, NULL) && clock_seconds() < until)
        wait_a_little(run, output, until);
    processes_kill();
}

static bool await_end(supervision *run, pid_t process, int *output, int *status) {
    bool ok = true, others = true;
    for (double next_check = 0; ok && process;) {
        wait_a_little(run, output, run->deadline);
        others = processes_reap(&process, status);
        if (process && clock_seconds() >= next_check) {
            ok = watch_check(run);
            next_check = clock_seconds() + LOOK_FOR_KILL_S / 2;
        }
    }
    if (others)
        end_tree(run, output);
    for (int reads = 0; reads < MAX_LAST_READS && copy_to_log(run, output); reads++)
        continue;
    return ok;
}

bool watch_command(supervision *run, const char *const *words, int output, int *exit_status) {
    int ends[2], status = 0;
    pid_t process;
    *exit_status = -1;
    if (!watch_check(run))
        return false;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail_errno(&run->failure, LPCP_SYSTEM_FAILED, "cannot make a pipe");
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    bool ok = process_start(words, output < 0 ? ends[1] : output, ends[1], run->site->name,
                            &process, &run->failure);
    close(ends[1]);
    ok = ok && await_end(run, process, &ends[0], &status);
    if (ends[0] >= 0)
        close(ends[0]);
    if (!ok)
        return false;
    if (WIFSIGNALED(status))
        return fail(&run->failure, LPCP_SYSTEM_FAILED, "%.200s was ended by signal %d (%s)",
                    words[0], WTERMSIG(status), strsignal(WTERMSIG(status)));
    *exit_status = WEXITSTATUS(status);
    return *exit_status == 0 || fail(&run->failure, LPCP_SYSTEM_FAILED,
                                     "%.200s exited with status %d", words[0], *exit_status);
}
