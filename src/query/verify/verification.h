/* A verification: the elements of a design, a bounded sample of a scan, and where each element was
   found. docs/verification.md states the rules, and the files follow its steps:

     elements.c  what is known of each element before any point comes
     sample.c    which points and rays are kept as the scan streams by
     settle.c    which element each kept point belongs to, in turns with the next three
     search.c    the poses that one element might have
     fit.c       refining a pose
     survey.c    the evidence for and against a pose
     findings.c  from poses to verdicts
     show.c      colouring them, with view.c to choose a view and overlay.c to show a move

   All positions are about the origin of the surface, in world axes. */
#ifndef VN_QUERY_VERIFY_VERIFICATION_H
#define VN_QUERY_VERIFY_VERIFICATION_H

#include "query/deviation/coverage.h"

#include <vernier/verify.h>

enum { VN_FEWEST_POINTS = 8 }; /* or cells of rays, that are evidence of anything */
#define VN_MOST_ABSENT 0.3     /* of an element that is in place */

/* Bits that say what a face is. */
enum {
    VN_FACE_IDLE = 1,      /* it has no area, or repeats another */
    VN_FACE_TWO_SIDED = 2, /* it is not known to have a solid behind it */
    VN_FACE_GLASS = 4,     /* rays may pass through it */
    VN_FACE_LEAF = 8       /* it is part of a door that may stand open */
};

/* A point of the scan, with the ray that found it. */
typedef struct {
    vn_vec3 at;
    float to_scanner[3]; /* zero if that is not known */
    uint32_t lot;        /* a hash of it; 0: there is no point in this slot */
} vn_shot;

/* Each element has three tables of slots, and each slot keeps one shot. */
typedef enum {
    VN_NEAREST_SHOTS, /* it is the element nearest to them */
    VN_STRAY_SHOTS,   /* they lie near it, and on no element */
    VN_AIMED_SHOTS,   /* their rays went through it, or ended near it */
    VN_TABLE_COUNT
} vn_table_kind;

typedef struct {
    size_t first;
    uint32_t count;
} vn_slot_table;

/* Where an element might stand, and the evidence for that. */
typedef struct {
    vn_affine to_design; /* takes points of it as built to where they were designed */
    double band;         /* metres from the surface within which a point lies on it */
    vn_mat3 fixed;       /* projects on the directions that the points fix */
    unsigned fixed_count;

    uint32_t own;          /* points on it that no other element has */
    uint32_t passed_cells; /* of its surface, that rays went through */
    double score;          /* about a count of points; the better pose has more */
    bool credible;         /* the evidence is enough to say that it stands so */
    bool moved;            /* by more than the tolerance */
    bool has_left;         /* it has moved, and rays went through where it was designed */
    bool side_assumed;     /* it was seen from one side, and nothing tells from which */
    double coverage, absent, rms, largest;
    vn_vec3 shift;
} vn_stance;

typedef struct {
    bool judged; /* or else it is only context */
    vn_bvh tree; /* its items are faces of the surface */
    vn_box box;
    vn_vec3 axes[3]; /* at right angles; most of its surface faces along the first */
    double area;
    uint32_t exposed_samples;
    uint32_t first_patch, patch_count;

    double cell; /* metres between the shots that it keeps */
    vn_slot_table tables[VN_TABLE_COUNT];

    vn_stance stance;
    bool missing;
} vn_element;

struct vn_verification {
    vn_scene *scene;
    vn_verification_options options;
    double widest_band; /* metres */
    double reach;       /* metres from an element within which a point may be its own */

    vn_surface surface;
    vn_vec3 *normals;    /* by face, of unit length */
    uint8_t *face_kinds; /* by face */
    vn_coverage coverage;
    bool *sample_exposed;
    bool *patch_buried;   /* whether any sample in it is */
    vn_element *elements; /* as the surface's objects */
    vn_bvh element_tree;  /* of their boxes, widened by the reach */

    vn_shot *slots;
    size_t slot_count;
    uint64_t point_count, points_with_scanner;

    vn_u32_array findings; /* the elements that were judged */

    /* Of the finding that is shown. */
    VN_ARRAY(vn_object) in_the_way;
    vn_model overlay;
};

static inline size_t vn_element_count(const vn_verification *v)
{
    return v->surface.objects.count;
}

static inline bool vn_has_scanner(const vn_shot *shot)
{
    return shot->to_scanner[0] != 0 || shot->to_scanner[1] != 0 || shot->to_scanner[2] != 0;
}

/* Along the axis, and as long as the sine of the angle. */
static inline vn_vec3 vn_turn_sine(vn_mat3 turn)
{
    return vn_scale(vn_vec(turn.row[2].y - turn.row[1].z, turn.row[0].z - turn.row[2].x,
                           turn.row[1].x - turn.row[0].y),
                    0.5);
}

/* Radians. */
static inline double vn_turn_angle(vn_mat3 turn)
{
    double cosine = (turn.row[0].x + turn.row[1].y + turn.row[2].z - 1) / 2;
    return atan2(vn_length(vn_turn_sine(turn)), cosine);
}

/* elements.c */
vn_status vn_describe_elements(vn_verification *v, vn_error *err);
/* Whether a solid lies against a face at that point of it. */
bool vn_is_buried(const vn_verification *v, uint32_t face, vn_vec3 point);

/* sample.c */
vn_status vn_lay_out_slots(vn_verification *v, vn_error *err);
/* A hash of the cell of an element that holds the point. */
uint64_t vn_cell_key(const vn_element *element, vn_vec3 point);
/* vn_verification_add_points for points of a model, which need not be in the scene. */
VN_SHARED vn_status vn_verification_add_model_points(vn_verification *v, const vn_model_data *model,
                                                     const vn_vec3 *points, size_t count,
                                                     const vn_pos *scanner, vn_error *err);

/* settle.c: gives each element its stance, and says whether it is missing. */
vn_status vn_settle_elements(vn_verification *v, const vn_progress *progress, vn_error *err);

/* findings.c */
uint32_t vn_status_of(const vn_verification *v, const vn_element *element);
vn_status vn_require_finding(const vn_verification *v, size_t index, vn_error *err);

/* overlay.c: adds v->overlay, with the element as built and the outline of its design as seen from
   `eye`. Colours are 0xRRGGBB. */
vn_status vn_add_comparison(vn_verification *v, uint32_t element, vn_vec3 eye, uint32_t built_color,
                            uint32_t designed_color, vn_error *err);

/* view.c: it also fills v->in_the_way. */
vn_status vn_find_view(vn_verification *v, uint32_t element, vn_finding_view *out, vn_error *err);

#endif
