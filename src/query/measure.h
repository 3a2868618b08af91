/* A measurement's overlay, apart from any scene. */
#ifndef VN_QUERY_MEASURE_H
#define VN_QUERY_MEASURE_H

#include "scene/model.h"

/* The caller frees `*out`, on failure too. */
VN_SHARED vn_status vn_measurement_model(const vn_host *host, const vn_pos *points, size_t count,
                                         vn_model_data **out, vn_error *err);

#endif
