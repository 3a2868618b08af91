/* Measuring, the heat map and time. */
#include "viewer.h"

#include "../cli/positions.h"

enum { HEAT_MAP_POINTS = 4000000 };

static void redraw_measurement(viewer *v)
{
    if (v->measurement.id)
        vn_model_remove(v->scene, v->measurement, NULL);
    v->measurement = (vn_model){0};
    if (!source_positions(v->scene, v->measured_hits, v->measured_count, v->measured))
        post_notice(v, MIXED_SYSTEMS, false);
    if (v->measured_count > 1)
        succeeded(v, vn_scene_add_measurement(v->scene, v->measured_drawn, v->measured_count,
                                              &v->measurement, &v->err));
}

void toggle_measuring(viewer *v)
{
    finish_measurement(v);
    select_objects(v, NULL, 0, false); /* its tint would hide the lines */
    v->measuring = !v->measuring;
}

void measure_to(viewer *v, const vn_hit *hit)
{
    if (!hit->object.id || v->measured_count == MAX_MEASURED)
        return;
    v->measured_hits[v->measured_count] = *hit;
    v->measured_drawn[v->measured_count++] = hit->drawn;
    redraw_measurement(v);
}

void undo_measured_point(viewer *v)
{
    v->measured_count -= v->measured_count > 0;
    redraw_measurement(v);
}

void finish_measurement(viewer *v)
{
    v->measurement = (vn_model){0};
    v->measured_count = 0;
}

void clear_heat_map(viewer *v)
{
    heat_map *heat = &v->heat;
    vn_model_remove(v->scene, heat->map, NULL);
    vn_model_set_visible(v->scene, heat->scan, true, NULL);
    for (size_t i = 0; i < heat->reference_count; i++)
        vn_object_set_visible(v->scene, heat->references[i], true, NULL);
    SDL_free(heat->references);
    *heat = (heat_map){0};
}

static void list_references(heat_map *heat, vn_deviation *deviation)
{
    size_t count = vn_deviation_object_count(deviation);
    heat->references = SDL_calloc(count, sizeof *heat->references);
    for (size_t i = 1; heat->references && i <= count; i++) {
        vn_deviation_statistics one = {.struct_size = sizeof one};
        vn_deviation_get_statistics(deviation, i, &one, NULL);
        heat->references[heat->reference_count++] = one.object;
    }
}

void show_heat_map(viewer *v, vn_model scan, double tolerance, bool vertical)
{
    clear_heat_map(v);
    select_objects(v, NULL, 0, false);
    heat_map *heat = &v->heat;
    heat->scan = scan;
    heat->statistics.struct_size = sizeof heat->statistics;
    vn_deviation *deviation = NULL;
    vn_deviation_options how =
        VN_INIT(vn_deviation_options, .tolerance = tolerance, .kept_points = HEAT_MAP_POINTS,
                .mode = vertical ? VN_DEVIATION_VERTICAL : VN_DEVIATION_NEAREST);
    if (succeeded(v, vn_model_set_visible(v->scene, scan, false, &v->err)) &&
        succeeded(v, vn_deviation_create(v->scene, &how, &deviation, &v->err)) &&
        succeeded(v, vn_deviation_add_model(deviation, scan, &v->err)) &&
        succeeded(v, vn_deviation_get_statistics(deviation, 0, &heat->statistics, &v->err)) &&
        succeeded(v, vn_deviation_add_heat_map(deviation, &(double){0}, &heat->map, &v->err)))
        list_references(heat, deviation);
    else
        clear_heat_map(v);
    vn_deviation_destroy(deviation);
}

void remove_model(viewer *v, vn_model model)
{
    if (model.id == v->heat.map.id) {
        clear_heat_map(v);
        return;
    }
    if (model.id == v->measurement.id)
        finish_measurement(v);
    select_objects(v, NULL, 0, false);
    succeeded(v, vn_model_remove(v->scene, model, &v->err));
    v->pointer.hover = (vn_hit){0};
}

/* Without a Sun in the scene, a site's coordinate system gives the light. */
void set_time(viewer *v, vn_time time)
{
    bool set = succeeded(v, vn_scene_set_time(v->scene, time, &v->err)) &&
               (v->has_bodies ||
                succeeded(v, vn_scene_sun_direction(v->scene, time, v->style.sun, &v->err)));
    v->playing &= set;
    v->redraw = true;
}
