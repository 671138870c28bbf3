// Compare-and-swap loops, launches of one wave, hot atomics and blocks that wait, each with
// controls. All are safe to launch again on the same buffers.

// 1. Scattered read-modify-write by compare-and-swap, and the controls that take it apart.
__global__ void cas_scatter(const unsigned* slot, unsigned* table, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned* p = table + slot[i];
    unsigned seen = *p;
    for (;;) {
        unsigned found = atomicCAS(p, seen, seen * 3u + 1u);
        if (found == seen) break;
        seen = found;
    }
}

// One CAS, with no load before it and no retry. `never` keeps the result alive.
__global__ void cas_blind(const unsigned* slot, unsigned* table, int n, unsigned never) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    if (atomicCAS(table + slot[i], 0u, 1u) == never) table[0] = 0;
}

__global__ void add_and_keep(const unsigned* slot, unsigned* table, int n, unsigned never) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    if (atomicAdd(table + slot[i], 1u) == never) table[0] = 0;
}

__global__ void add_only(const unsigned* slot, unsigned* table, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(table + slot[i], 1u);
}

// Reads table[slot + offset], then adds to table[slot]. With offset 0 the atomics hit what is read.
__global__ void load_then_add(const unsigned* slot, unsigned* table, int n, int offset) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned s = slot[i];
    atomicAdd(table + s, (table[s + offset] & 1u) + 1u);
}

// 2. A warp per row, in three passes: read from DRAM, compute from L1, write. PASSES is a bit mask.
template <int PASSES>
__global__ void row_passes(const float* in, float* out, int width, float never) {
    int lane = threadIdx.x % 32;
    size_t start = size_t((blockIdx.x * blockDim.x + threadIdx.x) / 32) * width;
    const float* row = in + start;
    float low = 1, norm = 1;
    if (PASSES & 1) {
#pragma unroll 4
        for (int c = lane; c < width; c += 32) low = fminf(low, row[c]);
        for (int d = 1; d < 32; d *= 2) low = fminf(low, __shfl_xor_sync(~0u, low, d));
    }
    if (PASSES & 2) {
#pragma unroll 4
        for (int c = lane; c < width; c += 32) norm += expf(low - row[c]);
        for (int d = 1; d < 32; d *= 2) norm += __shfl_xor_sync(~0u, norm, d);
    }
    if (PASSES & 4) {
#pragma unroll 1
        for (int c = lane; c < width; c += 32) out[start + c] = expf(low - row[c]) / norm;
    } else if (low + norm == never) {
        out[start] = 0;
    }
}
template __global__ void row_passes<7>(const float*, float*, int, float);
template __global__ void row_passes<1>(const float*, float*, int, float);

// 3. Every block adds a whole small table to one global table, with coalesced atomics.
__global__ void flush_table(unsigned* table, int size, unsigned amount) {
    for (int b = threadIdx.x; b < size; b += blockDim.x) atomicAdd(table + b, amount);
}

// 4. Each thread loads four pairs, then only computes. In one wave nothing overlaps the two.
__global__ void load_then_mix(const uint2* in, unsigned* out, int turns, unsigned never) {
    const uint2* tile = in + size_t(blockIdx.x) * blockDim.x * 4 + threadIdx.x;
    uint2 a = tile[0], b = tile[blockDim.x], c = tile[2 * blockDim.x], d = tile[3 * blockDim.x];
    unsigned x = a.x ^ b.y ^ c.x ^ d.y, y = a.y + b.x + c.y + d.x;
#pragma unroll 8
    for (int t = 0; t < turns; ++t) {
        x = x * 2654435761u + y;
        y ^= x;
    }
    if (y == never && x == never) out[0] = x;
}

// 5. One wave of big tiles: load, count in shared memory, wait for earlier tiles' counts, store.
// Tickets order the blocks, and number the launches, so that old flags are never taken for new.
constexpr int items = 24, threads = 384, bins = 256;
__global__ void __launch_bounds__(threads)
    tiles_look_back(const unsigned* in, unsigned* out, unsigned* flags, unsigned* tickets,
                    int waits) {
    __shared__ unsigned counts[bins], staged[items * threads], ticket;
    if (threadIdx.x == 0) ticket = atomicAdd(tickets, 1u);
    if (threadIdx.x < bins) counts[threadIdx.x] = 0;
    __syncthreads();
    const unsigned tile = ticket % gridDim.x, round = (ticket / gridDim.x + 1) & 0x3ff;
    const size_t base = size_t(tile) * items * threads + threadIdx.x;
    unsigned key[items];
#pragma unroll
    for (int k = 0; k < items; ++k) key[k] = in[base + k * threads];
#pragma unroll
    for (int k = 0; k < items; ++k) atomicAdd(&counts[key[k] % bins], 1u);
    __syncthreads();
    volatile unsigned* column = flags + threadIdx.x;  // round:10, is_total:1, count:21
    if (threadIdx.x < bins) column[tile * bins] = round << 22 | counts[threadIdx.x];
#pragma unroll
    for (int k = 0; k < items; ++k) staged[key[k] / bins % (items * threads)] = key[k];
    if (threadIdx.x < bins) {
        unsigned sum = counts[threadIdx.x];
        int tries = 100000;  // so that it can never hang
        for (int t = int(tile) - 1; waits && t >= 0 && tries > 0; --tries) {
            unsigned flag = column[t * bins];
            if (flag >> 22 != round) continue;
            sum += flag & 0x1fffff;
            t = flag >> 21 & 1 ? -1 : t - 1;
        }
        column[tile * bins] = round << 22 | 1u << 21 | (sum & 0x1fffff);
        counts[threadIdx.x] = sum;
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < items; ++k)
        out[base + k * threads] = staged[k * threads + threadIdx.x] + counts[key[k] % bins];
}

// 6. One wave again: the first place where a pair's key falls, by shuffles and one barrier.
__global__ void first_fall(const uint2* in, unsigned long long* out) {
    __shared__ unsigned long long of_warp[8];
    const size_t base = size_t(blockIdx.x) * 1024 + threadIdx.x;
    unsigned long long best = ~0ull;
#pragma unroll
    for (int k = 0; k < 4; ++k) {
        const size_t i = base + k * 256;
        const unsigned long long rank = (unsigned long long)(in[i + 1].x >= in[i].x) << 62 | i;
        best = min(best, rank);
    }
    for (int d = 16; d > 0; d /= 2) {
        unsigned long long other = __shfl_down_sync(~0u, best, d);
        other += __shfl_down_sync(~0u, unsigned(best >> 62), d);
        best = min(best, other);
    }
    if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = best;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int w = 1; w < 8; ++w) best = min(best, of_warp[w]);
        out[blockIdx.x] = best;
    }
}
