/* A table of pairs, as a spreadsheet or a person saves it. A row is three moving coordinates and
   three fixed ones, perhaps with a name. A header may put them in another order. */
#include "io/read_model.h"
#include "io/text/headings.h"
#include "query/register/registration.h"

enum { LARGEST_TABLE = 1 << 22, TEXT_SIZE = 128, VALUES = 6, UNKNOWN = -1 };

typedef struct {
    vn_registration *registration;
    const vn_load_options *options;
    size_t line, rows;
    bool has_columns;       /* from a header */
    size_t columns[VALUES]; /* moving X, Y and Z, and then fixed */
    double units[VALUES];   /* 0: not stated there */
    size_t name_column;     /* VN_MOST_COLUMNS: none */
} table;

/* What a header's cell says. */
typedef struct {
    int axis, side;
    double unit;
} heading;

static heading read_heading(vn_cell cell)
{
    static const char *const axes[] = {" x e east easting ", " y n north northing ",
                                       " z h height elev elevation level rl alt altitude "
                                       "höhe høyde höjd "};
    static const char *const sides[] = {" moving mov source src from scan local ",
                                        " fixed fix target dst dest to reference ref model design "
                                        "control "};
    char text[TEXT_SIZE];
    vn_copy_cell(cell, text, sizeof text);
    vn_heading_words words = vn_split_heading(cell);
    heading found = {UNKNOWN, UNKNOWN, vn_heading_unit(&words)};
    char *bracket = strpbrk(text, "([");
    if (bracket) { /* what it holds names no axis or side, but "in" is a unit there */
        *bracket++ = '\0';
        bracket[strcspn(bracket, ")]")] = '\0';
        if (vn_same_word(vn_trim(bracket), "in"))
            found.unit = 0.0254;
    }
    words = vn_split_heading((vn_cell){text, text + strlen(text)});
    for (size_t i = 0; i < words.count; i++) {
        vn_cell word = words.items[i];
        for (int axis = 0; axis < 3; axis++)
            found.axis = vn_cell_is_one_of(word, axes[axis]) ? axis : found.axis;
        for (int side = 0; side < 2; side++)
            found.side = vn_cell_is_one_of(word, sides[side]) ? side : found.side;
        if (vn_cell_is_one_of(word, " mx my mz fx fy fz ")) {
            found.side = vn_lower_case(word.start[0]) == 'f' ? VN_FIXED : VN_MOVING;
            found.axis = vn_lower_case(word.start[1]) - 'x';
        }
    }
    return found;
}

/* A header counts if it names each axis twice. The first of each is moving, unless they say not. */
static void read_header(table *t, const vn_row *row)
{
    size_t seen[3] = {0}, columns[VALUES] = {0}, name_column = VN_MOST_COLUMNS;
    heading headings[VALUES] = {0};
    for (size_t column = 0; column < row->count; column++) {
        heading found = read_heading(row->cells[column]);
        if (found.axis == UNKNOWN || seen[found.axis] == 2) {
            name_column = name_column < column ? name_column : column;
            continue;
        }
        size_t value = 3 * seen[found.axis]++ + (size_t)found.axis;
        columns[value] = column;
        headings[value] = found;
    }
    if (seen[0] + seen[1] + seen[2] < VALUES)
        return;
    t->has_columns = true;
    t->name_column = name_column;
    for (size_t value = 0; value < VALUES; value++) {
        int first = headings[value % 3].side, second = headings[value % 3 + 3].side;
        bool fixed_is_first = first != second && (first == VN_FIXED || second == VN_MOVING);
        size_t from = fixed_is_first ? (value + 3) % VALUES : value;
        t->columns[value] = columns[from];
        t->units[value] = headings[from].unit;
    }
}

/* Without a header the coordinates are the row's six numbers. A number before each three of them,
   or before all, is a name. */
static bool find_columns(table *t, const vn_row *row)
{
    size_t numbers[VN_MOST_COLUMNS], count = 0;
    double value;
    t->name_column = VN_MOST_COLUMNS;
    for (size_t column = 0; column < row->count; column++) {
        if (vn_cell_number(row->cells[column], &value))
            numbers[count++] = column;
        else if (t->name_column > column && vn_cell_size(row->cells[column]))
            t->name_column = column;
    }
    if (count < VALUES || count > VALUES + 2)
        return false;
    size_t names = count - VALUES;
    for (size_t i = 0; i < VALUES; i++)
        t->columns[i] = numbers[i + (names == 2 && i < 3 ? 1 : names)];
    if (names)
        t->name_column = numbers[0];
    bool has_gap = t->columns[2] - t->columns[0] != 2 || t->columns[5] - t->columns[3] != 2;
    bool names_have_decimals = false; /* then they are more likely coordinates, or a weight */
    for (size_t i = 0; i < names; i++)
        names_have_decimals |= vn_cell_tail(row->cells[numbers[4 * i]]) > 1;
    return !has_gap && !names_have_decimals;
}

