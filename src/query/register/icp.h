/* Fitting the shapes, by iterated closest points. A pose takes points about the moving side's
   origin to points about the fixed side's. A twist is a small motion: a turn as a vector of
   radians, and then a slide, both about some centre. */
#ifndef VN_QUERY_REGISTER_ICP_H
#define VN_QUERY_REGISTER_ICP_H

#include "query/register/eigen.h"
#include "query/register/ladder.h"
#include "query/trees/surface.h"

enum { VN_MOST_PROBES = 120000, VN_FEW_PROBES = 3000, VN_LEAST_MATCHES = 12 };

/* A moving surfel in a pose, and the fixed surface under it. */
typedef struct {
    vn_vec3 at;
    vn_vec3 normals[2];      /* by side, within 90° of each other */
    vn_vec3 normal;          /* between them for a cloud; that of the face for a mesh */
    double residual;         /* along that; NaN if no surface is under it within reach */
    float roughness, wobble; /* of both surfels together */
    bool is_smooth;          /* both are */
} vn_match;

typedef struct {
    const vn_host *host;
    vn_ladder ladders[2];   /* by side; the fixed one is empty if there is a mesh */
    const vn_surface *mesh; /* or NULL */
    double size;            /* across the smaller side */
    double first_cell;
    /* If each side is a cloud from one scanner: where those stood, about their origins. */
    bool has_scanners;
    vn_vec3 scanners[2];
    vn_affine start;
    bool has_pairs; /* they gave the start */
    const vn_progress *progress;
    vn_match *matches; /* of the last call of vn_find_matches */
    size_t match_count;
} vn_icp;

/* How finely the sides are looked at. */
typedef struct {
    size_t level;
    size_t probes; /* at most so many moving surfels */
    double reach;  /* of a match */
    double slack;  /* the misfit that is expected, beside roughness */
} vn_stage;

/* ---- matches.c ---- */

vn_status vn_find_matches(vn_icp *icp, const vn_stage *stage, const vn_affine *pose, vn_error *err);
/* From 1 for a match that is as near as expected, to 0. */
double vn_match_trust(const vn_match *match, double slack);

/* How much its normals count in judging a motion: half if they are good to 3.6°, or 0.004 rad². */
static inline double vn_match_say(const vn_match *match)
{
    double doubt = match->wobble / 0.004;
    return 1 / (1 + doubt * doubt);
}

/* Whether the two surfaces there are within about 40° of each other. */
static inline bool vn_faces_alike(const vn_match *match)
{
    return !isnan(match->residual) && vn_dot(match->normals[0], match->normals[1]) > 0.75;
}

/* ---- motions.c ---- */

/* What the matches say of the six ways to move. */
typedef struct {
    size_t count; /* of the matches that have a say; with too few, all motions are weak */
    double score; /* the mean trust in all probes */
    vn_vec3 centre;
    vn_mat6 spread;    /* twist' spread twist is the mean square of the way that they move */
    vn_mat6 stiffness; /* and these two are the equations of the best twist */
    double pull[6];
    double twists[6][6]; /* the weakest first; each moves the matches by 1 m */
    size_t weak_count;
} vn_motions;

/* How a twist about the centre moves a point at `lever` along `direction`. */
void vn_twist_row(vn_vec3 lever, vn_vec3 direction, double row[6]);
/* Adds a point's share of a `spread`. */
void vn_add_spread(vn_mat6 *spread, double weight, vn_vec3 lever);
/* A motion is weak unless the shapes resist it `caution` times as much as is just credible. */
vn_motions vn_find_motions(const vn_icp *icp, double slack, double caution);
/* Each changes the pose, and returns how far that moves the matches. The first takes the best step
   in the motions that are not weak, and the second takes back what has been done in the others. */
double vn_take_step(const vn_motions *motions, double longest, vn_affine *pose);
double vn_undo_weak_motions(const vn_icp *icp, const vn_motions *motions, vn_affine *pose);
/* As slides and turns, with points about `origin`. */
void vn_name_weak_motions(const vn_motions *motions, const vn_pos *origin, vn_weak_motion out[6]);

/* ---- search.c ---- */

typedef struct {
    vn_affine pose;
    vn_stage stage; /* the last */
    vn_motions motions;
} vn_shape_fit;

vn_status vn_fit_shapes(vn_icp *icp, vn_shape_fit *out, vn_error *err);
/* For a pose that is only to be measured. */
vn_status vn_keep_start(vn_icp *icp, vn_shape_fit *out, vn_error *err);

/* ---- verdict.c ---- */

typedef struct {
    double overlap, rms, agreement; /* as in vn_registration_result */
    double support;                 /* 1: all slides are held by as much of the scan as overlaps */
    size_t count;                   /* of the probes that overlap */
    double smoothness;              /* the share of those that are smooth */
} vn_fit_quality;

/* How far apart surfaces may be and still coincide, beside their roughness. */
double vn_coinciding_within(const vn_icp *icp, double slack);
vn_status vn_judge_fit(vn_icp *icp, const vn_shape_fit *fit, vn_fit_quality *out, vn_error *err);

#endif
