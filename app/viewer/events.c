/* From SDL's events to the tools' pointer events and actions, and to the viewer's own keys. */
#include "viewer.h"

#include <math.h>

/* ---- The mouse ---- */

static void send_pointer(viewer *v, vn_pointer_event event)
{
    event.struct_size = sizeof event;
    event.pixel_ratio = v->window.scale;
    event.modifiers |= v->modifiers & SDL_KMOD_CTRL ? VN_MODIFIER_EXTEND : 0U;
    event.modifiers |= v->modifiers & SDL_KMOD_SHIFT ? VN_MODIFIER_RECTANGLE : 0U;
    event.modifiers |= v->modifiers & SDL_KMOD_ALT ? VN_MODIFIER_NO_SNAP : 0U;
    succeeded(v, vn_tools_pointer(v->tools, &event, &v->err));
}

/* SDL's coordinates are in points. The event gets the centre of the pixel there. */
static void send_pointer_at(viewer *v, float x, float y, vn_pointer_event event)
{
    float density = SDL_GetWindowPixelDensity(v->window.handle);
    SDL_FPoint pixel = {floorf(x * density) + 0.5F, floorf(y * density) + 0.5F};
    v->pointer_in_view = !interface_covers(v, pixel);
    event.x = (double)pixel.x - v->window.view.x;
    event.y = (double)pixel.y - v->window.view.y;
    event.covered = !v->pointer_in_view;
    send_pointer(v, event);
}

static void press_button(viewer *v, const SDL_MouseButtonEvent *press)
{
    vn_pointer_event event = {
        .kind = VN_POINTER_DOWN, .button = VN_BUTTON_LOOK, .clicks = press->clicks};
    if (press->button == SDL_BUTTON_LEFT)
        event.button = VN_BUTTON_PRIMARY;
    else if (press->button == SDL_BUTTON_RIGHT)
        event.button = VN_BUTTON_PAN;
    send_pointer_at(v, press->x, press->y, event);
    if (v->pointer_in_view)
        v->help = false;
}

static vn_status select_in(viewer *v, const vn_rect *rect, bool extend)
{
    vn_draw_options draw = viewer_draw_options(v);
    vn_pick *pick = NULL;
    const vn_object *objects = NULL;
    size_t count = 0;
    vn_status status = vn_pick_request(v->session->renderer, &draw, rect, &pick, &v->err);
    if (!status)
        status = vn_pick_objects(pick, &objects, &count, &v->err);
    if (!status)
        status = vn_tools_select(v->tools, objects, count, extend, &v->err);
    vn_pick_destroy(pick);
    return status;
}

static void release_button(viewer *v, const SDL_MouseButtonEvent *release)
{
    send_pointer_at(v, release->x, release->y, (vn_pointer_event){.kind = VN_POINTER_UP});
    vn_rect rect;
    bool extend;
    if (vn_tools_take_rectangle(v->tools, &rect, &extend))
        succeeded(v, select_in(v, &rect, extend));
}

static void spin_wheel(viewer *v, const SDL_MouseWheelEvent *wheel)
{
    vn_pointer_event event = {
        .kind = VN_POINTER_WHEEL, .notches = wheel->y, .seconds = (double)wheel->timestamp * 1e-9};
    send_pointer_at(v, wheel->mouse_x, wheel->mouse_y, event);
}

/* ---- Keys ---- */

/* A chord is a key code with these bits, which no key code of ours has. */
enum { CTRL = 1 << 28, SHIFT = 1 << 27 };

static const struct {
    SDL_Keycode chord;
    vn_action action;
} tool_keys[] = {{SDLK_F, VN_ACTION_FIT},
                 {SDLK_HOME, VN_ACTION_VIEW_3D},
                 {SDLK_0, VN_ACTION_VIEW_3D},
                 {SDLK_1, VN_ACTION_VIEW_TOP},
                 {SDLK_2, VN_ACTION_VIEW_SOUTH},
                 {SDLK_3, VN_ACTION_VIEW_EAST},
                 {SDLK_4, VN_ACTION_VIEW_NORTH},
                 {SDLK_5, VN_ACTION_VIEW_WEST},
                 {SDLK_O, VN_ACTION_TOGGLE_PROJECTION},
                 {SDLK_H, VN_ACTION_HIDE},
                 {SDLK_I, VN_ACTION_ISOLATE},
                 {SDLK_U, VN_ACTION_SHOW_ALL},
                 {SDLK_M, VN_ACTION_TOGGLE_MEASURING},
                 {SDLK_BACKSPACE, VN_ACTION_UNDO_POINT},
                 {SDLK_RETURN, VN_ACTION_FINISH_MEASUREMENT},
                 {SDLK_X, VN_ACTION_SECTION_X},
                 {SDLK_Y, VN_ACTION_SECTION_Y},
                 {SDLK_Z, VN_ACTION_SECTION_Z},
                 {SDLK_C, VN_ACTION_TOGGLE_CROP}};

