/* locate and events: where one body is from another at given times, and when things happen. Rows
   go to the result, and with `output` to a table too. */
#include "base/parallel.h"
#include "workflow/job.h"
#include "workflow/values.h"

#include <vernier/export.h>
#include <vernier/io.h>
#include <vernier/missions.h>

typedef struct {
    vn_job *job;
    vn_sight sight;
    double site[3];
    vn_name_list times; /* in the job's memory */
    vn_buffer table;
    size_t count;
} inquiry;

/* Without `name`, the first input is the name. Further times may stand among the inputs. */
static vn_status read_inputs(inquiry *q)
{
    vn_job *job = q->job;
    const vn_job_settings *settings = &job->settings;
    const vn_name_list *inputs = &settings->inputs;
    if (!settings->name && !inputs->count)
        return vn_job_misuse(job, "the `name` of a body is missing");
    q->sight.target = settings->name ? settings->name : inputs->items[0];
    q->times.items = vn_job_memory(job, inputs->count + settings->times.count + 1, sizeof(char *));
    if (!q->times.items)
        return VN_OUT_OF_MEMORY;
    for (size_t i = 0; i < settings->times.count; i++)
        q->times.items[q->times.count++] = settings->times.items[i];
    for (size_t i = !settings->name; i < inputs->count; i++) {
        if (q->times.count && vn_time_parse(inputs->items[i], &(vn_time){0}, NULL) == VN_OK)
            q->times.items[q->times.count++] = inputs->items[i];
        else
            VN_TRY(vn_job_load(job, inputs->items[i], NULL));
    }
    if (!vn_scene_has_bodies(job->scene))
        return vn_job_load(job, VN_SOLAR_SYSTEM, NULL);
    return vn_job_bring_planets(job);
}

static vn_status start_inquiry(vn_job *job, inquiry *q)
{
    const vn_job_settings *settings = &job->settings;
    uint64_t flags = (settings->light_time ? VN_SIGHT_LIGHT_TIME : 0U) |
                     (settings->aberration ? VN_SIGHT_ABERRATION : 0U);
    *q = (inquiry){job, VN_INIT(vn_sight, .from = settings->from, .flags = flags),
                   .table = {&job->host.allocator}};
    const char *site = settings->observer;
    if (site && !vn_parse_numbers(site, q->site, 3) && !vn_parse_numbers(site, q->site, 2))
        return vn_job_misuse(job, "`observer` takes LATITUDE,LONGITUDE and an optional height");
    q->sight.site = site ? q->site : NULL;
    return read_inputs(q);
}

static void add_cell(inquiry *q, double value, double unit)
{
    vn_buffer_add(&q->table, ",");
    if (isfinite(value))
        vn_buffer_add(&q->table, vn_up_to_decimals(value / unit, 9).text);
}

static void put_time(inquiry *q, const char *key, const vn_time *time, const char *separator)
{
    char text[VN_TIME_TEXT_SIZE];
    vn_put_text(&q->job->out, key, time ? vn_time_format(*time, true, text) : NULL);
    vn_buffer_add(&q->table, separator);
    vn_buffer_add(&q->table, time ? text : "");
}

static void put_velocity(vn_result *out, const double velocity[3])
{
    char text[256] = "";
    for (int axis = 0; axis < 3 && !out->json; axis++) {
        size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "%s%s/s", axis ? ", " : "",
                 vn_quantity_text(velocity[axis], VN_METRES, out->units).text);
    }
    if (out->json)
        vn_put_offset(out, "velocity", velocity);
    else
        vn_put_text(out, "velocity", text);
}

#define PLACE_COLUMNS "x,y,z,vx,vy,vz,distance,latitude,longitude,height,azimuth,elevation\n"

