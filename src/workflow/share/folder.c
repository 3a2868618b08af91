/* A scene as a static site. It is written as a draft beside its place, which it takes when it is
   whole. It replaces only an empty folder, or one that holds nothing but an earlier site: the files
   that the manifest in its page lists. */
#include "platform/folders.h"
#include "workflow/share/share.h"

#include <stdio.h>
#include <string.h>

#define PAGE "index.html"
#define LISTING "\"url\": \"%s\"}"

enum { LARGEST_PAGE = 1 << 30 };

typedef struct {
    char text[VN_PATH_SIZE];
} path;

static path path_in(const char *folder, const char *name)
{
    path joined;
    bool has_slash = *folder && folder[strlen(folder) - 1] == '/';
    snprintf(joined.text, sizeof joined.text, "%s%s%s", folder, has_slash ? "" : "/", name);
    return joined;
}

static vn_status fail_folder(vn_job *job, vn_system_error error)
{
    return vn_fail(&job->err, VN_IO_ERROR, "%s: cannot write: %s", job->settings.output,
                   vn_system_error_text(error).text);
}

/* ---- What is there already ---- */

typedef struct {
    vn_job *job;
    const char *files; /* of the earlier page's manifest; NULL if there is no such page */
    vn_status status;
} inspection;

static bool inspect(void *context, const char *name, bool is_file)
{
    inspection *i = context;
    vn_job *job = i->job;
    char listing[VN_PATH_SIZE];
    snprintf(listing, sizeof listing, LISTING, name);
    bool is_ours = is_file && i->files && (strcmp(name, PAGE) == 0 || strstr(i->files, listing));
    if (is_ours)
        i->status = vn_job_protect_inputs(job, path_in(job->settings.output, name).text);
    else
        i->status = vn_fail_as(&job->err, VN_BAD_ARGUMENT, "folder_not_empty",
                               "%s: it holds '%.200s', which share did not write; give a new or "
                               "empty folder",
                               job->settings.output, name);
    return !i->status;
}

/* The page of a folder names its scene by an address, where a single page holds it. */
static const char *listed_files(const vn_buffer *page)
{
    const char *manifest =
        page->bytes.items ? strstr(page->bytes.items, "\"vernier_share\"") : NULL;
    const char *files = manifest ? strstr(manifest, "\n\"files\": [") : NULL;
    return files && strstr(files, "\"url\": \"" VN_PACKED_SCENE "\"}") ? files : NULL;
}

vn_status vn_check_folder(vn_job *job)
{
    const char *folder = job->settings.output;
    if (job->host.open_sink)
        return vn_fail(&job->err, VN_UNSUPPORTED,
                       "%s: a folder is written only to the file system; a page can go anywhere",
                       folder);
    if (!vn_is_folder(folder))
        return VN_OK;
    if (vn_same_file(folder, "."))
        return vn_job_misuse(job, "%s: the working folder cannot be replaced; name a new one in it",
                             folder);
    vn_buffer page = {&job->host.allocator};
    path page_path = path_in(folder, PAGE);
    vn_status reading = vn_buffer_add_source(&page, &VN_INIT(vn_source, .name = page_path.text),
                                             LARGEST_PAGE, NULL);
    inspection found = {job, reading ? NULL : listed_files(&page)};
    vn_system_error error = 0;
    if (reading == VN_OUT_OF_MEMORY)
        found.status = vn_fail_memory(&job->err);
    else
        error = vn_folder_visit(folder, inspect, &found);
    vn_buffer_free(&page);
    return error ? fail_folder(job, error) : found.status;
}

/* ---- Writing ---- */

typedef struct {
    vn_sharing *sharing;
    vn_folder_draft draft;
    vn_text_array names;
    path current;
} site;

static vn_status name_file(site *s, const char *name, vn_sink *out, vn_error *err)
{
    s->current = path_in(s->draft.temporary, name);
    *out = VN_INIT(vn_sink, .name = s->current.text);
    return vn_push_text(&s->sharing->job->host.allocator, &s->names, name) ? VN_OK
                                                                           : vn_fail_memory(err);
}

static vn_status open_file(void *user, const char *name, vn_sink *out, vn_error *err)
{
    site *s = user;
    vn_buffer_print(&s->sharing->files, "%s{\"name\": \"%s\", " LISTING,
                    s->names.count ? ",\n" : "", name, name);
    return name_file(s, name, out, err);
}

static vn_status write_page(site *s)
{
    vn_job *job = s->sharing->job;
    vn_sink sink;
    VN_TRY(name_file(s, PAGE, &sink, &job->err));
    vn_buffer page = {&job->host.allocator};
    vn_buffer_add_bytes(&page, s->sharing->viewer.bytes.items, s->sharing->mark_at);
    vn_add_page_ending(s->sharing, &page);
    vn_status status = page.failed
                           ? vn_fail_memory(&job->err)
                           : vn_write_file_to(&sink, page.bytes.items, page.bytes.count, &job->err);
    vn_buffer_free(&page);
    return status;
}

/* The page comes first, as the file to open. */
static vn_status put_outputs(site *s)
{
    vn_job *job = s->sharing->job;
    uint64_t total = 0;
    vn_put_array(&job->out, "outputs");
    for (size_t i = 0; i < s->names.count; i++) {
        const char *name = s->names.items[i ? i - 1 : s->names.count - 1];
        vn_file_handle file;
        uint64_t size;
        vn_system_error error = vn_file_open(path_in(s->draft.temporary, name).text, &file, &size);
        if (error)
            return fail_folder(job, error);
        vn_file_close(file);
        total += size;
        vn_put_text(&job->out, NULL, path_in(job->settings.output, name).text);
    }
    vn_put_close(&job->out);
    vn_put_count(&job->out, "bytes", total);
    return job->out.text.failed ? vn_fail_memory(&job->err) : VN_OK;
}

static vn_status fill(site *s)
{
    vn_job *job = s->sharing->job;
    vn_pack_options options = vn_share_pack_options(s->sharing);
    options.open = open_file;
    options.user = s;
    options.copc_folder = s->draft.temporary;
    VN_TRY(vn_scene_pack(job->scene, &options, &job->err));
    VN_TRY(write_page(s));
    VN_TRY(put_outputs(s));
    return vn_check_folder(job);
}

vn_status vn_share_folder(vn_sharing *sharing)
{
    vn_job *job = sharing->job;
    VN_TRY(vn_job_warn_of_idle_options(job));
    VN_TRY(vn_check_folder(job));
    site s = {sharing};
    vn_system_error error = vn_folder_draft_open(&s.draft, job->settings.output);
    if (error)
        return fail_folder(job, error);
    vn_status status = fill(&s);
    if (status)
        vn_folder_draft_discard(&s.draft);
    else
        error = vn_folder_draft_publish(&s.draft);
    vn_free_texts(&job->host.allocator, s.names.items, s.names.count);
    return error ? fail_folder(job, error) : status;
}
