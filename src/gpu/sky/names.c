/* The names of bodies. They are placed one by one, the most important first, and a name is left out
   if it would overlap an earlier one or if something hides its body. */
#include "gpu/sky/names.h"

#include "base/color.h"
#include "base/sort.h"
#include "gpu/passes/marks.h"
#include "query/picking/probe.h"
#include "sky/catalogue/catalogue.h"

#define NEAR_STAR 6.2e16          /* metres: two parsecs */
enum { TEXT_SIZE = 14, GAP = 8 }; /* pixels, times the pixel ratio */

typedef struct {
    const char *text;
    vn_vec3 anchor;
    vn_box box; /* in pixels */
} body_name;

typedef struct {
    vn_marks marks;
    VN_ARRAY(body_name) shown;
} names_state;

extern const vn_pass vn_names_pass;

static bool is_catalogued(const vn_seen *seen)
{
    return seen->placed->body->given.flags & VN_BODY_CATALOGUED;
}

/* Parents before their moons, and then the larger; a catalogue's stars last, the more luminous
   first. */
static int most_important_first(const void *a, const void *b)
{
    const vn_seen *x = *(const vn_seen *const *)a, *y = *(const vn_seen *const *)b;
    int orders[] = {
        VN_COMPARE(is_catalogued(x), is_catalogued(y)),
        VN_COMPARE(x->placed->body->place == VN_NONE, y->placed->body->place == VN_NONE),
        VN_COMPARE(x->placed->generation, y->placed->generation),
        is_catalogued(x)
            ? VN_COMPARE(x->placed->body->given.magnitude, y->placed->body->given.magnitude)
            : VN_COMPARE(y->placed->body->radius, x->placed->body->radius)};
    for (size_t i = 0; i < VN_COUNT(orders); i++)
        if (orders[i])
            return orders[i];
    return VN_COMPARE(vn_placed_object(x->placed)->id, vn_placed_object(y->placed)->id);
}

static bool overlap(vn_box a, vn_box b)
{
    return a.min.x < b.max.x && b.min.x < a.max.x && a.min.y < b.max.y && b.min.y < a.max.y;
}

static bool overlaps_shown(const names_state *state, vn_box box)
{
    for (size_t i = 0; i < state->shown.count; i++)
        if (overlap(box, state->shown.items[i].box))
            return true;
    return false;
}

/* `at` is the pixel of the body's centre, and its metres along the view. */
static vn_status find_covered(vn_renderer *renderer, const vn_seen *seen, vn_vec3 at, bool *covered,
                              vn_error *err)
{
    const vn_eye_frame *camera = vn_camera_view(renderer);
    vn_vec3 front = vn_add(seen->centre, vn_seen_front(seen, camera));
    *covered = vn_sky_hides(renderer->sky, front, seen);
    if (*covered || !renderer->mirrors.drawables.count)
        return VN_OK;
    vn_sight sight;
    vn_hit hit;
    VN_TRY(vn_sight_through(camera, at.x, at.y, 0, &sight, err));
    sight.pixel = sight.pixel_per_metre = 0; /* triangles only */
    /* A model that stands on the body, or in for it, does not hide its name. */
    double reach = 0.9 * (at.z - seen->placed->body->radius);
    VN_TRY(vn_first_in_sight(renderer->scene, &sight, reach, true, &hit, err));
    *covered = hit.object.id;
    return VN_OK;
}

/* To the right of the body if there is room, or else to its left, or else across it. */
static double left_end(const vn_eye_frame *camera, double centre, double gap, double width)
{
    if (centre + gap + width < camera->width)
        return centre + gap;
    return centre - gap - width > 0 ? centre - gap - width : centre - width / 2;
}

