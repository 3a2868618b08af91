/* Catalogues of satellites: searching them, and their dots against the exact SGP4 of `locate`. */
#include "sky/catalogue/catalogue.h"
#include "support/bodies.h"
#include "support/command.h"
#include "support/gpu.h"

#include <vernier/missions.h>
#include <vernier/tools.h>

#include <stdatomic.h>

#define HEADER                                                                                     \
    "OBJECT_NAME,NORAD_CAT_ID,EPOCH,MEAN_MOTION,ECCENTRICITY,INCLINATION,RA_OF_ASC_NODE,"          \
    "ARG_OF_PERICENTER,MEAN_ANOMALY,BSTAR\n"
#define ORBIT ",2026-06-20T00:00:00,15.5,0.001,51.6,10,20,30,1e-4\n"

static path write_names(void)
{
    return write_text("names.csv", HEADER "SWISSCUBE,35932" ORBIT "ISSUER,7" ORBIT
                                          "ISS (ZARYA),25544" ORBIT "STARLINK-10070,60000" ORBIT
                                          "STARLINK-1007,64713" ORBIT "ISS,70000" ORBIT);
}

static void assert_found(const char *text, const char *expected)
{
    vn_object found[3];
    char names[200] = "";
    size_t count = vn_scene_search_bodies(scene, text, found, COUNT(found));
    for (size_t i = 0; i < count && i < COUNT(found); i++)
        snprintf(names + strlen(names), 60, "%s|", name_of(found[i]));
    snprintf(names + strlen(names), 20, "%zu", count);
    assert_string_equal(names, expected);
}

TEST(a_search_gives_the_best_first)
{
    load(write_names(), NULL);
    assert_found("iss", "ISS|ISS (ZARYA)|ISSUER|4");
    assert_found("starlink 1007", "STARLINK-1007|STARLINK-10070|2");
    assert_found("025544", "ISS (ZARYA)|1");
    assert_found("zarja", "ISS (ZARYA)|1");
    assert_found("25545", "0");
    assert_found(" - ", "0");
    ok(vn_object_remove(scene, vn_scene_find_body(scene, "7"), err));
    assert_string_equal(name_of(vn_scene_find_body(scene, "25544")), "ISS (ZARYA)");
    assert_int_equal(vn_scene_find_body(scene, "7").id, 0);
}

TEST(the_command_takes_numbers_and_suggests_names)
{
    write_names();
    run(1, "vernier locate Starlnk names.csv --time 2026-06-20");
    assert_true(said("there is 'STARLINK-10070', 'STARLINK-1007'"));
    run(0, "vernier objects names.csv --where 'name=*link*' --where 'number<64000' --json");
    assert_int_equal(json_array_size(result("objects")), 1);
    assert_string_equal(json_string_value(result("objects/0/properties/period")), "5574");
    run(1, "vernier pick names.csv --look-at zarya --pixel 1,1");
    assert_true(said("the nearest is 'ISS (ZARYA)'"));
    run(0, "vernier pick names.csv --size 64x64 --pixel 32,32 --method cpu --json");
    assert_string_equal(json_string_value(result("picks/0/object")), "Earth");
    run(0, "vernier pick names.csv --look-at 64713 --isolate 64713 --size 64x64 --pixel 32,32 "
           "--method cpu --json");
    assert_string_equal(json_string_value(result("picks/0/object")), "STARLINK-1007");
}

/* ---- Flocks and dots ---- */

enum { SATELLITES = 1200 };

/* Turns a day, eccentricity and inclination, each from the least to the most. */
static const double families[][6] = {
    {15, 16.2, 0, 0.002, 0, 180}, {12, 15, 0, 0.05, 60, 101},       {6.3, 11, 0.05, 0.2, 0, 180},
    {1.7, 2.2, 0, 0.02, 50, 65},  {1.002, 1.003, 0, 1e-3, 0, 0.05}, {0.9, 1.1, 0, 0.1, 11.4, 11.5},
    {2.1, 2.3, 0.7, 0.72, 0, 30}, {2, 2.01, 0.6, 0.74, 62, 65},     {0.1, 0.4, 0.5, 0.93, 0, 180}};

