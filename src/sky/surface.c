/* A body's surface: its colour map, its terrain, and the level ground under its sites. The
   heightfields in `ground` are built from the relief, so each change of that discards them. */
#include "sky/sky.h"

/* Past this radius a patch's centre would not be a world coordinate. */
#define LARGEST_WITH_TERRAIN (VN_WORLD_LIMIT / 2)

void vn_body_take_map(vn_body_data *body, vn_image_data map)
{
    vn_free(&body->mem, body->map.pixels);
    body->map = map;
    body->make_map = NULL;
    body->map_revision++;
}

vn_status vn_body_set_map(vn_scene *scene, vn_object handle, uint32_t width, uint32_t height,
                          const uint8_t *rgba, vn_error *err)
{
    VN_REQUIRE(rgba, err);
    vn_body_data *body;
    VN_TRY(vn_scene_body(scene, handle, &body, err));
    VN_TRY(vn_check_image_size(width, height, err));
    uint32_t *pixels = vn_duplicate(&body->mem, rgba, (size_t)width * height, sizeof *pixels);
    if (!pixels)
        return vn_fail_memory(err);
    vn_body_take_map(body, (vn_image_data){width, height, pixels});
    vn_camera_invalidate(scene->camera);
    return VN_OK;
}

/* It waits for the thread that may be reading the relief. */
static void discard_ground(vn_body_data *body)
{
    vn_ground_destroy(body->ground);
    body->ground = NULL;
}

/* A height that is NaN makes the range infinite. */
static void find_range(vn_relief *relief, size_t cells)
{
    relief->lowest = 0;
    relief->highest = 0;
    for (size_t i = 0; i < cells; i++) {
        double height = isnan(relief->given.heights[i]) ? INFINITY : relief->given.heights[i];
        relief->lowest = vn_min(relief->lowest, height);
        relief->highest = vn_max(relief->highest, height);
    }
}

vn_status vn_body_use_terrain(vn_body_data *body, const vn_terrain *terrain, vn_error *err)
{
    vn_relief relief = body->relief;
    vn_terrain *given = &relief.given;
    VN_TRY(vn_sized_read(given, sizeof *given, terrain, err));
    size_t cells = (size_t)given->columns * given->rows;
    VN_REQUIRE(given->heights || !cells, err);
    find_range(&relief, cells);
    double greatest = vn_max(-relief.lowest, relief.highest) + given->noise;
    bool is_usable = body->radius <= LARGEST_WITH_TERRAIN && fabs(given->left) <= 360 &&
                     given->noise >= 0 && greatest <= body->radius / 4;
    if (!is_usable)
        return vn_fail(
            err, VN_OUT_OF_RANGE,
            "terrain needs a radius up to 5e8 m, and finite heights within a quarter of it");
    given->heights = cells ? vn_duplicate(&body->mem, given->heights, cells, sizeof(float)) : NULL;
    if (cells && !given->heights)
        return vn_fail_memory(err);
    discard_ground(body);
    vn_free(&body->mem, body->relief.given.heights);
    relief.wanted = terrain != NULL;
    relief.revision++;
    body->relief = relief;
    return VN_OK;
}

vn_status vn_body_set_terrain(vn_scene *scene, vn_object handle, const vn_terrain *terrain,
                              vn_error *err)
{
    vn_body_data *body;
    VN_TRY(vn_scene_body(scene, handle, &body, err));
    vn_camera_invalidate(scene->camera);
    return vn_body_use_terrain(body, terrain, err);
}

static bool is_same_pad(const vn_pad *a, const vn_pad *b)
{
    return vn_equal(a->normal, b->normal) && a->radius == b->radius && a->height == b->height;
}

vn_status vn_body_set_pads(vn_body_data *body, const vn_pad *pads, size_t count, vn_error *err)
{
    vn_relief *relief = &body->relief;
    bool unchanged = count == relief->pad_count;
    for (size_t i = 0; unchanged && i < count; i++)
        unchanged = is_same_pad(&pads[i], &relief->pads[i]);
    if (unchanged || body->radius > LARGEST_WITH_TERRAIN)
        return VN_OK;
    vn_pad *copy = vn_duplicate(&body->mem, pads, count, sizeof *pads);
    if (!copy)
        return vn_fail_memory(err);
    discard_ground(body);
    vn_free(&body->mem, relief->pads);
    relief->pads = copy;
    relief->pad_count = count;
    relief->revision++;
    return VN_OK;
}

static vn_status visit_patch(const vn_placed *placed, const vn_patch *patch,
                             vn_status (*visit)(void *user, const vn_terrain_patch *patch),
                             void *user, vn_error *err)
{
    vn_vec3 positions[VN_PATCH_VERTICES];
    vn_patch_bake(&placed->body->relief, patch, positions, NULL);
    for (size_t vertex = 0; vertex < VN_PATCH_VERTICES; vertex++)
        positions[vertex] = vn_apply(placed->axes, positions[vertex]);
    vn_terrain_patch out = VN_INIT(vn_terrain_patch, .key = patch->key, .origin = placed->centre,
                                   .side = VN_PATCH_SIDE, .positions = (const double *)positions);
    VN_TRY(vn_pos_offset(&out.origin, vn_apply(placed->axes, patch->centre).at, err));
    return visit(user, &out);
}

vn_status vn_body_visit_terrain(vn_scene *scene, vn_object handle,
                                vn_status (*visit)(void *user, const vn_terrain_patch *patch),
                                void *user, vn_error *err)
{
    VN_REQUIRE(visit, err);
    vn_body_data *body;
    vn_eye_frame frame;
    vn_sky *sky;
    VN_TRY(vn_scene_body(scene, handle, &body, err));
    VN_TRY(vn_camera_frame(scene->camera, &frame, err));
    VN_TRY(vn_sky_look(scene, &frame, true, &sky, err));
    for (size_t i = 0; i < sky->seen.count; i++) {
        const vn_seen *seen = &sky->seen.items[i];
        if (seen->placed->body != body)
            continue;
        for (size_t patch = 0; patch < seen->terrain.count; patch++)
            VN_TRY(visit_patch(seen->placed, seen->terrain.patches[patch], visit, user, err));
    }
    return VN_OK;
}
