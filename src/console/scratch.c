#include "console/scratch.h"

#include "base/file.h"

#include <stdlib.h>

bool scratch_make(request *asked, path_text *folder) {
    path_text made = path_join(asked->server->scratch.text, "XXXXXX");
    if (!mkdtemp(made.text))
        return fail_errno(&asked->error, LPCP_SYSTEM_FAILED, "%s: cannot write", made.text);
    *folder = made;
    return true;
}

bool scratch_write(request *asked, const char *path, const char *text) {
    output_file output;
    if (!output_open(&output, path, false, &asked->error))
        return false;
    fputs(text, output.stream);
    return output_close(&output, true, &asked->error);
}
