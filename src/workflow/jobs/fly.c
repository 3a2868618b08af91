/* fly: a scene's flight, or a span of its time, as numbered pictures, as a film that the host
   encodes, or as one contact sheet. */
#include "platform/files.h"
#include "workflow/job.h"

#include <vernier/tools.h>

enum {
    DEFAULT_FRAMES = 120,
    DEFAULT_FPS = 30,
    DEFAULT_ON_SHEET = 9,
    MOST_ON_SHEET = 64,
    SHEET_GAP = 4
};

/* "zoom.png" becomes "zoom-0007.png", and "zoom###.png" "zoom007.png". */
static void number_name(const char *pattern, unsigned number, char name[VN_PATH_SIZE])
{
    const char *file = vn_file_name(pattern), *hashes = strchr(file, '#');
    if (hashes) {
        int digits = (int)strspn(hashes, "#");
        snprintf(name, VN_PATH_SIZE, "%.*s%0*u%s", (int)(hashes - pattern), pattern, digits, number,
                 hashes + digits);
        return;
    }
    const char *dot = strrchr(file, '.'), *extension = dot ? dot : file + strlen(file);
    snprintf(name, VN_PATH_SIZE, "%.*s-%04u%s", (int)(extension - pattern), pattern, number,
             extension);
}

static bool makes_film(const vn_job *job)
{
    const char *output = job->settings.output;
    return output && (vn_name_ends_in(output, "mp4") || vn_name_ends_in(output, "webm"));
}

enum { CAPTION_SIZE = VN_TIME_TEXT_SIZE + VN_DISTANCE_TEXT_SIZE + 8 };

/* A film tells the time, if the scene has one. A sheet tells the time if that runs, and otherwise
   how far the eye is from its target. */
static void write_caption(const vn_job *job, bool time_runs, const vn_eye_frame *frame,
                          char caption[CAPTION_SIZE])
{
    char text[VN_TIME_TEXT_SIZE], distance[VN_DISTANCE_TEXT_SIZE];
    vn_time time = vn_scene_time(job->scene);
    bool has_time = job->has_time || time.seconds || vn_scene_has_bodies(job->scene);
    int length = 0;
    if (has_time && (makes_film(job) || (job->settings.sheet && time_runs))) {
        vn_time_format(time, true, text); /* as 2024-04-08T18:17:20.000Z */
        length = snprintf(caption, CAPTION_SIZE, "%.10s %.8s UTC   ", text, text + 11);
    }
    bool tells_distance = job->settings.sheet && !time_runs;
    snprintf(caption + length, CAPTION_SIZE - (size_t)length, "%s",
             tells_distance ? vn_distance_format(frame->target_distance, distance) : "");
}

/* Without a flight: the camera rests in its frame, or rides. */
static vn_status run_time(vn_job *job, double moment)
{
    vn_time time, stop;
    VN_TRY(vn_time_parse(job->settings.start, &time, &job->err));
    VN_TRY(vn_time_parse(job->settings.stop, &stop, &job->err));
    VN_TRY(vn_time_add(&time, vn_time_delta(stop, time) * moment, &job->err));
    return vn_scene_set_time(job->scene, moment == 1 ? stop : time, &job->err);
}

static vn_status go_to(vn_job *job, double moment)
{
    return job->settings.start ? run_time(job, moment)
                               : vn_scene_fly(job->scene, moment, &job->err);
}

/* Trying both ends also finds a time that is not covered before anything is drawn. */
static vn_status try_ends(vn_job *job, bool *time_runs)
{
    vn_time before = vn_scene_time(job->scene);
    VN_TRY(go_to(job, 1));
    vn_time last = vn_scene_time(job->scene);
    VN_TRY(vn_scene_set_time(job->scene, before, &job->err));
    VN_TRY(go_to(job, 0));
    *time_runs = vn_time_delta(last, vn_scene_time(job->scene)) != 0;
    return VN_OK;
}

static vn_status draw_frame(vn_job *job, double moment, bool time_runs, vn_picture *drawn)
{
    vn_eye_frame frame;
    VN_TRY(go_to(job, moment));
    VN_TRY(vn_job_eye_frame(job, &frame));
    char caption[CAPTION_SIZE];
    write_caption(job, time_runs, &frame, caption);
    job->draw.caption = *caption ? caption : NULL;
    vn_status status = vn_job_take_picture(job, drawn);
    job->draw.caption = NULL;
    return status;
}

static vn_status save_frame(vn_job *job, unsigned number, const vn_picture *drawn)
{
    char name[VN_PATH_SIZE];
    number_name(job->settings.output, number, name);
    VN_TRY(vn_job_protect_inputs(job, name));
    if (job->out.json)
        vn_put_text(&job->out, NULL, name);
    return vn_job_save_picture(job, drawn, name);
}

