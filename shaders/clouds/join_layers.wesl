// The mean light in each gap between the ground and the layers, by the adding method.
// A second workgroup finds it without the bounded layers.

import package::atmosphere::air::air;
import package::atmosphere::daylight::skylight_lux;
import package::atmosphere::diffuse::FROM_ABOVE_ROW;
import package::base::constants::{EARTH_RADIUS_M, MOST_LAYERS};
import package::base::random::even_pair;
import package::base::reduce::workgroup_sum;
import package::base::spectrum::luminance_of;
import package::base::world::key_light;
import package::clouds::column::{diffuse_shares, scattered_shares, underside_of, vertical_depth};
import package::clouds::depth::{MAP_STEPS, MAP_STEP_BILLOWS, depth_between};
import package::clouds::extent::{HAS_BOUNDED_LAYERS, is_bounded, unbounded_layer};
import package::clouds::gaps::{GAPS, Gap};
import package::clouds::layer::{CLOUD_LAYERS, cloud_beam, cloud_layer, cloudscape, layer_asymmetry, layer_pace};
import package::clouds::shadows::open_horizon;

var<storage, read_write> cloud_gaps_out: array<Gap, 2u * GAPS>;

const JOINED_COLUMNS = 1024u;

// The beam's light that leaks down and up, and the beam that passes, sharply and softly.
// Then the column's diffuse shares, and its underside.
fn column_shares(index: u32, place: vec2f) -> mat2x4f {
    let layer = unbounded_layer(index);
    let foot = vec3f(place, 0.0);
    let pace = layer_pace(layer, vec3f(key_light().direction.xy, max(abs(key_light().direction.z), 0.02)));
    let slant_depth = depth_between(layer, index, foot, foot + pace / pace.z, MAP_STEP_BILLOWS, MAP_STEPS);
    let depth = vertical_depth(layer, index, place);
    return mat2x4f(
        vec4f(scattered_shares(layer, slant_depth), cloud_beam(layer, slant_depth)),
        vec4f(diffuse_shares(layer, depth), underside_of(layer, depth)),
    );
}

@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
    var means: array<mat2x4f, MOST_LAYERS>;
    for (var index = 0u; index < CLOUD_LAYERS; index++) {
        var sum = mat2x4f();
        for (var column = thread; column < JOINED_COLUMNS; column += 256u) {
            sum += column_shares(index, even_pair(column));
        }
        means[index] =
            mat2x4f(workgroup_sum(thread, sum[0]), workgroup_sum(thread, sum[1])) * (1.0 / f32(JOINED_COLUMNS));
        // Columns know nothing of the clouds' sides, which hide most of the low sky.
        let layer = cloud_layer(index);
        let hidden = 1.0 - means[index][1].x;
        let with_sides = max(
            hidden, pow(layer.cover, 0.75) * (1.0 - exp(-1.66 * (1.0 - layer_asymmetry(layer)) * layer.optical_depth)),
        );
        means[index][1].x = 1.0 - with_sides;
        means[index][1].y *= sqrt(with_sides / max(hidden, 1e-6));
        if HAS_BOUNDED_LAYERS && group.z == 1u && is_bounded(layer) {
            means[index] = mat2x4f(vec4f(0.0, 0.0, 1.0, 1.0), vec4f(1.0, 0.0, 0.0, 1.0));
        }
    }
    if thread != 0u {
        return;
    }

    var gaps: array<Gap, GAPS>;
    gaps[CLOUD_LAYERS] = Gap(vec2f(0.0, 1.0), vec2f(0.0), vec2f(1.0), vec2f(1.0), 1.0, 0.0, vec2f(0.0));
    for (var index = CLOUD_LAYERS; index > 0u; index--) {
        gaps[index - 1u].layer_beam = means[index - 1u][0].zw;
        gaps[index - 1u].beam = gaps[index].beam * means[index - 1u][0].zw;
        gaps[index - 1u].open = gaps[index].open * means[index - 1u][1].x;
    }

    // Going up: what all below a gap reflects, and the beam's light that it sends up of itself.
    let sine = key_light().direction.z;
    var albedo: array<f32, GAPS>;
    var rising: array<f32, GAPS>;
    albedo[0] = luminance_of(air.ground_albedo);
    rising[0] = albedo[0] * max(sine, 0.0) * gaps[0].beam.y;
    for (var index = 0u; index < CLOUD_LAYERS; index++) {
        let leaked = means[index][0].xy + 1e-20;
        // Even a level beam meets a layer that curves across it.
        let incidence = sqrt(sine * sine + 0.5 * cloud_layer(index).thickness_m / EARTH_RADIUS_M);
        let caught = incidence * gaps[index + 1u].beam.y * (1.0 - means[index][0].w)
            * open_horizon(cloud_layer(index), key_light().direction);
        let sent = caught * leaked / (leaked.x + leaked.y);
        let reflected = means[index][1].y;
        let passed_on = (1.0 - reflected) / (1.0 - reflected * albedo[index]);
        gaps[index].layer_down = sent.x;
        gaps[index].underside = means[index][1].zw;
        albedo[index + 1u] = reflected + passed_on * (1.0 - reflected) * albedo[index];
        rising[index + 1u] = sent.y + passed_on * (rising[index] + albedo[index] * sent.x);
    }
    for (var above = CLOUD_LAYERS; above > 0u; above--) {
        let index = above - 1u;
        let reflected = means[index][1].y;
        let own = vec2f(gaps[index].layer_down + reflected * rising[index], 0.0);
        gaps[index].down = ((1.0 - reflected) * gaps[above].down + own) / (1.0 - reflected * albedo[index]);
    }
    // Part of the clear sky's light on the ground comes from air that the clouds now shade.
    let up = vec3f(0.0, 0.0, 1.0);
    let from_above = luminance_of(skylight_lux(cloudscape.lit_height_m, up, FROM_ABOVE_ROW))
        / max(luminance_of(skylight_lux(0.0, up, FROM_ABOVE_ROW)), 1e-30);
    gaps[0].down.y *= mix(min(from_above, 1.0), 1.0, gaps[0].beam.y);
    for (var index = 0u; index <= CLOUD_LAYERS; index++) {
        gaps[index].up = vec2f(rising[index], 0.0) + albedo[index] * gaps[index].down;
        cloud_gaps_out[group.z * GAPS + index] = gaps[index];
    }
}