/* Every tenth has a second set of elements, which is nothing like its first. */
static path write_catalogue(int count)
{
    uint64_t seed = 17;
    path file = scratch("catalogue.csv");
    FILE *table = fopen(file.text, "w");
    if (!table)
        abort();
    fputs(HEADER, table);
    for (int row = 0; row < count + count / 10; row++) {
        const double *family = families[(size_t)row % COUNT(families)];
        int number = row < count ? row + 1 : (row - count + 1) * 10;
        fprintf(table, "SAT %d,%d,2026-06-%dT03:00:00", number, number, row < count ? 20 : 22);
        for (int k = 0; k < 6; k += 2)
            fprintf(table, ",%.7f", uniform(&seed, family[k], family[k + 1]));
        for (int angle = 0; angle < 3; angle++)
            fprintf(table, ",%.4f", uniform(&seed, 0, 360));
        fprintf(table, ",%.4e\n", pow(10, uniform(&seed, -5, -2)));
    }
    fclose(table);
    return file;
}

static vn_model load_catalogue(void)
{
    ok(vn_scene_load(scene, VN_SOLAR_SYSTEM, NULL, NULL, err));
    vn_model model = load(write_catalogue(SATELLITES), NULL);
    vn_camera_set_viewport(vn_scene_camera(scene), WIDTH, HEIGHT);
    set_time("2026-06-21");
    ok(vn_scene_set_frame(scene, "Earth", err));
    return model;
}

static void advance(double seconds)
{
    vn_time time = vn_scene_time(scene);
    ok(vn_time_add(&time, seconds, err));
    ok(vn_scene_set_time(scene, time, err));
}

/* About Earth, by the SGP4 that test_missions.c holds against Skyfield. NaN if it has decayed. */
static vn_vec3 located(vn_object satellite)
{
    vn_location at = {.struct_size = sizeof at};
    vn_status status = vn_scene_locate(scene, &VN_INIT(vn_sight, .target = name_of(satellite)),
                                       vn_scene_time(scene), &at, NULL);
    return status ? vn_splat(NAN) : vn_load(at.position);
}

static const vn_catalogue *catalogue_in_view(void)
{
    vn_eye_frame frame = current_frame();
    vn_sky *sky;
    ok(vn_sky_look(scene, &frame, true, &sky, err));
    return sky->catalogue;
}

TEST(a_flock_is_within_its_slack_of_sgp4)
{
    vn_model model = load_catalogue();
    const vn_swarm *swarm = vn_sky_of(scene)->catalogue->swarms.items;
    const double steps[] = {1, 700, 9000, 1601, 2e4, 9e4, 3e6, 5e3, 3e7, -4e7, -3e4};
    size_t absent = 0, bounded = 0;
    double worst = 0;
    for (size_t step = 0; step < COUNT(steps); step++) {
        advance(steps[step]);
        for (size_t i = 0; i < swarm->count; i++) {
            const vn_flock *flock = &swarm->flocks[i / VN_FLOCK_SIZE];
            vn_vec3 exact = located(vn_model_object(scene, model, swarm->members[i].object));
            vn_vec3 drawn = vn_apply(swarm->teme_axes, vn_slot_place(flock, i % VN_FLOCK_SIZE));
            double slack = flock->slack[i % VN_FLOCK_SIZE];
            if (isinf(slack) && !isnan(drawn.x))
                continue;
            assert_int_equal(isnan(drawn.x), isnan(exact.x));
            absent += isnan(exact.x) != 0;
            bounded += isnan(exact.x) == 0;
            worst = vn_max(vn_distance(drawn, exact) / slack, worst);
        }
    }
    print_message("the worst is %.2f of its slack\n", worst);
    assert_true(worst <= 1 && absent > 100 && bounded > 10 * SATELLITES);
    assert_true(has_warning("has decayed"));
}

/* Every satellite in the picture has a dot, at its place. Returns how many there are. */
static size_t check_dots(vn_model model, oracle view)
{
    const vn_catalogue *catalogue = catalogue_in_view();
    size_t shown = 0;
    for (size_t i = 0; i < SATELLITES; i++) {
        vn_object satellite = vn_model_object(scene, model, i);
        vn_vec3 pixel = oracle_project(&view, located(satellite));
        if (!(pixel.z > 0 && fabs(pixel.x - 128) < 128 && fabs(pixel.y - 128) < 128))
            continue;
        const vn_satellite_dot *dot = catalogue->dots.items, *end = dot + catalogue->dots.count;
        while (dot < end && dot->id != satellite.id)
            dot++;
        assert_true(dot < end);
        assert_near(hypot(dot->x - pixel.x, dot->y - pixel.y), 0, VN_DOT_ERROR);
        shown++;
    }
    return shown;
}

static oracle look_from(vn_vec3 eye, vn_vec3 target, double ortho_height)
{
    look((vn_pos){0}, eye, target, ortho_height);
    return (oracle){eye, target, ortho_height};
}

