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

static bool add_spans(listing *l, const vn_motion *motion)
{
    for (size_t i = 0; i < motion->span_count; i++)
        if (!vn_push(&l->scene->host.mem, &l->spans, motion->spans[i]))
            return false;
    return true;
}

/* Several kernels may hold one body. The first of them lists what all cover. */
static bool gather(listing *l, const vn_motion *motion)
{
    if (motion->state)
        return add_spans(l, motion);
    for (size_t i = 0; i < l->scene->models.count; i++) {
        const vn_model_data *model = l->scene->models.items[i];
        for (size_t j = 0; model->provenance->ephemeris && j < model->objects.count; j++) {
            const vn_body_data *other = vn_body_of(model, j);
            if (!other || !other->motion || other->motion->number != motion->number)
                continue;
            if (!l->spans.count && other->motion != motion)
                return true;
            if (!add_spans(l, other->motion))
                return false;
        }
    }
    return true;
}

static vn_status list_body(listing *l, const vn_object_data *object, vn_error *err)
{
    const vn_body_data *body = (const vn_body_data *)object->body;
    if (!body || !body->motion || !body->motion->span_count || object->hidden)
        return VN_OK;
    l->spans.count = 0;
    if (!gather(l, body->motion))
        return vn_fail_memory(err);
    vn_join_spans(&l->spans);
    for (size_t i = 0; i < l->spans.count; i++) {
        vn_coverage interval = {sizeof interval,    {object->id},           object->name,
                                VN_COVERS_POSITION, l->spans.items[i].from, l->spans.items[i].to};
        VN_TRY(l->visit(l->user, &interval));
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
            status = list_body(&l, &model->objects.items[j], err);
    }
    vn_free(&scene->host.mem, l.spans.items);
    return status;
}
