/* A scene as one page. Its files are put into the viewer's HTML in base64, as they are written. */
#include "workflow/share/share.h"

#include <inttypes.h>
#include <openssl/evp.h>
#include <string.h>

/* In base64 it stays below the 256 MB that a browser holds in one text. */
enum { MOST_BYTES = 180000000, LINE_BYTES = 3 << 10 };

#define ADVICE "; give a folder as `output`, such as site/, from which clouds stream"

typedef struct {
    vn_sharing *sharing;
    vn_buffer page;
    size_t file_count;
    uint64_t bytes; /* of all files */
    uint8_t line[LINE_BYTES];
    size_t line_size;
} embedding;

static void end_line(embedding *e)
{
    unsigned char letters[LINE_BYTES / 3 * 4 + 1];
    int count = EVP_EncodeBlock(letters, e->line, (int)e->line_size);
    vn_buffer_add_bytes(&e->page, letters, (size_t)count);
    vn_buffer_add(&e->page, "\n");
    e->line_size = 0;
}

static vn_status embed(void *user, uint64_t offset, const void *bytes, size_t size)
{
    embedding *e = user;
    e->bytes += size;
    if (e->bytes > MOST_BYTES)
        return VN_OUT_OF_RANGE;
    for (size_t done = 0; done < size;) {
        size_t room = LINE_BYTES - e->line_size, step = size - done < room ? size - done : room;
        memcpy(e->line + e->line_size, (const uint8_t *)bytes + done, step);
        e->line_size += step;
        done += step;
        if (e->line_size == LINE_BYTES)
            end_line(e);
    }
    return e->page.failed ? VN_OUT_OF_MEMORY : VN_OK;
}

static void end_element(embedding *e)
{
    end_line(e);
    vn_buffer_add(&e->page, "</script>\n");
}

static vn_status open_element(void *user, const char *name, vn_sink *out, vn_error *err)
{
    embedding *e = user;
    if (e->file_count)
        end_element(e);
    vn_buffer_print(&e->page, "<script type=\"application/octet-stream\" id=\"file-%zu\">",
                    e->file_count);
    vn_buffer_print(&e->sharing->files, "%s{\"name\": \"%s\", \"element\": \"file-%zu\"}",
                    e->file_count ? ",\n" : "", name, e->file_count);
    e->file_count++;
    *out = VN_INIT(vn_sink, .name = name, .write = embed, .user = e);
    return VN_OK;
}

static vn_status check_points(vn_job *job)
{
    uint64_t total = 0;
    const char *streamed = NULL;
    for (size_t i = 0; i < vn_scene_model_count(job->scene); i++) {
        vn_model model = vn_scene_model(job->scene, i);
        vn_model_info info = {.struct_size = sizeof info};
        vn_model_extents extents = {.struct_size = sizeof extents};
        VN_TRY(vn_model_get_info(job->scene, model, &info, &job->err));
        streamed = info.streamed_points ? info.path : streamed;
        if (!info.streamed_points && info.has_points)
            VN_TRY(vn_model_get_extents(job->scene, model, &extents, &job->err));
        total += info.streamed_points + extents.points.count;
    }
    if (total <= VN_MOST_POINTS_IN_PAGE && streamed)
        return vn_fail_as(&job->err, VN_OUT_OF_RANGE, "too_large_for_page",
                          "%s: a page needs all of its points, which do not fit `memory`" ADVICE,
                          streamed);
    if (total <= VN_MOST_POINTS_IN_PAGE)
        return VN_OK;
    return vn_fail_as(&job->err, VN_OUT_OF_RANGE, "too_large_for_page",
                      "%" PRIu64 " points are past the 16 million that one page holds" ADVICE,
                      total);
}

static vn_status write_page(embedding *e)
{
    vn_sharing *s = e->sharing;
    vn_job *job = s->job;
    vn_buffer_add_bytes(&e->page, s->viewer.bytes.items, s->mark_at);
    vn_pack_options options = vn_share_pack_options(s);
    options.open = open_element;
    options.user = e;
    vn_status status = vn_scene_pack(job->scene, &options, &job->err);
    if (e->bytes > MOST_BYTES)
        return vn_fail_as(&job->err, VN_OUT_OF_RANGE, "too_large_for_page",
                          "packed, the scene is past the 180 MB that one page holds" ADVICE);
    VN_TRY(status);
    end_element(e);
    vn_add_page_ending(s, &e->page);
    if (e->page.failed)
        return vn_fail_memory(&job->err);
    vn_sink sink;
    VN_TRY(vn_job_open_sink(job, job->settings.output, &sink));
    VN_TRY(vn_write_file_to(&sink, e->page.bytes.items, e->page.bytes.count, &job->err));
    vn_put_array(&job->out, "outputs");
    vn_put_text(&job->out, NULL, job->settings.output);
    vn_put_close(&job->out);
    vn_put_count(&job->out, "bytes", e->page.bytes.count);
    return VN_OK;
}

vn_status vn_share_page(vn_sharing *s)
{
    VN_TRY(vn_job_protect_inputs(s->job, s->job->settings.output));
    VN_TRY(check_points(s->job));
    embedding e = {s, {&s->job->host.allocator}};
    vn_status status = write_page(&e);
    vn_buffer_free(&e.page);
    return status;
}
