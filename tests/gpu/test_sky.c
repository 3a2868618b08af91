/* Bodies, labels and terrain, from framebuffer readback. */
#include "support/bodies.h"
#include "support/gpu.h"

#include <vernier/missions.h>

static shot taken;

/* Of the light in a window of the picture, in linear terms. Returns its sum. */
static double centroid(vn_vec3 around, int reach, vn_vec3 *out)
{
    double sum = 0;
    *out = vn_splat(0);
    for (int y = (int)around.y - reach; y <= (int)around.y + reach; y++) {
        for (int x = (int)around.x - reach; x <= (int)around.x + reach; x++) {
            double light =
                pow(((taken.colors[y * WIDTH + x] >> 8 & 255) / 255.0 + 0.055) / 1.055, 2.4) -
                0.000834;
            *out = vn_along(*out, vn_vec(x + 0.5, y + 0.5, 0), light);
            sum += light;
        }
    }
    *out = vn_scale(*out, 1 / sum);
    return sum;
}

static double miss(vn_vec3 truth, int reach)
{
    vn_vec3 found;
    centroid(truth, reach, &found);
    return hypot(found.x - truth.x, found.y - truth.y);
}

static vn_hit cpu_hit(uint32_t x, uint32_t y)
{
    vn_hit hit = {.struct_size = sizeof hit};
    ok(vn_scene_pick(scene, x + 0.5, y + 0.5, NULL, &hit, err));
    return hit;
}

TEST(a_bolt_at_a_metre_and_a_star_at_four_light_years)
{
    const double far = 4 * 9460730472580800.0;
    vn_pos site = place("8.18kpc,1au,0");
    vn_vec3 star_at = vn_scale(vn_unit(vn_vec(0.21, 1, 0.13)), far),
            bolt_at = vn_vec(-0.1, 1, -0.05);
    vn_object star = add_body((vn_body){.name = "star",
                                        .position = moved(site, star_at),
                                        .radii = {7e8, 7e8, 7e8},
                                        .flags = VN_BODY_STAR,
                                        .magnitude = 4.4});
    vn_object bolt =
        add_quad(new_model(site), bolt_at, vn_vec(0.01, 0, 0), vn_vec(0, 0, 0.01), NULL);
    vn_scene_set_labels(scene, false);
    oracle view = {vn_splat(0), vn_vec(0, 1, 0)};
    look(site, view.eye, view.target, 0);
    vn_vec3 pixels[] = {oracle_project(&view, star_at), oracle_project(&view, bolt_at)};
    for (uint32_t flags = VN_DRAW_PLAIN_BACKGROUND; flags <= PLAIN; flags += VN_DRAW_UNLIT) {
        take(&taken, (vn_draw_options){.flags = flags, .samples = 4});
        assert_true(miss(pixels[0], 6) < 0.5 && miss(pixels[1], 6) < 0.5);
    }
    for (size_t i = 0; i < 4; i++) {
        uint32_t x = (uint32_t)pixels[i % 2].x, y = (uint32_t)pixels[i % 2].y;
        vn_hit hit = i < 2 ? hit_at(x, y, (vn_draw_options){0}) : cpu_hit(x, y);
        assert_int_equal(hit.object.id, (i % 2 ? bolt : star).id);
        assert_near(hit.distance, i % 2 ? vn_length(bolt_at) : far - 7e8, i % 2 ? 1e-3 : 64);
    }
}

typedef struct {
    vn_vec3 centre, radii;
    vn_object object;
} ellipsoid;

/* By the quadratic formula in long double. Infinite for a miss. */
static double trace_ray(const ellipsoid *e, vn_vec3 origin, vn_vec3 direction, double growth)
{
    long double a = 0, b = 0, c = -growth * growth;
    for (int axis = 0; axis < 3; axis++) {
        long double o = ((long double)origin.at[axis] - e->centre.at[axis]) / e->radii.at[axis],
                    d = direction.at[axis] / e->radii.at[axis];
        a += d * d;
        b += o * d;
        c += o * o;
    }
    return b < 0 && b * b > a * c ? (double)((-b - sqrtl(b * b - a * c)) / a) : INFINITY;
}

