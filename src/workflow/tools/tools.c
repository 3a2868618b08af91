/* The tools' lifetime, the actions of keys and buttons, and the state that a host shows. */
#include "workflow/tools/tools.h"

#define USUAL_FOV 45.0 /* degrees */

vn_status vn_tools_create(vn_scene *scene, const vn_tools_options *options, vn_tools **out,
                          vn_error *err)
{
    VN_REQUIRE(scene && out, err);
    vn_tools_options given;
    VN_TRY(vn_sized_read(&given, sizeof given, options, err));
    vn_tools *tools;
    if (!vn_new(&given.allocator, tools, 1))
        return vn_fail_memory(err);
    *tools = (vn_tools){.mem = given.allocator,
                        .scene = scene,
                        .fov = USUAL_FOV,
                        .pointer.pixel_ratio = 1,
                        .timeline.held_at = NAN,
                        .measuring = given.measuring != 0};
    vn_status status = vn_tools_select(tools, NULL, 0, true, err);
    if (status) {
        vn_tools_destroy(tools);
        return status;
    }
    *out = tools;
    return VN_OK;
}

void vn_tools_destroy(vn_tools *tools)
{
    if (!tools)
        return;
    vn_allocator mem = tools->mem;
    vn_free_timeline(tools);
    vn_free(&mem, tools->selection.items);
    vn_free(&mem, tools->tape.hits.items);
    vn_free(&mem, tools->tape.positions.items);
    vn_free(&mem, tools->tape.drawn.items);
    vn_free(&mem, tools);
}

vn_status vn_tools_frame(const vn_tools *tools, vn_eye_frame *out, vn_error *err)
{
    VN_REQUIRE(tools, err);
    return vn_camera_frame(vn_scene_camera(tools->scene), out, err);
}

vn_style vn_tools_style(const vn_tools *tools)
{
    vn_style style = {.struct_size = sizeof style};
    vn_scene_get_style(tools->scene, &style, NULL);
    return style;
}

bool vn_tools_scene_box(const vn_tools *tools, vn_scene_box *out)
{
    vn_pos origin = {0}; /* a corner of the first model, which the box is measured from */
    vn_box box = vn_empty_box();
    for (size_t i = 0; i < vn_scene_model_count(tools->scene); i++) {
        vn_model_info model = {.struct_size = sizeof model};
        vn_model_get_info(tools->scene, vn_scene_model(tools->scene, i), &model, NULL);
        bool has_size = vn_largest(vn_between(&model.low, &model.high)) > 0;
        if (model.overlay || !model.visible || !has_size)
            continue;
        if (vn_box_is_empty(box))
            origin = model.low;
        vn_box_add(&box, vn_between(&origin, &model.low));
        vn_box_add(&box, vn_between(&origin, &model.high));
    }
    if (vn_box_is_empty(box))
        return false;
    out->size = vn_box_size(box);
    out->low = vn_moved(origin, box.min, 1);
    out->middle = vn_moved(out->low, out->size, 0.5);
    return true;
}

/* The host may have removed what the tools refer to. */
static void forget_what_is_gone(vn_tools *tools)
{
    vn_model overlay = tools->tape.overlay;
    if (overlay.id && vn_model_get_info(tools->scene, overlay, &VN_INIT(vn_model_info, 0), NULL))
        vn_tools_finish_measurement(tools);
    if (vn_object_get_info(tools->scene, tools->clicked.object, &VN_INIT(vn_object_info, 0), NULL))
        tools->clicked = (vn_hit){.struct_size = sizeof(vn_hit)};
}

static vn_status escape(vn_tools *tools, vn_error *err)
{
    if (tools->tape.hits.count)
        vn_tools_finish_measurement(tools);
    else if (tools->measuring)
        tools->measuring = false;
    else
        return vn_tools_deselect(tools, err);
    return VN_OK;
}

vn_status vn_tools_act(vn_tools *tools, vn_action action, vn_error *err)
{
    VN_REQUIRE(tools, err);
    forget_what_is_gone(tools);
    tools->pointer.hover_is_current = false;
    switch (action) {
    case VN_ACTION_FIT:
    case VN_ACTION_VIEW_3D:
    case VN_ACTION_VIEW_TOP:
    case VN_ACTION_VIEW_SOUTH:
    case VN_ACTION_VIEW_EAST:
    case VN_ACTION_VIEW_NORTH:
    case VN_ACTION_VIEW_WEST:
        return vn_tools_fit(tools, action, err);
    case VN_ACTION_TOGGLE_PROJECTION:
        return vn_tools_toggle_projection(tools, err);
    case VN_ACTION_HIDE:
        return vn_tools_hide(tools, err);
    case VN_ACTION_ISOLATE:
        return vn_tools_isolate(tools, err);
    case VN_ACTION_SHOW_ALL:
        return vn_objects_isolate(tools->scene, NULL, 0, err);
    case VN_ACTION_TOGGLE_MEASURING:
        return vn_tools_toggle_measuring(tools, err);
    case VN_ACTION_UNDO_POINT:
        return vn_tools_undo_point(tools, err);
    case VN_ACTION_FINISH_MEASUREMENT:
        vn_tools_finish_measurement(tools);
        return VN_OK;
    case VN_ACTION_SECTION_X:
    case VN_ACTION_SECTION_Y:
    case VN_ACTION_SECTION_Z:
        return vn_tools_add_section(tools, (int)(action - VN_ACTION_SECTION_X), err);
    case VN_ACTION_TOGGLE_CROP:
        return vn_tools_toggle_crop(tools, err);
    case VN_ACTION_ESCAPE:
        return escape(tools, err);
    }
    return vn_fail(err, VN_BAD_ARGUMENT, "there is no action %d", (int)action);
}

vn_status vn_tools_get_state(vn_tools *tools, vn_tools_state *out, vn_error *err)
{
    vn_eye_frame frame;
    VN_TRY(vn_tools_frame(tools, &frame, err));
    VN_TRY(vn_tools_hover(tools, err));
    forget_what_is_gone(tools);
    vn_tools_list_handles(tools, &tools->handles);

    const vn_pointer *pointer = &tools->pointer;
    const vn_hit *hover = &pointer->hover;
    double depth = hover->object.id ? vn_depth_of(&frame, &hover->drawn) : frame.target_distance;
    vn_tools_state state = {.drag = pointer->drag,
                            .dragged_handle = pointer->handle,
                            .pointer = {pointer->at.x, pointer->at.y},
                            .pressed = {pointer->pressed.x, pointer->pressed.y},
                            .pivot = pointer->pivot,
                            .hover = hover,
                            .metres_per_pixel = vn_metres_per_pixel(&frame, depth),
                            .selection = tools->selection.items,
                            .selection_count = tools->selection.count,
                            .selection_revision = tools->selection_revision,
                            .clicked = &tools->clicked,
                            .measuring = tools->measuring,
                            .measured_as_drawn = tools->tape.as_drawn,
                            .measured = tools->tape.positions.items,
                            .measured_drawn = tools->tape.drawn.items,
                            .measured_count = tools->tape.hits.count,
                            .handles = tools->handles.places,
                            .handle_count = tools->handles.count,
                            .crop_corners =
                                tools->handles.has_crop ? tools->handles.crop_corners : NULL};
    return vn_sized_write(out, &state, sizeof state, err);
}
