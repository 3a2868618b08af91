/* SPICE kernels. Each is a model that lists its files, and those of all a scene's models work
   together, the later over the earlier. */
#ifndef VN_IO_SKY_MISSIONS_KERNELS_H
#define VN_IO_SKY_MISSIONS_KERNELS_H

#include "io/sky/missions/missions.h"
#include "spice/spice.h"

typedef struct {
    int body, centre;
    double from, to;
} vn_spk_segment;

typedef VN_ARRAY(vn_spk_segment) vn_spk_segments;

/* What a kernel's model keeps, at its provenance's `kernel`. */
typedef struct {
    vn_owned owned;
    vn_allocator mem;
    VN_ARRAY(vn_kernel_file) files;
    /* By body, centre and start. Those that touch are joined. */
    vn_spk_segments segments;
    VN_ARRAY(vn_model_data *) shapes; /* of a meta-kernel, until they join the scene */
    bool has_leap_seconds;
} vn_kernel;

/* NULL for any other model. */
static inline vn_kernel *vn_kernel_of(const vn_model_data *model)
{
    return (vn_kernel *)model->provenance->kernel;
}

/* ---- kernel_set.c ---- */

/* A scene's models, and then those that are about to join it. */
typedef struct {
    const vn_scene *scene;
    vn_model_data *const *incoming;
    size_t incoming_count;
} vn_kernel_set;

/* NULL past the last. */
vn_model_data *vn_set_model(const vn_kernel_set *set, size_t index);
vn_status vn_ask_kernels(const vn_kernel_set *set, vn_spice_request *request, vn_error *err);
/* The same of one file, or with NULL of none. */
vn_status vn_ask_kernel_file(const vn_kernel_file *file, vn_spice_request *request, vn_error *err);
vn_status vn_number_in_kernels(const vn_kernel_set *set, const char *name, int *out, vn_error *err);
/* The built-in body's name if there is one, or else the kernels', or else the number. */
vn_status vn_name_in_kernels(const vn_kernel_set *set, int number, char out[VN_SPICE_NAME_SIZE],
                             vn_error *err);
/* In metres. VN_UNAVAILABLE if they give none. */
vn_status vn_radii_in_kernels(const vn_kernel_set *set, int number, vn_vec3 *out, vn_error *err);
/* NULL if no built-in body has that number. */
const char *vn_built_in_name(int number);
/* The Sun's number for the solar system's barycentre, and a planet's for that of its moons. */
int vn_primary_of(int number);
vn_time vn_time_of_spice(double seconds);

static inline double vn_spice_seconds(vn_time time)
{
    return (double)time.seconds + time.fraction;
}

static inline bool vn_is_barycentre(int number)
{
    return number >= 0 && number < 10;
}

/* ---- ephemeris.c ---- */

extern const vn_ephemeris vn_kernel_ephemeris;

/* ---- kernel_states.c ---- */

vn_status vn_kernel_state(const vn_moment *moment, const char *body, const char *centre,
                          vn_course *out, vn_error *err);
/* Appends what the SPKs cover of a body, in no order. False without memory. */
bool vn_list_spk_spans(const vn_scene *scene, int body, vn_spans *spans);

/* ---- daf.c ---- */

/* Numbers in either byte order. */
int vn_kernel_integer(const char *bytes, bool is_big);
double vn_kernel_double(const char *bytes, bool is_big);
/* Checks the structure of a binary SPK, CK or PCK, and appends an SPK's segments. */
vn_status vn_check_daf(const vn_input *input, vn_spk_segments *segments, vn_error *err);

/* ---- daf_segments.c ---- */

typedef enum { VN_SPK, VN_CK, VN_BINARY_PCK } vn_daf_kind;

typedef struct {
    const vn_input *input;
    bool is_big;
    vn_daf_kind kind;
    int type;
    bool has_rates;  /* of a CK */
    int first, last; /* in doubles from 1, and within the file */
} vn_daf_segment;

vn_status vn_check_daf_segment(const vn_daf_segment *segment, vn_error *err);

#endif
