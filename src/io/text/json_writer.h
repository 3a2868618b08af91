/* Building a file's JSON. Whatever fails is remembered, so callers need not check each step. */
#ifndef VN_IO_TEXT_JSON_WRITER_H
#define VN_IO_TEXT_JSON_WRITER_H

#include "io/source/output.h"
#include "scene/scene.h"

#include <jansson.h>

typedef struct vn_carrier vn_carrier;

typedef struct {
    vn_sink sink;
    bool failed;         /* out of memory, or a name that is not UTF-8 */
    vn_carrier *carrier; /* NULL: files are named where they are */
} vn_writer;

/* It takes a scene's files along, and so decides what the scene file says of them. */
struct vn_carrier {
    json_t *(*name_file)(vn_carrier *carrier, const char *path);
    vn_status (*put_model)(vn_carrier *carrier, vn_writer *w, json_t *entry, vn_model_data *model,
                           vn_error *err);
};

/* These two take the value, and give it back for filling in. */
json_t *vn_put(vn_writer *w, json_t *object, const char *key, json_t *value);
json_t *vn_put_item(vn_writer *w, json_t *array, json_t *value);

/* Strings with every digit. */
json_t *vn_json_position(const vn_pos *position);
json_t *vn_json_numbers(const double *values, size_t count);
json_t *vn_json_color(uint32_t rgb);
json_t *vn_json_time(vn_time time);
/* From the folder of the file that is written, if both are on the file system. */
json_t *vn_json_path(const vn_writer *w, const char *path);

/* Writes the file if `status` is VN_OK. It takes `root` either way. */
vn_status vn_write_json(const vn_writer *w, json_t *root, size_t flags, vn_status status,
                        vn_error *err);

/* scene_file/save.c: a model's path, its name and the options that it was read with. */
void vn_put_model_source(vn_writer *w, json_t *entry, const vn_model_data *model);
/* Its placement, and what is hidden, coloured or moved in it. */
void vn_put_model_state(vn_writer *w, json_t *entry, vn_model_data *model);
vn_status vn_put_scene(vn_writer *w, json_t *root, vn_scene *scene, vn_error *err);
/* scene_file/save_sky.c: bodies, stars, time, frame and flight. */
void vn_put_sky(vn_writer *w, json_t *root, const vn_scene *scene);
/* scene_file/craft.c, for a scene that has a sky. */
void vn_put_ride(vn_writer *w, json_t *camera, const vn_scene *scene);
void vn_put_craft(vn_writer *w, json_t *root, const vn_scene *scene);

#endif
