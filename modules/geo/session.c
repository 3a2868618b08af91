/* A session is a PROJ context with the objects that were made in it, which all end with it. */
#include "geo/system.h"
#include "platform/modules.h"

#include <stdio.h>
#include <stdlib.h>

/* Unless the environment says otherwise, grids are in the user's folder or beside the database.
   This is PROJ's own rule, but conda-forge's build ends its search by opening the folder itself,
   and then takes every grid for installed. */
static void set_grid_folders(PJ_CONTEXT *context)
{
    if (getenv("PROJ_DATA") || getenv("PROJ_LIB"))
        return;
    const char *database = proj_context_get_database_path(context);
    const char *slash = database ? strrchr(database, '/') : NULL;
    if (!slash)
        return;
    char beside_database[4096];
    snprintf(beside_database, sizeof beside_database, "%.*s", (int)(slash - database), database);
    const char *folders[] = {proj_context_get_user_writable_directory(context, false),
                             beside_database};
    proj_context_set_search_paths(context, VN_COUNT(folders), folders);
}

/* An active conda environment, QGIS and some Python packages set PROJ_DATA for their own PROJ,
   whose database ours may refuse. The one that was installed with Vernier then stands in. */
static void fall_back_on_own_database(PJ_CONTEXT *context)
{
    char own[4096];
    if (!proj_context_get_database_path(context) &&
        vn_path_beside_module("../share/proj/proj.db", own, sizeof own))
        proj_context_set_database_path(context, own, NULL, NULL);
}

/* PROJ prints some errors whatever its log's level. */
static void ignore_message(void *context, int level, const char *message)
{
}

PJ_CONTEXT *geo_new_context(void)
{
    PJ_CONTEXT *context = proj_context_create();
    if (context) {
        proj_log_level(context, PJ_LOG_NONE);
        proj_log_func(context, NULL, ignore_message);
        proj_context_set_enable_network(context, 0);
        fall_back_on_own_database(context);
        set_grid_folders(context);
    }
    return context;
}

vn_status geo_begin(geo_session *session, vn_error *err)
{
    session->count = 0;
    session->context = geo_new_context();
    return session->context ? VN_OK : vn_fail_memory(err);
}

vn_status geo_end(geo_session *session, vn_status status)
{
    while (session->count)
        proj_destroy(session->objects[--session->count]);
    proj_context_destroy(session->context);
    return status;
}

PJ *geo_keep(geo_session *session, PJ *object)
{
    if (!object || session->count == VN_COUNT(session->objects))
        return proj_destroy(object);
    session->objects[session->count++] = object;
    return object;
}
