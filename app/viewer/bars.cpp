// The toolbar, the status line, notices and help.
#include "panels.hpp"

// A button of the toolbar. True when it is pressed.
static bool tool(const char *label, const char *tip, bool active = false)
{
    ImGui::PushStyleColor(ImGuiCol_Button,
                          ImGui::GetColorU32(active ? ImGuiCol_ButtonActive : ImGuiCol_Button));
    bool pressed = ImGui::Button(label);
    ImGui::PopStyleColor();
    ImGui::SetItemTooltip("%s", tip);
    ImGui::SameLine(0, ImGui::GetFontSize() / 4);
    return pressed;
}

static void gap()
{
    ImGui::SameLine(0, ImGui::GetFontSize());
}

void show_toolbar(viewer *v)
{
    if (tool("Open", "Add files, or open a scene file (Ctrl+O)"))
        choose_files(v);
    if (tool("Save", "Save the view as a scene file (Ctrl+S)"))
        save_view(v);
    if (tool("Screenshot", "Save the view as a PNG (F12)"))
        save_screenshot(v);
    ImGui::SameLine(static_cast<float>(v->window.view.x));
    if (tool("Fit", "Fit the selected object, or everything (F)"))
        act(v, VN_ACTION_FIT);
    const char *sides[] = {"3D", "Top", "South", "East", "North", "West"};
    for (int side = 0; side < 6; side++)
        if (tool(sides[side], formatted("Fit everything from that side (%d)", side).c_str()))
            act(v, static_cast<vn_action>(VN_ACTION_VIEW_3D + side));
    gap();
    if (tool("Ortho", "Orthographic or perspective (O)", frame_of(v).orthographic))
        act(v, VN_ACTION_TOGGLE_PROJECTION);
    if (tool("Measure", "Click points to measure between them (M)", state_of(v).measuring))
        act(v, VN_ACTION_TOGGLE_MEASURING);
    gap();
    if (tool("Help", "Mouse and keys (F1)", v->help))
        v->help = !v->help;
}

void show_status(viewer *v)
{
    ImGui::SetCursorPosY((ImGui::GetWindowHeight() - ImGui::GetFontSize()) / 2);
    ImGui::PushClipRect({0, 0}, {static_cast<float>(v->window.view.x), FLT_MAX}, true);
    ImGui::TextDisabled("%s", v->refining ? "Reading the points in view" : v->status);
    ImGui::PopClipRect();
    const vn_hit &hit = *state_of(v).hover;
    if (!hit.object.id)
        return;
    ImGui::SameLine(static_cast<float>(v->window.view.x));
    for (int axis = 0; axis < 3; axis++) {
        ImGui::TextDisabled("%c", "XYZ"[axis]);
        ImGui::SameLine();
        ImGui::TextUnformatted(coordinate_text(hit.position.axis[axis]).c_str());
        gap();
    }
    ImGui::TextDisabled("%s, %s away", object_name(v, hit.object),
                        distance_text(hit.distance).c_str());
}

// At a share of the view's width and height. With a `width` of 0 it fits what it holds.
static void begin_floating(viewer *v, const char *name, ImVec2 share, float width)
{
    SDL_FRect view;
    SDL_RectToFRect(&v->window.view, &view);
    float margin = ImGui::GetFontSize() * 0.6F;
    ImGui::SetNextWindowPos({view.x + margin + (view.w - 2 * margin) * share.x,
                             view.y + margin + (view.h - 2 * margin) * share.y},
                            0, share);
    ImGui::SetNextWindowSize({SDL_min(width, view.w - 2 * margin), 0});
    ImGui::SetNextWindowBgAlpha(0.94F);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, margin / 2);
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleVar();
    ImVec2 corner = ImGui::GetWindowPos(), size = ImGui::GetWindowSize();
    v->interface->floating.push_back({corner.x, corner.y, size.x, size.y});
}

void show_notices(viewer *v)
{
    viewer_session *session = v->session;
    float fraction = 0;
    const char *loading = work_name(v, &fraction);
    if (!loading && !session->notice_count)
        return;
    begin_floating(v, "notices", {0, 0}, ImGui::GetFontSize() * 28);
    if (loading) {
        if (ImGui::Button("Cancel"))
            cancel_work(v);
        ImGui::SameLine();
        ImGui::ProgressBar(fraction, {-1, 0}, loading);
    }
    for (size_t i = 0; i < session->notice_count; i++) {
        const viewer_notice &notice = session->notices[i];
        ImGui::PushStyleColor(ImGuiCol_Text,
                              notice.is_error ? IM_COL32(255, 128, 118, 255) : amber);
        ImGui::TextWrapped("%s", notice.text);
        ImGui::PopStyleColor();
    }
    if (session->notice_count && ImGui::Button("Dismiss"))
        session->notice_count = 0;
    ImGui::End();
}

void show_help(viewer *v)
{
    static const char *const lines[][2] = {
        {"Drag", "Orbit about the point under the cursor"},
        {"Right drag, middle drag", "Pan, look around"},
        {"Wheel", "Zoom to the cursor; keep spinning to go faster"},
        {"W A S D, Q E", "Fly, faster with Shift"},
        {"Double click", "Focus"},
        {"F, 0 to 5, O", "Fit, standard views, orthographic"},
        {"Click, Shift+drag", "Select; Ctrl adds"},
        {"H, I, U, R", "Hide, isolate, show all, x-ray"},
        {"M", "Measure; Alt stops snapping, Backspace undoes, Enter ends"},
        {"X Y Z, C", "Add a section, crop; then drag the handles"},
        {"Ctrl+K, N", "Verify the design by the scans; go to the next finding"},
        {"Ctrl+H", "Heat map of a scan against the visible surfaces"},
        {"Space, comma, full stop", "Run or stop time; the previous and the next event"},
        {"Ctrl+F, G", "Find a body; follow it, or let it go"},
        {"Ctrl+O, Ctrl+S, F12", "Open, save the view, screenshot"},
        {"F1, Esc, Ctrl+Q", "Help, cancel, quit"}};
    if (!v->help)
        return;
    begin_floating(v, "help", {0.5F, 0.5F}, 0);
    for (const auto &line : lines) {
        ImGui::TextColored(ImColor(accent), "%s", line[0]);
        ImGui::SameLine(ImGui::GetFontSize() * 10.5F);
        ImGui::TextUnformatted(line[1]);
    }
    ImGui::End();
}
