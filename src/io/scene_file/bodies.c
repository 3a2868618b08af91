/* A scene file's bodies: each one's looks, orbit or trajectory, spin, map and terrain. A parent may
   come later in the file than its child, so families are checked when all have been read. */
#include "base/text.h"
#include "io/sky/sky_files.h"
#include "io/source/references.h"
#include "scene/provenance.h"
#include "sky/theory.h"
#include "space/ellipsoid.h"

enum { MOST_BODIES = 10000, DEEPEST_FAMILY = 16 };

typedef struct {
    const vn_sky_file *file;
    vn_model_data *model;
    vn_mat3 from_equator;
    vn_body body;
    vn_orbit orbit;
    const vn_theory *theory;
    vn_spin spin;
    bool turns_as_earth;
    vn_trajectory trajectory;
    vn_input *trajectory_file;
} reading;

vn_status vn_entry_time(const vn_entry *entry, const char *key, vn_time *time)
{
    const char *text = NULL;
    vn_error cause;
    VN_TRY(vn_entry_text(entry, key, &text));
    vn_status refusal = text ? vn_time_parse(text, time, &cause) : VN_OK;
    return refusal ? vn_entry_fail(entry, key, cause.message) : VN_OK;
}

vn_body_data *vn_known_body(const vn_scene *scene, const vn_model_data *model, const char *name,
                            size_t length)
{
    for (size_t i = 0; i < scene->models.count + (model != NULL); i++) {
        const vn_model_data *holder = i < scene->models.count ? scene->models.items[i] : model;
        uint32_t found = vn_model_find_body(holder, name, length);
        if (found != VN_NONE)
            return vn_body_of(holder, found);
    }
    return NULL;
}

static vn_status read_elements(const vn_entry *entry, vn_elements *out)
{
    VN_TRY(vn_entry_numbers(entry, "a", &out->a, 1));
    VN_TRY(vn_entry_numbers(entry, "e", &out->e, 1));
    VN_TRY(vn_entry_numbers(entry, "i", &out->i, 1));
    VN_TRY(vn_entry_numbers(entry, "node", &out->node, 1));
    return vn_entry_numbers(entry, "periapsis", &out->periapsis, 1);
}

static vn_status read_theory(reading *r, const vn_entry *orbit)
{
    const char *name = NULL;
    VN_TRY(vn_entry_text(orbit, "theory", &name));
    r->theory = name ? vn_theory_named(name) : NULL;
    if (name && !r->theory)
        return vn_entry_fail(orbit, "theory",
                             "a planet, Pluto, Moon, Io, Europa, Ganymede, Callisto or Titan is "
                             "expected");
    return VN_OK;
}

static vn_status read_orbit(reading *r, const vn_entry *body)
{
    vn_entry entry, rates;
    VN_TRY(vn_entry_child(
        body, "orbit", VN_NOT_IN_ARRAY,
        "parent a e i node periapsis mean_anomaly period gm epoch pole rotate rates theory ",
        &entry));
    if (!entry.json)
        return VN_OK;
    vn_orbit *orbit = &r->orbit;
    double gm = 0, pole[2];
    *orbit = VN_INIT(vn_orbit, .epoch = r->file->epoch);
    r->body.orbit = orbit;
    VN_TRY(vn_entry_require(&entry, "a"));
    VN_TRY(vn_entry_require(&entry, vn_entry_has(&entry, "gm") ? "gm" : "period"));
    VN_TRY(vn_entry_text(&entry, "parent", &r->body.parent));
    VN_TRY(read_theory(r, &entry));
    VN_TRY(read_elements(&entry, &orbit->elements));
    VN_TRY(vn_entry_child(&entry, "rates", VN_NOT_IN_ARRAY, "a e i node periapsis ", &rates));
    VN_TRY(read_elements(&rates, &orbit->rates));
    VN_TRY(vn_entry_numbers(&entry, "mean_anomaly", &orbit->mean_anomaly, 1));
    VN_TRY(vn_entry_numbers(&entry, "gm", &gm, 1));
    orbit->period = 2 * VN_PI * sqrt(pow(fabs(orbit->elements.a), 3) / gm);
    VN_TRY(vn_entry_numbers(&entry, "period", &orbit->period, 1));
    VN_TRY(vn_entry_numbers(&entry, "pole", pole, 2));
    if (vn_entry_has(&entry, "pole"))
        vn_store_matrix(orbit->plane, vn_product(r->from_equator, vn_equator_of(pole[0], pole[1])));
    VN_TRY(vn_entry_numbers(&entry, "rotate", orbit->plane, 9));
    return vn_entry_time(&entry, "epoch", &orbit->epoch);
}

