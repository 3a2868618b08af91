// The panels, and the few widgets that they share. Dear ImGui lays them out anew for each frame: a
// show_ function both draws its widgets and acts on what the user did to them.
#ifndef VIEWER_PANELS_HPP
#define VIEWER_PANELS_HPP

#include "outline.hpp"
#include "painter.h"

#include <vernier/verify.h>

#include <imgui.h>

#include <memory>
#include <string>
#include <vector>

// The last verification, if it is on show.
struct findings {
    struct destroy {
        void operator()(vn_verification *done) const
        {
            vn_verification_destroy(done);
        }
    };
    struct row {
        size_t index;
        vn_finding finding;
        std::string text;
    };
    std::unique_ptr<vn_verification, destroy> verification;
    std::vector<vn_model> scans; // it has hidden them
    std::vector<row> rows;       // what is missing or displaced
    size_t chosen = SIZE_MAX;
    bool is_new = false; // its section has yet to be opened
};

struct interface {
    painter brush;
    float scale = 0;                 // that the style was made for
    std::vector<SDL_FRect> floating; // panels over the view

    // Of the tree.
    char search[128] = "";
    outline tree;
    char color_key[128] = ""; // that objects are coloured by

    // Of the search for a body.
    char body_search[128] = "";
    vn_object found_bodies[8] = {};
    size_t body_matches = 0;
    bool wants_body_search = false; // it is to take the keyboard

    // Of the next heat map.
    vn_model scan = {0};
    double tolerance = 0.02;
    bool vertical = false;

    findings verified;

    // Of earthworks.
    bool has_level_base = false;
    double base_level = 0, contour_interval = 1;
    std::vector<std::pair<std::string, std::string>> volumes; // the last result's rows
};

constexpr double degree = SDL_PI_D / 180;
constexpr ImU32 accent = IM_COL32(61, 155, 255, 255), amber = IM_COL32(255, 196, 61, 255);

// A struct of the C interface that begins with its size.
template <typename T> T sized()
{
    T value = {};
    value.struct_size = sizeof value;
    return value;
}

// Rounded to 0.1 mm.
std::string coordinate_text(vn_fixed value);
std::string distance_text(double metres);
// A dim name and its value, which is copied when clicked.
void field(const char *name, const std::string &value);
// A checkbox for a flag of the style.
void style_checkbox(viewer *v, const char *label, uint8_t *flag);
std::string formatted(const char *format, ...) IM_FMTARGS(1);

// The models that have points, visible or not.
std::vector<vn_model> list_scans(const viewer *v);

// Either may be none.
void go_to(viewer *v, vn_model model, vn_object object);

void show_toolbar(viewer *v);
void show_status(viewer *v);
void show_notices(viewer *v);
void show_help(viewer *v);
void show_tree(viewer *v);
// Those of one object, with a menu to colour or choose by each.
void show_properties(viewer *v, vn_object object);
void show_color_by(viewer *v);
void show_tools(viewer *v);
void show_findings(viewer *v);
void show_earthworks(viewer *v);
void show_time(viewer *v);
void show_clock(viewer *v, const char *label);
void show_speed(viewer *v, const char *label);
void go_to_now(viewer *v);
void show_bodies(viewer *v);
void show_timeline(viewer *v);
// Its pointers last until the next action, or the next call of this.
vn_timeline timeline_of(viewer *v, uint32_t most_ticks);
void show_view(viewer *v);

#endif
