/* From a job's inputs to surfaces. A small cloud is loaded like any input. A large one is streamed
   once the boundaries are known, so that only the points that are kept take memory. */
#include "workflow/jobs/terrain.h"

#include "base/text.h"
#include "platform/files.h"

enum { LARGE_FILE = 32 << 20 }; /* bytes */

/* Of a large PLY file, by the start of its header. */
static bool may_have_faces(const vn_source *source)
{
    char header[4096] = "";
    vn_file_handle file;
    uint64_t size;
    if (source->bytes) {
        memcpy(header, source->bytes, sizeof header - 1);
    } else if (source->read) {
        source->read(source->user, 0, header, sizeof header - 1);
    } else if (!vn_file_open(source->name, &file, &size)) {
        vn_file_read(file, 0, header, sizeof header - 1);
        vn_file_close(file);
    }
    return !strstr(header, "end_header") || strstr(header, "property list");
}

static vn_status is_large_cloud(vn_job *job, const char *name, bool *large)
{
    *large = false;
    if (!vn_lists_word("las laz e57 ply xyz txt csv pts ptx", vn_name_extension(name)))
        return VN_OK;
    vn_source source;
    VN_TRY(vn_job_open_source(job, name, &source));
    vn_file_handle file;
    if (!source.bytes && !source.read && !vn_file_open(source.name, &file, &source.size))
        vn_file_close(file);
    *large = source.size > LARGE_FILE && !(vn_name_ends_in(name, "ply") && may_have_faces(&source));
    if (source.release)
        source.release(source.user);
    return VN_OK;
}

vn_status vn_job_load_survey(vn_job *job, size_t first_input, size_t end_input, vn_survey *out)
{
    *out = (vn_survey){vn_job_input_name(job, first_input), first_input, end_input,
                       vn_scene_model_count(job->scene)};
    for (size_t i = first_input; i < end_input; i++) {
        const char *name = job->settings.inputs.items[i];
        bool large;
        VN_TRY(is_large_cloud(job, name, &large));
        out->has_large_files |= large;
        if (!large)
            VN_TRY(vn_job_load(job, name, NULL));
    }
    out->end_model = vn_scene_model_count(job->scene);
    return VN_OK;
}

static bool has_any_system(const vn_scene *scene)
{
    for (size_t i = 0; i < vn_scene_model_count(scene); i++) {
        vn_model_info info = {.struct_size = sizeof info};
        if (!vn_model_get_info(scene, vn_scene_model(scene, i), &info, NULL) && info.crs)
            return true;
    }
    return false;
}

/* Adds a few of a large LAS file's points as the scene's last model. Its warnings are dropped,
   since they come again when it is streamed. */
static vn_status add_glimpse(vn_job *job, const char *name)
{
    vn_load_options how = vn_job_load_options(job, name);
    how.flags |= VN_LOAD_GRADUALLY;
    how.memory = LARGE_FILE;
    vn_scene *apart;
    vn_scene_options options = VN_INIT(vn_scene_options, .allocator = job->host.allocator,
                                       .threads = (uint64_t)job->settings.threads);
    VN_TRY(vn_scene_create(&options, &apart, &job->err));
    vn_source source;
    vn_status status = vn_job_open_source(job, name, &source);
    if (!status)
        status = vn_scene_load_from(apart, &source, &how, NULL, &job->err);
    vn_scene_clear_warnings(apart);
    if (!status)
        status = vn_scene_merge(job->scene, apart, &job->err);
    vn_scene_destroy(apart);
    return status;
}

/* A large cloud is not in the scene yet, so a glimpse stands in for it. With no other system in the
   scene there is nothing to move, and the cloud settles the system as it is streamed. A host's
   scene keeps its own. */
vn_status vn_job_share_survey_system(vn_job *job, const vn_survey *survey, vn_model reference)
{
    bool large = false;
    if (survey->has_large_files && !job->host.scene && has_any_system(job->scene))
        VN_TRY(is_large_cloud(job, survey->source, &large));
    if (!large || !vn_lists_word("las laz", vn_name_extension(survey->source)))
        return vn_job_share_system(job, reference, true);
    VN_TRY(add_glimpse(job, survey->source));
    vn_model glimpse = vn_scene_model(job->scene, vn_scene_model_count(job->scene) - 1);
    vn_status status = vn_job_share_system(job, glimpse, true);
    vn_model_remove(job->scene, glimpse, NULL);
    return status;
}

