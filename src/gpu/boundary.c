#include "gpu/boundary.h"

enum { EYE_GRID_BITS = 28 }; /* 1/16 m in steps */
#define FIXED_RANGE 0x1p30   /* metres: an origin minus an eye within this still fits 32.32 */

static void pack_fixed(const vn_pos *pos, uint32_t whole[3], uint32_t fraction[3])
{
    for (int axis = 0; axis < 3; axis++) {
        whole[axis] = (uint32_t)(pos->axis[axis].low >> 32);
        fraction[axis] = (uint32_t)pos->axis[axis].low;
    }
}

void vn_pack_origin(vn_vec3 origin, uint32_t whole[3], uint32_t fraction[3])
{
    vn_pos pos = vn_pos_of(origin);
    pack_fixed(&pos, whole, fraction);
}

vn_gpu_eye vn_pack_eye(const vn_pos *eye, vn_vec3 fallback, double scale)
{
    vn_pos snapped = vn_within(vn_pos_metres(eye), FIXED_RANGE) ? *eye : vn_pos_of(fallback);
    for (int axis = 0; axis < 3; axis++)
        snapped.axis[axis] =
            vn_fixed_of(vn_snap_steps(vn_steps(snapped.axis[axis]), EYE_GRID_BITS));
    vn_gpu_eye packed = {.scale = (float)scale};
    pack_fixed(&snapped, packed.whole, packed.fraction);
    vn_store_floats(packed.low, vn_scale(vn_delta(&snapped, eye), scale));
    return packed;
}

/* An orthographic view is the same from anywhere along its axis. */
static vn_pos slide(const vn_eye_frame *frame, double metres)
{
    vn_pos eye = frame->eye;
    vn_pos_offset(&eye, vn_scale(vn_load(frame->forward), metres).at, NULL);
    return eye;
}

vn_pos vn_frame_reference(const vn_eye_frame *camera)
{
    return slide(camera, camera->orthographic ? camera->near_distance : 0);
}

/* How far to bring an orthographic eye into the model: f32 is finest next to the eye. */
static double slide_into(const vn_eye_frame *frame, const vn_model_data *model)
{
    if (!frame->orthographic)
        return 0;
    vn_box box;
    vn_affine to_eye = vn_model_centred(model, &frame->eye, &box);
    vn_vec3 forward = vn_load(frame->forward);
    double middle = vn_dot(forward, to_eye.offset);
    double reach = vn_dot(vn_abs(vn_unrotate(model->rotation, forward)), box.max);
    double wanted = vn_clamp(frame->target_distance, frame->near_distance, frame->far_distance);
    return vn_clamp(wanted, middle - reach, middle + reach);
}

/* A row of the view-projection, for points in `rotation`'s axes about `offset` from the eye. */
static vn_plane clip_row(const vn_eye_frame *frame, int row, vn_mat3 rotation, vn_vec3 offset)
{
    const double *m = frame->view_projection;
    vn_vec3 gradient = vn_vec(m[row], m[4 + row], m[8 + row]);
    return (vn_plane){vn_unrotate(rotation, gradient), m[12 + row] + vn_dot(gradient, offset)};
}

static void pack_plane(vn_plane plane, double scale, float out[4])
{
    vn_store_floats(out, plane.normal);
    out[3] = (float)(plane.offset * scale);
}

static void pack_column_entries(vn_plane row_values, int row, float matrix[4][4])
{
    for (int column = 0; column < 3; column++)
        matrix[column][row] = (float)row_values.normal.at[column];
    matrix[3][row] = (float)row_values.offset;
}

static void pack_frustum(const vn_eye_frame *frame, const vn_plane rows[4], double slid,
                         vn_mat3 rotation, vn_gpu_view *view)
{
    for (int side = 0; side < 4; side++) {
        double sign = side % 2 ? 1 : -1,
               widened = 1 + (VN_WIDEST_PIXELS + 2) / (double)view->size[side / 2];
        vn_plane plane = {vn_along(vn_scale(rows[side / 2].normal, sign), rows[3].normal, -widened),
                          rows[side / 2].offset * sign - rows[3].offset * widened};
        plane.offset /= vn_length(plane.normal);
        plane.normal = vn_unit(plane.normal);
        pack_plane(plane, view->eye.scale, view->frustum[side]);
    }
    vn_plane near_plane = {vn_scale(vn_unrotate(rotation, vn_load(frame->forward)), -1),
                           frame->near_distance - slid};
    pack_plane(near_plane, view->eye.scale, view->frustum[4]);
}

