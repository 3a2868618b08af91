// The clock's controls, and the side panel's section on the sun. With bodies in the scene the Sun
// is one of them, and the clock is on the timeline.
#include "panels.hpp"

#include <cmath>

static void show_sun(viewer *v)
{
    double *sun = v->style.sun;
    float bearing = 225, height = 50; // about where the renderer puts a sun that is not set
    if (sun[0] != 0 || sun[1] != 0 || sun[2] != 0) {
        bearing = static_cast<float>(std::fmod(std::atan2(sun[0], sun[1]) / degree + 360, 360));
        height = static_cast<float>(std::atan2(sun[2], std::hypot(sun[0], sun[1])) / degree);
    }
    bool turned = ImGui::SliderFloat("Bearing", &bearing, 0, 359, "%.0f°");
    bool raised = ImGui::SliderFloat("Height", &height, 0, 89, "%.0f°");
    if (turned || raised) {
        sun[0] = std::sin(bearing * degree) * std::cos(height * degree);
        sun[1] = std::cos(bearing * degree) * std::cos(height * degree);
        sun[2] = std::sin(height * degree);
        restyle(v);
    }
}

void show_clock(viewer *v, const char *label)
{
    char text[VN_TIME_TEXT_SIZE];
    vn_time time = vn_scene_time(v->scene);
    vn_time_format(time, true, text);
    ImGuiInputTextFlags flags =
        ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll;
    if (!ImGui::InputText(label, text, sizeof text, flags))
        return;
    if (succeeded(v, vn_time_parse(text, &time, &v->err)))
        set_time(v, time);
}

void go_to_now(viewer *v)
{
    SDL_Time nanoseconds = 0;
    if (!SDL_GetCurrentTime(&nanoseconds))
        return;
    vn_time time;
    if (succeeded(v, vn_time_from_unix(static_cast<double>(nanoseconds) * 1e-9, &time, &v->err)))
        set_time(v, time);
}

void show_speed(viewer *v, const char *label)
{
    const double slowest = -1e7, fastest = 1e7;
    ImGui::PushStyleColor(ImGuiCol_SliderGrab, ImGui::GetColorU32(ImGuiCol_ButtonActive));
    ImGui::SliderScalar(label, ImGuiDataType_Double, &v->time_rate, &slowest, &fastest, "%.0f ×",
                        ImGuiSliderFlags_Logarithmic);
    ImGui::PopStyleColor();
}

void show_time(viewer *v)
{
    if (!v->has_bodies) {
        show_sun(v);
        show_clock(v, "UTC");
        show_speed(v, "Speed");
        if (ImGui::Button(v->playing ? "Stop" : "Run"))
            v->playing = !v->playing;
        ImGui::SameLine();
        if (ImGui::Button("Now"))
            go_to_now(v);
        ImGui::SameLine();
    }
    style_checkbox(v, "Shadows", &v->style.shadows);
}
