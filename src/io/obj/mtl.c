/* The material libraries of OBJ files. MTL describes Phong materials, with later additions for
   roughness and metal; each becomes the nearest metal-and-roughness material. */
#include "io/obj/mtl.h"

#include "base/color.h"
#include "base/text.h"
#include "io/image/image.h"
#include "io/source/paths.h"
#include "io/text/scan.h"

#include <stdio.h>

typedef struct {
    vn_builder *builder;
    const vn_allocator *mem;
    vn_mtl *mtl;
    const char *name;
    size_t line;
} library;

static uint64_t key_of(const char *name)
{
    return vn_hash_bytes(name, strlen(name));
}

static uint64_t scoped_key_of(const vn_mtl *mtl, const char *name)
{
    return key_of(name) ^ vn_mix(mtl->scope);
}

/* Reads the options before a map's file name, and returns that name. Each option has up to three
   numbers, or else one word. Scale, offset and clamping are kept. */
static char *read_map_options(char *rest, vn_texture *texture)
{
    double scale[3] = {1, 1, 1}, offset[3] = {0}, ignored[3];
    for (rest = vn_trim(rest); *rest == '-'; rest = vn_trim(rest)) {
        const char *option = vn_next_word(&rest);
        double *values = ignored;
        if (strcmp(option, "-s") == 0)
            values = scale;
        else if (strcmp(option, "-o") == 0)
            values = offset;
        const char *after_numbers = rest;
        size_t count = vn_scan_numbers(&after_numbers, values, 3);
        rest += after_numbers - rest;
        const char *word = count ? "" : vn_next_word(&rest);
        if (strcmp(option, "-clamp") == 0 && vn_same_word(word, "on"))
            texture->wrap[0] = texture->wrap[1] = VN_WRAP_CLAMP;
    }
    /* OBJ counts v from the bottom, and the reader has already flipped it. */
    vn_store_floats(texture->transform, vn_vec(scale[0], 0, offset[0]));
    vn_store_floats(texture->transform + 3, vn_vec(0, scale[1], 1 - scale[1] - offset[1]));
    return rest;
}

static vn_status read_map(const library *l, char *rest, vn_texture *texture, vn_error *err)
{
    char path[VN_PATH_SIZE];
    VN_TRY(vn_path_beside(l->name, read_map_options(rest, texture), path, err));
    return vn_add_texture_file(l->builder, &l->mtl->images, path, &texture->image, err);
}

/* Three numbers, or one for a grey, as they should look on screen. */
static bool read_color(const char *rest, float color[3])
{
    double values[3];
    size_t count = vn_scan_numbers(&rest, values, 3);
    if (count != 3 && (count != 1 || *rest))
        return false;
    for (size_t i = 0; i < 3; i++) {
        double on_screen = values[count == 3 ? i : 0];
        color[i] = (float)vn_srgb_to_linear(vn_clamp(on_screen, 0, 1));
    }
    return true;
}

static void set_opacity(vn_material *material, float opacity)
{
    material->color[3] = opacity;
    material->alpha_mode = opacity < 1 ? VN_ALPHA_BLEND : VN_ALPHA_MASK;
}

/* `list` has a space around each word. */
static bool is_among(const char *keyword, const char *list)
{
    return vn_is_one_of(keyword, strlen(keyword), list);
}

/* The roughness whose highlight is as wide as that of a Phong exponent. */
static double roughness_of(double exponent)
{
    return pow(2 / (vn_max(exponent, 0) + 2), 0.25);
}

/* False if the keyword is one of these, and has no number. */
static bool read_number(const char *keyword, const char *rest, vn_material *material)
{
    double value = 0;
    if (!vn_parse_number(rest, &value))
        return !is_among(keyword, " d Tr Ns Pr Pm ");
    float share = (float)vn_clamp(value, 0, 1);
    if (vn_same_word(keyword, "d"))
        set_opacity(material, fmaxf(share, 1e-6F));    /* all zero would mean the default colour */
    else if (vn_same_word(keyword, "Tr") && value < 1) /* some writers give "Tr 1" for opaque */
        set_opacity(material, 1 - share);
    else if (vn_same_word(keyword, "Ns"))
        material->gloss = (float)(1 - roughness_of(value));
    else if (vn_same_word(keyword, "Pr"))
        material->gloss = 1 - share;
    else if (vn_same_word(keyword, "Pm"))
        material->metallic = share;
    return true;
}