static void compare_with_rays(const ellipsoid pair[2], double ortho_height)
{
    oracle view = {vn_splat(0), vn_vec(0, 1, 0), ortho_height};
    look((vn_pos){0}, view.eye, view.target, ortho_height);
    take(&taken, (vn_draw_options){.flags = PLAIN});
    for (int i = 0; i < PIXELS; i++) {
        int column = i % WIDTH, row = i / WIDTH;
        vn_vec3 aside = vn_scale(vn_vec(column + 0.5 - WIDTH / 2.0, 0, HEIGHT / 2.0 - row - 0.5),
                                 oracle_pixel_size(&view, 1));
        vn_vec3 origin = ortho_height > 0 ? aside : view.eye,
                direction = ortho_height > 0 ? view.target : vn_add(aside, view.target);
        double inner[2], outer[2];
        for (int k = 0; k < 2; k++) {
            inner[k] = trace_ray(&pair[k], origin, direction, 1 - 1e-5);
            outer[k] = trace_ray(&pair[k], origin, direction, 1 + 1e-5);
        }
        int first = inner[1] < inner[0];
        if (isinf(outer[0]) && isinf(outer[1]))
            assert_true(taken.ids[i].id == 0 && taken.colors[i] == 0);
        else if (inner[first] * (1 + 0x1p-21) < outer[!first])
            check(taken.ids[i].id == pair[first].object.id &&
                      taken.colors[i] == (first ? 0x00ff00U : 0xff0000U) &&
                      taken.depths[i] > outer[first] * (1 - 1e-6) &&
                      taken.depths[i] < inner[first] * (1 + 1e-6),
                  "pixel %d,%d has %06x at %g, not body %d at %g", column, row, taken.colors[i],
                  taken.depths[i], first, inner[first]);
    }
}

/* Far placement alone would put a small moon behind a planet in front of it. */
TEST(pairs_of_bodies_are_ordered_as_rays_find_them)
{
    uint64_t seed = 25;
    size_t misordered = 0;
    for (int trial = 0; trial < 24; trial++) {
        double distance = trial < 2 ? 2.5e7 : pow(10, uniform(&seed, 2, 20)), drawn[2];
        ellipsoid pair[2];
        while (vn_scene_model_count(scene))
            ok(vn_model_remove(scene, vn_scene_model(scene, 0), err));
        for (int k = 0; k < 2; k++) {
            ellipsoid *e = &pair[k];
            e->centre = vn_scale(
                vn_add(vn_vec(0, 1, 0), vn_mul(random_vector(&seed, k), vn_vec(0.1, 0.4, 0.1))),
                distance);
            e->centre.y = trial < 2 && k ? distance + (trial ? 9376e3 : -9376e3) : e->centre.y;
            e->radii = vn_scale(vn_add(vn_splat(1), random_vector(&seed, 0.3)),
                                distance * (k ? 0.02 : 0.136));
            e->object = add_body((vn_body){.position = moved((vn_pos){0}, e->centre),
                                           .radii = {e->radii.x, e->radii.y, e->radii.z},
                                           .color = k ? 0x00ff00 : 0xff0000});
            double surface = vn_length(e->centre) - e->radii.y;
            drawn[k] = surface * (e->radii.y + vn_far_compress(surface)) / vn_length(e->centre);
        }
        misordered += drawn[1] < drawn[0] && pair[1].centre.y > pair[0].centre.y;
        compare_with_rays(pair, trial % 4 == 3 ? distance / 2 : 0);
    }
    assert_true(misordered > 2);
}

