#include "gpu/isolation.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "base/error.hpp"
#include "base/system/descriptor.hpp"

namespace warpcost::gpu {
namespace {

enum class FrameKind : std::size_t { answer, input_error, machine_error };

struct FrameHeader {
    FrameKind kind = FrameKind::answer;
    std::size_t size = 0;
};

/// Repeats a read or a write until it has moved `size` bytes. False if the pipe ends first.
template <class Transfer, class Byte>
bool transfer_whole(Transfer transfer, int pipe, Byte* bytes, std::size_t size) {
    for (std::size_t at = 0; at < size;) {
        const ssize_t moved = transfer(pipe, bytes + at, size - at);
        if (moved < 0 && errno == EINTR) continue;
        if (moved <= 0) return false;
        at += moved;
    }
    return true;
}

void send_frame(int pipe, FrameKind kind, const std::string& body) {
    const FrameHeader header{kind, body.size()};
    if (!transfer_whole(write, pipe, reinterpret_cast<const char*>(&header), sizeof header) ||
        !transfer_whole(write, pipe, body.data(), body.size())) {
        _exit(1);
    }
}

/// The child's whole life. It leaves by _exit, as the parent's destructors are not its to run.
[[noreturn]] void serve_tasks(int pipe, std::size_t first, std::size_t count,
                              const std::function<std::string(std::size_t)>& task) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (const int number : {SIGALRM, SIGINT, SIGTERM}) std::signal(number, SIG_DFL);
    dup2(STDERR_FILENO, STDOUT_FILENO);  // A kernel's printf must not end up in the report.
    try {
        for (std::size_t i = first; i < count; ++i) send_frame(pipe, FrameKind::answer, task(i));
    } catch (const InputError& error) {
        send_frame(pipe, FrameKind::input_error, error.what());
    } catch (const std::exception& error) {
        send_frame(pipe, FrameKind::machine_error, error.what());
    }
    _exit(0);
}

/// The parent's side of one child.
class TaskProcess {
public:
    explicit TaskProcess(const std::function<void(int pipe)>& body) {
        std::array<int, 2> ends{};
        std::fflush(nullptr);
        if (pipe2(ends.data(), O_CLOEXEC) != 0 || (id_ = fork()) < 0) {
            fail<MachineError>("cannot start a process for the GPU: {}", std::strerror(errno));
        }
        close(ends[id_ == 0 ? 0 : 1]);
        if (id_ == 0) body(ends[1]);
        pipe_.reset(ends[0]);
    }
    ~TaskProcess() {
        if (id_ == 0) return;
        kill(id_, SIGKILL);
        wait_for_end();
    }
    TaskProcess(const TaskProcess&) = delete;
    TaskProcess& operator=(const TaskProcess&) = delete;

    Outcome<std::string> next_outcome() {
        FrameHeader header;
        if (!transfer_whole(read, pipe_.get(), reinterpret_cast<char*>(&header), sizeof header)) {
            return {.failure = cause_of_death()};
        }
        std::string body(header.size, '\0');
        if (!transfer_whole(read, pipe_.get(), body.data(), body.size()))
            return {.failure = cause_of_death()};
        if (header.kind == FrameKind::answer) return {.answer = std::move(body)};
        return {.failure = header.kind == FrameKind::input_error
                               ? std::make_exception_ptr(InputError(body))
                               : std::make_exception_ptr(MachineError(body))};
    }

private:
    int wait_for_end() {
        int status = 0;
        while (waitpid(id_, &status, 0) < 0 && errno == EINTR) {
        }
        id_ = 0;
        return status;
    }

    std::exception_ptr cause_of_death() {
        const int status = wait_for_end();
        if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM) {
            return std::make_exception_ptr(
                InputError("the kernel did not finish on the GPU in time; if it is only slow, "
                           "raise warpcost::Measuring::timeout"));
        }
        return std::make_exception_ptr(MachineError(
            fmt::format("the process that drives the GPU ended: {}",
                        WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it exited")));
    }

    pid_t id_ = 0;
    Descriptor pipe_;
};

void set_watchdog_timer(Seconds limit) {
    const auto microseconds = static_cast<long>(std::min(in_microseconds(limit), 1e15));
    const itimerval timer{.it_value = {microseconds / 1'000'000, microseconds % 1'000'000}};
    setitimer(ITIMER_REAL, &timer, nullptr);
}

}  // namespace

void run_isolated(std::size_t count, const std::function<std::string(std::size_t)>& task,
                  const std::function<void(std::size_t, Outcome<std::string>)>& done) {
    for (std::size_t next = 0; next < count;) {
        TaskProcess child([&](int pipe) { serve_tasks(pipe, next, count, task); });
        for (bool healthy = true; healthy && next < count; ++next) {
            Outcome<std::string> outcome = child.next_outcome();
            healthy = !outcome.failure;
            done(next, std::move(outcome));
        }
    }
}

Watchdog::Watchdog(Seconds limit) { set_watchdog_timer(limit); }

Watchdog::~Watchdog() { set_watchdog_timer(Seconds(0)); }

}  // namespace warpcost::gpu
