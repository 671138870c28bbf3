// A 4 MB row of halves is added to each of 16 rows. The big operand is always loaded evict-first
// (.cs). Loading the reused row with .cs as well makes L2 drop it; with .cg it stays, and the
// kernel is faster.
#include <cuda_fp16.h>

template <bool StreamBias>
__device__ void add_row(const uint4* in, const uint4* bias, uint4* out) {
    unsigned column = blockIdx.x * blockDim.x + threadIdx.x,
             i = blockIdx.y * gridDim.x * blockDim.x + column;
    uint4 x = __ldcs(in + i), y = StreamBias ? __ldcs(bias + column) : __ldcg(bias + column);
#pragma unroll
    for (int k = 0; k < 4; ++k) ((__half2*)&x)[k] = __hadd2(((__half2*)&x)[k], ((__half2*)&y)[k]);
    out[i] = x;
}
__global__ void bias_streamed(const uint4* in, const uint4* bias, uint4* out) {
    add_row<true>(in, bias, out);
}
__global__ void bias_kept(const uint4* in, const uint4* bias, uint4* out) {
    add_row<false>(in, bias, out);
}
