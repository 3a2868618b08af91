/* CCSDS Orbit Ephemeris Messages. Each segment has its own object, centre, frame, time system and
   interpolation. Segments with one object's name are one body. */
#include "base/text.h"
#include "io/sky/missions/missions.h"
#include "io/text/scan.h"
#include "sky/missions/table.h"

#include <stdio.h>

typedef struct {
    char object[80], centre[64], frame[32], system[32], method[32], degree[32];
    char from[64], to[64], stop[64], frame_epoch[64];
} metadata;

#define TEXT(key, field) {key, offsetof(metadata, field), sizeof((metadata){0}).field}
static const struct {
    const char *key;
    size_t field, size;
} texts[] = {TEXT("OBJECT_NAME", object),      TEXT("CENTER_NAME", centre),
             TEXT("REF_FRAME", frame),         TEXT("TIME_SYSTEM", system),
             TEXT("INTERPOLATION", method),    TEXT("INTERPOLATION_DEGREE", degree),
             TEXT("USEABLE_START_TIME", from), TEXT("USEABLE_STOP_TIME", to),
             TEXT("USABLE_START_TIME", from),  TEXT("USABLE_STOP_TIME", to),
             TEXT("STOP_TIME", stop),          TEXT("REF_FRAME_EPOCH", frame_epoch)};

typedef struct {
    vn_model_data *model;
    metadata meta;
    VN_ARRAY(vn_state) states;
    vn_state state; /* of XML, as its elements come */
    unsigned given; /* a bit for each of its six numbers, and one for its time */
    bool in_covariance, has_covariance, assumes_method;
    bool has_burn; /* a time came twice, with two velocities */
} reading;

static vn_status choose_frame(const metadata *meta, vn_segment *segment, vn_error *err)
{
    static const char *const of_date[] = {" MOD ", " TOD ", " TEME ", " GRC TDR EFG GTOD "};
    const char *name = meta->frame;
    if (vn_is_one_of(name, strlen(name), " ICRF ICRF2 ICRF3 GCRF EME2000 J2000 "))
        return VN_OK;
    segment->is_of_date = true;
    segment->frame = VN_EARTH_FIXED;
    bool is_known = vn_same_start(name, "ITRF", 4);
    for (size_t i = 0; i < VN_COUNT(of_date) && !is_known; i++) {
        is_known = vn_is_one_of(name, strlen(name), of_date[i]);
        segment->frame = (vn_earth_frame)i;
    }
    if (!is_known)
        return vn_fail(err, VN_UNSUPPORTED,
                       "the REF_FRAME '%s' is not read; ICRF, GCRF, EME2000, MOD, TOD, TEME and "
                       "ITRF are",
                       name);
    segment->is_frozen = *meta->frame_epoch && segment->frame != VN_EARTH_FIXED;
    return segment->is_frozen
               ? vn_field_time(meta->frame_epoch, meta->system, &segment->frame_epoch, err)
               : VN_OK;
}

static vn_status choose_method(reading *r, vn_segment *segment, vn_error *err)
{
    const char *method = r->meta.method;
    double degree = vn_same_word(method, "LINEAR") ? 1 : 7;
    if (*method && !vn_is_one_of(method, strlen(method), " LAGRANGE LAGRANGIAN HERMITE LINEAR "))
        return vn_fail(err, VN_UNSUPPORTED,
                       "the INTERPOLATION '%s' is not read; Lagrange, Hermite and linear are",
                       method);
    r->assumes_method |= degree > 1 && (!*method || !*r->meta.degree);
    if (degree > 1 && *r->meta.degree)
        VN_TRY(vn_field_number("INTERPOLATION_DEGREE", r->meta.degree, &degree, err));
    if (!(degree >= 1 && degree < VN_MOST_NODES))
        return vn_fail(err, VN_OUT_OF_RANGE, "the INTERPOLATION_DEGREE must be from 1 to %d",
                       VN_MOST_NODES - 1);
    segment->is_hermite = vn_same_word(method, "HERMITE");
    segment->nodes = segment->is_hermite ? (size_t)vn_max(degree / 2 + 1, 2) : (size_t)degree + 1;
    return VN_OK;
}

