// Puts the drops and flakes that cover each pixel in front of it. Each is a small lens, which shows the light that the
// rain as a whole scatters that way. That veil is on the film already, so only what differs from their mean is added.

import package::base::spectrum::{into_gamut, to_rgb};
import package::camera::rays::{differential_at, image_coverage, ray_along};
import package::film::drops::{
    COVER_UNITS, DROP_SIZES, FADING_FROM, class_extinction_per_m, drops, extinction_at_camera_per_m, ground_under_m,
};
import package::film::splat::take_splats;
import package::film::tile::{film, film_index, is_in_tile, tile};
import package::media::list::{RAIN, SNOW};
import package::media::precipitation::{RAIN_KIND, SNOW_KIND};
import package::media::thin_light::{ThinSums, add_thin_point, thin_source};

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let pixel = vec2u(id.x, id.y + tile.first_row);
    if !is_in_tile(pixel) {
        return;
    }
    let covers = take_splats(pixel) / COVER_UNITS;
    let ray = ray_along(differential_at(vec2f(pixel) + 0.5));
    let ground_m = max(ray.height_m - ground_under_m(vec2f(0.0)), 0.0) / max(-ray.rise, 1e-6);
    let extinctions_per_m = vec2f(extinction_at_camera_per_m(RAIN_KIND), extinction_at_camera_per_m(SNOW_KIND));
    var mean = vec2f(0.0);
    for (var index = 0u; index < 2u * DROP_SIZES; index++) {
        let drop_class = drops.classes[index];
        mean[drop_class.kind] += class_extinction_per_m(drop_class, extinctions_per_m[drop_class.kind])
            * min(0.5 * (1.0 + FADING_FROM) * drop_class.range_m, ground_m);
    }
    if mean.x + mean.y == 0.0 {
        return;
    }
    var sums: ThinSums;
    let shares = (covers.xy + mean) / (covers.x + covers.y + mean.x + mean.y);
    sums.weights[RAIN] = shares.x;
    sums.weights[SNOW] = shares.y;
    add_thin_point(&sums, ray, 0.0, 1.0, 0.0, 0.0);
    let source = into_gamut(to_rgb(thin_source(sums, ray))) * image_coverage(pixel);
    // The film may hold earlier samples too.
    let exposed = film[film_index(pixel)];
    let behind = exposed.rgb / (tile.weight * f32(tile.sample_index + 1u));
    let cover = covers.x + covers.y;
    let opacity = cover * inverseSqrt(1.0 + cover * cover);
    let change = (source * (covers.z / max(cover, 1e-9)) - behind) * opacity - (source - behind) * (mean.x + mean.y);
    film[film_index(pixel)] =
        vec4f(max(exposed.rgb + change * (drops.contrast * tile.weight), 0.5 * min(exposed.rgb, source)), exposed.a);
}
