// One pass over large arrays, in the patterns that published benchmarks time.
#include "../device_helpers.cuh"

__global__ void stream_fill(double* out) { out[global_x()] = 1; }

// No element is negative, so the store keeps the load alive and never happens.
__global__ void stream_read(const double* in, double* out) {
    const double value = in[global_x()];
    if (value < 0) *out = value;
}

__global__ void stream_copy(const double* in, double* out) { out[global_x()] = in[global_x()]; }

__global__ void stream_scale(const double* in, double* out) {
    out[global_x()] = 3 * in[global_x()];
}

__global__ void stream_add(const double* left, const double* right, double* out) {
    out[global_x()] = left[global_x()] + right[global_x()];
}

__global__ void stream_triad(const double* left, const double* right, double* out) {
    out[global_x()] = left[global_x()] + 3 * right[global_x()];
}

// Each thread has 16 floats: a grid apart, so that lanes lie side by side, or in one chunk.
__global__ void sixteen_read(float* data, int thread_step, int item_step) {
    float sum = 0;
    for (int k = 0; k < 16; ++k) sum += data[global_x() * thread_step + k * item_step];
    data[global_x()] = sum;
}

__global__ void sixteen_write(float* data, int thread_step, int item_step) {
    for (int k = 0; k < 16; ++k) data[global_x() * thread_step + k * item_step] = 0;
}
