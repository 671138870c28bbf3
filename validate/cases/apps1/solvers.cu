// Steps of linear solvers and transforms.
#include <cooperative_groups.h>

#include "../device_helpers.cuh"

namespace cg = cooperative_groups;

// The grid has a ring of boundary cells.
__global__ void jacobi_with_norm(const double* u, const double* f, double* next, double* norm,
                                 int pitch) {
    const int i = (blockIdx.y + 1) * pitch + global_x() + 1;
    const double value = 0.25 * (u[i - 1] + u[i + 1] + u[i - pitch] + u[i + pitch] - f[i]);
    const double change = value - u[i];
    next[i] = value;
    const double squares = block_sum(change * change);
    if (threadIdx.x == 0) atomicAdd(norm, squares);
}

// Eight lanes per row; columns are stored as offsets into a band.
__global__ void csr_banded_subwarp(const int* __restrict__ starts, const int* __restrict__ offsets,
                                   const double* __restrict__ values, const double* __restrict__ x,
                                   double* __restrict__ y) {
    const auto team = cg::tiled_partition<8>(cg::this_thread_block());
    const int row = global_x() / 8;
    double sum = 0;
    for (int j = starts[row] + team.thread_rank(); j < starts[row + 1]; j += 8)
        sum += values[j] * x[row + offsets[j]];
    for (int step = 4; step > 0; step /= 2) sum += team.shfl_down(sum, step);
    if (team.thread_rank() == 0) y[row] = sum;
}

// A thread per tridiagonal system; the systems are interleaved.
__global__ void thomas_interleaved(const float* lower, const float* diagonal, const float* upper,
                                   const float* rhs, float* scratch, float* x, int systems, int n) {
    const int s = global_x();
    float c = 0, d = 0;
    for (int k = 0; k < n; ++k) {
        const int i = k * systems + s;
        const float pivot = 1 / (4 + diagonal[i] - lower[i] * c);
        d = (rhs[i] - lower[i] * d) * pivot;
        c = upper[i] * pivot;
        scratch[i] = c;
        x[i] = d;
    }
    for (int k = n - 2; k >= 0; --k) {
        const int i = k * systems + s;
        x[i] = d = x[i] - scratch[i] * d;
    }
}

__global__ void cg_update_fused(double* x, double* r, const double* p, const double* ap,
                                double* partial, double alpha, int n) {
    double squares = 0;
    for (int i = global_x(); i < n; i += grid_threads()) {
        x[i] += alpha * p[i];
        const double residual = r[i] - alpha * ap[i];
        r[i] = residual;
        squares += residual * residual;
    }
    squares = block_sum(squares);
    if (threadIdx.x == 0) partial[blockIdx.x] = squares;
}

// One out-of-place Stockham pass; span is the length transformed so far.
__global__ void fft_stockham_radix2(const float2* in, float2* out, int half_length, int span) {
    const int i = global_x(), k = i & (span - 1);
    const float2 a = in[i], b = in[i + half_length];
    float s, c;
    __sincosf(-3.14159265f * k / span, &s, &c);
    const float2 t = make_float2(b.x * c - b.y * s, b.x * s + b.y * c);
    out[2 * i - k] = make_float2(a.x + t.x, a.y + t.y);
    out[2 * i - k + span] = make_float2(a.x - t.x, a.y - t.y);
}

// Full weighting of 27 fine points.
__global__ void multigrid_restrict_3d(const float* __restrict__ fine, float* __restrict__ coarse,
                                      int n) {
    const int x = global_x(), y = global_y(), z = global_z(), pitch = 2 * n + 1;
    float sum = 0;
    for (int k = 0; k < 3; ++k)
        for (int j = 0; j < 3; ++j)
            for (int i = 0; i < 3; ++i)
                sum += (1 + i % 2) * (1 + j % 2) * (1 + k % 2) *
                       fine[((2 * z + k) * pitch + 2 * y + j) * pitch + 2 * x + i];
    coarse[(z * n + y) * n + x] = sum / 64;
}

__global__ void dot_shared_tree(const float* a, const float* b, float* result) {
    __shared__ float sums[256];
    sums[threadIdx.x] = a[global_x()] * b[global_x()];
    __syncthreads();
    for (int step = blockDim.x / 2; step > 0; step /= 2) {
        if (threadIdx.x < step) sums[threadIdx.x] += sums[threadIdx.x + step];
        __syncthreads();
    }
    if (threadIdx.x == 0) atomicAdd(result, sums[0]);
}
