/* The generalised winding number of a shell about a point: the solid angle that its faces cover, in
   whole spheres (Jacobson, Kavan and Sorkine-Hornung 2013). It is 1 inside a closed shell and 0
   outside, and changes smoothly across a hole. A cluster of faces that is far enough away counts as
   one small face (Barill and others 2018). For a closed shell the number is whole, and it is
   quicker to count the faces that a ray passes through.

   A shell's clusters form a complete tree over its run of faces. The children of cluster n are
   4n + 1 to 4n + 4, and each has a quarter of the run. */
#include "geometry/ray.h"
#include "query/trees/surface.h"

enum { LEAF_FACES = 16 };
#define FAR_RADII 2.0 /* a cluster is far from points beyond this many times its radius */

typedef struct {
    const vn_vec3 *vertices;
    const vn_shell_face *faces;
    vn_cluster *clusters;
} shell_view;

static shell_view view_of(const vn_surface *surface, const vn_shell *shell)
{
    return (shell_view){surface->vertices.items, surface->sides.shell_faces.items + shell->first,
                        surface->sides.clusters + shell->first_cluster};
}

static void corners_of(const shell_view *shell, size_t face, vn_vec3 about, vn_vec3 corners[3])
{
    for (int i = 0; i < 3; i++)
        corners[i] = vn_sub(shell->vertices[shell->faces[face].corners[i]], about);
}

static size_t quarter_of(size_t first, size_t end, size_t quarter)
{
    return first + (end - first) * quarter / 4;
}

static size_t cluster_count(size_t faces)
{
    size_t count = 1;
    for (; faces > LEAF_FACES; faces = vn_divide_up(faces, 4))
        count = 4 * count + 1;
    return count;
}

/* What a cluster is built from, and its parent in turn. */
typedef struct {
    vn_box box;
    vn_vec3 normal, position; /* `position` is weighted by `area` */
    double area;
} cluster_sums;

static void add_sums(cluster_sums *sums, cluster_sums more)
{
    vn_box_join(&sums->box, more.box);
    sums->normal = vn_add(sums->normal, more.normal);
    sums->position = vn_add(sums->position, more.position);
    sums->area += more.area;
}

static cluster_sums build_cluster(const shell_view *shell, size_t number, size_t first, size_t end)
{
    cluster_sums sums = {.box = vn_empty_box()};
    bool leaf = end - first <= LEAF_FACES;
    for (size_t face = first; leaf && face < end; face++) {
        vn_vec3 corners[3];
        corners_of(shell, face, vn_splat(0), corners);
        vn_vec3 normal = vn_triangle_normal(corners);
        double area = vn_length(normal);
        add_sums(&sums, (cluster_sums){vn_triangle_box(corners), normal,
                                       vn_scale(vn_triangle_centre(corners), area), area});
    }
    for (size_t i = 0; !leaf && i < 4; i++)
        add_sums(&sums, build_cluster(shell, 4 * number + 1 + i, quarter_of(first, end, i),
                                      quarter_of(first, end, i + 1)));
    vn_vec3 middle = vn_box_centre(sums.box);
    vn_vec3 centre = sums.area > 0 ? vn_scale(sums.position, 1 / sums.area) : middle;
    vn_vec3 farthest = vn_along(vn_abs(vn_sub(centre, middle)), vn_box_size(sums.box), 0.5);
    shell->clusters[number] = (vn_cluster){centre, sums.normal, vn_length(farthest)};
    return sums;
}

/* Puts each shell's faces in the order of the surface's tree, so that a run of them is compact.
   The places in shell_faces that hold one face are chained, each stored as one more. */
static bool order_faces(vn_surface *surface)
{
    const vn_allocator *mem = &surface->host.mem;
    vn_sides *sides = &surface->sides;
    size_t count = sides->shell_faces.count;
    struct {
        uint32_t shell, next;
    } *links = NULL;
    uint32_t *heads = NULL;
    vn_shell_face *ordered = NULL;
    bool ok = vn_new(mem, links, count) && vn_new(mem, heads, surface->faces.count) &&
              vn_new(mem, ordered, count);
    for (uint32_t number = 0; ok && number < sides->shells.count; number++) {
        vn_shell *shell = &sides->shells.items[number];
        for (size_t at = shell->first; at < shell->first + shell->count; at++) {
            uint32_t *head = &heads[sides->shell_faces.items[at].face];
            links[at].shell = number;
            links[at].next = *head;
            *head = (uint32_t)at + 1;
        }
        shell->count = 0;
    }
    for (size_t place = 0; ok && place < surface->faces.count; place++) {
        for (uint32_t at = heads[surface->tree.items[place]]; at; at = links[at - 1].next) {
            vn_shell *shell = &sides->shells.items[links[at - 1].shell];
            ordered[shell->first + shell->count++] = sides->shell_faces.items[at - 1];
        }
    }
    if (ok)
        memcpy(sides->shell_faces.items, ordered, count * sizeof *ordered);
    vn_free(mem, links);
    vn_free(mem, heads);
    vn_free(mem, ordered);
    return ok;
}

