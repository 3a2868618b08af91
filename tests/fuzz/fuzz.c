/* A libFuzzer target for each parser, chosen by FUZZ_KIND. tests/fuzz/run.sh drives it.

   The input is a source in memory. Some parsers are only reached through another file, or need one
   beside their own, so a kind may have a second, fixed file, which a resolver serves.
   SPICE reads only files, so a kernel is written to the working folder. It is loaded after the
   mission of the seeds in FUZZ_SEEDS, which gives it others to work with. */
#include "../support/e57_writer.h"

#include <vernier/missions.h>
#include <vernier/register.h>

#include <malloc.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 32 << 20 };

typedef struct {
    const char *name;
    const void *bytes;
    size_t size;
} file;

typedef struct {
    const char *name, *input_name;
    file other;
    bool opens_other;
    bool is_scan; /* it is also measured in rounds, and written again */
    bool is_kernel;
    uint64_t flags;
} kind;

#define FILE_OF(name, text) {name, text, sizeof(text) - 1}
#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n"
#define ONE_PIXEL                                                                                  \
    "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\x08\0\0\0\0\x3a\x7e\x9b\x55"                    \
    "\0\0\0\nIDAT\x78\x9c\x63\x60\0\0\0\2\0\1\x48\xaf\xa4\x71\0\0\0\0IEND\xae\x42\x60\x82"

static const kind kinds[] = {
    {"landxml", "input.xml"},
    {"las", "input.las", .is_scan = true},
    {"e57", "input.e57", .is_scan = true},
    {"ifc", "input.ifc"},
    {"gltf", "input.gltf"},
    {"obj", "input.obj"},
    {"ply", "input.ply", .is_scan = true},
    {"xyz", "input.pts", .is_scan = true},
    {"ptx", "input.ptx", .is_scan = true},
    {"grid", "input.asc"},
    {"geotiff", "input.tif", .is_scan = true},
    {"dxf", "input.dxf"},
    {"packed", "input.vnm"},
    {"dsk", "input.bds"},
    {"daf", "input.bsp", .is_kernel = true},
    {"kernel", "input.tm", .is_kernel = true},
    {"corners", "input.csv", .flags = VN_LOAD_AS_LINES},
    {"tle", "input.tle"},
    {"omm", "input.omm"},
    {"oem", "input.oem"},
    {"scene", "input.json"},
    {"partial", "input.partial"},
    {"pairs", "input.pairs"},
    {"image", "input.png", FILE_OF("input.pgw", "1\n0\n0\n-1\n10\n20\n")},
    {"world", "input.pgw", FILE_OF("input.png", ONE_PIXEL), true},
    {"mtl", "input.mtl", FILE_OF("mtl.obj", "mtllib input.mtl\n" TRIANGLE), true},
    {"horizons", "input.txt",
     FILE_OF("horizons.json",
             "{\"vernier\": 1, \"bodies\": [{\"name\": \"Sun\", \"radii\": 1}, {\"name\": \"a\", "
             "\"radii\": 1, \"parent\": \"Sun\", \"trajectory\": \"input.txt\"}]}"),
     true},
    {"stars", "input.csv", FILE_OF("stars.json", "{\"vernier\": 1, \"stars\": \"input.csv\"}"),
     true},
};

static void require(bool condition)
{
    if (!condition)
        abort();
}

static const kind *chosen_kind(void)
{
    const char *name = getenv("FUZZ_KIND");
    for (size_t i = 0; name && i < sizeof kinds / sizeof *kinds; i++)
        if (strcmp(kinds[i].name, name) == 0)
            return &kinds[i];
    abort();
}

/* Past the cap the library must report a lack of memory, and leak nothing. */
static void *resize_within_cap(void *user, void *block, size_t size)
{
    atomic_size_t *held = user;
    size_t before = block ? malloc_usable_size(block) : 0;
    if (!size) {
        free(block);
        *held -= before;
        return NULL;
    }
    if (size > MOST_BYTES || *held + size > MOST_BYTES)
        return NULL;
    void *resized = realloc(block, size);
    if (resized)
        *held += malloc_usable_size(resized) - before;
    return resized;
}

/* `folder` is the input and the kind's other file. */
static vn_status resolve(void *folder, const char *name, vn_source *out)
{
    const file *files = folder;
    for (size_t i = 0; i < 2; i++) {
        if (files[i].name && strcmp(files[i].name, name) == 0) {
            out->bytes = files[i].bytes;
            out->size = files[i].size;
            return VN_OK;
        }
    }
    return VN_IO_ERROR;
}

static vn_status accept_batch(void *user, const vn_batch_info *batch)
{
    return VN_CANCELLED;
}

static vn_status locate_within(void *scene, const vn_coverage *interval)
{
    vn_time time = interval->begin;
    vn_time_add(&time, vn_time_delta(interval->end, time) / 5, NULL);
    vn_scene_locate(scene, &VN_INIT(vn_sight, .target = interval->name), time,
                    &(vn_location){sizeof(vn_location)}, NULL);
    return VN_OK;
}

static void follow_craft(vn_scene *scene)
{
    static const char earth[] =
        "{\"vernier\": 1, \"bodies\": [{\"name\": \"Earth\", \"radii\": 6e6}]}";
    vn_time time = {0};
    if (vn_scene_has_missions(scene, &time)) {
        vn_scene_load_from(
            scene, &VN_INIT(vn_source, .name = "earth.json", .bytes = earth, .size = strlen(earth)),
            NULL, NULL, NULL);
        vn_scene_list_coverage(scene, locate_within, scene, NULL);
    }
    vn_time_add(&time, 5, NULL);
    vn_scene_set_time(scene, time, NULL);
}

