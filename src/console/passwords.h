/* Argon2id passwords. Call these before writing to the store, since they take long. */
#ifndef LPCP_CONSOLE_PASSWORDS_H
#define LPCP_CONSOLE_PASSWORDS_H

#include "console/http/request.h"

enum { MAX_PASSWORD_BYTES = 1000, MAX_USER_NAME = 32 };

/* Hashes the body's `key`. Leaves NULL if there is none, unless it is `needed`. */
bool password_hash(request *asked, const char *key, bool needed, const char **hash);

/* Refuses a wrong one with `status`, and any at all too soon after several wrong ones. A right
 * one leaves the store locked for writing, so that it stays right. */
bool password_verify(request *asked, const char *name, const char *password, unsigned status);

/* Stores it, and ends the user's sessions and tokens, apart from the caller's. */
void password_replace(request *asked, const char *name, const char *hash);

bool user_name_read(request *asked, const char **name);

#endif
