// Each cell's paths against `standard` quality.

import package::base::spectrum::LUMINANCE;
import package::correction::cells::{cell_grid, looks_of};
import package::reference::sums::traced_means;

var standard_cells: texture_2d_array<f32>;
// Over its luminance: the red and blue that its paths have beyond its own colour, their luminance, and their noise.
// Then its looks, and its weight.
var residuals_out: texture_storage_2d_array<rgba32float, write>;
// The size of that noise again, for the host.
var<storage, read_write> cell_noises: array<f32>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if any(id.xy >= cell_grid.cells) {
        return;
    }
    let standard = textureLoad(standard_cells, id.xy, 0, 0);
    let looks = looks_of(standard.rgb / max(standard.a, 1e-6), textureLoad(standard_cells, id.xy, 1, 0));
    let luminance = max(dot(standard.rgb, LUMINANCE), 1e-20);
    let cell = id.y * cell_grid.cells.x + id.x;
    let traced = traced_means(cell) / luminance;
    cell_noises[cell] = abs(traced.a);
    let gain = dot(traced.rgb, LUMINANCE);
    let tint = traced.rgb - gain * standard.rgb / luminance;
    textureStore(residuals_out, id.xy, 0, vec4f(tint.rb, gain, traced.a));
    textureStore(residuals_out, id.xy, 1, vec4f(looks, standard.a));
}