/* The separator that gives the most numbers; for a header, the most cells. */
static vn_row split_line(const char *line)
{
    vn_row best = vn_split_row(line, ';');
    for (const char *separator = "\t|, "; *separator; separator++) {
        vn_row row = vn_split_row(line, *separator);
        bool is_enough =
            vn_count_numbers(&best) >= VALUES || (best.count >= VALUES && !vn_count_numbers(&row));
        bool has_decimal_commas = *separator == ',' && vn_count_numbers(&row) > VALUES + 2;
        vn_row spaced = vn_split_row(line, ' ');
        if (has_decimal_commas && vn_count_numbers(&spaced) >= VALUES)
            continue;
        bool is_better = vn_count_numbers(&row) > vn_count_numbers(&best) ||
                         (!vn_count_numbers(&best) && row.count > best.count);
        if (!is_enough && is_better)
            best = row;
    }
    return best;
}

static vn_status add_row(table *t, const vn_row *row, vn_error *err)
{
    vn_pos places[2];
    if (!t->has_columns && !find_columns(t, row))
        return vn_fail(err, VN_BAD_FILE,
                       "a pair is three moving coordinates and three fixed ones, perhaps after a "
                       "name, but this has %zu numbers",
                       vn_count_numbers(row));
    for (size_t i = 0; i < VALUES; i++) {
        double value, unit = t->options->unit > 0 ? t->options->unit : t->units[i];
        if (t->columns[i] >= row->count || !vn_cell_number(row->cells[t->columns[i]], &value))
            return vn_fail(err, VN_BAD_FILE, "column %zu is not a number", t->columns[i] + 1);
        value *= unit > 0 ? unit : 1;
        if (!(fabs(value) <= VN_WORLD_LIMIT))
            return vn_fail(err, VN_OUT_OF_RANGE, "a coordinate is past the limit of 1e9 m");
        places[i / 3].axis[i % 3] = vn_fixed_as_written(value);
    }
    char name[TEXT_SIZE] = "";
    if (t->name_column < row->count)
        vn_copy_cell(row->cells[t->name_column], name, sizeof name);
    vn_utf8_mend(name);
    for (size_t side = 0; side < 2; side++)
        VN_TRY(vn_pos_add(&places[side], &t->options->translate, &places[side], err));
    t->rows++;
    return vn_registration_add_pair(t->registration, name, &places[VN_MOVING], &places[VN_FIXED],
                                    err);
}

/* Before the first pair, a line with hardly any numbers is a title or a header. */
static vn_status read_lines(table *t, char *text, vn_error *err)
{
    for (char *line = vn_next_line(&text); line; line = vn_next_line(&text)) {
        t->line++;
        const char *start = vn_skip_spaces(line);
        bool is_comment = vn_is_comment(start);
        vn_row row = split_line(is_comment ? start + strspn(start, "#/ ") : line);
        if (!t->rows && vn_count_numbers(&row) < 3) {
            read_header(t, &row);
        } else if (!is_comment && !vn_is_blank_row(line)) {
            vn_status status = add_row(t, &row, err);
            if (status) {
                vn_error_prefix(err, "line %zu", t->line);
                return status;
            }
        }
    }
    if (t->rows < 3)
        return vn_fail_as(err, VN_BAD_FILE, "pairs_too_few",
                          "at least three pairs are needed, and it has %zu", t->rows);
    return VN_OK;
}

static vn_status add_table(vn_registration *registration, const vn_input *input,
                           const vn_load_options *load, vn_error *err)
{
    vn_load_options options;
    vn_file text = {0};
    VN_TRY(vn_read_load_options(load, &options, err));
    if (input->size > LARGEST_TABLE)
        return vn_fail(err, VN_OUT_OF_RANGE, "a table of pairs is past the limit of 4 MiB");
    size_t before = registration->pairs.count;
    vn_status status = vn_read_text(input, options.encoding, &text, err);
    if (!status)
        status = read_lines(&(table){registration, &options}, text.bytes, err);
    vn_free(&input->mem, text.bytes);
    while (status && registration->pairs.count > before)
        vn_free(&input->mem, registration->pairs.items[--registration->pairs.count].name);
    return status;
}

vn_status vn_registration_add_pairs(vn_registration *registration, const vn_source *source,
                                    const vn_load_options *load, vn_error *err)
{
    vn_input *input;
    const vn_allocator *mem = vn_scene_memory(registration ? registration->scene : NULL);
    VN_TRY(vn_input_open_named(mem, source, &input, err));
    vn_status status = add_table(registration, input, load, err);
    if (status)
        vn_error_prefix(err, "%s", input->name);
    vn_input_release(input);
    return status;
}