/* Ends a row. */
static vn_status put_place(inquiry *q, vn_time time)
{
    vn_result *out = &q->job->out;
    vn_location at = {.struct_size = sizeof at};
    VN_TRY(vn_scene_locate(q->job->scene, &q->sight, time, &at, &q->job->err));
    vn_put_offset(out, "position", at.position);
    put_velocity(out, at.velocity);
    for (int i = 0; i < 6; i++)
        add_cell(q, i < 3 ? at.position[i] : at.velocity[i - 3], out->units->metres);
    const struct {
        const char *key;
        double value;
        vn_quantity quantity;
    } numbers[] = {
        {"distance", at.distance, VN_METRES},    {"latitude", at.latitude, VN_DEGREES},
        {"longitude", at.longitude, VN_DEGREES}, {"height", at.height, VN_METRES},
        {"azimuth", at.azimuth, VN_DEGREES},     {"elevation", at.elevation, VN_DEGREES}};
    for (size_t i = 0; i < VN_COUNT(numbers); i++) {
        if (i < 4 || q->sight.site)
            vn_put_rounded(out, numbers[i].key, numbers[i].value, numbers[i].quantity);
        add_cell(q, numbers[i].value, numbers[i].quantity == VN_METRES ? out->units->metres : 1);
    }
    vn_put_close(out);
    vn_buffer_add(&q->table, "\n");
    q->count++;
    return VN_OK;
}

static vn_status write_table(inquiry *q)
{
    vn_job *job = q->job;
    vn_sink sink;
    if (q->table.failed)
        return vn_fail_memory(&job->err);
    VN_TRY(vn_job_protect_inputs(job, job->settings.output));
    VN_TRY(vn_job_open_sink(job, job->settings.output, &sink));
    vn_put_text(&job->out, "output", job->settings.output);
    return vn_write_file_to(&sink, q->table.bytes.items, q->table.bytes.count, &job->err);
}

/* `status` is that of listing the rows. */
static vn_status finish(inquiry *q, vn_status status)
{
    vn_put_close(&q->job->out);
    vn_put_count(&q->job->out, "count", q->count);
    if (!status && q->job->settings.output)
        status = write_table(q);
    vn_buffer_free(&q->table);
    return status;
}

static vn_status put_names(inquiry *q, vn_time time)
{
    vn_location at = {.struct_size = sizeof at};
    VN_TRY(vn_scene_locate(q->job->scene, &q->sight, time, &at, &q->job->err));
    vn_put_text(&q->job->out, "name", at.target);
    vn_put_text(&q->job->out, "from", at.from);
    return VN_OK;
}

static vn_status parse_time(vn_job *job, const char *text, vn_time *out)
{
    vn_error cause;
    return vn_time_parse(text, out, &cause) ? vn_job_misuse(job, "%s", cause.message) : VN_OK;
}

/* Times are written in whole milliseconds of UTC, and a row should hold the state at the very time
   that it shows. A leap second cannot be written, and stays as it is. */
static vn_time as_written(vn_time time)
{
    char text[VN_TIME_TEXT_SIZE];
    vn_time written;
    bool is_near = vn_time_parse(vn_time_format(time, true, text), &written, NULL) == VN_OK &&
                   fabs(vn_time_delta(written, time)) < 1e-3;
    return is_near ? written : time;
}

static vn_status put_state(inquiry *q, vn_time time)
{
    vn_put_object(&q->job->out, NULL);
    put_time(q, "time", &time, "");
    return put_place(q, time);
}

/* At each `time`, and then at each `step` from `start` to `stop`. */
static vn_status list_states(inquiry *q, vn_time start, size_t steps)
{
    vn_time time;
    vn_buffer_add(&q->table, "time," PLACE_COLUMNS);
    for (size_t i = 0; i < q->times.count; i++) {
        VN_TRY(parse_time(q->job, q->times.items[i], &time));
        VN_TRY(put_state(q, time));
    }
    /* TDB gains and loses on UTC, so steps that start on its milliseconds are kept on them. */
    double step = q->job->settings.step;
    bool keeps_to_utc = fabs(vn_time_delta(as_written(start), start)) < 1e-9 && step >= 1e-3 &&
                        fabs(step * 1e3 - round(step * 1e3)) < 1e-6;
    enum { STEPS_A_REPORT = 256 };
    vn_progress progress = vn_job_progress(q->job, "locating", "the body");
    time = start;
    for (size_t i = 0; i < steps; i++) {
        if (i % STEPS_A_REPORT == 0)
            VN_TRY(vn_report(&progress, (double)i / (double)steps, &q->job->err));
        VN_TRY(put_state(q, time));
        VN_TRY(vn_time_add(&time, step, &q->job->err));
        time = keeps_to_utc ? as_written(time) : time;
    }
    return VN_OK;
}

