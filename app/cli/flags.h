/* The command line. The flag --max-distance is the job's option "max_distance". */
#ifndef CLI_FLAGS_H
#define CLI_FLAGS_H

#include <vernier/workflow.h>

#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef struct {
    const char *option; /* in the library's terms */
    const char *value;  /* it points into argv; NULL for a switch */
} setting;

typedef struct {
    char **arguments; /* all of argv */
    const char *command;
    setting *settings; /* inputs too, in the order given */
    size_t count;
    bool json, quiet, help; /* the flags that are no option of a job */
} command_line;

/* Splits the arguments after the command's name, without looking into values. False, with a
   message, for bad usage. Free `settings` either way. */
bool read_command_line(char **arguments, command_line *out, char *message, size_t size);
/* The last one for that option, or NULL. */
const setting *find_setting(const command_line *line, const char *option);

typedef struct {
    char text[40];
} flag_name;

/* Inputs stand without a flag. */
bool has_flag(const vn_job_option_info *option);
/* As help and messages show it. */
flag_name usual_flag_of(const char *option);
/* The library's message, with each `option` that it names spelled as its flag. */
void with_flags(const char *message, char *text, size_t size);

#endif