/* What was accepted must also be safe to use. */
static void use(vn_scene *scene)
{
    if (vn_scene_has_bodies(scene))
        follow_craft(scene);
    vn_camera_set_viewport(vn_scene_camera(scene), 16, 16);
    vn_scene_fit(scene, NULL, NULL);
    vn_scene_refine(scene, NULL, NULL);
    vn_scene_pick(scene, 8, 8, &VN_INIT(vn_pick_options, .snap_radius = 4),
                  &(vn_hit){sizeof(vn_hit)}, NULL);
    vn_model model = vn_scene_model(scene, 0);
    vn_model_get_extents(scene, model, &(vn_model_extents){sizeof(vn_model_extents)}, NULL);
    vn_model_visit_batches(scene, model, accept_batch, NULL, NULL);
    vn_station station = {sizeof station};
    vn_alignment_position(scene, vn_model_object(scene, model, 0), 10, 0, 1, &station, NULL);
    vn_alignment_locate(scene, vn_model_object(scene, model, 0), &(vn_pos){0}, &station, NULL);
}

static vn_status discard(void *user, uint64_t offset, const void *bytes, size_t size)
{
    return VN_OK;
}

static void measure_scan(vn_scene *scene, const vn_source *scan)
{
    vn_source floor =
        VN_INIT(vn_source, .name = "floor.obj", .bytes = TRIANGLE, .size = strlen(TRIANGLE));
    vn_sink sink = VN_INIT(vn_sink, .name = "out.las", .write = discard);
    vn_deviation *job = NULL;
    vn_scene_load_from(scene, &floor, NULL, NULL, NULL);
    vn_deviation_create(scene, NULL, &job, NULL);
    vn_deviation_add_file_from(job, scan, NULL, &VN_INIT(vn_scan_options, .sink = &sink), NULL,
                               NULL);
    vn_deviation_destroy(job);
}

static vn_status merge(vn_scene *scene, const vn_source *source, vn_error *err)
{
    vn_deviation *job = NULL;
    vn_status status = vn_deviation_merge_from(scene, source, &job, err);
    vn_deviation_merge_from(scene, source, &job, NULL);
    for (size_t i = 0; i <= vn_deviation_object_count(job); i++)
        vn_deviation_get_statistics(
            job, i, &(vn_deviation_statistics){sizeof(vn_deviation_statistics)}, NULL);
    vn_deviation_destroy(job);
    return status;
}

static void fit_pairs(vn_scene *scene, const vn_source *source)
{
    vn_registration *registration = NULL;
    vn_registration_create(scene, &registration, NULL);
    vn_registration_add_pairs(registration, source, NULL, NULL);
    vn_registration_solve(registration, NULL,
                          &(vn_registration_result){sizeof(vn_registration_result)}, NULL);
    vn_registration_destroy(registration);
}

/* A failure must name the file and leave the scene empty. */
static void load_and_use(vn_scene *scene, const kind *k, const vn_source *source, bool streamed)
{
    vn_error err;
    vn_load_options options =
        VN_INIT(vn_load_options, .flags = VN_LOAD_MAY_REDUCE | k->flags, .memory = streamed);
    vn_status status = strcmp(k->name, "partial") == 0
                           ? merge(scene, source, &err)
                           : vn_scene_load_from(scene, source, &options, NULL, &err);
    if (status)
        require(strstr(err.message, source->name) && !vn_scene_model_count(scene));
    else
        use(scene);
}

static void load_kernel(vn_scene *scene, const file *kernel)
{
    char mission[4096];
    require(getenv("FUZZ_SEEDS"));
    snprintf(mission, sizeof mission, "%s/kernel.tm", getenv("FUZZ_SEEDS"));
    require(vn_scene_load(scene, mission, NULL, NULL, NULL) == VN_OK);
    FILE *out = fopen(kernel->name, "wb");
    require(out && fwrite(kernel->bytes, 1, kernel->size, out) == kernel->size);
    require(fclose(out) == 0);
    vn_error err;
    size_t before = vn_scene_model_count(scene);
    if (vn_scene_load(scene, kernel->name, NULL, NULL, &err) == VN_OK)
        use(scene);
    else
        require(strstr(err.message, kernel->name) && vn_scene_model_count(scene) == before);
}

/* The input's size chooses how it is read, so that every byte of it stays the file's. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const kind *k = chosen_kind();
    void *copy = malloc(size + 1);
    require(copy);
    memcpy(copy, size ? (const void *)bytes : "", size);
    if (strcmp(k->name, "e57") == 0) /* or no change would get past the checksums */
        e57_seal(copy, size);
    file folder[2] = {{k->input_name, copy, size}, k->other};
    const file *opened = &folder[k->opens_other];
    vn_source source = VN_INIT(vn_source, .name = opened->name, .bytes = opened->bytes,
                               .size = opened->size, .resolve = resolve, .user = folder);
    atomic_size_t held = 0;
    vn_scene *scene;
    vn_scene_options options =
        VN_INIT(vn_scene_options, .allocator = {resize_within_cap, &held}, .threads = 1);
    require(vn_scene_create(&options, &scene, NULL) == VN_OK);
    if (strcmp(k->name, "pairs") == 0)
        fit_pairs(scene, &source);
    else if (k->is_kernel)
        load_kernel(scene, folder);
    else if (k->is_scan && size % 31 == 0) /* seldom, since a deviation takes long to set up */
        measure_scan(scene, &source);
    else
        load_and_use(scene, k, &source, size % 2);
    vn_scene_destroy(scene);
    require(held == 0);
    free(copy);
    return 0;
}