TEST(dots_are_within_a_tenth_of_a_pixel_and_forget_earlier_times)
{
    vn_model model = load_catalogue();
    advance(4321);
    oracle whole = look_from(vn_vec(5e7, 1e7, 2e7), vn_splat(0), 0);
    assert_true(check_dots(model, whole) > SATELLITES / 2);
    static vn_satellite_dot first[SATELLITES];
    size_t bytes = catalogue_in_view()->dots.count * sizeof *first;
    memcpy(first, catalogue_in_view()->dots.items, bytes);
    const double steps[] = {-9e5, 2e6, -11e5 - 3000, 2999, 1};
    for (size_t i = 0; i < COUNT(steps); i++)
        advance(steps[i]);
    assert_memory_equal(first, catalogue_in_view()->dots.items, bytes);

    ok(vn_scene_color_by(scene, &VN_INIT(vn_color_by_options, .key = "orbit"), err));
    assert_int_not_equal(catalogue_in_view()->dots.items->color, first->color);

    /* With pixels of 60 m, the flock's own places would be too coarse for high orbits. */
    for (size_t i = 3; i < 40; i += 2) {
        vn_vec3 at = located(vn_model_object(scene, model, i));
        assert_true(check_dots(model, look_from(vn_add(at, vn_vec(9e4, 0, 0)), at, 15e3)) > 0);
    }
}

static void note_label(void *labels, const char *text, double x, double y)
{
    snprintf((char *)labels + strlen(labels), 40, "%s|", text);
}

static const char *labels_shown(void)
{
    static char labels[4096];
    *labels = '\0';
    ok(vn_renderer_visit_labels(renderer, note_label, labels, err));
    return labels;
}

TEST(a_dot_is_drawn_shaded_hidden_and_picked)
{
    static shot taken;
    vn_model model = load_catalogue();
    vn_vec3 to_sun = vn_unit(vn_pos_metres((vn_pos[]){centre_of("Sun")}));
    vn_vec3 eye = vn_scale(vn_unit(vn_add(vn_perpendicular(to_sun), vn_scale(to_sun, -0.4))), 3e7);
    oracle view = look_from(eye, vn_splat(0), 0);
    vn_scene_set_labels(scene, false);
    take(&taken, (vn_draw_options){0});
    size_t counts[3] = {0}; /* behind Earth, in its shadow, and in sunlight */
    double greens[3] = {0};
    for (size_t i = 0; i < SATELLITES; i++) {
        vn_object satellite = vn_model_object(scene, model, i);
        vn_vec3 at = located(satellite), pixel = oracle_project(&view, at);
        if (!(pixel.z > 0 && fabs(pixel.x - 128) < 127 && fabs(pixel.y - 128) < 127))
            continue;
        double past_earth = vn_length(vn_cross(eye, vn_unit(vn_sub(at, eye))));
        vn_hit hit = {.struct_size = sizeof hit};
        ok(vn_scene_pick(scene, pixel.x, pixel.y, NULL, &hit, err));
        if (past_earth < 6.2e6 && vn_dot(at, vn_sub(at, eye)) > 0) {
            assert_int_equal(count_pixels(&taken, satellite), 0);
            assert_int_not_equal(hit.object.id, satellite.id);
            counts[0]++;
        } else if (past_earth > 6.6e6) {
            assert_int_equal(hit.object.id, satellite.id);
            assert_near(vn_distance(vn_pos_metres(&hit.position), at), 1, 1e-3);
            bool is_shaded = vn_dot(at, to_sun) < 0 && vn_length(vn_cross(at, to_sun)) < 6.37e6;
            counts[2 - is_shaded]++;
            greens[2 - is_shaded] += taken.colors[(int)pixel.y * WIDTH + (int)pixel.x] >> 8 & 255;
        }
    }
    assert_true(counts[0] > 20 && counts[1] > 10 && counts[2] > 100);
    assert_true(greens[1] / (double)counts[1] < 0.7 * greens[2] / (double)counts[2]);

    /* The GPU's pick is as exact, and a dot is named once it is highlighted. */
    size_t index = 0;
    while (index < PIXELS &&
           strncmp(taken.ids[index].id ? name_of(taken.ids[index]) : "", "SAT", 3) != 0)
        index++;
    assert_true(index < PIXELS);
    vn_hit hit = hit_at((uint32_t)index % WIDTH, (uint32_t)index / WIDTH, (vn_draw_options){0});
    assert_near(vn_distance(vn_pos_metres(&hit.position), located(hit.object)), 1, 1e-3);
    vn_scene_set_labels(scene, true);
    ok(vn_renderer_draw(renderer, NULL, err));
    assert_null(strstr(labels_shown(), "SAT"));
    ok(vn_object_set_highlighted(scene, hit.object, true, err));
    ok(vn_renderer_draw(renderer, NULL, err));
    assert_non_null(strstr(labels_shown(), name_of(hit.object)));
    ok(vn_object_set_visible(scene, hit.object, false, err));
    take(&taken, (vn_draw_options){0});
    assert_int_equal(count_pixels(&taken, hit.object), 0);
}

