/* A star that bodies cover: its corona, and the last bead of its disc. */
#ifndef VN_GPU_CORONA_H
#define VN_GPU_CORONA_H

#include "gpu/passes/marks.h"

/* For a lit picture: marks the bead, if there is one. Returns the share of its usual glare that the
   star keeps. */
double vn_mark_bead(const vn_renderer *renderer, const vn_seen *star, vn_marks *marks);

#endif
