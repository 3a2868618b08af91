/* Telling the user what a place rests on. */
#ifndef VN_SKY_MISSIONS_DOUBTS_H
#define VN_SKY_MISSIONS_DOUBTS_H

#include "sky/missions/locate.h"

bool vn_scene_has_warning(const vn_scene *scene, const char *code);
/* Gives the scene a warning for each note that it has none for. */
vn_status vn_warn_of_notes(const vn_sighting *sighting, vn_error *err);
/* For a sky that is up to date: warns of old elements, and of a craft whose centre is not there. */
vn_status vn_sky_warn_of_doubts(vn_sky *sky, vn_error *err);

#endif
