// Particles, graphs and Monte Carlo.
#include "../device_helpers.cuh"

// Neighbours are listed column by column, as offsets into a window of sorted atoms.
__global__ void lennard_jones_lists(const float4* __restrict__ atoms,
                                    const int* __restrict__ neighbours, float4* __restrict__ forces,
                                    int n, int count, float cutoff_squared) {
    const int i = global_x();
    const float4 own = atoms[i + 1024];
    float4 f = {0, 0, 0, 0};
    for (int k = 0; k < count; ++k) {
        const float4 other = atoms[i + neighbours[k * n + i]];
        const float dx = own.x - other.x, dy = own.y - other.y, dz = own.z - other.z;
        const float r2 = dx * dx + dy * dy + dz * dz + 0.01f;
        if (r2 >= cutoff_squared) continue;
        const float inverse = 1 / r2, sixth = inverse * inverse * inverse,
                    push = 48 * sixth * (sixth - 0.5f) * inverse;
        f = {f.x + push * dx, f.y + push * dy, f.z + push * dz, 0};
    }
    forces[i] = f;
}

__global__ void pagerank_pull(const int* starts, const int* sources, const float* ranks,
                              const int* out_degrees, float* next, int n) {
    const int v = global_x();
    if (v >= n) return;
    float sum = 0;
    for (int e = starts[v]; e < starts[v + 1]; ++e)
        sum += ranks[sources[e]] / (1 + out_degrees[sources[e]]);
    next[v] = 0.15f / n + 0.85f * sum;
}

__global__ void black_scholes_double(const double* spot, const double* strike, const double* years,
                                     double* call, double* put, double rate, double volatility,
                                     int n) {
    const int i = global_x();
    if (i >= n) return;
    const double s = 50 + 50 * spot[i], k = 50 + 50 * strike[i], t = 0.25 + years[i];
    const double spread = volatility * sqrt(t), discounted = k * exp(-rate * t);
    const double d = (log(s / k) + rate * t) / spread + 0.5 * spread;
    const double value = s * normcdf(d) - discounted * normcdf(d - spread);
    call[i] = value;
    put[i] = value - s + discounted;
}

// Gathers the particles into the order of their cells.
__global__ void reorder_particles(const int* order, const float4* positions,
                                  const float4* velocities, float4* sorted_positions,
                                  float4* sorted_velocities) {
    const int i = global_x(), from = order[i];
    sorted_positions[i] = positions[from];
    sorted_velocities[i] = velocities[from];
}

// Points are stored point by point, with 16 features.
__global__ void kmeans_assign(const float* points, const float* centres, int* labels,
                              int clusters) {
    const float* point = points + size_t(global_x()) * 16;
    float nearest = INFINITY;
    int label = 0;
    for (int c = 0; c < clusters; ++c) {
        float distance = 0;
        for (int d = 0; d < 16; ++d)
            distance += (point[d] - centres[c * 16 + d]) * (point[d] - centres[c * 16 + d]);
        label = distance < nearest ? c : label;
        nearest = fminf(nearest, distance);
    }
    labels[global_x()] = label;
}
