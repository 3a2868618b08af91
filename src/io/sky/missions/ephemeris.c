/* A scene's kernels as a source of attitudes, fields of view, radii, names and coverage. */
#include "io/sky/missions/kernels.h"

#include <stdio.h>

typedef struct {
    const vn_allocator *mem;
    vn_spans *spans;
    bool failed; /* for lack of memory */
} span_list;

static void take_span(void *user, double from, double to)
{
    span_list *list = user;
    if (!list->failed)
        list->failed = !vn_push(list->mem, list->spans,
                                (vn_span){vn_time_of_spice(from), vn_time_of_spice(to)});
}

/* To list what is covered is slow, and is done only for a message. */
static vn_status ask_for_axes(const vn_moment *moment, vn_spice_request *request, vn_mat3 *out,
                              vn_error *err)
{
    const vn_kernel_set set = {moment->scene};
    request->time = vn_spice_seconds(moment->time);
    vn_status status = vn_ask_kernels(&set, request, err);
    if (status == VN_OUT_OF_RANGE && err) {
        vn_spans spans = {0};
        span_list list = {&moment->scene->host.mem, &spans};
        request->take_span = take_span;
        request->user = &list;
        status = vn_ask_kernels(&set, request, err);
        request->user = NULL;
        vn_join_spans(&spans);
        if (list.failed)
            status = vn_fail_memory(err);
        else if (spans.count)
            status = vn_fail_uncovered(moment->time, spans.items, spans.count, err);
        vn_free(list.mem, spans.items);
    }
    VN_TRY(status);
    for (int row = 0; row < 3; row++)
        out->row[row] = vn_load(request->axes[row]);
    return vn_is_rotation(*out) ? VN_OK : vn_fail(err, VN_BAD_FILE, "its axes are damaged");
}

static vn_status kernel_attitude(const vn_moment *moment, const char *body, vn_mat3 *out,
                                 vn_error *err)
{
    vn_spice_request request = {VN_SPICE_BODY_AXES};
    VN_TRY(vn_number_in_kernels(&(vn_kernel_set){moment->scene}, body, &request.body, err));
    return ask_for_axes(moment, &request, out, err);
}

static vn_status kernel_frame(const vn_moment *moment, int frame, vn_mat3 *out, vn_error *err)
{
    return ask_for_axes(moment, &(vn_spice_request){VN_SPICE_FRAME_AXES, .frame = frame}, out, err);
}

static vn_status kernel_view(const vn_moment *moment, const char *instrument, vn_field_of_view *out,
                             vn_error *err)
{
    vn_spice_request request = {VN_SPICE_VIEW, instrument};
    VN_TRY(ask_for_axes(moment, &request, &out->axes, err));
    out->number = request.body;
    out->boresight = vn_unit(vn_apply(out->axes, vn_load(request.boresight)));
    out->corner_count = request.count;
    for (size_t i = 0; i < request.count; i++)
        out->corners[i] = vn_unit(vn_apply(out->axes, vn_load(request.corners[i])));
    return VN_OK;
}

static vn_status kernel_coverage(const vn_moment *moment, const char *body, bool of_attitude,
                                 vn_spans *out, vn_error *err)
{
    const vn_kernel_set set = {moment->scene};
    span_list list = {&moment->scene->host.mem, out};
    vn_spice_request request = {VN_SPICE_ATTITUDE_SPANS, .take_span = take_span, .user = &list};
    VN_TRY(vn_number_in_kernels(&set, body, &request.body, err));
    if (of_attitude)
        VN_TRY(vn_ask_kernels(&set, &request, err));
    else
        list.failed = !vn_list_spk_spans(moment->scene, request.body, out);
    vn_join_spans(out);
    return list.failed ? vn_fail_memory(err) : VN_OK;
}

static bool kernel_radii(const vn_moment *moment, const char *body, vn_vec3 *out)
{
    const vn_kernel_set set = {moment->scene};
    int number;
    return vn_number_in_kernels(&set, body, &number, NULL) == VN_OK &&
           vn_radii_in_kernels(&set, number, out, NULL) == VN_OK;
}

static vn_body_ref kernel_alias(const vn_moment *moment, const char *alias)
{
    const vn_kernel_set set = {moment->scene};
    int number;
    char name[VN_SPICE_NAME_SIZE];
    if (vn_number_in_kernels(&set, alias, &number, NULL) != VN_OK)
        return (vn_body_ref){0};
    const char *usual = number ? vn_built_in_name(number) : VN_BARYCENTRE;
    snprintf(name, sizeof name, "%d", number);
    return usual ? vn_look_up_body(moment->scene, usual, strlen(usual))
                 : vn_look_up_body(moment->scene, name, strlen(name));
}

const vn_ephemeris vn_kernel_ephemeris = {.state = vn_kernel_state,
                                          .attitude = kernel_attitude,
                                          .field_of_view = kernel_view,
                                          .coverage = kernel_coverage,
                                          .frame = kernel_frame,
                                          .radii = kernel_radii,
                                          .alias = kernel_alias};
