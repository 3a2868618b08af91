/* A ray goes down through three levels: each model, the tree over its parts, and the tree of each
   part's shape. It is converted to a model's coordinates once, in exact arithmetic, and to a
   shape's only to narrow the search. */
#include "query/picking/probe.h"

#include "query/picking/index.h"
#include "query/trees/walk.h"

enum { FEW_PRIMITIVES = 16 }; /* not worth a tree */

vn_status vn_sight_through(const vn_eye_frame *frame, double x, double y, double point_size,
                           vn_sight *out, vn_error *err)
{
    *out = (vn_sight){.axes = vn_view_axes(frame),
                      .near_depth = frame->near_distance,
                      .x = x,
                      .y = y,
                      .point_size = point_size > 0 ? vn_max(round(point_size), 1) : 0,
                      .on_screen = true};
    if (frame->orthographic)
        out->pixel = vn_pixel_size(frame, 1);
    else
        out->pixel_per_metre = vn_pixel_size(frame, 1);
    return vn_eye_frame_ray(frame, x, y, &out->ray, err);
}

/* The ray in model coordinates, wide enough for lines or points of that many pixels. */
static vn_beam beam_of(const vn_probe *probe, double width)
{
    double pixels = probe->reach;
    if (width != 0)
        pixels += probe->sight.on_screen ? width + 2 : 1;
    return (vn_beam){vn_add(probe->about, probe->start), probe->direction,
                     pixels * vn_sight_pixel(&probe->sight, probe->start_depth),
                     pixels * probe->sight.pixel_per_metre};
}

static double beam_end(const vn_probe *probe)
{
    return (probe->end - probe->start_depth) / probe->cosine;
}

/* Takes a beam into a part's shape, where lengths along it are `stretch` times as long. False
   if the part is flattened, and so has no inverse to speak of. */
static bool enter_shape(const vn_part *part, vn_beam *beam, double *stretch)
{
    vn_mat3 inverse = vn_transpose(vn_cofactors(part->transform.linear));
    double determinant = vn_determinant(part->transform.linear);
    double inverse_norm = 0, norm = 0; /* squared; their product bounds the condition number */
    for (int row = 0; row < 3; row++) {
        inverse.row[row] = vn_scale(inverse.row[row], 1 / determinant);
        inverse_norm += vn_dot(inverse.row[row], inverse.row[row]);
        norm += vn_dot(part->transform.linear.row[row], part->transform.linear.row[row]);
    }
    if (!(inverse_norm * norm < 1e12))
        return false;
    vn_vec3 direction = vn_apply(inverse, beam->direction);
    double growth = vn_is_identity(inverse) ? 1 : sqrt(inverse_norm); /* of a radius, at most */
    *stretch = vn_length(direction);
    double rounding = (vn_largest(beam->origin) + vn_largest(part->transform.offset)) * 0x1p-48;
    *beam = (vn_beam){vn_apply(inverse, vn_sub(beam->origin, part->transform.offset)),
                      vn_unit(direction), (beam->radius + rounding) * growth,
                      beam->spread * growth / *stretch};
    return true;
}

static vn_status probe_chunk(vn_probe *probe, vn_candidate *candidate, const vn_shape_index *index,
                             uint32_t chunk, vn_error *err)
{
    const uint32_t *ends = index->order.ends.items;
    candidate->spacing =
        vn_drawn_spacing(index->chunks[chunk].spacing, index->order.usual_spacing) *
        cbrt(fabs(vn_determinant(candidate->part->transform.linear)));
    for (uint32_t i = chunk ? ends[chunk - 1] : 0; i < ends[chunk]; i++) {
        candidate->primitive = index->order.points[i];
        VN_TRY(probe->meet(probe, candidate, err));
    }
    return VN_OK;
}

/* The most pixels that a shape's primitives are drawn wide. */
static double width_of(const vn_probe *probe, const vn_index *index, const vn_shape *shape)
{
    if (shape->primitive == VN_POINTS)
        return vn_max(index->widest, probe->sight.point_size);
    return shape->primitive == VN_LINES ? shape->material.pixels : 0;
}

/* The same for all of a model that the probe wants. */
static double widest_of(const vn_probe *probe, const vn_index *index)
{
    if (probe->triangles_only)
        return 0;
    return index->has_points ? vn_max(index->widest, probe->sight.point_size) : index->widest;
}

