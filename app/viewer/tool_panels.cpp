// The side panel's sections below the tree.
#include "panels.hpp"

#include <cmath>

constexpr double degree = M_PI / 180;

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
    if (v->clicked.object.id == object.id) {
        field("Element", v->clicked.element_name ? v->clicked.element_name
                                                 : std::to_string(v->clicked.element));
        char text[VN_FIXED_TEXT_SIZE];
        for (int axis = 0; axis < 3; axis++)
            field(formatted("%c", "XYZ"[axis]).c_str(),
                  vn_fixed_format(v->clicked.position.axis[axis], text));
    }
    const char *name = nullptr, *value = nullptr;
    for (size_t i = 0; (name = vn_object_property(v->scene, object, i, &value)); i++)
        field(name, value);
}

static void show_selection(viewer *v)
{
    if (v->selection_count == 1)
        show_object(v, v->selection[0]);
    else if (v->selection_count)
        ImGui::Text("%zu objects", v->selection_count);
    else
        ImGui::TextDisabled("Click an object, or Shift+drag");
    ImGui::BeginDisabled(!v->selection_count);
    if (ImGui::Button("Hide"))
        hide_selection(v);
    ImGui::SameLine();
    if (ImGui::Button("Isolate"))
        isolate_selection(v);
    ImGui::EndDisabled();
    ImGui::SameLine();
    if (ImGui::Button("Show all"))
        show_all(v);
}

static void show_measurement(viewer *v)
{
    auto m = sized<vn_measurement>();
    if (vn_measure(v->measured, v->measured_count, &m, nullptr)) {
        ImGui::TextDisabled("Click %s point", v->measured_count ? "the next" : "the first");
        return;
    }
    field("Distance", metres(m.distance));
    field("Horizontal", metres(m.horizontal));
    field("Rise", metres(m.rise));
    if (!std::isnan(m.grade))
        field("Grade", formatted("%.2f %%, bearing %.3f°", m.grade * 100, m.bearing));
    if (v->measured_count < 3)
        return;
    field("Area", formatted("%.3f m²", m.area));
    field("In plan", formatted("%.3f m²", m.plan_area));
}

static void show_clipping(viewer *v)
{
    for (int axis = 0; axis < 3; axis++) {
        if (ImGui::Button(formatted("Cut %c", "XYZ"[axis]).c_str()))
            add_section(v, axis);
        ImGui::SameLine();
    }
    vn_crop crop;
    bool cropped = vn_scene_get_crop(v->scene, &crop);
    if (ImGui::Checkbox("Crop", &cropped))
        toggle_crop(v);
    vn_section sections[VN_MAX_SECTIONS];
    size_t count = vn_scene_get_sections(v->scene, sections);
    for (size_t i = 0; i < count; i++) {
        double *normal = sections[i].normal;
        float bearing = static_cast<float>(std::atan2(normal[0], normal[1]) / degree);
        double level = std::hypot(normal[0], normal[1]);
        ImGui::PushID(static_cast<int>(i));
        ImGui::BeginDisabled(level == 0);
        ImGui::SetNextItemWidth(ImGui::GetFontSize() * 7.5F);
        bool changed = ImGui::SliderFloat("##bearing", &bearing, -180, 180,
                                          level == 0 ? "level" : "faces %.0f°");
        ImGui::EndDisabled();
        if (changed) {
            normal[0] = level * std::sin(bearing * degree);
            normal[1] = level * std::cos(bearing * degree);
        }
        ImGui::SameLine();
        bool flipped = ImGui::Button("Flip");
        for (int axis = 0; flipped && axis < 3; axis++)
            normal[axis] = -normal[axis];
        ImGui::SameLine();
        bool removed = ImGui::Button("Remove");
        if (removed)
            sections[i] = sections[--count];
        if (changed || flipped || removed)
            succeeded(v, vn_scene_set_sections(v->scene, sections, count, &v->err));
        ImGui::PopID();
    }
}

static bool toggle(const char *label, uint8_t *flag)
{
    bool on = *flag, changed = ImGui::Checkbox(label, &on);
    *flag = on;
    return changed;
}

static void show_points(viewer *v)
{
    int colors = static_cast<int>(v->style.point_colors),
        size = static_cast<int>(v->style.point_size);
    bool recolored = ImGui::Combo("Colour", &colors, "Automatic\0RGB\0Class\0Intensity\0Height\0");
    if (ImGui::SliderInt("Size", &size, 0, 12, size ? "%d px" : "from spacing",
                         ImGuiSliderFlags_AlwaysClamp) ||
        recolored) {
        v->style.point_colors = static_cast<uint32_t>(colors);
        v->style.point_size = size;
        v->redraw = true;
    }
}

