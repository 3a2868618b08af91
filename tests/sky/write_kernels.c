/* Usage: write_kernels RECORDS

   Writes the binary kernels of toy_mission.h with CSPICE's own writers, in a folder that has its
   text kernels. With 4 records to a segment, its daf.* are those of tests/fuzz/seeds. It is a
   program of its own, since a test that held CSPICE would share it with the library. */
#include "toy_mission.h"

#include <cspice/SpiceUsr.h>

#include <cspice/SpiceZfc.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 256, EARTH = 399, SUN = 10, END = START + LENGTH, ITRF93 = 3000 };

static const double velocity[3] = {LINE_VELOCITY};
static SpiceInt count;
static double step, epochs[MOST], states[MOST][6], data[MOST * 100];
static char j2000[] = "J2000";

static void line_at(double seconds, double state[6])
{
    vlcom_c(1, ((double[]){LINE_START}), seconds, velocity, state);
    vequ_c(velocity, state + 3);
}

static void write_still(SpiceInt file, int body, int centre, double from, const double place[3])
{
    double still[2][6] = {{place[0], place[1], place[2]}, {place[0], place[1], place[2]}};
    spkw08_c(file, body, centre, j2000, from, from + LENGTH, "still", 1, 2, still, from, LENGTH);
}

/* Chebyshev series of degree 1, after the middle and the radius of their span if `has_span`. */
static void fill_series(int components, bool has_span)
{
    double *at = data, half = 0.5 * LENGTH / count;
    for (int i = 0; i < count; i++) {
        double state[6], middle = (2 * i + 1) * half;
        line_at(middle, state);
        if (has_span) {
            *at++ = START + middle;
            *at++ = half;
        }
        for (int component = 0; component < components; component++) {
            *at++ = state[component];
            *at++ = component < 3 ? velocity[component] * half : 0;
        }
    }
}

static void write_series(SpiceInt file)
{
    double span = (double)LENGTH / count, starts[MOST];
    fill_series(3, false);
    spkw02_c(file, FIRST_TRACER - 2, EARTH, j2000, START, END, "2", span, count, 1, data, START);
    fill_series(6, false);
    spkw03_c(file, FIRST_TRACER - 3, EARTH, j2000, START, END, "3", span, count, 1, data, START);
    fill_series(6, true);
    for (int i = 0; i < count; i++)
        starts[i] = START + i * span;
    spk14b_c(file, "14", FIRST_TRACER - 14, EARTH, j2000, START, END, 1);
    spk14a_c(file, count, data, starts);
    spk14e_c(file);
    double *at = data;
    for (int i = 0; i < count; i++) {
        double state[6];
        line_at((i + 0.5) * span, state);
        for (int axis = 0; axis < 3; axis++) {
            *at++ = velocity[axis];
            *at++ = state[axis];
        }
    }
    int days = START / 86400;
    spkw20_c(file, FIRST_TRACER - 20, EARTH, j2000, START + 0.001, END - 0.001, "20", span / 86400,
             count, 0, data, 1, 1, 2451545.0 + days, (START % 86400) / 86400.0);
}

/* With all differences zero. Type 1 has room for 15 of them. */
static void write_differences(SpiceInt file, SpiceInt type, size_t room)
{
    SpiceInt body = FIRST_TRACER - type, centre = EARTH, size = 4 * (SpiceInt)room + 11;
    double first = START, last = END;
    memset(data, 0, sizeof data);
    for (ptrdiff_t i = 0; i < count; i++) {
        double *line = data + i * size;
        line[0] = epochs[i];
        for (size_t j = 1; j <= room; j++)
            line[j] = 1;
        for (size_t axis = 0; axis < 3; axis++) {
            line[1 + room + 2 * axis] = states[i][axis];
            line[2 + room + 2 * axis] = velocity[axis];
            line[4 * room + 8 + axis] = 1;
        }
        line[size - 4] = 2;
    }
    if (type == 1)
        spkw01_(&file, &body, &centre, j2000, &first, &last, j2000, &count, data, epochs, 5, 5);
    else
        spkw21_(&file, &body, &centre, j2000, &first, &last, j2000, &count, &size, data, epochs, 5,
                5);
}

