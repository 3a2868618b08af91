// Sun, sky and shadows, in linear light, for positions in the frame.

@group(0) @binding(1) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;

override UNLIT: bool = false;
override SHADOWS: bool = false;

const SHADOW_SIZE = 2048u;
const NORMAL_BIAS_LIMIT = 0.25; // metres, so that a coarse map cannot lift a receiver past its caster
const SUN_LIGHT = vec3f(0.85, 0.80, 0.71);
const SKY_LIGHT = vec3f(0.31, 0.35, 0.42);
const GROUND_LIGHT = vec3f(0.23, 0.22, 0.20);
const FILL_LIGHT = 0.15;
const HIGHLIGHT = vec3f(1.0, 0.36, 0.02);

fn srgb_to_linear(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

// Zero stays zero, and no square overflows.
fn unit(vector: vec3f) -> vec3f {
    let scaled = vector / max(max(abs(vector.x), abs(vector.y)), max(abs(vector.z), 1e-35));
    return scaled * inverseSqrt(max(dot(scaled, scaled), 1e-20));
}

// The share of the sun that reaches a point, from the finest cascade that holds it. The point is
// lifted off its surface by about a texel, so that the surface does not shade itself.
fn unshadowed(position: vec3f, normal: vec3f) -> f32 {
    if !SHADOWS {
        return 1.0;
    }
    for (var cascade = 0u; cascade < 4u; cascade++) {
        let texel = frame.texels[cascade];
        let lifted = position + normal * min(texel, NORMAL_BIAS_LIMIT) + frame.sun.xyz * (texel * 0.5);
        let at = (frame.cascades[cascade] * vec4f(lifted, 1.0)).xyz;
        let inside = all(abs(at.xy - 0.5) < vec2f(0.497)) && at.z > 0.0; // with room for the taps
        if texel > 0.0 && inside {
            var sum = 0.0;
            for (var tap = 0u; tap < 4u; tap++) {
                let offset = (vec2f(vec2u(tap & 1u, tap >> 1u)) - 0.5) / f32(SHADOW_SIZE);
                sum += textureSampleCompareLevel(shadow_maps, shadow_sampler, at.xy + offset, cascade, at.z);
            }
            return sum / 4.0;
        }
    }
    return 1.0;
}

fn sunlit(position: vec3f, normal: vec3f) -> f32 {
    return unshadowed(position, normal) * frame.sun.w;
}

struct Sunlight {
    toward: vec3f,
    share: f32,   // of the sun that arrives
    ambient: f32, // likewise, of all other light
}

// A model's own, as src/gpu/sunlight.c packs it. Zero stands for the frame's.
fn sunlight_of(packed: vec2u) -> Sunlight {
    let is_own = any(packed != vec2u());
    let toward = vec3f(unpack2x16snorm(packed.x), unpack2x16snorm(packed.y).x);
    let shares = select(vec2f(frame.sun.w, frame.ambient.x), unpack4x8unorm(packed.y).zw, is_own);
    return Sunlight(select(frame.sun.xyz, toward, is_own), shares.x, shares.y);
}

fn toward_eye(position: vec3f) -> vec3f {
    return select(unit(-position), -frame.forward.xyz, is_orthographic());
}

fn sky_light(direction: vec3f) -> vec3f {
    return mix(GROUND_LIGHT, SKY_LIGHT, direction.z * 0.5 + 0.5);
}

fn diffuse_light(normal: vec3f, to_eye: vec3f, sun: Sunlight) -> vec3f {
    return SUN_LIGHT * (saturate(dot(normal, sun.toward)) * sun.share) +
           (sky_light(normal) + FILL_LIGHT * saturate(dot(normal, to_eye))) * sun.ambient;
}

// GGX with Kelemen's visibility term for the sun, and a blurred mirror of the sky.
fn specular_light(reflectance: vec3f, roughness: f32, normal: vec3f, to_eye: vec3f, sun: Sunlight) -> vec3f {
    let halfway = unit(to_eye + sun.toward);
    let width = max(roughness * roughness, 0.02);
    let facing = saturate(dot(normal, halfway));
    let lobe = width / (facing * facing * (width * width - 1.0) + 1.0);
    let grazing = max(dot(to_eye, halfway), 0.2);
    let fresnel = mix(reflectance, vec3f(1.0), pow(max(1.0 - grazing, 1e-4), 5.0));
    let glint = lobe * lobe / (4.0 * grazing * grazing) * saturate(dot(normal, sun.toward)) * sun.share;
    let mirrored = mix(reflect(-to_eye, normal), normal, roughness);
    return fresnel * SUN_LIGHT * glint + reflectance * (sky_light(mirrored) * 1.5 + FILL_LIGHT) * sun.ambient;
}

// Leaves the lower 70% as it is and rolls the rest off toward 1.
fn tone_map(light: vec3f) -> vec3f {
    let excess = max(light - 0.7, vec3f(0.0));
    return min(light, vec3f(0.7)) + 0.3 * excess / (excess + 0.3);
}

fn highlight(color: vec3f, highlighted: bool) -> vec3f {
    return select(color, mix(color, HIGHLIGHT, 0.7), highlighted);
}

// A smooth curve from `low` toward `middle` to `high`, squared from roughly sRGB into linear light.
fn ramp(low: vec3f, middle: vec3f, high: vec3f, t: f32) -> vec3f {
    let color = mix(mix(low, middle, t), mix(middle, high, t), t);
    return color * color;
}
