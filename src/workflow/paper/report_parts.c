/* The sections that all reports share. */
#include "platform/files.h"
#include "workflow/paper/report.h"

#include <openssl/evp.h>

/* ---- Inputs ---- */

static vn_status read_file(void *user, uint64_t offset, void *bytes, size_t size)
{
    return vn_file_read(*(vn_file_handle *)user, offset, bytes, size) ? VN_IO_ERROR : VN_OK;
}

/* Of a source that is in memory or has a `read`. */
static bool digest(EVP_MD_CTX *hash, const vn_source *source)
{
    if (source->bytes)
        return EVP_DigestUpdate(hash, source->bytes, (size_t)source->size);
    unsigned char block[1 << 14];
    for (uint64_t done = 0; done < source->size; done += sizeof block) {
        uint64_t left = source->size - done;
        size_t size = left < sizeof block ? (size_t)left : sizeof block;
        if (source->read(source->user, done, block, size) != VN_OK)
            return false;
        if (!EVP_DigestUpdate(hash, block, size))
            return false;
    }
    return true;
}

static bool digest_path(EVP_MD_CTX *hash, const char *path)
{
    vn_file_handle file;
    vn_source source = {.read = read_file, .user = &file};
    if (vn_file_open(path, &file, &source.size) != 0)
        return false;
    bool done = digest(hash, &source);
    vn_file_close(file);
    return done;
}

static bool add_sha256(vn_buffer *text, const vn_source *source)
{
    unsigned char sum[EVP_MAX_MD_SIZE];
    unsigned length = 0;
    bool is_path = !source->bytes && !source->read;
    EVP_MD_CTX *hash = EVP_MD_CTX_new();
    bool ok = hash && EVP_DigestInit_ex(hash, EVP_sha256(), NULL);
    ok = ok && (is_path ? digest_path(hash, source->name) : digest(hash, source));
    ok = ok && EVP_DigestFinal_ex(hash, sum, &length);
    EVP_MD_CTX_free(hash);
    for (unsigned i = 0; ok && i < length; i++)
        vn_buffer_print(text, "%02x", sum[i]);
    return ok;
}

/* A model that the host lent may have come from memory, or its file may be gone by now. */
static vn_status add_hash(vn_job *job, vn_buffer *text, const char *name, bool is_lent)
{
    vn_source source;
    vn_status status = vn_job_open_source(job, name, &source);
    if (!status) {
        if (!add_sha256(text, &source))
            status = vn_fail(&job->err, VN_IO_ERROR, "%s: cannot read it for its hash", name);
        if (source.release)
            source.release(source.user);
    }
    if (!status || !is_lent)
        return status;
    vn_buffer_print(text, "no hash: it was loaded earlier, and cannot be read now");
    return VN_OK;
}

static vn_phrase placement_text(const vn_pose *placement, double unit)
{
    vn_phrase axes[3];
    for (int axis = 0; axis < 3; axis++) {
        char exact[VN_FIXED_TEXT_SIZE];
        vn_fixed move = placement->position.axis[axis];
        vn_number_text converted = vn_up_to_decimals(vn_fixed_to_double(move) / unit, 6);
        axes[axis] = vn_say("%s", unit == 1 ? vn_fixed_format(move, exact) : converted.text);
    }
    bool is_turned = placement->rotation[0] != 1 || placement->rotation[4] != 1;
    return vn_say("%s, %s, %s%s", axes[0].text, axes[1].text, axes[2].text,
                  is_turned ? ", turned" : "");
}

vn_status vn_report_inputs(vn_report *report,
                           const char *(*role_of)(const vn_job *job, vn_model model))
{
    vn_job *job = report->job;
    vn_report_text(report, VN_BLOCK_HEADING, "Inputs");
    vn_report_head(report, ~0U,
                   vn_say("File and SHA-256|Role|Units in metres: plan; height|Coordinate system|"
                          "Moved by, %s",
                          job->out.units->length)
                       .text);
    for (size_t i = 0; i < vn_scene_model_count(job->scene); i++) {
        vn_model model = vn_scene_model(job->scene, i);
        vn_model_info info = {.struct_size = sizeof info};
        VN_TRY(vn_model_get_info(job->scene, model, &info, &job->err));
        if (!info.path)
            continue;
        VN_TRY(add_hash(job, &report->words, info.path, i < job->lent_models));
        report->failed |= report->words.failed;
        vn_report_text(report, VN_BLOCK_ROW, NULL);
        vn_report_add(report, (vn_block){VN_BLOCK_CELL, info.path, report->words.bytes.items});
        vn_buffer_free(&report->words);
        vn_report_cell(report, role_of(job, model));
        vn_report_cell(report, vn_say("%s; %s", vn_significant(info.unit, 10).text,
                                      vn_significant(info.vertical_unit, 10).text)
                                   .text);
        vn_report_cell(report, info.crs ? info.crs : "not stated");
        vn_report_cell(report, placement_text(&info.placement, job->out.units->metres).text);
    }
    return VN_OK;
}

/* ---- What was left out ---- */

