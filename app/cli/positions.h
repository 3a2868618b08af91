/* The positions of hits that are measured against each other. */
#ifndef CLI_POSITIONS_H
#define CLI_POSITIONS_H

#include <vernier/scene.h>

#include <string.h>

#define MIXED_SYSTEMS                                                                              \
    "the points have different coordinate systems, so they are measured where they are drawn"

/* Source numbers of different systems cannot be subtracted. Drawn ones then stand in: false. */
static inline bool source_positions(const vn_scene *scene, const vn_hit *hits, size_t count,
                                    vn_pos *points)
{
    const char *system = NULL;
    bool mixed = false, moved = false;
    for (size_t i = 0; i < count; i++) {
        vn_model_info info = {.struct_size = sizeof info};
        vn_model_get_info(scene, hits[i].model, &info, NULL);
        moved |= memcmp(&hits[i].position, &hits[i].drawn, sizeof(vn_pos)) != 0;
        mixed |=
            hits[i].primitive == VN_BODIES || (system && info.crs && strcmp(system, info.crs) != 0);
        system = info.crs ? info.crs : system;
    }
    for (size_t i = 0; i < count; i++)
        points[i] = mixed && moved ? hits[i].drawn : hits[i].position;
    return !(mixed && moved);
}

#endif
