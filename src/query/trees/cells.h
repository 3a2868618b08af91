/* Putting queries in a rough spatial order, so that neighbours share their part of a tree. */
#ifndef VN_QUERY_CELLS_H
#define VN_QUERY_CELLS_H

#include "base/vec.h"

#include <stdint.h>

enum { VN_CELL_BITS = 19 };

static inline size_t vn_order_room(size_t count)
{
    return 2 * count + (1 << VN_CELL_BITS) + 1;
}

/* Lists the points' indices at the start of `order`, which has vn_order_room. Only what lies within
   `bounds` is told apart. */
void vn_order_by_cell(const vn_vec3 *points, size_t count, vn_box bounds, uint32_t *order);

#endif
