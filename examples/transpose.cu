// Three ways to transpose an n x n matrix, one element per thread.
__global__ void naive(const float* in, float* out, int n) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < n && y < n)
        out[x * n + y] = in[y * n + x];
}

// Each block of 32 x 32 threads reads rows into a tile, and writes the tile's columns as rows.
template <int Pitch>
__device__ void through_tile(const float* in, float* out, int n) {
    __shared__ float tile[32][Pitch];
    const int left = blockIdx.x * 32, top = blockIdx.y * 32;
    const int x = threadIdx.x, y = threadIdx.y;
    if (left + x < n && top + y < n) tile[y][x] = in[(top + y) * n + left + x];
    __syncthreads();
    if (top + x < n && left + y < n) out[(left + y) * n + top + x] = tile[x][y];
}

__global__ void tiled(const float* in, float* out, int n) { through_tile<32>(in, out, n); }
__global__ void padded(const float* in, float* out, int n) { through_tile<33>(in, out, n); }
