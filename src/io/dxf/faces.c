/* Faces and meshes. POLYLINE is here too: its VERTEX records may be a line, a grid of points, or a
   polyface mesh's points and then its faces. */
#include "io/dxf/dxf.h"

/* A fourth corner that is absent is the third again. */
static void read_corners(vn_dxf_records *in, vn_vec3 corners[4])
{
    for (int i = 0; i < 4; i++)
        corners[i] = i < 3 || vn_dxf_find(in, 13) ? vn_dxf_point(in, 10 + i) : corners[2];
}

vn_status vn_dxf_read_face(vn_dxf_sheet *sheet, vn_error *err)
{
    vn_vec3 corners[4];
    read_corners(&sheet->dxf->in, corners);
    return vn_dxf_add_loose_face(sheet, corners, err);
}

/* Its corners run in a Z, and not around it. */
vn_status vn_dxf_read_solid(vn_dxf_sheet *sheet, vn_error *err)
{
    vn_vec3 given[4];
    read_corners(&sheet->dxf->in, given);
    vn_mat3 axes = vn_dxf_axes(&sheet->dxf->in);
    vn_vec3 corners[4] = {vn_apply(axes, given[0]), vn_apply(axes, given[1]),
                          vn_apply(axes, given[3]), vn_apply(axes, given[2])};
    return vn_dxf_add_loose_face(sheet, corners, err);
}

/* ---- MESH ---- */

/* Past the last tag if there is none. */
static size_t index_of_code(const vn_dxf_records *in, int code, size_t from)
{
    while (from < in->tags.count && in->tags.items[from].code != code)
        from++;
    return from;
}

/* Code 92 starts its points and 93 its faces. Edges and creases follow, under the faces' code. */
vn_status vn_dxf_read_mesh(vn_dxf_sheet *sheet, vn_error *err)
{
    vn_dxf *dxf = sheet->dxf;
    vn_dxf_records *in = &dxf->in;
    size_t points = index_of_code(in, 92, 0), faces = index_of_code(in, 93, points);
    in->is_damaged |= faces == in->tags.count;
    if (in->is_damaged)
        return VN_OK;
    if (vn_dxf_number(in, 91, 0) > 0)
        vn_dxf_note_unread(dxf, "smoothings of a MESH");
    double listed = vn_dxf_value(in, &in->tags.items[faces]);
    bool ok = vn_dxf_gather_points(dxf, 10, points, faces);
    for (size_t i = faces + 1; ok && i < in->tags.count && in->tags.items[i].code == 90; i++) {
        double value = vn_dxf_value(in, &in->tags.items[i]);
        if ((double)dxf->corners.count < listed)
            ok = vn_push(dxf->mem, &dxf->corners,
                         value >= 0 && value < VN_NONE ? (uint32_t)value : VN_NONE);
    }
    return ok ? vn_dxf_add_mesh(sheet, err) : vn_fail_memory(err);
}

/* ---- POLYLINE ---- */

enum { CLOSED = 1, SMOOTHED = 4, IN_SPACE = 8, GRID = 16, CLOSED_ACROSS = 32, POLYFACE = 64 };
enum { VERTEX_OF_FRAME = 16, VERTEX_OF_MESH = 64 };

/* Keeps the count of a face's corners, and then each. The file's indices count from 1, and are
   negative where the edge is not drawn. */
static bool take_face(vn_dxf *dxf)
{
    uint32_t corners[4], count = 0;
    for (int code = 71; code <= 74; code++) {
        int32_t index = vn_dxf_integer(&dxf->in, code, 0);
        if (index)
            corners[count++] = (uint32_t)(index < 0 ? -index : index) - 1;
    }
    return vn_push(dxf->mem, &dxf->corners, count) &&
           vn_append(dxf->mem, &dxf->corners, corners, count);
}

static bool take_vertex(vn_dxf *dxf, int32_t kind)
{
    vn_dxf_records *in = &dxf->in;
    int32_t flags = vn_dxf_integer(in, 70, 0);
    bool is_face = kind & POLYFACE && !(flags & VERTEX_OF_MESH) && vn_dxf_find(in, 71);
    if (is_face)
        return take_face(dxf);
    if (flags & VERTEX_OF_FRAME && kind & SMOOTHED) /* which only steers the vertices that show */
        return true;
    double bulge = kind & IN_SPACE ? 0 : vn_dxf_number(in, 42, 0);
    return vn_push(dxf->mem, &dxf->points, vn_dxf_point(in, 10)) &&
           vn_push(dxf->mem, &dxf->numbers, bulge);
}

/* The polyline stays the record at hand, but for its tags. */
static vn_status read_vertices(vn_dxf *dxf, int32_t kind, vn_error *err)
{
    vn_dxf_records *in = &dxf->in;
    vn_dxf_place start = in->start;
    bool is_damaged = in->is_damaged;
    VN_TRY(vn_dxf_next(in, err));
    while (vn_dxf_is(in, "VERTEX")) {
        if (!take_vertex(dxf, kind))
            return vn_fail_memory(err);
        is_damaged |= in->is_damaged;
        VN_TRY(vn_dxf_next(in, err));
    }
    in->next = in->start;
    in->start = start;
    in->is_damaged = is_damaged;
    return VN_OK;
}

static vn_status add_grid(vn_dxf_sheet *sheet, int32_t kind, int32_t rows, int32_t columns,
                          vn_error *err)
{
    vn_dxf *dxf = sheet->dxf;
    dxf->in.is_damaged |=
        rows < 2 || columns < 2 || (double)rows * columns != (double)dxf->points.count;
    if (dxf->in.is_damaged)
        return VN_OK;
    uint32_t m = (uint32_t)rows, n = (uint32_t)columns;
    for (uint32_t row = 0; row < (kind & CLOSED ? m : m - 1); row++) {
        for (uint32_t column = 0; column < (kind & CLOSED_ACROSS ? n : n - 1); column++) {
            uint32_t here = row * n, next = (row + 1) % m * n, beside = (column + 1) % n;
            uint32_t face[] = {4, here + column, next + column, next + beside, here + beside};
            if (!vn_append(dxf->mem, &dxf->corners, face, VN_COUNT(face)))
                return vn_fail_memory(err);
        }
    }
    return vn_dxf_add_mesh(sheet, err);
}

vn_status vn_dxf_read_polyline(vn_dxf_sheet *sheet, vn_error *err)
{
    vn_dxf *dxf = sheet->dxf;
    vn_dxf_records *in = &dxf->in;
    int32_t kind = vn_dxf_integer(in, 70, 0);
    int size_code = kind & SMOOTHED ? 73 : 71;
    int32_t rows = vn_dxf_integer(in, size_code, 0), columns = vn_dxf_integer(in, size_code + 1, 0);
    vn_mat3 axes = kind & IN_SPACE ? vn_identity() : vn_dxf_axes(in);
    double elevation = kind & IN_SPACE ? 0 : vn_dxf_number(in, 30, vn_dxf_number(in, 38, 0));
    VN_TRY(read_vertices(dxf, kind, err));
    if (kind & POLYFACE)
        return vn_dxf_add_mesh(sheet, err);
    if (kind & GRID)
        return add_grid(sheet, kind, rows, columns, err);
    /* Writers that forget to call it 3D give heights only to the vertices. */
    for (size_t i = 0; elevation != 0 && i < dxf->points.count; i++)
        dxf->points.items[i].z = elevation;
    return vn_dxf_add_polyline(sheet, axes, kind & CLOSED, err);
}
