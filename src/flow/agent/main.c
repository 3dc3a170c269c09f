/* lpcp-agent, which lpcp-flow copies to each site and starts there. */
#include "flow/agent/session.h"
#include "flow/agent/supervisor.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_USAGE = 2 };

/* Tasks outlive whoever started the agent, and must not keep that one's pipes and locks open. */
static void close_inherited(void) {
    DIR *descriptors = opendir("/proc/self/fd");
    if (!descriptors)
        return;
    for (struct dirent *entry; (entry = readdir(descriptors));) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);
        if (descriptor > STDERR_FILENO && descriptor != dirfd(descriptors))
            close(descriptor);
    }
    closedir(descriptors);
}

static bool serve_here(lpcp_error *error) {
    path_text root;
    if (!getcwd(root.text, sizeof root.text))
        return fail_errno(error, LPCP_SYSTEM_FAILED, "cannot tell which folder this is");
    close_inherited();
    return session_serve(root.text, error);
}

static bool run_batch(const char *root, const char *key, lpcp_error *error) {
    agent_record record = record_of(root, key);
    return message_check_key(key, error) && supervisor_run_batch(&record, error);
}

int main(int count, char **words) {
    bool serves = count == 2 && strcmp(words[1], "serve") == 0;
    if (!serves && (count != 4 || strcmp(words[1], BATCH_COMMAND) != 0)) {
        fputs("This is the site agent of lpcp-flow, which starts it when it is needed.\n", stderr);
        return EXIT_USAGE;
    }
    signal(SIGCHLD, SIG_DFL);
    lpcp_error error;
    if (serves ? serve_here(&error) : run_batch(words[2], words[3], &error))
        return EXIT_SUCCESS;
    fprintf(stderr, "lpcp-agent: %s\n", error.message);
    return EXIT_FAILURE;
}
