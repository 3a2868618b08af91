/* What the files of `contour` share. */
#ifndef VN_WORKFLOW_JOBS_CONTOUR_H
#define VN_WORKFLOW_JOBS_CONTOUR_H

#include "workflow/jobs/terrain.h"

/* plan.c: as `output`. */
vn_status vn_save_contour_plan(vn_job *job, const vn_contour_options *how);

/* scene_lines.c: as a model called "contours". */
vn_status vn_job_add_contours(vn_job *job, const vn_contour_options *how);

#endif
