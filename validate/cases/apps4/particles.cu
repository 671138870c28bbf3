// Particles, graphs and Monte Carlo.
#include "../device_helpers.cuh"

struct Particle {
    double x[3], v[3], charge, mass;
};

// A Boris push in a uniform magnetic field along z.
__global__ void boris_push_aos(Particle* particles, double field, double dt) {
    Particle& p = particles[global_x()];
    const double t = 0.5 * dt * field * p.charge / (1 + p.mass), s = 2 * t / (1 + t * t);
    const double half_x = p.v[0] + p.v[1] * t, half_y = p.v[1] - p.v[0] * t;
    p.v[0] += half_y * s;
    p.v[1] -= half_x * s;
    for (int d = 0; d < 3; ++d) p.x[d] += dt * p.v[d];
}

// A warp per vertex takes the smallest label around it.
__global__ void components_propagate(const int* starts, const int* degrees, const int* edges,
                                     const int* labels, int* next) {
    const int vertex = global_x() / 32, first = starts[vertex];
    int label = labels[vertex];
    for (int e = threadIdx.x % 32; e < degrees[vertex]; e += 32)
        label = min(label, labels[edges[first + e]]);
    for (int step = 16; step > 0; step /= 2)
        label = min(label, __shfl_down_sync(all_lanes, label, step));
    if (threadIdx.x % 32 == 0) next[vertex] = label;
}

// Every vertex has 16 edges; each walk is stored in one piece.
__global__ void random_walks(const int* __restrict__ edges, int* __restrict__ walks, int steps) {
    unsigned state = mix_bits(global_x());
    int vertex = global_x();
    for (int s = 0; s < steps; ++s) {
        vertex = edges[vertex * 16 + int(16 * next_uniform(state)) % 16];
        walks[global_x() * steps + s] = vertex;
    }
}

// Neutron transport: interpolates the cross sections of 12 nuclides at a random energy.
__global__ void cross_section_lookup(const float* energies, const double2* __restrict__ tables,
                                     const double* __restrict__ densities, double2* out,
                                     int nuclides, int intervals) {
    const float at = energies[global_x()] * intervals;
    const double fraction = at - int(at);
    double2 sum = {0, 0};
    for (int k = 0; k < nuclides; ++k) {
        const double2* p = tables + k * (intervals + 1) + int(at);
        sum.x += densities[k] * (p[0].x + fraction * (p[1].x - p[0].x));
        sum.y += densities[k] * (p[0].y + fraction * (p[1].y - p[0].y));
    }
    out[global_x()] = sum;
}

// The radial distribution function: a histogram of the distances between all pairs.
__global__ void pair_distance_histogram(const float* x, const float* y, const float* z,
                                        unsigned* histogram) {
    __shared__ float3 others[256];
    __shared__ unsigned bins[128];
    const int t = threadIdx.x, i = global_x(), j = blockIdx.y * 256 + t;
    const float3 own = {x[i], y[i], z[i]};
    others[t] = {x[j], y[j], z[j]};
    if (t < 128) bins[t] = 0;
    __syncthreads();
    for (const float3& other : others) {
        const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
        const int bin = 128 * sqrtf(dx * dx + dy * dy + dz * dz);
        if (bin < 128) atomicAdd(&bins[bin], 1);
    }
    __syncthreads();
    if (t < 128) atomicAdd(&histogram[t], bins[t]);
}
