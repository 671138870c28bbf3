// Kernels whose time depends on something that the model leaves out, and one whose time does not.
#include <cuda_fp16.h>

__constant__ float table[4096];

__global__ void wide_table(float* out) { out[threadIdx.x] = table[16 * threadIdx.x]; }

__global__ void walked_table(float* out) {
    float sum = 0;
    for (int k = 0; k < 64; ++k) sum += table[(16 * threadIdx.x + k) % 4096];
    out[threadIdx.x] = sum;
}

__global__ void narrow_table(float* out) { out[threadIdx.x] = table[threadIdx.x]; }

__global__ void matching(unsigned* out) { out[threadIdx.x] = __match_any_sync(~0u, threadIdx.x / 3); }

__global__ void half_sum(__half* out) { atomicAdd(out + threadIdx.x, __float2half(1)); }

__global__ void shared_sum(float* out) {
    __shared__ float sum;
    atomicAdd(&sum, 1.0f);
    __syncthreads();
    *out = sum;
}

__global__ void resample(const float* in, float* out, float scale) {
    out[threadIdx.x] = in[static_cast<int>(threadIdx.x * scale)];
}

__global__ void quantise(const float* in, int* out, float scale) {
    out[threadIdx.x] = static_cast<int>(in[threadIdx.x] * scale);
}

template <int Count>
__device__ void reverse(volatile float* out) {
    float held[Count];
#pragma unroll
    for (int k = 0; k < Count; ++k) held[k] = out[k * 256 + threadIdx.x];
#pragma unroll
    for (int k = 0; k < Count; ++k) out[k * 256 + threadIdx.x] = held[Count - 1 - k];
}

__global__ void __launch_bounds__(1024, 2) spilling(volatile float* out) { reverse<48>(out); }
