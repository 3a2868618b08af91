/* A scan's points, a round at a time, for work that must not hold them all. */
#ifndef VN_IO_STREAM_H
#define VN_IO_STREAM_H

#include "io/reader.h"

enum { VN_ROUND_POINTS = 1 << 19 };

typedef struct {
    const vn_model_data *model; /* whose coordinates they are */
    const vn_vec3 *points;
    const uint8_t *classes, *withheld; /* NULL where the source has none */
    size_t count;
} vn_point_round;

typedef struct {
    vn_status (*take)(void *context, const vn_point_round *round, vn_error *err);
    void *context;
} vn_point_sink;

/* As a vn_reader, but a cloud goes to the sink, in file order, and not into the model. Those of
   PLY and XYZ also take a NULL sink, and then are plain readers. */
typedef vn_status vn_streamer(vn_model_data *model, const vn_load_options *options,
                              const vn_point_sink *sink, vn_error *err);
vn_streamer vn_stream_las, vn_stream_ply, vn_stream_xyz;

/* load.c: vn_read_model, with the sink taking whatever can be streamed. `sink` may be NULL. */
vn_status vn_stream_model(const vn_host *host, const char *path, const vn_load_options *options,
                          const vn_point_sink *sink, vn_model_data **out, vn_error *err);

#endif
