// Steps of linear solvers and transforms.
#include "../device_helpers.cuh"

// Both colours share one array, with a shell of boundary cells.
__global__ void red_black_sor_3d(double* u, const double* f, int pitch, int colour, double omega) {
    const int y = global_y() + 1, z = blockIdx.z + 1, x = 2 * global_x() + 1 + (y + z + colour) % 2;
    const int plane = pitch * pitch, i = z * plane + y * pitch + x;
    const double around =
        u[i - 1] + u[i + 1] + u[i - pitch] + u[i + pitch] + u[i - plane] + u[i + plane];
    u[i] += omega * ((around - f[i]) / 6 - u[i]);
}

__global__ void ell_ragged_rows(const int* columns, const float* values, const int* lengths,
                                const float* x, float* y, int rows) {
    const int row = global_x();
    if (row >= rows) return;
    float sum = 0;
    for (int k = 0; k < lengths[row]; ++k)
        sum += values[k * rows + row] * x[columns[k * rows + row]];
    y[row] = sum;
}

// Parallel cyclic reduction: a block per system of 256 unknowns.
__global__ void cyclic_reduction_shared(const float* lower, const float* diagonal,
                                        const float* upper, const float* rhs, float* x) {
    __shared__ float a[256], b[256], c[256], d[256];
    const int t = threadIdx.x, i = global_x();
    a[t] = t > 0 ? lower[i] : 0;
    b[t] = 4 + diagonal[i];
    c[t] = t < 255 ? upper[i] : 0;
    d[t] = rhs[i];
    for (int step = 1; step < 256; step *= 2) {
        __syncthreads();
        const int l = max(t - step, 0), r = min(t + step, 255);
        const float p = __fdividef(a[t], b[l]), q = __fdividef(c[t], b[r]);
        const float4 row = {-a[l] * p, b[t] - c[l] * p - a[r] * q, -c[r] * q,
                            d[t] - d[l] * p - d[r] * q};
        __syncthreads();
        a[t] = row.x;
        b[t] = row.y;
        c[t] = row.z;
        d[t] = row.w;
    }
    x[i] = d[t] / b[t];
}

// A thread per coarse cell corrects four fine points.
__global__ void multigrid_prolong_2d(const double* coarse, double* fine, int n) {
    const int x = global_x(), y = global_y();
    const double* c = coarse + y * (n + 1) + x;
    double* f = fine + 4 * y * n + 2 * x;
    f[0] += c[0];
    f[1] += 0.5 * (c[0] + c[1]);
    f[2 * n] += 0.5 * (c[0] + c[n + 1]);
    f[2 * n + 1] += 0.25 * (c[0] + c[1] + c[n + 1] + c[n + 2]);
}

// A block per transform of 512 points.
__global__ void fft_512_shared(const float2* __restrict__ in, const float2* __restrict__ twiddles,
                               float2* __restrict__ out) {
    __shared__ float2 data[512];
    const int t = threadIdx.x;
    for (int i = t; i < 512; i += 256) data[__brev(i) >> 23] = in[blockIdx.x * 512 + i];
    for (int span = 1; span < 512; span *= 2) {
        __syncthreads();
        const int k = t & (span - 1), i = 2 * t - k;
        const float2 w = twiddles[k * (256 / span)], a = data[i], b = data[i + span];
        const float2 p = {b.x * w.x - b.y * w.y, b.x * w.y + b.y * w.x};
        data[i] = {a.x + p.x, a.y + p.y};
        data[i + span] = {a.x - p.x, a.y - p.y};
    }
    __syncthreads();
    for (int i = t; i < 512; i += 256) out[blockIdx.x * 512 + i] = data[i];
}

__global__ void coo_unsorted_atomic(const int* rows, const int* columns, const double* values,
                                    const double* x, double* y) {
    const int i = global_x();
    atomicAdd(&y[rows[i]], values[i] * x[columns[i]]);
}

// The product with the transpose; blockIdx.y takes a slice of the rows.
__global__ void dgemv_transposed_split(const double* a, const double* x, double* y, int columns,
                                       int slice) {
    double sum = 0;
    for (int r = blockIdx.y * slice; r < (blockIdx.y + 1) * slice; ++r)
        sum += a[size_t(r) * columns + global_x()] * x[r];
    atomicAdd(&y[global_x()], sum);
}
