#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>
#include <span>
#include <type_traits>

namespace warpcost {

/// An array of zeros whose untouched pages cost nothing, so that a small launch on a card with a
/// large cache starts at once.
template <class T>
class ZeroedArray : public std::span<T> {
    static_assert(std::is_trivial_v<T>);

public:
    explicit ZeroedArray(std::size_t count) : std::span<T>(map(count), count) {}
    ~ZeroedArray() { munmap(this->data(), this->size_bytes()); }
    ZeroedArray(const ZeroedArray&) = delete;
    ZeroedArray& operator=(const ZeroedArray&) = delete;

private:
    static T* map(std::size_t count) {
        void* start = mmap(nullptr, count * sizeof(T), PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (start == MAP_FAILED) throw std::bad_alloc();
#if defined(MADV_HUGEPAGE)
        madvise(start, count * sizeof(T), MADV_HUGEPAGE);  // Sets are visited in no order.
#endif
        return static_cast<T*>(start);
    }
};

}  // namespace warpcost
