#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>

namespace warpcost::sim {

/// An array of any length, which takes room only for the pages that are used.
template <class T, std::size_t PageSize>
class SparseArray {
public:
    SparseArray() = default;
    SparseArray(const SparseArray& other) : pages_(other.pages_) {}
    SparseArray& operator=(const SparseArray&) = delete;

    T& operator[](std::uint64_t index) {
        const std::uint64_t number = index / PageSize;
        Recent& recent = recent_[number * 0x9E3779B97F4A7C15ULL >> (64 - recent_bits)];
        if (recent.page == nullptr || recent.number != number) recent = {number, &pages_[number]};
        return (*recent.page)[index % PageSize];
    }

private:
    using Page = std::array<T, PageSize>;

    struct Recent {
        std::uint64_t number = 0;
        Page* page = nullptr;
    };

    static constexpr unsigned recent_bits = 10;

    std::unordered_map<std::uint64_t, Page> pages_;
    std::array<Recent, std::size_t{1} << recent_bits> recent_;
};

}  // namespace warpcost::sim
