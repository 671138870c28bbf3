#include <curand.h>

#include "scenario.cuh"

static curandGenerator_t seeded(curandStatus_t (*create)(curandGenerator_t*, curandRngType_t)) {
    curandGenerator_t generator;
    EXPECT(create(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10) == CURAND_STATUS_SUCCESS);
    EXPECT(curandSetPseudoRandomGeneratorSeed(generator, 7) == CURAND_STATUS_SUCCESS);
    return generator;
}

// cuRAND documents that its generators for the host and for the device give the same numbers.
SCENARIO(random_numbers) {
    constexpr int count = 64;
    curandGenerator_t on_device = seeded(curandCreateGenerator);
    curandGenerator_t on_host = seeded(curandCreateGeneratorHost);
    int* in = to_device(std::vector<int>(count));
    int* out = to_device(std::vector<int>(count));

    // A launch that repeats must not be given the results that the earlier numbers led to.
    for (int turn = 0; turn < 4; ++turn) {
        std::vector<int> expected(count);
        EXPECT(curandGenerate(on_host, reinterpret_cast<unsigned*>(expected.data()), count) == 0);
        EXPECT(curandGenerate(on_device, reinterpret_cast<unsigned*>(in), count) == 0);
        add<<<1, count>>>(out, in, 0);
        EXPECT(expected[0] != expected[1] && to_host(out, count) == expected);
    }

    std::vector<float> expected(count);
    float* normal = to_device(expected);
    EXPECT(curandGenerateNormal(on_host, expected.data() + 2, count - 2, 100, 1) == 0);
    EXPECT(curandGenerateNormal(on_device, normal + 2, count - 2, 100, 1) == 0);
    EXPECT(expected[2] > 90 && expected[2] < 110 && to_host(normal, count) == expected);
    EXPECT(curandGenerateUniform(on_device, normal, count + 1) != CURAND_STATUS_SUCCESS);
}
