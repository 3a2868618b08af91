/* A scene file's `craft`, read and written: pointing rules, instruments, paths, ground tracks and
   cones. Also the keys by which its camera rides with one. */
#include "sky/missions/craft.h"
#include "io/scene_file/reading.h"
#include "io/text/json_writer.h"

#include <vernier/missions.h>

enum { MOST_CRAFT = 256 };
#define LONGEST_GUIDE 1e10 /* seconds */

static const struct {
    const char *axis, *target;
} aim_keys[] = {{"axis", "at"}, {"second_axis", "toward"}};

static const struct {
    const char *key, *frame_key, *known;
    uint32_t color;
} guide_keys[VN_GUIDE_KINDS] = {
    [VN_PATH] = {"path", "frame", "frame before after color ", 0x7fd4ff},
    [VN_GROUND_TRACK] = {"ground_track", "on", "on before after color ", 0xffd24d},
    [VN_CONE] = {"cone", "on", "on axis angle instrument color ", 0xff7a59},
};

static vn_status read_name(const vn_entry *entry, const char *key, char name[VN_CRAFT_NAME_SIZE])
{
    const char *text = "";
    VN_TRY(vn_entry_text(entry, key, &text));
    if (strlen(text) >= VN_CRAFT_NAME_SIZE)
        return vn_entry_fail(entry, key, "a name of at most 127 bytes is expected");
    memcpy(name, text, strlen(text) + 1);
    return VN_OK;
}

static vn_status read_axis(const vn_entry *entry, const char *key, vn_vec3 *axis)
{
    VN_TRY(vn_entry_require(entry, key));
    VN_TRY(vn_entry_numbers(entry, key, axis->at, 3));
    if (!vn_within(*axis, 1e30) || vn_largest(*axis) < 1e-30)
        return vn_entry_fail(entry, key, "a direction is expected");
    return VN_OK;
}

static vn_status read_pointing(const vn_entry *craft, vn_aim aims[2])
{
    vn_entry entry;
    VN_TRY(
        vn_entry_child(craft, "pointing", VN_NOT_IN_ARRAY, "axis at second_axis toward ", &entry));
    bool has_second = vn_entry_has(&entry, "second_axis") || vn_entry_has(&entry, "toward");
    for (size_t i = 0; entry.json && i < (has_second ? 2 : 1); i++) {
        VN_TRY(read_axis(&entry, aim_keys[i].axis, &aims[i].axis));
        VN_TRY(vn_entry_require(&entry, aim_keys[i].target));
        VN_TRY(read_name(&entry, aim_keys[i].target, aims[i].target));
    }
    if (has_second && vn_length(vn_cross(vn_unit(aims[0].axis), vn_unit(aims[1].axis))) < 1e-3)
        return vn_entry_fail(&entry, "second_axis", "it must not lie along the first");
    return VN_OK;
}

static vn_status read_seconds(const vn_entry *entry, const char *key, double *seconds)
{
    VN_TRY(vn_entry_numbers(entry, key, seconds, 1));
    bool is_usable = *seconds >= 0 && *seconds <= LONGEST_GUIDE;
    return is_usable ? VN_OK : vn_entry_fail(entry, key, "seconds from 0 to 1e10 are expected");
}

static vn_status read_guide(const vn_entry *craft, vn_guide_kind kind, vn_guide *guide)
{
    vn_entry entry;
    VN_TRY(vn_entry_child(craft, guide_keys[kind].key, VN_NOT_IN_ARRAY, guide_keys[kind].known,
                          &entry));
    if (!entry.json)
        return VN_OK;
    *guide = (vn_guide){true, guide_keys[kind].color, .before = 3600, .after = 3600};
    VN_TRY(vn_entry_color(&entry, "color", &guide->color));
    VN_TRY(read_name(&entry, guide_keys[kind].frame_key, guide->frame));
    if (kind != VN_CONE) {
        VN_TRY(read_seconds(&entry, "before", &guide->before));
        return read_seconds(&entry, "after", &guide->after);
    }
    VN_TRY(read_name(&entry, "instrument", guide->instrument));
    if (*guide->instrument)
        return VN_OK;
    VN_TRY(read_axis(&entry, "axis", &guide->axis));
    VN_TRY(vn_entry_numbers(&entry, "angle", &guide->angle, 1));
    if (!(guide->angle > 0 && guide->angle <= 90))
        return vn_entry_fail(&entry, "angle", "degrees above 0 and up to 90 are expected");
    return VN_OK;
}

