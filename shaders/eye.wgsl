// The GPU boundary: the one place where a position meets the eye. It has no bindings, so that any
// shader can start with it. src/gpu/boundary.c is its other half.

// The eye in one model's axes: a 32.32 fixed-point position on a 1/16 m grid, and the rest.
struct Eye {
    whole: vec3u,
    zero: u32, // always 0, but the compiler cannot know
    fraction: vec3u,
    scale: f32, // the power of two that keeps everything within 1e6
    low: vec3f, // grid position minus eye, scaled
    unused: u32,
}

// Drawable origin minus eye, scaled.
struct Lanes {
    high: vec3f,
    low: vec3f,
}

// 32.32 two's complement metres.
struct Fixed {
    whole: vec3u,
    fraction: vec3u,
}

// Stops the compiler from reassociating across a value.
fn opaque(value: vec3f, eye: Eye) -> vec3f {
    return bitcast<vec3f>(bitcast<vec3u>(value) ^ vec3u(eye.zero));
}

fn fixed_subtract(a: Fixed, b: Fixed) -> Fixed {
    return Fixed(a.whole - b.whole - vec3u(a.fraction < b.fraction), a.fraction - b.fraction);
}

// The fraction is read as signed, so that a small negative value keeps all its digits.
fn fixed_to_f32(value: Fixed) -> vec3f {
    let whole = bitcast<vec3i>(value.whole + (value.fraction >> vec3u(31u)));
    return vec3f(whole) + vec3f(bitcast<vec3i>(value.fraction)) * 0x1p-32f;
}

// Exact for whatever fixed_to_f32 returns.
fn f32_to_fixed(value: vec3f) -> Fixed {
    let whole = trunc(abs(value));
    let magnitude = Fixed(vec3u(whole), vec3u((abs(value) - whole) * 0x1p32f));
    let negated = fixed_subtract(Fixed(), magnitude);
    let negative = value < vec3f(0.0);
    return Fixed(select(magnitude.whole, negated.whole, negative),
                 select(magnitude.fraction, negated.fraction, negative));
}

// For an origin on whole metres within 2^20 m, `high` is exact and `low` is the eye's own. Then
// every batch gives a shared vertex the same bits.
fn lanes_of(origin: Fixed, eye: Eye) -> Lanes {
    let delta = fixed_subtract(origin, Fixed(eye.whole, eye.fraction));
    let high = opaque(fixed_to_f32(delta), eye);
    let rest = fixed_to_f32(fixed_subtract(delta, f32_to_fixed(high)));
    return Lanes(high * eye.scale, opaque(rest * eye.scale, eye) + eye.low);
}

// A local position relative to the eye, in the model's axes, times eye.scale.
fn relative_to_eye(local: vec3f, lanes: Lanes, eye: Eye) -> vec3f {
    return opaque(opaque(local * eye.scale, eye) + lanes.high, eye) + lanes.low;
}
