// ptxas loads pairs of these words at once, also where they are of two arrays.
__constant__ int first[3] = {1, 2, 4};
__constant__ int second[3] = {8, 16, 32};

__global__ void scatter(int* out) {
    const unsigned lane = threadIdx.x;
    const int stride = (lane | first[0]) + (lane | first[1]) + (lane | first[2]) +
                       (lane | second[0]) + (lane | second[1]) + (lane | second[2]);
    out[stride] = 0;
}
