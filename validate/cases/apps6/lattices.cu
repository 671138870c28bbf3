// Updates of regular lattices: fluids, spins, fields.
#include "../device_helpers.cuh"

// Carries heat through a porous medium. Only fluid cells are stored, with offsets to neighbours.
__global__ void lbm_d3q7_indirect(const float* __restrict__ f, const int* __restrict__ offsets,
                                  const float* __restrict__ velocity, float* __restrict__ next,
                                  int cells, float rate) {
    const int i = global_x();
    if (i >= cells) return;
    float g[7] = {f[i]}, heat = g[0];
    for (int q = 1; q < 7; ++q) heat += g[q] = f[q * cells + i + offsets[(q - 1) * cells + i]];
    next[i] = g[0] + rate * (0.25f * heat - g[0]);
    for (int q = 1; q < 7; ++q) {
        const float u = velocity[(q - 1) / 2 * cells + i];
        next[q * cells + i] = g[q] + rate * (heat * (0.125f + (q % 2 ? 0.5f : -0.5f) * u) - g[q]);
    }
}

// Fifth-order WENO values at the right face of each cell.
__global__ void weno5_reconstruct(const double* __restrict__ u, double* __restrict__ faces,
                                  int nx) {
    const double* p = u + blockIdx.y * (nx + 4) + global_x();
    const double a = p[0], b = p[1], c = p[2], d = p[3], e = p[4];
    const auto weight = [](double ideal, double curve, double slope) {
        const double roughness = 1e-6 + 13.0 / 12 * curve * curve + 0.25 * slope * slope;
        return ideal / (roughness * roughness);
    };
    const double w0 = weight(0.1, a - 2 * b + c, a - 4 * b + 3 * c),
                 w1 = weight(0.6, b - 2 * c + d, b - d),
                 w2 = weight(0.3, c - 2 * d + e, 3 * c - 4 * d + e);
    faces[blockIdx.y * nx + global_x()] =
        (w0 * (2 * a - 7 * b + 11 * c) + w1 * (5 * c - b + 2 * d) + w2 * (2 * c + 5 * d - e)) /
        (6 * (w0 + w1 + w2));
}

// A weather model's fourth-order diffusion with limited fluxes, level by level.
__global__ void horizontal_diffusion(const double* __restrict__ in,
                                     const double* __restrict__ coefficients,
                                     double* __restrict__ out, int pitch) {
    const int i = (blockIdx.z * pitch + global_y() + 2) * pitch + global_x() + 2;
    const auto laplacian = [&](int at) {
        return 4 * in[at] - in[at - 1] - in[at + 1] - in[at - pitch] - in[at + pitch];
    };
    const auto flux = [&](int from, int to) {
        const double f = laplacian(to) - laplacian(from);
        return f * (in[to] - in[from]) > 0 ? 0 : f;
    };
    out[i] = in[i] - coefficients[i] * (flux(i, i + 1) - flux(i - 1, i) + flux(i, i + pitch) -
                                        flux(i - pitch, i));
}

// Excitable heart tissue by the Aliev-Panfilov model, with closed edges.
__global__ void cardiac_tissue_step(const float* voltage, const float* recovery,
                                    float* next_voltage, float* next_recovery, int n, float dt) {
    const int x = global_x(), y = global_y(), i = y * n + x;
    if (x >= n || y >= n) return;
    const float v = voltage[i], r = recovery[i];
    const float around = voltage[y * n + max(x - 1, 0)] + voltage[y * n + min(x + 1, n - 1)] +
                         voltage[max(y - 1, 0) * n + x] + voltage[min(y + 1, n - 1) * n + x];
    next_voltage[i] = v + dt * (around - 4 * v - 8 * v * (v - 0.15f) * (v - 1) - v * r);
    next_recovery[i] = r - dt * (0.002f + 0.2f * r / (v + 0.3f)) * (r + 8 * v * (v - 1.15f));
}