TEST(small_moons_hold_still_across_rebases)
{
    vn_pos mars = place("1.5au,0.2au,0");
    const vn_vec3 moons[] = {vn_vec(9376e3, 0, 1e6), vn_vec(-8e6, 22e6, 0)};
    add_ball("Mars", mars, 3396e3);
    vn_scene_set_labels(scene, false);
    for (size_t moon = 0; moon < 2; moon++) {
        add_body((vn_body){.parent = "Mars",
                           .position = moved((vn_pos){0}, moons[moon]),
                           .radii = {11e3, 11e3, 11e3}});
        uint64_t first_generation = 0;
        for (int step = 0; step < 8; step++) {
            oracle view = {vn_vec(step * 1733.7, -2.5e7, step * 811.3),
                           vn_add(moons[moon], vn_vec(step * 3e3, 0, 0)), .fov = 0.2};
            look(mars, view.eye, view.target, 0);
            vn_camera_set_perspective(vn_scene_camera(scene), view.fov);
            first_generation = step ? first_generation : current_frame().origin.generation;
            take(&taken, (vn_draw_options){.flags = PLAIN, .samples = 4});
            assert_near(miss(oracle_project(&view, moons[moon]), 40), 0, 0.01);
        }
        assert_true(current_frame().origin.generation > first_generation + 1);
    }
}

TEST(a_point_grows_into_a_disc_without_popping)
{
    add_body((vn_body){.name = "Sun",
                       .position = place("0,-1au,0"),
                       .radii = {7e8, 7e8, 7e8},
                       .flags = VN_BODY_STAR,
                       .magnitude = 4.83});
    add_ball("planet", (vn_pos){0}, 6e6);
    vn_scene_set_labels(scene, false);
    double before = 0;
    for (int step = 0; step < 40; step++) {
        vn_vec3 middle = vn_vec(WIDTH / 2.0, HEIGHT / 2.0, 0);
        look((vn_pos){0}, vn_vec(0, -4e9 * pow(0.96, step), 0), vn_splat(0), 0);
        take(&taken, (vn_draw_options){.flags = VN_DRAW_PLAIN_BACKGROUND});
        double light = centroid(middle, 8, &middle);
        check(!step || fabs(light / before - 1) < 0.15, "at step %d the light goes from %g to %g",
              step, before, light);
        before = light;
    }
}

static void list_label(void *names, const char *text, double x, double y)
{
    snprintf((char *)names + strlen(names), 64, "%s ", text);
}

static const char *labels(void)
{
    static char names[256];
    *names = '\0';
    take(&taken, (vn_draw_options){0});
    ok(vn_renderer_visit_labels(renderer, list_label, names, err));
    return names;
}

/* Case 16. The two places are a pixel apart, so the larger would take the slot if it showed. */
TEST(a_hidden_label_takes_no_slot_and_shown_ones_do_not_overlap)
{
    vn_object earth = add_ball("", (vn_pos){0}, 6371e3);
    for (int degrees = 71; degrees <= 72; degrees++)
        add_ball(
            degrees == 71 ? "71" : "72",
            moved((vn_pos){0},
                  vn_scale(vn_vec(sin(degrees * VN_DEGREE), -cos(degrees * VN_DEGREE), 0), 6371e3)),
            degrees * 1e-5);
    look((vn_pos){0}, vn_vec(0, -2e7, 0), vn_splat(0), 0);
    assert_string_equal(labels(), "71 ");
    ok(vn_object_set_visible(scene, earth, false, err));
    assert_string_equal(labels(), "72 ");
    add_quad(new_model(place("0,-19999990,0")), vn_splat(0), vn_vec(9, 0, 0), vn_vec(0, 0, 9),
             NULL);
    assert_string_equal(labels(), "");
}

