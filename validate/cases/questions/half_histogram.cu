// Thread i adds one to bin i % bins, in float, in a single half, and as one half of a half2.
// An atomic on a single half is a compare-and-swap loop.
#include <cuda_fp16.h>

__global__ void bins_f32(float* bins, unsigned count) {
    atomicAdd(bins + (blockIdx.x * blockDim.x + threadIdx.x) % count, 1.0f);
}
__global__ void bins_f16(__half* bins, unsigned count) {
    atomicAdd(bins + (blockIdx.x * blockDim.x + threadIdx.x) % count, __float2half(1.0f));
}
__global__ void bins_f16x2(__half2* bins, unsigned count) {
    unsigned b = (blockIdx.x * blockDim.x + threadIdx.x) % count;
    atomicAdd(bins + b / 2, __floats2half2_rn(b & 1 ? 0.f : 1.f, b & 1 ? 1.f : 0.f));
}
