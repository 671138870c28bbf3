// The kernels behind `warpcost calibrate`. Each shows one mechanism; probes.yaml launches them.
// A kernel that only reads keeps its loads alive with a store that never happens.

#include <mma.h>

namespace {

__device__ unsigned thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ unsigned thread_count() { return gridDim.x * blockDim.x; }

__device__ float total(float word) { return word; }
__device__ float total(float4 word) { return word.x + word.y + word.z + word.w; }

template <class T>
__device__ void keep(T value, T* sink) {
    if (value == T(-12345)) *sink = value;
}

// Shuffles the numbers below 2^bits, with no two alike.
__device__ unsigned scramble(unsigned number, unsigned bits) {
    const unsigned mask = (1U << bits) - 1;
    number = (number * 0x9E3779B1U) & mask;
    number ^= number >> (bits / 2);
    number = (number * 0x85EBCA6BU) & mask;
    return number ^ (number >> (bits / 2));
}

// Keeps runs of 2^run_bits words together, and deals them over 2^bits words.
__device__ unsigned scattered(unsigned word, unsigned run_bits, unsigned bits) {
    return scramble(word >> run_bits, bits - run_bits) << run_bits |
           (word & ((1U << run_bits) - 1));
}

}  // namespace

// Launches and blocks.

__global__ void empty() {}

template <class T>
__global__ void read_once(const T* in, float* sink, unsigned stride) {
    keep(total(in[thread_number() * stride]), sink);
}

template <class T>
__global__ void write_once(T* out, unsigned stride) {
    out[thread_number() * stride] = T{};
}

template <class T>
__global__ void copy_once(const T* in, T* out) {
    out[thread_number()] = in[thread_number()];
}

__global__ void update_once(float* values, unsigned stride) {
    values[thread_number() * stride] += 1;
}

// Latency. Element i of the table holds i, so each load gives the address of the next.

__global__ void chase(const unsigned* table, unsigned* sink, unsigned lane_stride, unsigned stride,
                      int hops, int rounds) {
    const unsigned* ahead = table + stride;
    unsigned at = thread_number() * lane_stride;
    for (int round = 0; round < rounds; ++round) {
#pragma unroll 8
        for (int hop = 0; hop < hops; ++hop) at = ahead[at];
        at -= hops * stride;
    }
    keep(at, sink);
}

__global__ void chase_shared(unsigned* sink, unsigned lane_stride, int hops) {
    __shared__ unsigned next[1024];
    for (unsigned i = threadIdx.x; i < 1024; i += blockDim.x) next[i] = (i + 32) % 1024;
    __syncthreads();
    unsigned at = threadIdx.x * lane_stride;
#pragma unroll 8
    for (int hop = 0; hop < hops; ++hop) at = next[at];
    keep(at, sink);
}

// Each load may see the store before it, as the two pointers may be one.
__global__ void store_and_reload(float* values, unsigned distance, int iterations) {
    float* stored = values + thread_number();
    const float* loaded = stored + distance;
#pragma unroll 1
    for (int iteration = 0; iteration < iterations; ++iteration) {
        *stored = *loaded + 1;
    }
}

// The sum stays in a register, but is stored on every iteration.
__global__ void accumulate_in_memory(const float* in, float* sums, int iterations) {
    for (int iteration = 0; iteration < iterations; ++iteration) {
        sums[thread_number()] += in[iteration % 64 * 32 + threadIdx.x % 32];
    }
}

// Bandwidth and request rates. Access i of `count` goes to word i * stride of 2^bits words.

template <class T, int InFlight>
__global__ void sweep_read(const T* in, float* sink, unsigned count, unsigned stride,
                           unsigned bits) {
    const unsigned mask = (1U << bits) - 1;
    float sum = 0;
#pragma unroll 1
    for (unsigned i = thread_number(); i < count; i += InFlight * thread_count()) {
        T words[InFlight];
        for (int k = 0; k < InFlight; ++k) words[k] = in[(i + k * thread_count()) * stride & mask];
        for (int k = 0; k < InFlight; ++k) sum += total(words[k]);
    }
    keep(sum, sink);
}

