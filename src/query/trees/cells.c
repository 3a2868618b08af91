/* A counting sort by the cells of a coarse Z curve. The curve is laid over a sample of the points,
   so that it is fine where they are. */
#include "query/trees/cells.h"

enum { AXIS_BITS = 11, FEWEST_TO_SORT = 256, SAMPLE_STRIDE = 61 };

/* A coarse Z curve over a box: each bit halves whichever side is then the longest. */
typedef struct {
    vn_vec3 scale;                     /* cells for each metre */
    uint32_t last[3];                  /* cell along each axis */
    uint32_t codes[3][1 << AXIS_BITS]; /* the bits that each cell along an axis has in the curve */
} cell_grid;

static void lay_cells(vn_box box, cell_grid *grid)
{
    vn_vec3 size = vn_box_size(box), left = size;
    int bits[3] = {0}, axes[VN_CELL_BITS];
    for (int bit = 0; bit < VN_CELL_BITS; bit++) {
        int axis = left.x >= left.y && left.x >= left.z ? 0 : left.y >= left.z ? 1 : 2;
        axes[bit] = axis;
        bits[axis]++;
        left.at[axis] = bits[axis] < AXIS_BITS ? left.at[axis] / 2 : -1; /* -1: it has no more */
    }
    *grid = (cell_grid){0};
    for (int axis = 0; axis < 3; axis++) {
        grid->last[axis] = (1U << bits[axis]) - 1;
        grid->scale.at[axis] = (grid->last[axis] + 1) / vn_max(size.at[axis], 1e-9);
    }
    for (int bit = 0; bit < VN_CELL_BITS; bit++) {
        int axis = axes[bit];
        bits[axis]--; /* an axis gives its highest bit first */
        for (unsigned cell = 0; cell < 1 << AXIS_BITS; cell++)
            grid->codes[axis][cell] |= (cell >> bits[axis] & 1) << (VN_CELL_BITS - 1 - bit);
    }
}

void vn_order_by_cell(const vn_vec3 *points, size_t count, vn_box bounds, uint32_t *order)
{
    if (count < FEWEST_TO_SORT) { /* counting through all cells would cost more than it saves */
        for (uint32_t i = 0; i < count; i++)
            order[i] = i;
        return;
    }
    vn_box box = vn_empty_box();
    for (size_t i = 0; i < count; i += SAMPLE_STRIDE)
        vn_box_add(&box, points[i]);
    for (int axis = 0; axis < 3; axis++) {
        box.min.at[axis] = vn_clamp(box.min.at[axis], bounds.min.at[axis], bounds.max.at[axis]);
        box.max.at[axis] = vn_clamp(box.max.at[axis], bounds.min.at[axis], bounds.max.at[axis]);
    }
    cell_grid grid;
    lay_cells(box, &grid);
    uint32_t *cells = order + count, *starts = cells + count;
    memset(starts, 0, sizeof *starts * ((1 << VN_CELL_BITS) + 1));
    for (size_t i = 0; i < count; i++) {
        vn_vec3 at = vn_mul(vn_sub(points[i], box.min), grid.scale);
        cells[i] = 0;
        for (int axis = 0; axis < 3; axis++)
            cells[i] |= grid.codes[axis][(int)vn_clamp(at.at[axis], 0, grid.last[axis])];
        starts[cells[i] + 1]++;
    }
    for (size_t cell = 0; cell < 1 << VN_CELL_BITS; cell++)
        starts[cell + 1] += starts[cell];
    for (uint32_t i = 0; i < count; i++)
        order[starts[cells[i]]++] = i;
}
