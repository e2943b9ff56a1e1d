// Evaluates small functions of the shipped shaders for unit tests: `pass_number` picks which.

import package::atmosphere::air::{particle_phases, truncated_phase};
import package::base::gaussian::{normal_quantile, normal_share};
import package::base::math::safe_sqrt;
import package::base::phase::rayleigh_phase;
import package::base::sampling::pass_number;
import package::display::night_vision::night_vision;
import package::display::oklab::to_oklab;
import package::display::tone::tone_map;
import package::water::foam::white_water;
import package::water::optics::{fresnel, refracted_cosine};

var<storage, read_write> test_values: array<vec4f>;

@compute @workgroup_size(1)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let input = test_values[id.x];
    var output: vec4f;
    switch pass_number {
        case 0u: {
            output = vec4f(fresnel(input.x), refracted_cosine(input.x), 0.0, 0.0);
        }
        case 1u: {
            output = vec4f(
                rayleigh_phase(input.x), truncated_phase(input.x), particle_phases(safe_sqrt(2.0 - 2.0 * input.x)),
            );
        }
        case 3u: {
            output = vec4f(white_water(input.x, input.y), normal_share(input.z), normal_quantile(input.w), 0.0);
        }
        case 4u: {
            output = vec4f(to_oklab(input.rgb), 0.0);
        }
        default: {
            output = vec4f(tone_map(night_vision(input.rgb, input.a), 1.0, 1.0), 0.0);
        }
    }
    test_values[id.x] = output;
}