static bool is_chosen(const vn_object_walk *walk, const char *name)
{
    if (!name)
        return walk->info.visible;
    return strcmp(name, walk->info.name) == 0 || vn_model_is_named(&walk->model, name);
}

vn_status vn_job_choose_objects(vn_job *job, vn_survey *survey, const char *name)
{
    const vn_object_walk start = {.model_index = survey->first_model, .end = survey->end_model};
    size_t most = 0, count = 0;
    for (vn_object_walk walk = start; vn_walk_objects(job->scene, &walk);)
        most++;
    vn_object *chosen = vn_job_memory(job, most + 1, sizeof *chosen);
    if (!chosen)
        return VN_OUT_OF_MEMORY;
    for (vn_object_walk walk = start; vn_walk_objects(job->scene, &walk);) {
        if (!is_chosen(&walk, name))
            continue;
        chosen[count++] = walk.object;
        vn_model_extents extents = {.struct_size = sizeof extents};
        if (!survey->has_triangles)
            VN_TRY(vn_object_get_extents(job->scene, walk.object, &extents, &job->err));
        survey->has_triangles |= extents.triangles.count || extents.solids.count;
        survey->has_points |= extents.points.count > 0;
        survey->has_lines |= extents.lines.count > 0;
    }
    survey->objects = (vn_object_list){chosen, count};
    if (name && !count && !survey->has_large_files)
        return vn_fail_as(&job->err, VN_BAD_ARGUMENT, "name_unknown",
                          "%s: no surface is named '%.200s'; info with `objects` lists them",
                          survey->source, name);
    return VN_OK;
}

vn_status vn_job_warn_of_unused_clouds(vn_job *job, size_t end, const char *reason)
{
    for (size_t i = job->lent_models; i < end; i++) {
        vn_model_info info = {.struct_size = sizeof info};
        VN_TRY(vn_model_get_info(job->scene, vn_scene_model(job->scene, i), &info, &job->err));
        if (!info.has_points || !info.visible || !info.path)
            continue;
        vn_survey model = {.first_model = i, .end_model = i + 1};
        if (!info.streamed_points)
            VN_TRY(vn_job_choose_objects(job, &model, NULL));
        if (info.streamed_points || (model.has_points && !model.has_triangles))
            VN_TRY(vn_job_warn(job, "points_unused", "%s: its points are not used, since %s",
                               info.path, reason));
    }
    return VN_OK;
}

/* Points count too, as corners in order. */
static vn_status load_line_file(vn_job *job, const char *name)
{
    size_t first_model = vn_scene_model_count(job->scene);
    vn_source source;
    VN_TRY(vn_job_open_source(job, name, &source));
    vn_load_options how = vn_job_load_options(job, name);
    how.flags |= VN_LOAD_AS_LINES;
    VN_TRY(vn_scene_load_from(job->scene, &source, &how, NULL, &job->err));
    for (vn_object_walk walk = {.model_index = first_model, .end = SIZE_MAX};
         vn_walk_objects(job->scene, &walk);) {
        vn_model_extents extents = {.struct_size = sizeof extents};
        VN_TRY(vn_object_get_extents(job->scene, walk.object, &extents, &job->err));
        if (walk.info.visible && (extents.lines.count || extents.points.count))
            return VN_OK;
    }
    return vn_fail(&job->err, VN_BAD_FILE, "%s: it has no lines", name);
}

vn_status vn_job_load_lines(vn_job *job, const vn_name_list *files, vn_object_list *out)
{
    vn_survey lines = {.first_model = vn_scene_model_count(job->scene), .end_model = SIZE_MAX};
    for (size_t i = 0; i < files->count; i++)
        VN_TRY(load_line_file(job, files->items[i]));
    VN_TRY(vn_job_choose_objects(job, &lines, NULL));
    *out = lines.objects;
    return vn_job_protect_inputs(job, job->settings.output);
}

