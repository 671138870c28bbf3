// A scenario is a function that checks itself. The program runs the one that its argument names.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

inline std::map<std::string, void (*)()>& scenarios() {
    static std::map<std::string, void (*)()> all;
    return all;
}

#define SCENARIO(name)                                                \
    static void name();                                               \
    static const bool has_##name = (scenarios()[#name] = name, true); \
    static void name()

#define EXPECT(condition)                                                      \
    do {                                                                       \
        if (!(condition)) {                                                    \
            std::printf("FAILED %s:%d: %s\n", __FILE__, __LINE__, #condition); \
            std::exit(9);                                                      \
        }                                                                      \
    } while (false)

#define OK(call) EXPECT((call) == cudaSuccess)

template <class T>
T* to_device(const std::vector<T>& values) {
    T* copy = nullptr;
    OK(cudaMalloc(&copy, values.size() * sizeof(T)));
    OK(cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
    return copy;
}

template <class T>
std::vector<T> to_host(const T* values, size_t count) {
    std::vector<T> copy(count);
    OK(cudaMemcpy(copy.data(), values, count * sizeof(T), cudaMemcpyDeviceToHost));
    return copy;
}

inline std::vector<int> counting(int count) {
    std::vector<int> values(count);
    for (int i = 0; i < count; ++i) values[i] = i;
    return values;
}

// out[i] = in[i] + amount, for every thread of the grid.
__global__ void add(int* out, const int* in, int amount);
