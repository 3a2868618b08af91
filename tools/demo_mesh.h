/* A small modeller for the demo's spacecraft: named parts of turned solids, written as binary glTF.
   Its state is global, and it ends the program if a limit is passed. */
#ifndef DEMO_MESH_H
#define DEMO_MESH_H

#include "demo_vectors.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    double color[3], metallic, roughness; /* the colour is linear */
} finish;

/* A place on the outline of a turned solid: along its axis, and out from it. */
typedef struct {
    double along, radius;
} turn;

enum { MOST_VERTICES = 1 << 17, MOST_PARTS = 64 };

static struct {
    float vertices[MOST_VERTICES][6]; /* position and normal, with Y up; three to a triangle */
    size_t count, part_count;
    struct {
        const char *name;
        finish finish;
        size_t first;
    } parts[MOST_PARTS + 1];
} mesh;

static void begin_part(const char *name, finish surface)
{
    if (mesh.part_count == MOST_PARTS)
        abort();
    mesh.parts[mesh.part_count].name = name;
    mesh.parts[mesh.part_count].finish = surface;
    mesh.parts[mesh.part_count++].first = mesh.count;
}

/* Counter-clockwise from outside. Without `normals` it is flat. One with no area is left out. */
static void add_triangle(const vector corners[3], const vector *normals)
{
    vector face = cross(minus(corners[1], corners[0]), minus(corners[2], corners[0]));
    if (length_of(face) < 1e-12)
        return;
    if (mesh.count + 3 > MOST_VERTICES)
        abort();
    for (int i = 0; i < 3; i++, mesh.count++) {
        vector at = corners[i], normal = unit(normals ? normals[i] : face);
        const double fields[] = {at.x, at.z, -at.y, normal.x, normal.z, -normal.y};
        for (int field = 0; field < 6; field++)
            mesh.vertices[mesh.count][field] = (float)fields[field];
    }
}

static void add_quad(const vector corners[4], const vector *normals)
{
    add_triangle(corners, normals);
    vector rest[] = {corners[0], corners[2], corners[3]};
    add_triangle(rest, normals ? (vector[]){normals[0], normals[2], normals[3]} : NULL);
}

/* Of the outline's piece `i`, or with the piece `other` if that meets it at a gentle angle. It is
   along the axis in x, and outward in y. */
static vector outline_normal(const turn *outline, size_t i, size_t other)
{
    vector normals[2];
    for (size_t k = 0; k < 2; k++) {
        const turn *from = &outline[k ? other : i];
        normals[k] = unit(vec(from->radius - from[1].radius, from[1].along - from->along, 0));
    }
    bool is_gentle = dot(normals[0], normals[1]) > 0.85;
    return is_gentle ? plus(normals[0], normals[1]) : normals[0];
}

/* With up to 8 sides its faces are flat, as on a nut. With more they are smooth. */
static void add_turned(vector base, vector axis, int sides, const turn *outline, size_t count)
{
    axis = unit(axis);
    for (size_t i = 0; i + 1 < count; i++) {
        vector ends[] = {outline_normal(outline, i, i ? i - 1 : i),
                         outline_normal(outline, i, i + 2 < count ? i + 1 : i)};
        for (int side = 0; side < sides; side++) {
            vector corners[4], normals[4];
            for (int k = 0; k < 4; k++) {
                size_t end = (size_t)k / 2;
                double angle = 2 * M_PI * (side + (k == 1 || k == 2) + 0.5) / sides;
                vector out = around(axis, angle);
                turn at = outline[i + end];
                corners[k] = along(along(base, axis, at.along), out, at.radius);
                normals[k] = along(scaled(axis, ends[end].x), out, ends[end].y);
            }
            add_quad(corners, sides > 8 ? normals : NULL);
        }
    }
}

#define TURNED(base, axis, sides, ...)                                                             \
    add_turned(base, axis, sides, (turn[]){__VA_ARGS__}, sizeof(turn[]){__VA_ARGS__} / sizeof(turn))

static void add_rod(vector from, vector to, double radius, int sides)
{
    double length = length_of(minus(to, from));
    TURNED(from, minus(to, from), sides, {0, 0}, {0, radius}, {length, radius}, {length, 0});
}

