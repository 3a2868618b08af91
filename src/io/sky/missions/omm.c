/* CCSDS Orbit Mean-Elements Messages whose theory is SGP4. Services also give records
   that hold the two lines of a TLE, under any keys. Those serve where the keywords fall short. */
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
    bool has_version, has_epoch;
    bool has_fraction;   /* of a second, in the epoch */
    double microseconds; /* of the epoch, which Space-Track's older records give apart */
    char lines[2][80];   /* of a TLE */
} reading;

/* The first keyword that the record needs and lacks, or NULL. */
static const char *missing_element(const reading *r)
{
    if (!r->has_epoch)
        return "EPOCH";
    for (size_t i = 0; i < VN_COUNT(numbers); i++)
        if (!(r->given >> i & 1))
            return numbers[i].key;
    return NULL;
}

static vn_status end_record(reading *r, vn_error *err)
{
    vn_element_set *set = &r->set;
    bool has_lines = *r->lines[0] || *r->lines[1];
    if (!r->given && !r->has_epoch && !*set->name && !has_lines) {
        r->has_version = false;
        return VN_OK;
    }
    const char *missing = missing_element(r);
    if (missing && has_lines)
        VN_TRY(vn_read_tle_lines(r->lines[0], r->lines[1], set, err));
    else if (missing)
        return vn_fail(err, VN_BAD_FILE, "the elements of '%s' lack %s", set->name, missing);
    else if (!r->has_fraction)
        VN_TRY(vn_time_add(&set->epoch, r->microseconds * 1e-6, err));
    if (!*set->name && !set->number && !*set->designator)
        return vn_fail(err, VN_BAD_FILE, "the elements lack OBJECT_NAME or NORAD_CAT_ID");
    VN_TRY(vn_add_element_set(r->mem, &r->sets, set, err));
    *r = (reading){r->mem, r->sets};
    return VN_OK;
}

static vn_status keep_tle_line(reading *r, const char *line, vn_error *err)
{
    int number = vn_tle_line_number(line);
    char *kept = r->lines[number - 1];
    if (*kept && strncmp(kept, line, strlen(kept)) != 0)
        return vn_fail(err, VN_BAD_FILE, "one record has line %d of two sets of elements", number);
    snprintf(kept, sizeof *r->lines, "%s", line);
    return VN_OK;
}

/* The standard's key outranks the others, of which the first holds. A TLE's may start with "0 ". */
static void take_name(vn_element_set *set, const char *key, const char *value)
{
    bool is_other = vn_is_one_of(key, strlen(key), " NAME SATNAME TLE_LINE0 TLE0 LINE0 HEADER ");
    if (!vn_same_word(key, "OBJECT_NAME") && (!is_other || *set->name))
        return;
    bool is_numbered = is_other && strncmp(value, "0 ", 2) == 0;
    snprintf(set->name, sizeof set->name, "%s", is_numbered ? value + 2 : value);
    vn_trim(set->name);
}

static vn_status take_field(void *context, const char *key, const char *value, vn_error *err)
{
    reading *r = context;
    if (vn_same_word(key, VN_END_OF_RECORD))
        return end_record(r, err);
    if (!*value)
        return VN_OK;
    if (vn_tle_line_number(value))
        return keep_tle_line(r, value, err);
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
    take_name(&r->set, key, value);
    if (vn_same_word(key, "EPOCH_MICROSECONDS")) {
        VN_TRY(vn_field_number(key, value, &r->microseconds, err));
    } else if (vn_same_word(key, "OBJECT_ID")) {
        snprintf(r->set.designator, sizeof r->set.designator, "%s", value);
        vn_utf8_mend(vn_trim(r->set.designator));
    } else if (vn_same_word(key, "NORAD_CAT_ID")) {
        double number;
        VN_TRY(vn_field_number(key, value, &number, err));
        r->set.number = (int64_t)vn_clamp(number, 0, 1e15);
    } else if (vn_same_word(key, "EPOCH")) {
        r->has_epoch = true;
        r->has_fraction = strchr(value, '.') != NULL;
        return vn_field_time(value, "UTC", &r->set.epoch, err);
    }
    return VN_OK;
}

/* In KVN a message ends where the next one states its version. In a record of JSON or CSV that key
   may stand anywhere. */
static vn_status take_any_field(void *context, const char *key, const char *value, vn_error *err)
{
    reading *r = context;
    if (!vn_same_word(key, "CCSDS_OMM_VERS"))
        return take_field(context, key, value, err);
    if (r->has_version)
        VN_TRY(end_record(r, err));
    r->has_version = true;
    return VN_OK;
}

vn_status vn_read_omm(vn_builder *builder, const vn_load_options *options, vn_error *err)
{
    reading r = {&builder->model->host.mem};
    vn_status status = vn_read_fields(builder->input, options->encoding, take_any_field, &r, err);
    if (!status)
        status = end_record(&r, err);
    if (!status && !r.sets.count)
        status = vn_fail(err, VN_BAD_FILE,
                         "it has no set of elements: no keyword or header is MEAN_MOTION, and no "
                         "record holds a TLE");
    return vn_add_satellites(builder->model, &r.sets, status, err);
}

/* At the start of a string or a cell, or after a line's end within a string of JSON. */
static bool holds_tle_as_value(const char *text)
{
    for (const char *at = strstr(text, "1 "); at; at = strstr(at + 1, "1 "))
        if (at > text && strchr("\",;n", at[-1]) && vn_tle_line_number(at))
            return true;
    return false;
}

bool vn_starts_omm(const char *text)
{
    return vn_find_word(text, "CCSDS_OMM_VERS") || vn_find_word(text, "<omm") ||
           vn_find_word(text, ":omm ") || holds_tle_as_value(text) ||
           (vn_find_word(text, "MEAN_MOTION") && vn_find_word(text, "EPOCH"));
}