/* One angle stands for both. */
static vn_status read_field(const vn_entry *entry, vn_instrument *instrument)
{
    double *fov = instrument->fov;
    bool is_square = !json_is_array(json_object_get(entry->json, "fov"));
    VN_TRY(read_axis(entry, "axis", &instrument->axis));
    VN_TRY(vn_entry_require(entry, "fov"));
    VN_TRY(vn_entry_numbers(entry, "fov", fov, is_square ? 1 : 2));
    if (is_square)
        fov[1] = fov[0];
    if (!(fov[0] >= 1e-9 && fov[1] >= 1e-9 && fov[0] < 180 && fov[1] < 180))
        return vn_entry_fail(entry, "fov", "degrees between 0 and 180 are expected");
    vn_vec3 across = vn_cross(vn_unit(instrument->axis), vn_unit(instrument->up));
    if (vn_entry_has(entry, "up") && vn_length(across) < 1e-3)
        return vn_entry_fail(entry, "up", "it must not lie along the axis");
    return VN_OK;
}

static vn_status read_instruments(const vn_entry *parent, vn_craft *craft)
{
    VN_TRY(vn_entry_count(parent, "instruments", &craft->instrument_count));
    if (craft->instrument_count > VN_MOST_INSTRUMENTS)
        return vn_entry_fail(parent, "instruments", "a craft can list at most 8");
    for (size_t i = 0; i < craft->instrument_count; i++) {
        vn_instrument *instrument = &craft->instruments[i];
        vn_entry entry;
        VN_TRY(vn_entry_child(parent, "instruments", i, "name axis up fov position ", &entry));
        VN_TRY(vn_entry_require(&entry, "name"));
        VN_TRY(read_name(&entry, "name", instrument->name));
        if (vn_entry_has(&entry, "up"))
            VN_TRY(read_axis(&entry, "up", &instrument->up));
        if (vn_entry_has(&entry, "axis") || vn_entry_has(&entry, "fov"))
            VN_TRY(read_field(&entry, instrument));
        instrument->has_position = vn_entry_has(&entry, "position");
        VN_TRY(vn_entry_numbers(&entry, "position", instrument->position.at, 3));
    }
    return VN_OK;
}

static vn_status read_sight_flag(const vn_entry *camera, const char *key, uint64_t flag,
                                 uint64_t *flags)
{
    bool is_set = *flags & flag;
    VN_TRY(vn_entry_flag(camera, key, &is_set));
    *flags = is_set ? *flags | flag : *flags & ~flag;
    return VN_OK;
}

vn_status vn_read_ride(vn_scene_reading *r, const vn_entry *camera)
{
    vn_rider *rider = &r->rider;
    VN_TRY(read_sight_flag(camera, "light_time", VN_SIGHT_LIGHT_TIME, &r->sight_flags));
    VN_TRY(read_sight_flag(camera, "aberration", VN_SIGHT_ABERRATION, &r->sight_flags));
    VN_TRY(read_name(camera, "through", rider->instrument));
    VN_TRY(read_name(camera, "look_at", rider->subject));
    VN_TRY(read_name(camera, "behind", rider->behind));
    VN_TRY(vn_entry_numbers(camera, "distance", &rider->distance, 1));
    VN_TRY(vn_entry_numbers(camera, "up", rider->up.at, 3));
    if (*rider->instrument && *rider->subject)
        return vn_entry_fail(camera, "look_at", "give either through or look_at");
    if (vn_entry_has(camera, "behind") || vn_entry_has(camera, "distance"))
        VN_TRY(vn_entry_require(camera, "look_at"));
    if (vn_entry_has(camera, "distance") && !(rider->distance > 0))
        return vn_entry_fail(camera, "distance", "it must be above 0");
    rider->fov = *rider->instrument ? r->fov : 0;
    r->sets_rider = *rider->instrument || *rider->subject || vn_entry_has(camera, "eye") ||
                    vn_entry_has(camera, "target");
    return VN_OK;
}

vn_status vn_read_craft(vn_scene_reading *r)
{
    size_t count;
    VN_TRY(vn_entry_count(&r->root, "craft", &count));
    const vn_sky *sky = vn_sky_of(r->scene);
    if (count + (sky ? sky->craft.count : 0) > MOST_CRAFT)
        return vn_entry_fail(&r->root, "craft", "a scene can have at most 256");
    for (size_t i = 0; i < count; i++) {
        vn_entry entry;
        vn_craft craft = {0};
        VN_TRY(vn_entry_child(&r->root, "craft", i,
                              "name pointing instruments path ground_track cone ", &entry));
        VN_TRY(vn_entry_require(&entry, "name"));
        VN_TRY(read_name(&entry, "name", craft.name));
        VN_TRY(read_pointing(&entry, craft.aims));
        VN_TRY(read_instruments(&entry, &craft));
        for (vn_guide_kind kind = 0; kind < VN_GUIDE_KINDS; kind++)
            VN_TRY(read_guide(&entry, kind, &craft.guides[kind]));
        if (!vn_push(&r->scene->host.mem, &r->craft, craft))
            return vn_fail_memory(entry.err);
    }
    return VN_OK;
}

