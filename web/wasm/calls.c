/* The module's one entry, and its table of calls. */
#include "bridge.h"

#include <string.h>

static vn_status call_nothing(call *c)
{
    return VN_OK;
}

enum { REDRAWS = 1, REVISES = 2, EDITS = REDRAWS | REVISES };

/* Whatever advances the camera's epoch is drawn again without being told. */
static const struct {
    const char *name;
    handler *run;
    unsigned effects;
} calls[] = {
    {"act", call_act, REVISES},
    {"add_measurement", call_add_measurement, EDITS},
    {"advance", call_advance},
    {"catalogue", call_catalogue},
    {"clear", call_clear, EDITS},
    {"color_by", call_color_by, REDRAWS},
    {"draw", call_draw},
    {"find", call_find},
    {"find_bodies", call_find_bodies},
    {"follow", call_follow},
    {"go_to", call_go_to},
    {"is_scene_file", call_is_scene_file},
    {"isolate", call_isolate, EDITS},
    {"look_through", call_look_through},
    {"move_timeline", call_move_timeline},
    {"nothing", call_nothing},
    {"object", call_object},
    {"objects", call_objects},
    {"open_gpu", call_open_gpu, REDRAWS},
    {"orbit", call_orbit},
    {"pinch", call_pinch},
    {"pointer", call_pointer},
    {"property_names", call_property_names},
    {"read", call_read},
    {"refine", call_refine},
    {"remove_model", call_remove_model, EDITS},
    {"resize", call_resize, REDRAWS},
    {"run", call_run},
    {"save_scene", call_save_scene},
    {"screenshot", call_screenshot},
    {"select", call_select},
    {"set_camera", call_set_camera},
    {"set_crop", call_set_crop},
    {"set_model_visible", call_set_model_visible, EDITS},
    {"set_sections", call_set_sections},
    {"set_style", call_set_style, REDRAWS},
    {"set_ticks", call_set_ticks},
    {"set_time", call_set_time, REDRAWS},
    {"set_visible", call_set_visible, EDITS},
    {"show_finding", call_show_finding, EDITS},
    {"show_plan", call_show_plan},
    {"state", call_state},
    {"take", call_take, EDITS},
};

static vn_status dispatch(call *c, const char *name)
{
    for (size_t i = 0; i < COUNT(calls); i++) {
        if (strcmp(name, calls[i].name) != 0)
            continue;
        vn_status status = calls[i].run(c);
        c->s->redraw |= (calls[i].effects & REDRAWS) != 0;
        c->s->revision += (calls[i].effects & REVISES) != 0;
        return status;
    }
    return fail(c, VN_BAD_ARGUMENT, "there is no call '%.100s'", name);
}

/* Gives {"value": …} or {"failure": …} for the caller to free, or NULL without memory. While "read"
   or "is_scene_file" waits, one other call may run, on a stack of its own. */
__attribute__((export_name("call"))) char *enter(const char *name, const char *args)
{
    static session the_session;
    vn_error err = {0};
    call c = {&the_session, json_loads(args, JSON_DECODE_INT_AS_REAL, NULL), NULL, &err};
    vn_status status =
        c.args ? dispatch(&c, name) : fail(&c, VN_BAD_ARGUMENT, "an argument is not valid text");
    json_t *reply =
        status ? json_pack("{s{ss so ss?}}", "failure", "code", vn_error_code(&err), "message",
                           as_text(err.message), "option", vn_error_option(&err))
               : json_pack("{sO*}", "value", c.value);
    char *text = json_dumps(reply, JSON_COMPACT);
    json_decref(reply);
    json_decref(c.value);
    json_decref(c.args);
    return text;
}
