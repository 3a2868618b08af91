/* From a job's inputs to its scene. */
#include "workflow/job.h"

/* The inputs that can hold a streamed cloud or a raster share the memory equally. */
static uint64_t memory_share(const vn_job *job)
{
    const vn_job_settings *settings = &job->settings;
    if (!(job->kind->options & VN_OPTIONS_MEMORY))
        return 0;
    size_t sharers = 0;
    for (size_t i = 0; i < settings->inputs.count; i++) {
        const char *name = settings->inputs.items[i];
        sharers += vn_lists_word("las laz e57 tif tiff json", vn_name_extension(name));
    }
    double memory = settings->memory > 0 ? settings->memory : (double)job->host.memory;
    return (uint64_t)ceil(memory / (double)(sharers ? sharers : 1));
}

vn_status vn_job_plan_inputs(vn_job *job)
{
    vn_name_list *inputs = &job->settings.inputs;
    const vn_name_list *references = &job->settings.references;
    bool all_are_scans = references->count > 0 || job->host.scene;
    job->scan_count = all_are_scans ? inputs->count : 1;
    if (inputs->count > 0) {
        bool added = vn_append(&job->host.allocator, inputs, references->items, references->count);
        if (!added)
            return vn_fail_memory(&job->err);
    }
    size_t least = job->host.scene ? job->kind->least_beside_scene : job->kind->least_inputs;
    if (inputs->count < least)
        return vn_job_misuse(job, "an input is missing");
    if (inputs->count > job->kind->most_inputs)
        return vn_job_misuse(job, "there are too many inputs");
    job->memory_share = memory_share(job);
    return VN_OK;
}

const char *vn_job_input_name(const vn_job *job, size_t index)
{
    const vn_name_list *inputs = &job->settings.inputs;
    return index < inputs->count ? inputs->items[index] : "the scene";
}

static uint64_t memory_for(const vn_job *job, const char *name)
{
    bool is_limited = job->cloud_limit && vn_lists_word("las laz e57", vn_name_extension(name));
    bool is_less = !job->memory_share || job->cloud_limit < job->memory_share;
    return is_limited && is_less ? job->cloud_limit : job->memory_share;
}

vn_load_options vn_job_load_options(vn_job *job, const char *name)
{
    const vn_job_settings *settings = &job->settings;
    uint64_t flags = (settings->y_up ? VN_LOAD_Y_UP : 0U) | (settings->z_up ? VN_LOAD_Z_UP : 0U) |
                     (settings->local ? VN_LOAD_LOCAL : 0U) |
                     (settings->keep_remote ? VN_LOAD_KEEP_REMOTE : 0U) |
                     (settings->allow_outside ? VN_LOAD_ALLOW_OUTSIDE : 0U);
    flags |= (settings->as_heights ? VN_LOAD_AS_HEIGHTS : 0U) |
             (settings->as_picture ? VN_LOAD_AS_PICTURE : 0U);
    if (vn_lists_word("render fly view load info", job->kind->name) && !settings->deviation)
        flags |= VN_LOAD_MAY_REDUCE;
    /* A job that takes no budget holds its clouds whole, but a raster is still bounded. */
    bool is_raster = vn_lists_word("tif tiff", vn_name_extension(name));
    uint64_t memory = !job->memory_share && is_raster ? job->host.memory : memory_for(job, name);
    bool hands_over_scene = job->kind->run == vn_run_view || job->kind->run == vn_run_load;
    if (job->host.loads_gradually && hands_over_scene && !settings->site) /* a site needs all */
        flags |= VN_LOAD_GRADUALLY;
    if (settings->no_reproject)
        flags |= VN_LOAD_NO_REPROJECT;
    else if (job->kind->measures || settings->deviation || settings->verify)
        flags |= VN_LOAD_TO_REPROJECT;
    return VN_INIT(vn_load_options, .flags = flags, .unit = settings->unit,
                   .columns = settings->columns, .crs = settings->crs,
                   .encoding = settings->encoding, .translate = settings->translate,
                   .memory = memory, .progress = vn_job_progress(job, "reading", name));
}

vn_status vn_job_load(vn_job *job, const char *name, vn_model *first)
{
    vn_source source;
    VN_TRY(vn_job_open_source(job, name, &source));
    vn_load_options how = vn_job_load_options(job, name);
    vn_load_result loaded = {.struct_size = sizeof loaded};
    vn_status status = vn_scene_load_from(job->scene, &source, &how, &loaded, &job->err);
    /* Only the reader can tell whether `columns` makes sense. */
    job->misused = status == VN_BAD_ARGUMENT && job->settings.columns;
    VN_TRY(status);
    job->has_time |= loaded.has_time != 0;
    if (loaded.has_eye || loaded.has_target)
        job->file_pose = loaded;
    if (first)
        *first = loaded.first;
    return VN_OK;
}

vn_status vn_job_load_inputs(vn_job *job, size_t first)
{
    const vn_name_list *inputs = &job->settings.inputs;
    for (size_t i = first; i < inputs->count; i++)
        VN_TRY(vn_job_load(job, inputs->items[i], NULL));
    return vn_job_apply_filters(job);
}

vn_status vn_job_share_system(vn_job *job, vn_model reference, bool needs_up)
{
    if (job->settings.no_reproject)
        return VN_OK;
    vn_reproject_options options =
        VN_INIT(vn_reproject_options, .reference = reference, .needs_up = needs_up);
    return vn_scene_reproject(job->scene, &options, &job->err);
}

static const char *system_of(const vn_job *job, vn_model model)
{
    vn_model_info info = {.struct_size = sizeof info};
    vn_model_get_info(job->scene, model, &info, NULL);
    return info.crs;
}

void vn_put_system(vn_job *job, vn_model reference)
{
    const char *name = system_of(job, reference);
    for (size_t i = 0; !name && i < vn_scene_model_count(job->scene); i++) {
        vn_model model = vn_scene_model(job->scene, i);
        if (!vn_job_is_scan(job, model))
            name = system_of(job, model);
    }
    vn_put_text(&job->out, "crs", name);
}

vn_status vn_run_load(vn_job *job)
{
    return vn_job_load_inputs(job, 0);
}
