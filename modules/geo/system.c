/* Reading a definition through PROJ, and taking it apart into a plan and heights, which Vernier
   compares and transforms separately. */
#include "geo/system.h"

#include "base/text.h"

#include <proj_experimental.h>
#include <stdio.h>
#include <stdlib.h>

#define DIGITS "0123456789"

/* ---- From text to an object ---- */

/* A definition can name a grid file, and PROJ would open any path. It comes from someone else's
   file, so it may name only what is in PROJ's own folders. */
static bool names_a_path(const char *text)
{
    for (const char *at = strchr(text, '/'); at; at = strchr(at + 1, '/')) {
        const char *start = at;
        while (start > text && (start[-1] == '.' || start[-1] == '~'))
            start--;
        bool starts_a_value = start == text || strchr("\"=,@", start[-1]);
        bool climbs = at - start >= 2;
        if (starts_a_value || climbs)
            return true;
    }
    return false;
}

PJ *geo_find_named(geo_session *s, const char *name, PJ_TYPE type)
{
    PJ_OBJ_LIST *found = proj_create_from_name(s->context, NULL, name, &type, 1, false, 1, NULL);
    PJ *first = found && proj_list_get_count(found) ? proj_list_get(s->context, found, 0) : NULL;
    proj_list_destroy(found);
    return geo_keep(s, first);
}

/* NULL for a name, which proj_create would guess at. */
static PJ *parse(geo_session *s, const char *text)
{
    char completed[2000];
    if (names_a_path(text))
        return NULL;
    if (proj_context_guess_wkt_dialect(s->context, text) != PJ_GUESSED_NOT_WKT) {
        const char *options[] = {"STRICT=NO", NULL};
        return geo_keep(s, proj_create_from_wkt(s->context, text, options, NULL, NULL));
    }
    if (text[strspn(text, DIGITS "+")] == '\0') {
        snprintf(completed, sizeof completed, "EPSG:%s", text);
        return geo_keep(s, proj_create(s->context, completed));
    }
    if (text[0] == '+' && strlen(text) < sizeof completed - sizeof " +type=crs") {
        snprintf(completed, sizeof completed, "%s +type=crs", text);
        return geo_keep(s, proj_create(s->context, completed));
    }
    bool is_code = strchr(text, ':') && !strpbrk(text, " =");
    return is_code || text[0] == '{' ? geo_keep(s, proj_create(s->context, text)) : NULL;
}

PJ *geo_heights_above(geo_session *s, const PJ *datum, const char *name, const char *unit_name,
                      double unit)
{
    const char *authority = datum ? proj_get_id_auth_name(datum, 0) : NULL;
    const char *code = datum ? proj_get_id_code(datum, 0) : NULL;
    name = datum ? proj_get_name(datum) : name;
    return geo_keep(s, proj_create_vertical_crs_ex(s->context, name, name, authority, code,
                                                   unit_name, unit, NULL, NULL, NULL, NULL, NULL));
}

/* People name heights by their datum, as in "N2000" or "NAVD88 - Geoid12B (Feet)", where EPSG says
   "N2000 height". A name that PROJ does not know stands for a datum of its own. */
static PJ *find_heights(geo_session *s, const char *name)
{
    char whole[VN_GEO_NAME_SIZE], first_word[VN_GEO_NAME_SIZE];
    snprintf(whole, sizeof whole, "%s height", name);
    snprintf(first_word, sizeof first_word, "%.*s height", (int)strcspn(name, " ,("), name);
    const char *spellings[] = {name, whole, vn_find_word(name, "depth") ? name : first_word};
    for (size_t i = 0; i < VN_COUNT(spellings); i++) {
        PJ *found = geo_find_named(s, spellings[i], PJ_TYPE_VERTICAL_CRS);
        if (found)
            return found;
    }
    PJ *datum = geo_find_named(s, name, PJ_TYPE_VERTICAL_REFERENCE_FRAME);
    return geo_heights_above(s, datum, name, NULL, 0);
}

/* ---- From an object to its plan and heights ---- */

PJ *geo_unbound(geo_session *s, PJ *crs)
{
    bool bound = crs && proj_get_type(crs) == PJ_TYPE_BOUND_CRS;
    return bound ? geo_keep(s, proj_get_source_crs(s->context, crs)) : crs;
}

typedef struct {
    const char *name, *direction, *unit_name;
    double unit; /* metres or radians */
} axis;

/* Returns how many it has. */
static int read_axes(geo_session *s, PJ *crs, axis axes[3])
{
    PJ *cs = geo_keep(s, proj_crs_get_coordinate_system(s->context, geo_unbound(s, crs)));
    int count = cs ? proj_cs_get_axis_count(s->context, cs) : 0;
    for (int i = 0; i < 3; i++) {
        axis *a = &axes[i];
        *a = (axis){"", "", ""};
        if (i < count)
            proj_cs_get_axis_info(s->context, cs, i, &a->name, NULL, &a->direction, &a->unit,
                                  &a->unit_name, NULL, NULL);
    }
    return count;
}

