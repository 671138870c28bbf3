#include <cstdio>

extern __device__ int calls;
__device__ int scaled(int value);

__global__ void scale(int* value) {
    *value = scaled(*value);
    printf("after %d call\n", calls);
}

int scaled_on_card(int value) {
    int* managed = nullptr;
    cudaMallocManaged(&managed, sizeof value);
    *managed = value;
    cudaMemPrefetchAsync(managed, sizeof value, 0);
    scale<<<1, 1>>>(managed);
    cudaThreadSynchronize();
    return *managed;
}
