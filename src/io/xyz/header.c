/* A name is split into words, so that "//X", "POINT_X", "OrthoHeight" and "X (north, ft)" are all
   known. Several columns may claim one coordinate, as N and Y do in "N,X,Y,Z". Then the names that
   belong together win: easting and northing, or else X and Y, or else longitude and latitude. */
#include "io/xyz/header.h"

#include "base/error.h"
#include "io/text/headings.h"

enum { IGNORED = VN_FIELD_COUNT, UNKNOWN };

/* Names of coordinates that belong together. */
typedef enum { COMPASS, LETTERS, ANGLES, DEPTHS, NO_FAMILY } family;

typedef struct {
    const char *words;
    int field;
    family family;
    int clarity; /* the clearest word of a name gives its meaning */
} meaning;

enum { VAGUE = 1, PLAIN, CLEAR }; /* a name of clarity 0 counts only as a name's first word */

/* The words of one letter are also those of the option `columns`. */
static const meaning meanings[] = {
    {" east easting eastings rechtswert ost øst öst este ", VN_FIELD_X, COMPASS, CLEAR},
    {" north northing northings hochwert nord norte ", VN_FIELD_Y, COMPASS, CLEAR},
    {" elev elevation ele rl höhe hoehe høyde höjd cota ", VN_FIELD_Z, COMPASS, CLEAR},
    {" lon long lng longitude ", VN_FIELD_X, ANGLES, CLEAR},
    {" lat latitude ", VN_FIELD_Y, ANGLES, CLEAR},
    {" depth ", VN_FIELD_Z, DEPTHS, CLEAR},
    {" height ht hgt level alt altitude ", VN_FIELD_Z, COMPASS, PLAIN},
    {" x xcoord ", VN_FIELD_X, LETTERS, PLAIN},
    {" y ycoord ", VN_FIELD_Y, LETTERS, PLAIN},
    {" z zcoord ", VN_FIELD_Z, LETTERS, PLAIN},
    {" e ", VN_FIELD_X, COMPASS, VAGUE},
    {" n ", VN_FIELD_Y, COMPASS, VAGUE},
    {" h ", VN_FIELD_Z, COMPASS, VAGUE},
    {" r red ", VN_FIELD_RED, NO_FAMILY, 0},
    {" g green ", VN_FIELD_GREEN, NO_FAMILY, 0},
    {" b blue ", VN_FIELD_BLUE, NO_FAMILY, 0},
    {" i intensity ", VN_FIELD_INTENSITY, NO_FAMILY, 0},
    {" c class classification ", VN_FIELD_CLASS, NO_FAMILY, 0},
    {" p point pt id name no nr number pointid ", VN_FIELD_NAME, NO_FAMILY, 0},
    {" d desc description code a alpha skip ", IGNORED, NO_FAMILY, 0}};

/* Beside another word, these make a name that of something else than a coordinate. */
static const char qualifiers[] =
    " error err sd std stdev stddev dev deviation sigma rms rmse accuracy acc precision quality"
    " d delta diff difference residual res offset normal norm velocity antenna instrument target"
    " rod pole prism geoid above returns ";

/* Metres, or 0. "in" is a unit only at the end, and not in "X in metres". */
static double unit_in(const vn_heading_words *name)
{
    double metres = vn_heading_unit(name);
    bool ends_in_inches = name->count && vn_cell_is_one_of(name->items[name->count - 1], " in ");
    return metres == 0 && ends_in_inches ? 0.0254 : metres;
}

static meaning meaning_of(const vn_heading_words *name)
{
    meaning best = {.field = name->count ? UNKNOWN : IGNORED, .family = NO_FAMILY, .clarity = -1};
    if (name->count > 1 && vn_heading_has(name, qualifiers))
        return (meaning){.field = IGNORED, .family = NO_FAMILY};
    for (size_t word = 0; word < name->count; word++) {
        for (size_t i = 0; i < VN_COUNT(meanings); i++) {
            bool counts_here = word == 0 || meanings[i].clarity > 0;
            if (counts_here && meanings[i].clarity > best.clarity &&
                vn_cell_is_one_of(name->items[word], meanings[i].words))
                best = meanings[i];
        }
    }
    return best;
}

static bool names_plan(const meaning *columns, size_t count, family wanted, int least_clarity)
{
    bool has[2] = {false, false};
    for (size_t i = 0; i < count; i++) {
        const meaning *column = &columns[i];
        if (column->family == wanted && column->field <= VN_FIELD_Y &&
            column->clarity >= least_clarity)
            has[column->field] = true;
    }
    return has[VN_FIELD_X] && has[VN_FIELD_Y];
}

/* "X,Y" beats "E,N", whose letters may be anything. Angles come last, since they need a coordinate
   system to be assumed. */
static family family_in(const meaning *columns, size_t count)
{
    if (names_plan(columns, count, COMPASS, CLEAR))
        return COMPASS;
    if (names_plan(columns, count, LETTERS, PLAIN))
        return LETTERS;
    if (names_plan(columns, count, COMPASS, VAGUE))
        return COMPASS;
    return names_plan(columns, count, ANGLES, CLEAR) ? ANGLES : NO_FAMILY;
}

