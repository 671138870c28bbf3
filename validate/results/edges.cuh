// Operands at the edges of each type, and macros that put one instruction through them.
// Each instruction fills the next row of `out`, with one element for each thread.
#pragma once

using u16 = unsigned short;
using u32 = unsigned;
using u64 = unsigned long long;

// The first six values of a table meet each other in every pair.
__device__ u32 integers32[32] = {
    0, 1, 0xFFFFFFFF, 0x80000000, 0x7FFFFFFF, 32, 2, 3, 7, 8, 15, 16, 31, 33, 63, 64, 255, 256, 0x8000, 0xFFFF, 0x7FFF,
    0x10000, 0xFFFFFFF9, 0x800000, 0x12345678, 0xDEADBEEF, 0x80FF7F01, 0x1000001, 1000, 0xFFFFFF80, 0x5A5A5A5A, 0xFFFF8000};

__device__ u64 integers64[32] = {
    0, 1, ~0ULL, 1ULL << 63, ~0ULL >> 1, 64, 2, 3, 7, 8, 31, 32, 33, 63, 65, 255, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF,
    1ULL << 32, 0 - 7ULL, 0 - (1ULL << 31), 0x123456789ABCDEF0, 0xDEADBEEFCAFEF00D, (1ULL << 53) + 1, (1ULL << 24) + 1,
    (1ULL << 53) + 3, 0x8000008000000001, 1000, 0 - 1000003ULL, 0x5A5A5A5A5A5A5A5A, 0xFFFFFFFF00000000};

// 0, -0, infinity, -infinity, a NaN and 1; then subnormals, ties and the limits of other types.
__device__ u32 floats32[32] = {
    0, 0x80000000, 0x7F800000, 0xFF800000, 0x7FC12345, 0x3F800000, 0xBF800000, 0x00000001, 0x807FFFFF, 0x00800000,
    0x7F7FFFFF, 0xFF7FFFFF, 0x3F000000, 0x3FC00000, 0xC0200000, 0x3F800001, 0x33800000, 0x40490FDB, 0x3EAAAAAB,
    0x4F000000, 0xCF000001, 0x4F800000, 0x5F000000, 0x477FF000, 0x33000001, 0x3F808000, 0x43E80000, 0xFFA00001,
    0x3F801000, 0xC3008000, 0x3F7FFFFF, 0x387FE000};

__device__ u64 floats64[32] = {
    0, 0x8000000000000000, 0x7FF0000000000000, 0xFFF0000000000000, 0x7FF8123400005678, 0x3FF0000000000000,
    0xBFF0000000000000, 1, 0x800FFFFFFFFFFFFF, 0x0010000000000000, 0x7FEFFFFFFFFFFFFF, 0xFFEFFFFFFFFFFFFF,
    0x3FE0000000000000, 0x3FF8000000000000, 0xC004000000000000, 0x3FF0000000000001, 0x3CA0000000000000,
    0x400921FB54442D18, 0x3FD5555555555555, 0x41DFFFFFFFE00000, 0xC1E0000000100000, 0x41F0000000000000,
    0x43E0000000000000, 0x40EFFDFFFFFFFFFF, 0x36A0000000000000, 0x3FF0000010000000, 0x47EFFFFFF0000000,
    0xFFF4000000000001, 0x3FF0020000000001, 0xC060100000000000, 0x3FEFFFFFFFFFFFFF, 0x380FFFFFF0000000};

// The low half is an edge of f16, and the high half the same edge of bf16.
__device__ u32 half_pairs[32] = {
    0, 0x80008000, 0x7F807C00, 0xFF80FC00, 0x7FC17E01, 0x3F803C00, 0xBF80BC00, 0x00010001, 0x807F83FF, 0x00800400,
    0x7F7F7BFF, 0xFF7FFBFF, 0x3F003800, 0x3FC03E00, 0xC020C100, 0x3F813C01, 0x3B801000, 0x40494248, 0x3EAB3555,
    0x47007800, 0x3C003F80, 0x7C007F80, 0x43E85F40, 0x1F801C00, 0x3F7F3BFF, 0xC301D804, 0x41204900, 0xFFA1FD01,
    0x3DCD2E66, 0xBE4DB266, 0x42C85640, 0x00400200};

__device__ inline int first_pick() { return threadIdx.x < 36 ? threadIdx.x / 6 : threadIdx.x % 32; }
__device__ inline int second_pick() { return threadIdx.x < 36 ? threadIdx.x % 6 : (threadIdx.x * 11 + threadIdx.x / 32 * 7) % 32; }
__device__ inline int third_pick() { return (threadIdx.x * (1 + threadIdx.x / 32 * 4) + threadIdx.x / 32) % 32; }

#define OPERANDS(Type, table) \
    [[maybe_unused]] const Type a = table[first_pick()], b = table[second_pick()], c = table[third_pick()]; \
    out += threadIdx.x

#define HOLDS_u16 "h"
#define HOLDS_u32 "r"
#define HOLDS_u64 "l"

// %0 is the result, and %1 to %3 are a, b and c; %4 and %5 are small counts.
#define ROW(To, From, text) \
    { \
        To d; \
        asm volatile("{ .reg .pred p, q; " text "; }" \
                     : "=" HOLDS_##To(d) \
                     : HOLDS_##From(a), HOLDS_##From(b), HOLDS_##From(c), "r"(integers32[second_pick()]), \
                       "r"(integers32[third_pick()])); \
        *out = d; \
        out += blockDim.x; \
    }

#define UNARY(T, name) ROW(T, T, name " %0, %3")
#define BINARY(T, name) ROW(T, T, name " %0, %1, %2")
#define TERNARY(T, name) ROW(T, T, name " %0, %1, %2, %3")
#define CONVERT(To, From, name) ROW(To, From, name " %0, %3")
#define ROUNDINGS(KIND, T, head, tail) \
    KIND(T, head ".rn" tail) KIND(T, head ".rz" tail) KIND(T, head ".rm" tail) KIND(T, head ".rp" tail)
