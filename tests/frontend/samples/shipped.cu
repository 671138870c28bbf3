// Kernels that the tests compile, and then give to warpcost with no source.

struct View {
    const float* data;
    int rows;
    int stride;
};

struct Steps {
    int of_block[16];
};

__constant__ int steps[4] = {1, 2, 4, 8};
__device__ int order[4] = {3, 2, 1, 0};
__device__ int* second = &order[1];

extern "C" __global__ void scale(const float* in, float* out, int n, float factor) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = factor * in[2 * i];
}

namespace views {
__global__ void __launch_bounds__(128) gather(View view, float* out) {
    __shared__ float tile[256];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    tile[2 * threadIdx.x] = i < view.rows ? view.data[i * view.stride] : 0;
    __syncthreads();
    out[i * steps[*second]] = tile[2 * (threadIdx.x ^ 1)];
}
}  // namespace views

__global__ void look_up(const __grid_constant__ Steps table, float* out) {
    out[threadIdx.x * table.of_block[blockIdx.x % 16]] = 0;
}

__global__ void call_back(void (*function)()) { function(); }

struct alignas(64) Padded {
    int strides[32];
};

__global__ void padded(float* out, const __grid_constant__ Padded table, int factor) {
    out[threadIdx.x * table.strides[blockIdx.x % 32] * factor] = 0;
}

__global__ void padded_first(const __grid_constant__ Padded table, float* out, const int* other) {
    out[threadIdx.x * table.strides[3] * (other != nullptr ? other : table.strides)[5]] = 0;
}

// Each half of the mask is 0xFFFF where that half of `a` is the greater.
__global__ void compare_halves(float* out, unsigned a, unsigned b) {
    unsigned mask;
    asm("set.gt.u32.f16x2 %0, %1, %2;" : "=r"(mask) : "r"(a), "r"(b));
    out[threadIdx.x * ((mask & 1) + (mask >> 30))] = 0;
}
