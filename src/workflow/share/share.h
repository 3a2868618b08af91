/* What the steps of share have in common. web/viewer/share.ts describes what a page holds. */
#ifndef VN_WORKFLOW_SHARE_SHARE_H
#define VN_WORKFLOW_SHARE_SHARE_H

#include "workflow/job.h"

#include <vernier/pack.h>

typedef struct {
    vn_job *job;
    vn_buffer viewer;        /* the web build's page */
    size_t mark_at;          /* where in it the scene goes */
    vn_buffer files;         /* the manifest's entries so far, as JSON */
    const char *figures_key; /* of the manifest; NULL: there are none */
    vn_buffer figures;       /* the JSON of deviate or verify */
    vn_time start, stop;     /* as the options give them */
    vn_sampling sampling;
} vn_sharing;

/* ---- share.c ---- */

/* With all but the destination. */
vn_pack_options vn_share_pack_options(vn_sharing *sharing);

/* ---- viewer.c ---- */

vn_status vn_read_viewer(vn_sharing *sharing);
/* Adds all that follows the page's own files: the manifest, and the rest of the viewer. */
void vn_add_page_ending(const vn_sharing *sharing, vn_buffer *page);

/* ---- page.c and folder.c. Each puts "outputs" and "bytes". ---- */

enum { VN_MOST_POINTS_IN_PAGE = 16000000 };

vn_status vn_share_page(vn_sharing *sharing);
/* Refuses a folder that cannot be replaced. It is called before the work, and again after it. */
vn_status vn_check_folder(vn_job *job);
vn_status vn_share_folder(vn_sharing *sharing);

#endif
