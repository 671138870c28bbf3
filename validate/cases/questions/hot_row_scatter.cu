// Rows of 128 floats are added into a table, and half of them go to row 0 (every pick >= targets).
// One kernel uses an atomic for each number, the other a bulk load and a bulk reduction for each
// row.
__global__ void add_by_atomics(float* table, const float* __restrict__ rows,
                               const int* __restrict__ picks, int n, int targets) {
    for (long long e = blockIdx.x * blockDim.x + threadIdx.x; e < n * 128ll;
         e += gridDim.x * blockDim.x) {
        int to = picks[e >> 7];
        atomicAdd(table + (to < targets ? to : 0) * 128ll + (e & 127), rows[e]);
    }
}
__global__ void add_by_bulk(float* table, const float* __restrict__ rows,
                            const int* __restrict__ picks, int n, int targets) {
    __shared__ __align__(128) float stage[8][128];
    __shared__ unsigned long long ready[8];
    if (threadIdx.x & 31) return;
    int warp = threadIdx.x >> 5;
    unsigned buffer = (unsigned)__cvta_generic_to_shared(stage[warp]),
             flag = (unsigned)__cvta_generic_to_shared(ready + warp), phase = 0;
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1; fence.proxy.async.shared::cta;" ::"r"(flag)
                 : "memory");
    for (int r = blockIdx.x * 8 + warp; r < n; r += gridDim.x * 8, phase ^= 1) {
        asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], 512;" ::"r"(flag)
                     : "memory");
        asm volatile(
            "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 512, "
            "[%2];" ::"r"(buffer),
            "l"(rows + r * 128ll), "r"(flag)
            : "memory");
        int to = picks[r];
        for (unsigned done = 0; !done;)
            asm volatile(
                "{.reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, "
                "1, 0, p;}"
                : "=r"(done)
                : "r"(flag), "r"(phase)
                : "memory");
        asm volatile(
            "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32 [%0], [%1], 512;" ::"l"(
                table + (to < targets ? to : 0) * 128ll),
            "r"(buffer)
            : "memory");
        asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::: "memory");
    }
    asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
}
