/* Jobs as a browser or a binding would call them: without files, on the host's scene, without
   waiting, in any locale, and with an allocator that fails. */
#include "support/gpu.h"

#include <vernier/bookmark.h>
#include <vernier/workflow.h>

#include <locale.h>

#define HAS(job, fragment)                                                                         \
    check(strstr(vn_job_result(job), fragment), "no %s in %s", fragment, vn_job_result(job))

/* ---- A host that keeps its files in memory ---- */

static const char *const files[][2] = {
    {"slab.obj", "o slab\nv 0 0 1\nv 10 0 1\nv 10 10 1\nv 0 10 1\nf 1 2 3 4\n"},
    {"pad.obj", "o pad\nv 0 0 1.5\nv 10 0 1.5\nv 10 10 1.5\nv 0 10 1.5\nf 1 2 3 4\n"},
    {"shots.xyz", "5 2 1.25\n"}};

typedef struct {
    int open_sources;
    char written[1 << 16];
} memory_host;

static void close_source(void *user)
{
    ((memory_host *)user)->open_sources--;
}

static const double shots[] = {5, 2, 1.25, 6, 3, 7, 1, 1, 0.5};
static const vn_geometry arrays = {sizeof arrays, VN_POINTS, .vertex_count = 3, .positions = shots,
                                   .classes = (const uint8_t[]){2, 5, 2}};

static vn_status open_source(void *user, const char *name, vn_source *out)
{
    if (strcmp(name, "arrays") == 0) {
        *out = VN_INIT(vn_source, .name = name, .bytes = shots, .size = sizeof shots,
                       .geometry = &arrays);
        return VN_OK;
    }
    for (size_t i = 0; i < COUNT(files); i++) {
        if (strcmp(name, files[i][0]) != 0)
            continue;
        ((memory_host *)user)->open_sources++;
        *out = VN_INIT(vn_source, .name = name, .bytes = files[i][1], .size = strlen(files[i][1]),
                       .release = close_source, .user = user);
        return VN_OK;
    }
    return VN_IO_ERROR;
}

static vn_status keep_bytes(void *user, uint64_t offset, const void *bytes, size_t size)
{
    memory_host *host = user;
    check(size < sizeof host->written && offset < sizeof host->written - size, "too much output");
    memcpy(host->written + offset, bytes, size);
    host->written[offset + size] = '\0';
    return VN_OK;
}

static vn_status open_sink(void *user, const char *name, vn_sink *out)
{
    out->write = keep_bytes;
    out->user = user;
    return VN_OK;
}

static memory_host memory;

#define IN_MEMORY(...)                                                                             \
    VN_INIT(vn_job_host, .open_source = open_source, .open_sink = open_sink, .user = &memory,      \
            __VA_ARGS__)

/* `options` are names and values in turn, and end with NULL. */
static vn_job *make_job(const char *name, vn_job_host host, const char *const *options)
{
    vn_job *job;
    ok(vn_job_create(name, &host, &job, err));
    for (; *options; options += 2)
        ok(vn_job_set(job, options[0], options[1], err));
    return job;
}

#define JOB(name, host, ...) make_job(name, host, (const char *const[]){__VA_ARGS__, NULL})

/* ---- Tests ---- */

TEST(a_job_reads_sources_and_writes_sinks)
{
    vn_job *job = JOB("deviate", IN_MEMORY(.device = device), "input", "shots.xyz", "input",
                      "slab.obj", "check", "true", "output", "out.csv");
    ok(vn_job_run(job, err));
    assert_int_equal(vn_job_get_outcome(job), VN_JOB_CHECK_FAILED);
    HAS(job, "\"mean\": 0.25,");
    assert_string_equal(memory.written, "x,y,z,deviation,object\n5,2,1.25,0.25,slab\n");
    refused(vn_job_run(job, err), VN_BAD_ARGUMENT, "already");
    vn_job_destroy(job);

    job = JOB("deviate", IN_MEMORY(.device = device), "input", "shots.xyz", "input", "slab.obj",
              "size", "32x32", "report", "out.html");
    ok(vn_job_run(job, err));
    vn_job_destroy(job);
    /* From sha256sum. */
    assert_non_null(
        strstr(memory.written, "951ac2e8c4131166b73c4b63e1ff72519afef1248c49afb22c71cfc6552dc188"));
    assert_int_equal(memory.open_sources, 0);
}

