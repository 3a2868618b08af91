/* The sizes within a segment of an SPK, a CK or a binary PCK, by the layouts of NAIF's "Required
   Reading" for each. A segment ends with the sizes of its parts. CSPICE fills buffers of a fixed
   size by them, mostly without a check, so they must fit both the segment and those buffers. It
   checks the types that are left out here itself: SPK 15, 17 and 19, and CK 6. */
#include "io/sky/missions/kernels.h"

enum { TAIL = 17, SPK_BUFFER = 198, PCK_BUFFER = 130, HIGHEST_DEGREE = 27, MOST_DIFFERENCES = 25 };

typedef struct {
    const vn_daf_segment *segment;
    double length;
    double back[TAIL + 1]; /* back[1] is the last number, and back[2] the one before it */
} layout;

static bool is_count(double value, double least, double most)
{
    return value >= least && value <= most && value == floor(value);
}

/* NaN outside the segment. */
static double number_at(const layout *l, double index)
{
    char bytes[8];
    if (!is_count(index, 0, l->length - 1))
        return NAN;
    uint64_t offset = ((uint64_t)l->segment->first - 1 + (uint64_t)index) * 8;
    if (vn_input_read(l->segment->input, offset, bytes, sizeof bytes, NULL) != VN_OK)
        return NAN;
    return vn_kernel_double(bytes, l->segment->is_big);
}

/* So many records of a size, with perhaps every hundredth time again, and `rest` other numbers. */
static bool holds(const layout *l, double count, double size, double rest)
{
    double spare = l->length - (count * size + rest);
    return is_count(count, 1, l->length) && spare >= 0 && spare <= count / 100 + 2;
}

/* A "generic segment" ends with a table of its parts, which is counted from its start here. */
enum {
    CONSTANTS = 0,
    CONSTANT_COUNT,
    DIRECTORY = 7,
    DIRECTORY_SIZE,
    SIZES_VARY,
    PACKETS,
    PACKET_COUNT
};
enum { PACKET_SIZE = 14, PACKET_OFFSET };

static double table_entry(const layout *l, int entry)
{
    return l->back[(int)l->back[1] - entry];
}

static bool has_table(const layout *l, bool sizes_vary)
{
    if (!is_count(l->back[1], TAIL - 1, TAIL))
        return false;
    for (int entry = 0; entry < (int)l->back[1]; entry++)
        if (!is_count(table_entry(l, entry), 0, l->length))
            return false;
    return table_entry(l, SIZES_VARY) == sizes_vary;
}

/* Its one constant is the number of coefficients in each of six series. */
static bool fits_uneven_series(const layout *l, double buffer)
{
    if (!has_table(l, false) || table_entry(l, CONSTANT_COUNT) != 1)
        return false;
    double size = table_entry(l, PACKET_SIZE);
    double coefficients = number_at(l, table_entry(l, CONSTANTS));
    return is_count(coefficients, 1, buffer) && size == 2 + 6 * coefficients && size < buffer;
}

/* SGP4 goes from an epoch in steps of half a day, so one that is far off would hold it for ever. */
static bool fits_elements(const layout *l)
{
    enum { SIZE = 14, EPOCH = 9 };
    if (!has_table(l, false) || table_entry(l, CONSTANT_COUNT) != 8)
        return false;
    double size = table_entry(l, PACKET_SIZE), offset = table_entry(l, PACKET_OFFSET);
    bool fits = size == SIZE || size == EPOCH + 1;
    for (int i = 0; fits && i < (int)table_entry(l, PACKET_COUNT); i++) {
        double packet = table_entry(l, PACKETS) + i * (size + offset) + offset;
        fits = fabs(number_at(l, packet + EPOCH)) < 1e11;
    }
    return fits;
}

