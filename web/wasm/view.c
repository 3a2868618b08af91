/* The camera, the clipping and the style: setting each, and describing them. */
#include "bridge.h"

#include <stdlib.h>
#include <string.h>

/* ---- Style ---- */

static const char *const point_colors[] = {"auto", "rgb", "class", "intensity", "height"};

static const struct {
    const char *name;
    size_t field; /* of one byte */
    bool inverted;
} switches[] = {{"shadows", offsetof(vn_style, shadows)},
                {"unlit", offsetof(vn_style, unlit)},
                {"xray", offsetof(vn_style, xray)},
                {"gizmos", offsetof(vn_style, no_gizmos), true},
                {"edges", offsetof(vn_style, no_edges), true},
                {"ambientOcclusion", offsetof(vn_style, no_ambient_occlusion), true}};

static vn_status read_background(call *c, vn_style *style)
{
    const char *text = text_argument(c, "background");
    style->has_background = text != NULL;
    if (!text)
        return VN_OK;
    text += *text == '#';
    if (strlen(text) != 6 || strspn(text, "0123456789abcdefABCDEF") != 6)
        return fail(c, VN_BAD_ARGUMENT, "`background` is RRGGBB, not '%.100s'", text);
    style->background = (uint32_t)strtoul(text, NULL, 16);
    return VN_OK;
}

vn_status call_set_style(call *c)
{
    vn_style style = style_of(c->s);
    for (size_t i = 0; i < COUNT(switches); i++)
        if (argument(c, switches[i].name))
            ((uint8_t *)&style)[switches[i].field] =
                flag_argument(c, switches[i].name) != switches[i].inverted;
    TRY(read_choice(c, "pointColors", point_colors, COUNT(point_colors), &style.point_colors));
    if (argument(c, "pointSize"))
        style.point_size = number_argument(c, "pointSize");
    if (argument(c, "samples"))
        style.samples = id_argument(c, "samples");
    if (argument(c, "fullDetail"))
        style.full_detail = flag_argument(c, "fullDetail");
    if (argument(c, "sun"))
        TRY(read_numbers(c, argument(c, "sun"), style.sun, 3));
    if (argument(c, "background"))
        TRY(read_background(c, &style));
    return vn_scene_set_style(c->s->scene, &style, c->err);
}

static json_t *describe_style(const session *s)
{
    vn_style style = style_of(s);
    json_t *out = json_pack(
        "{ss sf si so so sb}", "pointColors", point_colors[style.point_colors], "pointSize",
        style.point_size, "samples", style.samples == 1 ? 1 : 4, "sun", as_numbers(style.sun, 3),
        "background", style.has_background ? json_sprintf("%06x", style.background) : json_null(),
        "fullDetail", style.full_detail != 0);
    for (size_t i = 0; i < COUNT(switches); i++) {
        bool is_set = ((const uint8_t *)&style)[switches[i].field];
        json_object_set_new(out, switches[i].name, json_boolean(is_set != switches[i].inverted));
    }
    return out;
}

/* ---- Camera ---- */

static vn_camera_settings settings_of(const session *s)
{
    vn_camera_settings settings = {.struct_size = sizeof settings};
    vn_camera_get_settings(vn_scene_camera(s->scene), &settings, NULL);
    return settings;
}

vn_status call_set_camera(call *c)
{
    vn_camera *camera = vn_scene_camera(c->s->scene);
    vn_camera_settings now = settings_of(c->s);
    vn_pos eye = frame_of(c->s).eye;
    if (argument(c, "eye"))
        TRY(read_position(c, argument(c, "eye"), &eye));
    if (argument(c, "target"))
        TRY(read_position(c, argument(c, "target"), &now.exact_target));
    const json_t *up = argument(c, "up");
    if (up)
        now.up_given = !json_is_null(up);
    if (up && now.up_given)
        TRY(read_numbers(c, up, now.up, 3));

    TRY(vn_scene_ride(c->s->scene, NULL, c->err));
    vn_camera_look_at(camera, &eye, &now.exact_target, now.up_given ? now.up : NULL);
    if (json_is_number(argument(c, "fov")))
        vn_camera_set_perspective(camera, number_argument(c, "fov"));
    if (json_is_number(argument(c, "orthoHeight")))
        vn_camera_set_orthographic(camera, number_argument(c, "orthoHeight"));
    if (json_is_number(argument(c, "near")))
        vn_camera_set_near(camera, number_argument(c, "near"));
    return VN_OK;
}

static json_t *describe_camera(const session *s)
{
    vn_camera_settings now = settings_of(s);
    vn_eye_frame frame = frame_of(s);
    return json_pack("{so so so so so so}", "eye", as_exact_position(&frame.eye), "target",
                     as_exact_position(&now.exact_target), "up",
                     now.up_given ? as_numbers(now.up, 3) : json_null(), "fov",
                     frame.orthographic ? json_null() : as_number(now.fov), "orthoHeight",
                     frame.orthographic ? as_number(now.ortho_height) : json_null(), "near",
                     as_number(now.near_distance));
}

/* ---- Clipping ---- */

vn_status call_set_sections(call *c)
{
    const json_t *given = argument(c, "sections");
    size_t count = json_array_size(given);
    if (count > VN_MAX_SECTIONS)
        return fail(c, VN_OUT_OF_RANGE, "there can be at most %d sections", VN_MAX_SECTIONS);
    vn_section sections[VN_MAX_SECTIONS];
    for (size_t i = 0; i < count; i++) {
        const json_t *section = json_array_get(given, i);
        TRY(read_position(c, json_object_get(section, "point"), &sections[i].point));
        TRY(read_numbers(c, json_object_get(section, "normal"), sections[i].normal, 3));
    }
    return vn_scene_set_sections(c->s->scene, sections, count, c->err);
}

static json_t *describe_sections(const session *s)
{
    vn_section sections[VN_MAX_SECTIONS];
    size_t count = vn_scene_get_sections(s->scene, sections);
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list,
                              json_pack("{soso}", "point", as_exact_position(&sections[i].point),
                                        "normal", as_numbers(sections[i].normal, 3)));
    return list;
}

vn_status call_set_crop(call *c)
{
    const json_t *given = argument(c, "crop");
    if (!json_is_object(given))
        return vn_scene_set_crop(c->s->scene, NULL, c->err);
    vn_crop crop;
    TRY(read_position(c, json_object_get(given, "corner"), &crop.corner));
    TRY(read_numbers(c, json_object_get(given, "size"), crop.size, 3));
    TRY(read_numbers(c, json_object_get(given, "rotation"), crop.rotation, 9));
    return vn_scene_set_crop(c->s->scene, &crop, c->err);
}

static json_t *describe_crop(const session *s)
{
    vn_crop crop;
    if (!vn_scene_get_crop(s->scene, &crop))
        return json_null();
    return json_pack("{sososo}", "corner", as_exact_position(&crop.corner), "size",
                     as_numbers(crop.size, 3), "rotation", as_numbers(crop.rotation, 9));
}

void describe_view(const session *s, json_t *state)
{
    vn_eye_frame frame = frame_of(s);
    json_object_update_new(state,
                           json_pack("{so s[ii] so so so}", "camera", describe_camera(s), "size",
                                     frame.width, frame.height, "sections", describe_sections(s),
                                     "crop", describe_crop(s), "style", describe_style(s)));
}