vn_gpu_view vn_pack_view(const vn_eye_frame *frame, const vn_pos *reference,
                         const vn_model_data *model, const vn_scene *clipped_by)
{
    double slid = slide_into(frame, model);
    vn_pos eye = slide(frame, slid), in_model;
    if (vn_pos_subtract(&eye, &model->position, &in_model, NULL) ||
        vn_pos_rotate(vn_transpose(model->rotation), &in_model, &in_model, NULL))
        in_model =
            vn_pos_of(vn_scale(vn_unit(vn_model_from_world(model, &eye)), VN_PLACEMENT_LIMIT));

    /* Reframing: a power of two costs no precision, and brings the whole model into the
       envelope. */
    vn_vec3 centre = vn_box_centre(model->bounds);
    double farthest = vn_largest(vn_sub(centre, vn_pos_metres(&in_model))) +
                      vn_largest(vn_box_size(model->bounds)) / 2;
    double scale = farthest > VN_LANE_LIMIT ? exp2(-ceil(log2(farthest / VN_LANE_LIMIT))) : 1;
    vn_gpu_view view = {.eye = vn_pack_eye(&in_model, centre, scale),
                        .size = {(float)frame->width, (float)frame->height}};

    /* In perspective all of clip space takes the scale, so depth stays near / true w. */
    double clip_scale = frame->orthographic ? 1 : scale;
    vn_plane rows[4];
    vn_vec3 from_reference = vn_delta(&eye, reference);
    for (int row = 0; row < 4; row++) {
        rows[row] = clip_row(frame, row, model->rotation, vn_splat(0));
        if (row == 2 && frame->orthographic)
            rows[row].offset =
                (frame->far_distance - slid) / (frame->far_distance - frame->near_distance);
        pack_column_entries((vn_plane){vn_scale(rows[row].normal, clip_scale / scale),
                                       rows[row].offset * clip_scale},
                            row, view.clip_from_relative);
        if (row < 3)
            pack_column_entries(
                (vn_plane){vn_scale(model->rotation.row[row], 1 / scale), from_reference.at[row]},
                row, view.frame_from_relative);
    }
    pack_frustum(frame, rows, slid, model->rotation, &view);
    if (clipped_by) {
        vn_planes planes = vn_scene_planes(clipped_by, &eye, model->rotation);
        for (; view.plane_count < planes.count; view.plane_count++)
            pack_plane(planes.at[view.plane_count], scale, view.planes[view.plane_count]);
    }
    double pixel = vn_pixel_size(frame, 1);
    view.pixels_per_metre = (float)(clip_scale / pixel);
    view.stretch =
        frame->orthographic ? 1 : (float)hypot(1, hypot(vn_half_width(frame), frame->half_height));
    view.depth_per_pixel[frame->orthographic] =
        (float)(frame->orthographic ? pixel / (frame->far_distance - frame->near_distance) : pixel);
    return view;
}

void vn_pack_camera(const vn_eye_frame *camera, vn_gpu_frame *out)
{
    vn_store_floats(out->right, vn_scale(vn_load(camera->right), vn_half_width(camera)));
    vn_store_floats(out->up, vn_scale(vn_load(camera->up), camera->half_height));
    vn_store_floats(out->forward, vn_load(camera->forward));
    out->up[3] = (float)camera->half_height;
    out->forward[3] = (float)camera->orthographic;
    out->size[0] = (float)camera->width;
    out->size[1] = (float)camera->height;
    out->near = (float)camera->near_distance;
    out->depth_range =
        camera->orthographic ? (float)(camera->far_distance - camera->near_distance) : 0;
}

void vn_pack_cascade(const vn_eye_frame *light, const vn_pos *reference, float matrix[4][4])
{
    static const double scales[] = {0.5, -0.5, 1}, offsets[] = {0.5, 0.5, 0};
    for (int row = 0; row < 3; row++) {
        vn_plane clip = clip_row(light, row, vn_identity(), vn_delta(reference, &light->eye));
        pack_column_entries((vn_plane){vn_scale(clip.normal, scales[row]),
                                       clip.offset * scales[row] + offsets[row]},
                            row, matrix);
    }
}
