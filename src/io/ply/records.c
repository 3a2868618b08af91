/* The records of a PLY file, read through a window so that a cloud of any size can be streamed. */
#include "io/ply/records.h"

#include "io/text/scan.h"

vn_status vn_ply_open_records(const vn_input *input, vn_ply_header *header, vn_ply_records *records,
                              vn_error *err)
{
    records->mem = &input->mem;
    VN_TRY(vn_window_open(input, NULL, &records->window, err));
    const char *start = records->window.at;
    VN_TRY(vn_ply_read_header(&records->window, header, err));
    records->header_size = (size_t)(records->window.at - start);
    records->format = header->format;
    return VN_OK;
}

vn_status vn_ply_rewind(vn_ply_records *records, const vn_input *input, vn_error *err)
{
    vn_window *window = &records->window;
    vn_window_close(window);
    VN_TRY(vn_window_open(input, NULL, window, err));
    if (records->header_size > (size_t)(window->end - window->at))
        return vn_fail(err, VN_IO_ERROR, "the file changed while it was read");
    window->at += records->header_size;
    return VN_OK;
}

/* Steps over spaces, and tells whether a line ended among them. */
static bool skip_spaces(vn_window *window)
{
    bool line_ended = false;
    for (; vn_is_space(*window->at); window->at++)
        line_ended |= *window->at == '\n' || *window->at == '\r';
    return line_ended;
}

/* These three give false at the end of the data. */
static bool next_word(vn_ply_records *records, double *value)
{
    vn_window *window = &records->window;
    records->crossed_line |= skip_spaces(window);
    const char *word = window->at;
    const char *end = vn_scan_number(word, '.', value);
    if (!end || (*end && !vn_is_space(*end))) {
        *value = NAN;
        end = word + vn_word_length(word);
    }
    window->at += end - word;
    return end > word;
}

static bool next_binary(vn_window *window, bool big_endian, vn_scalar type, double *value)
{
    size_t size = vn_scalar_size(type);
    if (size > (size_t)(window->end - window->at))
        return false;
    char reversed[8];
    for (size_t i = 0; big_endian && i < size; i++)
        reversed[i] = window->at[size - 1 - i];
    *value = vn_scalar_at(type, big_endian ? reversed : window->at);
    window->at += size;
    return true;
}

static bool next_value(vn_ply_records *records, vn_scalar type, double *value)
{
    if (records->format == VN_PLY_TEXT)
        return next_word(records, value);
    return next_binary(&records->window, records->format == VN_PLY_BIG_ENDIAN, type, value);
}

static vn_status fail_damaged(const vn_ply_records *records, const vn_ply_element *element,
                              vn_error *err)
{
    return vn_fail(err, VN_BAD_FILE, "the file is cut short or damaged, at %.40s %zu of %zu",
                   element->name, records->record.index, element->count);
}

static vn_status read_list(vn_ply_records *records, const vn_ply_element *element,
                           const vn_ply_property *property, vn_error *err)
{
    double count;
    bool counted = next_value(records, property->count_type, &count);
    if (!counted || !vn_ply_is_index(count, records->window.file_size) || count > UINT32_MAX)
        return fail_damaged(records, element, err);
    vn_double_array *kept = NULL;
    if (property->role == VN_PLY_CORNERS)
        kept = &records->record.corners;
    else if (property->role == VN_PLY_TEXCOORDS)
        kept = &records->record.texcoords;
    for (size_t i = 0; i < (size_t)count; i++) {
        /* One list of strips may be the whole mesh. */
        VN_TRY(vn_window_advance(&records->window, err));
        double value;
        if (!next_value(records, property->type, &value))
            return fail_damaged(records, element, err);
        if (kept && !vn_push(records->mem, kept, value))
            return vn_fail_memory(err);
    }
    return VN_OK;
}

static vn_status read_values(vn_ply_records *records, const vn_ply_element *element, vn_error *err)
{
    for (size_t i = 0; i < element->properties.count; i++) {
        const vn_ply_property *property = &element->properties.items[i];
        if (property->is_list)
            VN_TRY(read_list(records, element, property, err));
        else if (!next_value(records, property->type, &records->record.values[property->role]))
            return fail_damaged(records, element, err);
    }
    return VN_OK;
}

/* The vertices of most large files are little-endian and of one size, and are read where they lie.
 */
static void read_in_place(vn_ply_records *records, const vn_ply_element *element)
{
    const char *bytes = records->window.at;
    for (size_t i = 0; i < element->properties.count; i++) {
        const vn_ply_property *property = &element->properties.items[i];
        if (property->role != VN_PLY_UNUSED)
            records->record.values[property->role] =
                vn_scalar_at(property->type, bytes + property->offset);
    }
    records->window.at += element->size;
}

/* A record should be one line, but several to a line or several lines each do no harm. One that
   takes part of a further line shows that a value is missing or extra, which shifts all the rest.
 */
static vn_status read_text(vn_ply_records *records, const vn_ply_element *element, vn_error *err)
{
    vn_window *window = &records->window;
    skip_spaces(window);
    records->crossed_line = false;
    VN_TRY(read_values(records, element, err));
    if (!records->crossed_line)
        return VN_OK;
    char next = window->at[strspn(window->at, " \t")];
    if (!next || next == '\r' || next == '\n')
        return VN_OK;
    return vn_fail(err, VN_BAD_FILE,
                   "the line of %.40s %zu, or the one before it, has more or fewer values than the "
                   "header lists",
                   element->name, records->record.index);
}

vn_status vn_ply_read_record(vn_ply_records *records, const vn_ply_element *element, size_t index,
                             vn_error *err)
{
    vn_ply_record *record = &records->record;
    if (index == 0) /* every record of an element has the same roles */
        memset(record->values, 0, sizeof record->values);
    record->index = index;
    record->corners.count = record->texcoords.count = 0;
    vn_window *window = &records->window;
    VN_TRY(vn_window_advance(window, err));
    if (records->format == VN_PLY_TEXT)
        return read_text(records, element, err);
    bool is_plain = records->format == VN_PLY_LITTLE_ENDIAN && !element->has_list;
    if (!is_plain || element->size > (size_t)(window->end - window->at))
        return read_values(records, element, err);
    read_in_place(records, element);
    return VN_OK;
}

vn_status vn_ply_check_end(vn_ply_records *records, vn_builder *builder, vn_error *err)
{
    vn_window *window = &records->window;
    VN_TRY(vn_window_advance(window, err));
    const char *rest = window->at + strspn(window->at, " \t\r\n\x1a"); /* 1a ends a DOS file */
    bool is_text = records->format == VN_PLY_TEXT;
    if (rest < window->end && is_text) /* one value too many has shifted all that follow it */
        return vn_fail(err, VN_BAD_FILE,
                       "it has more values than its header counts, from '%.*s' on",
                       (int)vn_min((double)strcspn(rest, "\r\n"), 20), rest);
    if (rest < window->end)
        return vn_builder_warn(builder, err, "trailing_bytes",
                               "skipped the bytes after the last element that its header counts");
    bool unended = is_text && rest > window->bytes && !strchr("\r\n\x1a", rest[-1]);
    return unended ? vn_warn_unended(builder, err) : VN_OK;
}

void vn_ply_close_records(vn_ply_records *records)
{
    vn_window_close(&records->window);
    vn_free(records->mem, records->record.corners.items);
    vn_free(records->mem, records->record.texcoords.items);
}
