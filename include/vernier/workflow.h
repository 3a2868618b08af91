/* vernier::workflow: whole jobs, from named files to a result with its verdict. The `vernier`
   command is one client of this header, and docs/jobs.md is its manual.

       vn_job *job;
       vn_job_create("volume", NULL, &job, &err);
       vn_job_set(job, "input", "ground.xml", &err);
       vn_job_set(job, "input", "design.xml", &err);
       vn_job_run(job, &err);
       puts(vn_job_result(job));
       vn_job_destroy(job);

   Jobs and options go by name, and values are text. So coordinates stay exact in any language, and
   a new job or option needs no new function. One thread at a time may use a job. */
#ifndef VERNIER_WORKFLOW_H
#define VERNIER_WORKFLOW_H

#include <vernier/io.h>
#include <vernier/render.h>
#include <vernier/verify.h>

VN_BEGIN_DECLS

/* ---- What jobs and options there are. These strings last for ever. ---- */

typedef struct {
    uint64_t struct_size;
    const char *name; /* such as "deviate" */
    const char *summary;
} vn_job_info;

typedef struct {
    uint64_t struct_size;
    const char *name; /* such as "max_distance" */
    const char *form; /* of its value, such as "X,Y,Z" or "cpu|gpu"; NULL: it is a switch */
    const char *help; /* other options are named between backticks */
    uint64_t repeatable;
} vn_job_option_info;

/* Past the last one, these two give VN_OUT_OF_RANGE. A NULL `job` lists the options of all. */
VN_API vn_status vn_job_get_info(size_t index, vn_job_info *out, vn_error *err);
VN_API vn_status vn_job_get_option_info(const char *job, size_t index, vn_job_option_info *out,
                                        vn_error *err);

/* ---- Running a job ---- */

typedef struct vn_job vn_job;

enum {
    VN_RESULT_JSON,         /* one object, in metres */
    VN_RESULT_JSON_STRINGS, /* the same with coordinates as strings, which no parser rounds */
    VN_RESULT_TEXT          /* indented lines for a person */
};

/* One picture of a film. They come in order, all of one size, and last for their call. */
typedef struct {
    uint64_t struct_size;
    const char *name; /* of the film: it ends in .mp4 or .webm, in any letter case */
    uint32_t number, count;
    uint32_t width, height;
    double rate;         /* frames a second */
    const uint8_t *rgba; /* 8-bit sRGB, top row first */
} vn_film_frame;

/* The picture of a job's `output`. It lasts for its call. */
typedef struct {
    uint64_t struct_size;
    uint32_t width, height;
    const uint8_t *rgba; /* 8-bit sRGB, top row first */
    vn_pick *pick; /* of the whole view, for its ids and depths; NULL without `picks_picture` */
} vn_job_picture;

/* What the host lends to a job. All of it is optional, and must outlive the job. */
typedef struct {
    uint64_t struct_size;
    vn_allocator allocator;
    /* The job works on this scene and loads any inputs into it. What it hides, adds or does to the
       camera stays so. Without one it makes its own. */
    vn_scene *scene;
    vn_device *device;     /* without one, a job that draws opens its own */
    vn_renderer *renderer; /* of that scene on that device */
    uint64_t memory;       /* bytes: the default of the option "memory"; 0: no limit */
    uint32_t result_format;
    uint32_t no_wait; /* non-zero: pick, measure and select give VN_PENDING while the GPU works */
    /* These turn the name of a file into its bytes or its destination. `out` comes as the path of
       that name, which is what a job uses without them. A source may be asked for twice. */
    vn_status (*open_source)(void *user, const char *name, vn_source *out);
    vn_status (*open_sink)(void *user, const char *name, vn_sink *out);
    /* As in vn_progress, for a stage such as "reading" "scan.laz". */
    bool (*progress)(void *user, const char *activity, const char *subject, double fraction);
    /* Puts a warning or an error into the host's own words, for results and reports. */
    void (*reword)(const char *message, char *text, size_t size);
    void *user;
    /* Non-zero: "view" and "load" use VN_LOAD_GRADUALLY, and the host continues the loading. */
    uint64_t loads_gradually;
    /* Encodes what "fly" draws for a film. On failure it sets `err`'s message. Without it a film is
       refused, since the library has no encoder and starts no process. */
    vn_status (*film_frame)(void *user, const vn_film_frame *frame, vn_error *err);
    /* Gets the picture that is drawn for `output`, which "render" then does not need. */
    vn_status (*take_picture)(void *user, const vn_job_picture *picture, vn_error *err);
    uint32_t picks_picture;
    uint32_t fits_view; /* non-zero: `scene` has no view of its own, so the job fits one */
    /* In place of `device` and `renderer`: it is called at most once, and only if the job comes to
       draw. It may leave `*renderer` NULL, and must if there is no `scene`. */
    vn_status (*lend_gpu)(void *user, bool software, vn_device **device, vn_renderer **renderer,
                          vn_error *err);
    uint64_t has_time; /* non-zero: the time of `scene` was stated, and gives a site its true sun */
} vn_job_host;

VN_API vn_status vn_job_create(const char *name, const vn_job_host *host, vn_job **out,
                               vn_error *err);
VN_API void vn_job_destroy(vn_job *job);
/* Sets an option, or adds to a repeatable one such as "input". A switch takes "true", "false", or
   NULL for true. The locale plays no part. */
VN_API vn_status vn_job_set(vn_job *job, const char *option, const char *value, vn_error *err);
/* Does the job, once. After VN_PENDING, call it again. A failed check is not a failed call. */
VN_API vn_status vn_job_run(vn_job *job, vn_error *err);

typedef enum {
    VN_JOB_DONE,
    VN_JOB_FAILED,
    VN_JOB_MISUSED,      /* it failed because its options do not go together */
    VN_JOB_CHECK_FAILED, /* the result stands, and its verdict is against */
    VN_JOB_UNFINISHED
} vn_job_outcome;

VN_API vn_job_outcome vn_job_get_outcome(const vn_job *job);
/* UTF-8 that lasts as long as the job; "" until it has finished. JSON always has `warnings` and
   `warning_codes`, which are the scene's. After a failure it has only `error` and `error_code`
   beside them, and text is "". */
VN_API const char *vn_job_result(const vn_job *job);
/* The scene of a finished job, with its warnings; NULL if it failed before it had one. The caller
   now owns it, and destroys it after the job. */
VN_API vn_scene *vn_job_take_scene(vn_job *job);
/* What `verify` found, for vn_verification_show; NULL after any other job, or one that failed. Its
   findings are the result's `elements`. The caller now owns it, and destroys it before the scene.
 */
VN_API vn_verification *vn_job_take_verification(vn_job *job);

VN_END_DECLS
#endif
