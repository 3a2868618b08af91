/* Walks of one element's own tree of faces. */
#include "query/verify/probe.h"

#include "geometry/ray.h"
#include "query/trees/walk.h"

#define CORNER_MARGIN 0.004 /* metres */
#define EDGE_MARGIN 0.005   /* metres inside an outline at which a ray counts */

vn_match vn_match_spot(const vn_verification *v, const vn_element *element, const vn_spot *spot,
                       double limit, double height_limit)
{
    const vn_surface *surface = &v->surface;
    vn_match best = {.face = VN_NONE, .distance = limit};
    double rival = INFINITY; /* metres to a face that looks another way */
    double within = limit;
    vn_walk walk;
    vn_walk_around(&walk, &element->tree, (vn_box){spot->at, spot->at});
    while (vn_walk_near(&walk, within * within)) {
        VN_EACH_IN_LEAF (place, walk) {
            uint32_t face = element->tree.items[place];
            vn_vec3 normal = v->normals[face];
            vn_vec3 corner = surface->vertices.items[surface->faces.items[face].corners[0]];
            double height = vn_dot(vn_sub(spot->at, corner), normal);
            if (fabs(height) > vn_min(within, height_limit) ||
                v->face_kinds[face] == VN_FACE_IDLE || !vn_faces_scanner(v, face, spot))
                continue;
            vn_vec3 corners[3];
            vn_face_corners(surface, face, spot->at, corners);
            vn_closest closest = vn_closest_on_triangle(corners);
            double distance = sqrt(closest.squared);
            bool differs =
                best.face != VN_NONE && fabs(vn_dot(normal, v->normals[best.face])) < 0.5;
            if (differs)
                rival = vn_min(rival, vn_max(distance, best.distance));
            if (distance < best.distance) {
                best = (vn_match){face, vn_add(spot->at, closest.offset), distance, height};
                within = vn_min(limit, distance + CORNER_MARGIN);
            }
        }
    }
    best.at_corner = rival < best.distance + CORNER_MARGIN;
    return best;
}

size_t vn_cross_element(const vn_verification *v, const vn_element *element, vn_vec3 from,
                        vn_vec3 direction, double length, vn_crossing found[VN_MOST_CROSSINGS])
{
    const vn_shear shear = vn_shear_of(direction);
    size_t count = 0;
    vn_walk walk;
    vn_walk_beam(&walk, &element->tree, (vn_beam){from, direction});
    while (count < VN_MOST_CROSSINGS && vn_walk_along(&walk, length)) {
        VN_EACH_IN_LEAF (place, walk) {
            uint32_t face = element->tree.items[place];
            vn_vec3 corners[3];
            vn_meeting met;
            vn_face_corners(&v->surface, face, from, corners);
            bool crosses = v->face_kinds[face] != VN_FACE_IDLE &&
                           vn_ray_meets(&shear, corners, &met) && met.t >= 0 && met.t <= length;
            if (crosses && count < VN_MOST_CROSSINGS)
                found[count++] = (vn_crossing){face, met.t};
        }
    }
    return count;
}

/* The one nearest to the scanner. */
static vn_crossing first_passage(const vn_verification *v, const vn_element *element, vn_vec3 end,
                                 vn_vec3 back, double length, uint8_t excused)
{
    vn_crossing found[VN_MOST_CROSSINGS], first = {VN_NONE, 0};
    size_t count = vn_cross_element(v, element, end, back, length, found);
    for (size_t i = 0; i < count; i++) {
        bool counts = !(v->face_kinds[found[i].face] & excused) &&
                      vn_ray_passed_face(v, found[i].face, back, found[i].t);
        if (counts && found[i].t > first.t)
            first = found[i];
    }
    return first;
}

vn_crossing vn_passage_of(const vn_verification *v, const vn_element *element, const vn_spot *spot,
                          uint8_t excused)
{
    const vn_crossing none = {VN_NONE, 0};
    if (!spot->has_scanner)
        return none;
    double length = vn_length(spot->to_scanner);
    vn_vec3 back = vn_scale(spot->to_scanner, 1 / length);
    vn_crossing passage = first_passage(v, element, spot->at, back, length, excused);
    if (passage.face == VN_NONE)
        return none;
    /* Three more rays around it must pass too. */
    static const double around[3][2] = {{1, 0}, {-0.5, 0.866}, {-0.5, -0.866}};
    vn_vec3 right = vn_unit(vn_perpendicular(back)), up = vn_cross(back, right);
    for (size_t i = 0; i < VN_COUNT(around); i++) {
        vn_vec3 aside = vn_along(vn_scale(right, around[i][0]), up, around[i][1]);
        vn_vec3 end = vn_along(spot->at, aside, EDGE_MARGIN);
        if (first_passage(v, element, end, back, length, excused).face == VN_NONE)
            return none;
    }
    return passage;
}
