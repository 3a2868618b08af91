/* bench-catalogue [COUNT] [OUT.csv]: the CPU time of a frame of a catalogue of satellites, at
   several rates of time. The orbits are made up, in about the shares of the public catalogue, and
   their epochs are up to ten days old. With OUT.csv it only writes them.

   Times are those of the calling thread, which does all of the library's work. A software adapter
   draws on threads of its own, as a GPU would, and the wait for it is left out. */
#include <vernier/io.h>
#include <vernier/missions.h>
#include <vernier/query.h>
#include <vernier/render.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { FRAMES = 30, FRAMES_A_SECOND = 60 };

static const struct {
    const char *name;
    int per_mille;
    double motion[2], e[2], i[2]; /* least and most; turns a day and degrees */
} families[] = {{"SHELL A", 190, {15.05, 15.3}, {1e-4, 3e-4}, {53, 53.2}},
                {"SHELL B", 90, {15.02, 15.3}, {1e-4, 3e-4}, {43, 43}},
                {"POLAR", 25, {13.1, 13.2}, {1e-4, 3e-4}, {87.9, 87.9}},
                {"IMAGER", 95, {14.3, 15.3}, {1e-4, 3e-3}, {97, 99}},
                {"DEBRIS", 380, {12.5, 15.2}, {1e-3, 0.03}, {62, 101}},
                {"STAGE", 60, {7, 12}, {0.05, 0.2}, {20, 100}},
                {"NAVIGATOR", 20, {1.7, 2.13}, {1e-4, 0.02}, {54, 65}},
                {"RELAY", 25, {1.0026, 1.0028}, {1e-5, 5e-4}, {0.005, 0.1}},
                {"DRIFTER", 35, {0.98, 1.01}, {1e-4, 0.01}, {1, 15}},
                {"TRANSFER", 60, {2.15, 2.3}, {0.69, 0.715}, {4, 28}},
                {"MOLNIYA", 20, {2, 2.01}, {0.65, 0.73}, {62, 65}}};

static vn_error err;

static void require(vn_status status)
{
    if (status) {
        fprintf(stderr, "%s\n", err.message);
        exit(1);
    }
}

static double cpu_milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

static double between(const double range[2])
{
    return range[0] + (range[1] - range[0]) * drand48();
}

static void write_catalogue(FILE *table, long count)
{
    if (!table)
        exit(1);
    fputs("OBJECT_NAME,NORAD_CAT_ID,EPOCH,MEAN_MOTION,ECCENTRICITY,INCLINATION,RA_OF_ASC_NODE,"
          "ARG_OF_PERICENTER,MEAN_ANOMALY,BSTAR\n",
          table);
    for (long number = 1; number <= count; number++) {
        size_t family = 0;
        for (long left = lrand48() % 1000; left >= families[family].per_mille; family++)
            left -= families[family].per_mille;
        fprintf(table, "%s-%ld,%ld,", families[family].name, number, number);
        fprintf(table, "2026-06-%02ldT%02ld:00:00", 11 + number % 10, number % 23);
        fprintf(table, ",%.8f", between(families[family].motion));
        fprintf(table, ",%.7f", between(families[family].e));
        fprintf(table, ",%.4f", between(families[family].i));
        for (int angle = 0; angle < 3; angle++)
            fprintf(table, ",%.4f", 360 * drand48());
        fprintf(table, ",%.4e\n", pow(10, between((double[]){-5, -3})));
    }
    fclose(table);
}

static void load_catalogue(vn_scene *scene, long count)
{
    char *text = NULL;
    size_t size = 0;
    write_catalogue(open_memstream(&text, &size), count);
    vn_source source = VN_INIT(vn_source, .name = "catalogue.csv", .bytes = text, .size = size);
    double start = cpu_milliseconds();
    require(vn_scene_load_from(scene, &source, NULL, NULL, &err));
    double loaded = cpu_milliseconds();
    vn_scene_search_bodies(scene, "debris 12", (vn_object[10]){0}, 10);
    printf("%ld satellites: %.0f ms to load, %.1f ms to search\n", count, loaded - start,
           cpu_milliseconds() - loaded);
    free(text);
}

typedef struct {
    vn_scene *scene;
    vn_device *device;
    vn_renderer *renderer;
} stage;

/* Adds the milliseconds to set the time, to see and pick, and to prepare and submit the picture. */
static void add_frame(const stage *s, vn_time time, double sums[3])
{
    double start = cpu_milliseconds();
    require(vn_scene_set_time(s->scene, time, &err));
    double moved = cpu_milliseconds();
    require(vn_scene_pick(s->scene, 640, 360, NULL, &(vn_hit){sizeof(vn_hit)}, &err));
    double picked = cpu_milliseconds();
    require(vn_renderer_draw(s->renderer, NULL, &err));
    sums[0] += moved - start;
    sums[1] += picked - moved;
    sums[2] += cpu_milliseconds() - picked;
    require(vn_device_wait(s->device, &err));
}

static void run(const stage *s, const char *view, double rate)
{
    vn_time time;
    double sums[3] = {0}, worst = 0;
    require(vn_time_parse("2026-06-21", &time, &err));
    add_frame(s, time, (double[3]){0});
    for (int frame = 0; frame < FRAMES; frame++) {
        double before = sums[0] + sums[1] + sums[2];
        require(vn_time_add(&time, rate / FRAMES_A_SECOND, &err));
        add_frame(s, time, sums);
        worst = fmax(worst, sums[0] + sums[1] + sums[2] - before);
    }
    printf("%-10s %9.0fx %6.2f %6.2f %6.2f %6.2f %6.2f\n", view, rate, sums[0] / FRAMES,
           sums[1] / FRAMES, sums[2] / FRAMES, (sums[0] + sums[1] + sums[2]) / FRAMES, worst);
}

/* In that body's frame, from that far away. */
static void look_at(vn_scene *scene, const char *body, double metres)
{
    vn_pos eye = {0};
    require(vn_scene_set_frame(scene, body, &err));
    require(vn_pos_offset(&eye, (double[]){0.48 * metres, 0.8 * metres, 0.36 * metres}, &err));
    vn_camera_look_at(vn_scene_camera(scene), &eye, &(vn_pos){0}, NULL);
}

int main(int argc, char **argv)
{
    long count = argc > 1 ? strtol(argv[1], NULL, 10) : 30000;
    if (argc > 2) {
        write_catalogue(fopen(argv[2], "w"), count);
        return 0;
    }
    stage s;
    require(vn_scene_create(NULL, &s.scene, &err));
    require(vn_scene_load(s.scene, VN_SOLAR_SYSTEM, NULL, NULL, &err));
    load_catalogue(s.scene, count);
    vn_time time;
    require(vn_time_parse("2026-06-21", &time, &err));
    require(vn_scene_set_time(s.scene, time, &err));
    require(vn_device_create(NULL, &s.device, &err));
    require(vn_renderer_create(s.device, s.scene, &s.renderer, &err));
    vn_camera_set_viewport(vn_scene_camera(s.scene), 1280, 720);

    puts("ms of CPU a frame; the target is 5\nview             rate   move   pick   draw  total  "
         "worst");
    look_at(s.scene, "Earth", 2.4e7);
    const double rates[] = {1, 60, 1000, 86400, 1e6};
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++)
        run(&s, "Earth", rates[i]);
    look_at(s.scene, "Earth", 1.2e8);
    run(&s, "all orbits", 1000);
    look_at(s.scene, "1", 100);
    run(&s, "following", 1000);
    vn_renderer_destroy(s.renderer);
    vn_device_destroy(s.device);
    vn_scene_destroy(s.scene);
    return 0;
}
