/* Keeping CSPICE's state, printing, exits and endless loops from the host. Its errors are set to
   return in silence. Its Fortran run time would still print and end the process, so this module
   exports its own versions of the functions that do, which jump back to the request instead. It
   also stands in for the traceback, to count calls and give up on a request that has no end. */
#include "spice/parts.h"

#include "platform/threads.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

/* A search through 100,000 segments takes about a tenth of this. */
enum { MOST_CALLS = 10000000, LONGEST_CHAIN = 64 };

/* The lock guards CSPICE and all of the module's state. */
static vn_monitor lock;
static bool has_lock, is_asking;
static uint64_t calls_left;
static jmp_buf way_back;

__attribute__((constructor)) static void open_lock(void)
{
    has_lock = vn_monitor_open(&lock);
}

static _Noreturn void jump_back(void)
{
    if (is_asking)
        longjmp(way_back, 1);
    abort(); /* a host's own call to CSPICE, which would have ended here anyway */
}

VN_API int byebye_(char *status, int length);
VN_API int s_rnge(char *variable, int offset, char *procedure, int line);
VN_API void sig_die(char *message, int dumps_core);
VN_API int chkin_(char *routine, int length);
VN_API int chkout_(char *routine, int length);

/* NOLINTBEGIN(readability-non-const-parameter): the signatures are CSPICE's */
int byebye_(char *status, int length)
{
    jump_back();
}

int s_rnge(char *variable, int offset, char *procedure, int line)
{
    jump_back();
}

void sig_die(char *message, int dumps_core)
{
    jump_back();
}

int chkin_(char *routine, int length)
{
    if (!is_asking)
        return 0;
    calls_left--;
    if (!calls_left)
        jump_back();
    return 0;
}

int chkout_(char *routine, int length)
{
    return 0;
}
/* NOLINTEND(readability-non-const-parameter) */

vn_status vn_spice_take_error(vn_error *err)
{
    static const char lacks[] = "SPICE(SPKINSUFFDATA) SPICE(NOLOADEDFILES) SPICE(NOFRAMECONNECT) "
                                "SPICE(FRAMEDATANOTFOUND) SPICE(FRAMEMISSING) SPICE(UNKNOWNFRAME)";
    if (!failed_c())
        return VN_OK;
    char name[SPICE_ERROR_SMSGLN], message[SPICE_ERROR_LMSGLN];
    getmsg_c("SHORT", sizeof name, name);
    getmsg_c("LONG", sizeof message, message);
    reset_c();
    for (char *at = message; *at; at++) /* it may quote a damaged file */
        if (*at < ' ' || *at > '~')
            *at = '?';
    if (strstr(lacks, name))
        return vn_fail(err, VN_UNAVAILABLE, "%.240s", message);
    return vn_fail(err, VN_BAD_FILE, "%s: %.240s", name, message);
}

static bool find_centre(int body, double time, int *centre)
{
    double summary[5], times[2];
    char name[VN_SPICE_NAME_SIZE + 1];
    SpiceInt handle, integers[6];
    SpiceBoolean found = false;
    spksfs_c(body, time, sizeof name, &handle, summary, name, &found);
    if (!found || failed_c())
        return false;
    dafus_c(summary, 2, 6, times, integers);
    *centre = integers[1];
    return true;
}

/* Whether its centres lead round and round, and never to `goal` or the barycentre. */
static bool goes_in_circles(int body, int goal, double time)
{
    for (int step = 0; step < LONGEST_CHAIN; step++) {
        bool goes_on = body && body != goal && find_centre(body, time, &body);
        if (!goes_on)
            return false;
    }
    return true;
}

static vn_status find_state(vn_spice_request *r, vn_error *err)
{
    if (goes_in_circles(r->body, r->centre, r->time) ||
        goes_in_circles(r->centre, r->body, r->time))
        return vn_fail(err, VN_BAD_FILE, "the kernels' bodies move about one another in a circle");
    double light_time;
    spkgeo_c(r->body, r->time, "J2000", r->centre, r->state, &light_time);
    return VN_OK;
}

static vn_status consult(vn_spice_request *r, vn_error *err)
{
    SpiceBoolean found = true;
    SpiceInt number = 0;
    switch (r->question) {
    case VN_SPICE_LOAD:
        break;
    case VN_SPICE_TEXT:
        gcpool_c(r->name, r->index, 1, sizeof r->text, &number, r->text, &found);
        found = found && number > 0;
        break;
    case VN_SPICE_VALUES:
        gdpool_c(r->name, r->index, 3, &number, r->state, &found);
        r->count = (size_t)number;
        break;
    case VN_SPICE_NAME:
        bodc2s_c(r->body, VN_SPICE_NAME_SIZE, r->text);
        break;
    case VN_SPICE_NUMBER:
        bods2c_c(r->name, &number, &found);
        r->body = number;
        break;
    case VN_SPICE_STATE:
        return find_state(r, err);
    case VN_SPICE_CENTRE:
        found = find_centre(r->body, r->time, &r->centre);
        break;
    default:
        return vn_spice_answer_frames(r, err);
    }
    return found ? VN_OK : vn_fail(err, VN_UNAVAILABLE, "the kernels do not know it");
}

static vn_status answer(const vn_kernel_list *kernels, vn_spice_request *r, vn_error *err)
{
    calls_left = UINT64_MAX;
    if (r->question == VN_SPICE_FORGET) {
        vn_spice_forget(kernels);
        return VN_OK;
    }
    if (r->name && !*r->name)
        return vn_fail(err, VN_UNAVAILABLE, "it has no name");
    erract_c("SET", 0, (char[]){"RETURN"});
    errdev_c("SET", 0, (char[]){"NULL"});
    trcoff_c();
    reset_c();
    VN_TRY(vn_spice_load(kernels, err));
    if (!r->take_span) /* listing takes as long as the files are */
        calls_left = MOST_CALLS;
    vn_status status = consult(r, err);
    VN_TRY(vn_spice_take_error(err));
    return status;
}

static vn_status answer_or_jump_back(const vn_kernel_list *kernels, vn_spice_request *request,
                                     vn_error *err)
{
    if (setjmp(way_back) == 0)
        return answer(kernels, request, err);
    vn_spice_forget(NULL);
    return vn_fail(err, VN_BAD_FILE, "a kernel is so damaged that SPICE gave up");
}

static vn_status ask(const vn_kernel_list *kernels, vn_spice_request *request, vn_error *err)
{
    if (!has_lock)
        return vn_fail_memory(err);
    vn_monitor_enter(&lock);
    is_asking = true;
    vn_status status = answer_or_jump_back(kernels, request, err);
    is_asking = false;
    vn_monitor_leave(&lock);
    return status;
}

VN_API extern const vn_spice_module vn_spice;
const vn_spice_module vn_spice = {ask};