static void put_guide(vn_writer *w, json_t *craft, vn_guide_kind kind, const vn_guide *guide)
{
    json_t *entry = vn_put(w, craft, guide_keys[kind].key, json_object());
    vn_put(w, entry, "color", vn_json_color(guide->color));
    if (*guide->frame)
        vn_put(w, entry, guide_keys[kind].frame_key, json_string(guide->frame));
    if (*guide->instrument) {
        vn_put(w, entry, "instrument", json_string(guide->instrument));
    } else if (kind == VN_CONE) {
        vn_put(w, entry, "axis", vn_json_numbers(guide->axis.at, 3));
        vn_put(w, entry, "angle", json_real(guide->angle));
    } else {
        vn_put(w, entry, "before", json_real(guide->before));
        vn_put(w, entry, "after", json_real(guide->after));
    }
}

static void put_instrument(vn_writer *w, json_t *list, const vn_instrument *instrument)
{
    json_t *entry = vn_put_item(w, list, json_pack("{ss}", "name", instrument->name));
    if (vn_largest(instrument->axis) > 0) {
        vn_put(w, entry, "axis", vn_json_numbers(instrument->axis.at, 3));
        vn_put(w, entry, "fov", vn_json_numbers(instrument->fov, 2));
    }
    if (vn_largest(instrument->up) > 0)
        vn_put(w, entry, "up", vn_json_numbers(instrument->up.at, 3));
    if (instrument->has_position)
        vn_put(w, entry, "position", vn_json_numbers(instrument->position.at, 3));
}

void vn_put_ride(vn_writer *w, json_t *camera, const vn_scene *scene)
{
    const vn_sky *sky = vn_sky_of(scene);
    if (!sky)
        return;
    const vn_rider *rider = &sky->rider;
    if (sky->sight_flags & VN_SIGHT_LIGHT_TIME)
        vn_put(w, camera, "light_time", json_true());
    if (sky->sight_flags & VN_SIGHT_ABERRATION)
        vn_put(w, camera, "aberration", json_true());
    if (*rider->instrument) {
        vn_put(w, camera, "through", json_string(rider->instrument));
        if (rider->fov == 0) /* the instrument's own */
            json_object_del(camera, "fov");
    } else if (*rider->subject) {
        vn_put(w, camera, "look_at", json_string(rider->subject));
        if (*rider->behind)
            vn_put(w, camera, "behind", json_string(rider->behind));
        if (rider->distance > 0)
            vn_put(w, camera, "distance", json_real(rider->distance));
        if (vn_largest(rider->up) == 0) /* the ride's own, which changes with time */
            json_object_del(camera, "up");
    }
}

void vn_put_craft(vn_writer *w, json_t *root, const vn_scene *scene)
{
    const vn_sky *sky = vn_sky_of(scene);
    json_t *list = sky->craft.count ? vn_put(w, root, "craft", json_array()) : NULL;
    for (size_t i = 0; i < sky->craft.count; i++) {
        const vn_craft *craft = &sky->craft.items[i];
        json_t *entry = vn_put_item(w, list, json_pack("{ss}", "name", craft->name)),
               *pointing = NULL;
        for (size_t aim = 0; aim < 2 && vn_largest(craft->aims[aim].axis) > 0; aim++) {
            pointing = pointing ? pointing : vn_put(w, entry, "pointing", json_object());
            vn_put(w, pointing, aim_keys[aim].axis, vn_json_numbers(craft->aims[aim].axis.at, 3));
            vn_put(w, pointing, aim_keys[aim].target, json_string(craft->aims[aim].target));
        }
        json_t *instruments =
            craft->instrument_count ? vn_put(w, entry, "instruments", json_array()) : NULL;
        for (size_t k = 0; k < craft->instrument_count; k++)
            put_instrument(w, instruments, &craft->instruments[k]);
        for (vn_guide_kind kind = 0; kind < VN_GUIDE_KINDS; kind++)
            if (craft->guides[kind].is_drawn)
                put_guide(w, entry, kind, &craft->guides[kind]);
    }
}
