/* Bodies from kernels. Whatever an SPK holds or has as a centre becomes a body, except the built-in
   bodies, which the kernels then move under their own names. Names, radii and shapes come from
   other kernels, which may be there already or come later. */
#include "io/sky/missions/kernel_bodies.h"

#include "base/text.h"
#include "io/sky/missions/kernels.h"
#include "sky/sky.h"
#include "space/utc.h"

#include <stdio.h>

#define ROCK_COLOR 0xa8a29a
#define WHOLE_SHARE 0.99 /* of a body's surface */

typedef struct {
    vn_motion motion;
    vn_allocator mem;
    char *first_name; /* if it was renamed: a host may still point at it */
    vn_span spans[];
} kernel_motion;

static void free_motion(vn_owned *owned)
{
    kernel_motion *self = (kernel_motion *)owned;
    vn_allocator mem = self->mem;
    vn_free(&mem, self->first_name);
    vn_free(&mem, self);
}

/* The one that it moves about for longest; the Sun if there is none. */
static int usual_centre(const vn_spk_segment *segments, size_t count)
{
    int centre = 0;
    double longest = -1, length = 0;
    for (size_t i = 0; i < count; i++) {
        bool goes_on = i > 0 && segments[i].centre == segments[i - 1].centre;
        length = (goes_on ? length : 0) + (segments[i].to - segments[i].from);
        if (length > longest) {
            longest = length;
            centre = segments[i].centre;
        }
    }
    return vn_primary_of(centre);
}

/* `segments` are all of that body's. */
static vn_status add_body(const vn_kernel_set *set, vn_model_data *model, int number,
                          const vn_spk_segment *segments, size_t count, vn_error *err)
{
    char name[VN_SPICE_NAME_SIZE], parent[VN_SPICE_NAME_SIZE];
    int centre = usual_centre(segments, vn_is_barycentre(number) ? 0 : count);
    if (centre == number)
        return vn_fail(err, VN_BAD_FILE, "it is damaged: body %d moves about itself", number);
    VN_TRY(vn_name_in_kernels(set, number, name, err));
    VN_TRY(vn_name_in_kernels(set, centre, parent, err));
    kernel_motion *self = vn_alloc(&model->host.mem, 1, sizeof *self + count * sizeof(vn_span));
    if (!self)
        return vn_fail_memory(err);
    vn_spans spans = {self->spans, count};
    for (size_t i = 0; i < count; i++)
        spans.items[i] =
            (vn_span){vn_time_of_spice(segments[i].from), vn_time_of_spice(segments[i].to)};
    vn_join_spans(&spans);
    self->mem = model->host.mem;
    self->motion = (vn_motion){{free_motion},
                               .spans = spans.items,
                               .span_count = spans.count,
                               .number = number,
                               .usual_time = count ? spans.items->from : (vn_time){INT32_MIN},
                               .may_be_absent = true};
    vn_body body = vn_craft(name, parent);
    VN_TRY(vn_model_add_craft(model, &body, &self->motion, err));
    model->objects.items[model->objects.count - 1].hidden = vn_is_barycentre(number);
    return VN_OK;
}

static vn_status add_centre(const vn_kernel_set *set, vn_model_data *model, int number,
                            vn_error *err)
{
    char name[VN_SPICE_NAME_SIZE];
    VN_TRY(vn_name_in_kernels(set, number, name, err));
    if (vn_built_in_name(number) || vn_model_find_body(model, name, strlen(name)) != VN_NONE)
        return VN_OK;
    return add_body(set, model, number, NULL, 0, err);
}

static vn_status add_bodies(const vn_kernel_set *set, vn_model_data *model, vn_error *err)
{
    const vn_spk_segment *segments = vn_kernel_of(model)->segments.items;
    size_t count = vn_kernel_of(model)->segments.count;
    for (size_t first = 0, end = 0; first < count; first = end) {
        int number = segments[first].body;
        while (end < count && segments[end].body == number)
            end++;
        if (!vn_built_in_name(number))
            VN_TRY(add_body(set, model, number, segments + first, end - first, err));
    }
    for (size_t i = 0; i < count; i++)
        VN_TRY(add_centre(set, model, segments[i].centre, err));
    return count ? add_centre(set, model, 0, err) : VN_OK;
}

/* NULL unless that object is one that add_body made. */
static kernel_motion *motion_of(const vn_model_data *model, size_t object)
{
    const vn_body_data *body = vn_body_of(model, object);
    bool is_ours = body && body->motion && body->motion->owned.destroy == free_motion;
    return is_ours ? (kernel_motion *)body->motion : NULL;
}

