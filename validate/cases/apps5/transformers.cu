// Pieces of transformer inference and training.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <mma.h>

#include "../device_helpers.cuh"

namespace wmma = nvcuda::wmma;

// The gradient of the input; a warp per row reads it twice.
__global__ void layernorm_backward_inputs(const float* dy, const float* x, const float* gamma,
                                          const float* means, const float* scales, float* dx,
                                          int width) {
    const int row = global_x() / 32, lane = threadIdx.x % 32, first = row * width;
    const float mean = means[row], scale = scales[row];
    float plain = 0, weighted = 0;
    for (int c = lane; c < width; c += 32) {
        const float g = dy[first + c] * gamma[c];
        plain += g;
        weighted += g * (x[first + c] - mean) * scale;
    }
    plain = warp_sum(plain) / width;
    weighted = warp_sum(weighted) / width;
    for (int c = lane; c < width; c += 32)
        dx[first + c] =
            scale * (dy[first + c] * gamma[c] - plain - (x[first + c] - mean) * scale * weighted);
}

struct alignas(16) Bfloat16x8 {
    __nv_bfloat16 at[8];
};

__global__ void gelu_backward_bf16(const Bfloat16x8* __restrict__ x,
                                   const Bfloat16x8* __restrict__ dy, Bfloat16x8* __restrict__ dx) {
    const Bfloat16x8 in = x[global_x()], gradient = dy[global_x()];
    Bfloat16x8 out;
    for (int k = 0; k < 8; ++k) {
        const float v = __bfloat162float(in.at[k]);
        const float t = tanhf(0.797885f * (v + 0.044715f * v * v * v));
        const float slope = 0.5f * (1 + t) + 0.398942f * v * (1 - t * t) * (1 + 0.134145f * v * v);
        out.at[k] = __float2bfloat16(slope * __bfloat162float(gradient.at[k]));
    }
    dx[global_x()] = out;
}

// A warp per group of 128 activations. Scales are stored group by group, as the product reads them.
__global__ void quantise_groups_fp8(const half2* __restrict__ x, __nv_fp8x4_e4m3* __restrict__ out,
                                    float* __restrict__ scales, int tokens, int groups) {
    const int i = global_x(), group = i / 32;
    const float2 a = __half22float2(x[2 * i]), b = __half22float2(x[2 * i + 1]);
    const float top = warp_max(fmaxf(fmaxf(fabsf(a.x), fabsf(a.y)), fmaxf(fabsf(b.x), fabsf(b.y))));
    const float scale = fmaxf(top, 1e-10f) * (1.0f / 448), inverse = 1 / scale;
    out[i] =
        __nv_fp8x4_e4m3(make_float4(a.x * inverse, a.y * inverse, b.x * inverse, b.y * inverse));
    if (threadIdx.x % 32 == 0) scales[group % groups * tokens + group / groups] = scale;
}

// A thread per token picks its two best experts.
__global__ void route_top2_experts(const float* logits, int2* chosen, float2* weights, int* loads,
                                   int experts) {
    const int token = global_x();
    float best = -INFINITY, second = -INFINITY;
    int2 picks = {0, 0};
    for (int e = 0; e < experts; ++e) {
        const float v = logits[token * experts + e];
        if (v > best) {
            second = best;
            best = v;
            picks = {e, picks.x};
        } else if (v > second) {
            second = v;
            picks.y = e;
        }
    }
    const float share = 1 / (1 + expf(second - best));
    chosen[token] = picks;
    weights[token] = {share, 1 - share};
    atomicAdd(&loads[picks.x], 1);
    atomicAdd(&loads[picks.y], 1);
}

