/* Reading a series between its samples, by Neville's scheme, which gives the slope too. It works on
   differences from the first sample, so that a far planet loses no digits. */
#include "io/pack/series.h"

#define SLIVER 2e-3 /* seconds */
#define SLACK 1e-6  /* seconds past an end, for the rounding of a time that names it */

double vn_series_piece_sample_time(const vn_series_piece *piece, double index)
{
    if (index >= VN_PIECE_SAMPLES - 1)
        return piece->to;
    /* A time that is one step off where another library's cosine differs would be an error of
       millimetres, so the share is rounded to far fewer digits than any cosine has. */
    double share = (1 - cos(index * VN_PI / (VN_PIECE_SAMPLES - 1))) / 2;
    return piece->from + (piece->to - piece->from) * (round(share * 4096) / 4096);
}

bool vn_series_piece_is_sliver(const vn_series_piece *piece)
{
    return piece->to - piece->from <= SLIVER;
}

void vn_series_piece_at(const vn_series_piece *piece, double seconds, vn_series_sample *value,
                        vn_series_sample *slope)
{
    size_t stride = vn_series_piece_is_sliver(piece) ? VN_PIECE_SAMPLES - 1 : 1, count = 0;
    double since[VN_PIECE_SAMPLES]; /* seconds from each sample to the time */
    vn_series_sample values[VN_PIECE_SAMPLES], slopes[VN_PIECE_SAMPLES] = {0};
    for (size_t i = 0; i < VN_PIECE_SAMPLES; i += stride, count++) {
        since[count] = seconds - (vn_series_piece_sample_time(piece, (double)i) - piece->from);
        for (int lane = 0; lane < VN_SAMPLE_LANES; lane++)
            values[count].at[lane] = piece->samples[i].at[lane] - piece->samples->at[lane];
    }
    for (size_t order = 1; order < count; order++) {
        for (size_t i = 0; i + order < count; i++) {
            double rate = 1 / (since[i] - since[i + order]), share = since[i] * rate;
            for (int lane = 0; lane < VN_SAMPLE_LANES; lane++) {
                double rise = values[i + 1].at[lane] - values[i].at[lane];
                slopes[i].at[lane] +=
                    rise * rate + (slopes[i + 1].at[lane] - slopes[i].at[lane]) * share;
                values[i].at[lane] += rise * share;
            }
        }
    }
    for (int lane = 0; lane < VN_SAMPLE_LANES; lane++)
        value->at[lane] = values->at[lane] + piece->samples->at[lane];
    *slope = *slopes;
}

static double seconds_after(double start, vn_time time)
{
    return ((double)time.seconds - start) + time.fraction;
}

bool vn_series_at(const vn_series *series, vn_time time, vn_series_sample *value,
                  vn_series_sample *slope)
{
    size_t low = 0, high = series->count; /* the first piece that has not ended is among these */
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (seconds_after(series->items[middle].to, time) > SLACK)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == series->count || seconds_after(series->items[low].from, time) < -SLACK)
        return false;
    vn_series_piece_at(&series->items[low], seconds_after(series->items[low].from, time), value,
                       slope);
    return true;
}

bool vn_series_is_sound(const vn_series *series)
{
    double reached = -VN_LATEST_SAMPLE;
    for (size_t i = 0; i < series->count; i++) {
        const vn_series_piece *piece = &series->items[i];
        if (!(piece->from >= reached && piece->to > piece->from && piece->to <= VN_LATEST_SAMPLE))
            return false;
        reached = piece->to;
        for (size_t sample = 0; sample < VN_PIECE_SAMPLES; sample++)
            for (int lane = 0; lane < VN_SAMPLE_LANES; lane++)
                if (!(fabs(piece->samples[sample].at[lane]) <= 1e24))
                    return false;
    }
    return true;
}

/* Each row of this symmetric table is the quaternion times four of its own parts. The row with the
   largest such part is the one that rounding harms least. */
vn_series_sample vn_sample_of_axes(vn_mat3 axes)
{
    const vn_vec3 a = axes.row[0], b = axes.row[1], c = axes.row[2];
    const vn_series_sample rows[] = {{{1 + a.x - b.y - c.z, a.y + b.x, a.z + c.x, c.y - b.z}},
                                     {{a.y + b.x, 1 - a.x + b.y - c.z, b.z + c.y, a.z - c.x}},
                                     {{a.z + c.x, b.z + c.y, 1 - a.x - b.y + c.z, b.x - a.y}},
                                     {{c.y - b.z, a.z - c.x, b.x - a.y, 1 + a.x + b.y + c.z}}};
    int best = 0;
    for (int i = 1; i < VN_SAMPLE_LANES; i++)
        best = rows[i].at[i] > rows[best].at[best] ? i : best;
    vn_series_sample sample = rows[best];
    for (int lane = 0; lane < VN_SAMPLE_LANES; lane++)
        sample.at[lane] /= 2 * sqrt(rows[best].at[best]);
    return sample;
}

vn_mat3 vn_axes_of_sample(vn_series_sample sample)
{
    vn_vec3 imaginary = vn_load(sample.at);
    double sine = vn_length(imaginary);
    return sine > 0 ? vn_rotation(vn_unit(imaginary), 2 * atan2(sine, sample.at[3]))
                    : vn_identity();
}
