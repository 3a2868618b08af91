/* What the module's files share. All of it runs while a request holds the lock. */
#ifndef VN_SPICE_PARTS_H
#define VN_SPICE_PARTS_H

#include "spice/spice.h"

#include <cspice/SpiceUsr.h>

/* ---- spice.c ---- */

/* Takes CSPICE's error, if it has one. */
vn_status vn_spice_take_error(vn_error *err);

/* ---- loading.c ---- */

/* A failure names the file. */
vn_status vn_spice_load(const vn_kernel_list *kernels, vn_error *err);
/* Has all loaded afresh next time: if one of these is loaded, or with NULL in any case. */
void vn_spice_forget(const vn_kernel_list *kernels);

/* ---- frames.c ---- */

/* After any change of kernels. */
void vn_spice_forget_frames(void);
/* The last four questions. */
vn_status vn_spice_answer_frames(vn_spice_request *request, vn_error *err);

#endif