// Joins the partial results of attention that was split along the keys; a block per head.
__global__ void attention_merge_splits(const float* __restrict__ parts,
                                       const float* __restrict__ log_sums, half* __restrict__ out,
                                       int splits) {
    const int first = blockIdx.x * splits;
    float top = -INFINITY, total = 0, sum = 0;
    for (int s = 0; s < splits; ++s) top = fmaxf(top, log_sums[first + s]);
    for (int s = 0; s < splits; ++s) {
        const float weight = __expf(log_sums[first + s] - top);
        total += weight;
        sum += weight * parts[(first + s) * blockDim.x + threadIdx.x];
    }
    out[global_x()] = __float2half(sum / total);
}

// x times the transpose of w: 64 x 64 outputs per block, 32 x 32 per warp.
__global__ void __launch_bounds__(128)
    linear_wmma_staged(const half* __restrict__ x, const half* __restrict__ w,
                       float* __restrict__ out, int n, int depth) {
    __shared__ __align__(32) half left[64][40], right[64][40];
    const int warp = threadIdx.x / 32, wy = warp / 2 * 32, wx = warp % 2 * 32;
    const int row = blockIdx.y * 64, column = blockIdx.x * 64;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[2][2];
    for (int k = 0; k < 4; ++k) wmma::fill_fragment(sums[k / 2][k % 2], 0.0f);
    for (int base = 0; base < depth; base += 32) {
        for (int piece = 0; piece < 2; ++piece) {
            const int r = piece * 32 + threadIdx.x / 4, c = threadIdx.x % 4 * 8;
            *reinterpret_cast<uint4*>(&left[r][c]) =
                *reinterpret_cast<const uint4*>(x + (row + r) * depth + base + c);
            *reinterpret_cast<uint4*>(&right[r][c]) =
                *reinterpret_cast<const uint4*>(w + (column + r) * depth + base + c);
        }
        __syncthreads();
        for (int k = 0; k < 32; k += 16) {
            wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a[2];
            wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> b[2];
            for (int i = 0; i < 2; ++i) {
                wmma::load_matrix_sync(a[i], &left[wy + 16 * i][k], 40);
                wmma::load_matrix_sync(b[i], &right[wx + 16 * i][k], 40);
            }
            for (int i = 0; i < 2; ++i)
                for (int j = 0; j < 2; ++j) wmma::mma_sync(sums[i][j], a[i], b[j], sums[i][j]);
        }
        __syncthreads();
    }
    for (int i = 0; i < 2; ++i)
        for (int j = 0; j < 2; ++j)
            wmma::store_matrix_sync(out + (row + wy + 16 * i) * n + column + wx + 16 * j,
                                    sums[i][j], n, wmma::mem_row_major);
}

// A warp averages up to 40 rows of 128 values.
__global__ void embedding_bag_mean(const float4* __restrict__ table,
                                   const int64_t* __restrict__ ids, const int* __restrict__ sizes,
                                   float4* __restrict__ out, int capacity) {
    const int bag = blockIdx.x * blockDim.y + threadIdx.y, size = sizes[bag];
    float4 sum = {0, 0, 0, 0};
    for (int k = 0; k < size; ++k) {
        const float4 v = table[ids[bag * capacity + k] * 32 + threadIdx.x];
        sum = {sum.x + v.x, sum.y + v.y, sum.z + v.z, sum.w + v.w};
    }
    const float scale = 1.0f / max(size, 1);
    out[bag * 32 + threadIdx.x] = {sum.x * scale, sum.y * scale, sum.z * scale, sum.w * scale};
}

// The Lion optimiser, with a moving average of the weights.
__global__ void lion_with_average(float* weights, float* momenta, float* averages,
                                  const float* gradients, float rate, float decay, int n) {
    const int i = global_x();
    if (i >= n) return;
    const float g = gradients[i], m = momenta[i];
    const float w = weights[i] * (1 - rate * decay) - copysignf(rate, 0.9f * m + 0.1f * g);
    weights[i] = w;
    momenta[i] = 0.99f * m + 0.01f * g;
    averages[i] += 0.001f * (w - averages[i]);
}