static vn_status film_frame(vn_job *job, unsigned number, unsigned count, const vn_picture *drawn)
{
    const vn_job_settings *settings = &job->settings;
    VN_TRY(vn_job_warn_of_idle_options(job));
    if (number == 0 && job->out.json)
        vn_put_text(&job->out, NULL, settings->output);
    vn_film_frame frame =
        VN_INIT(vn_film_frame, .name = settings->output, .number = number, .count = count,
                .width = drawn->width, .height = drawn->height, .rgba = drawn->pixels,
                .rate = settings->fps > 0 ? settings->fps : DEFAULT_FPS);
    vn_error cause = {.message = "the host could not encode the film"};
    vn_status status = job->host.film_frame(job->host.user, &frame, &cause);
    return status ? vn_fail(&job->err, status, "%s", cause.message) : VN_OK;
}

/* The sheet is as near to square as `count` pictures allow. It is made for the first of them. */
static vn_status paste(vn_job *job, vn_picture *sheet, const vn_picture *drawn, unsigned number,
                       unsigned count)
{
    static const uint8_t gap_color[4] = {58, 64, 74, 255};
    unsigned columns = (unsigned)ceil(sqrt(count)), rows = (count + columns - 1) / columns;
    size_t across = drawn->width + SHEET_GAP, down = drawn->height + SHEET_GAP;
    if (!sheet->pixels) {
        sheet->width = (uint32_t)(columns * across - SHEET_GAP);
        sheet->height = (uint32_t)(rows * down - SHEET_GAP);
        size_t pixels = (size_t)sheet->width * sheet->height;
        sheet->pixels = vn_job_memory(job, pixels, 4);
        if (!sheet->pixels)
            return VN_OUT_OF_MEMORY;
        for (size_t i = 0; i < pixels; i++)
            memcpy(sheet->pixels + 4 * i, gap_color, 4);
    }
    size_t left = number % columns * across, top = number / columns * down;
    size_t row_bytes = 4 * (size_t)drawn->width;
    for (size_t y = 0; y < drawn->height; y++)
        memcpy(sheet->pixels + 4 * ((top + y) * sheet->width + left), drawn->pixels + y * row_bytes,
               row_bytes);
    return VN_OK;
}

static vn_status draw_frames(vn_job *job, unsigned count, vn_picture *sheet)
{
    vn_picture drawn = {0};
    bool time_runs;
    VN_TRY(try_ends(job, &time_runs));
    vn_progress progress = vn_job_progress(job, "drawing", "the flight");
    job->draw.progress = (vn_progress){0};
    for (unsigned number = 0; number < count; number++) {
        bool goes_on = progress.report(progress.user, (double)number / count);
        if (!goes_on)
            return vn_fail(&job->err, VN_CANCELLED, "cancelled");
        VN_TRY(draw_frame(job, count > 1 ? (double)number / (count - 1) : 0, time_runs, &drawn));
        if (makes_film(job))
            VN_TRY(film_frame(job, number, count, &drawn));
        else if (job->settings.output)
            VN_TRY(save_frame(job, number, &drawn));
        if (job->settings.sheet)
            VN_TRY(paste(job, sheet, &drawn, number, count));
    }
    return VN_OK;
}

vn_status vn_run_fly(vn_job *job)
{
    const vn_job_settings *settings = &job->settings;
    unsigned count = settings->sheet ? DEFAULT_ON_SHEET : DEFAULT_FRAMES;
    if (settings->frames > 0)
        count = (unsigned)ceil(settings->frames);
    if (!settings->output && !settings->sheet)
        return vn_job_misuse(
            job, "give `output` FRAME.png for numbered pictures or FILM.mp4 for a film, "
                 "or `sheet` OUT.png");
    if (!settings->start != !settings->stop || (settings->start && settings->time))
        return vn_job_misuse(job, "`start` and `stop` go together, and in place of `time`");
    if (settings->sheet && count > MOST_ON_SHEET)
        return vn_job_misuse(job, "a sheet holds at most %d pictures", MOST_ON_SHEET);
    if (makes_film(job) && !job->host.film_frame)
        return vn_fail(
            &job->err, VN_UNSUPPORTED,
            "%s: this program encodes no films; `output` FRAME.png gives numbered pictures",
            settings->output);
    VN_TRY(vn_job_set_view(job));
    if (!makes_film(job))
        VN_TRY(vn_job_warn_idle(job, "fps", "no film is made"));
    VN_TRY(vn_job_protect_inputs(job, settings->sheet));

    vn_result *out = &job->out;
    vn_picture sheet = {0};
    if (out->json)
        vn_put_array(out, "outputs");
    VN_TRY(draw_frames(job, count, &sheet));
    if (out->json)
        vn_put_close(out);
    vn_put_count(out, "frames", count);
    vn_put_text(out, "sheet", settings->sheet);
    VN_TRY(vn_put_adapter(job));
    return settings->sheet ? vn_job_save_picture(job, &sheet, settings->sheet) : VN_OK;
}