static vn_status read_statement(const library *l, const char *keyword, char *rest,
                                vn_material *material, vn_error *err)
{
    if (vn_same_word(keyword, "map_Kd"))
        return read_map(l, rest, &material->maps[VN_BASE_COLOR_MAP], err);
    if (vn_same_word(keyword, "map_Ke"))
        return read_map(l, rest, &material->maps[VN_EMISSIVE_MAP], err);
    if (vn_same_word(keyword, "norm"))
        return read_map(l, rest, &material->maps[VN_NORMAL_MAP], err);
    /* An ambient map is nearly always the diffuse one again. */
    bool is_map = vn_same_start(keyword, "map_", 4) || is_among(keyword, " bump disp decal refl ");
    if (is_map && !vn_same_word(keyword, "map_Ka"))
        return vn_builder_warn(l->builder, err, "texture_skipped",
                               "skipped the %.20s textures of '%.200s'", keyword, l->name);

    rest[strcspn(rest, "#")] = '\0';
    bool readable;
    if (vn_same_word(keyword, "Kd"))
        readable = read_color(rest, material->color);
    else if (vn_same_word(keyword, "Ke"))
        readable = read_color(rest, material->emissive);
    else
        readable = read_number(keyword, rest, material);
    if (readable)
        return VN_OK;
    return vn_builder_warn(l->builder, err, "values_not_read",
                           "'%.200s', line %zu: skipped %.20s, since '%.40s' is not plain numbers",
                           l->name, l->line, keyword, vn_trim(rest));
}

static vn_status start_material(const library *l, const char *name, vn_error *err)
{
    vn_material white = {.color = {1, 1, 1, 1}, .alpha_mode = VN_ALPHA_MASK, .alpha_cutoff = 0.5F};
    if (!vn_push(l->mem, &l->mtl->materials, white))
        return vn_fail_memory(err);
    const uint64_t keys[] = {key_of(name), scoped_key_of(l->mtl, name)};
    for (size_t i = 0; i < VN_COUNT(keys); i++) {
        uint32_t *index = vn_map_slot(l->mem, &l->mtl->by_name, keys[i]);
        if (!index)
            return vn_fail_memory(err);
        *index = (uint32_t)l->mtl->materials.count - 1;
    }
    return VN_OK;
}

static vn_status read_library(library *l, char *at, vn_error *err)
{
    vn_mtl *mtl = l->mtl;
    size_t first = mtl->materials.count;
    for (l->line = 1; *at; l->line++) {
        char *rest = vn_next_line(&at);
        const char *keyword = vn_next_word(&rest);
        if (vn_same_word(keyword, "newmtl"))
            VN_TRY(start_material(l, vn_trim(rest), err));
        else if (mtl->materials.count > first)
            VN_TRY(read_statement(l, keyword, rest, vn_last(&mtl->materials), err));
    }
    for (size_t i = first; i < mtl->materials.count; i++) { /* only a texture can cut holes */
        vn_material *material = &mtl->materials.items[i];
        if (material->alpha_mode == VN_ALPHA_MASK && !material->maps[VN_BASE_COLOR_MAP].image)
            material->alpha_mode = VN_ALPHA_OPAQUE;
    }
    return VN_OK;
}

/* Some writers name the library again for every object. */
static vn_status read_once(vn_builder *builder, const char *name, vn_mtl *mtl, vn_error *err)
{
    uint32_t *seen = vn_map_slot(vn_builder_memory(builder), &mtl->files_read, key_of(name));
    if (!seen)
        return vn_fail_memory(err);
    if (*seen != VN_NONE)
        return VN_OK;
    *seen = 1;

    vn_file file;
    vn_error cause;
    vn_status status = vn_read_resource(builder, name, true, &file, &cause);
    if (status)
        return vn_go_without(builder, "a material library", &cause, err);
    library l = {builder, vn_builder_memory(builder), mtl, name};
    status = read_library(&l, file.bytes, err);
    vn_free(l.mem, file.bytes);
    return status;
}

/* The format has a space between names, but names have spaces too. So one ends only at ".mtl". */
vn_status vn_mtl_read(vn_builder *builder, char *names, vn_mtl *mtl, vn_error *err)
{
    vn_mtl_prefer(mtl, names);
    char *name = names;
    for (char *at = names; *at; at++) {
        bool ends_name = vn_is_space(*at) && at - name >= 4 && vn_same_start(at - 4, ".mtl", 4);
        if (!ends_name)
            continue;
        *at = '\0';
        VN_TRY(read_once(builder, vn_skip_spaces(name), mtl, err));
        name = at + 1;
    }
    const char *last = vn_skip_spaces(name);
    bool is_comment = name != names && *last == '#';
    return is_comment ? VN_OK : read_once(builder, last, mtl, err);
}

void vn_mtl_prefer(vn_mtl *mtl, const char *names)
{
    mtl->scope = key_of(names);
}

uint32_t vn_mtl_find(const vn_mtl *mtl, const char *name)
{
    uint32_t preferred = vn_map_get(&mtl->by_name, scoped_key_of(mtl, name));
    return preferred != VN_NONE ? preferred : vn_map_get(&mtl->by_name, key_of(name));
}

void vn_mtl_free(const vn_allocator *mem, vn_mtl *mtl)
{
    vn_free(mem, mtl->materials.items);
    vn_map_free(mem, &mtl->by_name);
    vn_map_free(mem, &mtl->files_read);
    vn_map_free(mem, &mtl->images);
}
