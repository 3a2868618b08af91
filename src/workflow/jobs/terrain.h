/* What the jobs on terrain share: reading clouds of any size, boundaries and breaklines, and making
   a surface of them. */
#ifndef VN_WORKFLOW_JOBS_TERRAIN_H
#define VN_WORKFLOW_JOBS_TERRAIN_H

#include "workflow/job.h"

#include <vernier/terrain.h>

#define VN_TIN_OPTIONS "classes exclude_classes ground max_edge max_error max_points"

/* In the job's memory. */
typedef struct {
    const vn_object *items;
    size_t count;
} vn_object_list;

/* The ground of one survey. */
typedef struct {
    const char *source;             /* for messages */
    size_t first_input, end_input;  /* those among them that are large are not loaded */
    size_t first_model, end_model;  /* that have been loaded */
    vn_object_list objects;         /* that were chosen among those */
    bool has_triangles, has_points; /* among those objects */
    bool has_lines, has_large_files;

    /* Once it has been triangulated: */
    vn_tin_info tin;
    vn_cloud_info cloud;
    vn_ground_info ground;
} vn_survey;

/* Loads those inputs, but for large clouds, which are streamed when they are needed. */
vn_status vn_job_load_survey(vn_job *job, size_t first_input, size_t end_input, vn_survey *out);
/* As vn_job_share_system, also where the reference is the survey's first input and is large. */
vn_status vn_job_share_survey_system(vn_job *job, const vn_survey *survey, vn_model reference);
/* Its visible objects, or those that have the name or are in a model that has. */
vn_status vn_job_choose_objects(vn_job *job, vn_survey *survey, const char *name);
/* Names each visible cloud that the job has loaded beside surfaces, among the models before `end`.
   `reason` says why only the surfaces count. */
vn_status vn_job_warn_of_unused_clouds(vn_job *job, size_t end, const char *reason);
#define VN_AMONG_REFERENCES                                                                        \
    "it stands among the references; with `reference` for those, every input is a scan"
/* The visible objects of the files, in which a table holds corners in order. */
vn_status vn_job_load_lines(vn_job *job, const vn_name_list *files, vn_object_list *out);

/* With the class filter. It takes the place of job->clouds[slot]. */
vn_status vn_job_create_cloud(vn_job *job, size_t slot, vn_cloud_options options);
/* Streams an input into that cloud. `*model` is what joins the scene, and `rest` has those of its
   objects that could not be streamed. */
vn_status vn_job_stream_input(vn_job *job, size_t input, vn_cloud *cloud, vn_model *model,
                              vn_survey *rest);
/* Makes a TIN of the survey, which then is its one object. Of `lines`, only the breaklines and the
   boundaries are read. Points far from `near` go first if there are more than `usual_points`. */
vn_status vn_job_triangulate(vn_job *job, vn_survey *survey, vn_tin_options lines,
                             vn_object_list near, uint64_t usual_points);
/* All inputs as one survey, with `breaklines` and `boundary`. Unless it must `always` be made anew,
   a surface that no option changes stays as it is. */
vn_status vn_job_make_surface(vn_job *job, bool always, vn_survey *out);
/* What became of its points. */
void vn_put_points(vn_job *job, const char *key, const vn_survey *survey);

/* scene_lines.c: removes from a host's scene what an earlier job added under that name. */
void vn_job_remove_lines(vn_job *job, const char *name);

enum { VN_USUAL_POINTS = 3000000 };

#endif
