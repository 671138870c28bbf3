// Pieces of transformer inference and training.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

#include "../device_helpers.cuh"

// A block per token; the row is read twice.
__global__ void rmsnorm_half2(const half2* __restrict__ x, const half2* __restrict__ weight,
                              half2* __restrict__ y, int pairs) {
    const size_t row = size_t(blockIdx.x) * pairs;
    float squares = 0;
    for (int i = threadIdx.x; i < pairs; i += blockDim.x) {
        const float2 v = __half22float2(x[row + i]);
        squares += v.x * v.x + v.y * v.y;
    }
    const half2 scale = __float2half2_rn(rsqrtf(block_sum(squares) / (2 * pairs) + 1e-6f));
    for (int i = threadIdx.x; i < pairs; i += blockDim.x)
        y[row + i] = x[row + i] * scale * weight[i];
}

// A warp holds a row of 512 scores in registers.
__global__ void softmax_in_registers(const float* scores, float* probabilities) {
    const size_t first = size_t(global_x() / 32) * 512 + threadIdx.x % 32;
    float v[16], top = -INFINITY, sum = 0;
    for (int k = 0; k < 16; ++k) top = fmaxf(top, v[k] = scores[first + 32 * k]);
    top = warp_max(top);
    for (int k = 0; k < 16; ++k) sum += v[k] = __expf(v[k] - top);
    const float inverse = 1 / warp_sum(sum);
    for (int k = 0; k < 16; ++k) probabilities[first + 32 * k] = v[k] * inverse;
}

// Rotates neighbouring pairs in place, computing the angles on the fly.
__global__ void rope_interleaved(float* q, int heads, int head_size) {
    const int token = blockIdx.x, pair = threadIdx.x;
    float* v = q + (size_t(token) * heads + blockIdx.y) * head_size + 2 * pair;
    float s, c;
    sincosf(token * powf(10000.0f, -2.0f * pair / head_size), &s, &c);
    const float a = v[0], b = v[1];
    v[0] = a * c - b * s;
    v[1] = a * s + b * c;
}

__global__ void embed_tokens(const int* tokens, const float4* words, const float4* positions,
                             float4* out, int quads, int context) {
    const int i = global_x(), token = i / quads, c = i % quads;
    const float4 w = words[size_t(tokens[token]) * quads + c];
    const float4 p = positions[token % context * quads + c];
    out[i] = make_float4(w.x + p.x, w.y + p.y, w.z + p.z, w.w + p.w);
}

// A warp per output; eight 4-bit weights per word, and a scale per 128 weights.
__global__ void gemv_int4(const unsigned* __restrict__ weights, const half* __restrict__ scales,
                          const uint4* __restrict__ x, half* __restrict__ y, int words) {
    const int row = global_x() / 32, lane = threadIdx.x % 32;
    float sum = 0;
    for (int w = lane; w < words; w += 32) {
        const unsigned packed = weights[row * words + w];
        const uint4 raw = x[w];
        const half* inputs = reinterpret_cast<const half*>(&raw);
        float part = 0;
        for (int k = 0; k < 8; ++k)
            part += (int(packed >> 4 * k & 15) - 8) * __half2float(inputs[k]);
        sum += part * __half2float(scales[(row * words + w) / 16]);
    }
    sum = warp_sum(sum);
    if (lane == 0) y[row] = __float2half(sum);
}

// 64 x 64 outputs per block, 4 x 4 per thread.
__global__ void sgemm_4x4(const float* a, const float* b, float* c, int n, int depth) {
    __shared__ float left[16][65], right[16][64];
    const int tx = threadIdx.x % 16, ty = threadIdx.x / 16;
    const int row = blockIdx.y * 64, column = blockIdx.x * 64;
    float sum[4][4] = {};
    for (int base = 0; base < depth; base += 16) {
        for (int i = threadIdx.x; i < 1024; i += 256) {
            left[i % 16][i / 16] = a[(row + i / 16) * depth + base + i % 16];
            right[i / 64][i % 64] = b[(base + i / 64) * n + column + i % 64];
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < 16; ++k)
            for (int i = 0; i < 4; ++i)
                for (int j = 0; j < 4; ++j) sum[i][j] += left[k][ty * 4 + i] * right[k][tx * 4 + j];
        __syncthreads();
    }
    for (int i = 0; i < 4; ++i)
        for (int j = 0; j < 4; ++j) c[(row + ty * 4 + i) * n + column + tx * 4 + j] = sum[i][j];
}

// Each row holds the gate, then the value.
__global__ void swiglu_bf16(const __nv_bfloat16* __restrict__ in, __nv_bfloat16* __restrict__ out,
                            int width) {
    const __nv_bfloat16* row = in + size_t(blockIdx.x) * 2 * width;
    for (int i = threadIdx.x; i < width; i += blockDim.x) {
        const float gate = __bfloat162float(row[i]), value = __bfloat162float(row[width + i]);
        out[size_t(blockIdx.x) * width + i] = __float2bfloat16(gate / (1 + __expf(-gate)) * value);
    }
}

// One query per head against the cached keys, a thread per position.
__global__ void decode_scores_naive(const float* q, const float* keys, float* scores, int head_size,
                                    int length) {
    const int position = global_x(), head = blockIdx.y;
    const float* key = keys + (size_t(position) * gridDim.y + head) * head_size;
    float sum = 0;
    for (int d = 0; d < head_size; ++d) sum += q[head * head_size + d] * key[d];
    scores[head * length + position] = sum * rsqrtf(head_size);
}

// A warp per 16 x 16 tile, straight from global memory; b is column-major.
__global__ void wmma_gemm_direct(const half* a, const half* b, float* c, int n, int depth) {
    using namespace nvcuda::wmma;
    const int row = global_x() / 32 * 16, column = global_y() * 16;
    fragment<matrix_a, 16, 16, 16, half, row_major> left;
    fragment<matrix_b, 16, 16, 16, half, col_major> right;
    fragment<accumulator, 16, 16, 16, float> sum;
    fill_fragment(sum, 0.0f);
    for (int k = 0; k < depth; k += 16) {
        load_matrix_sync(left, a + row * depth + k, depth);
        load_matrix_sync(right, b + column * depth + k, depth);
        mma_sync(sum, left, right, sum);
    }
    store_matrix_sync(c + row * n + column, sum, n, mem_row_major);
}
