#pragma once

#include "gpu/context.hpp"

namespace warpcost::gpu {

/// Pushes everything out of L2 by reading a much larger buffer. Writing one, as is usual, would
/// leave L2 full of dirty lines, and the kernel that is measured would pay to write them back.
class L2Flush {
public:
    explicit L2Flush(Context& context);

    void enqueue() const;

private:
    const Context& context_;
    Bytes size_;
    DeviceMemory memory_;
    driver::Kernel kernel_ = nullptr;
};

}  // namespace warpcost::gpu
