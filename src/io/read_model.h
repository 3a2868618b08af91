/* The other side of the builder: running a reader, to get a model that is in no scene yet. */
#ifndef VN_IO_READ_MODEL_H
#define VN_IO_READ_MODEL_H

#include "io/builder.h"
#include "scene/provenance.h"

/* Takes the rounds of a cloud. The model is the one being read: its placement is final, and its
   units and coordinate system are known by the first round. */
typedef struct {
    vn_status (*take)(void *context, vn_model_data *model, const vn_point_round *round,
                      vn_error *err);
    void *context;
    bool wants_colors;
} vn_round_taker;

struct vn_builder {
    vn_model_data *model;
    vn_input *input;
    const vn_round_taker *rounds; /* NULL: clouds go into the model */
    vn_tile_source *tiles;        /* owned, until the reader returns; NULL if the model has them */
};

/* Hands over a part that has points, as rounds whose `scan` is its object. Others give nothing. */
vn_status vn_hand_over_part(vn_model_data *model, const vn_part *part, const vn_round_taker *rounds,
                            vn_error *err);

/* Flags of a recipe, beside the public ones. */
#define VN_WAS_REPROJECTED (1ULL << 62) /* into its scene's system; compared with no other */
#define VN_WAS_PACKED (1ULL << 63)      /* its file is a pack, whatever its format says */

/* Copies and checks a caller's options. */
vn_status vn_read_load_options(const vn_load_options *given, vn_load_options *out, vn_error *err);

/* An empty model with the input's name and path. The caller frees it, on failure too. */
vn_status vn_start_model(const vn_host *host, const vn_input *input, vn_model_data **out,
                         vn_error *err);
/* Records that the model was read from this input too. */
vn_status vn_note_input(vn_model_data *model, const vn_input *input, vn_error *err);

/* Reads a data file of any format. `rounds` may be NULL. Messages start with the input's name. */
typedef vn_status vn_model_reader(const vn_host *host, vn_input *input,
                                  const vn_load_options *options, const vn_round_taker *rounds,
                                  vn_model_data **out, vn_error *err);
vn_model_reader vn_read_model;

#endif
