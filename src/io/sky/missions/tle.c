/* Two-line element sets, each with or without a line of its name. Fields stand in fixed columns. */
#include "base/text.h"
#include "io/sky/missions/missions.h"
#include "io/source/whole.h"
#include "io/text/scan.h"

#include <stdio.h>

enum { LINE_LENGTH = 69 };

/* Columns count from 1, as the format's description has them. `before` supplies what the format
   leaves unwritten, such as a decimal point. Blanks count as zeros. */
static vn_status read_columns(const char *line, int first, int last, const char *before,
                              double *out, vn_error *err)
{
    char text[24];
    snprintf(text, sizeof text, "%s%.*s", before, last - first + 1, line + first - 1);
    for (char *blank = strchr(text, ' '); blank && *before; blank = strchr(blank, ' '))
        *blank = '0';
    if (vn_parse_number(text, out))
        return VN_OK;
    return vn_fail(err, VN_BAD_FILE, "columns %d to %d are not a number", first, last);
}

/* Past 99,999 the first digit is a letter other than I and O ("Alpha-5"). */
static vn_status read_number(const char *line, int64_t *out, vn_error *err)
{
    static const char symbols[] = "0123456789ABCDEFGHJKLMNPQRSTUVWXYZ";
    const char *lead = strchr(symbols, line[2] == ' ' ? '0' : line[2]);
    double rest;
    VN_TRY(read_columns(line, 4, 7, "0", &rest, err));
    if (!lead)
        return vn_fail(err, VN_BAD_FILE, "columns 3 to 7 are not a catalogue number");
    *out = (lead - symbols) * 10000 + (int64_t)rest;
    return VN_OK;
}

static vn_status check_line(const char *line, vn_error *err)
{
    size_t length = strlen(line);
    if (length < LINE_LENGTH)
        return vn_fail(err, VN_BAD_FILE,
                       "it has %zu characters, not 69: it is cut short, or has lost its checksum "
                       "or some spaces",
                       length);
    int sum = 0;
    for (int i = 0; i < LINE_LENGTH - 1; i++)
        sum += line[i] >= '0' && line[i] <= '9' ? line[i] - '0' : line[i] == '-';
    if (line[LINE_LENGTH - 1] == '0' + sum % 10)
        return VN_OK;
    return vn_fail_as(err, VN_BAD_FILE, "checksum_wrong",
                      "its checksum is wrong: column 69 should be %d", sum % 10);
}

/* "98067A" is 1998-067A. */
static void read_designator(const char *line, vn_element_set *set)
{
    const char *given = line + 9;
    if (strspn(given, "0123456789") != 5)
        return;
    snprintf(set->designator, sizeof set->designator, "%s%.2s-%.6s",
             strncmp(given, "57", 2) < 0 ? "20" : "19", given, given + 2);
    vn_utf8_mend(vn_trim(set->designator));
}

static vn_status read_first(const char *line, vn_element_set *set, vn_error *err)
{
    double year, day, day_share, digits, exponent;
    VN_TRY(check_line(line, err));
    VN_TRY(read_number(line, &set->number, err));
    VN_TRY(read_columns(line, 19, 20, "0", &year, err));
    VN_TRY(read_columns(line, 21, 23, "0", &day, err));
    VN_TRY(read_columns(line, 24, 32, "0", &day_share, err));
    VN_TRY(read_columns(line, 55, 59, line[53] == '-' ? "-0." : "0.", &digits, err));
    VN_TRY(read_columns(line, 61, 61, line[59] == '-' ? "-0" : "0", &exponent, err));
    if (line[62] == '4')
        return vn_fail(err, VN_UNSUPPORTED, "these elements are for SGP4-XP, which is not read");
    if (!(day_share < 1))
        return vn_fail(err, VN_BAD_FILE, "columns 19 to 32 are not an epoch");
    read_designator(line, set);
    set->drag = digits * pow(10, exponent);
    char date[32];
    snprintf(date, sizeof date, "%d-%03d", (int)year + (year < 57 ? 2000 : 1900), (int)day);
    VN_TRY(vn_field_time(date, "UTC", &set->epoch, err));
    return vn_time_add(&set->epoch, day_share * 86400, err);
}

