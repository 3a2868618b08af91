/* Embree's side of queries.h, in f32 about the scene's corner. */
#include "../queries.h"

#include <embree4/rtcore.h>

typedef struct {
    RTCScene scene;
    float *vertices;
    uint32_t *indices;
} mesh;

static float dot(const float *a, const float *b)
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static float clamp_unit(float t)
{
    return t < 0 ? 0 : t > 1 ? 1 : t;
}

/* Embree leaves this to its caller. The point is a + s * ab + t * ac, in the plane or on an
   edge. */
static float squared_distance(const float *p, const float *a, const float *b, const float *c)
{
    float ab[3], ac[3], ap[3];
    for (int i = 0; i < 3; i++) {
        ab[i] = b[i] - a[i];
        ac[i] = c[i] - a[i];
        ap[i] = p[i] - a[i];
    }
    float bb = dot(ab, ab), bc = dot(ab, ac), cc = dot(ac, ac), pb = dot(ab, ap), pc = dot(ac, ap);
    float area = bb * cc - bc * bc, s = cc * pb - bc * pc, t = bb * pc - bc * pb;
    if (s >= 0 && t >= 0 && s + t <= area) {
        s /= area;
        t /= area;
    } else if (t < 0 && (pb > 0 || s >= 0) && pb < bb) {
        s = clamp_unit(pb / bb);
        t = 0;
    } else if (s < 0 && pc < cc) {
        s = 0;
        t = clamp_unit(pc / cc);
    } else {
        t = clamp_unit((pc - pb + bb - bc) / (bb - 2 * bc + cc));
        s = 1 - t;
    }
    for (int i = 0; i < 3; i++)
        ap[i] -= s * ab[i] + t * ac[i];
    return dot(ap, ap);
}

static bool try_triangle(struct RTCPointQueryFunctionArguments *call)
{
    const mesh *m = call->userPtr;
    const uint32_t *corners = m->indices + (size_t)3 * call->primID;
    float squared =
        squared_distance((float[]){call->query->x, call->query->y, call->query->z},
                         m->vertices + (size_t)3 * corners[0], m->vertices + (size_t)3 * corners[1],
                         m->vertices + (size_t)3 * corners[2]);
    if (squared >= call->query->radius * call->query->radius)
        return false;
    call->query->radius = sqrtf(squared);
    return true;
}

static void find_closest(void *m, const double *points, double *distances)
{
    for (size_t i = 0; i < QUERIES; i++, points += 3) {
        struct RTCPointQuery query = {(float)points[0], (float)points[1], (float)points[2], 0,
                                      INFINITY};
        struct RTCPointQueryContext context;
        rtcInitPointQueryContext(&context);
        rtcPointQuery(((mesh *)m)->scene, &query, &context, try_triangle, m);
        distances[i] = query.radius;
    }
}

static void cast_rays(void *m, const double *rays, double *distances)
{
    for (size_t i = 0; i < QUERIES; i++, rays += 6) {
        struct RTCRayHit cast = {.ray = {(float)rays[0], (float)rays[1], (float)rays[2], 0,
                                         (float)rays[3], (float)rays[4], (float)rays[5], 0,
                                         INFINITY, ~0U},
                                 .hit.geomID = RTC_INVALID_GEOMETRY_ID};
        rtcIntersect1(((mesh *)m)->scene, &cast, NULL);
        distances[i] = cast.hit.geomID == RTC_INVALID_GEOMETRY_ID ? NAN : cast.ray.tfar;
    }
}

int main(int argc, char **argv)
{
    require(argc == 3, "Usage: embree closest|coherent|random ANSWERS.f64");
    tin ground = make_tin(TRIANGLES);
    RTCDevice device = rtcNewDevice("threads=1");
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    mesh m = {rtcNewScene(device),
              rtcSetNewGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12,
                                      ground.vertex_count),
              ground.indices};
    for (size_t i = 0; i < 3 * ground.vertex_count; i++)
        m.vertices[i] = (float)ground.positions[i];
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, m.indices, 0,
                               12, ground.triangle_count);
    double start = milliseconds();
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(m.scene, geometry);
    rtcCommitScene(m.scene);
    time_queries(strcmp(argv[1], "closest") == 0 ? find_closest : cast_rays, &m, argv,
                 milliseconds() - start);
    free(ground.positions);
    free(ground.indices);
    return 0;
}
