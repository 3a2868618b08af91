/* Choosing and colouring objects by their properties. docs/objects.md states the rules. */
#ifndef VN_WORKFLOW_PROPERTIES_H
#define VN_WORKFLOW_PROPERTIES_H

#include "workflow/job.h"

/* ---- conditions.c ---- */

enum { VN_MAX_KEY_SIZE = 256, VN_MAX_TREE_DEPTH = 64 };

typedef enum { VN_EQUAL, VN_UNEQUAL, VN_LESS, VN_AT_MOST, VN_GREATER, VN_AT_LEAST } vn_relation;

/* KEY=VALUE and the like. */
typedef struct {
    char key[VN_MAX_KEY_SIZE];
    const char *value; /* borrowed */
    vn_relation relation;
    double number; /* the value; NaN if it is no number */
} vn_condition;

vn_status vn_parse_condition(const char *text, vn_condition *out, vn_error *err);
/* NaN if the text is no number. */
double vn_number_in(const char *text);
bool vn_condition_holds(const vn_scene *scene, vn_object object, const vn_condition *condition);
/* Fails, naming `option` and some keys that there are, unless an object has this one. */
vn_status vn_require_key(const vn_scene *scene, const char *key, const char *option, vn_error *err);

/* ---- names.c ---- */

bool vn_is_of_satellites(const vn_model_info *model);

/* To follow a name that was not found. It is "" if no body has one like it. */
typedef struct {
    char text[112];
} vn_suggestion;
vn_suggestion vn_suggest_body(const vn_scene *scene, const char *name);

/* ---- filters.c ---- */

typedef VN_ARRAY(vn_object) vn_object_array;

/* The objects that pass `where`, visible or not, in the scene's order. The caller frees them. */
vn_status vn_job_list_matches(vn_job *job, vn_object_array *matches);

#endif
