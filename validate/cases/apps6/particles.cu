// Particles, graphs and Monte Carlo.
#include "../device_helpers.cuh"

// Finds each particle's cell, and its place among the particles of that cell.
__global__ void bin_particles(const float4* positions, int* cells, int* places, int* counts,
                              int side, int n) {
    const int i = global_x();
    if (i >= n) return;
    const float4 p = positions[i];
    const int cell = (int(p.z * side) * side + int(p.y * side)) * side + int(p.x * side);
    cells[i] = cell;
    places[i] = atomicAdd(&counts[cell], 1);
}

// The material point method: spreads mass and momentum to 3 x 3 nodes. Four particles per cell.
__global__ void material_points_to_grid(const float2* offsets, const float2* velocities,
                                        float* nodes, int side, float mass) {
    const int i = global_x(), cell = i / 4;
    const float2 offset = offsets[i], v = velocities[i];
    const int right = offset.x >= 0.5f, up = offset.y >= 0.5f;
    const auto weight = [](float d, int k) {
        return k == 1 ? 0.75f - d * d : 0.5f * (0.5f + (k - 1) * d) * (0.5f + (k - 1) * d);
    };
    for (int b = 0; b < 3; ++b)
        for (int a = 0; a < 3; ++a) {
            const float m = mass * weight(offset.x - right, a) * weight(offset.y - up, b);
            float* node =
                nodes + 3 * ((cell / side + up + b) * (side + 3) + cell % side + right + a);
            atomicAdd(node, m * v.x);
            atomicAdd(node + 1, m * v.y);
            atomicAdd(node + 2, m);
        }
}

// A round of pointer jumping, which halves every path to a root.
__global__ void pointer_jumping(const int* parents, const int* depths, int* next_parents,
                                int* next_depths) {
    const int i = global_x(), parent = parents[i];
    next_parents[i] = parents[parent];
    next_depths[i] = depths[i] + depths[parent];
}

// A graph network's attention weights: a softmax over each vertex's edges, for four heads.
__global__ void edge_softmax(const int* starts, const int* degrees, const int* edges,
                             const float* sources, const float* targets, float* weights, int n) {
    const int vertex = global_x() / 4, head = global_x() % 4;
    if (vertex >= n) return;
    const int first = starts[vertex], last = first + degrees[vertex];
    const float own = targets[global_x()];
    float total = 0;
    for (int e = first; e < last; ++e) {
        const float score = own + sources[4 * edges[e] + head];
        total += weights[4 * e + head] = __expf(fmaxf(score, 0.2f * score));
    }
    const float share = 1 / (total + 1e-16f);
    for (int e = first; e < last; ++e) weights[4 * e + head] *= share;
}

// A block walks back through the binomial tree of each American put.
__global__ void binomial_american_put(const float* spots, const float* strikes, float* prices,
                                      float log_up, float up_weight, float down_weight) {
    __shared__ float values[2][256];
    const int t = threadIdx.x;
    const float strike = 80 + 40 * strikes[blockIdx.x], up = expf(log_up);
    float spot = (80 + 40 * spots[blockIdx.x]) * expf(log_up * (2 * t - 255));
    values[1][t] = fmaxf(strike - spot, 0);
    for (int step = 254; step >= 0; --step) {
        __syncthreads();
        const float* later = values[(step + 1) % 2];
        spot *= up;
        if (t <= step)
            values[step % 2][t] =
                fmaxf(strike - spot, up_weight * later[t + 1] + down_weight * later[t]);
    }
    if (t == 0) prices[blockIdx.x] = values[0][0];
}

struct Grain {
    float position[3], radius, velocity[3], mass, spin[3];
};

// Springs and dampers between grains that touch; candidates are nearby in the array.
__global__ void granular_contacts(const Grain* __restrict__ grains, const int* counts,
                                  const int* candidates, float3* forces, int n, float scale) {
    const int i = global_x();
    if (i >= n) return;
    const Grain own = grains[i];
    float force[3] = {};
    for (int k = 0; k < counts[i]; ++k) {
        const Grain& other = grains[i + 1 + candidates[k * n + i]];
        float d[3], squared = 0;
        for (int a = 0; a < 3; ++a) {
            d[a] = own.position[a] - other.position[a];
            squared += d[a] * d[a];
        }
        const float reach = scale * (own.radius + other.radius);
        if (squared >= reach * reach) continue;
        const float push = 100 * (reach * rsqrtf(squared) - 1);
        for (int a = 0; a < 3; ++a)
            force[a] += push * d[a] + 0.1f * (other.velocity[a] - own.velocity[a]);
    }
    forces[i] = {force[0], force[1], force[2]};
}

// A round of Floyd and Warshall's shortest paths, through one vertex.
__global__ void shortest_paths_round(const int* distances, int* next, int16_t* via, int n, int k) {
    const int x = global_x(), y = global_y(), i = y * n + x;
    const int direct = distances[i], detour = distances[y * n + k] + distances[k * n + x];
    next[i] = min(direct, detour);
    if (detour < direct) via[i] = k;
}

// Friction and random kicks that hold molecules at a temperature.
__global__ void langevin_thermostat(float4* velocities, const float* forces, float keep,
                                    float noise, float dt, unsigned step, int n) {
    const int i = global_x();
    if (i >= n) return;
    const float4 v = velocities[i];  // w is the inverse of the mass.
    const float spread = noise * sqrtf(v.w);
    unsigned state = mix_bits(i + step * n);
    const auto kicked = [&](float speed, int d) {
        const float radius = sqrtf(-2 * logf(next_uniform(state)));
        return keep * speed + dt * v.w * forces[d * n + i] +
               spread * radius * cospif(2 * next_uniform(state));
    };
    velocities[i] = {kicked(v.x, 0), kicked(v.y, 1), kicked(v.z, 2), v.w};
}
