/* The reading options of a model that are true or false, for both loading and saving. */
#ifndef VN_IO_SCENE_FILE_LOAD_FLAGS_H
#define VN_IO_SCENE_FILE_LOAD_FLAGS_H

#include "io/scene_file/scene_file.h"
#include "scene/provenance.h"

static const struct {
    const char *key;
    uint64_t flag;
    uint64_t implied; /* is set with it on loading */
} vn_load_flag_keys[] = {{"y_up", VN_LOAD_Y_UP},
                         {"z_up", VN_LOAD_Z_UP},
                         {"as_heights", VN_LOAD_AS_HEIGHTS},
                         {"as_picture", VN_LOAD_AS_PICTURE},
                         {"local", VN_LOAD_LOCAL},
                         {"keep_remote", VN_LOAD_KEEP_REMOTE},
                         {"reprojected", VN_WAS_REPROJECTED, VN_LOAD_NO_REPROJECT}};

#endif
