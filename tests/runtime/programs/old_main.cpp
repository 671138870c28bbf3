// With old_kernel.cu and old_helper.cu: a program in several sources, written for CUDA 12.

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

int scaled_on_card(int value);

int main(int, char** argv) {
    cudaDeviceProp card;
    cudaGetDeviceProperties(&card, 0);
    std::printf("%d kHz, %d\n", card.clockRate, scaled_on_card(std::atoi(argv[1])));
    return 7;
}
