/* The sweeps of test_damage.c for SPICE kernels, which work only together, and whose numbers CSPICE
   reads only when a state is asked for. So each trial also asks for all states and attitudes.
   KERNEL_TRIALS raises their number. */
#include "sky/toy_mission.h"
#include "support/support.h"

#include <vernier/missions.h>

#include <unistd.h>

#define OWN "tests/fuzz/seeds/"

static const char *const files[] = {"daf.bsp",   "daf.bc",     "daf.bpc",    "kernel.tf",
                                    "kernel.ti", "kernel.tsc", "kernel.tpc", "kernel.tm",
                                    "dsk.bds",   "kernel.tls"};

static char *read_seed(const char *name, size_t *size)
{
    path file;
    snprintf(file.text, sizeof file.text, OWN "%s", name);
    return read_bytes(file.text, size);
}

static int copy_seeds(void **state)
{
    for (size_t i = 0; i < COUNT(files); i++) {
        size_t size;
        char *bytes = read_seed(files[i], &size);
        write_bytes(files[i], bytes, size);
        free(bytes);
    }
    return 0;
}

static vn_status accept_interval(void *user, const vn_coverage *interval)
{
    return VN_OK;
}

static vn_status use_mission(vn_scene *in, int seconds)
{
    vn_status status = vn_scene_list_coverage(in, accept_interval, NULL, NULL);
    return status ? status : vn_scene_set_time(in, (vn_time){START + seconds}, NULL);
}

TEST(each_failed_allocation_is_a_status)
{
    write_text("all.json", "{\"vernier\": 1, \"models\": [{\"path\": \"daf.bsp\"}, "
                           "{\"path\": \"kernel.tm\"}]}");
    for (int is_scene_file = 0; is_scene_file < 2; is_scene_file++) {
        vn_status status = VN_OUT_OF_MEMORY;
        for (long failing = 0; status; failing += 1 + failing / 12) {
            atomic_long countdown = -1;
            vn_scene *fragile;
            ok(vn_scene_create(&VN_INIT(vn_scene_options, .allocator = {fail_at_zero, &countdown}),
                               &fragile, err));
            countdown = failing;
            status = vn_scene_load(fragile, scratch(is_scene_file ? "all.json" : "kernel.tm").text,
                                   NULL, NULL, NULL);
            assert_true(!vn_scene_model_count(fragile) == !!status);
            if (!status)
                status = use_mission(fragile, GAP_BEGIN + 1);
            vn_scene_destroy(fragile);
            check(status == (countdown < 0 ? VN_OUT_OF_MEMORY : VN_OK),
                  "allocation %ld gave status %d", failing, (int)status);
        }
    }
}

/* Half the time a binary kernel gets a whole number of a kind that sizes and times are not. */
static void damage(char *bytes, size_t size, uint64_t *seed)
{
    enum { FIRST_SEGMENT = 3072 };
    static const double numbers[] = {0,   -1,   1,     2,      3,   30,      1e3,
                                     1e9, -1e9, 1e300, 1e-300, NAN, INFINITY};
    size_t used = size;
    while (!bytes[used - 1])
        used--;
    if (memcmp(bytes, "DAF/", 4) == 0 && random_bits(seed) >> 63) {
        size_t at = FIRST_SEGMENT + (random_bits(seed) >> 8) % (used - FIRST_SEGMENT) / 8 * 8;
        memcpy(bytes + at, &numbers[(random_bits(seed) >> 8) % COUNT(numbers)], sizeof(double));
        return;
    }
    size_t at = (random_bits(seed) >> 8) % used;
    while (!bytes[at])
        at++;
    uint64_t bits = random_bits(seed) >> 8;
    bytes[at] = (char)(bits % 2 ? "0189-.D '(+$\n"[bits / 2 % 13] : (char)(bits / 2));
}

TEST(a_damaged_kernel_works_or_is_named_in_silence)
{
    const char *wanted = getenv("KERNEL_TRIALS");
    long trials = wanted ? strtol(wanted, NULL, 10) : 120, refusals = 0;
    uint64_t seed = 17;
    fflush(NULL);
    int outputs[2] = {dup(STDOUT_FILENO), dup(STDERR_FILENO)};
    check(outputs[0] >= 0 && outputs[1] >= 0, "the outputs cannot be kept");
    FILE *printed = fopen(scratch("printed").text, "w");
    assert_non_null(printed);
    for (long trial = 0; trial < trials; trial++) {
        const char *name = files[trial % 2 ? trial / 2 % 2 : trial / 2 % 8];
        size_t size;
        char *bytes = read_seed(name, &size);
        damage(bytes, size, &seed);
        write_bytes(name, bytes, trial % 7 ? size : (random_bits(&seed) >> 8) % size);
        free(bytes);

        vn_error err;
        dup2(fileno(printed), STDOUT_FILENO);
        dup2(fileno(printed), STDERR_FILENO);
        vn_status status = vn_scene_load(scene, scratch("kernel.tm").text, NULL, NULL, &err);
        if (!status)
            status = vn_scene_load(scene, scratch("kernel.tls").text, NULL, NULL, &err);
        for (int seconds = 100; !status && seconds < LENGTH; seconds += 1800)
            use_mission(scene, seconds);
        fflush(NULL);
        dup2(outputs[0], STDOUT_FILENO);
        dup2(outputs[1], STDERR_FILENO);
        check(!status || strstr(err.message, "kernel.t"), "%s", err.message);
        refusals += status != VN_OK;
        clear_scene();
        bytes = read_seed(name, &size);
        write_bytes(name, bytes, size);
        free(bytes);
    }
    assert_int_equal(lseek(fileno(printed), 0, SEEK_END), 0);
    assert_true(refusals > trials / 10 && refusals < trials);
    fclose(printed);
    close(outputs[0]);
    close(outputs[1]);
}

/* CSPICE would take a coefficient for a packet's address, and clear its stack up to there. */
TEST(packets_of_one_size_have_no_directory)
{
    enum { SIZES_VARY = 3280 };
    size_t size;
    char *bytes = read_seed("daf.bpc", &size);
    memcpy(bytes + SIZES_VARY, &(double){1}, sizeof(double));
    refused(vn_scene_load(scene, write_bytes("a.bpc", bytes, size).text, NULL, NULL, err),
            VN_BAD_FILE, "segment of type 3");
    free(bytes);
}

TEST(kernels_past_a_limit_are_refused)
{
    enum { LINES = 1000001 };
    char *text = malloc(LINES);
    assert_non_null(text);
    memset(text, '\n', LINES);
    refused(vn_scene_load(scene, write_bytes("long.tf", text, LINES).text, NULL, NULL, err),
            VN_OUT_OF_RANGE, "at most 1,000,000 lines");
    free(text);
    FILE *list = fopen(scratch("long.tm").text, "w");
    assert_non_null(list);
    fputs("\\begindata\nKERNELS_TO_LOAD = (\n", list);
    for (int i = 0; i < 5001; i++)
        fputs("'daf.bsp'\n", list);
    fputs(")\n", list);
    fclose(list);
    refused(vn_scene_load(scene, scratch("long.tm").text, NULL, NULL, err), VN_OUT_OF_RANGE,
            "at most 5,000 kernels");
}

int main(void)
{
    const struct CMUnitTest tests[] = {CASE(each_failed_allocation_is_a_status),
                                       IN_SCENE(a_damaged_kernel_works_or_is_named_in_silence),
                                       IN_SCENE(packets_of_one_size_have_no_directory),
                                       IN_SCENE(kernels_past_a_limit_are_refused)};
    return cmocka_run_group_tests(tests, copy_seeds, NULL);
}
