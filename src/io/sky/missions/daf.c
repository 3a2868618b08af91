/* The frame of a Double precision Array File (NAIF's "DAF Required Reading"): records of 1,024
   bytes, of which a linked list holds the summaries of the arrays. CSPICE trusts those links and
   addresses, so they are checked before it sees the file. */
#include "io/sky/missions/kernels.h"

enum { RECORD = 1024, SUMMARY = 40, MOST_SUMMARIES = 25 };

/* The machine is little-endian. */
static void copy_value(void *out, const char *bytes, size_t size, bool is_big)
{
    for (size_t i = 0; i < size; i++)
        ((char *)out)[i] = bytes[is_big ? size - 1 - i : i];
}

int vn_kernel_integer(const char *bytes, bool is_big)
{
    int32_t value;
    copy_value(&value, bytes, sizeof value, is_big);
    return value;
}

double vn_kernel_double(const char *bytes, bool is_big)
{
    double value;
    copy_value(&value, bytes, sizeof value, is_big);
    return value;
}

static vn_status fail_damaged(const char *what, vn_error *err)
{
    return vn_fail(err, VN_BAD_FILE, "it is damaged or cut short: %s", what);
}

/* Offsets in the file's first record, in a record of summaries, and in one summary. A summary has
   two times and then its integers, of which the last two say where its segment lies. */
enum { DOUBLE_COUNT = 8, INTEGER_COUNT = 12, FIRST_SUMMARIES = 76 };
enum { NEXT = 0, PREVIOUS = 8, SUMMARY_COUNT = 16, SUMMARIES = 24 };
enum { BEGIN = 0, END = 8, INTEGERS = 16 };

typedef struct {
    const vn_input *input;
    bool is_big;
    vn_daf_kind kind;
    bool may_be_ck; /* old files have no mark that tells an SPK from a CK */
} daf_file;

static vn_status identify(const char *record, daf_file *file, vn_error *err)
{
    file->is_big = vn_kernel_integer(record + DOUBLE_COUNT, true) == 2;
    int doubles = vn_kernel_integer(record + DOUBLE_COUNT, file->is_big);
    int integers = vn_kernel_integer(record + INTEGER_COUNT, file->is_big);
    if (doubles != 2 || integers < 5 || integers > 6)
        return fail_damaged("its summaries are not those of an SPK, a CK or a PCK", err);
    bool is_spk = memcmp(record, "DAF/SPK", 7) == 0, is_ck = memcmp(record, "DAF/CK", 6) == 0;
    bool is_unmarked = memcmp(record, "NAIF/DAF", 8) == 0;
    bool is_pck = memcmp(record, "DAF/PCK", 7) == 0 || (is_unmarked && integers == 5);
    if (!(is_spk || is_ck || is_pck || is_unmarked) || is_pck != (integers == 5))
        return fail_damaged("it is marked as no SPK, CK or PCK, or as the wrong one", err);
    file->kind = is_ck ? VN_CK : VN_SPK;
    if (is_pck)
        file->kind = VN_BINARY_PCK;
    file->may_be_ck = is_unmarked && !is_pck;
    return VN_OK;
}

/* The integers of an SPK are its body, centre, frame and type; those of a CK its instrument, frame,
   type and whether it has rates; and those of a PCK its body, frame and type. */
static vn_status check_summary(const daf_file *file, const char *summary, vn_spk_segments *segments,
                               vn_error *err)
{
    int integers[6] = {0};
    size_t count = file->kind == VN_BINARY_PCK ? 5 : 6;
    for (size_t i = 0; i < count; i++)
        integers[i] = vn_kernel_integer(summary + INTEGERS + 4 * i, file->is_big);
    /* Only parts of craft have numbers so far below 0. */
    vn_daf_kind kind = file->may_be_ck && integers[0] <= -1000 ? VN_CK : file->kind;
    vn_daf_segment segment = {.input = file->input,
                              .is_big = file->is_big,
                              .kind = kind,
                              .type = integers[kind == VN_SPK ? 3 : 2],
                              .has_rates = kind == VN_CK && integers[3] == 1,
                              .first = integers[count - 2],
                              .last = integers[count - 1]};
    vn_spk_segment held = {integers[0], integers[1],
                           vn_kernel_double(summary + BEGIN, file->is_big),
                           vn_kernel_double(summary + END, file->is_big)};
    bool is_within = segment.first >= 1 && segment.last >= segment.first &&
                     (uint64_t)segment.last * 8 <= file->input->size;
    if (!is_within || !(held.from <= held.to))
        return fail_damaged("a segment lies outside the file, or has no span", err);
    VN_TRY(vn_check_daf_segment(&segment, err));
    if (kind == VN_SPK && !vn_push(&file->input->mem, segments, held))
        return vn_fail_memory(err);
    return VN_OK;
}

vn_status vn_check_daf(const vn_input *input, vn_spk_segments *segments, vn_error *err)
{
    char record[RECORD];
    daf_file file = {input};
    if (input->size < RECORD)
        return fail_damaged("its first record is not whole", err);
    VN_TRY(vn_input_read(input, 0, record, RECORD, err));
    VN_TRY(identify(record, &file, err));
    uint64_t records = input->size / RECORD;
    double next = vn_kernel_integer(record + FIRST_SUMMARIES, file.is_big), previous = 0;
    for (uint64_t visited = 0; next != 0; visited++) {
        if (!(next >= 2 && next <= (double)records) || visited == records)
            return fail_damaged("a record of summaries is missing", err);
        VN_TRY(vn_input_read(input, ((uint64_t)next - 1) * RECORD, record, RECORD, err));
        double count = vn_kernel_double(record + SUMMARY_COUNT, file.is_big);
        bool links_back = vn_kernel_double(record + PREVIOUS, file.is_big) == previous;
        if (!(count >= 0 && count <= MOST_SUMMARIES) || !links_back)
            return fail_damaged("a record of summaries is wrong", err);
        previous = next;
        next = vn_kernel_double(record + NEXT, file.is_big);
        for (size_t i = 0; i < (size_t)count; i++)
            VN_TRY(check_summary(&file, record + SUMMARIES + i * SUMMARY, segments, err));
    }
    return VN_OK;
}
