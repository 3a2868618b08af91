/* Opening a glTF 2.0 file, as JSON or in the GLB container, and checking that it can be read: its
   version, its extensions and its size once unfolded. gltf.h says where the rest is done. */
#include "io/gltf/gltf.h"

#include "io/readers.h"
#include "io/text/json.h"

/* A GLB is a header (magic, version, length) and chunks, each with a length and a type. The first
   chunk is the JSON. */
static vn_status split_container(vn_file whole, vn_gltf_bytes *json, vn_gltf_bytes *binary,
                                 vn_error *err)
{
    enum { HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };
    if (whole.size < HEADER_BYTES || vn_u32_at(whole.bytes + 8) > whole.size)
        return vn_fail(err, VN_BAD_FILE, "the file is cut short, at byte %zu", whole.size);
    uint32_t version = vn_u32_at(whole.bytes + 4), length = vn_u32_at(whole.bytes + 8);
    if (version != 2)
        return vn_fail(err, VN_UNSUPPORTED, "GLB version %u is not read; 2 is", version);
    *json = (vn_gltf_bytes){.bytes = ""};
    for (size_t at = HEADER_BYTES; at + CHUNK_HEADER_BYTES <= length;) {
        vn_gltf_bytes chunk = {.bytes = whole.bytes + at + CHUNK_HEADER_BYTES,
                               .size = vn_u32_at(whole.bytes + at)};
        if (chunk.size > whole.size - at - CHUNK_HEADER_BYTES)
            return vn_fail(err, VN_BAD_FILE, "the chunk at byte %zu runs past the end of the file",
                           at);
        bool is_binary = memcmp(whole.bytes + at + 4, "BIN", 4) == 0;
        if (at == HEADER_BYTES)
            *json = chunk;
        else if (is_binary && !binary->bytes)
            *binary = chunk;
        at += CHUNK_HEADER_BYTES + chunk.size;
    }
    return VN_OK;
}

static vn_status parse_text(vn_gltf *file, const char *text, size_t size, vn_error *err)
{
    /* Some writers pad the JSON with zeros. */
    return vn_parse_json(text, size, JSON_DECODE_INT_AS_REAL | JSON_DISABLE_EOF_CHECK, &file->root,
                         err);
}

static vn_status parse_input(vn_gltf *file, const vn_input *input, const char *encoding,
                             vn_error *err)
{
    vn_file text;
    VN_TRY(vn_read_text(input, encoding, &text, err));
    vn_status status = parse_text(file, text.bytes, text.size, err);
    vn_free(&input->mem, text.bytes);
    return status;
}

/* A GLB's JSON must be plain UTF-8. If it is not, it gets a second try as a text file would. */
static vn_status parse_chunk(vn_gltf *file, vn_gltf_bytes json, const char *encoding, vn_error *err)
{
    vn_status status = parse_text(file, json.bytes, json.size, err);
    const char *padding = memchr(json.bytes, '\0', json.size);
    size_t size = padding ? (size_t)(padding - json.bytes) : json.size;
    if (!status || !size)
        return status;
    vn_input *input;
    VN_TRY(vn_input_open(file->mem,
                         &VN_INIT(vn_source, .name = "JSON", .bytes = json.bytes, .size = size),
                         &input, err));
    status = parse_input(file, input, encoding, err);
    vn_input_release(input);
    return status;
}

/* Sets the file's root, and its binary chunk, which lies in `whole`. The caller frees that. */
static vn_status parse(vn_gltf *file, const char *encoding, vn_file *whole, vn_error *err)
{
    const vn_input *input = vn_builder_input(file->builder);
    char magic[4] = {0};
    if (input->size >= sizeof magic)
        VN_TRY(vn_input_read(input, 0, magic, sizeof magic, err));
    if (memcmp(magic, "glTF", sizeof magic) != 0)
        return parse_input(file, input, encoding, err);
    vn_gltf_bytes json;
    vn_builder_set_format(file->builder, "glb");
    VN_TRY(vn_read_file(input, whole, err));
    VN_TRY(split_container(*whole, &json, &file->binary, err));
    return parse_chunk(file, json, encoding, err);
}

static vn_status check_version(const vn_gltf *file, vn_error *err)
{
    const json_t *asset = json_object_get(file->root, "asset");
    const char *version = json_string_value(json_object_get(asset, "version"));
    if (!version || version[0] != '2')
        return vn_fail(err, VN_UNSUPPORTED, "asset.version is '%.20s'; glTF 2 is read",
                       version ? version : "");
    const char *needed = json_string_value(json_object_get(asset, "minVersion"));
    if (needed && strcmp(needed, "2.0") > 0)
        return vn_fail(err, VN_UNSUPPORTED, "asset.minVersion is '%.20s'; glTF 2.0 is read",
                       needed);
    return VN_OK;
}

