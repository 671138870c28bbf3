// Updates of regular lattices: fluids, spins, fields.
#include "../device_helpers.cuh"

__constant__ int d2q9_x[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
__constant__ int d2q9_y[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
__constant__ float d2q9_weight[9] = {4.f / 9,  1.f / 9,  1.f / 9,  1.f / 9, 1.f / 9,
                                     1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36};

__global__ void lbm_d2q9_pull_soa(const float* __restrict__ in, float* __restrict__ out, int nx,
                                  int ny, float omega) {
    const int x = global_x(), y = blockIdx.y;
    float f[9], density = 0, ux = 0, uy = 0;
#pragma unroll
    for (int q = 0; q < 9; ++q) {
        f[q] = in[(q * ny + ((y - d2q9_y[q]) & (ny - 1))) * nx + ((x - d2q9_x[q]) & (nx - 1))];
        density += f[q];
        ux += d2q9_x[q] * f[q];
        uy += d2q9_y[q] * f[q];
    }
    ux /= density;
    uy /= density;
#pragma unroll
    for (int q = 0; q < 9; ++q) {
        const float cu = 3 * (d2q9_x[q] * ux + d2q9_y[q] * uy);
        const float equilibrium =
            d2q9_weight[q] * density * (1 + cu + 0.5f * cu * cu - 1.5f * (ux * ux + uy * uy));
        out[(q * ny + y) * nx + x] = f[q] + omega * (equilibrium - f[q]);
    }
}

// Metropolis update of one colour; each colour has its own array of 0 and 1.
__global__ void ising_checkerboard(int8_t* spins, const int8_t* __restrict__ others,
                                   const float* __restrict__ random, int nx, int ny, float beta) {
    const int x = global_x(), y = blockIdx.y, i = y * nx + x;
    const int up = y ? y - 1 : ny - 1, down = y + 1 < ny ? y + 1 : 0;
    const int side = (y % 2 ? x + 1 : x - 1) & (nx - 1);
    const int field =
        2 * (others[i] + others[up * nx + x] + others[down * nx + x] + others[y * nx + side]) - 4;
    const int spin = spins[i];
    if (random[i] < __expf(-2 * beta * field * (2 * spin - 1))) spins[i] = 1 - spin;
}

__global__ void fdtd_3d_magnetic(float* hx, float* hy, float* hz, const float* ex, const float* ey,
                                 const float* ez, int n, float courant) {
    const int x = global_x(), y = global_y(), z = blockIdx.z;
    if (x >= n - 1 || y >= n - 1 || z >= n - 1) return;
    const int i = (z * n + y) * n + x, plane = n * n;
    hx[i] += courant * (ey[i + plane] - ey[i] - ez[i + n] + ez[i]);
    hy[i] += courant * (ez[i + 1] - ez[i] - ex[i + plane] + ex[i]);
    hz[i] += courant * (ex[i + n] - ex[i] - ey[i + 1] + ey[i]);
}

__constant__ float laplacian_taps[5] = {-2.8472f, 1.6f, -0.2f, 0.0254f, -0.0018f};

__global__ void wave_2d_order8(const float* __restrict__ now, float* __restrict__ before,
                               const float* __restrict__ speed, int nx, int ny) {
    const int x = global_x(), y = global_y(), i = y * nx + x;
    if (x < 4 || y < 4 || x >= nx - 4 || y >= ny - 4) return;
    float laplacian = 2 * laplacian_taps[0] * now[i];
    for (int r = 1; r <= 4; ++r)
        laplacian +=
            laplacian_taps[r] * (now[i - r] + now[i + r] + now[i - r * nx] + now[i + r * nx]);
    before[i] = 2 * now[i] - before[i] + speed[i] * laplacian;
}

struct ColourMatrix {
    double2 e[3][3];
};
struct ColourVector {
    double2 e[3];
};

__global__ void su3_matvec_aos(const ColourMatrix* links, const ColourVector* in,
                               ColourVector* out) {
    const int site = global_x();
    const ColourVector v = in[site];
    for (int r = 0; r < 3; ++r) {
        double2 sum = {0, 0};
        for (int c = 0; c < 3; ++c) {
            const double2 u = links[site].e[r][c];
            sum.x += u.x * v.e[c].x - u.y * v.e[c].y;
            sum.y += u.x * v.e[c].y + u.y * v.e[c].x;
        }
        out[site].e[r] = sum;
    }
}

__global__ void life_step(const uint8_t* cells, uint8_t* next, int n) {
    const int x = global_x(), y = global_y();
    int neighbours = 0;
    for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx)
            if (dx || dy) neighbours += cells[(y + dy + n) % n * n + (x + dx + n) % n];
    next[y * n + x] = neighbours == 3 || (neighbours == 2 && cells[y * n + x]);
}
