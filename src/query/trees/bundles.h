/* Neighbouring rays that walk a surface's tree together (Wald, Boulos and Shirley, 2007).

   A node is tested once for the whole bundle, by intervals that hold every origin and direction. At
   a leaf each ray is tested against its box, and those that meet it against its four triangles at
   once. That only drops triangles which vn_ray_meets would drop, and it decides on the rest, so a
   ray's answer is the same as if it had been cast alone. */
#ifndef VN_QUERY_BUNDLES_H
#define VN_QUERY_BUNDLES_H

#include "query/trees/surface.h"

enum { VN_BUNDLE_RAYS = 16 };

typedef struct {
    vn_vec3 from, direction; /* the second has unit length */
    double distance;         /* to its hit, and at first the limit */
    uint32_t face;           /* VN_NONE until it hits one */
} vn_cast_ray;

void vn_cast_alone(const vn_surface *surface, vn_cast_ray *ray);
/* False if they spread too widely to gain by it. Each must then still be cast alone. */
bool vn_cast_bundle(const vn_surface *surface, vn_cast_ray rays[VN_BUNDLE_RAYS]);

#endif
