/* The warning for an option without effect. Where it comes, the job must really give the same with
   and without the option; and where the option counts, it must not come. */
#include "support/gpu.h"
#include "support/tiff_writer.h"

#include "base/map.h"

#include <vernier/workflow.h>

#include <unistd.h>

typedef struct {
    const char *options; /* each is tried alone, as NAME or NAME=VALUE */
    const char *idle;    /* a job and its other options, with which they do nothing */
    const char *active;  /* one with which they count; NULL: another test shows that */
} trial;

#define SMALL " size=24x24 output=a.png"
#define DEVIATE "deviate input=shots.xyz input=slab.obj"
#define PICK "pick pixel=12,12 size=24x24 input=slab.obj"
#define CUT "section section=5,0,0,1,0,0 input=slab.obj"
#define POSE "eye=5,-20,9 target=1,1,1 up=0,1,1 view=top"

static const trial trials[] = {
    {"unit=ft crs=EPSG:32632", "info input=ball.json", "info input=slab.obj"},
    {"site=Ball,1,2", "pick pixel=1,1 input=ball.json", PICK " input=ball.json"},
    {"encoding=windows-1252", "info input=cloud.las", "info input=slab.obj"},
    {"columns=y,x,z", "info input=slab.obj", "station input=road.xml points=shots.xyz"},
    {"y_up", "info input=road.xml", "deviate input=cloud.las input=slab.obj"},
    {"y_up", "info input=face.gltf", "info input=site.json"},
    {"z_up allow_outside", "info input=shots.xyz", "info input=face.gltf"},
    {"local", "info input=slab.obj", "info input=hut.ifc"},
    {"as_heights", "info input=slab.obj", "info input=grey.tif"},
    {"as_picture", "info input=slab.obj", NULL},
    {"keep_remote", "info input=slab.obj", "info input=road.xml"},
    {"memory=1MB", PICK, PICK " input=cloud.las"},
    {"no_reproject", "info input=slab.obj", "info input=slab.obj crs=EPSG:32632"},
    {POSE " fov=30 ortho=9 near=1 size=9x9 point_size=3 full_detail", DEVIATE,
     "pick pixel=1,1 input=shots.xyz"},
    {"range=2 software", "volume input=slab.obj input=slab.obj", NULL},
    {"section=0,0,5,0,0,1 size=9x9", "verify input=shots.xyz input=slab.obj",
     "verify input=shots.xyz input=slab.obj" SMALL},
    {"range=2", DEVIATE, DEVIATE " size=24x24 report=a.html"},
    {"msaa=1 sun=1,1,1 shadows background=000000 unlit", PICK, "view input=slab.obj"},
    {"color=height point_size=4", "render input=slab.obj" SMALL, "render input=shots.xyz" SMALL},
    {"no_edges no_ambient_occlusion xray color_by=name", PICK, "view input=slab.obj"},
    {"sun=1,1,1 shadows no_edges no_ambient_occlusion", "render unlit input=slab.obj" SMALL, NULL},
    {"plan=Ground", DEVIATE, NULL},
    {"sun=1,1,1", "render input=shots.xyz" SMALL, "render shadows input=shots.xyz" SMALL},
    {"no_gizmos", "render input=slab.obj" SMALL, "render section=5,0,0,1,0,0 input=slab.obj" SMALL},
    {"no_labels no_traces light_time aberration", "render input=slab.obj" SMALL,
     "view input=ball.json"},
    {POSE " look_at=slab", "fly frames=2 input=site.json" SMALL, PICK},
    {"look_at=slab", PICK " eye=5,-20,9 target=5,5,1", PICK " eye=5,-20,9"},
    {"time=2026-01-01 frame=Ball map=Ball=a elevation=Ball=a stars=a",
     "render deviation input=shots.xyz input=slab.obj" SMALL, NULL},
    {"crop_rotate=10", CUT, CUT " crop=0,0,0,9,9,9"},
    {"paper=A4 scale=200 exaggeration=2 title=a author=b", CUT, CUT " output=a.svg"},
    {"thickness=2", CUT, CUT " input=shots.xyz"},
    {"alignment=road region=1", CUT, "section at=5 input=road.xml input=slab.obj"},
    {"offset=2 region=1", "station input=road.xml points=shots.xyz", "station input=road.xml at=5"},
    {"hide=slab isolate=road where=name=road",
     "volume input=slab.obj input=site.json existing=slab design=slab",
     "section at=5 input=road.xml input=slab.obj"},
    {"out_unit=ft", "measure pixel=11,12 pixel=13,12 size=24x24 input=slab.obj", NULL},
    {"classes=2 exclude_classes=7 ground max_edge=9 max_error=1 max_points=99",
     "volume input=slab.obj base=0", NULL},
    {"cell=1", "surface input=slab.obj", "surface input=slab.obj output=a.tif"},
    {"normal_scale=1 projection_scale=1 registration_error=1 core_points=1 toward=0,0,9", DEVIATE,
     "deviate input=cloud.las input=shots.xyz"},
    {"out_unit=ft", DEVIATE " output=a.las", DEVIATE " output=a.csv"},
};

