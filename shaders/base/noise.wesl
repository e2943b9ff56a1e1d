// Smooth random fields on the plane, filtered to a footprint.

import package::base::random::hash_cell;

// The lattice repeats after this many cells, so that a drifting field can be wrapped.
const NOISE_CELLS = 1024u;
// Each octave is the one before, turned and shrunk by a matrix of whole numbers, which keeps that period.
const NEXT_OCTAVE = mat2x2f(2.0, 1.0, -1.0, 2.0);
const OCTAVE_SHRINK = 2.236068;
// It is also shifted, so that no two lattices share their nodes.
const OCTAVE_SHIFT = 0.37;

struct Noise {
    // Two independent fields of variance 1.
    value: f32,
    other: f32,
    // Of `value`, per cell.
    slope: vec2f,
}

fn noise_at(place: vec2f, salt: u32) -> Noise {
    const NODE_WEIGHT = 0.4;
    const DEVIATIONS = vec2f(0.2523, 0.4522);
    const LARGEST_DRAWN = 127.0 * 16777216.0;
    let f = fract(place);
    let cell = bitcast<vec2u>(vec2i(floor(place)));
    let eased = f * f * f * (f * (6.0 * f - 15.0) + 10.0);
    let easing = 30.0 * f * f * (f * (f - 2.0) + 1.0);
    var sum = vec4f(0.0);
    for (var corner = 0u; corner < 4u; corner++) {
        let step = vec2u(corner & 1u, corner >> 1u);
        let bits = hash_cell(vec3u((cell + step) % NOISE_CELLS, 0u), salt);
        // Each byte in turn leads a signed number.
        let drawn = vec4f(bitcast<vec4i>(vec4u(bits) << vec4u(24u, 16u, 8u, 0u)));
        let value = NODE_WEIGHT * drawn.x + dot(drawn.zw, f - vec2f(step));
        let side = 2.0 * vec2f(step) - 1.0;
        let weights = 0.5 + side * (eased - 0.5);
        sum += vec4f(value, drawn.y, drawn.zw) * (weights.x * weights.y)
            + vec4f(0.0, 0.0, side * easing * weights.yx * value);
    }
    sum *= 1.0 / (DEVIATIONS.xyxx * LARGEST_DRAWN);
    return Noise(sum.x, sum.y, sum.zw);
}

struct Fractal {
    // Two independent fields, and one that is highest along a net of thin lines. Each has variance 1,
    // less what the footprint has averaged out.
    value: f32,
    other: f32,
    net: f32,
    lost_variance: f32,
    // Of `value`, per largest cell.
    slope: vec2f,
}

// `place` and `footprint` are in cells of the largest octave. Each next one is `falloff` times as strong.
fn fractal_at(place: vec2f, footprint: f32, octaves: u32, falloff: f32, salt: u32) -> Fractal {
    // Of the noise's absolute value.
    const FOLDED_MEAN = 0.817;
    const FOLDED_DEVIATION = 0.577;
    // Far from the origin, f32 cannot place the finest octaves.
    var width = max(footprint, 1e-6 * (abs(place.x) + abs(place.y)));
    var field = Fractal(0.0, 0.0, 0.0, 1.0, vec2f(0.0));
    var strength = sqrt((1.0 - falloff * falloff) / (1.0 - pow(falloff, 2.0 * f32(octaves))));
    var onto = mat2x2f(1.0, 0.0, 0.0, 1.0);
    var octave = 0u;
    while octave < octaves && width < 1.0 {
        let kept = strength * (1.0 - smoothstep(0.25, 1.0, width));
        let noise = noise_at(onto * place + OCTAVE_SHIFT * f32(octave), salt + octave);
        field.value += kept * noise.value;
        field.other += kept * noise.other;
        field.net += kept * (FOLDED_MEAN - abs(noise.value)) * (1.0 / FOLDED_DEVIATION);
        field.slope += kept * (noise.slope * onto);
        field.lost_variance -= kept * kept;
        onto = NEXT_OCTAVE * onto;
        width *= OCTAVE_SHRINK;
        strength *= falloff;
        octave++;
    }
    field.lost_variance = max(field.lost_variance, 0.0);
    return field;
}

// Fields of one footprint keep their variance if the squares of their weights add up to 1.
fn with_fractal(sum: Fractal, own: Fractal, weight: f32) -> Fractal {
    return Fractal(
        sum.value + weight * own.value,
        sum.other + weight * own.other,
        sum.net + weight * own.net,
        own.lost_variance,
        sum.slope + weight * own.slope,
    );
}

// A factor whose mean is 1 at any footprint, and whose logarithm has this deviation.
fn mottle(value: f32, field: Fractal, deviation: f32) -> f32 {
    return exp(deviation * (value - 0.5 * deviation * (1.0 - field.lost_variance)));
}
