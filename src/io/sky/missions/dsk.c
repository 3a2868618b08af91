/* Shapes from Digital Shape Kernels of type 2, as meshes in their body's own axes. A DSK is a DAS
   file: records of 1,024 bytes that make up one array of integers and one of doubles, in which a
   linked list leads to the segments (NAIF's "DAS", "DLA" and "DSK Required Reading"). It refers to
   no other kernel, so it is read here and needs no CSPICE. */
#include "io/sky/missions/kernels.h"
#include "io/source/whole.h"

#include <stdio.h>
#include <stdlib.h>

enum { RECORD = 1024, DIRECTORY_WORDS = 256 };
enum { CHARACTERS, DOUBLES, INTEGERS, KINDS };
/* Places in a segment's descriptor, its integers and its doubles. */
enum { NEXT = 1, INTEGER_BASE = 2, DOUBLE_BASE = 4 };
enum { VERTEX_COUNT = 0, PLATE_COUNT = 1, PLATES = 10 };
enum { SURFACE = 0, CENTRE = 1, TYPE = 3, FRAME = 4, SYSTEM = 5, BOUNDS = 16, VERTICES = 34 };
enum { LATITUDINAL = 1, PLANETODETIC = 4 };

typedef struct {
    const vn_allocator *mem;
    vn_file file;
    bool is_big, is_damaged; /* a read outside the arrays gives 0, and sets this */
    vn_u32_array records[KINDS];
    vn_shape_builder mesh;
    vn_body_shape shape;
    bool is_mixed; /* its segments are of different bodies, or in different frames */
} reading;

static int64_t word_at(const reading *r, size_t record, size_t word)
{
    return vn_kernel_integer(r->file.bytes + record * RECORD + 4 * word, r->is_big);
}

/* A directory gives the kind of its first cluster of records. The sign of each later count says
   whether its kind is the next one or the one before. */
static vn_status list_records(reading *r, vn_error *err)
{
    int64_t count = (int64_t)(r->file.size / RECORD), record = 1;
    int64_t directory = 1 + word_at(r, 0, 17) + word_at(r, 0, 19); /* past the comments */
    while (directory >= record && directory < count) {
        int64_t kind = word_at(r, (size_t)directory, 8) - 1;
        record = directory + 1;
        for (size_t word = 9; word < DIRECTORY_WORDS && kind >= 0 && kind < KINDS; word++) {
            int64_t length = word_at(r, (size_t)directory, word);
            if (word > 9)
                kind = (kind + (length > 0 ? 1 : KINDS - 1)) % KINDS;
            int64_t end = record + llabs(length);
            r->is_damaged |= end > count;
            for (; record < end && record < count; record++)
                if (!vn_push(r->mem, &r->records[kind], (uint32_t)record))
                    return vn_fail_memory(err);
        }
        directory = word_at(r, (size_t)directory, 1) - 1;
    }
    r->is_damaged |= directory != -1;
    return VN_OK;
}

static const char *item_at(reading *r, int kind, int64_t index, int64_t size)
{
    static const char zeros[8];
    int64_t offset = index * size;
    r->is_damaged |= index < 0 || (uint64_t)(offset / RECORD) >= r->records[kind].count;
    if (r->is_damaged)
        return zeros;
    return r->file.bytes + (size_t)r->records[kind].items[offset / RECORD] * RECORD +
           offset % RECORD;
}

static int64_t integer_at(reading *r, int64_t index)
{
    return vn_kernel_integer(item_at(r, INTEGERS, index, 4), r->is_big);
}

static double double_at(reading *r, int64_t index)
{
    return vn_kernel_double(item_at(r, DOUBLES, index, 8), r->is_big);
}

static vn_status read_mesh(reading *r, int64_t integers, int64_t doubles, vn_error *err)
{
    int64_t vertices = integer_at(r, integers + VERTEX_COUNT);
    int64_t plates = integer_at(r, integers + PLATE_COUNT);
    r->is_damaged |= vertices < 3 || plates < 1;
    for (int64_t i = 0; i < vertices && !r->is_damaged; i++) {
        vn_vec3 vertex;
        for (int axis = 0; axis < 3; axis++)
            vertex.at[axis] = 1000 * double_at(r, doubles + VERTICES + 3 * i + axis);
        r->is_damaged |= !vn_within(vertex, 1e12);
        if (!vn_push(r->mem, &r->mesh.positions, vertex))
            return vn_fail_memory(err);
    }
    for (int64_t i = 0; i < 3 * plates && !r->is_damaged; i++) {
        int64_t corner = integer_at(r, integers + PLATES + i);
        r->is_damaged |= corner < 1 || corner > vertices;
        if (!vn_push(r->mem, &r->mesh.indices, (uint32_t)(corner - 1)))
            return vn_fail_memory(err);
    }
    return VN_OK;
}

