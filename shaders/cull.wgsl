// Subtracts the eye from every slot and culls it. One thread takes one draw, so order is kept.

@group(2) @binding(1) var<storage> draws: array<Draw>;
@group(2) @binding(2) var<storage> objects: array<u32>;
@group(2) @binding(3) var<storage, read_write> drawn: array<Drawn>;
// Five words for each indexed draw, then four for each draw of the id pass.
@group(2) @binding(4) var<storage, read_write> arguments: array<u32>;

@compute @workgroup_size(32)
fn cull(@builtin(global_invocation_id) thread: vec3u) {
    let draw_count = arrayLength(&draws);
    if thread.x >= draw_count {
        return;
    }
    let draw = draws[thread.x];
    var kept = 0u;
    for (var index = draw.first_slot; index < draw.first_slot + draw.slot_count; index++) {
        let slot = &slots[index];
        let lanes = lanes_of(Fixed((*slot).whole, (*slot).fraction), view.eye);
        let flags = objects[(*slot).object];
        if (flags & OBJECT_HIDDEN) == 0u &&
           !is_culled(relative_to_eye(vec3f(), lanes, view.eye), (*slot).half_size) {
            drawn[draw.first_slot + kept] = Drawn(lanes.high, index, lanes.low, flags, vec4f((*slot).linear[0], 0.0));
            kept++;
        }
    }
    let indexed = 5u * thread.x;
    arguments[indexed] = draw.index_count;
    arguments[indexed + 1u] = kept;
    arguments[indexed + 2u] = draw.first_index;
    arguments[indexed + 4u] = draw.first_slot;
    let pulled = 5u * draw_count + 4u * thread.x;
    arguments[pulled] = draw.index_count;
    arguments[pulled + 1u] = kept;
    arguments[pulled + 2u] = draw.first_index;
    arguments[pulled + 3u] = draw.first_slot;
}
