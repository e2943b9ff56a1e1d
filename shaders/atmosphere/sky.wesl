// The sky table: light scattered toward a viewpoint, summed from there out to any distance.
//
// Across it runs the azimuth from each light; down it the altitude from each viewpoint, crowding
// to the horizon from both sides; into it the distance. Sharp phase functions are left out, and
// applied per ray.

import package::atmosphere::eclipse::IS_ECLIPSED;
import package::atmosphere::fog::{HAS_FOG, fog_extinction_at};
import package::atmosphere::medium::{air, particle_phases, soft_depth};
import package::atmosphere::path::{LONGEST_SCALE_M, Path, air_path, path_share};
import package::base::math::{HALF_PI, along_axis, arcsine, heading_of, square};
import package::base::ray::{NO_HIT_M, Ray};
import package::base::sampling::{cell_share, clamped, node_coordinate, node_share, wrapped};
import package::base::spectrum::{LUMINANCE, Spectrum, decay, grey};
import package::base::world::{HAS_SECOND_LIGHT, HAS_WATER_VIEWPOINT, Light, Viewpoint, world};
import package::terrain::grid::{HAS_TERRAIN, terrain};

const SKY_AZIMUTHS = 48u;
const SKY_ROWS = 176u;
const ROWS_ABOVE_HORIZON = 120u;

override CLOUD_LAYERS: u32;
// With neither cloud nor terrain, no path is shaded or cut short. The table then holds only whole
// paths, and `sky_direct` is folded into `sky_diffuse`.
override HAS_PATH_SLICES: bool;

// Direct light scattered by molecules.
var sky_direct: texture_3d<f32>;
// Direct light scattered by particles, over their phase function. Alpha is the fog's part of it.
var sky_particles: texture_3d<f32>;
var sky_diffuse: texture_3d<f32>;
// By distance and row: columns of air, ozone and aerosol, and the fog's optical depth.
var sky_columns: texture_2d<f32>;

// A ray with its place in the table.
struct Sight {
    ray: Ray,
    path: Path,
    row: f32,
    // For each light.
    azimuths: vec2f,
    phases: mat2x2f,
    // The share of its path at which it meets something.
    end: f32,
    reaches_space: bool,
}

// Light that the air adds along a part of a ray, were nothing in shadow.
struct Inscatter {
    key_direct: vec3f,
    // Diffuse light, and all of the second light's.
    rest: vec3f,
}

fn sky_path(ray: Ray, meets_ground: bool) -> Path {
    // Among hills, most rays end long before their densest air.
    let is_short = HAS_TERRAIN && world.viewpoints[0].height_m < terrain.top_m;
    if HAS_FOG {
        let free_path_m = 1.0 / (fog_extinction_at(ray.height_m) + 1.0 / LONGEST_SCALE_M);
        return air_path(ray, meets_ground, min(air.detail_height_m, 0.3 * world.fog_top_m), free_path_m, is_short);
    }
    return air_path(ray, meets_ground, air.detail_height_m, LONGEST_SCALE_M, is_short);
}

fn sky_row_altitude_rad(viewpoint: Viewpoint, row: u32) -> f32 {
    if row < ROWS_ABOVE_HORIZON {
        return mix(viewpoint.horizon_rad, viewpoint.air_edge_rad, square(node_share(row, ROWS_ABOVE_HORIZON)));
    }
    let share = node_share(row - ROWS_ABOVE_HORIZON, SKY_ROWS - ROWS_ABOVE_HORIZON);
    return mix(viewpoint.horizon_rad, -HALF_PI, share * share * share);
}

fn sky_row(viewpoint: Viewpoint, rise: f32, meets_ground: bool) -> f32 {
    let above_rad = arcsine(rise) - viewpoint.horizon_rad;
    let sky_share = sqrt(saturate(above_rad / (viewpoint.air_edge_rad - viewpoint.horizon_rad)));
    let ground_share = pow(clamp(-above_rad / (HALF_PI + viewpoint.horizon_rad), 1e-12, 1.0), 1.0 / 3.0);
    let ground_row = f32(ROWS_ABOVE_HORIZON) + ground_share * f32(SKY_ROWS - ROWS_ABOVE_HORIZON - 1u);
    return select(sky_share * f32(ROWS_ABOVE_HORIZON - 1u), ground_row, meets_ground);
}