vn_status vn_run_locate(vn_job *job)
{
    const vn_job_settings *settings = &job->settings;
    int range_parts = !!settings->start + !!settings->stop + (settings->step > 0);
    if (range_parts % 3 || (!range_parts && !settings->times.count))
        return vn_job_misuse(job, "give a `time`, or all of `start`, `stop` and `step`");
    vn_time start = {0}, stop, first;
    double steps = 0;
    if (range_parts) {
        VN_TRY(parse_time(job, settings->start, &start));
        VN_TRY(parse_time(job, settings->stop, &stop));
        /* A millisecond more, since TDB gains and loses on UTC. */
        steps = floor((vn_time_delta(stop, start) + vn_min(4e-3, settings->step / 2)) /
                      settings->step) +
                1;
        if (!(steps >= 1 && steps <= 1e6))
            return vn_job_misuse(job, "`stop` must be from 0 to 1,000,000 steps after the start");
    }
    VN_TRY(parse_time(job, range_parts ? settings->start : settings->times.items[0], &first));
    inquiry q;
    VN_TRY(start_inquiry(job, &q));
    VN_TRY(put_names(&q, first));
    vn_put_array(&job->out, "states");
    return finish(&q, list_states(&q, start, (size_t)steps));
}

static vn_status put_event(void *user, const vn_event *event)
{
    inquiry *q = user;
    bool lasts = q->job->settings.find - 1 != VN_EVENT_CLOSEST;
    vn_put_object(&q->job->out, NULL);
    put_time(q, "time", &event->peak, "");
    put_time(q, "begin", lasts ? &event->begin : NULL, ",");
    put_time(q, "end", lasts ? &event->end : NULL, ",");
    put_time(q, "total_begin", event->is_total ? &event->total_begin : NULL, ",");
    put_time(q, "total_end", event->is_total ? &event->total_end : NULL, ",");
    if (q->job->out.json || event->is_cut)
        vn_put_flag(&q->job->out, "cut", event->is_cut);
    add_cell(q, event->is_cut, 1);
    /* One that is cut may peak at the very end of coverage. */
    return put_place(q, event->is_cut ? event->peak : as_written(event->peak));
}

vn_status vn_run_events(vn_job *job)
{
    const vn_job_settings *settings = &job->settings;
    if (!settings->find || !settings->start || !settings->stop)
        return vn_job_misuse(job, "give what to `find`, and a `start` and a `stop`");
    vn_search search = VN_INIT(vn_search, .kind = settings->find - 1, .step = settings->step,
                               .by = settings->by, .elevation = settings->above);
    if (settings->by && search.kind != VN_EVENT_ECLIPSE && search.kind != VN_EVENT_OCCULTATION)
        return vn_job_misuse(job, "`by` goes with an eclipse or an occultation");
    if (vn_job_has(job, "above") && search.kind != VN_EVENT_PASS)
        return vn_job_misuse(job, "`above` goes with a pass");
    if (search.kind == VN_EVENT_PASS && !settings->observer)
        return vn_job_misuse(job, "a pass needs an `observer`");
    VN_TRY(parse_time(job, settings->start, &search.start));
    VN_TRY(parse_time(job, settings->stop, &search.stop));
    inquiry q;
    VN_TRY(start_inquiry(job, &q));
    VN_TRY(put_names(&q, search.start));
    search.progress = vn_job_progress(job, "searching for", "events");
    vn_put_array(&job->out, "events");
    vn_buffer_add(&q.table, "time,begin,end,total_begin,total_end,cut," PLACE_COLUMNS);
    return finish(&q,
                  vn_scene_find_events(job->scene, &q.sight, &search, put_event, &q, &job->err));
}
