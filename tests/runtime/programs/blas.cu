// Each result is worked out by hand. Matrices lie column after column.

#include <cublas_v2.h>

#include "scenario.cuh"

#define BLAS(call) EXPECT((call) == CUBLAS_STATUS_SUCCESS)

using Floats = std::vector<float>;

SCENARIO(products) {
    cublasHandle_t handle;
    cudaEvent_t start, end;
    BLAS(cublasCreate(&handle));
    OK(cudaEventCreate(&start));
    OK(cudaEventCreate(&end));
    const float one = 1, two = 2, zero = 0;
    float* a = to_device(Floats{1, 2, 3, 4, 5, 6});
    float* c = to_device(Floats{1, 1, 1, 1});

    OK(cudaEventRecord(start));
    BLAS(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, 2, 2, 3, &one, a, 2, a, 2, &two, c, 2));
    OK(cudaEventRecord(end));
    float number = 0;
    OK(cudaEventElapsedTime(&number, start, end));
    EXPECT(to_host(c, 4) == (Floats{37, 46, 46, 58}));

    BLAS(cublasSgemv(handle, CUBLAS_OP_T, 2, 3, &two, a, 2, a, 2, &zero, c, 1));
    EXPECT(to_host(c, 4) == (Floats{14, 30, 46, 58}));
    BLAS(cublasSaxpy(handle, 2, &two, a, -1, c, 2));
    EXPECT(to_host(c, 4) == (Floats{18, 30, 48, 58}));
    BLAS(cublasSdot(handle, 3, a, 2, a + 1, 2, &number));
    EXPECT(number == 2 + 12 + 30);
    BLAS(cublasSnrm2(handle, 2, a + 2, 1, &number));
    EXPECT(number == 5);

    __half* halves = to_device(std::vector<__half>{1.f, 2.f, 3.f, 4.f});
    BLAS(cublasGemmStridedBatchedEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 2, &one, halves,
                                    CUDA_R_16F, 1, 2, halves, CUDA_R_16F, 2, 0, &zero, c,
                                    CUDA_R_32F, 1, 1, 2, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
    EXPECT(to_host(c, 2) == (Floats{5, 11}));
    EXPECT(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, a, 1, a, 2, &one, c, 2) ==
           CUBLAS_STATUS_INVALID_VALUE);
}

SCENARIO(other_call) { cublasSswap(nullptr, 0, nullptr, 1, nullptr, 1); }
