/* Culling the pages of batches for a view. One thread of shaders/cull.wgsl takes each draw: it
   subtracts the eye from the draw's slots, keeps those in view, chooses a level of detail and a
   rasteriser, and writes the arguments of the indirect draw. */
#include "gpu/passes/occlusion.h"

enum { THREADS = 32 };

static const vn_layout page_layout = {VN_IN_COMPUTE,
                                      {VN_READ_STORAGE, VN_READ_STORAGE, VN_READ_STORAGE,
                                       VN_WRITE_STORAGE, VN_WRITE_STORAGE, VN_READ_STORAGE}};
static const vn_program program = {
    {vn_eye_wgsl, vn_frame_wgsl, vn_objects_wgsl, vn_view_wgsl, vn_pyramid_wgsl, vn_occlusion_wgsl,
     vn_page_wgsl, vn_cull_wgsl},
    {&vn_frame_layout, &vn_view_layout, &page_layout, &vn_pyramid_layout},
    {VN_SWITCH(OCCLUDERS), VN_SWITCH(OCCLUDED)}};

/* A run is resolved only if culling gives one of its draws to the compute rasteriser. */
static void clear_resolves(const vn_shot *shot, const vn_resident *resident)
{
    for (size_t p = 0; resident->triangle_serials && p < resident->mesh_pages.count; p++) {
        const vn_mesh_page *page = &resident->mesh_pages.items[p];
        for (size_t run = 0; run < page->runs.count; run++) {
            uint32_t word = page->runs.items[run].resolve; /* which counts its vertices */
            if (word)
                wgpuCommandEncoderClearBuffer(shot->commands, page->arguments,
                                              word * sizeof(uint32_t), sizeof(uint32_t));
        }
    }
}

static void cull_drawable(const vn_shot *shot, WGPUComputePassEncoder compute, size_t index,
                          uint32_t features)
{
    const vn_mirrors *mirrors = &shot->renderer->mirrors;
    const vn_resident *resident = mirrors->drawables.items[index].resident;
    if (!resident->mesh_pages.count ||
        !vn_use_compute(shot->device, compute, &program, "cull", features))
        return;
    vn_binding view = vn_view_binding(shot->renderer, shot->view, index);
    vn_bind_compute(shot->device, compute, 1, &vn_view_layout, &view);
    for (size_t p = 0; p < resident->mesh_pages.count; p++) {
        const vn_mesh_page *page = &resident->mesh_pages.items[p];
        const vn_binding tables[] = {
            {page->slots}, {page->draws},     {mirrors->store.objects.buffer},
            {page->drawn}, {page->arguments}, {page->levels}};
        vn_bind_compute(shot->device, compute, 2, &page_layout, tables);
        uint32_t groups = (uint32_t)vn_divide_up(page->draw_count, THREADS);
        wgpuComputePassEncoderDispatchWorkgroups(compute, groups, 1, 1);
    }
}

void vn_cull_pages(const vn_shot *shot, uint32_t features)
{
    const vn_mirrors *mirrors = &shot->renderer->mirrors;
    const vn_drawable *drawables = mirrors->drawables.items;
    if (!mirrors->paged_count)
        return;
    for (size_t i = 0; i < mirrors->drawables.count; i++)
        if (drawables[i].has_pages)
            clear_resolves(shot, drawables[i].resident);
    WGPUComputePassEncoder compute = vn_begin_compute(shot);
    vn_bind_pyramid(shot, compute);
    for (size_t i = 0; i < mirrors->drawables.count; i++) {
        if (!drawables[i].has_pages)
            continue;
        bool may_be_on_top = drawables[i].source->overlay;
        cull_drawable(shot, compute, i, may_be_on_top ? 0 : features);
    }
    vn_end_compute(compute);
}

static void cull(const vn_shot *shot, void *state)
{
    if (!vn_is_culled_already(shot))
        vn_cull_pages(shot, vn_culling_features(shot));
}

const vn_pass vn_cull_pass = {VN_TO_ALL, .before = cull};
