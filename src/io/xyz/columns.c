/* Finds where a table's points start, and which column is which. The option `columns` comes first,
   then the last header above the points, and then a guess from the first 200 rows. */
#include "io/xyz/columns.h"

#include "io/source/paths.h"

enum { SAMPLE_ROWS = 200, TITLE_ROWS = 30, SAMPLE_LINE_SIZE = 1024 };

/* ---- Rows of data ---- */

/* As where tabs only pad a row whose numbers are parted by spaces. */
static bool has_cell_of_numbers(const vn_row *row)
{
    for (size_t i = 0; i < row->count; i++) {
        char cell[256];
        vn_copy_cell(row->cells[i], cell, sizeof cell);
        const char *at = cell;
        double values[VN_MOST_COLUMNS];
        size_t count = vn_scan_numbers(&at, values, VN_COUNT(values));
        if (count > 2 && !*at)
            return true;
    }
    return false;
}

/* The first separator that makes three numbers of a line, or NUL. Names may hold the later ones. */
static char find_separator(const char *line)
{
    for (const char *candidate = VN_SEPARATORS; *candidate; candidate++) {
        vn_row row = vn_split_row(line, *candidate);
        bool only_pads = *candidate == '\t' && has_cell_of_numbers(&row);
        if (vn_count_numbers(&row) >= 3 && !only_pads)
            return *candidate;
    }
    return '\0';
}

bool vn_read_count(const char *line, double *count)
{
    line = vn_skip_spaces(line);
    size_t digits = strspn(line, "0123456789");
    return digits && vn_is_blank_row(line + digits) && vn_scan_number(line, '.', count);
}

/* Copies the next line that is not empty, and returns where it ends. */
static const char *peek_line(const char *at, char line[SAMPLE_LINE_SIZE])
{
    at += strspn(at, "\r\n");
    size_t length = strcspn(at, "\r\n");
    size_t kept = length < SAMPLE_LINE_SIZE ? length : SAMPLE_LINE_SIZE - 1;
    memcpy(line, at, kept);
    line[kept] = '\0';
    return at + length;
}

/* ---- Columns that are stated ---- */

static vn_status use_given_columns(vn_columns *out, const char *given, vn_error *err)
{
    out->fields = vn_header_of_option(given);
    if (out->fields.unknown_count || !vn_names_coordinates(&out->fields))
        return vn_fail_as(
            err, VN_BAD_ARGUMENT, "columns_invalid",
            "`columns` '%.80s' must have X (or E), Y (or N) and Z, and otherwise only "
            "P, D, R, G, B, I, C or _",
            given);
    if (out->has_header)
        memcpy(out->fields.unit_of, out->header.unit_of, sizeof out->fields.unit_of);
    return VN_OK;
}

static vn_status use_header(vn_builder *builder, vn_columns *out, const vn_row *first,
                            vn_error *err)
{
    vn_header *fields = &out->fields;
    *fields = out->header;
    out->from_header = true;
    int *column = fields->column_of;
    bool lacks_height = column[VN_FIELD_Z] < 0;
    if (lacks_height && fields->unknown_count != 1)
        return vn_fail_as(err, VN_BAD_FILE, "height_column_missing",
                          "its header names X and Y but no height: `columns` says which column has "
                          "it, if any does");
    if (lacks_height)
        column[VN_FIELD_Z] = fields->first_unknown;
    bool is_short = out->separator == ' ' && first->count < fields->count;
    const char *doubt = NULL;
    if (lacks_height)
        doubt = "its header names no height";
    else if (fields->rival >= 0)
        doubt = "its header names a coordinate more than once";
    else if (is_short && column[VN_FIELD_X] + column[VN_FIELD_Y] + column[VN_FIELD_Z] > 3)
        doubt = "its header has more words than its first row has cells";
    if (doubt)
        VN_TRY(vn_builder_warn(builder, err, "columns_guessed",
                               "%s, and X, Y and Z are read from columns %d, %d and %d; `columns` "
                               "states others",
                               doubt, column[VN_FIELD_X] + 1, column[VN_FIELD_Y] + 1,
                               column[VN_FIELD_Z] + 1));
    if (!fields->has_depths)
        return VN_OK;
    return vn_builder_warn(builder, err, "depths_negated",
                           "its Z is a depth, so a depth of 12 becomes a height of -12; `columns` "
                           "with Z in its place keeps its own numbers");
}

