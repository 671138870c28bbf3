// Built as machine code for an H100, with too few registers.

#include "scenario.cuh"

__global__ void reverse(volatile int* values) {
    int held[40];
#pragma unroll
    for (int i = 0; i < 40; ++i) held[i] = values[i];
#pragma unroll
    for (int i = 0; i < 40; ++i) values[i] = held[39 - i];
}

__global__ void last_barrier() { asm volatile("bar.sync 15, 32;"); }

SCENARIO(spilling) {
    int* values = to_device(counting(40));
    reverse<<<1, 1>>>(values);
    EXPECT(to_host(values, 1)[0] == 39);
}

SCENARIO(barrier_occupancy) {
    int blocks = 0;
    OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, last_barrier, 32, 0));
    EXPECT(blocks == 64 / 16);
}
