/* What the mouse and the keys do in the view. */
#include "viewer.h"

#include <math.h>

#define TURN_PER_PIXEL 0.006 /* radians */
enum { CLICK_PIXELS = 4, HANDLE_PIXELS = 11, SNAP_PIXELS = 10, SPIN_MS = 120 };

static float distance(SDL_FPoint a, SDL_FPoint b)
{
    return hypotf(a.x - b.x, a.y - b.y);
}

static void move_pointer(viewer *v, float x, float y)
{
    float density = SDL_GetWindowPixelDensity(v->window.handle);
    SDL_FPoint pixel = {floorf(x * density) + 0.5F, floorf(y * density) + 0.5F};
    v->pointer.at =
        (SDL_FPoint){pixel.x - (float)v->window.view.x, pixel.y - (float)v->window.view.y};
    v->pointer.inside = !interface_covers(v, pixel);
    v->pointer.stale = true;
}

void update_hover(viewer *v)
{
    pointer *p = &v->pointer;
    if (!p->stale && frame_of(v).epoch == v->drawn_epoch)
        return;
    p->stale = false;
    p->hover = (vn_hit){.struct_size = sizeof p->hover};
    if (p->inside && p->drag <= DRAG_UNDECIDED)
        vn_scene_pick(v->scene, p->at.x, p->at.y,
                      &VN_INIT(vn_pick_options, .point_size = v->style.point_size,
                               .snap_radius = v->measuring && !(v->modifiers & SDL_KMOD_ALT)
                                                  ? SNAP_PIXELS * v->window.scale
                                                  : 0),
                      &p->hover, NULL);
}

static bool grab_handle(viewer *v)
{
    handle handles[MAX_HANDLES];
    vn_eye_frame frame = frame_of(v);
    float best = HANDLE_PIXELS * v->window.scale;
    bool found = false;
    for (size_t i = list_handles(v, handles); i-- > 0;) {
        double pixel[3];
        float away = vn_eye_frame_project(&frame, &handles[i].at, pixel)
                         ? distance(v->pointer.at, (SDL_FPoint){(float)pixel[0], (float)pixel[1]})
                         : INFINITY;
        if (away <= best) {
            best = away;
            v->pointer.handle = i;
            found = true;
        }
    }
    return found;
}

static void press(viewer *v, const SDL_MouseButtonEvent *button)
{
    pointer *p = &v->pointer;
    move_pointer(v, button->x, button->y);
    if (!p->inside || p->drag)
        return;
    v->help = false;
    p->pressed = p->at;
    bool on_surface = point_under(v, p->at, &p->pivot);
    if (button->button != SDL_BUTTON_LEFT)
        p->drag = button->button == SDL_BUTTON_RIGHT ? DRAG_PAN : DRAG_LOOK;
    else if (grab_handle(v))
        p->drag = DRAG_HANDLE;
    else if (button->clicks == 2 && v->measuring)
        finish_measurement(v);
    else if (button->clicks == 2 && on_surface)
        focus(v, &p->pivot);
    else
        p->drag = DRAG_UNDECIDED;
    if (!on_surface && p->drag == DRAG_UNDECIDED) /* the sky turns about the middle of the view */
        point_under(v, (SDL_FPoint){(float)v->window.view.w / 2, (float)v->window.view.h / 2},
                    &p->pivot);
}

static void drag(viewer *v, const SDL_MouseMotionEvent *motion)
{
    pointer *p = &v->pointer;
    SDL_FPoint before = p->at;
    move_pointer(v, motion->x, motion->y);
    if (p->drag == DRAG_UNDECIDED && distance(p->at, p->pressed) > CLICK_PIXELS * v->window.scale)
        p->drag = v->modifiers & SDL_KMOD_SHIFT ? DRAG_SELECT : DRAG_ORBIT;
    SDL_FPoint by = {p->at.x - before.x, p->at.y - before.y};
    double rate = TURN_PER_PIXEL / v->window.scale;
    vn_pos eye = frame_of(v).eye;
    if (p->drag == DRAG_ORBIT)
        orbit(v, &p->pivot, -by.x * rate, -by.y * rate);
    else if (p->drag == DRAG_LOOK)
        orbit(v, &eye, -by.x * rate / 3, -by.y * rate / 3);
    else if (p->drag == DRAG_PAN)
        pan(v, &p->pivot, p->at);
    else if (p->drag == DRAG_HANDLE)
        drag_handle(v, p->handle, by);
}

static void release(viewer *v)
{
    pointer *p = &v->pointer;
    bool extend = v->modifiers & SDL_KMOD_CTRL;
    p->stale = true;
    if (p->drag == DRAG_SELECT) {
        select_rectangle(v, p->pressed, p->at, extend);
    } else if (p->drag == DRAG_UNDECIDED) {
        update_hover(v);
        if (v->measuring) {
            measure_to(v, &p->hover);
        } else {
            select_objects(v, &p->hover.object, p->hover.object.id != 0, extend);
            v->clicked = p->hover;
        }
    }
    p->drag = DRAG_NONE;
}

/* The anchor stays while the cursor does, so the way back in ends where the way out began.
   A wheel that keeps spinning goes ever faster. */
