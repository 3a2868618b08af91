/* The views of a frame: how deep they reach, and the uniforms that tell the shaders about them.
   That is a few hundred bytes for each model, and all that a move of the camera uploads. */
#include "gpu/renderer.h"

#include "gpu/features.h"
#include "gpu/sky/discs.h"
#include "scene/frustum.h"

#define DETAIL_PIXELS 0.5F /* the most that a level of detail moves anything */
#define DETAIL_TEXELS 1.0F /* in a shadow map, whose filter is three texels wide */
/* The mean edge below which the compute rasteriser is the faster, as measured on a TIN. */
#define SMALL_PIXELS 4.0F
#define SMALL_PIXELS_ON_OLD_SOFTWARE 2.5F
enum { VIEW_STRIDE = VN_UNIFORM_STRIDE(vn_gpu_view) };

/* The part of one of a box's six faces that lies within `sides`. */
static vn_polygon face_in_view(const vn_affine *to_view, vn_box box, int face,
                               const vn_planes *sides)
{
    static const int faces[6][4] = {{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4},
                                    {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}};
    vn_polygon polygon = {.count = 4};
    for (int corner = 0; corner < 4; corner++)
        polygon.at[corner] = vn_transform(to_view, vn_box_corner(box, faces[face][corner]));
    vn_polygon_clip(&polygon, sides, SIZE_MAX);
    return polygon;
}

static void add_box_depths(const vn_affine *to_view, vn_box box, const vn_planes *sides,
                           vn_depth_range *range)
{
    for (int face = 0; face < 6; face++) {
        vn_polygon polygon = face_in_view(to_view, box, face, sides);
        for (size_t corner = 0; corner < polygon.count; corner++) {
            range->nearest = vn_min(range->nearest, polygon.at[corner].z);
            range->farthest = vn_max(range->farthest, polygon.at[corner].z);
        }
    }
}

vn_rect vn_area_of_box(const vn_renderer *renderer, const vn_model_data *model, vn_box box,
                       double margin)
{
    const vn_eye_frame *camera = vn_camera_view(renderer);
    vn_planes sides = vn_frame_sides(camera, margin);
    vn_affine into_view = {vn_view_axes(camera), vn_splat(0)};
    vn_affine to_eye = vn_model_relative(model, box.min, &camera->eye);
    vn_affine to_view = vn_compose(&into_view, &to_eye);
    vn_box pixels = vn_empty_box();
    for (int face = 0; face < 6; face++) {
        vn_polygon polygon =
            face_in_view(&to_view, (vn_box){vn_splat(0), vn_box_size(box)}, face, &sides);
        for (size_t corner = 0; corner < polygon.count; corner++) {
            if (!camera->orthographic && polygon.at[corner].z < camera->near_distance)
                return vn_whole_view(camera);
            vn_box_add(&pixels,
                       vn_project(camera, vn_unrotate(into_view.linear, polygon.at[corner])));
        }
    }
    if (vn_box_is_empty(pixels))
        return (vn_rect){0};
    uint32_t left = (uint32_t)vn_clamp(pixels.min.x - margin, 0, camera->width);
    uint32_t top = (uint32_t)vn_clamp(pixels.min.y - margin, 0, camera->height);
    uint32_t right = (uint32_t)vn_clamp(pixels.max.x + margin + 1, 0, camera->width);
    uint32_t bottom = (uint32_t)vn_clamp(pixels.max.y + margin + 1, 0, camera->height);
    return left < right && top < bottom ? (vn_rect){left, top, right - left, bottom - top}
                                        : (vn_rect){0};
}

vn_depth_range vn_depth_in_view(const vn_renderer *renderer, const vn_eye_frame *view,
                                bool with_overlays)
{
    vn_planes sides = vn_frame_sides(view, VN_WIDEST_PIXELS);
    vn_affine into_view = {vn_view_axes(view), vn_splat(0)};
    vn_depth_range range = {INFINITY, -INFINITY};
    for (size_t i = 0; i < renderer->mirrors.drawables.count; i++) {
        const vn_drawable *drawable = &renderer->mirrors.drawables.items[i];
        if (drawable->source->overlay && !with_overlays)
            continue;
        vn_box box;
        vn_affine to_eye =
            vn_model_centred(renderer->mirrors.drawn_models.items[i], &view->eye, &box);
        vn_affine to_view = vn_compose(&into_view, &to_eye);
        vn_box unclipped = vn_box_transform(&to_view, box);
        if (unclipped.min.z >= range.nearest && unclipped.max.z <= range.farthest)
            continue;
        add_box_depths(&to_view, box, &sides, &range);
        vn_vec3 eye_in_box = vn_unrotate(to_eye.linear, vn_scale(to_eye.offset, -1));
        if (vn_box_holds(box, eye_in_box))
            range.nearest = vn_min(range.nearest, 0);
    }
    return range;
}