// Columns are even in tan(a / 2) / (1 + tan(a / 2)), which needs no trigonometry. They are centred
// between its ends, so the table is flat across the light's own azimuth and has no crease there.
// An eclipse is not the same to the left and the right, so there the columns go on all the way round.
fn sky_column_heading(column: u32) -> vec2f {
    let is_right = IS_ECLIPSED && column >= SKY_AZIMUTHS;
    let share = abs(cell_share(column % SKY_AZIMUTHS, SKY_AZIMUTHS) - f32(is_right));
    let halfway = normalize(vec2f(1.0 - share, select(share, -share, is_right)));
    return vec2f(halfway.x * halfway.x - halfway.y * halfway.y, 2.0 * halfway.x * halfway.y);
}

fn sky_column(heading: vec2f, light: Light) -> f32 {
    let apart = distance(heading, light.heading);
    let share = apart / (apart + length(heading + light.heading));
    if IS_ECLIPSED {
        return f32(SKY_AZIMUTHS) * select(share, 2.0 - share, along_axis(heading, light.heading).y < 0.0);
    }
    return clamp(share * f32(SKY_AZIMUTHS), 0.5, f32(SKY_AZIMUTHS) - 0.5);
}

// The phase functions of aerosol and droplets, for each light.
fn phases_toward(direction: vec3f) -> mat2x2f {
    var phases = mat2x2f(particle_phases(distance(direction, world.lights[0].direction)), vec2f(0.0));
    if HAS_SECOND_LIGHT {
        phases[1] = particle_phases(distance(direction, world.lights[1].direction));
    }
    return phases;
}

fn sight_along(ray: Ray, is_from_water: bool, meets_ground: bool) -> Sight {
    var row = sky_row(world.viewpoints[0], ray.rise, meets_ground);
    if is_from_water && HAS_WATER_VIEWPOINT {
        row = f32(SKY_ROWS) + sky_row(world.viewpoints[1], ray.rise, meets_ground);
    }
    let heading = heading_of(ray.direction.xy);
    let columns = vec2f(sky_column(heading, world.lights[0]), f32(SKY_AZIMUTHS) + sky_column(heading, world.lights[1]));
    let size = vec2f(f32(SKY_AZIMUTHS), f32(SKY_ROWS)) * select(vec2f(1.0), vec2f(2.0), vec2(HAS_SECOND_LIGHT || IS_ECLIPSED, HAS_WATER_VIEWPOINT));
    return Sight(ray, sky_path(ray, meets_ground), (row + 0.5) / size.y, columns / size.x, phases_toward(ray.direction), 1.0, !meets_ground);
}

fn ended_at(sight: Sight, t_m: f32) -> Sight {
    var ended = sight;
    ended.reaches_space &= t_m == NO_HIT_M;
    if HAS_PATH_SLICES && t_m < sight.path.end_m {
        ended.end = path_share(sight.path, t_m);
        ended.path.end_m = t_m;
    }
    return ended;
}

// The table's depth coordinate for a share of the path.
fn sky_slice(share: f32) -> f32 {
    return node_coordinate(share, textureDimensions(sky_columns).x);
}

fn inscatter_of_light(place: vec3f, phases: vec2f) -> Inscatter {
    let particles = textureSampleLevel(sky_particles, wrapped, place, 0.0);
    var phase = phases.x;
    if HAS_FOG {
        phase = mix(phase, phases.y, saturate(particles.a / max(dot(particles.rgb, LUMINANCE), 1e-30)));
    }
    var direct = particles.rgb * phase;
    if HAS_PATH_SLICES {
        direct += textureSampleLevel(sky_direct, wrapped, place, 0.0).rgb;
    }
    return Inscatter(direct, textureSampleLevel(sky_diffuse, wrapped, place, 0.0).rgb);
}

// From the ray's origin to a share of its path.
fn inscatter_to(sight: Sight, share: f32) -> Inscatter {
    let slice = sky_slice(share);
    var total = inscatter_of_light(vec3f(sight.azimuths.x, sight.row, slice), sight.phases[0]);
    if HAS_SECOND_LIGHT {
        let other = inscatter_of_light(vec3f(sight.azimuths.y, sight.row, slice), sight.phases[1]);
        total.rest += other.key_direct + other.rest;
    }
    return total;
}

// Likewise.
fn columns_to(sight: Sight, share: f32) -> vec4f {
    return textureSampleLevel(sky_columns, clamped, vec2f(sky_slice(share), sight.row), 0.0);
}

fn columns_depth(columns: vec4f) -> Spectrum {
    return soft_depth(columns.xyz) + grey(columns.w);
}

fn transmittance_to(sight: Sight, share: f32) -> Spectrum {
    return decay(columns_depth(columns_to(sight, share)));
}
