// Image filters, conversions and layers of vision networks.
#include "../device_helpers.cuh"

__global__ void sharpen_rgb_bytes(const uint8_t* in, uint8_t* out, int width, int height) {
    const int x = global_x(), y = global_y();
    if (x >= width || y >= height) return;
    for (int c = 0; c < 3; ++c) {
        const auto at = [&](int dx, int dy) {
            return in[(clamp_index(y + dy, height) * width + clamp_index(x + dx, width)) * 3 + c];
        };
        out[(y * width + x) * 3 + c] =
            clamp_index(5 * at(0, 0) - at(-1, 0) - at(1, 0) - at(0, -1) - at(0, 1), 256);
    }
}

// A thread converts 2 x 2 pixels.
__global__ void bgra_to_i420(const uchar4* __restrict__ in, uint8_t* luma, uint8_t* blue,
                             uint8_t* red, int width) {
    const int x = global_x(), y = global_y();
    int r = 0, g = 0, b = 0;
    for (int k = 0; k < 4; ++k) {
        const int i = (2 * y + k / 2) * width + 2 * x + k % 2;
        const uchar4 p = in[i];
        luma[i] = ((66 * p.z + 129 * p.y + 25 * p.x + 128) >> 8) + 16;
        r += p.z;
        g += p.y;
        b += p.x;
    }
    blue[y * (width / 2) + x] = ((112 * b - 38 * r - 74 * g + 512) >> 10) + 128;
    red[y * (width / 2) + x] = ((112 * r - 94 * g - 18 * b + 512) >> 10) + 128;
}

// Canny's thinning: keeps a pixel that is strongest along its gradient's direction.
__global__ void canny_suppress(const float* magnitudes, const uint8_t* directions, uint8_t* edges,
                               int width, int height, float low, float high) {
    const int x = global_x(), y = global_y(), i = y * width + x;
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
    const float m = magnitudes[i];
    uint8_t kind = 0;
    if (m > low) {
        const int direction = directions[i], step = direction == 0 ? 1 : width + 2 - direction;
        if (m > magnitudes[i - step] && m >= magnitudes[i + step]) kind = m > high ? 2 : 1;
    }
    edges[i] = kind;
}

// Compares 3 x 3 patches within a window of 7 x 7.
__global__ void non_local_means(const float* __restrict__ in, float* __restrict__ out, int width,
                                int height, float strength) {
    __shared__ float tile[24][24];
    for (int k = threadIdx.y * 16 + threadIdx.x; k < 24 * 24; k += 256)
        tile[k / 24][k % 24] = in[clamp_index(blockIdx.y * 16 + k / 24 - 4, height) * width +
                                  clamp_index(blockIdx.x * 16 + k % 24 - 4, width)];
    __syncthreads();
    const int x = threadIdx.x + 4, y = threadIdx.y + 4;
    float sum = 0, total = 0;
    for (int dy = -3; dy <= 3; ++dy)
        for (int dx = -3; dx <= 3; ++dx) {
            float distance = 0;
            for (int v = -1; v <= 1; ++v)
                for (int u = -1; u <= 1; ++u) {
                    const float d = tile[y + v][x + u] - tile[y + dy + v][x + dx + u];
                    distance += d * d;
                }
            const float weight = __expf(-strength * distance);
            sum += weight * tile[y + dy][x + dx];
            total += weight;
        }
    out[global_y() * width + global_x()] = sum / total;
}

// Trilinear look-up in a colour cube of 33 points a side.
__global__ void grade_by_colour_cube(const uchar4* in, const float4* __restrict__ cube,
                                     uchar4* out) {
    const uchar4 p = in[global_x()];
    const float4* corner = cube + (p.z / 8 * 33 + p.y / 8) * 33 + p.x / 8;
    const float fx = p.x % 8 * 0.125f, fy = p.y % 8 * 0.125f, fz = p.z % 8 * 0.125f;
    float3 sum = {0, 0, 0};
    for (int k = 0; k < 8; ++k) {
        const float4 v = corner[(k / 4 * 33 + k / 2 % 2) * 33 + k % 2];
        const float w = (k & 1 ? fx : 1 - fx) * (k & 2 ? fy : 1 - fy) * (k & 4 ? fz : 1 - fz);
        sum = {sum.x + w * v.x, sum.y + w * v.y, sum.z + w * v.z};
    }
    out[global_x()] = make_uchar4(255 * sum.x, 255 * sum.y, 255 * sum.z, p.w);
}

// The end of a residual block; a block per plane.
__global__ void batchnorm_add_relu(const float* x, const float* skip, const float* scales,
                                   const float* shifts, float* out, int area) {
    const size_t first = size_t(blockIdx.y * gridDim.x + blockIdx.x) * area;
    const float scale = scales[blockIdx.x], shift = shifts[blockIdx.x];
    for (int i = threadIdx.x; i < area; i += blockDim.x)
        out[first + i] = fmaxf(x[first + i] * scale + shift + skip[first + i], 0);
}

// A thread per bin of 7 x 7 averages four bilinear samples. Boxes are given in [0, 1).
__global__ void roi_align(const float* features, const float4* boxes, float* out, int channels,
                          int width, int height) {
    const int i = global_x(), bx = i % 7, by = i / 7 % 7, channel = i / 49 % channels;
    const float4 box = boxes[i / 49 / channels];
    const float left = box.x * (width - 34), top = box.y * (height - 34);
    const float step_x = (4 + 28 * box.z) * (1.0f / 14), step_y = (4 + 28 * box.w) * (1.0f / 14);
    float sum = 0;
    for (int k = 0; k < 4; ++k) {
        const float x = left + (2 * bx + k % 2 + 0.5f) * step_x,
                    y = top + (2 * by + k / 2 + 0.5f) * step_y;
        const float* p = features + (channel * height + int(y)) * width + int(x);
        const float fx = x - int(x), fy = y - int(y);
        sum += (1 - fy) * (p[0] + fx * (p[1] - p[0])) +
               fy * (p[width] + fx * (p[width + 1] - p[width]));
    }
    out[i] = 0.25f * sum;
}

// Corrects a detector's frame for its dark current and gain, and bins it 2 x 2.
__global__ void flat_field_and_bin(const ushort2* raw, const ushort2* dark, const float2* gain,
                                   float* out, int pairs) {
    float sum = 0;
    for (int k = 0; k < 2; ++k) {
        const int i = (2 * global_y() + k) * pairs + global_x();
        const ushort2 v = raw[i], d = dark[i];
        const float2 g = gain[i];
        sum += max(v.x - d.x, 0) * g.x + max(v.y - d.y, 0) * g.y;
    }
    out[global_y() * pairs + global_x()] = sum;
}
