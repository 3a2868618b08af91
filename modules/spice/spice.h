/* The module that holds CSPICE, which vernier::io loads when it first meets a kernel.

   CSPICE has one set of kernels for a whole process. So each request brings the kernels that it is
   about. Requests take turns, and CSPICE is loaded afresh unless its kernels begin that list. */
#ifndef VN_SPICE_SPICE_H
#define VN_SPICE_SPICE_H

#include "base/error.h"

enum {
    VN_SPICE_NAME_SIZE = 40,
    VN_SPICE_TEXT_SIZE = 256,
    VN_SPICE_MOST_CORNERS = 32,
    VN_SPICE_MOST_KERNELS = 5000
};

typedef struct {
    char *path;
    uint64_t identity; /* a hash of the path */
    bool is_binary;
} vn_kernel_file;

typedef struct {
    void *owner;
    /* In rising order of priority; NULL past the last. It is asked for 0, 1, 2 and so on. */
    const vn_kernel_file *(*file)(void *owner, size_t index);
} vn_kernel_list;

typedef enum {
    VN_SPICE_FORGET,         /* the listed files may have changed, and are not loaded now */
    VN_SPICE_LOAD,           /* only loads them */
    VN_SPICE_TEXT,           /* `name` and `index` give `text`, from the kernel pool */
    VN_SPICE_VALUES,         /* the same for up to three numbers, in `state` */
    VN_SPICE_NAME,           /* `body` gives `text` */
    VN_SPICE_NUMBER,         /* `name` gives `body` */
    VN_SPICE_STATE,          /* `body`, `centre` and `time` give `state` */
    VN_SPICE_CENTRE,         /* `body` and `time` give the `centre` of its segment */
    VN_SPICE_BODY_AXES,      /* `body` and `time` give `axes` */
    VN_SPICE_FRAME_AXES,     /* `frame` and `time` give `axes` */
    VN_SPICE_ATTITUDE_SPANS, /* `body` gives calls of `take_span` */
    VN_SPICE_VIEW            /* `name` and `time` give `body`, `axes`, `boresight` and `corners` */
} vn_spice_question;

/* Kilometres, and seconds of TDB from J2000, in the frame J2000. */
typedef struct {
    vn_spice_question question;
    const char *name;
    int body, centre, frame, index;
    double time;
    /* Unless it is NULL, it is also told what is covered when axes fall in a gap. */
    void (*take_span)(void *user, double from, double to);
    void *user;

    char text[VN_SPICE_TEXT_SIZE];
    double state[6], axes[3][3];
    double boresight[3], corners[VN_SPICE_MOST_CORNERS][3]; /* before `axes` turn them */
    size_t count;                                           /* of values or corners */
} vn_spice_request;

typedef struct {
    /* VN_UNAVAILABLE: the kernels do not hold the answer. VN_OUT_OF_RANGE: they hold those axes,
       but not at that time. Any thread may call it. */
    vn_status (*ask)(const vn_kernel_list *kernels, vn_spice_request *request, vn_error *err);
} vn_spice_module;

#endif
