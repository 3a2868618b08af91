#include "commands.h"

#include <string.h>

#define ANY SIZE_MAX
/* clang-format off */
const entry commands[] = {
    {"info", "INPUT...", "Counts, units, coordinate system and exact bounds", run_info, FLAGS_INPUT | FLAGS_INFO, 1, ANY},
    {"render", "INPUT... -o OUT.png", "Draw a picture", run_render, FLAGS_VIEW | FLAGS_OUTPUT | FLAGS_RENDER | FLAGS_DEVIATION, 1, ANY},
    {"pick", "INPUT... --pixel X,Y...", "What is at a pixel, in source coordinates", run_pick, FLAGS_VIEW | FLAGS_PICK, 1, ANY},
    {"select", "INPUT... --rect X0,Y0,X1,Y1", "The objects that show in a rectangle", run_select, FLAGS_VIEW | FLAGS_SELECT, 1, ANY},
    {"measure", "INPUT... --pixel X,Y --pixel X,Y... [-o OUT.png]", "Distances, grades, angles and area between picked points", run_measure, FLAGS_VIEW | FLAGS_PICK | FLAGS_OUTPUT, 1, ANY},
    {"deviate", "SCAN REFERENCE... | TILE... --reference FILE [-o OUT.csv|.las|.laz]", "How far a scan lies from surfaces", run_deviate, FLAGS_PICTURE | FLAGS_OUTPUT | FLAGS_DEVIATION | FLAGS_DEVIATE | FLAGS_VERDICT, 2, ANY},
    {"merge", "PARTIAL.json...", "Join results of `deviate --partial` into those of one run", run_merge, FLAGS_VERDICT, 1, ANY},
    {"volume", "EXISTING DESIGN [-o MAP.png]", "Cut and fill between two surfaces", run_volume, FLAGS_PICTURE | FLAGS_OUTPUT | FLAGS_VOLUME, 1, 2},
    {"station", "FILE --at STATION | --points SURVEY [-o OUT.csv]", "From station and offset to position, and back", run_station, FLAGS_INPUT | FLAGS_OUTPUT | FLAGS_ROUTE | FLAGS_STATION, 1, 1},
    {"section", "INPUT... --section PX,PY,PZ,NX,NY,NZ | --at STATION [-o OUT.svg|.dxf]", "Cut along a plane", run_section, FLAGS_INPUT | FLAGS_FILTER | FLAGS_CLIP | FLAGS_OUTPUT | FLAGS_ROUTE | FLAGS_SECTION, 1, ANY},
    {"fly", "INPUT... -o FRAME.png | --sheet OUT.png", "Draw a scene file's flight as numbered pictures", run_fly, FLAGS_VIEW | FLAGS_OUTPUT | FLAGS_FLY, 1, ANY},
    {"view", "[INPUT...]", "Open the interactive window", run_view, FLAGS_VIEW | FLAGS_WINDOW, 0, ANY},
    {"witness", "", "Check this GPU's arithmetic against the error bound", run_witness, FLAGS_GPU, 0, 0},
};
/* clang-format on */
const size_t command_count = COUNT(commands);

static void print_roff(const char *text)
{
    for (; *text; text++)
        printf(*text == '-' ? "\\-" : "%c", *text);
}

static void print_man_flag(const char *name, const char *value, const char *help)
{
    fputs(".TP\n\\fB", stdout);
    print_roff(name);
    printf("\\fR %s\n\\&", value ? value : "");
    print_roff(help);
    putchar('\n');
}

void print_man_page(void)
{
    puts(".TH VERNIER 1 \"\" \"Vernier " VN_VERSION "\"\n.SH NAME\n"
         "vernier \\- draw and measure scenes from a millimetre to a galaxy\n"
         ".SH SYNOPSIS\n.B vernier\n.I COMMAND\n[ARGUMENTS]\n.SH DESCRIPTION\n"
         "An INPUT is LandXML, LAS, LAZ, glTF, GLB, OBJ, PLY, XYZ, CSV, an image with a world "
         "file, a scene file\n"
         "(.json) or solar\\-system. Lengths are metres unless they carry a unit, as in 4.2ly. X "
         "is east, Y north\n"
         "and Z up. \\fBvernier\\fR COMMAND \\fB\\-\\-help\\fR lists the flags that a command "
         "takes.\n.SH COMMANDS");
    for (const entry *e = commands; e < commands + command_count; e++) {
        printf(".TP\n\\fB%s\\fR ", e->name);
        print_roff(e->arguments);
        printf("\n%s.\n", e->summary);
    }
    puts(".SH OPTIONS");
    visit_flags(~0U, print_man_flag);
    puts(".SH EXIT STATUS\n0 done, 1 bad input or failure, 2 bad usage, 3 a check failed.");
}

static void print_name(const char *name, const char *value, const char *help)
{
    printf(" %s", name);
}

static void print_choices(const char *name, const char *value, const char *help)
{
    if (!value || !strchr(value, '|'))
        return;
    printf("    %s) words=\"", name);
    for (; *value; value++)
        putchar(*value == '|' ? ' ' : *value);
    puts("\" ;;");
}

void print_completion(void)
{
    puts("# Completion of vernier for bash, and for zsh after bashcompinit.\n_vernier() {\n"
         "    local word=${COMP_WORDS[COMP_CWORD]} words=\"\"\n    case ${COMP_WORDS[COMP_CWORD - "
         "1]} in");
    visit_flags(~0U, print_choices);
    puts("    esac\n    [[ $word == -* ]] && case ${COMP_WORDS[1]} in");
    for (const entry *e = commands; e < commands + command_count; e++) {
        printf("    %s) words=\"", e->name);
        visit_flags(e->flags | FLAGS_COMMON, print_name);
        puts("\" ;;");
    }
    fputs("    esac\n    ((COMP_CWORD == 1)) && words=\"", stdout);
    for (const entry *e = commands; e < commands + command_count; e++)
        printf(" %s", e->name);
    puts("\"\n    COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n}\ncomplete -o default -F "
         "_vernier vernier");
}