static vn_status name_body(const vn_kernel_set *set, vn_model_data *model, uint32_t object,
                           vn_error *err)
{
    kernel_motion *self = motion_of(model, object);
    char **own = &model->objects.items[object].name, name[VN_SPICE_NAME_SIZE];
    snprintf(name, sizeof name, "%d", (int)self->motion.number);
    if (strcmp(*own, name) != 0 || self->first_name)
        return VN_OK;
    VN_TRY(vn_name_in_kernels(set, (int)self->motion.number, name, err));
    if (strcmp(*own, name) == 0)
        return VN_OK;
    char *copy = vn_reserve_body_name(model, name) ? vn_copy_text(&self->mem, name) : NULL;
    if (!copy)
        return vn_fail_memory(err);
    self->first_name = *own;
    *own = copy;
    vn_note_body_name(model, object);
    return VN_OK;
}

static void set_radii(vn_body_data *body, vn_vec3 radii)
{
    if (body->ground) /* a host has given it terrain, which rests on the radii that it had */
        return;
    vn_store(body->given.radii, radii);
    body->relief.radii = radii;
    body->radius = vn_largest(radii);
    if (body->motion->number > 0)
        body->given.color = ROCK_COLOR;
}

/* The DSKs among a set's models, and those that its meta-kernels still hold. */
typedef VN_ARRAY(vn_model_data *) shape_list;

static bool list_shapes(const vn_kernel_set *set, shape_list *out)
{
    const vn_allocator *mem = &set->scene->host.mem;
    for (size_t i = 0; vn_set_model(set, i); i++) {
        vn_model_data *model = vn_set_model(set, i);
        const vn_kernel *kernel = vn_kernel_of(model);
        size_t count = kernel ? kernel->shapes.count : 1;
        for (size_t j = 0; j < count; j++) {
            vn_model_data *shape = kernel ? kernel->shapes.items[j] : model;
            if (shape->provenance->shape.share > 0 && !vn_push(mem, out, shape))
                return false;
        }
    }
    return true;
}

/* Half the extent of a body's DSKs along each axis, if together they go all round it; or zero. */
static vn_vec3 reach_of_shapes(const shape_list *shapes, int number)
{
    double share = 0;
    vn_vec3 reach = {0};
    for (size_t i = 0; i < shapes->count; i++) {
        const vn_model_data *shape = shapes->items[i];
        if (shape->provenance->shape.body != number)
            continue;
        share += shape->provenance->shape.share;
        for (int axis = 0; axis < 3; axis++)
            reach.at[axis] = vn_max(
                reach.at[axis], vn_max(-shape->bounds.min.at[axis], shape->bounds.max.at[axis]));
    }
    return share >= WHOLE_SHARE ? reach : vn_splat(0);
}

static vn_status size_body(const vn_kernel_set *set, const shape_list *shapes, vn_body_data *body,
                           vn_error *err)
{
    int number = (int)body->motion->number;
    vn_vec3 radii;
    vn_error cause;
    vn_status status = vn_radii_in_kernels(set, number, &radii, &cause);
    if (status == VN_BAD_FILE)
        VN_TRY(vn_model_warn(set->incoming[set->incoming_count - 1], err, "figure_unknown", "%s",
                             cause.message));
    if (status)
        radii = reach_of_shapes(shapes, number);
    double least = vn_min(radii.x, vn_min(radii.y, radii.z));
    if (least >= 1e-3 && least >= vn_largest(radii) * 1e-3)
        set_radii(body, radii);
    return VN_OK;
}

/* Its body's name in the set, or NULL. */
static const char *carrier_of(const vn_kernel_set *set, int number)
{
    if (vn_built_in_name(number))
        return vn_built_in_name(number);
    for (size_t i = 0; vn_set_model(set, i); i++) {
        const vn_model_data *model = vn_set_model(set, i);
        for (size_t j = 0; vn_kernel_of(model) && j < model->objects.count; j++)
            if (motion_of(model, j) && motion_of(model, j)->motion.number == number)
                return model->objects.items[j].name;
    }
    return NULL;
}

static bool is_fixed_frame(const char *frame, const char *body)
{
    size_t length = strlen(body);
    return vn_same_start(frame, body, length) && vn_same_word(frame + length, VN_FIXED_SUFFIX);
}

/* One that its user has mounted elsewhere stays there. One that is only listed shows nowhere until
   its body is there. */
