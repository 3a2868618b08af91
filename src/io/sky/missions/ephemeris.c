/* A scene's kernels as a source of states, attitudes and fields of view. */
#include "io/sky/missions/kernels.h"
#include "platform/modules.h"

vn_status vn_ask_spice(const vn_kernel_list *kernels, vn_spice_request *request, vn_error *err)
{
    const vn_spice_module *spice = vn_module_symbol("libvernier-spice.so", "vn_spice");
    if (!spice)
        return vn_fail_as(err, VN_UNSUPPORTED, "spice_missing",
                          "SPICE kernels need the module libvernier-spice, which this build lacks");
    return spice->ask(kernels, request, err);
}

vn_time vn_time_of_spice(double seconds)
{
    vn_time time = {0};
    vn_time_add(&time, vn_clamp(seconds, -1e15, 1e15), NULL);
    return time;
}

static const char *path_in_scene(const void *owner, size_t index)
{
    const vn_scene *scene = owner;
    for (size_t i = 0; i < scene->models.count; i++) {
        const vn_provenance *provenance = scene->models.items[i]->provenance;
        size_t count = provenance->ephemeris ? provenance->files.count : 0;
        if (index < count)
            return provenance->files.items[index];
        index -= count;
    }
    return NULL;
}

static vn_status ask(const vn_moment *moment, vn_spice_request *request, vn_error *err)
{
    request->time = (double)moment->time.seconds + moment->time.fraction;
    return vn_ask_spice(&(vn_kernel_list){moment->scene, path_in_scene}, request, err);
}

static vn_status number_of(const vn_moment *moment, const char *name, int *out, vn_error *err)
{
    vn_spice_request request = {VN_SPICE_NUMBER, name};
    VN_TRY(ask(moment, &request, err));
    *out = request.body;
    return VN_OK;
}

/* Fails if the kernels hold the body, but not at that time. If they lack a planet's centre, other
   than Earth's, its number becomes that of its barycentre. */
static vn_status judge_coverage(const vn_moment *moment, const char *name, int *body, vn_error *err)
{
    vn_spice_request request = {VN_SPICE_COVERAGE, .body = *body};
    VN_TRY(ask(moment, &request, err));
    if (!request.count && *body % 100 == 99 && *body < 1000 && *body > 100 && *body != 399)
        *body /= 100;
    vn_span spans[VN_COUNT(request.spans)];
    bool is_covered = !request.count;
    for (size_t i = 0; i < request.count; i++) {
        const double *span = request.spans[i];
        is_covered |= request.time >= span[0] && request.time <= span[1];
        spans[i] = (vn_span){vn_time_of_spice(span[0]), vn_time_of_spice(span[1])};
    }
    if (is_covered)
        return VN_OK;
    vn_status status = vn_fail_uncovered(moment->time, spans, request.count, err);
    vn_error_prefix(err, "'%.80s'", name);
    return status;
}

static vn_status kernel_state(const vn_moment *moment, const char *body, const char *centre,
                              vn_course *out, vn_error *err)
{
    vn_spice_request request = {VN_SPICE_STATE};
    VN_TRY(number_of(moment, body, &request.body, err));
    VN_TRY(number_of(moment, centre, &request.centre, err));
    vn_status status = ask(moment, &request, err);
    bool has_stand_in = false;
    if (status == VN_UNAVAILABLE) {
        int numbers[2] = {request.body, request.centre};
        VN_TRY(judge_coverage(moment, body, &request.body, err));
        VN_TRY(judge_coverage(moment, centre, &request.centre, err));
        has_stand_in = numbers[0] != request.body || numbers[1] != request.centre;
    }
    VN_TRY(has_stand_in ? ask(moment, &request, err) : status);
    *out = (vn_course){vn_scale(vn_load(request.state), 1000),
                       vn_scale(vn_load(request.state + 3), 1000),
                       has_stand_in ? VN_NOTE_BARYCENTRE : 0};
    if (!vn_within(out->position, 1e24) || !vn_within(out->velocity, 1e12))
        return vn_fail(err, VN_BAD_FILE, "a damaged kernel gives '%.80s' no finite state", body);
    return VN_OK;
}

static vn_status ask_for_axes(const vn_moment *moment, const char *name, vn_spice_request *request,
                              vn_mat3 *out, vn_error *err)
{
    VN_TRY(number_of(moment, name, &request->body, err));
    VN_TRY(ask(moment, request, err));
    for (int row = 0; row < 3; row++)
        out->row[row] = vn_load(request->axes[row]);
    return vn_is_rotation(*out)
               ? VN_OK
               : vn_fail(err, VN_BAD_FILE, "the axes of '%.80s' are damaged", name);
}

static vn_status kernel_attitude(const vn_moment *moment, const char *body, vn_mat3 *out,
                                 vn_error *err)
{
    return ask_for_axes(moment, body, &(vn_spice_request){VN_SPICE_AXES}, out, err);
}

static vn_status kernel_view(const vn_moment *moment, const char *instrument, vn_field_of_view *out,
                             vn_error *err)
{
    vn_spice_request request = {VN_SPICE_VIEW};
    vn_mat3 axes;
    VN_TRY(ask_for_axes(moment, instrument, &request, &axes, err));
    out->boresight = vn_unit(vn_apply(axes, vn_load(request.boresight)));
    out->axes = axes;
    out->corner_count = request.count;
    for (size_t i = 0; i < request.count; i++)
        out->corners[i] = vn_unit(vn_apply(axes, vn_load(request.corners[i])));
    return VN_OK;
}

const vn_ephemeris vn_kernel_ephemeris = {kernel_state, kernel_attitude, kernel_view};
