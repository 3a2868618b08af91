/* Samples are laid along the running sum of an object's face areas, so their number on any part of
   it follows that part's area, however large or small its triangles. Within a face they form a
   golden-ratio lattice. Only arithmetic that rounds alike everywhere is used, so that results from
   different machines merge. */
#include "query/deviation/coverage.h"

enum {
    FEWEST_SAMPLES = 32,
    ALL_SAMPLES = 1 << 20, /* shared out among the objects */
    SAMPLES_PER_PATCH = 3,
    TASK_FACES = 1 << 15,
    TASK_OBJECTS = 4,
    OWN_SHARE = 5 /* one in this many of a passing object's points must be its own */
};
#define LEAST_PATCH 0.25 /* metres */
#define GOLDEN 0.6180339887498949
#define PROBE_DEPTH 1e-4 /* metres before a face at which a solid hides it */

typedef struct {
    const vn_surface *surface;
    vn_coverage *coverage;
    float *areas; /* by face; in plan for vertical distances */
} sampling;

/* The axes weigh a little differently, so that rounding does not split a face at 45 degrees. */
static uint8_t facing_of(vn_vec3 normal)
{
    vn_vec3 size = vn_mul(vn_abs(normal), vn_vec(1, 1.03, 1.06));
    int axis = size.z >= size.x && size.z >= size.y ? 2 : size.y >= size.x;
    return (uint8_t)(2 * axis + (normal.at[axis] < 0));
}

static vn_status measure_faces(void *context, size_t task, unsigned worker, vn_error *err)
{
    const sampling *s = context;
    size_t end = vn_block_end(task, TASK_FACES, s->surface->faces.count);
    for (size_t face = task * TASK_FACES; face < end; face++) {
        vn_vec3 corners[3];
        vn_face_corners(s->surface, face, vn_splat(0), corners);
        vn_vec3 normal = vn_triangle_normal(corners);
        if (s->coverage->vertical) {
            s->areas[face] = (float)(fabs(normal.z) / 2);
        } else if (s->surface->sides.sheet_of[face] != VN_NONE) { /* a copy counts once */
            s->areas[face] = (float)(vn_length(normal) / 2);
            s->coverage->facings[face] = facing_of(normal);
        }
    }
    return VN_OK;
}

static double object_area(const sampling *s, size_t number)
{
    const vn_surface_object *object = &s->surface->objects.items[number];
    double area = 0;
    for (size_t i = 0; i < object->face_count; i++)
        area += s->areas[vn_object_face(s->surface, object, i)];
    return area;
}

static uint32_t samples_for(double area, size_t object_count)
{
    double wanted = SAMPLES_PER_PATCH * area / (LEAST_PATCH * LEAST_PATCH);
    double allowed = vn_min(VN_MOST_SAMPLES, ALL_SAMPLES / (double)object_count);
    return area > 0 ? (uint32_t)vn_max(vn_min(wanted, allowed), FEWEST_SAMPLES) : 0;
}

static void spread_samples(const sampling *s, size_t number, double area)
{
    const vn_surface_object *object = &s->surface->objects.items[number];
    const vn_evidence *evidence = &s->coverage->objects[number];
    double step = area / evidence->sample_count, passed = 0;
    uint32_t next = 0;
    for (size_t i = 0; i < object->face_count; i++) {
        uint32_t face = vn_object_face(s->surface, object, i);
        double start = passed;
        passed += s->areas[face];
        for (; next < evidence->sample_count && (next + 0.5) * step < passed; next++) {
            double outward = sqrt(((next + 0.5) * step - start) / (passed - start));
            double turns = (next + 1) * GOLDEN, across = turns - floor(turns);
            s->coverage->samples[evidence->first_sample + next] = (vn_sample){
                face, .weights = {(float)(outward * across), (float)(outward * (1 - across))}};
        }
    }
}

