// One body, for the shaders that draw its surface, air, rings and terrain. All is in the body's own
// axes. The CPU gives the ray at one pixel in f64-made terms, and each fragment adds only its small
// step from there, so a silhouette is exact from a metre away or from a light-year.

struct Body {
    rect: vec4f,   // the pixels that it may cover
    start: vec4f,  // of the ray, where the body is the unit ball; w: its squared length less 1
    ahead: vec4f,  // the ray's direction; w: its product with the start
    moment: vec4f, // start x ahead
    across: vec4f, // a pixel's change of the direction, or of an orthographic start; w: the pixel
    down: vec4f,
    depth: vec4f, // perspective: x / t; orthographic: x - y t. z: opacity; w: how much relief shows
    radii: vec4f, // over the largest; w: that one's inverse
    color: vec4f, // w: light on the night side
    light: vec4f, // toward the star; w: its angular radius
    eclipses: array<vec4f, 4>, // centre and radius, in largest radii
    rings: array<vec4f, 4>,    // inner and outer radius, and opacity
    ring_color: vec4f,
    air: vec4f, // optical depth straight up; w: its height
    smog: vec4f, // the colour of the lower air; w: from 0 to 1, how much it has of that
    id: u32,
    flags: u32,
    first_patch: u32,
    star_nearness: f32, // 1 over the star's distance in largest radii
}

@group(1) @binding(1) var<uniform> body: Body;
@group(2) @binding(0) var body_map: texture_2d<f32>;
@group(2) @binding(1) var body_sampler: sampler;

const BODY_SHINES = 1u;
const BODY_HIGHLIGHTED = 2u;
const BODY_SMOOTH = 4u;
const TWILIGHT = 0.03; // of its light, which air in an umbra still gets from beyond
const PI = 3.14159265;

struct Ray {
    ahead: vec3f,   // of unit length
    nearest: vec3f, // its point that is nearest to the centre
    to_nearest: f32,
    inside: f32, // the squared half chord; negative for a miss
    to_surface: f32,
    stretch: f32, // of the lengths above, against the t of `body.depth`
}

fn ray_at(pixel: vec2f) -> Ray {
    let step = body.across.xyz * (pixel.x - body.across.w) + body.down.xyz * (pixel.y - body.down.w);
    let moved = step * frame.forward.w; // an orthographic ray moves from pixel to pixel
    let turned = step - moved;          // and one in perspective turns
    let stretch = length(body.ahead.xyz + turned);
    let ahead = (body.ahead.xyz + turned) / stretch;
    let moment = (body.moment.xyz + cross(body.start.xyz, turned) + cross(moved, body.ahead.xyz)) / stretch;
    // The ray meets the unit ball where t * t + 2 * b * t + c is 0.
    let b = (body.ahead.w + dot(body.start.xyz, turned) + dot(moved, body.ahead.xyz)) / stretch;
    let c = body.start.w + dot(2.0 * body.start.xyz + moved, moved);
    // Each form cancels badly where the other does not.
    let close = c < 1.0;
    let inside = select(1.0 - dot(moment, moment), b * b - c, close);
    let half_chord = sqrt(max(inside, 0.0));
    let to_surface = select(-b - half_chord, c / max(half_chord - b, 1e-30), close && b < 0.0 && inside > 0.0);
    return Ray(ahead, cross(ahead, moment), -b, inside, to_surface, stretch);
}

fn depth_of(ray: Ray, distance: f32) -> f32 {
    let t = distance / ray.stretch;
    return select(body.depth.x / max(t, 1e-30), body.depth.x - body.depth.y * t, is_orthographic());
}

@vertex
fn vertex_screen(@builtin(vertex_index) vertex: u32) -> @builtin(position) vec4f {
    return from_pixel(mix(body.rect.xy, body.rect.zw, quad_corner(vertex)), 0.0);
}

fn is_body_highlighted() -> bool {
    return (body.flags & BODY_HIGHLIGHTED) != 0u;
}

fn body_id(depth: f32) -> vec4u {
    return vec4u(BODY_FLAG | highlight_flag(is_body_highlighted()), body.id, 0u, bitcast<u32>(depth));
}

// `blur` is the width of the edges, in radii.
fn ring_opacity(radius: f32, blur: f32) -> f32 {
    var opacity = 0.0;
    for (var i = 0u; i < 4u; i++) {
        let ring = body.rings[i];
        opacity += ring.z * (saturate((radius - ring.x) / blur + 0.5) - saturate((radius - ring.y) / blur + 0.5));
    }
    return saturate(opacity);
}

// The share of a unit disc that lies within one of radius `large`, whose centre is `apart` from its
// own. Their common chord cuts a segment from each.
fn overlap(large: f32, apart: f32) -> f32 {
    let to_chord = clamp(((apart - large) * (apart + large) + 1.0) / max(2.0 * apart, 1e-6), -1.0, 1.0);
    let half_chord = sqrt(max(1.0 - to_chord * to_chord, 0.0));
    let sine = min(half_chord / large, 1.0);
    let exact = asin(sine) - sine * sqrt(1.0 - sine * sine); // it cancels for a thin segment
    let of_large = select(exact, sine * sine * sine * (2.0 / 3.0 + 0.2 * sine * sine), sine < 0.25);
    return saturate((acos(to_chord) - to_chord * half_chord + large * large * of_large) / PI);
}