TEST(a_moon_casts_an_eclipse_and_near_things_cover_a_trace_but_rings_do_not)
{
    add_body((vn_body){.name = "Sun",
                       .position = place("0,-1au,0"),
                       .radii = {7e8, 7e8, 7e8},
                       .flags = VN_BODY_STAR});
    add_body((vn_body){.name = "planet",
                       .radii = {6e6, 6e6, 6e6},
                       .rings = {{1e7, 2e7, 1}},
                       .ring_color = 0xff0000});
    add_ball("moon", place("0,-5e7,0"), 1e6);
    vn_scene_set_labels(scene, false);
    look((vn_pos){0}, vn_vec(0, -3e7, 1e5), vn_splat(0), 0);
    take(&taken, (vn_draw_options){0});
    assert_true((taken.colors[MIDDLE - 4 * WIDTH] & 255) < 40 &&
                (taken.colors[MIDDLE - 24 * WIDTH] & 255) > 200);

    add_orbiter("planet", (vn_elements){1.5e7, .i = 10, .node = 180}, 0);
    look((vn_pos){0}, vn_vec(0, 0, 6e7), vn_splat(0), 0);
    size_t green[2] = {0};
    for (int covered = 0; covered < 2; covered++) {
        take(&taken, (vn_draw_options){.flags = PLAIN});
        for (size_t i = 0; i < PIXELS; i++)
            green[covered] += (taken.colors[i] >> 8 & 255) > 187;
        green[covered] -= count_pixels(&taken, vn_scene_find_body(scene, "planet"));
        add_quad(new_model(place("0,0,59999990")), vn_splat(0), vn_vec(9, 0, 0), vn_vec(0, 9, 0),
                 &VN_INIT(vn_material, .color = {0, 0, 1, 1}));
    }
    assert_near((double)green[0] / (2 * 2 * M_PI * 1.5e7 / 6e7 * HEIGHT / 2 / tan(M_PI / 8)), 1,
                0.06);
    assert_int_equal(green[1], 0);
}

TEST(a_bolt_holds_still_on_the_spinning_orbiting_earth)
{
    load((path){VN_SOLAR_SYSTEM}, NULL);
    vn_model model;
    ok(vn_model_create(scene, &VN_INIT(vn_model_options, .name = "pad"), &model, err));
    vn_object bolt = add_box(model, (vn_box){vn_splat(0), vn_splat(0.02)}, NULL);
    ok(vn_model_set_site(
        scene, model, &VN_INIT(vn_site, .body = "Earth", .latitude = 61, .longitude = 21.5), err));
    ok(vn_scene_set_frame(scene, "pad", err));
    look((vn_pos){0}, vn_vec(0.06, -0.05, 0.08), vn_splat(0.01), 0);
    static shot first;
    take(&first, (vn_draw_options){.flags = PLAIN, .samples = 4});
    vn_pos sun = centre_of("Sun");
    for (int hour = 5; hour <= 25; hour += 5) {
        ok(vn_scene_set_time(scene, (vn_time){hour * 3600L, 0.37}, err));
        take(&taken, (vn_draw_options){.flags = PLAIN, .samples = 4});
        assert_memory_equal(taken.ids, first.ids, sizeof first.ids);
        assert_memory_equal(taken.depths, first.depths, sizeof first.depths);
        assert_true(vn_length(between(sun, centre_of("Sun"))) > 1e10);
    }
    assert_true(count_pixels(&first, bolt) > 3000);
}

/* A point over WGS 84, in Earth's turning frame. */
static vn_vec3 over_earth(double latitude, double longitude, double height)
{
    double north = latitude * VN_DEGREE, east = longitude * VN_DEGREE, e2 = 0.00669438;
    double normal = 6378137 / sqrt(1 - e2 * sin(north) * sin(north));
    return vn_vec((normal + height) * cos(north) * cos(east),
                  (normal + height) * cos(north) * sin(east),
                  (normal * (1 - e2) + height) * sin(north));
}

static void show_eclipse(const char *time)
{
    if (!vn_scene_has_bodies(scene))
        load((path){VN_SOLAR_SYSTEM}, NULL);
    ok(vn_scene_set_frame(scene, "Earth:fixed", err));
    vn_scene_set_labels(scene, false);
    set_time(time);
}

static uint32_t green_at(size_t pixel)
{
    return taken.colors[pixel] >> 8 & 255;
}

/* At 18:17:20 UTC Skyfield, with DE421, has the two discs concentric from 25.2886 N, 104.1488 W.
   NASA gives the path's width there as 198 km. */