static vn_status try_name(vn_renderer *renderer, names_state *state, const vn_seen *seen,
                          vn_error *err)
{
    const vn_eye_frame *camera = vn_camera_view(renderer);
    const char *text = vn_placed_object(seen->placed)->name;
    vn_vec3 at = vn_project(camera, seen->centre);
    if (!*text || !vn_is_in_picture(camera, at))
        return VN_OK;
    double scale = renderer->options.pixel_ratio;
    int size = (int)lround(TEXT_SIZE * scale);
    double width = vn_text_width(&state->marks, text, size);
    double left = left_end(camera, at.x, seen->pixels + GAP * scale, width);
    vn_box box = {vn_vec(left - GAP * scale, at.y - size * 0.6, 0),
                  vn_vec(left + width + 2, at.y + size * 0.6, 0)};
    if (overlaps_shown(state, box))
        return VN_OK;
    bool covered;
    VN_TRY(find_covered(renderer, seen, at, &covered, err));
    if (covered)
        return VN_OK;

    bool is_minor = is_catalogued(seen) && !vn_placed_object(seen->placed)->highlighted;
    uint32_t color = vn_hex_color(is_minor ? 0x93a0b4 : 0xeef1f5);
    vn_marks_text(&state->marks, text, left, at.y, size, color);
    body_name name = {text, at, box};
    return vn_push(&renderer->device->mem, &state->shown, name) ? VN_OK : vn_fail_memory(err);
}

/* Of a catalogue's stars, only the near and the brightest are named. Its satellites are among
   those seen only if they are close or singled out. */
static bool deserves_name(const vn_sky *sky, const vn_seen *seen, bool by_day)
{
    bool underfoot = !sky->view.orthographic && seen->distance < 1.05 * seen->placed->body->radius;
    bool drowned_out = by_day && seen->pixels < VN_POINT_PIXELS;
    bool is_satellite = seen->placed->body->motion;
    bool lost_among_dots =
        !is_satellite && seen->pixels < VN_POINT_PIXELS && vn_catalogue_prominence(sky) == 1;
    if (underfoot || drowned_out || lost_among_dots)
        return false;
    double faintest = seen->distance < NEAR_STAR ? 9 : 1;
    return !is_catalogued(seen) || is_satellite || vn_seen_magnitude(sky, seen) < faintest;
}

static vn_status place_names(vn_renderer *renderer, names_state *state, vn_error *err)
{
    const vn_sky *sky = renderer->sky;
    const vn_seen **wanted;
    if (!vn_new(&renderer->device->mem, wanted, sky->seen.count))
        return vn_fail_memory(err);
    size_t count = 0;
    bool by_day = vn_sky_daylight(sky, &sky->view.eye).day > 0.5;
    for (size_t i = 0; i < sky->seen.count; i++)
        if (deserves_name(sky, &sky->seen.items[i], by_day))
            wanted[count++] = &sky->seen.items[i];
    qsort(wanted, count, sizeof *wanted, most_important_first);
    vn_status status = VN_OK;
    for (size_t i = 0; !status && i < count; i++)
        status = try_name(renderer, state, wanted[i], err);
    vn_free(&renderer->device->mem, wanted);
    for (size_t i = 0; !status && sky->catalogue && i < sky->catalogue->named_count; i++) {
        vn_seen dot = vn_seen_as_point(sky, &sky->catalogue->named[i]);
        if (!by_day || vn_placed_object(dot.placed)->highlighted)
            status = try_name(renderer, state, &dot, err);
    }
    return status;
}

static vn_status prepare(vn_renderer *renderer, void *own, vn_error *err)
{
    names_state *state = own;
    if (!renderer->with_color)
        return VN_OK;
    state->shown.count = 0;
    vn_marks_begin(&state->marks, renderer->device);
    if (!renderer->sky->unlabelled && (renderer->sky->seen.count || renderer->sky->catalogue))
        VN_TRY(place_names(renderer, state, err));
    vn_marks_upload(&state->marks);
    return VN_OK;
}

void vn_visit_body_names(const vn_renderer *renderer, vn_label_visitor visit, void *user)
{
    const names_state *state = vn_state_of(renderer, &vn_names_pass);
    for (size_t i = 0; i < state->shown.count; i++) {
        const body_name *name = &state->shown.items[i];
        visit(user, name->text, name->anchor.x, name->anchor.y);
    }
}

static void release(vn_device *device, void *own)
{
    names_state *state = own;
    vn_marks_release(device, &state->marks);
    vn_free(&device->mem, state->shown.items);
}

const vn_pass vn_names_pass = {VN_TO_COLOR, sizeof(names_state), .prepare = prepare,
                               .draw = vn_marks_draw, .release = release};
