/* vernier::space: the camera, and the eye frame that every pass and query takes from it.
   One thread at a time may use a camera. An eye frame is a plain value. */
#ifndef VERNIER_CAMERA_H
#define VERNIER_CAMERA_H

#include <vernier/space.h>

VN_BEGIN_DECLS

typedef struct vn_camera vn_camera;

/* What the setters were given, malformed or not. */
typedef struct {
    uint64_t struct_size;
    double eye[3], target[3], up[3]; /* exact positions are rounded here */
    double fov;                      /* vertical, in degrees; 0 in an orthographic view */
    double ortho_height;             /* 0 in a perspective view */
    double near_distance;
    uint32_t width, height;
    vn_pos exact_target; /* the eye frame has the exact eye */
    uint64_t up_given;
} vn_camera_settings;

/* Which malformed settings were replaced, and by what. */
enum {
    VN_SCRUBBED_EYE = 1,      /* a coordinate that is not finite: 0 */
    VN_SCRUBBED_TARGET = 2,   /* not finite, or at the eye: look along +Y */
    VN_SCRUBBED_UP = 4,       /* not finite, zero or along the view: +Z, or +Y if that is too */
    VN_SCRUBBED_LENS = 8,     /* a field of view outside (0, 180): 45; a height not above 0: 1 m */
    VN_SCRUBBED_NEAR = 16,    /* not finite and positive: 1 mm */
    VN_SCRUBBED_VIEWPORT = 32 /* a side of 0: 1 */
};

typedef struct {
    vn_pos eye;
    double right[3], up[3], forward[3]; /* orthonormal, in world axes */
    /* Column-major, from eye-relative world axes to WebGPU clip space, with reversed depth. It
       holds no translation of the eye. */
    double view_projection[16];
    double half_height;   /* the tangent of half the field of view; metres if orthographic */
    double near_distance; /* along `forward`; it has depth 1 */
    double far_distance;  /* it has depth 0; infinite in perspective */
    double target_distance;
    vn_origin origin;
    uint64_t epoch; /* advances with every change that could alter a pick */
    uint32_t width, height;
    uint32_t orthographic; /* 0 or 1 */
    uint32_t scrubbed;     /* VN_SCRUBBED_ bits */
} vn_eye_frame;

typedef struct {
    vn_pos origin;
    double direction[3]; /* unit length */
} vn_ray;

/* It starts at the origin looking along +Y, with 45 degrees, 1280x720 and a near plane of 1 mm.
   `allocator` may be NULL. */
VN_API vn_status vn_camera_create(const vn_allocator *allocator, vn_camera **out, vn_error *err);
VN_API void vn_camera_destroy(vn_camera *camera);

/* Setters never fail: see VN_SCRUBBED_ and vn_camera_frame. A NULL `up` is +Z, or +Y when looking
   straight up or down. */
VN_API void vn_camera_look_at(vn_camera *camera, const vn_pos *eye, const vn_pos *target,
                              const double up[3]);
VN_API void vn_camera_look_at_doubles(vn_camera *camera, const double eye[3],
                                      const double target[3], const double up[3]);
/* Moves the eye and the target together. */
VN_API void vn_camera_move(vn_camera *camera, const double metres[3]);
VN_API void vn_camera_set_perspective(vn_camera *camera, double vertical_fov);
VN_API void vn_camera_set_orthographic(vn_camera *camera, double view_height);
VN_API void vn_camera_set_near(vn_camera *camera, double near_distance);
VN_API void vn_camera_set_viewport(vn_camera *camera, uint32_t width, uint32_t height);
/* Gives the floating origin the axes of an anchor frame. Anything but a rotation is ignored. */
VN_API void vn_camera_set_anchor_axes(vn_camera *camera, const double axes[9]);
/* Advances the epoch, for a change in what the camera sees. A scene does this for its own. */
VN_API void vn_camera_invalidate(vn_camera *camera);

VN_API vn_status vn_camera_get_settings(const vn_camera *camera, vn_camera_settings *out,
                                        vn_error *err);
/* Copies the current frame. It is VN_UNAVAILABLE, until the next usable pose, after a pose given
   as doubles past VN_WORLD_LIMIT or a pose that overflows vn_pos. */
VN_API vn_status vn_camera_frame(const vn_camera *camera, vn_eye_frame *out, vn_error *err);

/* Narrows an orthographic frame's linear depth to a finite range along `forward`. The near plane
   never moves toward the eye. Until then the range is VN_LANE_LIMIT deep. */
VN_API vn_status vn_eye_frame_fit_depth(vn_eye_frame *frame, double nearest, double farthest,
                                        vn_error *err);
/* Pixel coordinates count from the top left corner, so the first pixel's centre is (0.5, 0.5).
   pixel[2] receives the metres along `forward`. False, for a point before the near plane. */
VN_API bool vn_eye_frame_project(const vn_eye_frame *frame, const vn_pos *point, double pixel[3]);
/* The ray through pixel coordinates: from the eye, or from the eye's plane if orthographic. */
VN_API vn_status vn_eye_frame_ray(const vn_eye_frame *frame, double x, double y, vn_ray *out,
                                  vn_error *err);
/* The inverse of vn_eye_frame_project. */
VN_API vn_status vn_eye_frame_unproject(const vn_eye_frame *frame, const double pixel[3],
                                        vn_pos *out, vn_error *err);

VN_END_DECLS
#endif
