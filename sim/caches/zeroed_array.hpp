#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>
#include <type_traits>

namespace warpcost {

/// An array of zeros whose untouched pages cost nothing, so that a small launch on a card with a
/// large cache starts at once.
template <class T>
class ZeroedArray {
    static_assert(std::is_trivial_v<T>);

public:
    explicit ZeroedArray(std::size_t count) : storage_(std::calloc(count + 1, sizeof(T))), count_(count) {
        void* start = storage_.get();
        std::size_t room = (count + 1) * sizeof(T);
        if (start == nullptr) throw std::bad_alloc();
        items_ = static_cast<T*>(std::align(alignof(T), count * sizeof(T), start, room));
    }

    T& operator[](std::size_t index) { return items_[index]; }
    T* begin() { return items_; }
    T* end() { return items_ + count_; }

private:
    struct Free {
        void operator()(void* storage) const { std::free(storage); }
    };

    std::unique_ptr<void, Free> storage_;
    T* items_ = nullptr;
    std::size_t count_;
};

}  // namespace warpcost
