// A point's place in a patch's outline.

import package::base::math::{along_axis, heading_of};

// A side of a polygon, or a stretch of a river.
struct Edge {
    start_m: vec2f,
    end_m: vec2f,
    // The river's heading at each end, and how far along it they lie.
    start_heading: vec2f,
    end_heading: vec2f,
    along_m: vec2f,
}

// A node of a bounding volume hierarchy that is stored depth first.
struct BvhNode {
    lowest_m: vec3f,
    // The next node that is not within this one.
    skip: u32,
    highest_m: vec3f,
    // A leaf has the number of its patch or its edge.
    item: u32,
    edge: Edge,
}

const NO_ITEM = 0xffffffffu;

// The tree of patches, then each outline's tree of edges.
var<storage> water_tree: array<BvhNode>;

struct NearestEdge {
    // Of its node.
    index: u32,
    // From the point to it.
    offset_m: vec2f,
    // By the even-odd rule.
    is_enclosed: bool,
}

fn nearest_edge(root: u32, point_m: vec2f, reach_m: f32, is_closed: bool) -> NearestEdge {
    var nearest = NearestEdge(NO_ITEM, vec2f(reach_m, 0.0), false);
    // No edge farther than this can be the nearest.
    var bound_m = reach_m;
    let end = water_tree[root].skip;
    for (var index = root; index < end;) {
        let own = index;
        let node = &water_tree[index];
        let low_m = (*node).lowest_m.xy - point_m;
        let high_m = (*node).highest_m.xy - point_m;
        bound_m = min(bound_m, 1.001 * length(max(-low_m, high_m)));
        let lies_due_east = is_closed && low_m.y <= 0.0 && high_m.y > 0.0 && high_m.x > 0.0;
        let matters = lies_due_east || length(max(max(low_m, -high_m), vec2f(0.0))) <= bound_m;
        index = select((*node).skip, index + 1u, matters);
        if matters && (*node).item != NO_ITEM {
            let a = (*node).edge.start_m - point_m;
            let b = (*node).edge.end_m - point_m;
            let offset_m = mix(a, b, saturate(dot(a, a - b) / max(dot(a - b, a - b), 1e-12)));
            if length(offset_m) < length(nearest.offset_m) {
                nearest = NearestEdge(own, offset_m, nearest.is_enclosed);
                bound_m = min(bound_m, length(offset_m));
            }
            let crosses_due_east = (a.y > 0.0) != (b.y > 0.0) && (a.x * b.y > a.y * b.x) == (b.y > a.y);
            nearest.is_enclosed = nearest.is_enclosed != (is_closed && crosses_due_east);
        }
    }
    return nearest;
}

// Axes that bend with a river.
struct Stream {
    // Along it, and to the left of its middle.
    place_m: vec2f,
    heading: vec2f,
}

// Stretches meet along the lines that halve their angles, so the axes have no seams.
fn stream_at(edge: Edge, point_m: vec2f) -> Stream {
    let past_start_m = dot(point_m - edge.start_m, edge.start_heading);
    let share = past_start_m / max(past_start_m + dot(edge.end_m - point_m, edge.end_heading), 1e-4);
    let heading = heading_of(mix(edge.start_heading, edge.end_heading, saturate(share)));
    let offset_m = along_axis(point_m - mix(edge.start_m, edge.end_m, saturate(share)), heading);
    return Stream(offset_m + vec2f(mix(edge.along_m.x, edge.along_m.y, saturate(share)), 0.0), heading);
}
