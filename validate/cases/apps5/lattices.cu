// Updates of regular lattices: fluids, spins, fields.
#include "../device_helpers.cuh"

// Collides in place with two relaxation times; solid cells reverse their populations.
__global__ void lbm_d3q15_collide_obstacles(float* f, const uint8_t* kinds, int cells,
                                            float even_rate, float odd_rate) {
    constexpr int c[7][3] = {{1, 0, 0},  {0, 1, 0},  {0, 0, 1}, {1, 1, 1},
                             {1, 1, -1}, {1, -1, 1}, {-1, 1, 1}};
    float* own = f + global_x();
    float p[15], density = 0, u[3] = {};
    for (int q = 0; q < 15; ++q) density += p[q] = own[q * cells];
    if (kinds[global_x()] == 0) {
        for (int q = 1; q < 15; ++q) own[q * cells] = p[q < 8 ? q + 7 : q - 7];
        return;
    }
    for (int q = 0; q < 7; ++q)
        for (int d = 0; d < 3; ++d) u[d] += c[q][d] * (p[q + 1] - p[q + 8]);
    const float base = density - 1.5f * (u[0] * u[0] + u[1] * u[1] + u[2] * u[2]) / density;
    const float inverse = 1 / density;
    own[0] = p[0] + even_rate * (base * (2.0f / 9) - p[0]);
#pragma unroll
    for (int q = 0; q < 7; ++q) {
        const float w = q < 3 ? 1.0f / 9 : 1.0f / 72,
                    along = c[q][0] * u[0] + c[q][1] * u[1] + c[q][2] * u[2];
        const float even = even_rate * (w * (base + 4.5f * along * along * inverse) -
                                        0.5f * (p[q + 1] + p[q + 8]));
        const float odd = odd_rate * (3 * w * along - 0.5f * (p[q + 1] - p[q + 8]));
        own[(q + 1) * cells] = p[q + 1] + even + odd;
        own[(q + 8) * cells] = p[q + 8] + even - odd;
    }
}

struct Gas {
    double density, u, v, pressure;
};

// Rusanov fluxes of the Euler equations through the faces along y.
__global__ void euler_fluxes_aos(const Gas* cells, double* fluxes, int nx) {
    const int i = global_y() * nx + global_x();
    double flux[4] = {}, jump[4] = {}, speed = 0;
    for (int side = 0; side < 2; ++side) {
        const Gas g = cells[i + side * nx];
        const double rho = 1 + g.density,
                     energy = 2.5 * g.pressure + 0.5 * rho * (g.u * g.u + g.v * g.v);
        const double state[4] = {rho, rho * g.u, rho * g.v, energy};
        speed = fmax(speed, fabs(g.v) + sqrt(1.4 * g.pressure / rho));
        for (int k = 0; k < 4; ++k) {
            flux[k] += state[k] * g.v;
            jump[k] += side ? state[k] : -state[k];
        }
        flux[2] += g.pressure;
        flux[3] += g.pressure * g.v;
    }
    for (int k = 0; k < 4; ++k) fluxes[4 * i + k] = 0.5 * (flux[k] - speed * jump[k]);
}

// Both Laplacians of a Cahn-Hilliard step, through a periodic tile.
__global__ void cahn_hilliard_fused(const float* __restrict__ c, float* __restrict__ next, int n,
                                    float dt) {
    __shared__ float field[20][36], potential[18][34];
    const int t = threadIdx.y * 32 + threadIdx.x, m = n - 1;
    for (int k = t; k < 20 * 36; k += 512)
        field[k / 36][k % 36] =
            c[((blockIdx.y * 16 + k / 36 - 2) & m) * n + ((blockIdx.x * 32 + k % 36 - 2) & m)];
    __syncthreads();
    for (int k = t; k < 18 * 34; k += 512) {
        const int y = k / 34 + 1, x = k % 34 + 1;
        const float v = field[y][x];
        potential[y - 1][x - 1] = v * v * v + 3 * v - field[y][x - 1] - field[y][x + 1] -
                                  field[y - 1][x] - field[y + 1][x];
    }
    __syncthreads();
    const int x = threadIdx.x + 1, y = threadIdx.y + 1;
    next[global_y() * n + global_x()] =
        field[y + 1][x + 1] +
        dt * (potential[y][x - 1] + potential[y][x + 1] + potential[y - 1][x] +
              potential[y + 1][x] - 4 * potential[y][x]);
}