static int32_t code_at(reading *r, int64_t index)
{
    double code = double_at(r, index);
    bool fits = fabs(code) <= INT32_MAX;
    r->is_damaged |= !fits;
    return fits ? (int32_t)code : 0;
}

/* Of its body's surface. A segment that is bounded by a box is taken to hold all of it. */
static double share_of_segment(reading *r, int64_t doubles)
{
    int32_t system = code_at(r, doubles + SYSTEM);
    if (system != LATITUDINAL && system != PLANETODETIC)
        return 1;
    double bounds[4]; /* longitudes, and then latitudes */
    for (int i = 0; i < 4; i++)
        bounds[i] = double_at(r, doubles + BOUNDS + i);
    double width = bounds[1] - bounds[0] + (bounds[1] < bounds[0] ? 2 * VN_PI : 0);
    double share = width * (sin(bounds[3]) - sin(bounds[2])) / (4 * VN_PI);
    return share > 1e-12 ? vn_min(share, 1) : 1e-12;
}

static void note_segment(reading *r, int64_t doubles)
{
    int32_t body = code_at(r, doubles + CENTRE), frame = code_at(r, doubles + FRAME);
    r->is_mixed |= r->shape.share > 0 && (body != r->shape.body || frame != r->shape.frame);
    r->shape.body = body;
    r->shape.frame = frame;
    r->shape.share += share_of_segment(r, doubles);
}

static vn_status add_mesh(reading *r, vn_builder *builder, int64_t doubles, vn_error *err)
{
    char name[80];
    uint32_t object;
    snprintf(name, sizeof name, "body %.10g, surface %.10g", double_at(r, doubles + CENTRE),
             double_at(r, doubles + SURFACE));
    VN_TRY(vn_builder_add_object(builder, name, &object, err));
    vn_shape shape = vn_shape_builder_take(&r->mesh, VN_TRIANGLES);
    shape.material = vn_plain_material(0xa8a29a, 0);
    return vn_builder_add_object_shape(builder, object, &shape, err);
}

static vn_status read_segments(reading *r, vn_builder *builder, vn_error *err)
{
    if (r->file.size < RECORD || memcmp(r->file.bytes, "DAS/DSK", 7) != 0)
        return vn_fail(err, VN_BAD_FILE, "it does not start as a DSK does");
    r->is_big = memcmp(r->file.bytes + 84, "BIG", 3) == 0;
    VN_TRY(list_records(r, err));
    /* Each segment lies after the one before, so nothing is read twice. */
    int64_t integers_read = 0, doubles_read = 0;
    for (int64_t link = integer_at(r, 1); link > 0 && !r->is_damaged;
         link = integer_at(r, link - 1 + NEXT)) {
        int64_t integers = integer_at(r, link - 1 + INTEGER_BASE);
        int64_t doubles = integer_at(r, link - 1 + DOUBLE_BASE);
        r->is_damaged |= integers < integers_read || doubles < doubles_read;
        double type = double_at(r, doubles + TYPE);
        if (!r->is_damaged && type != 2)
            return vn_fail(err, VN_UNSUPPORTED, "only segments of type 2, of plates, are read");
        VN_TRY(read_mesh(r, integers, doubles, err));
        integers_read = integers + (int64_t)r->mesh.indices.count;
        doubles_read = doubles + 3 * (int64_t)r->mesh.positions.count;
        note_segment(r, doubles);
        if (!r->is_damaged)
            VN_TRY(add_mesh(r, builder, doubles, err));
    }
    if (r->is_damaged)
        return vn_fail(err, VN_BAD_FILE, "it is damaged or cut short");
    if (r->is_mixed)
        return vn_builder_warn(builder, err, "shape_mixed",
                               "its segments are of several bodies or frames, so it follows none");
    builder->model->provenance->shape = r->shape;
    return VN_OK;
}

vn_status vn_read_dsk(vn_builder *builder, const vn_load_options *options, vn_error *err)
{
    reading r = {vn_builder_memory(builder)};
    vn_status status = vn_read_file(builder->input, &r.file, err);
    if (!status)
        status = read_segments(&r, builder, err);
    for (int kind = 0; kind < KINDS; kind++)
        vn_free(r.mem, r.records[kind].items);
    vn_shape_builder_free(r.mem, &r.mesh);
    vn_free(&builder->input->mem, r.file.bytes);
    return status;
}
