// Updates of regular lattices: fluids, spins, fields.
#include "../device_helpers.cuh"

struct Cell {
    float f[9];
};

// Streaming alone, with bounce-back at solid cells.
__global__ void lbm_d2q9_stream_aos(const Cell* in, Cell* out, const int* fluid, int n) {
    const int x = global_x(), y = global_y(), i = y * n + x;
    for (int q = 0; q < 9; ++q) {
        const int from = (y + 1 - q / 3 + n) % n * n + (x + 1 - q % 3 + n) % n;
        out[i].f[q] = fluid[from] ? in[from].f[q] : in[i].f[8 - q];
    }
}

// 64 replicas of a spin glass per word, quenched one colour at a time.
__global__ void spin_glass_multispin(uint64_t* __restrict__ spins,
                                     const uint64_t* __restrict__ others,
                                     const uint64_t* __restrict__ bonds, int nx, int ny) {
    const int x = global_x(), y = blockIdx.y, i = y * nx + x, sites = nx * ny;
    const uint64_t own = spins[i];
    const uint64_t a = own ^ bonds[i] ^ others[i];
    const uint64_t b =
        own ^ bonds[sites + i] ^ others[y * nx + ((y % 2 ? x + 1 : x - 1) & (nx - 1))];
    const uint64_t c = own ^ bonds[2 * sites + i] ^ others[(i + nx) & (sites - 1)];
    const uint64_t d = own ^ bonds[3 * sites + i] ^ others[(i - nx) & (sites - 1)];
    spins[i] = own ^ ((a & b) | (c & d) | ((a | b) & (c | d)));
}

// The lattice has 2^bits sites along x, y and z, and the rest along t.
__global__ void staggered_dslash_soa(const float2* __restrict__ links,
                                     const float2* __restrict__ in, float2* __restrict__ out,
                                     int bits, int sites) {
    const int site = global_x();
    float2 sum[3] = {};
    for (int mu = 0; mu < 4; ++mu) {
        const int step = 1 << mu * bits, field = (((1 << bits) - 1) << mu * bits) & (sites - 1);
        const int ahead = (site & ~field) | ((site + step) & field),
                  behind = (site & ~field) | ((site - step) & field);
        for (int c = 0; c < 3; ++c) {
            const float2 p = in[c * sites + ahead], q = in[c * sites + behind];
            for (int r = 0; r < 3; ++r) {
                const float2 u = links[(mu * 9 + r * 3 + c) * sites + site],
                             w = links[(mu * 9 + c * 3 + r) * sites + behind];
                sum[r].x += u.x * p.x - u.y * p.y - w.x * q.x - w.y * q.y;
                sum[r].y += u.x * p.y + u.y * p.x - w.x * q.y + w.y * q.x;
            }
        }
    }
    for (int r = 0; r < 3; ++r) out[r * sites + site] = sum[r];
}

// A Lax-Friedrichs step; a cell holds its depth above 1, then its two momenta.
__global__ void shallow_water_step(const float3* in, float3* out, int pitch, float ratio) {
    const int i = (global_y() + 1) * pitch + global_x() + 1;
    const float3 w = in[i - 1], e = in[i + 1], s = in[i - pitch], n = in[i + pitch];
    const auto along = [](float depth, float p) {
        return p * p / (1 + depth) + 4.9f * (1 + depth) * (1 + depth);
    };
    const auto across = [](float3 c) { return c.y * c.z / (1 + c.x); };
    out[i] = {0.25f * (w.x + e.x + s.x + n.x) - ratio * (e.y - w.y + n.z - s.z),
              0.25f * (w.y + e.y + s.y + n.y) -
                  ratio * (along(e.x, e.y) - along(w.x, w.y) + across(n) - across(s)),
              0.25f * (w.z + e.z + s.z + n.z) -
                  ratio * (across(e) - across(w) + along(n.x, n.z) - along(s.x, s.z))};
}

// Four steps per launch in shared memory; each block keeps the middle 24 x 24 of its tile.
__global__ void gray_scott_four_steps(const float2* in, float2* out, int n, float feed,
                                      float kill) {
    __shared__ float2 tile[32][32];
    const int tx = threadIdx.x, ty = threadIdx.y, x = blockIdx.x * 24 + tx,
              y = blockIdx.y * 24 + ty;
    const auto inside = [&](int margin) {
        return min(tx, ty) >= margin && max(tx, ty) < 32 - margin;
    };
    float2 c = in[y * (n + 8) + x];
    for (int step = 1; step <= 4; ++step) {
        tile[ty][tx] = c;
        __syncthreads();
        if (inside(step)) {
            const float2 w = tile[ty][tx - 1], e = tile[ty][tx + 1], s = tile[ty - 1][tx],
                         t = tile[ty + 1][tx];
            const float reaction = c.x * c.y * c.y;
            c.x += 0.2f * (w.x + e.x + s.x + t.x - 4 * c.x) - reaction + feed * (1 - c.x);
            c.y += 0.1f * (w.y + e.y + s.y + t.y - 4 * c.y) + reaction - (feed + kill) * c.y;
        }
        __syncthreads();
    }
    if (inside(4)) out[(y - 4) * n + x - 4] = c;
}

__constant__ float2 material_coefficients[4] = {{1, 0.5f}, {0.99f, 0.22f}, {0.9f, 0.05f}, {0, 0}};

// Each cell looks up its material in constant memory.
__global__ void fdtd_3d_materials(float* __restrict__ ez, const float* __restrict__ hx,
                                  const float* __restrict__ hy,
                                  const uint8_t* __restrict__ materials, int n) {
    const int x = global_x(), y = global_y(), i = (blockIdx.z * n + y) * n + x;
    if (x == 0 || y == 0) return;
    const float2 c = material_coefficients[materials[i]];
    ez[i] = c.x * ez[i] + c.y * (hy[i] - hy[i - 1] - hx[i] + hx[i - n]);
}
