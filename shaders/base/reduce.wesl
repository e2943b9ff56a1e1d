// Sums over a workgroup of 256 threads, always in the same order.

var<workgroup> partial_sums: array<vec4f, 256>;

fn workgroup_sum(thread: u32, value: vec4f) -> vec4f {
    workgroupBarrier();
    partial_sums[thread] = value;
    for (var stride = 128u; stride > 0u; stride /= 2u) {
        workgroupBarrier();
        if thread < stride {
            partial_sums[thread] += partial_sums[thread + stride];
        }
    }
    workgroupBarrier();
    return partial_sums[0];
}
