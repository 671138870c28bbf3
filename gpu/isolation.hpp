#pragma once

#include <exception>
#include <functional>
#include <optional>
#include <string>

#include "warpcost/units.hpp"

/// A kernel that faults ruins its process's CUDA context, and one that hangs never gives it back.
/// So the GPU is only ever used from a child process, which is replaced after each failure.
namespace warpcost::gpu {

/// What became of one task.
template <class Answer>
struct Outcome {
    std::optional<Answer> answer;
    std::exception_ptr failure;  ///< An InputError or a MachineError.
};

/// Runs tasks 0 to `count` - 1 in order in a child process, and reports each to `done` in this one.
/// Call it while no other thread of this process is at work.
void run_isolated(std::size_t count, const std::function<std::string(std::size_t)>& task,
                  const std::function<void(std::size_t, Outcome<std::string>)>& done);

/// Within a task: ends the child, and reports a hang, if this object lives longer than `limit`.
class Watchdog {
public:
    explicit Watchdog(Seconds limit);
    ~Watchdog();
    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;
};

}  // namespace warpcost::gpu