static vn_status mount_shape(const vn_kernel_set *set, const shape_list *shapes,
                             vn_model_data *model, vn_error *err)
{
    vn_body_shape *shape = &model->provenance->shape;
    const char *carrier = carrier_of(set, shape->body), *frame = model->mount.frame;
    if (!carrier && shape->is_listed && !model->id)
        return vn_model_warn(model, err, "kernel_skipped",
                             "it is the shape of body %d, which no SPK so far holds", shape->body);
    if (!carrier)
        return VN_OK;
    if (!frame) {
        VN_TRY(vn_model_set_mount(model, carrier, VN_FIXED_SUFFIX, err));
        shape->mount_revision = model->mount.revision;
        model->hidden &= !shape->is_listed;
        model->object_revision++;
    } else if (!shape->is_on_body && !is_fixed_frame(frame, carrier)) {
        return VN_OK;
    }
    shape->is_on_body = true;
    shape->is_whole = vn_largest(reach_of_shapes(shapes, shape->body)) > 0;
    return VN_OK;
}

/* An SPK, a CK or a binary PCK says nothing of the names and sizes of other models' bodies. */
static bool is_one_binary(const vn_model_data *model)
{
    const vn_kernel *kernel = vn_kernel_of(model);
    return kernel && kernel->files.count == 1 && kernel->files.items->is_binary;
}

static vn_status describe_bodies(const vn_kernel_set *set, shape_list *shapes, vn_error *err)
{
    if (!list_shapes(set, shapes))
        return vn_fail_memory(err);
    size_t last = set->scene->models.count + set->incoming_count - 1;
    for (size_t i = is_one_binary(vn_set_model(set, last)) ? last : 0; i <= last; i++) {
        vn_model_data *model = vn_set_model(set, i);
        for (uint32_t object = 0; vn_kernel_of(model) && object < model->objects.count; object++) {
            if (!motion_of(model, object))
                continue;
            VN_TRY(name_body(set, model, object, err));
            VN_TRY(size_body(set, shapes, vn_body_of(model, object), err));
        }
    }
    for (size_t i = 0; i < shapes->count; i++)
        VN_TRY(mount_shape(set, shapes, shapes->items[i], err));
    return VN_OK;
}

/* DELTET/DELTA_AT has TAI - UTC, and the midnight from which that holds, in turn. */
static vn_status compare_leap_seconds(const vn_kernel_set *set, vn_model_data *model, vn_error *err)
{
    const double lead_of_tt = 32.184;
    for (int index = 0;; index += 2) {
        vn_spice_request entry = {VN_SPICE_VALUES, "DELTET/DELTA_AT", .index = index};
        if (vn_ask_kernels(set, &entry, NULL) != VN_OK || entry.count < 2)
            return VN_OK;
        double noon = entry.state[1] + 43200;
        vn_time time = vn_time_of_spice(noon + entry.state[0] + lead_of_tt);
        double difference = round(vn_utc_seconds(time) - noon);
        char text[VN_TIME_TEXT_SIZE];
        if (difference != 0 && fabs(difference) < 1000)
            return vn_model_warn(model, err, "leap_seconds_differ",
                                 "from %.10s its leap seconds differ by %+.0f s from the built-in "
                                 "ones, by which UTC is still read and written; a time that ends "
                                 "in TDB is not affected",
                                 vn_time_format(time, true, text), difference);
    }
}

static vn_status settle(const vn_kernel_set *set, vn_model_data *model, vn_error *err)
{
    bool has_kernels = false;
    for (size_t i = 0; vn_set_model(set, i); i++)
        has_kernels |= vn_kernel_of(vn_set_model(set, i)) != NULL;
    if (!has_kernels)
        return VN_OK;
    VN_TRY(vn_ask_kernels(set, &(vn_spice_request){VN_SPICE_LOAD}, err));
    if (vn_kernel_of(model))
        VN_TRY(add_bodies(set, model, err));
    if (vn_kernel_of(model) && vn_kernel_of(model)->has_leap_seconds)
        VN_TRY(compare_leap_seconds(set, model, err));
    shape_list shapes = {0};
    vn_status status = describe_bodies(set, &shapes, err);
    vn_free(&set->scene->host.mem, shapes.items);
    return status;
}

vn_status vn_settle_kernels(const vn_scene *scene, vn_model_data *const *incoming, size_t count,
                            vn_error *err)
{
    vn_model_data *model = incoming[count - 1];
    if (!vn_kernel_of(model) && !(model->provenance->shape.share > 0))
        return VN_OK;
    vn_status status = settle(&(vn_kernel_set){scene, incoming, count}, model, err);
    if (status && err && !strstr(err->message, model->provenance->path))
        vn_error_prefix(err, "%s", model->provenance->path);
    return status;
}

vn_model_data *vn_take_listed_shape(vn_model_data *model)
{
    vn_kernel *kernel = vn_kernel_of(model);
    if (!kernel || !kernel->shapes.count)
        return NULL;
    vn_model_data **shapes = kernel->shapes.items, *first = shapes[0];
    kernel->shapes.count--;
    memmove(shapes, shapes + 1, kernel->shapes.count * sizeof(vn_model_data *));
    return first;
}
