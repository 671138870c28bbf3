// Operators of column stores, and steps of sorts.
#include "../device_helpers.cuh"

// A fact table against three dimensions that are indexed by key.
__global__ void star_join_aggregate(const int* suppliers, const int* parts, const int* days,
                                    const int* revenue, const int* supplier_region,
                                    const int* part_brand, const int* day_year,
                                    unsigned long long* totals, int n) {
    for (int i = global_x(); i < n; i += grid_threads()) {
        if (supplier_region[suppliers[i]] != 2) continue;
        const int brand = part_brand[parts[i]];
        if (brand < 2)
            atomicAdd(&totals[day_year[days[i]] * 25 + brand], (unsigned long long)revenue[i]);
    }
}

// Ranks 4-bit digits within a warp, and writes them to that warp's share of each bucket.
__global__ void radix_scatter_pairs(const unsigned* keys, const unsigned* values,
                                    const int* offsets, unsigned* out_keys, unsigned* out_values,
                                    int shift) {
    const int i = global_x();
    const unsigned key = keys[i], digit = key >> shift & 15;
    const int rank = __popc(__match_any_sync(all_lanes, digit) & ((1u << i % 32) - 1));
    const int to = offsets[digit * (grid_threads() / 32) + i / 32] + rank;
    out_keys[to] = key;
    out_values[to] = values[i];
}

// A histogram per warp in shared memory.
__global__ void histogram_bytes_per_warp(const uint4* data, unsigned* histogram, int n) {
    __shared__ unsigned bins[8][256];
    for (int w = 0; w < 8; ++w) bins[w][threadIdx.x] = 0;
    __syncthreads();
    for (int i = global_x(); i < n; i += grid_threads()) {
        const uint4 v = data[i];
        const unsigned words[4] = {v.x, v.y, v.z, v.w};
        for (int k = 0; k < 16; ++k)
            atomicAdd(&bins[threadIdx.x / 32][words[k / 4] >> k % 4 * 8 & 255], 1);
    }
    __syncthreads();
    unsigned total = 0;
    for (int w = 0; w < 8; ++w) total += bins[w][threadIdx.x];
    atomicAdd(&histogram[threadIdx.x], total);
}

// Each thread finds its diagonal of the merge path, then merges eight keys.
__global__ void merge_path(const int* __restrict__ a, const int* __restrict__ b,
                           int* __restrict__ out, int n) {
    const int first = global_x() * 8;
    int low = max(0, first - n), high = min(first, n);
    while (low < high) {
        const int middle = (low + high) / 2;
        if (a[middle] <= b[first - 1 - middle])
            low = middle + 1;
        else
            high = middle;
    }
    int i = low, j = first - low;
    for (int k = 0; k < 8; ++k)
        out[first + k] = j >= n || (i < n && a[i] <= b[j]) ? a[i++] : b[j++];
}

// A thread per string of up to 48 bytes.
__global__ void hash_strings_fnv(const uint8_t* text, const int* starts, const int* lengths,
                                 uint64_t* hashes, int n) {
    const int i = global_x();
    if (i >= n) return;
    uint64_t hash = 14695981039346656037ull;
    for (int k = 0; k < lengths[i]; ++k) hash = (hash ^ text[starts[i] + k]) * 1099511628211ull;
    hashes[i] = hash;
}

// Codes of 11 bits, looked up in a dictionary.
__global__ void unpack_dictionary(const unsigned* __restrict__ packed,
                                  const int64_t* __restrict__ dictionary, int64_t* __restrict__ out,
                                  int bits) {
    const int at = global_x() * bits;
    out[global_x()] = dictionary[__funnelshift_r(packed[at / 32], packed[at / 32 + 1], at % 32) &
                                 ((1 << bits) - 1)];
}

// The last pass of a scan.
__global__ void scan_add_offsets(unsigned* data, const unsigned* offsets) {
    __shared__ unsigned offset;
    if (threadIdx.x == 0) offset = offsets[blockIdx.x];
    __syncthreads();
    data[global_x()] += offset;
}

struct Order {
    int64_t key;
    double price;
    int customer;
    int day;
    float discount;
    int status;
};

__global__ void rows_to_columns(const Order* orders, int64_t* keys, double* net_prices, int* days) {
    const int i = global_x();
    keys[i] = orders[i].key;
    net_prices[i] = orders[i].price * (1 - orders[i].discount);
    days[i] = orders[i].day;
}
