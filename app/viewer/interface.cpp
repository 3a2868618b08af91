// Dear ImGui between SDL's events and the painter, and the places of the panels.
#include "panels.hpp"

#include <imgui_internal.h>

#include <cmath>

extern "C" {
#include "viewer_data.h"
}

static void set_style(float scale)
{
    ImGuiStyle &style = ImGui::GetStyle();
    style = ImGuiStyle();
    style.WindowBorderSize = 0;
    style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
    style.FramePadding = {8, 3};
    style.WindowPadding = {10, 8};
    style.ScaleAllSizes(scale);
    style.FontSizeBase = 18;
    style.FontScaleDpi = scale;
    auto paint = [&style](ImU32 color, std::initializer_list<ImGuiCol> parts) {
        for (ImGuiCol part : parts)
            style.Colors[part] = ImColor(color);
    };
    paint(IM_COL32(228, 232, 238, 255), {ImGuiCol_Text});
    paint(IM_COL32(140, 149, 163, 255), {ImGuiCol_TextDisabled});
    paint(IM_COL32(27, 30, 36, 255), {ImGuiCol_WindowBg, ImGuiCol_PopupBg, ImGuiCol_ScrollbarBg});
    paint(IM_COL32(44, 49, 59, 255),
          {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_Separator});
    paint(IM_COL32(60, 68, 82, 255),
          {ImGuiCol_FrameBgHovered, ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered});
    paint(IM_COL32(36, 99, 173, 255),
          {ImGuiCol_FrameBgActive, ImGuiCol_ButtonActive, ImGuiCol_HeaderActive});
    paint(accent, {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_PlotHistogram});
}

bool open_interface(viewer *v)
{
    v->interface = new (std::nothrow) interface;
    if (!v->interface)
        return false;
    v->interface->brush = open_painter(&v->window);
    IMGUI_CHECKVERSION();
    ImGui::CreateContext();
    ImGuiIO &io = ImGui::GetIO();
    io.IniFilename = io.LogFilename = nullptr;
    io.BackendFlags |=
        ImGuiBackendFlags_RendererHasTextures | ImGuiBackendFlags_RendererHasVtxOffset;
    ImFontConfig font;
    font.FontDataOwnedByAtlas = false;
    io.Fonts->AddFontFromMemoryTTF(const_cast<char *>(vn_font_ttf),
                                   static_cast<int>(vn_font_ttf_size), 0, &font);
    ImGuiPlatformIO &platform = ImGui::GetPlatformIO();
    platform.Platform_SetClipboardTextFn = [](ImGuiContext *, const char *text) {
        SDL_SetClipboardText(text);
    };
    platform.Platform_GetClipboardTextFn = [](ImGuiContext *) {
        static std::string kept; // ImGui reads it after the call
        char *text = SDL_GetClipboardText();
        kept = text ? text : "";
        SDL_free(text);
        return kept.c_str();
    };
    return true;
}

static WGPUTextureView image_of(ImTextureID id)
{
    return reinterpret_cast<WGPUTextureView>(id); // NOLINT(performance-no-int-to-ptr)
}

static void release_image(ImTextureData *texture)
{
    if (texture->TexID)
        wgpuTextureViewRelease(image_of(texture->TexID));
    texture->SetTexID(ImTextureID_Invalid);
}

void close_interface(viewer *v)
{
    if (!v->interface)
        return;
    for (ImTextureData *texture : ImGui::GetPlatformIO().Textures)
        release_image(texture);
    ImGui::DestroyContext();
    close_painter(&v->interface->brush);
    delete v->interface;
}

// Only the keys that editing text needs.
static ImGuiKey key_of(SDL_Keycode key)
{
    static const std::pair<SDL_Keycode, ImGuiKey> keys[] = {{SDLK_TAB, ImGuiKey_Tab},
                                                            {SDLK_LEFT, ImGuiKey_LeftArrow},
                                                            {SDLK_RIGHT, ImGuiKey_RightArrow},
                                                            {SDLK_HOME, ImGuiKey_Home},
                                                            {SDLK_END, ImGuiKey_End},
                                                            {SDLK_DELETE, ImGuiKey_Delete},
                                                            {SDLK_BACKSPACE, ImGuiKey_Backspace},
                                                            {SDLK_RETURN, ImGuiKey_Enter},
                                                            {SDLK_KP_ENTER, ImGuiKey_KeypadEnter},
                                                            {SDLK_ESCAPE, ImGuiKey_Escape}};
    for (const auto &pair : keys)
        if (pair.first == key)
            return pair.second;
    return key >= SDLK_A && key <= SDLK_Z
               ? static_cast<ImGuiKey>(ImGuiKey_A + static_cast<int>(key - SDLK_A))
               : ImGuiKey_None;
}

void feed_interface(viewer *v, const SDL_Event *event)
{
    ImGuiIO &io = ImGui::GetIO();
    float density = SDL_GetWindowPixelDensity(v->window.handle);
    switch (event->type) {
    case SDL_EVENT_MOUSE_MOTION:
        io.AddMousePosEvent(event->motion.x * density, event->motion.y * density);
        break;
    case SDL_EVENT_WINDOW_MOUSE_LEAVE:
        io.AddMousePosEvent(-FLT_MAX, -FLT_MAX);
        break;
    case SDL_EVENT_MOUSE_BUTTON_DOWN:
    case SDL_EVENT_MOUSE_BUTTON_UP:
        if (event->button.button == SDL_BUTTON_LEFT || event->button.button == SDL_BUTTON_RIGHT)
            io.AddMouseButtonEvent(event->button.button == SDL_BUTTON_RIGHT, event->button.down);
        break;
    case SDL_EVENT_MOUSE_WHEEL:
        if (!v->pointer_in_view)
            io.AddMouseWheelEvent(-event->wheel.x, event->wheel.y);
        break;
    case SDL_EVENT_TEXT_INPUT:
        io.AddInputCharactersUTF8(event->text.text);
        break;
    case SDL_EVENT_KEY_DOWN:
    case SDL_EVENT_KEY_UP:
        io.AddKeyEvent(ImGuiMod_Ctrl, event->key.mod & SDL_KMOD_CTRL);
        io.AddKeyEvent(ImGuiMod_Shift, event->key.mod & SDL_KMOD_SHIFT);
        if (key_of(event->key.key) != ImGuiKey_None)
            io.AddKeyEvent(key_of(event->key.key), event->key.down);
        break;
    case SDL_EVENT_WINDOW_FOCUS_GAINED:
    case SDL_EVENT_WINDOW_FOCUS_LOST:
        io.AddFocusEvent(event->type == SDL_EVENT_WINDOW_FOCUS_GAINED);
        break;
    default:
        break;
    }
}

