/* Reading a kernel, or a meta-kernel and all that it lists. This checks each file and notes what
   its SPKs hold. What they mean depends on the scene's other kernels, and is settled later. */
#include "io/sky/missions/kernels.h"

#include "base/map.h"
#include "base/sort.h"
#include "io/source/paths.h"
#include "io/source/references.h"
#include "io/source/whole.h"

#include <stdio.h>

enum { START_SIZE = 256, LARGEST_TEXT = 64 << 20 };

static void free_kernel(vn_owned *owned)
{
    vn_kernel *kernel = (vn_kernel *)owned;
    vn_allocator mem = kernel->mem;
    for (size_t i = 0; i < kernel->files.count; i++)
        vn_free(&mem, kernel->files.items[i].path);
    for (size_t i = 0; i < kernel->shapes.count; i++)
        vn_model_free(kernel->shapes.items[i]);
    vn_free(&mem, kernel->files.items);
    vn_free(&mem, kernel->segments.items);
    vn_free(&mem, kernel->shapes.items);
    vn_free(&mem, kernel);
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* By its whole path where that fits, since the working folder may change. */
static vn_status add_file(vn_kernel *kernel, const vn_input *input, bool is_binary, vn_error *err)
{
    char whole[VN_PATH_SIZE];
    bool fits = !vn_real_path(input->name, whole) && strlen(whole) < VN_SPICE_TEXT_SIZE;
    const char *path = fits ? whole : input->name;
    if (is_binary && strlen(path) >= VN_SPICE_TEXT_SIZE)
        return vn_fail(err, VN_OUT_OF_RANGE, "SPICE takes paths of at most 255 bytes");
    if (kernel->files.count == VN_SPICE_MOST_KERNELS)
        return vn_fail(err, VN_OUT_OF_RANGE, "a scene has at most 5,000 kernels");
    vn_kernel_file file = {vn_copy_text(&kernel->mem, path), vn_hash_bytes(path, strlen(path)),
                           is_binary};
    if (!file.path || !vn_push(&kernel->mem, &kernel->files, file)) {
        vn_free(&kernel->mem, file.path);
        return vn_fail_memory(err);
    }
    return vn_ask_kernel_file(&file, &(vn_spice_request){VN_SPICE_FORGET}, err);
}

static vn_status check_text(vn_kernel *kernel, const vn_input *input, const char *start,
                            bool *is_meta, vn_error *err)
{
    const char *extension = vn_extension(input->name);
    bool should_be_binary = vn_same_word(extension, "bsp") || vn_same_word(extension, "bc") ||
                            vn_same_word(extension, "bpc") || vn_same_word(extension, "bds");
    if (vn_is_utf16(start))
        return vn_fail(err, VN_BAD_FILE, "it is UTF-16, and SPICE reads only ASCII or UTF-8");
    if (should_be_binary || (strlen(start) < START_SIZE - 1 && strlen(start) < input->size))
        return vn_fail(err, VN_BAD_FILE, "it does not start as a SPICE kernel does");
    if (input->size > LARGEST_TEXT)
        return vn_fail(err, VN_OUT_OF_RANGE, "a text kernel has at most 64 MiB");
    vn_file text = {0};
    vn_status status = vn_read_file(input, &text, err);
    *is_meta = !status && strstr(text.bytes, "KERNELS_TO_LOAD");
    kernel->has_leap_seconds |= !status && strstr(text.bytes, "DELTET/DELTA_AT");
    vn_free(&input->mem, text.bytes);
    return status;
}

static vn_status add_shape(vn_model_data *model, vn_input *input, vn_error *err)
{
    vn_kernel *kernel = vn_kernel_of(model);
    if (!vn_push(&kernel->mem, &kernel->shapes, NULL))
        return vn_fail_memory(err);
    vn_builder builder = {.input = input};
    vn_status status = vn_start_model(&model->host, input, &builder.model, err);
    kernel->shapes.items[kernel->shapes.count - 1] = builder.model;
    VN_TRY(status);
    vn_builder_set_format(&builder, "dsk");
    VN_TRY(vn_read_dsk(&builder, &(vn_load_options){0}, err));
    builder.model->provenance->shape.is_listed = true;
    builder.model->hidden = true; /* until it is on its body */
    return VN_OK;
}

/* `is_meta` is set for text that may be a meta-kernel. */
static vn_status add_kernel(vn_model_data *model, vn_input *input, bool *is_meta, vn_error *err)
{
    vn_kernel *kernel = vn_kernel_of(model);
    char start[START_SIZE] = {0};
    size_t size = input->size < START_SIZE ? (size_t)input->size : START_SIZE - 1;
    VN_TRY(vn_input_read(input, 0, start, size, err));
    if (!input->is_file)
        return vn_fail(err, VN_UNSUPPORTED, "SPICE reads kernels only from a file system");
    if (starts_with(start, "DAS/DSK"))
        return add_shape(model, input, err);
    if (starts_with(start, "DAS/") || starts_with(start, "NAIF/DAS"))
        return vn_model_warn(model, err, "kernel_skipped", "the events kernel %s is not read",
                             input->name);
    if (starts_with(start, "DAFETF") || starts_with(start, "DASETF"))
        return vn_fail(err, VN_UNSUPPORTED,
                       "it is in transfer format, which NAIF's tobin converts");
    bool is_binary = starts_with(start, "DAF/") || starts_with(start, "NAIF/DAF");
    VN_TRY(is_binary ? vn_check_daf(input, &kernel->segments, err)
                     : check_text(kernel, input, start, is_meta, err));
    return add_file(kernel, input, is_binary, err);
}

/* Of the file at that place in the list. VN_UNAVAILABLE past the last. */
static vn_status listed_text(const vn_kernel *kernel, size_t file, const char *variable, int index,
                             vn_spice_request *out, vn_error *err)
{
    *out = (vn_spice_request){VN_SPICE_TEXT, variable, .index = index};
    return vn_ask_kernel_file(&kernel->files.items[file], out, err);
}

typedef struct {
    vn_text_array symbols, values, paths;
} meta_kernel;

/* A string that ends in + goes on in the next. CSPICE can join them too, but in cubic time. */
static vn_status read_list(const vn_kernel *kernel, const char *variable, vn_text_array *out,
                           vn_error *err)
{
    char joined[VN_PATH_SIZE];
    size_t length = 0;
    for (int i = 0; out->count < VN_SPICE_MOST_KERNELS; i++) {
        vn_spice_request listed;
        vn_status status = listed_text(kernel, 0, variable, i, &listed, err);
        if (status == VN_UNAVAILABLE && length)
            return vn_fail(err, VN_BAD_FILE, "the last string of %s ends in +", variable);
        if (status)
            return status == VN_UNAVAILABLE ? VN_OK : status;
        size_t more = strlen(listed.text);
        if (length + more >= sizeof joined)
            return vn_fail(err, VN_OUT_OF_RANGE, "a path in %s is too long", variable);
        memcpy(joined + length, listed.text, more + 1);
        bool goes_on = more && listed.text[more - 1] == '+';
        length = goes_on ? length + more - 1 : 0;
        if (!goes_on && !vn_push_text(&kernel->mem, out, joined))
            return vn_fail_memory(err);
    }
    return vn_fail(err, VN_OUT_OF_RANGE, "a scene has at most 5,000 kernels");
}

/* Replaces each $SYMBOL by its value: the longest symbol that fits. */
static vn_status expand(const meta_kernel *meta, const char *listed, char out[VN_PATH_SIZE],
                        vn_error *err)
{
    *out = '\0';
    for (const char *rest = listed; *rest;) {
        size_t plain = strcspn(rest, "$"), longest = 0, used = strlen(out);
        const char *value = "";
        for (size_t i = 0; rest[plain] && i < meta->symbols.count; i++) {
            const char *symbol = meta->symbols.items[i];
            if (strlen(symbol) > longest && starts_with(rest + plain + 1, symbol)) {
                longest = strlen(symbol);
                value = meta->values.items[i];
            }
        }
        if (rest[plain] && !longest)
            return vn_fail(err, VN_BAD_FILE, "%s: PATH_SYMBOLS lacks its symbol", listed);
        snprintf(out + used, VN_PATH_SIZE - used, "%.*s%s", (int)plain, rest, value);
        rest += plain + (longest ? 1 + longest : 0);
    }
    return VN_OK;
}

/* A relative path is tried beside the meta-kernel, and then, as SPICE has it, as it stands. */
static vn_status open_listed(const vn_input *meta, const char *path, vn_input **out, vn_error *err)
{
    vn_error cause;
    vn_status status = vn_open_reference(meta, path, VN_ANYWHERE, out, &cause);
    bool is_missing = status && strcmp(vn_error_code(&cause), "not_found") == 0;
    if (is_missing && *path != '/') {
        status = vn_input_open(&meta->mem, VN_PATH_SOURCE(path), out, &cause);
        if (status == VN_IO_ERROR)
            return vn_fail_as(err, status, "not_found",
                              "this listed kernel is found neither from the meta-kernel's folder "
                              "nor from the working folder");
    }
    if (status && err)
        *err = cause;
    return status;
}

static vn_status refuse_nesting(const vn_kernel *kernel, vn_error *err)
{
    vn_spice_request listed;
    vn_status status =
        listed_text(kernel, kernel->files.count - 1, "KERNELS_TO_LOAD", 0, &listed, err);
    if (!status)
        return vn_fail(err, VN_BAD_FILE, "in SPICE a meta-kernel cannot list another");
    return status == VN_UNAVAILABLE ? VN_OK : status;
}

static vn_status add_listed(vn_model_data *model, const vn_input *meta, const char *path,
                            vn_error *err)
{
    vn_input *input = NULL;
    bool is_meta = false;
    vn_status status = open_listed(meta, path, &input, err);
    if (!status)
        status = add_kernel(model, input, &is_meta, err);
    if (!status && is_meta)
        status = refuse_nesting(vn_kernel_of(model), err);
    if (!status)
        status = vn_note_input(model, input, err);
    vn_input_release(input);
    if (status)
        vn_error_prefix(err, "%s", path);
    return status;
}

static vn_status add_all_listed(vn_model_data *model, const vn_input *input, meta_kernel *meta,
                                vn_error *err)
{
    const vn_kernel *kernel = vn_kernel_of(model);
    VN_TRY(read_list(kernel, "PATH_SYMBOLS", &meta->symbols, err));
    VN_TRY(read_list(kernel, "PATH_VALUES", &meta->values, err));
    VN_TRY(read_list(kernel, "KERNELS_TO_LOAD", &meta->paths, err));
    if (meta->symbols.count != meta->values.count)
        return vn_fail(err, VN_BAD_FILE, "it has %zu PATH_SYMBOLS, but %zu PATH_VALUES",
                       meta->symbols.count, meta->values.count);
    for (size_t i = 0; i < meta->paths.count; i++) {
        char path[VN_PATH_SIZE];
        VN_TRY(expand(meta, meta->paths.items[i], path, err));
        VN_TRY(add_listed(model, input, path, err));
    }
    return VN_OK;
}

static int by_body_centre_and_start(const void *first, const void *second)
{
    const vn_spk_segment *a = first, *b = second;
    if (a->body != b->body)
        return VN_COMPARE(a->body, b->body);
    return a->centre != b->centre ? VN_COMPARE(a->centre, b->centre) : VN_COMPARE(a->from, b->from);
}

static void join_segments(vn_spk_segments *segments)
{
    if (!segments->count)
        return;
    vn_spk_segment *last = segments->items;
    qsort(last, segments->count, sizeof *last, by_body_centre_and_start);
    for (size_t i = 1; i < segments->count; i++) {
        vn_spk_segment next = segments->items[i];
        if (next.body == last->body && next.centre == last->centre && next.from <= last->to)
            last->to = vn_max(last->to, next.to);
        else
            *++last = next;
    }
    segments->count = (size_t)(last - segments->items) + 1;
}

vn_status vn_read_kernel(vn_builder *builder, const vn_load_options *options, vn_error *err)
{
    /* First, so that a build without the module says so before all else. */
    VN_TRY(vn_ask_kernel_file(NULL, &(vn_spice_request){VN_SPICE_FORGET}, err));
    vn_model_data *model = builder->model;
    const vn_allocator *mem = &model->host.mem;
    vn_kernel *kernel;
    if (!vn_new(mem, kernel, 1))
        return vn_fail_memory(err);
    *kernel = (vn_kernel){.owned = {free_kernel}, .mem = *mem};
    model->provenance->kernel = &kernel->owned;
    model->provenance->is_mission = true;
    model->provenance->ephemeris = &vn_kernel_ephemeris;

    bool is_meta = false;
    meta_kernel meta = {0};
    VN_TRY(add_kernel(model, builder->input, &is_meta, err));
    vn_status status = is_meta ? add_all_listed(model, builder->input, &meta, err) : VN_OK;
    vn_free_texts(mem, meta.symbols.items, meta.symbols.count);
    vn_free_texts(mem, meta.values.items, meta.values.count);
    vn_free_texts(mem, meta.paths.items, meta.paths.count);
    join_segments(&kernel->segments);
    return status;
}

bool vn_starts_kernel(const char *text)
{
    return starts_with(text, "KPL/") || starts_with(text, "DAF/") ||
           starts_with(text, "NAIF/DAF") || starts_with(text, "DAFETF") ||
           strstr(text, "\\begindata");
}
