/* vernier::space: exact positions, time, frames, the floating origin, far placement and GPU lanes.
   It needs libm alone. Functions over values are thread-safe; a vn_frames may be read by many
   threads while none changes it. Rotations are row-major 3x3 matrices. */
#ifndef VERNIER_SPACE_H
#define VERNIER_SPACE_H

#include <vernier/status.h>

VN_BEGIN_DECLS

/* ---- Positions ---- */

/* A 128-bit two's complement length in units of 2^-32 m: steps of 0.23 nm out to 3.9e28 m. */
typedef struct {
    uint64_t low;
    int64_t high;
} vn_fixed;

typedef struct {
    vn_fixed axis[3];
} vn_pos;

#define VN_WORLD_LIMIT 1e9    /* metres: the largest world coordinate accepted as a double */
#define VN_FIXED_TEXT_SIZE 48 /* bytes that any formatted vn_fixed fits in */

/* Reads an exact decimal with an optional exponent and unit (mm, cm, m, km, in, ft, us-ft, au, ly,
   pc, kpc), as in "2.5e20" or "1.5 au", rounding once. The locale plays no part. */
VN_API vn_status vn_fixed_parse(const char *text, vn_fixed *out, vn_error *err);
/* Writes metres rounded to 1 nm, without trailing zeros, and returns `text`. */
VN_API const char *vn_fixed_format(vn_fixed value, char text[VN_FIXED_TEXT_SIZE]);
/* With one more decimal, so that vn_fixed_parse gives the very same value back. */
VN_API const char *vn_fixed_format_exact(vn_fixed value, char text[VN_FIXED_TEXT_SIZE]);
VN_API double vn_fixed_to_double(vn_fixed value);

/* Reads "X,Y,Z", each as vn_fixed_parse does. */
VN_API vn_status vn_pos_parse(const char *text, vn_pos *out, vn_error *err);
/* Refuses a coordinate that is not finite or is past VN_WORLD_LIMIT. */
VN_API vn_status vn_pos_from_doubles(const double xyz[3], vn_pos *out, vn_error *err);
/* Exact; they fail on overflow. `out` may be one of the operands. */
VN_API vn_status vn_pos_add(const vn_pos *a, const vn_pos *b, vn_pos *out, vn_error *err);
VN_API vn_status vn_pos_subtract(const vn_pos *a, const vn_pos *b, vn_pos *out, vn_error *err);
/* Moves `pos` by a finite offset of any size. */
VN_API vn_status vn_pos_offset(vn_pos *pos, const double metres[3], vn_error *err);
/* `to - from`, formed exactly and rounded once. */
VN_API void vn_pos_delta(const vn_pos *to, const vn_pos *from, double metres[3]);

/* ---- Time ---- */

/* TDB since J2000 (2000-01-01 12:00 TDB), with the fraction in [0, 1). */
typedef struct {
    int64_t seconds;
    double fraction;
} vn_time;

VN_API vn_status vn_time_add(vn_time *time, double seconds, vn_error *err);
/* `to - from` in seconds. */
VN_API double vn_time_delta(vn_time to, vn_time from);
/* From a TDB Julian date split anywhere into two parts. */
VN_API vn_status vn_time_from_julian(double day, double day_fraction, vn_time *out, vn_error *err);
/* From a system's clock: seconds since 1970 began in UTC, without the leap seconds. */
VN_API vn_status vn_time_from_unix(double seconds, vn_time *out, vn_error *err);

#define VN_TIME_TEXT_SIZE 48
/* Reads ISO 8601, such as "2026-06-21T12:00:00Z", with an optional offset from UTC. It is UTC
   unless it ends in " TDB". Before 1972 and after 2016, UTC is taken to have no leap seconds. */
VN_API vn_status vn_time_parse(const char *text, vn_time *out, vn_error *err);
/* Writes UTC to a millisecond or TDB to a picosecond, for years 1 to 9999, and returns `text`. */
VN_API const char *vn_time_format(vn_time time, bool utc, char text[VN_TIME_TEXT_SIZE]);

/* ---- Frames ---- */

/* A point p of the frame lies at position + rotation * p in the other frame. */
typedef struct {
    vn_pos position;
    double rotation[9];
} vn_pose;