/* ---- Columns that are guessed ---- */

/* What the first rows say about each column. */
typedef struct {
    size_t columns, rows;
    bool numeric[VN_MOST_COLUMNS], whole[VN_MOST_COLUMNS];
    double low[VN_MOST_COLUMNS], high[VN_MOST_COLUMNS];
    bool first_counts_up; /* by one in each row */
} sample;

static void add_to_sample(sample *s, const vn_row *row)
{
    if (row->count != s->columns || vn_count_numbers(row) < 3)
        return;
    for (size_t i = 0; i < s->columns; i++) {
        vn_cell cell = row->cells[i];
        double value = 0;
        s->numeric[i] &= vn_cell_number(cell, &value);
        s->whole[i] &= !vn_cell_has(cell, '.') && !vn_cell_has(cell, ',');
        if (i == 0 && s->rows)
            s->first_counts_up &= value == s->high[0] + 1;
        s->low[i] = vn_min(s->low[i], value);
        s->high[i] = vn_max(s->high[i], value);
    }
    s->rows++;
}

static sample take_sample(const vn_row *first, char separator, const char *rest)
{
    sample s = {.columns = first->count, .first_counts_up = true};
    for (size_t i = 0; i < s.columns; i++) {
        s.numeric[i] = s.whole[i] = true;
        s.low[i] = INFINITY;
        s.high[i] = -INFINITY;
    }
    add_to_sample(&s, first);
    for (int i = 1; i < SAMPLE_ROWS; i++) {
        char line[SAMPLE_LINE_SIZE];
        rest = peek_line(rest, line);
        vn_row row = vn_split_row(line, separator);
        add_to_sample(&s, &row);
    }
    return s;
}

static bool starts_with_names(const sample *s)
{
    if (!s->numeric[0] || !s->numeric[1] || !s->numeric[2])
        return true;
    if (!s->whole[0])
        return false;
    if (s->columns > 3 && s->numeric[3]) /* unless all of X, Y and Z are whole, before a colour */
        return s->columns < 6 || !s->whole[1] || !s->whole[2];
    /* Numbered points in plan, whose second coordinate is too large for a height. */
    return s->rows > 1 && s->first_counts_up && s->low[2] > 10000 && s->low[1] != s->high[1];
}

static bool could_be_rgb(const sample *s, size_t first)
{
    if (first + 3 > s->columns)
        return false;
    for (size_t i = first; i < first + 3; i++)
        if (!s->numeric[i] || s->low[i] < 0 || s->high[i] > 65535)
            return false;
    return true;
}

static const char *likely_layout(const sample *s)
{
    bool last_is_opacity =
        s->columns == 7 && s->low[6] == s->high[6] && (s->high[6] == 255 || s->high[6] == 1);
    if (s->columns == 7 && !last_is_opacity && could_be_rgb(s, 4))
        return "XYZIRGB";
    if (could_be_rgb(s, 3))
        return "XYZRGB";
    return s->columns == 4 && s->numeric[3] ? "XYZI" : "XYZ";
}

static vn_status guess_columns(vn_builder *builder, vn_columns *out, const vn_row *first,
                               const char *rest, size_t line, vn_error *err)
{
    sample s = take_sample(first, out->separator, rest);
    bool is_scan = out->is_pts && !isnan(out->count);
    if (is_scan && (s.columns == 4 || s.columns == 7)) /* as the format lays down */
        return use_given_columns(out, s.columns == 4 ? "XYZI" : "XYZIRGB", err);
    if (starts_with_names(&s))
        return vn_fail_as(err, VN_BAD_FILE, "columns_ambiguous",
                          "line %zu seems to start with a point's name or number, and no header "
                          "tells northing from easting: give `columns` PNEZD, PENZD or XYZ",
                          line);
    const char *layout = likely_layout(&s);
    VN_TRY(use_given_columns(out, layout, err));
    size_t numbers = s.columns; /* up to the last column that holds them */
    while (numbers > 3 && !s.numeric[numbers - 1])
        numbers--;
    if (numbers == 3)
        return VN_OK;
    return vn_builder_warn(
        builder, err, "columns_guessed",
        "it has no header, so its %zu columns are read as %s; `columns` states another order",
        numbers, layout);
}