bool vn_cluster_shells(vn_surface *surface)
{
    vn_sides *sides = &surface->sides;
    size_t total = 0;
    for (size_t i = 0; i < sides->shells.count; i++) {
        sides->shells.items[i].first_cluster = total;
        total += cluster_count(sides->shells.items[i].count);
    }
    bool all_are_leaves = total == sides->shells.count;
    if (!vn_new(&surface->host.mem, sides->clusters, total) ||
        !(all_are_leaves || order_faces(surface)))
        return false;
    for (size_t i = 0; i < sides->shells.count; i++) {
        vn_shell *shell = &sides->shells.items[i];
        shell_view view = view_of(surface, shell);
        shell->box = build_cluster(&view, 0, 0, shell->count).box;
    }
    return true;
}

/* Van Oosterom and Strackee (1983). Corners are about the point. */
static double solid_angle(const vn_vec3 corners[3])
{
    vn_vec3 a = corners[0], b = corners[1], c = corners[2];
    double length_a = vn_length(a), length_b = vn_length(b), length_c = vn_length(c);
    double spread = length_a * length_b * length_c + vn_dot(a, b) * length_c +
                    vn_dot(b, c) * length_a + vn_dot(c, a) * length_b;
    return 2 * atan2(vn_dot(a, vn_triangle_normal(corners)), spread);
}

static double cluster_angle(const shell_view *shell, size_t number, size_t first, size_t end,
                            vn_vec3 point)
{
    const vn_cluster *cluster = &shell->clusters[number];
    vn_vec3 toward = vn_sub(cluster->centre, point);
    double distance = vn_length(toward), angle = 0;
    if (distance > FAR_RADII * cluster->radius)
        return vn_dot(toward, cluster->normal) / (2 * distance * distance * distance);
    bool leaf = end - first <= LEAF_FACES;
    for (size_t face = first; leaf && face < end; face++) {
        vn_vec3 corners[3];
        corners_of(shell, face, point, corners);
        angle += solid_angle(corners);
    }
    for (size_t i = 0; !leaf && i < 4; i++)
        angle += cluster_angle(shell, 4 * number + 1 + i, quarter_of(first, end, i),
                               quarter_of(first, end, i + 1), point);
    return angle;
}

/* How many more times a ray straight up leaves the shell than it enters. NaN if it passes so near
   an edge that a face might count twice. */
static double cluster_crossings(const shell_view *shell, size_t number, size_t first, size_t end,
                                vn_vec3 point)
{
    const vn_shear upward = {{0, 1, 2}, {{0, 0, 1}}};
    const vn_cluster *cluster = &shell->clusters[number];
    vn_vec3 toward = vn_sub(cluster->centre, point);
    toward.z = vn_min(toward.z, 0);
    if (vn_length(toward) > cluster->radius + VN_TIE)
        return 0;
    double crossings = 0;
    bool leaf = end - first <= LEAF_FACES;
    for (size_t face = first; leaf && face < end; face++) {
        vn_vec3 corners[3];
        vn_meeting met;
        corners_of(shell, face, point, corners);
        if (!vn_ray_meets(&upward, corners, &met) || met.t < 0)
            continue;
        if (vn_min(met.weights.x, vn_min(met.weights.y, met.weights.z)) < 1e-9)
            return NAN;
        crossings += vn_triangle_normal(corners).z > 0 ? 1 : -1;
    }
    for (size_t i = 0; !leaf && i < 4; i++)
        crossings += cluster_crossings(shell, 4 * number + 1 + i, quarter_of(first, end, i),
                                       quarter_of(first, end, i + 1), point);
    return crossings;
}

bool vn_shell_holds(const vn_surface *surface, const vn_shell *shell, vn_vec3 point)
{
    if (!vn_box_holds(shell->box, point))
        return false;
    shell_view view = view_of(surface, shell);
    double winding = shell->closed ? cluster_crossings(&view, 0, 0, shell->count, point) : NAN;
    if (isnan(winding))
        winding = cluster_angle(&view, 0, 0, shell->count, point) / (4 * VN_PI);
    return fabs(winding) > 0.5;
}
