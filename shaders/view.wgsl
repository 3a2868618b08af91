// One model as one view sees it. `relative` is always the result of relative_to_eye.

struct View {
    eye: Eye,
    clip_from_relative: mat4x4f,
    frame_from_relative: mat4x4f, // to world axes about the frame's reference point, in metres
    frustum: array<vec4f, 5>,     // outside where above 0, with room for wide lines and points
    planes: array<vec4f, 16>,     // removed where above 0
    heights: vec4f,               // model-relative metres to the points' height ramp
    size: vec2f,                  // pixels
    depth_per_pixel: vec2f,       // scale and offset that bring depth a pixel's width closer
    plane_count: u32,
    model: u32,       // in the frame's list
    first_point: u32, // of the model, in the frame
    first_ramp: u32,
    pixels_per_metre: f32, // at a clip w of 1
    point_size: f32,       // 0: automatic
    shadow: u32,
    unused: u32,
}

@group(1) @binding(0) var<uniform> view: View;

override CLIPPED: bool = false;

const OBJECT_HIDDEN = 1u;
const OBJECT_HIGHLIGHTED = 2u;

fn to_clip(relative: vec3f) -> vec4f {
    return view.clip_from_relative * vec4f(relative, 1.0);
}

fn to_pixel(clip: vec4f) -> vec2f {
    return (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * view.size;
}

// For a pixel position and depth that are already final.
fn from_pixel(pixel: vec2f, depth: f32) -> vec4f {
    return vec4f((pixel / view.size - 0.5) * vec2f(2.0, -2.0), depth, 1.0);
}

// Every pass asks this about every fragment and point.
fn is_clipped(relative: vec3f) -> bool {
    var removed = false;
    if CLIPPED {
        for (var i = 0u; i < view.plane_count; i++) {
            removed |= dot(view.planes[i], vec4f(relative, 1.0)) > 0.0;
        }
    }
    return removed;
}

// True only if nothing of a box, given in metres about `centre`, can be seen.
fn is_culled(centre: vec3f, half_size: vec3f) -> bool {
    let reach = half_size * (view.eye.scale * 1.001) + abs(centre) * 1e-6;
    var outside = false;
    for (var i = 0u; i < 5u; i++) {
        outside |= dot(view.frustum[i], vec4f(centre, 1.0)) > dot(abs(view.frustum[i].xyz), reach);
    }
    for (var i = 0u; i < view.plane_count; i++) {
        outside |= dot(view.planes[i], vec4f(centre, 1.0)) > dot(abs(view.planes[i].xyz), reach);
    }
    return outside;
}
