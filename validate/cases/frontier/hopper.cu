// Bulk copies, tensor maps and thread-block clusters.
#include <cooperative_groups.h>
#include <cuda.h>

namespace cg = cooperative_groups;
#define MAP const __grid_constant__ CUtensorMap

__device__ unsigned shared_address(const void* p) { return __cvta_generic_to_shared(p); }

__device__ void start_barrier(unsigned long long* barrier) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], 1;" ::"r"(shared_address(barrier)));
    asm volatile("fence.proxy.async;" ::: "memory");
}

__device__ void expect(unsigned long long* barrier, unsigned bytes) {
    asm volatile(
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(barrier)),
        "r"(bytes)
        : "memory");
}

__device__ void wait(unsigned long long* barrier, unsigned phase) {
    for (unsigned done = 0; !done;)
        asm volatile(
            "{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, "
            "0, p; }"
            : "=r"(done)
            : "r"(shared_address(barrier)), "r"(phase)
            : "memory");
}

__device__ void bulk_load(void* to, const void* from, unsigned bytes, unsigned long long* barrier) {
    expect(barrier, bytes);
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
            "r"(shared_address(to)),
        "l"(from), "r"(bytes), "r"(shared_address(barrier))
        : "memory");
}

__device__ void tile_load(void* to, const CUtensorMap& map, int x, int y, unsigned bytes,
                          unsigned long long* barrier) {
    expect(barrier, bytes);
    asm volatile(
        "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, "
        "{%2, %3}], [%4];" ::"r"(shared_address(to)),
        "l"(&map), "r"(x), "r"(y), "r"(shared_address(barrier))
        : "memory");
}

__device__ void finish_stores() {
    asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0;" ::: "memory");
}

__device__ void tile_store(const CUtensorMap& map, int x, int y, const void* from) {
    asm volatile(
        "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];" ::"l"(&map),
        "r"(x), "r"(y), "r"(shared_address(from))
        : "memory");
    finish_stores();
}

extern __shared__ __align__(1024) float dynamic[];

// One thread moves a chunk through shared memory; with `add`, it is added to what `out` holds.
__global__ void bulk_copy(const char* in, char* out, unsigned bytes, int add) {
    __shared__ unsigned long long barrier;
    if (threadIdx.x) return;
    size_t at = size_t(blockIdx.x) * bytes;
    start_barrier(&barrier);
    bulk_load(dynamic, in + at, bytes, &barrier);
    wait(&barrier, 0);
    if (add)
        asm volatile(
            "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32 [%0], [%1], %2;" ::"l"(out +
                                                                                               at),
            "r"(shared_address(dynamic)), "r"(bytes)
            : "memory");
    else
        asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(out + at),
                     "r"(shared_address(dynamic)), "r"(bytes)
                     : "memory");
    finish_stores();
}