/* A whole number of patches spans each side of the object, so that none at its ends is a sliver. */
static void lay_grid(const sampling *s, vn_evidence *evidence, double area)
{
    const vn_sample *samples = s->coverage->samples + evidence->first_sample;
    vn_box box = vn_empty_box();
    vn_vec3 corners[3];
    for (size_t i = 0; i < evidence->sample_count; i++)
        vn_box_add(&box, vn_sample_position(s->surface, &samples[i], corners));
    double patch = vn_max(sqrt(SAMPLES_PER_PATCH * area / evidence->sample_count), LEAST_PATCH);
    for (int axis = 0; axis < 3; axis++) {
        double size = vn_box_size(box).at[axis];
        bool ignored = s->coverage->vertical && axis == 2;
        double count = ignored ? 1 : vn_clamp(floor(size / patch), 1, 1 << 20);
        /* The small shift keeps faces at round coordinates off the patches' borders. */
        evidence->corner.at[axis] = box.min.at[axis] - 0.00137 * patch;
        evidence->patches_per_metre.at[axis] = count / vn_max(size, patch);
        evidence->last_patch.at[axis] = count - 1;
    }
}

static bool list_patches(const sampling *s, uint32_t object)
{
    vn_coverage *coverage = s->coverage;
    const vn_evidence *evidence = &coverage->objects[object];
    for (size_t i = 0; i < evidence->sample_count; i++) {
        vn_sample *sample = &coverage->samples[evidence->first_sample + i];
        vn_vec3 corners[3], at = vn_sample_position(s->surface, sample, corners);
        uint32_t *patch = vn_map_slot(&s->surface->host.mem, &coverage->patches,
                                      vn_patch_key(coverage, object, sample->face, at));
        if (!patch)
            return false;
        if (*patch == VN_NONE)
            *patch = (uint32_t)coverage->patches.count - 1;
        sample->patch = *patch;
    }
    return true;
}

static bool sample_objects(const sampling *s)
{
    const vn_allocator *mem = &s->surface->host.mem;
    vn_coverage *coverage = s->coverage;
    size_t total = 0;
    for (size_t i = 0; i < coverage->object_count; i++) {
        coverage->objects[i].first_sample = (uint32_t)total;
        coverage->objects[i].sample_count = samples_for(object_area(s, i), coverage->object_count);
        total += coverage->objects[i].sample_count;
    }
    bool ok = total < VN_NONE && vn_new(mem, coverage->samples, total);
    for (uint32_t i = 0; ok && i < coverage->object_count; i++) {
        if (!coverage->objects[i].sample_count)
            continue;
        double area = object_area(s, i);
        spread_samples(s, i, area);
        lay_grid(s, &coverage->objects[i], area);
        ok = list_patches(s, i);
    }
    return ok && vn_new(mem, coverage->seen, coverage->patches.count);
}

vn_status vn_coverage_create(const vn_surface *surface, bool vertical, double tolerance,
                             vn_coverage *out, vn_error *err)
{
    const vn_allocator *mem = &surface->host.mem;
    *out = (vn_coverage){vertical, tolerance, surface->objects.count};
    sampling s = {surface, out};
    if (!vn_new(mem, out->objects, out->object_count) ||
        !vn_new(mem, out->facings, surface->faces.count) ||
        !vn_new(mem, s.areas, surface->faces.count))
        return vn_fail_memory(err);
    vn_status status = vn_parallel(&surface->host, vn_divide_up(surface->faces.count, TASK_FACES),
                                   measure_faces, &s, NULL, err);
    if (!status && !sample_objects(&s))
        status = vn_fail_memory(err);
    vn_free(mem, s.areas);
    return status;
}

void vn_coverage_free(const vn_allocator *mem, vn_coverage *coverage)
{
    for (size_t i = 0; coverage->objects && i < coverage->object_count; i++)
        vn_free(mem, coverage->objects[i].states);
    vn_free(mem, coverage->objects);
    vn_free(mem, coverage->samples);
    vn_free(mem, coverage->facings);
    vn_free(mem, coverage->seen);
    vn_map_free(mem, &coverage->patches);
}

/* Whether a point there could not be evidence: another object is within the tolerance, or a solid
   lies against the face. */
