/* The overview, each command's help, and the man page, which say the same in two markups. */
#include "help.h"

#include <string.h>

#define LENGTHS "Lengths are metres unless they carry a unit, as in 20mm, 3ft or 4.2ly."
#define DEFAULTS "A flag's default stands in parentheses."
#define EXIT_STATUSES "0 done, 1 bad input or failure, 2 bad usage, 3 a check failed."
#define DEMO_FILES "the files that `make demo` writes to build/demo"

static const char *const headings[] = {[OWN_FLAGS] = "Flags",
                                       [INPUT_FLAGS] = "Flags that read and choose the inputs",
                                       [VIEW_FLAGS] = "Flags that set the view",
                                       [GENERAL_FLAGS] = "General flags"};

static vn_format_info format_at(size_t index)
{
    vn_format_info format = {.struct_size = sizeof format};
    vn_format_get_info(index, &format, NULL);
    return format;
}

/* ---- Help ---- */

void print_overview(FILE *stream)
{
    fputs("Vernier draws and measures scenes from a millimetre to a galaxy.\n\n"
          "Usage: vernier COMMAND [ARGUMENTS]\n",
          stream);
    for (size_t i = 0; command_at(i); i++) {
        const command *each = command_at(i);
        if (each->group)
            fprintf(stream, "\n%s:\n", each->group);
        fprintf(stream, "  %-10s%s\n", each->name, summary_of(each));
    }
    fputs("\nAn INPUT is " VN_SOLAR_SYSTEM ", or a file in one of these formats:\n", stream);
    for (size_t i = 0; i < vn_format_count(); i++)
        fprintf(stream, "  %-34s %s\n", format_at(i).title, format_at(i).extensions);
    fputs("\n`vernier COMMAND --help` gives a command's examples and flags.\n"
          "Exit status: " EXIT_STATUSES "\n",
          stream);
}

/* At a space, but not between an optional flag and its value, as in "[-o OUT.csv]". */
static bool may_break(const char *text, size_t at)
{
    size_t word = at;
    while (word > 0 && text[word - 1] != ' ')
        word--;
    bool follows_flag = strncmp(text + word, "[-", 2) == 0 && text[at - 1] != ']';
    return text[at] == ' ' && !follows_flag;
}

/* Goes on from `column`, and breaks lines between words. */
static void print_wrapped(const char *text, int column)
{
    enum { LINE_WIDTH = 80 };
    size_t room = (size_t)(LINE_WIDTH - column);
    while (strlen(text) > room) {
        size_t length = room;
        while (length > 0 && !may_break(text, length))
            length--;
        if (length == 0)
            break;
        printf("%.*s\n%*s", (int)length, text, column, "");
        text += length + 1;
    }
    puts(text);
}

static void print_help_flag(const char *flag, const char *form, const char *help)
{
    enum { COLUMN = 26 };
    int width = printf("  %s%s%s", flag, form ? " " : "", form ? form : "");
    if (width + 2 > COLUMN) {
        putchar('\n');
        width = 0;
    }
    printf("%*s", COLUMN - width, "");
    print_wrapped(help, COLUMN);
}

void print_help(const command *chosen)
{
    printf("%s.\n\n", summary_of(chosen));
    int column = printf("Usage: vernier %s%s", chosen->name, *chosen->arguments ? " " : "");
    print_wrapped(chosen->arguments, column);
    puts("\nFor example, on " DEMO_FILES ":");
    for (const char *const *example = chosen->examples; *example; example++)
        printf("  vernier %s\n", *example);
    for (flag_group group = OWN_FLAGS; group < ALL_FLAGS; group++) {
        if (visit_flags(chosen, group, NULL) > 0)
            printf("\n%s:\n", headings[group]);
        visit_flags(chosen, group, print_help_flag);
    }
    puts("\n" DEFAULTS "\n" LENGTHS);
}

/* ---- The man page ---- */

static void print_roff(const char *text)
{
    for (; *text; text++) {
        if (*text == '-')
            fputs("\\-", stdout);
        else if (*text == '\'')
            fputs("\\(aq", stdout); /* or it is set as a curly quote, which no shell takes */
        else
            putchar(*text);
    }
}

/* A paragraph under a bold word and what follows that. */
static void print_man_entry(const char *word, const char *rest, const char *paragraph)
{
    fputs(".TP\n\\fB", stdout);
    print_roff(word);
    fputs("\\fR ", stdout);
    print_roff(rest ? rest : "");
    fputs("\n\\&", stdout);
    print_roff(paragraph);
    putchar('\n');
}

static void print_man_command(const command *each)
{
    if (each->group)
        printf(".SS %s\n", each->group);
    print_man_entry(each->name, each->arguments, summary_of(each));
    puts(".RS\n.PP\n.EX");
    for (const char *const *example = each->examples; *example; example++) {
        fputs("vernier ", stdout);
        print_roff(*example);
        putchar('\n');
    }
    puts(".EE");
    visit_flags(each, OWN_FLAGS, print_man_entry);
    puts(".RE");
}

void print_man_page(void)
{
    puts(".TH VERNIER 1 \"\" \"Vernier " VN_VERSION "\"\n.SH NAME\n"
         "vernier \\- draw and measure scenes from a millimetre to a galaxy\n"
         ".SH SYNOPSIS\n.B vernier\n.I COMMAND\n[ARGUMENTS]\n.SH DESCRIPTION\n" LENGTHS "\n"
         "X is east, Y north and Z up.\n"
         "Each command is listed with examples, which run on " DEMO_FILES ",\n"
         "and with its own flags.\n" DEFAULTS "\n.SH COMMANDS");
    for (size_t i = 0; command_at(i); i++)
        print_man_command(command_at(i));
    puts(".SH OPTIONS\nMany commands share these.\n"
         "\\fBvernier\\fR COMMAND \\fB\\-\\-help\\fR lists those that one takes.");
    for (flag_group group = INPUT_FLAGS; group < ALL_FLAGS; group++) {
        printf(".SS %s\n", headings[group]);
        visit_flags(NULL, group, print_man_entry);
    }
    puts(".SH INPUTS\nAn INPUT is solar\\-system, or a file with one of these extensions.");
    for (size_t i = 0; i < vn_format_count(); i++)
        print_man_entry(format_at(i).extensions, NULL, format_at(i).title);
    puts(".SH EXIT STATUS\n" EXIT_STATUSES);
}
