/* Files that one request needs. What a crash leaves is removed at the next start. */
#ifndef LPCP_CONSOLE_SCRATCH_H
#define LPCP_CONSOLE_SCRATCH_H

#include "console/http/request.h"

/* A new folder, for the caller to remove. Leaves `folder` alone if it fails. */
bool scratch_make(request *asked, path_text *folder);
bool scratch_write(request *asked, const char *path, const char *text);

#endif