static void take_height_axis(geo_system *system, axis height)
{
    system->vertical_unit = height.unit;
    system->vertical_unit_name = height.unit_name;
    system->depths = strcmp(height.direction, "down") == 0;
}

static void take_vertical(geo_session *s, geo_system *system, PJ *vertical)
{
    axis axes[3];
    read_axes(s, vertical, axes);
    take_height_axis(system, axes[0]);
    system->vertical = vertical;
    system->ellipsoidal = false;
}

static vn_geo_kind kind_of(PJ_TYPE type)
{
    switch (type) {
    case PJ_TYPE_GEOCENTRIC_CRS:
        return VN_GEO_GEOCENTRIC;
    case PJ_TYPE_GEOGRAPHIC_2D_CRS:
    case PJ_TYPE_GEOGRAPHIC_3D_CRS:
        return VN_GEO_GEOGRAPHIC;
    case PJ_TYPE_PROJECTED_CRS:
    case PJ_TYPE_DERIVED_PROJECTED_CRS:
        return VN_GEO_PROJECTED;
    default:
        return VN_GEO_LOCAL;
    }
}

static bool runs(axis a, const char *direction)
{
    return strcmp(a.direction, direction) == 0;
}

static void take_plan(geo_session *s, geo_system *system, PJ *plan)
{
    axis axes[3];
    bool has_height = read_axes(s, plan, axes) == 3;
    system->kind = kind_of(proj_get_type(geo_unbound(s, plan)));
    system->plan = plan;
    system->unit = axes[0].unit;
    if (system->kind == VN_GEO_GEOGRAPHIC) {
        bool degrees = fabs(axes[0].unit / VN_DEGREE - 1) < 1e-8;
        system->unit = degrees ? 1 : axes[0].unit / VN_DEGREE;
    }
    /* About a pole both axes run the same way, and only their names tell them apart. */
    bool polar = runs(axes[0], axes[1].direction);
    system->northing_first = polar ? vn_same_start(axes[0].name, "northing", strlen("northing"))
                                   : runs(axes[0], "north") && runs(axes[1], "east");
    system->east_north = polar ? !system->northing_first : runs(axes[0], "east");
    for (int i = 0; i < 2 && !polar; i++)
        system->south_or_west |= runs(axes[i], "south") || runs(axes[i], "west");
    if (!has_height)
        return;
    take_height_axis(system, axes[2]);
    system->ellipsoidal = system->kind != VN_GEO_LOCAL;
    if (system->ellipsoidal && system->kind != VN_GEO_GEOCENTRIC)
        system->plan = geo_keep(s, proj_crs_demote_to_2D(s->context, NULL, plan));
}

PJ *geo_bound_like(geo_session *s, PJ *part, const PJ *bound)
{
    if (proj_get_type(bound) != PJ_TYPE_BOUND_CRS)
        return part;
    PJ *hub = geo_keep(s, proj_get_target_crs(s->context, bound));
    PJ *transformation = geo_keep(s, proj_crs_get_coordoperation(s->context, bound));
    return geo_keep(s, proj_crs_create_bound_crs(s->context, part, hub, transformation));
}

/* False if it is no coordinate system. */
static bool take_apart(geo_session *s, PJ *crs, geo_system *system)
{
    if (!crs || !proj_is_crs(crs))
        return false;
    PJ *base = geo_unbound(s, crs);
    if (proj_get_type(base) == PJ_TYPE_VERTICAL_CRS) {
        take_vertical(s, system, crs);
        return true;
    }
    if (proj_get_type(base) != PJ_TYPE_COMPOUND_CRS) {
        take_plan(s, system, crs);
        return system->plan && system->unit > 0;
    }
    PJ *plan = geo_keep(s, proj_crs_get_sub_crs(s->context, base, 0));
    PJ *second = geo_keep(s, proj_crs_get_sub_crs(s->context, base, 1));
    if (!take_apart(s, geo_bound_like(s, plan, crs), system))
        return false;
    if (second && proj_get_type(geo_unbound(s, second)) == PJ_TYPE_VERTICAL_CRS)
        take_vertical(s, system, second);
    return true;
}

static bool read_definition(geo_session *s, const char *text, geo_system *system)
{
    PJ *crs = parse(s, text);
    if (!take_apart(s, crs ? crs : geo_find_named(s, text, PJ_TYPE_CRS), system))
        return false;
    /* Some LAS writers put the heights inside the PROJCS, where PROJ passes over them. */
    const char *nested =
        strstr(text, "VERTCS[") ? strstr(text, "VERTCS[") : strstr(text, "VERT_CS[");
    if (nested && !system->vertical && !system->ellipsoidal)
        take_apart(s, parse(s, nested), system);
    return true;
}

/* Replaces the system's heights with those of another text. */
static void read_heights(geo_session *s, const char *text, geo_system *system)
{
    geo_system other = {0};
    PJ *object = parse(s, text);
    bool is_datum = object && proj_get_type(object) == PJ_TYPE_VERTICAL_REFERENCE_FRAME;
    if (is_datum)
        take_vertical(s, &other, geo_heights_above(s, object, NULL, NULL, 0));
    else if (!object || !read_definition(s, text, &other))
        take_vertical(s, &other, find_heights(s, text));
    system->vertical = other.vertical;
    system->ellipsoidal = other.ellipsoidal;
    system->vertical_unit = is_datum ? 0 : other.vertical_unit;
    system->vertical_unit_name = other.vertical_unit_name;
    system->depths = other.depths;
}

