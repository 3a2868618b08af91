/* Axes of bodies, frames and instruments. Each frame is given against another, and the chain is
   followed here link by link: CSPICE would not say which link lacks data, nor leave a circle. */
#include "spice/parts.h"

#include <cspice/SpiceZfc.h>
#include <float.h>
#include <math.h>
#include <string.h>

enum { J2000 = 1, EARTH = 399, LONGEST_CHAIN = 64, MOST_SERIES = 4096, MOST_SPANS = 200000 };

typedef struct {
    SpiceInt class, id; /* the id is that within the class; a class of 0 is no link */
    SpiceInt frame;     /* 0 for a CK whose frame has no definition */
} link;

/* What a CK or a binary PCK holds. */
typedef struct {
    link link;
    SpiceInt base, body;
    double last_gap; /* the last time at which a CK gave no attitude, or NaN */
    bool is_indexed; /* CSPICE has listed all of a CK's segments */
} series;

static series all_series[MOST_SERIES];
static size_t series_count;
static bool has_series;

void vn_spice_forget_frames(void)
{
    has_series = false;
}

static void note_series(SpiceInt class, SpiceInt id, SpiceInt base)
{
    for (const series *known = all_series; known < all_series + series_count; known++)
        if (known->link.class == class && known->link.id == id && known->base == base)
            return;
    series found = {{class, id}, base, .last_gap = NAN};
    char name[VN_SPICE_NAME_SIZE];
    SpiceBoolean has_frame = false;
    ccifrm_c(class, id, sizeof name, &found.link.frame, name, &found.body, &has_frame);
    if (!has_frame && class == SPICE_FRMTYP_CK) {
        found.link.frame = 0;
        ckmeta_c(id, "SPK", &found.body);
    }
    if ((has_frame || class == SPICE_FRMTYP_CK) && series_count < MOST_SERIES)
        all_series[series_count++] = found;
}

/* False past the last binary kernel of a class of frames. */
static bool find_file(SpiceInt class, SpiceInt index, char path[VN_SPICE_TEXT_SIZE],
                      SpiceInt *handle)
{
    char type[16], source[VN_SPICE_TEXT_SIZE];
    SpiceBoolean found = false;
    kdata_c(index, class == SPICE_FRMTYP_CK ? "CK" : "PCK", VN_SPICE_TEXT_SIZE, sizeof type,
            sizeof source, path, type, source, handle, &found);
    return found && !failed_c();
}

static void list_series(SpiceInt class)
{
    char path[VN_SPICE_TEXT_SIZE];
    for (SpiceInt i = 0, handle; find_file(class, i, path, &handle); i++) {
        SpiceBoolean found = false;
        dafbfs_c(handle);
        for (daffna_c(&found); found && !failed_c(); daffna_c(&found)) {
            double summary[128], times[2];
            SpiceInt integers[6];
            dafgs_c(summary);
            dafus_c(summary, 2, class == SPICE_FRMTYP_CK ? 6 : 5, times, integers);
            note_series(class, integers[0], integers[1]);
        }
    }
}

/* NULL if no binary kernel holds it. */
static series *series_of(link wanted)
{
    for (series *known = all_series; known < all_series + series_count; known++)
        if (known->link.class == wanted.class && known->link.id == wanted.id)
            return known;
    return NULL;
}

/* `centre` may be NULL. */
static link link_of(SpiceInt frame, SpiceInt *centre)
{
    link found = {.frame = frame};
    SpiceInt unwanted;
    SpiceBoolean is_defined = false;
    frinfo_c(frame, centre ? centre : &unwanted, &found.class, &found.id, &is_defined);
    return is_defined ? found : (link){.frame = frame};
}

/* Of a body's series, one that does not rest on another part of it. Among several the bus is by
   custom that with the id nearest to 0. */