void vn_fit_orthographic_depth(vn_renderer *renderer)
{
    vn_eye_frame *camera = &renderer->views[VN_CAMERA_VIEW];
    vn_depth_range range = vn_depth_in_view(renderer, camera, true);
    for (size_t i = 0; i < renderer->sky->seen.count; i++) {
        const vn_seen *seen = &renderer->sky->seen.items[i];
        if (vn_disc_share(seen) > 0) {
            double middle = vn_dot(seen->centre, vn_load(camera->forward));
            range.nearest = vn_min(range.nearest, middle - seen->reach);
            range.farthest = vn_max(range.farthest, middle + seen->reach);
        }
    }
    /* Room for rounding, which grows with the distance. With nothing in view the fit is refused,
       and any range will do. */
    double depth = range.farthest - vn_max(range.nearest, 0);
    double pad = depth / 256 + 0.01 + fabs(range.farthest) * 1e-14;
    vn_eye_frame_fit_depth(camera, range.nearest - pad, range.farthest + pad, NULL);
}

/* Points that are coloured by height share one ramp, over the whole scene. */
typedef struct {
    vn_pos anchor;
    vn_box box; /* about the anchor; empty if there are no such points */
} height_ramp;

static height_ramp find_height_ramp(const vn_renderer *renderer)
{
    height_ramp ramp = {vn_scene_anchor(renderer->scene), vn_empty_box()};
    for (size_t i = 0; renderer->mirrors.point_count && i < renderer->mirrors.drawables.count;
         i++) {
        const vn_drawable *drawable = &renderer->mirrors.drawables.items[i];
        const vn_resident *resident = drawable->resident;
        if (!drawable->has_pages || vn_box_is_empty(resident->ramp_box))
            continue;
        const vn_model_data *model = resident->model;
        vn_affine to_anchor = vn_model_relative(model, resident->corner, &ramp.anchor);
        vn_box_join(&ramp.box, vn_box_transform(&to_anchor, resident->ramp_box));
    }
    return ramp;
}

/* The way from metres about the model's lowest corner to the ramp's 0 to 1. */
static void pack_heights(const height_ramp *ramp, const vn_resident *resident, float out[4])
{
    const vn_model_data *model = resident->model;
    double span = vn_max(vn_box_size(ramp->box).z, 0.01);
    double corner = vn_model_relative(model, resident->corner, &ramp->anchor).offset.z;
    vn_store_floats(out, vn_scale(model->rotation.row[2], 1 / span));
    out[3] = (float)(0.5 + (corner - vn_box_centre(ramp->box).z) / span);
}

static vn_gpu_view pack_view(const vn_renderer *renderer, size_t view, const vn_model_data *model,
                             bool clipped)
{
    const vn_draw_options *options = &renderer->options;
    const vn_eye_frame *frame = &renderer->views[view];
    bool of_camera = view == VN_CAMERA_VIEW;
    vn_rect window = of_camera ? renderer->tile.window : vn_whole_view(frame);
    vn_gpu_view packed =
        vn_pack_view(frame, window, &renderer->reference, model, clipped ? renderer->scene : NULL);
    packed.index = (uint32_t)view;
    packed.shadow = !of_camera;
    packed.wave = renderer->device->software ? 8 : 32;
    packed.lattice_step = (float)renderer->device->lattice_step;
    if (options->point_size > 0)
        packed.point_size = (float)vn_max(round(options->point_size), 1);
    if (!(options->flags & VN_DRAW_FULL_DETAIL))
        packed.error_pixels = of_camera ? DETAIL_PIXELS : DETAIL_TEXELS;
    if (of_camera ? renderer->rasterises : renderer->rasterises_shadows)
        packed.small_pixels =
            renderer->device->old_software ? SMALL_PIXELS_ON_OLD_SOFTWARE : SMALL_PIXELS;
    return packed;
}

static void store_sunlight(const vn_renderer *renderer, size_t drawable, uint32_t out[2])
{
    bool has_own = drawable < renderer->sunlights.count;
    for (size_t word = 0; word < 2; word++)
        out[word] = has_own ? renderer->sunlights.items[drawable].words[word] : 0;
}

static vn_gpu_view pack_drawable(const vn_renderer *renderer, size_t view, size_t index,
                                 const height_ramp *ramp)
{
    const vn_drawable *drawable = &renderer->mirrors.drawables.items[index];
    vn_gpu_view packed = pack_view(renderer, view, drawable->resident->model, drawable->clipped);
    packed.model = (uint32_t)index;
    store_sunlight(renderer, index, packed.sunlight);
    packed.first_object = drawable->first_object;
    packed.first_point = drawable->first_point;
    packed.first_ramp = drawable->first_ramp;
    packed.first_triangle = (uint32_t)drawable->first_triangle;
    if (!vn_box_is_empty(drawable->resident->ramp_box))
        pack_heights(ramp, drawable->resident, packed.heights);
    return packed;
}

