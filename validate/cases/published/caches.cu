// One block that keeps a single level of the hierarchy busy.

// Eight loads per pass, which stay in L1. `drift` is 0, but the compiler must load again.
template <typename T>
__global__ void reread(const T* table, T* out, int stride, int pitch, int drift, int passes) {
    const T* own = table + threadIdx.x % 64 * stride + (threadIdx.y % 32 + 1) * pitch;
    T sum = 0;
#pragma unroll 1
    for (int pass = 0; pass < passes; ++pass, own += drift)
        for (int c = 0; c < 32; c += 8) sum += own[c] * own[c + 4];
    out[threadIdx.y * blockDim.x + threadIdx.x] = sum;
}
template __global__ void reread(const float*, float*, int, int, int, int);
template __global__ void reread(const double*, double*, int, int, int, int);

// Visits slots of 64 bytes in a scrambled cycle; `slots` is a power of two. The table holds zeros,
// and merging the last one into the next address makes each load wait for the one before.
__global__ void dependent_loads(const unsigned* table, unsigned* out, unsigned slots, int hops) {
    unsigned slot = 0, loaded = 0;
#pragma unroll 8
    for (int hop = 0; hop < hops; ++hop) {
        const size_t address = reinterpret_cast<size_t>(table + 16 * slot) | loaded;
        loaded = __ldca(reinterpret_cast<const unsigned*>(address));
        slot = (slot * 1664525u + 1013904223u) & (slots - 1);
    }
    *out = loaded;
}