TEST(the_eclipse_of_2024_darkens_mexico_and_there_the_moon_covers_the_sun)
{
    show_eclipse("2024-04-08T18:17:20Z");
    vn_object earth = vn_scene_find_body(scene, "Earth"), sun = vn_scene_find_body(scene, "Sun");
    ok(vn_body_set_map(scene, earth, 1, 1, (uint8_t[]){255, 255, 255, 255}, err));
    oracle above = {over_earth(25.2886, -104.1488, 2e6), over_earth(25.2886, -104.1488, 0)};
    look((vn_pos){0}, above.eye, above.target, 0);
    take(&taken, (vn_draw_options){0});
    vn_vec3 sum = {0}; /* of the umbra's pixels, with their count in z */
    for (size_t y = 0; y < HEIGHT; y++)
        for (size_t x = 0; x < WIDTH; x++)
            if (green_at(y * WIDTH + x) <= green_at(MIDDLE))
                sum = vn_add(sum, vn_vec((double)x + 0.5, (double)y + 0.5, 1));
    double metres = oracle_pixel_size(&above, 2e6);
    double off = hypot(sum.x / sum.z - WIDTH / 2.0, sum.y / sum.z - HEIGHT / 2.0) * metres;
    print_message("the umbra is %.1f km off\n", off / 1000);
    assert_near(off, 0, 2e3); /* without light time it would be 38 km */
    assert_near(2 * sqrt(sum.z / M_PI) * metres, 198e3, 15e3);
    assert_true(green_at(MIDDLE) < 40 && green_at(0) > 120);

    /* Totality, the same moment from 300 km to the north-west, and a quarter of an hour later. */
    ok(vn_scene_set_light_time(scene, VN_SIGHT_ABERRATION, err));
    vn_scene_set_traces(scene, false);
    vn_vec3 eyes[] = {over_earth(25.2886, -104.1488, 2), over_earth(27.2, -106.3, 2),
                      over_earth(25.2886, -104.1488, 2)};
    for (size_t i = 0; i < COUNT(eyes); i++) {
        show_eclipse(i < 2 ? "2024-04-08T18:17:20Z" : "2024-04-08T18:32Z");
        look((vn_pos){0}, eyes[i], between((vn_pos){0}, centre_of("Sun")), 0);
        vn_camera_set_perspective(vn_scene_camera(scene), 1);
        take(&taken, (vn_draw_options){0});
        assert_int_equal(taken.ids[MIDDLE].id, vn_scene_find_body(scene, "Moon").id);
        assert_int_equal(count_pixels(&taken, sun) > 100, i > 0);
        assert_true(i > 0 || count_pixels(&taken, sun) == 0);
        if (i > 0)
            continue;
        size_t beside = (size_t)(0.3 * HEIGHT); /* the Moon's radius is 0.28 degrees */
        assert_true(green_at(MIDDLE) < 40 && green_at(MIDDLE + WIDTH / 2 - 1) < 130);
        assert_true(green_at(MIDDLE - beside) > 150 && green_at(MIDDLE + beside) > 150);
    }
}

/* How many of Jupiter's pixels a moon's shadow darkens, as seen from Earth. */
static size_t shadow_pixels(const char *moon, const char *time)
{
    static shot without;
    set_time(time);
    look((vn_pos){0}, vn_splat(0), between((vn_pos){0}, centre_of("Jupiter")), 0);
    vn_camera_set_perspective(vn_scene_camera(scene), 0.013);
    for (int pass = 0; pass < 2; pass++) {
        ok(vn_object_set_visible(scene, vn_scene_find_body(scene, moon), pass, err));
        take(pass ? &taken : &without, (vn_draw_options){0});
    }
    size_t count = 0;
    for (size_t i = 0; i < PIXELS; i++)
        count += taken.ids[i].id == vn_scene_find_body(scene, "Jupiter").id &&
                 (without.colors[i] >> 8 & 255) > green_at(i) + 15;
    return count;
}

/* Sky & Telescope has Io's shadow arrive at 04:35 UTC on 2015-01-24, and Europa's at 06:28. Light
   then takes 36 minutes from there. */