static bool is_hidden(const sampling *s, uint32_t number, const vn_sample *sample)
{
    const vn_surface *surface = s->surface;
    bool stands_alone = surface->objects.count == 1 && surface->objects.items[0].plain;
    if (stands_alone)
        return false;
    vn_vec3 corners[3], at = vn_sample_position(surface, sample, corners);
    if (s->coverage->vertical)
        return vn_has_vertical_neighbour(surface, number, at, s->coverage->tolerance);
    if (vn_has_neighbour(surface, number, at, s->coverage->tolerance))
        return true;
    vn_vec3 before = vn_along(at, vn_unit(vn_triangle_normal(corners)), PROBE_DEPTH);
    return vn_any_object_holds(surface, before,
                               surface->objects.items[number].plain ? number : VN_NONE);
}

static vn_status update_objects(void *context, size_t task, unsigned worker, vn_error *err)
{
    const sampling *s = context;
    const vn_coverage *coverage = s->coverage;
    size_t end = vn_block_end(task, TASK_OBJECTS, coverage->object_count);
    for (uint32_t number = (uint32_t)task * TASK_OBJECTS; number < end; number++) {
        vn_evidence *evidence = &coverage->objects[number];
        const vn_sample *samples = coverage->samples + evidence->first_sample;
        if (!evidence->own_within && !evidence->own_beyond)
            continue;
        bool is_new = !evidence->states;
        if (is_new && !vn_new(&s->surface->host.mem, evidence->states, evidence->sample_count))
            return vn_fail_memory(err);
        for (size_t i = 0; i < evidence->sample_count; i++) {
            if (is_new && !is_hidden(s, number, &samples[i]))
                evidence->states[i] = VN_SAMPLE_EXPOSED;
            if (evidence->states[i] == VN_SAMPLE_EXPOSED && coverage->seen[samples[i].patch])
                evidence->states[i] = VN_SAMPLE_SEEN;
        }
    }
    return VN_OK;
}

vn_status vn_coverage_update(const vn_surface *surface, vn_coverage *coverage, vn_error *err)
{
    if (!coverage->outdated)
        return VN_OK;
    sampling s = {surface, coverage};
    VN_TRY(vn_parallel(&surface->host, vn_divide_up(coverage->object_count, TASK_OBJECTS),
                       update_objects, &s, NULL, err));
    coverage->outdated = false;
    return VN_OK;
}

bool vn_coverage_matches(const vn_coverage *coverage, const vn_coverage *other)
{
    for (size_t i = 0; i < coverage->object_count; i++) {
        const vn_evidence *ours = &coverage->objects[i], *theirs = &other->objects[i];
        bool we_know = coverage->samples || ours->states;
        if (we_know && theirs->states && ours->sample_count != theirs->sample_count)
            return false;
    }
    return true;
}

void vn_coverage_join(vn_coverage *coverage, vn_coverage *other)
{
    for (size_t i = 0; i < coverage->object_count; i++) {
        vn_evidence *ours = &coverage->objects[i], *theirs = &other->objects[i];
        ours->own_within += theirs->own_within;
        ours->own_beyond += theirs->own_beyond;
        ours->unweighed += theirs->unweighed;
        if (theirs->states && !ours->states) {
            ours->sample_count = theirs->sample_count;
            ours->states = theirs->states;
            theirs->states = NULL;
        }
        for (size_t s = 0; theirs->states && s < ours->sample_count; s++)
            if (theirs->states[s] > ours->states[s])
                ours->states[s] = theirs->states[s];
    }
}

/* The points that would make an object pass must be its own in fair part: noise alone lifts a few
   of a floor's points clear of the floor. An object that stands out of place has points of its own
   only beyond the tolerance, and is covered if they outnumber what its neighbours lend it. */
bool vn_is_covered(const vn_evidence *evidence, uint64_t within)
{
    bool seen_in_place = evidence->own_within > 0 && OWN_SHARE * evidence->own_within >= within;
    bool seen_out_of_place = evidence->own_beyond > within - evidence->own_within;
    return seen_in_place || seen_out_of_place || evidence->unweighed > 0;
}

double vn_covered_share(const vn_evidence *evidence)
{
    size_t exposed = 0, seen = 0;
    for (size_t i = 0; evidence->states && i < evidence->sample_count; i++) {
        exposed += evidence->states[i] != VN_SAMPLE_HIDDEN;
        seen += evidence->states[i] == VN_SAMPLE_SEEN;
    }
    if (evidence->unweighed)
        return NAN;
    return exposed ? (double)seen / (double)exposed : 0;
}
