/* A shape has one texture, so the photos over a model are joined into one mosaic, which is
   projected straight down. The mosaic has the pixel grid of the finest photo, which is therefore
   copied and not blurred. Ground that no photo shows is plain. */
#include "io/drape.h"

#include "base/color.h"
#include "io/text/scan.h"
#include "scene/provenance.h"

#define PLAIN_GROUND 0xb4b0a6
/* Of plain pixels, or distant views would smear the photo's edge. */
#define MARGIN_SHARE (1 / 16.0)

typedef struct {
    vn_model_data *model;
    const vn_image_data *image;
    vn_affine from_pixels; /* to the surface's model */
} photo;

typedef struct {
    vn_scene *scene;
    vn_model_data *model;
    VN_ARRAY(photo) photos;
    VN_ARRAY(const vn_part *) surfaces;
    vn_affine to_mosaic; /* from the model to pixels */
    vn_image_data mosaic;
} draping;

static bool has_format(const vn_model_data *model, const char *formats)
{
    const char *format = model->provenance->format;
    return format && vn_is_one_of(format, strlen(format), formats);
}

/* Of a map that works in plan only. */
static vn_affine inverse_in_plan(const vn_affine *map)
{
    vn_mat3 back = vn_transpose(vn_cofactors(map->linear));
    back = vn_product(vn_diagonal(vn_splat(1 / vn_determinant(map->linear))), back);
    return (vn_affine){back, vn_scale(vn_apply(back, map->offset), -1)};
}

static vn_box in_plan(vn_box box)
{
    box.min.z = box.max.z = 0;
    return box;
}

static vn_box common_box(vn_box a, vn_box b)
{
    for (int axis = 0; axis < 3; axis++) {
        a.min.at[axis] = vn_max(a.min.at[axis], b.min.at[axis]);
        a.max.at[axis] = vn_min(a.max.at[axis], b.max.at[axis]);
    }
    return a;
}

/* ---- Photos ---- */

static bool is_photo(const vn_model_data *model)
{
    if (!has_format(model, " image geotiff ") || model->hidden || model->parts.count != 1)
        return false;
    const vn_shape *shape = vn_part_shape(model, model->parts.items);
    bool is_shown = !model->objects.items[0].hidden || model->provenance->is_draped;
    return is_shown && shape->material.flags & VN_MATERIAL_UNLIT && shape->vertex_count == 4 &&
           shape->material.maps[VN_BASE_COLOR_MAP].image;
}

static double lift_of(const vn_model_data *model)
{
    return vn_pos_metres(&vn_source_of(model)->position).z;
}

/* A photo that was raised or tilted was put there on purpose. A PNG or JPEG has always lain flat
   beside LandXML and meshes, and pictures of those stay as they were. */
static bool may_lie_on(const vn_model_data *picture, const vn_model_data *surface)
{
    bool is_raised = lift_of(picture) != 0 && lift_of(picture) != lift_of(surface);
    bool is_level = vn_source_of(picture)->rotation.row[2].z == 1;
    return !is_raised && is_level &&
           (has_format(picture, " geotiff ") || has_format(surface, " geotiff esri-grid dxf "));
}

static photo place_photo(vn_model_data *picture, const vn_model_data *surface)
{
    const vn_part *part = picture->parts.items;
    const vn_shape *quad = vn_part_shape(picture, part);
    const vn_image_data *image =
        &picture->images.items[quad->material.maps[VN_BASE_COLOR_MAP].image - 1];
    vn_vec3 corners[3]; /* top left, top right and bottom left */
    for (size_t i = 0; i < 3; i++) {
        vn_pos world = vn_model_anchor(picture, vn_transform(&part->transform, quad->positions[i]));
        corners[i] = vn_mul(vn_model_from_world(surface, &world), vn_vec(1, 1, 0));
    }
    vn_mat3 steps = {{vn_scale(vn_sub(corners[1], corners[0]), 1.0 / image->width),
                      vn_scale(vn_sub(corners[2], corners[0]), 1.0 / image->height),
                      vn_vec(0, 0, 1)}};
    return (photo){picture, image, {vn_transpose(steps), corners[0]}};
}

