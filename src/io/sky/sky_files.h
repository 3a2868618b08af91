/* Files about the sky: trajectories, star catalogues, maps and elevation grids. */
#ifndef VN_IO_SKY_SKY_FILES_H
#define VN_IO_SKY_SKY_FILES_H

#include "io/scene_file/entry.h"
#include "io/sky/columns.h"
#include "sky/body.h"

/* ---- horizons.c ---- */

typedef struct {
    VN_ARRAY(vn_state) states; /* by rising time */
    char centre[64];           /* the name of the body that they are about; "": not given */
    /* For warnings. */
    bool lacks_frame, is_apparent, dates_disagree;
    vn_name_list unread;
} vn_trajectory;

/* `out` is zeroed. `from_equator` leads to the scene's axes. The caller frees the states either
 * way. */
vn_status vn_read_horizons(const vn_input *input, vn_mat3 from_equator, vn_trajectory *out,
                           vn_error *err);
/* Points a NULL `*parent` at the trajectory's centre, unless that is the origin, and gives its
   warnings to `notes`. */
vn_status vn_settle_trajectory(const vn_trajectory *trajectory, const char *path,
                               const char **parent, vn_model_data *notes, vn_error *err);

/* ---- star_table.c and stars.c ---- */

/* A catalogue's text, which it cuts up, as bodies of the model. */
vn_status vn_read_star_table(vn_model_data *model, char *text, bool is_built_in,
                             vn_mat3 from_equator, vn_error *err);
/* A new model from the file, or from the built-in table for a NULL input. The caller frees it. */
vn_status vn_read_star_model(const vn_host *host, const vn_input *input, vn_mat3 from_equator,
                             vn_model_data **out, vn_error *err);

#define VN_BUILT_IN "built-in" /* in a scene file, in place of a path */

/* ---- globe_maps.c ---- */

/* Where warnings go: to a model that is being read, or without one to the scene. */
typedef struct {
    vn_model_data *model;
    vn_scene *scene;
} vn_notes;

/* For saving the scene. `kind` is VN_MAP_FILE or the like, and `path` may be NULL. */
vn_status vn_remember_file(vn_body_data *body, int kind, const char *path, vn_error *err);
vn_status vn_read_body_map(vn_body_data *body, const vn_input *input, vn_notes notes,
                           vn_error *err);
/* `terrain` lacks its grid. A NULL input leaves it so. */
vn_status vn_read_body_terrain(vn_body_data *body, const vn_input *input, vn_terrain terrain,
                               vn_notes notes, vn_error *err);

/* io/scene_file/bodies.c */
typedef struct {
    const vn_scene *scene;
    const vn_input *input;
    vn_time epoch;
    bool ecliptic, built_in;
} vn_sky_file;
/* Merges the built-in bodies into the file's. */
vn_status vn_include_solar_system(json_t *root, vn_error *err);
vn_status vn_read_bodies(const vn_entry *root, const vn_sky_file *file, vn_model_data *model);
/* In the scene, or else in `model`, which may be NULL. */
vn_body_data *vn_known_body(const vn_scene *scene, const vn_model_data *model, const char *name,
                            size_t length);
vn_status vn_entry_time(const vn_entry *entry, const char *key, vn_time *time);

/* built_in_maps.c: by a body's name. Any other body gets Earth's. */
vn_map_maker *vn_built_in_map(const char *name);

#endif
