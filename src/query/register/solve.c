/* Solving a registration: the pairs give a start, the shapes refine it, and the verdict decides
   whether that is kept, doubted or refused. */
#include "base/number.h"
#include "base/sort.h"
#include "geometry/box_pairs.h"
#include "query/register/icp.h"

#define FIRST_CELL (1.0 / 30) /* of the size */
#define SURE_RMS 0.005        /* likewise */

/* What a fit must reach: to be kept where pairs vouch for it, to be kept without, and to pass
   without a warning. Support counts times agreement, since a false fit is middling in both. */
static const vn_fit_quality vouched = {.agreement = 0.35};
static const vn_fit_quality credible = {
    .overlap = 0.05, .agreement = 0.45, .support = 0.16, .smoothness = 0.02};
static const vn_fit_quality sure = {
    .overlap = 0.15, .agreement = 0.55, .support = 0.35, .smoothness = 0.1};

enum { LEAST_POINTS = 30, BOX_POINTS = 2000 };

typedef struct {
    vn_registration *registration;
    vn_sample *samples[2];
    vn_sample of_scene; /* the fixed one, if the scene's points are that side */
    vn_surface mesh;
    vn_pos origins[2];
    vn_box boxes[2];
    double share_sampled; /* of the moving side, if only a window of it is */
    vn_icp icp;
    vn_registration_result result;
} solving;

/* Around all but the outermost 2% along each axis, which may be far strays. */
static vn_box usual_box(const vn_sampled_points *points)
{
    size_t count = points->count < BOX_POINTS ? points->count : BOX_POINTS;
    double values[BOX_POINTS];
    vn_box box = {0};
    for (int axis = 0; count && axis < 3; axis++) {
        for (size_t i = 0; i < count; i++) {
            size_t index = count < points->count ? vn_mix(i + 1) % points->count : i;
            values[i] = points->items[index].at[axis];
        }
        vn_sort_doubles(values, count);
        box.min.at[axis] = values[count / 50];
        box.max.at[axis] = values[count - 1 - count / 50];
    }
    return box;
}

static double size_of(vn_box box)
{
    return vn_length(vn_box_size(box));
}

static vn_box widened(vn_box box, double sizes)
{
    return vn_box_grown(box, sizes * size_of(box));
}

/* Such as a record at 0, 0, 0 among national-grid coordinates. */
static void drop_far_strays(vn_sampled_points *points, vn_box usual)
{
    vn_box near = widened(usual, 20);
    size_t kept = 0;
    for (size_t i = 0; i < points->count; i++)
        if (vn_box_holds(near, points->items[i]))
            points->items[kept++] = points->items[i];
    points->count = kept;
}

static bool has_visible_triangles(const vn_scene *scene)
{
    for (size_t i = 0; i < scene->models.count; i++) {
        const vn_model_data *model = scene->models.items[i];
        for (size_t j = 0; vn_model_is_content(model) && j < model->parts.count; j++)
            if (vn_part_shape(model, &model->parts.items[j])->primitive == VN_TRIANGLES &&
                vn_part_is_visible(model, &model->parts.items[j]))
                return true;
    }
    return false;
}

static vn_status find_sides(solving *s, vn_error *err)
{
    const vn_scene *scene = s->registration->scene;
    if (has_visible_triangles(scene))
        VN_TRY(vn_surface_build(scene, NULL, 0, NULL, false, &s->mesh, err));
    s->icp.mesh = s->mesh.faces.count ? &s->mesh : NULL;
    bool takes_scene = s->icp.mesh || !s->samples[VN_FIXED]->points.count;
    if (takes_scene)
        s->samples[VN_FIXED] = &s->of_scene;
    for (size_t i = 0; takes_scene && !s->icp.mesh && i < scene->models.count; i++)
        if (vn_model_is_content(scene->models.items[i]))
            VN_TRY(vn_sample_add_model(&s->of_scene, scene->models.items[i], err));
    for (size_t side = 0; side < 2; side++) {
        vn_sample *sample = s->samples[side];
        bool has_only_pairs = !sample->has_origin && s->registration->pairs.count;
        s->origins[side] =
            has_only_pairs ? s->registration->pairs.items->places[side] : sample->origin;
        s->boxes[side] = usual_box(&sample->points);
        drop_far_strays(&sample->points, s->boxes[side]);
    }
    s->icp.has_scanners =
        s->samples[VN_MOVING]->has_one_scanner && s->samples[VN_FIXED]->has_one_scanner;
    for (size_t side = 0; s->icp.has_scanners && side < 2; side++)
        s->icp.scanners[side] = vn_delta(&s->samples[side]->scanner, &s->origins[side]);
    if (s->icp.mesh) {
        s->origins[VN_FIXED] = s->mesh.origin;
        s->boxes[VN_FIXED] = s->mesh.bounds;
    }
    return VN_OK;
}

