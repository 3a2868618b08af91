/* Saving the view and screenshots, and the file dialog. */
#include "viewer.h"

#include <stdio.h>
#include <string.h>

/* The first of STEM-001.EXTENSION, STEM-002.EXTENSION and so on that no file has. */
static void choose_free_name(char path[PATH_MAX], const char *stem, const char *extension)
{
    for (unsigned number = 1;; number++) {
        snprintf(path, PATH_MAX, "%s-%03u.%s", stem, number, extension);
        if (!SDL_GetPathInfo(path, NULL))
            return;
    }
}

static void report_saving(viewer *v, vn_status status, const char *path)
{
    if (succeeded(v, status))
        snprintf(v->status, sizeof v->status, "Saved %s", path);
}

static vn_status write_scene_file(viewer *v, const char *path)
{
    const char *dot = strrchr(path, '.');
    if (!dot || SDL_strcasecmp(dot, ".json") != 0)
        return set_error(&v->err, VN_BAD_ARGUMENT, "%s: a scene file's name ends in .json", path);
    if (vn_scene_uses_file(v->scene, path))
        return set_error(&v->err, VN_BAD_ARGUMENT, "%s: saving would overwrite an input", path);
    return vn_scene_save(v->scene, path, &v->err);
}

void save_view(viewer *v)
{
    if (awaits_inputs(v)) { /* an empty scene must not replace the file that is being read */
        post_notice(v, "there is nothing to save until the inputs are read", true);
        return;
    }
    if (!*v->save_path)
        choose_free_name(v->save_path, "view", "json");
    report_saving(v, write_scene_file(v, v->save_path), v->save_path);
}

/* It draws the scene anew, with all of its detail and without the panels' marks. */
static vn_status write_screenshot(viewer *v, const char *path)
{
    vn_eye_frame frame = frame_of(v);
    size_t size = (size_t)frame.width * frame.height * 4;
    uint8_t *pixels = SDL_malloc(size);
    if (!pixels)
        return set_error(&v->err, VN_OUT_OF_MEMORY, "not enough memory");
    vn_draw_options draw = viewer_draw_options(v);
    vn_refine_options refine = VN_INIT(vn_refine_options, .full_detail = v->style.full_detail);
    vn_status status = vn_scene_refine(v->scene, &refine, &v->err);
    if (!status)
        status = vn_renderer_draw(v->session->renderer, &draw, &v->err);
    if (!status)
        status = vn_renderer_read(v->session->renderer, pixels, size, &v->err);
    if (!status)
        status = vn_write_png(path, frame.width, frame.height, pixels, &v->err);
    SDL_free(pixels);
    return status;
}

void save_screenshot(viewer *v)
{
    char path[PATH_MAX];
    choose_free_name(path, "vernier", "png");
    report_saving(v, write_screenshot(v, path), path);
}

static void send_text(int code, const char *text)
{
    SDL_Event event = {.user = {.type = SDL_EVENT_USER, .code = code, .data1 = SDL_strdup(text)}};
    if (!event.user.data1)
        return;
    if (!SDL_PushEvent(&event)) /* NOLINT(clang-analyzer-unix.Malloc): the event owns it */
        SDL_free(event.user.data1);
}

/* It may run on any thread, so it only sends events to the main loop. */
static void on_chosen(void *user, const char *const *paths, int filter)
{
    if (!paths) {
        send_text(EVENT_ERROR,
                  "This desktop has no file dialog. Drop files on the window instead.");
        return;
    }
    for (; *paths; paths++)
        send_text(EVENT_OPEN_FILE, *paths);
}

void choose_files(viewer *v)
{
    SDL_ShowOpenFileDialog(on_chosen, NULL, v->window.handle, NULL, 0, NULL, true);
}
