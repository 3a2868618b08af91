/* The viewer is a program of its own, so that every other command starts without window
   libraries. */
#include "installation.h"
#include "job.h"

#include <errno.h>

vn_status run_view(job *run)
{
    char path[PATH_MAX];
    if (!getenv("DISPLAY") && !getenv("WAYLAND_DISPLAY"))
        return fail(&run->err, VN_UNAVAILABLE, NO_DISPLAY);
    if (!find_installed("vernier-view", path))
        return fail(&run->err, VN_UNAVAILABLE,
                    "this build has no viewer; `vernier render` draws to a file");
    execv(path, run->arguments);
    return fail(&run->err, VN_IO_ERROR, "%s: %s", path, strerror(errno));
}
