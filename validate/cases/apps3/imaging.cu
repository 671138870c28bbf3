// Image filters and convolutional layers.
#include "../device_helpers.cuh"

// A running sum down a strip of 64 rows.
__global__ void box_blur_columns(const float* in, float* out, int width, int height, int radius) {
    const int x = global_x(), first = blockIdx.y * 64;
    float sum = 0;
    for (int y = first - radius; y <= first + radius; ++y)
        sum += in[clamp_index(y, height) * width + x];
    for (int y = first; y < first + 64; ++y) {
        out[y * width + x] = sum / (2 * radius + 1);
        sum += in[clamp_index(y + radius + 1, height) * width + x] -
               in[clamp_index(y - radius, height) * width + x];
    }
}

// An RGGB mosaic of 12 bits to packed RGB; neighbouring lanes take different branches.
__global__ void demosaic_bilinear(const uint16_t* raw, uchar3* rgb, int width, int height) {
    const int x = global_x(), y = global_y();
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
    const uint16_t* p = raw + y * width + x;
    int r, g, b;
    if (x % 2 == y % 2) {
        const int corners = (p[-width - 1] + p[1 - width] + p[width - 1] + p[width + 1]) / 4;
        g = (p[-1] + p[1] + p[-width] + p[width]) / 4;
        r = y % 2 ? corners : p[0];
        b = y % 2 ? p[0] : corners;
    } else {
        const int across = (p[-1] + p[1]) / 2, down = (p[-width] + p[width]) / 2;
        g = p[0];
        r = y % 2 ? down : across;
        b = y % 2 ? across : down;
    }
    rgb[y * width + x] = make_uchar3(r >> 4, g >> 4, b >> 4);
}

__device__ float catmull_rom(const float* p, float t) {
    return p[1] + 0.5f * t *
                      (p[2] - p[0] +
                       t * (2 * p[0] - 5 * p[1] + 4 * p[2] - p[3] +
                            t * (3 * (p[1] - p[2]) + p[3] - p[0])));
}

__global__ void upscale_bicubic(const float* __restrict__ in, float* __restrict__ out, int width,
                                int height, int out_width, float scale) {
    const float sx = global_x() * scale, sy = global_y() * scale;
    const int x = sx, y = sy;
    float rows[4];
    for (int v = 0; v < 4; ++v) {
        float taps[4];
        for (int u = 0; u < 4; ++u)
            taps[u] = in[clamp_index(y + v - 1, height) * width + clamp_index(x + u - 1, width)];
        rows[v] = catmull_rom(taps, sx - x);
    }
    out[global_y() * out_width + global_x()] = catmull_rom(rows, sy - y);
}

// The first pass of an integral image: a warp scans each row.
__global__ void integral_rows_warp(const uint8_t* image, unsigned* sums, int width) {
    const int row = global_x() / 32 * width;
    unsigned carry = 0;
    for (int x = threadIdx.x % 32; x < width; x += 32) {
        const unsigned sum = carry + warp_inclusive_scan<unsigned>(image[row + x]);
        sums[row + x] = sum;
        carry = __shfl_sync(all_lanes, sum, 31);
    }
}

// A thread per plane of 7 x 7.
__global__ void global_average_pool(const float* in, float* out, int pixels) {
    float sum = 0;
    for (int i = 0; i < pixels; ++i) sum += in[global_x() * pixels + i];
    out[global_x()] = sum / pixels;
}

// Four pixels per word, with the byte-wise maximum.
__global__ void dilate_3x3_packed(const unsigned* __restrict__ in, unsigned* __restrict__ out,
                                  int words, int height) {
    const int x = global_x(), y = global_y();
    unsigned top = 0;
    for (int dy = -1; dy <= 1; ++dy) {
        const unsigned* row = in + clamp_index(y + dy, height) * words;
        const unsigned left = x > 0 ? row[x - 1] : 0, own = row[x],
                       right = x + 1 < words ? row[x + 1] : 0;
        top = __vmaxu4(__vmaxu4(top, own),
                       __vmaxu4(__byte_perm(left, own, 0x6543), __byte_perm(own, right, 0x4321)));
    }
    out[y * words + x] = top;
}

// A block per 8 x 8 patch and a thread per displacement; the reference has a margin of 8.
__global__ void motion_search_sad(const uint8_t* frame, const uint8_t* reference, uint16_t* costs,
                                  int width) {
    const uint8_t* patch = frame + blockIdx.y * 8 * width + blockIdx.x * 8;
    const uint8_t* candidate =
        reference + (blockIdx.y * 8 + threadIdx.y) * (width + 16) + blockIdx.x * 8 + threadIdx.x;
    int cost = 0;
    for (int y = 0; y < 8; ++y)
        for (int x = 0; x < 8; ++x)
            cost += abs(patch[y * width + x] - candidate[y * (width + 16) + x]);
    costs[(blockIdx.y * gridDim.x + blockIdx.x) * 256 + threadIdx.y * 16 + threadIdx.x] = cost;
}