template <class T>
__global__ void sweep_write(T* out, unsigned count, unsigned stride, unsigned bits) {
    const unsigned mask = (1U << bits) - 1;
#pragma unroll 1
    for (unsigned i = thread_number(); i < count; i += thread_count()) out[i * stride & mask] = T{};
}

// Each load is of one line, so the lookups that wait fill their queue before L1 is full.
__global__ void __launch_bounds__(1024, 1)
    read_many_lines(const float* in, float* sink, int rounds) {
    const float* mine = in + threadIdx.x;
    float sum = 0;
#pragma unroll 1
    for (int round = 0; round < rounds; ++round, mine += 32 * 1024) {
        float words[32];
        for (int k = 0; k < 32; ++k) words[k] = mine[k * 1024];
        for (const float word : words) sum += word;
    }
    keep(sum, sink);
}

// Each round reads the same words, but no SM reads those that it read in the round before.
__global__ void resweep(const float4* in, float* sink, unsigned words, int rounds) {
    float sum = 0;
    for (int round = 0; round < rounds; ++round) {
        const unsigned block = (blockIdx.x + round * 37) % gridDim.x;
        for (unsigned i = block * blockDim.x + threadIdx.x; i < words; i += thread_count()) {
            sum += total(in[i]);
        }
    }
    keep(sum, sink);
}

__global__ void random_read(const float* in, float* sink, unsigned run_bits, unsigned bits) {
    keep(in[scattered(thread_number(), run_bits, bits)], sink);
}

__global__ void random_write(float* out, unsigned run_bits, unsigned bits) {
    out[scattered(thread_number(), run_bits, bits)] = 0;
}

// Every block reads the same words in the same order.
__global__ void read_together(const float* in, float* sink, unsigned bits, int iterations) {
    float sum = 0;
#pragma unroll 4
    for (int iteration = 0; iteration < iterations; ++iteration) {
        sum += in[(iteration * blockDim.x + threadIdx.x) & ((1U << bits) - 1)];
    }
    keep(sum, sink);
}

__global__ void read_shared(float* sink, unsigned lane_stride, int iterations) {
    __shared__ float words[2048];
    for (unsigned i = threadIdx.x; i < 2048; i += blockDim.x) words[i] = i;
    __syncthreads();
    const volatile float* mine = words + threadIdx.x % 32 * lane_stride;
    float sum = 0;
    for (int iteration = 0; iteration < iterations; iteration += 16) {
        for (int k = 0; k < 16; ++k) sum += mine[k * 32];
    }
    keep(sum, sink);
}

// Atomics. The table has 2^bits words; each warp starts 32 words after the one before.

template <class T, bool UsesResult>
__global__ void add_atomically(T* table, T* sink, unsigned lane_stride, unsigned bits,
                               int iterations) {
    const unsigned lane = threadIdx.x % 32;
    T sum = 0;
#pragma unroll 1
    for (int iteration = 0; iteration < iterations; ++iteration) {
        const unsigned first = iteration * thread_count() + thread_number() - lane;
        sum += atomicAdd(&table[(first + lane * lane_stride) & ((1U << bits) - 1)], T(1));
    }
    if (UsesResult) keep(sum, sink);
}

template <class T>
__global__ void add_at_random(T* table, unsigned bits) {
    atomicAdd(&table[scramble(thread_number(), 30) >> (30 - bits)], T(1));
}

// The compiler sees that all lanes add to one word.
template <class T>
__global__ void add_to_total(T* sum, unsigned lanes) {
    if (threadIdx.x % 32 < lanes) atomicAdd(sum, T(threadIdx.x));
}

template <class T>
__global__ void add_in_shared(T* sink, unsigned lane_stride, unsigned warp_stride, int iterations) {
    __shared__ T table[2048];
    for (unsigned i = threadIdx.x; i < 2048; i += blockDim.x) table[i] = 0;
    __syncthreads();
    T* mine = table + threadIdx.x % 32 * lane_stride + threadIdx.x / 32 * warp_stride;
    for (int iteration = 0; iteration < iterations; ++iteration) atomicAdd(mine, T(iteration));
    __syncthreads();
    keep(table[threadIdx.x], sink);
}

