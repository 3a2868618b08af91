// The side panel's section on bodies: finding one, its state, and following it.
#include "panels.hpp"

// It is not selected, which would tint it.
static void choose_body(viewer *v, vn_object body)
{
    if (succeeded(v, vn_tools_select(v->tools, nullptr, 0, false, &v->err)))
        go_to(v, {0}, body);
    *v->interface->body_search = '\0';
}

// The search is made only when its text changes, since a catalogue can be long.
static void show_search(viewer *v)
{
    interface &ui = *v->interface;
    ImGui::SetNextItemWidth(-1);
    if (ui.wants_body_search)
        ImGui::SetKeyboardFocusHere();
    ui.wants_body_search = false;
    bool entered =
        ImGui::InputTextWithHint("##body", "Find a body by name or number", ui.body_search,
                                 sizeof ui.body_search, ImGuiInputTextFlags_EnterReturnsTrue);
    if (entered || ImGui::IsItemEdited())
        ui.body_matches = vn_scene_search_bodies(v->scene, ui.body_search, ui.found_bodies,
                                                 SDL_arraysize(ui.found_bodies));
    if (!*ui.body_search)
        return;
    size_t listed = SDL_min(ui.body_matches, SDL_arraysize(ui.found_bodies));
    for (size_t i = 0; i < listed; i++) {
        vn_object body = ui.found_bodies[i];
        if (ImGui::Selectable(formatted("%.200s##%u", object_name(v, body), body.id).c_str()) ||
            (entered && i == 0))
            choose_body(v, body);
    }
    if (!listed)
        ImGui::TextDisabled("No body matches");
    else if (ui.body_matches > listed)
        ImGui::TextDisabled("and %zu more", ui.body_matches - listed);
    ImGui::Separator();
}

static void follow(viewer *v, vn_object body, vn_following how)
{
    succeeded(v, vn_tools_follow(v->tools, body, how, &v->err));
}

void toggle_following(viewer *v)
{
    vn_timeline timeline = timeline_of(v, 0);
    if (timeline.subject.id)
        follow(v, timeline.subject,
               timeline.followed.id == timeline.subject.id ? VN_FOLLOW_NOTHING : VN_FOLLOW_PLACE);
}

void ask_for_body(viewer *v)
{
    v->interface->wants_body_search = v->has_bodies;
}

static void show_instruments(viewer *v, vn_object craft)
{
    auto ride = sized<vn_ride>();
    vn_scene_get_ride(v->scene, &ride);
    for (size_t i = 0; vn_body_instrument(v->scene, craft, i); i++) {
        const char *name = vn_body_instrument(v->scene, craft, i);
        bool looks = ride.instrument && SDL_strcasecmp(ride.instrument, name) == 0;
        if (!ImGui::Checkbox(formatted("Look through %s##%zu", name, i).c_str(), &looks))
            continue;
        if (looks)
            succeeded(v, vn_tools_look_through(v->tools, craft, i, &v->err));
        else
            follow(v, craft, VN_FOLLOW_PLACE);
        return;
    }
}

void show_bodies(viewer *v)
{
    show_search(v);
    vn_timeline timeline = timeline_of(v, 0);
    if (!timeline.subject.id)
        return;
    ImGui::TextColored(ImColor(accent), "%s", object_name(v, timeline.subject));
    for (size_t i = 0; i < timeline.figure_count; i++)
        field(timeline.figures[i].name, timeline.figures[i].value);
    if (!timeline.figure_count && *timeline.notice)
        ImGui::TextWrapped("%s", timeline.notice);
    bool follows = timeline.followed.id == timeline.subject.id;
    bool turns = follows && timeline.following == VN_FOLLOW_ATTITUDE;
    if (ImGui::Checkbox("Follow", &follows))
        toggle_following(v);
    ImGui::SameLine();
    if (ImGui::Checkbox("Turn with it", &turns))
        follow(v, timeline.subject, turns ? VN_FOLLOW_ATTITUDE : VN_FOLLOW_PLACE);
    show_instruments(v, timeline.subject);
}
