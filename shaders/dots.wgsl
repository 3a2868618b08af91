// The satellites of a catalogue, each a quad about its pixel. src/sky/catalogue/dots.c lists them.

struct Dot {
    x: f32,
    y: f32,
    metres: f32, // along the view
    light: f32,  // above 1: it is highlighted
    color: u32,
    id: u32,
}

struct Look {
    scale: f32,   // pixels for each of an ordinary screen
    night: f32,   // 1, down to 0 where daylight drowns them out
    is_plain: u32,
    unused: u32,
}

@group(1) @binding(0) var<storage> dots: array<Dot>;
@group(1) @binding(1) var<uniform> look: Look;

const PICK_RADIUS = 1.5;
const SIGMA = 0.52;
const RING_RADIUS = 5.0;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) centre: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
    @location(2) @interpolate(flat) id: u32,
}

@vertex
fn vertex_screen(@builtin(vertex_index) vertex: u32) -> Fragment {
    let given = dots[vertex / 6u];
    let highlighted = given.light > 1.0;
    let centre = vec2f(given.x, given.y);
    let reach = max(select(3.0 * SIGMA, RING_RADIUS + 1.5, highlighted) * look.scale, PICK_RADIUS);
    let pixel = centre + (quad_corner(vertex % 6u) * 2.0 - 1.0) * reach;
    let depth = select(frame.near / given.metres, 1.0 - (given.metres - frame.near) / frame.depth_range, is_orthographic());
    let color = highlight(srgb_to_linear(unpack4x8unorm(given.color).rgb), highlighted);
    let light = select(given.light * look.night, given.light, highlighted);
    return Fragment(from_pixel(pixel, clamp(depth, 1e-37, 1.0)), centre, vec4f(color, light), given.id);
}

@fragment
fn fragment_color(in: Fragment) -> @location(0) vec4f {
    let pixels = length(picture_pixel(in.clip) - in.centre);
    let aside = pixels / look.scale;
    var covered = in.color.a * exp(-aside * aside / (2.0 * SIGMA * SIGMA));
    if in.color.a > 1.0 {
        covered = max(2.5 - aside, 1.2 - abs(aside - RING_RADIUS));
    }
    if look.is_plain != 0u {
        covered = f32(pixels <= PICK_RADIUS && in.id != 0u);
    }
    return vec4f(in.color.rgb, saturate(covered));
}

@fragment
fn fragment_id(in: Fragment) -> @location(0) vec4u {
    if in.id == 0u || length(picture_pixel(in.clip) - in.centre) > PICK_RADIUS {
        discard;
    }
    return vec4u(BODY_FLAG, in.id, 0u, bitcast<u32>(in.clip.z));
}
