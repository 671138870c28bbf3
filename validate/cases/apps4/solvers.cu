// Steps of linear solvers and transforms.
#include "../device_helpers.cuh"

// Variable coefficients; each thread walks along z.
__global__ void diffusion_3d_columns(const double* u, const double* conductivity, double* next,
                                     int pitch, int nz, double dt) {
    const int plane = pitch * pitch, steps[6] = {-1, 1, -pitch, pitch, -plane, plane};
    for (int z = 1; z <= nz; ++z) {
        const int i = z * plane + (global_y() + 1) * pitch + global_x() + 1;
        double flux = 0;
        for (const int s : steps)
            flux += (conductivity[i] + conductivity[i + s]) * (u[i + s] - u[i]);
        next[i] = u[i] + 0.5 * dt * flux;
    }
}

// Slices of 32 rows, each with its own width; columns are offsets into a band.
__global__ void sliced_ell_product(const int* __restrict__ starts, const int* __restrict__ widths,
                                   const int* __restrict__ offsets,
                                   const double* __restrict__ values, const double* __restrict__ x,
                                   double* __restrict__ y) {
    const int row = global_x(), first = starts[row / 32] + row % 32, width = widths[row / 32];
    double sum = 0;
    for (int k = 0; k < width; ++k)
        sum += __ldcs(values + first + 32 * k) * x[row + __ldcs(offsets + first + 32 * k)];
    y[row] = sum;
}

// A thread per matrix of 6 x 6, shifted to be positive definite.
__global__ void cholesky_batched_6x6(const float* matrices, float* factors, float shift) {
    const size_t first = size_t(global_x()) * 36;
    float l[6][6];
#pragma unroll
    for (int r = 0; r < 6; ++r)
#pragma unroll
        for (int c = 0; c <= r; ++c) {
            float sum = matrices[first + r * 6 + c];
            for (int k = 0; k < c; ++k) sum -= l[r][k] * l[c][k];
            factors[first + r * 6 + c] = l[r][c] = r == c ? sqrtf(sum + shift) : sum / l[c][c];
        }
}

// Applies the stiffness of bilinear elements without assembling a matrix.
__global__ void finite_element_apply(const double* stiffness, const double* u, double* result,
                                     int n) {
    const int corner = global_y() * (n + 1) + global_x();
    const int nodes[4] = {corner, corner + 1, corner + n + 2, corner + n + 1};
    const double k = stiffness[global_y() * n + global_x()] * (1.0 / 6);
    double v[4];
    for (int a = 0; a < 4; ++a) v[a] = u[nodes[a]];
    for (int a = 0; a < 4; ++a)
        atomicAdd(&result[nodes[a]],
                  k * (4 * v[a] - v[(a + 1) % 4] - 2 * v[(a + 2) % 4] - v[(a + 3) % 4]));
}

__global__ void fft_bit_reversal(const float2* in, float2* out, int bits) {
    out[__brev(global_x()) >> (32 - bits)] = in[global_x()];
}

// Removes from w its projections on the Krylov basis.
__global__ void gmres_orthogonalise(const double* basis, const double* projections, double* w,
                                    int vectors, int n) {
    const int i = global_x();
    if (i >= n) return;
    for (int v = 0; v < vectors; ++v) w[i] -= projections[v] * basis[size_t(v) * n + i];
}

// The coarsest grid fits one block, which smooths it many times.
__global__ void multigrid_coarse_solve(const double* f, double* u, int sweeps) {
    __shared__ double grid[34][34];
    const int x = threadIdx.x + 1, y = threadIdx.y + 1, i = threadIdx.y * 32 + threadIdx.x;
    for (int k = i; k < 34 * 34; k += 1024) grid[k / 34][k % 34] = 0;
    const double source = f[i];
    for (int pass = 0; pass < 2 * sweeps; ++pass) {
        __syncthreads();
        if ((x + y + pass) % 2)
            grid[y][x] =
                0.25 * (grid[y][x - 1] + grid[y][x + 1] + grid[y - 1][x] + grid[y + 1][x] - source);
    }
    u[i] = grid[y][x];
}
