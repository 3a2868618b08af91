// Runs eye.wgsl on test cases, in the compute and in the vertex stage.

struct Trial {
    eye: Eye,
    whole: vec3u, // the drawable's origin, 32.32
    unused_0: u32,
    fraction: vec3u,
    unused_1: u32,
    high: vec4f, // from the CPU packer
    low: vec4f,
    local: vec4f,
}

@group(0) @binding(0) var<storage> trials: array<Trial>;
@group(1) @binding(0) var<storage, read_write> results: array<vec4f>;

const READINGS = 5u; // for each trial

fn reading(index: u32) -> vec3f {
    let trial = trials[index / READINGS];
    let packed = Lanes(trial.high.xyz, trial.low.xyz);
    let subtracted = lanes_of(Fixed(trial.whole, trial.fraction), trial.eye);
    switch index % READINGS {
        case 0u: { return relative_to_eye(trial.local.xyz, packed, trial.eye); }
        case 1u: { return relative_to_eye(trial.local.xyz, subtracted, trial.eye); }
        case 2u: { return subtracted.high; }
        case 3u: { return subtracted.low; }
        default: { return trial.local.xyz + opaque(packed.high + packed.low, trial.eye); } // the wrong order
    }
}

@compute @workgroup_size(1)
fn compute(@builtin(global_invocation_id) thread: vec3u) {
    results[thread.x] = vec4f(reading(thread.x), 0.0);
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat) bits: vec3u,
}

// One triangle over the centre of each pixel of a target that is one pixel high.
@vertex
fn vertex(@builtin(vertex_index) corner: u32) -> Fragment {
    let index = corner / 3u;
    let x = (f32(index) + f32(corner % 3u) / 2.0) / f32(arrayLength(&trials) * READINGS);
    return Fragment(vec4f(x * 2.0 - 1.0, f32(corner % 3u % 2u) * 2.0 - 1.0, 0.5, 1.0), bitcast<vec3u>(reading(index)));
}

@fragment
fn fragment_id(in: Fragment) -> @location(0) vec4u {
    return vec4u(in.bits, 0u);
}
