// Gives a layer that veils the sun the extinction at which it has its optical depth on the sun's line.

import package::clouds::depth::{apart_m, cloud_column_m};
import package::clouds::layer::Cloudscape;
import package::clouds::sun_line::sun_line_place;

const VEIL_STEPS = 48.0;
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
    let start = sun_line_place(layer, cloudscape_out.place_m, cloudscape_out.to_sun, 0.0);
    let end = sun_line_place(layer, cloudscape_out.place_m, cloudscape_out.to_sun, 1.0);
    let fill = cloud_column_m(layer, id.z, start, end, VEIL_FOOTPRINT_M, VEIL_STEPS) / apart_m(layer, start, end);
    let wanted_per_m = layer.optical_depth / (max(fill, LEAST_VEIL_FILL) * layer.thickness_m);
    cloudscape_out.layers[id.z].extinction_per_m = mix(layer.extinction_per_m, wanted_per_m, layer.at_sun);
}
