/* The C twins of the WGSL structs. Each is a list of FIELD(type, name, dimensions), so that a test
   can hold every offset against the shaders. */
#ifndef VN_GPU_LAYOUTS_H
#define VN_GPU_LAYOUTS_H

#include <stdint.h>

/* clang-format off */
#define VN_FIELDS_Eye(FIELD) \
    FIELD(uint32_t, whole, [3])    FIELD(uint32_t, zero, ) \
    FIELD(uint32_t, fraction, [3]) FIELD(float, scale, ) \
    FIELD(float, low, [3])         FIELD(uint32_t, unused, )

#define VN_FIELDS_View(FIELD) \
    FIELD(vn_gpu_eye, eye, ) \
    FIELD(float, clip_from_relative, [4][4]) \
    FIELD(float, frame_from_relative, [4][4]) \
    FIELD(float, frustum, [5][4]) \
    FIELD(float, planes, [16][4]) \
    FIELD(float, heights, [4]) \
    FIELD(float, size, [2])          FIELD(float, depth_per_pixel, [2]) \
    FIELD(uint32_t, plane_count, )   FIELD(uint32_t, model, ) \
    FIELD(uint32_t, first_point, )   FIELD(uint32_t, first_ramp, ) \
    FIELD(float, pixels_per_metre, ) FIELD(float, point_size, ) \
    FIELD(uint32_t, shadow, )        FIELD(uint32_t, first_triangle, ) \
    FIELD(float, stretch, )          FIELD(float, error_pixels, ) \
    FIELD(float, small_pixels, )     FIELD(uint32_t, wave, )

#define VN_FIELDS_Frame(FIELD) \
    FIELD(float, cascades, [4][4][4]) \
    FIELD(float, texels, [4]) \
    FIELD(float, right, [4]) FIELD(float, up, [4]) FIELD(float, forward, [4]) \
    FIELD(float, sun, [4]) \
    FIELD(float, size, [2])  FIELD(float, near, )  FIELD(float, depth_range, )

#define VN_FIELDS_Slot(FIELD) \
    FIELD(uint32_t, whole, [3])    FIELD(uint32_t, object, ) \
    FIELD(uint32_t, fraction, [3]) FIELD(uint32_t, serial, ) \
    FIELD(float, half_size, [3])   FIELD(uint32_t, unused, ) \
    FIELD(float, linear, [3][4])

#define VN_FIELDS_Draw(FIELD) \
    FIELD(uint32_t, first_slot, )  FIELD(uint32_t, slot_count, ) \
    FIELD(uint32_t, first_level, ) FIELD(uint32_t, level_count, ) \
    FIELD(float, stretch, )        FIELD(uint32_t, resolve, )

#define VN_FIELDS_Level(FIELD) \
    FIELD(uint32_t, first_triangle, ) FIELD(uint32_t, count, ) FIELD(uint32_t, small_count, ) \
    FIELD(float, edge, )              FIELD(float, error, )

#define VN_FIELDS_Piece(FIELD) \
    FIELD(uint32_t, first_slot, ) FIELD(uint32_t, slot_offset, ) FIELD(uint32_t, first_triangle, ) \
    FIELD(uint32_t, run_slot, )   FIELD(uint32_t, serial, )      FIELD(uint32_t, serial_count, ) \
    FIELD(uint32_t, shift, )

#define VN_FIELDS_Drawn(FIELD) \
    FIELD(float, high, [3]) FIELD(uint32_t, slot, ) \
    FIELD(float, low, [3])  FIELD(uint32_t, flags, ) \
    FIELD(float, ramp, [3]) FIELD(uint32_t, first_triangle, )

#define VN_FIELDS_Attributes(FIELD) \
    FIELD(float, normal, [3]) FIELD(float, uv, [2]) FIELD(uint32_t, color, )

#define VN_FIELDS_Material(FIELD) \
    FIELD(float, color, [4]) \
    FIELD(float, emissive, [3])  FIELD(float, metallic, ) \
    FIELD(float, uv_rows, [8][4]) \
    FIELD(float, roughness, )    FIELD(float, normal_scale, ) \
    FIELD(float, alpha_cutoff, ) FIELD(float, pixels, )

#define VN_FIELDS_Chunk(FIELD) \
    FIELD(uint32_t, whole, [3])    FIELD(uint32_t, first, ) \
    FIELD(uint32_t, fraction, [3]) FIELD(uint32_t, count, ) \
    FIELD(float, step, [3])        FIELD(uint32_t, object, ) \
    FIELD(float, size, [3])        FIELD(float, spacing, ) \
    FIELD(float, corner, [3])      FIELD(float, pixels, ) \
    FIELD(uint32_t, serial, )      FIELD(uint32_t, by_height, ) FIELD(uint32_t, level_counts, [2])

