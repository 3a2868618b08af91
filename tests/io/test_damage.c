/* Seeded sweeps over small real files: failing allocations, truncations and changed bytes. Under
   the sanitizers they also catch leaks and stray reads. */
#include "support/support.h"

#include <stdatomic.h>

/* The first ones are the project's own, and the rest are public data. */
#define OWN "tests/fuzz/seeds/"
static const char *const samples[] = {OWN "landxml.xml",
                                      OWN "obj.obj",
                                      OWN "ply.ply",
                                      OWN "xyz.csv",
                                      OWN "landxml.network.xml",
                                      OWN "xyz.units.csv",
                                      OWN "ptx.ptx",
                                      OWN "e57.e57",
                                      OWN "ifc.solids.ifc",
                                      OWN "ifc.sweeps.ifc",
                                      OWN "ifc.alignment.ifc",
                                      OWN "ifc.ifc",
                                      OWN "ifc.ifczip",
                                      OWN "grid.asc",
                                      OWN "geotiff.tif",
                                      OWN "geotiff.photo.tif",
                                      OWN "dxf.dxf",
                                      OWN "dxf.binary.dxf",
                                      OWN "gltf.gltf",
                                      OWN "gltf.draco.gltf",
                                      OWN "packed.vnm",
                                      OWN "packed.kernel.vnm",
                                      OWN "scene.json",
                                      OWN "tle.tle",
                                      OWN "dsk.bds",
                                      OWN "omm.omm",
                                      OWN "omm.json",
                                      OWN "omm.csv",
                                      OWN "oem.oem",
                                      OWN "oem.xml",
                                      OWN "scene.craft.json",
                                      OWN "corners.csv",
                                      "landxml/civil3d_hidden_faces.xml",
                                      "landxml/m3_lighting_points.xml",
                                      "landxml/aplitop_spirals.xml",
                                      "landxml/novapoint_pipes.xml",
                                      "las/v11_format0.las",
                                      "las/autzen_bmx_2010.las",
                                      "las/v12_pointwise.laz",
                                      "las/autzen_small.copc.laz",
                                      "gltf/ecef_instanced.glb",
                                      "gltf/MeshPrimitiveModes.gltf",
                                      "gltf/SimpleSparseAccessor.gltf",
                                      "gltf/Duck_meshopt.glb",
                                      "mesh/bmx_2010_double.ply",
                                      "mesh/utm_cloudcompare.xyz",
                                      "mesh/autzen_meshlab.obj"};

static path sample_at(size_t index)
{
    path own;
    snprintf(own.text, sizeof own.text, "%s", samples[index]);
    return strstr(own.text, OWN) ? own : public_data(samples[index]);
}

/* PROJ takes tens of milliseconds over a LAS file's WKT, which thousands of trials cannot afford.
   So only the first LAS sample, which has GeoTIFF keys, keeps its coordinate system. */
static path quick_sample_at(size_t index)
{
    path file = sample_at(index);
    if (strncmp(samples[index], "las/autzen", strlen("las/autzen")) != 0)
        return file;
    size_t size;
    char *bytes = read_bytes(file.text, &size), *user;
    while ((user = memmem(bytes, size, "LASF_Projection", strlen("LASF_Projection"))))
        *user = 'X';
    file = write_bytes(strrchr(samples[index], '/') + 1, bytes, size);
    free(bytes);
    return file;
}

static uint64_t flags_of(size_t index)
{
    return strstr(samples[index], "corners") ? VN_LOAD_AS_LINES : 0;
}

static vn_status accept_batch(void *user, const vn_batch_info *batch)
{
    return VN_OK;
}

TEST(each_failed_allocation_is_a_status)
{
    for (size_t i = 0; i < COUNT(samples); i++) {
        path file = quick_sample_at(i);
        for (long failing = 0;; failing += 1 + failing / 60) {
            atomic_long countdown = failing;
            vn_scene *fragile = NULL;
            vn_status status =
                vn_scene_create(&VN_INIT(vn_scene_options, .allocator = {fail_at_zero, &countdown}),
                                &fragile, NULL);
            if (!status)
                status = vn_scene_load(fragile, file.text,
                                       &VN_INIT(vn_load_options, .flags = flags_of(i),
                                                .memory = strstr(file.text, "copc") != NULL),
                                       NULL, NULL);
            assert_true(!fragile || !vn_scene_model_count(fragile) == !!status);
            if (!status)
                status = vn_model_visit_batches(fragile, vn_scene_model(fragile, 0), accept_batch,
                                                NULL, NULL);
            vn_scene_destroy(fragile);
            check(status == (countdown < 0 ? VN_OUT_OF_MEMORY : VN_OK),
                  "%s: allocation %ld gave status %d", samples[i], failing, (int)status);
            if (!status)
                break;
        }
    }
}

