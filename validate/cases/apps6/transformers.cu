// Pieces of transformer inference and training.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "../device_helpers.cuh"

// A block per row of 1024 attention weights; a thread holds eight.
__global__ void softmax_backward_half(const half2* __restrict__ y, const half2* __restrict__ dy,
                                      half2* __restrict__ dx, float scale) {
    const int first = blockIdx.x * 512 + threadIdx.x;
    float2 p[4], g[4];
    float dot = 0;
    for (int k = 0; k < 4; ++k) {
        p[k] = __half22float2(y[first + 128 * k]);
        g[k] = __half22float2(dy[first + 128 * k]);
        dot += p[k].x * g[k].x + p[k].y * g[k].y;
    }
    dot = block_sum(dot);
    for (int k = 0; k < 4; ++k)
        dx[first + 128 * k] =
            __floats2half2_rn(scale * p[k].x * (g[k].x - dot), scale * p[k].y * (g[k].y - dot));
}

// Normalises the query and key heads inside a packed projection; a warp per head of 128.
__global__ void qk_norm_heads(__nv_bfloat16* qkv, const __nv_bfloat16* weights, int query_heads,
                              int all_heads) {
    const int head = blockIdx.x * blockDim.y + threadIdx.y;
    __nv_bfloat16* own = qkv + (blockIdx.y * all_heads + head) * 128 + 4 * threadIdx.x;
    const __nv_bfloat16* w = weights + (head < query_heads ? 0 : 128) + 4 * threadIdx.x;
    float v[4], squares = 0;
    for (int k = 0; k < 4; ++k) {
        v[k] = __bfloat162float(own[k]);
        squares += v[k] * v[k];
    }
    const float scale = rsqrtf(warp_sum(squares) / 128 + 1e-6f);
    for (int k = 0; k < 4; ++k) own[k] = __float2bfloat16(v[k] * scale * __bfloat162float(w[k]));
}

// Repeats each key head for its group of queries, from token-major to head-major order.
__global__ void repeat_key_heads(const half* in, half* out, int tokens, int key_heads, int group,
                                 int width) {
    const int i = global_x(), d = i % width, token = i / width % tokens, head = i / width / tokens;
    out[i] = in[(token * key_heads + head / group) * width + d];
}

// Projects each token down with its own low-rank adapter; a block per token and rank.
__global__ void lora_shrink(const uint4* __restrict__ x, const uint4* __restrict__ adapters,
                            const int* __restrict__ choices, float* out, int vectors) {
    const uint4* row = adapters + (choices[blockIdx.y] * gridDim.x + blockIdx.x) * vectors;
    float sum = 0;
    for (int i = threadIdx.x; i < vectors; i += blockDim.x) {
        const uint4 a = x[blockIdx.y * vectors + i], b = row[i];
        for (int k = 0; k < 4; ++k) {
            const float2 p = __half22float2(reinterpret_cast<const half2*>(&a)[k] *
                                            reinterpret_cast<const half2*>(&b)[k]);
            sum += p.x + p.y;
        }
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0) out[blockIdx.y * gridDim.x + blockIdx.x] = sum;
}

// Words hold four 8-bit values. 64 x 64 outputs per block, scaled by row and by column.
__global__ void gemm_int8_tiles(const int* __restrict__ a, const int* __restrict__ b,
                                const float* row_scales, const float* column_scales, half* out,
                                int n, int words) {
    __shared__ int left[64][17], right[64][17];
    const int tx = threadIdx.x, ty = threadIdx.y, row = blockIdx.y * 64, column = blockIdx.x * 64;
    int sums[4][4] = {};
    for (int base = 0; base < words; base += 16) {
        for (int i = 0; i < 4; ++i) {
            left[ty + 16 * i][tx] = a[(row + ty + 16 * i) * words + base + tx];
            right[ty + 16 * i][tx] = b[(column + ty + 16 * i) * words + base + tx];
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < 16; ++k)
            for (int i = 0; i < 4; ++i)
                for (int j = 0; j < 4; ++j)
                    sums[i][j] = __dp4a(left[ty + 16 * i][k], right[tx + 16 * j][k], sums[i][j]);
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j) {
            const int r = row + ty + 16 * i, c = column + tx + 16 * j;
            out[r * n + c] = __float2half(sums[i][j] * row_scales[r] * column_scales[c]);
        }
}

// Adafactor's step: the second moment is the product of a row's and a column's.
__global__ void adafactor_apply(float4* __restrict__ weights, const float4* __restrict__ gradients,
                                const float* __restrict__ row_moments,
                                const float4* __restrict__ column_moments, float rate) {
    const int i = blockIdx.y * grid_threads() + global_x();
    const float step = rate * rsqrtf(row_moments[blockIdx.y] + 1e-8f);
    const float4 w = weights[i], g = gradients[i], c = column_moments[global_x()];
    weights[i] = {w.x - step * g.x * rsqrtf(c.x + 1e-8f), w.y - step * g.y * rsqrtf(c.y + 1e-8f),
                  w.z - step * g.z * rsqrtf(c.z + 1e-8f), w.w - step * g.w * rsqrtf(c.w + 1e-8f)};
}

// The recurrence of a state-space layer: a thread per channel keeps 16 states.
__global__ void selective_scan(const float* __restrict__ x, const float* __restrict__ steps,
                               const float* __restrict__ decays, const float* __restrict__ b,
                               const float* __restrict__ c, float* __restrict__ y, int length) {
    float rates[16], states[16] = {};
    for (int s = 0; s < 16; ++s) rates[s] = -decays[global_x() * 16 + s];
    for (int t = 0; t < length; ++t) {
        const int token = blockIdx.y * length + t, i = token * grid_threads() + global_x();
        const float dt = steps[i], input = dt * x[i];
        float sum = 0;
        for (int s = 0; s < 16; ++s) {
            states[s] = states[s] * __expf(dt * rates[s]) + input * b[token * 16 + s];
            sum += states[s] * c[token * 16 + s];
        }
        y[i] = sum;
    }
}

// The divergence of a student's logits from a teacher's; a block per token.
__global__ void distillation_loss(const __nv_bfloat16* student, const __nv_bfloat16* teacher,
                                  float* losses, int vocabulary) {
    const size_t first = size_t(blockIdx.x) * vocabulary;
    float top = -INFINITY;
    for (int i = threadIdx.x; i < vocabulary; i += blockDim.x)
        top = fmaxf(
            top, fmaxf(__bfloat162float(student[first + i]), __bfloat162float(teacher[first + i])));
    top = block_max(top);
    float learnt = 0, taught = 0, gap = 0;
    for (int i = threadIdx.x; i < vocabulary; i += blockDim.x) {
        const float s = __bfloat162float(student[first + i]),
                    t = __bfloat162float(teacher[first + i]);
        const float weight = __expf(t - top);
        learnt += __expf(s - top);
        taught += weight;
        gap += weight * (t - s);
    }
    learnt = block_sum(learnt);
    taught = block_sum(taught);
    gap = block_sum(gap);
    if (threadIdx.x == 0) losses[blockIdx.x] = gap / taught + logf(learnt / taught);
}
