/* Sampling a scene's kernels. Each body that they know gets a series about its parent and one for
   its attitude, and each instrument that the scene names gets one for its view. No piece crosses an
   end of the coverage that the files state, so the shortest gap stays a gap.

   A body is up to four steps of parents from another that matters to it, so each series is held to
   a quarter of the error. A trial on a few short windows foretells the size before the long work.
 */
#include "base/sort.h"
#include "base/text.h"
#include "io/pack/sampled.h"
#include "sky/missions/craft.h"

#include <vernier/missions.h>

#define DAY 86400.0
#define USUAL_REACH (15 * DAY) /* about the scene's time, where no file has a craft */
#define LARGE_SHAPE 7e6        /* metres: no DSK is of a larger body */
#define LIGHT_TIME (DAY / 4)   /* planets and moons start so much sooner, to be seen as they were */
#define SHARE_OF_ERROR 0.25
#define SLEW_PROBE 30.0 /* seconds: a craft's turn away and back is found if it lasts this long */

enum { MOST_PIECES = 100000, MOST_PROBES = 200000, TRIAL_WINDOWS = 4, TRIAL_FRACTION = 256 };

typedef struct {
    double from, to;
} period;

typedef struct {
    vn_scene *scene;
    const vn_pack_options *options;
    vn_moment moment;
    vn_tracks *tracks;
    vn_track *track;      /* that is being fitted */
    vn_double_array ends; /* of its stretches */
    period whole;
    size_t pieces, most_pieces;
    vn_sampling report;
    vn_error *err;
} sampler;

static double seconds_of(vn_time time)
{
    return (double)time.seconds + time.fraction;
}

static vn_time time_at(double seconds)
{
    vn_time time = {0};
    vn_time_add(&time, seconds, NULL);
    return time;
}

static vn_status ask_view(sampler *s, vn_mat3 *axes, vn_error *err)
{
    vn_field_of_view view;
    VN_TRY(s->moment.ephemeris->field_of_view(&s->moment, s->track->name, &view, err));
    *axes = view.axes;
    view.boresight = vn_unrotate(*axes, view.boresight);
    for (size_t i = 0; i < view.corner_count; i++)
        view.corners[i] = vn_unrotate(*axes, view.corners[i]);
    s->track->field = view;
    return VN_OK;
}

/* As in a picture, whatever the kernels fail to give is a gap. */
static vn_status ask(void *context, double time, vn_series_sample *out, vn_error *err)
{
    sampler *s = context;
    const vn_track *track = s->track;
    s->moment.time = time_at(time);
    vn_course course = {0};
    vn_mat3 axes = vn_identity();
    vn_status status;
    if (track->kind == VN_POSITION_TRACK)
        status = s->moment.ephemeris->state(&s->moment, track->name, track->centre, &course, NULL);
    else if (track->kind == VN_ATTITUDE_TRACK)
        status = s->moment.ephemeris->attitude(&s->moment, track->name, &axes, NULL);
    else if (track->kind == VN_VIEW_TRACK)
        status = ask_view(s, &axes, NULL);
    else
        status =
            s->moment.ephemeris->frame(&s->moment, (int)strtol(track->name, NULL, 10), &axes, NULL);
    if (status)
        return status == VN_OUT_OF_MEMORY ? vn_fail_memory(err) : VN_UNAVAILABLE;
    if (track->kind == VN_POSITION_TRACK)
        *out = (vn_series_sample){{course.position.x, course.position.y, course.position.z}};
    else
        *out = vn_sample_of_axes(axes);
    return VN_OK;
}

/* ---- Which series there are ---- */

static bool add_track(sampler *s, vn_track_kind kind, const char *name, const char *centre)
{
    const vn_allocator *mem = &s->scene->host.mem;
    for (size_t i = 0; i < s->tracks->count; i++)
        if (s->tracks->items[i].kind == kind && vn_same_word(s->tracks->items[i].name, name))
            return true;
    if (!vn_push(mem, s->tracks, (vn_track){kind}))
        return false;
    vn_track *track = &s->tracks->items[s->tracks->count - 1];
    track->name = vn_copy_text(mem, name);
    track->centre = centre ? vn_copy_text(mem, centre) : NULL;
    const vn_ephemeris *kernels = s->moment.ephemeris;
    if (kind > VN_ATTITUDE_TRACK || !kernels->radii ||
        !kernels->radii(&s->moment, name, &track->radii))
        track->radii = vn_splat(0);
    return track->name && (track->centre || !centre);
}

