/* An object's value for a key, and conditions on it. Letter case plays no part in keys or values.
 */
#include "base/text.h"
#include "workflow/properties.h"
#include "workflow/values.h"

#include <vernier/tools.h>

const char *vn_object_value(const vn_scene *scene, vn_object object, const char *key)
{
    if (!key)
        return NULL;
    vn_object_info info = {.struct_size = sizeof info};
    if (vn_same_word(key, "name"))
        return vn_object_get_info(scene, object, &info, NULL) ? NULL : info.name;
    const char *value = NULL, *in_a_set = NULL;
    for (const char *name = vn_object_property(scene, object, 0, &value); name;
         name = vn_property_next(&value)) {
        if (vn_same_word(name, key))
            return value;
        const char *dot = strchr(name, '.');
        if (!in_a_set && dot && vn_same_word(dot + 1, key))
            in_a_set = value;
    }
    return in_a_set;
}

double vn_number_in(const char *text)
{
    double number;
    return vn_parse_numbers(text, &number, 1) ? number : NAN;
}

vn_status vn_parse_condition(const char *text, vn_condition *out, vn_error *err)
{
    /* The longer signs come first, since each begins as a shorter one does. */
    static const struct {
        const char *sign;
        vn_relation relation;
    } signs[] = {{"!=", VN_UNEQUAL}, {"<=", VN_AT_MOST}, {">=", VN_AT_LEAST},
                 {"=", VN_EQUAL},    {"<", VN_LESS},     {">", VN_GREATER}};
    text += strspn(text, " ");
    size_t length = strcspn(text, "=<>");
    if (length > 0 && text[length] == '=' && text[length - 1] == '!')
        length--;
    size_t sign = 0;
    while (sign < VN_COUNT(signs) &&
           strncmp(text + length, signs[sign].sign, strlen(signs[sign].sign)) != 0)
        sign++;
    if (sign == VN_COUNT(signs) || length == 0 || length >= VN_MAX_KEY_SIZE)
        return vn_fail(err, VN_BAD_ARGUMENT, "'%.200s' is not KEY=VALUE, as in class=IfcWall",
                       text);

    const char *value = text + length + strlen(signs[sign].sign);
    value += strspn(value, " ");
    *out = (vn_condition){
        .value = value, .relation = signs[sign].relation, .number = vn_number_in(value)};
    while (text[length - 1] == ' ')
        length--;
    memcpy(out->key, text, length);
    if (out->relation >= VN_LESS && isnan(out->number))
        return vn_fail(err, VN_BAD_ARGUMENT, "'%.200s' compares with what is not a number", text);
    return VN_OK;
}

vn_status vn_as_conditions(const vn_value *value, void *field, vn_error *err)
{
    vn_condition condition;
    VN_TRY(vn_parse_condition(value->text, &condition, err));
    return vn_as_names(value, field, err);
}

/* A star stands for any text. After a mismatch the last star takes one more character. */
static bool fits_pattern(const char *text, const char *pattern)
{
    const char *after_star = NULL, *star_end = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = text;
        } else if (vn_lower_case(*pattern) == vn_lower_case(*text)) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++star_end;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

static bool is_equal(const char *value, const vn_condition *condition)
{
    if (vn_same_word(condition->key, "guid")) /* where the case does tell one from another */
        return strcmp(value, condition->value) == 0;
    if (vn_same_word(condition->key, "class") && vn_class_is_a(value, condition->value))
        return true;
    return fits_pattern(value, condition->value) ||
           (!isnan(condition->number) && vn_number_in(value) == condition->number);
}

bool vn_condition_holds(const vn_scene *scene, vn_object object, const vn_condition *condition)
{
    const char *value = vn_object_value(scene, object, condition->key);
    if (!value)
        return condition->relation == VN_UNEQUAL;
    switch (condition->relation) {
    case VN_EQUAL:
        return is_equal(value, condition);
    case VN_UNEQUAL:
        return !is_equal(value, condition);
    case VN_LESS:
        return vn_number_in(value) < condition->number;
    case VN_AT_MOST:
        return vn_number_in(value) <= condition->number;
    case VN_GREATER:
        return vn_number_in(value) > condition->number;
    default:
        return vn_number_in(value) >= condition->number;
    }
}

bool vn_object_matches(const vn_scene *scene, vn_object object, const char *condition)
{
    vn_condition parsed;
    return condition && vn_parse_condition(condition, &parsed, NULL) == VN_OK &&
           vn_condition_holds(scene, object, &parsed);
}

vn_status vn_require_key(const vn_scene *scene, const char *key, const char *option, vn_error *err)
{
    for (vn_object_walk walk = VN_ALL_OBJECTS; vn_walk_objects(scene, &walk);)
        if (vn_object_value(scene, walk.object, key))
            return VN_OK;
    vn_error_set(err, VN_BAD_ARGUMENT, "property_unknown",
                 "`%s`: no object has the property '%.200s'; run 'objects' to list them", option,
                 key);
    vn_blame_option(err, option);
    return VN_BAD_ARGUMENT;
}
