// Pieces of transformer inference and training.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

#include "../device_helpers.cuh"

// A block per group of an NCHW image, followed by SiLU.
__global__ void groupnorm_silu(const float* x, const float* gamma, const float* beta, float* y,
                               int channels, int pixels) {
    const int count = channels * pixels;
    const size_t first = size_t(blockIdx.x) * count;
    float sum = 0, squares = 0;
    for (int i = threadIdx.x; i < count; i += blockDim.x) {
        sum += x[first + i];
        squares += x[first + i] * x[first + i];
    }
    const float mean = block_sum(sum) / count;
    const float scale = rsqrtf(block_sum(squares) / count - mean * mean + 1e-5f);
    for (int c = 0; c < channels; ++c) {
        const int channel = blockIdx.x % 32 * channels + c;
        for (int i = c * pixels + threadIdx.x; i < (c + 1) * pixels; i += blockDim.x) {
            const float v = (x[first + i] - mean) * scale * gamma[channel] + beta[channel];
            y[first + i] = v / (1 + __expf(-v));
        }
    }
}

// A warp per row; a token sees only those before it.
__global__ void softmax_causal_half(const half* __restrict__ scores, half* __restrict__ out,
                                    int length, float scale) {
    const int row = global_x() / 32, lane = threadIdx.x % 32, seen = row % length + 1;
    const size_t first = size_t(row) * length;
    float top = -INFINITY, sum = 0;
    for (int i = lane; i < seen; i += 32) top = fmaxf(top, __half2float(scores[first + i]));
    top = warp_max(top);
    for (int i = lane; i < seen; i += 32)
        sum += __expf(scale * (__half2float(scores[first + i]) - top));
    const float inverse = 1 / warp_sum(sum);
    for (int i = lane; i < length; i += 32)
        out[first + i] = __float2half(
            i < seen ? __expf(scale * (__half2float(scores[first + i]) - top)) * inverse : 0);
}

// A block per head, and a thread per dimension; four heads share their values.
__global__ void decode_weighted_values(const float* weights, const half* values, half* out,
                                       int length) {
    const int head = blockIdx.y * gridDim.x + blockIdx.x;
    const half* v = values + size_t(head / 4) * length * 128 + threadIdx.x;
    float sum = 0;
    for (int t = 0; t < length; ++t) sum += weights[head * length + t] * __half2float(v[t * 128]);
    out[head * 128 + threadIdx.x] = __float2half(sum);
}

__global__ void embedding_backward(const int* tokens, const float* gradients, float* table,
                                   int width) {
    float* row = table + size_t(tokens[blockIdx.x]) * width;
    for (int i = threadIdx.x; i < width; i += blockDim.x)
        atomicAdd(&row[i], gradients[blockIdx.x * width + i]);
}

// A block per output.
__global__ void gemv_int8_dp4a(const int4* __restrict__ weights, const int4* __restrict__ x,
                               const float* __restrict__ scales, float* __restrict__ y,
                               int chunks) {
    int sum = 0;
    for (int c = threadIdx.x; c < chunks; c += blockDim.x) {
        const int4 w = weights[blockIdx.x * chunks + c], v = x[c];
        sum = __dp4a(w.x, v.x, __dp4a(w.y, v.y, __dp4a(w.z, v.z, __dp4a(w.w, v.w, sum))));
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0) y[blockIdx.x] = sum * scales[blockIdx.x];
}

__global__ void adamw_mixed_precision(float* master, __nv_bfloat16* weights,
                                      const __nv_bfloat16* gradients, float* mean, float* variance,
                                      float rate, float decay) {
    const int i = global_x();
    const float g = __bfloat162float(gradients[i]);
    const float m = mean[i] = 0.9f * mean[i] + 0.1f * g;
    const float v = variance[i] = 0.999f * variance[i] + 0.001f * g * g;
    master[i] -= rate * (m / (sqrtf(v) + 1e-8f) + decay * master[i]);
    weights[i] = __float2bfloat16(master[i]);
}

// A thread per query of 32 dimensions, over tiles of keys and values, with a running softmax.
__global__ void attention_fused_tiles(const float* __restrict__ q, const float* __restrict__ k,
                                      const float* __restrict__ v, float* __restrict__ out,
                                      int length) {
    __shared__ float keys[32 * 32], values[32 * 32];
    const int head = blockIdx.y * length * 32, own = head + global_x() * 32;
    float query[32], result[32] = {}, top = -INFINITY, sum = 0;
    for (int d = 0; d < 32; ++d) query[d] = q[own + d];
    for (int base = 0; base < length; base += 32) {
        for (int i = threadIdx.x; i < 1024; i += blockDim.x) {
            keys[i] = k[head + base * 32 + i];
            values[i] = v[head + base * 32 + i];
        }
        __syncthreads();
        for (int j = 0; j < 32; ++j) {
            float score = 0;
            for (int d = 0; d < 32; ++d) score += query[d] * keys[j * 32 + d];
            const float raised = fmaxf(top, score), fade = __expf(top - raised),
                        weight = __expf(score - raised);
            for (int d = 0; d < 32; ++d) result[d] = result[d] * fade + weight * values[j * 32 + d];
            sum = sum * fade + weight;
            top = raised;
        }
        __syncthreads();
    }
    for (int d = 0; d < 32; ++d) out[own + d] = result[d] / sum;
}

// Blends the outputs of the two experts that each token went to.
__global__ void experts_combine(const half2* __restrict__ outputs, const int* __restrict__ rows,
                                const float* __restrict__ gates, half2* __restrict__ out,
                                int pairs) {
    const int token = blockIdx.x;
    for (int i = threadIdx.x; i < pairs; i += blockDim.x) {
        half2 sum = __float2half2_rn(0);
        for (int e = 2 * token; e < 2 * token + 2; ++e)
            sum = __hfma2(__float2half2_rn(gates[e]), outputs[rows[e] * pairs + i], sum);
        out[token * pairs + i] = sum;
    }
}

// 64 x 64 attention scores per block, from padded tiles of 64 dimensions.
__global__ void wmma_attention_scores(const uint4* q, const uint4* k, float* scores, int length) {
    using namespace nvcuda::wmma;
    __shared__ __align__(32) half queries[64][72], keys[64][72];
    const int row = blockIdx.z * length + blockIdx.y * 64, warp = threadIdx.x / 32;
    for (int i = threadIdx.x; i < 512; i += 128) {
        *reinterpret_cast<uint4*>(&queries[i / 8][i % 8 * 8]) = q[row * 8 + i];
        *reinterpret_cast<uint4*>(&keys[i / 8][i % 8 * 8]) =
            k[(blockIdx.z * length + blockIdx.x * 64) * 8 + i];
    }
    __syncthreads();
    for (int column = 0; column < 64; column += 16) {
        fragment<accumulator, 16, 16, 16, float> sum;
        fill_fragment(sum, 0.0f);
        for (int d = 0; d < 64; d += 16) {
            fragment<matrix_a, 16, 16, 16, half, row_major> left;
            fragment<matrix_b, 16, 16, 16, half, col_major> right;
            load_matrix_sync(left, &queries[warp * 16][d], 72);
            load_matrix_sync(right, &keys[column][d], 72);
            mma_sync(sum, left, right, sum);
        }
        store_matrix_sync(scores + (row + warp * 16) * length + blockIdx.x * 64 + column, sum,
                          length, mem_row_major);
    }
}
