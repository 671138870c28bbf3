// Sums of two arrays, eight numbers to a thread, in float and in packed bfloat16.
#include <cooperative_groups.h>
#include <cuda_bf16.h>

__device__ int place() {
    auto group = cooperative_groups::this_thread_block();
    return group.group_index().x * group.size() + group.thread_index().x;
}
__global__ void sum_f32(const float4* __restrict__ a, const float4* __restrict__ b,
                        float4* __restrict__ c) {
    int i = place() * 2;
    float4 x[2] = {a[i], a[i + 1]}, y[2] = {b[i], b[i + 1]};
    c[i] = make_float4(x[0].x + y[0].x, x[0].y + y[0].y, x[0].z + y[0].z, x[0].w + y[0].w);
    c[i + 1] = make_float4(x[1].x + y[1].x, x[1].y + y[1].y, x[1].z + y[1].z, x[1].w + y[1].w);
}
__global__ void sum_bf16(const float4* __restrict__ a, const float4* __restrict__ b,
                         float4* __restrict__ c) {
    int i = place();
    float4 x = a[i], y = b[i], z;
    auto *px = (__nv_bfloat162*)&x, *py = (__nv_bfloat162*)&y, *pz = (__nv_bfloat162*)&z;
    for (int k = 0; k < 4; ++k) pz[k] = px[k] + py[k];
    c[i] = z;
}
