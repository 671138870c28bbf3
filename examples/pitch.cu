// Dimming an image whose rows start `pitch` floats apart.
__global__ void dim(float* image, int width, int pitch) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width) image[y * pitch + x] *= 0.5f;
}
