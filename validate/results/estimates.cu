// The .approx instructions, whose results may differ from the GPU's in the last places.
#include "edges.cuh"

#define ESTIMATE(name, value) \
    asm volatile(name " %0, %1;" : "=f"(*out) : "f"(value)); \
    out += blockDim.x;

__global__ void approx_single(float* out) {
    out += threadIdx.x;
    const float edge = __uint_as_float(floats32[threadIdx.x]);
    const float angle = 0.5F + threadIdx.x / 64.0F;
    ESTIMATE("rcp.approx.ftz.f32", edge)
    ESTIMATE("sqrt.approx.f32", edge)
    ESTIMATE("rsqrt.approx.f32", edge)
    ESTIMATE("rsqrt.approx.ftz.f32", edge)
    ESTIMATE("ex2.approx.ftz.f32", edge)
    ESTIMATE("ex2.approx.f32", threadIdx.x * 7.7F - 120)
    ESTIMATE("lg2.approx.f32", threadIdx.x * 77.7F + 3)
    ESTIMATE("sin.approx.f32", angle)
    ESTIMATE("cos.approx.f32", angle)
    ESTIMATE("tanh.approx.f32", angle)
    asm volatile("div.approx.ftz.f32 %0, %1, %2;" : "=f"(*out) : "f"(angle), "f"(edge));
}

// The toolkit's own functions, which are built from the estimates.
__global__ void approx_library(double* out) {
    out += threadIdx.x * 16;
    const double x = 0.3 + threadIdx.x * 1.37;
    const float y = x;
    const double results[16] = {sin(x * 1e9), exp(x),        log(x),  pow(x, 2.5), erf(x / 20), atan2(x, 3.0), rsqrt(x), tgamma(x),
                                cosf(y * 1e6F), expf(y), logf(y), powf(y, 1.5F), tanhf(y / 20), cbrtf(y), fmodf(y, 0.7F), lgammaf(y + 3)};
    for (int i = 0; i < 16; ++i) out[i] = results[i];
}