// Barriers and arithmetic.

__global__ void barriers(int iterations) {
#pragma unroll 8
    for (int iteration = 0; iteration < iterations; ++iteration) __syncthreads();
}

struct MultiplyAdd {
    template <class T>
    __device__ T operator()(T x, T y) const {
        return x * x + y;
    }
};
struct Logic {
    __device__ unsigned operator()(unsigned x, unsigned y) const { return (x >> 1) ^ (x | y); }
};
struct Exponential {
    __device__ float operator()(float x, float) const { return __expf(x); }
};
struct Divide {
    template <class T>
    __device__ T operator()(T x, T y) const {
        return (x + y) / x + y;
    }
};
struct Convert {
    __device__ float operator()(float x, float y) const { return float(int(x * y)); }
};
struct Shuffle {
    __device__ float operator()(float x, float y) const { return __shfl_xor_sync(~0U, x, 1) + y; }
};

// `Chains` independent chains of `iterations` operations: one shows latency, several show the rate.
template <class T, class Operation, int Chains>
__global__ void compute(T* sink, T operand, int iterations) {
    T values[Chains];
    for (int k = 0; k < Chains; ++k) values[k] = threadIdx.x + k + 1;
#pragma unroll 1
    for (int iteration = 0; iteration < iterations; iteration += 16) {
#pragma unroll
        for (int k = 0; k < 16 * Chains; ++k) {
            values[k % Chains] = Operation()(values[k % Chains], operand);
        }
    }
    for (int k = 0; k < Chains; ++k) keep(values[k], sink);
}

// The SM's own units.

// Each instruction is executed once, so it has to be fetched first.
__global__ void straight_code(float* sink, float operand) {
    float values[4] = {1, 2, 3, float(threadIdx.x)};
#pragma unroll
    for (int k = 0; k < 4096; ++k) values[k % 4] = values[k % 4] * values[k % 4] + operand;
    keep(values[0] + values[1] + values[2] + values[3], sink);
}

// The sum has to wait until the store has read its register.
__global__ void overwrite_stored(int iterations) {
    __shared__ volatile int words[32];
#pragma unroll 1
    for (int iteration = 0; iteration < iterations; ++iteration) words[threadIdx.x] = iteration;
}

// Each sum meets each factor, so the compiler cannot keep all operands in different banks.
__global__ void mix_registers(float* sink, int iterations) {
    float values[11];
    for (int k = 0; k < 11; ++k) values[k] = threadIdx.x + k;
#pragma unroll 1
    for (int iteration = 0; iteration < iterations; ++iteration) {
#pragma unroll
        for (int step = 1; step < 6; ++step)
#pragma unroll
            for (int k = 0; k < 11; ++k)
                values[k] += values[(k + step) % 11] * values[(k + 2 * step) % 11];
    }
    for (const float value : values) keep(value, sink);
}

__global__ void multiply_matrices(float* sink, float operand, int iterations) {
    using namespace nvcuda::wmma;
    fragment<matrix_a, 16, 16, 16, half, row_major> a;
    fragment<matrix_b, 16, 16, 16, half, col_major> b;
    fragment<accumulator, 16, 16, 16, float> sums[4];
    fill_fragment(a, operand);
    fill_fragment(b, operand);
    for (int k = 0; k < 4; ++k) fill_fragment(sums[k], k);
    for (int iteration = 0; iteration < iterations; ++iteration)
        for (auto& sum : sums) mma_sync(sum, a, b, sum);
    for (int k = 0; k < 4; ++k) store_matrix_sync(sink + 256 * k, sums[k], 16, mem_row_major);
}

// Loads from shared memory keep the banks busy, so whatever the store takes of them shows.
__global__ void store_among_loads(float* out, int iterations) {
    __shared__ volatile float words[128];
    float sum = 0;
#pragma unroll 4
    for (int iteration = 0; iteration < iterations; ++iteration) {
        for (int k = 0; k < 4; ++k) sum += words[k * 32 + threadIdx.x % 32];
        __stcg(&out[iteration % 4 * 8192 + threadIdx.x / 32 * 32 + threadIdx.x % 8], sum);
    }
}