static bool add_view(sampler *s, const char *instrument)
{
    return !*instrument || add_track(s, VN_VIEW_TRACK, instrument, NULL);
}

/* A body without a parent stays where it is, but light time needs it about the barycentre. */
static bool list_tracks(sampler *s, const vn_sky *sky)
{
    bool ok = true;
    for (size_t i = 0; ok && i < sky->bodies.count; i++) {
        const vn_body_data *body = sky->bodies.items[i].body;
        const char *name = vn_placed_object(&sky->bodies.items[i])->name;
        const char *parent = body->given.parent ? body->given.parent : VN_BARYCENTRE;
        bool has_own_table = body->motion && body->motion->state && body->motion->span_count;
        if (!has_own_table && !(body->given.flags & VN_BODY_CATALOGUED))
            ok = add_track(s, VN_POSITION_TRACK, name, parent) &&
                 add_track(s, VN_ATTITUDE_TRACK, name, NULL);
    }
    for (size_t i = 0; ok && i < sky->craft.count; i++) {
        const vn_craft *craft = &sky->craft.items[i];
        ok = add_view(s, craft->guides[VN_CONE].instrument);
        for (size_t k = 0; ok && k < craft->instrument_count; k++)
            ok = vn_largest(craft->instruments[k].axis) > 0 ||
                 add_view(s, craft->instruments[k].name);
    }
    ok = ok && add_view(s, sky->rider.instrument);
    for (size_t i = 0; ok && s->moment.ephemeris->frame && i < s->scene->models.count; i++) {
        const vn_body_shape *shape = &s->scene->models.items[i]->provenance->shape;
        char name[16];
        snprintf(name, sizeof name, "%d", (int)shape->frame);
        ok = !shape->is_on_body || add_track(s, VN_FRAME_TRACK, name, NULL);
    }
    return ok;
}

static bool add_ends(sampler *s, vn_span span)
{
    const vn_allocator *mem = &s->scene->host.mem;
    return vn_push(mem, &s->ends, seconds_of(span.from)) &&
           vn_push(mem, &s->ends, seconds_of(span.to));
}

/* An instrument may be on any craft. */
static vn_status add_attitude_ends(void *user, const vn_coverage *interval)
{
    sampler *s = user;
    if (interval->kind != VN_COVERS_ATTITUDE)
        return VN_OK;
    s->track->has_limits = true;
    return add_ends(s, (vn_span){interval->begin, interval->end}) ? VN_OK : vn_fail_memory(s->err);
}

static vn_status add_own_ends(sampler *s)
{
    bool of_attitude = s->track->kind == VN_ATTITUDE_TRACK;
    const vn_ephemeris *kernels = s->moment.ephemeris;
    vn_spans spans = {0};
    bool ok = !kernels->coverage || kernels->coverage(&s->moment, s->track->name, of_attitude,
                                                      &spans, NULL) != VN_OUT_OF_MEMORY;
    s->track->has_limits = of_attitude && spans.count;
    for (size_t i = 0; ok && i < spans.count; i++)
        ok = add_ends(s, spans.items[i]);
    vn_free(&s->scene->host.mem, spans.items);
    return ok ? VN_OK : vn_fail_memory(s->err);
}