/* The moving side's centroid, to a millimetre from its first point. */
static vn_vec3 find_pivot(const vn_sampled_points *points)
{
    vn_vec3 sum = vn_splat(0);
    for (size_t i = 0; i < points->count; i++)
        sum = vn_add(sum, points->items[i]);
    for (int axis = 0; points->count && axis < 3; axis++)
        sum.at[axis] = round(sum.at[axis] / (double)points->count * 1000) / 1000;
    return sum;
}

/* A side that was thinned, and is far larger than the other, is read again around that one. */
static vn_status look_closer(solving *s, size_t side, vn_error *err)
{
    vn_sample *sample = s->samples[side];
    vn_side_file *file = s->registration->files[side];
    if (!file || !file->sample_again || sample == &s->of_scene || sample->cell == 0 ||
        sample->has_window)
        return VN_OK;
    const vn_affine *start = &s->icp.start;
    vn_affine back = {vn_transpose(start->linear),
                      vn_scale(vn_unrotate(start->linear, start->offset), -1)};
    sample->to_window = side == VN_MOVING ? *start : back;
    sample->window = widened(s->boxes[!side], 0.25);
    size_t inside = 0;
    for (size_t i = 0; i < sample->points.count; i++)
        inside +=
            vn_box_holds(sample->window, vn_transform(&sample->to_window, sample->points.items[i]));
    if (!inside || inside > sample->points.count / 3)
        return VN_OK;
    if (side == VN_MOVING)
        s->share_sampled = (double)inside / (double)sample->points.count;
    sample->has_window = true;
    vn_sample_clear(&s->icp.host->mem, sample);
    return file->sample_again(file, err);
}

static vn_status build_ladders(solving *s, vn_error *err)
{
    vn_icp *icp = &s->icp;
    icp->first_cell = FIRST_CELL * icp->size;
    if (s->result.pair_count) /* they are nearer than the next bay of a building that repeats */
        icp->first_cell = vn_clamp(4 * s->result.pairs_rms, icp->first_cell / 4, icp->first_cell);
    for (size_t side = 0; side < (icp->mesh ? 1U : 2U); side++) {
        VN_TRY(look_closer(s, side, err));
        if (!s->samples[side]->points.count)
            return vn_fail(err, VN_BAD_FILE, "a file has changed since it was loaded");
        VN_TRY(vn_ladder_build(icp->host, &s->samples[side]->points, icp->first_cell,
                               side == VN_MOVING ? VN_MOST_PROBES : SIZE_MAX, &icp->ladders[side],
                               err));
        VN_TRY(vn_report(icp->progress, 0.15 * (double)(side + 1), err));
    }
    size_t most = 0;
    for (size_t i = 0; i < icp->ladders[VN_MOVING].count; i++)
        if (icp->ladders[VN_MOVING].levels[i].count > most)
            most = icp->ladders[VN_MOVING].levels[i].count;
    return vn_new(&icp->host->mem, icp->matches, most) ? VN_OK : vn_fail_memory(err);
}

/* NULL if it has none. */
static const char *shortfall(const vn_fit_quality *quality, const vn_fit_quality *wanted)
{
    if (quality->count < VN_LEAST_MATCHES)
        return "they have no surfaces near each other";
    if (quality->agreement < wanted->agreement)
        return "many surfaces that face each other do not coincide";
    if (quality->overlap < wanted->overlap)
        return "little of the scan overlaps";
    if (quality->smoothness < wanted->smoothness)
        return "few of their points lie on smooth surfaces";
    /* Two rooms that meet only through a door have little support, and yet nothing speaks against
     * them. */
    bool is_excused = wanted != &sure && quality->agreement > 0.9;
    if (quality->support * quality->agreement < wanted->support && !is_excused)
        return "in one direction, few of the scan's surfaces have met any";
    return NULL;
}

/* Without pairs that is the end. With them, their own fit stands. */
static vn_status give_up_on_shapes(const solving *s, const char *reason, vn_error *err)
{
    if (!s->result.pair_count)
        return vn_fail_as(err, VN_BAD_ARGUMENT, "no_fit",
                          "no fit was found: %s; `pairs` gives a start from three or more points "
                          "that both sides have",
                          reason);
    return vn_scene_warn(s->registration->scene, err, "not_refined",
                         "the fit is that of the pairs alone, and the shapes do not confirm it: %s",
                         reason);
}

static vn_status warn_of_doubts(const solving *s, const vn_fit_quality *quality, vn_error *err)
{
    vn_scene *scene = s->registration->scene;
    const char *doubt = shortfall(quality, &sure);
    if (!doubt && quality->rms > SURE_RMS * s->icp.size)
        doubt = "the surfaces are rough beside their size";
    if (doubt)
        VN_TRY(vn_scene_warn(scene, err, "fit_doubtful",
                             "the fit may be wrong, so look at it before use: %s", doubt));
    if (!s->result.weak_count)
        return VN_OK;
    return vn_scene_warn(
        scene, err, "weak_motions", "the shapes do not fix %u of the six motions, which %s",
        s->result.weak_count,
        s->result.pair_count ? "only the pairs have set" : "are left as they were");
}