// The share of the star's disc that a ball leaves, seen from a point that is `gap` from its centre.
// The shadow's edge is at least `blur` wide on each side.
fn past_ball(gap: vec3f, radius: f32, blur: f32) -> f32 {
    let along = dot(gap, body.light.xyz);
    let star = max(body.light.w * along, max(blur, 1e-4 * radius + 1e-20)); // its radius, as if it were at the ball
    let apart = length(cross(gap, body.light.xyz));
    if along <= 0.0 || radius == 0.0 || apart >= radius + star {
        return 1.0;
    }
    let small = min(radius, star);
    return 1.0 - overlap(max(radius, star) / small, apart / small) * (small / star) * (small / star);
}

// At a point in largest radii, under moons and rings.
fn starlight(point: vec3f) -> f32 {
    var share = 1.0;
    for (var i = 0u; i < 4u; i++) {
        let gap = body.eclipses[i].xyz - point;
        let parallax = point * (dot(gap, body.light.xyz) * body.star_nearness); // the star's rays spread
        share *= past_ball(gap + parallax, body.eclipses[i].w, 0.0);
    }
    let to_rings = -point.z / select(body.light.z, 1e-9, abs(body.light.z) < 1e-9);
    let crossing = point + body.light.xyz * to_rings;
    return share * (1.0 - select(0.0, ring_opacity(length(crossing.xy), 0.02), to_rings > 0.0));
}

// The gradients leave out the jump at 180 degrees.
fn surface_color(up: vec3f) -> vec3f {
    let uv = vec2f(atan2(up.y, up.x) / (2.0 * PI) + 0.5, atan2(length(up.xy), up.z) / PI);
    let across = dpdx(uv);
    let down = dpdy(uv);
    return body.color.rgb * textureSampleGrad(body_map, body_sampler, uv, across - round(across), down - round(down)).rgb;
}

fn lit_surface(color: vec3f, point: vec3f, up: vec3f, normal: vec3f, sun_share: f32) -> vec3f {
    let height = dot(up, body.light.xyz);
    let share = starlight(point);
    let direct = saturate(dot(normal, body.light.xyz)) * saturate(height * 12.0 + 1.0) * sun_share;
    let from_air = min(body.air.rgb * 0.5 + body.air.b * 0.4, vec3f(0.3)) * saturate(height * 3.0 + 0.4) * (1.0 - body.smog.w);
    return color * ((1.15 * direct + from_air) * share + body.color.w);
}

struct Haze {
    light: vec3f,
    clear: f32, // the share of what lies behind that comes through
}

// Single scattering in air that thins out exponentially. `end` counts from the ray's nearest point.
fn haze(ray: Ray, end: f32, gain: f32) -> Haze {
    let top = 1.0 + body.air.w;
    let half_chord = sqrt(max(top * top - dot(ray.nearest, ray.nearest), 0.0));
    let first = max(-half_chord, -ray.to_nearest);
    let last = min(half_chord, end);
    var light = vec3f();
    var clear = vec3f(1.0);
    if body.air.w > 0.0 && last > first {
        let scale = body.air.w / 7.0; // the height over which the density falls by e
        let lowest = clamp(0.0, first, last);
        let share = max(starlight(ray.nearest + ray.ahead * lowest), TWILIGHT);
        let falling = select(select(6.0, 0.0, lowest == first), 12.0, lowest == last); // steps of the 12
        for (var i = 0; i < 12; i++) { // they are shortest where the air is densest
            let is_falling = f32(i) < falling;
            let steps = select(12.0 - falling, falling, is_falling);
            let u = (f32(i) + 0.5 - falling) / steps;
            let reach = select(last - lowest, first - lowest, is_falling);
            let point = ray.nearest + ray.ahead * (lowest + reach * u * u);
            let density = max(exp(min(1.0 - length(point), 0.0) / scale) - 0.001, 0.0);
            let through = exp(-body.air.rgb * density * abs(reach * u) * 2.0 / (steps * scale));
            // Of the star over the horizon, which dips with altitude.
            let height = dot(normalize(point), body.light.xyz) + sqrt(max(2.0 * (length(point) - 1.0), 0.0)) * 0.5;
            let air_mass = exp(min(-25.0 * min(height, 0.0), 20.0)) / (max(height, 0.0) + 0.08);
            let tint = mix(vec3f(1.0), body.smog.rgb, body.smog.w * density * density / (density * density + 2e-4));
            light += tint * clear * (1.0 - through) * exp(-body.air.rgb * (density + 0.02) * air_mass * 0.6) *
                     saturate(height * 8.0 + 1.0) * share;
            clear *= through;
        }
    }
    return Haze(light * gain, clear.g);
}

// Over ground the haze is kept faint, so that the ground can be read. Smog is all there is to see.
fn hazy(color: vec3f, ray: Ray, distance: f32) -> vec3f {
    let air = haze(ray, distance - ray.to_nearest, mix(0.4, 1.25, body.smog.w));
    return tone_map(color * mix(air.clear, 1.0, 0.3 * (1.0 - body.smog.w)) + air.light);
}