static void write_tables(SpiceInt file)
{
    spkw08_c(file, FIRST_TRACER - 8, EARTH, j2000, START, END, "8", 3, count, states, START, step);
    spkw09_c(file, FIRST_TRACER - 9, EARTH, j2000, START, END, "9", 3, count, states, epochs);
    spkw12_c(file, FIRST_TRACER - 12, EARTH, j2000, START, END, "c", 3, count, states, START, step);
    spkw13_c(file, FIRST_TRACER - 13, EARTH, j2000, START, END, "13", 3, count, states, epochs);
    spkw18_c(file, S18TP1, FIRST_TRACER - 18, EARTH, j2000, START, END, "18", 3, count, states,
             epochs);
    SpiceInt body = FIRST_TRACER - 19, centre = EARTH, one = 1, degree = 3, takes_last = true;
    double bounds[2] = {START, END};
    spkw19_(&file, &body, &centre, j2000, &bounds[0], &bounds[1], j2000, &one, &count, &one,
            &degree, (double *)states, epochs, bounds, &takes_last, 5, 5);
}

static void write_orbits(SpiceInt file)
{
    const double gm = pow(CIRCLE_RADIUS, 3) * CIRCLE_RATE * CIRCLE_RATE;
    const double x[3] = {1, 0, 0}, z[3] = {0, 0, 1};
    const double first[6] = {CIRCLE_RADIUS, 0, 0, 0, CIRCLE_RADIUS * CIRCLE_RATE};
    for (int i = 0; i < count; i++)
        prop2b_c(gm, first, i * step, states[i]);
    spkw05_c(file, FIRST_TRACER - 5, EARTH, j2000, START, END, "5", gm, count, states, epochs);
    spkw15_c(file, FIRST_TRACER - 15, EARTH, j2000, START, END, "15", START, z, x, CIRCLE_RADIUS, 0,
             3, z, gm, 0, 6378);
    const double equinoctial[9] = {CIRCLE_RADIUS, [7] = CIRCLE_RATE};
    spkw17_c(file, FIRST_TRACER - 17, EARTH, j2000, START, END, "17", START, equinoctial,
             -halfpi_c(), halfpi_c());
    const double earth[8] = {1.082616e-3, -2.53881e-6, -1.65597e-6, 7.43669161e-2,
                             120,         78,          6378.135,    1};
    for (ptrdiff_t i = 0; i < count; i++) {
        const double set[10] = {
            [3] = 1, [5] = 1e-4, [8] = 60 * sqrt(398600.8 / pow(7000, 3)), [9] = epochs[i]};
        memcpy(data + 10 * i, set, sizeof set);
        data[10 * i + 7] = fmod(set[8] * (double)i * step / 60, twopi_c());
    }
    spkw10_c(file, FIRST_TRACER - 10, EARTH, j2000, START, END, "10", earth, count, data, epochs);
}

static void write_spk(void)
{
    SpiceInt file;
    spkopn_c("daf.bsp", "toy", 0, &file);
    write_still(file, ROCK, SUN, START, (double[]){ROCK_PLACE});
    write_still(file, PEBBLE, ROCK, START, (double[]){0, 100, 0});
    write_still(file, PROBE, 0, END, (double[]){FAR_PLACE});
    write_still(file, PROBE, ROCK, START - LENGTH, (double[]){PROBE_PLACE});
    write_still(file, PROBE, ROCK, START, (double[]){PROBE_PLACE});
    for (int craft = SCOUT; craft <= SPRITE; craft++)
        write_still(file, craft, ROCK, START, (double[]){0, craft, 0});
    write_series(file);
    write_differences(file, 1, 15);
    write_differences(file, 21, 20);
    write_tables(file);
    write_orbits(file);
    spkcls_c(file);
}

static double ticks[MOST], turns[MOST][4], rates[MOST][3];

static double ticks_at(double seconds)
{
    double value;
    sce2c_c(PROBE, START + seconds, &value);
    return value;
}

/* Half of the records lie before the gap, and half after it. */
static void fill_pointing(void)
{
    int half = count / 2;
    for (int i = 0; i < count; i++) {
        double share = (double)(i % half) / (half - 1), from_j2000[3][3];
        double seconds = i < half ? share * GAP_BEGIN : GAP_END + share * (LENGTH - GAP_END);
        ticks[i] = ticks_at(seconds);
        rotate_c(SPIN_RATE * seconds, 3, from_j2000);
        m2q_c(from_j2000, turns[i]);
        if (i && vdotg_c(turns[i], turns[i - 1], 4) < 0)
            vminug_c(turns[i], 4, turns[i]);
        rates[i][2] = SPIN_RATE;
    }
}

/* A part that stands still on SCOUT's bus, with an id nearer to 0 than that has. */
static void write_pointing_series(SpiceInt file, double first, double last)
{
    SpiceInt part = -998001, has_rates = false, one = 1, size = 16;
    double packet[32] = {(first + last) / 2, (last - first) / 2, 1, 1, 1, 1, 1, 1, 1, 0, 1};
    char bus[] = "SCOUT_BUS";
    ckw04b_(&file, &first, &part, bus, &has_rates, bus, 9, 9);
    ckw04a_(&file, &one, &size, packet, &first);
    ckw04e_(&file, &last);
}

