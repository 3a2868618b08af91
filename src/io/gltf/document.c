/* Looking things up in a glTF file's JSON, in which every number has been parsed as a double. */
#include "io/gltf/gltf.h"

/* Past any file that memory holds, and yet two of them add up without overflow. */
#define ABSURD_SIZE (SIZE_MAX > UINT32_MAX ? 0x1p40 : 0x1p31)

size_t vn_gltf_count(const vn_gltf *file, const char *array)
{
    return json_array_size(json_object_get(file->root, array));
}

vn_status vn_gltf_item(const vn_gltf *file, const char *array, const json_t *index, json_t **item,
                       size_t *place, vn_error *err)
{
    double number = json_is_number(index) ? json_number_value(index) : -1;
    bool in_range =
        number >= 0 && number == floor(number) && number < (double)vn_gltf_count(file, array);
    *item = in_range ? json_array_get(json_object_get(file->root, array), (size_t)number) : NULL;
    if (!json_is_object(*item))
        return vn_fail(err, VN_BAD_FILE, "%s[%.10g] does not exist", array, number);
    if (place)
        *place = (size_t)number;
    return VN_OK;
}

const json_t *vn_gltf_find(const vn_gltf *file, const char *array, const json_t *index,
                           size_t *place)
{
    json_t *item;
    vn_status status = vn_gltf_item(file, array, index, &item, place, NULL);
    return status ? NULL : item;
}

json_t *vn_gltf_extension(const json_t *object, const char *name)
{
    return json_object_get(json_object_get(object, "extensions"), name);
}

bool vn_gltf_is(const json_t *object, const char *key, const char *expected)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text && strcmp(text, expected) == 0;
}

double vn_gltf_number(const json_t *object, const char *key, double fallback)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : fallback;
}

bool vn_gltf_has(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_array(value) ? json_array_size(value) > 0 : value && !json_is_null(value);
}

vn_status vn_gltf_size(const json_t *object, const char *key, size_t *size, vn_error *err)
{
    double value = vn_gltf_number(object, key, vn_gltf_has(object, key) ? -1 : 0);
    if (!(value >= 0 && value < ABSURD_SIZE && value == floor(value)))
        return vn_fail(err, VN_BAD_FILE, "%s is not a whole number that a file can hold", key);
    *size = (size_t)value;
    return VN_OK;
}

vn_status vn_gltf_numbers(const json_t *object, const char *key, double *values, size_t count,
                          vn_error *err)
{
    if (!vn_gltf_has(object, key))
        return VN_OK;
    const json_t *array = json_object_get(object, key);
    bool well_formed = json_array_size(array) == count;
    for (size_t i = 0; i < count; i++)
        well_formed &= json_is_number(json_array_get(array, i));
    if (!well_formed)
        return vn_fail(err, VN_BAD_FILE, "%s is not %zu numbers", key, count);
    for (size_t i = 0; i < count; i++)
        values[i] = json_number_value(json_array_get(array, i));
    return VN_OK;
}