static vn_status refine(solving *s, bool pairs_only, vn_affine *pose, vn_error *err)
{
    vn_icp *icp = &s->icp;
    vn_registration_result *result = &s->result;
    icp->size = vn_min(size_of(s->boxes[VN_MOVING]), size_of(s->boxes[VN_FIXED]));
    bool has_shapes = s->samples[VN_MOVING]->points.count >= LEAST_POINTS && icp->size > 0 &&
                      (icp->mesh || s->samples[VN_FIXED]->points.count >= LEAST_POINTS);
    if (!has_shapes)
        return pairs_only ? VN_OK : give_up_on_shapes(s, "a side has too few points", err);
    VN_TRY(build_ladders(s, err));

    vn_shape_fit fit = {0};
    vn_fit_quality quality = {0};
    if (!pairs_only) {
        VN_TRY(vn_fit_shapes(icp, &fit, err));
        VN_TRY(vn_judge_fit(icp, &fit, &quality, err));
        const char *fault = shortfall(&quality, result->pair_count ? &vouched : &credible);
        if (!fault && fit.motions.weak_count == 6)
            fault = "their surfaces fix no motion";
        result->refined = !fault;
        if (fault)
            VN_TRY(give_up_on_shapes(s, fault, err));
    }
    if (!result->refined) {
        VN_TRY(vn_keep_start(icp, &fit, err));
        VN_TRY(vn_judge_fit(icp, &fit, &quality, err));
    }
    *pose = fit.pose;
    result->overlap = quality.overlap * s->share_sampled;
    result->rms = quality.rms;
    result->agreement = quality.agreement;
    if (!result->refined)
        return VN_OK;
    result->weak_count = (uint32_t)fit.motions.weak_count;
    vn_name_weak_motions(&fit.motions, &s->origins[VN_FIXED], result->weak);
    return warn_of_doubts(s, &quality, err);
}

/* Pairs are often picked roughly, so the shapes may well move them by several times their misfit.
 */
static vn_status compare_with_pairs(const solving *s, vn_error *err)
{
    const vn_registration *r = s->registration;
    double worst = 0;
    for (size_t i = 0; i < r->pairs.count; i++)
        if (!r->pairs.items[i].is_blunder)
            worst = vn_max(worst, vn_length(vn_pair_residual(&r->pairs.items[i], &s->result)));
    if (!s->result.refined || !r->pairs.count ||
        worst <= vn_max(10 * s->result.pairs_rms, s->icp.size / 200))
        return VN_OK;
    return vn_scene_warn(r->scene, err, "pairs_overruled",
                         "the shapes fit best where a pair misses by %s m; `pairs_only` keeps the "
                         "pairs' own fit",
                         vn_decimal(worst, 3).text);
}

static vn_status solve(solving *s, bool pairs_only, vn_error *err)
{
    vn_registration_result *result = &s->result;
    VN_TRY(find_sides(s, err));
    vn_vec3 apart = vn_drop_rounding(vn_delta(&s->origins[VN_MOVING], &s->origins[VN_FIXED]));
    vn_vec3 pivot = find_pivot(&s->samples[VN_MOVING]->points);
    s->icp.start = (vn_affine){vn_identity(), apart};
    if (result->pair_count || pairs_only)
        VN_TRY(vn_fit_pairs(s->registration, s->origins, &s->icp.start, &result->pairs_rms, err));
    vn_affine pose = s->icp.start;
    VN_TRY(refine(s, pairs_only, &pose, err));

    vn_store_matrix(result->rotation, pose.linear);
    vn_store(result->translation, vn_sub(vn_sub(vn_transform(&pose, pivot), pivot), apart));
    result->pivot = s->origins[VN_MOVING];
    VN_TRY(vn_pos_offset(&result->pivot, pivot.at, err));
    return compare_with_pairs(s, err);
}

vn_status vn_registration_solve(vn_registration *registration, const vn_register_options *options,
                                vn_registration_result *out, vn_error *err)
{
    VN_REQUIRE(registration && out, err);
    vn_register_options given;
    VN_TRY(vn_sized_read(&given, sizeof given, options, err));
    const vn_host *host = &registration->scene->host;
    solving s = {registration,
                 {&registration->samples[VN_MOVING], &registration->samples[VN_FIXED]},
                 .share_sampled = 1,
                 .icp = {.host = host,
                         .has_pairs = registration->pairs.count > 0,
                         .progress = &given.progress},
                 .result = {.rms = NAN,
                            .agreement = NAN,
                            .pair_count = registration->pairs.count,
                            .pairs_rms = NAN}};
    vn_status status = solve(&s, given.pairs_only != 0, err);
    for (size_t side = 0; side < 2; side++)
        vn_ladder_free(&host->mem, &s.icp.ladders[side]);
    vn_free(&host->mem, s.icp.matches);
    vn_sample_clear(&host->mem, &s.of_scene);
    if (s.mesh.host.workers)
        vn_surface_free(&s.mesh);
    registration->is_solved = !status;
    registration->result = s.result;
    return status ? status : vn_sized_write(out, &s.result, sizeof s.result, err);
}
