/* The floor under a frame: the time that the GPU takes to read that many bytes once. */
#include "vernier_scene.h"

#include <vernier/host.h>

#include <webgpu.h>

enum { BUFFER_BYTES = 1 << 27, BUFFERS = 8, GROUP_BYTES = 1 << 15, REPEATS = 9 };

static const char shader[] =
    "@group(0) @binding(0) var<storage, read_write> words: array<vec4u>;"
    "@compute @workgroup_size(256) fn main(@builtin(workgroup_id) group: vec3u,"
    "                                      @builtin(local_invocation_index) thread: u32) {"
    "    var sum = vec4u();"
    "    for (var i = 0u; i < 8u; i++) { sum |= words[group.x * 2048u + i * 256u + thread]; }"
    "    if any(sum != vec4u()) { words[0] = sum; }"
    "}";

/* The buffers take turns, and together are far larger than any cache. */
static void submit(WGPUDevice device, WGPUComputePipeline pipeline, const WGPUBindGroup *groups,
                   size_t reads)
{
    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device, NULL);
    WGPUComputePassEncoder pass = wgpuCommandEncoderBeginComputePass(encoder, NULL);
    wgpuComputePassEncoderSetPipeline(pass, pipeline);
    for (size_t i = 0; i < reads; i++) {
        wgpuComputePassEncoderSetBindGroup(pass, 0, groups[i % BUFFERS], 0, NULL);
        wgpuComputePassEncoderDispatchWorkgroups(pass, BUFFER_BYTES / GROUP_BYTES, 1, 1);
    }
    wgpuComputePassEncoderEnd(pass);
    wgpuComputePassEncoderRelease(pass);
    WGPUCommandBuffer commands = wgpuCommandEncoderFinish(encoder, NULL);
    wgpuQueueSubmit(wgpuDeviceGetQueue(device), 1, &commands);
}

int main(int argc, char **argv)
{
    require(argc == 2, "Usage: bench-read_once BYTES");
    vn_device *device;
    vn_gpu_handles gpu = {.struct_size = sizeof gpu};
    CHECK(vn_device_create(NULL, &device, &err));
    CHECK(vn_device_get_handles(device, &gpu, &err));
    WGPUShaderSourceWGSL source = {{.sType = WGPUSType_ShaderSourceWGSL},
                                   {shader, sizeof shader - 1}};
    WGPUComputePipeline pipeline = wgpuDeviceCreateComputePipeline(
        gpu.device, &(WGPUComputePipelineDescriptor){
                        .compute = {.module = wgpuDeviceCreateShaderModule(
                                        gpu.device, &(WGPUShaderModuleDescriptor){&source.chain}),
                                    .entryPoint = {"main", WGPU_STRLEN}}});
    WGPUBindGroup groups[BUFFERS];
    for (size_t i = 0; i < BUFFERS; i++) {
        WGPUBindGroupEntry entry = {
            .buffer = wgpuDeviceCreateBuffer(
                gpu.device,
                &(WGPUBufferDescriptor){.usage = WGPUBufferUsage_Storage, .size = BUFFER_BYTES}),
            .size = BUFFER_BYTES};
        groups[i] = wgpuDeviceCreateBindGroup(
            gpu.device,
            &(WGPUBindGroupDescriptor){.layout = wgpuComputePipelineGetBindGroupLayout(pipeline, 0),
                                       .entryCount = 1,
                                       .entries = &entry});
    }
    double times[REPEATS];
    for (size_t i = 0; i < REPEATS; i++) {
        double start = milliseconds();
        submit(gpu.device, pipeline, groups, (size_t)round(strtod(argv[1], NULL) / BUFFER_BYTES));
        CHECK(vn_device_wait(device, &err));
        times[i] = milliseconds() - start;
    }
    printf("{\"ms\": %.3f}\n", median(times, REPEATS));
    return 0;
}
