// The tables of a page of batches.

// One placement of a batch: the batch itself, or one instance of it.
struct Slot {
    whole: vec3u, // its origin in the model, 32.32
    object: u32,
    fraction: vec3u,
    serial: u32, // page and slot, for picks
    half_size: vec3f,
    unused: u32,
    linear: mat3x3f, // of an instance; otherwise the first column is its height ramp
}

// A slot that survived culling, as the vertex stage reads it.
struct Drawn {
    high: vec3f,
    slot: u32,
    low: vec3f,
    flags: u32, // its object's; a draw's first also counts the kept slots and the small triangles
    ramp: vec3f, // scale and offset of local z, and which ramp
    first_triangle: u32, // of the chosen level
}

const KEPT_SHIFT = 2u;
const SMALL_SHIFT = 11u;

@group(2) @binding(0) var<storage> slots: array<Slot>;