static vn_status read_spin(reading *r, const vn_entry *body)
{
    vn_entry entry;
    VN_TRY(vn_entry_child(body, "spin", VN_NOT_IN_ARRAY,
                          "pole pole_rates meridian rate period epoch rotate theory ", &entry));
    if (!entry.json)
        return VN_OK;
    const char *theory = NULL;
    VN_TRY(vn_entry_text(&entry, "theory", &theory));
    if (theory && !vn_same_word(theory, "Earth"))
        return vn_entry_fail(&entry, "theory", "Earth is expected");
    r->turns_as_earth = theory != NULL;
    double period = INFINITY;
    r->spin = VN_INIT(vn_spin, .pole = {-90, 90}, .epoch = r->file->epoch);
    r->body.spin = &r->spin;
    if (theory || vn_entry_has(&entry, "pole"))
        vn_store_matrix(r->spin.axes, r->from_equator);
    VN_TRY(vn_entry_numbers(&entry, "pole", r->spin.pole, 2));
    VN_TRY(vn_entry_numbers(&entry, "pole_rates", r->spin.pole_rates, 2));
    VN_TRY(vn_entry_numbers(&entry, "meridian", &r->spin.meridian, 1));
    VN_TRY(vn_entry_numbers(&entry, "period", &period, 1));
    r->spin.rate = 360 * 86400 / period;
    VN_TRY(vn_entry_numbers(&entry, "rate", &r->spin.rate, 1));
    VN_TRY(vn_entry_numbers(&entry, "rotate", r->spin.axes, 9));
    return vn_entry_time(&entry, "epoch", &r->spin.epoch);
}

/* Opens the file that a key names. `*out` is NULL if the key is absent or empty. */
static vn_status open_named(const reading *r, const vn_entry *entry, const char *key,
                            vn_input **out)
{
    const char *relative = "";
    *out = NULL;
    VN_TRY(vn_entry_text(entry, key, &relative));
    return *relative ? vn_open_named_reference(r->file->input, relative, out, entry->err) : VN_OK;
}

static vn_status read_trajectory(reading *r, const vn_entry *entry)
{
    vn_trajectory *trajectory = &r->trajectory;
    VN_TRY(open_named(r, entry, "trajectory", &r->trajectory_file));
    if (!r->trajectory_file)
        return VN_OK;
    const char *path = r->trajectory_file->name;
    VN_TRY(vn_read_horizons(r->trajectory_file, r->from_equator, trajectory, entry->err));
    r->body.states = trajectory->states.items;
    r->body.state_count = trajectory->states.count;
    return vn_settle_trajectory(trajectory, path, &r->body.parent, entry->notes, entry->err);
}

static vn_status read_layers(const vn_entry *entry, vn_body *body)
{
    size_t count;
    vn_entry child;
    VN_TRY(vn_entry_count(entry, "rings", &count));
    if (count > VN_MAX_RINGS)
        return vn_entry_fail(entry, "rings", "there can be at most 4");
    for (size_t i = 0; i < count; i++) {
        body->rings[i].opacity = 0.7;
        VN_TRY(vn_entry_child(entry, "rings", i, "inner outer opacity ", &child));
        VN_TRY(vn_entry_numbers(&child, "inner", &body->rings[i].inner, 1));
        VN_TRY(vn_entry_numbers(&child, "outer", &body->rings[i].outer, 1));
        VN_TRY(vn_entry_numbers(&child, "opacity", &body->rings[i].opacity, 1));
    }
    body->ring_color = body->color;
    body->air_color = 0x73abff;
    VN_TRY(vn_entry_color(entry, "ring_color", &body->ring_color));
    VN_TRY(vn_entry_child(entry, "atmosphere", VN_NOT_IN_ARRAY, "height color depth ", &child));
    VN_TRY(vn_entry_numbers(&child, "height", &body->air_height, 1));
    VN_TRY(vn_entry_numbers(&child, "depth", &body->air_depth, 1));
    return vn_entry_color(&child, "color", &body->air_color);
}

static vn_status read_looks(const vn_entry *entry, vn_body *body)
{
    bool star = vn_entry_has(entry, "magnitude"),
         sphere = !json_is_array(json_object_get(entry->json, "radii"));
    VN_TRY(vn_entry_require(entry, "radii"));
    VN_TRY(vn_entry_numbers(entry, "radii", body->radii, sphere ? 1 : 3));
    if (sphere)
        body->radii[1] = body->radii[2] = body->radii[0];
    VN_TRY(vn_entry_flag(entry, "star", &star));
    body->flags = (star ? VN_BODY_STAR : 0U) | (vn_entry_has(entry, "trace") ? VN_BODY_TRACED : 0U);
    body->color = star ? 0xfff4e0 : 0xb0b0b0;
    body->magnitude = 4.83;
    VN_TRY(vn_entry_color(entry, "color", &body->color));
    VN_TRY(vn_entry_color(entry, "trace", &body->trace_color));
    VN_TRY(vn_entry_numbers(entry, "magnitude", &body->magnitude, 1));
    VN_TRY(vn_entry_numbers(entry, "albedo", &body->albedo, 1));
    return read_layers(entry, body);
}

