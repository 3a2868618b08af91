/* Asynchronous picks. The GPU only says which primitive is at a pixel; the position comes from that
   primitive's source numbers and the eye frame of the request. */
#include "base/sort.h"
#include "geometry/triangle.h"
#include "gpu/ids.h"
#include "gpu/renderer.h"
#include "sky/catalogue/catalogue.h"

struct vn_pick {
    vn_renderer *renderer;
    vn_eye_frame frame;
    vn_rect rect;
    vn_mosaic ids;
    VN_ARRAY(vn_object) objects;
};

/* What a texel of a triangle, a line or a point shows. */
typedef struct {
    const vn_drawable *drawable;
    const vn_part *part; /* NULL: a miss */
    size_t primitive;
} source;

static void take_ids(vn_renderer *renderer, WGPUCommandEncoder commands, void *ids)
{
    vn_mosaic_add(renderer->device, ids, commands, &renderer->tile, renderer->targets.ids.texture);
}

static vn_status submit_request(vn_pick *pick, const vn_draw_options *options, const vn_rect *rect,
                                vn_error *err)
{
    vn_renderer *renderer = pick->renderer;
    vn_device *device = renderer->device;
    VN_TRY(vn_begin_frame(renderer, options, VN_FOR_IDS, err));
    pick->frame = *vn_camera_view(renderer);
    uint32_t width = pick->frame.width, height = pick->frame.height;
    vn_rect area = rect ? *rect : (vn_rect){0, 0, width, height};
    if (!area.width || !area.height || (uint64_t)area.x + area.width > width ||
        (uint64_t)area.y + area.height > height)
        return vn_fail(err, VN_BAD_ARGUMENT,
                       "%ux%u pixels at %u,%u are not within the view of %ux%u", area.width,
                       area.height, area.x, area.y, width, height);
    pick->rect = area;

    VN_TRY(vn_mosaic_begin(device, &renderer->tiling, area, sizeof(vn_id_texel), &pick->ids, err));
    VN_TRY(vn_submit_frame(renderer, area, (vn_tile_taker){take_ids, &pick->ids}, err));
    vn_mosaic_start(&pick->ids);
    return VN_OK;
}

vn_status vn_pick_request(vn_renderer *renderer, const vn_draw_options *options,
                          const vn_rect *rect, vn_pick **out, vn_error *err)
{
    VN_REQUIRE(renderer && out, err);
    vn_pick *pick;
    if (!vn_new(&renderer->device->mem, pick, 1))
        return vn_fail_memory(err);
    pick->renderer = renderer;
    vn_status status = VN_GUARDED(renderer->device, submit_request(pick, options, rect, err));
    if (status)
        vn_pick_destroy(pick);
    else
        *out = pick;
    return status;
}

void vn_pick_destroy(vn_pick *pick)
{
    if (!pick)
        return;
    vn_device *device = pick->renderer->device;
    vn_mosaic_release(device, &pick->ids);
    vn_free(&device->mem, pick->objects.items);
    vn_free(&device->mem, pick);
}

vn_status vn_pick_poll(vn_pick *pick, bool wait, vn_error *err)
{
    VN_REQUIRE(pick, err);
    VN_TRY(vn_check_current(pick->renderer, &pick->frame, err));
    return vn_mosaic_finish(pick->renderer->device, &pick->ids, wait, err);
}

static vn_id_texel texel_at(const vn_pick *pick, size_t column, size_t row)
{
    vn_id_texel found;
    uint32_t x = pick->rect.x + (uint32_t)column, y = pick->rect.y + (uint32_t)row;
    memcpy(&found, vn_mosaic_texel(&pick->ids, x, y), sizeof found);
    return found;
}

static source find_point(const vn_renderer *renderer, uint32_t serial)
{
    const vn_drawable *drawable = renderer->mirrors.drawables.items;
    while (serial - drawable->first_point >= drawable->resident->point_count)
        drawable++;
    serial -= drawable->first_point;
    const vn_cloud_source *clouds = drawable->resident->clouds.items;
    size_t low = 0, high = drawable->resident->clouds.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (clouds[middle].first <= serial)
            low = middle;
        else
            high = middle;
    }
    return (source){drawable, &drawable->source->parts.items[clouds[low].part],
                    clouds[low].points[serial - clouds[low].first]};
}

