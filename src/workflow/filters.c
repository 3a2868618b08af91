/* What a job shows and measures: `isolate`, `where`, `hide`, `highlight` and `color_by`, in that
   order. A list of names is sorted once, so that any number of them costs one walk over the scene.
 */
#include "base/text.h"
#include "workflow/properties.h"

#include <vernier/tools.h>

#include <stdlib.h>

/* ---- By name ---- */

typedef struct {
    const char **names; /* sorted */
    bool *found;
    size_t count;
} name_set;

/* Whether the name has been found so far; NULL if it is not in the set. A name that is there
   twice always gives the same one of the two. */
static bool *look_up(const name_set *set, const char *name)
{
    const char **entry =
        name ? bsearch(&name, set->names, set->count, sizeof name, vn_compare_names) : NULL;
    return entry ? &set->found[entry - set->names] : NULL;
}

/* Notes each of the two that is in the set, and says whether either is. */
static bool find_either(const name_set *set, const char *name, const char *other)
{
    bool *found[] = {look_up(set, name), look_up(set, other)};
    for (size_t i = 0; i < VN_COUNT(found); i++)
        if (found[i])
            *found[i] = true;
    return found[0] || found[1];
}

static bool find_object(const vn_scene *scene, const name_set *set, vn_object object,
                        const char *name)
{
    return find_either(set, name, vn_object_value(scene, object, "guid"));
}

/* Whether the model is named, or a storey or the like that the object belongs to. */
static bool find_holder(const vn_scene *scene, const name_set *set, const vn_object_walk *walk)
{
    bool found = find_either(set, walk->model.name, walk->model.path);
    vn_object_info info = walk->info;
    for (int depth = 0; !found && info.parent.id && depth < VN_MAX_TREE_DEPTH; depth++) {
        vn_object parent = info.parent;
        vn_object_get_info(scene, parent, &info, NULL);
        found = find_object(scene, set, parent, info.name);
    }
    return found;
}

typedef vn_status object_setter(vn_scene *scene, vn_object object, bool value, vn_error *err);

/* Applies a setter to each object that is named, or that belongs to something named. Every name
   must be of some use. */
static vn_status set_named(vn_job *job, const char *option, const vn_name_list *list,
                           object_setter *set, bool value)
{
    if (!list->count)
        return VN_OK;
    name_set wanted = {.names = vn_sorted_names(job, list->items, list->count),
                       .found = vn_job_memory(job, list->count, sizeof(bool)),
                       .count = list->count};
    if (!wanted.names || !wanted.found)
        return VN_OUT_OF_MEMORY;
    for (vn_object_walk walk = VN_ALL_OBJECTS; vn_walk_objects(job->scene, &walk);) {
        bool is_named = find_object(job->scene, &wanted, walk.object, walk.info.name);
        bool is_held = find_holder(job->scene, &wanted, &walk);
        bool needs_own_name = value && walk.info.on_request;
        if (is_named || (is_held && !needs_own_name))
            VN_TRY(set(job->scene, walk.object, value, &job->err));
    }
    for (size_t i = 0; i < list->count; i++) {
        const bool *found = look_up(&wanted, list->items[i]);
        if (found && *found)
            continue;
        vn_object body = vn_scene_find_body(job->scene, list->items[i]); /* such as by number */
        if (body.id) {
            VN_TRY(set(job->scene, body, value, &job->err));
            continue;
        }
        vn_error_set(&job->err, VN_BAD_ARGUMENT, "name_unknown",
                     "`%s`: no object or model is named '%.200s'%s; info with `objects` lists them",
                     option, list->items[i], vn_suggest_body(job->scene, list->items[i]).text);
        vn_blame_option(&job->err, option);
        return VN_BAD_ARGUMENT;
    }
    return VN_OK;
}

/* ---- By conditions ---- */

typedef struct {
    const vn_scene *scene;
    vn_condition *items; /* those with = come first, key by key */
    size_t count, equal_count;
    bool identifies; /* one of those with = is on the class, the name or the guid */
} filter;

static int compare_conditions(const void *a, const void *b)
{
    const vn_condition *x = a, *y = b;
    if (x->relation != y->relation)
        return x->relation < y->relation ? -1 : 1;
    size_t at = 0;
    while (x->key[at] && vn_lower_case(x->key[at]) == vn_lower_case(y->key[at]))
        at++;
    return vn_lower_case(x->key[at]) - vn_lower_case(y->key[at]);
}

static bool identifies(const vn_condition *condition)
{
    return condition->relation == VN_EQUAL && vn_lists_word("class name guid", condition->key);
}

static vn_status make_filter(vn_job *job, filter *out)
{
    const vn_name_list *texts = &job->settings.where;
    *out = (filter){job->scene, vn_job_memory(job, texts->count + 1, sizeof(vn_condition)),
                    texts->count};
    if (!out->items)
        return VN_OUT_OF_MEMORY;
    for (size_t i = 0; i < out->count; i++) {
        vn_condition *condition = &out->items[i];
        VN_TRY(vn_parse_condition(texts->items[i], condition, &job->err));
        VN_TRY(vn_require_key(job->scene, condition->key, "where", &job->err));
        out->equal_count += condition->relation == VN_EQUAL;
        out->identifies |= identifies(condition);
    }
    qsort(out->items, out->count, sizeof *out->items, compare_conditions);
    return VN_OK;
}