static vn_status choose_span(reading *r, vn_span *span, vn_error *err)
{
    const metadata *meta = &r->meta;
    vn_span held = {r->states.items[0].time, r->states.items[r->states.count - 1].time};
    vn_time stop = held.to;
    *span = held;
    if (*meta->from)
        VN_TRY(vn_field_time(meta->from, meta->system, &span->from, err));
    if (*meta->to)
        VN_TRY(vn_field_time(meta->to, meta->system, &span->to, err));
    if (*meta->stop)
        VN_TRY(vn_field_time(meta->stop, meta->system, &stop, err));
    if (vn_time_delta(span->from, held.from) < 0)
        span->from = held.from;
    if (vn_time_delta(span->to, held.to) > 0)
        span->to = held.to;
    if (vn_time_delta(span->to, span->from) < 0)
        return vn_fail(err, VN_BAD_FILE, "no state of '%s' is within its useable times",
                       meta->object);
    if (vn_time_delta(stop, held.to) > 1)
        return vn_model_warn(r->model, err, "states_end_early",
                             "the states of '%s' end before their STOP_TIME: it may be cut short",
                             meta->object);
    return VN_OK;
}

/* The built-in planets but Earth stand at the barycentres of their systems. */
static vn_status settle_planet(reading *r, vn_segment *segment, vn_error *err)
{
    size_t length = vn_word_length(segment->centre);
    if (!vn_same_start(segment->centre + length, " BARYCENT", strlen(" BARYCENT")))
        return VN_OK;
    if (vn_is_one_of(segment->centre, length, " EARTH EARTH-MOON ")) {
        segment->is_about_earth_and_moon = true;
        snprintf(segment->centre, sizeof segment->centre, "Earth");
        return VN_OK;
    }
    if (!vn_is_one_of(segment->centre, length,
                      " MERCURY VENUS MARS JUPITER SATURN URANUS NEPTUNE PLUTO "))
        return VN_OK;
    segment->centre[length] = '\0';
    return vn_model_warn(
        r->model, err, "barycentre_assumed",
        "it is about the barycentre of %s, which is taken to be the planet's centre",
        segment->centre);
}

/* The built-in bodies have no barycentre, so a hidden body at the origin stands for it. */
static vn_status settle_centre(reading *r, vn_segment *segment, vn_error *err)
{
    const char *name = r->meta.centre;
    bool is_barycentre = vn_same_word(name, "SSB") || vn_same_start(name, VN_BARYCENTRE, 17);
    snprintf(segment->centre, sizeof segment->centre, "%s", is_barycentre ? VN_BARYCENTRE : name);
    if (!is_barycentre)
        return settle_planet(r, segment, err);
    if (vn_model_find_body(r->model, VN_BARYCENTRE, strlen(VN_BARYCENTRE)) != VN_NONE)
        return VN_OK;
    vn_body origin = vn_craft(VN_BARYCENTRE, NULL);
    VN_TRY(vn_model_add_body(r->model, &origin, err));
    r->model->objects.items[r->model->objects.count - 1].hidden = true;
    return vn_model_warn(
        r->model, err, "barycentre_assumed",
        "it is about the solar system's barycentre, which is taken to be the origin");
}

static vn_status end_segment(reading *r, vn_error *err)
{
    const metadata *meta = &r->meta;
    if (!*meta->object || !*meta->centre || !*meta->frame)
        return vn_fail(err, VN_BAD_FILE, "a segment needs OBJECT_NAME, CENTER_NAME and REF_FRAME");
    if (r->states.count < 2)
        return vn_fail(err, VN_BAD_FILE, "a segment of '%s' has fewer than two states",
                       meta->object);
    vn_segment segment = {.count = r->states.count};
    VN_TRY(choose_frame(meta, &segment, err));
    VN_TRY(choose_method(r, &segment, err));
    VN_TRY(choose_span(r, &segment.span, err));
    VN_TRY(settle_centre(r, &segment, err));
    segment.states = vn_take(&r->states);
    vn_body body = vn_craft(meta->object, segment.centre);
    VN_TRY(vn_model_add_segment(r->model, &body, &segment, err));
    r->meta = (metadata){0};
    return VN_OK;
}

/* `state` is in kilometres. */
static vn_status add_state(reading *r, vn_state state, vn_error *err)
{
    if (!vn_within(vn_load(state.position), 1e15) || !vn_within(vn_load(state.velocity), 3e5))
        return vn_fail(err, VN_BAD_FILE, "a position or velocity is out of range");
    vn_store(state.position, vn_scale(vn_load(state.position), 1000));
    vn_store(state.velocity, vn_scale(vn_load(state.velocity), 1000));
    const vn_state *last = vn_last(&r->states);
    double step = last ? vn_time_delta(state.time, last->time) : 1;
    if (last && step == 0 && vn_equal(vn_load(state.position), vn_load(last->position))) {
        r->has_burn |= !vn_equal(vn_load(state.velocity), vn_load(last->velocity));
        return VN_OK;
    }
    if (step < 1e-6)
        return vn_fail(err, VN_BAD_FILE, "the times of a segment's states must rise");
    return vn_push(&r->model->host.mem, &r->states, state) ? VN_OK : vn_fail_memory(err);
}

