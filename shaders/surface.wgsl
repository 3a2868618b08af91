// A triangle's surface, whichever rasteriser finds it.

@group(3) @binding(3) var metal_roughness_map: texture_2d<f32>;
@group(3) @binding(4) var metal_roughness_sampler: sampler;
@group(3) @binding(5) var normal_map: texture_2d<f32>;
@group(3) @binding(6) var normal_sampler: sampler;
@group(3) @binding(7) var emissive_map: texture_2d<f32>;
@group(3) @binding(8) var emissive_sampler: sampler;

override INSTANCED: bool = false;
override TEXTURED: bool = false;
override MASKED: bool = false;
override BLENDED: bool = false;
override BY_HEIGHT: bool = false;
override HATCHED: bool = false;

// Survey surfaces are nearly level, so their slopes are shaded as if this much steeper.
const RELIEF = 2.5;

struct Fragment {
    @builtin(position) @invariant clip: vec4f,
    @location(0) relative: vec3f,
    @location(1) color: vec4f,
    @location(2) normal: vec3f,
    @location(3) uv: vec2f,
    @location(4) height: f32,
    @location(5) @interpolate(flat) id: vec3u, // outside the id pass: flags, ramp and tint
}

fn shade_vertex(position: vec3f, details: Details, placed: Placed) -> Fragment {
    var out: Fragment;
    var local = position;
    out.normal = details.normal;
    if INSTANCED || EDITED {
        let m = linear_of(placed.slot);
        local = m * position;
        if ATTRIBUTES {
            let cofactors = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
            out.normal = unit(cofactors * details.normal);
        }
    }
    out.relative = place(local, placed);
    out.clip = to_clip(out.relative);
    out.color = linear_color(details.color);
    out.uv = details.uv;
    out.height = position.z * placed.ramp.x + placed.ramp.y;
    out.id = vec3u(placed.flags, 0u, placed.tint);
    if TAGGED {
        out.id.x = with_tag(placed.flags, slots[placed.slot].object, view.model);
    }
    if BY_HEIGHT {
        out.id.y = view.first_ramp + slots[placed.slot].ramp;
    }
    return out;
}

fn map_uv(map: u32, uv: vec2f) -> vec2f {
    return vec2f(dot(material.uv_rows[2u * map].xyz, vec3f(uv, 1.0)),
                 dot(material.uv_rows[2u * map + 1u].xyz, vec3f(uv, 1.0)));
}

fn base_color(in: Fragment) -> vec4f {
    var color = material.color;
    if ATTRIBUTES {
        color *= in.color;
    }
    if TEXTURED {
        color *= textureSample(color_map, color_sampler, map_uv(0u, in.uv));
    }
    return color;
}

// Every pass discards by this alone.
fn is_removed(in: Fragment, alpha: f32) -> bool {
    return is_clipped(in.relative) || (MASKED && alpha < material.alpha_cutoff);
}

// Six ramps take turns, so that neighbouring surfaces differ.
fn height_color(which: u32, height: f32) -> vec3f {
    let t = saturate(height);
    switch which % 6u {
        case 0u: { return ramp(vec3f(0.13, 0.36, 0.30), vec3f(0.50, 0.68, 0.33), vec3f(0.90, 0.83, 0.62), t); }
        case 1u: { return ramp(vec3f(0.62, 0.17, 0.13), vec3f(0.96, 0.42, 0.16), vec3f(1.00, 0.76, 0.42), t); }
        case 2u: { return ramp(vec3f(0.14, 0.26, 0.58), vec3f(0.25, 0.56, 0.88), vec3f(0.72, 0.88, 0.97), t); }
        case 3u: { return ramp(vec3f(0.38, 0.16, 0.48), vec3f(0.72, 0.35, 0.70), vec3f(0.95, 0.76, 0.88), t); }
        case 4u: { return ramp(vec3f(0.30, 0.31, 0.35), vec3f(0.58, 0.59, 0.62), vec3f(0.90, 0.90, 0.90), t); }
        default: { return ramp(vec3f(0.50, 0.38, 0.06), vec3f(0.88, 0.74, 0.12), vec3f(0.98, 0.95, 0.62), t); }
    }
}

// Tangents come from screen-space derivatives, so files need none and mirrored parts are right.
fn bump(normal: vec3f, in: Fragment) -> vec3f {
    let uv = map_uv(2u, in.uv);
    let texel = textureSample(normal_map, normal_sampler, uv).xyz * 2.0 - 1.0;
    let across = cross(dpdy(in.relative), normal);
    let down = cross(normal, dpdx(in.relative));
    let side = sign(dot(dpdx(in.relative), across));
    let tangent = unit(across * dpdx(uv.x) + down * dpdy(uv.x));
    let bitangent = -unit(across * dpdx(uv.y) + down * dpdy(uv.y)); // v runs down the image
    let tilt = (tangent * texel.x + bitangent * texel.y) * (side * material.normal_scale);
    return select(normal, unit(tilt + normal * texel.z), material.normal_scale != 0.0);
}

fn lit(base: vec3f, in: Fragment, face: vec3f) -> vec3f {
    var normal = face;
    if ATTRIBUTES {
        normal = smooth_normal(in.normal, face);
    }
    var finish = Finish(material.emissive, material.metallic, material.roughness, true);
    if TEXTURED {
        normal = bump(normal, in);
        let texel = textureSample(metal_roughness_map, metal_roughness_sampler, map_uv(1u, in.uv));
        finish.metallic *= texel.b;
        finish.roughness *= texel.g;
        finish.emissive *= textureSample(emissive_map, emissive_sampler, map_uv(3u, in.uv)).rgb;
    }
    if BY_HEIGHT {
        normal = unit(normal * vec3f(RELIEF, RELIEF, 1.0));
    }
    return light_surface(base, finish, sunlight_of(view.sunlight), in.relative, normal, face);
}

// `face` is the unit normal on the eye's side.
fn shade(in: Fragment, face: vec3f) -> vec3f {
    var color = base_color(in).rgb;
    if BY_HEIGHT {
        color = height_color(in.id.y, in.height);
    }
    color = highlight(tinted(color, in.id.x, in.id.z), (in.id.x & OBJECT_HIGHLIGHTED) != 0u);
    if !UNLIT {
        color = lit(color, in, face);
        if HATCHED {
            let pixel = picture_pixel(in.clip);
            let from_stripe = abs(fract((pixel.x + pixel.y) / 10.0) - 0.5) * 10.0;
            color = mix(color * 0.22, color * 0.85 + 0.1, smoothstep(0.4, 1.6, from_stripe));
        }
    }
    return color;
}
