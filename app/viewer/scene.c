/* The scene on show: taking it up, reading its state, and the changes that the panels make. */
#include "viewer.h"

#include <stdio.h>

#define MISSION_RATE 60 /* at which a low orbit can still be watched */

void note_bodies(viewer *v)
{
    v->window.has_timeline = v->has_bodies = vn_scene_has_bodies(v->scene);
    bool has_mission = vn_scene_has_missions(v->scene, NULL);
    if (has_mission && !v->has_mission)
        v->time_rate = MISSION_RATE;
    v->has_mission = has_mission;
}

void adopt_scene(viewer *v, vn_tools *tools, const char *scene_file)
{
    vn_tools_destroy(v->tools);
    v->tools = tools;
    v->scene = v->session->shown.scene;
    v->style.struct_size = sizeof v->style;
    vn_scene_get_style(v->scene, &v->style, NULL);
    v->has_mission = false;
    note_bodies(v);
    v->warnings_seen = 0;
    v->redraw = true;
    const char *path = v->session->save_path ? v->session->save_path : scene_file;
    snprintf(v->save_path, sizeof v->save_path, "%s", path ? path : "");
}

vn_eye_frame frame_of(const viewer *v)
{
    vn_eye_frame frame = {0};
    vn_camera_frame(vn_scene_camera(v->scene), &frame, NULL);
    return frame;
}

vn_tools_state state_of(const viewer *v)
{
    static const vn_hit miss;
    vn_tools_state state = VN_INIT(vn_tools_state, .hover = &miss, .clicked = &miss);
    vn_tools_get_state(v->tools, &state, NULL);
    return state;
}

bool is_at_rest(const viewer *v)
{
    return frame_of(v).epoch == v->drawn_epoch && state_of(v).drag == VN_DRAG_NONE;
}

/* Slow frames must not starve the work, so it gets a share of their time. */
double seconds_to_spare(const viewer *v)
{
    double at_rest = SDL_clamp(v->frame_seconds, 0.05, 0.5);
    return is_at_rest(v) ? at_rest : at_rest / 10;
}

const char *work_name(const viewer *v, float *fraction)
{
    if (!v->heat.task)
        return loading_name(v, fraction);
    if (fraction)
        *fraction = (float)vn_deviation_task_progress(v->heat.task);
    return "Heat map";
}

void cancel_work(viewer *v)
{
    if (v->heat.task)
        clear_heat_map(v);
    else
        cancel_loading(v);
}

void act(viewer *v, vn_action action)
{
    succeeded(v, vn_tools_act(v->tools, action, &v->err));
}

void restyle(viewer *v)
{
    succeeded(v, vn_scene_set_style(v->scene, &v->style, &v->err));
    v->redraw = true;
}

vn_draw_options viewer_draw_options(const viewer *v)
{
    vn_draw_options draw = {.struct_size = sizeof draw};
    vn_style_draw_options(&v->style, v->session->shown.true_sun, &draw, NULL);
    draw.pixel_ratio = v->window.scale;
    return draw;
}

void set_time(viewer *v, vn_time time)
{
    vn_status status = vn_tools_set_time(v->tools, time, &v->err);
    /* Without a Sun in the scene, a site's coordinate system gives the light. */
    if (!status && !v->has_bodies)
        status = vn_scene_sun_direction(v->scene, time, v->style.sun, &v->err);
    bool is_on_timeline = status == VN_OUT_OF_RANGE && v->has_bodies;
    if (is_on_timeline || !succeeded(v, status))
        v->playing = false;
    restyle(v);
}

void move_timeline(viewer *v, vn_timeline_move move, double place, double amount)
{
    if (!v->has_bodies)
        return;
    vn_status status = vn_tools_move_timeline(v->tools, move, place, amount, &v->err);
    bool is_on_timeline = status == VN_OUT_OF_RANGE; /* as its notice */
    if (is_on_timeline || !succeeded(v, status))
        v->playing = false;
}

void remove_model(viewer *v, vn_model model)
{
    if (model.id == v->heat.map.id) {
        clear_heat_map(v);
        return;
    }
    if (v->heat.task && model.id == v->heat.scan.id)
        clear_heat_map(v);
    vn_tools_select(v->tools, NULL, 0, false, NULL);
    succeeded(v, vn_model_remove(v->scene, model, &v->err));
    note_bodies(v);
}

const char *model_name(const viewer *v, vn_model model)
{
    vn_model_info info = {.struct_size = sizeof info};
    vn_model_get_info(v->scene, model, &info, NULL);
    if (info.name && *info.name)
        return info.name;
    return info.overlay ? "(overlay)" : "(unnamed)";
}

const char *object_name(const viewer *v, vn_object object)
{
    vn_object_info info = {.struct_size = sizeof info};
    vn_object_get_info(v->scene, object, &info, NULL);
    return info.name && *info.name ? info.name : "(unnamed)";
}
