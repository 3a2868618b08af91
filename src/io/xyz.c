/* Points from delimited text. The separator and the columns are taken from the first rows; where
   those leave real doubt, the message asks for --columns. */
#include "base/color.h"
#include "base/text.h"
#include "io/cells.h"
#include "io/stream.h"
#include "io/window.h"

#include <strings.h>

#define SEPARATORS ";\t|, "
enum { SAMPLE_ROWS = 200, MARKER_LIMIT = 5000 };
typedef enum {
    X,
    Y,
    Z,
    RED,
    GREEN,
    BLUE,
    INTENSITY,
    CLASS,
    NAME,
    FIELD_COUNT,
    IGNORED = FIELD_COUNT
} field;

/* The first name of each is its letter for --columns. */
static const char *const field_names[] = {" x e east easting eastings ",
                                          " y n north northing northings ",
                                          " z h elev elevation height level rl alt altitude ",
                                          " r red ",
                                          " g green ",
                                          " b blue ",
                                          " i intensity ",
                                          " c class classification ",
                                          " p point pt id name no number pointid ",
                                          " d desc description code a alpha _ - skip "};

typedef struct {
    vn_model_data *model;
    vn_window window;
    const vn_point_sink *sink;
    size_t streamed;
    char separator;
    int column_of[FIELD_COUNT]; /* -1: absent */
    size_t header_count;        /* of names; 0: the columns are not from a header */
    bool saw_point, saw_comma;  /* as the decimal mark of a coordinate */
    vn_shape_builder built;
    vn_float_array colors, intensities;
    VN_ARRAY(uint8_t) classes;
    vn_skipped bad_rows, bad_names, totals;
    double stated_count; /* by a PTS file's first line */
} table;

static size_t count_numbers(const vn_row *r)
{
    size_t count = 0;
    double value;
    for (size_t i = 0; i < r->count; i++)
        count += vn_cell_number(r->cells[i], &value);
    return count;
}

static bool has_cell_of_numbers(const vn_row *r)
{
    for (size_t i = 0; i < r->count; i++) {
        double values[VN_MOST_COLUMNS];
        char cell[256];
        const char *at = cell;
        snprintf(cell, sizeof cell, "%.*s", (int)vn_min(vn_cell_length(r->cells[i]), 255),
                 r->cells[i].start);
        if (vn_scan_numbers(&at, values, VN_COUNT(values)) > 2 && !*at)
            return true;
    }
    return false;
}

/* The first separator that makes three numbers of a line. Names may hold those that follow it. */
static char find_separator(const char *line)
{
    for (const char *candidate = SEPARATORS; *candidate; candidate++) {
        vn_row r = vn_split_row(line, *candidate);
        if (count_numbers(&r) >= 3 && (*candidate != '\t' || !has_cell_of_numbers(&r)))
            return *candidate;
    }
    return '\0';
}

/* By its first word, so that "//X" and "Easting (m)" are known. -1 if it is not. */
static int field_named(vn_cell c)
{
    char padded[24];
    c.start += strspn(c.start, "/# ");
    size_t length = c.start < c.end ? strcspn(c.start, " ([,;|\t\"") : 0;
    if (length > 2 && memchr(c.start, '_', length))
        length = strcspn(c.start, "_");
    snprintf(padded, sizeof padded, " %.*s ",
             (int)vn_min(vn_min((double)length, (double)(c.end - c.start)), 20), c.start);
    for (int f = 0; length && f <= IGNORED; f++)
        if (strcasestr(field_names[f], padded))
            return f;
    return -1;
}

/* Returns how many names were unknown. */
static size_t assign_columns(table *t, const vn_row *names)
{
    size_t unknown = 0;
    memset(t->column_of, -1, sizeof t->column_of);
    for (size_t i = 0; i < names->count; i++) {
        int f = field_named(names->cells[i]);
        unknown += f < 0;
        if (f >= 0 && f != IGNORED && t->column_of[f] < 0)
            t->column_of[f] = (int)i;
    }
    return unknown;
}

static bool has_coordinates(const table *t)
{
    return t->column_of[X] >= 0 && t->column_of[Y] >= 0 && t->column_of[Z] >= 0;
}

static vn_status use_given_columns(table *t, const char *given, vn_error *err)
{
    vn_row names = vn_split_row(given, ',');
    if (names.count == 1)
        for (names.count = 0; given[names.count] && names.count < VN_MOST_COLUMNS; names.count++)
            names.cells[names.count] = (vn_cell){given + names.count, given + names.count + 1};
    if (assign_columns(t, &names) || !has_coordinates(t))
        return vn_fail(err, VN_BAD_ARGUMENT,
                       "--columns '%.80s' must have X (or E), Y (or N) and Z, and otherwise only "
                       "P, D, R, G, B, I, C or _",
                       given);
    return VN_OK;
}