static void show_deviation(viewer *v)
{
    interface &ui = *v->interface;
    std::vector<vn_model> scans;
    bool chosen = false;
    for (size_t i = 0; i < vn_scene_model_count(v->scene); i++) {
        vn_model model = vn_scene_model(v->scene, i);
        auto info = sized<vn_model_info>();
        if (!vn_model_get_info(v->scene, model, &info, nullptr) && info.has_points &&
            !info.overlay && model.id != v->heat.map.id)
            scans.push_back(model);
        chosen |= model.id == ui.scan.id;
    }
    if (scans.empty()) {
        ImGui::TextDisabled("It needs a scan and a surface");
        return;
    }
    ui.scan = chosen ? ui.scan : scans.back();
    if (ImGui::Button("Heat map"))
        show_heat_map(v, ui.scan, ui.tolerance, ui.vertical);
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
    const vn_deviation_statistics &s = v->heat.statistics;
    if (!v->heat.map.id)
        return;
    field("Points", formatted("%llu, %.1f %% within", static_cast<unsigned long long>(s.count),
                              s.within_tolerance * 100));
    field("Mean, RMS", formatted("%.4f, %.4f m", s.mean, s.rms));
    field("Range", formatted("%.4f to %.4f m", s.min, s.max));
}

static void show_sun(viewer *v)
{
    double *sun = v->style.sun;
    bool is_set = sun[0] != 0 || sun[1] != 0 || sun[2] != 0;
    float bearing =
        is_set ? static_cast<float>(std::fmod(std::atan2(sun[0], sun[1]) / degree + 360, 360))
               : 225;
    float height =
        is_set ? static_cast<float>(std::atan2(sun[2], std::hypot(sun[0], sun[1])) / degree) : 50;
    bool turned = ImGui::SliderFloat("Bearing", &bearing, 0, 359, "%.0f°");
    if (ImGui::SliderFloat("Height", &height, 0, 89, "%.0f°") || turned) {
        sun[0] = std::sin(bearing * degree) * std::cos(height * degree);
        sun[1] = std::cos(bearing * degree) * std::cos(height * degree);
        sun[2] = std::sin(height * degree);
        v->redraw = true;
    }
}

static void show_bodies(viewer *v)
{
    const char *frame = vn_scene_frame(v->scene);
    if (!ImGui::BeginCombo("Go to", *frame ? frame : "a body", ImGuiComboFlags_HeightLarge))
        return;
    for (size_t i = 0; i < vn_scene_model_count(v->scene); i++) {
        auto body = sized<vn_body_info>();
        vn_object object;
        for (size_t k = 0; !vn_body_get_info(
                 v->scene, object = vn_model_object(v->scene, vn_scene_model(v->scene, i), k),
                           &body, nullptr);
             k++)
            if (!(body.flags & VN_BODY_CATALOGUED) &&
                ImGui::Selectable(
                    formatted("%.200s##%u", object_name(v, object), object.id).c_str()))
                go_to(v, {0}, object);
    }
    ImGui::EndCombo();
}

static void show_time(viewer *v)
{
    if (v->has_bodies)
        show_bodies(v);
    else
        show_sun(v);
    char text[VN_TIME_TEXT_SIZE];
    vn_time time = vn_scene_time(v->scene);
    vn_time_format(time, true, text);
    if (ImGui::InputText("UTC", text, sizeof text,
                         ImGuiInputTextFlags_EnterReturnsTrue |
                             ImGuiInputTextFlags_AutoSelectAll) &&
        succeeded(v, vn_time_parse(text, &time, &v->err)))
        set_time(v, time);
    const double slowest = -1e7, fastest = 1e7;
    ImGui::SliderScalar("Speed", ImGuiDataType_Double, &v->time_rate, &slowest, &fastest, "%.0f ×",
                        ImGuiSliderFlags_Logarithmic);
    if (ImGui::Button(v->playing ? "Stop" : "Run"))
        v->playing = !v->playing;
    ImGui::SameLine();
    SDL_Time now = 0;
    if (ImGui::Button("Now") && SDL_GetCurrentTime(&now) &&
        !vn_time_parse("1970-01-01T00:00:00Z", &time, nullptr) &&
        !vn_time_add(&time, static_cast<double>(now) * 1e-9, nullptr))
        set_time(v, time);
    ImGui::SameLine();
    v->redraw |= toggle("Shadows", &v->style.shadows);
}

static void show_saving(viewer *v)
{
    ImGui::InputTextWithHint("File", "view-001.json", v->save_path, sizeof v->save_path);
    v->redraw |= toggle("Hide handles", &v->style.no_gizmos);
}

void show_tools(viewer *v)
{
    ImGui::PushItemWidth(-ImGui::GetFontSize() * 4.5F);
    if (ImGui::CollapsingHeader(v->measuring ? "Measurement###first" : "Selection###first",
                                ImGuiTreeNodeFlags_DefaultOpen))
        (v->measuring ? show_measurement : show_selection)(v);
    if (ImGui::CollapsingHeader("Sections"))
        show_clipping(v);
    if (ImGui::CollapsingHeader("Points"))
        show_points(v);
    if (ImGui::CollapsingHeader("Deviation"))
        show_deviation(v);
    if (ImGui::CollapsingHeader("Sun and time", v->has_bodies ? ImGuiTreeNodeFlags_DefaultOpen : 0))
        show_time(v);
    if (ImGui::CollapsingHeader("Saving"))
        show_saving(v);
    ImGui::PopItemWidth();
}