static double pixel_area(const photo *p)
{
    return fabs(vn_determinant(p->from_pixels.linear));
}

/* `map` takes the model's coordinates on to others. */
static vn_box box_of_photo(const photo *p, const vn_affine *map)
{
    vn_affine whole = vn_compose(map, &p->from_pixels);
    return in_plan(
        vn_box_transform(&whole, (vn_box){.max = vn_vec(p->image->width, p->image->height, 0)}));
}

/* ---- Surfaces ---- */

/* Whether next to all of a mesh faces up, or all down, as a TIN does and a solid does not. */
static bool is_sheet(const vn_model_data *model, const vn_part *part)
{
    double signed_area = 0, area = 0;
    for (size_t face = 0; face < vn_part_shape(model, part)->count; face++) {
        vn_vec3 corners[3] = {0};
        vn_part_corners(model, part, face, corners);
        double twice = vn_cross(vn_sub(corners[1], corners[0]), vn_sub(corners[2], corners[0])).z;
        signed_area += twice;
        area += fabs(twice);
    }
    return fabs(signed_area) > 0.99 * area;
}

static bool takes_drape(const vn_model_data *model, const vn_part *part)
{
    const vn_shape *shape = vn_part_shape(model, part);
    uint32_t texture = shape->material.maps[VN_BASE_COLOR_MAP].image;
    if (shape->primitive != VN_TRIANGLES || !vn_part_is_visible(model, part) || shape->colors)
        return false;
    if (texture)
        return texture == model->provenance->drape_image;
    return shape->terrain || (has_format(model, " dxf obj ply gltf glb ") && is_sheet(model, part));
}

/* A shape that stands in several places cannot have one place in the mosaic. */
static bool list_surfaces(draping *d)
{
    const vn_allocator *mem = &d->model->host.mem;
    const vn_part *parts = d->model->parts.items;
    uint32_t *uses;
    if (!vn_new(mem, uses, d->model->shapes.count))
        return false;
    for (size_t i = 0; i < d->model->parts.count; i++)
        uses[parts[i].shape]++;
    bool ok = true;
    for (size_t i = 0; ok && i < d->model->parts.count; i++)
        if (uses[parts[i].shape] == 1 && takes_drape(d->model, &parts[i]))
            ok = vn_push(mem, &d->surfaces, &parts[i]);
    vn_free(mem, uses);
    return ok;
}

static vn_box box_of_surfaces(const draping *d, const vn_affine *map)
{
    vn_box box = vn_empty_box();
    for (size_t i = 0; i < d->surfaces.count; i++)
        vn_box_join(&box, vn_box_transform(map, vn_part_bounds(d->model, d->surfaces.items[i])));
    return in_plan(box);
}

static bool list_photos(draping *d)
{
    const vn_affine unmoved = vn_unmoved();
    vn_box ground = box_of_surfaces(d, &unmoved);
    for (size_t i = 0; i < d->scene->models.count; i++) {
        vn_model_data *picture = d->scene->models.items[i];
        if (!is_photo(picture) || !may_lie_on(picture, d->model))
            continue;
        photo placed = place_photo(picture, d->model);
        vn_vec3 overlap = vn_box_size(common_box(ground, box_of_photo(&placed, &unmoved)));
        bool overlaps = overlap.x > 0 && overlap.y > 0 && pixel_area(&placed) > 1e-18;
        if (overlaps && !vn_push(&d->model->host.mem, &d->photos, placed))
            return false;
    }
    return true;
}

/* ---- The mosaic ---- */

/* It covers the ground that photos show, in at most twice as many pixels as they have. Returns the
   size of its pixels in those of the finest photo. */
