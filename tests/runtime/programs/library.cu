#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <algorithm>
#include <numeric>

#include "scenario.cuh"

static std::vector<int> scrambled(int count) {
    std::vector<int> values(count);
    for (int i = 0; i < count; ++i) values[i] = (i * 7919LL) % 10007 - 5000;
    return values;
}

SCENARIO(thrust_algorithms) {
    std::vector<int> expected = scrambled(20000);
    thrust::device_vector<int> values = expected;
    const int* raw = thrust::raw_pointer_cast(values.data());
    EXPECT(thrust::reduce(values.begin(), values.end()) ==
           std::accumulate(expected.begin(), expected.end(), 0));

    thrust::sort(values.begin(), values.end());
    std::sort(expected.begin(), expected.end());
    EXPECT(to_host(raw, expected.size()) == expected);

    thrust::inclusive_scan(values.begin(), values.end(), values.begin());
    std::partial_sum(expected.begin(), expected.end(), expected.begin());
    EXPECT(to_host(raw, expected.size()) == expected);
}

// Each block scans its own 32 values, and waits for the total of the block after it: the reverse
// of the order in which blocks start.
__global__ void suffix_sums(int* values, volatile int* totals, volatile int* ready) {
    const int i = blockIdx.x * 32 + threadIdx.x;
    int sum = values[i];
    for (int step = 1; step < 32; step *= 2) {
        const int later = __shfl_down_sync(~0u, sum, step);
        if (threadIdx.x + step < 32) sum += later;
    }
    if (blockIdx.x + 1 < gridDim.x) {
        while (ready[blockIdx.x + 1] == 0) {
        }
        sum += totals[blockIdx.x + 1];
    }
    values[i] = sum;
    if (threadIdx.x == 0) {
        totals[blockIdx.x] = sum;
        __threadfence();
        ready[blockIdx.x] = 1;
    }
}

SCENARIO(single_pass_scan) {
    std::vector<int> expected = scrambled(40 * 32);
    int* values = to_device(expected);
    suffix_sums<<<40, 32>>>(values, to_device(std::vector<int>(40)),
                            to_device(std::vector<int>(40)));
    std::partial_sum(expected.rbegin(), expected.rend(), expected.rbegin());
    EXPECT(to_host(values, expected.size()) == expected);
}
