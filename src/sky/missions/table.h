/* Motion by tables of states, each with its own centre, frame and interpolation. */
#ifndef VN_SKY_MISSIONS_TABLE_H
#define VN_SKY_MISSIONS_TABLE_H

#include "sky/missions/earth.h"
#include "sky/missions/motion.h"

enum { VN_MOST_NODES = 32 };

typedef struct {
    vn_state *states; /* at least two, by rising time */
    size_t count;
    vn_span span;    /* within them */
    size_t nodes;    /* how many states a polynomial goes through */
    bool is_hermite; /* and has the velocities of; then at most half of VN_MOST_NODES */
    bool is_of_date; /* the states are in `frame`, and not in the ICRF */
    bool is_frozen;  /* as that stood at `frame_epoch` */
    vn_earth_frame frame;
    vn_time frame_epoch;
    char centre[64];
    bool is_about_earth_and_moon; /* their barycentre; `centre` is then Earth */
} vn_segment;

/* Adds it to the model's body of that name, which is made if need be. Where segments overlap, the
   later one holds. It takes the states, on failure too. */
VN_SHARED vn_status vn_model_add_segment(vn_model_data *model, const vn_body *body,
                                         const vn_segment *segment, vn_error *err);

#endif
