// The side panel's sections below the tree: the selection or the measurement, clipping, points,
// deviation and saving.
#include "panels.hpp"

#include <algorithm>
#include <cmath>

static std::string metres(double value)
{
    return std::fabs(value) < 1e9 ? formatted("%.4f m", value) : formatted("%.9g m", value);
}

static void show_object(viewer *v, vn_object object)
{
    auto info = sized<vn_object_info>();
    auto model = sized<vn_model_info>();
    if (vn_object_get_info(v->scene, object, &info, nullptr) ||
        vn_model_get_info(v->scene, info.model, &model, nullptr))
        return;
    field("Object", object_name(v, object));
    field("Model", model.format ? formatted("%s (%s)", model_name(v, info.model), model.format)
                                : model_name(v, info.model));
    if (model.crs)
        field("System", formatted("%.80s", model.crs));
    const vn_hit &clicked = *state_of(v).clicked;
    if (clicked.object.id == object.id) {
        field("Element",
              clicked.element_name ? clicked.element_name : std::to_string(clicked.element));
        char text[VN_FIXED_TEXT_SIZE];
        for (int axis = 0; axis < 3; axis++)
            field(formatted("%c", "XYZ"[axis]).c_str(),
                  vn_fixed_format(clicked.position.axis[axis], text));
    }
    show_properties(v, object);
}

static void show_selection(viewer *v)
{
    vn_tools_state tools = state_of(v);
    if (tools.selection_count == 1)
        show_object(v, tools.selection[0]);
    else if (tools.selection_count)
        ImGui::Text("%zu objects", static_cast<size_t>(tools.selection_count));
    else
        ImGui::TextDisabled("Click an object, or Shift+drag");
    ImGui::BeginDisabled(!tools.selection_count);
    if (ImGui::Button("Hide"))
        act(v, VN_ACTION_HIDE);
    ImGui::SameLine();
    if (ImGui::Button("Isolate"))
        act(v, VN_ACTION_ISOLATE);
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (ImGui::Button("Show all"))
        act(v, VN_ACTION_SHOW_ALL);
}

static void show_measurement(viewer *v)
{
    vn_tools_state tools = state_of(v);
    auto m = sized<vn_measurement>();
    if (vn_measure(tools.measured, tools.measured_count, &m, nullptr)) {
        ImGui::TextDisabled("Click %s point", tools.measured_count ? "the next" : "the first");
        return;
    }
    field("Distance", metres(m.distance));
    field("Horizontal", metres(m.horizontal));
    field("Rise", metres(m.rise));
    if (!std::isnan(m.grade))
        field("Grade", formatted("%.2f %%, bearing %.3f°", m.grade * 100, m.bearing));
    if (tools.measured_count < 3)
        return;
    field("Area", formatted("%.3f m²", m.area));
    field("In plan", formatted("%.3f m²", m.plan_area));
}

// Turns a section about the vertical. True if the user did.
static bool edit_bearing(double normal[3])
{
    float bearing = static_cast<float>(std::atan2(normal[0], normal[1]) / degree);
    double in_plan = std::hypot(normal[0], normal[1]);
    bool is_level = in_plan == 0;
    ImGui::BeginDisabled(is_level);
    ImGui::SetNextItemWidth(ImGui::GetFontSize() * 7.5F);
    bool turned =
        ImGui::SliderFloat("##bearing", &bearing, -180, 180, is_level ? "level" : "faces %.0f°");
    ImGui::EndDisabled();
    if (turned) {
        normal[0] = in_plan * std::sin(bearing * degree);
        normal[1] = in_plan * std::cos(bearing * degree);
    }
    return turned;
}

static void show_sections(viewer *v)
{
    vn_section sections[VN_MAX_SECTIONS];
    size_t count = vn_scene_get_sections(v->scene, sections);
    for (size_t i = 0; i < count; i++) {
        ImGui::PushID(static_cast<int>(i));
        bool changed = edit_bearing(sections[i].normal);
        ImGui::SameLine();
        if (ImGui::Button("Flip")) {
            for (double &component : sections[i].normal)
                component = -component;
            changed = true;
        }
        ImGui::SameLine();
        if (ImGui::Button("Remove")) {
            count--;
            sections[i] = sections[count];
            changed = true;
        }
        if (changed)
            succeeded(v, vn_scene_set_sections(v->scene, sections, count, &v->err));
        ImGui::PopID();
    }
}

static void show_clipping(viewer *v)
{
    for (int axis = 0; axis < 3; axis++) {
        if (ImGui::Button(formatted("Cut %c", "XYZ"[axis]).c_str()))
            act(v, static_cast<vn_action>(VN_ACTION_SECTION_X + axis));
        ImGui::SameLine();
    }
    vn_crop crop;
    bool cropped = vn_scene_get_crop(v->scene, &crop);
    if (ImGui::Checkbox("Crop", &cropped))
        act(v, VN_ACTION_TOGGLE_CROP);
    show_sections(v);
}

// A checkbox that is ticked while a flag of the style is off.
static void checkbox_against(viewer *v, const char *label, uint8_t *flag)
{
    bool on = !*flag;
    if (!ImGui::Checkbox(label, &on))
        return;
    *flag = !on;
    restyle(v);
}

