// One block on each SM loads the same tile into shared memory again and again, by cp.async.ca or by
// TMA. With cp.async the tile stays in L1 while it fits beside the shared carve-out; TMA always
// goes to L2.
#include <cuda.h>

extern __shared__ __align__(128) uint4 tile[];

__global__ void reload_async(const uint4* __restrict__ in, unsigned* out, int pieces, int rounds) {
    unsigned sum = 0;
#pragma unroll 1
    for (int r = 0; r < rounds; ++r) {
        for (int p = threadIdx.x; p < pieces; p += 128)
            asm volatile("cp.async.ca.shared.global [%0], [%1], 16;" ::"r"(
                             (unsigned)__cvta_generic_to_shared(tile + p)),
                         "l"(in + p)
                         : "memory");
        asm volatile("cp.async.wait_all;" ::: "memory");
        __syncthreads();
        if (threadIdx.x == 0) sum += tile[0].x;
    }
    if (threadIdx.x == 0) out[blockIdx.x] = sum;
}
template <class Issue>
__device__ void reload(unsigned* out, int pieces, int rounds, Issue issue) {
    unsigned to = (unsigned)__cvta_generic_to_shared(tile), flag = to + pieces * 16, sum = 0;
    if (threadIdx.x == 0)
        asm volatile(
            "mbarrier.init.shared::cta.b64 [%0], 1; fence.proxy.async.shared::cta;" ::"r"(flag)
            : "memory");
    __syncthreads();
#pragma unroll 1
    for (int r = 0; r < rounds; ++r) {
        if (threadIdx.x == 0) {
            asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(flag),
                         "r"(pieces * 16)
                         : "memory");
            issue(to, flag);
        }
        for (unsigned done = 0; !done;)
            asm volatile(
                "{.reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, "
                "1, 0, p;}"
                : "=r"(done)
                : "r"(flag), "r"(r & 1)
                : "memory");
        if (threadIdx.x == 0) sum += tile[0].x;
        __syncthreads();
    }
    if (threadIdx.x == 0) out[blockIdx.x] = sum;
}
__global__ void reload_bulk(const uint4* in, unsigned* out, int pieces, int rounds) {
    reload(out, pieces, rounds, [=](unsigned to, unsigned flag) {
        asm volatile(
            "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, "
            "[%3];" ::"r"(to),
            "l"(in), "r"(pieces * 16), "r"(flag)
            : "memory");
    });
}
#ifdef WITH_TENSOR_MAP
__global__ void reload_tensor(const __grid_constant__ CUtensorMap map, unsigned* out, int pieces,
                              int rounds) {
    reload(out, pieces, rounds, [&](unsigned to, unsigned flag) {
        asm volatile(
            "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], "
            "[%1, {0, 0}], [%2];" ::"r"(to),
            "l"(&map), "r"(flag)
            : "memory");
    });
}
#endif
