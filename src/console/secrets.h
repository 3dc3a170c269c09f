/* Random secrets: sessions, tokens, the set-up code and the names of uploads. */
#ifndef LPCP_CONSOLE_SECRETS_H
#define LPCP_CONSOLE_SECRETS_H

#include <stdbool.h>

typedef struct {
    char text[65];
} secret_text;

/* A hash for one use tells nothing of that for another. */
typedef enum { FOR_STORING, FOR_FORMS } secret_use;

secret_text secret_make(void);
secret_text secret_hash(const char *secret, secret_use use);

/* Takes the same time wherever they differ. Nothing matches an empty secret, or NULL. */
bool secret_matches(const char *secret, const char *given);

#endif
