/* A storey's plan: a level cut above its floor, seen from above with north up and no perspective.
 */
#include "base/text.h"
#include "workflow/properties.h"

#include <vernier/tools.h>

#define CUT_HEIGHT 1.2 /* metres above the floor: through doors and most windows */
#define MARGIN 1.12

static bool belongs_to(const vn_scene *scene, vn_object_info info, vn_object storey)
{
    for (int depth = 0; info.parent.id && depth < VN_MAX_TREE_DEPTH; depth++) {
        if (info.parent.id == storey.id)
            return true;
        vn_object_get_info(scene, info.parent, &info, NULL);
    }
    return false;
}

static void add_corner(vn_box *box, const vn_pos *corner, const vn_pos *origin)
{
    vn_vec3 offset;
    vn_pos_delta(corner, origin, offset.at);
    vn_box_add(box, offset);
}

/* Around what the storey holds, about the model's position. That is in source numbers, so where the
   model is drawn elsewhere, as a reprojected one is, its whole box serves. */
static vn_box box_of_storey(const vn_scene *scene, vn_object storey, const vn_model_info *model)
{
    const vn_pos *origin = &model->placement.position;
    vn_box held = vn_empty_box(), whole = vn_empty_box();
    add_corner(&whole, &model->low, origin);
    add_corner(&whole, &model->high, origin);
    for (vn_object_walk walk = VN_ALL_OBJECTS; vn_walk_objects(scene, &walk);) {
        vn_extent bounds = {0};
        if (walk.info.visible && belongs_to(scene, walk.info, storey))
            vn_object_get_bounds(scene, walk.object, &bounds, NULL);
        if (!bounds.count)
            continue;
        add_corner(&held, &bounds.min, origin);
        add_corner(&held, &bounds.max, origin);
    }
    return vn_box_holds(whole, vn_box_centre(held)) ? held : whole;
}

/* It takes the place of any other level cut. */
static vn_status cut_at(vn_scene *scene, const vn_pos *point, vn_error *err)
{
    vn_section sections[VN_MAX_SECTIONS + 1]; /* the scene refuses one too many, and says so */
    size_t count = vn_scene_get_sections(scene, sections), kept = 0;
    for (size_t i = 0; i < count; i++)
        if (sections[i].normal[0] != 0 || sections[i].normal[1] != 0)
            sections[kept++] = sections[i];
    sections[kept] = (vn_section){*point, {0, 0, 1}};
    return vn_scene_set_sections(scene, sections, kept + 1, err);
}

vn_status vn_scene_show_plan(vn_scene *scene, vn_object storey, vn_error *err)
{
    vn_object_info info = {.struct_size = sizeof info};
    vn_model_info model = {.struct_size = sizeof model};
    vn_eye_frame frame;
    VN_TRY(vn_object_get_info(scene, storey, &info, err));
    VN_TRY(vn_model_get_info(scene, info.model, &model, err));
    vn_camera *camera = vn_scene_camera(scene);
    VN_TRY(vn_camera_frame(camera, &frame, err));
    const char *stated = vn_object_value(scene, storey, "elevation");
    double elevation = stated ? vn_number_in(stated) : NAN;
    if (isnan(elevation))
        return vn_fail(err, VN_BAD_ARGUMENT, "'%.200s' is not a storey with an elevation",
                       info.name);

    vn_box box = box_of_storey(scene, storey, &model);
    vn_vec3 middle = vn_box_centre(box), size = vn_box_size(box);
    double height = MARGIN * fmax(fmax(size.y, size.x * frame.height / frame.width), 1);
    vn_pos target = model.placement.position;
    VN_TRY(vn_pos_offset(&target, vn_vec(middle.x, middle.y, elevation + CUT_HEIGHT).at, err));
    vn_pos eye = target;
    VN_TRY(vn_pos_offset(&eye, vn_vec(0, 0, height).at, err));
    VN_TRY(cut_at(scene, &target, err));
    vn_camera_look_at(camera, &eye, &target, vn_vec(0, 1, 0).at);
    vn_camera_set_orthographic(camera, height);
    return VN_OK;
}

vn_status vn_job_show_plan(vn_job *job)
{
    const char *wanted = job->settings.plan;
    for (vn_object_walk walk = VN_ALL_OBJECTS; vn_walk_objects(job->scene, &walk);) {
        const char *guid = vn_object_value(job->scene, walk.object, "guid");
        bool is_named = vn_same_word(walk.info.name, wanted) || (guid && strcmp(guid, wanted) == 0);
        if (is_named && vn_object_matches(job->scene, walk.object, "class=IfcBuildingStorey"))
            return vn_scene_show_plan(job->scene, walk.object, &job->err);
    }
    return vn_fail_as(&job->err, VN_BAD_ARGUMENT, "name_unknown",
                      "`plan`: no storey is named '%.200s'; to list them, run 'objects' with "
                      "`where` class=IfcBuildingStorey",
                      wanted);
}
