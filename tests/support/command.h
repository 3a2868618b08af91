/* Running the `vernier` command as a script would. */
#ifndef TEST_COMMAND_H
#define TEST_COMMAND_H

#include "support/support.h"

#include <jansson.h>

/* Runs a shell line in the scratch folder, with the build on the PATH, and checks its exit status.
   Returns standard output, which lasts until the next run. */
const char *run(int expected_status, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Of the last run. */
bool said(const char *fragment); /* on standard error */
/* A value of its JSON by a path such as "picks/0/hit". The test fails if it is not there. */
json_t *result(const char *route);
double number(const char *route);
bool same_files(const char *a, const char *b);

#endif
