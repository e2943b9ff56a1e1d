// The light that thin media scatter. The beam's first scattering is exact. The rest is estimated from the optical
// depths around the point, with numbers that were set against the path tracer.

import package::atmosphere::air::air;
import package::atmosphere::fog::fog_beam;
import package::base::math::PI;
import package::base::phase::henyey_greenstein;
import package::base::ray::{Ray, height_at, point_at};
import package::base::spectrum::{Spectrum, grey, times};
import package::base::world::{HAS_FOG, KEY_LIGHT, LIGHT_COUNT, world};
import package::clouds::layer::{HAS_CLOUD, NO_LAYER};
import package::clouds::shadows::cloud_shadow;
import package::media::list::{GLOWING_MEDIA, THIN_MEDIA, thin_medium_phase};
import package::media::shade_map::{ThinShade, thin_media, thin_shade_at};
import package::media::surface_light::{
    level_lux, light_under_clouds, thin_depth_toward, thin_skylight_share, under_thin_media,
};
import package::terrain::grid::HAS_TERRAIN;
import package::terrain::shadows::terrain_shadow;

// Sums over the points of a stretch of a ray, each by the share of the view that it takes.
struct ThinSums {
    // Of each medium that scatters.
    weights: array<f32, THIN_MEDIA>,
    weight: f32,
    t_m: f32,
    // Of the key light: what the clouds leave of it, and of that what has not been scattered.
    shadow: f32,
    unscattered: f32,
    // Its optical depth, and what has only gone forward, each times the first of those.
    depth: f32,
    forward: f32,
}

// The point's weights have been added already.
fn add_thin_point(sums: ptr<function, ThinSums>, ray: Ray, t_m: f32, weight: f32, blur_m: f32) {
    let point_m = point_at(ray, t_m);
    let height_m = max(height_at(ray, t_m), 0.0);
    var shadow = vec2f(weight);
    if HAS_CLOUD {
        shadow *= cloud_shadow(point_m, height_m, blur_m, NO_LAYER, false);
    }
    if HAS_TERRAIN {
        shadow *= terrain_shadow(KEY_LIGHT, point_m.xy, height_m);
    }
    let depth = thin_shade_at(point_m.xy, height_m).to_light;
    (*sums).weight += weight;
    (*sums).t_m += weight * t_m;
    (*sums).shadow += shadow.y;
    (*sums).unscattered += shadow.x * exp(-depth);
    (*sums).depth += shadow.y * depth;
    (*sums).forward += shadow.y * exp((thin_media.asymmetry - 1.0) * depth);
}

// Per lux of a beam, the radiance of what has been scattered before. `shares` are those of the beam that have not
// been scattered, and that have only gone forward.
fn thin_glow(shade: ThinShade, depth: f32, shares: vec2f, cosine: f32, sine: f32) -> f32 {
    const HALO_WIDENING = 0.6;
    const DIFFUSE_GAIN = 1.0;
    const HALF_TRAPPED = 0.8;
    const BEAM_DIMMING = 0.3;
    const FORWARD_LEAN = 0.3;
    const WALL_SINE = 0.5;
    let g = thin_media.asymmetry;
    let halo = (shares.y - shares.x) * henyey_greenstein(cosine, pow(g, 2.0 + HALO_WIDENING * depth));
    let around = (1.0 - g) * vec2f(shade.upward + 0.3 * shade.sideways, shade.sideways);
    let trapped = around.x / (around.x + HALF_TRAPPED);
    // A column catches a low beam on its side, and a sheet only on its top.
    let caught =
        mix(mix(sine, 1.0, WALL_SINE), sine + 0.05, around.y / (around.y + 4.0 * (1.0 - g) * shade.upward + 1.0));
    let diffuse = DIFFUSE_GAIN * trapped * caught / (1.0 + BEAM_DIMMING * (1.0 - g) * depth);
    return halo + diffuse * (1.0 + FORWARD_LEAN * cosine) / PI;
}

// The radiance that those points scatter back along the ray, per unit of their weight.
fn thin_source(sums: ThinSums, ray: Ray) -> Spectrum {
    // Light is scattered forward, so the sky counts for this share on the level, and for more toward the zenith.
    const SKY_SHARES = vec2f(0.5, 0.5);
    // Open sky is brighter toward the horizon by this share.
    const HORIZON_GAIN = 0.3;
    let t_m = sums.t_m / sums.weight;
    let point_m = point_at(ray, t_m);
    let height_m = max(height_at(ray, t_m), 0.0);
    let shade = thin_shade_at(point_m.xy, height_m);
    let light = light_under_clouds(point_m, height_m, 0.2 * t_m, vec2f(sums.shadow / sums.weight));
    let sky_share = saturate(dot(SKY_SHARES, vec2f(1.0, ray.rise)));
    let gain = 1.0 + HORIZON_GAIN * light.clear_share * (1.0 - abs(ray.rise));
    let from_ground = times(air.ground_albedo, level_lux(under_thin_media(light, shade)));
    var source =
        (light.diffuse_lux * (thin_skylight_share(shade) * sky_share * gain) + from_ground * (1.0 - sky_share))
            * (1.0 / PI);
    var weights = sums.weights;
    for (var index = 0u; index < LIGHT_COUNT; index++) {
        let beam = light.direct[index];
        let direction = world.lights[index].direction;
        var depth = thin_depth_toward(index, shade, beam.sine);
        var shares = exp(-depth * vec2f(1.0, 1.0 - thin_media.asymmetry));
        if index == KEY_LIGHT {
            depth = sums.depth / max(sums.shadow, 1e-30);
            shares = vec2f(sums.unscattered, sums.forward) / max(sums.shadow, 1e-30);
        }
        if HAS_FOG {
            // It blurs the beam, and so leaves no bow.
            let fog = fog_beam(height_m, beam.sine);
            shares.x *= fog.direct / max(fog.scaled, 1e-30);
        }
        var phase = grey(0.0);
        for (var medium = GLOWING_MEDIA; medium < THIN_MEDIA; medium++) {
            phase += thin_medium_phase(medium, distance(ray.direction, direction)) * (weights[medium] / sums.weight);
        }
        let glow = thin_glow(shade, depth, shares, dot(ray.direction, direction), beam.sine);
        source += times(beam.scaled_lux, phase * shares.x + grey(glow));
}
    return source;
}
