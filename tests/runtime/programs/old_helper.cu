#include <cstdio>

__device__ int calls = 0;

__device__ int scaled(int value) {
    ++calls;
    printf("scaling\n");
    return value * FACTOR;
}