/* These are used, or else refused, whatever the inputs. A new option goes here or above. */
static const char always_count[] =
    " through behind distance name from observer start stop step find by "
    "above"
    " base boundary every bulking compaction breaklines interval major"
    " input output objects id highlight pixel method snap rect deviation reference mode tolerance "
    "max_distance classes exclude_classes check pass min_coverage partial report existing design "
    "at "
    "corner add_lines long every points plane width section crop frames fps sheet save "
    "scanner search pairs pairs_only verify "
    "viewer ";
/* These are idle only beside a host's scene. */
#define FOR_OWN_SCENE "translate=1,2,3 threads=1 strict"

static int prepare(void **state)
{
    write_text("slab.obj", "o slab\nv 0 0 1\nv 10 0 1\nv 10 10 1\nv 0 10 1\nf 1 2 3 4\n");
    write_text("shots.xyz", "5 2 1.01\n6 3 0.99\n");
    write_las("cloud.las", (las_spec){0}, (las_point[]){{{5000, 2000, 1010}}}, 1);
    write_text("road.xml", "<LandXML><Units><Metric linearUnit='meter'/></Units><Alignments>"
                           "<Alignment name='road' staStart='0'><CoordGeom><Line><Start>0 5</Start>"
                           "<End>10 5</End></Line></CoordGeom></Alignment></Alignments></LandXML>");
    write_tiff("grey.tif", "1234", 4, TIFF_TAGS(TIFF_SIZE(2, 2, 1, 8, 1), {262, 1}));
    write_text("grey.tfw", "1 0 0 -1 0 0\n");
    write_text("hut.ifc", "ISO-10303-21;END-ISO-10303-21;");
    write_bytes("face.bin", (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 36);
    write_text(
        "face.gltf",
        "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],\"accessors\":[{"
        "\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],"
        "\"buffers\":[{\"uri\":\"face.bin\",\"byteLength\":36}]}");
    write_text("ball.json", "{\"vernier\": 1, \"bodies\": [{\"name\": \"Ball\", \"radii\": 6e6}]}");
    write_text("site.json",
               "{\"vernier\": 1, \"models\": [{\"path\": \"slab.obj\"}, {\"path\": \"road.xml\"}],"
               "\"flight\": [{\"eye\": [5, -9, 9], \"target\": [5, 5, 1]},"
               "{\"eye\": [5, -90, 90], \"target\": [5, 5, 1]}]}");
    return chdir(scratch("").text) || begin_gpu(state);
}

static vn_status hash_bytes(void *user, uint64_t offset, const void *bytes, size_t size)
{
    uint64_t *hash = user;
    *hash = vn_mix(*hash ^ vn_hash_bytes(bytes, size));
    return VN_OK;
}

static vn_status open_hash(void *user, const char *name, vn_sink *out)
{
    out->write = hash_bytes;
    out->user = user;
    return VN_OK;
}

typedef struct {
    uint64_t hash; /* of all outputs, and of the result without its warnings */
    char idle[32]; /* the option that was warned of */
} outcome;

static void set_word(vn_job *job, char *word)
{
    char *value = strchr(word, '=');
    if (value)
        *value++ = '\0';
    ok(vn_job_set(job, word, value, err));
}

static outcome run_job(const char *words, const char *extra, vn_scene *lent)
{
    outcome out = {0};
    char line[256], *rest;
    snprintf(line, sizeof line, "%s %s", words, extra);
    vn_job *job;
    vn_job_host host = VN_INIT(vn_job_host, .scene = lent, .device = device, .open_sink = open_hash,
                               .user = &out.hash);
    ok(vn_job_create(strtok_r(line, " ", &rest), &host, &job, err));
    for (char *word = strtok_r(NULL, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        set_word(job, word);
    vn_error failure;
    check(vn_job_run(job, &failure) == VN_OK, "%s %s: %s", words, extra, failure.message);

    const char *result = vn_job_result(job);
    hash_bytes(&out.hash, 0, result, (size_t)(strstr(result, "\"warnings\"") - result));
    vn_scene *used = vn_job_take_scene(job);
    for (size_t i = 0; vn_scene_warning(used, i); i++)
        if (strcmp(vn_scene_warning_code(used, i), "option_has_no_effect") == 0)
            snprintf(out.idle, sizeof out.idle, "%s", vn_scene_warning_option(used, i));
    vn_job_destroy(job);
    if (lent)
        vn_scene_clear_warnings(lent);
    else
        vn_scene_destroy(used);
    return out;
}

static void try_options(const trial *row, vn_scene *lent)
{
    outcome plain = run_job(row->idle, "", lent);
    check(!*plain.idle, "%s: %s is warned of", row->idle, plain.idle);
    char options[128], *rest;
    snprintf(options, sizeof options, "%s", row->options);
    for (char *word = strtok_r(options, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        outcome with = run_job(row->idle, word, lent);
        size_t length = strcspn(word, "=");
        check(strlen(with.idle) == length && strncmp(with.idle, word, length) == 0,
              "%s %s: the warning is of '%s'", row->idle, word, with.idle);
        check(with.hash == plain.hash, "%s %s: it has an effect", row->idle, word);
        if (row->active)
            check(!*run_job(row->active, word, NULL).idle, "%s %s is warned of", row->active, word);
    }
}

TEST(an_option_is_warned_of_where_it_does_nothing)
{
    for (size_t i = 0; i < COUNT(trials); i++)
        try_options(&trials[i], NULL);
}

TEST(options_of_loading_do_nothing_to_a_scene_that_is_lent)
{
    load(scratch("slab.obj"), NULL);
    try_options(&(trial){FOR_OWN_SCENE " y_up unit=ft", "info", "info input=slab.obj"}, scene);
}

static bool is_tried(const char *options, const char *name)
{
    for (const char *at = options; *at; at += strspn(at, " ")) {
        if (strcspn(at, "= ") == strlen(name) && strncmp(at, name, strlen(name)) == 0)
            return true;
        at += strcspn(at, " ");
    }
    return false;
}

TEST(every_option_has_been_thought_about)
{
    vn_job_option_info option = {.struct_size = sizeof option};
    size_t count = 0;
    for (; vn_job_get_option_info(NULL, count, &option, NULL) == VN_OK; count++) {
        bool known = is_tried(always_count, option.name) || is_tried(FOR_OWN_SCENE, option.name);
        for (size_t i = 0; i < COUNT(trials); i++)
            known |= is_tried(trials[i].options, option.name);
        check(known, "can '%s' be without effect?", option.name);
    }
    assert_true(count > 70);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(an_option_is_warned_of_where_it_does_nothing),
        IN_SCENE(options_of_loading_do_nothing_to_a_scene_that_is_lent),
        CASE(every_option_has_been_thought_about)};
    return cmocka_run_group_tests(tests, prepare, end_gpu);
}
