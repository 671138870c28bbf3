// Pieces of transformer inference and training.
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

#include "../device_helpers.cuh"

// A warp per row, and a pass each for the mean, the variance and the output.
__global__ void layernorm_three_passes(const float* x, const float* gamma, const float* beta,
                                       float* y, int width) {
    const int lane = threadIdx.x % 32;
    const size_t row = size_t(global_x() / 32) * width;
    float sum = 0, squares = 0;
    for (int i = lane; i < width; i += 32) sum += x[row + i];
    const float mean = warp_sum(sum) / width;
    for (int i = lane; i < width; i += 32) squares += (x[row + i] - mean) * (x[row + i] - mean);
    const float scale = rsqrtf(warp_sum(squares) / width + 1e-5f);
    for (int i = lane; i < width; i += 32)
        y[row + i] = (x[row + i] - mean) * scale * gamma[i] + beta[i];
}

// A block per row of a vocabulary, with a running maximum.
__global__ void softmax_online(const float* __restrict__ logits, float* __restrict__ out,
                               int width) {
    const size_t row = size_t(blockIdx.x) * width;
    float top = -INFINITY, sum = 0;
    for (int i = threadIdx.x; i < width; i += blockDim.x) {
        const float v = logits[row + i], raised = fmaxf(top, v);
        sum = sum * __expf(top - raised) + __expf(v - raised);
        top = raised;
    }
    const float row_top = block_max(top), inverse = 1 / block_sum(sum * __expf(top - row_top));
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        out[row + i] = __expf(logits[row + i] - row_top) * inverse;
}

// Pages of 16 tokens: keys as [head][dim / 8][token][8], values as [head][dim][token].
__global__ void kv_cache_append_paged(const half* keys, const half* values, const int64_t* slots,
                                      half* key_cache, half* value_cache, int width) {
    const int64_t slot = slots[blockIdx.x], page = slot / 16 * width * 16, token = slot % 16;
    for (int i = threadIdx.x; i < width; i += blockDim.x) {
        key_cache[page + (i / 8 * 16 + token) * 8 + i % 8] = keys[blockIdx.x * width + i];
        value_cache[page + i * 16 + token] = values[blockIdx.x * width + i];
    }
}

// A warp per output, 16 bytes per load.
__global__ void gemv_half_vectorised(const uint4* __restrict__ weights, const uint4* __restrict__ x,
                                     half* __restrict__ y, int chunks) {
    const int row = global_x() / 32;
    float sum = 0;
    for (int c = threadIdx.x % 32; c < chunks; c += 32) {
        const uint4 w = weights[row * chunks + c], v = x[c];
        for (int k = 0; k < 4; ++k) {
            const float2 product = __half22float2(reinterpret_cast<const half2*>(&w)[k] *
                                                  reinterpret_cast<const half2*>(&v)[k]);
            sum += product.x + product.y;
        }
    }
    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0) y[row] = __float2half(sum);
}

// Two stages of asynchronous copies; a is stored transposed.
__global__ void sgemm_async_stages(const float* __restrict__ a, const float* __restrict__ b,
                                   float* __restrict__ c, int n, int depth) {
    __shared__ float4 left[2][16][16], right[2][16][16];
    const int tx = threadIdx.x % 16, ty = threadIdx.x / 16;
    const auto fetch = [&](int tile) {
        const int at = (tile * 16 + ty) * n + tx * 4;
        __pipeline_memcpy_async(&left[tile % 2][ty][tx], a + at + blockIdx.y * 64, 16);
        __pipeline_memcpy_async(&right[tile % 2][ty][tx], b + at + blockIdx.x * 64, 16);
    };
    float4 sum[4] = {};
    fetch(0);
    __pipeline_commit();
    for (int tile = 0; tile < depth / 16; ++tile) {
        if (tile + 1 < depth / 16) fetch(tile + 1);
        __pipeline_commit();
        __pipeline_wait_prior(1);
        __syncthreads();
#pragma unroll
        for (int k = 0; k < 16; ++k) {
            const float4 l = left[tile % 2][k][ty], r = right[tile % 2][k][tx];
            const float rows[4] = {l.x, l.y, l.z, l.w};
            for (int i = 0; i < 4; ++i) {
                sum[i].x += rows[i] * r.x;
                sum[i].y += rows[i] * r.y;
                sum[i].z += rows[i] * r.z;
                sum[i].w += rows[i] * r.w;
            }
        }
        __syncthreads();
    }
    for (int i = 0; i < 4; ++i)
        *reinterpret_cast<float4*>(c + (blockIdx.y * 64 + ty * 4 + i) * n + blockIdx.x * 64 +
                                   tx * 4) = sum[i];
}

__global__ void bias_gelu(const float* in, const float* bias, float* out, int width) {
    const int i = global_x();
    const float x = in[i] + bias[i % width];
    out[i] = 0.5f * x * (1 + tanhf(0.7978846f * (x + 0.044715f * x * x * x)));
}

// From [token][3][head][64] to three arrays of [head][token][64].
__global__ void split_heads(const half* qkv, half* q, half* k, half* v, int tokens, int heads) {
    const int i = global_x(), d = i % 64, token = i / 64 % tokens, head = i / 64 / tokens;
    const int from = (token * 3 * heads + head) * 64 + d;
    q[i] = qkv[from];
    k[i] = qkv[from + heads * 64];
    v[i] = qkv[from + 2 * heads * 64];
}

// A thread per sample.
__global__ void cross_entropy_naive(const float* logits, const int* labels, float* losses,
                                    int classes) {
    const float* row = logits + size_t(global_x()) * classes;
    float top = -INFINITY, sum = 0;
    for (int c = 0; c < classes; ++c) top = fmaxf(top, row[c]);
    for (int c = 0; c < classes; ++c) sum += expf(row[c] - top);
    losses[global_x()] = logf(sum) + top - row[labels[global_x()]];
}

__global__ void quantise_rows_int8(const float4* __restrict__ x, char4* __restrict__ q,
                                   float* __restrict__ scales, int quads) {
    const int row = blockIdx.x * quads;
    float top = 1e-8f;
    for (int i = threadIdx.x; i < quads; i += blockDim.x) {
        const float4 v = x[row + i];
        top = fmaxf(top, fmaxf(fmaxf(fabsf(v.x), fabsf(v.y)), fmaxf(fabsf(v.z), fabsf(v.w))));
    }
    const float gain = 127 / block_max(top);
    if (threadIdx.x == 0) scales[blockIdx.x] = 1 / gain;
    for (int i = threadIdx.x; i < quads; i += blockDim.x) {
        const float4 v = x[row + i];
        q[row + i] =
            make_char4(rintf(v.x * gain), rintf(v.y * gain), rintf(v.z * gain), rintf(v.w * gain));
    }
}
