/* What the steps of verify share. */
#ifndef VN_WORKFLOW_JOBS_VERIFY_H
#define VN_WORKFLOW_JOBS_VERIFY_H

#include "workflow/jobs/deviate/deviate.h"

#include <vernier/verify.h>

enum { VN_STATUS_COUNT = VN_UNSEEN + 1 };

/* An element, with what the outputs say of it. The job's memory holds all that it points to. */
typedef struct {
    size_t index; /* of its finding */
    vn_finding finding;
    const char *name, *guid, *class, *storey; /* "" where it has none */
    double level;                             /* of its storey, to order those by */
    /* Of an element that needs attention, once views are taken. */
    vn_finding_view view;
    const void *snapshot; /* a PNG file; or NULL */
    size_t snapshot_size;
} vn_verified;

typedef struct vn_verifying {
    vn_verification *verification;
    vn_verified *elements;
    size_t count, counts[VN_STATUS_COUNT];
    /* Those that are missing, and then those that are displaced, the farthest first. */
    vn_verified **flagged;
    size_t flagged_count;
    double tolerance, search;
    vn_picture overview; /* without pixels if it was not drawn */
} vn_verifying;

/* views.c */
vn_status vn_draw_overview(vn_job *job);
/* The overview too, for a report. If the GPU fails, there are only no pictures. */
vn_status vn_take_views(vn_job *job);
vn_status vn_write_topics(vn_job *job);
/* Whole sentences on what was found, with nothing of the user's own text. */
void vn_describe_finding(const vn_job *job, const vn_finding *finding, vn_buffer *out);

/* report.c */
vn_status vn_write_verification_report(vn_job *job);

#endif