static bool is_applied(const char *extension)
{
    static const char *const applied[] = {
        "KHR_mesh_quantization",           "EXT_meshopt_compression",    "KHR_meshopt_compression",
        "EXT_mesh_gpu_instancing",         "KHR_texture_transform",      "KHR_materials_unlit",
        "KHR_materials_emissive_strength", "KHR_draco_mesh_compression", "CESIUM_RTC"};
    for (size_t i = 0; i < VN_COUNT(applied); i++)
        if (strcmp(extension, applied[i]) == 0)
            return true;
    return false;
}

/* Whether it concerns only how surfaces look, so that the geometry is right without it. Among these
   are textures in KTX2 (KHR_texture_basisu), WebP and AVIF. */
static bool is_only_for_looks(const char *extension)
{
    static const char *const starts[] = {"KHR_texture_",   "EXT_texture_", "MSFT_texture_",
                                         "KHR_materials_", "KHR_lights_",  "EXT_lights_",
                                         "KHR_technique"};
    for (size_t i = 0; i < VN_COUNT(starts); i++)
        if (strncmp(extension, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

static vn_status check_extensions(const vn_gltf *file, bool required, vn_error *err)
{
    const json_t *names =
        json_object_get(file->root, required ? "extensionsRequired" : "extensionsUsed");
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (!name || is_applied(name))
            continue;
        if (is_only_for_looks(name))
            VN_TRY(vn_builder_warn(
                file->builder, err, "extension_not_applied",
                "its extension %.80s is not applied; the geometry is whole without it", name));
        else if (required)
            return vn_fail(err, VN_UNSUPPORTED,
                           "it requires the extension %.80s, which is not supported", name);
        else
            VN_TRY(vn_builder_warn(file->builder, err, "extension_not_applied",
                                   "its optional extension %.80s is not applied", name));
    }
    return VN_OK;
}

/* From the file's axes and unit to metres with Z up. */
static vn_status find_axes(const vn_gltf *file, const vn_load_options *options, vn_affine *out,
                           vn_error *err)
{
    vn_vec3 centre = vn_splat(0); /* Cesium gives it with Z up already */
    vn_status status =
        vn_gltf_numbers(vn_gltf_extension(file->root, "CESIUM_RTC"), "center", centre.at, 3, err);
    if (status) {
        vn_error_prefix(err, "CESIUM_RTC");
        return status;
    }
    vn_load_options declared = {.unit = options->unit,
                                .flags = options->flags & VN_LOAD_Z_UP ? 0 : VN_LOAD_Y_UP};
    double unit = options->unit > 0 ? options->unit : 1;
    *out = (vn_affine){vn_declared_axes(file->builder, &declared), vn_scale(centre, unit)};
    return VN_OK;
}

static vn_status read_document(vn_gltf *file, const vn_load_options *options, vn_error *err)
{
    VN_TRY(check_version(file, err));
    VN_TRY(check_extensions(file, true, err));
    VN_TRY(check_extensions(file, false, err));
    VN_TRY(vn_gltf_check_limits(file, err));
    file->buffers = vn_alloc(file->mem, vn_gltf_count(file, "buffers"), sizeof *file->buffers);
    file->views = vn_alloc(file->mem, vn_gltf_count(file, "bufferViews"), sizeof *file->views);
    file->images = vn_alloc(file->mem, vn_gltf_count(file, "images"), sizeof *file->images);
    if (!file->buffers || !file->views || !file->images)
        return vn_fail_memory(err);
    if (vn_gltf_count(file, "animations"))
        VN_TRY(vn_builder_warn(file->builder, err, "animations_not_played",
                               "animations are not played; the scene is shown at rest"));
    vn_affine to_model;
    VN_TRY(find_axes(file, options, &to_model, err));
    return vn_gltf_read_scene(file, &to_model, err);
}

static void free_blocks(const vn_allocator *mem, vn_gltf_bytes *blocks, size_t count)
{
    for (size_t i = 0; blocks && i < count; i++)
        vn_free(mem, blocks[i].owned);
    vn_free(mem, blocks);
}

vn_status vn_read_gltf(vn_builder *builder, const vn_load_options *options, vn_error *err)
{
    vn_gltf file = {.builder = builder, .mem = vn_builder_memory(builder)};
    vn_file whole = {0};
    vn_status status = parse(&file, options->encoding, &whole, err);
    if (!status)
        status = read_document(&file, options, err);
    free_blocks(file.mem, file.buffers, vn_gltf_count(&file, "buffers"));
    free_blocks(file.mem, file.views, vn_gltf_count(&file, "bufferViews"));
    vn_free(file.mem, file.images);
    vn_map_free(file.mem, &file.images_by_source);
    vn_free(file.mem, whole.bytes);
    json_decref(file.root);
    return status;
}
