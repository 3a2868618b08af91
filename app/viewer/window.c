/* The SDL window, its WebGPU surface, and the texture that the scene is drawn into. */
#include "viewer.h"

#include <math.h>

static WGPUSurface make_surface(const window *w)
{
    SDL_PropertiesID about = SDL_GetWindowProperties(w->handle);
    WGPUSurfaceSourceXlibWindow x11 = {
        .chain.sType = WGPUSType_SurfaceSourceXlibWindow,
        .display = SDL_GetPointerProperty(about, SDL_PROP_WINDOW_X11_DISPLAY_POINTER, NULL),
        .window = (uint64_t)SDL_GetNumberProperty(about, SDL_PROP_WINDOW_X11_WINDOW_NUMBER, 0)};
    WGPUSurfaceSourceWaylandSurface wayland = {
        .chain.sType = WGPUSType_SurfaceSourceWaylandSurface,
        .display = SDL_GetPointerProperty(about, SDL_PROP_WINDOW_WAYLAND_DISPLAY_POINTER, NULL),
        .surface = SDL_GetPointerProperty(about, SDL_PROP_WINDOW_WAYLAND_SURFACE_POINTER, NULL)};
    if (!x11.display && !wayland.display)
        return NULL;
    return wgpuInstanceCreateSurface(
        w->gpu.instance,
        &(WGPUSurfaceDescriptor){.nextInChain = x11.display ? &x11.chain : &wayland.chain});
}

/* The panels blend in sRGB, so the surface must not convert. */
static WGPUTextureFormat choose_format(const window *w)
{
    WGPUSurfaceCapabilities offered = {0};
    WGPUTextureFormat chosen = WGPUTextureFormat_Undefined;
    if (wgpuSurfaceGetCapabilities(w->surface, w->gpu.adapter, &offered) != WGPUStatus_Success)
        return chosen;
    for (size_t i = 0; i < offered.formatCount; i++)
        if (offered.formats[i] == WGPUTextureFormat_BGRA8Unorm ||
            offered.formats[i] == WGPUTextureFormat_RGBA8Unorm)
            chosen = offered.formats[i];
    wgpuSurfaceCapabilitiesFreeMembers(offered);
    return chosen;
}

static int scaled(int size, float scale)
{
    return (int)lroundf((float)size * scale);
}

static int height_below(const window *w, float scale)
{
    return scaled(STATUS_HEIGHT, scale) + (w->has_timeline ? scaled(TIMELINE_HEIGHT, scale) : 0);
}

/* For the view that was asked for, as far as the screen has room. */
static SDL_Point window_size(const window *w)
{
    SDL_Point view = w->asked;
    float scale = fmaxf(SDL_GetDisplayContentScale(SDL_GetPrimaryDisplay()), 1);
    SDL_Rect screen = {0, 0, INT_MAX, INT_MAX};
    SDL_GetDisplayUsableBounds(SDL_GetPrimaryDisplay(), &screen);
    int width = view.x + scaled(SIDE_WIDTH, scale);
    int height = view.y + scaled(TOOLBAR_HEIGHT, scale) + height_below(w, scale);
    return (SDL_Point){SDL_min(width, screen.w), SDL_min(height, screen.h)};
}

void size_view(window *w, uint32_t width, uint32_t height)
{
    bool is_same = w->asked.x == (int)width && w->asked.y == (int)height && !w->has_timeline;
    if (!w->handle || is_same)
        return;
    w->asked = (SDL_Point){(int)width, (int)height};
    SDL_Point size = window_size(w);
    SDL_SetWindowSize(w->handle, size.x, size.y);
    SDL_SyncWindow(w->handle);
}

vn_status open_window(window *w, vn_device *device, const char *title, uint32_t width,
                      uint32_t height, vn_error *err)
{
    w->gpu.struct_size = sizeof w->gpu;
    vn_status status = vn_device_get_handles(device, &w->gpu, err);
    if (status)
        return status;
    w->asked = (SDL_Point){(int)width, (int)height};
    SDL_Point size = window_size(w);
    w->handle = SDL_CreateWindow(title, size.x, size.y,
                                 SDL_WINDOW_RESIZABLE | SDL_WINDOW_HIGH_PIXEL_DENSITY);
    if (!w->handle)
        return set_error(err, VN_UNAVAILABLE,
                         "no window opens: %s; `vernier render` draws to a file", SDL_GetError());
    w->surface = make_surface(w);
    w->configuration = (WGPUSurfaceConfiguration){
        .device = w->gpu.device,
        .format = w->surface ? choose_format(w) : WGPUTextureFormat_Undefined,
        .usage = WGPUTextureUsage_RenderAttachment,
        .presentMode = WGPUPresentMode_Fifo};
    if (!w->configuration.format)
        return set_error(
            err, VN_UNSUPPORTED,
            "this GPU cannot draw to the display; try --software, or `vernier render`");
    refresh_window(w);
    return VN_OK;
}

static void release_picture(window *w)
{
    if (!w->picture)
        return;
    wgpuTextureViewRelease(w->picture_view);
    wgpuTextureRelease(w->picture);
}

static void resize_picture(window *w, int width, int height)
{
    release_picture(w);
    WGPUTextureDescriptor about = {.usage = WGPUTextureUsage_RenderAttachment |
                                            WGPUTextureUsage_TextureBinding,
                                   .dimension = WGPUTextureDimension_2D,
                                   .size = {(uint32_t)width, (uint32_t)height, 1},
                                   .format = WGPUTextureFormat_RGBA8Unorm,
                                   .mipLevelCount = 1,
                                   .sampleCount = 1};
    w->picture = wgpuDeviceCreateTexture(w->gpu.device, &about);
    w->picture_view = wgpuTextureCreateView(w->picture, NULL);
}

void close_window(window *w)
{
    release_picture(w);
    if (w->surface)
        wgpuSurfaceRelease(w->surface);
    if (!w->handle)
        return;
    /* The key that quits makes SDL send this window a wake-up on a second X connection. If a busy
       server gets to that after the window has gone, Xlib ends the process with an error. */
    SDL_HideWindow(w->handle);
    SDL_Delay(20);
    SDL_DestroyWindow(w->handle);
}

bool refresh_window(window *w)
{
    int width = 0, height = 0;
    SDL_GetWindowSizeInPixels(w->handle, &width, &height);
    w->scale = fmaxf(SDL_GetWindowDisplayScale(w->handle), 1);
    bool is_away = SDL_GetWindowFlags(w->handle) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN);
    if (is_away || width < 1 || height < 1)
        return false;
    if (w->configuration.width != (uint32_t)width || w->configuration.height != (uint32_t)height) {
        w->configuration.width = (uint32_t)width;
        w->configuration.height = (uint32_t)height;
        wgpuSurfaceConfigure(w->surface, &w->configuration);
    }
    SDL_Rect view = {scaled(SIDE_WIDTH, w->scale), scaled(TOOLBAR_HEIGHT, w->scale)};
    view.w = SDL_max(width - view.x, 1);
    view.h = SDL_max(height - view.y - height_below(w, w->scale), 1);
    if (view.w != w->view.w || view.h != w->view.h)
        resize_picture(w, view.w, view.h);
    w->view = view;
    return true;
}

WGPUTexture next_surface_texture(window *w)
{
    WGPUSurfaceTexture next = {0};
    wgpuSurfaceGetCurrentTexture(w->surface, &next);
    if (next.status != WGPUSurfaceGetCurrentTextureStatus_SuccessOptimal)
        w->configuration.width = 0; /* configure it again */
    return next.texture;
}