TEST(the_shadows_of_jupiters_moons_arrive_when_they_were_seen_to)
{
    load((path){VN_SOLAR_SYSTEM}, NULL);
    ok(vn_scene_set_frame(scene, "Earth", err));
    ok(vn_object_set_visible(scene, vn_scene_find_body(scene, "Earth"), false, err));
    vn_scene_set_labels(scene, false);
    vn_scene_set_traces(scene, false);
    assert_true(shadow_pixels("Io", "2015-01-24T04:32Z") > 5);
    ok(vn_scene_set_light_time(scene, VN_SIGHT_ABERRATION, err));
    assert_int_equal(shadow_pixels("Io", "2015-01-24T04:32Z"), 0);
    assert_true(shadow_pixels("Io", "2015-01-24T04:37Z") > 0);
    assert_int_equal(shadow_pixels("Europa", "2015-01-24T06:25Z"), 0);
    assert_true(shadow_pixels("Europa", "2015-01-24T06:30Z") > 0);
}

/* The Sun and the moon look equally large from the ground. Where their centres are one radius
   apart, 2/3 - sqrt(3) / (2 pi) of the Sun is covered. */
TEST(a_penumbra_follows_the_covered_share_of_the_star)
{
    add_body((vn_body){.name = "Sun",
                       .position = place("0,-1e11,0"),
                       .radii = {1e8, 1e8, 1e8},
                       .flags = VN_BODY_STAR});
    add_body((vn_body){.name = "planet",
                       .position = place("0,6e6,0"),
                       .radii = {6e6, 6e6, 6e6},
                       .color = 0xa0a0a0});
    vn_scene_set_labels(scene, false);
    look((vn_pos){0}, vn_vec(0, -1e5, 0), vn_splat(0), 0);
    double light[2];
    for (size_t i = 0; i < COUNT(light); i++) {
        take(&taken, (vn_draw_options){0});
        light[i] = pow((green_at(MIDDLE) / 255.0 + 0.055) / 1.055, 2.4);
        add_ball("moon", place("1e5,-1e8,0"), 1e5);
    }
    assert_near(light[1] / light[0], 1 - (2.0 / 3 - sqrt(3) / (2 * M_PI)), 0.015);
}

TEST(a_craft_goes_dark_in_a_planets_shadow_but_a_site_at_night_can_be_read)
{
    add_body((vn_body){.name = "Sun",
                       .position = place("0,-1au,0"),
                       .radii = {7e8, 7e8, 7e8},
                       .flags = VN_BODY_STAR});
    add_ball("planet", (vn_pos){0}, 6e6);
    const char *places[] = {"7e6,7e6,0", "0,7e6,0", "0,6000100,0"};
    uint32_t greens[3];
    for (size_t i = 0; i < COUNT(places); i++) {
        add_box(new_model(place(places[i])), (vn_box){vn_splat(-1), vn_splat(1)}, NULL);
        look(place(places[i]), vn_vec(0, -5, 0), vn_splat(0), 0);
        take(&taken, (vn_draw_options){0});
        greens[i] = green_at(MIDDLE);
    }
    assert_true(greens[0] > 180 && greens[1] < 45 && greens[2] > 100);
}

static double level(double x, double y)
{
    return 0;
}

/* One is in the planet's shadow and one beside it. A box is drawn as a member, and a fine grid in
   pages of its own. Each in turn is the nearer, and so gives the frame its light. */
TEST(two_craft_in_one_picture_are_each_lit_by_their_own_place)
{
    add_body((vn_body){.name = "Sun",
                       .position = place("0,0,1au"),
                       .radii = {7e8, 7e8, 7e8},
                       .flags = VN_BODY_STAR});
    add_ball("planet", place("-6e6,0,2e7"), 6e6);
    vn_vec3 half = vn_splat(5e4), middles[] = {vn_vec(-3e5, 0, 0), vn_vec(3e5, 0, 0)};
    for (size_t side = 0; side < 2; side++) {
        add_box(new_model(moved((vn_pos){0}, middles[side])), (vn_box){vn_scale(half, -1), half},
                NULL);
        add_terrain(new_model(moved((vn_pos){0}, middles[side])), vn_vec(-5e4, 1e5, 0), 100, 1e3,
                    level);
    }
    for (int turn = 0; turn < 2; turn++) {
        oracle view = {vn_vec(turn ? 1e5 : -1e5, -2e5, 1.2e6), vn_splat(0)};
        look((vn_pos){0}, view.eye, view.target, 0);
        take(&taken, (vn_draw_options){0});
        for (size_t i = 0; i < 4; i++) {
            vn_vec3 at =
                oracle_project(&view, vn_add(middles[i % 2], vn_vec(0, i < 2 ? 0 : 1.5e5, 0)));
            size_t pixel = (size_t)at.y * WIDTH + (size_t)at.x;
            assert_true(taken.ids[pixel].id);
            check(i % 2 ? green_at(pixel) > 100 : green_at(pixel) < 45, "model %zu has %u", i,
                  green_at(pixel));
        }
    }
}

