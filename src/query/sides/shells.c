/* Indexing the shells, and telling cavities from solids. A cavity lies wholly within a solid of its
   object and is wound against it. A shell within a cavity is a solid again, however it is wound. */
#include "base/sort.h"
#include "query/trees/surface.h"
#include "query/trees/walk.h"

enum { PROBED_FACES = 16 };

static vn_box shell_box(const void *sides, size_t shell)
{
    return ((const vn_sides *)sides)->shells.items[shell].box;
}

static double size_of(const vn_shell *shell)
{
    vn_vec3 size = vn_box_size(shell->box);
    return size.x + size.y + size.z;
}

static bool lies_within(const vn_surface *surface, const vn_shell *inner, const vn_shell *outer)
{
    for (int axis = 0; axis < 3; axis++)
        if (inner->box.min.at[axis] < outer->box.min.at[axis] - VN_TIE ||
            inner->box.max.at[axis] > outer->box.max.at[axis] + VN_TIE)
            return false;
    size_t stride = vn_divide_up(inner->count, PROBED_FACES);
    for (size_t i = 0; i < inner->count; i += stride) {
        vn_vec3 corners[3];
        const uint32_t *wound = surface->sides.shell_faces.items[inner->first + i].corners;
        for (int corner = 0; corner < 3; corner++)
            corners[corner] = surface->vertices.items[wound[corner]];
        /* A little outside the face, so that a shell which shares faces with the outer one is not
           within. One that touches it only at points or along edges is. */
        vn_vec3 outward = vn_unit(vn_triangle_normal(corners));
        if (!vn_shell_holds(surface, outer, vn_along(vn_triangle_centre(corners), outward, VN_TIE)))
            return false;
    }
    return true;
}

/* The smallest shell of the same object that it lies within, or VN_NONE. */
static uint32_t find_outer(const vn_surface *surface, const vn_shell *inner)
{
    const vn_sides *sides = &surface->sides;
    uint32_t found = VN_NONE;
    double least_size = INFINITY;
    vn_vec3 middle = vn_box_centre(inner->box);
    vn_walk walk;
    vn_walk_around(&walk, &sides->shell_tree, (vn_box){middle, middle});
    while (vn_walk_near(&walk, 0)) {
        VN_EACH_IN_LEAF (place, walk) {
            uint32_t number = sides->shell_tree.items[place];
            const vn_shell *outer = &sides->shells.items[number];
            double size = size_of(outer);
            /* Of a shell and its reversed copy, the one that is wound outward counts. */
            bool better = size < least_size || (size == least_size && outer->outward.net > 0);
            bool is_kin = outer != inner && outer->object == inner->object;
            if (better && is_kin && lies_within(surface, inner, outer)) {
                found = number;
                least_size = size;
            }
        }
    }
    return found;
}

/* A solid counts as inside out only if nearly all of it is. Where a file writes both sides of every
   face, shells alternate. */
static bool is_wound_against(const vn_shell *inner, const vn_shell *outer)
{
    if (!inner->outward.voters && !outer->outward.voters)
        return true;
    bool inside_out = outer->outward.net < -outer->outward.voters / 2;
    return inside_out ? inner->outward.net > 0 : inner->outward.net < 0;
}

/* The positive side of a cavity's faces is the one within it. */
static void turn_inward(vn_surface *surface, const vn_shell *cavity)
{
    for (size_t i = 0; i < cavity->count; i++) {
        const vn_shell_face *wound = &surface->sides.shell_faces.items[cavity->first + i];
        surface->faces.items[wound->face] =
            (vn_face){{wound->corners[0], wound->corners[2], wound->corners[1]}, cavity->object};
    }
}

typedef struct {
    double size;
    uint32_t shell;
} sized_shell;

static int larger_first(const void *a, const void *b)
{
    const sized_shell *x = a, *y = b;
    return x->size != y->size ? VN_COMPARE(y->size, x->size) : VN_COMPARE(x->shell, y->shell);
}

/* From the largest down, so that what lies around a shell is decided before it. */
static void find_cavities(vn_surface *surface, const bool *doubtful, sized_shell *order)
{
    vn_shell *shells = surface->sides.shells.items;
    size_t count = 0;
    for (uint32_t i = 0; i < surface->sides.shells.count; i++)
        if (doubtful[shells[i].object])
            order[count++] = (sized_shell){size_of(&shells[i]), i};
    qsort(order, count, sizeof *order, larger_first);
    for (size_t i = 0; i < count; i++) {
        vn_shell *inner = &shells[order[i].shell];
        uint32_t outer = find_outer(surface, inner);
        bool within_solid = outer != VN_NONE && shells[outer].outer == VN_NONE;
        if (within_solid && is_wound_against(inner, &shells[outer])) {
            inner->outer = outer;
            surface->objects.items[inner->object].hollow = true;
            turn_inward(surface, inner);
        }
    }
}

vn_status vn_surface_index_shells(vn_surface *surface, vn_error *err)
{
    const vn_allocator *mem = &surface->host.mem;
    vn_sides *sides = &surface->sides;
    if (!sides->shells.count)
        return VN_OK;
    if (!vn_cluster_shells(surface))
        return vn_fail_memory(err);
    VN_TRY(vn_bvh_build(&surface->host, sides->shells.count, surface->bounds, shell_box, sides,
                        NULL, &sides->shell_tree, err));
    bool *doubtful = NULL; /* by object: whether it may have a cavity */
    sized_shell *order = NULL;
    bool ok =
        vn_new(mem, doubtful, surface->objects.count) && vn_new(mem, order, sides->shells.count);
    for (size_t i = 0; ok && i < sides->shells.count; i++) {
        const vn_shell *shell = &sides->shells.items[i];
        doubtful[shell->object] |=
            shell->outward.net <= 0 && surface->objects.items[shell->object].shell_count > 1;
    }
    if (ok)
        find_cavities(surface, doubtful, order);
    vn_free(mem, doubtful);
    vn_free(mem, order);
    return ok ? VN_OK : vn_fail_memory(err);
}

void vn_sides_free(const vn_allocator *mem, vn_sides *sides)
{
    const void *blocks[] = {sides->fan_starts,   sides->fans,         sides->sheet_of,
                            sides->sheets.items, sides->shells.items, sides->shell_faces.items,
                            sides->clusters};
    for (size_t i = 0; i < VN_COUNT(blocks); i++)
        vn_free(mem, blocks[i]);
    vn_bvh_free(mem, &sides->shell_tree);
}
