/* The table of commands, which serves dispatch, help, the man page and shell completion. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "terminal.h"

enum { EXIT_FAILED = 1, EXIT_USAGE = 2, EXIT_CHECK = 3 };

/* A command is the library's job of the same name, and its flags are that job's options. */
typedef struct {
    const char *name;
    const char *arguments;   /* for its line of usage */
    const char *group;       /* the heading of the group that starts with it, or NULL */
    const char *summary;     /* NULL: the job's */
    const char *examples[4]; /* each follows "vernier ", and NULL follows the last */
    /* In place of running the job and printing its result. It returns the exit status. */
    int (*run)(const command_line *line);
} command;

/* These two give NULL if there is none. */
const command *command_at(size_t index);
const command *find_command(const char *name);
const char *summary_of(const command *chosen);

/* main.c: what a command with its own `run` needs. */
vn_job_host command_host(const command_line *line, progress_bar *bar);
/* Destroy the job after a failure too. */
vn_status create_job(const command_line *line, const vn_job_host *host, vn_job **job,
                     vn_error *err);
int exit_status_of(const vn_job *job);

/* launch_viewer.c in `vernier`, and window.c in `vernier-view`. */
int run_view(const command_line *line);

#define NO_DISPLAY                                                                                 \
    "there is no display to open a window on; `vernier render` draws to a file without one"

#endif
