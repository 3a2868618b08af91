/* Textured, clipped triangles on WebGPU: all that Dear ImGui needs of a GPU. */
#ifndef VIEWER_PAINTER_H
#define VIEWER_PAINTER_H

#include "viewer.h"

VN_BEGIN_DECLS

typedef struct {
    const window *target;
    WGPUQueue queue;
    WGPURenderPipeline pipeline;
    WGPUBindGroupLayout layout;
    WGPUSampler sampler;
    WGPUBuffer window_size;
    SDL_Rect clip;
    WGPUCommandEncoder encoder;
    WGPURenderPassEncoder pass;
} painter;

painter open_painter(const window *target);
void close_painter(painter *p);
/* 8-bit RGBA. The caller releases it. */
WGPUTextureView make_image(const painter *p, uint32_t width, uint32_t height, const void *pixels);

void begin_painting(painter *p, WGPUTexture texture);
/* A vertex is a position and a texture coordinate as floats, and four bytes of colour. */
void set_triangles(const painter *p, const void *vertices, size_t vertex_count,
                   const uint16_t *indices, size_t index_count);
void paint_triangles(const painter *p, WGPUTextureView image, SDL_Rect clip, uint32_t first_vertex,
                     uint32_t first_index, uint32_t index_count);
void end_painting(painter *p);

VN_END_DECLS
#endif
