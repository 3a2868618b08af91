// The timeline under the view: the clock's controls, and the bar that the library's tools describe.
#include "panels.hpp"

#include <cmath>

namespace
{
constexpr ImU32 groove = IM_COL32(16, 19, 24, 255), covered = IM_COL32(36, 99, 173, 255),
                turning = IM_COL32(112, 205, 110, 255), shadow = IM_COL32(176, 140, 255, 255),
                dim = IM_COL32(140, 149, 163, 255), white = IM_COL32(240, 243, 247, 255);

struct bar {
    ImDrawList *list;
    ImVec2 corner, size;
    float unit; // pixels for each unscaled one

    // `down` is a share of the height.
    ImVec2 at(double place, float down) const
    {
        return {std::round(corner.x + static_cast<float>(place) * size.x),
                corner.y + down * size.y};
    }

    void band(const vn_timeline_mark &mark, float top, float bottom, ImU32 color) const
    {
        ImVec2 from = at(mark.from, top), to = at(mark.to, bottom);
        list->AddRectFilled(from, {SDL_max(to.x, from.x + 2 * unit), to.y}, color);
    }
};
} // namespace

vn_timeline timeline_of(viewer *v, uint32_t most_ticks)
{
    auto timeline = sized<vn_timeline>();
    timeline.notice = "";
    succeeded(v, vn_tools_get_timeline(v->tools, most_ticks, &timeline, &v->err));
    return timeline;
}

static void draw_mark(const bar &b, const vn_timeline_mark &mark)
{
    switch (mark.kind) {
    case VN_MARK_TICK:
        b.list->AddLine(b.at(mark.peak, 0.5F), b.at(mark.peak, 1), dim);
        b.list->AddText(nullptr, ImGui::GetFontSize() * 0.85F,
                        {b.at(mark.peak, 0).x + 4 * b.unit, b.at(0, 0.56F).y}, dim, mark.text);
        break;
    case VN_MARK_COVERED:
        b.band(mark, 0.12F, 0.42F, covered);
        break;
    case VN_MARK_ATTITUDE:
        b.band(mark, 0.42F, 0.5F, turning);
        break;
    case VN_MARK_ECLIPSE:
        b.band(mark, 0.12F, 0.42F, shadow);
        break;
    default:
        b.list->AddNgonFilled(b.at(mark.peak, 0.27F), 7 * b.unit, groove, 4);
        b.list->AddNgonFilled(b.at(mark.peak, 0.27F), 5.5F * b.unit, amber, 4);
    }
}

// Events are in the bar's upper half, and the lower one always scrubs.
static const vn_timeline_mark *event_under(const bar &b, const vn_timeline &timeline,
                                           ImVec2 pointer)
{
    const vn_timeline_mark *nearest = nullptr;
    float least = 7 * b.unit;
    for (size_t i = 0; pointer.y < b.at(0, 0.5F).y && i < timeline.mark_count; i++) {
        const vn_timeline_mark &mark = timeline.marks[i];
        float distance = std::fabs(pointer.x - b.at(mark.peak, 0).x);
        if (pointer.x >= b.at(mark.from, 0).x && pointer.x <= b.at(mark.to, 0).x)
            distance = SDL_min(distance, 6 * b.unit);
        if (mark.kind >= VN_MARK_CLOSEST && distance < least) {
            least = distance;
            nearest = &mark;
        }
    }
    return nearest;
}

