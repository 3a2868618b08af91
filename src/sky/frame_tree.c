/* The list of a scene's bodies, and the tree of their frames. Each body has a frame that moves with
   it, under its parent's, and under that one which also turns with it. A mounted model's frame
   hangs under either. The tree is made again whenever models come, go or change, and between those
   times placing.c only writes new poses into it. */
#include "base/text.h"
#include "scene/provenance.h"
#include "sky/catalogue/catalogue.h"
#include "sky/missions/craft.h"

enum { DEEPEST_FAMILY = 32 };

size_t vn_body_name_length(const char *frame)
{
    size_t length = strlen(frame), suffix = strlen(VN_FIXED_SUFFIX);
    bool is_fixed = length > suffix && vn_same_word(frame + length - suffix, VN_FIXED_SUFFIX);
    return is_fixed ? length - suffix : length;
}

/* Its place among the sky's bodies, or VN_NONE. */
static uint32_t body_named(const vn_sky *sky, const char *name, size_t length)
{
    const vn_body_data *body = vn_look_up_body(sky->scene, name, length).body;
    return body ? body->place : VN_NONE;
}

const vn_placed *vn_sky_find(const vn_sky *sky, vn_object handle)
{
    vn_model_data *model;
    uint32_t object;
    if (vn_scene_find_object(sky->scene, handle, &model, &object, NULL))
        return NULL;
    return vn_sky_placed(sky, (vn_body_ref){vn_body_of(model, object), model, object});
}

vn_frame vn_sky_body_frame(const vn_sky *sky, const char *name)
{
    size_t length = vn_body_name_length(name);
    uint32_t body = body_named(sky, name, length);
    if (body == VN_NONE)
        return (vn_frame){0};
    bool has_suffix = name[length] != '\0';
    return has_suffix ? sky->bodies.items[body].turning : sky->bodies.items[body].moving;
}

vn_frame vn_sky_frame_named(const vn_sky *sky, const char *name)
{
    vn_frame frame = vn_sky_body_frame(sky, name);
    for (size_t i = 0; !frame.id && i < sky->model_frames.count; i++) {
        const char *model_name = sky->scene->models.items[i]->name;
        if (model_name && strcmp(model_name, name) == 0)
            frame = sky->model_frames.items[i];
    }
    return frame;
}

/* The body that a frame's name, which may be NULL, leads to, if it is a catalogue's satellite. */
static vn_body_ref satellite_of(const vn_sky *sky, const char *frame)
{
    vn_body_ref named = {0};
    if (frame && *frame)
        named = vn_look_up_body(sky->scene, frame, vn_body_name_length(frame));
    return vn_is_of_catalogue(named.body) ? named : (vn_body_ref){0};
}

static size_t wanted_name_count(const vn_sky *sky)
{
    return 1 + sky->craft.count * (1 + VN_GUIDE_KINDS);
}

/* The world's frame, and then each craft and the frames of its guides. */
static const char *wanted_name(const vn_sky *sky, size_t index)
{
    if (index == 0)
        return sky->frame;
    const vn_craft *craft = &sky->craft.items[(index - 1) / (1 + VN_GUIDE_KINDS)];
    size_t guide = (index - 1) % (1 + VN_GUIDE_KINDS);
    return guide < VN_GUIDE_KINDS ? craft->guides[guide].frame : craft->name;
}

uint64_t vn_singled_out_signature(const vn_sky *sky)
{
    uint64_t signature = 0;
    for (size_t i = 0; i < wanted_name_count(sky); i++) {
        vn_body_ref named = satellite_of(sky, wanted_name(sky, i));
        if (named.body)
            signature = vn_mix(signature + named.model->objects.items[named.object].id);
    }
    return signature;
}

/* Unless it is NULL or listed already. */
static vn_status list_body(vn_sky *sky, vn_body_ref ref, vn_error *err)
{
    if (!ref.body || ref.body->place != VN_NONE)
        return VN_OK;
    ref.body->place = (uint32_t)sky->bodies.count;
    vn_placed placed = {ref.body, ref.model, ref.object};
    return vn_push(&sky->scene->host.mem, &sky->bodies, placed) ? VN_OK : vn_fail_memory(err);
}

/* Of a catalogue's satellites, only those that need frames of their own. */
static vn_status list_bodies(vn_sky *sky, vn_error *err)
{
    const vn_scene *scene = sky->scene;
    for (size_t i = 0; i < scene->models.count; i++) {
        const vn_model_data *model = scene->models.items[i];
        for (uint32_t object = 0; model->has_bodies && object < model->objects.count; object++) {
            vn_body_data *body = vn_body_of(model, object);
            if (body)
                body->place = VN_NONE;
            if (!vn_is_of_catalogue(body))
                VN_TRY(list_body(sky, (vn_body_ref){body, model, object}, err));
        }
    }
    for (size_t i = 0; i < wanted_name_count(sky); i++)
        VN_TRY(list_body(sky, satellite_of(sky, wanted_name(sky, i)), err));
    for (size_t i = 0; i < scene->models.count; i++)
        VN_TRY(list_body(sky, satellite_of(sky, scene->models.items[i]->mount.frame), err));
    for (size_t i = 0; i < sky->bodies.count; i++)
        VN_TRY(list_body(sky, satellite_of(sky, sky->bodies.items[i].body->given.parent), err));
    return vn_gather_catalogue(sky, err);
}

