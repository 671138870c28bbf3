#pragma once

// Loops over 32 lanes are plain C++, which the compiler vectorises. On x86-64 each is compiled a
// second time for AVX2, and the copy that the processor can run is chosen at run time.

namespace warpcost {

#if defined(__x86_64__)

inline bool has_avx2() {
    static const bool present = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                                __builtin_cpu_supports("bmi2");
    return present;
}

template <auto Function, class Result, class... Args>
[[gnu::target("avx2,fma,bmi,bmi2,popcnt"), gnu::flatten]] Result with_avx2(Args... args) {
    return Function(static_cast<Args&&>(args)...);
}

template <auto Function, class Result, class... Args>
auto best_copy(Result (*baseline)(Args...)) {
    return has_avx2() ? &with_avx2<Function, Result, Args...> : baseline;
}

/// The fastest copy of `Function` for this processor. Whatever it calls is inlined into that
/// copy, so mark rare and large callees [[gnu::noinline]].
template <auto Function>
auto vectorised() {
    return best_copy<Function>(Function);
}

#else

template <auto Function>
auto vectorised() {
    return Function;
}

#endif

}  // namespace warpcost