// Makes a staggered velocity field free of divergence.
__global__ void subtract_pressure_gradient(const float* pressure, float* u, float* v, float* w,
                                           int n, float scale) {
    const int x = global_x(), y = global_y(), z = global_z(), i = (z * n + y) * n + x;
    const float p = pressure[i];
    if (x > 0) u[(z * n + y) * (n + 1) + x] -= scale * (p - pressure[i - 1]);
    if (y > 0) v[(z * (n + 1) + y) * n + x] -= scale * (p - pressure[i - n]);
    if (z > 0) w[i] -= scale * (p - pressure[i - n * n]);
}

// Langevin dynamics of planar spins.
__global__ void xy_model_langevin(const float* angles, float* next, int n, float dt, float noise,
                                  unsigned sweep) {
    const int x = global_x(), y = global_y(), i = y * n + x;
    const float own = angles[i];
    const float torque =
        sinf(angles[y * n + (x + 1) % n] - own) + sinf(angles[y * n + (x + n - 1) % n] - own) +
        sinf(angles[(y + 1) % n * n + x] - own) + sinf(angles[(y + n - 1) % n * n + x] - own);
    unsigned state = mix_bits(i + sweep * n * n);
    const float radius = sqrtf(-2 * __logf(next_uniform(state)));
    next[i] = own + dt * torque + noise * radius * cospif(2 * next_uniform(state));
}

// Applies a gate to two qubits of a state vector.
__global__ void two_qubit_gate(float2* state, const float2* __restrict__ gate, int low, int high) {
    const auto open_bit = [](int i, int bit) {
        return (i >> bit << (bit + 1)) | (i & ((1 << bit) - 1));
    };
    const int base = open_bit(open_bit(global_x(), low), high);
    const int places[4] = {base, base | 1 << low, base | 1 << high, base | 1 << low | 1 << high};
    float2 v[4];
    for (int k = 0; k < 4; ++k) v[k] = state[places[k]];
    for (int r = 0; r < 4; ++r) {
        float2 sum = {0, 0};
        for (int k = 0; k < 4; ++k) {
            const float2 g = gate[4 * r + k];
            sum = {sum.x + g.x * v[k].x - g.y * v[k].y, sum.y + g.x * v[k].y + g.y * v[k].x};
        }
        state[places[r]] = sum;
    }
}

// Integrates the pressure down each column of an ocean model, as far as the sea bed.
__global__ void hydrostatic_columns(const double* temperature, const double* salinity,
                                    const double* thickness, const int* depths, double* pressure,
                                    int nx, int ny) {
    if (global_x() >= nx) return;
    const int column = global_y() * nx + global_x(), levels = depths[column];
    double above = 0;
    for (int k = 0; k < levels; ++k) {
        const int i = k * nx * ny + column;
        const double t = temperature[i],
                     weight =
                         9.81 * thickness[k] * (1000 + 0.8 * salinity[i] - t * (0.07 + 0.005 * t));
        pressure[i] = above + 0.5 * weight;
        above += weight;
    }
}

// Cells with four grains or more give one to each neighbour.
__global__ void sandpile_topple(const uint8_t* grains, uint8_t* next, int* unstable, int pitch) {
    const int i = (blockIdx.y + 1) * pitch + global_x() + 1;
    const int v = grains[i] % 4 + grains[i - 1] / 4 + grains[i + 1] / 4 + grains[i - pitch] / 4 +
                  grains[i + pitch] / 4;
    next[i] = v;
    if (__syncthreads_or(v >= 4) && threadIdx.x == 0) *unstable = 1;
}
