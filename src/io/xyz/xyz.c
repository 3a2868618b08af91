/* Points from delimited text. The first rows settle the separator and the columns (columns.c).
   Each later row is then a point, or is counted under the reason why it is none. Where cells may
   have moved to another column the file is refused, since every value would still look right. */
#include "base/text.h"
#include "io/readers.h"
#include "io/text/counted.h"
#include "io/xyz/cloud.h"
#include "io/xyz/columns.h"

typedef struct {
    vn_builder *builder;
    vn_window window;
    vn_columns layout;
    vn_mat3 axes; /* from the columns' values to metres */
    vn_text_cloud cloud;
    size_t line;
    uint32_t rows;              /* of data so far, readable or not */
    uint32_t rows_before_count; /* those above the last count of points */
    size_t usual_cells;         /* in the first row */
    bool usual_ends_in_number;  /* and so in no description, which may have any length */
    size_t last_ending;         /* see ending_of */
    bool saw_point, saw_comma;  /* as the decimal mark of a coordinate */
    bool knows_no_data;         /* the unit is large enough for -9999 to be no height */
    vn_skipped bad_rows, bad_names, bad_attributes, totals, commented, no_data, uneven_rows;
} table;

static bool has_field(const table *t, vn_field field)
{
    return t->layout.fields.column_of[field] >= 0;
}

static vn_cell cell_of(const table *t, const vn_row *row, vn_field field)
{
    return vn_field_cell(&t->layout.fields, row, field);
}

/* A decimal comma, or a space in a name, moves every cell that follows it. */
static bool may_be_shifted(const table *t, const vn_row *row)
{
    char separator = t->layout.separator;
    bool can_shift = separator == ',' || (separator == ' ' && has_field(t, VN_FIELD_NAME));
    return can_shift && t->layout.from_header && vn_has_surplus_number(&t->layout.header, row);
}

/* X, Y and Z as they are written. */
static bool read_coordinates(const table *t, const vn_row *row, vn_vec3 *values)
{
    return vn_cell_number(cell_of(t, row, VN_FIELD_X), &values->x) &&
           vn_cell_number(cell_of(t, row, VN_FIELD_Y), &values->y) &&
           vn_cell_number(cell_of(t, row, VN_FIELD_Z), &values->z);
}

static void note_decimal_marks(table *t, const vn_row *row)
{
    for (vn_field axis = VN_FIELD_X; axis <= VN_FIELD_Z; axis++) {
        t->saw_comma |= vn_cell_has(cell_of(t, row, axis), ',');
        t->saw_point |= vn_cell_has(cell_of(t, row, axis), '.');
    }
}

/* What rasters and survey programs write where they have no height. */
static bool is_no_data(double height)
{
    return height <= -9999 &&
           (height == -9999 || height == -32768 || height == -99999 || height < -1e30);
}

/* False if one is unreadable, and so is 0. */
static bool read_attributes(const table *t, const vn_row *row, vn_text_point *point)
{
    double values[VN_FIELD_COUNT] = {0};
    bool all_read = true;
    for (vn_field field = VN_FIELD_RED; field <= VN_FIELD_CLASS; field++) {
        bool is_wanted = field > VN_FIELD_BLUE ? has_field(t, field) : t->cloud.has.color;
        bool failed = is_wanted && !vn_cell_number(cell_of(t, row, field), &values[field]);
        if (failed)
            values[field] = 0;
        all_read &= !failed;
    }
    for (int i = 0; i < 3; i++)
        point->rgb[i] = (float)vn_clamp(values[VN_FIELD_RED + i], 0, 65535);
    point->intensity = (float)vn_clamp(values[VN_FIELD_INTENSITY], -1e30, 1e30);
    double class = values[VN_FIELD_CLASS];
    bool is_class = class >= 0 && class <= 255;
    point->class = (uint8_t)(is_class ? class : 0);
    return all_read && is_class;
}

/* Without a header, a row with one number more or less than the first may be in other columns. */
static bool is_uneven(const table *t, const vn_row *row)
{
    if (row->count == t->usual_cells || t->layout.has_header)
        return false;
    if (row->count < t->usual_cells)
        return t->usual_ends_in_number;
    double surplus;
    return vn_cell_number(row->cells[t->usual_cells], &surplus) && t->usual_ends_in_number;
}

/* ---- Counts ---- */

