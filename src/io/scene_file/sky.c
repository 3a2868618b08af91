/* What a scene file says of the sky: bodies and stars, time and frame, sites, and a flight. Bodies
   and stars become two models of their own. The rest waits in the reading until all of the file is
   good. */
#include "io/scene_file/reading.h"
#include "io/source/references.h"
#include "scene/provenance.h"
#include "sky/missions/craft.h"
#include "sky/site.h"
#include "space/ellipsoid.h"

static vn_status read_key(vn_scene_reading *r, const vn_entry *entry)
{
    vn_key key = {VN_INIT(vn_flight_key, .at = (double)r->flight.count)};
    vn_flight_key *given = &key.given;
    vn_vec3 from = vn_vec(0.4, -0.7, 0.6);
    double distance = 0;
    VN_TRY(vn_entry_numbers(entry, "at", &given->at, 1));
    VN_TRY(vn_entry_text(entry, "look_at", &given->look_at));
    VN_TRY(vn_entry_text(entry, "behind", &given->behind));
    VN_TRY(vn_entry_position(entry, "target", &given->target));
    VN_TRY(vn_entry_numbers(entry, "from", from.at, 3));
    VN_TRY(vn_entry_require(entry, vn_entry_has(entry, "distance") ? "distance" : "eye"));
    VN_TRY(vn_entry_numbers(entry, "distance", &distance, 1));
    given->eye = given->target;
    VN_TRY(vn_pos_offset(&given->eye, vn_scale(vn_unit(from), distance).at, entry->err));
    VN_TRY(vn_entry_position(entry, "eye", &given->eye));
    VN_TRY(vn_entry_numbers(entry, "up", given->up, 3));
    VN_TRY(vn_entry_numbers(entry, "fov", &given->fov, 1));
    VN_TRY(vn_entry_time(entry, "time", &key.time));
    given->time = vn_entry_has(entry, "time") ? &r->time : NULL;
    if (!given->look_at) {
        VN_TRY(vn_pos_add(&given->eye, &r->options->translate, &given->eye, entry->err));
        VN_TRY(vn_pos_add(&given->target, &r->options->translate, &given->target, entry->err));
    }
    const vn_key *previous = vn_last(&r->flight);
    vn_error cause;
    vn_status refusal = vn_check_flight_key(given, previous ? &previous->given : NULL, &cause);
    if (refusal)
        return vn_entry_fail(entry, "at", cause.message);
    return vn_push(&r->scene->host.mem, &r->flight, key) ? VN_OK : vn_fail_memory(entry->err);
}

static vn_status read_settings(vn_scene_reading *r)
{
    const vn_entry *root = &r->root;
    const vn_sky *sky = vn_sky_of(r->scene);
    const char *axes = NULL, *frame = NULL;
    r->sky = (vn_sky_file){r->scene, r->input};
    r->labels = !sky || !sky->unlabelled;
    r->traces = !sky || !sky->untraced;
    r->sight_flags = sky ? sky->sight_flags : 0;
    r->has_time = vn_entry_has(root, "time") || vn_entry_has(root, "epoch");
    VN_TRY(vn_entry_flag(root, "solar_system", &r->sky.built_in));
    VN_TRY(vn_entry_flag(root, "labels", &r->labels));
    VN_TRY(vn_entry_flag(root, "traces", &r->traces));
    VN_TRY(vn_entry_time(root, "epoch", &r->sky.epoch));
    r->time = r->sky.epoch;
    VN_TRY(vn_entry_time(root, "time", &r->time));
    VN_TRY(vn_entry_position(root, "origin", &r->origin));
    VN_TRY(vn_pos_add(&r->origin, &r->options->translate, &r->origin, root->err));
    VN_TRY(vn_entry_text(root, "axes", &axes));
    if (axes && strcmp(axes, "ecliptic") != 0 && strcmp(axes, "equatorial") != 0)
        return vn_entry_fail(root, "axes", "ecliptic or equatorial is expected");
    r->sky.ecliptic =
        r->sky.built_in || (axes ? strcmp(axes, "ecliptic") == 0 : sky && sky->ecliptic);
    VN_TRY(vn_entry_text(root, "frame", &frame));
    if (!frame)
        return VN_OK;
    r->frame = vn_copy_text(&r->scene->host.mem, frame);
    return r->frame ? VN_OK : vn_fail_memory(root->err);
}

