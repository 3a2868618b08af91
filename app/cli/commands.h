/* The table of commands, which serves dispatch, help, the man page and shell completion. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "job.h"

typedef struct {
    const char *name, *arguments, *summary;
    command *run;
    unsigned flags;
    size_t least_inputs, most_inputs;
} entry;

extern const entry commands[];
extern const size_t command_count;

void print_man_page(void);
void print_completion(void);

#endif
