// Image filters and convolutional layers.
#include "../device_helpers.cuh"

__constant__ float gaussian_taps[9] = {0.028f, 0.066f, 0.124f, 0.18f, 0.204f,
                                       0.18f,  0.124f, 0.066f, 0.028f};

__global__ void gaussian_rows(const float* in, float* out, int width) {
    __shared__ float line[256 + 8];
    const float* row = in + blockIdx.y * width;
    for (int i = threadIdx.x; i < 264; i += 256)
        line[i] = row[clamp_index(blockIdx.x * 256 + i - 4, width)];
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 9; ++k) sum += gaussian_taps[k] * line[threadIdx.x + k];
    out[blockIdx.y * width + global_x()] = sum;
}

__global__ void rgb_to_grey(const uint8_t* rgb, uint8_t* grey, int width, int height) {
    const int x = global_x(), y = global_y();
    if (x >= width || y >= height) return;
    const int i = y * width + x;
    grey[i] = 0.299f * rgb[3 * i] + 0.587f * rgb[3 * i + 1] + 0.114f * rgb[3 * i + 2];
}

// Insertion sort in a local array.
__global__ void median_3x3_sorted(const uint8_t* in, uint8_t* out, int width, int height) {
    const int x = global_x(), y = global_y();
    int window[9], count = 0;
    for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx) {
            const int value = in[clamp_index(y + dy, height) * width + clamp_index(x + dx, width)];
            int slot = count++;
            for (; slot > 0 && window[slot - 1] > value; --slot) window[slot] = window[slot - 1];
            window[slot] = value;
        }
    out[y * width + x] = window[4];
}

__global__ void resize_bilinear_rgba(const uchar4* __restrict__ in, uchar4* __restrict__ out,
                                     int in_width, int in_height, int out_width, float scale) {
    const int x = global_x(), y = global_y();
    const float sx = (x + 0.5f) * scale - 0.5f, sy = (y + 0.5f) * scale - 0.5f;
    const int x0 = sx, y0 = sy, x1 = min(x0 + 1, in_width - 1), y1 = min(y0 + 1, in_height - 1);
    const float fx = sx - x0, fy = sy - y0;
    const uchar4 a = in[y0 * in_width + x0], b = in[y0 * in_width + x1];
    const uchar4 c = in[y1 * in_width + x0], d = in[y1 * in_width + x1];
    const auto blend = [&](float p, float q, float r, float s) {
        return uint8_t((p + fx * (q - p)) * (1 - fy) + (r + fx * (s - r)) * fy);
    };
    out[y * out_width + x] = make_uchar4(blend(a.x, b.x, c.x, d.x), blend(a.y, b.y, c.y, d.y),
                                         blend(a.z, b.z, c.z, d.z), 255);
}

// The second pass of an integral image: a thread walks down each column.
__global__ void integral_columns(const unsigned* row_sums, unsigned* integral, int width,
                                 int height) {
    const int x = global_x();
    unsigned sum = 0;
    for (int y = 0; y < height; ++y) integral[y * width + x] = sum += row_sums[y * width + x];
}

// A 3 x 3 window at stride 2, over planes in NCHW order.
__global__ void max_pool_3x3(const float* in, float* out, int in_size, int out_size) {
    const int i = global_x(), x = i % out_size, y = i / out_size % out_size;
    const float* plane = in + i / (out_size * out_size) * in_size * in_size;
    float top = -INFINITY;
    for (int v = max(2 * y - 1, 0); v < min(2 * y + 2, in_size); ++v)
        for (int u = max(2 * x - 1, 0); u < min(2 * x + 2, in_size); ++u)
            top = fmaxf(top, plane[v * in_size + u]);
    out[i] = top;
}

// The input is padded by one pixel; blockIdx.z is the output channel.
__global__ void conv_3x3_direct(const float* __restrict__ in, const float* __restrict__ filters,
                                float* __restrict__ out, int channels, int size) {
    const int x = global_x(), y = global_y(), pitch = size + 2;
    float sum = 0;
    for (int c = 0; c < channels; ++c)
        for (int v = 0; v < 3; ++v)
            for (int u = 0; u < 3; ++u)
                sum += in[(c * pitch + y + v) * pitch + x + u] *
                       filters[(blockIdx.z * channels + c) * 9 + v * 3 + u];
    out[(blockIdx.z * size + y) * size + x] = fmaxf(sum, 0);
}
