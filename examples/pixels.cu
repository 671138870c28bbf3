// Inverting an image of three floats per pixel.
__global__ void by_value(const float* image, float* negative) {
    const int first = blockIdx.x * blockDim.x * 3 + threadIdx.x;
    for (int k = 0; k < 3; ++k) {
        const int at = first + k * blockDim.x;
        negative[at] = 1 - image[at];
    }
}

__global__ void by_pixel(const float* image, float* negative) {
    const int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    for (int colour = 0; colour < 3; ++colour) {
        const int at = pixel * 3 + colour;
        negative[at] = 1 - image[at];
    }
}