static vn_status read_map(const reading *r, const vn_entry *entry, vn_body_data *body)
{
    const char *name = "";
    VN_TRY(vn_entry_text(entry, "map", &name));
    if (!*name)
        return VN_OK;
    if (strcmp(name, VN_BUILT_IN) == 0) {
        body->make_map = vn_built_in_map(r->body.name);
        return vn_remember_file(body, VN_MAP_FILE, "", entry->err);
    }
    vn_input *map;
    VN_TRY(open_named(r, entry, "map", &map));
    vn_status status = vn_read_body_map(body, map, (vn_notes){entry->notes}, entry->err);
    vn_input_release(map);
    return status;
}

static vn_status read_terrain(const reading *r, const vn_entry *entry, vn_body_data *body)
{
    vn_entry child;
    VN_TRY(vn_entry_child(entry, "terrain", VN_NOT_IN_ARRAY, "elevation left noise seed ", &child));
    if (!child.json)
        return VN_OK;
    vn_terrain terrain = {.struct_size = sizeof terrain};
    double seed = 0;
    VN_TRY(vn_entry_numbers(&child, "left", &terrain.left, 1));
    VN_TRY(vn_entry_numbers(&child, "noise", &terrain.noise, 1));
    VN_TRY(vn_entry_numbers(&child, "seed", &seed, 1));
    terrain.seed = (uint64_t)vn_clamp(seed, 0, 0x1p53);
    vn_input *elevation;
    VN_TRY(open_named(r, &child, "elevation", &elevation));
    vn_status status =
        vn_read_body_terrain(body, elevation, terrain, (vn_notes){entry->notes}, entry->err);
    vn_input_release(elevation);
    return status;
}

static vn_status read_body(reading *r, const vn_entry *entry)
{
    bool visible = true;
    VN_TRY(vn_entry_require(entry, "name"));
    VN_TRY(vn_entry_text(entry, "name", &r->body.name));
    VN_TRY(vn_entry_text(entry, "parent", &r->body.parent));
    VN_TRY(vn_entry_position(entry, "position", &r->body.position));
    VN_TRY(vn_entry_flag(entry, "visible", &visible));
    if (vn_model_find_body(r->model, r->body.name, strlen(r->body.name)) != VN_NONE)
        return vn_entry_fail(entry, "name", "another body has it too");
    VN_TRY(read_looks(entry, &r->body));
    VN_TRY(read_orbit(r, entry));
    VN_TRY(read_spin(r, entry));
    VN_TRY(read_trajectory(r, entry));
    VN_TRY(vn_model_add_body(r->model, &r->body, entry->err));
    r->model->objects.items[r->model->objects.count - 1].hidden = !visible;
    VN_TRY(vn_entry_flag(entry, "highlight",
                         &r->model->objects.items[r->model->objects.count - 1].highlighted));
    vn_body_data *body = vn_body_of(r->model, r->model->objects.count - 1);
    body->theory = r->theory;
    body->turns_as_earth = r->turns_as_earth;
    if (r->trajectory_file)
        VN_TRY(vn_remember_file(body, VN_TRAJECTORY_FILE, r->trajectory_file->name, entry->err));
    VN_TRY(read_map(r, entry, body));
    return read_terrain(r, entry, body);
}

static vn_status check_parents(const vn_scene *scene, const vn_model_data *model, vn_error *err)
{
    for (size_t i = 0; i < model->objects.count; i++) {
        const char *name = model->objects.items[i].name,
                   *parent = vn_body_of(model, i)->given.parent;
        for (int depth = 0; parent; depth++) {
            const vn_body_data *above = vn_known_body(scene, model, parent, strlen(parent));
            if (!above)
                return vn_fail(err, VN_BAD_FILE,
                               "body '%.200s': there is no body '%.200s' to be its parent", name,
                               parent);
            if (depth == DEEPEST_FAMILY)
                return vn_fail(err, VN_BAD_FILE,
                               "body '%.200s' is its own ancestor, or has more than %d", name,
                               DEEPEST_FAMILY);
            parent = above->given.parent;
        }
    }
    return VN_OK;
}

vn_status vn_read_bodies(const vn_entry *root, const vn_sky_file *file, vn_model_data *model)
{
    size_t count;
    VN_TRY(vn_entry_count(root, "bodies", &count));
    if (count > MOST_BODIES)
        return vn_entry_fail(root, "bodies", "there can be at most 10,000");
    for (size_t i = 0; i < count; i++) {
        reading r = {file, model, file->ecliptic ? vn_equator_to_ecliptic() : vn_identity()};
        vn_entry entry;
        VN_TRY(vn_entry_child(
            root, "bodies", i,
            "name parent position radii color trace orbit trajectory spin star magnitude albedo "
            "rings ring_color atmosphere map terrain visible highlight ",
            &entry));
        vn_status status = read_body(&r, &entry);
        vn_free(&model->host.mem, r.trajectory.states.items);
        vn_input_release(r.trajectory_file);
        VN_TRY(status);
    }
    return check_parents(file->scene, model, root->err);
}