/* Holds the last count against the rows that followed it. */
static vn_status check_count(const table *t, vn_error *err)
{
    double stated = t->layout.count;
    uint32_t found = t->rows - t->rows_before_count;
    if (isnan(stated) || found == stated)
        return VN_OK;
    if (t->layout.is_pts && found < stated)
        return vn_fail(err, VN_BAD_FILE,
                       "the file is cut short: line %zu counts %.0f points, but it has %u",
                       t->layout.count_line, stated, found);
    return vn_builder_warn(t->builder, err, "count_differs",
                           "line %zu seems to count %.0f points, but %u follow it, which are read",
                           t->layout.count_line, stated, found);
}

/* ---- Rows ---- */

/* A quick test that spares the many rows such as "1 2 nan" and "nan nan nan" a closer one. */
static bool could_be_header(const table *t, const vn_row *row)
{
    vn_cell x = cell_of(t, row, VN_FIELD_X), y = cell_of(t, row, VN_FIELD_Y);
    bool are_alike =
        vn_cell_size(x) == vn_cell_size(y) && memcmp(x.start, y.start, vn_cell_size(x)) == 0;
    return t->layout.has_header && !are_alike && vn_count_numbers(row) == 0;
}

/* Files that were joined repeat their header, and each scan of a PTS has a count. */
static vn_status pass_other_row(table *t, const char *text, const vn_row *row, vn_error *err)
{
    double count;
    if (!isnan(t->layout.count) && vn_read_count(text, &count)) {
        VN_TRY(check_count(t, err));
        t->layout.count = count;
        t->layout.count_line = t->line;
        t->rows_before_count = t->rows;
        return VN_OK;
    }
    vn_header header;
    bool is_header = could_be_header(t, row) && vn_read_header(text, &header);
    if (!is_header || !vn_names_coordinates(&header)) {
        t->rows++;
        vn_skip(&t->bad_rows, t->line);
        return VN_OK;
    }
    const vn_header *first = &t->layout.header;
    bool same = memcmp(header.column_of, first->column_of, sizeof header.column_of) == 0;
    for (size_t i = 0; i < header.count; i++)
        same &= header.unit_of[i] == 0 || header.unit_of[i] == first->unit_of[i];
    if (same)
        return VN_OK;
    return vn_fail_as(err, VN_BAD_FILE, "header_changes",
                      "line %zu is a second header, with other columns or units than the first: "
                      "save each table as a file of its own",
                      t->line);
}

static vn_status add_row(table *t, const char *text, const vn_row *row, vn_error *err)
{
    if (vn_is_total(row)) {
        t->rows++;
        vn_skip(&t->totals, t->line);
        return VN_OK;
    }
    vn_vec3 values;
    if (!read_coordinates(t, row, &values))
        return pass_other_row(t, text, row, err);
    note_decimal_marks(t, row);
    vn_text_point point = {.position = vn_apply(t->axes, values), .element = t->rows++};
    if (t->knows_no_data && is_no_data(values.z)) {
        vn_skip(&t->no_data, t->line);
        return VN_OK;
    }
    if (is_uneven(t, row))
        vn_skip(&t->uneven_rows, t->line);
    if (!read_attributes(t, row, &point))
        vn_skip(&t->bad_attributes, t->line);
    char name[256];
    vn_copy_cell(cell_of(t, row, VN_FIELD_NAME), name, sizeof name);
    if (vn_stray_byte(name)) {
        vn_skip(&t->bad_names, t->line);
        vn_utf8_mend(name);
    }
    point.name = name;
    return vn_text_cloud_add(&t->cloud, &point, err);
}

/* The same for rows of as many cells, whose last have as many decimals. */
static size_t ending_of(const vn_row *row)
{
    if (!row->count)
        return 0;
    return vn_cell_tail(row->cells[row->count - 1]) * (VN_MOST_COLUMNS + 1) + row->count;
}

