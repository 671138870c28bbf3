// Operators of column stores, and steps of sorts.
#include "../device_helpers.cuh"

// Adds each key to four rows of counters.
__global__ void count_min_update(const unsigned* keys, unsigned* counters, unsigned width, int n) {
    const int i = global_x();
    if (i >= n) return;
    const unsigned first = mix_bits(keys[i]), step = mix_bits(first) | 1;
    for (int row = 0; row < 4; ++row)
        atomicAdd(&counters[row * width + ((first + row * step) & (width - 1))], 1);
}

// The mean and variance of a trailing window, a thread per row.
__global__ void rolling_statistics(const double* values, double* means, double* variances,
                                   int window, int n) {
    const int i = global_x();
    if (i >= n) return;
    const int first = max(i - window + 1, 0);
    double sum = 0, squares = 0;
    for (int k = first; k <= i; ++k) {
        sum += values[k];
        squares += values[k] * values[k];
    }
    const double share = 1.0 / (i - first + 1), mean = sum * share;
    means[i] = mean;
    variances[i] = squares * share - mean * mean;
}

// A warp copies each chosen string into a slot of its own.
__global__ void gather_strings_warp(const int* rows, const int* starts, const int* lengths,
                                    const char* __restrict__ text, char* __restrict__ out,
                                    int slot) {
    const int i = global_x() / 32, row = rows[i], start = starts[row], length = lengths[row];
    for (int k = threadIdx.x % 32; k < length; k += 32) out[i * slot + k] = text[start + k];
}

// Sorts each tile by one four-bit digit, a bit at a time, before a radix sort scatters it.
__global__ void radix_split_tiles(const unsigned* in, unsigned* out, int shift) {
    __shared__ unsigned keys[256];
    __shared__ int warp_ones[8];
    const int t = threadIdx.x, lane = t % 32;
    unsigned key = in[global_x()];
    for (int bit = shift; bit < shift + 4; ++bit) {
        const bool one = key >> bit & 1;
        const unsigned votes = __ballot_sync(all_lanes, one);
        if (lane == 0) warp_ones[t / 32] = __popc(votes);
        __syncthreads();
        int before = __popc(votes & ((1u << lane) - 1)), ones = 0;
        for (int w = 0; w < 8; ++w) {
            if (w < t / 32) before += warp_ones[w];
            ones += warp_ones[w];
        }
        keys[one ? 256 - ones + before : t - before] = key;
        __syncthreads();
        key = keys[t];
    }
    out[global_x()] = key;
}

// Counts the intervals that hold each event, by nested loops.
__global__ void interval_join_count(const int* events, const int* begins, const int* spans,
                                    int* counts, int intervals) {
    __shared__ int2 ranges[256];
    const int time = events[global_x()];
    int count = 0;
    for (int base = 0; base < intervals; base += 256) {
        const int begin = begins[base + threadIdx.x];
        ranges[threadIdx.x] = {begin, begin + spans[base + threadIdx.x]};
        __syncthreads();
        for (const int2 range : ranges) count += time >= range.x && time < range.y;
        __syncthreads();
    }
    counts[global_x()] = count;
}

// Walks a forest of full trees for each row of features.
__global__ void forest_inference(const float* __restrict__ features,
                                 const uint8_t* __restrict__ splits,
                                 const float* __restrict__ thresholds,
                                 const float* __restrict__ leaves, float* scores, int width,
                                 int trees, int n) {
    const int row = global_x();
    if (row >= n) return;
    float sum = 0;
    for (int tree = 0; tree < trees; ++tree) {
        int node = 0;
        for (int level = 0; level < 8; ++level) {
            const int i = tree * 255 + node;
            node = 2 * node + 1 + (features[row * width + splits[i]] > thresholds[i]);
        }
        sum += leaves[tree * 256 + node - 255];
    }
    scores[row] = sum;
}

// Splits timestamps in seconds into the columns of a calendar.
__global__ void timestamps_to_dates(const int64_t* seconds, int16_t* years, uint8_t* months,
                                    uint8_t* hours, int n) {
    const int i = global_x();
    if (i >= n) return;
    const int64_t time = seconds[i];
    // Days count from 1 March of year 0, so that a leap day ends its year.
    const int days = time / 86400 + 719468, day = days % 146097;
    const int year = (day - day / 1460 + day / 36524 - day / 146096) / 365;
    const int month = (5 * (day - 365 * year - year / 4 + year / 100) + 2) / 153;
    years[i] = days / 146097 * 400 + year + (month >= 10);
    months[i] = month < 10 ? month + 3 : month - 9;
    hours[i] = time % 86400 / 3600;
}

// The first pass of grouping sorted keys by their high bits: how many runs end in each tile.
__global__ void count_run_ends(const int64_t* __restrict__ keys, int* counts, int bucket_bits) {
    int ends = 0;
    for (int k = 0; k < 8; ++k) {
        const int i = blockIdx.x * 2048 + k * 256 + threadIdx.x;
        ends += keys[i] >> bucket_bits != keys[i + 1] >> bucket_bits;
    }
    ends = block_sum(ends);
    if (threadIdx.x == 0) counts[blockIdx.x] = ends;
}