/* What the first rows say about each column. */
typedef struct {
    size_t columns;
    bool numeric[VN_MOST_COLUMNS], whole[VN_MOST_COLUMNS];
    double low[VN_MOST_COLUMNS], high[VN_MOST_COLUMNS];
} sample;

static sample take_sample(const table *t, const char *first, const char *rest)
{
    sample s = {.columns = vn_split_row(first, t->separator).count};
    char line[1024];
    snprintf(line, sizeof line, "%s", first);
    for (size_t i = 0; i < s.columns; i++) {
        s.numeric[i] = s.whole[i] = true;
        s.low[i] = INFINITY;
        s.high[i] = -INFINITY;
    }
    for (int rows = 0; rows < SAMPLE_ROWS; rows++) {
        vn_row r = vn_split_row(line, t->separator);
        for (size_t i = 0; r.count == s.columns && count_numbers(&r) >= 3 && i < s.columns; i++) {
            double value = 0;
            s.numeric[i] &= vn_cell_number(r.cells[i], &value);
            s.whole[i] &=
                strcspn(r.cells[i].start, ".,") >= (size_t)(r.cells[i].end - r.cells[i].start);
            s.low[i] = vn_min(s.low[i], value);
            s.high[i] = vn_max(s.high[i], value);
        }
        rest += strspn(rest, "\r\n");
        size_t length = strcspn(rest, "\r\n");
        snprintf(line, sizeof line, "%.*s", (int)vn_min((double)length, sizeof line), rest);
        rest += length;
    }
    return s;
}

static bool could_be_rgb(const sample *s, size_t first)
{
    bool fits = first + 3 <= s->columns;
    for (size_t i = first; fits && i < first + 3; i++)
        fits = s->numeric[i] && s->low[i] >= 0 && s->high[i] <= 65535;
    return fits;
}

static vn_status guess_columns(table *t, const char *first, const char *rest, size_t line,
                               vn_error *err)
{
    sample s = take_sample(t, first, rest);
    bool numbered = s.columns > 3 && s.whole[0] && s.numeric[3] &&
                    (s.columns < 6 || !(s.whole[1] && s.whole[2]));
    if (!s.numeric[0] || !s.numeric[1] || !s.numeric[2] || numbered)
        return vn_fail(err, VN_BAD_FILE,
                       "line %zu seems to start with a point's name or number, and no header tells "
                       "northing from "
                       "easting: give --columns PNEZD, PENZD or XYZ",
                       line);
    bool opaque_last =
        s.columns == 7 && s.low[6] == s.high[6] && (s.high[6] == 255 || s.high[6] == 1);
    const char *layout = s.columns == 7 && !opaque_last && could_be_rgb(&s, 4) ? "XYZIRGB"
                         : could_be_rgb(&s, 3)                                 ? "XYZRGB"
                         : s.columns == 4 && s.numeric[3]                      ? "XYZI"
                                                                               : "XYZ";
    VN_TRY(use_given_columns(t, layout, err));
    while (s.columns > 3 && !s.numeric[s.columns - 1])
        s.columns--;
    if (s.columns == 3)
        return VN_OK;
    return vn_model_warn(
        t->model, err,
        "it has no header, so its %zu columns are read as %s; --columns states another order",
        s.columns, layout);
}

static bool is_total(const vn_row *r)
{
    char padded[16];
    if (!r->count || (*r->cells[0].start | 32) < 'a')
        return false;
    snprintf(padded, sizeof padded, " %.*s ", (int)vn_min(vn_cell_length(r->cells[0]), 12),
             r->cells[0].start);
    return strcasestr(" total totals total: sum average mean ", padded) != NULL;
}

/* A decimal comma, or a space in a name, moves every cell that follows it. */
static bool may_be_shifted(const table *t, const vn_row *r)
{
    return t->header_count && r->count > t->header_count &&
           (t->separator == ',' || (t->separator == ' ' && t->column_of[NAME] >= 0)) &&
           vn_cell_number(r->cells[t->header_count], &(double){0});
}

