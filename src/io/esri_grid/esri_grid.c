/* The ESRI ASCII grid: a few keywords with their values, and then the height of each cell, row by
   row from the north-west. Line endings mean nothing in it, so it is read word by word. */
#include "base/text.h"
#include "io/crs/declare.h"
#include "io/esri_grid/heights.h"
#include "io/readers.h"
#include "io/source/window.h"
#include "io/text/cells.h"

typedef enum {
    COLUMNS,
    ROWS,
    WEST_EDGE,
    SOUTH_EDGE,
    WEST_CENTRE,
    SOUTH_CENTRE,
    CELL_SIZE,
    CELL_WIDTH,
    CELL_HEIGHT,
    NO_DATA,
    KEYWORD_COUNT
} keyword;

static const char *const keywords[KEYWORD_COUNT] = {" ncols ",
                                                    " nrows ",
                                                    " xllcorner ",
                                                    " yllcorner ",
                                                    " xllcenter xllcentre ",
                                                    " yllcenter yllcentre ",
                                                    " cellsize ",
                                                    " dx ",
                                                    " dy ",
                                                    " nodata_value nodata "};

#define USUAL_NO_DATA (-9999.0)
#define NO_NUMBER " nan -nan +nan null inf -inf +inf * "
enum { LONGEST_WORD = 512, CELLS_BETWEEN_REPORTS = 1 << 18 };

typedef struct {
    vn_builder *builder;
    vn_window window;
    size_t line;
    vn_cell word;                 /* at hand; empty at the end of the file */
    double values[KEYWORD_COUNT]; /* NaN: not stated */
    vn_height_grid grid;
} reading;

/* KEYWORD_COUNT for any other word. */
static keyword keyword_of(vn_cell word)
{
    keyword found = COLUMNS;
    while (found < KEYWORD_COUNT && !vn_cell_is_one_of(word, keywords[found]))
        found++;
    return found;
}

bool vn_starts_esri_grid(const char *text)
{
    text = vn_skip_spaces(text);
    keyword first = keyword_of((vn_cell){text, text + vn_word_length(text)});
    bool could_name_a_column = first == CELL_WIDTH || first == CELL_HEIGHT;
    return first != KEYWORD_COUNT && !could_name_a_column;
}

/* DOS ends a file with 0x1a. */
static bool is_gap(char c)
{
    return vn_is_space(c) || c == '\x1a';
}

static vn_status next_word(reading *r, vn_error *err)
{
    vn_window *window = &r->window;
    VN_TRY(vn_window_advance(window, err));
    while (is_gap(*window->at)) {
        const char *gap = window->at++;
        r->line += *gap == '\n' || (*gap == '\r' && gap[1] != '\n');
        VN_TRY(vn_window_advance(window, err));
    }
    r->word.start = window->at;
    while (*window->at && !is_gap(*window->at) && window->at - r->word.start < LONGEST_WORD)
        window->at++;
    r->word.end = window->at;
    if (vn_cell_size(r->word) == LONGEST_WORD)
        return vn_fail(err, VN_OUT_OF_RANGE, "line %zu has a word past the limit of %d bytes",
                       r->line, LONGEST_WORD);
    if (!*window->at && window->at < window->end)
        return vn_fail_as(err, VN_BAD_FILE, "not_text", VN_NOT_TEXT,
                          (unsigned long long)vn_window_offset(window, window->at));
    return VN_OK;
}

/* The word at hand as a number, which is NaN for a word such as "nan". */
static vn_status take_number(const reading *r, double *value, vn_error *err)
{
    if (vn_cell_number(r->word, value))
        return VN_OK;
    *value = NAN;
    if (vn_cell_is_one_of(r->word, NO_NUMBER))
        return VN_OK;
    char word[48];
    vn_copy_cell(r->word, word, sizeof word);
    vn_utf8_mend(word);
    return vn_fail(err, VN_BAD_FILE, "line %zu: '%s' is not a number, nor a keyword of a grid",
                   r->line, word);
}

/* Leaves the first height at hand. */
static vn_status read_keywords(reading *r, vn_error *err)
{
    bool stated[KEYWORD_COUNT] = {false};
    for (keyword key = COLUMNS; key < KEYWORD_COUNT; key++)
        r->values[key] = key == NO_DATA ? USUAL_NO_DATA : NAN;
    VN_TRY(next_word(r, err));
    for (keyword key = keyword_of(r->word); key != KEYWORD_COUNT; key = keyword_of(r->word)) {
        if (stated[key])
            return vn_fail(err, VN_BAD_FILE, "line %zu repeats a keyword of the header", r->line);
        stated[key] = true;
        VN_TRY(next_word(r, err));
        if (!vn_cell_size(r->word))
            return vn_fail(err, VN_BAD_FILE, "the file is cut short in its header");
        VN_TRY(take_number(r, &r->values[key], err));
        VN_TRY(next_word(r, err));
    }
    double first_height; /* so that a misspelt keyword is named, and not the one it leaves out */
    return vn_cell_size(r->word) ? take_number(r, &first_height, err) : VN_OK;
}

static bool is_count(double value)
{
    return value >= 1 && value == floor(value);
}