TEST(so_it_is_in_draping)
{
    atomic_long countdown = -1;
    vn_scene *fragile;
    ok(vn_scene_create(&VN_INIT(vn_scene_options, .allocator = {fail_at_zero, &countdown}),
                       &fragile, err));
    ok(vn_scene_load(fragile, OWN "geotiff.tif", NULL, NULL, err));
    ok(vn_scene_load(fragile, OWN "geotiff.photo.tif", NULL, NULL, err));
    const vn_model_data *ground = fragile->models.items[0], *photo = fragile->models.items[1];
    long failing = 0;
    for (; !ground->images.count; failing++) {
        countdown = failing;
        vn_status status = vn_scene_georeference(fragile, NULL);
        assert_int_equal(status, ground->images.count ? VN_OK : VN_OUT_OF_MEMORY);
        assert_true(photo->objects.items[0].hidden == !status);
    }
    assert_true(failing > 4);
    vn_scene_destroy(fragile);
}

static vn_status discard(void *user, uint64_t offset, const void *bytes, size_t size)
{
    return VN_OK;
}

static vn_status stream_and_write(vn_scene *fragile, path scan, vn_deviation *job)
{
    vn_sink sink = VN_INIT(vn_sink, .name = "out.laz", .write = discard);
    VN_TRY(vn_scene_load(fragile, scan.text, &VN_INIT(vn_load_options, .memory = 1), NULL, NULL));
    VN_TRY(vn_scene_fit(fragile, NULL, NULL));
    VN_TRY(vn_scene_refine(fragile, NULL, NULL));
    return vn_deviation_add_file(job, scan.text, NULL, &VN_INIT(vn_scan_options, .sink = &sink),
                                 NULL, NULL);
}

TEST(so_it_is_in_a_pass_and_in_writing_a_scan)
{
    static las_point points[2100];
    for (int32_t i = 0; i < (int32_t)COUNT(points); i++)
        points[i] = (las_point){{i, i % 7, 0}, {1, 2, 3}, .withheld = i == 9};
    path scan = write_las("scan.laz", (las_spec){7}, points, COUNT(points));
    atomic_long countdown = -1;
    vn_scene *fragile;
    vn_deviation *job;
    ok(vn_scene_create(
        &VN_INIT(vn_scene_options, .allocator = {fail_at_zero, &countdown}, .threads = 1), &fragile,
        err));
    vn_camera_set_viewport(vn_scene_camera(fragile), 8, 8);
    ok(vn_scene_load(fragile, OWN "obj.obj", NULL, NULL, err));
    ok(vn_deviation_create(fragile, NULL, &job, err));
    long failing = 0;
    for (vn_status status = VN_OUT_OF_MEMORY; status; failing++) {
        countdown = failing;
        status = stream_and_write(fragile, scan, job);
        check(status == (countdown < 0 ? VN_OUT_OF_MEMORY : VN_OK), "allocation %ld gave status %d",
              failing, (int)status);
        countdown = -1;
        while (vn_scene_model_count(fragile) > 1)
            ok(vn_model_remove(fragile, vn_scene_model(fragile, 1), err));
    }
    assert_true(failing > 100);
    vn_deviation_destroy(job);
    vn_scene_destroy(fragile);
}

TEST(a_damaged_file_loads_or_is_named)
{
    uint64_t seed = 71;
    for (size_t i = 0; i < COUNT(samples); i++) {
        size_t size;
        char *bytes = read_bytes(quick_sample_at(i).text, &size);
        const char *name = strrchr(samples[i], '/') + 1;
        for (int trial = 0; trial < 150; trial++) {
            size_t at = random_bits(&seed) % (trial % 2 && size > 2000 ? 2000 : size);
            char original = bytes[at];
            bytes[at] = (char)(trial % 3 ? "0189-.e \"<"[random_bits(&seed) % 10]
                                         : (char)random_bits(&seed));
            vn_error err;
            bool truncated = trial % 5 == 0;
            vn_status status =
                vn_scene_load(scene, write_bytes(name, bytes, truncated ? at : size).text,
                              &VN_INIT(vn_load_options, .flags = flags_of(i)), NULL, &err);
            check(!status || strstr(err.message, name), "%s", err.message);
            bool has_length = !strstr(name, "xyz") && !strstr(name, ".obj") &&
                              !strstr(name, ".csv") && !strstr(name, ".omm") &&
                              !strstr(name, ".oem");
            check(status || has_warning("cut short") || !truncated || !has_length || at + 2 >= size,
                  "%s passed as whole at %zu bytes", name, at);
            bytes[at] = original;
            clear_scene();
        }
        free(bytes);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(each_failed_allocation_is_a_status), CASE(so_it_is_in_draping),
        CASE(so_it_is_in_a_pass_and_in_writing_a_scan), IN_SCENE(a_damaged_file_loads_or_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
