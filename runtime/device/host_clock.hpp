#pragma once

#include <dlfcn.h>

#include <atomic>
#include <chrono>
#include <ctime>

namespace warpcost::runtime {

/// The C library's function of that name, which the shim's own hides. It takes no lock, since locks
/// call some of these.
template <auto own>
auto next_function(const char* name) {
    static constinit std::atomic<void*> known = nullptr;
    // dlsym may give the pthread_cond_timedwait of before glibc 2.3.2.
    if (known == nullptr) known = dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2");
    if (known == nullptr) known = dlsym(RTLD_NEXT, name);
    return reinterpret_cast<decltype(own)>(known.load());
}

/// One of the system's clocks as the program sees it: it stands still while the simulator works.
/// Any thread may read it; only the one that is in a call changes it.
class HostClock {
public:
    using Time = std::chrono::nanoseconds;

    explicit constexpr HostClock(clockid_t system_clock) : system_clock_(system_clock) {}

    Time now() const;
    Time lead() const;  ///< Over the system's clock; mostly negative.

    bool is_stopped() const { return (state_ & 1) != 0; }
    void stop_at(Time time) { state_ = 2 * time.count() + 1; }
    void start() { state_ = 2 * (now() - system_time()).count(); }

private:
    Time system_time() const;

    clockid_t system_clock_;
    /// Twice its lead, or if it is stopped, twice its time and 1. One word needs no lock.
    std::atomic<std::int64_t> state_ = 0;
};

/// They are apart from the device, as a program reads them before there is one.
struct HostClocks {
    HostClock wall{CLOCK_MONOTONIC};
    HostClock processor{CLOCK_PROCESS_CPUTIME_ID};

    /// The host waits for the card. It spins meanwhile, as CUDA has it by default.
    void wait_until(HostClock::Time time);
};

HostClocks& host_clocks();

/// Stops or starts the host's clocks while it lives.
class ClockScope {
public:
    enum class State { stopped, running };

    explicit ClockScope(State state) : before_(change_to(state)) {}
    ~ClockScope() { change_to(before_); }
    ClockScope(const ClockScope&) = delete;
    ClockScope& operator=(const ClockScope&) = delete;

private:
    static State change_to(State state);

    State before_;
};

HostClock::Time time_in(const timespec& time);

}  // namespace warpcost::runtime
