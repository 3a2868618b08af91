/* A host that bakes terrain patches as f32 in render space. When the floating origin moves it bakes
   them again, from heightfields that Vernier has cached, and so computes no terrain twice. */
#include <vernier/sky.h>

#include <stdio.h>
#include <stdlib.h>

enum { SLOTS = 4096, RADIUS = 1737400 };

typedef struct {
    uint64_t key, generation;
    float *vertices;
} baked_patch;

typedef struct {
    vn_origin origin;
    baked_patch patches[SLOTS];
    unsigned baked;
} host;

static vn_status bake(void *user, const vn_terrain_patch *patch)
{
    host *h = user;
    size_t slot = patch->key % SLOTS, count = patch->side * patch->side * 3;
    while (h->patches[slot].vertices && h->patches[slot].key != patch->key)
        slot = (slot + 1) % SLOTS; /* this short flight never fills the table */
    baked_patch *kept = &h->patches[slot];
    if (kept->generation == h->origin.generation)
        return VN_OK;
    if (!kept->vertices && !(kept->vertices = malloc(count * sizeof(float))))
        return VN_OUT_OF_MEMORY;
    double corner[3];
    vn_origin_to_render(&h->origin, &patch->origin, corner);
    for (size_t i = 0; i < count; i++)
        kept->vertices[i] = (float)(corner[i % 3] + patch->positions[i]);
    kept->key = patch->key;
    kept->generation = h->origin.generation;
    h->baked++;
    return VN_OK;
}

static vn_status show(vn_scene *scene, vn_object moon, host *h, double east, vn_body_info *info,
                      vn_error *err)
{
    vn_eye_frame frame;
    vn_camera_look_at_doubles(vn_scene_camera(scene), (double[]){east, 0, RADIUS + 3000},
                              (double[]){east, 5000, RADIUS}, NULL);
    vn_status status = vn_camera_frame(vn_scene_camera(scene), &frame, err);
    if (status)
        return status;
    h->origin = frame.origin;
    h->baked = 0;
    status = vn_body_visit_terrain(scene, moon, bake, h, err);
    status = status ? status : vn_body_get_info(scene, moon, info, err);
    printf("%5.0f m east: generation %llu, %u patches baked, %llu heightfields so far\n", east,
           (unsigned long long)h->origin.generation, h->baked,
           (unsigned long long)info->heightfields_built);
    return status;
}

int main(void)
{
    static host h;
    vn_error err = {.message = "the way back computed terrain again"};
    vn_scene *scene = NULL;
    vn_model model;
    vn_object moon;
    vn_body_info there = {.struct_size = sizeof there}, back = there;
    bool failed =
        vn_scene_create(NULL, &scene, &err) || vn_model_create(scene, NULL, &model, &err) ||
        vn_body_create(scene, model,
                       &VN_INIT(vn_body, .name = "Moon", .radii = {RADIUS, RADIUS, RADIUS}), &moon,
                       &err) ||
        vn_body_set_terrain(scene, moon, &VN_INIT(vn_terrain, .noise = 2000, .seed = 1), &err) ||
        show(scene, moon, &h, 0, &there, &err) || show(scene, moon, &h, 6000, &there, &err) ||
        show(scene, moon, &h, 0, &back, &err) || !h.baked ||
        back.heightfields_built != there.heightfields_built;
    if (failed)
        fprintf(stderr, "%s\n", err.message);
    for (size_t i = 0; i < SLOTS; i++)
        free(h.patches[i].vertices);
    vn_scene_destroy(scene);
    return failed;
}
