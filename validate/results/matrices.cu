// Matrix instructions, on small whole numbers, so that the order of summing changes nothing.
#include <cuda_bf16.h>
#include <mma.h>

using namespace nvcuda::wmma;
using u32 = unsigned;

__device__ int small_number(int i) { return static_cast<int>((i * 2654435761U) >> 29) - 3; }

// Each output holds an element of D as stored, plus 1024 times one as the lane holds it.
template <int M, int N, int K, class Factor, class Stored, class Sum, class LayoutA, class LayoutB>
__device__ void product(float*& out, bool from_shared, layout_t layout, void* scratch) {
    constexpr int stride = 48;
    __shared__ __align__(32) double staged[32 * stride];
    auto* factors = static_cast<Stored*>(scratch);
    auto* shared_factors = reinterpret_cast<Stored*>(staged);
    auto* sums = reinterpret_cast<Sum*>(static_cast<double*>(scratch) + 32 * stride);
    for (int i = threadIdx.x; i < 32 * stride; i += 32) {
        factors[i] = shared_factors[i] = static_cast<Stored>(static_cast<float>(small_number(i)));
        sums[i] = static_cast<Sum>(static_cast<float>(small_number(i + 5)));
    }
    __syncthreads();
    fragment<matrix_a, M, N, K, Factor, LayoutA> a;
    fragment<matrix_b, M, N, K, Factor, LayoutB> b;
    fragment<accumulator, M, N, K, Sum> c;
    if (from_shared) {
        load_matrix_sync(a, shared_factors, stride);
        load_matrix_sync(b, shared_factors, 32);
    } else {
        load_matrix_sync(a, factors, stride);
        load_matrix_sync(b, factors, 32);
    }
    load_matrix_sync(c, sums, stride, layout);
    mma_sync(c, a, b, c);
    __syncthreads();
    store_matrix_sync(sums, c, layout == mem_row_major ? N : M, layout);
    __syncthreads();
    for (int i = 0; i < M * N / 32; ++i) {
        out[32 * i + threadIdx.x] = static_cast<float>(sums[32 * i + threadIdx.x]) + 1024 * static_cast<float>(c.x[i]);
    }
    out += M * N;
    __syncthreads();
}

// The scratch memory is cleared at the end, so that only `out` holds results.
#define PRODUCTS(name, ...) \
    __global__ void name(float* out, double* scratch) { \
        __VA_ARGS__; \
        for (int i = threadIdx.x; i < 2 * 32 * 48; i += 32) scratch[i] = 0; \
    }

PRODUCTS(wmma_square,
         product<16, 16, 16, half, half, float, row_major, col_major>(out, true, mem_row_major, scratch),
         product<16, 16, 16, half, half, half, col_major, row_major>(out, false, mem_col_major, scratch),
         product<16, 16, 16, __nv_bfloat16, __nv_bfloat16, float, col_major, row_major>(out, true, mem_col_major, scratch))

PRODUCTS(wmma_oblong,
         product<32, 8, 16, half, half, float, col_major, col_major>(out, true, mem_col_major, scratch),
         product<8, 32, 16, half, half, float, row_major, row_major>(out, false, mem_row_major, scratch),
         product<8, 32, 16, signed char, signed char, int, col_major, col_major>(out, true, mem_col_major, scratch))

PRODUCTS(wmma_other_types,
         product<16, 16, 16, signed char, signed char, int, row_major, row_major>(out, true, mem_row_major, scratch),
         product<16, 16, 8, precision::tf32, float, float, col_major, col_major>(out, false, mem_row_major, scratch),
         product<8, 8, 4, double, double, double, row_major, row_major>(out, false, mem_col_major, scratch))

__device__ u32 halves(int i) {
    return __half_as_ushort(__int2half_rn(small_number(i))) | __half_as_ushort(__int2half_rn(small_number(i + 999))) << 16;
}
__device__ u32 single(int i) { return __float_as_uint(small_number(i)); }
__device__ u32 any_bits(int i) { return (i * 2654435761U) ^ (i * 40503U << 7); }
__device__ u32 quarters(int i) { return any_bits(i) & 0x8C8C8C8C | 0x30303030; }

#define FOUR "{%0, %1, %2, %3}"
#define TWO "{%0, %1}"
#define A4 "{%4, %5, %6, %7}"
#define A2 "{%4, %5}"
#define B2 "{%8, %9}"
#define B1 "{%8}"
#define MMA(name, D, A, B, factor, sum) \
    { \
        const int at = threadIdx.x * 10; \
        u32 d[4] = {sum(at), sum(at + 1), sum(at + 2), sum(at + 3)}; \
        asm volatile("mma.sync.aligned." name " " D ", " A ", " B ", " D ";" \
                     : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3]) \
                     : "r"(factor(at + 4)), "r"(factor(at + 5)), "r"(factor(at + 6)), "r"(factor(at + 7)), \
                       "r"(factor(at + 8)), "r"(factor(at + 9))); \
        for (u32 word : d) *out = word, out += 32; \
    }

__global__ void mma_shapes(u32* out) {
    out += threadIdx.x;
    MMA("m16n8k16.row.col.f32.f16.f16.f32", FOUR, A4, B2, halves, single)
    MMA("m16n8k8.row.col.f16.f16.f16.f16", TWO, A2, B1, halves, halves)
    MMA("m16n8k8.row.col.f32.tf32.tf32.f32", FOUR, A4, B2, single, single)
    MMA("m16n8k32.row.col.satfinite.s32.s8.u8.s32", FOUR, A4, B2, any_bits, any_bits)
    MMA("m8n8k16.row.col.s32.u8.s8.s32", TWO, "{%4}", B1, any_bits, any_bits)
    MMA("m16n8k64.row.col.s32.s4.u4.s32", FOUR, A4, B2, any_bits, any_bits)
    MMA("m16n8k256.row.col.s32.b1.b1.s32.and.popc", FOUR, A4, B2, any_bits, any_bits)
    MMA("m8n8k128.row.col.s32.b1.b1.s32.xor.popc", TWO, "{%4}", B1, any_bits, any_bits)
    MMA("m16n8k32.row.col.f32.e4m3.e4m3.f32", FOUR, A4, B2, quarters, single)
    MMA("m8n8k4.row.col.f16.f16.f16.f16", FOUR, A2, B2, halves, halves)
    MMA("m8n8k4.col.row.f16.f16.f16.f16", FOUR, A2, B2, halves, halves)
}

#define ROWS(text) \
    { \
        u32 d[4] = {any_bits(threadIdx.x), any_bits(threadIdx.x + 32), 0, 0}; \
        asm volatile(text : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3]) : "r"(row) : "memory"); \
        __syncthreads(); \
        for (u32 word : d) *out = word, out += 32; \
    }

__global__ void matrix_rows(u32* out) {
    __shared__ __align__(16) u32 tile[32 * 4];
    for (int i = threadIdx.x; i < 32 * 4; i += 32) tile[i] = any_bits(i + 7);
    __syncthreads();
    const u32 row = __cvta_generic_to_shared(&tile[threadIdx.x * 5 % 32 * 4]);
    out += threadIdx.x;
    ROWS("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%4];")
    ROWS("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 " TWO ", [%4];")
    ROWS("stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%4], " TWO ";")
    ROWS("ldmatrix.sync.aligned.m8n8.x4.shared.b16 " FOUR ", [%4];")
}
