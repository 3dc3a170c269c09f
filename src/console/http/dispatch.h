/* libmicrohttpd's callbacks: they take a request from its first line to its reply. */
#ifndef LPCP_CONSOLE_HTTP_DISPATCH_H
#define LPCP_CONSOLE_HTTP_DISPATCH_H

#include <microhttpd.h>

enum MHD_Result dispatch_request(void *server, struct MHD_Connection *connection, const char *url,
                                 const char *method, const char *version, const char *bytes,
                                 size_t *size, void **state);
void dispatch_forget(void *unused, struct MHD_Connection *connection, void **state,
                     enum MHD_RequestTerminationCode cause);

#endif
