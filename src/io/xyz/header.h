/* What the names in a table's header mean. */
#ifndef VN_IO_XYZ_HEADER_H
#define VN_IO_XYZ_HEADER_H

#include "io/text/cells.h"

#define VN_SEPARATORS ";\t|, " /* in the order in which they are tried */

typedef enum {
    VN_FIELD_X,
    VN_FIELD_Y,
    VN_FIELD_Z,
    VN_FIELD_RED,
    VN_FIELD_GREEN,
    VN_FIELD_BLUE,
    VN_FIELD_INTENSITY,
    VN_FIELD_CLASS,
    VN_FIELD_NAME,
    VN_FIELD_COUNT
} vn_field;

typedef struct {
    size_t count;                    /* of names */
    int column_of[VN_FIELD_COUNT];   /* -1: absent */
    double unit_of[VN_MOST_COLUMNS]; /* metres; 0: not stated */
    size_t unknown_count;            /* of names that mean nothing here */
    int first_unknown;               /* -1: none */
    int rival;                       /* a column that could as well be a coordinate; -1: none */
    bool is_geographic, has_depths;  /* X and Y are longitude and latitude; Z counts down */
} vn_header;

static inline bool vn_names_plan(const vn_header *header)
{
    return header->column_of[VN_FIELD_X] >= 0 && header->column_of[VN_FIELD_Y] >= 0;
}

static inline bool vn_names_coordinates(const vn_header *header)
{
    return vn_names_plan(header) && header->column_of[VN_FIELD_Z] >= 0;
}

/* An empty one where the table or the row has none. */
static inline vn_cell vn_field_cell(const vn_header *header, const vn_row *row, vn_field field)
{
    static const char nothing[] = "";
    int column = header->column_of[field];
    bool is_present = column >= 0 && (size_t)column < row->count;
    return is_present ? row->cells[column] : (vn_cell){nothing, nothing};
}

/* Whether a number follows the last column that the header names. */
static inline bool vn_has_surplus_number(const vn_header *header, const vn_row *row)
{
    double surplus;
    return row->count > header->count && vn_cell_number(row->cells[header->count], &surplus);
}

/* `columns` is letters such as "PNEZD", or names between commas. */
vn_header vn_header_of_option(const char *columns);
/* Whether the line, under some separator, names at least X and Y. `out` is set only then. */
bool vn_read_header(const char *line, vn_header *out);
/* Whether the line gives a unit for the header's X and Y, as under "X,Y,Z" a line "ft,ft,ft" does.
   If so, the header takes its units. */
bool vn_read_unit_row(const char *line, vn_header *header);

#endif