// A persistent sum whose speed depends on the bytes in flight: `stages` chunks of 4 KiB.
__global__ void pipelined_sum(const float* in, float* out, int chunks, int stages) {
    __shared__ unsigned long long full[16];
    in += size_t(blockIdx.x) * chunks * 1024;
    if (threadIdx.x == 0)
        for (int s = 0; s < stages; ++s) {
            start_barrier(full + s);
            bulk_load(dynamic + s * 1024, in + s * 1024, 4096, full + s);
        }
    __syncthreads();
    float sum = 0;
    for (int chunk = 0, s = 0, phase = 0; chunk < chunks; ++chunk) {
        wait(full + s, phase);
        float4 v = reinterpret_cast<float4*>(dynamic + s * 1024)[threadIdx.x];
        sum += v.x + v.y + v.z + v.w;
        __syncthreads();
        if (threadIdx.x == 0 && chunk + stages < chunks)
            bulk_load(dynamic + s * 1024, in + (chunk + stages) * 1024, 4096, full + s);
        if (++s == stages) s = 0, phase ^= 1;
    }
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

__global__ void tile_copy(MAP in, MAP out, int width, int height) {
    __shared__ unsigned long long barrier;
    if (threadIdx.x) return;
    start_barrier(&barrier);
    tile_load(dynamic, in, blockIdx.x * width, blockIdx.y * height, width * height * 4, &barrier);
    wait(&barrier, 0);
    tile_store(out, blockIdx.x * width, blockIdx.y * height, dynamic);
}

// `swizzle` is 7 when both maps have the 128 B swizzle, and 0 when they have none.
__global__ void tile_transpose(MAP in, MAP out, int swizzle) {
    __shared__ __align__(1024) float from[1024], to[1024];
    __shared__ unsigned long long barrier;
    if (threadIdx.x == 0) {
        start_barrier(&barrier);
        tile_load(from, in, blockIdx.x * 32, blockIdx.y * 32, 4096, &barrier);
    }
    __syncthreads();
    wait(&barrier, 0);
    for (int y = threadIdx.x / 32, x = threadIdx.x % 32; y < 32; y += blockDim.x / 32)
        to[x * 32 + (y ^ (x & swizzle) * 4)] = from[y * 32 + (x ^ (y & swizzle) * 4)];
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
    if (threadIdx.x == 0) tile_store(out, blockIdx.y * 32, blockIdx.x * 32, to);
}

// The box of 72 x 18 overhangs the image at its edges, where it is filled with zeros.
__global__ void tile_stencil(MAP in, float* out, int n) {
    __shared__ __align__(128) float tile[18][72];
    __shared__ unsigned long long barrier;
    if (threadIdx.x + threadIdx.y == 0) {
        start_barrier(&barrier);
        tile_load(tile, in, int(blockIdx.x) * 64 - 4, int(blockIdx.y) * 16 - 1, sizeof tile,
                  &barrier);
    }
    __syncthreads();
    wait(&barrier, 0);
    for (int y = threadIdx.y, x = threadIdx.x + 4; y < 16; y += blockDim.y)
        out[(blockIdx.y * 16 + y) * n + blockIdx.x * 64 + threadIdx.x] =
            tile[y][x] + tile[y + 2][x] + tile[y + 1][x - 1] + tile[y + 1][x + 1];
}

// Every block reads the same table, 16 KiB at a time; a cluster fetches each piece once.
template <int BLOCKS>
__global__ void __cluster_dims__(BLOCKS)
    multicast_table(const float* table, float* out, int pieces) {
    __shared__ __align__(128) float piece[4096];
    __shared__ unsigned long long barrier;
    cg::cluster_group cluster = cg::this_cluster();
    if (threadIdx.x == 0) start_barrier(&barrier);
    float sum = 0;
    for (int p = 0, part = cluster.block_rank() * (4096 / BLOCKS); p < pieces; ++p) {
        if (threadIdx.x == 0) expect(&barrier, sizeof piece);
        cluster.sync();
        if (threadIdx.x == 0)
            asm volatile(
                "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::"
                "cluster [%0], [%1], %2, [%3], %4;" ::"r"(shared_address(piece + part)),
                "l"(table + p * 4096 + part), "r"(16384 / BLOCKS), "r"(shared_address(&barrier)),
                "h"(short((1 << BLOCKS) - 1))
                : "memory");
        wait(&barrier, p & 1);
        sum += piece[threadIdx.x * 17 % 4096];
    }
    cluster.sync();
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}
template __global__ void multicast_table<1>(const float*, float*, int);
template __global__ void multicast_table<2>(const float*, float*, int);
template __global__ void multicast_table<4>(const float*, float*, int);

// Each block of a cluster holds 8192 of the bins.
template <int BLOCKS>
__global__ void __cluster_dims__(BLOCKS)
    cluster_histogram(const unsigned* keys, unsigned* counts, int n) {
    __shared__ unsigned bins[8192];
    cg::cluster_group cluster = cg::this_cluster();
    for (int b = threadIdx.x; b < 8192; b += blockDim.x) bins[b] = 0;
    cluster.sync();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(cluster.map_shared_rank(bins, keys[i] / 8192 % BLOCKS) + keys[i] % 8192, 1);
    cluster.sync();
    for (int b = threadIdx.x; b < 8192; b += blockDim.x)
        atomicAdd(counts + cluster.block_rank() * 8192 + b, bins[b]);
}
template __global__ void cluster_histogram<2>(const unsigned*, unsigned*, int);
template __global__ void cluster_histogram<8>(const unsigned*, unsigned*, int);

// A cluster scales a row of BLOCKS x 4096 floats to a sum of one, reading it once.
template <int BLOCKS>
__global__ void __cluster_dims__(BLOCKS) cluster_normalise(const float4* in, float4* out) {
    __shared__ float sums[8];
    cg::cluster_group cluster = cg::this_cluster();
    size_t at = size_t(blockIdx.x) * 1024 + threadIdx.x;
    float4 v[4];
    float sum = 0;
    for (int k = 0; k < 4; ++k) v[k] = in[at + k * 256], sum += v[k].x + v[k].y + v[k].z + v[k].w;
    for (int d = 16; d; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
    if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum;
    cluster.sync();
    sum = threadIdx.x % 32 < BLOCKS * 8
              ? cluster.map_shared_rank(sums, threadIdx.x % 32 / 8)[threadIdx.x % 8]
              : 0;
    for (int d = 16; d; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
    float scale = 1 / sum;
    for (int k = 0; k < 4; ++k)
        out[at + k * 256] = {v[k].x * scale, v[k].y * scale, v[k].z * scale, v[k].w * scale};
    cluster.sync();
}
template __global__ void cluster_normalise<2>(const float4*, float4*);
template __global__ void cluster_normalise<4>(const float4*, float4*);

// Reads the next block's shared memory over and over.
__global__ void __cluster_dims__(2) neighbour_reads(float* out, int rounds, int stride) {
    __shared__ float data[8192];
    cg::cluster_group cluster = cg::this_cluster();
    for (int b = threadIdx.x; b < 8192; b += blockDim.x) data[b] = b;
    cluster.sync();
    const float* other = cluster.map_shared_rank(data, cluster.block_rank() ^ 1);
    float sum = 0;
    for (int r = 0; r < rounds; ++r) sum += other[(threadIdx.x * stride + r * 256) % 8192];
    cluster.sync();
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}
