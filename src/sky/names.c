/* Finding bodies by name or number. A model keeps a map from the hash of each name, in lower case,
   and of each number, to the first object that had it. Objects move down when one is removed, and
   nobody tells the map, so each of its answers is checked. A wrong one costs only a search through
   all of the model's objects. */
#include "base/text.h"
#include "sky/missions/motion.h"

typedef struct {
    vn_owned owned;
    vn_allocator mem;
    vn_map objects;
} body_names;

static void free_names(vn_owned *owned)
{
    body_names *names = (body_names *)owned;
    vn_allocator mem = names->mem;
    vn_map_free(&mem, &names->objects);
    vn_free(&mem, names);
}

static body_names *names_of(const vn_model_data *model)
{
    return (body_names *)model->attached[VN_ATTACHED_BODY_NAMES];
}

static uint64_t hash_of(const char *name, size_t length)
{
    uint64_t hash = 1;
    for (size_t i = 0; i < length; i++)
        hash = vn_mix(hash + (uint64_t)vn_lower_case(name[i]));
    return hash;
}

static uint64_t hash_of_number(int64_t number)
{
    return vn_mix(vn_mix((uint64_t)number));
}

static bool reserve(vn_model_data *model, uint64_t hash)
{
    const vn_allocator *mem = &model->host.mem;
    body_names *names = names_of(model);
    if (!names) {
        if (!vn_new(mem, names, 1))
            return false;
        *names = (body_names){.owned = {free_names}, .mem = *mem};
        model->attached[VN_ATTACHED_BODY_NAMES] = &names->owned;
    }
    return vn_map_slot(mem, &names->objects, hash) != NULL;
}

bool vn_reserve_body_name(vn_model_data *model, const char *name)
{
    return reserve(model, hash_of(name, strlen(name)));
}

bool vn_note_body_number(vn_model_data *model, int64_t number)
{
    uint64_t hash = hash_of_number(number);
    if (!reserve(model, hash))
        return false;
    if (vn_map_get(&names_of(model)->objects, hash) == VN_NONE)
        vn_map_update(&names_of(model)->objects, hash, (uint32_t)model->objects.count);
    return true;
}

void vn_note_body_name(vn_model_data *model, uint32_t object)
{
    const char *name = model->objects.items[object].name;
    uint64_t hash = hash_of(name, strlen(name));
    vn_map *objects = &names_of(model)->objects;
    if (vn_map_get(objects, hash) != VN_NONE)
        return;
    vn_map_update(objects, hash, object);
    vn_body_of(model, object)->is_first_of_name = true;
}

static bool is_body_named(const vn_object_data *object, const char *name, size_t length)
{
    return object->body && vn_same_start(object->name, name, length) && !object->name[length];
}

uint32_t vn_model_find_body(const vn_model_data *model, const char *name, size_t length)
{
    if (!model->has_bodies)
        return VN_NONE;
    const vn_object_data *objects = model->objects.items;
    uint32_t noted = vn_map_get(&names_of(model)->objects, hash_of(name, length));
    if (noted == VN_NONE)
        return VN_NONE;
    bool is_there = noted < model->objects.count && is_body_named(&objects[noted], name, length);
    if (is_there && vn_body_of(model, noted)->is_first_of_name)
        return noted;
    for (uint32_t i = 0; i < model->objects.count; i++)
        if (is_body_named(&objects[i], name, length))
            return i;
    return VN_NONE;
}

uint32_t vn_model_find_number(const vn_model_data *model, int64_t number)
{
    if (!model->has_bodies)
        return VN_NONE;
    uint32_t noted = vn_map_get(&names_of(model)->objects, hash_of_number(number));
    if (noted == VN_NONE)
        return VN_NONE;
    if (noted < model->objects.count && vn_body_number(vn_body_of(model, noted)) == number)
        return noted;
    for (uint32_t i = 0; i < model->objects.count; i++)
        if (vn_body_number(vn_body_of(model, i)) == number)
            return i;
    return VN_NONE;
}

int64_t vn_number_in_name(const char *name, size_t length)
{
    bool is_negative = length && *name == '-';
    int64_t number = 0;
    for (size_t i = is_negative; i < length; i++) {
        if (name[i] < '0' || name[i] > '9' || i == 18)
            return 0;
        number = number * 10 + (name[i] - '0');
    }
    return is_negative ? -number : number;
}

vn_body_ref vn_look_up_body(const vn_scene *scene, const char *name, size_t length)
{
    vn_body_ref found = {.object = VN_NONE};
    for (size_t i = 0; found.object == VN_NONE && i < scene->models.count; i++) {
        found.model = scene->models.items[i];
        found.object = vn_model_find_body(found.model, name, length);
    }
    int64_t number = vn_number_in_name(name, length);
    for (size_t i = 0; number && found.object == VN_NONE && i < scene->models.count; i++) {
        found.model = scene->models.items[i];
        found.object = vn_model_find_number(found.model, number);
    }
    found.body = found.object == VN_NONE ? NULL : vn_body_of(found.model, found.object);
    return found;
}

vn_object vn_scene_find_body(const vn_scene *scene, const char *name)
{
    vn_body_ref found =
        scene && name ? vn_look_up_body(scene, name, strlen(name)) : (vn_body_ref){0};
    return (vn_object){found.body ? found.model->objects.items[found.object].id : 0};
}
