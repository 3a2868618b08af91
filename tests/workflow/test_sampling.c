/* Kernels that are sampled for a shared page. Made-up kernels in closed form need neither CSPICE
   nor files, and Cassini's are held against CSPICE itself. The times are random, so none is a
   sample's. */
#include "scene/provenance.h"
#include "sky/missions/motion.h"
#include "support/bodies.h"
#include "support/command.h"

#include <vernier/missions.h>
#include <vernier/pack.h>

/* Seconds from BEGIN. */
#define BEGIN 414000000.0
#define LENGTH 200000.0
#define GAP_FROM 50000.25
#define GAP_TO 50002.5
#define JUMP 120000.0
#define SLEW 150000.0
#define BLIND_FROM 170000.0
#define BLIND_TO 170100.0
#define RADIUS 6e6

static vn_time at(double seconds)
{
    vn_time time = {0};
    ok(vn_time_add(&time, BEGIN + seconds, err));
    return time;
}

/* A straight pass 1 km from a point that pulls it aside, and a jump of 40 m between segments. */
static vn_vec3 probe_at(double t)
{
    return vn_vec(5e3 * (t - 9e4), 7e6 + hypot(1e3 * (t - 9e4), 1e3), t >= JUMP ? 40 : 0);
}

static vn_vec3 world_at(double t)
{
    return vn_vec(1.4e12 * cos(t * 7e-9), 1.4e12 * sin(t * 7e-9), 3e5 * sin(t * 5e-5));
}

/* It is still, but for one turn away and back that lasts a minute and a half. */
static vn_mat3 probe_axes(double t)
{
    return vn_rotation(vn_unit(vn_vec(1, 2, 3)), 3 + vn_max(0, 45 - fabs(t - SLEW)) * 0.01);
}

static vn_mat3 world_axes(double t)
{
    return vn_rotation(vn_unit(vn_vec(0.1, 0, 1)), t * 1.6e-4);
}

static bool has_probe(double t)
{
    return t >= 0 && t <= LENGTH && !(t > GAP_FROM && t < GAP_TO);
}

static vn_status made_up_state(const vn_moment *moment, const char *body, const char *centre,
                               vn_course *out, vn_error *err)
{
    double t = vn_time_delta(moment->time, at(0));
    bool is_probe = strcmp(body, "Probe") == 0;
    *out = (vn_course){is_probe ? probe_at(t) : world_at(t)};
    if (is_probe)
        return has_probe(t) ? VN_OK : VN_OUT_OF_RANGE;
    return strcmp(body, "World") == 0 ? VN_OK : VN_UNAVAILABLE;
}

static vn_status made_up_attitude(const vn_moment *moment, const char *body, vn_mat3 *out,
                                  vn_error *err)
{
    double t = vn_time_delta(moment->time, at(0));
    bool is_world = strcmp(body, "World") == 0, is_blind = t > BLIND_FROM && t < BLIND_TO;
    *out = is_world ? world_axes(t) : probe_axes(t);
    return is_world || (strcmp(body, "Probe") == 0 && !is_blind) ? VN_OK : VN_UNAVAILABLE;
}

static vn_status made_up_view(const vn_moment *moment, const char *instrument,
                              vn_field_of_view *out, vn_error *err)
{
    vn_mat3 axes = probe_axes(vn_time_delta(moment->time, at(0)));
    *out = (vn_field_of_view){vn_column(axes, 2), {vn_apply(axes, vn_vec(0.6, 0, 0.8))}, 1, axes};
    return VN_OK;
}

static void keep_motion(vn_owned *owned)
{
}

static void make_up_kernels(void)
{
    static const vn_ephemeris ephemeris = {made_up_state, made_up_attitude, made_up_view};
    static vn_span spans[2];
    static vn_motion motion = {
        {keep_motion}, .spans = spans, .span_count = 2, .number = -9, .may_be_absent = true};
    spans[0] = (vn_span){at(0), at(GAP_FROM)};
    spans[1] = (vn_span){at(GAP_TO), at(LENGTH)};
    load(write_text("sky.json",
                    "{\"vernier\": 1, \"bodies\": [{\"name\": \"Sun\", \"radii\": 7e8},"
                    "{\"name\": \"World\", \"parent\": \"Sun\", \"radii\": %g}], \"craft\": ["
                    "{\"name\": \"Probe\", \"cone\": {\"instrument\": \"camera\"}}]}",
                    RADIUS),
         NULL);
    vn_model_data *kernel = data_of(new_model((vn_pos){0}));
    kernel->provenance->format = "spice";
    kernel->provenance->is_mission = true;
    kernel->provenance->ephemeris = &ephemeris;
    vn_object probe;
    vn_body body = VN_INIT(vn_body, .name = "Probe", .parent = "World", .radii = {1, 1, 1});
    ok(vn_body_create(scene, (vn_model){kernel->id}, &body, &probe, err));
    vn_body_of(kernel, 0)->motion = &motion;
    ok(vn_scene_set_time(scene, at(1), err));
    look((vn_pos){0}, vn_vec(1, 1, 1), vn_splat(0), 0);
}

