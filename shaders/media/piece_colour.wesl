// The colour of a piece of cloud: the beams and the light of its gap on it, and the air in front of it.

import package::atmosphere::air::{air, profile_at};
import package::atmosphere::daylight::{beam_lux_at, returning_depth, skylight_lux, town_lux_from};
import package::atmosphere::diffuse::{FROM_ABOVE_ROW, FROM_BELOW_ROW};
import package::base::constants::MOST_LAYERS;
import package::base::math::PI;
import package::base::ray::{footprint_at, height_at, point_at};
import package::base::spectrum::{at_least_zero, decay, grey, luminance_of, times, to_rgb};
import package::base::world::{KEY_LIGHT, LIGHT_COUNT, key_light, true_up, world};
import package::clouds::gaps::{
    Gap, gap_at, gap_at_height, key_lux_at, key_lux_on_clouds, lowest_gap_at, mixed_gap, presence_at,
    skylight_on_clouds_lux,
};
import package::clouds::layer::{CLOUD_LAYERS, HAS_PLACED_CLOUDS, cloud_layer, layer_index};
import package::clouds::march::CloudPiece;
import package::clouds::piece_light::{piece_light, piece_opacity};
import package::clouds::shadows::{cloud_shadow, open_horizon};
import package::media::flashes::IS_FLASHLIT;
import package::media::flashlit::flashlit_cloud;
import package::sky::table::{Sight, transmittance_to};
import package::terrain::grid::HAS_TERRAIN;
import package::terrain::shadows::terrain_shadow;

// The diffuse light around a piece. A placed cloud lies in the light that the layers leave at its height.
struct PieceGaps {
    below: Gap,
    above: Gap,
    // Whether the ground is what lies beneath it.
    is_lowest: bool,
}

fn piece_gaps(index: u32, point_m: vec2f, height_m: f32, presence: f32) -> PieceGaps {
    // What shade leaves of the light that comes up, over what open sky adds to it.
    const SHADED_GROUND = 1.0;
    let own = min(layer_index(index), MOST_LAYERS - 1u);
    var gaps = PieceGaps(gap_at(own, presence), gap_at(own + 1u, presence), index == 0u);
    if HAS_PLACED_CLOUDS && index >= CLOUD_LAYERS {
        let around = gap_at_height(gap_at(0u, presence), height_m, presence);
        let is_lowest =
            CLOUD_LAYERS == 0u || cloud_layer(index).base_m < cloud_layer(0u).base_m + cloud_layer(0u).thickness_m;
        gaps = PieceGaps(mixed_gap(around, gap_at(0u, presence), f32(is_lowest)), around, is_lowest);
    }
    if gaps.is_lowest {
        // The ground and air beneath a wide cloud lie in its shade.
        let open = lowest_gap_at(point_m, 0.0, 0.0, presence).open;
        gaps.below.up *= (open + SHADED_GROUND) / (gaps.below.open + SHADED_GROUND);
        gaps.below.open = open;
    }
    return gaps;
}

fn piece_colour(index: u32, sight: Sight, piece: CloudPiece, depth_in_front: f32, share: f32) -> vec3f {
    if IS_FLASHLIT {
        let radiance = flashlit_cloud(index, sight.ray, piece) * piece_opacity(piece);
        return to_rgb(times(radiance, transmittance_to(sight, share)));
    }
    let point_m = point_at(sight.ray, piece.t_m);
    let height_m = height_at(sight.ray, piece.t_m);
    let up = true_up(point_m);
    let presence = presence_at(point_m.xy, 0.0);
    let gaps = piece_gaps(index, point_m.xy, height_m, presence);
    let own_beam = key_lux_at(height_m, up);
    var beam_on_clouds = own_beam;
    var key_passed = 1.0;
    if CLOUD_LAYERS > 1u || HAS_PLACED_CLOUDS {
        let is_among_layers = HAS_PLACED_CLOUDS && index >= CLOUD_LAYERS;
        let shadow = cloud_shadow(point_m, height_m, footprint_at(sight.ray, piece.t_m), index, is_among_layers).y;
        key_passed = mix(gaps.above.open, shadow, world.key_weight);
        beam_on_clouds = key_lux_on_clouds(up);
    }
    let densities = profile_at(height_m).densities;
    let absorption_per_m = air.ozone * densities.y + air.aerosol * (densities.z * (1.0 - air.aerosol_albedo));
    var from_beams = grey(0.0);
    var above_share = 0.0;
    for (var light = 0u; light < LIGHT_COUNT; light++) {
        let lit = piece_light(index, sight, piece, depth_in_front, light);
        var passed = select(gaps.above.open, key_passed, light == KEY_LIGHT)
            * open_horizon(cloud_layer(index), world.lights[light].direction);
        if HAS_TERRAIN {
            passed *= terrain_shadow(light, point_m.xy, height_m);
        }
        let beam = times(beam_lux_at(world.lights[light], height_m, up), decay(absorption_per_m * lit.wandered_m));
        from_beams += times(beam, lit.per_lux) * passed;
        above_share += lit.from_above / f32(LIGHT_COUNT);
    }
    let skylight = skylight_on_clouds_lux(height_m, up, presence);
    // The sides of broken cloud face the horizon. Clear air there is brighter than its mean on the level by the first
    // share, and by the second too on the side of a low light.
    const HORIZON_GAINS = vec2f(0.25, 0.55);
    let facing = -dot(sight.ray.direction.xy, key_light().direction.xy);
    let from_sides = 1.0 + max(dot(HORIZON_GAINS, vec2f(1.0, facing)), 0.0) * sqrt(gaps.below.open);
    let from_above = beam_on_clouds * gaps.above.down.x + skylight * (gaps.above.down.y * from_sides);

    // From below come the ground or lower clouds, and the glow of the air between.
    let clear_lux = own_beam * max(dot(up, key_light().direction), 0.0) + skylight_lux(height_m, up, FROM_ABOVE_ROW);
    let glow = at_least_zero(skylight_lux(height_m, up, FROM_BELOW_ROW) - times(air.ground_albedo, clear_lux) * 0.85);
    var reflected = beam_on_clouds * gaps.below.up.x + skylight * gaps.below.up.y;
    if gaps.is_lowest {
        reflected = times(reflected, air.ground_albedo) * (1.0 / max(luminance_of(air.ground_albedo), 1e-6));
    }
    // The air beneath sends back some of the light that the clouds send down.
    let under = gaps.below.down - vec2f(0.0, gaps.below.open);
    let returned = at_least_zero(returning_depth(0.0) - returning_depth(height_m)) * f32(gaps.is_lowest);
    reflected += times(beam_on_clouds * under.x + skylight * max(under.y, 0.0), returned);
    // The town shines on a layer through those beneath it.
    let town_reaching = gap_at(0u, presence).down.y / max(gaps.below.down.y, 1e-6);
    let from_below =
        reflected + glow * (gaps.below.open * from_sides) + town_lux_from(point_m.xy, height_m) * town_reaching;

    let ambient = (from_above * above_share + from_below * (1.0 - above_share)) * (piece_opacity(piece) / PI);
    return to_rgb(times(from_beams + ambient, transmittance_to(sight, share)));
}