vn_status geo_read_system(geo_session *s, vn_geo_system text, geo_system *out, vn_error *err)
{
    *out = (geo_system){VN_GEO_NO_PLAN};
    bool understood = !text.definition || read_definition(s, text.definition, out);
    if (!understood && !proj_context_get_database_path(s->context))
        return vn_fail_as(err, VN_UNSUPPORTED, "crs_unknown",
                          "PROJ cannot open its database: if PROJ_DATA is set, one of its folders "
                          "must hold the proj.db of this PROJ");
    if (!understood)
        return vn_fail_as(err, VN_UNSUPPORTED, "crs_unknown",
                          "PROJ knows no coordinate system '%.80s'%s; `crs` EPSG:N states one",
                          text.definition,
                          names_a_path(text.definition) ? ", which names a file by its path" : "");
    if (text.vertical && out->kind != VN_GEO_GEOCENTRIC)
        read_heights(s, text.vertical, out);
    return VN_OK;
}

/* ---- Questions about a system ---- */

PJ *geo_whole(geo_session *s, const geo_system *system)
{
    if (!system->plan || !system->vertical) {
        if (system->ellipsoidal && system->kind != VN_GEO_GEOCENTRIC)
            return geo_keep(s, proj_crs_promote_to_3D(s->context, NULL, system->plan));
        return system->plan ? system->plan : system->vertical;
    }
    char name[2 * VN_GEO_NAME_SIZE];
    snprintf(name, sizeof name, "%s + %s", proj_get_name(system->plan),
             proj_get_name(system->vertical));
    return geo_keep(s, proj_create_compound_crs(s->context, name, system->plan, system->vertical));
}

geo_axes geo_axes_of(const geo_system *system)
{
    geo_axes axes = {vn_vec(system->unit, system->unit, 1), system->northing_first};
    if (system->kind == VN_GEO_GEOCENTRIC)
        axes.units.z = system->unit;
    else if (system->vertical && system->vertical_unit > 0)
        axes.units.z = system->depths ? -system->vertical_unit : system->vertical_unit;
    return axes;
}

PJ *geo_datum_of(geo_session *s, PJ *crs)
{
    PJ *single = geo_unbound(s, crs);
    if (proj_get_type(single) != PJ_TYPE_VERTICAL_CRS)
        single = geo_keep(s, proj_crs_get_geodetic_crs(s->context, single));
    return single ? geo_keep(s, proj_crs_get_datum_forced(s->context, single)) : NULL;
}

PJ *geo_degrees_on(geo_session *s, const PJ *datum)
{
    if (!datum)
        return NULL;
    PJ *axes = geo_keep(
        s, proj_create_ellipsoidal_2D_cs(s->context, PJ_ELLPS2D_LONGITUDE_LATITUDE, NULL, 0));
    return geo_keep(
        s, proj_create_geographic_crs_from_datum(s->context, proj_get_name(datum), datum, axes));
}

/* In metres, with the easting first. */
static PJ *plain_form(geo_session *s, PJ *plan)
{
    PJ *plain = geo_unbound(s, plan);
    if (proj_get_type(plain) != PJ_TYPE_PROJECTED_CRS)
        return plain;
    plain = geo_keep(s, proj_normalize_for_visualization(s->context, plain));
    return geo_keep(s, proj_crs_alter_cs_linear_unit(s->context, plain, NULL, 0, NULL, NULL));
}

static bool are_equivalent(geo_session *s, const PJ *a, const PJ *b)
{
    return a && b &&
           proj_is_equivalent_to_with_ctx(s->context, a, b,
                                          PJ_COMP_EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS);
}

bool geo_same_plan(geo_session *s, PJ *a, PJ *b)
{
    return are_equivalent(s, plain_form(s, a), plain_form(s, b));
}

void geo_identify(geo_session *s, geo_system *system)
{
    if (proj_get_type(system->plan) != PJ_TYPE_PROJECTED_CRS || proj_get_id_code(system->plan, 0))
        return;
    PJ_OBJ_LIST *found = proj_identify(s->context, system->plan, "EPSG", NULL, NULL);
    bool has_match = found && proj_list_get_count(found) > 0;
    PJ *best = has_match ? geo_keep(s, proj_list_get(s->context, found, 0)) : NULL;
    proj_list_destroy(found);
    if (best && geo_same_plan(s, system->plan, best))
        take_plan(s, system, best);
}

void geo_name_heights(const geo_system *system, char name[VN_GEO_NAME_SIZE])
{
    snprintf(name, VN_GEO_NAME_SIZE, "%s",
             system->vertical      ? proj_get_name(system->vertical)
             : system->ellipsoidal ? "ellipsoidal height"
                                   : "");
}
