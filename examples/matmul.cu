// A product of n x n matrices through shared tiles; n is a multiple of TILE.
#ifndef TILE
#define TILE 16
#endif

__global__ void multiply(const float* a, const float* b, float* c, int n) {
    __shared__ float rows[TILE][TILE], columns[TILE][TILE];
    const int x = threadIdx.x, y = threadIdx.y;
    const int column = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        rows[y][x] = a[row * n + start + x];
        columns[y][x] = b[(start + y) * n + column];
        __syncthreads();
        for (int k = 0; k < TILE; ++k) sum += rows[y][k] * columns[k][x];
        __syncthreads();
    }
    c[row * n + column] = sum;
}
