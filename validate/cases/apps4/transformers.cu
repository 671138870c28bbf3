// Pieces of transformer inference and training.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "../device_helpers.cuh"

// A block sums 32 columns over all rows.
__global__ void layernorm_backward_weights(const float* __restrict__ dy,
                                           const float* __restrict__ x,
                                           const float* __restrict__ means,
                                           const float* __restrict__ scales, float* dgamma,
                                           float* dbeta, int rows, int width) {
    __shared__ float2 parts[16][33];
    const int column = global_x();
    float2 sum = {0, 0};
    for (int r = threadIdx.y; r < rows; r += 16) {
        const float g = dy[r * width + column];
        sum = {sum.x + g * (x[r * width + column] - means[r]) * scales[r], sum.y + g};
    }
    parts[threadIdx.y][threadIdx.x] = sum;
    __syncthreads();
    if (threadIdx.y > 0) return;
    for (int k = 1; k < 16; ++k)
        sum = {sum.x + parts[k][threadIdx.x].x, sum.y + parts[k][threadIdx.x].y};
    dgamma[column] = sum.x;
    dbeta[column] = sum.y;
}

struct alignas(16) Bfloat16x8 {
    __nv_bfloat162 pair[4];
};

// Adds to the residual stream and normalises, both in place; a thread holds eight values.
__global__ void residual_rmsnorm_bf16(Bfloat16x8* __restrict__ x, Bfloat16x8* __restrict__ residual,
                                      const Bfloat16x8* __restrict__ weight) {
    const int i = global_x();
    const Bfloat16x8 in = x[i];
    Bfloat16x8 v = residual[i];
    float squares = 0;
    for (int k = 0; k < 4; ++k) {
        v.pair[k] = __hadd2(v.pair[k], in.pair[k]);
        const float2 f = __bfloat1622float2(v.pair[k]);
        squares += f.x * f.x + f.y * f.y;
    }
    residual[i] = v;
    const __nv_bfloat162 scale =
        __float2bfloat162_rn(rsqrtf(block_sum(squares) / (8 * blockDim.x) + 1e-6f));
    const Bfloat16x8 w = weight[threadIdx.x];
    for (int k = 0; k < 4; ++k) v.pair[k] = __hmul2(__hmul2(v.pair[k], scale), w.pair[k]);
    x[i] = v;
}

// Rotates the two halves of each head of 128, with angles from a table.
__global__ void rope_halves_cached(const int64_t* positions, const half* angles, half* q,
                                   int heads) {
    const half* table = angles + positions[blockIdx.x] * 128;
    for (int i = threadIdx.x; i < heads * 64; i += blockDim.x) {
        half* v = q + (size_t(blockIdx.x) * heads + i / 64) * 128 + i % 64;
        const half c = __ldg(table + i % 64), s = __ldg(table + 64 + i % 64), a = v[0], b = v[64];
        v[0] = a * c - b * s;
        v[64] = b * c + a * s;
    }
}

// A block per head and sequence, and a warp per cached token, in pages of 16.
__global__ void paged_attention_scores(const half2* __restrict__ q, const half2* __restrict__ cache,
                                       const int* __restrict__ pages,
                                       const int* __restrict__ lengths, float* __restrict__ scores,
                                       int capacity) {
    const int sequence = blockIdx.y, head = sequence * gridDim.x + blockIdx.x,
              lane = threadIdx.x % 32;
    const half2 q0 = q[head * 64 + lane], q1 = q[head * 64 + 32 + lane];
    for (int t = threadIdx.x / 32; t < lengths[sequence]; t += blockDim.x / 32) {
        const size_t page = pages[(sequence * capacity + t) / 16];
        const half2* key = cache + ((page * gridDim.x + blockIdx.x) * 16 + t % 16) * 64;
        const float2 part = __half22float2(__hfma2(q0, key[lane], q1 * key[32 + lane]));
        const float score = warp_sum(part.x + part.y);
        if (lane == 0) scores[head * capacity + t] = score;
    }
}