#define VN_FIELDS_Splatting(FIELD) \
    FIELD(float, high, [3]) FIELD(uint32_t, count, ) \
    FIELD(float, low, [3])  FIELD(uint32_t, flags, ) \
    FIELD(float, pixels, )  FIELD(uint32_t, unused, [3])

#define VN_FIELDS_Mark(FIELD) \
    FIELD(float, ends, [4]) \
    FIELD(float, texel, [2]) FIELD(float, depths, [2]) \
    FIELD(uint32_t, color, ) FIELD(uint32_t, kind, ) FIELD(float, width, ) FIELD(float, strength, ) \
    FIELD(uint32_t, id, )    FIELD(uint32_t, unused, [3])

#define VN_FIELDS_Body(FIELD) \
    FIELD(float, rect, [4]) \
    FIELD(float, start, [4])  FIELD(float, ahead, [4]) FIELD(float, moment, [4]) \
    FIELD(float, across, [4]) FIELD(float, down, [4])  FIELD(float, depth, [4]) \
    FIELD(float, radii, [4])  FIELD(float, color, [4]) FIELD(float, light, [4]) \
    FIELD(float, eclipses, [4][4]) \
    FIELD(float, rings, [4][4]) FIELD(float, ring_color, [4]) FIELD(float, air, [4]) \
    FIELD(uint32_t, id, )          FIELD(uint32_t, flags, ) \
    FIELD(uint32_t, first_patch, ) FIELD(uint32_t, unused, )

#define VN_FIELDS_Patch(FIELD) \
    FIELD(uint32_t, whole, [3])    FIELD(uint32_t, first, ) \
    FIELD(uint32_t, fraction, [3]) FIELD(uint32_t, unused, ) \
    FIELD(float, direction, [4])

#define VN_FIELDS_Ground(FIELD) FIELD(float, position, [3]) FIELD(uint32_t, details, [2])

#define VN_FIELDS_Owner(FIELD) \
    FIELD(uint32_t, drawable, ) FIELD(uint32_t, serial, ) FIELD(uint32_t, id, )

#define VN_FIELDS_Trial(FIELD) \
    FIELD(vn_gpu_eye, eye, ) \
    FIELD(uint32_t, whole, [3])    FIELD(uint32_t, unused_0, ) \
    FIELD(uint32_t, fraction, [3]) FIELD(uint32_t, unused_1, ) \
    FIELD(float, high, [4])        FIELD(float, low, [4]) FIELD(float, local, [4])

#define VN_GPU_STRUCTS(STRUCT) \
    STRUCT(Eye, vn_gpu_eye) \
    STRUCT(View, vn_gpu_view) \
    STRUCT(Frame, vn_gpu_frame) \
    STRUCT(Slot, vn_gpu_slot) \
    STRUCT(Draw, vn_gpu_draw) \
    STRUCT(Level, vn_gpu_level) \
    STRUCT(Piece, vn_gpu_piece) \
    STRUCT(Drawn, vn_gpu_drawn) \
    STRUCT(Attributes, vn_gpu_attributes) \
    STRUCT(Material, vn_gpu_material) \
    STRUCT(Chunk, vn_gpu_chunk) \
    STRUCT(Splatting, vn_gpu_splatting) \
    STRUCT(Mark, vn_gpu_mark) \
    STRUCT(Body, vn_gpu_body) \
    STRUCT(Patch, vn_gpu_patch) \
    STRUCT(Ground, vn_gpu_ground) \
    STRUCT(Owner, vn_gpu_owner) \
    STRUCT(Trial, vn_gpu_trial)

#define VN_DECLARE_FIELD(type, name, dimensions) type name dimensions;
/* NOLINTNEXTLINE(bugprone-macro-parentheses): `c` is a name being declared */
#define VN_DECLARE_STRUCT(wgsl, c) typedef struct { VN_FIELDS_##wgsl(VN_DECLARE_FIELD) } c;
VN_GPU_STRUCTS(VN_DECLARE_STRUCT)
/* clang-format on */

/* Constants that the shaders have too. */
enum { VN_OBJECT_HIDDEN = 1, VN_OBJECT_HIGHLIGHTED = 2 };
enum { VN_BODY_SHINES = 1, VN_BODY_HIGHLIGHTED = 2, VN_BODY_SMOOTH = 4 };
#define VN_HIGHLIGHT_FLAG (1U << 31) /* these three are of an id's first word */
#define VN_POINT_FLAG (1U << 30)
#define VN_BODY_FLAG (1U << 29)
enum { VN_CASCADES = 4, VN_SHADOW_SIZE = 2048 };
enum { VN_CULL_THREADS = 32, VN_SPLAT_THREADS = 64, VN_DISPATCH_ROW = 32768 };
enum { VN_INDEXED_ARGUMENT_BYTES = 20, VN_PULLED_ARGUMENT_BYTES = 16 };

#endif
