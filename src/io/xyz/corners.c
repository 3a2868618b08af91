/* A table as the corners of boundaries or breaklines, in order. It needs no heights.

   A line ends at a blank row, or where it comes back to its first corner. If corners share a name,
   it also ends where the name changes, and is an object of that name. A corner that cannot be read
   would change the shape unseen, so such a row is refused. */
#include "io/xyz/columns.h"

enum { NAME_SIZE = 128, LARGEST_HEIGHT = 10000 };

typedef struct {
    vn_vec3 position;
    bool follows_gap;
    char name[NAME_SIZE];
} corner;

typedef struct {
    vn_builder *builder;
    const vn_load_options *options;
    vn_window window;
    vn_header fields;
    bool has_header;
    char separator;   /* NUL until the first corner */
    vn_skipped above; /* lines with digits above the first corner, which may be corners too */
    vn_skipped totals;
    VN_ARRAY(corner) corners;
    vn_shape_builder built;
} table;

static char find_separator(const char *line)
{
    for (const char *candidate = VN_SEPARATORS; *candidate; candidate++) {
        vn_row row = vn_split_row(line, *candidate);
        if (vn_count_numbers(&row) >= 2)
            return *candidate;
    }
    return '\0';
}

/* Without a header: X, Y and perhaps Z, after a name or a number if the row starts with one. */
static vn_status guess_fields(table *t, const vn_row *row, size_t line, vn_error *err)
{
    double values[4] = {0};
    size_t numbers = 0;
    bool starts_with_word = !vn_cell_number(row->cells[0], &values[0]);
    for (size_t i = starts_with_word; i < row->count && numbers < VN_COUNT(values); i++)
        numbers += vn_cell_number(row->cells[i], &values[numbers]);
    bool may_be_number = values[0] == floor(values[0]) && !vn_cell_has(row->cells[0], '.');
    bool is_numbered = !starts_with_word && may_be_number &&
                       (numbers == 4 || (numbers == 3 && fabs(values[2]) > LARGEST_HEIGHT));
    bool is_named = starts_with_word || is_numbered;
    if (t->options->columns) { /* they may be those of another table, which is then wider */
        t->fields = vn_header_of_option(t->options->columns);
        bool fits = (t->fields.column_of[VN_FIELD_NAME] >= 0) == is_named || numbers > 2;
        if (vn_names_plan(&t->fields) && fits)
            return VN_OK;
    }
    const char *layout = is_named ? "PXYZ" : "XYZ";
    t->fields = vn_header_of_option(layout);
    if (numbers - is_numbered < 3)
        t->fields.column_of[VN_FIELD_Z] = -1;
    if (!is_named)
        return VN_OK;
    return vn_builder_warn(t->builder, err, "columns_guessed",
                           "it has no header, so line %zu is read as a name, an easting and a "
                           "northing; `columns` states another order",
                           line);
}

static vn_status add_corner(table *t, const char *text, size_t line, bool follows_gap,
                            vn_error *err)
{
    vn_row row = vn_split_row(text, t->separator);
    if (vn_is_total(&row)) {
        vn_skip(&t->totals, line);
        return VN_OK;
    }
    /* One number too many may be a height that the header leaves out. */
    bool has_two_more = t->has_header && row.count >= t->fields.count + 2 &&
                        vn_has_surplus_number(&t->fields, &row);
    if (has_two_more && t->separator == ',' && !strchr(text, '.'))
        return vn_fail_as(err, VN_BAD_FILE, "cells_shifted",
                          "line %zu has more numbers than the header has names, as from a decimal "
                          "comma: save it with semicolons, or name every column",
                          line);
    corner next = {.follows_gap = follows_gap};
    vn_cell height = vn_field_cell(&t->fields, &row, VN_FIELD_Z);
    if (!vn_cell_number(vn_field_cell(&t->fields, &row, VN_FIELD_X), &next.position.x) ||
        !vn_cell_number(vn_field_cell(&t->fields, &row, VN_FIELD_Y), &next.position.y))
        return vn_fail(err, VN_BAD_FILE, "line %zu has no two coordinates of a corner", line);
    if (!vn_cell_size(height))
        next.position.z = NAN;
    else if (!vn_cell_number(height, &next.position.z))
        return vn_fail(err, VN_BAD_FILE, "line %zu has a height that is no number", line);
    if (t->corners.count && isnan(next.position.z) != isnan(t->corners.items->position.z))
        return vn_fail(err, VN_BAD_FILE, "line %zu: either every corner has a height, or none",
                       line);
    vn_copy_cell(vn_field_cell(&t->fields, &row, VN_FIELD_NAME), next.name, sizeof next.name);
    vn_utf8_mend(next.name);
    return vn_push(vn_builder_memory(t->builder), &t->corners, next) ? VN_OK : vn_fail_memory(err);
}

