// Particles, graphs and Monte Carlo.
#include "../device_helpers.cuh"

// Particles are sorted into cells of eight slots; a shell of cells surrounds the box.
__global__ void sph_density_cells(const float4* particles, const int* counts, float* density,
                                  int pitch) {
    const int cell = ((blockIdx.y + 1) * pitch + blockIdx.x + 1) * pitch + threadIdx.x / 8 + 1;
    const float4 own = particles[cell * 8 + threadIdx.x % 8];
    float sum = 0;
    for (int k = 0; k < 27; ++k) {
        const int other = cell + ((k / 9 - 1) * pitch + k / 3 % 3 - 1) * pitch + k % 3 - 1;
        for (int j = 0; j < counts[other]; ++j) {
            const float4 p = particles[other * 8 + j];
            const float dx = p.x - own.x, dy = p.y - own.y, dz = p.z - own.z;
            const float gap = fmaxf(1 - dx * dx - dy * dy - dz * dz, 0);
            sum += p.w * gap * gap * gap;
        }
    }
    density[(blockIdx.y * gridDim.x + blockIdx.x) * 256 + threadIdx.x] = sum;
}

__global__ void bellman_ford_edges(const int* sources, const int* targets, const int* weights,
                                   const int* distances, int* next) {
    const int e = global_x(), through = distances[sources[e]] + weights[e];
    if (through < distances[targets[e]]) atomicMin(&next[targets[e]], through);
}

// Photons scatter in a slab until they leave it or are absorbed.
__global__ void photon_slab_transport(float* depths, float thickness, float albedo) {
    unsigned state = mix_bits(global_x() + 1);
    float depth = 0, direction = 1;
    for (int bounce = 0; bounce < 200; ++bounce) {
        depth -= direction * logf(next_uniform(state));
        if (depth < 0 || depth > thickness || next_uniform(state) > albedo) break;
        direction = 2 * next_uniform(state) - 1;
    }
    depths[global_x()] = depth;
}

// Interpolates a field to unsorted particles.
__global__ void gather_field_trilinear(const float* px, const float* py, const float* pz,
                                       const float4* __restrict__ field, float4* velocities,
                                       int cells, float dt) {
    const int i = global_x();
    const float x = px[i] * cells, y = py[i] * cells, z = pz[i] * cells;
    float4 v = velocities[i];
    for (int k = 0; k < 8; ++k) {
        const int a = int(x) + k % 2, b = int(y) + k / 2 % 2, c = int(z) + k / 4;
        const float weight = dt * (1 - fabsf(x - a)) * (1 - fabsf(y - b)) * (1 - fabsf(z - c));
        const float4 e = field[(c * (cells + 1) + b) * (cells + 1) + a];
        v = {v.x + weight * e.x, v.y + weight * e.y, v.z + weight * e.z, v.w};
    }
    velocities[i] = v;
}

__global__ void coulomb_potential_naive(const double* x, const double* y, const double* z,
                                        const double* charges, double* potential, int sources) {
    const int i = global_x();
    double sum = 0;
    for (int j = 0; j < sources; ++j) {
        const double dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
        if (j != i) sum += charges[j] / sqrt(dx * dx + dy * dy + dz * dz);
    }
    potential[i] = sum;
}
