// The sky table: light scattered toward a viewpoint, summed from there out to any distance.
//
// Across it runs the azimuth from each light; down it the altitude from each viewpoint, crowding
// to the horizon from both sides; into it the distance. Sharp phase functions are left out, and
// applied per ray.

import package::atmosphere::air::{AEROSOL_ROW, DROPLETS_ROW, air, scaled_depth, spectral_phase, spectral_phase_share};
import package::atmosphere::fog::fog_extinction_at;
import package::atmosphere::path::{LONGEST_SCALE_M, Path, air_path, path_share};
import package::base::math::{HALF_PI, along_axis, arcsine, heading_of, square};
import package::base::ray::{NO_HIT_M, Ray};
import package::base::sampling::{cell_share, node_coordinate, node_share, wrapped};
import package::base::spectrum::{LUMINANCE, Spectrum, decay, grey, tint_of};
import package::base::world::{
    HAS_FOG, HAS_WATER_VIEWPOINT, IS_ECLIPSED, KEY_LIGHT, LIGHT_COUNT, Light, MOST_LIGHTS, Viewpoint, WATER_VIEWPOINT,
    camera_viewpoint, world,
};
import package::terrain::grid::{HAS_TERRAIN, terrain};

const SKY_AZIMUTHS = 48u;
const SKY_ROWS = 176u;
const ROWS_ABOVE_HORIZON = 120u;
// In fog, steps follow changes over this share of its height.
const FOG_DETAIL_SHARE = 0.3;

// With neither cloud nor terrain, no path is shaded or cut short. The table then holds only whole
// paths, and the direct block is folded into the diffuse one.
override HAS_PATH_SLICES: bool;

// Four blocks of slices, one behind another.
var sky_table: texture_3d<f32>;
// Direct light scattered by molecules.
const DIRECT_BLOCK = 0u;
// Direct light scattered by particles, over their phase function. Alpha is the fog's part of it.
const PARTICLES_BLOCK = 1u;
const DIFFUSE_BLOCK = 2u;
// Columns of air, ozone and aerosol, and the fog's optical depth.
const COLUMNS_BLOCK = 3u;
const SKY_BLOCKS = 4u;

// How particles scatter one light along a ray.
struct Phases {
    // Their phase functions, for each primary.
    aerosol: vec3f,
    fog: vec3f,
    // In a pixel that is wider than the droplets' forward peak, their mean over that at its middle.
    widening: f32,
}

// A line of sight: a ray with its place in the table.
struct Sight {
    ray: Ray,
    path: Path,
    row: f32,
    // For each light.
    columns: array<f32, MOST_LIGHTS>,
    phases: array<Phases, MOST_LIGHTS>,
    // The share of its path at which it meets something.
    end: f32,
    reaches_space: bool,
}

// Light that the air adds along a part of a ray, were nothing in shadow.
struct Inscatter {
    key_direct: vec3f,
    // Diffuse light, and all of the other lights'.
    rest: vec3f,
}

fn sky_path(ray: Ray, meets_ground: bool) -> Path {
    // Among hills, most rays end long before their densest air.
    let is_short = HAS_TERRAIN && camera_viewpoint().height_m < terrain.top_m;
    if HAS_FOG {
        let free_path_m = 1.0 / (fog_extinction_at(ray.height_m) + 1.0 / LONGEST_SCALE_M);
        return air_path(
            ray, meets_ground, min(air.detail_height_m, FOG_DETAIL_SHARE * world.fog_top_m), free_path_m, is_short,
        );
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

fn phases_toward(direction: vec3f) -> array<Phases, MOST_LIGHTS> {
    var phases: array<Phases, MOST_LIGHTS>;
    for (var index = 0u; index < LIGHT_COUNT; index++) {
        let share = spectral_phase_share(direction, world.lights[index].direction);
        phases[index] = Phases(tint_of(spectral_phase(AEROSOL_ROW, share)), vec3f(0.0), 1.0);
        if HAS_FOG {
            phases[index].fog = tint_of(spectral_phase(DROPLETS_ROW, share));
        }
    }
    return phases;
}

fn sight_along(ray: Ray, is_from_water: bool, meets_ground: bool) -> Sight {
    var row = sky_row(camera_viewpoint(), ray.rise, meets_ground);
    if is_from_water && HAS_WATER_VIEWPOINT {
        row = f32(SKY_ROWS) + sky_row(world.viewpoints[WATER_VIEWPOINT], ray.rise, meets_ground);
    }
    let width = f32(SKY_AZIMUTHS * select(LIGHT_COUNT, 2u, IS_ECLIPSED));
    let height = f32(SKY_ROWS * select(1u, 2u, HAS_WATER_VIEWPOINT));
    let heading = heading_of(ray.direction.xy);
    var columns: array<f32, MOST_LIGHTS>;
    for (var index = 0u; index < LIGHT_COUNT; index++) {
        columns[index] = (f32(index * SKY_AZIMUTHS) + sky_column(heading, world.lights[index])) / width;
    }
    let path = sky_path(ray, meets_ground);
    return Sight(ray, path, (row + 0.5) / height, columns, phases_toward(ray.direction), 1.0, !meets_ground);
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

// `place` is a column's and a row's coordinate, and a share of the path.
fn sky_block_at(block: u32, place: vec3f) -> vec4f {
    let depth = (f32(block) + node_coordinate(place.z, textureDimensions(sky_table).z / SKY_BLOCKS)) / f32(SKY_BLOCKS);
    return textureSampleLevel(sky_table, wrapped, vec3f(place.xy, depth), 0.0);
}

fn inscatter_of_light(place: vec3f, phases: Phases) -> Inscatter {
    let particles = sky_block_at(PARTICLES_BLOCK, place);
    var phase = phases.aerosol;
    if HAS_FOG {
        phase = mix(phase, phases.fog, saturate(particles.a / max(dot(particles.rgb, LUMINANCE), 1e-30)));
    }
    var direct = particles.rgb * phase;
    if HAS_PATH_SLICES {
        direct += sky_block_at(DIRECT_BLOCK, place).rgb;
    }
    return Inscatter(direct, sky_block_at(DIFFUSE_BLOCK, place).rgb);
}

// From the ray's origin to a share of its path.
fn inscatter_to(sight: Sight, share: f32) -> Inscatter {
    var total: Inscatter;
    for (var index = 0u; index < LIGHT_COUNT; index++) {
        let own = inscatter_of_light(vec3f(sight.columns[index], sight.row, share), sight.phases[index]);
        if index == KEY_LIGHT {
            total = own;
        } else {
            total.rest += own.key_direct + own.rest;
        }
    }
    return total;
}

// Likewise: the columns of air, ozone and aerosol, and the fog's optical depth.
fn columns_to(sight: Sight, share: f32) -> vec4f {
    return sky_block_at(COLUMNS_BLOCK, vec3f(sight.columns[KEY_LIGHT], sight.row, share));
}

fn columns_depth(columns: vec4f) -> Spectrum {
    return scaled_depth(columns.xyz) + grey(columns.w);
}

fn transmittance_to(sight: Sight, share: f32) -> Spectrum {
    return decay(columns_depth(columns_to(sight, share)));
}
