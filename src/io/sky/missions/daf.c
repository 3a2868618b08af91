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

vn_status vn_check_daf(const vn_input *input, vn_spk_segments *segments, vn_error *err)
{
    char record[RECORD];
    if (input->size < RECORD)
        return fail_damaged("its first record is not whole", err);
    VN_TRY(vn_input_read(input, 0, record, RECORD, err));
    bool is_big = vn_kernel_integer(record + 8, true) == 2;
    int integers = vn_kernel_integer(record + 12, is_big);
    if (vn_kernel_integer(record + 8, is_big) != 2 || integers < 5 || integers > 6)
        return fail_damaged("its summaries are not those of an SPK, a CK or a PCK", err);
    bool is_spk = memcmp(record, "DAF/SPK", 7) == 0, is_ck = memcmp(record, "DAF/CK", 6) == 0;
    bool is_unmarked = memcmp(record, "NAIF/DAF", 8) == 0;
    bool is_pck = memcmp(record, "DAF/PCK", 7) == 0 || (is_unmarked && integers == 5);
    if (!(is_spk || is_ck || is_pck || is_unmarked) || is_pck != (integers == 5))
        return fail_damaged("it is marked as no SPK, CK or PCK, or as the wrong one", err);
    uint64_t records = input->size / RECORD;
    double next = vn_kernel_integer(record + 76, is_big), previous = 0;
    for (uint64_t visited = 0; next != 0; visited++) {
        if (!(next >= 2 && next <= (double)records) || visited == records)
            return fail_damaged("a record of summaries is missing", err);
        VN_TRY(vn_input_read(input, ((uint64_t)next - 1) * RECORD, record, RECORD, err));
        double count = vn_kernel_double(record + 16, is_big);
        if (!(count >= 0 && count <= MOST_SUMMARIES) ||
            vn_kernel_double(record + 8, is_big) != previous)
            return fail_damaged("a record of summaries is wrong", err);
        previous = next;
        next = vn_kernel_double(record, is_big);
        for (size_t i = 0; i < (size_t)count; i++) {
            const char *summary = record + 24 + i * SUMMARY,
                       *ends = summary + 8 + 4 * (size_t)integers;
            vn_spk_segment segment = {
                vn_kernel_integer(summary + 16, is_big), vn_kernel_integer(summary + 20, is_big),
                vn_kernel_double(summary, is_big), vn_kernel_double(summary + 8, is_big)};
            int first = vn_kernel_integer(ends, is_big), last = vn_kernel_integer(ends + 4, is_big);
            if (first < 1 || last < first || (uint64_t)last * 8 > input->size ||
                !(segment.from <= segment.to))
                return fail_damaged("a segment lies outside the file, or has no span", err);
            /* Old files have no mark. Only parts of craft have numbers so far below 0. */
            bool has_states = is_spk || (is_unmarked && !is_pck && segment.body > -1000);
            vn_daf_kind kind = has_states ? VN_SPK : is_pck ? VN_BINARY_PCK : VN_CK;
            int before_ends = vn_kernel_integer(ends - 4, is_big);
            int type = kind == VN_CK ? vn_kernel_integer(ends - 8, is_big) : before_ends;
            VN_TRY(vn_check_daf_segment(
                &(vn_daf_segment){input, is_big, kind, type, before_ends == 1, first, last}, err));
            if (has_states && !vn_push(&input->mem, segments, segment))
                return vn_fail_memory(err);
        }
    }
    return VN_OK;
}
