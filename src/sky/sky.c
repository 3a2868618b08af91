/* A scene's sky: its lifetime, and the calls that set its time and frame or ask where a body is.
   frame_tree.c relates the bodies to each other, and placing.c works out where they are. */
#include "sky/sky.h"

#include "sky/catalogue/catalogue.h"
#include "sky/missions/craft.h"
#include "sky/missions/doubts.h"
#include "sky/missions/figures.h"
#include "sky/missions/ride.h"
#include "sky/theory.h"

static void free_sky(vn_owned *owned)
{
    vn_sky *sky = (vn_sky *)owned;
    const vn_allocator *mem = &sky->scene->host.mem;
    vn_frames_destroy(sky->frames);
    vn_sky_clear_flight(sky);
    vn_free_catalogue(sky);
    vn_free(mem, sky->frame);
    vn_free(mem, sky->flight.items);
    vn_free(mem, sky->craft.items);
    vn_free(mem, sky->bodies.items);
    vn_free(mem, sky->model_frames.items);
    vn_free(mem, sky->seen.items);
    vn_free(mem, sky->hiders.items);
    vn_box_tree_free(mem, &sky->outlines);
    vn_box_tree_free(mem, &sky->casters);
    vn_free(mem, sky);
}

vn_status vn_scene_sky(vn_scene *scene, vn_sky **out, vn_error *err)
{
    VN_REQUIRE(scene, err);
    if (!scene->sky) {
        vn_sky *sky;
        if (!vn_new(&scene->host.mem, sky, 1))
            return vn_fail_memory(err);
        *sky = (vn_sky){.owned = {free_sky}, .scene = scene};
        scene->sky = &sky->owned;
    }
    *out = vn_sky_of(scene);
    return VN_OK;
}

static vn_status warn_of_lapsed_theories(vn_sky *sky, vn_error *err)
{
    if (sky->has_left_theories || vn_theories_cover(sky->time))
        return VN_OK;
    bool has_theory = false;
    for (size_t i = 0; i < sky->bodies.count; i++)
        has_theory |= sky->bodies.items[i].body->theory != NULL;
    if (!has_theory)
        return VN_OK;
    char text[VN_TIME_TEXT_SIZE];
    VN_TRY(vn_scene_warn(sky->scene, err, "time_outside_theory",
                         "%s is outside the years " VN_THEORY_YEARS " of the built-in ephemerides, "
                         "so bodies move on mean orbits and may be degrees from their places",
                         vn_time_format(sky->time, true, text)));
    sky->has_left_theories = true;
    return VN_OK;
}

vn_status vn_scene_set_time(vn_scene *scene, vn_time time, vn_error *err)
{
    vn_sky *sky;
    VN_TRY(vn_scene_sky(scene, &sky, err));
    if (!(time.fraction >= 0 && time.fraction < 1))
        return vn_fail(err, VN_BAD_ARGUMENT, "a time's fraction must be from 0 up to 1");
    vn_time before = sky->time;
    sky->time = time;
    sky->current = false;
    vn_camera_invalidate(scene->camera);
    vn_status status = vn_sky_update(scene, &sky, err);
    if (!status)
        status = warn_of_lapsed_theories(sky, err);
    if (!status)
        status = vn_sky_warn_of_doubts(sky, err);
    if (!status)
        status = vn_sky_check_craft(sky, err);
    if (!status)
        status = vn_sky_check_attitudes(sky, err);
    if (!status)
        status = vn_sky_carry_camera(sky, err);
    if (status) { /* such as a time outside a trajectory: everything goes back to its place */
        sky->time = before;
        sky->current = false;
        vn_sky_update(scene, &sky, NULL);
    }
    return status;
}

vn_time vn_scene_time(const vn_scene *scene)
{
    return scene && vn_sky_of(scene) ? vn_sky_of(scene)->time : (vn_time){0};
}

/* After a change of frames. */
static vn_status place_again(vn_sky *sky, vn_error *err)
{
    return vn_scene_set_time(sky->scene, sky->time, err);
}

static vn_status fail_frame(const char *frame, vn_error *err)
{
    return vn_fail(err, VN_BAD_ARGUMENT,
                   "there is no frame '%.200s': give BODY, BODY" VN_FIXED_SUFFIX
                   " or the name of a site's model",
                   frame);
}

/* A catalogue's satellite gets its frames only once they are used. */
static bool names_body(const vn_scene *scene, const char *frame)
{
    return vn_look_up_body(scene, frame, vn_body_name_length(frame)).body != NULL;
}

vn_status vn_scene_set_frame(vn_scene *scene, const char *frame, vn_error *err)
{
    vn_sky *sky;
    VN_TRY(vn_sky_update(scene, &sky, err));
    char *copy = NULL;
    if (frame && *frame) {
        if (!names_body(scene, frame) && !vn_sky_frame_named(sky, frame).id)
            return fail_frame(frame, err);
        copy = vn_copy_text(&scene->host.mem, frame);
        if (!copy)
            return vn_fail_memory(err);
    }
    vn_free(&scene->host.mem, sky->frame);
    sky->frame = copy;
    return place_again(sky, err);
}

const char *vn_scene_frame(const vn_scene *scene)
{
    const vn_sky *sky = scene ? vn_sky_of(scene) : NULL;
    return sky && sky->frame ? sky->frame : "";
}

vn_status vn_model_mount(vn_scene *scene, vn_model handle, const char *frame, vn_error *err)
{
    VN_REQUIRE(frame, err);
    vn_model_data *model;
    vn_sky *sky;
    VN_TRY(vn_scene_find_model(scene, handle, &model, err));
    VN_TRY(vn_sky_update(scene, &sky, err));
    if (!names_body(scene, frame))
        return fail_frame(frame, err);
    VN_TRY(vn_model_set_mount(model, frame, "", err));
    return place_again(sky, err);
}

void vn_scene_set_labels(vn_scene *scene, bool shown)
{
    vn_sky *sky;
    if (vn_scene_sky(scene, &sky, NULL) == VN_OK)
        sky->unlabelled = !shown;
}

void vn_scene_set_traces(vn_scene *scene, bool shown)
{
    vn_sky *sky;
    if (vn_scene_sky(scene, &sky, NULL) == VN_OK)
        sky->untraced = !shown;
}

vn_status vn_body_get_info(vn_scene *scene, vn_object handle, vn_body_info *out, vn_error *err)
{
    vn_body_data *body;
    vn_sky *sky;
    VN_TRY(vn_scene_body(scene, handle, &body, err));
    VN_TRY(vn_sky_update(scene, &sky, err));
    const vn_placed *placed = vn_sky_find(sky, handle);
    vn_body_info info = {.pose.position = placed->centre, .flags = body->given.flags};
    vn_store_matrix(info.pose.rotation, placed->axes);
    memcpy(info.radii, body->given.radii, sizeof info.radii);
    vn_ground_usage(body->ground, &info.heightfields_built, &info.heightfield_bytes);
    return vn_sized_write(out, &info, sizeof info, err);
}
