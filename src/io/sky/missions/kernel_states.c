/* States from a scene's SPKs. Where they link two bodies, the answer is SPICE's. Where they do not,
   as when a craft's SPK comes alone, each body is followed through its segments' centres to the
   first that is built in or a barycentre, its anchor, and the scene links the two anchors. */
#include "io/sky/missions/kernels.h"
#include "sky/missions/locate.h"

enum { LONGEST_CHAIN = 64, EARTH = 399 };

static vn_status ask(const vn_moment *moment, vn_spice_request *request, vn_error *err)
{
    request->time = vn_spice_seconds(moment->time);
    return vn_ask_kernels(&(vn_kernel_set){moment->scene}, request, err);
}

/* A model's segments of one body. */
static const vn_spk_segment *segments_of(const vn_model_data *model, int body, size_t *count)
{
    const vn_kernel *kernel = vn_kernel_of(model);
    size_t first = 0, total = kernel ? kernel->segments.count : 0;
    *count = 0;
    if (!total)
        return NULL;
    const vn_spk_segment *all = kernel->segments.items;
    for (size_t end = total; first < end;) {
        size_t middle = (first + end) / 2;
        if (all[middle].body < body)
            first = middle + 1;
        else
            end = middle;
    }
    while (first + *count < total && all[first + *count].body == body)
        ++*count;
    return all + first;
}

bool vn_list_spk_spans(const vn_scene *scene, int body, vn_spans *spans)
{
    for (size_t i = 0; i < scene->models.count; i++) {
        size_t count;
        const vn_spk_segment *segments = segments_of(scene->models.items[i], body, &count);
        for (size_t j = 0; j < count; j++) {
            vn_span span = {vn_time_of_spice(segments[j].from), vn_time_of_spice(segments[j].to)};
            if (!vn_push(&scene->host.mem, spans, span))
                return false;
        }
    }
    return true;
}

typedef enum { NOT_HELD, HELD_AT_OTHER_TIMES, HELD } holding;

static holding holding_of(const vn_moment *moment, int body)
{
    double time = vn_spice_seconds(moment->time);
    holding found = NOT_HELD;
    for (size_t i = 0; i < moment->scene->models.count; i++) {
        size_t count;
        const vn_spk_segment *segments = segments_of(moment->scene->models.items[i], body, &count);
        for (size_t j = 0; j < count; j++) {
            if (time >= segments[j].from && time <= segments[j].to)
                return HELD;
            found = HELD_AT_OTHER_TIMES;
        }
    }
    return found;
}

/* Fails if the kernels hold the body, but not at that time. */
static vn_status check_coverage(const vn_moment *moment, int body, vn_error *err)
{
    if (holding_of(moment, body) != HELD_AT_OTHER_TIMES)
        return VN_OK;
    if (!err)
        return VN_OUT_OF_RANGE;
    char name[VN_SPICE_NAME_SIZE];
    VN_TRY(vn_name_in_kernels(&(vn_kernel_set){moment->scene}, body, name, err));
    vn_spans spans = {0};
    bool is_listed = vn_list_spk_spans(moment->scene, body, &spans);
    vn_join_spans(&spans);
    vn_status status = is_listed ? vn_fail_uncovered(moment->time, spans.items, spans.count, err)
                                 : vn_fail_memory(err);
    vn_free(&moment->scene->host.mem, spans.items);
    vn_error_prefix(err, "'%s'", name);
    return status;
}

static vn_status spice_state(const vn_moment *moment, int body, int centre, vn_course *out,
                             vn_error *err)
{
    *out = (vn_course){0};
    if (body == centre)
        return VN_OK;
    if (holding_of(moment, body) != HELD && holding_of(moment, centre) != HELD)
        return vn_fail(err, VN_UNAVAILABLE, "the kernels hold neither body at that time");
    vn_spice_request request = {VN_SPICE_STATE, .body = body, .centre = centre};
    VN_TRY(ask(moment, &request, err));
    out->position = vn_scale(vn_load(request.state), 1000);
    out->velocity = vn_scale(vn_load(request.state + 3), 1000);
    if (!vn_within(out->position, 1e24) || !vn_within(out->velocity, 1e12))
        return vn_fail(err, VN_BAD_FILE, "a damaged kernel gives body %d no finite state", body);
    return VN_OK;
}

/* Mercury and Venus are their barycentres. */
static unsigned note_for_barycentre(int barycentre)
{
    return barycentre != 1 && barycentre != 2 ? VN_NOTE_BARYCENTRE : 0;
}

/* For a planet whose centre the kernels lack, other than Earth, its barycentre. */
static int stand_in_for(const vn_moment *moment, int body, unsigned *notes)
{
    bool is_planet = body > 100 && body < 1000 && body % 100 == 99;
    if (!is_planet || body == EARTH || holding_of(moment, body) != NOT_HELD)
        return body;
    *notes |= note_for_barycentre(body / 100);
    return body / 100;
}

