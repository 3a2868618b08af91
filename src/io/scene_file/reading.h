/* A scene file while it is read. All is gathered here before the scene changes. */
#ifndef VN_IO_SCENE_FILE_READING_H
#define VN_IO_SCENE_FILE_READING_H

#include "io/sky/sky_files.h"
#include "sky/sky.h"

typedef struct {
    vn_scene *scene;
    const vn_input *input;
    vn_model_reader *read_model;
    const vn_load_options *options;
    vn_entry root;
    VN_ARRAY(vn_model_data *) models;
    vn_clipping clipping;
    double fov, ortho_height, near_distance, size[2];
    vn_style style;
    vn_color_key color_key;

    vn_model_data *bodies, *stars; /* until they join `models` */
    vn_sky_file sky;
    vn_pos origin; /* of the inertial frame */
    vn_time time;
    bool has_time, labels, traces;
    vn_rider rider;
    bool sets_rider; /* the file poses the camera, and so ends any earlier ride */
    uint64_t sight_flags;
    char *frame;
    VN_ARRAY(struct vn_craft) craft;
    VN_ARRAY(vn_key) flight;    /* it borrows its names from the JSON */
    vn_text_array flight_names; /* copies, which the sky takes with the keys */
} vn_scene_reading;

/* models.c: data files, overlays and measurements, and then the sky's models. */
vn_status vn_read_models(vn_scene_reading *r);
/* Fills in what `options` leave open from a model's entry. */
vn_status vn_read_model_options(const vn_entry *entry, vn_load_options *options);
#define VN_MODEL_KEYS                                                                              \
    "path name translate rotate unit columns y_up z_up keep_remote local visible hide show "       \
    "highlight objects crs encoding as_heights as_picture site frame reprojected "

/* scene_file.c */
vn_status vn_check_scene_version(const vn_entry *root);

/* objects.c: the keys hide, show, highlight and objects of a model's entry. */
vn_status vn_read_objects(const vn_entry *entry, vn_model_data *model);

/* view.c */
vn_status vn_read_camera(vn_scene_reading *r, vn_load_result *result);
vn_status vn_read_clipping(vn_scene_reading *r);
vn_status vn_read_legend(vn_scene_reading *r);
/* Sets the scene's clipping, style, legend and lens. */
void vn_apply_view(const vn_scene_reading *r);

/* craft.c */
vn_status vn_read_craft(vn_scene_reading *r);
/* The keys of `camera` for a ride and for light time. */
vn_status vn_read_ride(vn_scene_reading *r, const vn_entry *camera);

/* style.c */
vn_status vn_read_style(const vn_entry *root, vn_style *style);

/* sky.c. Bodies are read first, so that models can be put on them. */
vn_status vn_read_sky(vn_scene_reading *r);
vn_status vn_read_mount(const vn_scene_reading *r, const vn_entry *entry, vn_model_data *model);
/* Once all models are listed, since a body may come from a later file than what it carries. */
vn_status vn_check_mounts(const vn_scene_reading *r);
/* Before and after the models are adopted. The first does all that can fail. */
vn_status vn_make_room_for_sky(vn_scene_reading *r, vn_sky **sky, vn_error *err);
void vn_apply_sky(vn_scene_reading *r, vn_sky *sky);

#endif
