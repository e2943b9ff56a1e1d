// Samplers, texture coordinates, and the number of a pass that is run several times over.

var clamped: sampler;
var clamped_mips: sampler;
var tiled: sampler;
var tiled_mips: sampler;
var wrapped: sampler;
var wrapped_mips: sampler;
@argument var<uniform> pass_number: u32;

// The coordinate of a share from 0 to 1 along `count` nodes, the ends being texel centres.
fn node_coordinate(share: f32, count: u32) -> f32 {
    return (saturate(share) * f32(count - 1u) + 0.5) / f32(count);
}

// Likewise in a buffer: the node before the share, and how far it lies toward the next.
struct NodeStep {
    index: u32,
    onward: f32,
}

fn node_step(share: f32, count: u32) -> NodeStep {
    let place = saturate(share) * f32(count - 1u);
    let index = min(u32(place), count - 2u);
    return NodeStep(index, place - f32(index));
}

// In a grid that a buffer holds row after row: the four nodes around a place, which is counted in nodes.
struct BilinearCell {
    indices: vec4u,
    weights: vec4f,
}

fn bilinear_cell(place: vec2f, size: vec2u) -> BilinearCell {
    let across = node_step(place.x / f32(size.x - 1u), size.x);
    let down = node_step(place.y / f32(size.y - 1u), size.y);
    let weights = vec4f(1.0 - across.onward, across.onward, 1.0 - down.onward, down.onward);
    let first = down.index * size.x + across.index;
    return BilinearCell(first + vec4u(0u, 1u, size.x, size.x + 1u), weights.xyxy * weights.zzww);
}

fn node_share(index: u32, count: u32) -> f32 {
    return f32(index) / f32(count - 1u);
}

fn cell_share(index: u32, count: u32) -> f32 {
    return (f32(index) + 0.5) / f32(count);
}
