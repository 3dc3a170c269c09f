#ifndef LPCP_CONSOLE_HTTP_LISTENER_H
#define LPCP_CONSOLE_HTTP_LISTENER_H

#include "base/error.h"

typedef struct {
    int socket, port;
    char host[256]; /* as it goes in a URL */
    bool is_loopback;
} listener;

/* `address` is HOST:PORT, where port 0 is any free one. NULL is 127.0.0.1, on 8080 if it is free.
 */
bool listener_open(const char *address, listener *opened, lpcp_error *error);

#endif