static source find_source(const vn_renderer *renderer, vn_id_texel id)
{
    if (!id.drawable || id.drawable & VN_BODY_FLAG)
        return (source){0};
    if (id.drawable & VN_POINT_FLAG)
        return find_point(renderer, id.serial);
    const vn_drawable *drawable =
        &renderer->mirrors.drawables.items[(id.drawable & ~VN_HIGHLIGHT_FLAG) - 1];
    const vn_resident *resident = drawable->resident;
    const vn_part *parts = resident->model->parts.items;
    uint32_t page_index = id.serial >> VN_SLOT_BITS, slot = id.serial & ((1U << VN_SLOT_BITS) - 1);
    if (page_index == VN_MEMBER_PAGE) {
        const vn_member_source *member = &resident->members.sources.items[slot];
        return (source){drawable, &parts[member->part],
                        resident->members.primitives.items[member->first_primitive + id.triangle]};
    }
    const vn_mesh_page *page = &resident->mesh_pages.items[page_index];
    return (source){drawable, &parts[page->slot_parts.items[slot]],
                    page->primitives.items[id.triangle]};
}

static vn_object object_at(const vn_pick *pick, size_t column, size_t row)
{
    vn_id_texel id = texel_at(pick, column, row);
    if (id.drawable & VN_BODY_FLAG)
        return (vn_object){id.serial};
    source found = find_source(pick->renderer, id);
    if (!found.part)
        return (vn_object){0};
    return (vn_object){found.drawable->source->objects.items[found.part->object].id};
}

/* The point of a source primitive that a pixel shows, in model coordinates. */
static vn_vec3 locate(const vn_pick *pick, source found, vn_vec3 pixel)
{
    const vn_model_data *model = found.drawable->resident->model;
    vn_vec3 corners[3];
    size_t count = vn_part_corners(model, found.part, found.primitive, corners);
    vn_vec3 first = corners[0];
    if (count == 1)
        return first;

    /* From here on, all is in model axes about the first corner. */
    vn_vec3 eye = vn_unrotate(
        model->rotation, vn_scale(vn_model_relative(model, first, &pick->frame.eye).offset, -1));
    vn_vec3 start =
        vn_unrotate(model->rotation, vn_unproject(&pick->frame, vn_vec(pixel.x, pixel.y, 0)));
    vn_vec3 drawn = vn_unrotate(model->rotation, vn_unproject(&pick->frame, pixel));
    vn_vec3 origin = vn_add(eye, start), direction = vn_unit(vn_sub(drawn, start));
    for (size_t i = 0; i < count; i++)
        corners[i] = vn_sub(corners[i], first);
    if (count == 2)
        return vn_along(first, corners[1],
                        vn_segment_near_line(origin, direction, corners[0], corners[1]));

    /* The ray meets the plane, unless it grazes; then the depth that was read back stands in. */
    vn_vec3 normal = vn_unit(vn_triangle_normal(corners)), point = vn_add(eye, drawn);
    if (fabs(vn_dot(normal, direction)) > 1e-6)
        point = vn_along(origin, direction, -vn_dot(normal, origin) / vn_dot(normal, direction));
    /* The rasteriser may give a triangle a pixel centre that is just outside it. */
    for (size_t i = 0; i < count; i++)
        corners[i] = vn_sub(corners[i], point);
    return vn_add(first, vn_add(point, vn_closest_on_triangle(corners).offset));
}

/* A ray finds the exact point, unless it just misses what the rasteriser gave to this pixel. */
static vn_status locate_on_body(const vn_pick *pick, vn_object body, vn_vec3 pixel, vn_hit *hit,
                                vn_error *err)
{
    vn_sky *sky;
    vn_pos position;
    VN_TRY(vn_sky_look(pick->renderer->scene, &pick->frame, false, &sky, err));
    bool is_dot = true;
    for (size_t i = 0; i < sky->seen.count; i++) {
        if (vn_placed_object(sky->seen.items[i].placed)->id != body.id)
            continue;
        is_dot = false;
        double distance = vn_seen_hit(sky, &sky->seen.items[i], pixel.x, pixel.y, hit);
        if (isfinite(distance))
            return VN_OK;
    }
    if (is_dot && isfinite(vn_dots_hit(sky, pixel.x, pixel.y, hit)))
        return VN_OK;
    const vn_placed *placed = vn_sky_find(sky, body);
    position = placed->centre;
    if (!is_dot)
        VN_TRY(vn_eye_frame_unproject(&pick->frame, pixel.at, &position, err));
    *hit = vn_body_hit(placed, &position, &pick->frame.eye);
    return VN_OK;
}

