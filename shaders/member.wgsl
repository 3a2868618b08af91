// The triangles of members. A vertex reaches clip space through its own model's placement, with the
// very bits that it would have in a run. The fragment stage then works in the shared view.

@group(2) @binding(0) var<storage> shown: array<Shown>;
@group(2) @binding(1) var<storage> members: array<Member>;
@group(2) @binding(2) var<storage> placements: array<Placement>;
@group(2) @binding(3) var<storage> words: array<u32>;
@group(2) @binding(4) var<storage> indices: array<u32>;

override ATTRIBUTES: bool = false; // of any member

struct Fragment {
    @builtin(position) @invariant clip: vec4f,
    @location(0) relative: vec3f, // in the shared view, as is the normal
    @location(1) normal: vec3f,
    @location(2) vertex_color: vec3f,
    @location(3) @interpolate(flat) color: vec4f,
    @location(4) @interpolate(flat) emissive: vec3f,
    @location(5) @interpolate(flat) metal_and_roughness: vec2f,
    @location(6) @interpolate(flat) id: vec3u, // outside the id pass: flags, and two words of sunlight
}

fn three_floats(first: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(words[first], words[first + 1u], words[first + 2u]));
}

fn turned(vector: vec3f, member: u32) -> vec3f {
    if !EDITED {
        return vector;
    }
    return mat3x3f(members[member].x_axis, members[member].y_axis, members[member].z_axis) * vector;
}

fn member_vertex(index: u32) -> Fragment {
    let entry = &shown[index >> VERTEX_BITS];
    let flags = (*entry).flags;
    let material = (*entry).first_word;
    let detailed = (flags & MEMBER_DETAILED) != 0u;
    let vertex = material + MATERIAL_WORDS + (index & VERTEX_MASK) * select(3u, 7u, detailed);
    let placement = &placements[view.first_placement + (*entry).drawable];
    var eye = view.eye;
    eye.scale = (*placement).eye.scale;
    let local = turned(three_floats(vertex), (*entry).member);
    let relative = relative_to_eye(local, Lanes((*entry).high, (*entry).low), eye);

    var out: Fragment;
    out.clip = on_lattice(project((*placement).clip_from_relative, relative));
    out.relative = vec4f(relative, 1.0) * (*placement).to_shared;
    out.vertex_color = vec3f(1.0);
    out.color = vec4f(three_floats(material), 1.0);
    out.id = vec3u(flags, (*placement).sunlight);
    if TAGGED {
        out.id.x = with_tag(flags, flags >> TAG_SHIFT, (*entry).drawable);
    }
    if ATTRIBUTES && detailed {
        out.normal = vec4f(turned(three_floats(vertex + 3u), (*entry).member) * eye.scale, 0.0) * (*placement).to_shared;
        out.vertex_color = srgb_to_linear(unpack4x8unorm(words[vertex + 6u]).rgb);
    }
    if GLOSSY {
        out.emissive = three_floats(material + 3u);
        out.metal_and_roughness = bitcast<vec2f>(vec2u(words[material + 6u], words[material + 7u]));
    }
    if has_own_color(flags) {
        out.vertex_color = vec3f(1.0);
        out.color = vec4f(srgb_to_linear(unpack4x8unorm((*entry).tint).rgb), 1.0);
    }
    if ONLY_FADED {
        out.color.a = opacity_of((*entry).tint);
    }
    if is_for_other_draw((*entry).tint) {
        out.clip = NOWHERE;
    }
    return out;
}

@vertex
fn vertex_member(@builtin(vertex_index) index: u32) -> Fragment {
    return member_vertex(index);
}

// For ids the draw has no indices, so that a corner's place in the list tells its triangle.
@vertex
fn vertex_id(@builtin(vertex_index) corner: u32) -> Fragment {
    var out = member_vertex(indices[corner]);
    let entry = &shown[indices[corner] >> VERTEX_BITS];
    let highlighted = highlight_flag(((*entry).flags & OBJECT_HIGHLIGHTED) != 0u);
    out.id = vec3u(highlighted | ((*entry).drawable + 1u), members[(*entry).member].serial, corner / 3u - (*entry).first_triangle);
    return out;
}

fn color_at(in: Fragment) -> vec3f {
    let face = face_at(in.relative);
    let flags = in.id.x;
    var color = in.color.rgb;
    var normal = face;
    if ATTRIBUTES {
        color *= select(vec3f(1.0), in.vertex_color, (flags & MEMBER_DETAILED) != 0u);
        normal = smooth_normal(in.normal, face);
    }
    color = highlight(color, (flags & OBJECT_HIGHLIGHTED) != 0u);
    if !UNLIT && (flags & MEMBER_UNLIT) == 0u {
        var finish: Finish;
        if GLOSSY {
            finish = Finish(in.emissive, in.metal_and_roughness.x, in.metal_and_roughness.y, (flags & MEMBER_GLOSSY) != 0u);
        }
        color = light_surface(color, finish, sunlight_of(in.id.yz), in.relative, normal, face);
    }
    return color;
}

// For veiling.wgsl.
fn opacity_at(in: Fragment) -> f32 {
    return select(in.color.a, 0.0, is_clipped(in.relative));
}

@fragment
fn fragment_color(in: Fragment) -> @location(0) vec4f {
    let color = color_at(in);
    if is_clipped(in.relative) {
        discard;
    }
    return vec4f(color, tag_alpha(in.id.x, (in.id.x & MEMBER_UNLIT) == 0u));
}

@fragment
fn fragment_shadow(in: Fragment) {
    if is_clipped(in.relative) {
        discard;
    }
}

@fragment
fn fragment_id(in: Fragment) -> @location(0) vec4u {
    if is_clipped(in.relative) {
        discard;
    }
    return vec4u(in.id, bitcast<u32>(in.clip.z));
}
