#include "console/http/listener.h"

#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool describe(listener *opened) {
    union {
        struct sockaddr any;
        struct sockaddr_in four;
        struct sockaddr_in6 six;
    } bound = {.six = {0}};
    if (getsockname(opened->socket, &bound.any, &(socklen_t){sizeof bound}) != 0)
        return false;
    bool is_four = bound.any.sa_family == AF_INET;
    opened->port = ntohs(is_four ? bound.four.sin_port : bound.six.sin6_port);
    opened->is_loopback = is_four ? ntohl(bound.four.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET
                                  : IN6_IS_ADDR_LOOPBACK(&bound.six.sin6_addr);
    return true;
}

static bool bind_to(const struct addrinfo *place, const char *address, listener *opened,
                    lpcp_error *error) {
    opened->socket = socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (opened->socket >= 0 &&
        setsockopt(opened->socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(opened->socket, place->ai_addr, place->ai_addrlen) == 0 &&
        listen(opened->socket, SOMAXCONN) == 0 && describe(opened))
        return true;
    error_set_errno(error, LPCP_BAD_INPUT, "cannot listen on %s", address);
    if (opened->socket >= 0)
        close(opened->socket);
    return false;
}

static bool open_at(const char *address, listener *opened, lpcp_error *error) {
    const char *colon = strrchr(address, ':');
    char *end = NULL, name[sizeof opened->host];
    long port = colon ? strtol(colon + 1, &end, 10) : -1;
    int length = colon ? (int)(colon - address) : 0;
    if (length == 0 || length >= (int)sizeof name || !colon[1] || *end || port < 0 || port > 65535)
        return fail_input(
            error, "--listen: expected HOST:PORT, such as 127.0.0.1:8080; found \"%s\"", address);
    int brackets = *address == '[' && colon[-1] == ']';
    snprintf(opened->host, sizeof opened->host, "%.*s", length, address);
    snprintf(name, sizeof name, "%.*s", length - 2 * brackets, address + brackets);
    struct addrinfo *found;
    int cause =
        getaddrinfo(name, colon + 1, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (cause != 0)
        return fail_input(error, "cannot listen on %s: %s", address, gai_strerror(cause));
    bool ok = false;
    for (const struct addrinfo *place = found; place && !ok; place = place->ai_next)
        ok = bind_to(place, address, opened, error);
    freeaddrinfo(found);
    return ok;
}

bool listener_open(const char *address, listener *opened, lpcp_error *error) {
    return address
               ? open_at(address, opened, error)
               : open_at("127.0.0.1:8080", opened, error) || open_at("127.0.0.1:0", opened, error);
}