/* Any body may hang on a barycentre, whose numbers are below 10. */
static vn_status list_ends(sampler *s, const vn_sky *sky)
{
    s->ends.count = 0;
    if (s->track->kind <= VN_ATTITUDE_TRACK)
        VN_TRY(add_own_ends(s));
    else if (s->track->kind == VN_VIEW_TRACK)
        VN_TRY(vn_scene_list_coverage(s->scene, add_attitude_ends, s, s->err));
    for (size_t i = 0; s->track->kind == VN_POSITION_TRACK && i < sky->bodies.count; i++) {
        const vn_motion *motion = sky->bodies.items[i].body->motion;
        const char *name = vn_placed_object(&sky->bodies.items[i])->name;
        bool matters =
            motion && motion->span_count &&
            (vn_same_word(name, s->track->name) || vn_same_word(name, s->track->centre) ||
             (motion->number > 0 && motion->number < 10));
        for (size_t span = 0; matters && span < motion->span_count; span++)
            if (!add_ends(s, motion->spans[span]))
                return vn_fail_memory(s->err);
    }
    vn_sort_doubles(s->ends.items, s->ends.count);
    return VN_OK;
}

/* ---- Fitting ---- */

static vn_fitting fitting_for(sampler *s, const vn_sky *sky)
{
    vn_track *track = s->track;
    double most_error = s->options->max_error > 0 ? s->options->max_error : VN_SAMPLING_ERROR;
    vn_fitting f = {ask,
                    s,
                    .tolerance = most_error * SHARE_OF_ERROR,
                    .most_pieces = s->most_pieces - s->pieces,
                    .mem = &s->scene->host.mem,
                    .series = &track->series};
    if (track->kind == VN_POSITION_TRACK)
        return f;
    const vn_placed *placed = vn_sky_find(sky, vn_scene_find_body(s->scene, track->name));
    const vn_body_data *body = placed && track->kind == VN_ATTITUDE_TRACK ? placed->body : NULL;
    double radius = body ? body->radius : track->kind == VN_FRAME_TRACK ? LARGE_SHAPE : 0;
    f.is_attitude = true;
    /* What stands on a planet must keep its place too. */
    f.tolerance = vn_min(VN_SAMPLING_ANGLE * VN_DEGREE / 2, radius > 0 ? f.tolerance / radius : 1);
    bool may_slew = track->kind == VN_VIEW_TRACK || vn_body_number(body) < 0;
    if (may_slew)
        f.probe = vn_max(SLEW_PROBE, (s->whole.to - s->whole.from) / MOST_PROBES);
    return f;
}

static vn_status fit_track(sampler *s, const vn_sky *sky, period window)
{
    VN_TRY(list_ends(s, sky));
    s->track->series.count = 0;
    vn_fitting f = fitting_for(s, sky);
    for (size_t i = 0; i <= s->ends.count; i++) {
        double end = i < s->ends.count ? vn_min(s->ends.items[i], window.to) : window.to;
        VN_TRY(vn_fit_series(&f, window.from, end, s->err));
        window.from = vn_max(window.from, end);
    }
    s->pieces += f.series->count;
    if (f.is_attitude)
        s->report.attitude_error = vn_max(s->report.attitude_error, f.error / VN_DEGREE);
    else
        s->report.position_error = vn_max(s->report.position_error, f.error);
    return VN_OK;
}

static vn_status fit_tracks(sampler *s, const vn_sky *sky, period window, bool is_final)
{
    for (size_t i = 0; i < s->tracks->count; i++) {
        double done = is_final ? (double)i / (double)s->tracks->count : 0;
        VN_TRY(vn_report(&s->options->progress, done, s->err));
        s->track = &s->tracks->items[i];
        const vn_placed *placed = vn_sky_find(sky, vn_scene_find_body(s->scene, s->track->name));
        bool may_be_far = is_final && placed && vn_body_number(placed->body) >= 0;
        VN_TRY(fit_track(s, sky, (period){window.from - (may_be_far ? LIGHT_TIME : 0), window.to}));
    }
    return VN_OK;
}

/* VN_PENDING: there would be too many pieces. In a trial each series takes one however smooth it
   is, and the estimate is rough, so it is given twice its share. */