/* A frame's motion: the pose that placing.c has left at `user`. */
static vn_status copy_pose(void *user, vn_time time, vn_pose *pose, vn_error *err)
{
    *pose = *(const vn_pose *)user;
    return VN_OK;
}

static vn_status add_frame(vn_sky *sky, vn_frame parent, vn_pose *pose, vn_frame *out,
                           vn_error *err)
{
    return vn_frames_add(
        sky->frames,
        &VN_INIT(vn_frame_options, .parent = parent, .motion = copy_pose, .user = pose), out, err);
}

/* A body may come before its parent, whose frames are then added first. */
static vn_status add_body_frames(vn_sky *sky, vn_placed *placed, uint32_t depth, vn_error *err)
{
    if (placed->moving.id)
        return VN_OK;
    const char *parent_name = placed->body->given.parent;
    placed->parent = parent_name ? body_named(sky, parent_name, strlen(parent_name)) : VN_NONE;
    vn_frame above = {0};
    if (placed->parent != VN_NONE) {
        if (depth == DEEPEST_FAMILY)
            return vn_fail(err, VN_OUT_OF_RANGE,
                           "body '%.200s' is its own ancestor, or has more than %d",
                           vn_placed_object(placed)->name, DEEPEST_FAMILY);
        vn_placed *parent = &sky->bodies.items[placed->parent];
        VN_TRY(add_body_frames(sky, parent, depth + 1, err));
        above = parent->moving;
        placed->generation = parent->generation + 1;
    }
    VN_TRY(add_frame(sky, above, &placed->travel, &placed->moving, err));
    return add_frame(sky, placed->moving, &placed->turn, &placed->turning, err);
}

/* A model that is not mounted gets the root. */
static vn_status add_model_frame(vn_sky *sky, const vn_model_data *model, vn_error *err)
{
    const vn_mount *mount = &model->mount;
    vn_frame frame = {0};
    if (mount->frame) {
        vn_frame_options options = VN_INIT(
            vn_frame_options, .parent = vn_sky_body_frame(sky, mount->frame), .pose = &mount->pose);
        VN_TRY(vn_frames_add(sky->frames, &options, &frame, err));
        uint32_t body = body_named(sky, mount->frame, vn_body_name_length(mount->frame));
        vn_placed *carrier = body == VN_NONE ? NULL : &sky->bodies.items[body];
        if (carrier) /* a mission's file gives a craft no shape, and NAIF numbers it below 0 */
            carrier->is_marker |= carrier->body->motion &&
                                  (carrier->body->radius <= 1 || carrier->body->motion->number < 0);
        if (carrier && model->provenance->shape.is_whole)
            carrier->is_marker = true;
    }
    return vn_push(&sky->scene->host.mem, &sky->model_frames, frame) ? VN_OK : vn_fail_memory(err);
}

/* A pad is the level ground under a site. */
static vn_status lay_pads(const vn_sky *sky, uint32_t body, vn_error *err)
{
    vn_pad pads[VN_MAX_PADS] = {0};
    size_t count = 0;
    for (size_t i = 0; i < sky->scene->models.count && count < VN_MAX_PADS; i++) {
        const vn_mount *mount = &sky->scene->models.items[i]->mount;
        bool is_site = mount->pad.radius > 0;
        if (is_site && body_named(sky, mount->frame, vn_body_name_length(mount->frame)) == body)
            pads[count++] = mount->pad;
    }
    return vn_body_set_pads(sky->bodies.items[body].body, pads, count, err);
}

vn_status vn_sky_build_tree(vn_sky *sky, vn_error *err)
{
    const vn_scene *scene = sky->scene;
    vn_frames_destroy(sky->frames);
    sky->frames = NULL;
    sky->bodies.count = 0;
    sky->model_frames.count = 0;
    VN_TRY(vn_frames_create(&scene->host.mem, &sky->frames, err));
    VN_TRY(list_bodies(sky, err));
    for (uint32_t i = 0; i < sky->bodies.count; i++) {
        vn_placed *placed = &sky->bodies.items[i];
        placed->is_double = vn_is_double(scene, placed->model, placed->object);
        VN_TRY(add_body_frames(sky, placed, 0, err));
        if (!(sky->bodies.items[i].body->given.flags & VN_BODY_CATALOGUED))
            VN_TRY(lay_pads(sky, i, err));
    }
    for (size_t i = 0; i < scene->models.count; i++)
        VN_TRY(add_model_frame(sky, scene->models.items[i], err));
    return VN_OK;
}
