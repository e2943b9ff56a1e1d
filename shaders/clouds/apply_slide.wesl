// Slides each layer by the best that was tried.

import package::clouds::layer::{Cloudscape, slid_offset};
import package::clouds::slide::picked_slide_m;

var<storage, read_write> cloudscape_out: Cloudscape;

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    cloudscape_out.layers[id.z].offset = slid_offset(cloudscape_out.layers[id.z], picked_slide_m());
}
