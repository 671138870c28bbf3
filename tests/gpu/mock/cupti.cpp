#include "gpu/cuda/cupti.hpp"

#include <algorithm>
#include <cstring>
#include <deque>
#include <string_view>

#include "tests/gpu/mock/mock.hpp"

mock::Cupti& mock::cupti() {
    static Cupti state;
    return state;
}

namespace {

using namespace warpcost::gpu::cupti;

constexpr int not_supported = 27;
constexpr int busy = 26;

void (*request_buffer)(std::uint8_t**, std::size_t*, std::size_t*);
void (*complete_buffer)(void*, std::uint32_t, std::uint8_t*, std::size_t, std::size_t);
bool enabled = false;
unsigned passes_needed = 0;
unsigned passes_left = 0;

std::deque<bool> hosts_have_refused;

/// As CUPTI 13.0 says of TU104 and GB202.
bool chip_lacks(std::string_view metric) {
    if (metric.starts_with("dram__bytes"))
        return metric.starts_with("dram__bytes_op_") != (mock::cupti().chip == "GB202");
    return metric.find("ltcfabric") != std::string_view::npos;
}

int done(auto&& /*effect*/) { return 0; }

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-named-parameter): CUPTI's names.
extern "C" {

int cuptiGetResultString(int, const char** text) {
    return done(*text = "CUPTI_ERROR_NOT_SUPPORTED");
}

int cuptiActivityRegisterCallbacks(decltype(request_buffer) request,
                                   decltype(complete_buffer) complete) {
    request_buffer = request;
    return done(complete_buffer = complete);
}
int cuptiActivityEnable(int) { return mock::cupti().can_trace ? 0 : not_supported; }
int cuptiActivityDisable(int) { return 0; }
int cuptiActivityFlushAll(std::uint32_t) {
    std::uint8_t* buffer = nullptr;
    std::size_t size = 0;
    std::size_t most = 0;
    request_buffer(&buffer, &size, &most);
    const KernelRecord record{
        .kind = ActivityKind::kernel,
        .start_ns = 100,
        .end_ns = 100 + static_cast<std::uint64_t>(mock::driver().last_kernel_ns)};
    std::memcpy(buffer, &record, sizeof record);
    complete_buffer(nullptr, 0, buffer, size, sizeof record);
    return 0;
}
Status cuptiActivityGetNextRecord(std::uint8_t* buffer, std::size_t, KernelRecord** record) {
    if (*record != nullptr) return Status::no_more_records;
    *record = reinterpret_cast<KernelRecord*>(buffer);
    return Status::success;
}

int cuptiProfilerInitialize(Initialise*) { return 0; }
int cuptiDeviceGetChipName(GetChipName* call) {
    return done(call->chip = mock::cupti().chip.data());
}
Status cuptiProfilerGetCounterAvailability(GetAvailability*) {
    return mock::cupti().permits_counters ? Status::success : Status::insufficient_privileges;
}
int cuptiProfilerHostInitialize(CreateHost* call) {
    return done(call->host = reinterpret_cast<Host>(&hosts_have_refused.emplace_back(false)));
}
int cuptiProfilerHostDeinitialize(DestroyHost*) { return 0; }
int cuptiProfilerHostConfigAddMetrics(AddMetrics* call) {
    bool& has_refused = *reinterpret_cast<bool*>(call->host);
    has_refused |= std::any_of(call->names, call->names + call->count, chip_lacks);
    return has_refused ? not_supported : 0;
}
int cuptiProfilerHostGetConfigImageSize(GetConfigSize*) { return 0; }
int cuptiProfilerHostGetConfigImage(GetConfig*) { return 0; }
int cuptiRangeProfilerEnable(Enable* call) {
    call->target = reinterpret_cast<Target>(&enabled);
    return enabled ? busy : done(enabled = true);
}
int cuptiRangeProfilerDisable(Disable*) { return done(enabled = false); }
int cuptiRangeProfilerGetCounterDataSize(GetDataSize* call) {
    return done(passes_needed = call->count > 1 ? 3 : 1);
}
int cuptiRangeProfilerCounterDataImageInitialize(ClearData*) { return 0; }
int cuptiRangeProfilerSetConfig(Configure*) { return done(passes_left = passes_needed); }
int cuptiRangeProfilerStart(StartPass*) { return 0; }
int cuptiRangeProfilerStop(StopPass* call) {
    return done(call->was_last = --passes_left == 0 ? 1 : 0);
}
int cuptiRangeProfilerDecodeData(Decode* call) { return done(call->dropped_ranges = passes_left); }
int cuptiProfilerHostEvaluateToGpuValues(Evaluate* call) {
    for (std::size_t i = 0; i < call->count; ++i) {
        const bool is_time = std::strstr(call->names[i], "duration") != nullptr;
        call->values[i] = is_time ? mock::driver().last_kernel_ns
                                  : 1000.0 + static_cast<double>(std::strlen(call->names[i]));
    }
    return 0;
}
}
// NOLINTEND(readability-identifier-naming, readability-named-parameter)
