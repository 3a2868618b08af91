/* The files that missions publish. Each becomes a model whose objects are bodies. */
#ifndef VN_IO_SKY_MISSIONS_MISSIONS_H
#define VN_IO_SKY_MISSIONS_MISSIONS_H

#include "io/read_model.h"
#include "io/readers.h"
#include "sky/missions/sgp4.h"

/* ---- fields.c ---- */

/* A keyword and its value. A line of KVN without a keyword has the key "". */
typedef vn_status vn_field_taker(void *context, const char *key, const char *value, vn_error *err);
#define VN_END_OF_RECORD "segment" /* the key that follows each record, except in KVN */

/* Of a CCSDS message in KVN, XML, JSON or CSV. A failure's message starts with the place. */
vn_status vn_read_fields(const vn_input *input, const char *encoding, vn_field_taker *take,
                         void *context, vn_error *err);
/* It may be followed by one of the standard's units in brackets. */
vn_status vn_field_number(const char *key, const char *value, double *out, vn_error *err);
/* With a month and day, or a day of the year. `system` is CCSDS's TIME_SYSTEM. */
vn_status vn_field_time(const char *value, const char *system, vn_time *out, vn_error *err);

/* ---- satellites.c ---- */

typedef struct {
    char name[80];
    char designator[16]; /* COSPAR's, as in 1998-067A; or "" */
    int64_t number;      /* 0: none */
    vn_time epoch;
    vn_mean_elements mean; /* in turns a day and degrees */
    double drag;
} vn_element_set;

typedef VN_ARRAY(vn_element_set) vn_element_sets;

vn_status vn_add_element_set(const vn_allocator *mem, vn_element_sets *sets,
                             const vn_element_set *set, vn_error *err);
/* One body for each satellite, if `status` is VN_OK. It frees the sets either way. */
vn_status vn_add_satellites(vn_model_data *model, vn_element_sets *sets, vn_status status,
                            vn_error *err);

/* ---- tle.c ---- */

/* 1 or 2 if the text starts as that line of a TLE does, and else 0. */
int vn_tle_line_number(const char *text);
/* Fills in all but the name. Either line may be "", which is then named as missing. */
vn_status vn_read_tle_lines(const char *first, const char *second, vn_element_set *set,
                            vn_error *err);

/* No file gives a craft's size. */
static inline vn_body vn_craft(const char *name, const char *parent)
{
    return (vn_body){.name = name, .parent = parent, .radii = {1, 1, 1}, .color = 0xffe2a8};
}

#endif
