// One fault each, for the patterns that the measured corpus has no kernel for.

constexpr int TILE = 16;

__global__ void small_tile(const float* in, float* out) {
    __shared__ float tile[TILE][TILE];
    const int i = (blockIdx.x * TILE + threadIdx.y) * TILE + threadIdx.x;
    tile[threadIdx.y][threadIdx.x] = in[i];
    __syncthreads();
    out[i] = tile[threadIdx.x][threadIdx.y];
}

__global__ void strided_tree(const float* in, float* out) {
    __shared__ float sums[256];
    sums[threadIdx.x] = in[blockIdx.x * 256 + threadIdx.x];
    for (int gap = 1; gap < 256; gap *= 2) {
        __syncthreads();
        const int at = 2 * gap * threadIdx.x;
        if (at < 256) sums[at] += sums[at + gap];
    }
    if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
}

__constant__ float weights[64];

__global__ void lookup(float* out) {
    out[blockIdx.x * blockDim.x + threadIdx.x] = weights[threadIdx.x % 64];
}

__global__ void sum_to_one(const float* in, float* total) {
    atomicAdd(total, in[blockIdx.x * blockDim.x + threadIdx.x]);
}

__global__ void sum_in_block(const float* in, float* out) {
    __shared__ float total;
    if (threadIdx.x == 0) total = 0;
    __syncthreads();
    atomicAdd(&total, in[blockIdx.x * blockDim.x + threadIdx.x]);
    __syncthreads();
    if (threadIdx.x == 0) out[blockIdx.x] = total;
}

struct Particle { float x, y, z, mass; };

__global__ void one_field(const Particle* particles, float* out) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = particles[i].mass;
}

__global__ void row_sums(const float* in, float* out) {
    __shared__ float rows[32][32];
    const int i = threadIdx.y * 32 + threadIdx.x;
    rows[threadIdx.y][threadIdx.x] = in[i];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 32; k++) sum += rows[threadIdx.x][k];
    out[i] = sum;
}

__global__ void chase(const int* next, int* out) {
    int at = threadIdx.x;
#pragma unroll 1
    for (int k = 0; k < 256; ++k) at += 32 + next[at];
    out[threadIdx.x] = at;
}