static vn_status read_bodies(vn_scene_reading *r)
{
    const vn_host *host = &r->scene->host;
    if (r->sky.built_in)
        VN_TRY(vn_include_solar_system(r->root.json, r->root.err));
    if (!vn_entry_has(&r->root, "bodies"))
        return VN_OK;
    vn_model_data *model = r->bodies = vn_model_new(host);
    if (!model)
        return vn_fail_memory(r->root.err);
    model->name = vn_copy_text(&host->mem, "bodies");
    model->provenance->path = vn_copy_text(&host->mem, r->input->name);
    if (!model->name || !model->provenance->path)
        return vn_fail_memory(r->root.err);
    model->provenance->format = "bodies";
    model->position = r->origin;
    VN_TRY(vn_note_input(model, r->input, r->root.err));
    return vn_read_bodies(&r->root, &r->sky, model);
}

static vn_status read_stars(vn_scene_reading *r)
{
    const char *name = NULL;
    VN_TRY(vn_entry_text(&r->root, "stars", &name));
    if (!name && !r->sky.built_in)
        return VN_OK;
    vn_input *catalogue = NULL;
    if (name && strcmp(name, VN_BUILT_IN) != 0)
        VN_TRY(vn_open_named_reference(r->input, name, &catalogue, r->root.err));
    vn_mat3 from_equator = r->sky.ecliptic ? vn_equator_to_ecliptic() : vn_identity();
    vn_status status =
        vn_read_star_model(&r->scene->host, catalogue, from_equator, &r->stars, r->root.err);
    vn_input_release(catalogue);
    if (!status)
        r->stars->position = r->origin;
    return status;
}

vn_status vn_read_sky(vn_scene_reading *r)
{
    size_t keys;
    VN_TRY(read_settings(r));
    VN_TRY(read_bodies(r));
    VN_TRY(read_stars(r));
    VN_TRY(vn_read_craft(r));
    VN_TRY(vn_entry_count(&r->root, "flight", &keys));
    for (size_t i = 0; i < keys; i++) {
        vn_entry entry;
        VN_TRY(vn_entry_child(&r->root, "flight", i,
                              "at look_at behind target eye distance from up fov time ", &entry));
        VN_TRY(read_key(r, &entry));
    }
    return VN_OK;
}

static vn_status read_site(const vn_scene_reading *r, const vn_entry *entry, vn_model_data *model)
{
    vn_site site = {.body = "Earth"};
    vn_pos origin;
    VN_TRY(vn_entry_text(entry, "body", &site.body));
    VN_TRY(vn_entry_require(entry, "latitude"));
    VN_TRY(vn_entry_require(entry, "longitude"));
    VN_TRY(vn_entry_numbers(entry, "latitude", &site.latitude, 1));
    VN_TRY(vn_entry_numbers(entry, "longitude", &site.longitude, 1));
    VN_TRY(vn_entry_numbers(entry, "height", &site.height, 1));
    VN_TRY(vn_entry_position(entry, "origin", &origin));
    if (vn_entry_has(entry, "origin")) {
        VN_TRY(vn_pos_add(&origin, &r->options->translate, &origin, entry->err));
        site.origin = &origin;
    }
    const vn_body_data *body = vn_known_body(r->scene, r->bodies, site.body, strlen(site.body));
    vn_error cause;
    if (!body)
        return vn_entry_fail(entry, "body", "the scene has no such body");
    vn_status refusal = vn_model_stand_at(model, &site, body->relief.radii, &cause);
    return refusal ? vn_entry_fail(entry, "body", cause.message) : VN_OK;
}

