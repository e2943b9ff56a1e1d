// What a smooth surface reflects.

// Exact, for unpolarised light, from the cosines on either side. `index` is that of the far side over that of the near.
fn fresnel_reflectance(near: f32, far: f32, index: f32) -> f32 {
    let across = (near - index * far) / (near + index * far);
    let along = (index * near - far) / (index * near + far);
    return 0.5 * (across * across + along * along);
}