TEST(arrays_are_an_input_like_a_file)
{
    vn_job *job = JOB("deviate", IN_MEMORY(), "input", "arrays", "input", "slab.obj", "classes",
                      "2", "unit", "km", "output", "out.csv");
    ok(vn_job_run(job, err));
    assert_string_equal(memory.written, "x,y,z,deviation,object\n5000,2000,1250,250,slab\n"
                                        "1000,1000,500,-500,slab\n");
    vn_job_destroy(job);

    job = JOB("render", IN_MEMORY(.device = device), "input", "arrays", "size", "8x8", "output",
              "out.png", "save", "out.json");
    ok(vn_job_run(job, err));
    HAS(job, "model_not_saved");
    vn_job_destroy(job);
    refused(vn_scene_load_from(scene, &VN_INIT(vn_source, .name = "bare", .geometry = &arrays),
                               NULL, NULL, err),
            VN_BAD_ARGUMENT, "needs bytes");
}

static struct {
    int loans;
    vn_object ids[32 * 32];
    double depths[32 * 32];
    uint8_t corner[4];
} lent;

static vn_status lend_gpu(void *user, bool software, vn_device **out_device,
                          vn_renderer **out_renderer, vn_error *err)
{
    lent.loans++;
    *out_device = device;
    *out_renderer = renderer;
    return VN_OK;
}

static vn_status take_picture(void *user, const vn_job_picture *picture, vn_error *err)
{
    memcpy(lent.corner, picture->rgba, sizeof lent.corner);
    vn_status status = vn_pick_ids(picture->pick, lent.ids, COUNT(lent.ids), err);
    return status ? status : vn_pick_depths(picture->pick, lent.depths, COUNT(lent.depths), err);
}

static void run_and_destroy(vn_job *job)
{
    ok(vn_job_run(job, err));
    vn_job_destroy(job);
}

TEST(a_host_lends_its_gpu_late_and_takes_the_picture)
{
    vn_object slab =
        add_quad(new_model((vn_pos){0}), vn_vec(500, 0, 0), vn_vec(1, 0, 0), vn_vec(0, 1, 0), NULL);
    vn_job_host host = IN_MEMORY(.scene = scene, .lend_gpu = lend_gpu, .take_picture = take_picture,
                                 .picks_picture = true, .fits_view = true);
    run_and_destroy(JOB("info", host, "objects", "true"));
    assert_int_equal(lent.loans, 0);
    run_and_destroy(JOB("render", host, "size", "32x32", "background", "102030"));
    assert_int_equal(lent.loans, 1);
    assert_memory_equal(lent.corner, ((uint8_t[]){0x10, 0x20, 0x30, 255}), 4);
    assert_int_equal(lent.ids[16 * 32 + 16].id, slab.id);
    run_and_destroy(JOB("render", host, "eye", "500,0,7", "target", "500,0,0"));
    assert_near(lent.depths[16 * 32 + 16], 7, 1e-5);
}

TEST(a_bookmark_undoes_a_job)
{
    vn_model model = new_model((vn_pos){0});
    add_box(model, (vn_box){vn_vec(0, 0, 0), vn_vec(1, 1, 1)}, NULL);
    look((vn_pos){0}, vn_vec(3, -4, 3), vn_vec(0, 0, 0), 0);
    static shot before, after;
    take(&before, (vn_draw_options){0});
    vn_bookmark *mark;
    ok(vn_bookmark_create(scene, &mark, err));
    run_and_destroy(JOB("view", IN_MEMORY(.scene = scene), "input", "slab.obj", "isolate", "slab",
                        "section", "0,0,0.5,0,0,1", "ortho", "9", "size", "16x16", "view", "top",
                        "shadows", "true", "time", "2026-01-01T00:00:00Z"));
    ok(vn_bookmark_restore(mark, err));
    vn_bookmark_destroy(mark);
    take(&after, (vn_draw_options){0});
    assert_memory_equal(&before, &after, sizeof before);
    assert_int_equal(vn_scene_model_count(scene), 1);
    assert_false(scene->style.shadows);
    assert_int_equal(vn_scene_time(scene).seconds, 0);
}

static bool stop_at_writing(void *user, const char *activity, const char *subject, double fraction)
{
    return strcmp(activity, "writing") != 0;
}

