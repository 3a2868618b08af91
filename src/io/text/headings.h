/* The words of a column's name, such as "POINT_X", "OrthoHeight" or "X (north, ft)". */
#ifndef VN_IO_TEXT_HEADINGS_H
#define VN_IO_TEXT_HEADINGS_H

#include "io/text/cells.h"

typedef struct {
    vn_cell items[8];
    size_t count;
} vn_heading_words;

/* A word ends at anything but a letter, and before a capital that follows a small letter. */
vn_heading_words vn_split_heading(vn_cell name);
/* Whether any word is among `wanted`, which is as for vn_is_one_of. */
bool vn_heading_has(const vn_heading_words *name, const char *wanted);
/* The metres of the unit that it names, or 0. The word "in" alone is not taken for one. */
double vn_heading_unit(const vn_heading_words *name);

#endif
