// Marks that the CPU has already put in pixel coordinates: boxes, glyphs, strokes, glows, dots and
// a star's corona.

struct Mark {
    ends: vec4f,   // opposite corners, or the ends of a stroke
    texel: vec2f,  // of a glyph's first corner; for a corona, x is the angle of the star's pole
    depths: vec2f, // at the two ends
    color: u32,
    kind: u32,
    width: f32,
    strength: f32,
    id: u32, // of a body that is a point
    unused: array<u32, 3>,
}

@group(1) @binding(0) var<storage> marks: array<Mark>;
@group(1) @binding(1) var glyphs: texture_2d<f32>; // red: ink, green: halo

const MARK_INK = 1u;
const MARK_HALO = 2u;
const MARK_STROKE = 3u;
const MARK_GLOW = 4u;
const MARK_DOT = 5u;
const MARK_CORONA = 6u;
const MARK_BEAD = 7u;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) ends: vec4f,
    @location(1) @interpolate(flat) color: vec4f,
    @location(2) @interpolate(flat) texel: vec2f,
    @location(3) @interpolate(flat) width: f32,
    @location(4) @interpolate(flat) kind: u32,
    @location(5) @interpolate(flat) id: u32,
}

@vertex
fn vertex_screen(@builtin(vertex_index) vertex: u32) -> Fragment {
    let mark = marks[vertex / 6u];
    let corner = quad_corner(vertex % 6u);
    var pixel = mix(mark.ends.xy, mark.ends.zw, corner);
    if mark.kind >= MARK_STROKE { // it has a width about its ends
        let span = mark.ends.zw - mark.ends.xy;
        let along = select(vec2f(1.0, 0.0), span / max(length(span), 1e-9), length(span) > 1e-3);
        let side = (corner * 2.0 - 1.0) * (mark.width / 2.0 + 0.5);
        let past = select(side.x, 0.0, mark.kind == MARK_STROKE); // strokes butt, so that joints blend once
        pixel = mix(mark.ends.xy, mark.ends.zw, corner.x) + along * past + vec2f(-along.y, along.x) * side.y;
    }
    let color = unpack4x8unorm(mark.color);
    let depth = select(mark.depths.x, mark.depths.y, corner.x > 0.0);
    return Fragment(from_pixel(pixel, depth), mark.ends, vec4f(srgb_to_linear(color.rgb), color.a * mark.strength),
                    mark.texel, mark.width, mark.kind, mark.id);
}

// `offset` is in the star's radii, up to 5. Broad streamers lean toward the equator as they rise,
// fine rays stand all round, and a few prominences sit on the limb.
fn corona(offset: vec2f, pole: f32) -> vec4f {
    let radius = max(length(offset), 1.0);
    let from_pole = atan2(offset.y, offset.x) - pole;
    let angle = from_pole - 0.22 * sin(2.0 * from_pole) * (1.0 - 1.0 / radius);
    let broad = 0.5 - 0.22 * cos(2.0 * angle + 0.3) + 0.17 * sin(5.0 * angle + 1.0) + 0.11 * sin(8.0 * angle + 4.0);
    let fine = sin(23.0 * angle + 2.0 * sin(7.0 * angle)) + 0.7 * sin(53.0 * angle + 3.0 * sin(11.0 * angle)) +
               0.4 * sin(113.0 * angle + 4.0 * sin(17.0 * angle));
    let rays = 1.0 + 0.09 * fine * smoothstep(1.0, 1.5, radius);
    let light = (1.5 * pow(radius, -13.0) + 0.6 * pow(radius, -8.0 + 4.6 * broad)) * rays * (1.0 - smoothstep(2.2, 5.0, radius));
    let flames = saturate(sin(3.0 * from_pole + 1.0) * sin(19.0 * from_pole) * 6.0 - 5.0);
    let prominence = saturate((1.02 + 0.075 * flames - radius) * 60.0);
    return vec4f(mix(vec3f(1.0), vec3f(1.0, 0.16, 0.3), prominence), max(1.0 - exp(-1.3 * light), prominence));
}

@fragment
fn fragment_color(in: Fragment) -> @location(0) vec4f {
    let offset = picture_pixel(in.clip) - in.ends.xy;
    let glyph = textureLoad(glyphs, vec2u(clamp(in.texel + offset, vec2f(), vec2f(textureDimensions(glyphs) - 1u))), 0);
    let span = in.ends.zw - in.ends.xy;
    let aside = abs(offset.x * span.y - offset.y * span.x) / max(length(span), 1e-9);
    let spread = length(offset) / in.width * 6.0; // a glow is six standard deviations wide
    var covered = 1.0;
    var color = in.color.rgb;
    switch in.kind {
        case MARK_INK: { covered = glyph.r; }
        case MARK_HALO: { covered = glyph.g; }
        case MARK_STROKE: { covered = saturate(in.width / 2.0 + 0.5 - aside); }
        case MARK_GLOW: { covered = exp(-spread * spread / 2.0) * smoothstep(0.0, 1.0, 2.0 - spread / 1.5); }
        case MARK_DOT: { covered = f32(length(offset) <= in.width / 2.0); }
        case MARK_CORONA: {
            let light = corona(offset / in.width * 10.0, in.texel.x);
            color *= light.rgb;
            covered = light.a;
        }
        case MARK_BEAD: { covered = saturate(0.05 / (spread * spread + 1e-3)) * (1.0 - smoothstep(0.5, 3.0, spread)); }
        default: {}
    }
    return vec4f(color, saturate(in.color.a * covered));
}

// A glow may stand for a dot here, and is never the narrower.
@fragment
fn fragment_id(in: Fragment) -> @location(0) vec4u {
    if in.id == 0u || length(picture_pixel(in.clip) - in.ends.xy) > 1.5 {
        discard;
    }
    return vec4u(BODY_FLAG, in.id, 0u, bitcast<u32>(in.clip.z));
}
