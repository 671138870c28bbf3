// Steps of linear solvers and transforms.
#include "../device_helpers.cuh"

// A block multiplies the entries of 128 rows into shared memory, and then sums each row.
__global__ void csr_stream_product(const int* __restrict__ starts, const int* __restrict__ offsets,
                                   const double* __restrict__ values, const double* __restrict__ x,
                                   double* __restrict__ y) {
    __shared__ double products[1536];
    const int top = blockIdx.x * blockDim.x, first = starts[top], last = starts[top + blockDim.x];
    for (int e = first + threadIdx.x; e < last; e += blockDim.x)
        products[e - first] = values[e] * x[top + offsets[e]];
    __syncthreads();
    const int row = global_x();
    double sum = 0;
    for (int e = starts[row]; e < starts[row + 1]; ++e) sum += products[e - first];
    y[row] = sum;
}

// One level of a sparse triangular solve: its rows need only the `solved` rows before it.
__global__ void triangular_solve_level(const int* starts, const int* lengths, const int* columns,
                                       const double* values, const double* diagonal,
                                       const double* b, double* x, int solved, int rows) {
    const int row = global_x();
    if (row >= rows) return;
    double sum = b[row];
    for (int e = starts[row]; e < starts[row] + lengths[row]; ++e) sum -= values[e] * x[columns[e]];
    x[solved + row] = sum / (1 + diagonal[row]);
}

// A step of Chebyshev smoothing for an anisotropic operator with nine points.
__global__ void chebyshev_nine_point(const double* __restrict__ u, const double* __restrict__ f,
                                     double* __restrict__ direction, double* __restrict__ next,
                                     int pitch, double alpha, double beta) {
    const int i = (global_y() + 1) * pitch + global_x() + 1;
    const double mixed = u[i + pitch + 1] - u[i + pitch - 1] - u[i - pitch + 1] + u[i - pitch - 1];
    const double applied =
        3 * u[i] - u[i - 1] - u[i + 1] - 0.5 * (u[i - pitch] + u[i + pitch]) - 0.1 * mixed;
    const double d = beta * direction[i] + alpha * (f[i] - applied);
    direction[i] = d;
    next[i] = u[i] + d;
}

// The three inner products of a pipelined Krylov step, in one pass.
__global__ void three_dot_products(const double* __restrict__ r, const double* __restrict__ u,
                                   const double* __restrict__ w, double* totals, int n) {
    double sums[3] = {};
    for (int i = global_x(); i < n; i += grid_threads()) {
        sums[0] += r[i] * u[i];
        sums[1] += w[i] * u[i];
        sums[2] += r[i] * r[i];
    }
    for (int k = 0; k < 3; ++k) {
        const double sum = block_sum(sums[k]);
        if (threadIdx.x == 0) atomicAdd(&totals[k], sum);
    }
}

// Gauss-Jordan without pivoting; a block per matrix of 16 x 16, shifted to be dominant.
__global__ void invert_batched_16x16(const float* matrices, float* inverses, float shift) {
    __shared__ float a[16][17];
    const int c = threadIdx.x, r = threadIdx.y, i = blockIdx.x * 256 + r * 16 + c;
    a[r][c] = matrices[i] + (r == c ? shift : 0);
    for (int k = 0; k < 16; ++k) {
        __syncthreads();
        const float scaled = __fdividef(c == k ? 1 : a[k][c], a[k][k]);
        const float v = r == k ? scaled : (c == k ? 0 : a[r][c]) - a[r][k] * scaled;
        __syncthreads();
        a[r][c] = v;
    }
    inverses[i] = a[r][c];
}

// The middle of a four-step FFT: multiplies by the twiddles and transposes.
__global__ void fft_twiddle_transpose(const float2* __restrict__ in, float2* __restrict__ out,
                                      int n) {
    __shared__ float2 tile[32][33];
    const int left = blockIdx.x * 32, top = blockIdx.y * 32, x = left + threadIdx.x;
    const float turn = -2.0f / n / n;
    for (int k = threadIdx.y; k < 32; k += 8) {
        const float2 v = in[(top + k) * n + x];
        float s, c;
        sincospif(turn * (x * (top + k)), &s, &c);
        tile[k][threadIdx.x] = {v.x * c - v.y * s, v.x * s + v.y * c};
    }
    __syncthreads();
    for (int k = threadIdx.y; k < 32; k += 8)
        out[(left + k) * n + top + threadIdx.x] = tile[threadIdx.x][k];
}

// The lower triangle of A times its transpose, a thread per entry.
__global__ void gram_matrix_naive(const double* a, double* gram, int n, int depth) {
    const int column = global_x(), row = global_y();
    if (column > row) return;
    double sum = 0;
    for (int k = 0; k < depth; ++k) sum += a[row * depth + k] * a[column * depth + k];
    gram[row * n + column] = sum;
}

// Applies a Householder reflection to a column-major matrix; a block per column.
__global__ void householder_apply(double* a, const double* v, int n, int step, double tau) {
    double* column = a + size_t(step + blockIdx.x) * n;
    double dot = 0;
    for (int r = step + threadIdx.x; r < n; r += blockDim.x) dot += v[r] * column[r];
    dot = tau * block_sum(dot);
    for (int r = step + threadIdx.x; r < n; r += blockDim.x) column[r] -= dot * v[r];
}
