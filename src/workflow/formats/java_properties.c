#include "workflow/formats/java_properties.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\f"

static const char ESCAPE_LETTERS[] = "tnrf", ESCAPED[] = "\t\n\r\f";

typedef struct {
    const char *at;
    char *written; /* no entry is longer than its text, so one array holds them all */
    int line;
} properties_reader;

static bool is_line_end(char character) {
    return !character || character == '\n' || character == '\r';
}

static void next_line(properties_reader *reader) {
    reader->at += reader->at[0] == '\r' && reader->at[1] == '\n' ? 2 : *reader->at != '\0';
    reader->at += strspn(reader->at, BLANKS);
    reader->line++;
}

static void skip_joints(properties_reader *reader) {
    while (reader->at[0] == '\\' && is_line_end(reader->at[1])) {
        reader->at++;
        next_line(reader);
    }
}

static void skip_blanks(properties_reader *reader) {
    reader->at += strspn(reader->at, BLANKS);
    skip_joints(reader);
}

/* 0 unless "\uXXXX" comes next. */
static unsigned take_unit(properties_reader *reader) {
    char digits[5] = "";
    if (strncmp(reader->at, "\\u", 2) != 0 || strspn(reader->at + 2, "0123456789abcdefABCDEF") < 4)
        return 0;
    memcpy(digits, reader->at + 2, 4);
    reader->at += 6;
    return (unsigned)strtoul(digits, NULL, 16);
}

/* The site agent uses this too, and carries no library that could do it. */
static bool copy_code_point(properties_reader *reader) {
    unsigned point = take_unit(reader);
    if (point >> 10 == 0xD800 >> 10) {
        unsigned low = take_unit(reader);
        point = low >> 10 == 0xDC00 >> 10 ? 0x10000 + ((point & 0x3FF) << 10 | (low & 0x3FF)) : 0;
    }
    if (point == 0 || point >> 10 == 0xDC00 >> 10)
        return false;
    static const unsigned LEADS[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    *reader->written++ = (char)(LEADS[more] | point >> 6 * more);
    while (more-- > 0)
        *reader->written++ = (char)(0x80 | (point >> 6 * more & 0x3F));
    return true;
}

static bool take_text(properties_reader *reader, const char *stops, const char **text,
                      lpcp_error *error) {
    *text = reader->written;
    for (; !is_line_end(*reader->at) && !strchr(stops, *reader->at); skip_joints(reader)) {
        if (*reader->at != '\\') {
            *reader->written++ = *reader->at++;
        } else if (reader->at[1] != 'u') {
            const char *letter = strchr(ESCAPE_LETTERS, reader->at[1]);
            *reader->written++ = *(letter ? &ESCAPED[letter - ESCAPE_LETTERS] : &reader->at[1]);
            reader->at += 2;
        } else if (!copy_code_point(reader)) {
            return fail_input(error, "line %d: \\u names no character; write \\\\ for a backslash",
                              reader->line);
        }
    }
    *reader->written++ = '\0';
    return true;
}

static bool take_entry(properties_reader *reader, named_text *entry, lpcp_error *error) {
    if (!take_text(reader, BLANKS "=:", &entry->name, error))
        return false;
    skip_blanks(reader);
    reader->at += *reader->at == '=' || *reader->at == ':';
    skip_blanks(reader);
    return take_text(reader, "", &entry->value, error);
}

bool java_properties_read(const char *text, memory_pool *pool, text_map *entries,
                          lpcp_error *error) {
    properties_reader reader = {.at = text, .line = 1};
    size_t lines = 1;
    for (const char *at = text; *at; at++)
        lines += is_line_end(*at);
    *entries = (text_map){0};
    if (!POOL_ARRAY(pool, entries->items, lines, error) ||
        !POOL_ARRAY(pool, reader.written, strlen(text) + 2 * lines, error))
        return false;
    reader.at += byte_order_mark_size(text);
    for (; *reader.at; next_line(&reader)) {
        skip_blanks(&reader);
        if (is_line_end(*reader.at) || *reader.at == '#' || *reader.at == '!')
            reader.at += strcspn(reader.at, "\r\n");
        else if (!take_entry(&reader, &entries->items[entries->count++], error))
            return false;
    }
    return true;
}

static bool append_escaped(const char *raw, const char *specials, byte_buffer *text,
                           lpcp_error *error) {
    for (const char *at = raw; *at; at++) {
        const char *control = strchr(ESCAPED, *at);
        bool special = control || strchr(specials, *at) || (at == raw && *at == ' ');
        if ((special && !buffer_append(text, "\\", 1, error)) ||
            !buffer_append(text, control ? &ESCAPE_LETTERS[control - ESCAPED] : at, 1, error))
            return false;
    }
    return true;
}

bool java_properties_write(named_text entry, byte_buffer *text, lpcp_error *error) {
    return append_escaped(entry.name, "\\ =:#!", text, error) &&
           buffer_append(text, "=", 1, error) && append_escaped(entry.value, "\\", text, error) &&
           buffer_append(text, "\n", 1, error);
}
