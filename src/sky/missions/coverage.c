/* The times that a scene's files cover, for each body that came from one. */
#include "sky/missions/motion.h"

#include "scene/provenance.h"

#include <vernier/missions.h>

#include <stdlib.h>

static int earliest_first(const void *first, const void *second)
{
    const vn_span *a = first, *b = second;
    double lead = vn_time_delta(a->from, b->from);
    return (lead > 0) - (lead < 0);
}

void vn_join_spans(vn_spans *spans)
{
    if (!spans->count)
        return;
    qsort(spans->items, spans->count, sizeof *spans->items, earliest_first);
    vn_span *last = spans->items;
    for (size_t i = 1; i < spans->count; i++) {
        vn_span next = spans->items[i];
        if (vn_time_delta(next.from, last->to) > 0)
            *++last = next;
        else if (vn_time_delta(next.to, last->to) > 0)
            last->to = next.to;
    }
    spans->count = (size_t)(last - spans->items) + 1;
}

typedef struct {
    vn_scene *scene;
    vn_status (*visit)(void *user, const vn_coverage *interval);
    void *user;
    vn_spans spans;
} listing;

static vn_status visit_spans(const listing *l, const vn_object_data *object, uint64_t kind)
{
    for (size_t i = 0; i < l->spans.count; i++) {
        vn_span span = l->spans.items[i];
        vn_coverage interval = {sizeof interval, {object->id}, object->name, kind,
                                span.from,       span.to};
        VN_TRY(l->visit(l->user, &interval));
    }
    return VN_OK;
}

static vn_status list_own(listing *l, const vn_object_data *object, const vn_motion *motion,
                          vn_error *err)
{
    l->spans.count = 0;
    for (size_t i = 0; i < motion->span_count; i++)
        if (!vn_push(&l->scene->host.mem, &l->spans, motion->spans[i]))
            return vn_fail_memory(err);
    vn_join_spans(&l->spans);
    return visit_spans(l, object, VN_COVERS_POSITION);
}

static vn_status list_body(listing *l, const vn_model_data *model, size_t index, vn_error *err)
{
    const vn_object_data *object = &model->objects.items[index];
    const vn_body_data *body = vn_body_of(model, index);
    if (!body || !body->motion || object->hidden || vn_is_double(l->scene, model, index))
        return VN_OK;
    const vn_ephemeris *kernels = model->provenance->ephemeris;
    if (!kernels || !kernels->coverage)
        return list_own(l, object, body->motion, err);
    vn_moment moment = vn_moment_at(l->scene, (vn_time){0});
    for (uint64_t kind = VN_COVERS_POSITION; kind <= VN_COVERS_ATTITUDE; kind++) {
        vn_error cause;
        l->spans.count = 0;
        vn_status status =
            kernels->coverage(&moment, object->name, kind == VN_COVERS_ATTITUDE, &l->spans, &cause);
        if (status == VN_OUT_OF_MEMORY)
            return vn_fail_memory(err);
        if (!status)
            VN_TRY(visit_spans(l, object, kind));
        else if (status != VN_UNAVAILABLE)
            VN_TRY(vn_scene_warn(l->scene, err, "attitude_not_covered", "'%.40s': %s", object->name,
                                 cause.message));
    }
    return VN_OK;
}

vn_status vn_scene_list_coverage(vn_scene *scene,
                                 vn_status (*visit)(void *user, const vn_coverage *interval),
                                 void *user, vn_error *err)
{
    VN_REQUIRE(scene && visit, err);
    listing l = {scene, visit, user};
    vn_status status = VN_OK;
    for (size_t i = 0; i < scene->models.count; i++) {
        const vn_model_data *model = scene->models.items[i];
        for (size_t j = 0; !status && model->has_bodies && j < model->objects.count; j++)
            status = list_body(&l, model, j, err);
    }
    vn_free(&scene->host.mem, l.spans.items);
    return status;
}
