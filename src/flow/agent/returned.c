#include "flow/agent/supervision.h"

#include "base/file.h"
#include "base/text.h"
#include "workflow/formats/java_properties.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_RETURNED_SIZE = 1 << 16 };

/* As in a shell, a later value replaces an earlier one. */
static void set_value(text_map *values, const char *name, const char *value) {
    int at = 0;
    while (at < values->count && strcmp(values->items[at].name, name) != 0)
        at++;
    values->items[at] = (named_text){name, value};
    values->count += at == values->count;
}

static char *trim(char *text) {
    size_t length = strlen(text);
    while (length > 0 && strchr(" \t\r", text[length - 1]))
        text[--length] = '\0';
    return text + strspn(text, " \t");
}

static bool parse_lines(char *text, text_map *values, lpcp_error *error) {
    text += byte_order_mark_size(text);
    for (int number = 1; text; number++) {
        char *line = trim(strsep(&text, "\n")), *equals = strchr(line, '=');
        if (!*line || *line == '#')
            continue;
        if (!equals || equals == line)
            return fail_input(error, "line %d: expected NAME=VALUE, found \"%.80s\"", number, line);
        *equals = '\0';
        set_value(values, trim(line), trim(equals + 1));
    }
    return true;
}

static bool parse_properties(supervision *run, const char *text) {
    text_map entries;
    if (!java_properties_read(text, &run->pool, &entries, &run->failure))
        return false;
    for (int at = 0; at < entries.count; at++)
        set_value(&run->report.returned, entries.items[at].name, entries.items[at].value);
    return true;
}

static bool read_values(supervision *run, const char *path, byte_buffer *content) {
    lpcp_error *error = &run->failure;
    if (!file_read(path, MAX_RETURNED_SIZE, content, error))
        return false;
    if (strlen(content->data) != content->size)
        return fail_input(error, "it is not UTF-8 text");
    char *text = pool_text(&run->pool, content->data, content->size, error);
    return text &&
           POOL_ARRAY(&run->pool, run->report.returned.items, content->size / 2 + 1, error) &&
           (run->order->returns_from ? parse_properties(run, text)
                                     : parse_lines(text, &run->report.returned, error));
}

static bool returns_what_it_prints(const attempt_order *order) {
    return order->returns_from && strcmp(order->returns_from, "-") == 0;
}

bool watch_task(supervision *run, const char *const *words) {
    if (!returns_what_it_prints(run->order))
        return watch_command(run, words, -1, &run->report.exit_status);
    path_text path = record_path(run->record, "printed");
    int printed = open(path.text, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (printed < 0)
        return fail_errno(&run->failure, LPCP_SYSTEM_FAILED, "%s: cannot write", path.text);
    bool ok = watch_command(run, words, printed, &run->report.exit_status);
    char bytes[MAX_RETURNED_SIZE];
    ssize_t got;
    for (off_t offset = 0; (got = pread(printed, bytes, sizeof bytes, offset)) > 0; offset += got)
        task_log_add(&run->log, bytes, (size_t)got);
    close(printed);
    return ok;
}

bool collect_returned(supervision *run) {
    const char *file = run->order->returns_from;
    bool printed = returns_what_it_prints(run->order);
    path_text path = file && !printed ? path_join(run->work.text, file)
                                      : record_path(run->record, printed ? "printed" : "return");
    struct stat status;
    if (lstat(path.text, &status) != 0)
        return true;
    byte_buffer content = {0};
    bool ok = S_ISREG(status.st_mode) ? read_values(run, path.text, &content)
                                      : fail_input(&run->failure, "it is not an ordinary file");
    buffer_free(&content);
    return ok || fail_within(&run->failure, "%s",
                             printed ? "what it printed"
                             : file  ? file
                                     : "$LPCP_RETURN");
}
