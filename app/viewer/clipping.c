/* Section planes and the crop box, and the handles that move them. */
#include "vector.h"
#include "viewer.h"

void add_section(viewer *v, int axis)
{
    vn_section sections[VN_MAX_SECTIONS + 1];
    size_t count = vn_scene_get_sections(v->scene, sections);
    vn_eye_frame frame = frame_of(v);
    vn_pos low;
    vector size;
    sections[count] =
        (vn_section){v->clicked.object.id ? v->clicked.drawn
                     : scene_box(v, &low, size.at)
                         ? moved(low, size, 0.5)
                         : moved(frame.eye, vector_of(frame.forward), frame.target_distance)};
    sections[count].normal[axis] = frame.forward[axis] > 0 ? -1 : 1; /* the near side goes */
    succeeded(v, vn_scene_set_sections(v->scene, sections, count + 1, &v->err));
}

/* A new box holds the middle of the scene in plan, and all of its height. */
void toggle_crop(viewer *v)
{
    vn_crop crop;
    vector size;
    if (vn_scene_get_crop(v->scene, &crop)) {
        vn_scene_set_crop(v->scene, NULL, NULL);
    } else if (scene_box(v, &crop.corner, size.at)) {
        double margin = length(size) / 50;
        crop = (vn_crop){
            moved(crop.corner,
                  (vector){{size.at[0] / 5 - margin, size.at[1] / 5 - margin, -margin}}, 1),
            {size.at[0] * 0.6 + 2 * margin, size.at[1] * 0.6 + 2 * margin, size.at[2] + 2 * margin},
            {1, 0, 0, 0, 1, 0, 0, 0, 1}};
        succeeded(v, vn_scene_set_crop(v->scene, &crop, &v->err));
    }
}

vn_pos crop_point(const vn_crop *crop, const double shares[3])
{
    vector offset = {{0}};
    for (int i = 0; i < 9; i++)
        offset.at[i / 3] += crop->rotation[i] * crop->size[i % 3] * shares[i % 3];
    return moved(crop->corner, offset, 1);
}

size_t list_handles(const viewer *v, handle handles[MAX_HANDLES])
{
    vn_section sections[VN_MAX_SECTIONS];
    vn_crop crop;
    if (v->style.no_gizmos)
        return 0;
    size_t count = vn_scene_get_sections(v->scene, sections);
    for (size_t i = 0; i < count; i++) {
        handles[i].at = sections[i].point;
        SDL_memcpy(handles[i].direction, sections[i].normal, sizeof sections[i].normal);
    }
    for (int face = 0; face < 6 && vn_scene_get_crop(v->scene, &crop); face++, count++) {
        double shares[] = {0.5, 0.5, 0.5};
        shares[face / 2] = face % 2;
        handles[count].at = crop_point(&crop, shares);
        for (int axis = 0; axis < 3; axis++)
            handles[count].direction[axis] =
                crop.rotation[3 * axis + face / 2] * (face % 2 ? 1 : -1);
    }
    return count;
}

/* The metres along a handle's direction that follow the mouse best. Seen end on, it follows up and
   down. */
static double travel(const vn_eye_frame *frame, const handle *held, SDL_FPoint by)
{
    double from[3], to[3];
    if (!vn_eye_frame_project(frame, &held->at, from))
        return 0;
    double pixel = 2 * frame->half_height * (frame->orthographic ? 1 : from[2]) / frame->height;
    vn_pos ahead = moved(held->at, vector_of(held->direction), pixel);
    if (!vn_eye_frame_project(frame, &ahead, to))
        return 0;
    double x = to[0] - from[0], y = to[1] - from[1], square = x * x + y * y;
    return pixel * (square < 0.04 ? -by.y : (by.x * x + by.y * y) / square);
}

void drag_handle(viewer *v, size_t index, SDL_FPoint by)
{
    handle handles[MAX_HANDLES];
    vn_section sections[VN_MAX_SECTIONS];
    vn_crop crop;
    if (index >= list_handles(v, handles))
        return;
    vn_eye_frame frame = frame_of(v);
    vector direction = vector_of(handles[index].direction);
    double metres = travel(&frame, &handles[index], by);
    size_t count = vn_scene_get_sections(v->scene, sections);
    if (index < count) {
        sections[index].point = moved(sections[index].point, direction, metres);
        succeeded(v, vn_scene_set_sections(v->scene, sections, count, &v->err));
    } else if (vn_scene_get_crop(v->scene, &crop)) {
        size_t face = index - count;
        metres = fmax(metres, 0.001 - crop.size[face / 2]);
        crop.size[face / 2] += metres;
        crop.corner = moved(crop.corner, direction, face % 2 ? 0 : metres);
        succeeded(v, vn_scene_set_crop(v->scene, &crop, &v->err));
    }
}