static void escape(viewer *v)
{
    if (v->help)
        v->help = false;
    else if (work_name(v, NULL))
        cancel_work(v);
    else
        act(v, VN_ACTION_ESCAPE);
}

static void press_chord(viewer *v, SDL_Keycode chord)
{
    switch (chord) {
    case SDLK_SPACE:
        v->playing = !v->playing;
        break;
    case SDLK_COMMA:
    case SDLK_PERIOD:
        move_timeline(v, chord == SDLK_PERIOD ? VN_TIMELINE_NEXT : VN_TIMELINE_PREVIOUS, 0, 0);
        break;
    case SDLK_G:
        toggle_following(v);
        break;
    case SDLK_F | CTRL:
        ask_for_body(v);
        break;
    case SDLK_R:
        v->style.xray = !v->style.xray;
        restyle(v);
        break;
    case SDLK_ESCAPE:
        escape(v);
        break;
    case SDLK_F1:
    case SDLK_SLASH | SHIFT:
        v->help = !v->help;
        break;
    case SDLK_F12:
        save_screenshot(v);
        break;
    case SDLK_O | CTRL:
        choose_files(v);
        break;
    case SDLK_S | CTRL:
        save_view(v);
        break;
    case SDLK_H | CTRL:
        ask_for_heat_map(v);
        break;
    case SDLK_K | CTRL:
        start_verifying(v);
        break;
    case SDLK_N:
        go_to_next_finding(v);
        break;
    case SDLK_Q | CTRL:
        v->quit = true;
        break;
    default:
        for (size_t i = 0; i < SDL_arraysize(tool_keys); i++)
            if (tool_keys[i].chord == chord)
                act(v, tool_keys[i].action);
    }
}

static void handle_key(viewer *v, const SDL_KeyboardEvent *key)
{
    v->modifiers = key->mod;
    send_pointer(v, (vn_pointer_event){.kind = VN_POINTER_KEYS});
    bool ctrl = key->mod & SDL_KMOD_CTRL, shift = key->mod & SDL_KMOD_SHIFT;
    bool is_text = interface_is_typing() && !ctrl;
    if (key->down && !key->repeat && !is_text)
        press_chord(v, key->key | (ctrl ? CTRL : 0U) | (shift ? SHIFT : 0U));
}

bool fly_by_keys(viewer *v, double seconds)
{
    const bool *down = SDL_GetKeyboardState(NULL);
    int right = down[SDL_SCANCODE_D] - down[SDL_SCANCODE_A];
    int up = down[SDL_SCANCODE_E] - down[SDL_SCANCODE_Q];
    int forward = down[SDL_SCANCODE_W] - down[SDL_SCANCODE_S];
    bool keys_are_taken = interface_is_typing() || v->modifiers & SDL_KMOD_CTRL;
    if (keys_are_taken || (!right && !up && !forward))
        return false;
    double step = seconds * (v->modifiers & SDL_KMOD_SHIFT ? 3 : 0.8);
    double steps[] = {step * right, step * up, step * forward};
    return succeeded(v, vn_tools_fly(v->tools, steps, &v->err));
}

void handle_event(viewer *v, const SDL_Event *event)
{
    feed_interface(v, event);
    switch (event->type) {
    case SDL_EVENT_QUIT:
        v->quit = true;
        break;
    case SDL_EVENT_MOUSE_MOTION:
        send_pointer_at(v, event->motion.x, event->motion.y,
                        (vn_pointer_event){.kind = VN_POINTER_MOVE});
        break;
    case SDL_EVENT_MOUSE_BUTTON_DOWN:
        press_button(v, &event->button);
        break;
    case SDL_EVENT_MOUSE_BUTTON_UP:
        release_button(v, &event->button);
        break;
    case SDL_EVENT_MOUSE_WHEEL:
        spin_wheel(v, &event->wheel);
        break;
    case SDL_EVENT_WINDOW_MOUSE_LEAVE:
        v->pointer_in_view = false;
        send_pointer(v, (vn_pointer_event){.kind = VN_POINTER_LEAVE});
        break;
    case SDL_EVENT_KEY_UP:
    case SDL_EVENT_KEY_DOWN:
        handle_key(v, &event->key);
        break;
    case SDL_EVENT_DROP_FILE:
        load_later(v, event->drop.data);
        break;
    case SDL_EVENT_USER:
        if (event->user.code == EVENT_ERROR)
            post_notice(v, event->user.data1, true);
        else
            load_later(v, event->user.data1);
        SDL_free(event->user.data1);
        break;
    default:
        break;
    }
}