// The loads' values have to be written to the registers while the products read three each.
__global__ void multiply_from_shared(float* sink, int step, int iterations) {
    __shared__ float4 words[16];
    if (threadIdx.x < 16) words[threadIdx.x] = make_float4(1, 2, 3, step);
    __syncthreads();
    float sums[8][4] = {};
    const float4* mine = words;
#pragma unroll 1
    for (int iteration = 0; iteration < iterations; ++iteration, mine += step) {
#pragma unroll
        for (int k = 0; k < 12; k += 3) {
            const float4 a = mine[k], b = mine[k + 1], c = mine[k + 2];
            const float rows[8] = {a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w};
            const float columns[4] = {c.x, c.y, c.z, c.w};
            for (int j = 0; j < 32; ++j) sums[j / 4][j % 4] += rows[j / 4] * columns[j % 4];
        }
    }
    float sum = threadIdx.x;
    for (int j = 0; j < 32; ++j) sum += sums[j / 4][j % 4];
    keep(sum, sink);
}

// Loads that hit, with so much arithmetic between them that the schedulers limit it.
__global__ void compute_beside_loads(const float* in, float* sink, int step, int iterations) {
    float sums[4] = {1, 2, 3, 4};
    const float* mine = in + threadIdx.x % 32;
#pragma unroll 1
    for (int iteration = 0; iteration < iterations; ++iteration, mine += step) {
#pragma unroll
        for (int k = 0; k < 8; ++k) {
            for (int j = 0; j < 4; ++j) sums[j] += mine[(4 * k + j) * 32];
            for (int j = 0; j < 16; ++j) sums[j % 4] *= 0.99F;
        }
    }
    keep(sums[0] + sums[1] + sums[2] + sums[3], sink);
}

// The store does not wait for the load, so it finds its line on the way from DRAM.
__global__ void write_beside_read(const float* in, float* sink, unsigned distance) {
    const float* mine = in + thread_number() / 16 * 32 + thread_number() % 16;
    const float value = __ldg(mine);
    const_cast<float*>(mine)[distance] = 0;
    keep(value, sink);
}

// Neighbouring blocks each write a part of one sector. Now and then a slice stops while it reads
// the rest of such a sector, and the SMs go on only for as long as the crossbar has room.
__global__ void write_shifted_rows(float* out) {
    const unsigned row = blockIdx.y * blockDim.y + threadIdx.y;
    unsigned at = (blockIdx.z * 16 * 256 + row) * 256 + blockIdx.x * blockDim.x + threadIdx.x + 2;
#pragma unroll 1
    for (int plane = 0; plane < 16; ++plane, at += 256 * 256) out[at] = plane;
}

// The depths of queues. The more of a burst can wait in them, the more of it overlaps with the
// arithmetic that follows.

struct Conflicts {
    __device__ float operator()(float*, unsigned, float x) const {
        __shared__ volatile float words[1024];
        for (int k = 0; k < 32; ++k) words[threadIdx.x * 32 + k] = 0;
        return x;
    }
};
struct Lines {
    __device__ float operator()(float* data, unsigned, float x) const {
        for (int k = 0; k < 32; ++k) data[(k * 32 + threadIdx.x) * 32] = 0;
        return x;
    }
};
// In the others, the arithmetic waits for a load that hits in L1, and so has only to get there.
struct Stores {
    __device__ float operator()(float* data, unsigned round, float) const {
        for (int k = 0; k < 8; ++k) data[(k * 32 + threadIdx.x + 4) * 8] = 0;
        return data[round >> 30];
    }
};
struct StoresThenShared {
    __device__ float operator()(float* data, unsigned, float) const {
        __shared__ volatile float word;
        for (int k = 0; k < 28; ++k) __stcg(&data[(k * 32 + threadIdx.x) * 8], 0);
        __syncwarp();
        return word;
    }
};
struct Atomics {
    __device__ float operator()(float* data, unsigned round, float x) const {
        for (int k = 0; k < 16; ++k) atomicAdd(&data[32 + (threadIdx.x >> 30)], x);
        return data[round >> 30];
    }
};

