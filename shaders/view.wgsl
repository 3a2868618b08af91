// One model as one view sees it. `relative` is always the result of relative_to_eye.

struct View {
    eye: Eye,
    tile: Tile,
    clip_from_relative: mat4x4f,
    frame_from_relative: mat4x4f, // to world axes about the frame's reference point, in metres
    frustum: array<vec4f, 5>,     // outside where above 0, with room for wide lines and points
    tile_sides: array<vec4f, 4>,  // likewise
    planes: array<vec4f, 16>,     // removed where above 0
    heights: vec4f,               // model-relative metres to the points' height ramp
    area: vec4f,                  // the least and the most x and y, in the tile, that need ids
    size: vec2f,                  // pixels
    depth_per_pixel: vec2f,       // scale and offset that bring depth a pixel's width closer
    plane_count: u32,
    model: u32,       // in the frame's list
    first_point: u32, // of the model, in the frame
    first_ramp: u32,
    pixels_per_metre: f32, // at a clip w of 1
    point_size: f32,       // 0: automatic
    shadow: u32,           // 1 in a light's view
    first_triangle: u32, // the model's first serial in the compute rasteriser
    stretch: f32,      // the most that perspective enlarges a length, at the view's corners
    error_pixels: f32, // that a level of detail may have; 0: full detail
    small_pixels: f32, // the mean edge below which triangles are rasterised in compute
    wave: u32,         // threads that run in step
    index: u32,           // of the view in the frame
    first_object: u32,    // of the model, in the table of objects
    first_placement: u32, // of the view, if this is the one that members share
    lattice_step: f32,    // the 256ths of a pixel to which the hardware rounds vertices
    sunlight: vec2u,      // the model's, for sunlight_of
    unused: vec2u,
}

@group(1) @binding(0) var<uniform> view: View;

override CLIPPED: bool = false;

const NOWHERE = vec4f(0.0, 0.0, -1.0, 1.0); // a clip position that draws nothing

// `opaque`, for four values.
fn fenced(value: vec4f) -> vec4f {
    return bitcast<vec4f>(bitcast<vec4u>(value) ^ vec4u(view.eye.zero));
}

// Every operation is fenced, so that each pass arrives at the very same bits.
fn project(m: mat4x4f, relative: vec3f) -> vec4f {
    let x = fenced(fma(m[0], vec4f(relative.x), m[3]));
    let xy = fenced(fma(m[1], vec4f(relative.y), x));
    return fma(m[2], vec4f(relative.z), xy);
}

fn to_clip(relative: vec3f) -> vec4f {
    return project(view.clip_from_relative, relative);
}

// 1/256 pixels from the middle of the view, with y up, on the hardware's own lattice.
fn lattice_steps(clip: vec4f) -> vec2f {
    let scaled = opaque(vec3f(clip.xy * (view.size * (128.0 / view.lattice_step)), 1.0 / clip.w), view.eye);
    return round(scaled.xy * scaled.z) * view.lattice_step;
}

// Hardware then rounds to the same lattice point as the compute rasteriser, so the two leave no gap.
// The result is in the tile's clip space.
fn on_lattice(clip: vec4f) -> vec4f {
    let near_view = all(abs(clip.xy) < vec2f(2.0 * clip.w));
    let in_tile = (lattice_steps(clip) + view.tile.shift * 128.0) / (view.tile.size * 128.0) * clip.w;
    return vec4f(select(into_tile(clip, view.tile).xy, in_tile, near_view), clip.zw);
}

fn to_pixel(clip: vec4f) -> vec2f {
    return (clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5) * view.size;
}

// Anywhere in the view, at a clip w.
fn most_pixels_per_metre(w: f32) -> f32 {
    return view.pixels_per_metre * view.stretch / max(w, 1e-25);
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

// These take a box in metres about `centre`.
fn nearest_w(centre: vec3f, half_size: vec3f) -> f32 {
    let row = transpose(view.clip_from_relative)[3];
    return dot(row, vec4f(centre, 1.0)) - dot(abs(row.xyz), half_size) * view.eye.scale;
}

fn is_past_near_plane(centre: vec3f, half_size: vec3f) -> bool {
    let plane = view.frustum[4];
    return dot(plane, vec4f(centre, 1.0)) + dot(abs(plane.xyz), half_size) * (view.eye.scale * 1.001) < 0.0;
}

fn is_beyond(plane: vec4f, centre: vec3f, half_size: vec3f) -> bool {
    let reach = half_size * (view.eye.scale * 1.001) + abs(centre) * 1e-6; // with room for rounding
    return dot(plane, vec4f(centre, 1.0)) > dot(abs(plane.xyz), reach);
}

// True only if nothing of it can be seen.
fn is_culled(centre: vec3f, half_size: vec3f) -> bool {
    var outside = false;
    for (var i = 0u; i < 5u; i++) {
        outside |= is_beyond(view.frustum[i], centre, half_size);
    }
    for (var i = 0u; i < view.plane_count; i++) {
        outside |= is_beyond(view.planes[i], centre, half_size);
    }
    return outside;
}

// Of what is in the picture: true only if nothing of it is in the tile.
fn misses_tile(centre: vec3f, half_size: vec3f) -> bool {
    var outside = false;
    if view.tile.size.x < view.size.x || view.tile.size.y < view.size.y {
        for (var i = 0u; i < 4u; i++) {
            outside |= is_beyond(view.tile_sides[i], centre, half_size);
        }
    }
    return outside;
}
