#include "geo/geo.h"

#include <proj.h>
#include <stdio.h>

bool vn_geo_unit(unsigned epsg, double *metres)
{
    PJ_CONTEXT *context = proj_context_create();
    if (!context)
        return false;
    proj_log_level(context, PJ_LOG_NONE);
    proj_context_set_enable_network(context, 0);
    char code[16];
    snprintf(code, sizeof code, "%u", epsg);
    PJ *crs = proj_create_from_database(context, "EPSG", code, PJ_CATEGORY_CRS, 0, NULL);
    PJ *axes = crs ? proj_crs_get_coordinate_system(context, crs) : NULL;
    bool known =
        axes && proj_cs_get_axis_info(context, axes, 0, NULL, NULL, NULL, metres, NULL, NULL, NULL);
    if (known && proj_cs_get_type(context, axes) == PJ_CS_TYPE_ELLIPSOIDAL)
        *metres = 0;
    proj_destroy(axes);
    proj_destroy(crs);
    proj_context_destroy(context);
    return known;
}
