/* The sky's part of a saved scene. Built-in bodies are written out too, so that a saved view stays
   the same when a later release improves their figures. */
#include "io/sky/sky_files.h"
#include "io/text/json_writer.h"
#include "scene/provenance.h"
#include "sky/sky.h"
#include "sky/theory.h"

static json_t *elements_of(const vn_elements *e)
{
    return json_pack("{sfsfsfsfsf}", "a", e->a, "e", e->e, "i", e->i, "node", e->node, "periapsis",
                     e->periapsis);
}

static void put_motion(vn_writer *w, json_t *entry, const vn_body_data *body)
{
    const vn_orbit *orbit = body->given.orbit;
    const vn_spin *spin = body->given.spin;
    if (orbit) {
        json_t *into = vn_put(w, entry, "orbit", elements_of(&orbit->elements));
        vn_put(w, into, "mean_anomaly", json_real(orbit->mean_anomaly));
        vn_put(w, into, "period", json_real(orbit->period));
        vn_put(w, into, "rates", elements_of(&orbit->rates));
        vn_put(w, into, "epoch", vn_json_time(orbit->epoch));
        vn_put(w, into, "rotate", vn_json_numbers(orbit->plane, 9));
        if (body->theory)
            vn_put(w, into, "theory", json_string(vn_theory_name(body->theory)));
    }
    if (spin)
        vn_put(w, entry, "spin",
               json_pack("{sososfsfsososs*}", "pole", vn_json_numbers(spin->pole, 2), "pole_rates",
                         vn_json_numbers(spin->pole_rates, 2), "meridian", spin->meridian, "rate",
                         spin->rate, "epoch", vn_json_time(spin->epoch), "rotate",
                         vn_json_numbers(spin->axes, 9), "theory",
                         body->turns_as_earth ? "Earth" : NULL));
    if (body->files[VN_TRAJECTORY_FILE])
        vn_put(w, entry, "trajectory", vn_json_path(w, body->files[VN_TRAJECTORY_FILE]));
}

static void put_surface(vn_writer *w, json_t *entry, const vn_body_data *body)
{
    const vn_body *given = &body->given;
    const vn_terrain *terrain = &body->relief.given;
    const char *map = body->files[VN_MAP_FILE];
    if (map)
        vn_put(w, entry, "map", *map ? vn_json_path(w, map) : json_string(VN_BUILT_IN));
    if (body->relief.wanted) {
        json_t *into = vn_put(w, entry, "terrain",
                              json_pack("{sfsfsf}", "left", terrain->left, "noise", terrain->noise,
                                        "seed", (double)terrain->seed));
        if (body->files[VN_ELEVATION_FILE])
            vn_put(w, into, "elevation", vn_json_path(w, body->files[VN_ELEVATION_FILE]));
    }
    if (given->air_height > 0)
        vn_put(w, entry, "atmosphere",
               json_pack("{sfsfso}", "height", given->air_height, "depth", given->air_depth,
                         "color", vn_json_color(given->air_color)));
    json_t *rings = NULL;
    for (const vn_ring *ring = given->rings; ring < given->rings + VN_MAX_RINGS; ring++) {
        if (ring->opacity == 0)
            continue;
        rings = rings ? rings : vn_put(w, entry, "rings", json_array());
        vn_put_item(w, rings,
                    json_pack("{sfsfsf}", "inner", ring->inner, "outer", ring->outer, "opacity",
                              ring->opacity));
        vn_put(w, entry, "ring_color", vn_json_color(given->ring_color));
    }
}

