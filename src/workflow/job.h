/* One run of a job, and the steps that jobs share. A job is a function in jobs/ with a row in
   catalogue.c: it checks its settings, takes such steps, and puts its result. Steps report a
   failure in job->err. */
#ifndef VN_WORKFLOW_JOB_H
#define VN_WORKFLOW_JOB_H

#include "base/map.h"
#include "workflow/result.h"
#include "workflow/settings.h"

#include <vernier/workflow.h>

typedef vn_status vn_job_step(vn_job *job);

/* What an output can be written as. */
typedef struct {
    const char *extensions; /* with spaces between them */
    const char *titles;     /* the same for a message */
    bool has_no_default;    /* no other name will do, not even one that names no format */
} vn_output_formats;

#define VN_DRAWING_FORMATS {"svg dxf pdf", ".svg, .dxf or .pdf", .has_no_default = true}
#define VN_PICTURE_FORMATS {"png jpg jpeg", ".png or .jpg"}

typedef struct {
    const char *name, *summary;
    vn_job_step *run;
    unsigned options;                 /* VN_OPTIONS_ bits */
    size_t least_inputs, most_inputs; /* references count too */
    size_t least_beside_scene;        /* the inputs that it needs even with a host's scene */
    vn_output_formats output;         /* of the option of that name */
    bool measures;                    /* it calls vn_job_share_system */
} vn_job_kind;

struct vn_job {
    const vn_job_kind *kind;
    vn_job_host host;
    vn_job_settings settings;
    struct vn_job_block *blocks;    /* of vn_job_memory */
    const char *activity, *subject; /* what progress is being made on */

    bool started;
    vn_job_step *next; /* a step that gives VN_PENDING sets this to where the job goes on */
    vn_job_outcome outcome;
    bool misused, check_failed, options_judged;
    vn_error err;
    vn_result out;

    vn_scene *scene;
    bool owns_scene;
    size_t lent_models;       /* that the host's scene came with */
    size_t scan_count;        /* of a deviation: the first inputs, which the references follow */
    uint64_t memory_share;    /* bytes for each streamed cloud; 0: no limit */
    uint64_t cloud_limit;     /* a further limit for LAS, LAZ and E57 alone; 0: none */
    vn_load_result file_pose; /* from the last scene file that has one */
    bool has_time;            /* a scene file or `time` set it */
    double true_sun[3];       /* over a georeferenced site; zero: not known */
    vn_map model_numbers;     /* by model id, as vn_put_source gives them */
    vn_map input_files;       /* the identities of the inputs that are files */

    vn_device *device;
    struct vn_device_opening *opening; /* of that device, while the inputs load */
    vn_renderer *renderer;
    vn_draw_options draw;
    vn_pick *pick;
    vn_job_step *after_pick;

    struct vn_cloud *clouds[2];       /* jobs/terrain.h */
    struct vn_earthworks *earthworks; /* of a volume with boundaries, a base or stations */
    bool compares_clouds;
    const char *change_method;                  /* of that comparison, for the report */
    const struct vn_measured_volumes *measured; /* while a volume report is written */

    vn_deviation *deviation;
    vn_verification *verification;  /* of a `verify` that has succeeded */
    struct vn_verifying *verifying; /* jobs/verify/verify.h */
    vn_model scan; /* the first tile; all come after the references, but count as model 0 */
    struct {
        size_t objects[3]; /* how many have each vn_verdict */
        bool passed;       /* of the whole, whether it is checked or not */
    } verdicts;
};

/* ---- catalogue.c and options.c ---- */

vn_job_step vn_run_load, vn_run_info, vn_run_objects, vn_run_render, vn_run_pick, vn_run_select,
    vn_run_measure, vn_run_deviate, vn_run_verify, vn_run_merge, vn_run_register, vn_run_volume,
    vn_run_station, vn_run_section, vn_run_fly, vn_run_locate, vn_run_events, vn_run_share,
    vn_run_view, vn_run_witness, vn_run_surface, vn_run_contour;

