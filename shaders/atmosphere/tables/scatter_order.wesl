// Scatters the gathered radiance once more, into the diffuse table of this order and into the sum
// of all orders. A thread does four wavelengths and all azimuths of one row.

import package::atmosphere::air::{aerosol_scattering, air_scattering, profile_at, truncated_phase};
import package::atmosphere::diffuse::{
    DIFFUSE_ALTITUDES, DIFFUSE_AZIMUTHS, DIFFUSE_HEIGHTS, DIFFUSE_LIGHTS, DIFFUSE_ROWS, FROM_ABOVE_ROW,
    diffuse_node_height_m, diffuse_slice,
};
import package::atmosphere::tables::orders::{GATHER_ROWS, gather_altitude_rad, gather_slice};
import package::base::math::{PI, square, unit_circle};
import package::base::phase::rayleigh_phase;
import package::base::sampling::{node_share, pass_number};
import package::base::spectrum::over;

var gathered: texture_3d<f32>;
var diffuse_table_out: texture_storage_3d<rgba32float, write>;
// For each texel: the sum so far, and the latest order.
var<storage, read_write> order_sums: array<mat2x4f>;

// Once orders fall by a steady ratio, the rest are a geometric series. This bounds that ratio.
const SLOWEST_FALL = 0.9;
const DARKEST = 1e-30;

fn store_order(texel: vec3u, value: vec4f) {
    let index = (texel.z * DIFFUSE_HEIGHTS + texel.y) * DIFFUSE_LIGHTS + texel.x;
    let before = order_sums[index];
    order_sums[index] = mat2x4f(before[0] + value, value);
    var stored = value;
    // The last pass has the number 0, and leaves the whole sum in the table.
    if pass_number == 0u {
        let ratio = min(value / max(before[1], vec4f(DARKEST)), vec4f(SLOWEST_FALL));
        stored = before[0] + value / (1.0 - ratio);
    }
    textureStore(diffuse_table_out, texel, log(max(stored, vec4f(DARKEST))));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let half_index = id.z / DIFFUSE_ROWS;
    let row = id.z % DIFFUSE_ROWS;
    let height_m = diffuse_node_height_m(id.y);
    let densities = profile_at(height_m).densities;
    let shares = over(aerosol_scattering(densities), air_scattering(densities));
    let aerosol_share = select(shares[0], shares[1], half_index == 1u);
    let is_illuminance = row >= DIFFUSE_ALTITUDES;
    let facing = select(-1.0, 1.0, f32(row) == FROM_ABOVE_ROW);
    let view = unit_circle(PI * (node_share(row, DIFFUSE_ALTITUDES) - 0.5));

    var sums: array<vec4f, DIFFUSE_AZIMUTHS>;
    var total_weight = vec4f(0.0);
    for (var source_row = 0u; source_row < GATHER_ROWS; source_row++) {
        let upper = sin(gather_altitude_rad(height_m, f32(source_row)));
        let lower = sin(gather_altitude_rad(height_m, f32(source_row + 1u)));
        let source = unit_circle(gather_altitude_rad(height_m, f32(source_row) + 0.5));
        let projected = 0.5 * abs(square(max(facing * upper, 0.0)) - square(max(facing * lower, 0.0)));
        // By the number of azimuth steps between the two directions.
        var weights: array<vec4f, DIFFUSE_AZIMUTHS + 1u>;
        for (var apart = 0u; apart <= DIFFUSE_AZIMUTHS; apart++) {
            let cosine = view.y * source.y + view.x * source.x * cos(PI * f32(apart) / f32(DIFFUSE_AZIMUTHS));
            let phase = mix(vec4f(rayleigh_phase(cosine)), vec4f(truncated_phase(cosine)), aerosol_share);
            weights[apart] = select(phase * (upper - lower), vec4f(projected), is_illuminance);
            total_weight += weights[apart] * select(2.0, 1.0, apart % DIFFUSE_AZIMUTHS == 0u);
        }
        for (var azimuth = 0u; azimuth < DIFFUSE_AZIMUTHS; azimuth++) {
            let radiance = textureLoad(gathered, vec3u(id.xy, gather_slice(half_index, source_row, azimuth)), 0);
            for (var seen = 0u; seen < DIFFUSE_AZIMUTHS; seen++) {
                // The sky is symmetric about the light, so each gathered direction has a mirror image.
                let mirrored = min(azimuth + seen + 1u, 2u * DIFFUSE_AZIMUTHS - 1u - azimuth - seen);
                sums[seen] += radiance * (weights[max(azimuth, seen) - min(azimuth, seen)] + weights[mirrored]);
            }
        }
    }
    let scale = select(1.0, PI, is_illuminance) / total_weight;
    for (var seen = 0u; seen < DIFFUSE_AZIMUTHS; seen++) {
        store_order(vec3u(id.xy, diffuse_slice(half_index, seen) + row), sums[seen] * scale);
    }
}
