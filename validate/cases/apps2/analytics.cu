// Operators of column stores, and steps of sorts.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "../device_helpers.cuh"

namespace cg = cooperative_groups;

// Pushes each row onto its bucket's chain.
__global__ void join_build_chains(const uint64_t* keys, int* heads, int* next, unsigned mask) {
    const int row = global_x();
    const unsigned bucket = (keys[row] * 0x9e3779b97f4a7c15ull >> 32) & mask;
    next[row] = atomicExch(&heads[bucket], row + 1);
}

__global__ void group_by_global_stats(const int* groups, const int* values,
                                      unsigned long long* sums, int* maxima, int* counts, int n) {
    const int i = global_x();
    if (i >= n) return;
    const int g = groups[i];
    atomicAdd(&sums[g], (unsigned long long)values[i]);
    atomicMax(&maxima[g], values[i]);
    atomicAdd(&counts[g], 1);
}

__global__ void filter_to_bitmap(const int* __restrict__ column, unsigned* __restrict__ bitmap,
                                 int low, int high, int n) {
    for (int i = global_x(); i < n; i += grid_threads()) {
        const int v = column[i];
        const unsigned votes = __ballot_sync(all_lanes, v >= low && v < high);
        if (i % 32 == 0) bitmap[i / 32] = votes;
    }
}

__global__ void bitonic_sort_tiles(const unsigned* in, unsigned* out) {
    __shared__ unsigned keys[1024];
    const int t = threadIdx.x;
    for (int i = t; i < 1024; i += 512) keys[i] = in[blockIdx.x * 1024 + i];
    for (int run = 2; run <= 1024; run *= 2)
        for (int distance = run / 2; distance > 0; distance /= 2) {
            __syncthreads();
            const int i = 2 * t - (t & (distance - 1));
            const unsigned a = keys[i], b = keys[i + distance];
            if ((a > b) == ((i & run) == 0)) {
                keys[i] = b;
                keys[i + distance] = a;
            }
        }
    __syncthreads();
    for (int i = t; i < 1024; i += 512) out[blockIdx.x * 1024 + i] = keys[i];
}

// The work-efficient scan, without padding against bank conflicts.
__global__ void scan_up_down_sweep(const float* in, float* out) {
    __shared__ float tree[512];
    const int t = threadIdx.x, first = 2 * global_x();
    tree[2 * t] = in[first];
    tree[2 * t + 1] = in[first + 1];
    for (int step = 1; step < 512; step *= 2) {
        __syncthreads();
        const int i = 2 * step * (t + 1) - 1;
        if (i < 512) tree[i] += tree[i - step];
    }
    for (int step = 128; step > 0; step /= 2) {
        __syncthreads();
        const int i = 2 * step * (t + 1) - 1;
        if (i + step < 512) tree[i + step] += tree[i];
    }
    __syncthreads();
    out[first] = tree[2 * t];
    out[first + 1] = tree[2 * t + 1];
}

// Stops at the first of four bits that is clear.
__global__ void bloom_filter_probe(const unsigned* keys, const unsigned* bits, uint8_t* present,
                                   unsigned mask) {
    unsigned hash = keys[global_x()];
    bool found = true;
    for (int k = 0; k < 4 && found; ++k) {
        hash = mix_bits(hash + k);
        found = bits[(hash & mask) / 32] >> hash % 32 & 1;
    }
    present[global_x()] = found;
}

// Each thread keeps its eight best scores in order.
__global__ void top8_per_thread(const float* scores, float* best_scores, int* best_items,
                                int width) {
    float best[8] = {};
    int items[8] = {};
    for (int i = threadIdx.x; i < width; i += blockDim.x) {
        const float v = scores[blockIdx.x * width + i];
        if (v <= best[7]) continue;
        int slot = 7;
        for (; slot > 0 && best[slot - 1] < v; --slot) {
            best[slot] = best[slot - 1];
            items[slot] = items[slot - 1];
        }
        best[slot] = v;
        items[slot] = i;
    }
    for (int k = 0; k < 8; ++k) {
        best_scores[global_x() * 8 + k] = best[k];
        best_items[global_x() * 8 + k] = items[k];
    }
}

__global__ void segmented_sum_warp(const int* starts, const int* lengths, const float* values,
                                   float* sums) {
    const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    const int segment = global_x() / 32;
    float sum = 0;
    for (int i = warp.thread_rank(); i < lengths[segment]; i += 32)
        sum += values[starts[segment] + i];
    sum = cg::reduce(warp, sum, cg::plus<float>());
    if (warp.thread_rank() == 0) sums[segment] = sum;
}