static vn_status read_second(const char *line, vn_element_set *set, vn_error *err)
{
    int64_t number;
    VN_TRY(check_line(line, err));
    VN_TRY(read_number(line, &number, err));
    if (number != set->number)
        return vn_fail(err, VN_BAD_FILE, "its catalogue number is not that of the line before");
    VN_TRY(read_columns(line, 9, 16, "", &set->mean.i, err));
    VN_TRY(read_columns(line, 18, 25, "", &set->mean.node, err));
    VN_TRY(read_columns(line, 27, 33, "0.", &set->mean.e, err));
    VN_TRY(read_columns(line, 35, 42, "", &set->mean.perigee, err));
    VN_TRY(read_columns(line, 44, 51, "", &set->mean.anomaly, err));
    return read_columns(line, 53, 63, "", &set->mean.motion, err);
}

static vn_status fail_missing_line(int number, vn_error *err)
{
    return vn_fail(err, VN_BAD_FILE, "line %d of a set of elements is missing", number);
}

/* It goes by the decimal points, which stand in fixed columns. */
int vn_tle_line_number(const char *text)
{
    if ((*text != '1' && *text != '2') || text[1] != ' ' || strcspn(text, "\r\n") < 64)
        return 0;
    if (*text == '1')
        return text[23] == '.' && text[34] == '.' ? 1 : 0;
    return text[11] == '.' && text[20] == '.' ? 2 : 0;
}

vn_status vn_read_tle_lines(const char *first, const char *second, vn_element_set *set,
                            vn_error *err)
{
    if (!*first || !*second)
        return fail_missing_line(*first ? 2 : 1, err);
    VN_TRY(read_first(first, set, err));
    return read_second(second, set, err);
}

typedef struct {
    const vn_allocator *mem;
    vn_element_sets sets;
    vn_element_set set;
    bool awaits_second;
} reading;

/* A name has at most 24 characters, and a bulletin's legend has letters in place of the number. */
static bool is_line_of_elements(const char *line)
{
    return strlen(line) > 26 && line[1] == ' ' && strspn(line + 3, " 0123456789") >= 2;
}

static vn_status read_line(reading *r, const char *line, vn_error *err)
{
    bool is_numbered = is_line_of_elements(line);
    if (r->awaits_second != (is_numbered && *line == '2'))
        return fail_missing_line(r->awaits_second ? 2 : 1, err);
    if (r->awaits_second) {
        VN_TRY(read_second(line, &r->set, err));
        VN_TRY(vn_add_element_set(r->mem, &r->sets, &r->set, err));
        *r = (reading){r->mem, r->sets};
    } else if (is_numbered && *line == '1') {
        r->awaits_second = true;
        return read_first(line, &r->set, err);
    } else {
        snprintf(r->set.name, sizeof r->set.name, "%s", strncmp(line, "0 ", 2) ? line : line + 2);
    }
    return VN_OK;
}

/* Text that is copied from a page has no-break spaces and true minus signs, and files that are
   joined have a byte-order mark each. */
static void make_plain_text(char *text)
{
    char *to = text;
    for (const char *from = text; *from;) {
        const char *start = from;
        uint32_t code = vn_utf8_next(&from);
        if (code == 0xa0 || code == 0x2212) {
            *to++ = code == 0xa0 ? ' ' : '-';
        } else if (code != 0xfeff) {
            while (start < from)
                *to++ = *start++;
        }
    }
    *to = '\0';
}

static vn_status read_lines(reading *r, char *text, vn_error *err)
{
    make_plain_text(text);
    size_t number = 0;
    for (char *line = vn_next_line(&text); line; line = vn_next_line(&text)) {
        number++;
        line = vn_trim(line);
        bool is_remark = !*line || strchr("#/<`\x1a", *line); /* or the end of a bulletin or page */
        vn_status status = is_remark ? VN_OK : read_line(r, line, err);
        if (status) {
            vn_error_prefix(err, "line %zu", number);
            return status;
        }
    }
    bool is_cut = r->awaits_second || (*r->set.name && r->sets.count);
    return is_cut ? vn_fail(err, VN_BAD_FILE, "it is cut short within a set of elements") : VN_OK;
}

vn_status vn_read_tle(vn_builder *builder, const vn_load_options *options, vn_error *err)
{
    reading r = {&builder->model->host.mem};
    vn_file file = {0};
    vn_status status = vn_read_text(builder->input, options->encoding, &file, err);
    if (!status)
        status = read_lines(&r, file.bytes, err);
    vn_free(&builder->input->mem, file.bytes);
    return vn_add_satellites(builder->model, &r.sets, status, err);
}

bool vn_starts_tle(const char *text)
{
    for (const char *at = strstr(text, "1 "); at; at = strstr(at + 1, "1 ")) {
        const char *next = vn_skip_spaces(at + strcspn(at, "\r\n"));
        if (vn_tle_line_number(at) && strncmp(next, "2 ", 2) == 0)
            return true;
    }
    return false;
}