static link bus_of(SpiceInt body)
{
    link best = {0};
    for (const series *known = all_series; known < all_series + series_count; known++) {
        if (known->body != body)
            continue;
        SpiceInt centre = 0;
        bool is_part = link_of(known->base, &centre).class && centre == body;
        if (!is_part && (!best.class || known->link.id > best.id))
            best = known->link;
    }
    return best;
}

/* IAU_EARTH is too coarse to use. */
static link link_of_body(SpiceInt body)
{
    char name[VN_SPICE_NAME_SIZE];
    SpiceInt frame;
    SpiceBoolean is_named = false;
    cidfrm_c(body, sizeof name, &frame, name, &is_named);
    link named = is_named ? link_of(frame, NULL) : (link){0};
    bool is_iau = named.class == SPICE_FRMTYP_PCK && strncmp(name, "IAU_", 4) == 0;
    if (is_named && (!is_iau || series_of(named) || (body != EARTH && bodfnd_c(named.id, "PM"))))
        return named;
    link customary = body < 0 && body > -2000000 ? link_of(body * 1000, NULL) : (link){0};
    return customary.class ? customary : bus_of(body);
}

static vn_status require_clock(link ck, vn_error *err)
{
    SpiceInt clock = 0;
    ckmeta_c(ck.id, "SCLK", &clock);
    if (!failed_c() && !zzsclk_(&ck.id, &clock))
        return vn_fail(err, VN_BAD_FILE, "its CK needs the SCLK kernel of clock %d", (int)clock);
    return vn_spice_take_error(err);
}

static vn_status tell_spans(link wanted, const vn_spice_request *r, vn_error *err)
{
    SPICEDOUBLE_CELL(window, 2 * MOST_SPANS);
    char path[VN_SPICE_TEXT_SIZE];
    for (SpiceInt i = 0, handle; r->take_span && find_file(wanted.class, i, path, &handle); i++) {
        scard_c(0, &window);
        if (wanted.class == SPICE_FRMTYP_CK)
            ckcov_c(path, wanted.id, false, "INTERVAL", 0, "TDB", &window);
        else
            pckcov_c(path, wanted.id, &window);
        for (SpiceInt span = 0; !failed_c() && span < wncard_c(&window); span++) {
            double from, to;
            wnfetd_c(&window, span, &from, &to);
            r->take_span(r->user, from, to);
        }
    }
    return vn_spice_take_error(err);
}

static vn_status fail_link(link stuck, const vn_spice_request *r, vn_error *err)
{
    vn_status cause = vn_spice_take_error(err);
    if (cause && cause != VN_UNAVAILABLE)
        return cause;
    if (series_of(stuck)) {
        if (stuck.class == SPICE_FRMTYP_CK)
            VN_TRY(require_clock(stuck, err));
        VN_TRY(tell_spans(stuck, r, err));
        return vn_fail(err, VN_OUT_OF_RANGE, "the time is outside its coverage");
    }
    char name[VN_SPICE_NAME_SIZE] = "";
    frmnam_c(stuck.frame, sizeof name, name);
    if (!*name)
        return vn_fail(err, VN_UNAVAILABLE, "no kernel defines frame %d", (int)stuck.frame);
    /* Such a frame rests on others, or on states, which come and go. */
    bool is_derived = stuck.class == SPICE_FRMTYP_DYN || stuck.class == SPICE_FRMTYP_SWTCH;
    return vn_fail(err, is_derived ? VN_OUT_OF_RANGE : VN_UNAVAILABLE,
                   "no kernel gives frame %s at that time", name);
}

/* CSPICE lists segments as it searches, and with each new file reads again all that span the time,
   which in a gap takes the square of their number. A search for a time in none lists them first. */
static void index_segments(series *ck)
{
    double turn[3][3], ticks;
    SpiceBoolean found;
    ckgp_c(ck->link.id, -DBL_MAX, 0, "J2000", turn, &ticks, &found);
    ck->is_indexed = true;
}

