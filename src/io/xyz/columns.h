/* The separator and the columns of a table of points, from its first rows. */
#ifndef VN_IO_XYZ_COLUMNS_H
#define VN_IO_XYZ_COLUMNS_H

#include "io/builder.h"
#include "io/source/window.h"
#include "io/xyz/header.h"

typedef struct {
    char separator;
    vn_header fields; /* what is read: from the option `columns`, the header or a guess */
    bool has_header;  /* the file has one, which is `header` */
    bool from_header; /* the fields are that header's */
    vn_header header;
    bool is_pts;  /* each scan is known to start with its count */
    double count; /* on a line of its own above the points, or else NaN */
    size_t count_line;
} vn_columns;

/* A spreadsheet's row of sums or means. */
static inline bool vn_is_total(const vn_row *row)
{
    if (!row->count || vn_lower_case(*row->cells[0].start) < 'a')
        return false;
    return vn_cell_is_one_of(row->cells[0], " total totals total: sum average mean ");
}

/* Whether the line is one whole number, and nothing else. */
bool vn_read_count(const char *line, double *count);

/* Steps over titles and the header, and returns the first row of data with its line. `given` may be
   NULL; where the rows then leave real doubt, the message asks for `columns`. */
vn_status vn_find_columns(vn_builder *builder, vn_window *window, const char *given,
                          vn_columns *out, char **first, size_t *line, vn_error *err);

/* axes.c. Declares the table's units and coordinate system, and gives what takes its X, Y and Z to
   metres. `sample` is one row's. */
vn_status vn_settle_table_axes(vn_builder *builder, const vn_load_options *options,
                               const vn_header *fields, vn_vec3 sample, vn_mat3 *axes,
                               vn_error *err);

/* corners.c: a table with VN_LOAD_AS_LINES. */
vn_reader vn_read_corners;

#endif