static vn_status probe_part(vn_probe *probe, vn_index *index, vn_candidate candidate, vn_error *err)
{
    const vn_shape *shape = candidate.shape;
    vn_beam beam = beam_of(probe, width_of(probe, index, shape));
    double stretch = 1;
    bool uses_tree = shape->count > FEW_PRIMITIVES && enter_shape(candidate.part, &beam, &stretch);
    if (!uses_tree) {
        for (; candidate.primitive < shape->count; candidate.primitive++)
            VN_TRY(probe->meet(probe, &candidate, err));
        return VN_OK;
    }
    const vn_shape_index *indexed;
    VN_TRY(vn_shape_index_of(candidate.holder, index, candidate.part->shape, &indexed, err));
    vn_walk walk;
    vn_walk_beam(&walk, &indexed->tree, beam);
    while (vn_walk_along(&walk, beam_end(probe) * stretch)) {
        VN_EACH_IN_LEAF (place, walk) {
            uint32_t item = indexed->tree.items[place];
            candidate.primitive = item;
            VN_TRY(indexed->chunks ? probe_chunk(probe, &candidate, indexed, item, err)
                                   : probe->meet(probe, &candidate, err));
        }
    }
    return VN_OK;
}

static bool is_wanted(const vn_probe *probe, const vn_model_data *model, const vn_part *part,
                      const vn_shape *shape)
{
    bool is_drawn = vn_part_is_visible(model, part) && model->objects.items[part->object].fade < 1;
    uint32_t last_kind = probe->triangles_only ? VN_TRIANGLES : VN_POINTS;
    return is_drawn && shape->role != VN_ROLE_DECORATION && shape->primitive <= last_kind;
}

static vn_status probe_holder(vn_probe *probe, const vn_model_data *model, vn_model_data *holder,
                              vn_error *err)
{
    vn_index *index;
    VN_TRY(vn_model_index(holder, &index, err));
    vn_walk walk;
    vn_walk_beam(&walk, &index->parts, beam_of(probe, widest_of(probe, index)));
    while (vn_walk_along(&walk, beam_end(probe))) {
        VN_EACH_IN_LEAF (place, walk) {
            const vn_part *part = &holder->parts.items[index->parts.items[place]];
            const vn_shape *shape = vn_part_shape(holder, part);
            if (is_wanted(probe, model, part, shape))
                VN_TRY(probe_part(probe, index, (vn_candidate){model, holder, part, shape}, err));
        }
    }
    return VN_OK;
}

/* The one conversion from world coordinates. A distant origin first moves up to the model. */
static vn_status enter_model(const vn_scene *scene, const vn_model_data *model, vn_probe *probe,
                             vn_error *err)
{
    vn_pos origin = probe->sight.ray.origin;
    vn_vec3 direction = vn_load(probe->sight.ray.direction);
    double size = vn_length(vn_box_size(model->bounds)), moved = 0;
    for (int attempt = 0; attempt < 2; attempt++) { /* the second takes up the first's rounding */
        vn_vec3 to_centre = vn_model_relative(model, vn_box_centre(model->bounds), &origin).offset;
        double gap = vn_dot(to_centre, direction) - size;
        if (gap < VN_LANE_LIMIT)
            break;
        double step = gap * (1 - 0x1p-48); /* a little short, so that rounding cannot overshoot */
        VN_TRY(vn_pos_offset(&origin, vn_scale(direction, step).at, err));
        moved += step;
    }
    /* Sums are made about the model's whole metres that are nearest to the ray's origin. */
    probe->about = vn_model_from_world(model, &origin);
    for (int axis = 0; axis < 3; axis++) {
        probe->about.at[axis] = round(vn_clamp(probe->about.at[axis], model->bounds.min.at[axis],
                                               model->bounds.max.at[axis]));
        probe->axes.row[axis] = vn_unrotate(model->rotation, probe->sight.axes.row[axis]);
    }
    probe->start = vn_unrotate(
        model->rotation, vn_scale(vn_model_relative(model, probe->about, &origin).offset, -1));
    probe->direction = vn_unrotate(model->rotation, direction);
    probe->cosine = vn_dot(direction, probe->sight.axes.row[2]);
    probe->start_depth = moved * probe->cosine;
    probe->shear = vn_shear_of(probe->direction);
    probe->planes = vn_model_planes(scene, model, probe->about);
    return VN_OK;
}

vn_status vn_probe_scene(vn_scene *scene, vn_probe *probe, vn_error *err)
{
    for (size_t i = 0; i < scene->models.count; i++) {
        vn_model_data *model = scene->models.items[i], *caps;
        if (!vn_model_is_content(model))
            continue;
        VN_TRY(enter_model(scene, model, probe, err));
        VN_TRY(probe_holder(probe, model, model, err));
        VN_TRY(vn_indexed_caps(scene, model, &caps, err));
        probe->planes.count = 0; /* caps come clipped */
        if (caps)
            VN_TRY(probe_holder(probe, model, caps, err));
    }
    return VN_OK;
}
