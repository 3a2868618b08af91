/* vernier::geo, the module that holds PROJ. It is loaded on demand and never uses the network. */
#ifndef VN_GEO_GEO_H
#define VN_GEO_GEO_H

#include <vernier/status.h>

/* The unit of an EPSG coordinate system's first axis, in metres; 0 for an angle. False if the code
   is unknown. */
typedef bool vn_geo_unit_function(unsigned epsg, double *metres);
VN_API vn_geo_unit_function vn_geo_unit;

#endif
