#include "scenario.cuh"

__global__ void add(int* out, const int* in, int amount) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] + amount;
}

int main(int argc, char** argv) {
    EXPECT(argc == 2 && scenarios().count(argv[1]) == 1);
    scenarios()[argv[1]]();
    std::puts("passed");
}
