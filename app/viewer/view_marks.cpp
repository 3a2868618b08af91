// The scene's picture and what is drawn over it, none of which needs a new frame of the scene.
#include "panels.hpp"

#include "../cli/distance.h"
#include "vector.h"

namespace
{
constexpr ImU32 shade = IM_COL32(12, 14, 18, 170), white = IM_COL32(240, 243, 247, 255);

struct canvas {
    ImDrawList *list;
    vn_eye_frame frame;
    SDL_FRect view;
    float unit; // pixels for each unscaled one

    ImVec2 at(double x, double y) const
    {
        return {view.x + static_cast<float>(x), view.y + static_cast<float>(y)};
    }

    bool project(const vn_pos &point, ImVec2 *out) const
    {
        double pixel[3];
        if (!vn_eye_frame_project(&frame, &point, pixel) || fabs(pixel[0]) + fabs(pixel[1]) > 1e6)
            return false;
        *out = at(pixel[0], pixel[1]);
        return true;
    }

    void line(const vn_pos &from, const vn_pos &to, ImU32 color) const
    {
        ImVec2 a, b;
        if (project(from, &a) && project(to, &b))
            list->AddLine(a, b, color, 1.5F * unit);
    }

    void disc(const vn_pos &point, float radius, ImU32 color) const
    {
        ImVec2 centre;
        if (!project(point, &centre))
            return;
        list->AddCircleFilled(centre, (radius + 1.5F) * unit, white);
        list->AddCircleFilled(centre, radius * unit, color);
    }

    // Centred, on a dark plate.
    void caption(ImVec2 centre, const char *text) const
    {
        ImVec2 size = ImGui::CalcTextSize(text),
               corner = {centre.x - size.x / 2, centre.y - size.y / 2};
        list->AddRectFilled({corner.x - 6 * unit, corner.y - unit},
                            {corner.x + size.x + 6 * unit, corner.y + size.y + unit}, shade,
                            4 * unit);
        list->AddText(corner, white, text);
    }
};
} // namespace

static void draw_axes(const canvas &c)
{
    const ImU32 colors[] = {IM_COL32(240, 96, 88, 255), IM_COL32(112, 205, 110, 255), accent};
    ImVec2 centre = c.at(52 * c.unit, c.view.h - 52 * c.unit);
    c.list->AddCircleFilled(centre, 42 * c.unit, shade);
    for (int axis = 0; axis < 3; axis++) {
        const char name[] = {"XYZ"[axis], 0};
        float x = static_cast<float>(c.frame.right[axis]) * c.unit,
              y = -static_cast<float>(c.frame.up[axis]) * c.unit;
        ImVec2 size = ImGui::CalcTextSize(name);
        c.list->AddLine(centre, {centre.x + 24 * x, centre.y + 24 * y}, colors[axis], 2 * c.unit);
        c.list->AddText({centre.x + 33 * x - size.x / 2, centre.y + 33 * y - size.y / 2},
                        colors[axis], name);
    }
}

static void draw_scale_bar(const canvas &c, double metres_per_pixel)
{
    double most = 170 * c.unit * metres_per_pixel;
    if (!(most > 0))
        return;
    double power = unit_for(most).metres * pow(10, floor(log10(most / unit_for(most).metres)));
    double metres = power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
    ImVec2 from = c.at(118 * c.unit, c.view.h - 20 * c.unit),
           to = {from.x + static_cast<float>(metres / metres_per_pixel), from.y};
    std::string text = distance_text(metres);
    float right = SDL_max(to.x, from.x + ImGui::CalcTextSize(text.c_str()).x + 8 * c.unit);
    c.list->AddRectFilled({from.x - 10 * c.unit, from.y - 26 * c.unit},
                          {right + 10 * c.unit, from.y + 8 * c.unit}, shade, 4 * c.unit);
    const ImVec2 bar[] = {{from.x, from.y - 6 * c.unit}, from, to, {to.x, to.y - 6 * c.unit}};
    c.list->AddPolyline(bar, 4, white, 1.5F * c.unit);
    c.list->AddText({from.x + 6 * c.unit, from.y - 23 * c.unit}, white, text.c_str());
}

static void draw_handles(const canvas &c, const viewer *v)
{
    handle handles[MAX_HANDLES];
    size_t count = list_handles(v, handles);
    vn_crop crop;
    for (int edge = 0; count && edge < 12 && vn_scene_get_crop(v->scene, &crop); edge++) {
        double shares[3] = {};
        int axis = edge / 4;
        shares[(axis + 1) % 3] = edge & 1;
        shares[(axis + 2) % 3] = edge >> 1 & 1;
        vn_pos from = crop_point(&crop, shares);
        shares[axis] = 1;
        c.line(from, crop_point(&crop, shares), accent);
    }
    for (size_t i = 0; i < count; i++)
        c.disc(handles[i].at, 6,
               v->pointer.drag == DRAG_HANDLE && v->pointer.handle == i ? amber : accent);
}

static void draw_snap(const canvas &c, const viewer *v)
{
    const char *names[] = {"surface", "vertex", "point", "midpoint", "face centre", "edge"};
    const int sides[] = {16, 4, 4, 3, 16, 6};
    const vn_hit &hit = v->pointer.hover;
    if (v->measured_count == 1)
        c.disc(v->measured_drawn[0], 3, amber);
    ImVec2 centre;
    if (!hit.object.id || !c.project(hit.drawn, &centre))
        return;
    std::string text = names[hit.snap];
    if (v->measured_count) {
        c.line(v->measured_drawn[v->measured_count - 1], hit.drawn, amber);
        text += formatted(", %.3f m",
                          length(between(&v->measured[v->measured_count - 1], &hit.position)));
    }
    c.list->AddNgon(centre, (hit.snap ? 9 : 4) * c.unit, shade, sides[hit.snap], 4 * c.unit);
    c.list->AddNgon(centre, (hit.snap ? 9 : 4) * c.unit, amber, sides[hit.snap], 2 * c.unit);
    c.caption({centre.x, centre.y + 36 * c.unit}, text.c_str());
}

void show_view(viewer *v)
{
    canvas c = {ImGui::GetBackgroundDrawList(), frame_of(v), {}, v->window.scale};
    SDL_RectToFRect(&v->window.view, &c.view);
    c.list->AddImage(reinterpret_cast<ImTextureID>(v->window.picture_view), c.at(0, 0),
                     c.at(c.view.w, c.view.h));
    if (!vn_scene_model_count(v->scene)) {
        c.caption(c.at(c.view.w / 2, c.view.h / 2),
                  "Drop LandXML, LAS, LAZ, glTF, OBJ, PLY, XYZ or scene files here");
        return;
    }
    draw_handles(c, v);
    const pointer &p = v->pointer;
    if (v->measuring)
        draw_snap(c, v);
    if (p.drag == DRAG_ORBIT)
        c.disc(p.pivot, 2, accent);
    if (p.drag == DRAG_SELECT) {
        c.list->AddRectFilled(c.at(p.pressed.x, p.pressed.y), c.at(p.at.x, p.at.y),
                              IM_COL32(61, 155, 255, 40));
        c.list->AddRect(c.at(p.pressed.x, p.pressed.y), c.at(p.at.x, p.at.y), accent);
    }
    draw_axes(c);
    draw_scale_bar(c, metres_per_pixel(v));
}
