/* What the files of `volume` share. */
#ifndef VN_WORKFLOW_JOBS_VOLUME_H
#define VN_WORKFLOW_JOBS_VOLUME_H

#include "workflow/jobs/terrain.h"
#include "workflow/paper/report.h"

/* rows.c: "adjusted", "regions" and "stations", where they are asked for. */
vn_status vn_put_volume_rows(vn_job *job, const vn_volumes *total);

/* scene_lines.c: the one boundary that `corner` gives, in a model called "boundary". */
vn_status vn_job_add_boundary(vn_job *job, vn_object_list *boundaries);

/* ---- report.c ---- */

typedef struct vn_measured_volumes {
    vn_volumes total; /* with its map */
    const vn_survey *existing, *design;
    vn_object alignment;
    double level; /* of a level base */
} vn_measured_volumes;

vn_status vn_write_volume_report(vn_job *job, const vn_measured_volumes *measured);
/* False past the last one. */
bool vn_get_volume_region(const vn_job *job, size_t index, vn_region_volumes *out);
bool vn_get_volume_station(const vn_job *job, size_t index, vn_station_volumes *out);

/* ---- figures.c: each is a section of the report ---- */

vn_status vn_report_volume_plan(vn_report *report, const vn_volumes *total, vn_object alignment);
vn_status vn_report_mass_haul(vn_report *report);

#endif