static vn_status open_in_scratch(void *user, const char *name, vn_sink *out, vn_error *err)
{
    static path file;
    file = scratch(name);
    out->name = file.text;
    return VN_OK;
}

static vn_sampling pack_and_reload(vn_pack_options options)
{
    vn_sampling sampling = {.struct_size = sizeof sampling};
    options.open = open_in_scratch;
    options.sampling = &sampling;
    ok(vn_scene_pack(scene, &options, err));
    end_scene(NULL);
    begin_scene(NULL);
    load(scratch(VN_PACKED_SCENE), NULL);
    return sampling;
}

static vn_status locate(vn_scene *in, const char *target, const char *from, vn_time time,
                        vn_vec3 *out, vn_error *err)
{
    vn_location found = {.struct_size = sizeof found};
    vn_status status =
        vn_scene_locate(in, &VN_INIT(vn_sight, .target = target, .from = from), time, &found, err);
    *out = vn_load(found.position);
    return status;
}

static double position_error(const char *target, double t, vn_vec3 expected)
{
    vn_vec3 found;
    ok(locate(scene, target, NULL, at(t), &found, err));
    return vn_distance(found, expected);
}

/* Degrees, for small angles. */
static double angle_between(vn_mat3 a, vn_mat3 b)
{
    vn_mat3 turn = vn_product(a, vn_transpose(b));
    return vn_length(vn_vec(vn_distance(turn.row[0], vn_vec(1, 0, 0)),
                            vn_distance(turn.row[1], vn_vec(0, 1, 0)),
                            vn_distance(turn.row[2], vn_vec(0, 0, 1)))) /
           sqrt(2) / VN_DEGREE;
}

static vn_mat3 axes_in(vn_scene *in, const char *body, vn_time time)
{
    vn_moment moment = vn_moment_at(in, time);
    vn_mat3 axes;
    ok(moment.ephemeris->attitude(&moment, body, &axes, err));
    return axes;
}

TEST(samples_keep_to_the_error_through_a_swerve_a_jump_and_a_slew)
{
    const double errors[] = {0, 100};
    uint64_t samples[2], seed = 3;
    for (size_t i = 0; i < COUNT(errors); i++) {
        end_scene(state);
        begin_scene(state);
        make_up_kernels();
        vn_sampling sampling = pack_and_reload(VN_INIT(vn_pack_options, .max_error = errors[i]));
        double most = errors[i] > 0 ? errors[i] : 1, worst = 0;
        for (int trial = 0; trial < 2000; trial++) {
            const double places[] = {9e4, JUMP, SLEW}, reach = pow(10, uniform(&seed, -2, 4));
            double t = trial % 4 < 3 ? places[trial % 4] + (trial & 4 ? reach : -reach)
                                     : uniform(&seed, 0, 5e4);
            t = vn_time_delta(at(t), at(0));
            worst = vn_max(worst, position_error("Probe", t, probe_at(t)));
            worst = vn_max(worst, position_error("World", t, world_at(t)));
            assert_near(angle_between(axes_in(scene, "Probe", at(t)), probe_axes(t)), 0, 0.001);
            double turn = angle_between(axes_in(scene, "World", at(t)), world_axes(t));
            assert_near(turn * VN_DEGREE * RADIUS, 0, most);
        }
        assert_near(worst, 0, most / 2);
        assert_near(sampling.position_error / worst, 1, 0.5);
        assert_near(vn_time_delta(sampling.stop, sampling.start), LENGTH, 0);
        samples[i] = sampling.samples;
    }
    assert_true(samples[1] < samples[0]);
}

TEST(gaps_stay_gaps_and_an_instrument_keeps_its_field)
{
    make_up_kernels();
    vn_time start = at(4e4);
    pack_and_reload(VN_INIT(vn_pack_options, .start = &start));
    vn_vec3 found;
    assert_near(position_error("-9", GAP_FROM, probe_at(GAP_FROM)), 0, 1e-3);
    assert_near(position_error("-9", GAP_TO, probe_at(GAP_TO)), 0, 1e-3);
    const double outside[] = {4e4 - 0.01, GAP_FROM + 0.01, GAP_TO - 0.01, LENGTH + 0.01};
    for (size_t i = 0; i < COUNT(outside); i++)
        refused(locate(scene, "Probe", NULL, at(outside[i]), &found, err), VN_OUT_OF_RANGE,
                "coverage, which is 2013-02-13T15:05:32");

    axes_in(scene, "Probe", at(BLIND_FROM - 0.01));
    axes_in(scene, "Probe", at(BLIND_TO + 0.01));
    vn_moment moment = vn_moment_at(scene, at(BLIND_FROM + 0.01));
    assert_int_not_equal(moment.ephemeris->attitude(&moment, "Probe", &(vn_mat3){0}, NULL), VN_OK);

    vn_field_of_view view;
    moment = vn_moment_at(scene, at(SLEW - 7));
    ok(moment.ephemeris->field_of_view(&moment, "camera", &view, err));
    vn_vec3 corner = vn_apply(probe_axes(SLEW - 7), vn_vec(0.6, 0, 0.8));
    assert_int_equal(view.corner_count, 1);
    assert_near(vn_distance(view.corners[0], corner), 0, 0.001 * VN_DEGREE);
}