vn_status vn_job_create_cloud(vn_job *job, size_t slot, vn_cloud_options options)
{
    const vn_job_settings *settings = &job->settings;
    if (settings->classes.count && settings->excluded_classes.count)
        return vn_job_misuse(job, "give either `classes` or `exclude_classes`");
    options.exclude_classes = settings->classes.count == 0;
    const vn_class_list *classes =
        options.exclude_classes ? &settings->excluded_classes : &settings->classes;
    options.struct_size = sizeof options;
    options.classes = classes->items;
    options.class_count = classes->count;
    vn_cloud_destroy(job->clouds[slot]);
    job->clouds[slot] = NULL;
    return vn_cloud_create(job->scene, &options, &job->clouds[slot], &job->err);
}

vn_status vn_job_stream_input(vn_job *job, size_t input, vn_cloud *cloud, vn_model *model,
                              vn_survey *rest)
{
    const char *name = job->settings.inputs.items[input];
    vn_source source;
    VN_TRY(vn_job_open_source(job, name, &source));
    vn_load_options how = vn_job_load_options(job, name);
    *rest =
        (vn_survey){name, .first_model = vn_scene_model_count(job->scene), .end_model = SIZE_MAX};
    VN_TRY(vn_cloud_add_file_from(cloud, &source, &how, model, &job->err));
    VN_TRY(vn_job_choose_objects(job, rest, NULL));
    bool has_rest = rest->has_triangles || rest->has_points;
    return has_rest ? vn_job_share_system(job, (vn_model){0}, false) : VN_OK;
}

static vn_status gather_points(vn_job *job, const vn_survey *survey)
{
    vn_cloud *cloud = job->clouds[0];
    VN_TRY(vn_cloud_add_objects(cloud, survey->objects.items, survey->objects.count, &job->err));
    for (size_t i = survey->first_input; survey->has_large_files && i < survey->end_input; i++) {
        bool large;
        VN_TRY(is_large_cloud(job, job->settings.inputs.items[i], &large));
        if (!large)
            continue;
        vn_survey rest;
        VN_TRY(vn_job_stream_input(job, i, cloud, NULL, &rest));
        VN_TRY(vn_cloud_add_objects(cloud, rest.objects.items, rest.objects.count, &job->err));
    }
    return VN_OK;
}

static vn_status warn_of_thinning(vn_job *job, const vn_survey *survey)
{
    const vn_cloud_info *cloud = &survey->cloud;
    if (cloud->far)
        VN_TRY(vn_job_warn(job, "cloud_cropped",
                           "%s has more points than `max_points`, so the %s that lie far from "
                           "every boundary are left out",
                           survey->source, vn_count_text(cloud->far).text));
    if (cloud->cell[0] == 0)
        return VN_OK;
    return vn_job_warn(
        job, "cloud_thinned",
        "%s has more points than `max_points`, so one is kept in each cell of %s by "
        "%s: %s of %s. All figures are those of the points that are kept",
        survey->source, vn_quantity_text(cloud->cell[0], VN_METRES, job->out.units).text,
        vn_quantity_text(cloud->cell[1], VN_METRES, job->out.units).text,
        vn_count_text(cloud->held).text, vn_count_text(cloud->added - cloud->far).text);
}