/* A header takes the place of all that came above it, such as a title with a date. */
static vn_status take_header(table *t, const vn_header *header, size_t line, vn_error *err)
{
    if (t->corners.count >= 3 &&
        memcmp(header->column_of, t->fields.column_of, sizeof header->column_of) != 0)
        return vn_fail(err, VN_BAD_FILE, "line %zu is a second header, with other columns", line);
    if (t->corners.count >= 3)
        return VN_OK;
    t->fields = *header;
    t->has_header = true;
    t->corners.count = 0;
    t->above = (vn_skipped){0};
    t->separator = '\0';
    if (t->fields.column_of[VN_FIELD_NAME] < 0)
        t->fields.column_of[VN_FIELD_NAME] = header->first_unknown;
    return VN_OK;
}

/* For a line that is not blank, and has no two numbers. */
static vn_status pass_other_line(table *t, const char *text, size_t line, vn_error *err)
{
    vn_header header;
    if (vn_read_header(text, &header))
        return take_header(t, &header, line, err);
    if (t->separator && !vn_is_comment(text))
        return vn_fail(err, VN_BAD_FILE, "line %zu has no two coordinates of a corner", line);
    bool gives_units = t->has_header && !t->separator && vn_read_unit_row(text, &t->fields);
    if (!gives_units && !vn_is_comment(text) && strpbrk(text, "0123456789"))
        vn_skip(&t->above, line);
    return VN_OK;
}

static vn_status read_rows(table *t, vn_error *err)
{
    bool follows_gap = false;
    for (size_t line = 1;; line++) {
        char *text;
        VN_TRY(vn_window_line(&t->window, &text, err));
        if (!text)
            return VN_OK;
        if (vn_is_blank_row(text)) {
            follows_gap = true;
            continue;
        }
        char separator = vn_is_comment(text) ? '\0' : find_separator(text);
        if (!separator) {
            VN_TRY(pass_other_line(t, text, line, err));
            continue;
        }
        if (!t->separator && !t->has_header) {
            vn_row first = vn_split_row(text, separator);
            VN_TRY(guess_fields(t, &first, line, err));
        }
        if (!t->separator)
            t->separator = separator;
        VN_TRY(add_corner(t, text, line, follows_gap, err));
        follows_gap = false;
    }
}

static vn_status finish_object(table *t, const char *name, vn_error *err)
{
    uint32_t object;
    if (!t->built.indices.count)
        return VN_OK;
    VN_TRY(vn_builder_add_object(t->builder, *name ? name : vn_builder_name(t->builder), &object,
                                 err));
    vn_shape shape = vn_shape_builder_take(&t->built, VN_LINES);
    return vn_builder_add_object_shape(t->builder, object, &shape, err);
}

static vn_status join_corners(table *t, vn_mat3 axes, vn_error *err)
{
    corner *all = t->corners.items;
    bool names_lines = *all[0].name && strcmp(all[0].name, all[1].name) == 0;
    bool gaps_part_lines = !all[1].follows_gap; /* some programs leave one after every row */
    size_t start = 0;
    for (size_t i = 0; i < t->corners.count; i++) {
        vn_vec3 *at = &all[i].position;
        *at = vn_apply(axes, vn_vec(at->x, at->y, isnan(at->z) ? 0 : at->z));
        if (names_lines && i > 0 && strcmp(all[i].name, all[i - 1].name) != 0) {
            VN_TRY(finish_object(t, all[i - 1].name, err));
            start = i;
        }
        start = gaps_part_lines && all[i].follows_gap ? i : start;
        if (i == start)
            continue;
        if (!vn_shape_builder_add(vn_builder_memory(t->builder), &t->built,
                                  (vn_vec3[]){all[i - 1].position, *at}, 2, (uint32_t)i - 1))
            return vn_fail_memory(err);
        bool closes =
            i > start + 2 && at->x == all[start].position.x && at->y == all[start].position.y;
        start = closes ? i + 1 : start;
    }
    return finish_object(t, names_lines ? all[t->corners.count - 1].name : "", err);
}

static vn_status read_table(table *t, vn_error *err)
{
    VN_TRY(vn_window_open(vn_builder_input(t->builder), t->options->encoding, &t->window, err));
    VN_TRY(read_rows(t, err));
    if (t->corners.count < 2)
        return vn_fail(err, VN_BAD_FILE,
                       "it has no two rows with the coordinates of a corner; a number must not "
                       "have thousands separators or a unit");
    VN_TRY(vn_warn_skipped(t->builder, t->above, "lines of text above the corners", "line", err));
    VN_TRY(vn_warn_skipped(t->builder, t->totals, "rows of totals", "line", err));
    vn_mat3 axes;
    vn_vec3 sample = t->corners.items->position;
    sample.z = 0;
    VN_TRY(vn_settle_table_axes(t->builder, t->options, &t->fields, sample, &axes, err));
    return join_corners(t, axes, err);
}

vn_status vn_read_corners(vn_builder *builder, const vn_load_options *options, vn_error *err)
{
    table t = {builder, options};
    vn_status status = read_table(&t, err);
    vn_window_close(&t.window);
    vn_free(vn_builder_memory(builder), t.corners.items);
    vn_shape_builder_free(vn_builder_memory(builder), &t.built);
    return status;
}