TEST(a_satellite_of_a_catalogue_is_still_a_body)
{
    vn_model model = load_catalogue();
    vn_object satellite = vn_scene_find_body(scene, "SAT 5");
    vn_vec3 at = located(satellite);
    assert_near(vn_distance(vn_pos_metres((vn_pos[]){centre_of("5")}), at), 0, 1e-6);
    vn_hit hit = {.struct_size = sizeof hit};
    vn_ray ray = {vn_pos_of(vn_add(at, vn_vec(0, 0.6, 1e4))), {0, 0, -1}};
    ok(vn_scene_cast(scene, &ray, NULL, &hit, err));
    assert_near(hit.distance, 1e4 - 0.8, 1e-4);
    look_from(vn_add(at, vn_vec(10, 0, 0)), at, 0); /* from here it is a ball of 31 pixels */
    ok(vn_scene_pick(scene, 150, 128, NULL, &hit, err));
    assert_int_equal(hit.object.id, satellite.id);

    /* It can carry a body and a model, and be the frame. */
    vn_body probe = VN_INIT(vn_body, .name = "probe", .parent = "SAT 6", .radii = {1, 1, 1});
    ok(vn_body_create(scene, model, &probe, &(vn_object){0}, err));
    vn_model carried = new_model((vn_pos){0});
    ok(vn_model_mount(scene, carried, "SAT 7:fixed", err));
    ok(vn_scene_set_frame(scene, "5", err));
    advance(60);
    const vn_pos places[] = {centre_of("probe"), data_of(carried)->position, centre_of("SAT 8")};
    for (size_t i = 0; i < COUNT(places); i++) {
        vn_vec3 expected =
            vn_sub(located(vn_model_object(scene, model, 5 + i)), located(satellite));
        assert_near(vn_distance(vn_pos_metres(&places[i]), expected), 0, 1e-6);
    }
    ok(vn_object_remove(scene, vn_scene_find_body(scene, "SAT 2"), err));
    assert_int_equal(catalogue_in_view()->swarms.items->count, SATELLITES - 4);
}

TEST(a_catalogue_survives_each_failed_allocation)
{
    path file = write_catalogue(40);
    vn_time time;
    ok(vn_time_parse("2026-06-21", &time, err));
    vn_status status = VN_OUT_OF_MEMORY;
    for (long allowed = 0; status; allowed++) {
        atomic_long countdown = allowed;
        vn_scene *own = NULL;
        vn_scene_options options =
            VN_INIT(vn_scene_options, .allocator = {fail_at_zero, &countdown});
        status = vn_scene_create(&options, &own, NULL);
        status = status ? status : vn_scene_load(own, file.text, NULL, NULL, NULL);
        status = status ? status : vn_scene_set_time(own, time, NULL);
        if (!status) {
            vn_camera_set_viewport(vn_scene_camera(own), 64, 64);
            status =
                vn_scene_fit(own, &VN_INIT(vn_fit_options, .model = vn_scene_model(own, 0)), NULL);
        }
        status = status ? status : vn_scene_pick(own, 1, 1, NULL, &(vn_hit){sizeof(vn_hit)}, NULL);
        assert_true(status == VN_OK || status == VN_OUT_OF_MEMORY);
        assert_true(status || vn_sky_of(own)->catalogue->dots.count > 10);
        vn_scene_destroy(own);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(a_search_gives_the_best_first),
        CASE(the_command_takes_numbers_and_suggests_names),
        IN_SCENE(a_flock_is_within_its_slack_of_sgp4),
        IN_SCENE(dots_are_within_a_tenth_of_a_pixel_and_forget_earlier_times),
        ON_GPU(a_dot_is_drawn_shaded_hidden_and_picked),
        IN_SCENE(a_satellite_of_a_catalogue_is_still_a_body),
        CASE(a_catalogue_survives_each_failed_allocation)};
    return cmocka_run_group_tests(tests, begin_gpu, end_gpu);
}
