#include "runtime/device/host_clock.hpp"

namespace warpcost::runtime {

HostClock::Time time_in(const timespec& time) {
    return std::chrono::seconds(time.tv_sec) + HostClock::Time(time.tv_nsec);
}

HostClock::Time HostClock::system_time() const {
    timespec time{};
    next_function<clock_gettime>("clock_gettime")(system_clock_, &time);
    return time_in(time);
}

HostClock::Time HostClock::now() const {
    while (true) {
        const std::int64_t state = state_;
        if ((state & 1) != 0) return Time(state / 2);
        const Time time = system_time() + Time(state / 2);
        if (state == state_) return time;
    }
}

HostClock::Time HostClock::lead() const {
    const std::int64_t state = state_;
    return (state & 1) != 0 ? Time(state / 2) - system_time() : Time(state / 2);
}

void HostClocks::wait_until(HostClock::Time time) {
    if (time <= wall.now()) return;
    processor.stop_at(processor.now() + (time - wall.now()));
    wall.stop_at(time);
}

HostClocks& host_clocks() {
    static constinit HostClocks clocks;
    return clocks;
}

ClockScope::State ClockScope::change_to(State state) {
    auto& [wall, processor] = host_clocks();
    const State before = wall.is_stopped() ? State::stopped : State::running;
    if (state == before) return before;
    // Reading the processor's clock takes a system call, which the wall clock is not to count.
    if (state == State::stopped) {
        wall.stop_at(wall.now());
        processor.stop_at(processor.now());
    } else {
        processor.start();
        wall.start();
    }
    return before;
}

}  // namespace warpcost::runtime
