// Fills the maps of the thin media's shadows.

import package::base::math::{TAU, unit_circle};
import package::base::ray::{Ray, crossings_m, point_at};
import package::base::sampling::cell_share;
import package::base::world::{key_light, world};
import package::clouds::depth::ray_upward;
import package::clouds::shadow_map::shadow_map_point_m;
import package::media::list::thin_extinction_per_m;
import package::media::shade_map::{THIN_SKY_HEIGHTS, thin_media};

var thin_shade_out: texture_storage_2d_array<rgba32float, write>;

// Steps are shortest close by. They end where the ray leaves the media, or this many of their heights away.
fn thin_depth_from(foot_m: vec3f, height: f32, direction: vec3f, steps: u32) -> f32 {
    const FARTHEST_HEIGHTS = 8.0;
    var ray = ray_upward(foot_m);
    let height_m = height * thin_media.top_m;
    ray = Ray(
        point_at(ray, height_m), direction, height_m, max(dot(direction, ray.direction), 0.0), world.radius_m, 0.0, 0.0,
    );
    let reach_m = min(crossings_m(ray, thin_media.top_m).y, FARTHEST_HEIGHTS * thin_media.top_m);
    var depth = 0.0;
    for (var step = 0u; step < steps; step++) {
        let along = cell_share(step, steps);
        depth += thin_extinction_per_m(ray, reach_m * along * along) * 2.0 * along;
    }
    return depth * reach_m / f32(steps);
}

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    const BEAM_STEPS = 12u;
    const UPWARD_STEPS = 4u;
    const HEADINGS = 4u;
    const LEVEL_STEPS = 5u;
    let foot_m = shadow_map_point_m((vec2f(id.xy) + 0.5) / vec2f(textureDimensions(thin_shade_out)));
    var beam = vec4f(0.0);
    for (var level = 0u; level < 4u; level++) {
        beam[level] = thin_depth_from(foot_m, 0.25 * f32(level), key_light().direction, BEAM_STEPS);
    }
    // The mean is of what each heading lets through, so that one open side counts for much.
    var passed = vec2f(0.0);
    for (var look = 0u; look < 2u * HEADINGS; look++) {
        let heading = vec3f(unit_circle(TAU * cell_share(look, 2u * HEADINGS)), 0.0);
        let depth = thin_depth_from(foot_m, THIN_SKY_HEIGHTS[look % 2u], heading, LEVEL_STEPS);
        passed[look % 2u] += 1.0 / (1.0 + (1.0 - thin_media.asymmetry) * depth);
    }
    let sideways = (f32(HEADINGS) / passed - 1.0) / (1.0 - thin_media.asymmetry);
    let upward = thin_depth_from(foot_m, 0.0, ray_upward(foot_m).direction, UPWARD_STEPS);
    textureStore(thin_shade_out, id.xy, 0, beam);
    textureStore(thin_shade_out, id.xy, 1, vec4f(upward, sideways, 0.0));
}
