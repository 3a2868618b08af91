/* What the manual's fragments of C may take for granted. They are compiled, and never linked. */
#ifndef TEST_DOCS_FRAGMENT_H
#define TEST_DOCS_FRAGMENT_H

#include <vernier/export.h>
#include <vernier/workflow.h>

#include <stdio.h>
#include <string.h>

extern vn_error err;
extern vn_scene *scene;
extern vn_device *device;
extern vn_renderer *renderer;
extern vn_job *job;
extern vn_section plane;
extern const char *path;
extern const void *bytes;
extern size_t size;

void check(vn_status status);
void handle_events(void);
double ask_for_unit(void);
void show(const char *code, const char *message);

#endif
