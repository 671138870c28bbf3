// Each thread doubles four of its block's values. The kernels differ in which four.
__global__ void dealt(float* values) {
    float* mine = values + blockIdx.x * 1024 + threadIdx.x;
    for (int k = 0; k < 4; ++k) mine[k * 256] *= 2;
}

__global__ void sliced(float* values) {
    float* mine = values + blockIdx.x * 1024 + threadIdx.x * 4;
    for (int k = 0; k < 4; ++k) mine[k] *= 2;
}
