/* CCSDS orbit messages (502.0-B-3) as a stream of keywords and values. The standard spells them as
   KVN or XML, and catalogues also serve them as JSON and CSV. */
#include "io/sky/missions/missions.h"
#include "io/source/whole.h"
#include "io/text/cells.h"
#include "io/text/json.h"
#include "io/text/xml.h"

#include <stdio.h>
#include <stdlib.h>

enum { VALUE_SIZE = 128 };

typedef struct {
    vn_field_taker *take;
    void *context;
} taker;

static vn_status at_place(vn_status status, const char *unit, size_t number, vn_error *err)
{
    if (status)
        vn_error_prefix(err, "%s %zu", unit, number);
    return status;
}

static vn_status take_element(void *context, const vn_xml *xml, size_t node, bool *drop,
                              vn_error *err)
{
    const taker *to = context;
    *drop = node > 0;
    const char *key = vn_xml_name(xml, node), *value = vn_skip_spaces(vn_xml_text(xml, node));
    const char *unit = vn_xml_attribute(xml, node, "units");
    char with_unit[VALUE_SIZE];
    if (unit && *value) {
        snprintf(with_unit, sizeof with_unit, "%.100s [%.20s]", value, unit);
        value = with_unit;
    }
    vn_status status = to->take(to->context, key, value, err);
    return at_place(status, "line", vn_xml_line(xml, node), err);
}

/* Each line of a string comes as a value of its own, since some hold a whole TLE. */
static vn_status take_json_string(taker to, const char *key, const char *string, vn_error *err)
{
    while (*string) {
        char text[VALUE_SIZE];
        size_t length = strcspn(string, "\r\n");
        snprintf(text, sizeof text, "%.*s", length < VALUE_SIZE ? (int)length : VALUE_SIZE, string);
        VN_TRY(to.take(to.context, key, vn_trim(text), err));
        string += length + strspn(string + length, "\r\n");
    }
    return VN_OK;
}

/* Takes the strings and numbers that lie exactly `depth` levels within `value`. */
static vn_status take_json_level(taker to, const char *key, json_t *value, int depth, vn_error *err)
{
    if (depth == 0 && json_is_number(value)) {
        char text[VALUE_SIZE] = "";
        json_dumpb(value, text, sizeof text - 1, JSON_ENCODE_ANY);
        return to.take(to.context, key, text, err);
    }
    if (depth == 0)
        return json_is_string(value) ? take_json_string(to, key, json_string_value(value), err)
                                     : VN_OK;
    for (size_t i = 0; i < json_array_size(value); i++)
        VN_TRY(take_json_level(to, key, json_array_get(value, i), depth - 1, err));
    const char *inner_key;
    json_t *member;
    json_object_foreach(value, inner_key, member)
    {
        VN_TRY(take_json_level(to, inner_key, member, depth - 1, err));
    }
    return VN_OK;
}

/* Its own values come first, and then those of the objects and arrays that it holds. */
static vn_status take_json_record(taker to, json_t *record, vn_error *err)
{
    VN_TRY(take_json_level(to, "", record, 1, err));
    VN_TRY(take_json_level(to, "", record, 2, err));
    return to.take(to.context, VN_END_OF_RECORD, "", err);
}

/* The list of records, which services wrap in metadata of their own. NULL if `root` is a record. */
static json_t *find_records(json_t *root)
{
    static const char *const keys[] = {"data", "member", "results", "satellites", "tles"};
    for (size_t i = 0; i < VN_COUNT(keys); i++)
        if (json_is_array(json_object_get(root, keys[i])))
            return json_object_get(root, keys[i]);
    return json_is_array(root) && !json_is_string(json_array_get(root, 0)) ? root : NULL;
}

static vn_status read_json(taker to, const vn_file *file, vn_error *err)
{
    json_t *root;
    VN_TRY(vn_parse_json(file->bytes, file->size, 0, &root, err));
    json_t *list = find_records(root);
    vn_status status = list ? VN_OK : take_json_record(to, root, err);
    for (size_t i = 0; !status && i < json_array_size(list); i++)
        status = at_place(take_json_record(to, json_array_get(list, i), err), "record", i + 1, err);
    json_decref(root);
    return status;
}

/* Spreadsheets add empty cells at the end of a row. */
static vn_status take_row(taker to, const vn_row *header, const vn_row *row, vn_error *err)
{
    size_t count = row->count;
    while (count > header->count && !vn_cell_size(row->cells[count - 1]))
        count--;
    if (count != header->count)
        return vn_fail(err, VN_BAD_FILE, "it has %zu cells, and the header %zu", row->count,
                       header->count);
    for (size_t i = 0; i < count; i++) {
        char key[64], value[VALUE_SIZE];
        vn_copy_cell(header->cells[i], key, sizeof key);
        vn_copy_cell(row->cells[i], value, sizeof value);
        VN_TRY(to.take(to.context, key, value, err));
    }
    return to.take(to.context, VN_END_OF_RECORD, "", err);
}

static vn_status take_line(taker to, char *line, vn_error *err)
{
    if (vn_same_start(line, "COMMENT", strlen("COMMENT")))
        return VN_OK;
    char *equals = strchr(line, '=');
    if (!equals)
        return to.take(to.context, "", line, err);
    *equals = '\0';
    return to.take(to.context, vn_trim(line), vn_trim(equals + 1), err);
}

