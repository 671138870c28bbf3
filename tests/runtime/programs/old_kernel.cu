#include <cstdio>

extern __device__ int calls;
__device__ int scaled(int value);

template <class Change>
__global__ void apply(int* value, Change change) {
    *value = change(*value);
    printf("after %d call\n", calls);
}

int scaled_on_card(int value) {
    int* managed = nullptr;
    cudaMallocManaged(&managed, sizeof value);
    *managed = value;
    cudaMemPrefetchAsync(managed, sizeof value, 0);
    apply<<<1, 1>>>(managed, [] __device__(int old) { return scaled(old); });
    cudaThreadSynchronize();
    return *managed;
}
