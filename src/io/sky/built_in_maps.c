/* The built-in maps, which are made only when their body first shows as a disc. Earth's and the
   Moon's are pictures. Those of cloudy bodies are painted: belts and zones at about their usual
   latitudes, stirred by seeded noise. They are likenesses, and no eddy is a real one. */
#include "base/map.h"
#include "base/text.h"
#include "io/image/image.h"
#include "io/sky/sky_files.h"

#include "io_data.h"

typedef struct {
    double latitude;
    uint32_t color;
} band;

typedef struct {
    const band *bands; /* from 90 degrees to -90 */
    uint32_t width, height;
    double eddies;  /* degrees by which they bend the bands */
    double streaks; /* the share by which thin stripes vary in brightness */
} cloud_deck;

static const band jupiter[] = {{90, 0x77756f},  {62, 0x958b7c},  {48, 0xb09f88},  {42, 0xcdbda4},
                               {38, 0xb0967a},  {33, 0xdfd3bd},  {29, 0xc2a07e},  {25, 0xb98c66},
                               {22, 0xeae0cd},  {19, 0xe0cfb5},  {16, 0xa9764f},  {10, 0xa06d4c},
                               {7, 0xa89482},   {5, 0xe8dfce},   {0, 0xdfc9a6},   {-5, 0xebe3d3},
                               {-8, 0xac8565},  {-13, 0xc39c78}, {-18, 0xa87853}, {-21, 0xe3d6c0},
                               {-26, 0xe6dcc9}, {-30, 0xb79c7e}, {-35, 0xd8cab2}, {-41, 0xb3a088},
                               {-47, 0xbcac94}, {-62, 0x958b7c}, {-90, 0x77756f}};
static const band saturn[] = {{90, 0x5f6c6a},  {79, 0x778075},  {75, 0xa09a7c},  {62, 0xb3a47e},
                              {54, 0xc9b58a},  {47, 0xb9a178},  {41, 0xd9c497},  {35, 0xc8ad80},
                              {28, 0xd6bb8b},  {20, 0xc4a272},  {14, 0xdfc594},  {8, 0xefdcae},
                              {0, 0xe8d3a2},   {-8, 0xefdcae},  {-15, 0xd9bd8c}, {-22, 0xc6a777},
                              {-30, 0xd7bf92}, {-38, 0xc5ae84}, {-46, 0xd0bd94}, {-60, 0xb0a483},
                              {-76, 0x96937c}, {-90, 0x6c7168}};
static const band titan[] = {{90, 0x8a7040},  {68, 0x9a7a3e}, {58, 0xa87c38}, {48, 0xc99644},
                             {20, 0xd8a24a},  {2, 0xdca64c},  {-8, 0xd09a44}, {-40, 0xc8923f},
                             {-62, 0xb5873f}, {-90, 0x9c7c45}};

static double lattice_value(int64_t column, int64_t row, int64_t columns)
{
    uint64_t hash = vn_mix(vn_mix((uint64_t)(column % columns + columns)) + (uint64_t)row);
    return (double)(hash >> 11) * 0x1p-52 - 1;
}

/* From -1 to 1. `u` goes round once from 0 to 1, through so many cells; `v` counts cells. */
static double smooth_noise(double u, double v, int64_t columns)
{
    double x = u * (double)columns, left = floor(x), top = floor(v);
    double across = x - left, down = v - top;
    across *= across * (3 - 2 * across);
    down *= down * (3 - 2 * down);
    double sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        int east = corner & 1, south = corner >> 1;
        sum += (east ? across : 1 - across) * (south ? down : 1 - down) *
               lattice_value((int64_t)left + east, (int64_t)top + south, columns);
    }
    return sum;
}

static vn_vec3 channels(uint32_t rgb)
{
    return vn_vec(rgb >> 16, rgb >> 8 & 255, rgb & 255);
}

static vn_vec3 cloud_color(const cloud_deck *deck, double u, double latitude)
{
    double bend = smooth_noise(u, latitude / 3, 28);
    bend += 0.7 * smooth_noise(u + 1 + 0.008 * bend, latitude / 1.4, 72);
    bend += 0.4 * smooth_noise(u + 1 + 0.004 * bend, latitude / 0.7, 190);
    latitude = vn_clamp(latitude + deck->eddies * bend, -90, 90);
    const band *north = deck->bands;
    while (north[1].latitude > latitude)
        north++;
    double share = (north->latitude - latitude) / (north->latitude - north[1].latitude);
    vn_vec3 color = vn_lerp(channels(north->color), channels(north[1].color), share);
    return vn_scale(color, 1 + deck->streaks * smooth_noise(u, latitude / 1.1, 3));
}

static vn_status paint(vn_body_data *body, cloud_deck deck, vn_error *err)
{
    vn_image_data map = {deck.width, deck.height};
    if (!vn_new(&body->mem, map.pixels, (size_t)deck.width * deck.height))
        return vn_fail_memory(err);
    uint8_t *pixel = (uint8_t *)map.pixels;
    for (uint32_t row = 0; row < deck.height; row++) {
        for (uint32_t column = 0; column < deck.width; column++, pixel += 4) {
            vn_vec3 color = cloud_color(&deck, (column + 0.5) / deck.width,
                                        90 - 180 * (row + 0.5) / deck.height);
            for (int channel = 0; channel < 3; channel++)
                pixel[channel] = (uint8_t)vn_min(color.at[channel] + 0.5, 255);
            pixel[3] = 255;
        }
    }
    vn_body_take_map(body, map);
    return VN_OK;
}

static vn_status paint_jupiter(vn_body_data *body, vn_error *err)
{
    return paint(body, (cloud_deck){jupiter, 1024, 512, 1.1, 0.04}, err);
}

static vn_status paint_saturn(vn_body_data *body, vn_error *err)
{
    return paint(body, (cloud_deck){saturn, 256, 512, 0.15, 0.03}, err);
}

static vn_status paint_titan(vn_body_data *body, vn_error *err)
{
    return paint(body, (cloud_deck){titan, 128, 256, 0.4, 0.004}, err);
}

static vn_status decode(vn_body_data *body, const char *bytes, size_t size, vn_error *err)
{
    vn_image_data map = {0};
    vn_status status = vn_decode_image(&body->mem, bytes, size, &map, err);
    if (status)
        vn_free(&body->mem, map.pixels);
    else
        vn_body_take_map(body, map);
    return status;
}

static vn_status decode_earth(vn_body_data *body, vn_error *err)
{
    return decode(body, vn_earth_png, vn_earth_png_size, err);
}

static vn_status decode_moon(vn_body_data *body, vn_error *err)
{
    return decode(body, vn_moon_png, vn_moon_png_size, err);
}

vn_map_maker *vn_built_in_map(const char *name)
{
    static const struct {
        const char *name;
        vn_map_maker *make;
    } maps[] = {{"Moon", decode_moon},
                {"Jupiter", paint_jupiter},
                {"Saturn", paint_saturn},
                {"Titan", paint_titan}};
    for (size_t i = 0; i < VN_COUNT(maps); i++)
        if (vn_same_word(name, maps[i].name))
            return maps[i].make;
    return decode_earth;
}
