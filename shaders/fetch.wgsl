// Positions by corner, for what draws without the vertex stage's help. The id pass does so because
// standard WebGPU has no primitive index.

@group(2) @binding(1) var<storage> position_words: array<u32>;
@group(2) @binding(2) var<storage> indices: array<u32>;

override QUANTIZED: bool = false;

fn fetch_position(corner: u32) -> vec3f {
    let vertex = indices[corner];
    if QUANTIZED {
        let xy = position_words[2u * vertex];
        return vec3f(vec3u(xy & 0xffffu, xy >> 16u, position_words[2u * vertex + 1u] & 0xffffu));
    }
    let at = 3u * vertex;
    return bitcast<vec3f>(vec3u(position_words[at], position_words[at + 1u], position_words[at + 2u]));
}
