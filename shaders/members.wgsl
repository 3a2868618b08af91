// The tables of members: small batches of all models, which are drawn together.
//
// A member's words in its shared page are its material (colour, emission, metallic and roughness, as
// eight f32), then its vertices, then its triangles. A vertex is a position, and with MEMBER_DETAILED
// also a normal and a packed colour. A triangle is one word, with VERTEX_BITS for each corner.

struct Member {
    whole: vec3u, // its origin in the model, 32.32
    first_word: u32,
    fraction: vec3u,
    traits: u32,
    centre: vec3f, // of its box, about the origin
    triangle_count: u32,
    half_size: vec3f,
    first_triangle_word: u32,
    x_axis: vec3f, // these three turn its locals, once its object has been moved
    serial: u32,   // for picks
    y_axis: vec3f,
    facing: f32,   // 1 or -1 if, from outside, only counter-clockwise or only clockwise triangles show
    z_axis: vec3f,
    unused_1: u32,
}

// Traits lie above an object's flags, so that one word holds both.
const MEMBER_DETAILED = 8u;
const MEMBER_GLOSSY = 16u;
const MEMBER_UNLIT = 32u;
const MATERIAL_WORDS = 8u;
const VERTEX_BITS = 10u;
const VERTEX_MASK = 1023u;

// One model in one view. `view` itself is in world axes, about an origin that all models share.
struct Placement {
    eye: Eye,
    clip_from_relative: mat4x4f,
    to_shared: mat3x4f, // a column for each of the three coordinates there
    sunlight: vec2u,    // for sunlight_of
    unused: vec2u,
}

// A member in the frame's list.
struct Entry {
    member: u32,
    drawable: u32,
    object: u32,
}

// Consecutive entries whose members are in one shared page.
struct Segment {
    index: u32,
    page: u32,
    first_entry: u32,
    entry_count: u32,
    first_triangle: u32, // in the page's list of indices
    first_tally: u32,
}

// What gathering made of an entry.
struct Verdict {
    history: u32,   // two bits for each view: 0 before its first frame, then whether it was a good occluder
    triangles: u32, // 0: it is not kept
}

// A kept entry, as the vertex stage reads it.
struct Shown {
    high: vec3f,
    member: u32,
    low: vec3f,
    drawable: u32,
    flags: u32, // its object's, and its traits
    tint: u32,
    first_word: u32,
    first_triangle: u32, // in the page's list of indices
    viewpoint: vec4f,    // the eye among its locals, homogeneous and times `facing`; 0: all triangles may show
    horizon: vec4f,      // a plane among its locals: where that is above 0, it is hidden
}

// The kept triangles are tallied for each group of this many entries, and for each span of as many
// groups. A segment has the tallies of its spans first.
const GROUP = 64u;

fn tally_of_group(segment: Segment, group: u32) -> u32 {
    let spans = (segment.entry_count + GROUP * GROUP - 1u) / (GROUP * GROUP);
    return segment.first_tally + spans + group;
}
