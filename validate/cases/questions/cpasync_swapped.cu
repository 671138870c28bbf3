// A warp copies 512 contiguous bytes, but each half-warp takes every other 16 B piece of the
// source. Through registers that has no bank conflicts; cp.async splits its requests in another
// way.
enum Path { kRegisters, kAsyncCg, kAsyncCa };

template <Path P, bool Swap>
__device__ void stage(const uint4* __restrict__ in, unsigned* out, int rounds, int pieces) {
    __shared__ uint4 tile[4][256];
    int t = threadIdx.x, lane = t & 31;
    int from = (t & ~31) + (Swap ? (lane & 15) * 2 + (lane >> 4) : lane);
    unsigned sum = 0;
    for (int r = 0; r < rounds; ++r) {
        const uint4* src = in + (((blockIdx.x * rounds + r) * 1024) & (pieces - 1)) + from;
#pragma unroll
        for (int k = 0; k < 4; ++k) {
            unsigned to = (unsigned)__cvta_generic_to_shared(&tile[k][t]);
            if (P == kRegisters) tile[k][t] = src[k * 256];
            if (P == kAsyncCg)
                asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to),
                             "l"(src + k * 256)
                             : "memory");
            if (P == kAsyncCa)
                asm volatile("cp.async.ca.shared.global [%0], [%1], 16;" ::"r"(to),
                             "l"(src + k * 256)
                             : "memory");
        }
        if (P != kRegisters) asm volatile("cp.async.wait_all;" ::: "memory");
        __syncthreads();
        sum += ((unsigned*)tile)[(r & 15) * 256 + t];
        __syncthreads();
    }
    out[blockIdx.x * 256 + t] = sum;
}
__global__ void registers_swapped(const uint4* in, unsigned* out, int rounds, int pieces) {
    stage<kRegisters, true>(in, out, rounds, pieces);
}
__global__ void async_cg_swapped(const uint4* in, unsigned* out, int rounds, int pieces) {
    stage<kAsyncCg, true>(in, out, rounds, pieces);
}
__global__ void async_ca_swapped(const uint4* in, unsigned* out, int rounds, int pieces) {
    stage<kAsyncCa, true>(in, out, rounds, pieces);
}
__global__ void async_cg_straight(const uint4* in, unsigned* out, int rounds, int pieces) {
    stage<kAsyncCg, false>(in, out, rounds, pieces);
}