typedef struct vn_frames vn_frames;
typedef struct {
    uint32_t id; /* 0: the root */
} vn_frame;

typedef struct {
    uint64_t struct_size;
    vn_frame parent;
    const vn_pose *pose; /* in the parent; NULL: identity */
    /* If set, it is given `pose` and changes it to the pose at `time`. */
    vn_status (*motion)(void *user, vn_time time, vn_pose *pose, vn_error *err);
    void *user;
} vn_frame_options;

/* The tree starts with its root. `allocator` may be NULL. */
VN_API vn_status vn_frames_create(const vn_allocator *allocator, vn_frames **out, vn_error *err);
VN_API void vn_frames_destroy(vn_frames *frames);
VN_API vn_status vn_frames_add(vn_frames *frames, const vn_frame_options *options, vn_frame *out,
                               vn_error *err);
/* The pose of `frame` in `reference`, through their lowest common ancestor: nothing above that
   ancestor is evaluated, so nothing above it adds rounding. */
VN_API vn_status vn_frames_resolve(const vn_frames *frames, vn_frame frame, vn_frame reference,
                                   vn_time time, vn_pose *out, vn_error *err);

/* ---- The floating origin ---- */

#define VN_ORIGIN_GRID 1024.0  /* metres */
#define VN_ORIGIN_DRIFT 4096.0 /* metres that the eye may stray before a rebase */

/* Render space: a grid point near the eye, with the axes of an anchor frame. */
typedef struct {
    vn_pos position;
    double axes[9];      /* render space to world */
    uint64_t generation; /* advances whenever render-space coordinates change meaning */
} vn_origin;

/* At the grid point nearest to `eye`, with the world's axes and generation 1. */
VN_API vn_origin vn_origin_at(const vn_pos *eye);
VN_API vn_status vn_origin_set_axes(vn_origin *origin, const double axes[9], vn_error *err);
/* Rebases if the eye has strayed. `shift`, if not NULL, receives the exact new position minus the
   old one, in world axes: zero without a rebase. */
VN_API vn_status vn_origin_follow(vn_origin *origin, const vn_pos *eye, vn_pos *shift,
                                  vn_error *err);
VN_API void vn_origin_to_render(const vn_origin *origin, const vn_pos *world, double render[3]);
VN_API vn_status vn_origin_to_world(const vn_origin *origin, const double render[3], vn_pos *out,
                                    vn_error *err);

/* ---- Far placement ---- */

#define VN_FAR_NEAR_LIMIT 2e6 /* metres to a surface, past which it is compressed */

typedef struct {
    double position[3]; /* the drawn centre, in render space */
    double radius;      /* the drawn radius */
    double factor;      /* the uniform scale about the eye; 1 in the near field */
    double distance;    /* true metres from the eye to the centre */
} vn_far_placement;

/* The drawn distance to a surface that is truly `surface_distance` away: C1 and non-decreasing. */
VN_API double vn_far_compress(double surface_distance);
/* Places a sphere so that its direction and angular size from the eye are the true ones. */
VN_API vn_status vn_far_place(const vn_origin *origin, const vn_pos *eye, const vn_pos *centre,
                              double radius, vn_far_placement *out, vn_error *err);

/* ---- GPU lanes ---- */

#define VN_LANE_LIMIT 1e6 /* metres on an axis, for a delta and for a local coordinate */

/* `drawable - eye` as two f32 vec4s with w = 0. A shader computes (local + high) + low. */
typedef struct {
    float high[4];
    float low[4];
} vn_lanes;

/* Refuses a delta past VN_LANE_LIMIT. */
VN_API vn_status vn_lanes_pack(const vn_pos *drawable, const vn_pos *eye, vn_lanes *out,
                               vn_error *err);
/* The same from doubles, which must be finite and within VN_WORLD_LIMIT. */
VN_API vn_status vn_lanes_pack_doubles(const double drawable[3], const double eye[3], vn_lanes *out,
                                       vn_error *err);
/* The CPU twin of the shader helper. Refuses a local past VN_LANE_LIMIT. */
VN_API vn_status vn_lanes_apply(const vn_lanes *lanes, const float local[3], float relative[3],
                                vn_error *err);

VN_END_DECLS
#endif