static void add_items(vn_report *report, const char *lead, const vn_name_list *names)
{
    for (size_t i = 0; i < names->count; i++)
        vn_report_text(report, VN_BLOCK_ITEM, vn_say("%s%s", lead, names->items[i]).text);
}

void vn_report_caveats(vn_report *report)
{
    const vn_job *job = report->job;
    vn_report_text(report, VN_BLOCK_HEADING, "Skipped or assumed");
    size_t before = report->blocks.count;
    add_items(report, "Left out of the reference: ", &job->settings.hide);
    add_items(report, "The reference is limited to: ", &job->settings.isolate);
    add_items(report, "The reference is limited to: ", &job->settings.where);
    for (size_t i = 0; vn_scene_warning(job->scene, i); i++)
        vn_report_text(report, VN_BLOCK_ITEM,
                       vn_job_reword(job, vn_scene_warning(job->scene, i)).text);
    if (report->blocks.count == before)
        vn_report_text(report, VN_BLOCK_ITEM, "Nothing.");
}

static void add_classes(vn_buffer *words, const char *lead, const vn_class_list *classes)
{
    for (size_t i = 0; i < classes->count; i++)
        vn_buffer_print(words, "%s %u", i ? "," : lead, classes->items[i]);
    vn_buffer_add(words, classes->count ? "." : "");
}

void vn_report_classes(vn_report *report)
{
    add_classes(&report->words, " Classes used:", &report->job->settings.classes);
    add_classes(&report->words, " Classes left out:", &report->job->settings.excluded_classes);
}

void vn_report_subtitle(vn_report *report, size_t against)
{
    const vn_job_settings *settings = &report->job->settings;
    vn_buffer *words = &report->words;
    for (size_t i = 0; i < settings->inputs.count; i++) {
        if (i > 0)
            vn_buffer_add(words, i == against ? " against " : ", ");
        vn_buffer_add(words, vn_file_name(settings->inputs.items[i]));
    }
    vn_buffer_add(words, settings->inputs.count ? " · " : "");
    if (settings->author)
        vn_buffer_print(words, "%s · ", settings->author);
    vn_buffer_print(words, "%s · Vernier " VN_VERSION, vn_date_now().text);
    vn_report_end_paragraph(report);
}

const char *vn_scan_or_reference(const vn_job *job, vn_model model)
{
    return vn_job_is_scan(job, model) ? "Scan" : "Reference";
}

/* ---- Of deviations ---- */

void vn_report_verdict(vn_report *report, const char *rest)
{
    bool passed = report->job->verdicts.passed;
    vn_report_add(report, (vn_block){VN_BLOCK_PARAGRAPH, rest, passed ? "Passed" : "Not passed",
                                     .color = passed ? VN_GOOD : VN_BAD});
}

vn_status vn_report_histogram(vn_report *report, const uint64_t counts[VN_BINS], double range,
                              double tolerance, const vn_unit_system *units)
{
    const double left = 15, bottom = 11, height = 33, bar = 160.0 / VN_BINS; /* millimetres */
    const double middle = left + bar * VN_BINS / 2, reach = bar * (VN_BINS - 2) / 2;
    const vn_lettering centred = {2.4, 0.5, .color = VN_INK};
    vn_report_text(report, VN_BLOCK_HEADING, "Histogram");
    vn_sheets *figure = vn_report_figure(report, 47, "Histogram of the deviations");
    if (!figure)
        return VN_OUT_OF_MEMORY;
    uint64_t most = 1;
    for (size_t i = 0; i < VN_BINS; i++)
        most = counts[i] > most ? counts[i] : most;
    for (int i = 0; i < VN_BINS; i++) {
        double x = left + i * bar, top = bottom + (double)counts[i] / (double)most * height;
        vn_window box = {x, bottom, x + bar, top};
        vn_draw_box(figure, (vn_pen){NULL, vn_heat_color((x + bar / 2 - middle) / reach)}, box);
        vn_draw_box(figure, (vn_pen){NULL, VN_GREY, 0.1}, box);
    }
    vn_draw_line(figure, (vn_pen){NULL, VN_GREY, 0.2}, left, bottom, left, bottom + height);
    vn_draw_text(figure, NULL, (vn_lettering){2.4, 1, .color = VN_INK}, left - 1,
                 bottom + height - 1, vn_count_text(most).text);
    for (int tick = -4; tick <= 4; tick++)
        vn_draw_text(figure, NULL, centred, middle + reach * tick / 4, bottom - 4,
                     vn_significant(range * tick / 4 / units->metres, 4).text);
    for (int side = -1; side <= 1 && tolerance <= range; side += 2) {
        double x = middle + side * reach * tolerance / range;
        vn_draw_line(figure, (vn_pen){NULL, VN_GOOD, 0.25, 1}, x, bottom, x, bottom + height + 2);
    }
    vn_draw_text(figure, NULL, centred, middle, 2,
                 vn_say("Points by deviation, %s. Dashes mark the tolerance; the two outer bars "
                        "hold all that lies beyond.",
                        units->length)
                     .text);
    return VN_OK;
}