static double lay_out_mosaic(draping *d)
{
    const photo *finest = d->photos.items;
    double most_pixels = 1 << 20;
    for (size_t i = 0; i < d->photos.count; i++) {
        const photo *p = &d->photos.items[i];
        finest = pixel_area(p) < pixel_area(finest) ? p : finest;
        most_pixels += 2.0 * p->image->width * p->image->height;
    }
    vn_affine to_finest = inverse_in_plan(&finest->from_pixels);
    vn_box shown = vn_empty_box();
    for (size_t i = 0; i < d->photos.count; i++)
        vn_box_join(&shown, box_of_photo(&d->photos.items[i], &to_finest));
    vn_vec3 margin = vn_along(vn_vec(2, 2, 0), vn_box_size(shown), MARGIN_SHARE);
    vn_box box = common_box((vn_box){vn_sub(shown.min, margin), vn_add(shown.max, margin)},
                            box_of_surfaces(d, &to_finest));

    vn_vec3 first = vn_vec(floor(box.min.x), floor(box.min.y), 0);
    double width = vn_max(ceil(box.max.x) - first.x, 1),
           height = vn_max(ceil(box.max.y) - first.y, 1);
    double size =
        vn_max(sqrt(width * height / most_pixels), vn_max(width, height) / VN_MAX_IMAGE_SIDE);
    size = vn_max(size, 1);
    d->mosaic.width = (uint32_t)vn_clamp(ceil(width / size), 1, VN_MAX_IMAGE_SIDE);
    d->mosaic.height = (uint32_t)vn_clamp(ceil(height / size), 1, VN_MAX_IMAGE_SIDE);
    vn_affine from_finest = {vn_diagonal(vn_vec(1 / size, 1 / size, 1)),
                             vn_scale(first, -1 / size)};
    d->to_mosaic = vn_compose(&from_finest, &to_finest);
    return size;
}

/* The photo at a place in its pixels, between the four nearest, laid over `below`. */
static uint32_t laid_over(const vn_image_data *image, vn_vec3 at, uint32_t below)
{
    double x = vn_clamp(at.x - 0.5, 0, image->width - 1),
           y = vn_clamp(at.y - 0.5, 0, image->height - 1);
    size_t left = (size_t)x, top = (size_t)y;
    double across = x - (double)left, down = y - (double)top;
    double sum[3] = {0}, cover = 0;
    for (size_t i = 0; i < 4; i++) {
        double weight = (i % 2 ? across : 1 - across) * (i / 2 ? down : 1 - down);
        if (weight < 1e-4) /* which includes all that are past the edge */
            continue;
        uint32_t pixel = image->pixels[(top + i / 2) * image->width + left + i % 2];
        weight *= vn_channel(pixel, 3) / 255.0;
        cover += weight;
        for (int channel = 0; channel < 3; channel++)
            sum[channel] += weight * vn_channel(pixel, channel);
    }
    uint32_t rgb[3];
    for (int channel = 0; channel < 3; channel++)
        rgb[channel] = vn_to_byte((sum[channel] + (1 - cover) * vn_channel(below, channel)) / 255);
    return vn_pack_color(rgb[0], rgb[1], rgb[2], 255);
}

static void paint(draping *d, const photo *p)
{
    vn_box all = {.max = vn_vec(d->mosaic.width, d->mosaic.height, 0)};
    vn_box box = common_box(box_of_photo(p, &d->to_mosaic), all);
    if (vn_box_size(box).x <= 0 || vn_box_size(box).y <= 0)
        return;
    vn_affine from_photo = vn_compose(&d->to_mosaic, &p->from_pixels);
    vn_affine to_photo = inverse_in_plan(&from_photo);
    for (uint32_t row = (uint32_t)box.min.y; row < box.max.y; row++) {
        uint32_t *pixels = d->mosaic.pixels + (size_t)row * d->mosaic.width;
        for (uint32_t column = (uint32_t)box.min.x; column < box.max.x; column++) {
            vn_vec3 at = vn_transform(&to_photo, vn_vec(column + 0.5, row + 0.5, 0));
            if (at.x >= 0 && at.y >= 0 && at.x <= p->image->width && at.y <= p->image->height)
                pixels[column] = laid_over(p->image, at, pixels[column]);
        }
    }
}

static bool make_mosaic(draping *d)
{
    size_t count = (size_t)d->mosaic.width * d->mosaic.height;
    if (!vn_new(&d->model->host.mem, d->mosaic.pixels, count))
        return false;
    for (size_t i = 0; i < count; i++)
        d->mosaic.pixels[i] = vn_hex_color(PLAIN_GROUND);
    for (size_t i = 0; i < d->photos.count; i++)
        paint(d, &d->photos.items[i]);
    return true;
}