/* The model is smaller than the ball that stands for a satellite, and lies in that ball's shadow.
 */
TEST(a_satellites_model_takes_the_place_of_its_ball_and_its_cone_is_drawn)
{
    write_text("one.tle",
               "VANGUARD\n"
               "1 00005U 58002B   00179.78495062  .00000023  00000-0  28098-4 0  4753\n"
               "2 00005  34.2682 348.7242 1859667 331.7664  19.3264 10.82419157413667\n");
    write_text("sail.obj", "o sail\nv -0.3 -0.3 -1.2\nv 0.3 -0.3 -1.2\nv 0 0.3 -1.2\nf 1 2 3\n");
    load(
        write_text(
            "one.json",
            "{\"vernier\": 1, \"solar_system\": true, \"time\": \"2000-06-27T21:14:19Z\", "
            "\"labels\": false, \"models\": [{\"path\": \"one.tle\"}, {\"path\": \"sail.obj\", "
            "\"unit\": \"m\", \"frame\": \"VANGUARD:fixed\"}], \"frame\": \"VANGUARD:fixed\", "
            "\"craft\": [{\"name\": \"5\", "
            "\"pointing\": {\"axis\": [0, 0, 1], \"at\": \"Sun\"}, \"cone\": {\"axis\": [1, 0, 0], "
            "\"angle\": 30, \"color\": \"ff00ff\"}}]}"),
        NULL);
    look((vn_pos){0}, vn_vec(0, -0.1, 4), vn_vec(0, 0, -1.2), 0);
    take(&taken, (vn_draw_options){0});
    size_t beside = MIDDLE - 4; /* away from the cone */
    assert_string_equal(name_of(taken.ids[beside]), "sail");
    assert_true(green_at(beside) > 150);
    size_t magenta = 0;
    for (size_t i = 0; i < PIXELS; i++)
        magenta += taken.colors[i] >> 16 > green_at(i) + 100;
    assert_true(magenta > 500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_GPU(a_bolt_at_a_metre_and_a_star_at_four_light_years),
        ON_GPU(pairs_of_bodies_are_ordered_as_rays_find_them),
        ON_GPU(small_moons_hold_still_across_rebases),
        ON_GPU(a_point_grows_into_a_disc_without_popping),
        ON_GPU(a_hidden_label_takes_no_slot_and_shown_ones_do_not_overlap),
        ON_GPU(a_moon_casts_an_eclipse_and_near_things_cover_a_trace_but_rings_do_not),
        ON_GPU(a_bolt_holds_still_on_the_spinning_orbiting_earth),
        ON_GPU(the_eclipse_of_2024_darkens_mexico_and_there_the_moon_covers_the_sun),
        ON_GPU(the_shadows_of_jupiters_moons_arrive_when_they_were_seen_to),
        ON_GPU(two_craft_in_one_picture_are_each_lit_by_their_own_place),
        ON_GPU(a_penumbra_follows_the_covered_share_of_the_star),
        ON_GPU(a_craft_goes_dark_in_a_planets_shadow_but_a_site_at_night_can_be_read),
        ON_GPU(a_satellites_model_takes_the_place_of_its_ball_and_its_cone_is_drawn),
    };
    return cmocka_run_group_tests(tests, begin_gpu, end_gpu);
}
