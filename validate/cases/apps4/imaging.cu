// Image filters and convolutional layers.
#include "../device_helpers.cuh"

// Corrects barrel distortion in packed RGB, from the nearest pixel.
__global__ void undistort_nearest(const uchar3* in, uchar3* out, int width, int height,
                                  float strength) {
    const int x = global_x(), y = global_y();
    const float dx = x - width / 2, dy = y - height / 2;
    const float gain = 1 + strength * 4 * (dx * dx + dy * dy) / (width * width);
    const int sx = __float2int_rn(dx * gain) + width / 2,
              sy = __float2int_rn(dy * gain) + height / 2;
    out[y * width + x] = sx >= 0 && sy >= 0 && sx < width && sy < height ? in[sy * width + sx]
                                                                         : make_uchar3(0, 0, 0);
}

__constant__ float channel_means[3] = {123.7f, 116.3f, 103.5f};
__constant__ float channel_gains[3] = {0.0171f, 0.0175f, 0.0174f};

__global__ void normalise_to_planes(const uint8_t* __restrict__ in, float* __restrict__ out,
                                    int pixels) {
    const int i = global_x(), image = blockIdx.y * pixels * 3;
    for (int c = 0; c < 3; ++c)
        out[image + c * pixels + i] = (in[image + 3 * i + c] - channel_means[c]) * channel_gains[c];
}

__global__ void pyramid_down(const float* in, float* out, int n) {
    const float taps[5] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};
    const int x = global_x(), y = global_y();
    float sum = 0;
    for (int v = 0; v < 5; ++v)
        for (int u = 0; u < 5; ++u)
            sum += taps[v] * taps[u] *
                   in[clamp_index(2 * y + v - 2, n) * n + clamp_index(2 * x + u - 2, n)];
    out[y * (n / 2) + x] = sum;
}

// A block per 8 x 8 tile.
__global__ void dct_8x8_quantise(const uint8_t* image, const float* __restrict__ basis,
                                 const float* __restrict__ gains, int16_t* out, int width) {
    __shared__ float tile[8][8], rows[8][8];
    const int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = image[global_y() * width + global_x()] - 128;
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 8; ++k) sum += tile[y][k] * basis[x * 8 + k];
    rows[y][x] = sum;
    __syncthreads();
    sum = 0;
    for (int k = 0; k < 8; ++k) sum += rows[k][x] * basis[y * 8 + k];
    out[(blockIdx.y * gridDim.x + blockIdx.x) * 64 + y * 8 + x] =
        __float2int_rn(sum * gains[y * 8 + x]);
}

__global__ void harris_response(const float* gx, const float* gy, float* response, int width,
                                int height, int radius) {
    const int x = global_x(), y = global_y();
    if (x < radius || y < radius || x >= width - radius || y >= height - radius) return;
    float xx = 0, xy = 0, yy = 0;
    for (int v = y - radius; v <= y + radius; ++v)
        for (int u = x - radius; u <= x + radius; ++u) {
            const float a = gx[v * width + u], b = gy[v * width + u];
            xx += a * a;
            xy += a * b;
            yy += b * b;
        }
    response[y * width + x] = xx * yy - xy * xy - 0.04f * (xx + yy) * (xx + yy);
}

// Local contrast: blends the tone curves of the four nearest tiles of 256 x 256.
__global__ void equalise_by_tiles(const uint8_t* __restrict__ in,
                                  const uint8_t* __restrict__ curves, uint8_t* __restrict__ out,
                                  int n) {
    const int x = global_x(), y = global_y(), across = n / 256 + 1;
    const uint8_t* c = curves + (y / 256 * across + x / 256) * 256 + in[y * n + x];
    const float fx = x % 256 / 256.0f, fy = y % 256 / 256.0f;
    out[y * n + x] = (1 - fy) * ((1 - fx) * c[0] + fx * c[256]) +
                     fy * ((1 - fx) * c[across * 256] + fx * c[across * 256 + 256]);
}

// Parallel-beam tomography.
__global__ void backproject(const float* __restrict__ sinogram, float* __restrict__ image, int n,
                            int angles, int detectors) {
    const float x = global_x() - n / 2, y = global_y() - n / 2;
    float step_sine, step_cosine, sine = 0, cosine = 1, sum = 0;
    sincospif(1.0f / angles, &step_sine, &step_cosine);
    for (int a = 0; a < angles; ++a) {
        const float t = x * cosine + y * sine + detectors / 2;
        const float* p = sinogram + a * detectors + int(t);
        sum += p[0] + (t - int(t)) * (p[1] - p[0]);
        const float turned = cosine * step_cosine - sine * step_sine;
        sine = sine * step_cosine + cosine * step_sine;
        cosine = turned;
    }
    image[global_y() * n + global_x()] = sum;
}
