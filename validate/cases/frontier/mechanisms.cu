// One mechanism a kernel: spills, address translation, the constant cache, cache hints, contention.
__device__ size_t thread() { return size_t(blockIdx.x) * blockDim.x + threadIdx.x; }

__device__ unsigned long long mix(unsigned long long h) {
    h = (h ^ h >> 30) * 0xBF58476D1CE4E5B9ull;
    h = (h ^ h >> 27) * 0x94D049BB133111EBull;
    return h ^ h >> 31;
}

// 64 live values under a register budget of 65536 / (256 x BLOCKS).
template <int BLOCKS>
__global__ void __launch_bounds__(256, BLOCKS)
    spill(const float* in, float* out, int n, int rounds) {
    float v[64];
#pragma unroll
    for (int k = 0; k < 64; ++k) v[k] = in[size_t(k) * n + thread()];
#pragma unroll 1
    for (int r = 0; r < rounds; ++r)
#pragma unroll
        for (int k = 0; k < 64; ++k) v[k] = v[k] * 0.5f + v[(k + 17) % 64];
#pragma unroll
    for (int k = 0; k < 64; ++k) out[size_t(k) * n + thread()] = v[k];
}
template __global__ void spill<2>(const float*, float*, int, int);
template __global__ void spill<4>(const float*, float*, int, int);
template __global__ void spill<6>(const float*, float*, int, int);
template __global__ void spill<8>(const float*, float*, int, int);

// Each group of `together` lanes reads neighbouring words at a random place.
__global__ void far_gather(const float* table, float* out, unsigned long long mask, int together) {
    out[thread()] = table[(mix(thread() / together + 1) * together & mask) + thread() % together];
}

__global__ void column_sum(const float* in, float* out, int pitch, int rows) {
    float sum = 0;
    for (int r = threadIdx.y; r < rows; r += blockDim.y)
        sum += in[(size_t(blockIdx.x) * rows + r) * pitch + threadIdx.x];
    out[(blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x] = sum;
}

__constant__ float weights[16384];

__global__ void constant_walk(float* out, int mask, int lane_step, int warp_step) {
    float sum = 0;
    int at = threadIdx.x % 32 * lane_step + int(thread() / 32) * warp_step;
    for (int k = 0; k < 64; ++k) sum += weights[(at + k * 16) & mask];
    out[thread()] = sum;
}

enum Hint { plain, streaming, no_allocate, fetch_128, fetch_256 };

template <int HINT>
__device__ float load(const float* p) {
    float v;
    if (HINT == plain) v = *p;
    if (HINT == streaming) v = __ldcs(p);
    if (HINT == no_allocate) asm("ld.global.nc.L1::no_allocate.f32 %0, [%1];" : "=f"(v) : "l"(p));
    if (HINT == fetch_128) asm("ld.global.L2::128B.f32 %0, [%1];" : "=f"(v) : "l"(p));
    if (HINT == fetch_256) asm("ld.global.L2::256B.f32 %0, [%1];" : "=f"(v) : "l"(p));
    return v;
}

// A stream competes with a table for the caches.
template <int HINT>
__global__ void stream_and_table(const float* stream, const float* table, float* out,
                                 unsigned words, int rounds) {
    float sum = 0;
    for (size_t r = 0, i = thread(); r < rounds; ++r, i += size_t(gridDim.x) * blockDim.x)
        sum += load<HINT>(stream + i) * table[__umulhi(mix(i / 8 + 1), words / 8) * 8 + i % 8];
    out[thread()] = sum;
}
template __global__ void stream_and_table<plain>(const float*, const float*, float*, unsigned, int);
template __global__ void stream_and_table<streaming>(const float*, const float*, float*, unsigned,
                                                     int);
template __global__ void stream_and_table<no_allocate>(const float*, const float*, float*, unsigned,
                                                       int);

template <int HINT>
__global__ void sparse_read(const float* in, float* out, int stride) {
    out[thread()] = load<HINT>(in + thread() * stride);
}
template __global__ void sparse_read<plain>(const float*, float*, int);
template __global__ void sparse_read<fetch_128>(const float*, float*, int);
template __global__ void sparse_read<fetch_256>(const float*, float*, int);

// Too few loads in flight, unless a prefetch runs `ahead` of them.
__global__ void prefetched_sum(const float* in, float* out, int rounds, int ahead) {
    float sum = 0;
    size_t step = size_t(gridDim.x) * blockDim.x;
#pragma unroll 1
    for (int r = 0; r < rounds; ++r) {
        if (ahead && r + ahead < rounds)
            asm volatile("prefetch.global.L2 [%0];" ::"l"(in + (r + ahead) * step + thread()));
        sum += in[r * step + thread()];
    }
    out[thread()] = sum;
}

__global__ void shared_float_bins(const int* keys, float* out, int rounds) {
    __shared__ float bins[1024];
    for (int b = threadIdx.x; b < 1024; b += blockDim.x) bins[b] = 0;
    __syncthreads();
    for (int r = 0; r < rounds; ++r)
        atomicAdd(bins + keys[size_t(r) * gridDim.x * blockDim.x + thread()], 1.5f);
    __syncthreads();
    out[thread()] = bins[threadIdx.x];
}

// Lanes make different numbers of iterations of a loop that the compiler unrolls.
__global__ void ragged_rows(const int* lengths, const float* in, float* out, int n) {
    float sum = 0;
    for (int k = 0; k < lengths[thread()]; ++k) sum += in[size_t(k) * n + thread()];
    out[thread()] = sum;
}

// Each thread updates `words` neighbouring words of its own, in place.
__global__ void update_records(float* data, int words) {
    for (int k = 0; k < words; ++k)
        data[thread() * words + k] = data[thread() * words + k] * 0.5f + 1;
}
