// Dear ImGui's triangles. Colours are blended as sRGB, which is what its styles assume.

@group(0) @binding(0) var<uniform> window_size: vec4f;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var smoothly: sampler;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) color: vec4f,
}

@vertex
fn place(@location(0) pixel: vec2f, @location(1) uv: vec2f, @location(2) color: vec4f) -> Corner {
    return Corner(vec4f((pixel / window_size.xy - 0.5) * vec2f(2.0, -2.0), 0.0, 1.0), uv, color);
}

@fragment
fn paint(corner: Corner) -> @location(0) vec4f {
    return corner.color * textureSampleLevel(image, smoothly, corner.uv, 0.0);
}
