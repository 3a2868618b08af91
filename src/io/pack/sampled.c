/* Sampled kernels in a packed model, and as the source of states, attitudes and fields of view
   that they become when it is read. */
#include "io/pack/sampled.h"

#include "base/text.h"

enum { LONGEST_LINE = 34 }; /* of parents */

typedef struct {
    vn_owned owned;
    vn_allocator mem;
    vn_tracks tracks;
} samples;

void vn_free_tracks(const vn_allocator *mem, vn_tracks *tracks)
{
    for (size_t i = 0; i < tracks->count; i++) {
        vn_free(mem, tracks->items[i].name);
        vn_free(mem, tracks->items[i].centre);
        vn_free(mem, tracks->items[i].series.items);
    }
    vn_free(mem, vn_take(tracks));
}

static void free_samples(vn_owned *owned)
{
    vn_allocator mem = ((samples *)owned)->mem;
    vn_free_tracks(&mem, &((samples *)owned)->tracks);
    vn_free(&mem, owned);
}

static const vn_track *find_among(const vn_tracks *tracks, vn_track_kind kind, const char *name)
{
    for (size_t i = 0; i < tracks->count; i++)
        if (tracks->items[i].kind == kind && vn_same_word(tracks->items[i].name, name))
            return &tracks->items[i];
    return NULL;
}

static const vn_track *find_track(const vn_scene *scene, vn_track_kind kind, const char *name)
{
    const vn_track *found = NULL;
    for (size_t i = scene->models.count; !found && i-- > 0;) {
        const samples *held = (samples *)scene->models.items[i]->attached[VN_ATTACHED_SAMPLES];
        found = held ? find_among(&held->tracks, kind, name) : NULL;
    }
    return found;
}

static vn_time time_at(double seconds)
{
    vn_time time = {0};
    vn_time_add(&time, seconds, NULL);
    return time;
}

/* False without memory. */
static bool add_spans(const vn_allocator *mem, const vn_track *track, vn_spans *spans)
{
    for (size_t i = 0; track && i < track->series.count; i++) {
        const vn_series_piece *piece = &track->series.items[i];
        bool goes_on = i > 0 && piece->from == piece[-1].to;
        if (!goes_on && !vn_push(mem, spans, (vn_span){time_at(piece->from)}))
            return false;
        spans->items[spans->count - 1].to = time_at(piece->to);
    }
    return true;
}

/* ---- Answering ---- */

static vn_status fail_uncovered(const vn_moment *moment, const vn_track *track, vn_error *err)
{
    if (!err)
        return VN_OUT_OF_RANGE;
    const vn_allocator *mem = &moment->scene->host.mem;
    vn_spans spans = {0};
    vn_status status = add_spans(mem, track, &spans)
                           ? vn_fail_uncovered(moment->time, spans.items, spans.count, err)
                           : vn_fail_memory(err);
    vn_error_prefix(err, "'%.80s'", track->name);
    vn_free(mem, spans.items);
    return status;
}

static vn_status fail_unknown(vn_error *err)
{
    return vn_fail(err, VN_UNAVAILABLE, "the sampled kernels do not know it");
}

/* Only about one of the body's ancestors. The caller joins two such lines for any other pair. */
static vn_status sampled_state(const vn_moment *moment, const char *body, const char *centre,
                               vn_course *out, vn_error *err)
{
    const vn_track *line[LONGEST_LINE];
    size_t count = 0;
    for (; !vn_same_word(body, centre); body = line[count++]->centre) {
        const vn_track *track = find_track(moment->scene, VN_POSITION_TRACK, body);
        if (!track || count == LONGEST_LINE)
            return fail_unknown(err);
        line[count] = track;
    }
    *out = (vn_course){0};
    for (size_t i = 0; i < count; i++) {
        vn_series_sample value, slope;
        if (!vn_series_at(&line[i]->series, moment->time, &value, &slope))
            return fail_uncovered(moment, line[i], err);
        *out = vn_join_courses(*out, (vn_course){vn_load(value.at), vn_load(slope.at)}, 1);
    }
    return VN_OK;
}

/* Past its samples a planet takes its own spin again, which is worth no message. */
static vn_status axes_of(const vn_moment *moment, const vn_track *track, vn_mat3 *out,
                         vn_error *err)
{
    vn_series_sample value, slope;
    if (!track)
        return fail_unknown(err);
    if (!vn_series_at(&track->series, moment->time, &value, &slope))
        return track->has_limits ? fail_uncovered(moment, track, err) : fail_unknown(err);
    *out = vn_axes_of_sample(value);
    return VN_OK;
}