vn_status vn_find_job_kind(const char *name, const vn_job_kind **out, vn_error *err);
/* Whether the option was given. */
bool vn_job_has(const vn_job *job, const char *name);
void vn_job_free_settings(vn_job *job);

/* ---- job.c ---- */

/* Fails as bad usage. */
#define vn_job_misuse(job, ...)                                                                    \
    ((job)->misused = true, vn_fail_as(&(job)->err, VN_BAD_ARGUMENT, "bad_usage", __VA_ARGS__))
vn_status vn_job_warn(vn_job *job, const char *code, const char *format, ...) VN_PRINTF(3);
/* For a message whose option is not a literal in its format. `err` may be NULL. */
void vn_blame_option(vn_error *err, const char *option);
/* Zeroed, and freed with the job. NULL sets the error. */
void *vn_job_memory(vn_job *job, size_t count, size_t size);
/* Begins a stage. The strings must last until the next one. */
vn_progress vn_job_progress(vn_job *job, const char *activity, const char *subject);

typedef struct {
    char text[2 * sizeof(vn_error)];
} vn_wording;

vn_wording vn_job_reword(const vn_job *job, const char *message);

/* Text does not repeat a long list that goes to a file. */
static inline bool vn_job_lists_all(const vn_job *job)
{
    return job->out.json || !job->settings.output;
}

static inline bool vn_job_is_scan(const vn_job *job, vn_model model)
{
    return job->scan.id && model.id >= job->scan.id;
}

/* ---- files.c ---- */

/* Without its folder. */
const char *vn_file_name(const char *path);
/* What follows its last dot, or "". */
const char *vn_name_extension(const char *path);
/* `extension` has no dot. The letter case plays no part. */
bool vn_name_ends_in(const char *path, const char *extension);
/* The caller hands it to a function that takes a source, or else releases it. */
vn_status vn_job_open_source(vn_job *job, const char *name, vn_source *out);
/* Once the inputs are in. Idle options are judged first, so that under `strict` nothing is written.
 */
vn_status vn_job_open_sink(vn_job *job, const char *name, vn_sink *out);
/* For an output that is written while inputs are still being read. */
vn_status vn_job_open_early_sink(vn_job *job, const char *name, vn_sink *out);
/* Refuses an output that is an input, or a file that one refers to. NULL passes. */
vn_status vn_job_protect_inputs(vn_job *job, const char *output);

/* ---- outputs.c and no_effect.c ---- */

/* Whether one of the words between spaces is this one, in any letter case. */
bool vn_lists_word(const char *list, const char *word);
vn_status vn_job_check_outputs(vn_job *job);
/* Only the first call does anything. All inputs must be in by then. */
vn_status vn_job_warn_of_idle_options(vn_job *job);
/* Warns of each of the options between spaces that was given. */
vn_status vn_job_warn_idle(vn_job *job, const char *options, const char *reason);

/* ---- inputs.c ---- */

/* Puts the references after the other inputs, checks their number, and shares out the memory. */
vn_status vn_job_plan_inputs(vn_job *job);
/* For messages. Past the last input it is "the scene". */
const char *vn_job_input_name(const vn_job *job, size_t index);
vn_load_options vn_job_load_options(vn_job *job, const char *name);
/* `first`, which may be NULL, receives the file's first model. */
vn_status vn_job_load(vn_job *job, const char *name, vn_model *first);
/* Loads the inputs from that one on, and then isolates, hides and highlights. */
vn_status vn_job_load_inputs(vn_job *job, size_t first);

/* Brings the scene into the coordinate system of `reference`, or if that has none, of the first
   model that has one. A job that works with heights or in plan `needs_up`. */
vn_status vn_job_share_system(vn_job *job, vn_model reference, bool needs_up);
/* "crs": the name of that system. */
void vn_put_system(vn_job *job, vn_model reference);

/* ---- names.c ---- */

