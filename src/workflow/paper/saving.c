/* Sheets as files. A DXF is not paper: its marks are scaled back to true size, with the pages side
   by side, so that a plan lies at its coordinates. */
#include "pdf/pdf.h"
#include "platform/modules.h"
#include "workflow/paper/sheet.h"

#include <vernier/export.h>

#include <time.h>

#define CAPITAL_HEIGHT 0.714 /* in ems: CAD programs size text by its capitals */

vn_status vn_save_buffer(vn_job *job, const vn_buffer *buffer, const char *name)
{
    if (buffer->failed)
        return vn_fail_memory(&job->err);
    vn_sink sink;
    VN_TRY(vn_job_open_sink(job, name, &sink));
    return vn_write_file_to(&sink, buffer->bytes.items, buffer->bytes.count, &job->err);
}

/* ---- PDF ---- */

static const vn_pdf_module *pdf_module(void)
{
#ifdef VN_PDF_MODULE
    return vn_module_symbol(VN_PDF_MODULE, "vn_pdf");
#else
    return NULL;
#endif
}

vn_status vn_require_pdf(vn_job *job, const char *name)
{
    if (pdf_module())
        return VN_OK;
    return vn_fail_as(&job->err, VN_UNSUPPORTED, "format_left_out",
                      "%s: this build of Vernier has no PDF module; a browser prints its SVG "
                      "drawings and HTML reports to PDF",
                      name);
}

static vn_status add_pdf(vn_job *job, const vn_sheets *sheets, const char *title, const char *name,
                         vn_buffer *file)
{
    const vn_pdf_module *pdf = pdf_module();
    if (!pdf)
        return vn_require_pdf(job, name);
    uint32_t lacking = 0;
    VN_TRY(pdf->write(&sheets->marks, title, file->mem, &file->bytes, &lacking, &job->err));
    if (!lacking)
        return VN_OK;
    return vn_job_warn(job, "pdf_characters_lacking",
                       "%s: the font lacks some characters, such as U+%04X; SVG, DXF and HTML keep "
                       "them",
                       name, lacking);
}

/* ---- DXF ---- */

static vn_pos on_ground(const vn_sheets *sheets, vn_xy point, double page_left, double level)
{
    vn_pos place = sheets->origin;
    double offset[] = {(page_left + point.x) * sheets->metres, point.y * sheets->metres, level};
    vn_pos_offset(&place, offset, NULL);
    return place;
}

static vn_status save_dxf(vn_job *job, const vn_sheets *sheets, const char *name)
{
    const vn_marks *marks = &sheets->marks;
    vn_drawn_item *items = vn_job_memory(job, marks->list.count, sizeof *items);
    vn_pos *places = vn_job_memory(job, marks->points.count + marks->list.count, sizeof *places);
    if (!items || !places)
        return VN_OUT_OF_MEMORY;
    size_t count = 0;
    double page_left = 0;
    for (size_t i = 1; i < marks->list.count; i++) {
        const vn_mark *mark = &marks->list.items[i];
        page_left += mark->kind == VN_MARK_PAGE ? mark->size.x : 0;
        if (!mark->pen.layer)
            continue;
        bool is_text = mark->kind == VN_MARK_TEXT;
        const vn_xy *points = is_text ? &mark->at : marks->points.items + mark->first;
        vn_drawn_item *item = &items[count++];
        *item = (vn_drawn_item){mark->pen.layer, places, is_text ? 1 : mark->count, mark->closed};
        for (size_t k = 0; k < item->count; k++)
            *places++ = on_ground(sheets, points[k], page_left, mark->level);
        item->text = is_text ? marks->bytes.items + mark->first : NULL;
        item->height = mark->lettering.size * CAPITAL_HEIGHT * sheets->metres;
        item->angle = mark->lettering.angle * 180 / VN_PI;
        item->align = (uint64_t)(2 * mark->lettering.align);
    }
    vn_sink sink;
    VN_TRY(vn_job_open_sink(job, name, &sink));
    vn_export_options options = VN_INIT(vn_export_options, .unit = job->out.units->metres);
    return vn_export_dxf(job->scene, items, count, &options, &sink, &job->err);
}

vn_status vn_save_sheets(vn_job *job, const vn_sheets *sheets, const char *title, const char *name)
{
    if (sheets->failed)
        return vn_fail_memory(&job->err);
    if (vn_name_ends_in(name, "dxf"))
        return save_dxf(job, sheets, name);
    vn_phrase printable = vn_say("%s", title);
    vn_make_printable(printable.text);
    vn_buffer file = {sheets->mem};
    vn_status status = VN_OK;
    if (vn_name_ends_in(name, "pdf"))
        status = add_pdf(job, sheets, printable.text, name, &file);
    else
        vn_add_svg(&file, sheets, printable.text);
    if (!status)
        status = vn_save_buffer(job, &file, name);
    vn_buffer_free(&file);
    return status;
}

/* ---- Pictures and the date ---- */

static vn_status collect(void *user, uint64_t offset, const void *bytes, size_t size)
{
    vn_buffer *buffer = user;
    vn_buffer_add_bytes(buffer, bytes, size);
    return buffer->failed ? VN_OUT_OF_MEMORY : VN_OK;
}

vn_status vn_encode_picture(vn_job *job, const vn_picture *picture, vn_buffer *png)
{
    vn_sink sink = VN_INIT(vn_sink, .name = "the report's picture", .write = collect, .user = png);
    return vn_write_png_to(&sink, picture->width, picture->height, picture->pixels, &job->err);
}

vn_time vn_time_now(void)
{
    vn_time now = {0};
    vn_time_from_unix((double)time(NULL), &now, NULL);
    return now;
}

vn_phrase vn_date_now(void)
{
    char date[VN_TIME_TEXT_SIZE];
    vn_time_format(vn_time_now(), true, date);
    return vn_say("%.10s %.5s UTC", date, date + 11);
}
