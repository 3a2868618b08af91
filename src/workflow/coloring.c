/* Colouring objects by a property. They are sorted by their values, and equal ones form a group.
   The largest groups get the clearest colours and a line in the legend. Where the values are many
   numbers, the groups are ranges with about as many objects in each, along a ramp. */
#include "base/parallel.h"
#include "base/sort.h"
#include "workflow/properties.h"

#include <vernier/tools.h>

#include <stdlib.h>

/* Hues that stay apart under lighting, with no grey among them. */
static const uint32_t palette[] = {0x4e79a7, 0xf28e2b, 0x59a14f, 0xe15759, 0xedc948, 0xb07aa1,
                                   0x56b8c0, 0x9c755f, 0xff9da7, 0xa0cbe8, 0x8cd17d, 0x6b4fa0,
                                   0xb6992d, 0x2f7f6f, 0xd3509a, 0xffcf9e};
static const uint32_t ramp[] = {0x443983, 0x31688e, 0x21918c, 0x35b779, 0x90d743, 0xfde725};
enum { NO_VALUE = 0xc4c7cc, MOST_SINGLE_NUMBERS = 8 };

typedef struct {
    vn_object object;
    const char *value; /* NULL: it has none */
    double number;
    bool visible;
} member;

typedef struct {
    const member *first;
    size_t count, visible_count;
    uint32_t color;
} group;

typedef struct {
    vn_scene *scene;
    const vn_allocator *mem;
    VN_ARRAY(member) members;
    VN_ARRAY(group) groups;
    size_t valued; /* the members that have a value come first */
    bool numeric, ranged;
} coloring;

/* Numbers by size, then other texts, then what has no value. */
static int by_value(const void *a, const void *b)
{
    const member *x = a, *y = b;
    if (!x->value || !y->value)
        return !x->value - !y->value;
    if (isnan(x->number) != isnan(y->number))
        return isnan(x->number) ? 1 : -1;
    return isnan(x->number) ? strcmp(x->value, y->value) : VN_COMPARE(x->number, y->number);
}

static int by_first_value(const void *a, const void *b)
{
    return by_value(((const group *)a)->first, ((const group *)b)->first);
}

static int largest_first(const void *a, const void *b)
{
    const group *x = a, *y = b;
    int order = VN_COMPARE(y->visible_count, x->visible_count);
    return order ? order : by_first_value(a, b);
}

/* Clouds keep their own colours. */
static bool list_members(coloring *c, const char *key)
{
    for (vn_object_walk walk = VN_ALL_OBJECTS; vn_walk_objects(c->scene, &walk);) {
        const char *value = vn_object_value(c->scene, walk.object, key);
        bool is_drawn = vn_is_of_satellites(&walk.model) || vn_has_geometry(c->scene, walk.object);
        if ((walk.model.has_points && !value) || !is_drawn)
            continue;
        member one = {walk.object, value, value ? vn_number_in(value) : NAN,
                      walk.info.visible && walk.model.visible};
        if (!vn_push(c->mem, &c->members, one))
            return false;
        c->valued += value != NULL;
    }
    if (c->members.count)
        qsort(c->members.items, c->members.count, sizeof(member), by_value);
    c->numeric = c->valued > 0 && !isnan(c->members.items[c->valued - 1].number);
    return true;
}

/* A group ends where the value changes, once it has `least` members. */
static bool form_groups(coloring *c, size_t least)
{
    c->groups.count = 0;
    for (const member *one = c->members.items; one < c->members.items + c->valued; one++) {
        bool starts_group =
            c->groups.count == 0 ||
            (c->groups.items[c->groups.count - 1].count >= least && by_value(one - 1, one) != 0);
        if (starts_group && !vn_push(c->mem, &c->groups, (group){one}))
            return false;
        group *last = &c->groups.items[c->groups.count - 1];
        last->count++;
        last->visible_count += one->visible;
    }
    return true;
}

