// Operators of column stores, and steps of sorts.
#include <climits>

#include "../device_helpers.cuh"

// The least and greatest value of each page of a column.
__global__ void zone_map_build(const long long* __restrict__ column, longlong2* zones, int page) {
    __shared__ long long lows[256], highs[256];
    const int t = threadIdx.x;
    long long low = LLONG_MAX, high = LLONG_MIN;
    for (int i = t; i < page; i += 256) {
        const long long v = column[size_t(blockIdx.x) * page + i];
        low = min(low, v);
        high = max(high, v);
    }
    lows[t] = low;
    highs[t] = high;
    for (int step = 128; step > 0; step /= 2) {
        __syncthreads();
        if (t < step) {
            lows[t] = min(lows[t], lows[t + step]);
            highs[t] = max(highs[t], highs[t + step]);
        }
    }
    if (t == 0) zones[blockIdx.x] = {lows[0], highs[0]};
}

// LIKE '%pattern%', a thread per string.
__global__ void strings_contain(const uint8_t* text, const int* starts, const int* lengths,
                                const uint8_t* pattern, bool* found, int size, int n) {
    const int row = global_x();
    if (row >= n) return;
    const uint8_t* string = text + starts[row];
    bool match = false;
    for (int at = 0; at + size <= lengths[row] && !match; ++at) {
        int k = 0;
        while (k < size && string[at + k] == pattern[k]) ++k;
        match = k == size;
    }
    found[row] = match;
}

// A warp turns each run of 256 differences back into timestamps.
__global__ void delta_decode_warps(const uint16_t* __restrict__ deltas,
                                   const int64_t* __restrict__ bases, int64_t* __restrict__ out) {
    const int run = global_x() / 32;
    int64_t carry = bases[run];
    for (int k = threadIdx.x % 32; k < 256; k += 32) {
        const int sum = warp_inclusive_scan<int>(deltas[run * 256 + k]);
        out[run * 256 + k] = carry + sum;
        carry += __shfl_sync(all_lanes, sum, 31);
    }
}

// Counts distinct keys approximately, with 4096 registers per block.
__global__ void hyperloglog_sketch(const unsigned* keys, int* sketch, int n) {
    __shared__ int ranks[4096];
    for (int b = threadIdx.x; b < 4096; b += blockDim.x) ranks[b] = 0;
    __syncthreads();
    for (int i = global_x(); i < n; i += grid_threads()) {
        const unsigned h = mix_bits(keys[i]);
        atomicMax(&ranks[h >> 20], __clz(h << 12 | 1 << 11) + 1);
    }
    __syncthreads();
    for (int b = threadIdx.x; b < 4096; b += blockDim.x) atomicMax(&sketch[b], ranks[b]);
}

// Sorts short lists by counting the keys that come before each; a block per list.
__global__ void rank_sort_lists(const float* keys, const int* values, const int* sizes,
                                float* sorted_keys, int* sorted_values) {
    __shared__ float list[128];
    const int t = threadIdx.x, first = blockIdx.x * 128, size = sizes[blockIdx.x];
    if (t < size) list[t] = keys[first + t];
    __syncthreads();
    if (t >= size) return;
    const float key = list[t];
    int rank = 0;
    for (int k = 0; k < size; ++k) rank += list[k] < key || (list[k] == key && k < t);
    sorted_keys[first + rank] = key;
    sorted_values[first + rank] = values[first + t];
}

// Sums by nation the orders of recent days whose customer is in a bitmap.
__global__ void semi_join_group_sum(const int16_t* days, const int* customers,
                                    const unsigned* wanted, const uint8_t* nations,
                                    const float* prices, float* totals, int since, int n) {
    const int i = global_x();
    if (i >= n || days[i] < since) return;
    const int customer = customers[i];
    if (wanted[customer / 32] >> customer % 32 & 1)
        atomicAdd(&totals[nations[customer]], prices[i]);
}

// COALESCE(a, b) over columns with validity bitmaps.
__global__ void coalesce_nullable(const double* a, const double* b, const unsigned* a_valid,
                                  const unsigned* b_valid, double* out, unsigned* out_valid) {
    const int i = global_x(), bit = i % 32;
    const unsigned first = a_valid[i / 32], second = b_valid[i / 32];
    if (first >> bit & 1)
        out[i] = a[i];
    else if (second >> bit & 1)
        out[i] = b[i];
    if (bit == 0) out_valid[i / 32] = first | second;
}

// Distances to vectors stored as 16 product-quantiser codes each.
__global__ void product_quantiser_scan(const uint4* __restrict__ codes,
                                       const float* __restrict__ table,
                                       float* __restrict__ distances, int n) {
    __shared__ float parts[16][256];
    for (int k = 0; k < 16; ++k) parts[k][threadIdx.x] = table[k * 256 + threadIdx.x];
    __syncthreads();
    for (int i = global_x(); i < n; i += grid_threads()) {
        const uint4 code = codes[i];
        const unsigned words[4] = {code.x, code.y, code.z, code.w};
        float sum = 0;
        for (int k = 0; k < 16; ++k) sum += parts[k][words[k / 4] >> k % 4 * 8 & 255];
        distances[i] = sum;
    }
}
