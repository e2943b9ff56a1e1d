// The light that thin media scatter. They take the key light's beam, and the diffuse light of all.

import package::atmosphere::air::air;
import package::atmosphere::daylight::town_lux_from;
import package::atmosphere::fog::fog_beam;
import package::base::math::PI;
import package::base::ray::{Ray, height_at, point_at};
import package::base::spectrum::{Spectrum, grey, times};
import package::base::world::{HAS_FOG, KEY_LIGHT, key_light};
import package::clouds::layer::{HAS_CLOUD, NO_LAYER};
import package::clouds::shadows::cloud_shadow;
import package::media::list::{GLOWING_MEDIA, THIN_MEDIA, thin_medium_phase};
import package::media::shade_map::thin_shade_at;
import package::media::surface_light::{level_lux, light_under_clouds, under_thin_media};
import package::media::thin_estimates::{several_phase, several_scatterings, thin_skylight_share, trapped_light};
import package::terrain::grid::HAS_TERRAIN;
import package::terrain::shadows::terrain_shadow;

// Sums over the points of a stretch of a ray, each by the share of the view that it takes.
struct ThinSums {
    // Of each medium that scatters, and of all.
    weights: array<f32, THIN_MEDIA>,
    weight: f32,
    t_m: f32,
    // Of the key light: what the clouds and the land leave of it, and of that what has not been scattered.
    shadow: f32,
    unscattered: f32,
    // What is scattered several times, and that times how many.
    several: vec2f,
}

// The point's own `weights` have been added already.
fn add_thin_point(sums: ptr<function, ThinSums>, ray: Ray, t_m: f32, weight: f32, depth_in_front: f32, blur_m: f32) {
    let point_m = point_at(ray, t_m);
    let height_m = max(height_at(ray, t_m), 0.0);
    var shadow = vec2f(weight);
    if HAS_CLOUD {
        shadow *= cloud_shadow(point_m, height_m, blur_m, NO_LAYER, false);
    }
    if HAS_TERRAIN {
        shadow *= terrain_shadow(KEY_LIGHT, point_m.xy, height_m);
    }
    let shade = thin_shade_at(point_m.xy, height_m);
    let several = several_scatterings(shade, depth_in_front);
    // What the clouds have blurred is as good as scattered once already.
    let blurred = (shadow.y - shadow.x) * exp(-shade.to_light);
    (*sums).weight += weight;
    (*sums).t_m += weight * t_m;
    (*sums).shadow += shadow.y;
    (*sums).unscattered += shadow.x * exp(-shade.to_light);
    (*sums).several += vec2f(1.0, several.y) * (shadow.y * several.x + blurred);
}

// The radiance that those points scatter back along the ray, per unit of their weight.
fn thin_source(sums: ThinSums, ray: Ray) -> Spectrum {
    // Light is scattered forward, so the sky's share grows by this much toward the zenith.
    const ZENITH_GAIN = 0.39;
    // Open sky is bright toward the horizon, and adds this share.
    const HORIZON_GAIN = 0.12;
    let t_m = sums.t_m / sums.weight;
    let point_m = point_at(ray, t_m);
    let height_m = max(height_at(ray, t_m), 0.0);
    let shade = thin_shade_at(point_m.xy, height_m);
    let light = light_under_clouds(point_m, height_m, 0.1 * t_m, vec2f(sums.shadow / sums.weight));
    let sky_share = 0.5 + ZENITH_GAIN * ray.rise;
    let from_sky = light.diffuse_lux * (thin_skylight_share(shade) * (sky_share + HORIZON_GAIN * light.clear_share));
    let from_ground =
        times(air.ground_albedo, level_lux(under_thin_media(light, shade))) + town_lux_from(point_m.xy, height_m);

    let beam = light.direct[KEY_LIGHT];
    var weights = sums.weights;
    var phase = grey(0.0);
    for (var medium = GLOWING_MEDIA; medium < THIN_MEDIA; medium++) {
        phase +=
            thin_medium_phase(medium, distance(ray.direction, key_light().direction)) * (weights[medium] / sums.weight);
    }
    var shares = vec2f(sums.unscattered, sums.several.x) / max(sums.shadow, 1e-30);
    if HAS_FOG {
        // It blurs the beam, and so leaves no bow.
        let fog = fog_beam(height_m, beam.sine);
        shares += vec2f(-1.0, 1.0) * (shares.x * (1.0 - fog.direct / max(fog.scaled, 1e-30)));
    }
    let halo = several_phase(sums.several.y / max(sums.several.x, 1e-30), dot(ray.direction, key_light().direction));
    return times(beam.scaled_lux, phase * shares.x + grey(halo * shares.y + trapped_light(shade, beam.sine, ray.rise)))
        + (from_sky + from_ground * (1.0 - sky_share)) * (1.0 / PI);
}