static vn_status take_line(reading *r, const char *line, vn_error *err)
{
    if (vn_same_start(line, "COVARIANCE_", strlen("COVARIANCE_"))) {
        r->in_covariance = vn_same_word(line, "COVARIANCE_START");
        r->has_covariance = true;
        return VN_OK;
    }
    if (r->in_covariance || vn_same_word(line, "META_STOP"))
        return VN_OK;
    if (vn_same_word(line, "META_START"))
        return *r->meta.object || r->states.count ? end_segment(r, err) : VN_OK;
    char time[64];
    const char *at = line + vn_word_length(line);
    snprintf(time, sizeof time, "%.*s", (int)(at - line), line);
    double numbers[9];
    size_t count = vn_scan_numbers(&at, numbers, 9);
    if ((count != 6 && count != 9) || *vn_skip_spaces(at))
        return vn_fail(err, VN_BAD_FILE, "a state needs a time and then six or nine numbers");
    vn_state state;
    VN_TRY(vn_field_time(time, r->meta.system, &state.time, err));
    vn_store(state.position, vn_load(numbers));
    vn_store(state.velocity, vn_load(numbers + 3));
    return add_state(r, state, err);
}

static vn_status take_field(void *context, const char *key, const char *value, vn_error *err)
{
    static const char *const parts[] = {"X", "Y", "Z", "X_DOT", "Y_DOT", "Z_DOT"};
    reading *r = context;
    if (!*key)
        return take_line(r, value, err);
    for (size_t i = 0; i < VN_COUNT(parts); i++) {
        if (vn_same_word(key, parts[i])) {
            r->given |= 1U << i;
            return vn_field_number(key, value,
                                   i < 3 ? &r->state.position[i] : &r->state.velocity[i - 3], err);
        }
    }
    if (vn_same_word(key, "EPOCH")) {
        r->given |= 1U << 6;
        return vn_field_time(value, r->meta.system, &r->state.time, err);
    }
    if (vn_same_word(key, "stateVector")) {
        bool is_whole = r->given == (1U << 7) - 1;
        r->given = 0;
        return is_whole ? add_state(r, r->state, err)
                        : vn_fail(err, VN_BAD_FILE, "a state lacks its EPOCH or a number");
    }
    r->has_covariance |= vn_same_word(key, "covarianceMatrix");
    for (size_t i = 0; i < VN_COUNT(texts); i++) {
        char *text = (char *)&r->meta + texts[i].field;
        if (vn_same_word(key, texts[i].key)) {
            snprintf(text, texts[i].size, "%s", value);
            vn_utf8_mend(vn_trim(text));
        }
    }
    return vn_same_word(key, VN_END_OF_RECORD) ? end_segment(r, err) : VN_OK;
}

static vn_status read_message(reading *r, const vn_input *input, const char *encoding,
                              vn_error *err)
{
    VN_TRY(vn_read_fields(input, encoding, take_field, r, err));
    if (*r->meta.object || r->states.count || !r->model->objects.count)
        VN_TRY(end_segment(r, err));
    if (r->assumes_method)
        VN_TRY(vn_model_warn(r->model, err, "interpolation_assumed",
                             "a segment lacks its interpolation or its degree, which are taken to "
                             "be Lagrange and 7"));
    if (r->has_burn)
        VN_TRY(vn_model_warn(r->model, err, "interpolation_assumed",
                             "a time has two velocities, of which the second is dropped, so states "
                             "near it are smoothed; a manoeuvre should start a new segment"));
    if (r->has_covariance)
        VN_TRY(vn_model_warn(r->model, err, "values_not_read", "its covariances are not read"));
    return VN_OK;
}

vn_status vn_read_oem(vn_builder *builder, const vn_load_options *options, vn_error *err)
{
    reading r = {builder->model};
    r.model->provenance->is_mission = true;
    vn_status status = read_message(&r, builder->input, options->encoding, err);
    vn_free(&r.model->host.mem, r.states.items);
    return status;
}

bool vn_starts_oem(const char *text)
{
    return vn_find_word(text, "CCSDS_OEM_VERS") || vn_find_word(text, "<oem") ||
           vn_find_word(text, ":oem ");
}
