// A tensor-core epilogue stores 16x16 fragments, transposed, into rows of 64 16-bit numbers with
// stmatrix. Without padding each store is an 8-way bank conflict; 8 numbers of padding remove it.
template <int Pitch>
__device__ void epilogue(unsigned* out, int rounds) {
    __shared__ __align__(16) unsigned short tile[128][Pitch];
    int lane = threadIdx.x & 31, warp = threadIdx.x >> 5;
    unsigned sum = threadIdx.x;
    for (int r = 0; r < rounds; ++r) {
#pragma unroll
        for (int n = 0; n < 128; n += 16) {
            unsigned to = (unsigned)__cvta_generic_to_shared(
                &tile[n + (lane & 7) + (lane >> 4) * 8][warp * 16 + (lane & 8)]);
            asm volatile(
                "stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1,%1,%2,%2};" ::"r"(to),
                "r"(sum), "r"(r + n)
                : "memory");
        }
        __syncthreads();
        sum += tile[r & 127][threadIdx.x & 63];
        __syncthreads();
    }
    out[blockIdx.x * 128 + threadIdx.x] = sum;
}
__global__ void store_plain(unsigned* out, int rounds) { epilogue<64>(out, rounds); }
__global__ void store_padded(unsigned* out, int rounds) { epilogue<72>(out, rounds); }