static vn_status read_line(table *t, const char *text, vn_error *err)
{
    vn_row row = vn_split_row(text, t->layout.separator);
    size_t ending = ending_of(&row);
    bool ends_as_usual = t->rows && ending == t->last_ending;
    t->last_ending = ending;
    if (vn_is_blank_row(text))
        return VN_OK;
    if (t->window.unended && !ends_as_usual)
        VN_TRY(vn_warn_unended(t->builder, err));
    if (vn_is_comment(text)) {
        vn_vec3 values;
        if (has_field(t, VN_FIELD_NAME) && read_coordinates(t, &row, &values)) /* named "#12" */
            vn_skip(&t->commented, t->line);
        return VN_OK;
    }
    if (may_be_shifted(t, &row))
        return vn_fail_as(err, VN_BAD_FILE, "cells_shifted",
                          "line %zu has more numbers than the header has names, as from a decimal "
                          "comma or a space in a name: save it with semicolons, or give `columns`",
                          t->line);
    VN_TRY(add_row(t, text, &row, err));
    if (t->saw_comma && t->saw_point)
        return vn_fail(err, VN_BAD_FILE,
                       "line %zu: coordinates use both '.' and ',', so one may separate "
                       "thousands: save them with one decimal mark",
                       t->line);
    return VN_OK;
}

static vn_status report_faults(const table *t, vn_error *err)
{
    vn_builder *builder = t->builder;
    if (!t->cloud.count && !t->no_data.count)
        return vn_fail_as(
            err, VN_BAD_FILE, "columns_without_numbers",
            "line %zu and all after it lack numbers in the columns of X, Y and Z: check `columns`, "
            "and that those cells hold no unit or thousands separator",
            t->bad_rows.first_place);
    VN_TRY(check_count(t, err));
    VN_TRY(vn_warn_skipped(builder, t->commented, "points whose rows start as comments do", "line",
                           err));
    VN_TRY(vn_warn_skipped(builder, t->no_data,
                           "rows with a height that stands for none, such as -9999", "line", err));
    VN_TRY(vn_warn_counted(builder, "rows_uneven", t->uneven_rows,
                           "rows have more or fewer numbers than the first, so their cells may "
                           "have shifted",
                           err));
    VN_TRY(vn_warn_counted(
        builder, "attributes_unreadable", t->bad_attributes,
        "rows have an unreadable colour, intensity or class, which is taken as 0", err));
    VN_TRY(vn_warn_skipped(builder, t->totals, "rows of totals", "line", err));
    VN_TRY(vn_warn_stray_bytes(builder, t->bad_names, err));
    return vn_warn_skipped(builder, t->bad_rows, "rows without three readable coordinates", "line",
                           err);
}

static vn_status read_table(table *t, const vn_load_options *options, vn_error *err)
{
    vn_builder *builder = t->builder;
    char *text;
    VN_TRY(vn_window_open(vn_builder_input(builder), options->encoding, &t->window, err));
    VN_TRY(
        vn_find_columns(builder, &t->window, options->columns, &t->layout, &text, &t->line, err));
    vn_row first = vn_split_row(text, t->layout.separator);
    double last;
    t->usual_cells = first.count;
    t->usual_ends_in_number = vn_cell_number(first.cells[first.count - 1], &last);
    vn_vec3 sample;
    if (!read_coordinates(t, &first, &sample))
        sample = vn_splat(0);
    VN_TRY(vn_settle_table_axes(builder, options, &t->layout.fields, sample, &t->axes, err));
    t->knows_no_data = vn_length(vn_column(t->axes, 2)) > 0.3;
    t->cloud.has =
        (vn_text_attributes){.color = has_field(t, VN_FIELD_RED) && has_field(t, VN_FIELD_GREEN) &&
                                      has_field(t, VN_FIELD_BLUE),
                             .intensity = has_field(t, VN_FIELD_INTENSITY),
                             .class = has_field(t, VN_FIELD_CLASS),
                             .name = has_field(t, VN_FIELD_NAME)};
    for (; text; t->line++) {
        VN_TRY(read_line(t, text, err));
        if (t->line % VN_LINES_BETWEEN_REPORTS == 0)
            VN_TRY(vn_report(&options->progress, vn_window_progress(&t->window), err));
        VN_TRY(vn_window_line(&t->window, &text, err));
    }
    VN_TRY(report_faults(t, err));
    return vn_text_cloud_finish(&t->cloud, err);
}

vn_status vn_read_xyz(vn_builder *builder, const vn_load_options *options, vn_error *err)
{
    if (options->flags & VN_LOAD_AS_LINES)
        return vn_read_corners(builder, options, err);
    table t = {.builder = builder, .cloud = {.builder = builder}};
    vn_status status = read_table(&t, options, err);
    vn_text_cloud_free(&t.cloud);
    vn_window_close(&t.window);
    return status;
}
