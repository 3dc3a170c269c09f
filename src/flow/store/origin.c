#include "flow/store/origin.h"

#include "base/file.h"

#include <stdlib.h>
#include <sys/stat.h>

/* One message for both cases, so that it tells nothing of what lies outside. */
bool origin_allows(const job_submission *submission, const char *path, lpcp_error *error) {
    path_text real;
    if (!submission->tree)
        return true;
    bool exists = realpath(path, real.text) != NULL;
    for (int at = 0; exists && at < submission->readable.count; at++)
        if (path_is_within(real.text, submission->readable.items[at]))
            return true;
    return fail_input(error, "%s: there is no such file in the workspace", path);
}

/* Only a program's checksum is used, so that of a file too large to be one is left empty. */
static bool measure(const char *path, attempt_file *file, lpcp_error *error) {
    enum { MAX_PROGRAM_BYTES = 1 << 30 };
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_errno(error, LPCP_BAD_INPUT, "%s", path);
    file->size = status.st_size;
    if (file->size > MAX_PROGRAM_BYTES)
        return true;
    byte_buffer content = {0};
    bool ok = file_read(path, MAX_PROGRAM_BYTES, &content, error);
    if (ok)
        file->checksum = blob_checksum_of(content.data, content.size);
    buffer_free(&content);
    return ok;
}

bool origin_take(const job_submission *submission, const char *blobs, const char *path,
                 attempt_file *file, lpcp_error *error) {
    struct stat status;
    if (!origin_allows(submission, path, error))
        return false;
    file->executable = stat(path, &status) == 0 && (status.st_mode & S_IXUSR);
    return submission->is_trial ? measure(path, file, error)
                                : blob_add_file(blobs, path, &file->checksum, &file->size, error);
}