/* Each packet has two times, seven counts of coefficients as digits to the base 128, and those. */
static bool fits_pointing_series(const layout *l)
{
    enum { SERIES = 7, MOST_COEFFICIENTS = 19 };
    bool fits = has_table(l, true) && table_entry(l, DIRECTORY_SIZE) > table_entry(l, PACKET_COUNT);
    for (int i = 0; fits && i < (int)table_entry(l, PACKET_COUNT); i++) {
        double start = number_at(l, table_entry(l, DIRECTORY) + i);
        double end = number_at(l, table_entry(l, DIRECTORY) + i + 1);
        double offset = table_entry(l, PACKET_OFFSET);
        double digits = number_at(l, table_entry(l, PACKETS) + start + 1), size = 3;
        for (int series = 0; series < SERIES; series++) {
            fits &= is_count(fmod(digits, 128), 0, MOST_COEFFICIENTS);
            size += fmod(digits, 128);
            digits = floor(digits / 128);
        }
        fits &= digits == 0 && size == end - start - offset;
    }
    return fits;
}

static bool fits_series(const layout *l, double buffer)
{
    const double *back = l->back;
    bool has_rates_only = l->segment->type == 20;
    return is_count(back[2], has_rates_only ? 6 : 5, has_rates_only ? buffer - 4 : buffer - 1) &&
           back[3] > 0 && holds(l, back[1], back[2], has_rates_only ? 7 : 4);
}

static bool fits_spk(const layout *l)
{
    const double *back = l->back;
    switch (l->segment->type) {
    case 1:
        return holds(l, back[1], 72, 1);
    case 2:
    case 3:
    case 20:
        return fits_series(l, SPK_BUFFER);
    case 5:
        return holds(l, back[1], 7, 2);
    case 8:
    case 12:
        return is_count(back[2], 0, HIGHEST_DEGREE) && holds(l, back[1], 6, 4);
    case 9:
    case 13:
        return is_count(back[2], 0, HIGHEST_DEGREE) && holds(l, back[1], 7, 2);
    case 10:
        return fits_elements(l);
    case 14:
        return fits_uneven_series(l, SPK_BUFFER);
    case 18:
        return is_count(back[2], 1, back[3] == 0 ? 16 : HIGHEST_DEGREE + 1) &&
               holds(l, back[1], back[3] == 0 ? 13 : 7, 3);
    case 21:
        return is_count(back[2], 1, MOST_DIFFERENCES) && holds(l, back[1], 4 * back[2] + 12, 2);
    default:
        return true;
    }
}

/* Records with their times, and the starts of intervals. */
static bool holds_intervals(const layout *l, double size, double rest)
{
    double count = l->back[1], intervals = l->back[2];
    return is_count(intervals, 1, count) &&
           holds(l, count, size + 1, intervals + floor((intervals - 1) / 100) + rest);
}

static bool fits_ck(const layout *l)
{
    static const double packet_sizes[] = {8, 4, 14, 7};
    double size = l->segment->has_rates ? 7 : 4, subtype = l->back[4];
    switch (l->segment->type) {
    case 1:
        return holds(l, l->back[1], size + 1, 1);
    case 2:
        return l->length >= 10;
    case 3:
        return holds_intervals(l, size, 2);
    case 4:
        return fits_pointing_series(l);
    case 5:
        return is_count(subtype, 0, 3) && is_count(l->back[3], 1, 24) &&
               holds_intervals(l, packet_sizes[(int)subtype], 5);
    default:
        return true;
    }
}

static bool fits_pck(const layout *l)
{
    if (l->segment->type == 3)
        return fits_uneven_series(l, PCK_BUFFER);
    return (l->segment->type != 2 && l->segment->type != 20) || fits_series(l, PCK_BUFFER);
}

vn_status vn_check_daf_segment(const vn_daf_segment *segment, vn_error *err)
{
    size_t length = (size_t)(segment->last - segment->first) + 1;
    size_t count = length < TAIL ? length : TAIL;
    char tail[TAIL * 8];
    VN_TRY(
        vn_input_read(segment->input, ((uint64_t)segment->last - count) * 8, tail, count * 8, err));
    layout l = {segment, (double)length};
    for (size_t i = 1; i <= TAIL; i++)
        l.back[i] = i <= count ? vn_kernel_double(tail + 8 * (count - i), segment->is_big) : NAN;
    static bool (*const fits[])(const layout *) = {
        [VN_SPK] = fits_spk, [VN_CK] = fits_ck, [VN_BINARY_PCK] = fits_pck};
    if (fits[segment->kind](&l))
        return VN_OK;
    return vn_fail(err, VN_BAD_FILE,
                   "it is damaged: the sizes in a segment of type %d do not fit it", segment->type);
}
