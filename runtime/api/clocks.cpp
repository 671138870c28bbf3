// The C library's clocks, as they would run beside a real card. A deadline that the program works
// out from them is turned back into the system's time, so that waits last as long as it meant.

#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdarg>

#include "runtime/device/host_clock.hpp"

namespace warpcost::runtime {
namespace {

/// It takes any time, as programs wait until the last that there is.
timespec shifted(timespec time, HostClock::Time shift) {
    constexpr long billion = 1'000'000'000;
    if (time.tv_sec >= std::numeric_limits<time_t>::max() / 2) return time;
    const auto seconds = std::chrono::floor<std::chrono::seconds>(shift);
    const long rest = time.tv_nsec + (shift - seconds).count();
    return {std::max<time_t>(0, time.tv_sec + seconds.count() + rest / billion), rest % billion};
}

/// Null for the clocks of single threads and of other processes.
const HostClock* clock_behind(clockid_t id) {
    if (id < 0 || id == CLOCK_THREAD_CPUTIME_ID) return nullptr;
    return id == CLOCK_PROCESS_CPUTIME_ID ? &host_clocks().processor : &host_clocks().wall;
}

timespec system_deadline(const timespec& deadline, clockid_t id = CLOCK_REALTIME) {
    const HostClock* behind = clock_behind(id);
    return behind != nullptr ? shifted(deadline, -behind->lead()) : deadline;
}

timespec time_of_day() {
    timespec now{};
    clock_gettime(CLOCK_REALTIME, &now);
    return now;
}

}  // namespace

}  // namespace warpcost::runtime

using warpcost::runtime::next_function;
using warpcost::runtime::system_deadline;

#define WARPCOST_WAITS_UNTIL(name, parameters, ...)             \
    int name parameters {                                       \
        const timespec until = system_deadline(*deadline);      \
        return next_function<name>(#name)(__VA_ARGS__, &until); \
    }

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the library's are reserved.
extern "C" {

int clock_gettime(clockid_t id, timespec* now) noexcept {
    using namespace warpcost::runtime;
    if (id == CLOCK_MONOTONIC || id == CLOCK_PROCESS_CPUTIME_ID) {
        *now = shifted({}, clock_behind(id)->now());
        return 0;
    }
    const int status = next_function<clock_gettime>("clock_gettime")(id, now);
    if (const HostClock* behind = clock_behind(id); status == 0 && behind != nullptr)
        *now = shifted(*now, behind->lead());
    return status;
}

int gettimeofday(timeval* now, void* zone) noexcept {
    const int status = next_function<gettimeofday>("gettimeofday")(now, zone);
    const timespec time = warpcost::runtime::time_of_day();
    *now = {time.tv_sec, time.tv_nsec / 1000};
    return status;
}

time_t time(time_t* out) noexcept {
    const time_t now = warpcost::runtime::time_of_day().tv_sec;
    if (out != nullptr) *out = now;
    return now;
}

int timespec_get(timespec* now, int base) noexcept {
    if (base != TIME_UTC) return 0;
    *now = warpcost::runtime::time_of_day();
    return base;
}

clock_t clock() noexcept {
    using Ticks = std::chrono::duration<clock_t, std::ratio<1, CLOCKS_PER_SEC>>;
    return std::chrono::floor<Ticks>(warpcost::runtime::host_clocks().processor.now()).count();
}

int clock_nanosleep(clockid_t id, int flags, const timespec* time, timespec* left) {
    const timespec until = flags == TIMER_ABSTIME ? system_deadline(*time, id) : *time;
    return next_function<clock_nanosleep>("clock_nanosleep")(id, flags, &until, left);
}

// clang-format off
WARPCOST_WAITS_UNTIL(pthread_cond_timedwait, (pthread_cond_t* on, pthread_mutex_t* mutex, const timespec* deadline), on, mutex)
WARPCOST_WAITS_UNTIL(pthread_cond_clockwait, (pthread_cond_t* on, pthread_mutex_t* mutex, clockid_t id, const timespec* deadline), on, mutex, id)
WARPCOST_WAITS_UNTIL(pthread_mutex_timedlock, (pthread_mutex_t* on, const timespec* deadline) noexcept, on)
WARPCOST_WAITS_UNTIL(pthread_mutex_clocklock, (pthread_mutex_t* on, clockid_t id, const timespec* deadline) noexcept, on, id)
WARPCOST_WAITS_UNTIL(pthread_rwlock_timedrdlock, (pthread_rwlock_t* on, const timespec* deadline) noexcept, on)
WARPCOST_WAITS_UNTIL(pthread_rwlock_timedwrlock, (pthread_rwlock_t* on, const timespec* deadline) noexcept, on)
WARPCOST_WAITS_UNTIL(pthread_rwlock_clockrdlock, (pthread_rwlock_t* on, clockid_t id, const timespec* deadline) noexcept, on, id)
WARPCOST_WAITS_UNTIL(pthread_rwlock_clockwrlock, (pthread_rwlock_t* on, clockid_t id, const timespec* deadline) noexcept, on, id)
WARPCOST_WAITS_UNTIL(sem_timedwait, (sem_t* on, const timespec* deadline), on)
WARPCOST_WAITS_UNTIL(sem_clockwait, (sem_t* on, clockid_t id, const timespec* deadline), on, id)
// clang-format on

/// std::future waits by this. Like the C library's, it reads six arguments whatever it was given.
[[gnu::no_sanitize_address]] long syscall(long number, ...) noexcept {
    std::array<long, 6> words{};
    va_list arguments;
    va_start(arguments, number);
    for (long& word : words) word = va_arg(arguments, long);
    va_end(arguments);
    timespec until{};
    const int operation = static_cast<int>(words[1]) & FUTEX_CMD_MASK;
    if (number == SYS_futex && operation == FUTEX_WAIT_BITSET && words[3] != 0) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        until = system_deadline(*reinterpret_cast<const timespec*>(words[3]));
        words[3] = reinterpret_cast<long>(&until);
    }
    return next_function<syscall>("syscall")(number, words[0], words[1], words[2], words[3],
                                             words[4], words[5]);
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
