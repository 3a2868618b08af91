/* Opening a source, and reading ranges of it. */
#include "io/source/input.h"

#include <inttypes.h>
#include <string.h>

static vn_status open_file(vn_input *input, uint64_t *size, vn_error *err)
{
    vn_system_error error = vn_file_open(input->name, &input->file, size);
    if (error)
        return vn_fail_as(err, VN_IO_ERROR, vn_is_missing_file(error) ? "not_found" : NULL,
                          "cannot open: %s", vn_system_error_text(error).text);
    input->file_is_open = true;
    return VN_OK;
}

static vn_status check_source(const vn_allocator *mem, const vn_source *source, vn_error *err)
{
    if (!mem || !source->name)
        return vn_fail(err, VN_BAD_ARGUMENT, "a required argument, or a source's name, is NULL");
    if (source->bytes && source->read)
        return vn_fail(err, VN_BAD_ARGUMENT, "a source has bytes or a function to read, not both");
    if (source->geometry && !source->bytes)
        return vn_fail(err, VN_BAD_ARGUMENT, "a source with geometry needs bytes to stand for it");
    return VN_OK;
}

vn_status vn_input_open(const vn_allocator *mem, const vn_source *source, vn_input **out,
                        vn_error *err)
{
    vn_source given;
    VN_TRY(vn_sized_read(&given, sizeof given, source, err));
    vn_input *input = NULL;
    vn_status status = check_source(mem, &given, err);
    if (!status && !vn_new(mem, input, 1))
        status = vn_fail_memory(err);
    if (status) {
        if (given.release)
            given.release(given.user);
        return status;
    }
    *input = (vn_input){.mem = *mem,
                        .name = vn_copy_text(mem, given.name),
                        .size = given.size,
                        .is_file = !given.bytes && !given.read,
                        .geometry = given.geometry,
                        .source = given,
                        .resolver_user = given.user,
                        .holders = 1};
    input->source.name = input->name;
    if (!input->name)
        status = vn_fail_memory(err);
    else if (input->is_file)
        status = open_file(input, &input->size, err);
    if (status)
        vn_input_release(input);
    else
        *out = input;
    return status;
}

vn_status vn_input_open_named(const vn_allocator *mem, const vn_source *source, vn_input **out,
                              vn_error *err)
{
    vn_status status = vn_input_open(mem, source, out, err);
    if (status && status != VN_BAD_ARGUMENT)
        vn_error_prefix(err, "%s", source->name);
    return status;
}

vn_input *vn_input_hold(vn_input *input)
{
    input->holders++;
    return input;
}

void vn_input_release(vn_input *input)
{
    if (!input)
        return;
    input->holders--;
    if (input->holders)
        return;
    vn_input_suspend(input);
    if (input->source.release)
        input->source.release(input->source.user);
    vn_allocator mem = input->mem;
    vn_free(&mem, input->name);
    vn_free(&mem, input);
}

vn_status vn_input_read(const vn_input *input, uint64_t offset, void *bytes, size_t size,
                        vn_error *err)
{
    const vn_source *source = &input->source;
    if (offset > input->size || size > input->size - offset)
        return vn_fail(err, VN_BAD_FILE, "the file is cut short: it ends at byte %" PRIu64,
                       input->size);
    if (!size)
        return VN_OK;
    if (source->bytes) {
        memcpy(bytes, (const char *)source->bytes + offset, size);
        return VN_OK;
    }
    if (source->read) {
        vn_status status = source->read(source->user, offset, bytes, size);
        if (!status)
            return VN_OK;
        return vn_fail(err, status, "the host could not read %zu bytes at byte %" PRIu64, size,
                       offset);
    }
    vn_system_error error = vn_file_read(input->file, offset, bytes, size);
    if (error)
        return vn_fail(err, VN_IO_ERROR, "cannot read at byte %" PRIu64 ": %s", offset,
                       vn_system_error_text(error).text);
    return VN_OK;
}

void vn_input_suspend(vn_input *input)
{
    if (input->file_is_open)
        vn_file_close(input->file);
    input->file_is_open = false;
}

vn_status vn_input_resume(vn_input *input, vn_error *err)
{
    if (!input->is_file || input->file_is_open)
        return VN_OK;
    uint64_t size;
    VN_TRY(open_file(input, &size, err));
    if (size == input->size)
        return VN_OK;
    vn_input_suspend(input);
    return vn_fail(err, VN_BAD_FILE, "the file has changed since it was loaded");
}
