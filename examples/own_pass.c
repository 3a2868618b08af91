/* Usage: own_pass EYE.wgsl INPUT OUT.png
   A host with its own device floods the lower half of a model: its own pass and shader, with
   Vernier's WGSL helper, over Vernier's colour and depth. */
#include <vernier/host.h>
#include <vernier/io.h>

#include <stdio.h>
#include <string.h>
#include <wgpu.h>

enum { WIDTH = 1280, HEIGHT = 720, BYTES = WIDTH * HEIGHT * 4 };

static const char water_shader[] =
    "struct Water { to_clip: mat4x4f, lanes: Lanes, size: vec3f, zero: u32 }\n"
    "@group(0) @binding(0) var<uniform> water: Water;\n"
    "@vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {\n"
    "    let local = water.size * vec3f(f32(i & 1u), f32(i >> 1u), 0.5);\n"
    "    let eye = Eye(vec3u(), water.zero, vec3u(), 1.0, vec3f(), 0u);\n"
    "    return water.to_clip * vec4f(relative_to_eye(local, water.lanes, eye), 1.0);\n"
    "}\n"
    "@fragment fn tint() -> @location(0) vec4f { return vec4f(0.01, 0.1, 0.3, 0.7); }\n";

typedef struct {
    float to_clip[16];
    vn_lanes lanes;
    float size[3];
    uint32_t zero;
} water;

static void on_adapter(WGPURequestAdapterStatus status, WGPUAdapter adapter, WGPUStringView message,
                       void *gpu, void *unused)
{
    ((vn_gpu_handles *)gpu)->adapter = adapter;
}

static void on_device(WGPURequestDeviceStatus status, WGPUDevice device, WGPUStringView message,
                      void *gpu, void *unused)
{
    ((vn_gpu_handles *)gpu)->device = device;
}

static void on_mapped(WGPUMapAsyncStatus status, WGPUStringView message, void *user, void *unused)
{
}

static WGPUTexture make_target(WGPUDevice device, WGPUTextureFormat format)
{
    return wgpuDeviceCreateTexture(
        device, &(WGPUTextureDescriptor){.usage = WGPUTextureUsage_RenderAttachment |
                                                  WGPUTextureUsage_CopySrc,
                                         .dimension = WGPUTextureDimension_2D,
                                         .size = {WIDTH, HEIGHT, 1},
                                         .format = format,
                                         .mipLevelCount = 1,
                                         .sampleCount = 1});
}

static WGPURenderPipeline make_pipeline(WGPUDevice device, const char *code)
{
    WGPUShaderSourceWGSL source = {.chain.sType = WGPUSType_ShaderSourceWGSL,
                                   .code = {code, WGPU_STRLEN}};
    WGPUShaderModule module = wgpuDeviceCreateShaderModule(
        device, &(WGPUShaderModuleDescriptor){.nextInChain = &source.chain});
    WGPUBlendComponent over = {WGPUBlendOperation_Add, WGPUBlendFactor_One,
                               WGPUBlendFactor_OneMinusSrcAlpha};
    WGPUColorTargetState color = {.format = WGPUTextureFormat_RGBA8UnormSrgb,
                                  .blend = &(WGPUBlendState){over, over},
                                  .writeMask = WGPUColorWriteMask_All};
    /* Depth is reversed: nearer is greater. */
    WGPUDepthStencilState depth = {.format = WGPUTextureFormat_Depth32Float,
                                   .depthCompare = WGPUCompareFunction_Greater};
    return wgpuDeviceCreateRenderPipeline(
        device, &(WGPURenderPipelineDescriptor){
                    .vertex = {.module = module, .entryPoint = {"corner", WGPU_STRLEN}},
                    .primitive.topology = WGPUPrimitiveTopology_TriangleStrip,
                    .depthStencil = &depth,
                    .multisample = {.count = 1, .mask = ~0U},
                    .fragment = &(WGPUFragmentState){.module = module,
                                                     .entryPoint = {"tint", WGPU_STRLEN},
                                                     .targetCount = 1,
                                                     .targets = &color}});
}