static vn_status sampled_attitude(const vn_moment *moment, const char *body, vn_mat3 *out,
                                  vn_error *err)
{
    return axes_of(moment, find_track(moment->scene, VN_ATTITUDE_TRACK, body), out, err);
}

static vn_status sampled_view(const vn_moment *moment, const char *instrument,
                              vn_field_of_view *out, vn_error *err)
{
    const vn_track *track = find_track(moment->scene, VN_VIEW_TRACK, instrument);
    if (!track)
        return fail_unknown(err);
    *out = track->field;
    VN_TRY(axes_of(moment, track, &out->axes, err));
    out->boresight = vn_apply(out->axes, out->boresight);
    for (size_t i = 0; i < out->corner_count; i++)
        out->corners[i] = vn_apply(out->axes, out->corners[i]);
    return VN_OK;
}

static vn_status sampled_coverage(const vn_moment *moment, const char *body, bool of_attitude,
                                  vn_spans *out, vn_error *err)
{
    const vn_track *track =
        find_track(moment->scene, of_attitude ? VN_ATTITUDE_TRACK : VN_POSITION_TRACK, body);
    if (!track || (of_attitude && !track->has_limits))
        return fail_unknown(err);
    return add_spans(&moment->scene->host.mem, track, out) ? VN_OK : vn_fail_memory(err);
}

static vn_status sampled_frame(const vn_moment *moment, int frame, vn_mat3 *out, vn_error *err)
{
    char name[16];
    snprintf(name, sizeof name, "%d", frame);
    return axes_of(moment, find_track(moment->scene, VN_FRAME_TRACK, name), out, err);
}

static bool sampled_radii(const vn_moment *moment, const char *body, vn_vec3 *out)
{
    const vn_track *track = find_track(moment->scene, VN_ATTITUDE_TRACK, body);
    track = track ? track : find_track(moment->scene, VN_POSITION_TRACK, body);
    *out = track ? track->radii : vn_splat(0);
    return out->x > 0 && out->y > 0 && out->z > 0;
}

static const vn_ephemeris sampled_ephemeris = {.state = sampled_state,
                                               .attitude = sampled_attitude,
                                               .field_of_view = sampled_view,
                                               .coverage = sampled_coverage,
                                               .frame = sampled_frame,
                                               .radii = sampled_radii};

/* ---- Packing ---- */

static void pass_field(vn_pack_channel *c, vn_field_of_view *field)
{
    size_t count = vn_pass_count(c, field->corner_count);
    bool has_room = vn_channel_expect(c, count <= VN_MOST_VIEW_CORNERS, "a view has many corners");
    field->corner_count = has_room ? count : 0;
    vn_pass(c, field->number);
    vn_pass(c, field->boresight);
    vn_pass_bytes(c, field->corners, field->corner_count * sizeof *field->corners);
    bool is_sound = vn_within(field->boresight, 2);
    for (size_t i = 0; i < field->corner_count; i++)
        is_sound &= vn_within(field->corners[i], 2);
    vn_channel_expect(c, is_sound, "a view has no direction");
}

static void pass_track(vn_pack_channel *c, vn_track *track)
{
    vn_series *series = &track->series;
    vn_pass(c, track->kind);
    track->name = vn_pass_text(c, track->name);
    track->centre = vn_pass_text(c, track->centre);
    vn_channel_expect(c, track->name && (track->centre || track->kind != VN_POSITION_TRACK),
                      "a track lacks a name");
    pass_field(c, &track->field);
    vn_pass(c, track->radii);
    vn_channel_expect(c, vn_within(track->radii, 1e24), "a radius is out of range");
    track->has_limits = vn_pass_flag(c, track->has_limits);
    size_t count = vn_pass_count(c, series->count);
    if (c->input)
        series->items = vn_channel_room(c, count, sizeof *series->items);
    series->count = series->items ? count : 0;
    vn_pass_bytes(c, series->items, series->count * sizeof *series->items);
    vn_channel_expect(c, vn_series_is_sound(series), "a track is out of order");
}

static void read_tracks(vn_pack_channel *c, vn_model_data *model)
{
    samples *held = vn_channel_room(c, 1, sizeof *held);
    if (!held)
        return;
    *held = (samples){{free_samples}, *c->mem};
    model->attached[VN_ATTACHED_SAMPLES] = &held->owned;
    model->provenance->is_mission = true;
    model->provenance->ephemeris = &sampled_ephemeris;
    size_t count = vn_pass_count(c, 0);
    held->tracks.items = vn_channel_room(c, count, sizeof *held->tracks.items);
    while (held->tracks.count < count && !c->status)
        pass_track(c, &held->tracks.items[held->tracks.count++]);
}

