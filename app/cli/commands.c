/* The commands, in the groups and the order in which help lists them. The examples run on the files
   that `make demo` makes, and tests/docs/check.py runs them there. */
#include "commands.h"

#include <string.h>

/* clang-format off */
static const command commands[] = {
    {"info", "INPUT...", .group = "Look at files",
     .examples = {"info design.xml pavement.laz"}},
    {"objects", "INPUT... [--where KEY=VALUE]... [-o OUT.csv]",
     .examples = {"objects office.ifc --where class=IfcWall -o walls.csv"}},
    {"render", "INPUT... -o OUT.png",
     .examples = {"render office.ifc --plan 'First floor' --color-by class -o plan.png",
                  "render --deviation pavement.laz design.xml -o heat-map.png"}},
    {"view", "[INPUT...]", .summary = "Open the interactive window", .run = run_view,
     .examples = {"view office.ifc office.e57"}},
    {"share", "INPUT... -o OUT.html|FOLDER/ [--deviation | --verify]",
     .examples = {"share pavement.laz design.xml --deviation -o heat-map.html"}},

    {"pick", "INPUT... --pixel X,Y...", .group = "Measure in a picture",
     .examples = {"pick office.ifc --pixel 640,360 --snap"}},
    {"measure", "INPUT... --pixel X,Y --pixel X,Y... [-o OUT.png]",
     .examples = {"measure office.ifc --pixel 500,300 --pixel 760,400 -o length.png"}},
    {"select", "INPUT... --rect X0,Y0,X1,Y1",
     .examples = {"select office.ifc --rect 500,300,760,400"}},

    {"deviate", "SCAN REFERENCE... | TILE... --reference FILE [-o OUT.csv|.las|.laz]",
     .group = "Check a scan against a design",
     .examples = {"deviate pavement.laz design.xml --tolerance 15mm --report paving.pdf"}},
    {"verify", "SCAN... --reference MODEL [-o OUT.csv|.bcf|.png] [--report OUT.html|.pdf]",
     .examples = {"verify office.e57 --reference office.ifc -o elements.csv"}},
    {"register", "MOVING FIXED [--pairs PAIRS.csv] [-o OUT.laz|.json]",
     .examples = {"register unplaced.e57 office.ifc --pairs pairs.csv -o placed.json"}},
    {"merge", "PARTIAL.json...",
     .summary = "Join results of `deviate --partial` into those of one run",
     .examples = {"deviate tiles/west.laz design.xml --partial west.json",
                  "deviate tiles/east.laz design.xml --partial east.json",
                  "merge west.json east.json"}},

    {"surface", "INPUT... [--breaklines FILE] [--boundary FILE] -o OUT.xml|.dxf|.tif|.ply|.glb",
     .group = "Work out surfaces and earthworks",
     .examples = {"surface march.laz --classes 2 --max-error 30mm -o yard.xml"}},
    {"contour", "INPUT... --interval M [-o OUT.pdf|.svg|.dxf]",
     .examples = {"contour existing.xml --interval 1 -o contours.pdf"}},
    {"volume", "EXISTING DESIGN | EXISTING --base Z|toe [--boundary FILE] [-o MAP.png]",
     .examples = {"volume existing.xml design.xml --alignment alignment.xml --every 100",
                  "volume march.laz --boundary piles.csv --base toe --report piles.pdf"}},
    {"station", "INPUT... --at STATION | --points SURVEY [-o OUT.csv]",
     .examples = {"station alignment.xml --at 0+200 --offset 3.5",
                  "station alignment.xml design.xml --points shots.csv -o levels.csv"}},
    {"section", "INPUT... --section PX,PY,PZ,NX,NY,NZ | --at STATION... | --every M | --long "
                "[-o OUT.pdf|.svg|.dxf]",
     .examples = {"section existing.xml design.xml alignment.xml --every 50 -o cross.pdf"}},

    {"locate", "NAME INPUT... --time T... [--from BODY] [--light-time] [-o OUT.csv]",
     .group = "Follow planets and spacecraft",
     .examples = {"locate Demo-1 satellite.tle --time 2026-06-21T12:00Z",
                  "locate Mars solar-system --from Earth --time 2027-02-19 --light-time"}},
    {"events", "NAME INPUT... --find KIND --start T --stop T [--from BODY] [-o OUT.csv]",
     .examples = {"events Demo-1 satellite.tle --find pass --observer 61.15,21.56 "
                  "--start 2026-06-21 --stop 2026-06-22"}},
    {"fly", "INPUT... -o FRAME.png|FILM.mp4|.webm | --sheet OUT.png",
     .examples = {"fly pull_back.json --size 320x180 --sheet flight.png"}},

    {"witness", "", .group = "Check this machine", .examples = {"witness"}},
};
/* clang-format on */

const command *command_at(size_t index)
{
    return index < COUNT(commands) ? &commands[index] : NULL;
}

const command *find_command(const char *name)
{
    for (size_t i = 0; i < COUNT(commands); i++)
        if (strcmp(name, commands[i].name) == 0)
            return &commands[i];
    return NULL;
}

const char *summary_of(const command *chosen)
{
    if (chosen->summary)
        return chosen->summary;
    vn_job_info job = {.struct_size = sizeof job};
    for (size_t i = 0; vn_job_get_info(i, &job, NULL) == VN_OK; i++)
        if (strcmp(job.name, chosen->name) == 0)
            break;
    return job.summary;
}
