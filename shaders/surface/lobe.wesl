// The spread of directions that a pixel of water reflects.

// Whether reflections of more than the probe are wanted.
override HAS_MIRROR_PASS: bool;

struct Lobe {
    // Its middle: east, north and up from the water.
    direction: vec3f,
    // Of the slopes, toward the eye and sideways.
    deviations: vec2f,
    // From the camera to the water.
    t_m: f32,
}

fn pack_lobe(lobe: Lobe) -> vec4f {
    // The stereographic plane, and a half's range with room for the smallest slopes.
    return vec4f(lobe.direction.xy / (1.0 + lobe.direction.z), bitcast<f32>(pack2x16float(sqrt(lobe.deviations))), lobe.t_m);
}

fn unpack_lobe(packed: vec4f) -> Lobe {
    let radius2 = dot(packed.xy, packed.xy);
    let roots = unpack2x16float(bitcast<u32>(packed.z));
    return Lobe(vec3f(2.0 * packed.xy, max(1.0 - radius2, 0.0)) / (1.0 + radius2), roots * roots, packed.w);
}