static void spin_wheel(viewer *v, const SDL_MouseWheelEvent *wheel)
{
    pointer *p = &v->pointer;
    move_pointer(v, wheel->mouse_x, wheel->mouse_y);
    if (!p->inside || wheel->y == 0)
        return;
    if (!p->wheel.on_surface || p->wheel.epoch != frame_of(v).epoch ||
        distance(p->at, p->wheel.at) > CLICK_PIXELS) {
        p->wheel.on_surface = point_under(v, p->at, &p->wheel.anchor);
        p->wheel.at = p->at;
    }
    uint64_t now = wheel->timestamp / 1000000;
    bool spinning = now - p->wheel.last_ms < SPIN_MS && p->wheel.pace * wheel->y > 0;
    double pace = spinning ? fmin(fabs(p->wheel.pace) * pow(1.12, fabsf(wheel->y)), 1) : 0.2;
    p->wheel.pace = copysign(pace, wheel->y);
    p->wheel.last_ms = now;
    zoom(v, &p->wheel.anchor, exp(-pace * wheel->y));
    p->wheel.epoch = frame_of(v).epoch;
}

static void escape(viewer *v)
{
    if (v->help)
        v->help = false;
    else if (loading_path(v, NULL))
        cancel_loading(v);
    else if (v->measured_count)
        finish_measurement(v);
    else if (v->measuring)
        v->measuring = false;
    else
        select_objects(v, NULL, 0, false);
}

static void press_key(viewer *v, SDL_Keycode key, SDL_Keymod held)
{
    enum { CTRL = 1 << 28, SHIFT = 1 << 27 };
    v->pointer.stale = true;
    /* clang-format off */
    switch (key | (held & SDL_KMOD_CTRL ? CTRL : 0U) | (held & SDL_KMOD_SHIFT ? SHIFT : 0U)) {
    case SDLK_F: fit(v, VIEW_KEEP); break;
    case SDLK_HOME: case SDLK_0: fit(v, VIEW_ANY); break;
    case SDLK_1: case SDLK_2: case SDLK_3: case SDLK_4: case SDLK_5: fit(v, VIEW_TOP + (int)(key - SDLK_1)); break;
    case SDLK_O: toggle_projection(v); break;
    case SDLK_H: hide_selection(v); break;
    case SDLK_I: isolate_selection(v); break;
    case SDLK_U: show_all(v); break;
    case SDLK_M: toggle_measuring(v); break;
    case SDLK_BACKSPACE: undo_measured_point(v); break;
    case SDLK_RETURN: finish_measurement(v); break;
    case SDLK_X: case SDLK_Y: case SDLK_Z: add_section(v, (int)(key - SDLK_X)); break;
    case SDLK_C: toggle_crop(v); break;
    case SDLK_SPACE: v->playing = !v->playing; break;
    case SDLK_ESCAPE: escape(v); break;
    case SDLK_F1: case SDLK_SLASH | SHIFT: v->help = !v->help; break;
    case SDLK_F12: save_screenshot(v); break;
    case SDLK_O | CTRL: choose_files(v); break;
    case SDLK_S | CTRL: save_view(v); break;
    case SDLK_Q | CTRL: v->quit = true; break;
    default: break;
    }
    /* clang-format on */
}

bool fly_by_keys(viewer *v, double seconds)
{
    const bool *down = SDL_GetKeyboardState(NULL);
    double pace = seconds * (v->modifiers & SDL_KMOD_SHIFT ? 3 : 0.8);
    double steps[] = {pace * (down[SDL_SCANCODE_D] - down[SDL_SCANCODE_A]),
                      pace * (down[SDL_SCANCODE_E] - down[SDL_SCANCODE_Q]),
                      pace * (down[SDL_SCANCODE_W] - down[SDL_SCANCODE_S])};
    if (interface_is_typing() || v->modifiers & SDL_KMOD_CTRL ||
        (steps[0] == 0 && steps[1] == 0 && steps[2] == 0))
        return false;
    fly(v, steps);
    return true;
}

void handle_event(viewer *v, const SDL_Event *event)
{
    feed_interface(v, event);
    switch (event->type) {
    case SDL_EVENT_QUIT:
        v->quit = true;
        break;
    case SDL_EVENT_MOUSE_MOTION:
        drag(v, &event->motion);
        break;
    case SDL_EVENT_MOUSE_BUTTON_DOWN:
        press(v, &event->button);
        break;
    case SDL_EVENT_MOUSE_BUTTON_UP:
        release(v);
        break;
    case SDL_EVENT_MOUSE_WHEEL:
        spin_wheel(v, &event->wheel);
        break;
    case SDL_EVENT_WINDOW_MOUSE_LEAVE:
        v->pointer.inside = false;
        v->pointer.stale = true;
        break;
    case SDL_EVENT_KEY_UP:
    case SDL_EVENT_KEY_DOWN:
        v->modifiers = event->key.mod;
        if (event->key.down && !event->key.repeat &&
            (!interface_is_typing() || event->key.mod & SDL_KMOD_CTRL))
            press_key(v, event->key.key, event->key.mod);
        break;
    case SDL_EVENT_DROP_FILE:
        load_later(v, event->drop.data);
        break;
    case SDL_EVENT_USER: /* from the file dialog: a path, or why there is none */
        if (event->user.code)
            post_notice(v, event->user.data1, true);
        else
            load_later(v, event->user.data1);
        SDL_free(event->user.data1);
        break;
    default:
        break;
    }
}
