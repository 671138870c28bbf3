// Volta's m8n8k4 product, four to a warp, with A by columns and B by rows. On later cards ptxas
// emulates this shape.
#include <cuda_fp16.h>

__global__ void quad_products(const uint2* a, const uint2* b, float* d, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    uint2 x = a[i], y = b[i];
    float c[8] = {};
    for (int r = 0; r < rounds; ++r)
        asm volatile(
            "mma.sync.aligned.m8n8k4.col.row.f32.f16.f16.f32 {%0,%1,%2,%3,%4,%5,%6,%7}, {%8,%9}, "
            "{%10,%11}, {%0,%1,%2,%3,%4,%5,%6,%7};"
            : "+f"(c[0]), "+f"(c[1]), "+f"(c[2]), "+f"(c[3]), "+f"(c[4]), "+f"(c[5]), "+f"(c[6]),
              "+f"(c[7])
            : "r"(x.x), "r"(x.y), "r"(y.x), "r"(y.y));
    for (int k = 0; k < 8; ++k) d[k * gridDim.x * blockDim.x + i] = c[k];
}
