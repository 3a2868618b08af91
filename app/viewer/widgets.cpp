#include "panels.hpp"

#include "../cli/distance.h"

std::string formatted(const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return text;
}

std::string coordinate_text(vn_fixed value)
{
    vn_pos rounded = {{value}};
    const double half[] = {value.high < 0 ? -5e-5 : 5e-5, 0, 0};
    vn_pos_offset(&rounded, half, nullptr);
    char digits[VN_FIXED_TEXT_SIZE];
    std::string text = vn_fixed_format(rounded.axis[0], digits);
    text += text.find('.') == std::string::npos ? ".0000" : "0000";
    return text.substr(0, text.find('.') + 5);
}

std::string distance_text(double metres)
{
    char text[32];
    format_distance(metres, text);
    return text;
}

void field(const char *name, const std::string &value)
{
    ImGui::TextDisabled("%s", name);
    ImGui::SameLine(
        SDL_max(ImGui::GetFontSize() * 5.5F, ImGui::GetItemRectSize().x + ImGui::GetFontSize()));
    ImGui::TextWrapped("%s", value.c_str());
    if (ImGui::IsItemClicked())
        ImGui::SetClipboardText(value.c_str());
}