template <class Burst>
__global__ void burst_then_compute(float* data, float* sink, int multiply_adds, unsigned rounds) {
    float x = 0;
#pragma unroll 1
    for (unsigned round = 0; round < rounds; ++round) {
        x = Burst()(data, round, x);
#pragma unroll 1
        for (int done = 0; done < multiply_adds; done += 32)
            for (int k = 0; k < 32; ++k) x = x * 0.5F - 1;
        keep(x, sink);
    }
}

template __global__ void read_once(const float*, float*, unsigned);
template __global__ void write_once(float*, unsigned);
template __global__ void copy_once(const float*, float*);
template __global__ void sweep_write(float*, unsigned, unsigned, unsigned);
template __global__ void read_once(const float4*, float*, unsigned);
template __global__ void write_once(float4*, unsigned);
template __global__ void copy_once(const float4*, float4*);
template __global__ void sweep_write(float4*, unsigned, unsigned, unsigned);
template __global__ void sweep_read<float, 1>(const float*, float*, unsigned, unsigned, unsigned);
template __global__ void sweep_read<float, 4>(const float*, float*, unsigned, unsigned, unsigned);
template __global__ void sweep_read<float, 16>(const float*, float*, unsigned, unsigned, unsigned);
template __global__ void sweep_read<float4, 1>(const float4*, float*, unsigned, unsigned, unsigned);
template __global__ void sweep_read<float4, 4>(const float4*, float*, unsigned, unsigned, unsigned);
template __global__ void add_atomically<int, false>(int*, int*, unsigned, unsigned, int);
template __global__ void add_atomically<int, true>(int*, int*, unsigned, unsigned, int);
template __global__ void add_atomically<float, false>(float*, float*, unsigned, unsigned, int);
template __global__ void add_atomically<float, true>(float*, float*, unsigned, unsigned, int);
template __global__ void add_atomically<double, false>(double*, double*, unsigned, unsigned, int);
template __global__ void add_atomically<double, true>(double*, double*, unsigned, unsigned, int);
template __global__ void add_at_random(int*, unsigned);
template __global__ void add_to_total(int*, unsigned);
template __global__ void add_in_shared(int*, unsigned, unsigned, int);
template __global__ void add_at_random(float*, unsigned);
template __global__ void add_to_total(float*, unsigned);
template __global__ void add_in_shared(float*, unsigned, unsigned, int);
template __global__ void compute<float, MultiplyAdd, 1>(float*, float, int);
template __global__ void compute<float, MultiplyAdd, 4>(float*, float, int);
template __global__ void compute<double, MultiplyAdd, 1>(double*, double, int);
template __global__ void compute<double, MultiplyAdd, 4>(double*, double, int);
template __global__ void compute<unsigned, MultiplyAdd, 4>(unsigned*, unsigned, int);
template __global__ void compute<unsigned, Logic, 4>(unsigned*, unsigned, int);
template __global__ void compute<float, Exponential, 1>(float*, float, int);
template __global__ void compute<float, Exponential, 4>(float*, float, int);
template __global__ void compute<float, Divide, 4>(float*, float, int);
template __global__ void compute<double, Divide, 4>(double*, double, int);
template __global__ void compute<unsigned, Divide, 4>(unsigned*, unsigned, int);
template __global__ void compute<float, Convert, 4>(float*, float, int);
template __global__ void compute<float, Shuffle, 1>(float*, float, int);
template __global__ void compute<float, Shuffle, 4>(float*, float, int);
template __global__ void burst_then_compute<Conflicts>(float*, float*, int, unsigned);
template __global__ void burst_then_compute<Lines>(float*, float*, int, unsigned);
template __global__ void burst_then_compute<Stores>(float*, float*, int, unsigned);
template __global__ void burst_then_compute<StoresThenShared>(float*, float*, int, unsigned);
template __global__ void burst_then_compute<Atomics>(float*, float*, int, unsigned);
