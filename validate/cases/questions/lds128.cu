// 8,844,480 warp-wide 16 B shared loads, with lanes 128 B apart (pitch 8) or side by side (pitch
// 1). The profiler counts 32 and 4 wavefronts each, and only those above 4 as bank conflicts.
__global__ void wide_reads(float* out, int pitch, int rounds) {
    __shared__ float4 rows[512];
    rows[threadIdx.x] = rows[threadIdx.x + 256] = make_float4(threadIdx.x, 1, 2, 3);
    __syncthreads();
    int first = (threadIdx.x & 31) * pitch;
    float sum = 0;
    for (int r = 0; r < rounds; ++r) {
        float4 v = rows[first + (r & 255)];
        sum += v.x * v.y + v.z * v.w;
    }
    out[blockIdx.x * 256 + threadIdx.x] = sum;
}
