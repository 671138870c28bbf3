// Each thread makes 64 pseudo-random look-ups in 256 floats kept in constant, global or local
// memory. With mask = -1 every lane has its own indices; with mask = -32 a warp shares them.
__constant__ float in_constant[256];

template <class Look>
__device__ void walk(const unsigned* seeds, float* out, int mask, Look look) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned state = seeds[i & mask];
    float sum = 0;
    for (int r = 0; r < 64; ++r) {
        state = state * 1664525u + 1013904223u;
        sum += look(state >> 24);
    }
    out[i] = sum;
}
__global__ void look_constant(const unsigned* seeds, float* out, int mask) {
    walk(seeds, out, mask, [](unsigned k) { return in_constant[k]; });
}
__global__ void look_global(const unsigned* seeds, const float* __restrict__ table, float* out,
                            int mask) {
    walk(seeds, out, mask, [=](unsigned k) { return __ldg(table + k); });
}
__global__ void look_local(const unsigned* seeds, float* out, int mask) {
    float copy[256];
#pragma unroll
    for (int k = 0; k < 256; ++k) copy[k] = k * 0.75f + 1;
    walk(seeds, out, mask, [&](unsigned k) { return copy[k]; });
}