static bool add_row(table *t, const vn_row *r, uint32_t element, size_t line, vn_mat3 axes)
{
    const vn_allocator *mem = &t->model->host.mem;
    double values[NAME] = {0};
    if (is_total(r)) {
        vn_skip(&t->totals, line);
        return true;
    }
    for (int f = 0; f < NAME; f++) {
        size_t column = (size_t)t->column_of[f];
        bool read = column < r->count && vn_cell_number(r->cells[column], &values[f]);
        if (f <= Z && !read) {
            vn_skip(&t->bad_rows, line);
            return true;
        }
        if (f <= Z) {
            t->saw_comma |= vn_decimal_mark(r->cells[column]) == ',';
            t->saw_point |= memchr(r->cells[column].start, '.',
                                   (size_t)(r->cells[column].end - r->cells[column].start)) != NULL;
        }
    }
    char name[256] = "";
    size_t name_column = (size_t)t->column_of[NAME];
    if (name_column < r->count)
        snprintf(
            name, sizeof name, "%.*s",
            (int)vn_min((double)(r->cells[name_column].end - r->cells[name_column].start), 255),
            r->cells[name_column].start);
    if (vn_stray_byte(name)) {
        vn_skip(&t->bad_names, line);
        vn_utf8_mend(name);
    }
    if (t->column_of[CLASS] >= 0 &&
        !vn_push(mem, &t->classes, (uint8_t)vn_clamp(values[CLASS], 0, 255)))
        return false;
    if (t->sink)
        return vn_push(mem, &t->built.positions, vn_apply(axes, vn_load(values)));
    float rgb[] = {(float)values[RED], (float)values[GREEN], (float)values[BLUE]};
    return vn_push(mem, &t->built.positions, vn_apply(axes, vn_load(values))) &&
           vn_push(mem, &t->built.elements, element) &&
           (t->column_of[NAME] < 0 || vn_push_text(mem, &t->built.names, name)) &&
           (t->column_of[RED] < 0 || t->column_of[GREEN] < 0 || t->column_of[BLUE] < 0 ||
            vn_append(mem, &t->colors, rgb, 3)) &&
           (t->column_of[INTENSITY] < 0 || vn_push(mem, &t->intensities, (float)values[INTENSITY]));
}

static bool is_comment(const char *line)
{
    line = vn_skip_spaces(line);
    return *line == '#' || strncmp(line, "//", 2) == 0;
}

/* Steps over titles and the header, settles the columns, and returns the first row of data. */
static vn_status find_data(table *t, const char *given, char **first, size_t *line, vn_error *err)
{
    bool named = false;
    vn_skipped titles = {0};
    for (*line = 1;; ++*line) {
        VN_TRY(vn_window_line(&t->window, first, err));
        if (!*first)
            return vn_fail(err, VN_BAD_FILE,
                           "no line has three numbers between spaces, tabs, commas or semicolons; "
                           "a number must not have thousands separators");
        if (!is_comment(*first) && (t->separator = find_separator(*first))) {
            vn_row r = vn_split_row(*first, t->separator);
            bool fits = true;
            for (int f = X; named && !given && f <= Z; f++)
                fits &= (size_t)t->column_of[f] < r.count;
            if (fits)
                break;
        }
        bool header = false;
        for (const char *separator = SEPARATORS; *separator && !header; separator++) {
            table trial = *t;
            vn_row names = vn_split_row(*first + strspn(*first, "#/ "), *separator);
            assign_columns(&trial, &names);
            header = has_coordinates(&trial);
            if (header) {
                memcpy(t->column_of, trial.column_of, sizeof t->column_of);
                t->header_count = given ? 0 : names.count;
            }
        }
        named |= header;
        bool counts = *line == 1 && strcasecmp(vn_extension(t->model->path), "pts") == 0 &&
                      vn_parse_number(*first, &t->stated_count);
        if (!header && !counts && !vn_is_blank_row(*first) && !is_comment(*first))
            vn_skip(&titles, *line);
    }
    VN_TRY(vn_warn_skipped(t->model, titles, "lines of text above the points", "line", err));
    return given   ? use_given_columns(t, given, err)
           : named ? VN_OK
                   : guess_columns(t, *first, t->window.at, *line, err);
}

static void range_of(const vn_float_array *values, double *low, double *high)
{
    *low = INFINITY;
    *high = -INFINITY;
    for (size_t i = 0; i < values->count; i++) {
        *low = vn_min(*low, values->items[i]);
        *high = vn_max(*high, values->items[i]);
    }
}

/* Colour depth and the range of intensity are the whole file's. */
static bool pack_attributes(table *t, vn_shape *shape)
{
    const vn_allocator *mem = &t->model->host.mem;
    double low, high;
    shape->classes = vn_take(&t->classes);
    if ((t->colors.count && !vn_new(mem, shape->colors, shape->count)) ||
        (t->intensities.count && !vn_new(mem, shape->intensities, shape->count)))
        return false;
    range_of(&t->colors, &low, &high);
    double one = high <= 1 ? 1 : high <= 255 ? 255 : 65535;
    for (size_t i = 0; i < t->colors.count; i++)
        shape->colors[i / 3] |= vn_to_byte(t->colors.items[i] / one) << (8 * (i % 3)) | 255U << 24;
    range_of(&t->intensities, &low, &high);
    for (size_t i = 0; i < t->intensities.count; i++)
        shape->intensities[i] =
            (uint16_t)vn_clamp((t->intensities.items[i] - low) / (high - low) * 65535, 0, 65535);
    return true;
}

