#include <ATen/cuda/CUDAContext.h>
#include <torch/extension.h>

namespace {

template <typename scalar_t>
__global__ void swish_kernel(
    const torch::PackedTensorAccessor32<scalar_t, 2, torch::RestrictPtrTraits> x,
    torch::PackedTensorAccessor32<scalar_t, 2, torch::RestrictPtrTraits> y) {
    const int row = blockIdx.y;
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column < x.size(1)) {
        const scalar_t v = x[row][column];
        y[row][column] = v / (1 + exp(-v));
    }
}

__global__ void axpy(at::BFloat16 a, const at::Half* x, at::Half* y) {
    y[threadIdx.x] += x[threadIdx.x] * static_cast<float>(a);
}

}  // namespace

torch::Tensor swish(torch::Tensor x) {
    TORCH_CHECK(x.is_cuda(), "x must be a CUDA tensor");
    auto y = torch::empty_like(x);
    const int threads = 128;
    const dim3 blocks((x.size(1) + threads - 1) / threads, x.size(0));
    AT_DISPATCH_FLOATING_TYPES_AND_HALF(x.scalar_type(), "swish", ([&] {
        swish_kernel<scalar_t><<<blocks, threads, 0, at::cuda::getCurrentCUDAStream()>>>(
            x.packed_accessor32<scalar_t, 2, torch::RestrictPtrTraits>(),
            y.packed_accessor32<scalar_t, 2, torch::RestrictPtrTraits>());
    }));
    return y;
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("swish", &swish, "Swish (CUDA)"); }
