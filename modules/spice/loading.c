/* Bringing CSPICE to a list of kernels. Binary ones it opens itself. Text is read here and put in
   its pool, so that it never follows a meta-kernel's paths, and so that a byte-order mark, any kind
   of line end or a last line without one changes nothing. What CSPICE would cut off is refused. */
#include "spice/parts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LINE = 132, LONGEST_STRING = 80, MOST_LINES = 1000000 };

typedef char line_text[LONGEST_LINE + 1];

static uint64_t loaded[VN_SPICE_MOST_KERNELS];
static size_t loaded_count;
static bool is_known; /* CSPICE holds those, and no others */

/* Not on the stack, so that they can be freed after a jump out of CSPICE. Comments are blank here,
   and keep the lines' numbers true. */
static line_text *lines;
static size_t line_count, line_room;

static void free_lines(void)
{
    free(lines);
    lines = NULL;
    line_count = line_room = 0;
}

static bool add_line(const char *text)
{
    if (line_count == line_room) {
        size_t room = 2 * line_room + 256;
        line_text *more = realloc(lines, room * sizeof *lines);
        if (!more)
            return false;
        lines = more;
        line_room = room;
    }
    snprintf(lines[line_count++], sizeof *lines, "%s", text);
    return true;
}

/* Tabs become spaces, and those at the end go. `length` is the whole line's, which may not fit. */
static bool read_line(FILE *file, line_text text, size_t *length)
{
    size_t count = 0;
    int next = getc(file);
    if (next == EOF)
        return false;
    for (*length = 0; next != EOF && next != '\n' && next != '\r'; next = getc(file)) {
        bool is_blank = next <= ' ';
        if (count < LONGEST_LINE)
            text[count] = (char)(is_blank ? ' ' : next);
        count++;
        if (!is_blank)
            *length = count;
    }
    text[*length < LONGEST_LINE ? *length : LONGEST_LINE] = '\0';
    int after_return = next == '\r' ? getc(file) : '\n';
    if (after_return != '\n')
        ungetc(after_return, file);
    return true;
}

static bool has_long_string(const char *text)
{
    for (const char *open = strchr(text, '\''); open;) {
        const char *close = strchr(open + 1, '\'');
        if (!close)
            return false;
        if (close - open - 1 > LONGEST_STRING)
            return true;
        open = strchr(close + 1, '\'');
    }
    return false;
}

static vn_status read_lines(FILE *file, vn_error *err)
{
    bool is_data = false, is_kernel = false, lists_paths = false;
    line_text line = "";
    for (size_t length; read_line(file, line, &length);) {
        bool has_mark = !line_count && strncmp(line, "\xef\xbb\xbf", 3) == 0;
        const char *text = line + (has_mark ? 3 : 0), *word = text + strspn(text, " ");
        bool begins_data = strcmp(word, "\\begindata") == 0;
        is_kernel |= begins_data || (!line_count && strncmp(word, "KPL/", 4) == 0);
        is_data &= !begins_data && strcmp(word, "\\begintext") != 0;
        lists_paths |= is_data && (strstr(text, "KERNELS_TO_LOAD") || strstr(text, "PATH_VALUES"));
        if (is_data && (length > LONGEST_LINE || (lists_paths && has_long_string(text))))
            return vn_fail(err, VN_BAD_FILE,
                           "line %zu is too long for SPICE, which takes lines of 132 bytes and "
                           "strings of 80; a path that ends in + goes on in the next string",
                           line_count + 1);
        if (line_count == MOST_LINES)
            return vn_fail(err, VN_OUT_OF_RANGE, "a text kernel has at most 1,000,000 lines");
        if (!add_line(is_data ? text : ""))
            return vn_fail_memory(err);
        is_data |= begins_data;
    }
    return is_kernel ? VN_OK : vn_fail(err, VN_BAD_FILE, "it is no kernel: it lacks \\begindata");
}

static vn_status load_text(const char *path, vn_error *err)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return vn_fail_as(err, VN_IO_ERROR, "not_found", "it can no longer be opened");
    vn_status status = read_lines(file, err);
    fclose(file);
    if (!status && line_count > 1) /* the first has no data, and CSPICE's messages count from 2 */
        lmpool_c(lines + 1, sizeof *lines, (SpiceInt)line_count - 1);
    free_lines();
    return status;
}

/* A clock that keeps terrestrial time needs these of a leap-second kernel, which all have alike. */
static void start_afresh(void)
{
    kclear_c();
    pdpool_c("DELTET/DELTA_T_A", 1, (double[]){32.184});
    pdpool_c("DELTET/K", 1, (double[]){1.657e-3});
    pdpool_c("DELTET/EB", 1, (double[]){1.671e-2});
    const double earths_anomaly[] = {6.239996, 1.99096871e-7};
    pdpool_c("DELTET/M", 2, earths_anomaly);
    loaded_count = 0;
    vn_spice_forget_frames();
}

static vn_status load_file(const vn_kernel_file *file, vn_error *err)
{
    if (loaded_count == VN_SPICE_MOST_KERNELS)
        return vn_fail(err, VN_OUT_OF_RANGE, "a scene has at most 5,000 kernels");
    vn_spice_forget_frames();
    if (file->is_binary)
        furnsh_c(file->path);
    else
        VN_TRY(load_text(file->path, err));
    if (vn_spice_take_error(err) != VN_OK)
        return VN_BAD_FILE;
    loaded[loaded_count++] = file->identity;
    return VN_OK;
}

static bool begins_with_loaded(const vn_kernel_list *kernels)
{
    for (size_t i = 0; i < loaded_count; i++) {
        const vn_kernel_file *file = kernels->file(kernels->owner, i);
        if (!file || file->identity != loaded[i])
            return false;
    }
    return true;
}

vn_status vn_spice_load(const vn_kernel_list *kernels, vn_error *err)
{
    if (!is_known || !begins_with_loaded(kernels))
        start_afresh();
    is_known = false;
    for (;;) {
        const vn_kernel_file *file = kernels->file(kernels->owner, loaded_count);
        if (!file)
            break;
        vn_status status = load_file(file, err);
        if (status) {
            vn_error_prefix(err, "%s", file->path);
            return status;
        }
    }
    is_known = true;
    return VN_OK;
}

void vn_spice_forget(const vn_kernel_list *kernels)
{
    free_lines();
    is_known &= kernels != NULL;
    for (size_t i = 0; is_known; i++) {
        const vn_kernel_file *file = kernels->file(kernels->owner, i);
        if (!file)
            return;
        for (size_t j = 0; j < loaded_count; j++)
            is_known &= loaded[j] != file->identity;
    }
}