// The bar is ImGui's last item.
static void follow_pointer(viewer *v, const bar &b, const vn_timeline &timeline)
{
    const ImGuiIO &io = ImGui::GetIO();
    double place = static_cast<double>((io.MousePos.x - b.corner.x) / b.size.x);
    bool is_hovered = ImGui::IsItemHovered();
    const vn_timeline_mark *event = is_hovered ? event_under(b, timeline, io.MousePos) : nullptr;
    char text[VN_TIME_TEXT_SIZE];
    if (event && !ImGui::IsItemActive())
        ImGui::SetTooltip("%s\n%.19s UTC", event->text, vn_time_format(event->time, true, text));
    // The last move of a quick drag comes in the same frame as its end.
    auto is_dragged_with = [&io](ImGuiMouseButton button) {
        bool is_held = ImGui::IsItemActive() && ImGui::IsMouseDown(button);
        bool has_ended = ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(button);
        return (is_held || has_ended) && io.MouseDelta.x != 0;
    };
    bool has_left_click = std::fabs(io.MousePos.x - io.MouseClickedPos[0].x) > 3 * b.unit;
    if (ImGui::IsItemClicked() && event)
        set_time(v, event->time);
    else if (ImGui::IsItemClicked() || (has_left_click && is_dragged_with(ImGuiMouseButton_Left)))
        move_timeline(v, VN_TIMELINE_SCRUB, place, 0);
    else if (is_dragged_with(ImGuiMouseButton_Right))
        move_timeline(v, VN_TIMELINE_PAN, 0, static_cast<double>(-io.MouseDelta.x / b.size.x));
    else if (is_hovered && io.MouseWheel != 0)
        move_timeline(v, VN_TIMELINE_ZOOM, place,
                      std::pow(0.7, static_cast<double>(io.MouseWheel)));
}

static void show_bar(viewer *v)
{
    bar b = {ImGui::GetWindowDrawList(), ImGui::GetCursorScreenPos(),
             ImGui::GetContentRegionAvail(), v->window.scale};
    if (b.size.x < 1 || b.size.y < 1)
        return;
    vn_timeline timeline = timeline_of(v, static_cast<uint32_t>(b.size.x / (100 * b.unit)));
    ImGui::InvisibleButton("bar", b.size,
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight);
    b.list->AddRectFilled(b.at(0, 0.04F), b.at(1, 0.5F), groove, 3 * b.unit);
    for (uint64_t kind :
         {VN_MARK_TICK, VN_MARK_COVERED, VN_MARK_ATTITUDE, VN_MARK_ECLIPSE, VN_MARK_CLOSEST})
        for (size_t i = 0; i < timeline.mark_count; i++)
            if (timeline.marks[i].kind == kind)
                draw_mark(b, timeline.marks[i]);
    if (timeline.now > -1e-6 && timeline.now < 1 + 1e-6)
        b.list->AddLine(b.at(timeline.now, 0), b.at(timeline.now, 0.6F), white, 2 * b.unit);
    follow_pointer(v, b, timeline);
}

static bool button(const char *label, const char *tip)
{
    bool pressed = ImGui::Button(label);
    ImGui::SetItemTooltip("%s", tip);
    ImGui::SameLine();
    return pressed;
}

static void show_caption(viewer *v)
{
    vn_timeline timeline = timeline_of(v, 0);
    if (*timeline.notice) {
        ImGui::TextColored(ImColor(amber), "%s", timeline.notice);
        ImGui::SetItemTooltip("%s", timeline.notice);
    } else if (timeline.subject.id) {
        ImGui::TextDisabled("%s%s", object_name(v, timeline.subject),
                            timeline.is_too_long ? ": zoom the bar in to see all events" : "");
    }
}

void show_timeline(viewer *v)
{
    if (button("<", "Go to the previous event (,)"))
        move_timeline(v, VN_TIMELINE_PREVIOUS, 0, 0);
    if (ImGui::Button(v->playing ? "Stop" : "Run", {ImGui::GetFontSize() * 3, 0}))
        v->playing = !v->playing;
    ImGui::SameLine();
    if (button(">", "Go to the next event (.)"))
        move_timeline(v, VN_TIMELINE_NEXT, 0, 0);
    ImGui::SetNextItemWidth(ImGui::GetFontSize() * 7);
    show_speed(v, "##speed");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(ImGui::GetFontSize() * 11);
    show_clock(v, "##clock");
    ImGui::SameLine();
    if (button("Now", "Go to the present"))
        go_to_now(v);
    if (button("All", "Fit the bar to the coverage. The wheel zooms it, and a right drag pans"))
        move_timeline(v, VN_TIMELINE_FIT, 0, 0);
    show_caption(v);
    show_bar(v);
}