/* Returns the pixels. For brevity the host's WebGPU objects live until the process ends. */
static const uint8_t *flood(WGPUDevice device, const vn_host_targets *targets, const char *code,
                            const water *values)
{
    WGPUQueue queue = wgpuDeviceGetQueue(device);
    WGPURenderPipeline pipeline = make_pipeline(device, code);
    WGPUBuffer uniform = wgpuDeviceCreateBuffer(
        device, &(WGPUBufferDescriptor){.usage = WGPUBufferUsage_Uniform | WGPUBufferUsage_CopyDst,
                                        .size = sizeof *values});
    WGPUBuffer pixels = wgpuDeviceCreateBuffer(
        device, &(WGPUBufferDescriptor){.usage = WGPUBufferUsage_MapRead | WGPUBufferUsage_CopyDst,
                                        .size = BYTES});
    wgpuQueueWriteBuffer(queue, uniform, 0, values, sizeof *values);
    WGPUBindGroup group = wgpuDeviceCreateBindGroup(
        device, &(WGPUBindGroupDescriptor){
                    .layout = wgpuRenderPipelineGetBindGroupLayout(pipeline, 0),
                    .entryCount = 1,
                    .entries = &(WGPUBindGroupEntry){.buffer = uniform, .size = sizeof *values}});
    WGPURenderPassColorAttachment color = {.view = wgpuTextureCreateView(targets->color, NULL),
                                           .depthSlice = WGPU_DEPTH_SLICE_UNDEFINED,
                                           .loadOp = WGPULoadOp_Load,
                                           .storeOp = WGPUStoreOp_Store};
    WGPURenderPassDepthStencilAttachment depth = {.view =
                                                      wgpuTextureCreateView(targets->depth, NULL),
                                                  .depthLoadOp = WGPULoadOp_Load,
                                                  .depthStoreOp = WGPUStoreOp_Store};

    WGPUCommandEncoder encoder = wgpuDeviceCreateCommandEncoder(device, NULL);
    WGPURenderPassEncoder pass = wgpuCommandEncoderBeginRenderPass(
        encoder, &(WGPURenderPassDescriptor){.colorAttachmentCount = 1,
                                             .colorAttachments = &color,
                                             .depthStencilAttachment = &depth});
    wgpuRenderPassEncoderSetPipeline(pass, pipeline);
    wgpuRenderPassEncoderSetBindGroup(pass, 0, group, 0, NULL);
    wgpuRenderPassEncoderDraw(pass, 4, 1, 0, 0);
    wgpuRenderPassEncoderEnd(pass);
    wgpuRenderPassEncoderRelease(pass);
    wgpuCommandEncoderCopyTextureToBuffer(
        encoder, &(WGPUTexelCopyTextureInfo){targets->color},
        &(WGPUTexelCopyBufferInfo){{0, WIDTH * 4, HEIGHT}, pixels},
        &(WGPUExtent3D){WIDTH, HEIGHT, 1});
    wgpuQueueSubmit(queue, 1, &(WGPUCommandBuffer){wgpuCommandEncoderFinish(encoder, NULL)});
    wgpuBufferMapAsync(pixels, WGPUMapMode_Read, 0, BYTES,
                       (WGPUBufferMapCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                                   .callback = on_mapped});
    wgpuDevicePoll(device, true, NULL);
    return wgpuBufferGetConstMappedRange(pixels, 0, BYTES);
}

static vn_status place_water(vn_scene *scene, const vn_eye_frame *frame, water *out, vn_error *err)
{
    vn_model_info model = {.struct_size = sizeof model};
    vn_status status = vn_model_get_info(scene, vn_scene_model(scene, 0), &model, err);
    double size[3];
    vn_pos_delta(&model.high, &model.low, size);
    *out = (water){.size = {(float)size[0], (float)size[1], (float)size[2]}};
    for (int i = 0; i < 16; i++)
        out->to_clip[i] = (float)frame->view_projection[i];
    return status ? status : vn_lanes_pack(&model.low, &frame->eye, &out->lanes, err);
}

int main(int argc, char **argv)
{
    static char code[16384];
    FILE *helper = argc == 4 ? fopen(argv[1], "r") : NULL;
    if (!helper)
        return fputs("Usage: own_pass EYE.wgsl INPUT OUT.png\n", stderr), 2;
    memcpy(code + fread(code, 1, sizeof code - sizeof water_shader, helper), water_shader,
           sizeof water_shader);
    fclose(helper);

    vn_gpu_handles gpu = VN_INIT(vn_gpu_handles, .instance = wgpuCreateInstance(NULL));
    wgpuInstanceRequestAdapter(
        gpu.instance, &(WGPURequestAdapterOptions){.backendType = WGPUBackendType_Vulkan},
        (WGPURequestAdapterCallbackInfo){
            .mode = WGPUCallbackMode_AllowSpontaneous, .callback = on_adapter, .userdata1 = &gpu});
    if (gpu.adapter)
        wgpuAdapterRequestDevice(
            gpu.adapter,
            &(WGPUDeviceDescriptor){.requiredFeatureCount = 1,
                                    .requiredFeatures =
                                        &(WGPUFeatureName){WGPUFeatureName_IndirectFirstInstance}},
            (WGPURequestDeviceCallbackInfo){.mode = WGPUCallbackMode_AllowSpontaneous,
                                            .callback = on_device,
                                            .userdata1 = &gpu});
    if (!gpu.device)
        return fputs("There is no GPU\n", stderr), 1;
    vn_host_targets targets =
        VN_INIT(vn_host_targets, .color = make_target(gpu.device, WGPUTextureFormat_RGBA8UnormSrgb),
                .depth = make_target(gpu.device, WGPUTextureFormat_Depth32Float));

    vn_error err;
    vn_scene *scene = NULL;
    vn_device *device = NULL;
    vn_renderer *renderer = NULL;
    vn_eye_frame frame;
    water values;
    bool failed =
        vn_scene_create(NULL, &scene, &err) || vn_scene_load(scene, argv[2], NULL, NULL, &err) ||
        vn_scene_fit(scene, NULL, &err) || vn_device_adopt(&gpu, NULL, &device, &err) ||
        vn_renderer_create(device, scene, &renderer, &err) ||
        vn_renderer_draw_to(renderer, NULL, &targets, &frame, &err) ||
        place_water(scene, &frame, &values, &err) ||
        vn_write_png(argv[3], WIDTH, HEIGHT, flood(gpu.device, &targets, code, &values), &err);
    if (failed)
        fprintf(stderr, "%s\n", err.message);
    vn_renderer_destroy(renderer);
    vn_device_destroy(device);
    vn_scene_destroy(scene);
    return failed;
}
