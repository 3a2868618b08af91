/* A position or an attitude over time, as a table of pieces. Each piece holds samples at
   Chebyshev's points, and the polynomial through them gives what lies between. Where no piece is,
   there is a gap. Times are seconds of TDB from J2000. */
#ifndef VN_IO_PACK_SERIES_H
#define VN_IO_PACK_SERIES_H

#include "base/error.h"
#include "base/memory.h"
#include "base/vec.h"

#include <vernier/space.h>

enum { VN_PIECE_SAMPLES = 13, VN_SAMPLE_LANES = 4 };

#define VN_LATEST_SAMPLE 1e11 /* and its negative is the earliest: past them doubles are coarse */

/* Metres and a zero, or a unit quaternion with its real part last. */
typedef struct {
    double at[VN_SAMPLE_LANES];
} vn_series_sample;

typedef struct {
    double from, to;
    vn_series_sample samples[VN_PIECE_SAMPLES];
} vn_series_piece;

typedef VN_ARRAY(vn_series_piece) vn_series; /* by rising time */

/* ---- series.c ---- */

/* False in a gap. `slope` is for each second. */
bool vn_series_at(const vn_series *series, vn_time time, vn_series_sample *value,
                  vn_series_sample *slope);
/* Whether the pieces are in order and their numbers finite. */
bool vn_series_is_sound(const vn_series *series);
vn_series_sample vn_sample_of_axes(vn_mat3 axes);
vn_mat3 vn_axes_of_sample(vn_series_sample sample);

double vn_series_piece_sample_time(const vn_series_piece *piece, double index);
/* Whether it is too short for a polynomial, so that it is a straight line between its ends. */
bool vn_series_piece_is_sliver(const vn_series_piece *piece);
/* At `seconds` after its start. */
void vn_series_piece_at(const vn_series_piece *piece, double seconds, vn_series_sample *value,
                        vn_series_sample *slope);

/* ---- fitting.c ---- */

typedef struct {
    /* VN_UNAVAILABLE: it is not known at that time. */
    vn_status (*sample)(void *context, double time, vn_series_sample *out, vn_error *err);
    void *context;
    bool is_attitude;
    double tolerance; /* metres, or radians */
    double probe;     /* it is also checked this many seconds apart; 0: only between samples */
    size_t most_pieces;
    const vn_allocator *mem;

    vn_series *series;
    double error; /* the largest at any check so far */
} vn_fitting;

/* Appends pieces for a stretch of time, which must follow those that the series has. It stops with
   VN_PENDING at `most_pieces`. */
vn_status vn_fit_series(vn_fitting *fitting, double from, double to, vn_error *err);

#endif
