/* The cells of a line of delimited text. A cell points into the line, without the spaces and the
   quotes around it, so splitting takes no memory and leaves the line as it was. */
#ifndef VN_IO_TEXT_CELLS_H
#define VN_IO_TEXT_CELLS_H

#include "base/text.h"
#include "io/text/scan.h"

#include <string.h>

enum { VN_MOST_COLUMNS = 64 };

typedef struct {
    const char *start, *end;
} vn_cell;

typedef struct {
    vn_cell cells[VN_MOST_COLUMNS];
    size_t count;
} vn_row;

static inline bool vn_is_separator(char c, char separator)
{
    return c == separator || (separator == ' ' && c == '\t');
}

/* Steps over spaces, but not over a tab that separates. */
static inline const char *vn_skip_padding(const char *at, char separator)
{
    while (vn_is_space(*at) && (separator == ' ' || *at != separator))
        at++;
    return at;
}

/* The quote that closes a cell which opens with one, or NULL. Two in a row stand for one. */
static inline const char *vn_closing_quote(const char *opening)
{
    const char *quote = strchr(opening + 1, '"');
    while (quote && quote[1] == '"')
        quote = strchr(quote + 2, '"');
    return quote;
}

/* Cuts out the cell that starts at `at`, and returns the separator or the NUL after it. */
static inline const char *vn_cut_cell(const char *at, char separator, vn_cell *cell)
{
    const char *closing_quote = *at == '"' ? vn_closing_quote(at) : NULL;
    const char *stop = closing_quote ? closing_quote : at;
    while (*stop && !vn_is_separator(*stop, separator))
        stop++;
    *cell = closing_quote ? (vn_cell){at + 1, closing_quote} : (vn_cell){at, stop};
    while (cell->end > cell->start && vn_is_space(cell->end[-1]))
        cell->end--;
    return stop;
}

/* If the separator is a space, any run of spaces and tabs is one. Quotes protect a separator. */
static inline vn_row vn_split_row(const char *line, char separator)
{
    vn_row row;
    row.count = 0;
    for (const char *at = line; row.count < VN_MOST_COLUMNS; at++) {
        at = vn_skip_padding(at, separator);
        if (!*at && separator == ' ')
            break;
        at = vn_cut_cell(at, separator, &row.cells[row.count]);
        row.count++;
        if (!*at)
            break;
    }
    return row;
}

static inline size_t vn_cell_size(vn_cell cell)
{
    return (size_t)(cell.end - cell.start);
}

static inline bool vn_cell_has(vn_cell cell, char c)
{
    return memchr(cell.start, c, vn_cell_size(cell)) != NULL;
}

static inline char vn_decimal_mark(vn_cell cell)
{
    return vn_cell_has(cell, ',') ? ',' : '.';
}

/* Whether all of the cell is one number, with a decimal point or a decimal comma. */
static inline bool vn_cell_number(vn_cell cell, double *value)
{
    if (cell.end == cell.start || cell.end[-1] == ',')
        return false;
    return vn_scan_number(cell.start, vn_decimal_mark(cell), value) == cell.end;
}

static inline size_t vn_count_numbers(const vn_row *row)
{
    size_t count = 0;
    double value;
    for (size_t i = 0; i < row->count; i++)
        count += vn_cell_number(row->cells[i], &value);
    return count;
}

/* The bytes from the decimal mark on; without one, 1, or 0 for an empty cell. */
static inline size_t vn_cell_tail(vn_cell cell)
{
    const char *mark = memchr(cell.start, vn_decimal_mark(cell), vn_cell_size(cell));
    if (mark)
        return (size_t)(cell.end - mark);
    return cell.end > cell.start ? 1 : 0;
}

/* As much of it as fits in `size` bytes with a NUL, with one quote for each two in a row. */
static inline void vn_copy_cell(vn_cell cell, char *text, size_t size)
{
    size_t length = 0;
    for (const char *at = cell.start; at < cell.end && length + 1 < size; at++) {
        text[length++] = *at;
        if (*at == '"' && at + 1 < cell.end && at[1] == '"')
            at++;
    }
    text[length] = '\0';
}

/* As vn_is_one_of. */
static inline bool vn_cell_is_one_of(vn_cell cell, const char *words)
{
    return vn_is_one_of(cell.start, vn_cell_size(cell), words);
}

static inline bool vn_is_comment(const char *line)
{
    line = vn_skip_spaces(line);
    return *line == '#' || strncmp(line, "//", 2) == 0;
}

/* Spreadsheets save an empty row as its separators, and DOS ends a file with 0x1a. */
static inline bool vn_is_blank_row(const char *line)
{
    return !line[strspn(line, " \t;,|\"\x1a")];
}

#endif