/* One picture asks about one time again and again, and a gap is the slowest to find. */
static bool cross_ck(link from, double time, double turn[3][3], SpiceInt *next)
{
    series *known = series_of(from);
    if (known && known->last_gap == time)
        return false;
    if (known && !known->is_indexed)
        index_segments(known);
    SpiceBoolean found = false;
    ckfrot_c(from.id, time, turn, next, &found);
    if (known && !found && !failed_c())
        known->last_gap = time;
    return found;
}

/* From the link's frame to the next. */
static bool cross(link from, double time, double turn[3][3], SpiceInt *next)
{
    SpiceBoolean found = false;
    if (from.class == SPICE_FRMTYP_CK) {
        found = cross_ck(from, time, turn, next);
    } else if (from.class) {
        rotget_(&from.frame, &time, (double *)turn, next, &found);
        xpose_c(turn, turn); /* from Fortran's order */
    }
    return found && !failed_c();
}

static vn_status find_axes(link at, vn_spice_request *r, vn_error *err)
{
    ident_c(r->axes);
    for (int step = 0; step < LONGEST_CHAIN; step++) {
        if (at.frame == J2000)
            return VN_OK;
        double turn[3][3] = {0};
        SpiceInt next = 0;
        if (!cross(at, r->time, turn, &next))
            return fail_link(at, r, err);
        mxm_c(turn, r->axes, r->axes);
        at = link_of(next, NULL);
    }
    return vn_fail(err, VN_BAD_FILE, "the kernels' frames rest on one another in a circle");
}

/* Those of the first link that is not fixed. */
static vn_status find_spans(link at, const vn_spice_request *r, vn_error *err)
{
    for (int step = 0; step < LONGEST_CHAIN && at.class == SPICE_FRMTYP_TK; step++) {
        SpiceInt next = 0;
        bool is_defined = cross(at, 0, (double[3][3]){0}, &next);
        at = is_defined ? link_of(next, NULL) : (link){0};
    }
    if (!series_of(at))
        return VN_UNAVAILABLE;
    if (at.class == SPICE_FRMTYP_CK)
        VN_TRY(require_clock(at, err));
    return tell_spans(at, r, err);
}

/* An instrument's name may also be its frame's, which by custom has the same number. */
static vn_status find_view(vn_spice_request *r, vn_error *err)
{
    char shape[VN_SPICE_NAME_SIZE], frame_name[VN_SPICE_NAME_SIZE];
    SpiceInt number = 0, count = 0, frame = 0;
    SpiceBoolean is_named = false;
    bods2c_c(r->name, &number, &is_named);
    if (!is_named)
        namfrm_c(r->name, &number);
    if (!number)
        return vn_fail(err, VN_UNAVAILABLE, "no kernel names such an instrument");
    getfov_c(number, VN_SPICE_MOST_CORNERS, sizeof shape, sizeof frame_name, shape, frame_name,
             r->boresight, &count, r->corners);
    VN_TRY(vn_spice_take_error(err));
    r->body = number;
    r->count = (size_t)count;
    namfrm_c(frame_name, &frame);
    if (!frame)
        return vn_fail(err, VN_UNAVAILABLE, "no kernel defines its frame, %s", frame_name);
    return find_axes(link_of(frame, NULL), r, err);
}

vn_status vn_spice_answer_frames(vn_spice_request *r, vn_error *err)
{
    if (!has_series) {
        series_count = 0;
        list_series(SPICE_FRMTYP_CK);
        list_series(SPICE_FRMTYP_PCK);
        VN_TRY(vn_spice_take_error(err));
        has_series = true;
    }
    if (r->question == VN_SPICE_VIEW)
        return find_view(r, err);
    if (r->question == VN_SPICE_FRAME_AXES)
        return find_axes(link_of(r->frame, NULL), r, err);
    link own = link_of_body(r->body);
    VN_TRY(vn_spice_take_error(err));
    if (!own.class)
        return vn_fail(err, VN_UNAVAILABLE, "no kernel gives it a frame");
    return r->question == VN_SPICE_BODY_AXES ? find_axes(own, r, err) : find_spans(own, r, err);
}