/* ---- Where the points start ---- */

/* Whether a header of another width follows, so that a line of `cells` is a title with a date. */
static bool header_follows(const char *rest, size_t cells)
{
    for (int i = 0; i < TITLE_ROWS; i++) {
        char line[SAMPLE_LINE_SIZE];
        vn_header header;
        rest = peek_line(rest, line);
        bool is_header = !find_separator(line) && vn_read_header(line, &header);
        if (is_header && vn_names_coordinates(&header))
            return header.count != cells && *vn_skip_spaces(rest);
    }
    return false;
}

static bool reaches_coordinates(const vn_row *row, const vn_header *header)
{
    for (vn_field axis = VN_FIELD_X; axis <= VN_FIELD_Z; axis++)
        if (header->column_of[axis] >= (int)row->count)
            return false;
    return true;
}

/* If the line is the first row of data, this gives its separator, and otherwise NUL. */
static char separator_of_data(const vn_columns *out, const char *line, const char *rest, bool given)
{
    char separator = '\0';
    if (!vn_is_comment(line))
        separator = find_separator(line);
    if (!separator)
        return '\0';
    vn_row row = vn_split_row(line, separator);
    bool named = out->has_header && vn_names_coordinates(&out->header);
    bool is_data =
        named ? given || reaches_coordinates(&row, &out->header) : !header_follows(rest, row.count);
    if (!is_data)
        return '\0';
    return separator;
}

/* Takes a line above the points as a header, a row of units or a count. False if it is none. */
static bool take_line_above(vn_columns *out, const char *line, size_t number)
{
    vn_header header;
    if (vn_read_header(line, &header)) {
        bool had_all = out->has_header && vn_names_coordinates(&out->header);
        if (had_all && !vn_names_coordinates(&header))
            return false;
        out->header = header;
        out->has_header = true;
        return true;
    }
    if (out->has_header && vn_read_unit_row(line, &out->header))
        return true;
    if (!isnan(out->count) || !vn_read_count(line, &out->count))
        return false;
    out->count_line = number;
    return true;
}

static vn_status fail_without_points(const vn_columns *out, vn_error *err)
{
    if (out->has_header)
        return vn_fail(err, VN_BAD_FILE,
                       "no line has three numbers in the columns that its header names; a number "
                       "must not have thousands separators or a unit");
    return vn_fail(err, VN_BAD_FILE,
                   "no line has three numbers between spaces, tabs, commas or semicolons; a number "
                   "must not have thousands separators");
}

vn_status vn_find_columns(vn_builder *builder, vn_window *window, const char *given,
                          vn_columns *out, char **first, size_t *line, vn_error *err)
{
    *out = (vn_columns){.is_pts = vn_has_extension(vn_builder_input(builder)->name, "pts"),
                        .count = NAN};
    vn_skipped titles = {0};
    size_t header_line = 0;
    for (*line = 1;; ++*line) {
        VN_TRY(vn_window_line(window, first, err));
        if (!*first)
            return fail_without_points(out, err);
        out->separator = separator_of_data(out, *first, window->at, given != NULL);
        if (out->separator)
            break;
        bool taken = take_line_above(out, *first, *line);
        if (!taken && !vn_is_blank_row(*first) && !vn_is_comment(*first))
            vn_skip(&titles, *line);
        if (out->has_header && !header_line)
            header_line = *line;
    }
    vn_row row = vn_split_row(*first, out->separator);
    /* Words such as "north" and "east" in a title do not make it a header. */
    if (out->has_header && !vn_names_coordinates(&out->header) && out->header.count != row.count) {
        out->has_header = false;
        vn_skip(&titles, header_line);
    }
    VN_TRY(vn_warn_skipped(builder, titles, "lines of text above the points", "line", err));
    if (given)
        return use_given_columns(out, given, err);
    if (out->has_header)
        return use_header(builder, out, &row, err);
    return guess_columns(builder, out, &row, window->at, *line, err);
}