/* Returns how many groups the legend lists. They are the first, in order of value. */
static size_t choose_colors(coloring *c)
{
    group *groups = c->groups.items;
    size_t count = c->groups.count;
    if (c->ranged) {
        for (size_t i = 0; i < count; i++)
            groups[i].color = ramp[count > 1 ? i * (VN_COUNT(ramp) - 1) / (count - 1) : 0];
        return count;
    }
    if (!count)
        return 0;
    qsort(groups, count, sizeof *groups, largest_first);
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        /* Past the palette, pale colours tell neighbours apart and pass for no listed one. */
        uint32_t pale = 0xb0b0b0 + ((uint32_t)vn_mix(i) & 0x3f3f3f);
        groups[i].color = i < VN_COUNT(palette) ? palette[i] : pale;
        listed += i < VN_COUNT(palette) && groups[i].visible_count > 0;
    }
    qsort(groups, listed, sizeof *groups, by_first_value);
    return listed;
}

static vn_status paint(const coloring *c, const group *alike, vn_error *err)
{
    for (size_t i = 0; i < alike->count; i++)
        VN_TRY(vn_objects_set_colors(c->scene, &alike->first[i].object, 1, &alike->color, err));
    return VN_OK;
}

typedef char label[160];

static void label_group(const coloring *c, const group *alike, label text)
{
    double low = alike->first->number, high = alike->first[alike->count - 1].number;
    if (c->numeric && low < high)
        snprintf(text, sizeof(label), "%s to %s", vn_significant(low, 4).text,
                 vn_significant(high, 4).text);
    else if (c->numeric)
        snprintf(text, sizeof(label), "%s", vn_significant(low, 12).text);
    else
        snprintf(text, sizeof(label), "%s", *alike->first->value ? alike->first->value : "(empty)");
}

static vn_status set_legend(const coloring *c, const char *key, size_t listed, const group *lacking,
                            vn_error *err)
{
    vn_legend_entry entries[VN_COUNT(palette) + 2];
    label labels[VN_COUNT(palette) + 1];
    size_t count = 0, unlisted = 0;
    for (size_t i = 0; i < c->groups.count; i++) {
        const group *alike = &c->groups.items[i];
        if (i < listed) {
            label_group(c, alike, labels[count]);
            entries[count] = (vn_legend_entry){labels[count], alike->color};
            count++;
        } else {
            unlisted += alike->visible_count > 0;
        }
    }
    if (unlisted) {
        snprintf(labels[count], sizeof(label), "%zu more, in pale colours", unlisted);
        entries[count] = (vn_legend_entry){labels[count], VN_OWN_COLOR};
        count++;
    }
    if (lacking->visible_count)
        entries[count++] = (vn_legend_entry){"(none)", NO_VALUE};
    return vn_scene_set_legend(c->scene, key, entries, count, err);
}

static vn_status color_members(coloring *c, const char *key, vn_error *err)
{
    if (!list_members(c, key) || !form_groups(c, 1))
        return vn_fail_memory(err);
    c->ranged = c->numeric && c->groups.count > MOST_SINGLE_NUMBERS;
    if (c->ranged && !form_groups(c, vn_divide_up(c->valued, VN_COUNT(ramp))))
        return vn_fail_memory(err);
    size_t listed = choose_colors(c);
    for (size_t i = 0; i < c->groups.count; i++)
        VN_TRY(paint(c, &c->groups.items[i], err));

    group lacking = {.count = c->members.count - c->valued, .color = NO_VALUE};
    if (lacking.count)
        lacking.first = c->members.items + c->valued;
    for (size_t i = 0; i < lacking.count; i++)
        lacking.visible_count += lacking.first[i].visible;
    VN_TRY(paint(c, &lacking, err));
    return set_legend(c, key, listed, &lacking, err);
}

static vn_status restore_colors(vn_scene *scene, vn_error *err)
{
    for (vn_object_walk walk = VN_ALL_OBJECTS; vn_walk_objects(scene, &walk);)
        if (walk.info.color != VN_OWN_COLOR)
            VN_TRY(vn_objects_set_colors(scene, &walk.object, 1, NULL, err));
    return vn_scene_set_legend(scene, NULL, NULL, 0, err);
}

vn_status vn_scene_color_by(vn_scene *scene, const vn_color_by_options *options, vn_error *err)
{
    VN_REQUIRE(scene, err);
    vn_color_by_options given;
    VN_TRY(vn_sized_read(&given, sizeof given, options, err));
    if (!given.key)
        return restore_colors(scene, err);
    VN_TRY(vn_require_key(scene, given.key, "color_by", err));
    coloring c = {scene, &given.allocator};
    vn_status status = color_members(&c, given.key, err);
    vn_free(c.mem, c.members.items);
    vn_free(c.mem, c.groups.items);
    return status;
}
