// A body's ellipsoid, traced ray by ray, with its true depth.

struct Colored {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

struct Identified {
    @location(0) id: vec4u,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn fragment_color(@builtin(position) at: vec4f) -> Colored {
    let ray = ray_at(at.xy);
    let point = ray.nearest - ray.ahead * sqrt(max(ray.inside, 0.0));
    let up = unit(point / body.radii.xyz);
    var color = surface_color(up);
    let edge = length(vec2f(dpdx(ray.inside), dpdy(ray.inside)));
    let covered = select(f32(ray.inside >= 0.0), saturate(ray.inside / max(edge, 1e-30) + 0.5), (body.flags & BODY_SMOOTH) != 0u);
    let depth = depth_of(ray, ray.to_surface);
    if covered == 0.0 || ray.to_surface <= 0.0 || depth > 1.0 {
        discard;
    }
    if !UNLIT && (body.flags & BODY_SHINES) != 0u {
        color = tone_map(color * (0.7 + 2.3 * sqrt(max(ray.inside, 0.0)))); // darker toward the limb
    } else if !UNLIT {
        color = hazy(lit_surface(color, point * body.radii.xyz, up, up, 1.0), ray, ray.to_surface);
    }
    return Colored(vec4f(highlight(color, (body.flags & BODY_HIGHLIGHTED) != 0u), covered * body.depth.z), depth);
}

@fragment
fn fragment_id(@builtin(position) at: vec4f) -> Identified {
    let ray = ray_at(at.xy);
    let depth = depth_of(ray, ray.to_surface);
    if ray.inside < 0.0 || ray.to_surface <= 0.0 || depth > 1.0 {
        discard;
    }
    return Identified(vec4u(BODY_FLAG | (body.flags & BODY_HIGHLIGHTED) << 30u, body.id, 0u, bitcast<u32>(depth)), depth);
}
