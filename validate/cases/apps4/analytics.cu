// Operators of column stores, and steps of sorts.
#include <cooperative_groups.h>

#include "../device_helpers.cuh"

namespace cg = cooperative_groups;

// Four lanes look through a bucket of four pairs of key and row.
__global__ void join_probe_buckets(const unsigned* tags, const unsigned* keys,
                                   const uint2* __restrict__ table, unsigned* matches,
                                   unsigned mask) {
    const auto team = cg::tiled_partition<4>(cg::this_thread_block());
    const int i = global_x() / 4;
    const uint2 slot = table[(mix_bits(keys[i]) & mask) * 4 + team.thread_rank()];
    const unsigned votes = team.ballot(slot.x == tags[i]);
    if (team.thread_rank() + 1 == __ffs(votes)) matches[i] = slot.y;
}

// Six groups, summed in a local array per thread.
__global__ void group_by_few_groups(const uint8_t* flags, const uint8_t* statuses,
                                    const float* quantities, const float* prices,
                                    const float* discounts, double* totals, int n) {
    float sums[18] = {};
    for (int i = global_x(); i < n; i += grid_threads()) {
        float* group = sums + 3 * (2 * flags[i] + statuses[i]);
        group[0] += quantities[i];
        group[1] += prices[i];
        group[2] += prices[i] * (1 - discounts[i]);
    }
    for (int k = 0; k < 18; ++k) {
        const float sum = warp_sum(sums[k]);
        if (threadIdx.x % 32 == 0) atomicAdd(&totals[k], double(sum));
    }
}

// Stages each tile's survivors in shared memory, so that they are written in one run.
__global__ void select_staged(const int* __restrict__ column, int* __restrict__ out,
                              int* __restrict__ counts, int limit) {
    __shared__ int staged[2048], warp_counts[8];
    int items[8], own = 0, total = 0;
    for (int k = 0; k < 8; ++k)
        own += (items[k] = column[blockIdx.x * 2048 + k * 256 + threadIdx.x]) < limit;
    int at = warp_inclusive_scan(own) - own;
    if (threadIdx.x % 32 == 31) warp_counts[threadIdx.x / 32] = at + own;
    __syncthreads();
    for (int w = 0; w < 8; ++w) {
        if (w == threadIdx.x / 32) at += total;
        total += warp_counts[w];
    }
    for (const int item : items)
        if (item < limit) staged[at++] = item;
    __syncthreads();
    for (int i = threadIdx.x; i < total; i += 256) out[blockIdx.x * 2048 + i] = staged[i];
    if (threadIdx.x == 0) counts[blockIdx.x] = total;
}

// Sorts each run of 32 keys in registers.
__global__ void bitonic_sort_warps(const int* in, int* out) {
    const int lane = threadIdx.x % 32;
    int key = in[global_x()];
    for (int run = 2; run <= 32; run *= 2)
        for (int distance = run / 2; distance > 0; distance /= 2) {
            const int other = __shfl_xor_sync(all_lanes, key, distance);
            key = !(lane & run) == !(lane & distance) ? min(key, other) : max(key, other);
        }
    out[global_x()] = key;
}

__global__ void scan_by_doubling(const int64_t* in, int64_t* out) {
    __shared__ int64_t sums[2][1024];
    const int t = threadIdx.x;
    int side = 0;
    sums[0][t] = in[global_x()];
    for (int step = 1; step < blockDim.x; step *= 2, side ^= 1) {
        __syncthreads();
        sums[side ^ 1][t] = sums[side][t] + (t >= step ? sums[side][t - step] : 0);
    }
    out[global_x()] = sums[side][t];
}

// Finds each value's bin among 1024 edges in shared memory.
__global__ void histogram_by_edges(const int* values, const int* edges, unsigned* histogram,
                                   int n) {
    __shared__ int bounds[1024];
    __shared__ unsigned bins[1024];
    for (int b = threadIdx.x; b < 1024; b += blockDim.x) {
        bounds[b] = edges[b];
        bins[b] = 0;
    }
    __syncthreads();
    for (int i = global_x(); i < n; i += grid_threads()) {
        const int v = values[i];
        int bin = 0;
        for (int step = 512; step > 0; step /= 2) bin += bounds[bin + step] <= v ? step : 0;
        atomicAdd(&bins[bin], 1);
    }
    __syncthreads();
    for (int b = threadIdx.x; b < 1024; b += blockDim.x) atomicAdd(&histogram[b], bins[b]);
}

// Fetches three columns for the rows that a join chose.
__global__ void materialise_columns(const int* rows, const double* prices, const int* days,
                                    const int16_t* codes, double* out_prices, int* out_days,
                                    int16_t* out_codes, int n) {
    const int i = global_x();
    if (i >= n) return;
    const int row = rows[i];
    out_prices[i] = prices[row];
    out_days[i] = days[row];
    out_codes[i] = codes[row];
}

// A thread expands each run.
__global__ void run_length_decode(const int* values, const int* starts, const int* lengths,
                                  int* out) {
    const int run = global_x(), value = values[run], start = starts[run], length = lengths[run];
    for (int k = 0; k < length; ++k) out[start + k] = value;
}
