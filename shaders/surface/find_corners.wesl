// Finds the surface at each pixel's corners. They show which pixels have an edge in them, and where rays can start.

import package::base::ray::NO_HIT_M;
import package::camera::rays::{camera, differential_at, is_below_horizon, ray_along};
import package::film::tile::tile;
import package::surface::corners::{corner_index, surface_corners};
import package::surface::intersect::{HitHint, intersect};
import package::terrain::grid::HAS_TERRAIN;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let corner = id.xy + vec2u(0u, tile.first_surface_row);
    if corner.x > camera.size.x || corner.y > tile.first_row + tile.rows {
        return;
    }
    let differential = differential_at(vec2f(corner));
    let hit = intersect(ray_along(differential), HitHint(0.0, false, false, is_below_horizon(differential), true));
    surface_corners[corner_index(id.xy)] =
        select(hit.t_m, -hit.t_m, HAS_TERRAIN && hit.water > 0.5 && hit.t_m < NO_HIT_M);
}
