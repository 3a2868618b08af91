/* Prints the script by which a shell completes commands, flags and their choices. */
#include "help.h"

#include <string.h>

static void print_name(const char *flag, const char *form, const char *help)
{
    printf(" %s", flag);
}

static void print_choices(const char *flag, const char *form, const char *help)
{
    if (!form || !strchr(form, '|'))
        return;
    printf("    %s) words=\"", flag);
    for (; *form; form++)
        putchar(*form == '|' ? ' ' : *form);
    puts("\" ;;");
}

void print_completion(void)
{
    puts("# Completion of vernier for bash, and for zsh after bashcompinit.\n"
         "_vernier() {\n"
         "    local word=${COMP_WORDS[COMP_CWORD]} words=\"\"\n"
         "    case ${COMP_WORDS[COMP_CWORD - 1]} in");
    visit_flags(NULL, ALL_FLAGS, print_choices);
    puts("    esac\n    [[ $word == -* ]] && case ${COMP_WORDS[1]} in");
    for (size_t i = 0; command_at(i); i++) {
        printf("    %s) words=\"", command_at(i)->name);
        visit_flags(command_at(i), ALL_FLAGS, print_name);
        puts("\" ;;");
    }
    fputs("    esac\n    ((COMP_CWORD == 1)) && words=\"", stdout);
    for (size_t i = 0; command_at(i); i++)
        printf(" %s", command_at(i)->name);
    puts("\"\n    COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n}\n"
         "complete -o default -F _vernier vernier");
}
