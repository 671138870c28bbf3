// Steps of linear solvers and transforms.
#include "../device_helpers.cuh"

// Multiplies by the inverted diagonal blocks of 8 x 8; a thread per row.
__global__ void block_jacobi_apply(const double* inverses, const double* r, double* z) {
    const int row = global_x();
    double sum = 0;
    for (int k = 0; k < 8; ++k) sum += inverses[row * 8 + k] * r[row / 8 * 8 + k];
    z[row] = sum;
}

// Integrates the Lorenz equations for many values of a parameter.
__global__ void runge_kutta_ensemble(const double3* initial, const double* parameters,
                                     double3* result, int steps, double dt) {
    const double rho = 20 + 10 * parameters[global_x()];
    const auto slope = [rho](double3 p) -> double3 {
        return {10 * (p.y - p.x), p.x * (rho - p.z) - p.y, p.x * p.y - 8.0 / 3 * p.z};
    };
    const auto ahead = [](double3 p, double3 k, double h) -> double3 {
        return {p.x + h * k.x, p.y + h * k.y, p.z + h * k.z};
    };
    double3 p = initial[global_x()];
    for (int s = 0; s < steps; ++s) {
        const double3 a = slope(p), b = slope(ahead(p, a, dt / 2)), c = slope(ahead(p, b, dt / 2)),
                      d = slope(ahead(p, c, dt));
        p = ahead(ahead(ahead(p, a, dt / 6), ahead(b, c, 1), dt / 3), d, dt / 6);
    }
    result[global_x()] = p;
}

// Divides the half spectrum of a real field by the squared wave number.
__global__ void poisson_spectral_divide(const float2* source, float2* potential, int n) {
    const int x = global_x(), y = global_y(), z = blockIdx.z;
    if (x > n / 2) return;
    const int ky = min(y, n - y), kz = min(z, n - z), squared = x * x + ky * ky + kz * kz;
    const int i = (z * n + y) * (n / 2 + 1) + x;
    const float scale = squared ? -1.0f / squared : 0;
    potential[i] = {source[i].x * scale, source[i].y * scale};
}

// A dense product taken only at a sparse matrix's entries; eight lanes per entry, 64 features.
__global__ void sampled_dense_product(const int* __restrict__ columns, const float4* __restrict__ a,
                                      const float4* __restrict__ b, float* __restrict__ out,
                                      int per_row) {
    const int entry = global_x() / 8, lane = threadIdx.x % 8, row = entry / per_row,
              column = columns[entry];
    float sum = 0;
    for (int k = 0; k < 2; ++k) {
        const float4 p = a[row * 16 + 8 * k + lane], q = b[column * 16 + 8 * k + lane];
        sum += p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w;
    }
    for (int step = 4; step > 0; step /= 2) sum += __shfl_down_sync(all_lanes, sum, step, 8);
    if (lane == 0) out[entry] = sum;
}

// The weighted gradient in spectral elements of 8 x 8 x 8 nodes; a block per element.
__global__ void spectral_element_gradient(const double* __restrict__ u,
                                          const double* __restrict__ derivative,
                                          const double* __restrict__ metrics,
                                          double* __restrict__ gradient) {
    __shared__ double nodes[8][8][8], d[8][8];
    const int x = threadIdx.x, y = threadIdx.y, z = threadIdx.z, t = (z * 8 + y) * 8 + x;
    nodes[z][y][x] = u[blockIdx.x * 512 + t];
    if (z == 0) d[y][x] = derivative[t];
    __syncthreads();
    double sums[3] = {};
    for (int k = 0; k < 8; ++k) {
        sums[0] += d[x][k] * nodes[z][y][k];
        sums[1] += d[y][k] * nodes[z][k][x];
        sums[2] += d[z][k] * nodes[k][y][x];
    }
    for (int k = 0; k < 3; ++k) {
        const int i = (blockIdx.x * 3 + k) * 512 + t;
        gradient[i] = metrics[i] * sums[k];
    }
}

// Only the upper band of a symmetric matrix is stored, so each entry also adds to another row.
__global__ void symmetric_sparse_product(const int* starts, const int* offsets,
                                         const double* values, const double* diagonal,
                                         const double* x, double* y, int n) {
    const int row = global_x();
    if (row >= n) return;
    const double own = x[row];
    double sum = diagonal[row] * own;
    for (int e = starts[row]; e < starts[row + 1]; ++e) {
        const int column = row + 1 + offsets[e];
        sum += values[e] * x[column];
        atomicAdd(&y[column], values[e] * own);
    }
    atomicAdd(&y[row], sum);
}

// A warp solves each unit lower triangle of 32 x 32, stored by columns.
__global__ void forward_substitute_warps(const double* __restrict__ factors,
                                         const double* __restrict__ b, double* __restrict__ x) {
    const int lane = threadIdx.x % 32;
    const double* l = factors + global_x() / 32 * 1024;
    double v = b[global_x()];
    for (int k = 0; k < 31; ++k) {
        const double known = __shfl_sync(all_lanes, v, k);
        if (lane > k) v -= l[k * 32 + lane] * known;
    }
    x[global_x()] = v;
}

// BiCGSTAB's new search direction, with its scalars left on the device by earlier kernels.
__global__ void bicgstab_direction(const float* r, const float* v, float* p, const float* scalars,
                                   int n) {
    const int i = global_x();
    if (i < n) p[i] = r[i] + scalars[0] * (p[i] - scalars[1] * v[i]);
}
