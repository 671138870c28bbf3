// Each warp makes 16 loads that hit in L1 in each turn, and one that misses in every `period` turns.
template <int LANE_STEP> __global__ void hits_and_a_miss(const float* near, const float* far, float* out, int period, unsigned far_lines) {
    const unsigned lane = threadIdx.x % 32;
    const unsigned warp = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    const unsigned warps = gridDim.x * blockDim.x / 32;
    float sum = 0;
    unsigned line = warp;
    #pragma unroll 1
    for (int turn = 0; turn < 128; ++turn) {
        const float* row = near + (turn & 1) * 2048 + lane * LANE_STEP;
        if (((turn + warp * 5) & (period - 1)) == 0) {
            sum += __ldcg(far + (line & (far_lines - 1)) * 32 + lane);
            line += warps;
        }
        #pragma unroll
        for (int k = 0; k < 16; ++k) sum += row[k * 32 * LANE_STEP];
    }
    out[warp * 32 + lane] = sum;
}
