// Copies and transposes of an n x n matrix, a block per tile of 16 x 16.
#include "../device_helpers.cuh"

__global__ void matrix_copy(const float* in, float* out, int n) {
    out[global_y() * n + global_x()] = in[global_y() * n + global_x()];
}

__global__ void matrix_copy_staged(const float* in, float* out, int n) {
    __shared__ float tile[16][16];
    tile[threadIdx.y][threadIdx.x] = in[global_y() * n + global_x()];
    __syncthreads();
    out[global_y() * n + global_x()] = tile[threadIdx.y][threadIdx.x];
}

__global__ void transpose_direct(const float* in, float* out, int n) {
    out[global_x() * n + global_y()] = in[global_y() * n + global_x()];
}

template <int Pitch>
__device__ void transpose_tile(const float* in, float* out, int n, int column, int row) {
    __shared__ float tile[16][Pitch];
    tile[threadIdx.y][threadIdx.x] = in[(16 * row + threadIdx.y) * n + 16 * column + threadIdx.x];
    __syncthreads();
    out[(16 * column + threadIdx.y) * n + 16 * row + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

__global__ void transpose_staged(const float* in, float* out, int n) {
    transpose_tile<16>(in, out, n, blockIdx.x, blockIdx.y);
}

__global__ void transpose_staged_padded(const float* in, float* out, int n) {
    transpose_tile<17>(in, out, n, blockIdx.x, blockIdx.y);
}

// Neighbouring blocks work along a diagonal.
__global__ void transpose_diagonal(const float* in, float* out, int n) {
    transpose_tile<17>(in, out, n, (blockIdx.x + blockIdx.y) % gridDim.x, blockIdx.x);
}
