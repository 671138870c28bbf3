#include "gpu/l2_flush.hpp"

#include <array>

#include "base/error.hpp"

namespace warpcost::gpu {
namespace {

constexpr Count flush_sizes_of_l2 = 4;
constexpr unsigned flush_block_threads = 256;
constexpr Bytes flush_bytes_per_block{Count{flush_block_threads} * 16};

// Each thread reads 16 bytes. They are zero, so the store that keeps the load alive never happens.
constexpr const char* flush_ptx = R"(
.version 6.0
.target sm_50
.address_size 64
.visible .entry flush_l2(.param .u64 buffer) {
    .reg .b32 %thread, %block, %threads;
    .reg .b64 %at, %base, %low, %high;
    .reg .pred %never;
    mov.u32 %thread, %tid.x;
    mov.u32 %block, %ctaid.x;
    mov.u32 %threads, %ntid.x;
    mad.lo.u32 %thread, %block, %threads, %thread;
    ld.param.u64 %base, [buffer];
    mad.wide.u32 %at, %thread, 16, %base;
    ld.global.cg.v2.u64 {%low, %high}, [%at];
    setp.ne.u64 %never, %low, %high;
    @%never st.global.u64 [%at], %low;
    ret;
})";

}  // namespace

L2Flush::L2Flush(Context& context)
    : context_(context),
      size_(context.device().l2 * flush_sizes_of_l2),
      memory_(DeviceMemory::try_allocate(size_)) {
    if (!memory_)
        fail<MachineError>("the GPU's memory is full; end the other programs that use it");
    driver::set_bytes(memory_.address(), 0, size_.value);
    driver::find_kernel(&kernel_, context.module(flush_ptx, driver::CacheMode::unset), "flush_l2");
}

void L2Flush::enqueue() const {
    driver::Address address = memory_.address();
    std::array<void*, 1> arguments{&address};
    const auto blocks = static_cast<std::uint32_t>(size_.value / flush_bytes_per_block.value);
    context_.enqueue(kernel_, {blocks}, {flush_block_threads}, Bytes(0), arguments.data());
}

}  // namespace warpcost::gpu
