// Updates of regular lattices: fluids, spins, fields.
#include "../device_helpers.cuh"

// Density and velocity from 27 populations stored cell by cell.
__global__ void lbm_d3q27_moments_aos(const double* f, double* density, double* velocity) {
    const size_t cell = global_x();
    double sum = 0, momentum[3] = {};
#pragma unroll
    for (int q = 0; q < 27; ++q) {
        const double v = f[cell * 27 + q];
        sum += v;
        momentum[0] += (q % 3 - 1) * v;
        momentum[1] += (q / 3 % 3 - 1) * v;
        momentum[2] += (q / 9 - 1) * v;
    }
    density[cell] = sum;
    for (int d = 0; d < 3; ++d) velocity[cell * 3 + d] = momentum[d] / sum;
}

// One colour of an eight-state Potts model, with a generator per thread kept in memory.
__global__ void potts_metropolis(int* spins, unsigned* generators, int n, float beta) {
    const int y = global_y(), x = 2 * global_x() + y % 2, m = n - 1;
    unsigned state = generators[y * (n / 2) + global_x()];
    const int own = spins[y * n + x], proposal = int(8 * next_uniform(state)) % 8;
    const int around[4] = {spins[y * n + ((x - 1) & m)], spins[y * n + ((x + 1) & m)],
                           spins[((y - 1) & m) * n + x], spins[((y + 1) & m) * n + x]};
    int cost = 0;
    for (const int s : around) cost += (s == own) - (s == proposal);
    if (cost <= 0 || next_uniform(state) < expf(-beta * cost)) spins[y * n + x] = proposal;
    generators[y * (n / 2) + global_x()] = state;
}

__device__ float4 su2_product(float4 a, float4 b) {
    return {a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
            a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
            a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
            a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

// The four links of a site lie together, as quaternions.
__global__ void su2_plaquette(const float4* __restrict__ links, float* total, int n) {
    const int site = global_x();
    int ahead[4];
    for (int mu = 0, step = 1; mu < 4; ++mu, step *= n)
        ahead[mu] = site / step % n == n - 1 ? site - (n - 1) * step : site + step;
    float sum = 0;
    for (int mu = 0; mu < 4; ++mu)
        for (int nu = 0; nu < mu; ++nu) {
            const float4 a = su2_product(links[4 * site + mu], links[4 * ahead[mu] + nu]);
            const float4 b = su2_product(links[4 * site + nu], links[4 * ahead[nu] + mu]);
            sum += a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
        }
    sum = block_sum(sum);
    if (threadIdx.x == 0) atomicAdd(total, sum);
}

// Fourth-order differences on a staggered grid.
__global__ void elastic_stress_2d(const float* vx, const float* vz, const float* lambda,
                                  const float* mu, float* sxx, float* szz, float* sxz, int nx,
                                  int nz) {
    const int x = global_x(), z = global_y(), i = z * nx + x;
    if (x < 2 || z < 2 || x >= nx - 2 || z >= nz - 2) return;
    const auto slope = [](const float* p, int step) {
        return 1.125f * (p[0] - p[-step]) - 0.041667f * (p[step] - p[-2 * step]);
    };
    const float stretch_x = slope(vx + i, 1), stretch_z = slope(vz + i, nx);
    sxx[i] += lambda[i] * (stretch_x + stretch_z) + 2 * mu[i] * stretch_x;
    szz[i] += lambda[i] * (stretch_x + stretch_z) + 2 * mu[i] * stretch_z;
    sxz[i] += mu[i] * (slope(vx + i + nx, nx) + slope(vz + i + 1, 1));
}

// The momentum step of hybrid Monte Carlo, in four periodic dimensions.
__global__ void scalar_field_force(const double* __restrict__ phi, double* __restrict__ momentum,
                                   int n, double kappa, double dt) {
    const int site = global_x();
    double around = 0;
    for (int mu = 0, step = 1, rest = site; mu < 4; ++mu, step *= n, rest /= n) {
        const int at = rest % n;
        around += phi[site + (at == n - 1 ? 1 - n : 1) * step] +
                  phi[site + (at == 0 ? n - 1 : -1) * step];
    }
    const double v = phi[site];
    momentum[site] += dt * (2 * kappa * around - 2 * v - 4 * v * (v * v - 1));
}

// Traces each cell back along the flow.
__global__ void advect_semi_lagrangian(const float2* velocity, const float* dye, float* next, int n,
                                       float dt) {
    const int i = global_y() * n + global_x();
    const float2 v = velocity[i];
    const float x = fminf(fmaxf(global_x() - dt * (v.x - 0.5f), 0), n - 1.5f),
                y = fminf(fmaxf(global_y() - dt * (v.y - 0.5f), 0), n - 1.5f);
    const float* p = dye + int(y) * n + int(x);
    const float fx = x - int(x), fy = y - int(y);
    next[i] = (1 - fy) * (p[0] + fx * (p[1] - p[0])) + fy * (p[n] + fx * (p[n + 1] - p[n]));
}