static void show_look(viewer *v)
{
    checkbox_against(v, "Edges", &v->style.no_edges);
    ImGui::SameLine();
    checkbox_against(v, "Ambient occlusion", &v->style.no_ambient_occlusion);
    style_checkbox(v, "X-ray all but the selection", &v->style.xray);
    show_color_by(v);
}

static void show_points(viewer *v)
{
    int colors = static_cast<int>(v->style.point_colors);
    int size = static_cast<int>(v->style.point_size);
    bool recolored = ImGui::Combo("Colour", &colors, "Automatic\0RGB\0Class\0Intensity\0Height\0");
    bool resized = ImGui::SliderInt("Size", &size, 0, 12, size ? "%d px" : "from spacing",
                                    ImGuiSliderFlags_AlwaysClamp);
    if (recolored || resized) {
        v->style.point_colors = static_cast<uint32_t>(colors);
        v->style.point_size = size;
        restyle(v);
    }
}

std::vector<vn_model> list_scans(const viewer *v)
{
    std::vector<vn_model> scans;
    for (size_t i = 0; i < vn_scene_model_count(v->scene); i++) {
        vn_model model = vn_scene_model(v->scene, i);
        auto info = sized<vn_model_info>();
        vn_model_get_info(v->scene, model, &info, nullptr);
        if (info.has_points && !info.overlay && model.id != v->heat.map.id)
            scans.push_back(model);
    }
    return scans;
}

// The last of them, unless one is chosen.
static void choose_scan(interface &ui, const std::vector<vn_model> &scans)
{
    auto is_chosen = [&ui](vn_model scan) { return scan.id == ui.scan.id; };
    if (std::none_of(scans.begin(), scans.end(), is_chosen))
        ui.scan = scans.back();
}

void ask_for_heat_map(viewer *v)
{
    interface &ui = *v->interface;
    std::vector<vn_model> scans = list_scans(v);
    if (scans.empty()) {
        post_notice(v, "a heat map needs a scan and a surface", true);
        return;
    }
    choose_scan(ui, scans);
    show_heat_map(v, ui.scan, ui.tolerance, ui.vertical);
}

static void show_statistics(const vn_deviation_statistics &s)
{
    field("Points", formatted("%llu, %.1f %% within", static_cast<unsigned long long>(s.count),
                              s.within_tolerance * 100));
    field("Mean, RMS", formatted("%.4f, %.4f m", s.mean, s.rms));
    field("Range", formatted("%.4f to %.4f m", s.min, s.max));
}

static void show_deviation(viewer *v)
{
    interface &ui = *v->interface;
    std::vector<vn_model> scans = list_scans(v);
    if (scans.empty()) {
        ImGui::TextDisabled("It needs a scan and a surface");
        return;
    }
    choose_scan(ui, scans);
    if (ImGui::Button("Heat map"))
        ask_for_heat_map(v);
    ImGui::SameLine();
    if (ImGui::Button("Clear"))
        clear_heat_map(v);
    ImGui::SameLine();
    ImGui::Checkbox("Vertical", &ui.vertical);
    if (ImGui::BeginCombo("Scan", model_name(v, ui.scan))) {
        for (vn_model scan : scans)
            if (ImGui::Selectable(formatted("%.200s##%u", model_name(v, scan), scan.id).c_str()))
                ui.scan = scan;
        ImGui::EndCombo();
    }
    ImGui::InputDouble("Tolerance", &ui.tolerance, 0, 0, "%.4f m");
    if (v->heat.map.id)
        show_statistics(v->heat.statistics);
}

static void show_saving(viewer *v)
{
    ImGui::InputTextWithHint("File", "view-001.json", v->save_path, sizeof v->save_path);
    style_checkbox(v, "Hide handles", &v->style.no_gizmos);
}

void show_tools(viewer *v)
{
    ImGui::PushItemWidth(-ImGui::GetFontSize() * 4.5F);
    if (v->interface->wants_body_search)
        ImGui::SetNextItemOpen(true);
    if (v->has_bodies && ImGui::CollapsingHeader("Bodies", ImGuiTreeNodeFlags_DefaultOpen))
        show_bodies(v);
    // To ImGui the two headers are one, by what follows ###, so they open and close together.
    if (state_of(v).measuring) {
        if (ImGui::CollapsingHeader("Measurement###first", ImGuiTreeNodeFlags_DefaultOpen))
            show_measurement(v);
    } else if (ImGui::CollapsingHeader("Selection###first", ImGuiTreeNodeFlags_DefaultOpen)) {
        show_selection(v);
    }
    if (ImGui::CollapsingHeader("Sections"))
        show_clipping(v);
    if (ImGui::CollapsingHeader("Look"))
        show_look(v);
    if (ImGui::CollapsingHeader("Points"))
        show_points(v);
    if (ImGui::CollapsingHeader("Deviation"))
        show_deviation(v);
    if (v->interface->verified.is_new)
        ImGui::SetNextItemOpen(true);
    v->interface->verified.is_new = false;
    if (ImGui::CollapsingHeader("Verification"))
        show_findings(v);
    if (ImGui::CollapsingHeader("Volume and contours"))
        show_earthworks(v);
    if (ImGui::CollapsingHeader("Sun and time"))
        show_time(v);
    if (ImGui::CollapsingHeader("Saving"))
        show_saving(v);
    ImGui::PopItemWidth();
}
