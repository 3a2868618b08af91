/* A libFuzzer target for each parser, chosen by FUZZ_KIND. tests/fuzz/run.sh drives it.
   It works in the current folder, where it writes the input and the files that lead to it. */
#include <vernier/io.h>

#include <malloc.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 32 << 20 };

typedef struct {
    const char *name, *input;
    const char *opened, *text; /* a file that names the input; NULL: the input is opened itself */
} kind;

static const kind kinds[] = {
    {"landxml", "input.xml"},
    {"las", "input.las"},
    {"gltf", "input.gltf"},
    {"obj", "input.obj"},
    {"ply", "input.ply"},
    {"xyz", "input.pts"},
    {"scene", "input.json"},
    {"partial", "input.partial"},
    {"mtl", "input.mtl", "mtl.obj",
     "mtllib input.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n"},
    {"horizons", "input.txt", "horizons.json",
     "{\"vernier\": 1, \"bodies\": [{\"name\": \"Sun\", \"radii\": 1}, {\"name\": \"a\", "
     "\"radii\": 1, \"parent\": \"Sun\", \"trajectory\": \"input.txt\"}]}"},
    {"stars", "input.csv", "stars.json", "{\"vernier\": 1, \"stars\": \"input.csv\"}"},
};

/* Past the cap the library must report a lack of memory, and leak nothing. */
static void *resize_within_cap(void *held, void *block, size_t size)
{
    size_t before = block ? malloc_usable_size(block) : 0;
    void *resized = NULL;
    if (!size)
        free(block);
    else if (size > MOST_BYTES || *(atomic_size_t *)held + size > MOST_BYTES ||
             !(resized = realloc(block, size)))
        return NULL;
    *(atomic_size_t *)held += (resized ? malloc_usable_size(resized) : 0) - before;
    return resized;
}

static void write_file(const char *path, const void *bytes, size_t size)
{
    FILE *stream = fopen(path, "wb");
    if (!stream || fwrite(bytes, 1, size, stream) != size || fclose(stream))
        abort();
}

static vn_status accept_batch(void *user, const vn_batch_info *batch)
{
    return VN_CANCELLED;
}

/* What was accepted must also be safe to use. */
static void use(vn_scene *scene)
{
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

static vn_status merge(vn_scene *scene, const char *path, vn_error *err)
{
    vn_deviation *job = NULL;
    vn_status status = vn_deviation_merge(scene, path, &job, err);
    vn_deviation_merge(scene, path, &job, NULL);
    for (size_t i = 0; i <= vn_deviation_object_count(job); i++)
        vn_deviation_get_statistics(
            job, i, &(vn_deviation_statistics){sizeof(vn_deviation_statistics)}, NULL);
    vn_deviation_destroy(job);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *name = getenv("FUZZ_KIND");
    const kind *k = kinds;
    while (!name || strcmp(k->name, name) != 0)
        if (++k == kinds + sizeof kinds / sizeof *kinds)
            abort();
    write_file(k->input, bytes, size);
    if (k->opened)
        write_file(k->opened, k->text, strlen(k->text));
    atomic_size_t held = 0;
    vn_scene *scene;
    vn_error err;
    if (vn_scene_create(
            &VN_INIT(vn_scene_options, .allocator = {resize_within_cap, &held}, .threads = 1),
            &scene, NULL))
        abort();
    const char *path = k->opened ? k->opened : k->input;
    vn_status status =
        strcmp(name, "partial") == 0
            ? merge(scene, path, &err)
            : vn_scene_load(scene, path, &VN_INIT(vn_load_options, .memory = size % 2), NULL, &err);
    if (status && (!strstr(err.message, path) || vn_scene_model_count(scene)))
        abort();
    if (!status)
        use(scene);
    vn_scene_destroy(scene);
    if (held)
        abort();
    return 0;
}
