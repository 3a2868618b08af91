/* Terrain, from orbit to the ground. */
#include "support/bodies.h"
#include "support/gpu.h"

#define RADIUS 2864e3
#define BUDGET (7U << 20)
static shot taken;
static vn_pos centre;

static vn_object add_planet(vn_terrain terrain)
{
    centre = place("5.2au,0,0");
    vn_object planet = add_ball("", centre, RADIUS);
    terrain.struct_size = sizeof terrain;
    ok(vn_body_set_terrain(scene, planet, &terrain, err));
    return planet;
}

static double altitude_of(vn_pos point)
{
    return vn_length(between(centre, point)) - RADIUS;
}

/* Ground 3 km below the datum would be hidden if the datum were drawn too. */
TEST(from_a_400_km_orbit_the_ground_is_on_its_datum_even_below_it)
{
    static const float levels[2][2] = {{3000, 3000}, {-3000, -3000}};
    vn_object planet = add_planet((vn_terrain){0});
    vn_vec3 up = vn_unit(vn_vec(1, 1, 0.99)); /* near a corner of the cube */
    look(centre, vn_scale(up, RADIUS + 400e3), vn_splat(0), 0);
    vn_eye_frame frame = current_frame();
    for (size_t level = 0; level < 2; level++) {
        ok(vn_body_set_terrain(
            scene, planet, &VN_INIT(vn_terrain, .heights = levels[level], .columns = 2, .rows = 1),
            err));
        take(&taken, (vn_draw_options){.flags = PLAIN});
        assert_int_equal(count_pixels(&taken, planet), PIXELS);
        for (int i = 0; i < PIXELS; i += 101) {
            int column = i % WIDTH, row = i / WIDTH;
            vn_pos point;
            ok(vn_eye_frame_unproject(&frame, (double[]){column + 0.5, row + 0.5, taken.depths[i]},
                                      &point, err));
            assert_near(altitude_of(point), levels[level][0], 30); /* a pixel is 1,300 m */
        }
        assert_near(altitude_of(hit_at(9, 200, (vn_draw_options){0}).position), levels[level][0],
                    30);
    }
}

static vn_vec3 ground_at(vn_vec3 up)
{
    vn_vec3 ground = vn_scale(up, RADIUS);
    for (int step = 0; step < 6; step++) { /* each look is from closer, and so finer */
        vn_hit hit = {.struct_size = sizeof hit};
        look(centre, vn_along(ground, up, 3e4 / pow(8, step)), ground, 0);
        ok(vn_scene_pick(scene, WIDTH / 2.0, HEIGHT / 2.0, NULL, &hit, err));
        assert_int_not_equal(hit.object.id, 0);
        ground = between(centre, hit.position);
    }
    return ground;
}

static vn_status find_finest(void *finest, const vn_terrain_patch *patch)
{
    const vn_vec3 *inner = (const vn_vec3 *)patch->positions + patch->side + 1;
    *(double *)finest = fmin(*(double *)finest, vn_distance(inner[0], inner[1]));
    return VN_OK;
}

TEST(no_crack_opens_from_orbit_down_to_centimetres)
{
    vn_object planet = add_planet((vn_terrain){.noise = 9000, .seed = 7, .cache_bytes = BUDGET});
    vn_vec3 up = vn_unit(vn_vec(1, 0.3, 1)), ground = ground_at(up),
            along = vn_perpendicular(up); /* on the cube's edge */
    for (int step = 0; step < 6; step++) {
        double height = 4e5 / pow(17, step);
        vn_pos eye = moved(centre, vn_along(ground, up, height)),
               target = moved(eye, vn_along(along, up, -0.9));
        vn_camera_look_at(vn_scene_camera(scene), &eye, &target, up.at);
        take(&taken, (vn_draw_options){.flags = PLAIN});
        assert_int_equal(taken.ids[PIXELS - 1].id, planet.id);
        for (size_t i = WIDTH; i < PIXELS; i++)
            check(taken.ids[i].id || !taken.ids[i - WIDTH].id, "a hole at pixel %zu from %g m", i,
                  height);
        vn_hit gpu = hit_at(WIDTH / 2, HEIGHT / 2, (vn_draw_options){0});
        assert_near(gpu.distance / taken.depths[MIDDLE], 1, 1e-3);
    }
    double finest = INFINITY;
    ok(vn_body_visit_terrain(scene, planet, find_finest, &finest, err));
    assert_true(finest < 0.025);
    /* What is in view is kept regardless, so the budget shows from orbit. */
    look(centre, vn_scale(ground, 1.1), vn_splat(0), 0);
    take(&taken, (vn_draw_options){.flags = PLAIN});
    vn_body_info info = info_of(planet);
    check(info.heightfield_bytes <= BUDGET && info.heightfields_built * 14700 > BUDGET,
          "%zu bytes after %zu heightfields", (size_t)info.heightfield_bytes,
          (size_t)info.heightfields_built);
}

TEST(a_rebase_builds_and_uploads_no_terrain)
{
    vn_object planet = add_planet((vn_terrain){.noise = 9000});
    vn_device_info before = {.struct_size = sizeof before}, after = before;
    look(centre, vn_vec(RADIUS + 4e5, 0, 0), vn_splat(0), 0);
    double drift = between(current_frame().origin.position, current_frame().eye).y;
    vn_camera_move(vn_scene_camera(scene), (double[]){0, VN_ORIGIN_DRIFT - drift - 200, 0});
    take(&taken, (vn_draw_options){0});
    uint64_t built = info_of(planet).heightfields_built,
             generation = current_frame().origin.generation;
    ok(vn_device_get_info(device, &before, err));
    vn_camera_move(vn_scene_camera(scene), (double[]){0, 201, 0});
    ok(vn_renderer_draw(renderer, NULL, err));
    ok(vn_device_get_info(device, &after, err));
    assert_true(current_frame().origin.generation > generation &&
                info_of(planet).heightfields_built == built);
    assert_true(after.bytes_uploaded - before.bytes_uploaded < 8192);
}

TEST(progressive_frames_end_at_the_same_picture)
{
    static shot whole;
    vn_object planet = add_planet((vn_terrain){.noise = 9000});
    look(centre, vn_vec(RADIUS + 3e4, 0, 0), vn_vec(RADIUS, 5e4, 0), 0);
    take(&whole, (vn_draw_options){0});
    ok(vn_body_set_terrain(scene, planet, &VN_INIT(vn_terrain, .noise = 9000), err));
    size_t frames = 0;
    for (bool complete = false; !complete; frames++) {
        ok(vn_renderer_draw(
            renderer, &VN_INIT(vn_draw_options, .flags = VN_DRAW_PROGRESSIVE, .samples = 1), err));
        ok(vn_device_wait(device, err));
        complete = vn_renderer_is_complete(renderer);
    }
    take(&taken, (vn_draw_options){.flags = VN_DRAW_PROGRESSIVE});
    assert_true(frames > 3);
    assert_memory_equal(taken.colors, whole.colors, sizeof whole.colors);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_GPU(from_a_400_km_orbit_the_ground_is_on_its_datum_even_below_it),
        ON_GPU(no_crack_opens_from_orbit_down_to_centimetres),
        ON_GPU(a_rebase_builds_and_uploads_no_terrain),
        ON_GPU(progressive_frames_end_at_the_same_picture),
    };
    return cmocka_run_group_tests(tests, begin_gpu, end_gpu);
}
