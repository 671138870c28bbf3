// Where the lanes land depends on the data, which gather.yaml describes.
__global__ void look_up(const float* table, const int* keys, float* found) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    found[i] = table[keys[i]];
}
