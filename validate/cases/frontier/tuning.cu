// Kernels with tuning parameters. SPACE picks one; the other macros come from the case files.
#if SPACE == 1
extern "C" __global__ void __launch_bounds__(BM* BN / (TM * TN))
    sgemm(const float* a, const float* b, float* c, int n) {
    __shared__ float left[BK][BM + PAD], right[BK][BN];
    constexpr int threads = BM * BN / (TM * TN);
    int x = threadIdx.x % (BN / TN) * TN, y = threadIdx.x / (BN / TN) * TM;
    float sum[TM][TN] = {};
    for (int start = 0; start < n; start += BK) {
        for (int i = threadIdx.x; i < BM * BK; i += threads)
            left[i % BK][i / BK] = a[(blockIdx.y * BM + i / BK) * n + start + i % BK];
        for (int i = threadIdx.x; i < BN * BK; i += threads)
            right[i / BN][i % BN] = b[(start + i / BN) * n + blockIdx.x * BN + i % BN];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < BK; ++k)
#pragma unroll
            for (int i = 0; i < TM; ++i)
#pragma unroll
                for (int j = 0; j < TN; ++j) sum[i][j] += left[k][y + i] * right[k][x + j];
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < TM; ++i)
#pragma unroll
        for (int j = 0; j < TN; ++j)
            c[(blockIdx.y * BM + y + i) * n + blockIdx.x * BN + x + j] = sum[i][j];
}
#elif SPACE == 2
extern "C" __global__ void star13(const float* __restrict__ in, float* __restrict__ out, int n) {
    int row = n + 4, plane = row * row;
    int at = (blockIdx.z * DEPTH + 2) * plane + (blockIdx.y * blockDim.y + threadIdx.y + 2) * row +
             blockIdx.x * blockDim.x + threadIdx.x + 2;
    float a = in[at - 2 * plane], b = in[at - plane], c = in[at], d = in[at + plane];
    constexpr int unroll = UNROLL;
#pragma unroll unroll
    for (int z = 0; z < DEPTH; ++z, at += plane) {
        float e = in[at + 2 * plane];
        out[at] = 0.4f * c +
                  0.08f * (b + d + in[at - 1] + in[at + 1] + in[at - row] + in[at + row]) +
                  0.02f * (a + e + in[at - 2] + in[at + 2] + in[at - 2 * row] + in[at + 2 * row]);
        a = b, b = c, c = d, d = e;
    }
}
#elif SPACE == 3
__constant__ float taps[7][7];

extern "C" __global__ void __launch_bounds__(BX* BY)
    filter7(const float* __restrict__ in, float* __restrict__ out, int n) {
    int left = blockIdx.x * BX * TX, top = blockIdx.y * BY * TY;
#if STAGED
    __shared__ float tile[BY * TY + 6][BX * TX + 6];
    for (int y = threadIdx.y; y < BY * TY + 6; y += BY)
        for (int x = threadIdx.x; x < BX * TX + 6; x += BX)
            tile[y][x] = in[(top + y) * (n + 6) + left + x];
    __syncthreads();
    auto pixel = [&](int y, int x) { return tile[y][x]; };
#else
    auto pixel = [&](int y, int x) { return in[(top + y) * (n + 6) + left + x]; };
#endif
#pragma unroll
    for (int p = 0; p < TX * TY; ++p) {
        int y = threadIdx.y * TY + p / TX, x = threadIdx.x * TX + p % TX;
        float sum = 0;
#pragma unroll
        for (int t = 0; t < 49; ++t) sum += taps[t / 7][t % 7] * pixel(y + t / 7, x + t % 7);
        out[(top + y) * n + left + x] = sum;
    }
}
#endif
