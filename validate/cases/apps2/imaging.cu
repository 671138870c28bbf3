// Image filters and convolutional layers.
#include <cuda_fp16.h>

#include "../device_helpers.cuh"

__global__ void sobel_bytes(const uint8_t* in, uint8_t* out, int width, int height) {
    const int x = global_x(), y = global_y();
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
    const uint8_t* p = in + y * width + x;
    const int gx =
        p[1 - width] + 2 * p[1] + p[1 + width] - p[-1 - width] - 2 * p[-1] - p[width - 1];
    const int gy =
        p[width - 1] + 2 * p[width] + p[width + 1] - p[-width - 1] - 2 * p[-width] - p[1 - width];
    out[y * width + x] = min(abs(gx) + abs(gy), 255);
}

// A thread per 2 x 2 pixels that share their chroma.
__global__ void nv12_to_rgba(const uint8_t* luma, const uchar2* chroma, uchar4* out, int width) {
    const int x = global_x(), y = global_y();
    const uchar2 uv = chroma[y * (width / 2) + x];
    const int u = uv.x - 128, v = uv.y - 128;
    for (int k = 0; k < 4; ++k) {
        const int i = (2 * y + k / 2) * width + 2 * x + k % 2, l = 298 * (luma[i] - 16) + 128;
        out[i] = make_uchar4(clamp_index((l + 409 * v) >> 8, 256),
                             clamp_index((l - 100 * u - 208 * v) >> 8, 256),
                             clamp_index((l + 516 * u) >> 8, 256), 255);
    }
}

__global__ void rotate_bilinear(const float* __restrict__ in, float* __restrict__ out, int n,
                                float cosine, float sine) {
    const int x = global_x(), y = global_y();
    const float centre = n / 2;
    const float sx = centre + cosine * (x - centre) - sine * (y - centre);
    const float sy = centre + sine * (x - centre) + cosine * (y - centre);
    float value = 0;
    if (sx >= 0 && sy >= 0 && sx < n - 1 && sy < n - 1) {
        const float* p = in + int(sy) * n + int(sx);
        const float fx = sx - floorf(sx), fy = sy - floorf(sy);
        value = (1 - fy) * (p[0] + fx * (p[1] - p[0])) + fy * (p[n] + fx * (p[n + 1] - p[n]));
    }
    out[y * n + x] = value;
}

__constant__ float binomial_5x5[25] = {1,  4, 6, 4,  1,  4,  16, 24, 16, 4, 6, 24, 36,
                                       24, 6, 4, 16, 24, 16, 4,  1,  4,  6, 4, 1};

__global__ void conv_5x5_tiled(const float* in, float* out, int n) {
    __shared__ float tile[20][20];
    const int left = blockIdx.x * 16 - 2, top = blockIdx.y * 16 - 2;
    for (int i = threadIdx.y * 16 + threadIdx.x; i < 400; i += 256)
        tile[i / 20][i % 20] = in[clamp_index(top + i / 20, n) * n + clamp_index(left + i % 20, n)];
    __syncthreads();
    float sum = 0;
    for (int v = 0; v < 5; ++v)
        for (int u = 0; u < 5; ++u)
            sum += binomial_5x5[v * 5 + u] * tile[threadIdx.y + v][threadIdx.x + u];
    out[global_y() * n + global_x()] = sum / 256;
}

__global__ void im2col(const float* image, float* columns, int size, int taps) {
    const int i = global_x(), x = i % size, y = i / size % size, channel = i / size / size;
    float* out = columns + (size_t(channel) * taps * taps * size + y) * size + x;
    for (int v = y - taps / 2; v <= y + taps / 2; ++v)
        for (int u = x - taps / 2; u <= x + taps / 2; ++u, out += size * size)
            *out = u >= 0 && v >= 0 && u < size && v < size ? image[(channel * size + v) * size + u]
                                                            : 0;
}

// A block per row of an NHWC image; threadIdx.x is a pair of channels.
__global__ void depthwise_nhwc_half2(const half2* __restrict__ in,
                                     const half2* __restrict__ filters, half2* __restrict__ out,
                                     int size) {
    const int pairs = blockDim.x, c = threadIdx.x, y = blockIdx.x, image = blockIdx.y;
    for (int x = threadIdx.y; x < size; x += blockDim.y) {
        half2 sum = __float2half2_rn(0);
        for (int k = 0; k < 9; ++k) {
            const int u = x + k % 3 - 1, v = y + k / 3 - 1;
            if (u >= 0 && v >= 0 && u < size && v < size)
                sum = __hfma2(in[((image * size + v) * size + u) * pairs + c],
                              filters[k * pairs + c], sum);
        }
        out[((image * size + y) * size + x) * pairs + c] = sum;
    }
}

__global__ void bilateral_filter(const float* in, float* out, int width, int height, int radius) {
    const int x = global_x(), y = global_y();
    const float centre = in[y * width + x];
    float sum = 0, weights = 0;
    for (int dy = -radius; dy <= radius; ++dy)
        for (int dx = -radius; dx <= radius; ++dx) {
            const float v = in[clamp_index(y + dy, height) * width + clamp_index(x + dx, width)];
            const float weight =
                __expf(-0.1f * (dx * dx + dy * dy) - 8 * (v - centre) * (v - centre));
            sum += weight * v;
            weights += weight;
        }
    out[y * width + x] = sum / weights;
}
