// Updates of regular lattices: fluids, spins, fields.
#include "../device_helpers.cuh"

__constant__ int d3q19[19][3] = {{0, 0, 0},  {1, 0, 0},   {-1, 0, 0},  {0, 1, 0},   {0, -1, 0},
                                 {0, 0, 1},  {0, 0, -1},  {1, 1, 0},   {-1, -1, 0}, {1, -1, 0},
                                 {-1, 1, 0}, {1, 0, 1},   {-1, 0, -1}, {1, 0, -1},  {-1, 0, 1},
                                 {0, 1, 1},  {0, -1, -1}, {0, 1, -1},  {0, -1, 1}};

// Collides, then pushes to the neighbours; one cell in 32 is solid.
__global__ void lbm_d3q19_push_soa(const float* __restrict__ in, float* __restrict__ out,
                                   const uint8_t* __restrict__ fluid, int n, int nz, float omega) {
    const int x = threadIdx.x, y = blockIdx.x, z = blockIdx.y, cells = n * n * nz,
              i = (z * n + y) * n + x;
    if (!fluid[i]) return;
    float f[19], density = 0, u[3] = {};
#pragma unroll
    for (int q = 0; q < 19; ++q) {
        density += f[q] = in[q * cells + i];
        for (int d = 0; d < 3; ++d) u[d] += d3q19[q][d] * f[q];
    }
    for (int d = 0; d < 3; ++d) u[d] /= density;
    const float rest = 1 - 1.5f * (u[0] * u[0] + u[1] * u[1] + u[2] * u[2]);
#pragma unroll
    for (int q = 0; q < 19; ++q) {
        const int* c = d3q19[q];
        const float cu = 3 * (c[0] * u[0] + c[1] * u[1] + c[2] * u[2]);
        const float weight = q == 0 ? 1.f / 3 : q < 7 ? 1.f / 18 : 1.f / 36;
        const int to =
            (((z + c[2]) & (nz - 1)) * n + ((y + c[1]) & (n - 1))) * n + ((x + c[0]) & (n - 1));
        out[q * cells + to] =
            f[q] + omega * (weight * density * (rest + cu + 0.5f * cu * cu) - f[q]);
    }
}

// Reflects the spins of one colour about their local field.
__global__ void heisenberg_overrelax(float4* spins, int n, int colour) {
    const int y = global_y(), z = blockIdx.z, x = 2 * global_x() + (y + z + colour) % 2, m = n - 1;
    const auto at = [&](int a, int b, int c) { return ((c & m) * n + (b & m)) * n + (a & m); };
    const int around[6] = {at(x - 1, y, z), at(x + 1, y, z), at(x, y - 1, z),
                           at(x, y + 1, z), at(x, y, z - 1), at(x, y, z + 1)};
    float3 h = {0, 0, 0};
    for (const int j : around) {
        const float4 s = spins[j];
        h = {h.x + s.x, h.y + s.y, h.z + s.z};
    }
    const float4 s = spins[at(x, y, z)];
    const float k = 2 * (s.x * h.x + s.y * h.y + s.z * h.z) / (h.x * h.x + h.y * h.y + h.z * h.z);
    spins[at(x, y, z)] = {k * h.x - s.x, k * h.y - s.y, k * h.z - s.z, 0};
}

// The staggered fields have different widths.
__global__ void fdtd_2d_electric(float* ez, const float* hx, const float* hy, const float* gain,
                                 int n) {
    const int x = global_x(), y = global_y(), i = y * (n + 1) + x;
    if (x > 0 && y > 0 && x < n && y < n)
        ez[i] += gain[i] * (hy[y * n + x] - hy[y * n + x - 1] - hx[i] + hx[i - n - 1]);
}

// Marches along z with a queue in registers and a plane in shared memory; the halo is 2 cells.
__global__ void wave_3d_marching(const float* __restrict__ now, float* __restrict__ before,
                                 const float* __restrict__ speed, int pitch, int nz) {
    __shared__ float tile[20][36];
    const int tx = threadIdx.x + 2, ty = threadIdx.y + 2, plane = pitch * pitch;
    int i = 2 * plane + (global_y() + 2) * pitch + global_x() + 2;
    float column[5] = {0, now[i - 2 * plane], now[i - plane], now[i], now[i + plane]};
    for (int z = 0; z < nz; ++z, i += plane) {
        for (int k = 0; k < 4; ++k) column[k] = column[k + 1];
        column[4] = now[i + 2 * plane];
        __syncthreads();
        tile[ty][tx] = column[2];
        if (threadIdx.x < 2) {
            tile[ty][tx - 2] = now[i - 2];
            tile[ty][tx + 32] = now[i + 32];
        }
        if (threadIdx.y < 2) {
            tile[ty - 2][tx] = now[i - 2 * pitch];
            tile[ty + 16][tx] = now[i + 16 * pitch];
        }
        __syncthreads();
        const auto ring = [&](int r) {
            return tile[ty][tx - r] + tile[ty][tx + r] + tile[ty - r][tx] + tile[ty + r][tx] +
                   column[2 - r] + column[2 + r];
        };
        before[i] = 2 * column[2] - before[i] +
                    speed[i] * (1.3333f * ring(1) - 0.0833f * ring(2) - 7.5f * column[2]);
    }
}

__global__ void su3_matmul_soa(const float2* __restrict__ a, const float2* __restrict__ b,
                               float2* __restrict__ c, int sites) {
    const int site = global_x();
    for (int r = 0; r < 3; ++r)
        for (int s = 0; s < 3; ++s) {
            float2 sum = {0, 0};
            for (int k = 0; k < 3; ++k) {
                const float2 p = a[(3 * r + k) * sites + site], q = b[(3 * k + s) * sites + site];
                sum.x += p.x * q.x - p.y * q.y;
                sum.y += p.x * q.y + p.y * q.x;
            }
            c[(3 * r + s) * sites + site] = sum;
        }
}

// Packs the two faces whose cells lie a row apart.
__global__ void halo_pack_x_faces(const double* field, double* west, double* east, int n) {
    const size_t row = global_x();
    west[row] = field[row * n + 1];
    east[row] = field[row * n + n - 2];
}
