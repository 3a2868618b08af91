/* Walking over a scene's objects, from the names that users give to objects, and back. */
#include "workflow/properties.h"

#include <vernier/tools.h>

#include <stdio.h>
#include <stdlib.h>

bool vn_walk_objects(const vn_scene *scene, vn_object_walk *walk)
{
    for (; walk->model_index < walk->end; walk->model_index++, walk->next_object = 0) {
        vn_model model = vn_scene_model(scene, walk->model_index);
        if (!model.id)
            break;
        if (walk->next_object == 0) {
            walk->model.struct_size = sizeof walk->model;
            vn_model_get_info(scene, model, &walk->model, NULL);
        }
        if (walk->model.overlay || walk->next_object == walk->model.object_count)
            continue;
        walk->object = vn_model_object(scene, model, walk->next_object++);
        walk->info.struct_size = sizeof walk->info;
        vn_object_get_info(scene, walk->object, &walk->info, NULL);
        return true;
    }
    return false;
}

bool vn_model_is_named(const vn_model_info *model, const char *name)
{
    return (model->name && strcmp(name, model->name) == 0) ||
           (model->path && strcmp(name, model->path) == 0);
}

bool vn_is_of_satellites(const vn_model_info *model)
{
    return model->format && vn_lists_word("tle omm", model->format);
}

/* What cannot be measured is a streamed cloud. */
bool vn_has_geometry(const vn_scene *scene, vn_object object)
{
    vn_extent bounds;
    return vn_object_get_bounds(scene, object, &bounds, NULL) != VN_OK || bounds.count > 0;
}

int vn_compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char **vn_sorted_names(vn_job *job, const char *const *names, size_t count)
{
    const char **sorted = vn_job_memory(job, count, sizeof *sorted);
    if (!sorted)
        return NULL;
    memcpy(sorted, names, count * sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, vn_compare_names);
    return sorted;
}

vn_suggestion vn_suggest_body(const vn_scene *scene, const char *name)
{
    vn_suggestion out = {""};
    vn_object best;
    vn_object_info info = {.struct_size = sizeof info};
    if (vn_scene_search_bodies(scene, name, &best, 1) &&
        vn_object_get_info(scene, best, &info, NULL) == VN_OK)
        snprintf(out.text, sizeof out.text, " (the nearest is '%.80s')", info.name);
    return out;
}

vn_status vn_job_find_subject(vn_job *job, vn_fit_options *fit)
{
    const char *name = job->settings.look_at;
    fit->object = vn_scene_find_body(job->scene, name);
    if (fit->object.id)
        return VN_OK;
    for (vn_object_walk walk = VN_ALL_OBJECTS; vn_walk_objects(job->scene, &walk);) {
        if (vn_model_is_named(&walk.model, name)) {
            fit->model = walk.info.model;
            return VN_OK;
        }
        const char *guid = vn_object_value(job->scene, walk.object, "guid");
        if (strcmp(name, walk.info.name) == 0 || (guid && strcmp(name, guid) == 0)) {
            fit->object = walk.object;
            return VN_OK;
        }
    }
    return vn_fail_as(&job->err, VN_BAD_ARGUMENT, "name_unknown",
                      "`look_at`: no body, model or object is named '%.200s'%s", name,
                      vn_suggest_body(job->scene, name).text);
}

/* ---- Naming the source of an object ---- */

/* Overlays do not count. A deviation's scan is model 0 as it is the first input, although it joins
   the scene after its references. */
static vn_status number_models(vn_job *job)
{
    uint32_t next = job->scan.id ? 1 : 0;
    for (size_t i = 0; i < vn_scene_model_count(job->scene); i++) {
        vn_model model = vn_scene_model(job->scene, i);
        vn_model_info info = {.struct_size = sizeof info};
        VN_TRY(vn_model_get_info(job->scene, model, &info, &job->err));
        uint32_t *number = vn_map_slot(&job->host.allocator, &job->model_numbers, model.id);
        if (!number)
            return vn_fail_memory(&job->err);
        *number = vn_job_is_scan(job, model) ? 0 : next;
        next += !info.overlay;
    }
    return VN_OK;
}

vn_status vn_put_source(vn_job *job, vn_object object)
{
    vn_object_info info = {.struct_size = sizeof info};
    VN_TRY(vn_object_get_info(job->scene, object, &info, &job->err));
    if (vn_map_get(&job->model_numbers, info.model.id) == VN_NONE)
        VN_TRY(number_models(job));
    vn_put_index(&job->out, "model", vn_map_get(&job->model_numbers, info.model.id));
    vn_put_text(&job->out, "object", info.name);
    return VN_OK;
}