vn_status vn_read_mount(const vn_scene_reading *r, const vn_entry *entry, vn_model_data *model)
{
    const char *frame = NULL;
    vn_entry site;
    VN_TRY(vn_entry_child(entry, "site", VN_NOT_IN_ARRAY, "body latitude longitude height origin ",
                          &site));
    VN_TRY(vn_entry_text(entry, "frame", &frame));
    if (site.json)
        return frame ? vn_entry_fail(entry, "frame", "give either frame or site")
                     : read_site(r, &site, model);
    if (!frame)
        return VN_OK;
    /* Its body has moved already. */
    VN_TRY(vn_pos_subtract(&model->position, &r->options->translate, &model->position, entry->err));
    return vn_model_set_mount(model, frame, "", entry->err);
}

static bool names_body(const vn_scene_reading *r, const char *frame)
{
    size_t length = vn_body_name_length(frame);
    int64_t number = vn_number_in_name(frame, length);
    for (size_t i = 0; i < r->models.count; i++) {
        const vn_model_data *model = r->models.items[i];
        if (vn_model_find_body(model, frame, length) != VN_NONE ||
            (number && vn_model_find_number(model, number) != VN_NONE))
            return true;
    }
    return vn_look_up_body(r->scene, frame, length).body != NULL;
}

vn_status vn_check_mounts(const vn_scene_reading *r)
{
    const json_t *entries = json_object_get(r->root.json, "models");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const char *frame = json_string_value(json_object_get(json_array_get(entries, i), "frame"));
        if (frame && !names_body(r, frame))
            return vn_fail(r->root.err, VN_BAD_FILE,
                           "models[%zu].frame: BODY or BODY:fixed is expected", i);
    }
    return VN_OK;
}

/* Points a key's name, unless it is NULL, at a copy. False without memory. */
static bool keep_name(vn_scene_reading *r, const char **name)
{
    if (!*name)
        return true;
    if (!vn_push_text(&r->scene->host.mem, &r->flight_names, *name))
        return false;
    *name = r->flight_names.items[r->flight_names.count - 1];
    return true;
}

vn_status vn_make_room_for_sky(vn_scene_reading *r, vn_sky **sky, vn_error *err)
{
    const vn_allocator *mem = &r->scene->host.mem;
    VN_TRY(vn_scene_sky(r->scene, sky, err));
    for (size_t i = 0; i < r->flight.count; i++) {
        vn_flight_key *key = &r->flight.items[i].given;
        if (!keep_name(r, &key->look_at) || !keep_name(r, &key->behind))
            return vn_fail_memory(err);
    }
    if (r->craft.count && !vn_reserve(mem, &(*sky)->craft, (*sky)->craft.count + r->craft.count))
        return vn_fail_memory(err);
    return vn_reserve(mem, &(*sky)->flight, r->flight.count) ? VN_OK : vn_fail_memory(err);
}

/* Nothing is evaluated yet: the caller may still set a time that a trajectory covers. */
void vn_apply_sky(vn_scene_reading *r, vn_sky *sky)
{
    sky->ecliptic = r->sky.ecliptic;
    sky->unlabelled = !r->labels;
    sky->untraced = !r->traces;
    sky->sight_flags = r->sight_flags;
    if (r->sets_rider)
        sky->rider = r->rider;
    sky->time = r->has_time ? r->time : sky->time;
    sky->current = false;
    if (r->frame) {
        vn_free(&r->scene->host.mem, sky->frame);
        sky->frame = r->frame;
        r->frame = NULL;
    }
    for (size_t i = 0; i < r->craft.count; i++)
        vn_sky_set_craft(sky, &r->craft.items[i]);
    if (r->flight.count)
        vn_sky_clear_flight(sky);
    for (size_t i = 0; i < r->flight.count; i++)
        sky->flight.items[sky->flight.count++] = r->flight.items[i];
    r->flight_names.count = 0;
}