/* For each key, one of its values will do. */
static bool has_wanted_values(const filter *f, vn_object object)
{
    bool has_value = false;
    for (size_t i = 0; i < f->equal_count; i++) {
        has_value = has_value || vn_condition_holds(f->scene, object, &f->items[i]);
        bool is_last_of_key =
            i + 1 == f->equal_count || !vn_same_word(f->items[i].key, f->items[i + 1].key);
        if (is_last_of_key && !has_value)
            return false;
        has_value = has_value && !is_last_of_key;
    }
    return true;
}

/* Of the conditions that have no =, or only of those with !=. */
static bool meets_all(const filter *f, vn_object object, bool only_exclusions)
{
    for (size_t i = f->equal_count; i < f->count; i++) {
        bool counts = !only_exclusions || f->items[i].relation == VN_UNEQUAL;
        if (counts && !vn_condition_holds(f->scene, object, &f->items[i]))
            return false;
    }
    return true;
}

static bool passes(const filter *f, vn_object object)
{
    return has_wanted_values(f, object) && meets_all(f, object, false);
}

/* Whether a condition gives the object's very class, name or guid. */
static bool is_asked_for(const filter *f, vn_object object)
{
    for (size_t i = 0; i < f->equal_count; i++) {
        const char *value = vn_object_value(f->scene, object, f->items[i].key);
        if (identifies(&f->items[i]) && value && vn_same_word(value, f->items[i].value))
            return true;
    }
    return false;
}

/* A wall may consist of layers and a stair of flights, with no geometry of its own. Whoever asks
   for the whole means its parts. `wholes` remembers for each parent whether it is such a one. */
static vn_status is_part_of_match(vn_job *job, const filter *f, vn_object_info info, vn_map *wholes,
                                  bool *is_part)
{
    *is_part = false;
    for (int depth = 0; !*is_part && info.parent.id && depth < VN_MAX_TREE_DEPTH; depth++) {
        vn_object parent = info.parent;
        uint32_t *is_whole = vn_map_slot(&job->host.allocator, wholes, parent.id);
        if (!is_whole)
            return vn_fail_memory(&job->err);
        if (*is_whole == VN_NONE)
            *is_whole = passes(f, parent) && !vn_has_geometry(job->scene, parent);
        *is_part = *is_whole;
        VN_TRY(vn_object_get_info(job->scene, parent, &info, &job->err));
    }
    return VN_OK;
}

static vn_status hide_unwanted(vn_job *job, const filter *f, vn_map *wholes)
{
    size_t shown = 0;
    for (vn_object_walk walk = VN_ALL_OBJECTS; vn_walk_objects(job->scene, &walk);) {
        /* A scan beside a building has nothing to be chosen by. */
        if (walk.model.has_points &&
            !vn_object_property(job->scene, walk.object, 0, &(const char *){0}))
            continue;
        bool wanted = passes(f, walk.object);
        bool visible =
            walk.info.visible || (wanted && walk.info.on_request && is_asked_for(f, walk.object));
        if (!wanted && visible && f->identifies && meets_all(f, walk.object, true))
            VN_TRY(is_part_of_match(job, f, walk.info, wholes, &wanted));
        VN_TRY(vn_object_set_visible(job->scene, walk.object, wanted && visible, &job->err));
        shown += wanted && visible;
    }
    if (shown)
        return VN_OK;
    return vn_fail_as(
        &job->err, VN_BAD_ARGUMENT, "nothing_matches",
        "`where` leaves no object; run 'objects' without it to list their properties");
}

static vn_status apply_conditions(vn_job *job)
{
    if (!job->settings.where.count)
        return VN_OK;
    filter f;
    VN_TRY(make_filter(job, &f));
    vn_map wholes = {0};
    vn_status status = hide_unwanted(job, &f, &wholes);
    vn_map_free(&job->host.allocator, &wholes);
    return status;
}

vn_status vn_job_list_matches(vn_job *job, vn_object_array *matches)
{
    filter f;
    VN_TRY(make_filter(job, &f));
    for (vn_object_walk walk = VN_ALL_OBJECTS; vn_walk_objects(job->scene, &walk);)
        if (passes(&f, walk.object) && !vn_push(&job->host.allocator, matches, walk.object))
            return vn_fail_memory(&job->err);
    if (matches->count || !f.count)
        return VN_OK;
    return vn_job_warn(job, "nothing_matches", "`where` leaves no object");
}

vn_status vn_job_apply_filters(vn_job *job)
{
    const vn_job_settings *settings = &job->settings;
    if (settings->isolate.count)
        for (vn_object_walk walk = VN_ALL_OBJECTS; vn_walk_objects(job->scene, &walk);)
            VN_TRY(vn_object_set_visible(job->scene, walk.object, false, &job->err));
    VN_TRY(set_named(job, "isolate", &settings->isolate, vn_object_set_visible, true));
    VN_TRY(apply_conditions(job));
    VN_TRY(set_named(job, "hide", &settings->hide, vn_object_set_visible, false));
    VN_TRY(set_named(job, "highlight", &settings->highlight, vn_object_set_highlighted, true));
    if (!settings->color_by)
        return VN_OK;
    vn_color_by_options options =
        VN_INIT(vn_color_by_options, .key = settings->color_by, .allocator = job->host.allocator);
    return vn_scene_color_by(job->scene, &options, &job->err);
}
