/* Most changes to bytes spoil JSON's syntax, and so test only cJSON. Where an input starts with
 * JSON, half of the changes are made to its tree instead. */
#include "base/json.h"
#include "fuzz/drivers/libfuzzer.h"
#include "fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_TEXT = 300 };

static const char ODD_VALUES[] =
    "[null, true, false, 0, -1, 1, 2, 0.5, 1e-320, 1e9, 2147483648, 1e19, 1e308, \"\", \"a\", [],"
    " {}, [[]], [1, 2], [\"a\"], {\"min\": 1, \"max\": 3}]";

typedef struct {
    cJSON *parent, *item;
} tree_place;

static void sample_below(cJSON *parent, tree_place *chosen, int *seen, unsigned *random) {
    for (cJSON *item = parent->child; item; item = item->next) {
        if (rand_r(random) % ++*seen == 0)
            *chosen = (tree_place){parent, item};
        sample_below(item, chosen, seen, random);
    }
}

static tree_place any_place(cJSON *root, unsigned *random) {
    tree_place chosen = {0};
    int seen = 0;
    sample_below(root, &chosen, &seen, random);
    return chosen;
}

static void add(cJSON *parent, const char *key, cJSON *item) {
    EXPECT(cJSON_IsObject(parent) ? json_put(parent, key ? key : "", item)
                                  : json_push(parent, item));
}

static cJSON *changed_text(const cJSON *item) {
    char text[MAX_TEXT + 1];
    snprintf(text, sizeof text, "%s", cJSON_IsString(item) ? item->valuestring : "a");
    text[LLVMFuzzerMutate((uint8_t *)text, strlen(text), MAX_TEXT)] = '\0';
    return cJSON_CreateString(text);
}

static cJSON *odd_value(unsigned *random) {
    cJSON *values = cJSON_Parse(ODD_VALUES);
    cJSON *value = cJSON_DetachItemFromArray(values, rand_r(random) % cJSON_GetArraySize(values));
    cJSON_Delete(values);
    return value;
}

static void change_tree(cJSON *root, unsigned *random) {
    enum { DELETE, GRAFT, COPY_OVER, ODD_VALUE, CHANGE_TEXT, CHANGE_COUNT };
    tree_place place = any_place(root, random), other = any_place(root, random);
    int change = rand_r(random) % CHANGE_COUNT;
    if (!place.item || !other.item)
        return;
    if (change == GRAFT) {
        add(place.parent, other.item->string, cJSON_Duplicate(other.item, true));
        return;
    }
    if (change != DELETE)
        add(place.parent, place.item->string,
            change == COPY_OVER   ? cJSON_Duplicate(other.item, true)
            : change == ODD_VALUE ? odd_value(random)
                                  : changed_text(place.item));
    cJSON_Delete(cJSON_DetachItemViaPointer(place.parent, place.item));
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    const char *start = (const char *)data, *rest;
    cJSON *root = rand_r(&seed) % 2 ? cJSON_ParseWithLengthOpts(start, size, &rest, false) : NULL;
    if (!root || !root->child) {
        cJSON_Delete(root);
        return LLVMFuzzerMutate(data, size, capacity);
    }
    change_tree(root, &seed);
    char *text = cJSON_PrintUnformatted(root);
    EXPECT(text);
    size_t length = strlen(text), rest_size = size - (size_t)(rest - start);
    if (length + rest_size <= capacity) {
        memmove(data + length, rest, rest_size);
        memcpy(data, text, length); /* NOLINT: an input has no NUL at its end */
        size = length + rest_size;
    }
    free(text);
    cJSON_Delete(root);
    return size;
}
