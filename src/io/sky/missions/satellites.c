/* From sets of mean elements to bodies that move about Earth by SGP4. Sets with one catalogue
   number are one satellite's history, of which the set nearest in time is used. */
#include "base/number.h"
#include "base/sort.h"
#include "base/text.h"
#include "io/sky/missions/missions.h"
#include "scene/properties.h"
#include "space/utc.h"

#include <inttypes.h>
#include <stdio.h>

enum { MOST_SETS = 500000, SMALLEST_CATALOGUE = 33 };

typedef struct {
    vn_motion motion;
    vn_allocator mem;
    vn_sgp4 orbits[];
} satellite;

static void free_satellite(vn_owned *owned)
{
    satellite *self = (satellite *)owned;
    vn_allocator mem = self->mem;
    for (size_t i = 0; i < self->motion.orbit_count; i++)
        vn_free(&mem, self->orbits[i].deep);
    vn_free(&mem, self);
}

static vn_status satellite_state(const vn_motion *motion, const vn_moment *moment, vn_course *out,
                                 vn_error *err)
{
    const vn_sgp4 *orbit = vn_nearest_orbit(motion, moment->utc);
    double minutes = (moment->utc - orbit->epoch) / 60, days = fabs(minutes) / 1440;
    char text[VN_TIME_TEXT_SIZE];
    if (fabs(moment->utc - orbit->epoch) > VN_SGP4_REACH)
        return vn_fail_as(err, VN_OUT_OF_RANGE, "time_not_covered",
                          "the time is more than 100 years from the epoch of its elements");
    const char *fault = vn_sgp4_state(orbit, minutes, out);
    if (fault)
        return vn_fail_as(err, VN_OUT_OF_RANGE, "orbit_decayed",
                          "%s at %s, %ld days %s the epoch of its elements", fault,
                          err ? vn_time_format(moment->time, true, text) : "", lround(days),
                          minutes < 0 ? "before" : "after");
    out->notes = fabs(moment->utc - orbit->epoch) > VN_SGP4_FRESH ? VN_NOTE_OLD_ELEMENTS : 0;
    *out = vn_turn_course(moment->from_teme, *out);
    return VN_OK;
}

vn_status vn_add_element_set(const vn_allocator *mem, vn_element_sets *sets,
                             const vn_element_set *set, vn_error *err)
{
    const vn_mean_elements *mean = &set->mean;
    bool are_angles = vn_within(vn_vec(mean->node, mean->perigee, mean->anomaly), 720);
    if (!(mean->motion >= 1e-6 && mean->motion <= 20 && mean->e >= 0 && mean->e < 1))
        return vn_fail(err, VN_BAD_FILE,
                       "an orbit needs up to 20 turns a day, and an eccentricity from 0 up to 1");
    if (!(mean->i >= 0 && mean->i <= 180 && are_angles && fabs(set->drag) < 1e9))
        return vn_fail(err, VN_BAD_FILE, "an angle or the drag term is out of range");
    if (sets->count == MOST_SETS)
        return vn_fail(err, VN_OUT_OF_RANGE, "it is past the limit of %d sets of elements",
                       MOST_SETS);
    if (!vn_push(mem, sets, *set))
        return vn_fail_memory(err);
    vn_utf8_mend(sets->items[sets->count - 1].name); /* it may have been cut within a character */
    return VN_OK;
}

static int compare_satellites(const vn_element_set *a, const vn_element_set *b)
{
    if (a->number || b->number)
        return VN_COMPARE(a->number, b->number);
    int by_name = strcmp(a->name, b->name);
    return by_name ? by_name : strcmp(a->designator, b->designator);
}

static int by_satellite_and_epoch(const void *first, const void *second)
{
    const vn_element_set *a = first, *b = second;
    int order = compare_satellites(a, b);
    return order ? order : VN_COMPARE(vn_time_delta(a->epoch, b->epoch), 0);
}

static satellite *new_satellite(const vn_allocator *mem, const vn_element_set *sets, size_t count)
{
    satellite *self = vn_alloc(mem, 1, sizeof *self + count * sizeof *self->orbits);
    if (!self)
        return NULL;
    *self = (satellite){{{free_satellite},
                         satellite_state,
                         .usual_time = sets[count - 1].epoch,
                         .number = sets->number,
                         .may_be_absent = true,
                         .orbits = self->orbits,
                         .orbit_count = count},
                        *mem};
    for (size_t i = 0; i < count; i++) {
        vn_mean_elements m = sets[i].mean;
        m = (vn_mean_elements){m.motion * 2 * VN_PI / 1440,
                               m.e,
                               m.i * VN_DEGREE,
                               m.node * VN_DEGREE,
                               m.perigee * VN_DEGREE,
                               m.anomaly * VN_DEGREE};
        if (!vn_sgp4_start(mem, m, sets[i].drag, vn_utc_seconds(sets[i].epoch), &self->orbits[i])) {
            free_satellite(&self->motion.owned);
            return NULL;
        }
    }
    return self;
}

typedef struct {
    const char *name;
    uint32_t color; /* of its dot in a catalogue */
} orbit_class;