/* From its middle and three half edges, which are right-handed. */
static void add_block(vector middle, vector x, vector y, vector z)
{
    const vector halves[] = {x, y, z};
    for (int face = 0; face < 6; face++) {
        double sign = face < 3 ? 1 : -1;
        vector centre = along(middle, halves[face % 3], sign);
        vector u = scaled(halves[(face + 1) % 3], sign), v = halves[(face + 2) % 3];
        add_quad((vector[]){minus(minus(centre, u), v), minus(plus(centre, u), v),
                            plus(plus(centre, u), v), plus(minus(centre, u), v)},
                 NULL);
    }
}

/* ---- glTF ---- */

typedef enum { SCENE_NODES, NODES, MESHES, MATERIALS, ACCESSORS, GLTF_LISTS } gltf_list;

static void print_accessors(FILE *json, size_t first, size_t end)
{
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = first; i < end; i++) {
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = fmin(low[axis], mesh.vertices[i][axis]);
            high[axis] = fmax(high[axis], mesh.vertices[i][axis]);
        }
    }
    for (size_t field = 0; field < 2; field++) {
        fprintf(json,
                "%s{\"bufferView\":0,\"byteOffset\":%zu,\"componentType\":5126,\"type\":\"VEC3\","
                "\"count\":%zu",
                field ? "}," : "", first * sizeof *mesh.vertices + field * 12, end - first);
        if (field == 0)
            fprintf(json, ",\"min\":[%.17g,%.17g,%.17g],\"max\":[%.17g,%.17g,%.17g]", low[0],
                    low[1], low[2], high[0], high[1], high[2]);
    }
    fputc('}', json);
}

static void print_item(FILE *json, gltf_list list, size_t i)
{
    const finish *surface = &mesh.parts[i].finish;
    if (list == SCENE_NODES)
        fprintf(json, "%zu", i);
    else if (list == NODES)
        fprintf(json, "{\"name\":\"%s\",\"mesh\":%zu}", mesh.parts[i].name, i);
    else if (list == MESHES)
        fprintf(json,
                "{\"name\":\"%s\",\"primitives\":[{\"material\":%zu,"
                "\"attributes\":{\"POSITION\":%zu,\"NORMAL\":%zu}}]}",
                mesh.parts[i].name, i, 2 * i, 2 * i + 1);
    else if (list == MATERIALS)
        fprintf(json,
                "{\"pbrMetallicRoughness\":{\"baseColorFactor\":[%g,%g,%g,1],"
                "\"metallicFactor\":%g,\"roughnessFactor\":%g}}",
                surface->color[0], surface->color[1], surface->color[2], surface->metallic,
                surface->roughness);
    else
        print_accessors(json, mesh.parts[i].first, mesh.parts[i + 1].first);
}

static void print_document(FILE *json)
{
    static const char *const openings[GLTF_LISTS] = {"\"scene\":0,\"scenes\":[{\"nodes\":[",
                                                     "]}],\"nodes\":[", "],\"meshes\":[",
                                                     "],\"materials\":[", "],\"accessors\":["};
    size_t bytes = mesh.count * sizeof *mesh.vertices;
    fprintf(json,
            "{\"asset\":{\"version\":\"2.0\"},\"buffers\":[{\"byteLength\":%zu}],\"bufferViews\":"
            "[{\"buffer\":0,\"byteLength\":%zu,\"byteStride\":24,\"target\":34962}],",
            bytes, bytes);
    mesh.parts[mesh.part_count].first = mesh.count;
    for (gltf_list list = 0; list < GLTF_LISTS; list++) {
        for (size_t i = 0; i < mesh.part_count; i++) {
            fputs(i ? "," : openings[list], json);
            print_item(json, list, i);
        }
    }
    fputs("]}", json);
}

/* The heads are written last, once the document's length is known. False if that fails. */
static bool write_glb(FILE *file)
{
    enum { HEADS = 20, CHUNK_HEAD = 8, GLTF = 0x46546c67, JSON = 0x4e4f534a, BIN = 0x4e4942 };
    if (fseek(file, HEADS, SEEK_SET) != 0)
        return false;
    print_document(file);
    fprintf(file, "%*s", (int)(-ftell(file) & 3), "");
    uint32_t text = (uint32_t)ftell(file) - HEADS;
    uint32_t bytes = (uint32_t)(mesh.count * sizeof *mesh.vertices);
    fwrite((uint32_t[]){bytes, BIN}, 1, CHUNK_HEAD, file);
    fwrite(mesh.vertices, 1, bytes, file);
    if (fseek(file, 0, SEEK_SET) != 0)
        return false;
    fwrite((uint32_t[]){GLTF, 2, HEADS + text + CHUNK_HEAD + bytes, text, JSON}, 1, HEADS, file);
    return !ferror(file);
}

#endif
