// A loop keeps 72 running values under a limit of 64 registers, so some spill: to local memory, or
// to shared memory with CUDA 13's pragma. The third kernel has room for all.
__device__ __forceinline__ void churn(const float* in, float* out, int rounds) {
    int i = blockIdx.x * 256 + threadIdx.x;
    float v[72], total = 0;
#pragma unroll
    for (int k = 0; k < 72; ++k) v[k] = in[k * 256 + threadIdx.x];
#pragma unroll 1
    for (int r = 0; r < rounds; ++r)
#pragma unroll
        for (int k = 0; k < 72; ++k) total += v[k] += k + 1;
    out[i] = total;
}
__global__ void __launch_bounds__(256, 4) spill_local(const float* in, float* out, int rounds) {
    churn(in, out, rounds);
}
__global__ void __launch_bounds__(256, 4) spill_shared(const float* in, float* out, int rounds) {
    asm volatile(".pragma \"enable_smem_spilling\";");
    churn(in, out, rounds);
}
__global__ void __launch_bounds__(256, 2) spill_none(const float* in, float* out, int rounds) {
    churn(in, out, rounds);
}
