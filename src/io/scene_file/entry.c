/* The values of a scene file. A message names the value's place, as in "models[2].unit", and an
   unknown key gets a warning with the known one that is the fewest edits away. */
#include "io/scene_file/entry.h"

#include "base/spelling.h"
#include "io/text/scan.h"
#include "scene/provenance.h"

#include <stdlib.h>

vn_status vn_entry_fail(const vn_entry *entry, const char *key, const char *problem)
{
    return vn_fail(entry->err, VN_BAD_FILE, "%s%s: %s", entry->place, key, problem);
}

static const char *next_key(const char *keys)
{
    return keys + strcspn(keys, " ") + 1;
}

static bool is_listed(const char *key, const char *keys)
{
    size_t length = strlen(key);
    for (; *keys; keys = next_key(keys))
        if (strcspn(keys, " ") == length && strncmp(key, keys, length) == 0)
            return true;
    return false;
}

static const char *nearest_key(const char *key, const char *keys)
{
    const char *nearest = keys;
    size_t least = SIZE_MAX;
    for (; *keys; keys = next_key(keys)) {
        size_t distance = vn_edit_distance(key, keys, strcspn(keys, " "), false);
        if (distance < least) {
            nearest = keys;
            least = distance;
        }
    }
    return nearest;
}

vn_status vn_entry_check(const vn_entry *entry, const char *keys)
{
    if (!json_is_object(entry->json)) {
        int without_dot = (int)strlen(entry->place) - 1;
        return entry->place[0]
                   ? vn_fail(entry->err, VN_BAD_FILE, "%.*s: an object is expected", without_dot,
                             entry->place)
                   : vn_fail(entry->err, VN_BAD_FILE, "the file: an object is expected");
    }
    const char *key;
    json_t *value;
    json_object_foreach(entry->json, key, value)
    {
        if (is_listed(key, keys))
            continue;
        const char *nearest = nearest_key(key, keys);
        VN_TRY(vn_model_warn(entry->notes, entry->err, "key_unknown",
                             "skipped the unknown key '%s%.80s'; the nearest known one is '%.*s'",
                             entry->place, key, (int)strcspn(nearest, " "), nearest));
    }
    return VN_OK;
}

vn_status vn_entry_child(const vn_entry *entry, const char *key, size_t index, const char *keys,
                         vn_entry *child)
{
    *child = *entry;
    child->json = json_object_get(entry->json, key);
    char above[sizeof entry->place];
    memcpy(above, entry->place, sizeof above);
    if (index == VN_NOT_IN_ARRAY) {
        snprintf(child->place, sizeof child->place, "%s%s.", above, key);
    } else {
        child->json = json_array_get(child->json, index);
        snprintf(child->place, sizeof child->place, "%s%s[%zu].", above, key, index);
    }
    return child->json ? vn_entry_check(child, keys) : VN_OK;
}

vn_status vn_entry_count(const vn_entry *entry, const char *key, size_t *count)
{
    const json_t *value = json_object_get(entry->json, key);
    *count = json_array_size(value);
    return !value || json_is_array(value) ? VN_OK
                                          : vn_entry_fail(entry, key, "an array is expected");
}

vn_status vn_entry_require(const vn_entry *entry, const char *key)
{
    return vn_entry_has(entry, key) ? VN_OK : vn_entry_fail(entry, key, "this key is missing");
}

vn_status vn_entry_text(const vn_entry *entry, const char *key, const char **text)
{
    const json_t *value = json_object_get(entry->json, key);
    if (json_is_string(value))
        *text = json_string_value(value);
    return !value || json_is_string(value) ? VN_OK
                                           : vn_entry_fail(entry, key, "a string is expected");
}

vn_status vn_entry_flag(const vn_entry *entry, const char *key, bool *flag)
{
    const json_t *value = json_object_get(entry->json, key);
    if (json_is_boolean(value))
        *flag = json_is_true(value);
    return !value || json_is_boolean(value)
               ? VN_OK
               : vn_entry_fail(entry, key, "true or false is expected");
}

vn_status vn_entry_color(const vn_entry *entry, const char *key, uint32_t *rgb)
{
    const char *text = NULL;
    VN_TRY(vn_entry_text(entry, key, &text));
    if (!text)
        return VN_OK;
    text += *text == '#';
    if (strlen(text) != 6 || strspn(text, "0123456789abcdefABCDEF") != 6)
        return vn_entry_fail(entry, key, "a colour RRGGBB is expected");
    *rgb = (uint32_t)strtoul(text, NULL, 16);
    return VN_OK;
}

static vn_status read_fixed(const vn_entry *entry, const char *key, const json_t *value,
                            vn_fixed *out)
{
    if (json_is_string(value)) {
        vn_error cause;
        vn_status refusal = vn_fixed_parse(json_string_value(value), out, &cause);
        return refusal ? vn_entry_fail(entry, key, cause.message) : VN_OK;
    }
    if (!json_is_number(value) || fabs(json_number_value(value)) > VN_PLACEMENT_LIMIT)
        return vn_entry_fail(entry, key, "a number within 3.9e28 is expected");
    *out = vn_fixed_as_written(json_number_value(value));
    return VN_OK;
}

vn_status vn_entry_numbers(const vn_entry *entry, const char *key, double *values, size_t count)
{
    const json_t *given = json_object_get(entry->json, key);
    if (given && count > 1 && json_array_size(given) != count)
        return vn_fail(entry->err, VN_BAD_FILE, "%s%s: an array of %zu numbers is expected",
                       entry->place, key, count);
    for (size_t i = 0; given && i < count; i++) {
        const json_t *value = count > 1 ? json_array_get(given, i) : given;
        vn_fixed length;
        VN_TRY(read_fixed(entry, key, value, &length));
        /* A plain number keeps all that a double holds, and only one with a unit goes by steps. */
        bool is_plain_text = vn_parse_number(json_string_value(value), &values[i]);
        if (json_is_number(value))
            values[i] = json_number_value(value);
        else if (!is_plain_text)
            values[i] = vn_fixed_to_double(length);
    }
    return VN_OK;
}

vn_status vn_entry_position_in(const vn_entry *entry, const char *key, const json_t *value,
                               vn_pos *position)
{
    if (json_array_size(value) != 3)
        return vn_entry_fail(entry, key, "a position [x, y, z] is expected");
    for (size_t axis = 0; axis < 3; axis++)
        VN_TRY(read_fixed(entry, key, json_array_get(value, axis), &position->axis[axis]));
    return VN_OK;
}

vn_status vn_entry_position(const vn_entry *entry, const char *key, vn_pos *position)
{
    const json_t *value = json_object_get(entry->json, key);
    return value ? vn_entry_position_in(entry, key, value, position) : VN_OK;
}

vn_status vn_entry_rotation(const vn_entry *entry, const char *key, vn_mat3 *rotation)
{
    double values[9] = {0};
    bool matrix = json_is_array(json_object_get(entry->json, key));
    VN_TRY(vn_entry_numbers(entry, key, values, matrix ? 9 : 1));
    if (matrix)
        *rotation = vn_load_matrix(values);
    else if (values[0] != 0)
        *rotation = vn_rotation(vn_vec(0, 0, 1), values[0] * VN_DEGREE);
    return vn_is_rotation(*rotation)
               ? VN_OK
               : vn_entry_fail(entry, key, "the matrix is not a rotation, to within 1e-9");
}
