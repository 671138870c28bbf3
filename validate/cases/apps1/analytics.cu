// Operators of column stores, and steps of sorts.
#include "../device_helpers.cuh"

// Linear probing in a half-full table.
__global__ void join_probe_linear(const unsigned* keys, const uint8_t* occupied,
                                  const unsigned* slot_keys, const int* slot_rows, int* matches,
                                  unsigned mask) {
    const unsigned key = keys[global_x()];
    int row = -1;
    for (unsigned slot = mix_bits(key) & mask; occupied[slot]; slot = (slot + 1) & mask)
        if (slot_keys[slot] == key) {
            row = slot_rows[slot];
            break;
        }
    matches[global_x()] = row;
}

__global__ void group_by_in_shared(const int* groups, const int* amounts, int* totals, int* counts,
                                   int group_count, int n) {
    extern __shared__ int tallies[];
    for (int g = threadIdx.x; g < 2 * group_count; g += blockDim.x) tallies[g] = 0;
    __syncthreads();
    for (int i = global_x(); i < n; i += grid_threads()) {
        atomicAdd(&tallies[groups[i]], amounts[i]);
        atomicAdd(&tallies[group_count + groups[i]], 1);
    }
    __syncthreads();
    for (int g = threadIdx.x; g < group_count; g += blockDim.x) {
        atomicAdd(&totals[g], tallies[g]);
        atomicAdd(&counts[g], tallies[group_count + g]);
    }
}

// Later columns are read only for the rows that are still selected.
__global__ void filtered_revenue(const int* day, const float* discount, const int* quantity,
                                 const double* price, double* revenue, int n) {
    double sum = 0;
    for (int i = global_x(); i < n; i += grid_threads())
        if (day[i] >= 730 && day[i] < 1095 && discount[i] > 0.4f && discount[i] < 0.7f &&
            quantity[i] < 24)
            sum += price[i] * discount[i];
    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0) atomicAdd(revenue, sum);
}

__global__ void bitonic_global_step(float* keys, int distance, int run) {
    const int i = global_x(), partner = i ^ distance;
    if (partner < i) return;
    const float a = keys[i], b = keys[partner];
    if ((a > b) == ((i & run) == 0)) {
        keys[i] = b;
        keys[partner] = a;
    }
}

// Four items per thread; block totals go to a later pass.
__global__ void scan_blocks_int4(const int4* in, int4* out, int* totals) {
    __shared__ int warp_totals[8];
    const int4 v = in[global_x()];
    const int own = v.x + v.y + v.z + v.w, inclusive = warp_inclusive_scan(own);
    if (threadIdx.x % 32 == 31) warp_totals[threadIdx.x / 32] = inclusive;
    __syncthreads();
    int base = inclusive - own;
    for (int w = 0; w < threadIdx.x / 32; ++w) base += warp_totals[w];
    out[global_x()] = make_int4(base, base + v.x, base + v.x + v.y, base + own - v.w);
    if (threadIdx.x == 255) totals[blockIdx.x] = base + own;
}

__global__ void lower_bound_search(const int* __restrict__ sorted, const int* __restrict__ needles,
                                   int* __restrict__ positions, int n) {
    const int needle = needles[global_x()];
    int low = 0, high = n;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (sorted[middle] < needle)
            low = middle + 1;
        else
            high = middle;
    }
    positions[global_x()] = low;
}

// Counts are stored digit by digit, ready for one scan.
__global__ void radix_count_digits(const unsigned* keys, unsigned* counts, int shift) {
    __shared__ unsigned bins[256];
    bins[threadIdx.x] = 0;
    __syncthreads();
    for (int k = 0; k < 16; ++k)
        atomicAdd(&bins[keys[blockIdx.x * 4096 + k * 256 + threadIdx.x] >> shift & 255], 1);
    __syncthreads();
    counts[threadIdx.x * gridDim.x + blockIdx.x] = bins[threadIdx.x];
}

// Each block packs its survivors into its own segment.
__global__ void compact_by_ballot(const float* values, int* rows, int* counts, float limit) {
    __shared__ int warp_counts[16];
    const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    const bool keep = values[global_x()] < limit;
    const unsigned votes = __ballot_sync(all_lanes, keep);
    if (lane == 0) warp_counts[warp] = __popc(votes);
    __syncthreads();
    const int base = warp_sum(lane < warp ? warp_counts[lane] : 0);
    if (keep)
        rows[blockIdx.x * blockDim.x + base + __popc(votes & ((1u << lane) - 1))] = global_x();
    if (threadIdx.x == 511) counts[blockIdx.x] = base + __popc(votes);
}
