/* From the names in a job's options to sources and sinks, and what may be written where. */
#include "base/text.h"
#include "platform/system.h"
#include "workflow/job.h"

const char *vn_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *vn_name_extension(const char *path)
{
    const char *dot = strrchr(vn_file_name(path), '.');
    return dot ? dot + 1 : "";
}

bool vn_name_ends_in(const char *path, const char *extension)
{
    return vn_same_word(vn_name_extension(path), extension);
}

vn_status vn_job_open_source(vn_job *job, const char *name, vn_source *out)
{
    *out = VN_INIT(vn_source, .name = name);
    vn_status status =
        job->host.open_source ? job->host.open_source(job->host.user, name, out) : VN_OK;
    return status ? vn_fail(&job->err, status, "%s: cannot open it: the host has refused", name)
                  : VN_OK;
}

vn_status vn_job_open_early_sink(vn_job *job, const char *name, vn_sink *out)
{
    /* A job that was cancelled in a stage without progress must still write nothing. */
    const vn_job_host *host = &job->host;
    bool goes_on = !host->progress || host->progress(host->user, "writing", name, 0);
    if (!goes_on)
        return vn_fail(&job->err, VN_CANCELLED, "cancelled");
    *out = VN_INIT(vn_sink, .name = name);
    vn_status status = job->host.open_sink ? job->host.open_sink(job->host.user, name, out) : VN_OK;
    return status ? vn_fail(&job->err, status, "%s: cannot write it: the host has refused", name)
                  : VN_OK;
}

vn_status vn_job_open_sink(vn_job *job, const char *name, vn_sink *out)
{
    VN_TRY(vn_job_warn_of_idle_options(job));
    return vn_job_open_early_sink(job, name, out);
}

/* False if there is no such file. */
static bool identify(const char *path, uint64_t *key)
{
    uint64_t identity[2];
    if (!vn_file_identity(path, identity))
        return false;
    *key = vn_mix(identity[0]) ^ identity[1];
    return true;
}

/* Once for all outputs, since there may be as many of those as there are inputs. */
static vn_status identify_inputs(vn_job *job)
{
    const vn_name_list *inputs = &job->settings.inputs;
    for (size_t i = 0; i < inputs->count; i++) {
        uint64_t key;
        if (!identify(inputs->items[i], &key))
            continue;
        uint32_t *slot = vn_map_slot(&job->host.allocator, &job->input_files, key);
        if (!slot)
            return vn_fail_memory(&job->err);
        *slot = 0;
    }
    return VN_OK;
}

vn_status vn_job_protect_inputs(vn_job *job, const char *output)
{
    if (!output || job->host.open_sink) /* such a host knows where its sinks lead */
        return VN_OK;
    uint64_t key;
    bool exists = identify(output, &key);
    if (!exists)
        return VN_OK;
    if (!job->input_files.count)
        VN_TRY(identify_inputs(job));
    if (vn_map_get(&job->input_files, key) != VN_NONE || vn_scene_uses_file(job->scene, output))
        return vn_fail_as(&job->err, VN_BAD_ARGUMENT, "output_is_input",
                          "%s: the output would overwrite an input", output);
    return VN_OK;
}
