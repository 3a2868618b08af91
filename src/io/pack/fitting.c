/* Fitting a series to a source. It marches on in time: a piece that misses the source between its
   samples is halved, and after one that fits the next is tried twice as long. So pieces close in on
   a jump of the source, which a sliver then bridges, and on a gap, which is left open. */
#include "io/pack/series.h"

enum { GAP_PROBES = 8 };
#define EDGE_PRECISION 1e-3 /* seconds */

typedef enum { FITS, MISSES, MEETS_GAP } verdict;

/* A gap sets `*found`, and is no failure. */
static vn_status take_sample(const vn_fitting *f, double time, vn_series_sample *out,
                             verdict *found, vn_error *err)
{
    vn_status status = f->sample(f->context, time, out, err);
    if (status != VN_UNAVAILABLE)
        return status;
    *found = MEETS_GAP;
    return VN_OK;
}

static double dot_of(vn_series_sample a, vn_series_sample b)
{
    return vn_dot(vn_load(a.at), vn_load(b.at)) + a.at[3] * b.at[3];
}

/* A quaternion and its negative are one attitude. This gives the one nearer to `other`. */
static vn_series_sample nearer_sign(vn_series_sample sample, vn_series_sample other)
{
    double sign = dot_of(sample, other) < 0 ? -1 : 1;
    for (int lane = 0; lane < VN_SAMPLE_LANES; lane++)
        sample.at[lane] *= sign;
    return sample;
}

/* For attitudes it is never less than the angle between them. */
static double error_between(const vn_fitting *f, vn_series_sample fitted, vn_series_sample truth)
{
    if (!f->is_attitude)
        return vn_distance(vn_load(fitted.at), vn_load(truth.at));
    truth = nearer_sign(truth, fitted);
    return 2 *
           hypot(vn_distance(vn_load(fitted.at), vn_load(truth.at)), fitted.at[3] - truth.at[3]);
}

static vn_status check_at(const vn_fitting *f, const vn_series_piece *piece, double time,
                          double *error, verdict *found, vn_error *err)
{
    vn_series_sample truth, fitted, slope;
    VN_TRY(take_sample(f, time, &truth, found, err));
    if (*found != FITS)
        return VN_OK;
    vn_series_piece_at(piece, time - piece->from, &fitted, &slope);
    *error = vn_max(*error, error_between(f, fitted, truth));
    *found = *error <= f->tolerance ? FITS : MISSES;
    return VN_OK;
}

/* Fills in the samples of a piece that has its ends. */
static vn_status try_piece(vn_fitting *f, vn_series_piece *piece, verdict *found, vn_error *err)
{
    *found = FITS;
    for (size_t i = 0; i < VN_PIECE_SAMPLES && *found == FITS; i++) {
        vn_series_sample *sample = &piece->samples[i];
        VN_TRY(take_sample(f, vn_series_piece_sample_time(piece, (double)i), sample, found, err));
        if (f->is_attitude && i > 0)
            *sample = nearer_sign(*sample, sample[-1]);
    }
    if (vn_series_piece_is_sliver(piece))
        return VN_OK;
    double error = 0, length = piece->to - piece->from;
    for (size_t i = 1; i < VN_PIECE_SAMPLES && *found == FITS; i++)
        VN_TRY(check_at(f, piece, vn_series_piece_sample_time(piece, (double)i - 0.5), &error,
                        found, err));
    bool needs_probes = f->probe > 0 && length > f->probe * VN_PIECE_SAMPLES;
    for (size_t i = 1; needs_probes && (double)i * f->probe < length && *found == FITS; i++)
        VN_TRY(check_at(f, piece, piece->from + (double)i * f->probe, &error, found, err));
    if (*found == FITS)
        f->error = vn_max(f->error, error);
    return VN_OK;
}

/* Moves `*time`, which is in a gap, on to where the source is known again, or else to `end`. */
static vn_status cross_gap(const vn_fitting *f, double *time, double end, vn_error *err)
{
    double step = vn_max((end - *time) / GAP_PROBES, EDGE_PRECISION), unknown = *time;
    step = f->probe > 0 ? vn_min(step, f->probe) : step;
    const double last = end - EDGE_PRECISION; /* `end` itself may belong to what follows */
    vn_series_sample sample;
    verdict found = MEETS_GAP;
    while (found == MEETS_GAP) {
        unknown = *time;
        if (unknown >= last) {
            *time = end;
            return VN_OK;
        }
        *time = vn_min(unknown + step, last);
        found = FITS;
        VN_TRY(take_sample(f, *time, &sample, &found, err));
    }
    while (*time - unknown > EDGE_PRECISION) {
        double middle = (unknown + *time) / 2;
        found = FITS;
        VN_TRY(take_sample(f, middle, &sample, &found, err));
        *(found == FITS ? time : &unknown) = middle;
    }
    return VN_OK;
}

vn_status vn_fit_series(vn_fitting *f, double from, double to, vn_error *err)
{
    double length = to - from, longest = 0;
    while (from < to) {
        if (f->series->count >= f->most_pieces)
            return VN_PENDING;
        vn_series_piece piece = {from, vn_min(from + length, to)};
        verdict found;
        VN_TRY(try_piece(f, &piece, &found, err));
        length = piece.to - piece.from;
        bool is_sliver = vn_series_piece_is_sliver(&piece);
        if (found != FITS && !is_sliver) {
            length /= 2;
            continue;
        }
        from = piece.to;
        if (found == MEETS_GAP)
            VN_TRY(cross_gap(f, &from, to, err));
        else if (!vn_push(f->mem, f->series, piece))
            return vn_fail_memory(err);
        longest = vn_max(longest, length);
        length = is_sliver ? vn_max(longest, 1) : 2 * length;
    }
    return VN_OK;
}