TEST(a_job_can_be_cancelled_before_it_writes)
{
    memory.written[0] = '\0';
    vn_job *job = JOB("objects", IN_MEMORY(.progress = stop_at_writing), "input", "slab.obj",
                      "output", "out.csv");
    refused(vn_job_run(job, err), VN_CANCELLED, "cancelled");
    assert_string_equal(memory.written, "");
    vn_job_destroy(job);
}

TEST(a_failure_is_a_result_too)
{
    vn_job *job = JOB("info", IN_MEMORY(), "input", "absent.obj");
    vn_error failure;
    assert_int_equal(vn_job_set(job, "threads", "many", &failure), VN_BAD_ARGUMENT);
    assert_string_equal(vn_error_option(&failure), "threads");
    refused(vn_job_set(job, "eye", "1,2,3", err), VN_BAD_ARGUMENT, "not an option of info");
    refused(vn_job_run(job, err), VN_IO_ERROR, "absent.obj");
    assert_int_equal(vn_job_get_outcome(job), VN_JOB_FAILED);
    HAS(job, "\"error_code\": \"io_error\",\n  \"warnings\": [],\n  \"warning_codes\": []\n}");
    vn_job_destroy(job);

    job = JOB("pick", IN_MEMORY(), "input", "slab.obj");
    refused(vn_job_run(job, err), VN_BAD_ARGUMENT, "`pixel`");
    assert_int_equal(vn_job_get_outcome(job), VN_JOB_MISUSED);
    vn_job_destroy(job);
    refused(vn_job_create("paint", NULL, &job, err), VN_BAD_ARGUMENT, "no job 'paint'");
}

TEST(a_pick_keeps_the_hosts_camera_and_need_not_wait)
{
    vn_pos far = place("250000000000000000000.001,0,0");
    add_quad(new_model(far), vn_vec(0, 0, 0), vn_vec(3, 0, 0), vn_vec(0, 3, 0), NULL);
    vn_camera_set_viewport(vn_scene_camera(scene), 100, 100);
    look(far, vn_vec(3, 3, 9), vn_vec(3, 3, 0), 10);
    uint64_t epoch = current_frame().epoch;
    vn_job_host host = VN_INIT(vn_job_host, .scene = scene, .device = device, .renderer = renderer,
                               .result_format = VN_RESULT_JSON_STRINGS, .no_wait = true);
    vn_job *job = JOB("pick", host, "pixel", "48,52", "snap", NULL, "method", "gpu");
    assert_int_equal(vn_job_run(job, NULL), VN_PENDING);
    assert_string_equal(vn_job_result(job), "");
    ok(vn_device_wait(device, err));
    ok(vn_job_run(job, err));
    HAS(job, "\"position\": [\"250000000000000000003.001\", \"3\", \"0\"]");
    vn_job_destroy(job);
    assert_int_equal(current_frame().epoch, epoch);
}

TEST(the_hosts_scene_is_the_reference_or_the_existing_ground)
{
    vn_job *job = JOB("load", IN_MEMORY(), "input", "slab.obj");
    ok(vn_job_run(job, err));
    vn_scene *ground = vn_job_take_scene(job);
    vn_job_destroy(job);

    job = JOB("deviate", IN_MEMORY(.scene = ground), "input", "shots.xyz");
    ok(vn_job_run(job, err));
    HAS(job, "\"max\": 0.25,");
    vn_job_destroy(job);
    job = JOB("verify", IN_MEMORY(.scene = ground), "input", "shots.xyz");
    assert_null(vn_job_take_verification(job));
    ok(vn_job_run(job, err));
    vn_verification *found = vn_job_take_verification(job);
    assert_null(vn_job_take_verification(job));
    vn_job_destroy(job);
    vn_finding finding = {.struct_size = sizeof finding};
    ok(vn_verification_get_finding(found, 0, &finding, err));
    assert_int_equal(finding.object.id, vn_model_object(ground, vn_scene_model(ground, 0), 0).id);
    ok(vn_verification_show(found, VN_NO_FINDINGS, NULL, err));
    vn_verification_destroy(found);
    job = JOB("volume", IN_MEMORY(.scene = ground), "input", "pad.obj");
    ok(vn_job_run(job, err));
    HAS(job, "\"cut\": 0,\n  \"fill\": 50,");
    vn_job_destroy(job);
    job = JOB("volume", IN_MEMORY(.scene = ground), "existing", "pad", "design", "slab");
    ok(vn_job_run(job, err));
    HAS(job, "\"cut\": 50,\n  \"fill\": 0,");
    vn_job_destroy(job);
    vn_scene_destroy(ground);
}