/* ---- Putting it on ---- */

static void project_onto(const draping *d, const vn_part *part)
{
    vn_shape *shape = &d->model->shapes.items[part->shape];
    for (size_t i = 0; i < shape->vertex_count; i++) {
        vn_vec3 at =
            vn_transform(&d->to_mosaic, vn_transform(&part->transform, shape->positions[i]));
        shape->uvs[2 * i] = (float)(at.x / d->mosaic.width);
        shape->uvs[2 * i + 1] = (float)(at.y / d->mosaic.height);
    }
    shape->material = VN_INIT(vn_material, .color = {1, 1, 1, 1}, .normal_scale = 1);
    for (int map = 0; map < VN_MAP_COUNT; map++)
        shape->material.maps[map] =
            (vn_texture){.image = map == VN_BASE_COLOR_MAP ? d->model->provenance->drape_image : 0,
                         .wrap = {VN_WRAP_CLAMP, VN_WRAP_CLAMP},
                         .transform = {1, 0, 0, 0, 1, 0}};
}

/* All that can fail comes before anything that shows. */
static vn_status put_on(draping *d, vn_error *err)
{
    vn_model_data *model = d->model;
    for (size_t i = 0; i < d->surfaces.count; i++) {
        vn_shape *shape = &model->shapes.items[d->surfaces.items[i]->shape];
        if (!shape->uvs && !vn_new(&model->host.mem, shape->uvs, 2 * shape->vertex_count))
            return vn_fail_memory(err);
    }
    if (!make_mosaic(d))
        return vn_fail_memory(err);
    uint32_t *number = &model->provenance->drape_image;
    if (*number) {
        vn_free(&model->host.mem, model->images.items[*number - 1].pixels);
        model->images.items[*number - 1] = d->mosaic;
    } else {
        VN_TRY(vn_model_take_image(model, d->mosaic, number, err));
    }
    for (size_t i = 0; i < d->surfaces.count; i++)
        project_onto(d, d->surfaces.items[i]);
    model->geometry_revision++;

    for (size_t i = 0; i < d->photos.count; i++) {
        vn_model_data *picture = d->photos.items[i].model;
        picture->provenance->is_draped = picture->objects.items[0].starts_hidden = true;
        VN_TRY(
            vn_object_set_visible(d->scene, (vn_object){picture->objects.items[0].id}, false, err));
    }
    return VN_OK;
}

static uint64_t state_of(const draping *d)
{
    uint64_t hash = vn_mix(d->model->geometry_revision);
    for (size_t i = 0; i < d->photos.count; i++) {
        const photo *p = &d->photos.items[i];
        hash = vn_mix(hash + p->model->id) ^ vn_hash_bytes(&p->from_pixels, sizeof p->from_pixels);
    }
    return hash;
}

static vn_status drape_model(draping *d, vn_error *err)
{
    if (!list_surfaces(d) || (d->surfaces.count && !list_photos(d)))
        return vn_fail_memory(err);
    if (!d->photos.count || d->model->provenance->drape_state == state_of(d))
        return VN_OK;
    double pixel_size = lay_out_mosaic(d);
    if (pixel_size > 1.5)
        VN_TRY(vn_scene_warn(d->scene, err, "image_reduced",
                             "%s: the photos on it are joined with pixels %.1f times as wide as "
                             "those of the finest",
                             vn_path_or_name(d->model), pixel_size));
    VN_TRY(put_on(d, err));
    d->model->provenance->drape_state = state_of(d);
    return VN_OK;
}

vn_status vn_drape_photos(vn_scene *scene, vn_error *err)
{
    bool has_photos = false;
    for (size_t i = 0; i < scene->models.count; i++)
        has_photos |= is_photo(scene->models.items[i]);
    for (size_t i = 0; has_photos && i < scene->models.count; i++) {
        draping d = {scene, scene->models.items[i]};
        vn_status status = vn_model_is_content(d.model) ? drape_model(&d, err) : VN_OK;
        vn_free(&scene->host.mem, d.photos.items);
        vn_free(&scene->host.mem, d.surfaces.items);
        VN_TRY(status);
    }
    return VN_OK;
}
