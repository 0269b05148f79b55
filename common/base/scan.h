/* Taking words and numbers from the front of a text. A scan_* that returns false leaves `*text` alone. */
#ifndef TOPAJE_SCAN_H
#define TOPAJE_SCAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

void scan_blanks(const char **text);
bool scan_literal(const char **text, const char *literal);
/* Skip blanks first. False on overflow too. */
bool scan_unsigned(const char **text, uint64_t *value);
bool scan_signed(const char **text, int64_t *value);
/* Skips blanks, then takes the run of other bytes and returns its length. */
size_t scan_word(const char **text, const char **word);

bool text_ends_with(const char *text, const char *suffix);

/* Makes "a, b or c". Takes the allocated list so far, or NULL, and returns it with one more. */
char *text_add_choice(char *list, const char *choice, bool last);

/* A set of numbers, written as "0-3,8". Starts zeroed. */
struct ranges {
    struct range {
        uint64_t first, last;
    } * items;
    size_t count, capacity;
};

/* Adds to the set; false if the text is no such list. */
bool ranges_parse(struct ranges *ranges, const char *text);
void ranges_add(struct ranges *ranges, uint64_t first, uint64_t last);
bool ranges_have(const struct ranges *ranges, uint64_t number);
void ranges_free(struct ranges *ranges);

#endif