/* `origin` is that of the file's bodies, which another model's must be brought to. */
static void put_body(vn_writer *w, json_t *entry, const vn_model_data *model, size_t object,
                     const vn_pos *origin)
{
    const vn_body_data *body = vn_body_of(model, object);
    const vn_body *given = &body->given;
    vn_pos position = given->position;
    vn_put(w, entry, "name", json_string(model->objects.items[object].name));
    if (given->parent) {
        vn_put(w, entry, "parent", json_string(given->parent));
    } else {
        w->failed |= vn_pos_add(&position, &model->position, &position, NULL) != VN_OK;
        w->failed |= vn_pos_subtract(&position, origin, &position, NULL) != VN_OK;
    }
    vn_put(w, entry, "position", vn_json_position(&position));
    vn_put(w, entry, "radii", vn_json_numbers(given->radii, 3));
    vn_put(w, entry, "color", vn_json_color(given->color));
    vn_put(w, entry, given->flags & VN_BODY_STAR ? "magnitude" : "albedo",
           json_real(given->flags & VN_BODY_STAR ? given->magnitude : given->albedo));
    if (given->flags & VN_BODY_TRACED)
        vn_put(w, entry, "trace", vn_json_color(given->trace_color));
    if (model->hidden || model->objects.items[object].hidden)
        vn_put(w, entry, "visible", json_false());
    if (model->objects.items[object].highlighted)
        vn_put(w, entry, "highlight", json_true());
    put_motion(w, entry, body);
    put_surface(w, entry, body);
}

static void put_flight(vn_writer *w, json_t *root, const vn_sky *sky)
{
    json_t *keys = sky->flight.count ? vn_put(w, root, "flight", json_array()) : NULL;
    for (size_t i = 0; i < sky->flight.count; i++) {
        const vn_flight_key *key = &sky->flight.items[i].given;
        json_t *entry = vn_put_item(
            w, keys,
            json_pack("{sfsososfsoss*ss*}", "at", key->at, "eye", vn_json_position(&key->eye),
                      "target", vn_json_position(&key->target), "fov", key->fov, "up",
                      vn_json_numbers(key->up, 3), "look_at", key->look_at, "behind", key->behind));
        if (key->time)
            vn_put(w, entry, "time", vn_json_time(sky->flight.items[i].time));
    }
}

static void put_stars(vn_writer *w, json_t *root, const vn_model_data *model)
{
    const char *path = model->provenance->path;
    if (!model->hidden)
        vn_put(w, root, "stars", path ? vn_json_path(w, path) : json_string(VN_BUILT_IN));
}

static void put_bodies(vn_writer *w, json_t *root, const vn_model_data *model, const vn_pos *origin)
{
    json_t *bodies = json_object_get(root, "bodies");
    if (!bodies && model->objects.count)
        bodies = vn_put(w, root, "bodies", json_array());
    for (size_t object = 0; object < model->objects.count; object++)
        if (vn_body_of(model, object))
            put_body(w, vn_put_item(w, bodies, json_object()), model, object, origin);
}

void vn_put_sky(vn_writer *w, json_t *root, const vn_scene *scene)
{
    const vn_pos *origin = NULL; /* that of the first model with bodies */
    for (size_t i = 0; i < scene->models.count; i++) {
        const vn_model_data *model = scene->models.items[i];
        const char *format = model->provenance->format;
        if (model->provenance->is_mission)
            continue; /* it is saved as a model, by its path */
        if (!origin && model->has_bodies)
            origin = &model->position;
        if (format && strcmp(format, "stars") == 0)
            put_stars(w, root, model);
        else if (model->has_bodies)
            put_bodies(w, root, model, origin);
    }
    if (origin)
        vn_put(w, root, "origin", vn_json_position(origin));
    const vn_sky *sky = vn_sky_of(scene);
    if (!sky)
        return;
    if (sky->time.seconds || sky->time.fraction > 0)
        vn_put(w, root, "time", vn_json_time(sky->time));
    if (sky->frame)
        vn_put(w, root, "frame", json_string(sky->frame));
    if (sky->ecliptic)
        vn_put(w, root, "axes", json_string("ecliptic"));
    if (sky->unlabelled)
        vn_put(w, root, "labels", json_false());
    if (sky->untraced)
        vn_put(w, root, "traces", json_false());
    put_flight(w, root, sky);
    vn_put_craft(w, root, scene);
}