vn_status vn_pick_hit(vn_pick *pick, uint32_t x, uint32_t y, vn_hit *out, vn_error *err)
{
    VN_TRY(vn_pick_poll(pick, true, err));
    if (x - pick->rect.x >= pick->rect.width || y - pick->rect.y >= pick->rect.height)
        return vn_fail(err, VN_BAD_ARGUMENT,
                       "pixel %u,%u is outside the rectangle that was requested", x, y);
    vn_id_texel id = texel_at(pick, x - pick->rect.x, y - pick->rect.y);
    source found = find_source(pick->renderer, id);
    vn_hit hit = {0};
    vn_vec3 pixel = vn_vec(x + 0.5, y + 0.5, vn_depth_to_metres(&pick->frame, id.depth));
    if (id.drawable & VN_BODY_FLAG) {
        VN_TRY(locate_on_body(pick, (vn_object){id.serial}, pixel, &hit, err));
    } else if (found.part) {
        hit = vn_model_hit(found.drawable->source, found.drawable->resident->model, found.part,
                           found.primitive, locate(pick, found, pixel), &pick->frame.eye);
    }
    return vn_sized_write(out, &hit, sizeof hit, err);
}

static vn_status await_area(vn_pick *pick, const void *out, size_t count, vn_error *err)
{
    VN_TRY(vn_pick_poll(pick, true, err));
    if (!out || count != (size_t)pick->rect.width * pick->rect.height)
        return vn_fail(err, VN_BAD_ARGUMENT,
                       "the array is NULL, or %zu is not the area of the rectangle", count);
    return VN_OK;
}

vn_status vn_pick_ids(vn_pick *pick, vn_object *objects, size_t count, vn_error *err)
{
    VN_TRY(await_area(pick, objects, count, err));
    for (size_t i = 0; i < count; i++)
        objects[i] = object_at(pick, i % pick->rect.width, i / pick->rect.width);
    return VN_OK;
}

vn_status vn_pick_depths(vn_pick *pick, double *metres, size_t count, vn_error *err)
{
    VN_TRY(await_area(pick, metres, count, err));
    for (size_t i = 0; i < count; i++) {
        vn_id_texel id = texel_at(pick, i % pick->rect.width, i / pick->rect.width);
        metres[i] = id.drawable ? vn_depth_to_metres(&pick->frame, id.depth) : INFINITY;
    }
    return VN_OK;
}

static int compare_objects(const void *a, const void *b)
{
    return VN_COMPARE(((const vn_object *)a)->id, ((const vn_object *)b)->id);
}

vn_status vn_pick_objects(vn_pick *pick, const vn_object **objects, size_t *count, vn_error *err)
{
    VN_REQUIRE(objects && count, err);
    VN_TRY(vn_pick_poll(pick, true, err));
    const vn_allocator *mem = &pick->renderer->device->mem;
    vn_map seen = {0};
    bool ok = true;
    pick->objects.count = 0;
    for (size_t i = 0; ok && i < (size_t)pick->rect.width * pick->rect.height; i++) {
        vn_object object = object_at(pick, i % pick->rect.width, i / pick->rect.width);
        if (!object.id || vn_map_get(&seen, object.id) != VN_NONE)
            continue;
        uint32_t *place = vn_map_slot(mem, &seen, object.id);
        if (place)
            *place = (uint32_t)pick->objects.count;
        ok = place && vn_push(mem, &pick->objects, object);
    }
    vn_map_free(mem, &seen);
    if (!ok)
        return vn_fail_memory(err);
    if (pick->objects.count)
        qsort(pick->objects.items, pick->objects.count, sizeof(vn_object), compare_objects);
    *objects = pick->objects.items;
    *count = pick->objects.count;
    return VN_OK;
}
