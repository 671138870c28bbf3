// Instructions that cross lanes, atomics, and copies.
#include "edges.cuh"

__global__ void across_lanes(u32* out) {
    OPERANDS(u32, integers32);
    ROW(u32, u32, "shfl.sync.up.b32 %0|p, %3, %2, 0, -1; @!p not.b32 %0, %0")
    ROW(u32, u32, "shfl.sync.up.b32 %0|p, %3, %2, 0x1800, -1; @!p not.b32 %0, %0")
    ROW(u32, u32, "shfl.sync.down.b32 %0|p, %3, %2, 31, -1; @!p not.b32 %0, %0")
    ROW(u32, u32, "shfl.sync.down.b32 %0|p, %3, %2, 0x101F, -1; @!p not.b32 %0, %0")
    ROW(u32, u32, "shfl.sync.bfly.b32 %0|p, %3, %2, 31, -1; @!p not.b32 %0, %0")
    ROW(u32, u32, "shfl.sync.bfly.b32 %0|p, %3, %2, 0x181F, -1; @!p not.b32 %0, %0")
    ROW(u32, u32, "shfl.sync.idx.b32 %0|p, %3, %2, 31, -1; @!p not.b32 %0, %0")
    ROW(u32, u32, "shfl.sync.idx.b32 %0|p, %3, %2, 0x1C1F, -1; @!p not.b32 %0, %0")
    ROW(u32, u32, "setp.lt.s32 p, %3, 9; vote.sync.ballot.b32 %0, !p, -1")
    ROW(u32, u32, "setp.ne.s32 p, %1, 64; vote.sync.all.pred q, p, -1; selp.u32 %0, 1, 0, q")
    ROW(u32, u32, "setp.eq.s32 p, %1, 64; vote.sync.uni.pred q, p, -1; selp.u32 %0, 1, 0, q")
    ROW(u32, u32, "match.any.sync.b32 %0, %1, -1")
    ROW(u32, u32, "match.all.sync.b32 %0|p, %1, -1")
    ROW(u32, u32, "redux.sync.add.s32 %0, %1, -1")
    ROW(u32, u32, "redux.sync.min.s32 %0, %1, -1")
    ROW(u32, u32, "redux.sync.max.u32 %0, %1, -1")
    ROW(u32, u32, "redux.sync.xor.b32 %0, %1, -1")
    ROW(u32, u32, "elect.sync %0|p, -1; @p add.u32 %0, %0, 100")
    ROW(u32, u32, "mov.u32 %0, %%lanemask_le")
    ROW(u32, u32, "mov.u32 %0, %%lanemask_gt")
    ROW(u32, u32, "movmatrix.sync.aligned.m8n8.trans.b16 %0, %3")
    ROW(u32, u32, "setp.lt.s32 p, %3, 9; bar.red.popc.u32 %0, 0, p")
}

// The result is what memory holds afterwards, where it held `a` before.
#define ATOMIC(T, name, operands) \
    { \
        T* place = reinterpret_cast<T*>(out); \
        *place = a; \
        T old; \
        asm volatile(name " %0, [%1], " operands ";" : "=" HOLDS_##T(old) : "l"(place), HOLDS_##T(b), HOLDS_##T(c) : "memory"); \
        if (old != a) *place = 0xBAD; \
        out += blockDim.x; \
    }

__global__ void integer_atomics(u32* out) {
    OPERANDS(u32, integers32);
    ATOMIC(u32, "atom.inc.u32", "%2")
    ATOMIC(u32, "atom.dec.u32", "%2")
    ATOMIC(u32, "atom.min.s32", "%2")
    ATOMIC(u32, "atom.max.u32", "%2")
    ATOMIC(u32, "atom.xor.b32", "%2")
    ATOMIC(u32, "atom.acq_rel.gpu.cas.b32", "%2, %3")
}

__global__ void float_atomics(u32* out) {
    OPERANDS(u32, floats32);
    ATOMIC(u32, "atom.add.f32", "%2")
    ATOMIC(u32, "atom.add.noftz.f16x2", "%2")
    ATOMIC(u32, "atom.add.noftz.bf16x2", "%2")
}

// Thread t copies t % 17 bytes, and the rest of its 16 become zeros.
__global__ void short_copies(const uint4* in, uint4* out) {
    __shared__ uint4 staged[32];
    staged[threadIdx.x] = make_uint4(1, 2, 3, 4);
    const u32 to = __cvta_generic_to_shared(&staged[threadIdx.x]);
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2; cp.async.wait_all;"
                 :: "r"(to), "l"(in + threadIdx.x), "r"(threadIdx.x % 17) : "memory");
    out[threadIdx.x] = staged[threadIdx.x];
}
