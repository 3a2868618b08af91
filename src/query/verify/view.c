/* A view of one element. Of a ring of directions, the one is taken that shows most of it and has
   least in the way. Rays to samples of its surface find what is in the way. */
#include "query/trees/walk.h"
#include "query/verify/probe.h"

enum { BEARINGS = 8, TRIAL_SAMPLES = 16, FINAL_SAMPLES = 256 };
#define FOV 45.0          /* degrees */
#define SLENDER_AREA 12.0 /* m2 */
#define LEAST_RADIUS 0.7  /* metres, so that a small element is seen with its surroundings */

typedef struct {
    vn_verification *v;
    uint32_t number;
    vn_vec3 target;
    double distance;
    bool *in_the_way; /* by element */
    double shown;     /* of its surface, as the eye sees it */
    size_t obstacles; /* summed over the samples */
} viewing;

static void mark_obstacles(viewing *w, vn_vec3 from, vn_vec3 eye)
{
    const vn_verification *v = w->v;
    double length = vn_distance(from, eye);
    vn_vec3 direction = vn_unit(vn_sub(eye, from));
    vn_walk walk;
    vn_walk_beam(&walk, &v->element_tree, (vn_beam){from, direction});
    while (vn_walk_along(&walk, length)) {
        VN_EACH_IN_LEAF (place, walk) {
            uint32_t other = v->element_tree.items[place];
            vn_crossing found[VN_MOST_CROSSINGS];
            if (other == w->number ||
                !vn_cross_element(v, &v->elements[other], from, direction, length, found))
                continue;
            w->in_the_way[other] = true;
            w->obstacles++;
        }
    }
}

/* A pipe or a beam just beside the eye would fill the picture. */
static void mark_foreground(viewing *w, vn_vec3 eye)
{
    const vn_verification *v = w->v;
    double near = 0.2 * w->distance;
    vn_walk walk;
    vn_walk_around(&walk, &v->element_tree, (vn_box){eye, eye});
    while (vn_walk_near(&walk, near * near)) {
        VN_EACH_IN_LEAF (place, walk) {
            uint32_t number = v->element_tree.items[place];
            const vn_element *other = &v->elements[number];
            if (number != w->number && other->area < SLENDER_AREA &&
                vn_match_spot(v, other, &(vn_spot){eye}, near, near).face != VN_NONE)
                w->in_the_way[number] = true;
        }
    }
}

static void look_from(viewing *w, vn_vec3 eye, size_t sample_count)
{
    const vn_verification *v = w->v;
    const vn_evidence *grid = &v->coverage.objects[w->number];
    const vn_element *element = &v->elements[w->number];
    bool is_mostly_buried = 4 * element->exposed_samples < grid->sample_count;
    w->shown = 0;
    w->obstacles = 0;
    for (size_t i = 0; grid->sample_count && i < sample_count; i++) {
        size_t index = grid->first_sample + (2 * i + 1) * grid->sample_count / (2 * sample_count);
        const vn_sample *sample = &v->coverage.samples[index];
        vn_vec3 corners[3], at = vn_sample_position(&v->surface, sample, corners);
        vn_vec3 to_eye = vn_unit(vn_sub(eye, at));
        double slope = vn_dot(v->normals[sample->face], to_eye);
        if (v->face_kinds[sample->face] & VN_FACE_TWO_SIDED)
            slope = fabs(slope);
        if (slope <= 0)
            continue;
        w->shown += slope;
        /* What only touches it at its edge may stay. */
        if (!v->sample_exposed[index] && !is_mostly_buried)
            continue;
        mark_obstacles(w, vn_along(at, to_eye, 1e-3), eye);
        if (element->stance.credible && element->stance.moved)
            mark_obstacles(w, vn_along(vn_add(at, element->stance.shift), to_eye, 0.01), eye);
    }
}

static vn_vec3 choose_eye(viewing *w)
{
    /* Degrees above the level, and how welcome each is. */
    static const double rings[][2] = {{20, 1}, {45, 0.8}, {-25, 0.6}};
    vn_vec3 axis = w->v->elements[w->number].axes[0], best = w->target;
    double first_bearing = atan2(axis.y, axis.x) + 25 * VN_DEGREE, best_score = -1;
    for (size_t ring = 0; ring < VN_COUNT(rings); ring++) {
        for (int i = 0; i < BEARINGS; i++) {
            double bearing = first_bearing + 2 * VN_PI * i / BEARINGS;
            double rise = rings[ring][0] * VN_DEGREE;
            vn_vec3 outward = vn_vec(cos(bearing) * cos(rise), sin(bearing) * cos(rise), sin(rise));
            vn_vec3 eye = vn_along(w->target, outward, w->distance);
            look_from(w, eye, TRIAL_SAMPLES);
            double score = rings[ring][1] * w->shown / (1 + (double)w->obstacles / TRIAL_SAMPLES);
            best = score > best_score ? eye : best;
            best_score = vn_max(best_score, score);
        }
    }
    return best;
}

static bool list_obstacles(viewing *w, vn_vec3 eye)
{
    vn_verification *v = w->v;
    memset(w->in_the_way, 0, vn_element_count(v) * sizeof *w->in_the_way);
    look_from(w, eye, FINAL_SAMPLES);
    mark_foreground(w, eye);
    v->in_the_way.count = 0;
    for (size_t i = 0; i < vn_element_count(v); i++)
        if (w->in_the_way[i] &&
            !vn_push(&v->surface.host.mem, &v->in_the_way, v->surface.objects.items[i].handle))
            return false;
    return true;
}

vn_status vn_find_view(vn_verification *v, uint32_t element, vn_finding_view *out, vn_error *err)
{
    vn_box box = v->elements[element].box;
    double radius = vn_max(vn_length(vn_box_size(box)) / 2, LEAST_RADIUS);
    viewing w = {v, element, vn_box_centre(box), 1.1 * radius / sin(FOV / 2 * VN_DEGREE)};
    if (!vn_new(&v->surface.host.mem, w.in_the_way, vn_element_count(v)))
        return vn_fail_memory(err);
    vn_vec3 eye = choose_eye(&w);
    bool ok = list_obstacles(&w, eye);
    vn_free(&v->surface.host.mem, w.in_the_way);
    if (!ok)
        return vn_fail_memory(err);
    *out = (vn_finding_view){
        sizeof *out, .eye = v->surface.origin,          .target = v->surface.origin,
        .fov = FOV,  .in_the_way = v->in_the_way.items, .in_the_way_count = v->in_the_way.count};
    VN_TRY(vn_pos_offset(&out->eye, eye.at, err));
    return vn_pos_offset(&out->target, w.target.at, err);
}
