/* How far apart two spellings are, by Levenshtein's distance. Letter case plays no part. */
#ifndef VN_BASE_SPELLING_H
#define VN_BASE_SPELLING_H

#include "base/text.h"

enum { VN_LONGEST_SPELLING = 31 };

static inline size_t vn_fewer(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* From `word`, of at most VN_LONGEST_SPELLING bytes, to the first 64 of `text`, or with `anywhere`
   to the nearest stretch of them. */
static inline size_t vn_edit_distance(const char *text, const char *word, size_t length,
                                      bool anywhere)
{
    size_t row[VN_LONGEST_SPELLING + 1]; /* from what has been read to each start of the word */
    size_t least = length;
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; text[i] && i < 64; i++) {
        size_t diagonal = row[0];
        row[0] = anywhere ? 0 : i + 1;
        for (size_t j = 1; j <= length; j++) {
            bool differ = vn_lower_case(text[i]) != vn_lower_case(word[j - 1]);
            size_t by_replacing = diagonal + differ;
            size_t by_skipping = vn_fewer(row[j], row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = vn_fewer(by_replacing, by_skipping);
        }
        least = vn_fewer(least, row[length]);
    }
    return anywhere ? least : row[length];
}

#endif
