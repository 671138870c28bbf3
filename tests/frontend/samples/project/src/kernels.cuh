#pragma once

#include <config.h>

namespace solver {

__constant__ int lane_order[32];

__global__ void spmv(Csr A, const float* x, float* y) {
    const int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= A.rows) return;
    float sum = 0;
    for (int k = A.starts[row]; k < A.starts[row + 1]; ++k) sum += A.values[k] * x[A.columns[k]];
    y[row] = sum;
}

__global__ void permute(const float* in, float* out) {
    out[threadIdx.x] = in[lane_order[threadIdx.x] * SPREAD];
}

__global__ void clear(float** planes) { planes[threadIdx.x % 4][threadIdx.x / 4] = 0; }

template <class T, int Step>
__global__ void every(const T* in, T* out) {
    out[threadIdx.x] = in[threadIdx.x * Step];
}

}  // namespace solver
