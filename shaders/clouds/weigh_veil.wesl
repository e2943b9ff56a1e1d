// Gives a layer that veils the sun the extinction at which it has its optical depth on the sun's line.

import package::base::sampling::cell_share;
import package::clouds::layer::{Cloudscape, water_share};
import package::clouds::shape::{cloud_fill, cloud_shape};
import package::clouds::sun_line::sun_line_place;

const VEIL_STEPS = 48u;
const VEIL_FOOTPRINT_M = 30.0;
// A line that is emptier than this would make the rest of the layer too dense.
const LEAST_VEIL_FILL = 0.005;

var<storage, read_write> cloudscape_out: Cloudscape;

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let layer = cloudscape_out.layers[id.z];
    if layer.is_sun_veil == 0u {
        return;
    }
    var fill = 0.0;
    for (var step = 0u; step < VEIL_STEPS; step++) {
        let place = sun_line_place(layer, cloudscape_out.place_m, cloudscape_out.to_sun, cell_share(step, VEIL_STEPS));
        let shape = cloud_shape(layer, id.z, place, VEIL_FOOTPRINT_M);
        fill += cloud_fill(shape, 0.0) * water_share(layer, place.z) / f32(VEIL_STEPS);
    }
    let wanted_per_m = layer.optical_depth / (max(fill, LEAST_VEIL_FILL) * layer.thickness_m);
    cloudscape_out.layers[id.z].extinction_per_m = mix(layer.extinction_per_m, wanted_per_m, layer.at_sun);
}
