// Subtracts the eye from every slot and culls it, and chooses each draw's level of detail and its
// rasteriser. One thread takes one draw, so order is kept.

// A run of slots that share their indices: one indirect draw.
struct Draw {
    first_slot: u32,
    slot_count: u32,
    first_level: u32,
    level_count: u32,
    stretch: f32,  // the most that a slot enlarges a length
    resolve: u32, // the word of `arguments` for its run's resolve; 0: hardware only
}

struct Level {
    first_triangle: u32,
    count: u32,
    small_count: u32,
    edge: f32,
    error: f32,
}

@group(2) @binding(1) var<storage> draws: array<Draw>;
@group(2) @binding(2) var<storage> objects: array<u32>;
@group(2) @binding(3) var<storage, read_write> drawn: array<Drawn>;
// Five words for each indexed draw, four for each draw of the id pass, and four for each resolve.
@group(2) @binding(4) var<storage, read_write> arguments: array<u32>;
@group(2) @binding(5) var<storage> levels: array<Level>;

@compute @workgroup_size(32)
fn cull(@builtin(global_invocation_id) thread: vec3u) {
    let draw_count = arrayLength(&draws);
    if thread.x >= draw_count {
        return;
    }
    let draw = draws[thread.x];
    var kept = 0u;
    var nearest = 1e38;
    var whole = true; // the near plane cuts nothing
    for (var index = draw.first_slot; index < draw.first_slot + draw.slot_count; index++) {
        let slot = &slots[index];
        let lanes = lanes_of(Fixed((*slot).whole, (*slot).fraction), view.eye);
        let flags = objects[(*slot).object];
        let centre = relative_to_eye(vec3f(), lanes, view.eye);
        let half_size = (*slot).half_size;
        if (flags & OBJECT_HIDDEN) == 0u && !is_culled(centre, half_size) {
            drawn[draw.first_slot + kept] = Drawn(lanes.high, index, lanes.low, flags, (*slot).linear[0], 0u);
            kept++;
            nearest = min(nearest, nearest_w(centre, half_size));
            whole &= is_past_near_plane(centre, half_size);
        }
    }

    let pixels = most_pixels_per_metre(nearest) * draw.stretch;
    var chosen = draw.first_level;
    while chosen + 1u < draw.first_level + draw.level_count && levels[chosen + 1u].error * pixels < view.error_pixels {
        chosen++;
    }
    let level = levels[chosen];
    var small = 0u;
    if draw.resolve != 0u && kept > 0u && whole && level.edge * pixels < view.small_pixels {
        small = level.small_count;
        arguments[draw.resolve] = 3u;
        arguments[draw.resolve + 1u] = 1u;
        for (var i = 0u; i < kept; i++) {
            drawn[draw.first_slot + i].first_triangle = level.first_triangle;
        }
    }
    drawn[draw.first_slot].flags = (drawn[draw.first_slot].flags & 3u) | (kept << KEPT_SHIFT) | (small << SMALL_SHIFT);

    let instances = select(kept, 0u, small == level.count);
    let indexed = 5u * thread.x;
    arguments[indexed] = 3u * (level.count - small);
    arguments[indexed + 1u] = instances;
    arguments[indexed + 2u] = 3u * (level.first_triangle + small);
    arguments[indexed + 4u] = draw.first_slot;
    let pulled = 5u * draw_count + 4u * thread.x;
    arguments[pulled] = 3u * (level.count - small);
    arguments[pulled + 1u] = instances;
    arguments[pulled + 2u] = 3u * (level.first_triangle + small);
    arguments[pulled + 3u] = draw.first_slot;
}
