/* What deviate shares with its report, with verify, and with render's heat map. */
#ifndef VN_WORKFLOW_JOBS_DEVIATE_H
#define VN_WORKFLOW_JOBS_DEVIATE_H

#include "workflow/jobs/terrain.h"

enum { VN_PICTURE_POINTS = 4000000 }; /* the most that are kept for a heat map */

/* scans.c: loads the references, and streams the scan's tiles into job->deviation. `output` may be
   NULL. */
vn_status vn_job_measure_scans(vn_job *job, const char *output, bool for_picture);

/* Refuses inputs and class filters that make no sense. */
vn_status vn_job_require_scans(vn_job *job);
/* The class filter and the unit. */
vn_scan_options vn_job_scan_options(const vn_job *job);
/* For deviations on paper: millimetres, unless `out_unit` is given. */
const vn_unit_system *vn_deviation_units(const vn_job *job);

/* Adds the heat map to the scene, and gives the metres at the ends of its legend. */
vn_status vn_job_add_heat_map(vn_job *job, double *range);

/* change.c: with a cloud as the reference, which has been loaded. `output` may be NULL. */
vn_status vn_job_compare_clouds(vn_job *job, const vn_survey *reference, const char *output);

/* deviate.c */
typedef enum { VN_PASSES, VN_FAILS, VN_NOT_COVERED } vn_verdict;

/* Judges job->deviation, puts its figures, and writes the report and the partial result. */
vn_status vn_job_conclude_deviation(vn_job *job);
/* Index 0 is the whole. */
vn_status vn_job_statistics(vn_job *job, size_t index, vn_deviation_statistics *out);
/* The share of an object's points that must be within the tolerance. */
double vn_job_passing_share(const vn_job *job);
vn_verdict vn_job_verdict(const vn_job *job, const vn_deviation_statistics *object);
/* "pass", "fail" or "not covered". */
const char *vn_verdict_name(vn_verdict verdict);

/* report.c */
vn_status vn_write_deviation_report(vn_job *job);

#endif
