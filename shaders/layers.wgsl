// What is translucent about a body: its air beside the surface, and its rings. The colour is
// premultiplied, and no depth is written.

override AIR: bool = false; // otherwise the rings

// From -1 to 1, and smooth over a unit of x.
fn ripple(x: f32) -> f32 {
    let ends = (vec2u(u32(x)) + vec2u(0u, 1u)) * 0x9e3779b9u;
    let hashes = (ends ^ (ends >> vec2u(15u))) * 0x85ebca6bu;
    let values = vec2f(hashes >> vec2u(16u)) / 32768.0 - 1.0;
    return mix(values.x, values.y, smoothstep(0.0, 1.0, fract(x)));
}

// Brightness about 1, from made-up ringlets of all widths down to two pixels.
fn ringlets(radius: f32, pixel: f32) -> f32 {
    var sum = 1.0;
    var count = 9.0; // in a radius
    for (var octave = 0; octave < 6; octave++) {
        sum += 0.13 * ripple(min(radius, 1e3) * count) * saturate(1.5 - 2.0 * pixel * count);
        count *= 2.7;
    }
    return sum;
}

@fragment
fn fragment_color(@builtin(position) at: vec4f) -> Colored {
    let ray = ray_at(picture_pixel(at));
    if AIR {
        // The surface or the terrain is drawn over it, with a haze of its own.
        let air = haze(ray, select(1e3, 0.0, ray.inside > 0.0 && ray.to_nearest > 0.0), 1.25);
        let depth = depth_of(ray, max(ray.to_nearest, 0.0) + body.air.w);
        return Colored(vec4f(tone_map(air.light), 1.0 - air.clear) * body.depth.z, saturate(depth));
    }
    let to_plane = -ray.nearest.z / select(ray.ahead.z, 1e-9, abs(ray.ahead.z) < 1e-9);
    let point = (ray.nearest + ray.ahead * to_plane) * body.radii.xyz;
    let radius = length(point.xy);
    let pixel = max(fwidth(radius), 1e-6);
    let opacity = ring_opacity(radius, pixel) * body.depth.z;
    if ray.to_nearest + to_plane <= 0.0 {
        discard;
    }
    let sunny_side = ray.ahead.z * body.light.z < 0.0;
    let sunlight = past_ball(-point / body.radii.xyz, 1.0, min(pixel, 0.1)) * select(0.35, 0.8, sunny_side);
    let shade = (sunlight + 0.4 * body.color.w) * ringlets(radius, pixel);
    return Colored(vec4f(body.ring_color.rgb * select(shade, 1.0, UNLIT), 1.0) * opacity,
                   saturate(depth_of(ray, ray.to_nearest + to_plane)));
}