static vn_status fit_all(sampler *s, const vn_sky *sky)
{
    double length = s->whole.to - s->whole.from;
    s->most_pieces = TRIAL_WINDOWS * (2 * MOST_PIECES / TRIAL_FRACTION + s->tracks->count);
    for (int i = 0; length > 30 * DAY && i < TRIAL_WINDOWS; i++) {
        double from = s->whole.from + length * (i + 0.5) / TRIAL_WINDOWS;
        VN_TRY(fit_tracks(s, sky, (period){from, from + length / TRIAL_FRACTION}, false));
    }
    s->report = (vn_sampling){.start = time_at(s->whole.from), .stop = time_at(s->whole.to)};
    s->pieces = 0;
    s->most_pieces = MOST_PIECES;
    return fit_tracks(s, sky, s->whole, true);
}

/* All that is covered of the kernels' spacecraft; or else of any craft or small body. */
static period usual_period(const vn_sky *sky)
{
    period craft = {INFINITY, -INFINITY}, others = craft;
    for (size_t i = 0; i < sky->bodies.count; i++) {
        const vn_motion *motion = sky->bodies.items[i].body->motion;
        for (size_t span = 0; motion && span < motion->span_count; span++) {
            period *joined = motion->number < 0 ? &craft : motion->state ? &others : NULL;
            if (joined)
                *joined = (period){vn_min(joined->from, seconds_of(motion->spans[span].from)),
                                   vn_max(joined->to, seconds_of(motion->spans[span].to))};
        }
    }
    double now = seconds_of(sky->time);
    if (craft.to > craft.from)
        return craft;
    return others.to > others.from ? others : (period){now - USUAL_REACH, now + USUAL_REACH};
}

static void drop_empty_tracks(const vn_allocator *mem, vn_tracks *tracks)
{
    size_t kept = 0;
    for (size_t i = 0; i < tracks->count; i++) {
        vn_track track = tracks->items[i];
        if (track.series.count) {
            tracks->items[kept++] = track;
            continue;
        }
        vn_free(mem, track.name);
        vn_free(mem, track.centre);
        vn_free(mem, track.series.items);
    }
    tracks->count = kept;
}

vn_status vn_sample_kernels(vn_scene *scene, const vn_pack_options *options, vn_tracks *out,
                            vn_error *err)
{
    vn_sky *sky;
    VN_TRY(vn_sky_update(scene, &sky, err));
    sampler s = {
        scene,     options, vn_moment_at(scene, sky->time), out, .whole = usual_period(sky),
        .err = err};
    s.whole.from = options->start ? seconds_of(*options->start) : s.whole.from;
    s.whole.to = options->stop ? seconds_of(*options->stop) : s.whole.to;
    char texts[2][VN_TIME_TEXT_SIZE];
    vn_time_format(time_at(s.whole.from), true, texts[0]);
    vn_time_format(time_at(s.whole.to), true, texts[1]);
    if (!(s.whole.from - LIGHT_TIME >= -VN_LATEST_SAMPLE && s.whole.to <= VN_LATEST_SAMPLE &&
          s.whole.to > s.whole.from))
        return vn_fail(err, VN_BAD_ARGUMENT,
                       "kernels cannot be sampled from %s to %s: `stop` must be after `start`, and "
                       "both within 3,000 years of today",
                       texts[0], texts[1]);
    if (options->max_error != 0 && !(options->max_error >= VN_LEAST_SAMPLING_ERROR))
        return vn_fail(err, VN_BAD_ARGUMENT, "`max_error` must be at least 0.05 m for kernels");

    vn_status status = list_tracks(&s, sky) ? fit_all(&s, sky) : vn_fail_memory(err);
    vn_free(&scene->host.mem, s.ends.items);
    if (status == VN_PENDING)
        return vn_fail_as(err, VN_OUT_OF_RANGE, "too_many_samples",
                          "from %s to %s the kernels need more than 1.3 million samples; give a "
                          "shorter span with `start` and `stop`, or a larger `max_error`",
                          texts[0], texts[1]);
    VN_TRY(status);
    drop_empty_tracks(&scene->host.mem, out);
    s.report.series = out->count;
    s.report.samples = s.pieces * VN_PIECE_SAMPLES;
    return options->sampling ? vn_sized_write(options->sampling, &s.report, sizeof s.report, err)
                             : VN_OK;
}
