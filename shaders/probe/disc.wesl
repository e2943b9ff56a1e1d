// The illuminance of a disc at the camera, in parts for the host to add up.

import package::base::math::square;
import package::base::spectrum::into_gamut;
import package::celestial::disc::{disc_point, drawn_disc, face_seen, glowing_face, within_limb};
import package::celestial::screen::{SCREEN_TEXELS, disc_screen, screen_direction, screen_side_rad};

var<storage, read_write> lamp_parts: array<vec4f>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let cell_rad = screen_side_rad() / f32(SCREEN_TEXELS);
    let point = disc_point(drawn_disc, screen_direction(id.xy), cell_rad);
    let radiance = into_gamut(face_seen(drawn_disc, point, glowing_face(drawn_disc, point), within_limb(point)));
    let transmittance = textureLoad(disc_screen, id.xy, 0).x;
    lamp_parts[id.y * SCREEN_TEXELS + id.x] = vec4f(radiance * (transmittance * square(cell_rad)), 0.0);
}