/* Steps through the objects of a run of models, with what is known about each. */
typedef struct {
    size_t model_index, end; /* set these two, and zero the rest; SIZE_MAX: to the last model */
    size_t next_object;
    vn_model_info model;
    vn_object object;
    vn_object_info info;
} vn_object_walk;

#define VN_ALL_OBJECTS ((vn_object_walk){.end = SIZE_MAX})

/* False after the last one. Overlays are passed over. */
bool vn_walk_objects(const vn_scene *scene, vn_object_walk *walk);
bool vn_model_is_named(const vn_model_info *model, const char *name);
/* A sorted copy in the job's memory. NULL sets the error. */
const char **vn_sorted_names(vn_job *job, const char *const *names, size_t count);
/* For qsort and bsearch among such names. */
int vn_compare_names(const void *a, const void *b);
bool vn_has_geometry(const vn_scene *scene, vn_object object);
/* For `look_at`. */
vn_status vn_job_find_subject(vn_job *job, vn_fit_options *fit);
/* "model", its number among the inputs' models, and "object", the source name. */
vn_status vn_put_source(vn_job *job, vn_object object);

/* ---- filters.c ---- */

/* Isolates, chooses, hides, highlights and colours. */
vn_status vn_job_apply_filters(vn_job *job);

/* ---- sky.c and view.c ---- */

/* Loads the built-in bodies for a mission's files, unless the scene has a Sun or an Earth. */
vn_status vn_job_bring_planets(vn_job *job);
/* Time, maps, sites and the frame, once the inputs are loaded. */
vn_status vn_job_set_sky(vn_job *job);
vn_status vn_job_set_clipping(vn_job *job);
/* The lens, the pose and job->draw. */
vn_status vn_job_set_camera(vn_job *job);
/* Loads the inputs, and takes the three steps above. */
vn_status vn_job_set_view(vn_job *job);
/* tools/plan.c: by `plan`. */
vn_status vn_job_show_plan(vn_job *job);
vn_status vn_job_eye_frame(vn_job *job, vn_eye_frame *out);
/* Reads what the camera sees of streamed clouds. */
vn_status vn_job_refine(vn_job *job, bool full_detail);

/* ---- gpu.c ---- */

/* Lets the driver start up on a thread of its own, while the job goes on. */
void vn_job_start_opening_device(vn_job *job);
vn_status vn_job_open_device(vn_job *job);
vn_status vn_job_open_renderer(vn_job *job);
void vn_job_close_gpu(vn_job *job);
/* Requests job->pick, and goes on with `then` once it is there. A job returns what this does. */
vn_status vn_job_pick_then(vn_job *job, const vn_rect *rect, vn_job_step *then);
/* "adapter", "driver", "backend" and "software". */
vn_status vn_put_adapter(vn_job *job);

/* ---- picture.c ---- */

typedef struct {
    uint32_t width, height;
    uint8_t *pixels; /* RGBA, in the job's memory */
} vn_picture;

/* Draws the scene as it is set up. `out` is zeroed, or an earlier picture of the same size. */
vn_status vn_job_take_picture(vn_job *job, vn_picture *out);
vn_status vn_job_save_picture(vn_job *job, const vn_picture *picture, const char *name);
/* Draws to `output` and `id`, and puts "output", the adapter, "labels" and "ids". */
vn_status vn_job_draw_to_output(vn_job *job);

/* ---- route.c ---- */

/* By `alignment`. */
vn_status vn_job_find_alignment(vn_job *job, vn_object *found, vn_object_info *info);
/* The same among the objects of a walk, by that name if it is not NULL. `input` is for messages. */
vn_status vn_job_find_alignment_in(vn_job *job, vn_object_walk walk, const char *wanted,
                                   const char *input, vn_object *found, vn_object_info *info);
/* By a value of `at`, with `region` and `offset`. */
vn_status vn_job_find_station(vn_job *job, vn_object alignment, const char *at, vn_station *out);

#endif
