/* All that a page shows, as the State of types.ts. The worker passes on the fields that differ
   from the last. Those that can be long are left out here while they stay the same. */
#include "bridge.h"

#include <math.h>

#define SCALE_BAR_PIXELS 150

/* ---- Models ---- */

static json_t *describe_models(const vn_scene *scene)
{
    json_t *list = json_array();
    for (size_t i = 0; i < vn_scene_model_count(scene); i++) {
        vn_model model = vn_scene_model(scene, i);
        vn_model_info info = {.struct_size = sizeof info};
        vn_model_get_info(scene, model, &info, NULL);
        json_array_append_new(
            list, json_pack("{si so so so so sb sb sI sb sI}", "id", model.id, "name",
                            as_text(info.name ? info.name : ""), "path", as_text(info.path),
                            "format", as_text(info.format), "crs", as_text(info.crs), "visible",
                            info.visible, "overlay", info.overlay, "objectCount",
                            (json_int_t)info.object_count, "hasPoints", info.has_points != 0,
                            "streamedPoints", (json_int_t)info.streamed_points));
    }
    return list;
}

static const char *name_of(const vn_scene *scene, vn_object object)
{
    vn_object_info info = {.struct_size = sizeof info};
    vn_object_get_info(scene, object, &info, NULL);
    return info.name ? info.name : "";
}

static json_t *describe_bodies(vn_scene *scene)
{
    json_t *list = json_array();
    for (size_t i = 0; i < vn_scene_model_count(scene); i++) {
        for (size_t index = 0;; index++) {
            vn_object object = vn_model_object(scene, vn_scene_model(scene, i), index);
            vn_body_info body = {.struct_size = sizeof body};
            vn_object_info info = {.struct_size = sizeof info};
            if (vn_body_get_info(scene, object, &body, NULL) || body.flags & VN_BODY_CATALOGUED)
                break;
            vn_object_get_info(scene, object, &info, NULL);
            if (info.visible)
                json_array_append_new(list, describe_body(scene, object));
        }
    }
    return list;
}

static json_t *new_warnings(session *s)
{
    json_t *list = json_array();
    for (; vn_scene_warning(s->scene, s->told_warnings); s->told_warnings++)
        json_array_append_new(
            list, json_pack("{ss ss so}", "level", "warning", "code",
                            vn_scene_warning_code(s->scene, s->told_warnings), "message",
                            as_text(vn_scene_warning(s->scene, s->told_warnings))));
    return list;
}

/* ---- Tools ---- */

static json_t *describe_hit(const vn_scene *scene, const vn_hit *hit)
{
    static const char *const snaps[] = {NULL, "vertex", "point", "midpoint", "face_centre", "edge"};
    if (!hit->object.id)
        return json_null();
    return json_pack("{si si so sI so ss? so so}", "model", hit->model.id, "object", hit->object.id,
                     "name", as_text(name_of(scene, hit->object)), "element",
                     (json_int_t)hit->element, "elementName", as_text(hit->element_name), "snap",
                     snaps[hit->snap], "position", as_position(&hit->position), "distance",
                     as_number(hit->distance));
}

static json_t *describe_measurement(const vn_tools_state *tools)
{
    size_t count = (size_t)tools->measured_count;
    if (!count)
        return json_null();
    json_t *points = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(points, as_position(&tools->measured[i]));
    vn_measurement m = {sizeof m, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    vn_measure(tools->measured, count, &m, NULL);
    return json_pack("{so sb so so so so so so so so so}", "points", points, "asDrawn",
                     tools->measured_as_drawn, "distance", as_number(m.distance), "horizontal",
                     as_number(m.horizontal), "vertical", as_number(m.vertical), "rise",
                     as_number(m.rise), "grade", as_number(m.grade), "bearing",
                     as_number(m.bearing), "area", as_number(m.area), "planArea",
                     as_number(m.plan_area), "angle", as_number(m.angle));
}

/* ---- Marks ---- */

/* Null for NULL, behind the eye, and too far outside the view to draw to. */
static json_t *pixel_of(const vn_eye_frame *frame, const vn_pos *point)
{
    double pixel[3];
    bool shows =
        point && vn_eye_frame_project(frame, point, pixel) && fabs(pixel[0]) + fabs(pixel[1]) < 1e6;
    return shows ? as_numbers(pixel, 2) : json_null();
}

static json_t *pixels_of(const vn_eye_frame *frame, const vn_pos *points, uint64_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; points && i < count; i++)
        json_array_append_new(list, pixel_of(frame, &points[i]));
    return list;
}

