/* A body's colour map and elevation grid. Both cover the whole globe, in equal steps of longitude
   and latitude. Neither file can say so, and a grid has no header at all, so what looks wrong about
   them gets a warning. */
#include "base/text.h"
#include "io/image/image.h"
#include "io/sky/sky_files.h"
#include "io/source/bytes.h"
#include "io/source/paths.h"
#include "scene/provenance.h"

enum { NO_HEIGHT = INT16_MIN }; /* the usual mark of a void in 16-bit grids */
#define ROUGHEST 2000.0         /* metres between neighbouring heights, on average */

static vn_status warn(vn_notes notes, const vn_input *input, const char *code, const char *text,
                      vn_error *err)
{
    if (notes.model)
        return vn_model_warn(notes.model, err, code, "%s: %s", input->name, text);
    return vn_scene_warn(notes.scene, err, code, "%s: %s", input->name, text);
}

vn_status vn_remember_file(vn_body_data *body, int kind, const char *path, vn_error *err)
{
    vn_free(&body->mem, body->files[kind]);
    body->files[kind] = path ? vn_copy_text(&body->mem, path) : NULL;
    return body->files[kind] || !path ? VN_OK : vn_fail_memory(err);
}

/* ---- Maps ---- */

static vn_status decode_map(const vn_allocator *mem, const vn_input *input, vn_notes notes,
                            vn_image_data *map, vn_error *err)
{
    vn_file file = {0};
    vn_status status = vn_read_file(input, &file, err);
    if (!status)
        status = vn_decode_image(mem, file.bytes, file.size, map, err);
    vn_free(mem, file.bytes);
    if (status) {
        vn_error_prefix(err, "%s", input->name);
        return status;
    }
    bool is_twice_as_wide = fabs(map->width - 2.0 * map->height) <= 2;
    if (is_twice_as_wide)
        return VN_OK;
    return warn(notes, input, "map_stretched",
                "it is not twice as wide as high, but is stretched over the whole globe", err);
}

vn_status vn_read_body_map(vn_body_data *body, const vn_input *input, vn_notes notes, vn_error *err)
{
    vn_image_data map = {0};
    vn_status status = decode_map(&body->mem, input, notes, &map, err);
    if (status) {
        vn_free(&body->mem, map.pixels);
        return status;
    }
    vn_body_take_map(body, map);
    return vn_remember_file(body, VN_MAP_FILE, input->name, err);
}

/* ---- Elevation grids ---- */

typedef struct {
    float *heights;
    size_t columns, rows;
} grid;

static int height_at(vn_file file, size_t cell, bool little_endian)
{
    uint16_t word = vn_u16_at(file.bytes + 2 * cell);
    return (int16_t)(little_endian ? word : __builtin_bswap16(word));
}

/* The mean step between one cell and the next. */
static double roughness(vn_file file, bool little_endian)
{
    size_t cells = file.size / 2;
    double sum = 0;
    for (size_t i = 1; i < cells; i++) {
        int before = height_at(file, i - 1, little_endian),
            here = height_at(file, i, little_endian);
        if (before != NO_HEIGHT && here != NO_HEIGHT)
            sum += abs(here - before);
    }
    return sum / (double)cells;
}

/* In the wrong byte order each metre between neighbours becomes 256. */
static vn_status check_byte_order(vn_file file, bool little_endian, const vn_input *input,
                                  vn_notes notes, vn_error *err)
{
    double as_read = roughness(file, little_endian);
    if (as_read <= ROUGHEST || as_read <= 8 * roughness(file, !little_endian))
        return VN_OK;
    return warn(notes, input, "byte_order_suspect",
                "its heights look like noise, but would not in the other byte order; only a name "
                "that ends in .i16le is read as little-endian",
                err);
}

/* A void takes the last height before it, going east and then south, or else the very first. */
static size_t fill_voids(const grid *g)
{
    size_t cells = g->columns * g->rows, first = 0, voids = 0;
    while (first < cells && g->heights[first] == NO_HEIGHT)
        first++;
    float last = first < cells ? g->heights[first] : 0;
    for (size_t i = 0; i < cells; i++) {
        if (g->heights[i] == NO_HEIGHT) {
            g->heights[i] = last;
            voids++;
        }
        last = g->heights[i];
    }
    return voids;
}

