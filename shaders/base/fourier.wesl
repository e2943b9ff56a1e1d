// A short inverse Fourier transform, on pairs of complex numbers.

import package::base::math::{TAU, unit_circle};

alias Sixteen = array<vec4f, 16>;

fn rotated(pair: vec4f, turn: vec2f) -> vec4f {
    return pair * turn.x + vec4f(-pair.y, pair.x, -pair.w, pair.z) * turn.y;
}

fn inverse_fourier_of_four(a: vec4f, b: vec4f, c: vec4f, d: vec4f) -> mat4x4f {
    let turned = (b - d).yxwz * vec4f(-1.0, 1.0, -1.0, 1.0);
    return mat4x4f((a + c) + (b + d), (a - c) + turned, (a + c) - (b + d), (a - c) - turned);
}

// Cooley and Tukey's, in two rounds of four.
fn inverse_fourier(values: Sixteen) -> Sixteen {
    var halfway: Sixteen;
    for (var column = 0u; column < 4u; column++) {
        let four =
            inverse_fourier_of_four(values[column], values[column + 4u], values[column + 8u], values[column + 12u]);
        for (var row = 0u; row < 4u; row++) {
            halfway[4u * row + column] = rotated(four[row], unit_circle(TAU / 16.0 * f32(row * column)));
        }
    }
    var transformed: Sixteen;
    for (var row = 0u; row < 4u; row++) {
        let four = inverse_fourier_of_four(
            halfway[4u * row], halfway[4u * row + 1u], halfway[4u * row + 2u], halfway[4u * row + 3u],
        );
        for (var column = 0u; column < 4u; column++) {
            transformed[row + 4u * column] = four[column];
        }
    }
    return transformed;
}
