#include "console/secrets.h"

#include <sodium.h>
#include <string.h>

enum { SECRET_BYTES = 32 };

static secret_text spell(const unsigned char *bytes) {
    secret_text secret;
    sodium_bin2hex(secret.text, sizeof secret.text, bytes, SECRET_BYTES);
    return secret;
}

secret_text secret_make(void) {
    unsigned char bytes[SECRET_BYTES];
    randombytes_buf(bytes, sizeof bytes);
    return spell(bytes);
}

secret_text secret_hash(const char *secret, secret_use use) {
    unsigned char bytes[SECRET_BYTES], key[crypto_generichash_KEYBYTES_MIN] = {(unsigned char)use};
    crypto_generichash(bytes, sizeof bytes, (const unsigned char *)secret, strlen(secret), key,
                       sizeof key);
    return spell(bytes);
}

bool secret_matches(const char *secret, const char *given) {
    size_t length = strlen(secret);
    return length > 0 && given && strlen(given) == length &&
           sodium_memcmp(secret, given, length) == 0;
}