vn_status vn_job_triangulate(vn_job *job, vn_survey *survey, vn_tin_options lines,
                             vn_object_list near, uint64_t usual_points)
{
    const vn_job_settings *settings = &job->settings;
    uint64_t most = settings->max_points > 0 ? (uint64_t)ceil(settings->max_points) : usual_points;
    VN_TRY(vn_job_create_cloud(job, 0,
                               (vn_cloud_options){.most_points = most,
                                                  .boundaries = near.items,
                                                  .boundary_count = near.count}));
    VN_TRY(gather_points(job, survey));
    vn_cloud *cloud = job->clouds[0];
    survey->cloud.struct_size = sizeof survey->cloud;
    survey->ground.struct_size = sizeof survey->ground;
    survey->tin.struct_size = sizeof survey->tin;
    VN_TRY(vn_cloud_get_info(cloud, &survey->cloud, &job->err));
    if (!survey->cloud.held && (survey->cloud.left_out || survey->cloud.far))
        return vn_fail_as(
            &job->err, VN_BAD_FILE, "surface_degenerate", "%s: no point is %s", survey->source,
            survey->cloud.far ? "near the boundary" : "of the classes that are chosen");
    VN_TRY(warn_of_thinning(job, survey));
    if (settings->ground)
        VN_TRY(vn_cloud_keep_ground(cloud, &survey->ground, &job->err));
    char name[200];
    const char *file = vn_file_name(survey->source);
    snprintf(name, sizeof name, "%.*s", (int)strcspn(file, "."), file);
    vn_utf8_mend(name);
    lines.struct_size = sizeof lines;
    lines.name = *name ? name : NULL;
    lines.max_edge = settings->max_edge;
    lines.max_error = settings->max_error;
    lines.progress = vn_job_progress(job, "triangulating", survey->source);
    vn_status status = vn_cloud_triangulate(cloud, &lines, &survey->tin, &job->err);
    if (status)
        vn_error_prefix(&job->err, "%s", survey->source);
    survey->objects = (vn_object_list){&survey->tin.object, 1};
    return status;
}

vn_status vn_job_make_surface(vn_job *job, bool always, vn_survey *out)
{
    const vn_job_settings *settings = &job->settings;
    vn_object_list breaklines, boundaries;
    VN_TRY(vn_job_load_survey(job, 0, settings->inputs.count, out));
    out->first_model = 0;
    VN_TRY(vn_job_apply_filters(job));
    VN_TRY(vn_job_load_lines(job, &settings->breaklines, &breaklines));
    VN_TRY(vn_job_load_lines(job, &settings->boundaries, &boundaries));
    VN_TRY(vn_job_share_survey_system(job, out, (vn_model){0}));
    VN_TRY(vn_job_choose_objects(job, out, NULL));
    bool is_reshaped = always || breaklines.count || boundaries.count || out->has_large_files;
    if (out->has_triangles && !is_reshaped) {
        VN_TRY(vn_job_warn_of_unused_clouds(job, out->end_model, "another input is a surface"));
        return vn_job_warn_idle(job, VN_TIN_OPTIONS, "the input is a surface already");
    }
    bool is_only_lines = !out->has_triangles && !out->has_points && !out->has_large_files;
    if (out->has_lines && is_only_lines && !breaklines.count)
        breaklines = out->objects;
    else if (out->has_lines && !breaklines.count)
        VN_TRY(vn_job_warn(job, "lines_unused",
                           "the lines of %s are not used; `breaklines` takes them", out->source));
    vn_tin_options lines = {.breaklines = breaklines.items,
                            .breakline_count = breaklines.count,
                            .boundaries = boundaries.items,
                            .boundary_count = boundaries.count};
    return vn_job_triangulate(job, out, lines, boundaries, always ? 0 : VN_USUAL_POINTS);
}

void vn_put_points(vn_job *job, const char *key, const vn_survey *survey)
{
    if (!survey->tin.object.id)
        return;
    vn_result *out = &job->out;
    const vn_cloud_info *cloud = &survey->cloud;
    vn_put_object(out, key);
    vn_put_count(out, "read", cloud->added + cloud->left_out);
    vn_put_count(out, "left_out", cloud->left_out);
    vn_put_count(out, "dropped_to_fit", cloud->added - cloud->held);
    vn_put_count(out, "used", job->settings.ground ? survey->ground.ground : cloud->held);
    if (job->settings.ground) {
        vn_put_count(out, "not_ground", survey->ground.others);
        vn_put_number(out, "agreement_with_classes", survey->ground.agreement, VN_SHARE);
        double kappa = survey->ground.kappa;
        vn_put_number(out, "kappa", out->json ? kappa : round(kappa * 1000) / 1000, VN_RATIO);
    }
    vn_put_close(out);
}