// The clover term of lattice QCD: two Hermitian blocks of 6 x 6 per site, stored field by field.
__global__ void clover_term_apply(const float* __restrict__ diagonals,
                                  const float2* __restrict__ triangles,
                                  const float2* __restrict__ in, float2* __restrict__ out,
                                  int sites) {
    const int site = global_x();
    for (int chirality = 0; chirality < 2; ++chirality) {
        float2 v[6], sum[6];
        for (int r = 0; r < 6; ++r) {
            const int i = (6 * chirality + r) * sites + site;
            v[r] = in[i];
            sum[r] = {diagonals[i] * v[r].x, diagonals[i] * v[r].y};
        }
#pragma unroll
        for (int r = 1; r < 6; ++r)
#pragma unroll
            for (int c = 0; c < r; ++c) {
                const float2 m = triangles[(15 * chirality + r * (r - 1) / 2 + c) * sites + site];
                sum[r].x += m.x * v[c].x - m.y * v[c].y;
                sum[r].y += m.x * v[c].y + m.y * v[c].x;
                sum[c].x += m.x * v[r].x + m.y * v[r].y;
                sum[c].y += m.x * v[r].y - m.y * v[r].x;
            }
        for (int r = 0; r < 6; ++r) out[(6 * chirality + r) * sites + site] = sum[r];
    }
}

// Relaxes the arrival times of a front eight times within each tile.
__global__ void eikonal_tiles(const float* times, const float* slowness, float* next, int n,
                              float spacing) {
    __shared__ float tile[18][18];
    for (int k = threadIdx.y * 16 + threadIdx.x; k < 18 * 18; k += 256)
        tile[k / 18][k % 18] = times[clamp_index(blockIdx.y * 16 + k / 18 - 1, n) * n +
                                     clamp_index(blockIdx.x * 16 + k % 18 - 1, n)];
    const int x = threadIdx.x + 1, y = threadIdx.y + 1, i = global_y() * n + global_x();
    const float h = spacing * slowness[i];
    for (int sweep = 0; sweep < 8; ++sweep) {
        __syncthreads();
        const float a = fminf(tile[y][x - 1], tile[y][x + 1]),
                    b = fminf(tile[y - 1][x], tile[y + 1][x]);
        const float arrival = fabsf(a - b) >= h
                                  ? fminf(a, b) + h
                                  : 0.5f * (a + b + sqrtf(2 * h * h - (a - b) * (a - b)));
        __syncthreads();
        tile[y][x] = fminf(tile[y][x], arrival);
    }
    next[i] = tile[y][x];
}

// Updates the memory terms of six field components, in absorbing layers at both ends of x.
__global__ void absorbing_layers_x(const float* fields, float* memory, const float* damping,
                                   int n) {
    const int layer = threadIdx.x, x = layer < 10 ? layer : n - 21 + layer;
    const int row = blockIdx.y * n + blockIdx.x * blockDim.y + threadIdx.y;
    const float b = damping[layer];
    for (int k = 0; k < 6; ++k) {
        const float* p = fields + (k * n * n + row) * n + x;
        float& kept = memory[(k * n * n + row) * 20 + layer];
        kept = b * kept + (b - 1) * (p[1] - p[0]);
    }
}

// The energy and magnetisation of each replica of a three-dimensional Ising model.
__global__ void ising_measure_replicas(const uint8_t* spins, int* totals, int n) {
    const int sites = n * n * n, m = n - 1, bits = __popc(m);
    const uint8_t* s = spins + blockIdx.y * sites;
    int unlike = 0, up = 0;
    for (int i = global_x(); i < sites; i += grid_threads()) {
        const int x = i & m, y = i >> bits & m, z = i >> 2 * bits, own = s[i];
        up += own;
        unlike += (own ^ s[(z * n + y) * n + ((x + 1) & m)]) +
                  (own ^ s[(z * n + ((y + 1) & m)) * n + x]) +
                  (own ^ s[(((z + 1) & m) * n + y) * n + x]);
    }
    unlike = warp_sum(unlike);
    up = warp_sum(up);
    if (threadIdx.x % 32 > 0) return;
    atomicAdd(&totals[2 * blockIdx.y], unlike);
    atomicAdd(&totals[2 * blockIdx.y + 1], up);
}