/* The caller frees the heights either way. */
static vn_status decode_grid(const vn_allocator *mem, vn_file file, const vn_input *input,
                             vn_notes notes, grid *out, vn_error *err)
{
    out->rows = (size_t)lround(sqrt((double)file.size / 4));
    out->columns = 2 * out->rows;
    size_t cells = out->columns * out->rows;
    if (out->rows < 2 || 2 * cells != file.size)
        return vn_fail(
            err, VN_BAD_FILE,
            "%s: its %zu bytes are not a raw grid of 16-bit heights that is twice as wide as high",
            input->name, file.size);
    bool little_endian = vn_same_word(vn_extension(input->name), "i16le");
    VN_TRY(check_byte_order(file, little_endian, input, notes, err));
    if (!vn_new(mem, out->heights, cells))
        return vn_fail_memory(err);
    for (size_t i = 0; i < cells; i++)
        out->heights[i] = (float)height_at(file, i, little_endian);
    size_t voids = fill_voids(out);
    if (!voids)
        return VN_OK;
    char text[128];
    snprintf(text, sizeof text, "%zu cells are void (-32768), and take the height to their west",
             voids);
    return warn(notes, input, "heights_missing", text, err);
}

static vn_status read_grid(const vn_allocator *mem, const vn_input *input, vn_notes notes,
                           grid *out, vn_error *err)
{
    vn_file file = {0};
    vn_status status = vn_read_file(input, &file, err);
    if (status)
        vn_error_prefix(err, "%s", input->name);
    else
        status = decode_grid(mem, file, input, notes, out, err);
    vn_free(mem, file.bytes);
    return status;
}

static vn_status use_grid(vn_body_data *body, const vn_input *input, vn_terrain terrain, grid g,
                          vn_error *err)
{
    terrain.heights = g.heights;
    terrain.columns = (uint32_t)g.columns;
    terrain.rows = (uint32_t)g.rows;
    vn_status status = vn_body_use_terrain(body, &terrain, err);
    if (status && input)
        vn_error_prefix(err, "%s", input->name);
    VN_TRY(status);
    return vn_remember_file(body, VN_ELEVATION_FILE, input ? input->name : NULL, err);
}

vn_status vn_read_body_terrain(vn_body_data *body, const vn_input *input, vn_terrain terrain,
                               vn_notes notes, vn_error *err)
{
    grid g = {0};
    vn_status status = input ? read_grid(&body->mem, input, notes, &g, err) : VN_OK;
    if (!status)
        status = use_grid(body, input, terrain, g, err);
    vn_free(&body->mem, g.heights);
    return status;
}

/* ---- For a body that is in a scene ---- */

static vn_status load_map(vn_scene *scene, vn_object handle, const vn_input *input, vn_error *err)
{
    vn_body_data *body;
    VN_TRY(vn_scene_body(scene, handle, &body, err));
    vn_camera_invalidate(scene->camera);
    return vn_read_body_map(body, input, (vn_notes){.scene = scene}, err);
}

static vn_status load_elevation(vn_scene *scene, vn_object handle, const vn_input *input,
                                const vn_terrain *terrain, vn_error *err)
{
    vn_body_data *body;
    vn_terrain given;
    VN_TRY(vn_scene_body(scene, handle, &body, err));
    VN_TRY(vn_sized_read(&given, sizeof given, terrain, err));
    given.struct_size = sizeof given;
    vn_camera_invalidate(scene->camera);
    return vn_read_body_terrain(body, input, given, (vn_notes){.scene = scene}, err);
}

vn_status vn_body_load_map_from(vn_scene *scene, vn_object body, const vn_source *source,
                                vn_error *err)
{
    vn_input *input;
    VN_TRY(vn_input_open_named(vn_scene_memory(scene), source, &input, err));
    vn_status status = load_map(scene, body, input, err);
    vn_input_release(input);
    return status;
}

vn_status vn_body_load_elevation_from(vn_scene *scene, vn_object body, const vn_source *source,
                                      const vn_terrain *terrain, vn_error *err)
{
    vn_input *input;
    VN_TRY(vn_input_open_named(vn_scene_memory(scene), source, &input, err));
    vn_status status = load_elevation(scene, body, input, terrain, err);
    vn_input_release(input);
    return status;
}