static vn_status hand_over(table *t, vn_error *err)
{
    vn_point_round round = {t->model, t->built.positions.items, t->classes.items,
                            .count = t->built.positions.count};
    t->streamed += round.count;
    t->built.positions.count = t->classes.count = 0;
    return t->sink->take(t->sink->context, &round, err);
}

/* The same for rows of as many cells, whose last have as many decimals. */
static size_t ending_of(const vn_row *r)
{
    if (!r->count)
        return 0;
    vn_cell last = r->cells[r->count - 1];
    const char *mark = memchr(last.start, vn_decimal_mark(last), (size_t)(last.end - last.start));
    return (size_t)(mark ? last.end - mark : last.end > last.start) * (VN_MOST_COLUMNS + 1) +
           r->count;
}

static vn_status read_table(table *t, const vn_load_options *options, vn_error *err)
{
    vn_model_data *model = t->model;
    vn_mat3 axes = vn_declared_axes(model, options);
    char *text;
    size_t line;
    VN_TRY(vn_window_open(&model->host.mem, model->path, options->encoding, &t->window, err));
    VN_TRY(find_data(t, options->columns, &text, &line, err));
    uint32_t element = 0;
    for (size_t ending = 0; text; line++) {
        vn_row r = vn_split_row(text, t->separator);
        if (t->window.unended && !vn_is_blank_row(text) && (ending_of(&r) != ending || !element))
            VN_TRY(vn_warn_unended(model, err));
        ending = ending_of(&r);
        if (may_be_shifted(t, &r) && !is_comment(text))
            return vn_fail(err, VN_BAD_FILE,
                           "line %zu has more numbers than the header has names, as from a decimal "
                           "comma or a space in a name: save it with semicolons, or give --columns",
                           line);
        if (!vn_is_blank_row(text) && !is_comment(text) && !add_row(t, &r, element++, line, axes))
            return vn_fail_memory(err);
        if (t->sink && t->built.positions.count == VN_ROUND_POINTS)
            VN_TRY(hand_over(t, err));
        if (t->saw_comma && t->saw_point)
            return vn_fail(err, VN_BAD_FILE,
                           "line %zu: coordinates use both '.' and ',', so one may separate "
                           "thousands: save them with one decimal mark",
                           line);
        if (line % 65536 == 0)
            VN_TRY(vn_report(&options->progress, vn_window_progress(&t->window), err));
        VN_TRY(vn_window_line(&t->window, &text, err));
    }
    if (!t->built.positions.count && !t->streamed)
        return vn_fail(
            err, VN_BAD_FILE,
            "line %zu and all after it lack numbers in the columns of X, Y and Z: check --columns",
            t->bad_rows.first_place);
    if (element < t->stated_count)
        return vn_fail(err, VN_BAD_FILE,
                       "the file is cut short: line 1 counts %.0f points, but it has %u",
                       t->stated_count, element);
    VN_TRY(vn_warn_skipped(model, t->totals, "rows of totals", "line", err));
    VN_TRY(vn_warn_stray_bytes(model, t->bad_names, err));
    VN_TRY(vn_warn_skipped(model, t->bad_rows, "rows without three readable coordinates", "line",
                           err));
    if (t->sink)
        return hand_over(t, err);
    uint32_t object;
    VN_TRY(vn_model_add_object(model, model->name, &object, err));
    vn_shape shape = vn_builder_take(&t->built, VN_POINTS);
    shape.material.flags = VN_MATERIAL_BY_HEIGHT;
    shape.material.pixels = shape.names && shape.count < MARKER_LIMIT ? 6 : 0;
    if (pack_attributes(t, &shape))
        return vn_model_attach(model, object, &shape, err);
    vn_shape_free(&model->host.mem, &shape);
    return vn_fail_memory(err);
}

vn_status vn_stream_xyz(vn_model_data *model, const vn_load_options *options,
                        const vn_point_sink *sink, vn_error *err)
{
    const vn_allocator *mem = &model->host.mem;
    model->format = "xyz";
    table t = {.model = model, .sink = sink};
    vn_status status = read_table(&t, options, err);
    vn_builder_free(mem, &t.built);
    vn_free(mem, t.colors.items);
    vn_free(mem, t.intensities.items);
    vn_free(mem, t.classes.items);
    vn_window_close(&t.window);
    return status;
}