/* About its primary, by the built-in bodies if the kernels do not have it. The masses are shares of
   the primary's, from NAIF's gm_de431.tpc. A planet's includes its moons'. */
static vn_status barycentre_course(const vn_moment *moment, int barycentre, vn_course *out,
                                   vn_error *err)
{
    static const struct {
        int barycentre, body;
        double mass;
    } members[] = {
        {0, 199, 1.660114e-7}, {0, 299, 2.447838e-6}, {0, 399, 3.040433e-6}, {0, 499, 3.227156e-7},
        {0, 599, 9.547919e-4}, {0, 699, 2.858857e-4}, {0, 799, 4.366244e-5}, {0, 899, 5.151384e-5},
        {0, 999, 7.361782e-9}, {3, 301, 1.230004e-2}, {5, 501, 4.704459e-5}, {5, 502, 2.528081e-5},
        {5, 503, 7.804961e-5}, {5, 504, 5.666971e-5}, {6, 605, 4.058458e-6}, {6, 606, 2.366953e-4},
        {6, 608, 3.177159e-6}, {8, 801, 2.088628e-4}, {9, 901, 1.217552e-1}};
    int primary = vn_primary_of(barycentre);
    if (spice_state(moment, barycentre, primary, out, NULL) == VN_OK)
        return VN_OK;
    vn_course sum = {0};
    double whole_mass = 1;
    for (size_t i = 0; i < VN_COUNT(members); i++) {
        const char *name = vn_built_in_name(members[i].body);
        if (members[i].barycentre != barycentre || !vn_scene_find_body(moment->scene, name).id)
            continue;
        vn_course member;
        VN_TRY(vn_course_of_centre(moment, name, vn_built_in_name(primary), &member, err));
        sum = vn_join_courses(sum, member, members[i].mass);
        whole_mass += members[i].mass;
    }
    *out = vn_join_courses((vn_course){0}, sum, 1 / whole_mass);
    out->notes |= whole_mass > 1 ? 0 : note_for_barycentre(barycentre);
    return VN_OK;
}

typedef struct {
    const char *name; /* of a built-in body */
    vn_course course; /* about it */
} anchor;

static vn_status find_anchor(const vn_moment *moment, int body, anchor *out, vn_error *err)
{
    int reached = body;
    for (int step = 0; !vn_built_in_name(vn_primary_of(reached)); step++) {
        VN_TRY(check_coverage(moment, reached, err));
        if (holding_of(moment, reached) != HELD || step == LONGEST_CHAIN)
            return vn_fail(err, VN_UNAVAILABLE, "no kernel says where body %d is", reached);
        vn_spice_request request = {VN_SPICE_CENTRE, .body = reached};
        VN_TRY(ask(moment, &request, err));
        reached = request.centre;
    }
    out->name = vn_built_in_name(vn_primary_of(reached));
    VN_TRY(spice_state(moment, body, reached, &out->course, err));
    vn_course offset = {0};
    if (vn_is_barycentre(reached))
        VN_TRY(barycentre_course(moment, reached, &offset, err));
    out->course = vn_join_courses(out->course, offset, 1);
    return VN_OK;
}

static vn_status state_by_anchors(const vn_moment *moment, int body, int centre, vn_course *out,
                                  vn_error *err)
{
    anchor ends[2];
    VN_TRY(find_anchor(moment, body, &ends[0], err));
    VN_TRY(find_anchor(moment, centre, &ends[1], err));
    vn_course between = {0};
    if (ends[0].name != ends[1].name)
        VN_TRY(vn_course_of_centre(moment, ends[0].name, ends[1].name, &between, err));
    *out = vn_join_courses(vn_join_courses(between, ends[0].course, 1), ends[1].course, -1);
    return VN_OK;
}

vn_status vn_kernel_state(const vn_moment *moment, const char *body_name, const char *centre_name,
                          vn_course *out, vn_error *err)
{
    const vn_kernel_set set = {moment->scene};
    int body, centre;
    VN_TRY(vn_number_in_kernels(&set, body_name, &body, err));
    VN_TRY(vn_number_in_kernels(&set, centre_name, &centre, err));
    vn_status status = spice_state(moment, body, centre, out, err);
    if (status != VN_UNAVAILABLE)
        return status;
    bool are_known =
        vn_built_in_name(vn_primary_of(body)) && vn_built_in_name(vn_primary_of(centre));
    unsigned notes = 0;
    int near_body = are_known ? stand_in_for(moment, body, &notes) : body;
    int near_centre = are_known ? stand_in_for(moment, centre, &notes) : centre;
    if (near_body != body || near_centre != centre) {
        status = spice_state(moment, near_body, near_centre, out, err);
        out->notes = notes;
    }
    if (status != VN_UNAVAILABLE)
        return status;
    VN_TRY(check_coverage(moment, near_body, err));
    VN_TRY(check_coverage(moment, near_centre, err));
    if (vn_built_in_name(body) && vn_built_in_name(centre))
        return status; /* they have orbits of their own */
    return state_by_anchors(moment, body, centre, out, err);
}