static vn_status size_grid(reading *r, vn_error *err)
{
    double columns = r->values[COLUMNS], rows = r->values[ROWS];
    if (!is_count(columns) || !is_count(rows))
        return vn_fail(err, VN_BAD_FILE, "the header needs ncols and nrows, whole and above 0");
    if (columns * rows > VN_MOST_CELLS)
        return vn_fail(err, VN_OUT_OF_RANGE,
                       "%.0f by %.0f cells are past the limit of 2,147,483,647", columns, rows);
    if (2 * columns * rows - 1 > (double)r->window.file_size) /* a digit and a space each */
        return vn_fail(err, VN_BAD_FILE,
                       "the file is cut short: it cannot hold the %.0f by %.0f cells of its header",
                       columns, rows);
    r->grid.columns = (size_t)columns;
    r->grid.rows = (size_t)rows;
    return VN_OK;
}

/* Along X for axis 0 and Y for 1: the cells' size, and the centre of the south-west one. */
static vn_status place_axis(reading *r, int axis, vn_error *err)
{
    double own_size = r->values[CELL_WIDTH + axis];
    double size = isnan(own_size) ? r->values[CELL_SIZE] : own_size;
    double edge = r->values[WEST_EDGE + axis], centre = r->values[WEST_CENTRE + axis];
    bool has_size = size > 0;
    if (!has_size)
        return vn_fail(err, VN_BAD_FILE, "the header needs cellsize, or dx and dy, above 0");
    if (isnan(edge) == isnan(centre))
        return vn_fail(err, VN_BAD_FILE, "the header needs one of %cllcorner and %cllcenter",
                       "xy"[axis], "xy"[axis]);
    r->grid.step.at[axis] = size;
    r->grid.south_west.at[axis] = isnan(centre) ? edge + size / 2 : centre;
    return VN_OK;
}

/* Writers print the least or greatest f32 with other digits in the header than in the cells. */
static bool is_no_data(double height, double no_data)
{
    return fabs(height) > 1e30 || fabs(height - no_data) <= 1e-7 * fabs(no_data);
}

static vn_status read_heights(reading *r, const vn_progress *progress, vn_error *err)
{
    vn_height_grid *grid = &r->grid;
    size_t count = grid->columns * grid->rows;
    if (!vn_new(vn_builder_memory(r->builder), grid->heights, count))
        return vn_fail_memory(err);
    size_t earlier_tail = 0;
    for (size_t i = 0; i < count; i++) {
        if (!vn_cell_size(r->word))
            return vn_fail(err, VN_BAD_FILE,
                           "the file is cut short: its header counts %zu by %zu cells, but it has "
                           "%zu",
                           grid->columns, grid->rows, i);
        double height;
        VN_TRY(take_number(r, &height, err));
        grid->heights[i] = is_no_data(height, r->values[NO_DATA]) ? NAN : height;
        if (i + 2 == count)
            earlier_tail = vn_cell_tail(r->word);
        bool is_unended = r->word.end == r->window.end;
        if (is_unended && i + 1 == count && vn_cell_tail(r->word) < earlier_tail)
            VN_TRY(vn_warn_unended(r->builder, err));
        if (i % CELLS_BETWEEN_REPORTS == 0)
            VN_TRY(vn_report(progress, (double)i / (double)count, err));
        VN_TRY(next_word(r, err));
    }
    if (vn_cell_size(r->word)) /* with a wrong ncols, every row would be out of step */
        return vn_fail(err, VN_BAD_FILE,
                       "line %zu has more than the %zu by %zu cells of the header", r->line,
                       grid->columns, grid->rows);
    return VN_OK;
}

/* Cells under 0.01 across, near 0, 0, are far more often degrees than centimetres. */
static bool looks_like_degrees(const vn_height_grid *grid)
{
    return grid->step.x < 0.01 && fabs(grid->south_west.x) <= 360 && fabs(grid->south_west.y) <= 90;
}

static vn_status declare_system(reading *r, const vn_load_options *options, vn_error *err)
{
    VN_TRY(vn_declare_prj(r->builder, err));
    vn_crs_axes axes;
    VN_TRY(vn_declare_crs(r->builder, &(vn_crs_claim){0}, &axes, err)); /* only to ask for them */
    r->grid.to_metres.z *= axes.up;
    bool has_unit = options->unit > 0 || axes.unit > 0 || axes.degrees > 0;
    if (has_unit || !looks_like_degrees(&r->grid))
        return VN_OK;
    return vn_builder_warn(r->builder, err, "unit_assumed",
                           "its X and Y look like degrees, but are taken as metres; `crs` states "
                           "its system, such as EPSG:4326, and `unit` confirms a length");
}

static vn_status read_grid(reading *r, const vn_load_options *options, vn_error *err)
{
    vn_load_options upright = *options; /* a grid's heights are always up */
    upright.flags &= ~(uint64_t)VN_LOAD_Y_UP;
    r->grid.to_metres = vn_apply(vn_declared_axes(r->builder, &upright), vn_splat(1));
    VN_TRY(vn_window_open(vn_builder_input(r->builder), options->encoding, &r->window, err));
    VN_TRY(read_keywords(r, err));
    VN_TRY(size_grid(r, err));
    VN_TRY(place_axis(r, 0, err));
    VN_TRY(place_axis(r, 1, err));
    VN_TRY(read_heights(r, &options->progress, err));
    VN_TRY(declare_system(r, options, err));
    return vn_add_height_grid(r->builder, &r->grid, err);
}

vn_status vn_read_esri_grid(vn_builder *builder, const vn_load_options *options, vn_error *err)
{
    reading r = {.builder = builder, .line = 1};
    vn_status status = read_grid(&r, options, err);
    vn_free(vn_builder_memory(builder), r.grid.heights);
    vn_window_close(&r.window);
    return status;
}
