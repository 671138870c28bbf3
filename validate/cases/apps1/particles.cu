// Particles, graphs and Monte Carlo.
#include "../device_helpers.cuh"

__global__ void nbody_tiled(const float4* bodies, float4* accelerations, int n) {
    __shared__ float4 tile[128];
    const float4 own = bodies[global_x()];
    float4 a = {0, 0, 0, 0};
    for (int base = 0; base < n; base += 128) {
        tile[threadIdx.x] = bodies[base + threadIdx.x];
        __syncthreads();
#pragma unroll 8
        for (int j = 0; j < 128; ++j) {
            const float dx = tile[j].x - own.x, dy = tile[j].y - own.y, dz = tile[j].z - own.z;
            const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 1e-4f);
            const float pull = tile[j].w * inverse * inverse * inverse;
            a.x += dx * pull;
            a.y += dy * pull;
            a.z += dz * pull;
        }
        __syncthreads();
    }
    accelerations[global_x()] = a;
}

// Cloud-in-cell deposit of unsorted particles.
__global__ void deposit_charge_2d(const float2* positions, float* density, int cells) {
    const float2 p = positions[global_x()];
    const int x = p.x * cells, y = p.y * cells, i = y * (cells + 1) + x;
    const float fx = p.x * cells - x, fy = p.y * cells - y;
    atomicAdd(&density[i], (1 - fx) * (1 - fy));
    atomicAdd(&density[i + 1], fx * (1 - fy));
    atomicAdd(&density[i + cells + 1], (1 - fx) * fy);
    atomicAdd(&density[i + cells + 2], fx * fy);
}

__global__ void bfs_expand_level(const int* levels, const int* starts, const int* degrees,
                                 const int* edges, uint8_t* frontier, int level) {
    const int vertex = global_x();
    if (levels[vertex] != level) return;
    for (int e = starts[vertex]; e < starts[vertex] + degrees[vertex]; ++e)
        if (levels[edges[e]] > level) frontier[edges[e]] = 1;
}

__global__ void asian_option_paths(float* payoffs, int steps, float drift, float volatility) {
    unsigned state = mix_bits(global_x());
    float price = 100, total = 0;
    for (int s = 0; s < steps; ++s) {
        const float radius = sqrtf(-2 * __logf(next_uniform(state)));
        price *= __expf(drift + volatility * radius * __cosf(6.2831853f * next_uniform(state)));
        total += price;
    }
    const float sum = block_sum(fmaxf(total / steps - 100, 0));
    if (threadIdx.x == 0) payoffs[blockIdx.x] = sum;
}

__global__ void leapfrog_float3(float3* positions, float3* velocities, const float3* forces,
                                float dt, int n) {
    const int i = global_x();
    if (i >= n) return;
    const float3 f = forces[i], p = positions[i];
    float3 v = velocities[i];
    v = make_float3(v.x + dt * f.x, v.y + dt * f.y, v.z + dt * f.z);
    velocities[i] = v;
    positions[i] = make_float3(p.x + dt * v.x, p.y + dt * v.y, p.z + dt * v.z);
}