static void write_ck(void)
{
    SpiceInt file, half = count / 2;
    fill_pointing();
    double first = ticks[0], last = ticks[count - 1], starts[2] = {first, ticks[half]};
    ckopn_c("daf.bc", "toy", 0, &file);
    ckw03_c(file, first, last, -999000, j2000, false, "3", count, ticks, turns, rates, 2, starts);
    ckw05_c(file, C05TP1, count > 8 ? 7 : 1, first, last, -996000, j2000, false, "5", count, ticks,
            turns, 1 / 256.0, 2, starts);
    ckw01_c(file, first, last, -999900, "PROBE_BUS", true, "1", count, ticks, turns, rates);
    write_pointing_series(file, first, last);
    SpiceInt sprite = -995000, no = false, one = 1;
    double tick = 1 / 256.0, bounds[2] = {first, ticks[half - 1]};
    ckw06_(&file, &sprite, j2000, &no, &bounds[0], &bounds[1], j2000, &one, &half, &one, &one,
           (double *)turns, &tick, ticks, bounds, &no, 5, 5);
    double stops[2] = {ticks[half - 1], last}, seconds_a_tick[2] = {1 / 256.0, 1 / 256.0};
    memcpy(turns[1], turns[half], sizeof *turns);
    ckw02_c(file, first, last, -998123, j2000, "2", 2, starts, stops, turns, rates, seconds_a_tick);
    ckcls_c(file);
}

/* Earth's ends where the gap begins. */
static void write_pck(void)
{
    SpiceInt file;
    pckopn_c("daf.bpc", "toy", 0, &file);
    double angles[6] = {[4] = SPIN_RATE * LENGTH / 2, [5] = SPIN_RATE * LENGTH / 2};
    /* Type 3 has degrees, and their rates. */
    double half_turn = dpr_c() * angles[4], first = START, last = END;
    double record[14] = {
        START + 0.5 * LENGTH,      0.5 * LENGTH, -90, 0, 90, 0, half_turn, half_turn,
        [12] = dpr_c() * SPIN_RATE};
    SpiceInt pebble = PEBBLE, one = 1;
    pck03b_(&file, j2000, &pebble, j2000, &first, &last, &one, 5, 5);
    pck03a_(&file, &one, record, &first);
    pck03e_(&file);
    pckw02_c(file, ITRF93, j2000, START, START + GAP_BEGIN, "earth", LENGTH, 1, 1, angles, START);
    pckcls_c(file);
}

/* An octahedron that reaches 4, 2 and 1 km along the axes of that frame. */
static void write_dsk(const char *name, const char *frame)
{
    enum { ROOM = 20000, INDEX_SIZE = SPICE_DSK02_IXIFIX + 3 * ROOM };
    static SpiceInt work[ROOM][2], integers[INDEX_SIZE];
    const double corners[6][3] = {{4}, {0, 2}, {-4}, {0, -2}, {0, 0, 1}, {0, 0, -1}};
    const SpiceInt plates[8][3] = {{1, 2, 5}, {2, 3, 5}, {3, 4, 5}, {4, 1, 5},
                                   {2, 1, 6}, {3, 2, 6}, {4, 3, 6}, {1, 4, 6}};
    double doubles[SPICE_DSK02_IXDFIX], parameters[SPICE_DSK_NSYPAR] = {0};
    dskmi2_c(6, corners, 8, plates, 1, 1, ROOM, ROOM, ROOM, false, INDEX_SIZE, work, doubles,
             integers);
    SpiceInt file;
    dskopn_c(name, "toy", 0, &file);
    dskw02_c(file, ROCK, 1, SPICE_DSK_GENCLS, frame, SPICE_DSK_LATSYS, parameters, -pi_c(), pi_c(),
             -halfpi_c(), halfpi_c(), 0.5, 4, -1e10, 1e10, 6, corners, 8, plates, doubles,
             integers);
    dskcls_c(file, true);
}

int main(int argument_count, char **arguments)
{
    count = argument_count == 2 ? (SpiceInt)strtol(arguments[1], NULL, 10) : 0;
    if (count < 4 || count > MOST || count % 2)
        return 2;
    step = (double)LENGTH / (count - 1);
    for (int i = 0; i < count; i++) {
        epochs[i] = START + i * step;
        line_at(i * step, states[i]);
    }
    furnsh_c("kernel.tf");
    furnsh_c("kernel.tsc");
    furnsh_c("kernel.tls");
    write_spk();
    write_ck();
    write_pck();
    write_dsk("rock.bds", "ROCK_FIXED");
    write_dsk("turned.bds", "ROCK_SURVEY");
    return 0;
}