typedef struct {
    vn_motion motion;
    vn_allocator mem;
    vn_span spans[];
} sampled_motion;

static void free_motion(vn_owned *owned)
{
    vn_allocator mem = ((sampled_motion *)owned)->mem;
    vn_free(&mem, owned);
}

/* What a file can say of a kernel's body, but for its coverage. */
static void pass_body(vn_pack_channel *c, vn_body *body, int64_t *number)
{
    body->name = vn_pass_text(c, (char *)body->name);
    body->parent = vn_pass_text(c, (char *)body->parent);
    vn_channel_expect(c, body->name && body->parent, "a body lacks a name");
    vn_pass(c, body->radii);
    vn_pass(c, body->color);
    vn_pass(c, *number);
}

static void write_body(vn_pack_channel *c, const vn_object_data *object, const vn_tracks *tracks)
{
    const vn_body_data *data = (const vn_body_data *)object->body;
    vn_body body = data->given;
    body.name = object->name;
    vn_spans spans = {0};
    if (!add_spans(c->mem, find_among(tracks, VN_POSITION_TRACK, object->name), &spans))
        vn_channel_fail(c, VN_OUT_OF_MEMORY);
    pass_body(c, &body, &(int64_t){data->motion ? data->motion->number : 0});
    vn_pass_flag(c, object->starts_hidden);
    vn_pass_count(c, spans.count);
    vn_pass_bytes(c, spans.items, spans.count * sizeof *spans.items);
    vn_free(c->mem, spans.items);
}

static bool is_sound(vn_time time)
{
    return fabs((double)time.seconds) <= VN_LATEST_SAMPLE && time.fraction >= 0 &&
           time.fraction < 1;
}

/* NULL once the channel has failed. */
static vn_motion *read_motion(vn_pack_channel *c, int64_t number)
{
    size_t count = vn_pass_count(c, 0);
    /* In whole spans, so that the size cannot overflow. */
    const size_t head = sizeof(sampled_motion), span = sizeof(vn_span);
    sampled_motion *self = vn_channel_room(c, count + head / span + 1, span);
    if (!self)
        return NULL;
    *self = (sampled_motion){{{free_motion},
                              .spans = self->spans,
                              .span_count = count,
                              .usual_time = {INT32_MIN},
                              .number = number,
                              .may_be_absent = true},
                             *c->mem};
    vn_pass_bytes(c, self->spans, count * sizeof *self->spans);
    for (size_t i = 0; i < count; i++)
        vn_channel_expect(c, is_sound(self->spans[i].from) && is_sound(self->spans[i].to),
                          "a time is out of range");
    if (count)
        self->motion.usual_time = self->spans->from;
    if (!c->status)
        return &self->motion;
    free_motion(&self->motion.owned);
    return NULL;
}

static void read_body(vn_pack_channel *c, vn_model_data *model)
{
    vn_body body = {0};
    int64_t number = 0;
    pass_body(c, &body, &number);
    bool starts_hidden = vn_pass_flag(c, false);
    vn_motion *motion = read_motion(c, number);
    if (motion)
        c->status = vn_model_add_craft(model, &body, motion, &c->failure);
    if (c->status == VN_BAD_ARGUMENT)
        c->status = c->failure.status = VN_BAD_FILE;
    vn_object_data *object = c->status ? NULL : vn_last(&model->objects);
    if (object)
        object->hidden = object->starts_hidden = starts_hidden;
    vn_free(c->mem, body.name);
    vn_free(c->mem, body.parent);
}

void vn_pass_kernel(vn_pack_channel *c, vn_model_data *model, const vn_tracks *tracks,
                    bool holds_tracks)
{
    size_t count = vn_pass_count(c, model->objects.count);
    for (size_t i = 0; i < count && !c->status; i++) {
        if (c->input)
            read_body(c, model);
        else if (model->objects.items[i].body)
            write_body(c, &model->objects.items[i], tracks);
        else
            c->status = vn_fail(&c->failure, VN_UNSUPPORTED, "a kernel holds what is not a body");
    }
    if (c->input) {
        read_tracks(c, model);
        return;
    }
    count = vn_pass_count(c, holds_tracks ? tracks->count : 0);
    for (size_t i = 0; i < count; i++)
        pass_track(c, &tracks->items[i]);
}