// By geometry, since ImGui's own answer lags behind the pointer by a frame.
bool interface_covers(const viewer *v, SDL_FPoint pixel)
{
    SDL_FRect view;
    SDL_RectToFRect(&v->window.view, &view);
    bool covered =
        !SDL_PointInRectFloat(&pixel, &view) || !ImGui::GetCurrentContext()->OpenPopupStack.empty();
    for (const SDL_FRect &panel : v->interface->floating)
        covered |= SDL_PointInRectFloat(&pixel, &panel);
    return covered;
}

bool interface_is_typing()
{
    return ImGui::GetIO().WantTextInput;
}

// A panel that stays at its place.
static void dock(viewer *v, const char *name, ImVec2 corner, ImVec2 size, void (*show)(viewer *))
{
    ImGui::SetNextWindowPos(corner);
    ImGui::SetNextWindowSize(size);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar();
    show(v);
    ImGui::End();
}

static void show_side(viewer *v)
{
    ImGui::BeginChild("models", {0, ImGui::GetContentRegionAvail().y * 0.34F});
    show_tree(v);
    ImGui::EndChild();
    ImGui::BeginChild("tools");
    show_tools(v);
    ImGui::EndChild();
}

bool lay_out_interface(viewer *v, double seconds)
{
    const window &w = v->window;
    ImGuiIO &io = ImGui::GetIO();
    int width = 0, height = 0;
    SDL_GetWindowSizeInPixels(w.handle, &width, &height);
    io.DisplaySize = {static_cast<float>(width), static_cast<float>(height)};
    io.DeltaTime = static_cast<float>(seconds);
    if (v->interface->scale != w.scale) {
        v->interface->scale = w.scale;
        set_style(w.scale);
    }
    v->interface->floating.clear();
    SDL_FRect view;
    SDL_RectToFRect(&w.view, &view);

    ImGui::NewFrame();
    dock(v, "toolbar", {0, 0}, {io.DisplaySize.x, view.y}, show_toolbar);
    dock(v, "side", {0, view.y}, {view.x, view.h}, show_side);
    float below_view = view.y + view.h;
    if (w.has_timeline) {
        float tall = std::round(TIMELINE_HEIGHT * w.scale);
        dock(v, "timeline", {0, below_view}, {io.DisplaySize.x, tall}, show_timeline);
        below_view += tall;
    }
    dock(v, "status", {0, below_view}, {io.DisplaySize.x, io.DisplaySize.y - below_view},
         show_status);
    show_view(v);
    show_notices(v);
    show_help(v);
    ImGui::Render();
    if (io.WantTextInput && !SDL_TextInputActive(w.handle))
        SDL_StartTextInput(w.handle);
    else if (!io.WantTextInput && SDL_TextInputActive(w.handle))
        SDL_StopTextInput(w.handle);
    return !ImGui::GetCurrentContext()->InputEventsQueue.empty();
}

// ImGui asks for its font atlas to be made, updated or destroyed. An update makes it anew.
static void serve_texture(const painter *brush, ImTextureData *texture)
{
    if (texture->Status == ImTextureStatus_OK || texture->Status == ImTextureStatus_Destroyed)
        return;
    release_image(texture);
    if (texture->Status == ImTextureStatus_WantDestroy) {
        texture->SetStatus(ImTextureStatus_Destroyed);
        return;
    }
    WGPUTextureView image =
        make_image(brush, static_cast<uint32_t>(texture->Width),
                   static_cast<uint32_t>(texture->Height), texture->GetPixels());
    texture->SetTexID(reinterpret_cast<ImTextureID>(image));
    texture->SetStatus(ImTextureStatus_OK);
}

// ImGui's rectangle is left, top, right and bottom.
static SDL_Rect rect_of(const ImVec4 &sides)
{
    return {static_cast<int>(sides.x), static_cast<int>(sides.y),
            static_cast<int>(sides.z - sides.x), static_cast<int>(sides.w - sides.y)};
}

void paint_interface(viewer *v, WGPUTexture target)
{
    painter *brush = &v->interface->brush;
    const ImDrawData *data = ImGui::GetDrawData();
    for (ImTextureData *texture : *data->Textures)
        serve_texture(brush, texture);
    begin_painting(brush, target);
    for (const ImDrawList *list : data->CmdLists) {
        set_triangles(brush, list->VtxBuffer.Data, static_cast<size_t>(list->VtxBuffer.Size),
                      list->IdxBuffer.Data, static_cast<size_t>(list->IdxBuffer.Size));
        for (const ImDrawCmd &draw : list->CmdBuffer)
            if (draw.ElemCount)
                paint_triangles(brush, image_of(draw.GetTexID()), rect_of(draw.ClipRect),
                                draw.VtxOffset, draw.IdxOffset, draw.ElemCount);
    }
    end_painting(brush);
}
