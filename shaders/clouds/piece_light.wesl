// The light of a piece of cloud: diffuse light from the grid, shaded by what the march found.

import package::base::math::{PI, edge_coverage, square};
import package::base::ray::{Ray, up_at};
import package::clouds::grid::{cell_size_m, depth_to_light, diffuse_in_cloud, to_layer_edge_m};
import package::clouds::layer::{CloudLayer, cloud_layer, layer_asymmetry, layer_pace, water_share};
import package::clouds::march::{CloudPiece, OPAQUE_DEPTH, place_on_ray};

// How strongly relief too fine for the grid shades the beam's diffuse light, and the sky's.
const RELIEF_IN_BEAM = 0.6;
const RELIEF_IN_SKY = 0.2;
// Bumps hide creases, so more of them is seen.
const USUAL_BUMP = 0.25;
// Per lux, on the lit side of a body that scatters everything.
const PUFF_RADIANCE = 0.16;

// The diffuse radiance that arrives at a point from ahead, which forward scattering passes on
// to the eye. Alpha is the share that is left for what lies beyond the cloud.
fn diffuse_ahead(layer: CloudLayer, index: u32, start: vec3f, direction: vec3f) -> vec4f {
    let pace = layer_pace(layer, direction);
    let sideways = 1.0 - layer_asymmetry(layer);
    let transport = layer.extinction_per_m * sideways;
    let reach_m = min(max(5.0 / transport, 2.0 * cell_size_m(layer).x), to_layer_edge_m(start.z, pace));
    var radiance = vec3f(0.0);
    var transmittance = 1.0;
    for (var count = 0u; count < 5u; count++) {
        let ends = (vec2f(0.0, 1.0) + f32(count)) / 5.0;
        let place = start + pace * (reach_m * square(0.5 * (ends.x + ends.y)));
        let field = diffuse_in_cloud(index, place);
        let beam = exp(-sideways * depth_to_light(index, place)) / (4.0 * PI);
        let passed =
            exp(-transport * water_share(layer, place.z) * field.a * reach_m * dot(ends * ends, vec2f(-1.0, 1.0)));
        let weight = select(
            transmittance * (1.0 - passed), sideways + transmittance * (1.0 - sideways) * (1.0 - passed), count == 0u,
        );
        radiance += (field.rgb + vec3f(beam, 0.0, 0.0)) * weight;
        transmittance -= weight;
    }
    return vec4f(radiance, transmittance);
}

// A piece's radiance: per lux of beam, per unit radiance from above, and from below.
// Alpha is the share of what lies behind it that shows through.
fn piece_light(index: u32, ray: Ray, piece: CloudPiece, depth_in_front: f32) -> vec4f {
    let layer = cloud_layer(index);
    let opacity = 1.0 - exp(-piece.depth);
    let seen = place_on_ray(layer, ray, piece.t_m);
    let ahead = diffuse_ahead(layer, index, seen, vec3f(ray.direction.xy, dot(ray.direction, up_at(ray, piece.t_m))));
    // Where the march met more cloud than the grid holds, that cloud is lit as a lone white puff.
    let unresolved = max(ahead.a - exp(-(1.0 - layer_asymmetry(layer)) * piece.depth), 0.0) * layer.variation;
    let diffuse = ahead.x + PUFF_RADIANCE * unresolved * piece.soft_beam;
    let relief = layer.variation * (1.0 - exp(-0.3 * piece.depth));
    let of_beam = diffuse * (1.0 + RELIEF_IN_BEAM * relief * piece.facing);
    // A bump sees more of the sky than a crease does, and less of the glow from within.
    let exposure = RELIEF_IN_SKY * relief * clamp(piece.bump - USUAL_BUMP, -1.0, 1.0);
    // Thin cloud passes on what is behind it almost unblurred, and thick cloud only its mean.
    let unblurred = ahead.a * exp(-0.25 * piece.depth) * saturate(0.25 * (OPAQUE_DEPTH - depth_in_front - piece.depth));
    let skyward = edge_coverage(ray.direction.z, 0.8);
    let ambient = ahead.yz + (ahead.a - unblurred) * vec2f(skyward, 1.0 - skyward);
    return vec4f(
        max(of_beam * (1.0 - 0.6 * exposure * (1.0 - piece.soft_beam)) * opacity + piece.forward, 0.0),
        ambient * ((1.0 + exposure) * opacity),
        1.0 - opacity + opacity * unblurred,
    );
}