TEST(a_report_does_without_the_file_of_a_lent_model)
{
    vn_job *job = JOB("load", IN_MEMORY(), "input", "slab.obj");
    ok(vn_job_run(job, err));
    vn_scene *ground = vn_job_take_scene(job);
    vn_job_destroy(job);
    vn_job_host without_sources = IN_MEMORY(.scene = ground, .device = device);
    without_sources.open_source = NULL;
    run_and_destroy(
        JOB("volume", without_sources, "base", "0", "size", "32x32", "report", "out.html"));
    assert_non_null(strstr(memory.written, "no hash: "));
    vn_scene_destroy(ground);
}

TEST(a_decimal_comma_changes_nothing)
{
    if (!setlocale(LC_ALL, "de_DE.UTF-8")) {
        print_message("skipped: the locale de_DE.UTF-8 is not installed\n");
        skip();
    }
    vn_job *json = JOB("deviate", IN_MEMORY(), "input", "shots.xyz", "input", "slab.obj", "unit",
                       "ft", "tolerance", "0.125", "pass", "0.5");
    vn_job *info = JOB("info", IN_MEMORY(), "input", "slab.obj", "unit", "ft");
    vn_job *text = JOB("volume", IN_MEMORY(.result_format = VN_RESULT_TEXT), "input", "slab.obj",
                       "input", "pad.obj", "out_unit", "ft");
    ok(vn_job_run(json, err));
    ok(vn_job_run(info, err));
    ok(vn_job_run(text, err));
    setlocale(LC_ALL, "C");
    HAS(json, "\"tolerance\": 0.125,");
    HAS(info, "\"unit_m\": 0.3048,");
    HAS(text, "fill: 65.398 yd³\nnet: 65.398 yd³\narea: 1,076.391 ft²\n");
    vn_job_destroy(json);
    vn_job_destroy(info);
    vn_job_destroy(text);
}

typedef struct {
    long left, held; /* allocations until one fails; blocks that are not yet freed */
} failing_heap;

static void *resize(void *user, void *block, size_t size)
{
    failing_heap *heap = user;
    if (!size) {
        heap->held--;
        free(block);
        return NULL;
    }
    if (heap->left-- == 0)
        return NULL;
    heap->held += !block;
    return realloc(block, size);
}

static vn_status run_with(failing_heap *heap)
{
    static const char *const options[][2] = {{"input", "slab.obj"}, {"input", "pad.obj"},
                                             {"hide", "pad"},       {"threads", "1"},
                                             {"y_up", "false"},     {"section", "5,0,0,1,0,0"}};
    vn_job *job = NULL;
    vn_status status =
        vn_job_create("section", &IN_MEMORY(.allocator = {resize, heap}), &job, NULL);
    for (size_t i = 0; !status && i < COUNT(options); i++)
        status = vn_job_set(job, options[i][0], options[i][1], NULL);
    if (!status)
        status = vn_job_run(job, NULL);
    if (!status)
        HAS(job, "\"count\": 1,\n  \"output\": null,\n  \"warnings\": [],");
    vn_job_destroy(job);
    return status;
}

TEST(any_allocation_may_fail)
{
    failing_heap heap = {-1};
    for (long turn = 0; heap.left < 0; turn++) {
        heap = (failing_heap){turn};
        vn_status status = run_with(&heap);
        check(status == VN_OK || status == VN_OUT_OF_MEMORY, "turn %ld: status %d", turn, status);
        check(heap.held == 0 && memory.open_sources == 0, "turn %ld leaks", turn);
        assert_true(turn > 20 || heap.left < 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_job_reads_sources_and_writes_sinks),
        IN_SCENE(arrays_are_an_input_like_a_file),
        ON_GPU(a_host_lends_its_gpu_late_and_takes_the_picture),
        ON_GPU(a_bookmark_undoes_a_job),
        CASE(a_job_can_be_cancelled_before_it_writes),
        CASE(a_failure_is_a_result_too),
        ON_GPU(a_pick_keeps_the_hosts_camera_and_need_not_wait),
        CASE(the_hosts_scene_is_the_reference_or_the_existing_ground),
        CASE(a_report_does_without_the_file_of_a_lent_model),
        CASE(a_decimal_comma_changes_nothing),
        CASE(any_allocation_may_fail)};
    return cmocka_run_group_tests(tests, begin_gpu, end_gpu);
}
