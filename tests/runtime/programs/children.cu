// Kernels that launch kernels.

#include "scenario.cuh"

__device__ int trail[8];
__device__ int trail_length;

__device__ void leave(int mark) { trail[trail_length++] = mark; }

__global__ void descend(int mark, int depth) {
    leave(mark);
    if (depth == 0) return;
    descend<<<1, 1, 0, cudaStreamTailLaunch>>>(10 * mark + 3, 0);
    descend<<<1, 1>>>(10 * mark + 1, depth - 1);
    if (depth == 2) descend<<<1, 1>>>(10 * mark + 2, 0);
}

SCENARIO(order_of_children) {
    descend<<<1, 1>>>(1, 2);
    std::vector<int> marks(6);
    OK(cudaMemcpyFromSymbol(marks.data(), trail, 6 * sizeof(int)));
    EXPECT((marks == std::vector<int>{1, 11, 111, 113, 12, 13}));
}

// Each thread has a row of its own cleared, added to by a child, and copied out.
__global__ void delegate_rows(int* out) {
    int* row;
    cudaStream_t stream;
    cudaMalloc(&row, 64 * sizeof(int));
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaMemsetAsync(row, 0xFF, 64 * sizeof(int), stream);
    add<<<2, 32, 0, stream>>>(row, row, threadIdx.x);
    cudaMemcpyAsync(out + 64 * threadIdx.x, row, 64 * sizeof(int), cudaMemcpyDeviceToDevice,
                    stream);
    cudaStreamDestroy(stream);
}

SCENARIO(work_from_every_thread) {
    int* out = to_device(std::vector<int>(5 * 64));
    delegate_rows<<<1, 5>>>(out);
    const std::vector<int> rows = to_host(out, 5 * 64);
    for (int i = 0; i < 5 * 64; ++i) EXPECT(rows[i] == i / 64 - 1);
}