/* Of a table's header; 0 for any other line. */
static char separator_of(const char *line)
{
    const char *mark = strpbrk(line, ",;|\t");
    if (!mark || strchr(line, '='))
        return '\0';
    vn_row row = vn_split_row(line, *mark);
    for (size_t i = 0; i < row.count; i++)
        if (vn_cell_is_one_of(row.cells[i], " MEAN_MOTION TLE_LINE1 TLE1 LINE1 LINE_1 "))
            return *mark;
    return '\0';
}

/* Lines are KVN up to a table's header, so a title above one passes as unknown keywords. */
static vn_status read_lines(taker to, char *text, vn_error *err)
{
    vn_row header = {0};
    const char *header_line = "";
    char separator = '\0';
    size_t number = 0;
    for (char *line = vn_next_line(&text); line; line = vn_next_line(&text)) {
        number++;
        if (vn_is_blank_row(line) || strcmp(line, header_line) == 0)
            continue;
        if (separator) {
            vn_row row = vn_split_row(line, separator);
            VN_TRY(at_place(take_row(to, &header, &row, err), "line", number, err));
            continue;
        }
        separator = separator_of(line);
        if (separator) {
            header_line = line;
            header = vn_split_row(line, separator);
        } else {
            VN_TRY(at_place(take_line(to, vn_trim(line), err), "line", number, err));
        }
    }
    return VN_OK;
}

static bool is_json(const char *text)
{
    text = vn_skip_spaces(text);
    return *text == '[' || *text == '{';
}

vn_status vn_read_fields(const vn_input *input, const char *encoding, vn_field_taker *take,
                         void *context, vn_error *err)
{
    taker to = {take, context};
    char start[64] = {0};
    VN_TRY(vn_input_read(input, 0, start, input->size < 63 ? (size_t)input->size : 63, err));
    const char *first = start; /* past a byte-order mark, and the zeros of UTF-16 */
    while (first < start + 63 && ((unsigned char)*first <= ' ' || (unsigned char)*first > '~'))
        first++;
    vn_status status;
    if (*first == '<') {
        vn_xml xml;
        status =
            vn_xml_read(input, encoding, NULL, take_element, &to, &(vn_progress){0}, &xml, err);
        vn_xml_free(&input->mem, &xml);
        return status;
    }
    vn_file file = {0};
    status = vn_read_text(input, encoding, &file, err);
    if (!status)
        status = is_json(file.bytes) ? read_json(to, &file, err) : read_lines(to, file.bytes, err);
    vn_free(&input->mem, file.bytes);
    return status;
}

vn_status vn_field_number(const char *key, const char *value, double *out, vn_error *err)
{
    const char *end = vn_scan_number(value, strchr(value, ',') ? ',' : '.', out);
    const char *rest = end ? vn_skip_spaces(end) : "?";
    if (*rest && *rest != '[')
        return vn_fail(err, VN_BAD_FILE, "%.40s is '%.40s', which is not a number", key, value);
    const char *unit = *rest ? vn_skip_spaces(rest + 1) : "";
    size_t length = strcspn(unit, " ]");
    if (!length || vn_same_start(unit, "1/", 2) ||
        vn_is_one_of(unit, length, " km km/s deg rev/day rev/d n/a "))
        return VN_OK;
    return vn_fail(err, VN_UNSUPPORTED,
                   "%.40s is in '%.*s', but the standard has km, km/s, deg and rev/day", key,
                   length < 20 ? (int)length : 20, unit);
}

/* Rewrites YYYY-DDD with a month and a day, and copies anything else. */
static void spell_date(const char *value, int length, const char *suffix, char *out, size_t size)
{
    static const char digits[] = "0123456789";
    snprintf(out, size, "%.*s%s", length, value, suffix);
    if (strspn(value, digits) != 4 || value[4] != '-' || strspn(value + 5, digits) != 3)
        return;
    int year = (int)strtol(value, NULL, 10), day = (int)strtol(value + 5, NULL, 10), month = 0;
    bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    const int days[] = {31, 28 + is_leap, 31, 30, 31, 30, 31, 31, 30, 31, 30};
    while (month < 11 && day > days[month])
        day -= days[month++];
    snprintf(out, size, "%04d-%02d-%02d%.*s%s", year, month + 1, day, length - 8, value + 8,
             suffix);
}

vn_status vn_field_time(const char *value, const char *system, vn_time *out, vn_error *err)
{
    static const struct {
        const char *name;
        double behind_tt;
    } systems[] = {{"UTC", NAN}, {"TDB", NAN}, {"TT", 0}, {"TAI", 32.184}, {"GPS", 51.184}};
    size_t row = 0;
    while (row < VN_COUNT(systems) && !vn_same_word(system, systems[row].name))
        row++;
    if (row == VN_COUNT(systems))
        return vn_fail(err, VN_UNSUPPORTED,
                       "the TIME_SYSTEM '%.40s' is not read; UTC, TDB, TT, TAI and GPS are",
                       system);
    size_t length = strlen(value);
    while (length && (vn_is_space(value[length - 1]) || value[length - 1] == 'Z'))
        length--;
    char text[96];
    spell_date(value, length < 64 ? (int)length : 64, row ? " TDB" : "", text, sizeof text);
    if (vn_time_parse(text, out, NULL) != VN_OK)
        return vn_fail(err, VN_BAD_FILE, "'%.60s' is not a time such as 2026-06-21T12:00:00",
                       value);
    if (isnan(systems[row].behind_tt))
        return VN_OK;
    double anomaly = (357.53 + 0.98560028 * (double)out->seconds / 86400) * VN_DEGREE; /* Earth's */
    double swing_of_tdb = 0.001657 * sin(anomaly) + 0.000014 * sin(2 * anomaly);
    return vn_time_add(out, systems[row].behind_tt + swing_of_tdb, err);
}
