/* All that is printed about the commands. Flags come from the library's table of options, and the
   kinds of input from its table of formats. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "commands.h"

void print_overview(FILE *stream);
void print_help(const command *chosen);
void print_man_page(void);
void print_completion(void);

/* The groups of a command's flags, in the order in which they are listed. */
typedef enum { OWN_FLAGS, INPUT_FLAGS, VIEW_FLAGS, GENERAL_FLAGS, ALL_FLAGS } flag_group;

/* `form` is NULL for a switch. */
typedef void flag_visitor(const char *flag, const char *form, const char *help);

/* Visits a group of the flags of one command, or of all for NULL, and returns how many it has.
   Without a visitor it only counts. */
size_t visit_flags(const command *chosen, flag_group group, flag_visitor *visit);

#endif