/* That of a model in world axes, which is only a point at the members' shared origin. */
static vn_gpu_view pack_shared_view(const vn_renderer *renderer, size_t view)
{
    const vn_mirrors *mirrors = &renderer->mirrors;
    vn_model_data point = {.position = vn_shared_origin(&renderer->views[view]),
                           .rotation = vn_identity()};
    vn_gpu_view packed = pack_view(renderer, view, &point, mirrors->member_features & VN_CLIPPED);
    vn_rect area = renderer->tile_id_area;
    packed.area[0] = (float)area.x;
    packed.area[1] = (float)area.y;
    packed.area[2] = (float)(area.x + area.width);
    packed.area[3] = (float)(area.y + area.height);
    packed.first_placement = (uint32_t)(view * mirrors->drawables.count);
    return packed;
}

/* Each view has the shared uniform, and then one for each drawable with pages. */
static vn_binding binding_at(const vn_renderer *renderer, size_t view, size_t place)
{
    size_t offset = (view * (1 + renderer->mirrors.paged_count) + place) * VIEW_STRIDE;
    return (vn_binding){renderer->view_uniforms, .offset = (uint32_t)offset,
                        .size = sizeof(vn_gpu_view)};
}

vn_binding vn_shared_view_binding(const vn_renderer *renderer, size_t view)
{
    return binding_at(renderer, view, 0);
}

vn_binding vn_view_binding(const vn_renderer *renderer, size_t view, size_t drawable)
{
    return binding_at(renderer, view, 1 + renderer->mirrors.drawables.items[drawable].paged_before);
}

/* Only those that this tile draws: shadows are drawn once, or kept from an earlier frame. */
static bool is_drawn(const vn_renderer *renderer, size_t view)
{
    return view == VN_CAMERA_VIEW || !vn_cascade_is_kept(renderer, view);
}

static void upload_views(vn_renderer *renderer)
{
    vn_device *device = renderer->device;
    const vn_mirrors *mirrors = &renderer->mirrors;
    size_t size = binding_at(renderer, renderer->view_count, 0).offset;
    char *bytes;
    if (!vn_new(&device->mem, bytes, size)) {
        vn_device_fail_memory(device);
        return;
    }
    height_ramp ramp = find_height_ramp(renderer);
    for (size_t view = 0; view < renderer->view_count; view++) {
        if (!is_drawn(renderer, view))
            continue;
        vn_gpu_view packed = pack_shared_view(renderer, view);
        memcpy(bytes + vn_shared_view_binding(renderer, view).offset, &packed, sizeof packed);
        for (size_t i = 0; mirrors->paged_count && i < mirrors->drawables.count; i++) {
            if (!mirrors->drawables.items[i].has_pages)
                continue;
            packed = pack_drawable(renderer, view, i, &ramp);
            memcpy(bytes + vn_view_binding(renderer, view, i).offset, &packed, sizeof packed);
        }
    }
    vn_buffer_grow(device, &renderer->view_uniforms, WGPUBufferUsage_Uniform, size);
    vn_buffer_write(device, renderer->view_uniforms, 0, bytes, size);
    vn_free(&device->mem, bytes);
}

static void upload_placements(vn_renderer *renderer)
{
    vn_device *device = renderer->device;
    size_t count = renderer->mirrors.drawables.count, size = count * sizeof(vn_gpu_placement);
    if (!renderer->mirrors.store.members.taken || !count)
        return;
    if (!vn_reserve(&device->mem, &renderer->staged_placements, count)) {
        vn_device_fail_memory(device);
        return;
    }
    vn_gpu_placement *rows = renderer->staged_placements.items;
    vn_buffer_grow(device, &renderer->placements, WGPUBufferUsage_Storage,
                   renderer->view_count * size);
    for (size_t view = 0; view < renderer->view_count; view++) {
        if (!is_drawn(renderer, view))
            continue;
        vn_pack_placements(&renderer->views[view], renderer->mirrors.drawn_models.items, count,
                           rows);
        for (size_t i = 0; i < count; i++)
            store_sunlight(renderer, i, rows[i].sunlight);
        vn_buffer_write(device, renderer->placements, view * size, rows, size);
    }
}

void vn_upload_uniforms(vn_renderer *renderer)
{
    vn_gpu_frame frame = {0};
    vn_pack_camera(vn_camera_view(renderer), renderer->tile.window, &frame);
    vn_store_floats(frame.sun, vn_load(renderer->options.sun));
    frame.sun[3] = (float)renderer->sun_share;
    frame.ambient[0] = (float)renderer->ambient_share;
    for (size_t cascade = 0; cascade + 1 < renderer->view_count; cascade++) {
        const vn_eye_frame *light = &renderer->views[1 + cascade];
        vn_pack_cascade(light, &renderer->reference, frame.cascades[cascade]);
        frame.texels[cascade] = (float)vn_pixel_size(light, 1);
    }
    vn_buffer_need(renderer->device, &renderer->frame_uniform, WGPUBufferUsage_Uniform,
                   sizeof frame);
    vn_buffer_write(renderer->device, renderer->frame_uniform, 0, &frame, sizeof frame);
    upload_views(renderer);
    upload_placements(renderer);
}
