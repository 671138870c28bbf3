// Image filters, conversions and layers of vision networks.
#include <cuda_fp16.h>

#include "../device_helpers.cuh"

// Lays a picture with transparency over part of a frame.
__global__ void overlay_with_alpha(const uchar4* picture, uchar3* frame, int width, int frame_width,
                                   int left, int top) {
    const uchar4 p = picture[global_y() * width + global_x()];
    if (p.w == 0) return;
    uchar3& under = frame[(top + global_y()) * frame_width + left + global_x()];
    const auto blend = [&](int a, int b) { return (a * p.w + b * (255 - p.w) + 127) / 255; };
    under = make_uchar3(blend(p.x, under.x), blend(p.y, under.y), blend(p.z, under.z));
}

// For stereo matching: a bit for each pixel of a 9 x 7 window that is darker than the centre.
__global__ void census_transform(const uint8_t* __restrict__ in, uint64_t* __restrict__ out,
                                 int width, int height) {
    const int x = global_x(), y = global_y(), i = y * width + x;
    if (x < 4 || y < 3 || x >= width - 4 || y >= height - 3) return;
    uint64_t bits = 0;
    for (int dy = -3; dy <= 3; ++dy)
        for (int dx = -4; dx <= 4; ++dx) bits = bits << 1 | (in[i + dy * width + dx] < in[i]);
    out[i] = bits;
}

// Turns overlapping tiles of 4 x 4 into the 16 matrices of a Winograd convolution.
__global__ void winograd_input_transform(const float* __restrict__ in, float* __restrict__ out,
                                         int side) {
    const int tile = global_x(), pitch = 2 * side + 2;
    const float* p =
        in + (tile / side / side * pitch + tile / side % side * 2) * pitch + tile % side * 2;
    float rows[4][4];
    for (int c = 0; c < 4; ++c) {
        rows[0][c] = p[c] - p[2 * pitch + c];
        rows[1][c] = p[pitch + c] + p[2 * pitch + c];
        rows[2][c] = p[2 * pitch + c] - p[pitch + c];
        rows[3][c] = p[pitch + c] - p[3 * pitch + c];
    }
    for (int r = 0; r < 4; ++r) {
        const float* v = rows[r];
        const float parts[4] = {v[0] - v[2], v[1] + v[2], v[2] - v[1], v[1] - v[3]};
        for (int c = 0; c < 4; ++c) out[(4 * r + c) * grid_threads() + tile] = parts[c];
    }
}

// One level of the Haar wavelet, into the four quarters of the output.
__global__ void haar_wavelet_level(const float* in, float* out, int n) {
    const float* p = in + 2 * (global_y() * n + global_x());
    const float a = p[0], b = p[1], c = p[n], d = p[n + 1];
    const int i = global_y() * n + global_x(), right = n / 2, down = n / 2 * n;
    out[i] = 0.5f * (a + b + c + d);
    out[i + right] = 0.5f * (a - b + c - d);
    out[i + down] = 0.5f * (a + b - c - d);
    out[i + down + right] = 0.5f * (a - b - c + d);
}

// A block per angle gathers the votes of all edge pixels, for images of up to 1024 x 1024.
__global__ void hough_line_votes(const ushort2* points, int* votes, int n) {
    constexpr int distances = 2900;
    __shared__ int counts[distances];
    for (int r = threadIdx.x; r < distances; r += blockDim.x) counts[r] = 0;
    __syncthreads();
    float s, c;
    sincospif(float(blockIdx.x) / gridDim.x, &s, &c);
    for (int i = threadIdx.x; i < n; i += blockDim.x) {
        const ushort2 p = points[i];
        atomicAdd(&counts[__float2int_rn(p.x * c + p.y * s) + distances / 2], 1);
    }
    __syncthreads();
    for (int r = threadIdx.x; r < distances; r += blockDim.x)
        votes[blockIdx.x * distances + r] = counts[r];
}

// Doubles the size of each plane, taking the new pixels from four channels.
__global__ void pixel_shuffle_half(const half* in, half* out, int width, int height) {
    const int x = global_x(), y = blockIdx.y, channel = blockIdx.z * 4 + y % 2 * 2 + x % 2;
    if (x >= 2 * width) return;
    out[(blockIdx.z * 2 * height + y) * 2 * width + x] =
        in[(channel * height + y / 2) * width + x / 2];
}

// The brightest voxel along each ray through a scan, seen from an angle about the z axis.
__global__ void maximum_intensity_projection(const int16_t* __restrict__ volume, int16_t* image,
                                             int n, float cosine, float sine) {
    const int16_t* slice = volume + size_t(global_y()) * n * n;
    const float across = global_x() - 0.5f * n;
    int top = 0;
    for (int t = -n / 2; t < n / 2; ++t) {
        const int x = __float2int_rn(across * cosine - t * sine) + n / 2,
                  y = __float2int_rn(across * sine + t * cosine) + n / 2;
        if (x >= 0 && x < n && y >= 0 && y < n) top = max(top, slice[y * n + x]);
    }
    image[global_y() * n + global_x()] = top;
}

// An iteration of Horn and Schunck's optical flow.
__global__ void optical_flow_iteration(const float* slope_x, const float* slope_y,
                                       const float* change, const float2* flow, float2* next,
                                       int width, int height, float smoothness) {
    const int x = global_x(), y = global_y(), i = y * width + x;
    const float2 a = flow[x > 0 ? i - 1 : i], b = flow[x < width - 1 ? i + 1 : i],
                 c = flow[y > 0 ? i - width : i], d = flow[y < height - 1 ? i + width : i];
    const float u = 0.25f * (a.x + b.x + c.x + d.x), v = 0.25f * (a.y + b.y + c.y + d.y);
    const float gx = slope_x[i], gy = slope_y[i];
    const float error = (gx * u + gy * v + change[i]) / (gx * gx + gy * gy + smoothness);
    next[i] = {u - gx * error, v - gy * error};
}
