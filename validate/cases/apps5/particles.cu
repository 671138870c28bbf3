// Particles, graphs and Monte Carlo.
#include "../device_helpers.cuh"

// Puts two zeros between each of ten bits.
__device__ unsigned spread_bits(unsigned v) {
    v = v * 0x00010001u & 0xff0000ffu;
    v = v * 0x00000101u & 0x0f00f00fu;
    v = v * 0x00000011u & 0xc30c30c3u;
    return v * 0x00000005u & 0x49249249u;
}

// Sort keys for the centres of triangles, the first step in building a hierarchy.
__global__ void triangle_morton_codes(const float3* vertices, const int3* corners, unsigned* codes,
                                      int* ids, int n) {
    const int i = global_x();
    if (i >= n) return;
    const int3 t = corners[i];
    const float3 a = vertices[t.x], b = vertices[t.y], c = vertices[t.z];
    const auto cell = [](float sum) { return spread_bits(clamp_index(sum * (1024.0f / 3), 1024)); };
    codes[i] = cell(a.x + b.x + c.x) << 2 | cell(a.y + b.y + c.y) << 1 | cell(a.z + b.z + c.z);
    ids[i] = i;
}

// A thread per bond; its partner is one of the next few atoms.
__global__ void harmonic_bond_forces(const float4* __restrict__ positions, const int* gaps,
                                     const uint8_t* types, const float2* __restrict__ parameters,
                                     float* forces, int n) {
    const int i = global_x();
    if (i >= n) return;
    const int j = i + 1 + gaps[i];
    const float4 a = positions[i], b = positions[j];
    const float2 spring = parameters[types[i]];
    const float d[3] = {b.x - a.x, b.y - a.y, b.z - a.z};
    const float pull = spring.x * (1 - spring.y * rsqrtf(d[0] * d[0] + d[1] * d[1] + d[2] * d[2]));
    for (int k = 0; k < 3; ++k) {
        atomicAdd(&forces[3 * i + k], pull * d[k]);
        atomicAdd(&forces[3 * j + k], -pull * d[k]);
    }
}

// Each unvisited vertex looks for a neighbour in the frontier, and stops at the first.
__global__ void bfs_bottom_up(const int* starts, const int* edges, const int* levels, int* parents,
                              int frontier, int unvisited) {
    const int vertex = global_x();
    if (levels[vertex] < unvisited) return;
    for (int e = starts[vertex]; e < starts[vertex + 1]; ++e)
        if (levels[edges[e]] == frontier) {
            parents[vertex] = edges[e];
            return;
        }
}

// The correspondence step of point-cloud registration.
__global__ void nearest_point_brute_force(const float3* __restrict__ queries,
                                          const float3* __restrict__ points, int* nearest,
                                          float* distances, int n) {
    const float3 q = queries[global_x()];
    float best = INFINITY;
    int place = 0;
    for (int j = 0; j < n; ++j) {
        const float dx = points[j].x - q.x, dy = points[j].y - q.y, dz = points[j].z - q.z;
        const float d = dx * dx + dy * dy + dz * dz;
        if (d < best) {
            best = d;
            place = j;
        }
    }
    nearest[global_x()] = place;
    distances[global_x()] = best;
}

// Stores whole paths of price and variance, step by step, for a later regression.
__global__ void heston_store_paths(float* prices, float* variances, int steps, float dt,
                                   float correlation) {
    unsigned state = mix_bits(global_x());
    const float rest = sqrtf(1 - correlation * correlation);
    float price = 100, variance = 0.04f;
    for (int s = 0; s < steps; ++s) {
        const float v = fmaxf(variance, 1e-6f);
        const float radius = sqrtf(v * dt * (1e-7f - 2 * __logf(next_uniform(state))));
        float a, b;
        __sincosf(6.283185f * next_uniform(state), &a, &b);
        price *= __expf((0.03f - 0.5f * v) * dt + radius * a);
        variance += 1.5f * (0.04f - v) * dt + 0.3f * radius * (correlation * a + rest * b);
        prices[s * grid_threads() + global_x()] = price;
        variances[s * grid_threads() + global_x()] = variance;
    }
}

// Verlet steps of a sheet whose points have springs to their eight neighbours.
__global__ void cloth_springs(const float4* now, const float4* before, float4* next, int n,
                              float rest, float stiffness) {
    const int x = global_x(), y = global_y(), i = y * n + x;
    const float4 p = now[i], old = before[i];
    float4 moved = {2 * p.x - old.x, 2 * p.y - old.y - 0.001f, 2 * p.z - old.z, p.w};
    for (int v = -1; v <= 1; ++v)
        for (int u = -1; u <= 1; ++u) {
            if ((u == 0 && v == 0) || x + u < 0 || x + u >= n || y + v < 0 || y + v >= n) continue;
            const float4 q = now[i + v * n + u];
            const float dx = q.x - p.x, dy = q.y - p.y, dz = q.z - p.z;
            const float pull = stiffness * (1 - (u && v ? 1.41421f : 1) * rest *
                                                    rsqrtf(dx * dx + dy * dy + dz * dz));
            moved = {moved.x + pull * dx, moved.y + pull * dy, moved.z + pull * dz, p.w};
        }
    next[i] = moved;
}

// A warp per edge counts the neighbours that its ends share, in a bit matrix.
__global__ void common_neighbours_bitset(const int2* __restrict__ ends,
                                         const uint64_t* __restrict__ adjacency, int* common,
                                         int words) {
    const int edge = global_x() / 32, lane = threadIdx.x % 32;
    const int2 e = ends[edge];
    int count = 0;
    for (int w = lane; w < words; w += 32)
        count += __popcll(adjacency[e.x * words + w] & adjacency[e.y * words + w]);
    count = warp_sum(count);
    if (lane == 0) common[edge] = count;
}

// Moves particles in a periodic box and counts their crossings; each array holds x, then y, then z.
__global__ void drift_and_wrap(const double* positions, const double* velocities, double* moved,
                               int* images, double dt, int n) {
    if (global_x() >= n) return;
    for (int d = 0; d < 3; ++d) {
        const int i = d * n + global_x();
        const double x = positions[i] + dt * (velocities[i] - 0.5), crossed = floor(x);
        moved[i] = x - crossed;
        if (crossed != 0) images[i] += int(crossed);
    }
}