static json_t *describe_scale_bar(const session *s, double metres_per_pixel)
{
    double metres = vn_distance_round_down(SCALE_BAR_PIXELS * s->pixel_ratio * metres_per_pixel);
    char text[VN_DISTANCE_TEXT_SIZE];
    if (metres == 0)
        return json_null();
    return json_pack("{soss}", "pixels", as_number(metres / metres_per_pixel), "text",
                     vn_distance_format(metres, text));
}

static json_t *describe_marks(const session *s, const vn_tools_state *tools)
{
    static const char *const drags[] = {"none", "undecided", "orbit", "pan",
                                        "look", "rectangle", "handle"};
    vn_eye_frame frame = frame_of(s);
    const vn_pos *next = tools->measuring && tools->hover->object.id ? &tools->hover->drawn : NULL;
    const vn_pos *last =
        tools->measured_count ? &tools->measured_drawn[tools->measured_count - 1] : NULL;
    double step[3] = {NAN, NAN, NAN};
    if (next && last)
        vn_pos_delta(&tools->hover->position, &tools->measured[tools->measured_count - 1], step);
    json_t *axes = json_array();
    for (int axis = 0; axis < 3; axis++)
        json_array_append_new(axes, as_numbers((double[]){frame.right[axis], -frame.up[axis]}, 2));
    json_t *rectangle = json_null();
    if (tools->drag == VN_DRAG_RECTANGLE)
        rectangle = json_pack("[oo]", as_numbers(tools->pressed, 2), as_numbers(tools->pointer, 2));

    return json_pack("{ss so so so so so so so so so so}", "drag", drags[tools->drag], "handles",
                     pixels_of(&frame, tools->handles, tools->handle_count), "heldHandle",
                     as_number(tools->drag == VN_DRAG_HANDLE ? (double)tools->dragged_handle : NAN),
                     "cropCorners", pixels_of(&frame, tools->crop_corners, 8), "pivot",
                     pixel_of(&frame, tools->drag == VN_DRAG_ORBIT ? &tools->pivot : NULL),
                     "rectangle", rectangle, "lastPoint", pixel_of(&frame, last), "nextPoint",
                     pixel_of(&frame, next), "step",
                     as_number(hypot(hypot(step[0], step[1]), step[2])), "axes", axes, "scaleBar",
                     describe_scale_bar(s, tools->metres_per_pixel));
}

/* Answers {state, warnings, stale, searching}. `revision` is the one that the worker knows. */
vn_status call_state(call *c)
{
    session *s = c->s;
    static const vn_hit miss;
    vn_tools_state tools = VN_INIT(vn_tools_state, .hover = &miss, .clicked = &miss);
    vn_tools_get_state(s->tools, &tools, NULL);
    json_t *state =
        json_pack("{si si so so so sb so so}", "generation", s->generation, "revision", s->revision,
                  "models", describe_models(s->scene), "hover", describe_hit(s->scene, tools.hover),
                  "clicked", describe_hit(s->scene, tools.clicked), "measuring", tools.measuring,
                  "measurement", describe_measurement(&tools), "marks", describe_marks(s, &tools));
    describe_view(s, state);
    bool is_searching = describe_time(s, state);
    if (id_argument(c, "revision") != s->revision)
        json_object_set_new(state, "bodies", describe_bodies(s->scene));
    if (tools.selection_revision != s->told_selection)
        json_object_set_new(state, "selection",
                            as_ids(tools.selection, (size_t)tools.selection_count));
    s->told_selection = tools.selection_revision;
    return answer(c, json_pack("{so so sb sb}", "state", state, "warnings", new_warnings(s),
                               "stale", is_stale(s, &tools), "searching", is_searching));
}