/* By heights in metres. */
static orbit_class class_of(const vn_mean_elements *mean, double apogee)
{
    if (apogee < 2e6)
        return (orbit_class){"low", 0xfff0cf};
    if (mean->e > 0.25)
        return (orbit_class){"elliptical", 0xd6a3ff};
    if (fabs(mean->motion - 1.0027) < 0.1)
        return (orbit_class){"geosynchronous", 0x6fd8ff};
    return (orbit_class){mean->motion > 1 ? "medium" : "high", 0x8cf0b4};
}

/* Gives the model's last object what a user may choose it by, from its latest set. */
static bool describe(vn_model_data *model, const vn_element_set *set, bool is_one_of_many)
{
    const vn_mean_elements *mean = &set->mean;
    double axis = VN_SGP4_RADIUS * vn_sgp4_axis(mean->motion * 2 * VN_PI / 1440);
    double apogee = axis * (1 + mean->e) - VN_SGP4_RADIUS;
    orbit_class kind = class_of(mean, apogee);
    char epoch[VN_TIME_TEXT_SIZE];
    const vn_number_text numbers[] = {vn_decimal((double)set->number, 0), vn_decimal(mean->i, 4),
                                      vn_decimal(86400 / mean->motion, 0),
                                      vn_decimal(axis * (1 - mean->e) - VN_SGP4_RADIUS, 0),
                                      vn_decimal(apogee, 0)};
    const char *const properties[][2] = {{"number", set->number ? numbers[0].text : ""},
                                         {"designator", set->designator},
                                         {"orbit", kind.name},
                                         {"epoch", vn_time_format(set->epoch, true, epoch)},
                                         {"inclination", numbers[1].text},
                                         {"period", numbers[2].text},
                                         {"perigee", numbers[3].text},
                                         {"apogee", numbers[4].text}};
    const vn_allocator *mem = &model->host.mem;
    vn_char_array block = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < VN_COUNT(properties); i++)
        if (*properties[i][1])
            ok = vn_append_property(mem, &block, properties[i][0], properties[i][1]);
    if (!ok || !vn_push(mem, &block, '\0')) {
        vn_free(mem, block.items);
        return false;
    }
    model->objects.items[model->objects.count - 1].properties = block.items;
    if (is_one_of_many)
        vn_body_of(model, model->objects.count - 1)->given.color = kind.color;
    return true;
}

/* Debris shares names, so a name that is taken gets the catalogue number. */
static vn_status add_satellite(vn_model_data *model, const vn_element_set *sets, size_t count,
                               bool is_one_of_many, vn_error *err)
{
    const char *given = sets[count - 1].name;
    char name[128], id[24];
    if (sets->number || !*sets->designator)
        snprintf(id, sizeof id, "%" PRId64, sets->number);
    else
        snprintf(id, sizeof id, "%s", sets->designator);
    if (*given && vn_model_find_body(model, given, strlen(given)) != VN_NONE)
        snprintf(name, sizeof name, "%s (%s)", given, id);
    else
        snprintf(name, sizeof name, "%s", *given ? given : id);
    satellite *self = new_satellite(&model->host.mem, sets, count);
    if (!self)
        return vn_fail_memory(err);
    vn_body body = vn_craft(name, "Earth");
    body.flags = is_one_of_many ? VN_BODY_CATALOGUED : 0;
    VN_TRY(vn_model_add_craft(model, &body, &self->motion, err));
    return describe(model, &sets[count - 1], is_one_of_many) ? VN_OK : vn_fail_memory(err);
}

/* A satellite may have been renamed, but planned ones often share a made-up number. */
static vn_status tell_of_shared_numbers(vn_model_data *model, const vn_element_sets *sets,
                                        vn_error *err)
{
    for (const vn_element_set *set = sets->items + 1; set < sets->items + sets->count; set++) {
        bool is_renamed = *set[-1].name && *set->name && strcmp(set[-1].name, set->name) != 0;
        if (is_renamed && !compare_satellites(&set[-1], set))
            return vn_model_warn(model, err, "number_shared",
                                 "'%s' and '%s' both have the number %" PRId64 ", so they, and any "
                                 "others that share one, are taken to be one satellite",
                                 set[-1].name, set->name, set->number);
    }
    return VN_OK;
}

vn_status vn_add_satellites(vn_model_data *model, vn_element_sets *sets, vn_status status,
                            vn_error *err)
{
    model->provenance->is_mission = true;
    if (!status && !sets->count)
        status = vn_fail(err, VN_BAD_FILE, "it has no set of elements");
    if (!status) {
        qsort(sets->items, sets->count, sizeof *sets->items, by_satellite_and_epoch);
        status = tell_of_shared_numbers(model, sets, err);
    }
    size_t satellites = 1;
    for (size_t i = 1; i < sets->count; i++)
        satellites += compare_satellites(&sets->items[i - 1], &sets->items[i]) != 0;
    for (size_t first = 0, end = 0; !status && first < sets->count; first = end) {
        while (end < sets->count && !compare_satellites(&sets->items[first], &sets->items[end]))
            end++;
        status = add_satellite(model, sets->items + first, end - first,
                               satellites >= SMALLEST_CATALOGUE, err);
    }
    vn_free(&model->host.mem, sets->items);
    return status;
}
