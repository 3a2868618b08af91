/* CCSDS Orbit Mean-Elements Messages whose theory is SGP4. */
#include "io/sky/missions/missions.h"
#include "io/text/scan.h"

#include "base/text.h"

#include <stdio.h>

#define AT(field) offsetof(vn_element_set, field)
static const struct {
    const char *key;
    size_t field;
} numbers[] = {{"MEAN_MOTION", AT(mean.motion)},
               {"ECCENTRICITY", AT(mean.e)},
               {"INCLINATION", AT(mean.i)},
               {"RA_OF_ASC_NODE", AT(mean.node)},
               {"ARG_OF_PERICENTER", AT(mean.perigee)},
               {"MEAN_ANOMALY", AT(mean.anomaly)},
               {"BSTAR", AT(drag)}};

/* Catalogues leave these out, and then they have the first of their values. */
static const char *const settings[][2] = {{"MEAN_ELEMENT_THEORY", " SGP4 SGP/SGP4 SDP4 TLE "},
                                          {"CENTER_NAME", " EARTH "},
                                          {"REF_FRAME", " TEME "},
                                          {"TIME_SYSTEM", " UTC "},
                                          {"EPHEMERIS_TYPE", " 0 0.0 2 3 SGP4 "}};

typedef struct {
    const vn_allocator *mem;
    vn_element_sets sets;
    vn_element_set set;
    unsigned given; /* a bit for each of the numbers */
    bool has_epoch;
} reading;

static vn_status end_record(reading *r, vn_error *err)
{
    if (!r->given && !r->has_epoch && !*r->set.name)
        return VN_OK;
    const char *missing = r->has_epoch ? NULL : "EPOCH";
    for (size_t i = 0; i < VN_COUNT(numbers) && !missing; i++)
        missing = r->given >> i & 1 ? NULL : numbers[i].key;
    if (!missing && !*r->set.name && !r->set.number && !*r->set.designator)
        missing = "OBJECT_NAME or NORAD_CAT_ID";
    if (missing)
        return vn_fail(err, VN_BAD_FILE, "the elements of '%s' lack %s", r->set.name, missing);
    VN_TRY(vn_add_element_set(r->mem, &r->sets, &r->set, err));
    *r = (reading){r->mem, r->sets};
    return VN_OK;
}

static vn_status take_field(void *context, const char *key, const char *value, vn_error *err)
{
    reading *r = context;
    if (vn_same_word(key, VN_END_OF_RECORD))
        return end_record(r, err);
    if (!*value)
        return VN_OK;
    for (size_t i = 0; i < VN_COUNT(numbers); i++) {
        if (!vn_same_word(key, numbers[i].key))
            continue;
        if (r->given >> i & 1)
            return vn_fail(err, VN_BAD_FILE, "%s is given twice in one message", numbers[i].key);
        r->given |= 1U << i;
        return vn_field_number(key, value, (double *)((char *)&r->set + numbers[i].field), err);
    }
    for (size_t i = 0; i < VN_COUNT(settings); i++)
        if (vn_same_word(key, settings[i][0]) &&
            !vn_is_one_of(value, vn_word_length(value), settings[i][1]))
            return vn_fail(err, VN_UNSUPPORTED, "the %s '%.40s' is not read; SGP4 needs one of:%s",
                           settings[i][0], value, settings[i][1]);
    if (vn_same_word(key, "OBJECT_NAME")) {
        snprintf(r->set.name, sizeof r->set.name, "%s", value);
        vn_trim(r->set.name);
    } else if (vn_same_word(key, "OBJECT_ID")) {
        snprintf(r->set.designator, sizeof r->set.designator, "%s", value);
        vn_utf8_mend(vn_trim(r->set.designator));
    } else if (vn_same_word(key, "NORAD_CAT_ID")) {
        double number;
        VN_TRY(vn_field_number(key, value, &number, err));
        r->set.number = (int64_t)vn_clamp(number, 0, 1e15);
    } else if (vn_same_word(key, "EPOCH")) {
        r->has_epoch = true;
        return vn_field_time(value, "UTC", &r->set.epoch, err);
    }
    return VN_OK;
}

/* In KVN a message ends where the next one starts. */
static vn_status take_any_field(void *context, const char *key, const char *value, vn_error *err)
{
    const reading *r = context;
    bool starts_next = r->given && vn_same_word(key, "CCSDS_OMM_VERS");
    return take_field(context, starts_next ? VN_END_OF_RECORD : key, value, err);
}

vn_status vn_read_omm(vn_builder *builder, const vn_load_options *options, vn_error *err)
{
    reading r = {&builder->model->host.mem};
    vn_status status = vn_read_fields(builder->input, options->encoding, take_any_field, &r, err);
    if (!status)
        status = end_record(&r, err);
    if (!status && !r.sets.count)
        status = vn_fail(err, VN_BAD_FILE,
                         "it has no set of elements: no keyword or header is MEAN_MOTION");
    return vn_add_satellites(builder->model, &r.sets, status, err);
}

bool vn_starts_omm(const char *text)
{
    return vn_find_word(text, "CCSDS_OMM_VERS") || vn_find_word(text, "<omm") ||
           vn_find_word(text, ":omm ") ||
           (vn_find_word(text, "MEAN_MOTION") && vn_find_word(text, "EPOCH"));
}
