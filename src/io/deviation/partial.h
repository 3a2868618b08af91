/* A partial result: what a deviation job has counted, as JSON that merges without loss.
   docs/deviation.md has the format. */
#ifndef VN_IO_DEVIATION_PARTIAL_H
#define VN_IO_DEVIATION_PARTIAL_H

#include "io/text/json.h"
#include "query/deviation/deviation.h"

/* Version 1 did not tell an object's own points from those that a neighbour explains. */
enum { VN_PARTIAL_UNWEIGHED = 1, VN_PARTIAL_VERSION = 2 };

static const char *const vn_condition_keys[VN_CONDITION_COUNT] = {
    [VN_CONDITION_CLASSES] = "classes",
    [VN_CONDITION_SYSTEM] = "system",
    [VN_CONDITION_REPROJECTION] = "reprojection",
};

/* A job that is read from a file, with models that hold only its objects' names. */
typedef struct {
    vn_deviation *job;
    VN_ARRAY(vn_model_data *) models;
    vn_warning_list warnings;
    json_int_t version;
} vn_partial;

static inline vn_status vn_fail_partial(const char *what, vn_error *err)
{
    return vn_fail(err, VN_BAD_FILE, "the partial result is damaged, in its %s", what);
}

static inline bool vn_is_partial_count(json_int_t value)
{
    return value >= 0 && value <= (json_int_t)1 << 48;
}

/* Fills `r`, whose job is empty but for its scene. The caller frees it, also after a failure. */
vn_status vn_read_partial(vn_partial *r, json_t *root, vn_error *err);

#endif