// Weights are stored input by input; blockIdx.y takes 128 inputs.
__global__ void gemv_bf16_split_inputs(const __nv_bfloat162* weights, const __nv_bfloat16* x,
                                       float* y, int pairs) {
    __shared__ float inputs[128];
    if (threadIdx.x < 128)
        inputs[threadIdx.x] = __bfloat162float(x[blockIdx.y * 128 + threadIdx.x]);
    __syncthreads();
    float2 sum = {0, 0};
#pragma unroll 8
    for (int k = 0; k < 128; ++k) {
        const float2 w = __bfloat1622float2(weights[(blockIdx.y * 128 + k) * pairs + global_x()]);
        sum = {sum.x + w.x * inputs[k], sum.y + w.y * inputs[k]};
    }
    atomicAdd(&y[2 * global_x()], sum.x);
    atomicAdd(&y[2 * global_x() + 1], sum.y);
}

// 128 x 128 outputs per block, 8 x 8 per thread.
__global__ void __launch_bounds__(256)
    sgemm_8x8(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c,
              int n, int depth) {
    __shared__ __align__(16) float left[8][128], right[8][128];
    const int t = threadIdx.x, tx = t % 16 * 8, ty = t / 16 * 8;
    const int row = blockIdx.y * 128, column = blockIdx.x * 128;
    float sum[8][8] = {};
    for (int base = 0; base < depth; base += 8) {
        const float4 v =
            *reinterpret_cast<const float4*>(a + (row + t / 2) * depth + base + t % 2 * 4);
        const float parts[4] = {v.x, v.y, v.z, v.w};
        for (int k = 0; k < 4; ++k) left[t % 2 * 4 + k][t / 2] = parts[k];
        *reinterpret_cast<float4*>(&right[t / 32][t % 32 * 4]) =
            *reinterpret_cast<const float4*>(b + (base + t / 32) * n + column + t % 32 * 4);
        __syncthreads();
#pragma unroll
        for (int k = 0; k < 8; ++k)
            for (int i = 0; i < 8; ++i)
                for (int j = 0; j < 8; ++j) sum[i][j] += left[k][ty + i] * right[k][tx + j];
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < 8; ++i)
        for (int j = 0; j < 8; j += 4)
            *reinterpret_cast<float4*>(c + (row + ty + i) * n + column + tx + j) = {
                sum[i][j], sum[i][j + 1], sum[i][j + 2], sum[i][j + 3]};
}

__global__ void dropout_with_mask(const float* in, float* out, uint8_t* mask, float rate, int n) {
    unsigned state = mix_bits(global_x());
    for (int i = global_x(); i < n; i += grid_threads()) {
        const bool keep = next_uniform(state) > rate;
        out[i] = in[i] * keep * (1 / (1 - rate));
        mask[i] = keep;
    }
}

// Greedy sampling: a block per sequence.
__global__ void argmax_logits(const float* logits, int* tokens, int vocabulary) {
    __shared__ float tops[1024];
    __shared__ int places[1024];
    const int t = threadIdx.x;
    float top = -INFINITY;
    int place = 0;
    for (int i = t; i < vocabulary; i += blockDim.x) {
        const float v = logits[blockIdx.x * vocabulary + i];
        if (v > top) {
            top = v;
            place = i;
        }
    }
    tops[t] = top;
    places[t] = place;
    for (int step = blockDim.x / 2; step > 0; step /= 2) {
        __syncthreads();
        if (t < step && tops[t + step] > tops[t]) {
            tops[t] = tops[t + step];
            places[t] = places[t + step];
        }
    }
    if (t == 0) tokens[blockIdx.x] = places[0];
}

__constant__ float four_bit_levels[16] = {-1,    -0.7f, -0.53f, -0.39f, -0.28f, -0.18f, -0.09f, 0,
                                          0.08f, 0.16f, 0.25f,  0.34f,  0.44f,  0.56f,  0.72f,  1};

// Two codes per byte, and a scale per 64 weights.
__global__ void dequantise_codebook(const uint8_t* codes, const float* scales, half2* out) {
    const int i = global_x(), both = codes[i];
    out[i] = __floats2half2_rn(four_bit_levels[both >> 4] * scales[i / 32],
                               four_bit_levels[both & 15] * scales[i / 32]);
}
