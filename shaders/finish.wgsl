// Lighting a surface whose colour is known. Runs and members share it.

override GLOSSY: bool = false;

struct Finish {
    emissive: vec3f,
    metallic: f32,
    roughness: f32,
    glossy: bool,
}

fn to_world_axes(direction: vec3f) -> vec3f {
    return (view.frame_from_relative * vec4f(direction * view.eye.scale, 0.0)).xyz;
}

// The unit normal on the eye's side. Pixel rows run downward, so this holds whatever the winding.
fn face_at(relative: vec3f) -> vec3f {
    return unit(cross(dpdy(relative), dpdx(relative)));
}

// A vertex normal, turned to the side of `face`. Zero stands for none.
fn smooth_normal(interpolated: vec3f, face: vec3f) -> vec3f {
    let given = unit(interpolated);
    let facing = select(given, -given, dot(given, face) < 0.0);
    return select(face, facing, any(given != vec3f()));
}

// The position and both normals are in the view's axes.
fn light_surface(base: vec3f, finish: Finish, sunlight: Sunlight, relative: vec3f, shading_normal: vec3f, face: vec3f) -> vec3f {
    let normal = to_world_axes(shading_normal);
    let position = (view.frame_from_relative * vec4f(relative, 1.0)).xyz;
    let to_eye = toward_eye(position);
    var sun = sunlight;
    sun.share *= unshadowed(position, to_world_axes(face));
    var light = base * (1.0 - finish.metallic) * diffuse_light(normal, to_eye, sun) + finish.emissive;
    if GLOSSY && finish.glossy {
        light += specular_light(mix(vec3f(0.04), base, finish.metallic), finish.roughness, normal, to_eye, sun);
    }
    return tone_map(light);
}
