// Atomics whose lanes meet on one word, which ptxas or shared memory may serve as one.

using Wide = unsigned long long;

#define ON_GLOBAL(name, update)                                                  \
    __global__ void name(const unsigned* keys, unsigned* total, unsigned* out) { \
        const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;                \
        [[maybe_unused]] const unsigned key = keys[i];                           \
        update;                                                                  \
    }

ON_GLOBAL(hot_add, atomicAdd(total, key))
ON_GLOBAL(hot_max, atomicMax(total, key))
ON_GLOBAL(hot_wrap, atomicInc(total, 17))
ON_GLOBAL(hot_count, atomicInc(total, ~0U))
ON_GLOBAL(hot_exchange, atomicExch(total, key))
ON_GLOBAL(hot_add_wide, atomicAdd(reinterpret_cast<Wide*>(total), Wide{key}))
ON_GLOBAL(hot_count_wide, atomicAdd(reinterpret_cast<Wide*>(total), Wide{1}))
ON_GLOBAL(hot_add_and_keep, out[i] = atomicAdd(total, key))
ON_GLOBAL(hot_max_and_keep, out[i] = atomicMax(total, key))
ON_GLOBAL(hot_add_by_block, atomicAdd(total + blockIdx.x % 4, key))
ON_GLOBAL(hot_add_by_warp, atomicAdd(total + i / 32 % 4, key))
ON_GLOBAL(hot_add_floats_by_block, atomicAdd(reinterpret_cast<float*>(out) + blockIdx.x, 1.0F * key))

#define ON_SHARED(name, update)                                           \
    __global__ void name(const unsigned* keys, unsigned* out, int bits) { \
        __shared__ __align__(8) unsigned bins[256];                       \
        const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;         \
        unsigned key = keys[i];                                           \
        bins[threadIdx.x] = 0;                                            \
        __syncthreads();                                                  \
        for (int k = 0; k < 32; ++k) {                                    \
            key = key * 1664525 + 1013904223;                             \
            const unsigned bin = key >> (32 - bits);                      \
            update;                                                       \
        }                                                                 \
        __syncthreads();                                                  \
        out[i] = bins[threadIdx.x];                                       \
    }

ON_SHARED(bins_count, atomicAdd(&bins[bin], 1))
ON_SHARED(bins_add, atomicAdd(&bins[bin], key))
ON_SHARED(bins_add_wide, atomicAdd(reinterpret_cast<Wide*>(bins) + bin / 2, Wide{key}))
