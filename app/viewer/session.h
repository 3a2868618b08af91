/* What a program hands to the viewer, and what it gets back when the window closes. The viewer
   knows nothing of the command line: the program gives it an empty scene, and says how to read its
   own inputs and the files that come later. */
#ifndef VIEWER_SESSION_H
#define VIEWER_SESSION_H

#include <vernier/render.h>

VN_BEGIN_DECLS

enum { VIEWER_MAX_NOTICES = 4 };

typedef struct {
    vn_scene *scene;
    double true_sun[3]; /* toward the sun over a georeferenced site; zero: not known */
} viewer_scene;

/* A warning or an error on show in the window. */
typedef struct {
    char text[sizeof(vn_error)];
    bool is_error;
} viewer_notice;

typedef struct {
    /* The program destroys these four. It sets the first, and when other scenes take its place, the
       viewer destroys it and leaves their last here. The viewer makes the others. */
    viewer_scene shown;
    vn_renderer *renderer;
    vn_device *device;
    vn_scene *failed_scene; /* with the warnings of inputs that could not be read; or NULL */

    bool software;           /* the device is to be the software one */
    const char *inputs_name; /* for the progress bar */
    const char *only_input;  /* NULL if there are several, or none */
    const char *save_path;   /* where every save goes; NULL: to the scene file that is open */

    /* Reads one file, or for NULL the program's inputs, into a new scene. The viewer takes that
       even after a failure, and continues any loading. The inputs and a scene file replace the
       scene on show, so for them it also poses the camera. It runs on a thread of its own. */
    vn_status (*read_file)(void *user, const char *path, bool replaces_scene, vn_progress progress,
                           viewer_scene *out, vn_error *err);
    /* Puts a message of the library in the program's own words. */
    void (*reword)(const char *message, char *text, size_t size);
    void *user;

    /* The viewer fills these. The selection is the scene's highlighted objects. */
    uint64_t frames;
    viewer_notice notices[VIEWER_MAX_NOTICES];
    size_t notice_count;
} viewer_session;

/* Connects to the desktop, so that a program can fail before it loads anything. It returns NULL, or
   why there is no display. Disconnect in either case. */
const char *viewer_connect(void);
void viewer_disconnect(void);
/* Opens the window, and returns when the user closes it. It fails if the inputs do: at once, or if
   some of them were already on show, when it is closed. */
vn_status viewer_run(viewer_session *session, vn_error *err);

VN_END_DECLS
#endif