/* How strong a column's claim to its field is. Below 0 it has none. */
static int claim_of(const meaning *column, family chosen)
{
    if (column->family == NO_FAMILY || column->family == DEPTHS)
        return 0;
    if (column->family == ANGLES && chosen != ANGLES)
        return -1;
    bool belongs = column->family == chosen ||
                   (chosen == ANGLES && column->field == VN_FIELD_Z && column->family == COMPASS);
    return column->clarity + (belongs ? CLEAR : 0);
}

static void assign_columns(vn_header *header, const meaning *columns, family chosen)
{
    for (int field = 0; field < VN_FIELD_COUNT; field++) {
        int best = -1;
        header->column_of[field] = -1;
        for (size_t i = 0; i < header->count; i++) {
            if (columns[i].field == field && claim_of(&columns[i], chosen) > best) {
                best = claim_of(&columns[i], chosen);
                header->column_of[field] = (int)i;
            }
        }
    }
}

/* Angles beside a grid, a depth beside a height and a lone letter are no rivals. */
static int find_rival(const vn_header *header, const meaning *columns)
{
    for (size_t i = 0; i < header->count; i++) {
        const meaning *column = &columns[i];
        if (column->field > VN_FIELD_Z || header->column_of[column->field] < 0)
            continue;
        const meaning *winner = &columns[header->column_of[column->field]];
        bool is_weak =
            column->clarity == VAGUE || column->family == ANGLES || column->family == DEPTHS;
        if (column != winner && (!is_weak || column->words == winner->words))
            return (int)i;
    }
    return -1;
}

static vn_header header_of(const vn_row *names)
{
    vn_header header = {.count = names->count, .first_unknown = -1};
    meaning columns[VN_MOST_COLUMNS] = {0};
    for (size_t i = 0; i < names->count; i++) {
        vn_heading_words name = vn_split_heading(names->cells[i]);
        columns[i] = meaning_of(&name);
        header.unit_of[i] = unit_in(&name);
        if (columns[i].field != UNKNOWN)
            continue;
        if (!header.unknown_count)
            header.first_unknown = (int)i;
        header.unknown_count++;
    }
    family chosen = family_in(columns, names->count);
    assign_columns(&header, columns, chosen);
    header.rival = find_rival(&header, columns);
    header.is_geographic = chosen == ANGLES;
    int z = header.column_of[VN_FIELD_Z];
    header.has_depths = z >= 0 && columns[z].family == DEPTHS;
    return header;
}

vn_header vn_header_of_option(const char *columns)
{
    vn_row names = vn_split_row(columns, ',');
    if (names.count == 1) {
        names.count = 0;
        for (const char *letter = columns; *letter && names.count < VN_MOST_COLUMNS; letter++)
            names.cells[names.count++] = (vn_cell){letter, letter + 1};
    }
    return header_of(&names);
}

/* Between spaces, "X (m)" and "Point ID" are each one name. */
static void join_spaced_names(vn_row *names)
{
    size_t kept = 0;
    bool in_brackets = false;
    for (size_t i = 0; i < names->count; i++) {
        vn_cell cell = names->cells[i];
        bool opens = *cell.start == '(' || *cell.start == '[';
        bool numbers_points = kept && vn_cell_is_one_of(names->cells[kept - 1], " point pt ") &&
                              vn_cell_is_one_of(cell, " id no no. nr number name # ");
        if (kept && (in_brackets || opens || numbers_points))
            names->cells[kept - 1].end = cell.end;
        else
            names->cells[kept++] = cell;
        in_brackets |= vn_cell_has(cell, '(') || vn_cell_has(cell, '[');
        in_brackets &= !vn_cell_has(cell, ')') && !vn_cell_has(cell, ']');
    }
    names->count = kept;
}

/* Without the marks of a comment, unless '#' is itself the first column's name. */
static const char *without_comment_mark(const char *line, char separator)
{
    if (line[0] == '#' && line[1] == separator && separator != ' ')
        return line;
    return line + strspn(line, "#/ ");
}

bool vn_read_header(const char *line, vn_header *out)
{
    bool found = false;
    for (const char *separator = VN_SEPARATORS; *separator; separator++) {
        vn_row names = vn_split_row(without_comment_mark(line, *separator), *separator);
        if (vn_count_numbers(&names) >= 3) /* as in "X = 1 Y = 2 Z = 3" */
            break;
        if (*separator == ' ')
            join_spaced_names(&names);
        vn_header header = header_of(&names);
        if (vn_names_coordinates(&header) || (vn_names_plan(&header) && !found)) {
            *out = header;
            found = true;
        }
        /* Spaces within the names of a header that has a separator do not part them. */
        if (found && (vn_names_coordinates(&header) || header.count > 2))
            break;
    }
    return found;
}

bool vn_read_unit_row(const char *line, vn_header *header)
{
    for (const char *separator = VN_SEPARATORS; *separator; separator++) {
        vn_row row = vn_split_row(without_comment_mark(line, *separator), *separator);
        double units[VN_MOST_COLUMNS] = {0};
        for (size_t i = 0; i < row.count; i++) {
            vn_heading_words name = vn_split_heading(row.cells[i]);
            units[i] = unit_in(&name);
        }
        if (units[header->column_of[VN_FIELD_X]] > 0 && units[header->column_of[VN_FIELD_Y]] > 0) {
            memcpy(header->unit_of, units, sizeof units);
            return true;
        }
    }
    return false;
}