TEST(a_span_that_is_too_long_or_backward_is_refused)
{
    make_up_kernels();
    vn_time start = at(0), stop = at(1e10);
    vn_pack_options options =
        VN_INIT(vn_pack_options, .open = open_in_scratch, .start = &start, .stop = &stop);
    refused(vn_scene_pack(scene, &options, err), VN_OUT_OF_RANGE, "a shorter span");
    stop = at(-1);
    refused(vn_scene_pack(scene, &options, err), VN_BAD_ARGUMENT, "must be after");
}

TEST(each_failed_allocation_is_a_status)
{
    static atomic_long countdown = -1;
    end_scene(state);
    ok(vn_scene_create(&VN_INIT(vn_scene_options, .allocator = {fail_at_zero, &countdown}), &scene,
                       err));
    make_up_kernels();
    vn_time start = at(GAP_FROM - 9), stop = at(GAP_TO + 9);
    vn_pack_options options =
        VN_INIT(vn_pack_options, .open = open_in_scratch, .start = &start, .stop = &stop);
    for (long failing = 0; countdown < 0; failing++) {
        countdown = failing;
        vn_status status = vn_scene_pack(scene, &options, NULL);
        check(status == (countdown < 0 ? VN_OUT_OF_MEMORY : VN_OK), "allocation %ld gave status %d",
              failing, (int)status);
    }
    countdown = -1;
}

TEST(elements_and_tables_go_along_as_they_are)
{
    char seeds[PATH_MAX];
    assert_non_null(realpath("tests/fuzz/seeds", seeds));
    write_text("viewer.html", "<!--vernier:share-->");
    run(0, "cp '%s'/tle.tle '%s'/oem.oem '%s'/omm.omm .", seeds, seeds, seeds);
    const char *const files[] = {"tle.tle", "oem.oem", "omm.omm"};
    for (size_t i = 0; i < COUNT(files); i++) {
        run(0, "vernier share %s --viewer viewer.html --max-error 2 -o site/", files[i]);
        assert_true(said("has no effect: no input is a SPICE kernel"));
        run(0, "grep -q '\"frame\": \"%s\"' site/scene.json", i == 1 ? "Mars" : "Earth");
        run(0, "cmp %s site/%s && vernier info site/scene.json --json", files[i], files[i]);
        assert_int_equal(strncmp(json_string_value(result("models/0/format")), files[i], 3), 0);
    }
}

TEST(cassini_and_the_moons_stay_within_a_metre_of_spice)
{
    const path kernels[] = {public_data("sky/missions/130212AP_SK_13043_13058.bsp"),
                            public_data("sky/missions/130220AP_SE_13043_13073.bsp"),
                            public_data("sky/pck00011.tpc")};
    vn_scene *real;
    vn_time fly_by;
    ok(vn_scene_create(NULL, &real, err));
    ok(vn_time_parse("2013-02-17T01:56:35Z", &fly_by, err));
    for (size_t i = 0; i <= COUNT(kernels); i++) {
        const char *name = i < COUNT(kernels) ? kernels[i].text : VN_SOLAR_SYSTEM;
        ok(vn_scene_load(real, name, NULL, NULL, err));
        ok(vn_scene_load(scene, name, NULL, NULL, err));
    }
    ok(vn_scene_set_time(scene, fly_by, err));
    look((vn_pos){0}, vn_vec(1, 1, 1), vn_splat(0), 0);
    pack_and_reload(VN_INIT(vn_pack_options, 0));
    const char *const pairs[][2] = {
        {"Cassini", "Titan"}, {"Cassini", "Earth"}, {"Mimas", "Saturn"}};
    uint64_t seed = 7;
    double worst = 0;
    for (int trial = 0; trial < 3000; trial++) {
        vn_time time = fly_by;
        ok(vn_time_add(&time, uniform(&seed, -1, 1) * (trial % 2 ? 4e5 : 4e3), err));
        vn_vec3 exact, sampled;
        ok(locate(real, pairs[trial % 3][0], pairs[trial % 3][1], time, &exact, err));
        ok(locate(scene, pairs[trial % 3][0], pairs[trial % 3][1], time, &sampled, err));
        worst = vn_max(worst, vn_distance(exact, sampled));
        double turn = angle_between(axes_in(real, "Titan", time), axes_in(scene, "Titan", time));
        assert_near(turn * VN_DEGREE * 2575e3, 0, 1);
    }
    vn_scene_destroy(real);
    printf("The largest error is %.3f m\n", worst);
    assert_near(worst, 0, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(samples_keep_to_the_error_through_a_swerve_a_jump_and_a_slew),
        IN_SCENE(gaps_stay_gaps_and_an_instrument_keeps_its_field),
        IN_SCENE(a_span_that_is_too_long_or_backward_is_refused),
        IN_SCENE(each_failed_allocation_is_a_status),
        CASE(elements_and_tables_go_along_as_they_are),
        IN_SCENE(cassini_and_the_moons_stay_within_a_metre_of_spice)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
