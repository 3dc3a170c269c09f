/* Java's .properties format, in UTF-8. */
#ifndef LPCP_WORKFLOW_FORMATS_JAVA_PROPERTIES_H
#define LPCP_WORKFLOW_FORMATS_JAVA_PROPERTIES_H

#include "base/array.h"
#include "workflow/pool.h"
#include "workflow/task.h"

/* Every entry in order, so of two with one name the later counts. An error gives the line. */
bool java_properties_read(const char *text, memory_pool *pool, text_map *entries,
                          lpcp_error *error);

/* Appends "NAME=VALUE" and a newline. */
bool java_properties_write(named_text entry, byte_buffer *text, lpcp_error *error);

#endif
